"""The transactions behind a household's months, and the whole of what one version stores."""

from dataclasses import dataclass
from datetime import date, time
from enum import StrEnum
from typing import NamedTuple

from gotgan.household.model import Household, Role


class Purpose(StrEnum):
    INCOME = "income"
    LIVING = "living"
    MEDICAL = "medical"
    PREMIUM = "premium"
    DEBT_SERVICE = "debt_service"
    TAX = "tax"  # with social insurance: what a plan works out for itself, and so keeps out of the living cost
    SAVING = "saving"
    TRANSFER = "transfer"
    # No row counts as one of these: the household's other rows decide which of the above it is.
    CARD_BILL = "card_bill"
    TOP_UP = "top_up"
    BORROWED = "borrowed"
    UNSORTED = "unsorted"


class Basis(StrEnum):
    """Why a row counts as it does."""

    WORDS = "words"  # its own words, or its file's verdict
    PAIRED = "paired"  # its other leg is in the files
    REGULAR = "regular"  # who pays, and how often
    LOAN = "loan"  # a sum received and the payments that follow it
    ONCE = "once"  # too large for an ordinary month, and not a habit
    RETURNED = "returned"  # money that went out and came back
    WITHIN = "within"  # a part of a card's bill, listed apart from the rest of it
    SMALL = "small"  # too little to be anything but a living cost
    ANSWER = "answer"  # the person said so
    SINGLED_OUT = "singled_out"  # likewise, of this row alone
    UNSORTED = "unsorted"  # nothing tells, and it counts as income or living cost meanwhile
    HELD = "held"  # nothing tells, and it counts as neither meanwhile


class Price(StrEnum):
    """Where a row's amount in won comes from."""

    FILE = "file"
    BILL = "bill"  # what the card's bill asks beyond the purchases in won
    ANSWER = "answer"
    OWN_RATE = "own_rate"  # one of the above tells that currency's rate within a year of it
    USUAL_RATE = "usual_rate"  # an estimate
    NO_RATE = "no_rate"  # the foreign number itself, which keeps its month out of the means


UNPRICED = frozenset({Price.USUAL_RATE, Price.NO_RATE})
ANSWERED = frozenset({Basis.ANSWER, Basis.SINGLED_OUT})
OPEN = frozenset({Basis.UNSORTED, Basis.HELD})
SPENDING = frozenset({Purpose.LIVING, Purpose.MEDICAL, Purpose.PREMIUM, Purpose.DEBT_SERVICE, Purpose.TAX})


class Transaction(NamedTuple):
    """A plain tuple, because an import makes a hundred thousand of them."""

    day: date
    at: time | None
    amount: int  # won; money in is positive
    purpose: Purpose  # by the row's own words
    counts_as: Purpose  # in view of all other rows, and so settled again when more files come
    description: str
    category: str
    account: str
    owner: Role
    file: str
    sheet: str | None
    row: int
    basis: Basis = Basis.WORDS
    party: str = ""  # the key of a person, whose name is masked; anybody else is known by the description
    counted_on: date | None = None  # for a card bill that stands in for the purchases of the month before

    person: bool = False  # the counterparty is one
    foreign: str = ""  # such as `USD 20.00`
    priced_by: Price = Price.FILE
    parts: tuple[tuple[Purpose, int], ...] = ()  # of a card's bill, which `amount` is without

    @property
    def month(self) -> str:
        return (self.counted_on or self.day).isoformat()[:7]

    @property
    def whole(self) -> int:
        """As its file has it."""
        return self.amount + sum(amount for _, amount in self.parts)

    def in_parts(self) -> list["Transaction"]:
        """A stored bill as one row for each thing that it paid."""
        rest = self._replace(amount=self.amount - sum(amount for _, amount in self.parts))
        parts = [self._replace(amount=won, counts_as=it, basis=Basis.WITHIN, parts=()) for it, won in self.parts]
        return [rest, *parts] if rest.amount else parts


@dataclass(frozen=True, slots=True)
class Version:
    """One stored state of a customer's household. It never changes."""

    customer_id: int
    number: int
    household: Household
