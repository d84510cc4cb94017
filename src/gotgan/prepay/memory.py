"""What a conversation remembers between turns."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta, timezone
from enum import StrEnum, auto
from typing import Any, Self

from gotgan.base.figures import Record
from gotgan.prepay.charges import Charges
from gotgan.prepay.statement import Statement

_SEOUL = timezone(timedelta(hours=9))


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
    paid: Sequence[str] = ()
    just_paid: bool = False

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)

    def standing(self, standing: Standing) -> Self:
        """A proposal that has lapsed never recovers."""
        if self.proposal is None or self.proposal.lapsed:
            return self
        return self.but(proposal=self.proposal.model_copy(update={"standing": standing}))

    def after_paying(self, tx_ids: Sequence[str]) -> Self:
        return self.but(paid=[*self.paid, *tx_ids], shown=[], proposal=None, facets=[], earlier=[], just_paid=True)

    def charges(self, now: datetime) -> Charges:
        """The caller's `today` moves on at each midnight in Korea since it was sent."""
        if self.statement is None or self.received_at is None:
            return Charges([], _day(now))
        today = self.statement.today + (_day(now) - _day(self.received_at))
        return Charges(self.statement.transactions, today, self.paid)


def _day(moment: datetime) -> date:
    return moment.astimezone(_SEOUL).date()
