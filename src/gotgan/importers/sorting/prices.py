"""The won behind foreign amounts: from another file, the person's answer, the card's bill or a rate that one tells."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta
from decimal import Decimal
from itertools import filterfalse
from typing import NamedTuple, TypeVar

from pydantic import Field

from gotgan.base.errors import BadInput, Problem
from gotgan.base.figures import Record, Unit, display
from gotgan.base.messages import Catalog, Text
from gotgan.base.precomputed import regex
from gotgan.household.ledger import SPENDING, UNPRICED, Price, Purpose
from gotgan.importers.currencies import UNKNOWN, ForeignSum, usual_rate
from gotgan.importers.merging.duplicates import Overlaps, alike
from gotgan.importers.readers.cards import is_debit_card
from gotgan.importers.reading import Entry, Kind, Reading, WholeWon
from gotgan.importers.rules import kind_by_name
from gotgan.importers.sorting.bills import TRIFLE, Bill
from gotgan.importers.sorting.parties import Row, letters

_text = Catalog(__file__)

R = TypeVar("R", bound=Row)

_POSTED_ON = (0, 1, -1, 2, 3, 4, 5, 6, 7)  # days after the purchase, the likeliest first
_CANDIDATES = 50
_ABROAD = regex("해외|비자|마스터|visa|master", re.IGNORECASE)
_RATE_HOLDS_MONTHS = 12
_BELIEVED_WITHIN = 2  # times the usual rate; an answer beyond that has a digit too many or too few
_MOSTLY = 0.7
_NAMED = 3


class _Month(NamedTuple):
    currency: str
    number: int  # counted from January of year 0
    earned: bool

    @property
    def id(self) -> str:
        return "won-" + letters(*self)


class PriceQuestion(Record):
    """What one month's payments in one currency came to in won."""

    id: str
    month: str
    currency: str = Field(description="`?` where the file does not say")
    units: float = Field(description="Net of refunds")
    count: int
    won: int = Field(description="As they count now")
    priced_by: Price
    text: Text

    def may_be(self, won: int) -> bool:
        usual = usual_rate(self.currency)
        return 1 / _BELIEVED_WITHIN <= won / self.units / float(usual) <= _BELIEVED_WITHIN if usual else won > 0


def drop_priced_elsewhere(readings: Sequence[Reading], overlaps: Overlaps) -> None:
    """A bill, a bank's debit or a 가계부 has in won what a list of approvals has only in dollars."""
    unpriced = {it: [row for row in it.entries if row.foreign and row.priced_by in UNPRICED] for it in readings}
    if not any(unpriced.values()):
        return
    in_won: defaultdict[object, list[tuple[Entry, Reading]]] = defaultdict(list)
    for reading in readings:
        for entry in (it for it in reading.entries if it.priced_by not in UNPRICED):
            in_won[reading.owner, entry.day].append((entry, reading))
    for reading, rows in unpriced.items():
        matched: set[Entry] = set()  # of both files
        # A row that this file has in won too is another purchase.
        own = {(it.day, it.amount) for it in reading.entries if it.priced_by not in UNPRICED} if rows else set()
        for days in _POSTED_ON:
            for row in (it for it in rows if it not in matched):
                for twin, source in in_won.get((reading.owner, row.day + timedelta(days)), [])[:_CANDIDATES]:
                    is_free = twin not in matched and (source is reading or (twin.day, twin.amount) not in own)
                    if is_free and _is_the_same(row, reading, twin, source):
                        matched |= {row, twin}
                        twin.foreign = row.foreign  # so that it tells a rate
                        overlaps.merged[reading, source] += 1
                        break
        reading.entries = [it for it in reading.entries if it not in matched or it.priced_by not in UNPRICED]


