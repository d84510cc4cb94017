"""What events leave behind: amounts posted to columns, and the records that are worded afterwards."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from gotgan.base.figures import Phrasebook, Sentence, Source, Unit
from gotgan.household.events import Event
from gotgan.law import InForce
from gotgan.law.capital_gains import Gain
from gotgan.law.loans import Mortgage

Quantity = tuple[Any, Unit]


# A legal nature, never a kind of event. In today's won, but for `cash_fixed`, which is in that year's, as debts are.
Column = Literal[
    "cash", "cash_fixed", "tax", "fees",  # sums, as the year opens; the rest are yearly rates
    "wage", "business", "rent", "pension", "untaxed",
    "cost",  # the household's
    "personal_cost",  # while that person lives
    "last_cost",  # in that person's last years: its amounts run from the very last backwards
]  # fmt: skip


class Standing(NamedTuple):
    """One member's work and 국민연금, as events need to know them."""

    earns: bool  # today
    working_years: int
    planned_working_years: int  # before any what-if
    gross: float | None  # a month; None where it is unknown
    work: str  # as in `law.payroll`
    service_years: int | None  # so far
    claim_year: int  # in which 국민연금 is to start
    drawing: bool
    insured_months: int | None  # on the record as planned; None where it is known only to earn a pension
    back_payable_months: int | None


class Planned(NamedTuple):
    """An event, and where it came from."""

    event: Event
    place: str  # as a problem names it
    source: Source
    asked: bool = False  # by a what-if, which may not lie in the past
    begun: bool = False  # though it names no earlier start


@dataclass(slots=True)
class Happening:
    """An event in its year. Amounts are in today's won."""

    planned: Planned
    year: int
    years_ago: int
    law: InForce  # of that year, with this event's own trace
    rows: list[Source] = field(default_factory=list)  # of the household, that it touched
    cash: float = 0  # what it adds to savings, after tax and fees
    tax: float = 0
    recipients_tax: float = 0  # on a gift; not the household's to pay
    recipients_acquisition_tax: float = 0
    fees: float = 0
    statement: Sentence | None = None  # once it has been worded

    @property
    def begun(self) -> bool:
        """Before the plan, so that today's balances and budget already show it."""
        return self.years_ago > 0 or self.planned.begun

    @property
    def sources(self) -> list[Source]:
        return [self.planned.source, *self.rows, *self.law.sources()]


class Posting(NamedTuple):
    who: str
    column: Column
    amounts: np.ndarray  # by year
    cause: Happening


class Note(NamedTuple):
    """An assumption not yet put into words. A search makes hundreds of plans, and words only one."""

    place: str
    words: Phrasebook
    key: str
    ask: bool
    quantities: dict[str, Quantity]
    weight: tuple[bool, float] = (False, 0)  # whether it makes the outlook a range, and the tax at stake


class Guess(NamedTuple):
    """A fact that nobody gave, on which a tax may hang."""

    key: str  # of its words
    place: str  # where it would be stated
    ways: Sequence[Mapping[str, Any]]  # what else the case could be, as changes to it
    ranged: bool = False  # another way is about as likely, so the plan's outlook is a range
    shown: Mapping[str, Quantity] = {}
    ask: bool = True


class Realised(NamedTuple):
    """One owner's part in a sale."""

    year: int
    gain: Gain
    relief: float  # that of `gain`


class Insured(NamedTuple):
    """Months of 국민연금 that an event pays for."""

    year: int
    months: float
    monthly_income: float
    earned_in: int | None = None  # for months restored, the calendar year whose rate they earn at


class Given(NamedTuple):
    """A gift, in the won of its year."""

    year: int  # negative for one made before the plan
    giver: str
    to: str | None
    relation: str
    amount: float
    base: float  # what it added to the recipient's tax base
    assessed: float
    free_for_marriage: float
    farm_relief: float


class Pledge(NamedTuple):
    """주택연금, in today's won."""

    year: int
    monthly: float
    opening_debt: float  # paid before the plan began, or to clear a mortgage
    home_value: float
    preferential: float = 0  # more a month, for someone then on 기초연금


class Borrowing(NamedTuple):
    """A planned loan, as a bank would test it, in that year's won."""

    amount: float
    terms: Mortgage
    on_housing: bool
    cause: Happening
