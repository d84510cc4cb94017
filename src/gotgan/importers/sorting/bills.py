"""A card's bill is the same money as its purchases. It is spending only where no file has those."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import TypeVar

from gotgan.base.precomputed import regex
from gotgan.household.ledger import SPENDING, Basis, Purpose
from gotgan.household.model import Role
from gotgan.importers.readers.cards import is_debit_card
from gotgan.importers.reading import Entry, Kind, Period, Reading
from gotgan.importers.rules import kind_by_name

T = TypeVar("T")

TRIFLE = 0.03  # of a bill: purchases that were posted late

_NOT_A_CREDIT_CARD = regex("통장|예금|적금|계좌|은행|뱅크|현금|머니|페이|포인트|pay", re.IGNORECASE)
_NO_PURCHASE = (Purpose.BORROWED, Purpose.CARD_BILL)
_BILL = Purpose.CARD_BILL  # looked up once, and not for each row


@dataclass(eq=False)
class Card:
    """One whose purchases a file lists."""

    issuer: str | None
    owner: Role
    period: Period
    daily: Counter[date]  # spent in won
    abroad: dict[date, list[Entry]]  # apart, since their won may yet change

    def spent(self, days: Period) -> int:
        return sum(self.daily[it] for it in _each(days)) - sum(it.amount for it in self.abroad_in(days))

    def abroad_in(self, days: Period) -> Iterator[Entry]:
        return (row for day in (_each(days) if self.abroad else ()) for row in self.abroad.get(day, ()))


def _each(days: Period) -> Iterator[date]:
    return map(date.fromordinal, range(days.first.toordinal(), days.last.toordinal() + 1))


@dataclass(eq=False)
class Bill:
    row: Entry
    owner: Role
    issuer: str | None
    is_spending: bool  # since no file lists its purchases
    cards: list[Card]  # that it may be for
    repays: int = 0  # of a card loan
    unlisted: int = 0  # spent with another card of that issuer, whose list is not here
    once: int = 0  # spent on something that will not come again
    holds_a_loan: bool = False  # a payment whose size no file tells

    @property
    def paid_in(self) -> Period:
        return Period.month_of(self.row.day)

    @property
    def bought_in(self) -> Period:
        return Period.month_of(self.paid_in.first - timedelta(1))

    @property
    def purchases(self) -> int | None:
        """As the card's files list them for the whole month before."""
        whole = any(card.period.covers(self.bought_in) for card in self.cards)
        return sum(card.spent(self.bought_in) for card in self.cards) if whole else None

    @property
    def unexplained(self) -> int:
        return -self.row.amount - self.repays - self.once


@dataclass
class Bills:
    paid: list[Bill] = field(default_factory=list)
    short_months: set[Period] = field(default_factory=set)  # with neither a card's purchases nor the bill for them


def settle_bills(readings: Sequence[Reading]) -> Bills:
    """A bill pays for the month before. Beside files of that card's purchases, it stands in for a month they lack."""
    bills = Bills()
    paid = [(it, reading.owner) for reading in readings for it in reading.entries if it.purpose is _BILL]
    paid = [(bill, owner) for bill, owner in paid if bill.basis is Basis.WORDS]
    cards = [card for reading in readings for card in _cards(reading)] if paid else []
    first_day = min((reading.period.first for reading in readings if reading.period), default=date.min)
    short, stood_in = set(), set()
    for bill, owner in paid:
        issuer = kind_by_name("card_issuers", bill.description)
        # One spouse's account may pay the other's card, so any owner's card will do where the issuer is named.
        billed = [
            card
            for card in cards
            if (issuer and issuer == card.issuer) or (card.owner is owner and None in (issuer, card.issuer))
        ]
        bought_in = Period.month_of(bill.day.replace(day=1) - timedelta(1))
        listed = bool(billed) and (bought_in.last < first_day or any(it.period.overlap(bought_in) for it in billed))
        bills.paid.append(Bill(bill, owner, issuer, not listed, billed))
        if not listed:
            bill.counts_as, bill.counted_on = Purpose.LIVING, bought_in.last if billed else None
            stood_in.add((issuer, bought_in))
        months = (bought_in, Period.month_of(bill.day)) if billed else ()
        short |= {(issuer, month) for month in months if _lacks_purchases(billed, month, -bill.amount)}
    bills.short_months = {month for _, month in short - stood_in}
    return bills


def spread(total: int, weights: dict[T, int]) -> Iterator[tuple[T, int]]:
    whole = sum(it for it in weights.values() if it > 0)
    for key, weight in weights.items():
        if total > 0 and weight > 0:
            share = total * weight // whole
            total, whole = total - share, whole - weight
            yield key, share


def _lacks_purchases(cards: list[Card], month: Period, bill: int) -> bool:
    """The days alone do not tell: a list that states no period starts at its first purchase."""
    return not any(card.period.covers(month) for card in cards) and 2 * sum(card.spent(month) for card in cards) < bill


def _cards(reading: Reading) -> Iterator[Card]:
    if reading.kind not in (Kind.CARD, Kind.LEDGER) or not reading.period:
        return
    daily: defaultdict[str, Counter[date]] = defaultdict(Counter)
    abroad: defaultdict[str, dict[date, list[Entry]]] = defaultdict(dict)
    is_a_list = reading.kind is Kind.CARD
    for entry in reading.entries:
        # A card bills a purchase even if it counts as a business's cost, or as saving.
        if (
            entry.counts_as in SPENDING
            or entry.purpose in SPENDING
            or (is_a_list and entry.purpose not in _NO_PURCHASE)
        ):
            if entry.foreign:
                abroad[entry.account].setdefault(entry.day, []).append(entry)
            else:
                daily[entry.account][entry.day] -= entry.amount
    shopping = {entry.account for entry in reading.entries if entry.counts_as in (Purpose.LIVING, Purpose.MEDICAL)}
    paying = {entry.account for entry in reading.entries if entry.purpose in (Purpose.CARD_BILL, Purpose.INCOME)}
    for account in sorted(daily.keys() | abroad.keys()):
        is_card = is_a_list or "카드" in account
        may_be_billed = is_card or not (account in paying or _NOT_A_CREDIT_CARD.search(account))
        is_used = account in shopping or (is_card and account not in paying)  # perhaps only for premiums or taxes
        if may_be_billed and is_used and not is_debit_card(account):
            issuer = kind_by_name("card_issuers", account)
            yield Card(issuer, reading.owner, reading.period, daily[account], abroad[account])
