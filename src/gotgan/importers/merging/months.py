"""Adds the rows up by month, and tells which months the files cover from first day to last."""

from calendar import monthrange
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta

from gotgan.household.ledger import SPENDING_FLOWS, Flow
from gotgan.household.model import Role
from gotgan.importers.reading import Entry, Fields, Kind, Period, Reading

_MAIN_ACCOUNT_SHARE = 0.25  # of the rows; a lesser account's missing weeks do not spoil a month


def months_of(readings: Sequence[Reading], counted_on: Mapping[Entry, date]) -> dict[str, Fields]:
    sums: defaultdict[tuple[int, int], Counter[Flow]] = defaultdict(Counter)
    rows: defaultdict[tuple[int, int], Counter[Reading]] = defaultdict(Counter)
    for reading in readings:
        for entry in reading.entries:
            day = counted_on.get(entry, entry.day)
            sums[day.year, day.month][entry.flow] += entry.amount
            rows[day.year, day.month][reading] += 1
    spans = {key: Period(date(*key, 1), date(*key, monthrange(*key)[1])) for key in sorted(sums)}
    with_income = [reading for reading in readings if reading.period and reading.kind in (Kind.LEDGER, Kind.BANK)]
    whole = set(spans.values())
    for owner in Role:
        if owned := [reading for reading in with_income or readings if reading.owner is owner and reading.period]:
            whole &= _whole_months(owned, spans.values())
    months = {}
    for key, span in spans.items():
        flows, main = sums[key], rows[key].most_common(1)[0][0]
        month: Fields = {"month": span.first.isoformat()[:7], "income": None, "complete": span in whole}
        month |= {"spending": -sum(flows[flow] for flow in SPENDING_FLOWS), "medical": -flows[Flow.MEDICAL]}
        if any(reading.kind is not Kind.CARD for reading in rows[key]):  # a card shows only purchases
            month |= {"income": max(flows[Flow.INCOME], 0), "premiums": -flows[Flow.PREMIUM]}
            month |= {"debt_service": -flows[Flow.DEBT_SERVICE], "saving": -flows[Flow.SAVING]}
        months[month["month"]] = month | {"origin": {"file": main.file, "sheet": main.sheet}}
    return months


def _whole_months(readings: list[Reading], spans: Iterable[Period]) -> set[Period]:
    """Those that a 가계부 covers or, without one, all of the main accounts do."""
    spans = list(spans)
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
    return {span for span in spans if any(period.holds(span.first) and period.holds(span.last) for period in joined)}
