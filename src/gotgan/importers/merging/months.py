"""Adds the rows up by month, and tells which months the files cover from first day to last."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import timedelta
from itertools import groupby

from gotgan.base.messages import Catalog, Text
from gotgan.household.ledger import OPEN, SPENDING, UNPRICED, Basis, Price, Purpose
from gotgan.household.model import Role
from gotgan.importers.merging.precedence import stated_first
from gotgan.importers.merging.remarks import Remarks
from gotgan.importers.reading import Fields, Kind, Period, Reading
from gotgan.importers.sorting.bills import Bills

_text = Catalog(__file__)

_AMOUNTS = ("income", "spending", "medical", "premiums", "debt_service", "tax", "saving")
_UNSORTED = {
    (Basis.UNSORTED, True): "unsorted_income",
    (Basis.UNSORTED, False): "unsorted_spending",
    (Basis.HELD, True): "held_in",
    (Basis.HELD, False): "held_out",
}
_ESTIMATED = dict.fromkeys(SPENDING, ("estimated_spending", -1)) | {Purpose.INCOME: ("estimated_income", 1)}
_MOST_IN_DOUBT = 0.05  # of a month's spending
_MAIN_ACCOUNT_SHARE = 0.25  # of the rows; a lesser account's missing weeks do not spoil a month


def months_of(readings: Sequence[Reading], bills: Bills) -> dict[str, Fields]:
    sums: defaultdict[Period, defaultdict[Purpose, int]] = defaultdict(lambda: defaultdict(int))
    rows: defaultdict[Period, Counter[Reading]] = defaultdict(Counter)
    unsorted: defaultdict[Period, Counter[str]] = defaultdict(Counter)
    rateless: set[Period] = set()
    for reading in readings:
        for day, entries in groupby(reading.entries, lambda it: it.counted_on or it.day):
            span = Period.month_of(day)
            month_so_far, count = sums[span], 0
            for entry in entries:
                month_so_far[entry.counts_as] += entry.amount
                count += 1
                if entry.basis in OPEN:
                    unsorted[span][_UNSORTED[entry.basis, entry.amount > 0]] += abs(entry.amount)
                if entry.foreign and entry.priced_by in UNPRICED and entry.counts_as in _ESTIMATED:
                    name, sign = _ESTIMATED[entry.counts_as]
                    unsorted[span][name] += sign * entry.amount
                    rateless |= {span} if entry.priced_by is Price.NO_RATE else set()
            rows[span][reading] += count
    for bill in bills.paid:
        span = Period.month_of(bill.row.counted_on or bill.row.day)
        for purpose, amount in bill.row.parts:
            sums[span][purpose] += amount
            sums[span][bill.row.counts_as] -= amount
        if bill.holds_a_loan:
            unsorted[span]["bills_with_loan"] += bill.unexplained
    spans = sorted(sums)
    with_income = [reading for reading in readings if reading.period and reading.kind in (Kind.LEDGER, Kind.BANK)]
    whole = set(spans) - bills.short_months - rateless
    for owner in Role:
        if owned := [reading for reading in with_income or readings if reading.owner is owner and reading.period]:
            whole &= _whole_months(owned, spans)
    months, repays = {}, any(flows[Purpose.DEBT_SERVICE] for flows in sums.values())
    for span in spans:
        flows, main = sums[span], rows[span].most_common(1)[0][0]
        month: Fields = {"month": month_name(span), "income": None, "complete": span in whole}
        month |= {"spending": -sum(flows[flow] for flow in SPENDING), "medical": -flows[Purpose.MEDICAL]}
        if any(reading.kind is not Kind.CARD for reading in rows[span]):  # a card shows only purchases
            month |= {"income": max(flows[Purpose.INCOME], 0), "premiums": -flows[Purpose.PREMIUM]}
            month |= {"debt_service": -flows[Purpose.DEBT_SERVICE], "saving": -flows[Purpose.SAVING]}
            month["spending"] -= min(flows[Purpose.INCOME], 0)  # a business's loss is paid like any cost
        elif repays:
            month["debt_service"] = -flows[Purpose.DEBT_SERVICE]
        month |= {"tax": -flows[Purpose.TAX]} if flows[Purpose.TAX] else {}
        months[month["month"]] = month | dict(unsorted[span]) | {"origin": {"file": main.file, "sheet": main.sheet}}
    return months


def leave_out_doubtful(months: dict[str, Fields], readings: Sequence[Reading], remarks: Remarks) -> None:
    """A month is not complete if a file shows that more than a trifle of it is missing, and no other file has that."""
    doubtful = [it for it in readings if it.gaps]
    balances = {row.balance for it in readings for row in it.entries} - {None} if doubtful else set()
    for reading in doubtful:
        others = (it for it in readings if it.owner is reading.owner and it is not reading)
        ledgers = [it.period for it in others if it.kind is Kind.LEDGER and it.period]
        spans: Counter[tuple[str, str]] = Counter()
        for gap in reading.gaps:
            if gap.opening not in balances and not any(it.covers(Period(gap.first, gap.last)) for it in ledgers):
                spans[gap.first.isoformat()[:7], gap.last.isoformat()[:7]] += gap.won
        in_doubt: Counter[str] = Counter()
        for (first, last), won in spans.items():
            names = [name for name in months if first <= name <= last]
            in_doubt.update({name: won // len(names) for name in names})
        if spoilt := sorted(it for it, won in in_doubt.items() if won > _MOST_IN_DOUBT * months[it]["spending"]):
            remarks.warn(_text("doubtful_months", file=reading.file, months=", ".join(spoilt)), reading.file)
        for name in spoilt:
            months[name]["complete"] = False


def month_name(month: Period) -> str:
    return month.first.isoformat()[:7]


def with_stated_months(
    imported: dict[str, Fields], readings: Sequence[Reading], notes: list[Text]
) -> list[Fields] | None:
    """A month in one's own household file is the whole household's. One in the spouse's file is added to it."""
    stating = [reading for reading in reversed(stated_first(readings)) if reading.facts.get("cashflow") is not None]
    own, spouses = (
        {month["month"]: month for it in stating if it.owner is owner for month in it.facts["cashflow"]}
        for owner in Role
    )
    if replaced := sorted(own.keys() & imported.keys()):
        notes.append(_text("stated_months", months=", ".join(replaced)))
    months = imported | own
    months |= {key: added(months[key], month) if key in months else month for key, month in spouses.items()}
    return [months[key] for key in sorted(months)] if months or stating else None