def drop_listed_in_dollars(readings: Sequence[Reading], overlaps: Overlaps) -> None:
    """One list has a purchase in the shop's currency, and another in the dollars that the card settles it in."""
    unpriced = {it: [row for row in it.entries if row.foreign and row.priced_by is Price.USUAL_RATE] for it in readings}
    in_dollars: defaultdict[object, list[tuple[Entry, Reading]]] = defaultdict(list)
    for reading, rows in unpriced.items():
        for row in filter(_is_in_dollars, rows):
            in_dollars[reading.owner, row.day].append((row, reading))
    for reading, rows in unpriced.items():
        matched: set[Entry] = set()  # of both files
        own = {(it.day, it.foreign) for it in rows}
        for row in filterfalse(_is_in_dollars, rows):
            for twin, source in in_dollars.get((reading.owner, row.day), [])[:_CANDIDATES]:
                is_free = twin not in matched and (twin.day, twin.foreign) not in own
                if is_free and _is_the_same(row, reading, twin, source):
                    matched |= {row, twin}
                    overlaps.merged[reading, source] += 1
                    break
        if matched:
            reading.entries = [it for it in reading.entries if it not in matched]


def _is_in_dollars(row: Entry) -> bool:
    return _sum([row]).currency == "USD"


def _is_the_same(row: Entry, reading: Reading, twin: Entry, source: Reading) -> bool:
    if row.amount * twin.amount <= 0:
        return False
    if row.reference and twin.reference:
        return row.reference == twin.reference
    if source is reading or not (row.priced_by is Price.NO_RATE or _sum([row]).may_be(twin.amount)):
        return False
    if source.kind is Kind.CARD and len({kind_by_name("card_issuers", it.account) for it in (row, twin)} - {None}) > 1:
        return False
    debited = (
        source.kind is Kind.BANK and is_debit_card(row.account) and _ABROAD.search(twin.category + twin.description)
    )
    return bool(debited and row.priced_by is not Price.NO_RATE) or alike(row.description, twin.description)


def price_as_answered(rows: Sequence[Entry], rates: Mapping[str, float]) -> None:
    """`rows` are those with a foreign amount, here and below."""
    for month, theirs in _by_month(it for it in rows if it.priced_by in UNPRICED).items():
        if rate := rates.get(month.id):
            _reprice(theirs, Decimal(str(rate)), Price.ANSWER)


def price_by_bills(paid: Sequence[Bill]) -> None:
    """If a bill passes the purchases in won by about what the foreign ones are worth, that is what they cost.

    Unless most of that card's bills do not fit its list, and the one that does is chance.
    """
    # A bill may be paid in parts, or each spouse may have one from that issuer.
    by_card: defaultdict[object, defaultdict[object, list[Bill]]] = defaultdict(lambda: defaultdict(list))
    for bill in (it for it in paid if any(card.abroad for card in it.cards)):
        by_card[tuple(bill.cards)][bill.paid_in].append(bill)
    for months in by_card.values():
        prices, fits = [], []
        for bill, *others in months.values():
            if (purchases := bill.purchases) is None:
                continue
            abroad = (it for card in bill.cards for it in card.abroad_in(bill.bought_in))
            rows = [it for it in abroad if it.priced_by is Price.USUAL_RATE]
            cost = purchases + sum(it.row.amount for it in (bill, *others)) + sum(it.amount for it in rows)
            if not rows:
                fits.append(abs(cost) <= TRIFLE * purchases)
            elif len(_by_month(rows)) == 1:
                fits.append(_sum(rows).may_be(cost))
                prices += [(rows, cost / _sum(rows).units)] if fits[-1] else []
        for rows, rate in prices if sum(fits) >= _MOSTLY * len(fits) else ():
            _reprice(rows, rate, Price.BILL)


def price_at_own_rates(rows: Sequence[Entry]) -> None:
    """That of the nearest month which has one."""
    rates = {}
    for month, theirs in _by_month(it for it in rows if it.priced_by not in UNPRICED).items():
        # A file's own pair may be of another currency than its column's name says.
        sure = [it for it in theirs if it.priced_by is not Price.FILE or _sum([it]).may_be(it.amount)]
        if month.currency != UNKNOWN and (units := sum(abs(_sum([it]).units) for it in sure)):
            rates[month] = sum(abs(it.amount) for it in sure) / Decimal(units)
    for month, theirs in _by_month(it for it in rows if it.priced_by in UNPRICED).items():
        known = ((abs(it.number - month.number), it) for it in rates if it.currency == month.currency)
        apart, nearest = min(known, default=(0, None))
        if nearest and apart <= _RATE_HOLDS_MONTHS:
            _reprice(theirs, rates[nearest], Price.OWN_RATE)


