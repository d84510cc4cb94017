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
    SMALL = "small"  # too little to be anything but a living cost
    ANSWER = "answer"  # the person said so
    SINGLED_OUT = "singled_out"  # likewise, of this row alone
    UNSORTED = "unsorted"  # nothing tells, and it counts as income or living cost meanwhile
    HELD = "held"  # nothing tells, and it counts as neither meanwhile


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

    @property
    def month(self) -> str:
        return (self.counted_on or self.day).isoformat()[:7]

    person: bool = False  # the counterparty is one


@dataclass(frozen=True, slots=True)
class Version:
    """One stored state of a customer's household. It never changes."""

    customer_id: int
    number: int
    household: Household
