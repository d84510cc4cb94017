"""Bills that pass the listed purchases also pay for a family's card, another card, or an earlier instalment."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from statistics import mean, median

from gotgan.household.ledger import SPENDING
from gotgan.importers.reading import Kind, Period, Reading
from gotgan.importers.sorting.bills import TRIFLE, Bill, Card, spread
from gotgan.importers.sorting.one_offs import HABIT, LARGE_PURCHASE, least_one_off

_CYCLES = sorted(range(-15, 19), key=abs)  # days by which a bill's period is later than the month before it
_MUCH_CLOSER = 0.7


def find_unlisted(paid: Sequence[Bill], readings: Sequence[Reading]) -> None:
    with_ledgers = {it.owner for it in readings if it.kind is Kind.LEDGER}  # which has all of a person's cards
    for cards, bills in _pools([it for it in paid if not it.is_spending and it.owner not in with_ledgers]):
        months: defaultdict[Period, list[Bill]] = defaultdict(list)
        for bill in sorted(bills, key=lambda it: it.row.moment()):
            months[bill.bought_in].append(bill)
        billed = {month: sum(it.unexplained for it in theirs) for month, theirs in months.items()}
        if not (excess := _excess(billed, cards)):
            continue
        listed = sum(billed[month] - won for month, won in excess.items())
        usual = max(round(median(excess.values())), 0)
        if max(excess.values()) >= LARGE_PURCHASE:
            least = least_one_off([row for it in readings for row in it.entries if row.counts_as in SPENDING])
            excess = {month: usual if won - usual >= least else won for month, won in excess.items()}
        if (total := sum(excess.values())) <= TRIFLE * listed:
            continue
        shares = dict(spread(total, excess))
        for month in billed.keys() - excess.keys():  # its purchases precede the list, or outlast it
            nearest = min(excess, key=lambda it: abs(it.first - month.first))
            shares[month] = min(shares.get(nearest, 0), usual, billed[month])
        for month, won in shares.items():
            for bill, share in spread(won, {it: it.unexplained for it in months[month]}):
                bill.unlisted = share


def _pools(bills: Sequence[Bill]) -> list[tuple[set[Card], list[Bill]]]:
    """Bills that may be for one card are taken together, since a list or a bill may name no issuer."""
    pools: list[tuple[set[Card], list[Bill]]] = []
    for bill in bills:
        joined = [it for it in pools if not it[0].isdisjoint(bill.cards)]
        pools = [it for it in pools if it[0].isdisjoint(bill.cards)]
        cards = set(bill.cards).union(*(cards for cards, _ in joined))
        pools.append((cards, [*(it for _, theirs in joined for it in theirs), bill]))
    return pools


def _excess(billed: dict[Period, int], cards: set[Card]) -> dict[Period, int]:
    """By the cycle under which the bills follow the purchases most closely."""

    def under(cycle: int) -> dict[Period, int]:
        spans = {month: Period(*(day + timedelta(cycle) for day in month)) for month in billed}
        return {
            month: billed[month] - sum(card.spent(days) for card in cards)
            for month, days in spans.items()
            if all(any(card.period.holds(day) for card in cards) for day in days)
        }

    def scatter(excess: dict[Period, int]) -> float:
        usual = median(excess.values())
        return mean(abs(it - usual) for it in excess.values())

    calendar, *others = map(under, _CYCLES)
    if len(calendar) < HABIT:  # too few to tell the cycle, so only what none explains
        return {month: min(it[month] for it in (calendar, *others) if month in it) for month in calendar}
    best = min((it for it in others if len(it) >= HABIT), key=scatter, default=calendar)
    # A cycle must explain the bills, and not merely leave an odd one out or fit a little better by chance.
    shared = {month: won for month, won in calendar.items() if month in best} or calendar
    return best if scatter(best) < _MUCH_CLOSER * scatter(shared) else calendar
