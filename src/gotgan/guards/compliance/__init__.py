"""Decides what may be shown: rules in code on every answer, and a stored, reviewed loop on a model's drafts."""

from gotgan.guards.compliance.results import Checked, ComplianceResult, Draft, Finding, Released, Verdict, WrittenBy
from gotgan.guards.compliance.service import Compliance
from gotgan.guards.compliance.wording import Rewording, Writer

__all__ = [
    "Checked",
    "Compliance",
    "ComplianceResult",
    "Draft",
    "Finding",
    "Released",
    "Rewording",
    "Verdict",
    "Writer",
    "WrittenBy",
]
