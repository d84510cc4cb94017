"""The transactions behind a household's months, and the whole of what one version stores."""

from dataclasses import dataclass
from datetime import date, time
from enum import StrEnum
from typing import NamedTuple

from gotgan.household.model import Household, Role


class Flow(StrEnum):
    INCOME = "income"
    LIVING = "living"
    MEDICAL = "medical"
    PREMIUM = "premium"
    DEBT_SERVICE = "debt_service"
    SAVING = "saving"
    TRANSFER = "transfer"


SPENDING_FLOWS = frozenset({Flow.LIVING, Flow.MEDICAL, Flow.PREMIUM, Flow.DEBT_SERVICE})


class Transaction(NamedTuple):
    """A plain tuple, because an import makes a hundred thousand of them."""

    day: date
    at: time | None
    amount: int  # won; money in is positive
    flow: Flow
    description: str
    category: str
    account: str
    owner: Role
    file: str
    sheet: str | None
    row: int


@dataclass(frozen=True, slots=True)
class Version:
    """One stored state of a customer's household. It never changes."""

    customer_id: int
    number: int
    household: Household
