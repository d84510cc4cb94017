"""What a reader makes of one sheet, account or household file, before it is compared with any other."""

from calendar import monthrange
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, time
from decimal import Decimal
from enum import StrEnum
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from gotgan.base.messages import Text
from gotgan.household.ledger import Basis, Price, Purpose
from gotgan.household.model import HOLDINGS, Role
from gotgan.importers.cells import rounded
from gotgan.importers.wording import message

CATEGORY_SEPARATOR = " > "
SECTIONS = ("members", *HOLDINGS, "cashflow")

Fields = dict[str, Any]  # one row of the household file, with only what is known
Verdict = Literal["income", "spending", "transfer"]


class Kind(StrEnum):
    LEDGER = "ledger"  # a 가계부: all of a person's accounts, each row typed as income, spending or transfer
    BANK = "bank"
    CARD = "card"
    FACTS = "facts"  # balances and pensions, with no transactions
    STATED = "stated"  # a household file


class Period(NamedTuple):
    first: date
    last: date

    @staticmethod
    @lru_cache(10_000)
    def month_of(day: date) -> "Period":
        return Period(day.replace(day=1), day.replace(day=monthrange(day.year, day.month)[1]))

    def holds(self, day: date) -> bool:
        return self.first <= day <= self.last

    def covers(self, other: "Period") -> bool:
        return self.first <= other.first and other.last <= self.last

    def overlap(self, other: "Period") -> "Period | None":
        shared = Period(max(self.first, other.first), min(self.last, other.last))
        return shared if shared.first <= shared.last else None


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
    counts_as: Purpose = Purpose.TRANSFER  # settled once all files are together
    basis: Basis = Basis.WORDS  # likewise
    party: str = ""  # who is on the other side: a name as read, and a key once masked
    counted_on: date | None = None  # where it counts in another month than its own
    person: bool = False  # masking found a person's name there
    foreign: str = ""  # its currency and its size in that, such as `USD 20.00`
    priced_by: Price = Price.FILE
    parts: tuple[tuple[Purpose, int], ...] = ()  # of a card's bill, that count as something else

    @property
    def whole(self) -> int:
        return self.amount

    def moment(self) -> tuple[date, time]:
        return self.day, self.at or time.min


def seconds_apart(one: Entry, other: Entry) -> int | None:
    """Within a day; None if either tells no time."""
    if one.at is None or other.at is None:
        return None
    return abs(
        (one.at.hour - other.at.hour) * 3600 + (one.at.minute - other.at.minute) * 60 + one.at.second - other.at.second
    )


class Gap(NamedTuple):
    """Money that a file shows to be missing from these days, or of which it does not show the way."""

    first: date
    last: date
    won: int
    opening: int | None = None  # the balance that no row of the file leads to


class Payout(NamedTuple):
    """A pension as the portal projects it, in the won of the year in which it starts."""

    name: str
    kind: str  # `national`, or a kind of `other_pensions`
    monthly: int
    first_year: int
    start_age: int | None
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
    stored: bool = False  # part of a household that was merged before its sources were kept
    period: Period | None = None  # the days for which it lists every row
    as_of: date | None = None
    entries: list[Entry] = field(default_factory=list)
    facts: Fields = field(default_factory=dict)  # a part of a household file
    payouts: list[Payout] = field(default_factory=list)
    answers: dict[str, Purpose] = field(default_factory=dict)  # what the person said of a counterparty, by its id
    rates: dict[str, float] = field(default_factory=dict)  # likewise, the won paid for a unit of a month's currency
    holders: set[str] = field(default_factory=set)  # people's names, and their keys once masked
    account_number: str | None = None  # likewise
    doors: dict[str, str] = field(default_factory=dict)  # by a masked name: the key of the numbers in its address
    gaps: list[Gap] = field(default_factory=list)
    rows_read: int = 0
    skipped: defaultdict[Text, list[int]] = field(default_factory=lambda: defaultdict(list))
    checks: list[Text] = field(default_factory=list)  # proofs that held
    warnings: list[Text] = field(default_factory=list)
    given: int = 0  # the version that it came with
    given_on: date = date.min  # its date, if it names none
    corrects: bool = False  # rows that a correction added

    def add(self, section: str, row: int | None, **fields: Any) -> Fields:
        known = {name: value for name, value in fields.items() if value is not None}
        known["origin"] = {"sheet": self.sheet, "row": row}
        self.facts.setdefault(section, []).append(known)
        return known

    def add_unread(self, section: Literal["accounts", "loans"], row: int) -> None:
        """Something that the file has but does not give, so that its other rows do not pass for the whole."""
        self.add(
            section, row, name=message(f"name.unread_{section}").ko, kind="other" if section == "loans" else "savings"
        )

    def file_under(self, name: str) -> None:
        """Marks each row with its file and its owner. In a spouse's file, `self` is the spouse."""
        self.file = name
        for section in SECTIONS:
            whose = "role" if section == "members" else "owner"
            for row in self.facts.get(section) or ():
                if "file" not in row["origin"]:  # an exported row keeps the file that it first came from
                    row["origin"] = row["origin"] | {"file": name, "sheet": self.sheet}
                if section != "cashflow" and self.owner is Role.SPOUSE:
                    row[whose] = Role.SELF if row.get(whose) == Role.SPOUSE else Role.SPOUSE
                elif section != "cashflow" and self.kind is not Kind.STATED:
                    row[whose] = Role.SELF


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
