"""The request and the reply of `POST /v1/agent/chat`."""

from datetime import datetime
from enum import StrEnum, auto
from operator import not_
from typing import Annotated, Literal, Self

from pydantic import Field, SkipValidation, model_validator

from gotgan.base.figures import Figure, Record
from gotgan.base.messages import Catalog, Text
from gotgan.base.validation import Input, Key, Name, Refusal
from gotgan.prepay.statement import Statement

_text = Catalog(__file__)

CHAT = "prepay"
MAX_MESSAGE_LENGTH = 1_000


class Data(Input):
    source_code: Name | None = Field(None, description="A free label")
    # Checked inside the turn, since corrupt data is answered with `failed` rather than refused.
    payload: SkipValidation[Statement]


class PrepayRequest(Input):
    session_id: Key
    message_id: Key = Field(description="Sent again, it gets the stored reply")
    message: Annotated[str, Field(min_length=1, max_length=MAX_MESSAGE_LENGTH)] | None = None
    confirm: Key | None = Field(None, description="For a button: the `proposal_id` that it confirms")
    customer_ref: Key | None = Field(None, description="The caller's own key for the customer")
    trace_id: Key | None = None
    data: Data | None = Field(None, description="Remembered for later turns; fresh data replaces it")

    @model_validator(mode="after")
    def _words_or_button(self) -> Self:
        if (self.message is None) == (self.confirm is None):
            raise Refusal(_text("message_or_confirm"))
        return self


class Status(StrEnum):
    SELECT_PROPOSED = auto()
    PAY_CONFIRMED = auto()
    CANCELLED = auto()
    CLARIFICATION_NEEDED = auto()
    FALLBACK = auto()
    FAILED = auto()


class Part(Record):
    """Of an instalment plan. There is none unless the caller's data said `partial_prepayment`."""

    tx_id: str
    principal: int = Field(description="The principal to pay")
    payable_amount: int = Field(description="With the fee accrued on it")
    remaining_principal: int = Field(description="What is owed afterwards")


class Totals(Record):
    tx_ids: list[str] = Field(description="By date and then id, which is the order that ordinals count in")
    total_amount: int = Field(description="The sum of `amount`")
    payable_amount: int = Field(description="The remaining principal, and the fee accrued where the data tells it")
    fee_saved: int | None = Field(description="Null if the data does not tell it for every transaction")
    parts: list[Part] = Field([], exclude_if=not_, description="Those of `tx_ids` that are not paid whole")


class Selection(Totals):
    proposal_id: str
    expires_at: datetime


class Ui(Record):
    kind: Literal["confirm_card", "options"]
    options: list[Text] = Field(description="Each can be sent back as a `message`")


class Meta(Record):
    trace_id: str
    latency_ms: float
    model_calls: int = 0
    run_id: int | None = Field(None, description="Of a confirmation")
    error: str | None = Field(None, description="Why the status is `failed`")


class PrepayReply(Record):
    reference: str | None = Field(None, description="Show it with the reply: an auditor finds the reply by it")
    session_id: str
    status: Status
    reply: Text
    selection: Selection | None = None
    confirmation_id: str | None = Field(None, description="Execute each one once; a resent request repeats it")
    owed_amount: int | None = Field(None, description="The principal of all the data, less what is confirmed")
    ui: Ui | None = None
    figures: tuple[Figure, ...] = Field((), description="Every number in `reply`, with its source")
    meta: Meta
