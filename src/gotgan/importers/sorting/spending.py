"""Where a stored version's money goes: by category, and in charges that come again and again."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from enum import StrEnum
from functools import cache
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from gotgan.base.messages import Catalog, Text
from gotgan.household.ledger import SPENDING, Basis, Purpose, Transaction
from gotgan.household.model import Household
from gotgan.household.observed import recent_months, repaid_within
from gotgan.importers.cells import squeezed
from gotgan.importers.readers.cards import INSTALMENT
from gotgan.importers.rules import own_category, trade_in
from gotgan.importers.sorting.parties import Parties, is_nameless

_text = Catalog(__file__)

DAYS_A_MONTH = 30.4
_RHYTHMS = {1: 3, 2: 3, 3: 3, 6: 3, 12: 2}  # months between charges: the fewest charges that show it
_DAYS_OFF = 6  # weekends, holidays and February
_USED_BY_THE_METER = 0.5  # how far a utility's bill may stray from its usual amount
_PRICE_RISE = 0.3


class Category(StrEnum):
    GROCERIES = "groceries"
    EATING_OUT = "eating_out"
    HOUSING = "housing"
    TELECOM = "telecom"
    TRANSPORT = "transport"
    SHOPPING = "shopping"
    CLOTHING = "clothing"
    MEDICAL = "medical"
    LEISURE = "leisure"
    TRAVEL = "travel"
    EDUCATION = "education"
    GIVING = "giving"
    INSURANCE = "insurance"
    LOANS = "loans"
    TAX = "tax"
    CARD_BILLS = "card_bills"  # whose purchases no file lists
    OTHER = "other"
    UNSORTED = "unsorted"

    @property
    def label(self) -> Text:
        return _text(f"category.{self}")

    def is_all_meant_by(self, word: str) -> bool:
        """As by 교통, and not by 택시."""
        names = (self, self.label.ko, self.label.en, *_ALSO_CALLED.get(self, ()), *_WHOLE_OF.get(self, ()))
        return any(squeezed(word) in squeezed(it) for it in names)


_BY_PURPOSE = {
    Purpose.MEDICAL: Category.MEDICAL,
    Purpose.PREMIUM: Category.INSURANCE,
    Purpose.DEBT_SERVICE: Category.LOANS,
    Purpose.TAX: Category.TAX,
}
_ALSO_CALLED = {
    Category.MEDICAL: ("의료", "병원", "약값", "약국", "medical"),
    Category.INSURANCE: ("보험", "premium"),
    Category.LOANS: ("대출", "원리금", "이자", "loan"),
    Category.TAX: ("세금", "건보료", "건강보험", "tax"),
}
_WHOLE_OF = {
    Category.GROCERIES: ("장보기", "식재료", "마트"),
    Category.TELECOM: ("휴대폰", "핸드폰"),
    Category.CLOTHING: ("옷",),
    Category.EDUCATION: ("학원",),
}
_METERED = (Category.HOUSING, Category.TELECOM, Category.LOANS, Category.TAX)


class Share(NamedTuple):
    category: Category
    total: int  # won, net of refunds
    monthly: int


class Charge(NamedTuple):
    name: str
    category: Category
    amount: int  # the latest, or the usual one where it varies
    every_months: int
    yearly: int
    last_day: date
    rose_from: int | None  # the price before it went up
    rows: tuple[Transaction, ...]


class Spending(NamedTuple):
    months: tuple[str, ...]  # those behind the means: the last twelve complete ones that have rows
    categories: tuple[Share, ...]  # the largest first
    recurring: tuple[Charge, ...]  # still running, the dearest first


def category_of(row: Transaction) -> Category | None:
    """None unless the row counts as spending."""
    return _category(row.counts_as, row.purpose, row.basis, row.category, row.description)


def _category(counts_as: Purpose, purpose: Purpose, basis: Basis, label: str, description: str) -> Category | None:
    if counts_as is not Purpose.LIVING:
        return _BY_PURPOSE.get(counts_as)
    if purpose is Purpose.CARD_BILL:
        return Category.CARD_BILLS
    if basis is Basis.UNSORTED:
        return Category.UNSORTED
    own, named = own_category(label), trade_in(description)
    # Apps put 마트 under 식비 and the telephone under 주거/통신, so within those the shop's name decides.
    broad = any({own, named} == pair for pair in ({"groceries", "eating_out"}, {"housing", "telecom"}))
    return Category((named if broad else own or named) or Category.OTHER)


def category_named(words: str) -> Category | None:
    """The category that a person means by 외식비 or 통신요금."""
    text = squeezed(words)
    labelled = (it for it in Category if text in (squeezed(it.label.ko), squeezed(it.label.en), it))
    called = (it for it, names in reversed(_ALSO_CALLED.items()) if any(name in text for name in names))
    return next(labelled, None) or next(called, None) or (Category(trade) if (trade := trade_in(words)) else None)


def spending_of(household: Household, rows: Iterable[Transaction]) -> Spending:
    category = cache(_category)
    spent = [
        (row, category(row.counts_as, row.purpose, row.basis, row.category, row.description) or Category.OTHER)
        for row in rows
        if row.counts_as in SPENDING
    ]
    flows = [flow for _, flow in recent_months(household) if not flow.is_typed]
    months = tuple(flow.month for flow in flows)
    groups: defaultdict[Category, list[Transaction]] = defaultdict(list)
    for row, kind in spent:
        if row.month in months:
            groups[kind].append(row)
    totals = Counter({kind: -sum(it.amount for it in group) for kind, group in groups.items()})
    if repaid := repaid_within((flow.bills_with_loan or 0 for flow in flows), household):
        totals.update({Category.LOANS: repaid, Category.CARD_BILLS: -repaid})
    shares = (Share(kind, total, round(total / len(months))) for kind, total in totals.items())
    return Spending(
        months,
        tuple(sorted(shares, key=lambda it: (-it.total, it.category))),
        tuple(sorted(_recurring(spent), key=lambda it: (-it.yearly, it.name))),
    )


def _recurring(spent: Sequence[tuple[Transaction, Category]]) -> Iterator[Charge]:
    parties, latest = Parties(), max((row.day for row, _ in spent), default=date.min)
    groups: defaultdict[tuple[str, str, Category], list[Transaction]] = defaultdict(list)
    for row, kind in sorted(spent, key=lambda pair: pair[0].day):
        if row.amount < 0 and row.purpose is not Purpose.CARD_BILL and not INSTALMENT.fullmatch(row.description):
            groups[parties.of(row), row.owner, kind].append(row)
    for (_, _, kind), rows in groups.items():
        if len(rows) < 2 or is_nameless(rows[-1].description):
            continue
        if charge := _charge(rows, kind, latest):
            yield charge
            continue
        # A membership among a shop's other purchases, or two policies with one insurer.
        by_amount: defaultdict[int, list[Transaction]] = defaultdict(list)
        for row in rows:
            by_amount[row.amount].append(row)
        charges = (_charge(same, kind, latest) for same in by_amount.values() if len(same) > 2)
        yield from (it for it in charges if it and it.every_months == 1)


def _charge(rows: list[Transaction], kind: Category, latest: date) -> Charge | None:
    gaps = [(later.day - row.day).days for row, later in pairwise(rows)]
    every = round(median(gaps) / DAYS_A_MONTH)
    on_time = sum(abs(gap - every * DAYS_A_MONTH) <= _DAYS_OFF for gap in gaps)
    if len(rows) < _RHYTHMS.get(every, len(rows) + 1) or 4 * on_time < 3 * len(gaps):
        return None
    if (latest - rows[-1].day).days > every * DAYS_A_MONTH + 3 * _DAYS_OFF:
        return None
    amounts = [-it.amount for it in rows]
    steps = [(before, after) for before, after in pairwise(amounts) if before != after]
    if 3 * len(steps) <= len(amounts) - 1 and all(abs(after / before - 1) <= _PRICE_RISE for before, after in steps):
        amount, rose_from = amounts[-1], steps[-1][0] if steps and steps[-1][0] < amounts[-1] else None
    else:
        amount, rose_from = round(median(amounts)), None
        # A foreign subscription moves with the exchange rate.
        stray = _USED_BY_THE_METER if kind in _METERED else 0.05
        if len(rows) < 3 or 4 * sum(abs(it / amount - 1) <= stray for it in amounts) < 3 * len(amounts):
            return None
    return Charge(rows[-1].description, kind, amount, every, amount * 12 // every, rows[-1].day, rose_from, tuple(rows))
