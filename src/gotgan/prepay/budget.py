"""Which transactions save the most fee within a budget: a knapsack."""

from bisect import bisect_right
from collections.abc import Mapping
from itertools import accumulate
from typing import NamedTuple

from gotgan.prepay.fees import Quote

# The search is exact unless more partial choices than this could still win; it then keeps the most promising.
_STEPS = 400_000
_FEWEST_KEPT = 16


class _Choice(NamedTuple):
    cost: int
    saved: int
    taken: int  # a bit for each item


def best_within(budget: int, quotes: Mapping[int, Quote]) -> frozenset[int]:
    """The keys of the quotes that save most; of equally good choices, the cheapest."""
    items = [(key, it.payable, it.fee_saved) for key, it in quotes.items() if it.fee_saved and it.payable <= budget]
    items.sort(key=lambda item: item[1] / item[2])
    costs = [0, *accumulate(cost for _, cost, _ in items)]
    savings = [0, *accumulate(saved for _, _, saved in items)]
    kept = max(_STEPS // max(len(items), 1), _FEWEST_KEPT)

    def ceiling(choice: _Choice, decided: int) -> int:
        """What the choice could save at most, if part of an item could be paid."""
        room = budget - choice.cost + costs[decided]
        fits = bisect_right(costs, room) - 1
        fraction = (room - costs[fits]) * items[fits][2] // items[fits][1] if fits < len(items) else 0
        return choice.saved + savings[fits] - savings[decided] + fraction

    choices = [_Choice(0, 0, 0)]
    for at, (_, cost, saved) in enumerate(items):
        taking = [_Choice(c + cost, s + saved, taken | 1 << at) for c, s, taken in choices if c + cost <= budget]
        undominated: list[_Choice] = []
        for choice in sorted(choices + taking, key=lambda it: (it.cost, -it.saved)):
            if not undominated or choice.saved > undominated[-1].saved:
                undominated.append(choice)
        hopes = sorted(((ceiling(choice, at + 1), choice) for choice in undominated), reverse=True)
        choices = [choice for hope, choice in hopes[:kept] if hope >= undominated[-1].saved] or undominated[-1:]
    best = max(choices, key=lambda it: (it.saved, -it.cost))
    return frozenset(key for at, (key, _, _) in enumerate(items) if best.taken >> at & 1)
