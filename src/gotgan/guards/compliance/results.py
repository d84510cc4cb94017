"""Verdicts, and the findings behind them."""

from enum import StrEnum
from typing import Literal, NamedTuple

from pydantic import Field

from gotgan.base.figures import Record, Sentence
from gotgan.base.messages import Language, Text
from gotgan.guards.statutes import Citation


class Verdict(StrEnum):
    PASS = "PASS"
    NOT_PASS = "NOT_PASS"  # this text may not be shown
    BLOCKED = "BLOCKED"  # no draft passed, so something else was shown


class WrittenBy(StrEnum):
    CODE = "code"
    MODEL = "model"


FoundBy = Literal["rules", "resemblance", "draft_guard", "review"]


class Finding(Record):
    rule: str
    found_by: FoundBy
    message: Text
    excerpt: str | None = Field(None, description="The sentence at fault, masked")
    citations: tuple[Citation, ...]


class Checked(Record):
    verdict: Verdict
    findings: tuple[Finding, ...]


class Attempt(Record):
    """A draft's fate without its words, which is all that a customer's reply may carry."""

    attempt: int
    verdict: Verdict | None = Field(description="Null if the process died before the check ended")
    rules: tuple[str, ...] = Field((), description="What the draft broke")
    failure: str | None = Field(None, description="Why the check itself failed")


class Draft(Attempt):
    text: str = Field(description="As the model wrote it, with its placeholders, masked")
    findings: tuple[Finding, ...] = ()


class ComplianceResult(Record):
    verdict: Verdict
    written_by: WrittenBy = WrittenBy.CODE
    worded_in: Language | None = Field(None, description="The language that the model worded; code wrote the other")
    model_failure: str | None = Field(None, description="Why the model's wording is missing, such as `model-timeout`")
    findings: tuple[Finding, ...] = Field((), description="Against code's own answer, or else against the last draft")
    drafts: tuple[Attempt, ...] = ()


class Released(NamedTuple):
    sentence: Sentence
    result: ComplianceResult
