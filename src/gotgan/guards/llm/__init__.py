"""The border around a language model: typed, bounded, masked calls, and the guard on what it writes."""

from gotgan.guards.llm.brief import Brief, DraftRejected
from gotgan.guards.llm.errors import (
    BadReply,
    BudgetSpent,
    ModelBusy,
    ModelDown,
    ModelError,
    ModelOff,
    ModelRefused,
    ModelTimeout,
)
from gotgan.guards.llm.faults import Fault
from gotgan.guards.llm.gateway import Budget, Gateway, Model, ModelStatus, Role

__all__ = [
    "BadReply",
    "Brief",
    "Budget",
    "BudgetSpent",
    "DraftRejected",
    "Fault",
    "Gateway",
    "Model",
    "ModelBusy",
    "ModelDown",
    "ModelError",
    "ModelOff",
    "ModelRefused",
    "ModelStatus",
    "ModelTimeout",
    "Role",
]