def added(month: Fields, part: Fields, sign: int = 1) -> Fields:
    known = (name for name in _AMOUNTS if part.get(name) is not None)
    return month | {name: (month.get(name) or 0) + sign * part[name] for name in known}


def _whole_months(readings: list[Reading], spans: list[Period]) -> set[Period]:
    """Those that a 가계부 covers or, without one, all of the main accounts do."""
    if ledgers := [reading for reading in readings if reading.kind is Kind.LEDGER]:
        return _covered(ledgers, spans)
    accounts: defaultdict[str, list[Reading]] = defaultdict(list)
    for reading in readings:
        accounts[reading.entries[0].account if reading.entries else ""].append(reading)
    total = sum(len(reading.entries) for reading in readings)
    main = [same for same in accounts.values() if sum(len(it.entries) for it in same) >= total * _MAIN_ACCOUNT_SHARE]
    by_any = _covered(readings, spans)
    return by_any.intersection(*(_covered(same, spans) for same in main)) or by_any


def _covered(readings: list[Reading], spans: list[Period]) -> set[Period]:
    joined: list[Period] = []
    for period in sorted(reading.period for reading in readings if reading.period):
        if joined and period.first <= joined[-1].last + timedelta(1):
            joined[-1] = Period(joined[-1].first, max(joined[-1].last, period.last))
        else:
            joined.append(period)
    return {span for span in spans if any(period.covers(span) for period in joined)}
