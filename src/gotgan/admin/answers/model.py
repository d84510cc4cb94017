"""An answer as an auditor sees it. Its words are those that were shown, in the language that they were shown in."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, Field

from gotgan.advice.reports.explanation import Branch
from gotgan.base.figures import Record

# Bounded, since a moment at either end of the calendar cannot be put in UTC.
Moment = Annotated[AwareDatetime, Field(gt=datetime(1900, 1, 1, tzinfo=UTC), lt=datetime(9000, 1, 1, tzinfo=UTC))]


class AnswerSummary(Record):
    reference: str
    at: datetime
    kind: str = Field(description="`retirement` or `prepay` for a chat's reply; for a report, the kind of its run")
    customer_id: int | None = None
    customer_ref: str | None = None
    status: str | None = None
    request: str | None = Field(None, description="The person's message, masked; null for a button or a report")
    confirmation_id: str | None = None


class AnswerList(Record):
    items: list[AnswerSummary] = Field(description="Newest first")
    next_before: datetime | None = Field(None, description="Pass as `before` for the next page; null on the last")


class Proposed(Record):
    reference: str
    at: datetime
    shown: str


class Consent(Record):
    by: Literal["button", "message"]
    message: str | None
    at: datetime


class AuditedPayment(Record):
    confirmation_id: str
    selection: dict[str, Any]
    proposal: Proposed | None = Field(description="As last shown before the consent; null if that was not recorded")
    consent: Consent
    failed_at: datetime | None = Field(description="When the caller reported that the money did not move")


class AuditedAnswer(AnswerSummary):
    run_id: int | None = None
    reading: dict[str, Any] = Field(description="What was understood, or the request that a report was made for")
    shown: str | None = Field(description="The reply, or a report's summary")
    figures: Sequence[Branch] = Field(description="Each number in `shown`, down to its rows and articles")
    transactions: Sequence[dict[str, Any]] = Field((), description="The caller's data behind a card chat's lines")
    compliance_result: dict[str, Any] | None = Field(description="Null for the card chat, whose words are all fixed")
    payment: AuditedPayment | None = None
    replies: Sequence[AnswerSummary] = Field((), description="For a run: the chat's replies that rest on it")
    intact: bool | None = Field(None, description="Whether the customer's audit chain verifies; null if there is none")
