"""What to pay with a given sum: first whatever saves the most fee, which is a knapsack, and then whatever fits."""

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from gotgan.prepay.charges import Charges, Parts
from gotgan.prepay.fees import Quote, most_payable
from gotgan.prepay.reading.names import Rows

# The search is exact unless more partial choices than this could still win; it then keeps the most promising.
_STEPS = 400_000
_FEWEST_KEPT = 16
_FILLINGS_TRIED = 20
_SMALLEST_PART_WON = 1_000


class _Choice(NamedTuple):
    cost: int
    saved: int
    taken: int  # a bit for each item


class Purse:
    """Spends a sum on transactions, and never more than it, even where a fee is unknown."""

    def __init__(self, charges: Charges, won: int) -> None:
        self._charges, self._room = charges, won
        self.rows: Rows = frozenset()
        self.parts: Parts = {}

    def spend_on_saving(self, candidates: Rows) -> None:
        quotes = {row: it for row, it in self._charges.quotes(candidates).items() if it.fee_saved}
        divisible = sorted(filter(self._charges.divisible, quotes), key=lambda row: _price(quotes[row]))
        whole = {row: it for row, it in quotes.items() if not self._charges.divisible(row)}
        self._take(best_within(self._room, whole, _by_the_won([quotes[row] for row in divisible])))
        self._take_in_order(divisible)

    def spend_on_the_rest(self, candidates: Rows) -> None:
        """A plan of unknown rate may save a fee. An interest-free one comes last: paying it gives up the 항변권."""
        quotes = self._charges.quotes(candidates)
        unknown = frozenset(row for row, it in quotes.items() if it.fee_saved is None)
        nothing = frozenset(row for row, it in quotes.items() if it.fee_saved == 0)
        for rows in (unknown, nothing - self._charges.plans, nothing & self._charges.plans):
            self._take(_fullest(self._room, {row: self._cost(row) for row in rows}))
            self._take_in_order(sorted(filter(self._charges.divisible, rows - self.rows)))

    def _take(self, rows: Rows) -> None:
        self.rows |= rows
        self._room -= sum(map(self._cost, rows))

    def _take_in_order(self, divisible: Sequence[int]) -> None:
        for row in divisible:
            if self._cost(row) > self._room:
                self._take_part(row)
                break
            self._take(frozenset({row}))

    def _take_part(self, row: int) -> None:
        transaction = self._charges.transactions[row]
        part = bisect_right(range(transaction.principal), self._room, key=lambda it: self._cost(row, it)) - 1
        if part >= _SMALLEST_PART_WON:
            self.rows, self.parts = self.rows | {row}, {**self.parts, transaction.tx_id: part}
            self._room -= self._cost(row, part)

    def _cost(self, row: int, part: int | None = None) -> int:
        transaction = self._charges.transactions[row]
        return most_payable(transaction, transaction.principal if part is None else part, self._charges.today)


def best_within(budget: int, quotes: Mapping[int, Quote], rest: Callable[[int], int] = lambda won: 0) -> Rows:
    """The keys of the quotes that save most; of equally good choices, the cheapest.

    `rest` is what the money left over would save elsewhere.
    """
    items = [(key, it.payable, it.fee_saved) for key, it in quotes.items() if it.fee_saved and it.payable <= budget]
    items.sort(key=lambda item: item[1] / item[2])
    costs = [0, *accumulate(cost for _, cost, _ in items)]
    savings = [0, *accumulate(saved for _, _, saved in items)]
    kept = max(_STEPS // max(len(items), 1), _FEWEST_KEPT)

    def worth(choice: _Choice) -> int:
        return choice.saved + rest(budget - choice.cost)

    def ceiling(choice: _Choice, decided: int) -> int:
        """What the choice could save at most, if part of an item could be paid."""
        room = budget - choice.cost + costs[decided]
        fits = bisect_right(costs, room) - 1
        fraction = (room - costs[fits]) * items[fits][2] // items[fits][1] if fits < len(items) else 0
        return worth(choice) + savings[fits] - savings[decided] + fraction

    choices = [_Choice(0, 0, 0)]
    for at, (_, cost, saved) in enumerate(items):
        taking = [_Choice(c + cost, s + saved, taken | 1 << at) for c, s, taken in choices if c + cost <= budget]
        undominated: list[_Choice] = []
        for choice in sorted(choices + taking, key=lambda it: (it.cost, -it.saved)):
            if not undominated or choice.saved > undominated[-1].saved:
                undominated.append(choice)
        hopes = sorted(((ceiling(choice, at + 1), choice) for choice in undominated), reverse=True)
        in_hand = max(map(worth, undominated))
        choices = [choice for hope, choice in hopes[:kept] if hope >= in_hand]
    best = max(choices, key=lambda it: (worth(it), -it.cost))
    return frozenset(key for at, (key, _, _) in enumerate(items) if best.taken >> at & 1)


def _price(quote: Quote) -> float:
    """Of a won of saving."""
    return quote.payable / (quote.fee_saved or 1)


def _by_the_won(quotes: Sequence[Quote]) -> Callable[[int], int]:
    """What a sum saves on plans that can be paid in part, taken in this order."""
    costs = [0, *accumulate(it.payable for it in quotes)]
    savings = [0, *accumulate(it.fee_saved or 0 for it in quotes)]

    def saved(won: int) -> int:
        whole = bisect_right(costs, won) - 1
        return savings[whole] + (int((won - costs[whole]) / _price(quotes[whole])) if whole < len(quotes) else 0)

    return saved


def _fullest(room: int, costs: Mapping[int, int]) -> Rows:
    """Largest first, from each of the first few that fit. Nothing is saved here, so near enough will do."""
    fitting = sorted((row for row in costs if costs[row] <= room), key=lambda row: (-costs[row], row))

    def filling(start: int) -> tuple[int, list[int]]:
        left, taken = room, []
        for row in fitting[start:]:
            if costs[row] <= left:
                left -= costs[row]
                taken.append(row)
        return left, taken

    return frozenset(min(map(filling, range(_FILLINGS_TRIED)), key=lambda it: it[0])[1])
