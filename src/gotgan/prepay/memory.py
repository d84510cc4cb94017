"""What a conversation remembers between turns."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from enum import StrEnum, auto
from typing import Any, Self

from pydantic import Field

from gotgan.base.clock import KOREA
from gotgan.base.figures import Record
from gotgan.prepay.charges import Charges
from gotgan.prepay.payments import Payment
from gotgan.prepay.statement import Statement

_STILL_IN_MIND = timedelta(days=1)


class Standing(StrEnum):
    ASKED = auto()  # in the last reply, so a yes can only mean this
    INTERRUPTED = auto()  # something else was said since; only its button still confirms it
    VOID = auto()  # its transactions or its price changed
    OVERTAKEN = auto()  # SQL knows of a later turn than this memory does


class Proposal(Record):
    proposal_id: str
    terms: str
    expires_at: datetime
    standing: Standing = Standing.ASKED
    parts: dict[str, int] = Field(default_factory=dict)  # the principal to pay, of plans not paid whole

    @property
    def lapsed(self) -> bool:
        return self.standing in (Standing.VOID, Standing.OVERTAKEN)


class Memory(Record):
    turn: str | None = None  # the token of the turn that left this memory
    customer_ref: str | None = None
    statement: Statement | None = None
    received_at: datetime | None = None
    shown: Sequence[str] = ()  # the proposal's transactions, or else the candidates last listed
    proposal: Proposal | None = None
    facets: Sequence[str] = ()
    earlier: Sequence[str] = ()
    ceiling: int | None = None  # the sum last named
    pool: Sequence[str] = ()  # what the proposal was chosen from, to fill that sum
    paid: Sequence[str] = ()  # in this conversation
    just_paid: bool = False
    payments: Sequence[Payment] = Field((), exclude=True)  # the customer's, oldest first; SQL keeps them

    @property
    def standing_payments(self) -> list[Payment]:
        return [payment for payment in self.payments if not payment.failed]

    def latest(self, now: datetime) -> list[Payment]:
        """Those that "the payment" could mean."""
        return [payment for payment in self.payments if now - payment.at < _STILL_IN_MIND]

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)

    def standing(self, standing: Standing) -> Self:
        """A proposal that has lapsed never recovers."""
        if self.proposal is None or self.proposal.lapsed:
            return self
        return self.but(proposal=self.proposal.model_copy(update={"standing": standing}))

    def without_a_list(self) -> Self:
        earlier = self.shown if self.proposal else self.earlier
        return self.but(shown=[], proposal=None, earlier=earlier, ceiling=None, pool=[])

    def after_paying(self, payment: Payment) -> Self:
        paid, payments = [*self.paid, *payment.selection.tx_ids], [*self.payments, payment]
        return self.without_a_list().but(paid=paid, payments=payments, facets=[], earlier=[], just_paid=True)

    def charges(self, now: datetime) -> Charges:
        """The caller's `today` moves on at each midnight in Korea since it was sent."""
        if self.statement is None or self.received_at is None:
            return Charges([], _day(now))
        today = self.statement.today + (_day(now) - _day(self.received_at))
        left = {tx_id: won for payment in self.standing_payments for tx_id, won in payment.leaves.items()}
        return Charges(self.statement.transactions, today, left, in_parts=self.statement.partial_prepayment)


def _day(moment: datetime) -> date:
    return moment.astimezone(KOREA).date()