def _by_month(rows: Iterable[R]) -> dict[_Month, list[R]]:
    months: defaultdict[_Month, list[R]] = defaultdict(list)
    for row in rows:
        earned = row.purpose is Purpose.INCOME
        months[_Month(row.foreign.split()[0], 12 * row.day.year + row.day.month - 1, earned)].append(row)
    return months


def _sum(rows: Sequence[Row]) -> ForeignSum:
    sums = [ForeignSum.of(it.foreign, it.amount) for it in rows]
    return ForeignSum(sums[0].currency, sum((it.units for it in sums), Decimal(0)))


def _reprice(rows: Sequence[Entry], rate: Decimal, by: Price) -> None:
    whole = WholeWon()
    for row in sorted(rows, key=lambda it: (it.moment(), it.amount, it.description)):
        row.amount, row.priced_by = whole(_sum([row]).units * rate), by


def _askable(rows: Iterable[Row]) -> dict[_Month, list[Row]]:
    counted = SPENDING | {Purpose.INCOME}
    months = _by_month(it for it in rows if it.priced_by is not Price.FILE and it.counts_as in counted)
    return {month: theirs for month, theirs in months.items() if _sum(theirs).units}


def price_questions(rows: Iterable[Row]) -> tuple[list[PriceQuestion], list[PriceQuestion]]:
    """Those to ask, one for each currency since its answer prices the other months too, and all the others."""
    asked, others, currencies = [], [], set()
    every = (_question(month, theirs) for month, theirs in sorted(_askable(rows).items(), reverse=True))
    for question in sorted(every, key=lambda it: -it.won):
        if question.priced_by in UNPRICED and question.currency not in currencies:
            asked.append(question)
            currencies |= {question.currency} - {UNKNOWN}
        else:
            others.append(question)
    return asked, sorted(others, key=lambda it: (it.month, it.currency), reverse=True)


def _question(month: _Month, rows: list[Row]) -> PriceQuestion:
    rows = sorted(rows, key=lambda it: (-abs(it.amount), it.description))
    names, units = list(dict.fromkeys(it.description or it.category for it in rows)), _sum(rows).units
    name = date(month.number // 12, month.number % 12 + 1, 1).isoformat()[:7]
    text = _text(
        "question.price_in" if units > 0 else "question.price_out",
        month=name,
        count=len(rows),
        sum=f"{month.currency.replace(UNKNOWN, '')} {abs(units).normalize():,f}".strip(),
        names=", ".join(names[:_NAMED]) + (" …" if len(names) > _NAMED else ""),
    )
    return PriceQuestion(
        id=month.id,
        month=name,
        currency=month.currency,
        units=float(abs(units)),
        count=len(rows),
        won=abs(sum(it.amount for it in rows)),
        priced_by=max((it.priced_by for it in rows), key=list(Price).index),
        text=text,
    )


def rates_from(amounts: Mapping[str, int], rows: Iterable[Row]) -> dict[str, float]:
    """An answer is kept as a rate, so that it also prices what a later file adds to its month."""
    known = {month.id: _question(month, theirs) for month, theirs in _askable(rows).items()}
    problems = []
    for key, won in amounts.items():
        if key not in known:
            problems.append(Problem(_text("no_such_question"), Text.verbatim(key[:40])))
        elif not known[key].may_be(won):
            cause = _text("unlikely_price", about=display(known[key].won, Unit.WON_EXACT))
            problems.append(Problem(cause, Text.verbatim(f"{known[key].month} {known[key].currency}")))
    if problems:
        raise BadInput(problems)
    return {key: won / known[key].units for key, won in amounts.items()}
