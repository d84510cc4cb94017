"""What a reader makes of one sheet, account or household file, before it is compared with any other."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, time
from decimal import Decimal
from enum import StrEnum
from typing import Any, Literal, NamedTuple

from gotgan.household.ledger import Flow
from gotgan.household.model import Role
from gotgan.importers.cells import rounded
from gotgan.messages import Text

CATEGORY_SEPARATOR = " > "
HOLDINGS = {"accounts": "balance", "properties": "market_value", "loans": "balance", "insurance": "surrender_value"}
SECTIONS = ("members", *HOLDINGS, "cashflow")

Fields = dict[str, Any]  # one row of the household file, with only what is known
Verdict = Literal["income", "spending", "transfer"]


class Kind(StrEnum):
    LEDGER = "ledger"  # a 가계부: all of a person's accounts, each row typed as income, spending or transfer
    BANK = "bank"
    CARD = "card"
    FACTS = "facts"  # balances and pensions, with no transactions
    STATED = "stated"  # a household file


class Purpose(StrEnum):
    """What a row is for. The first seven are the stored flows; other rows decide which of those the rest become."""

    INCOME = "income"
    LIVING = "living"
    MEDICAL = "medical"
    PREMIUM = "premium"
    DEBT_SERVICE = "debt_service"
    SAVING = "saving"
    TRANSFER = "transfer"
    CARD_BILL = "card_bill"
    TOP_UP = "top_up"
    UNSORTED = "unsorted"


class Period(NamedTuple):
    first: date
    last: date

    def holds(self, day: date) -> bool:
        return self.first <= day <= self.last


@dataclass(slots=True, eq=False)
class Entry:
    day: date
    at: time | None
    amount: int  # won; money in is positive
    purpose: Purpose
    description: str
    category: str
    account: str
    row: int
    reference: str = ""  # a card's approval number
    balance: int | None = None
    verdict: Verdict | None = None  # a 가계부's own
    flow: Flow = Flow.TRANSFER  # settled once all files are together

    def moment(self) -> tuple[date, time]:
        return self.day, self.at or time.min


def seconds_apart(one: Entry, other: Entry) -> int | None:
    """Within a day; None if either tells no time."""
    if one.at is None or other.at is None:
        return None
    return abs(
        (one.at.hour - other.at.hour) * 3600 + (one.at.minute - other.at.minute) * 60 + one.at.second - other.at.second
    )


class Payout(NamedTuple):
    """A pension as the portal projects it, in the won of the year in which it starts."""

    name: str
    kind: str  # `national`, or a kind of `other_pensions`
    monthly: int
    first_year: int
    start_age: int
    end_age: int | None
    row: int


@dataclass(eq=False)
class Reading:
    layout: str
    kind: Kind
    sheet: str | None = None
    file: str = ""
    digest: str = ""
    owner: Role = Role.SELF
    stored: bool = False  # from an earlier import
    period: Period | None = None  # the days for which it lists every row
    as_of: date | None = None
    entries: list[Entry] = field(default_factory=list)
    facts: Fields = field(default_factory=dict)  # a part of a household file
    payouts: list[Payout] = field(default_factory=list)
    holders: set[str] = field(default_factory=set)  # people's names, which are never stored
    account_number: str | None = None  # never stored either
    rows_read: int = 0
    skipped: defaultdict[Text, list[int]] = field(default_factory=lambda: defaultdict(list))
    checks: list[Text] = field(default_factory=list)  # proofs that held
    warnings: list[Text] = field(default_factory=list)

    def add(self, section: str, row: int | None, **fields: Any) -> Fields:
        known = {name: value for name, value in fields.items() if value is not None}
        known["origin"] = {"sheet": self.sheet, "row": row}
        self.facts.setdefault(section, []).append(known)
        return known


class WholeWon:
    """Rounds amounts one after another so that their sum stays right. Foreign holdings have fractions of a won."""

    def __init__(self) -> None:
        self._left_over = Decimal(0)

    def __call__(self, amount: Decimal) -> int:
        if amount == (whole := rounded(amount)):
            return whole
        whole = rounded(amount + self._left_over)
        self._left_over += amount - whole
        return whole
