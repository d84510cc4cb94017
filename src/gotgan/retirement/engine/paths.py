"""The kernel's entry point."""

from typing import Any

import numpy as np

from gotgan.retirement.engine.adapting import adapt
from gotgan.retirement.engine.layout import DEAD, LANES, MOST_HELD, STATE_FIELDS, Array, Record
from gotgan.retirement.engine.steps import live_year, open_year

# `compiler` supplies these. One reads a row of floats as `Rules`, and the other copies a year's terms to the stack.
rules_in: Any = None
at_hand: Any = None


def live_paths(
    terms: Array,  # TERMS, one a year
    law: Array,  # [year]: `Rules`, as floats
    rails: Array,  # empty where spending is fixed
    floor: float,
    opening: Array,  # one STATE, as floats
    surprises: Array,  # [path, year]: a pair of float32s, as one number
    last_years: Array,  # [person, path]
    chosen: Array,  # which paths to live
    spending: Array,  # for each chosen path
    now: Record,  # one block of scratch
    fields: Array,  # the same memory, as [field, lane]
    pairs: Array,  # scratch: [year, lane] of `surprises`
    factors: Array,  # the same memory, as [year, lane]: factors on half a year's (growth, inflation)
    ends: Array,  # out: [each of ENDS, chosen]
    wealth: Array,  # out, unless empty: [year, chosen]
    ledger: Array,  # out, unless empty: [chosen, year, field]
) -> None:
    """Lives each chosen path through every year, a block at a time. Spare lanes repeat the last path."""
    for first in range(0, len(chosen), LANES):
        used = min(LANES, len(chosen) - first)
        for field in range(STATE_FIELDS):
            for i in range(LANES):
                fields[field, i] = opening[field]
        for i in range(LANES):
            place = first + min(i, used - 1)
            path = chosen[place]
            now.planned_spending[i] = spending[place]
            now.own.last_year[i], now.spouse.last_year[i] = last_years[0, path], last_years[1, path]
            for index in range(len(terms)):
                pairs[index, i] = surprises[path, index]

        for index in range(len(terms)):
            year = at_hand(terms[index])
            for i in range(LANES):
                now.growth[i] = year.half_growth * factors[index, i, 0]
                now.inflation[i] = year.half_inflation * factors[index, i, 1]
            open_year(now, year, index)
            if len(rails) and year.adapting:
                adapt(now, year, rails[index], floor)
            live_year(now, year, index, rules_in(law[index]))
            for i in range(used if len(wealth) else 0):
                wealth[index, np.uintp(first + i)] = max(min(now.wealth[i], MOST_HELD), (1 - 2 * now.anyone[i]) * DEAD)
            for i in range(used if len(ledger) else 0):
                for field in range(STATE_FIELDS):
                    ledger[first + i, index, field] = fields[field, i]

        for i in range(used):
            ends[0, first + i] = now.years_funded[i]
            ends[1, first + i] = now.years_short[i]
            ends[2, first + i] = now.total_shortfall[i]
            ends[3, first + i] = now.lowest_level[i]
            ends[4, first + i] = now.years_cut[i]
            ends[5, first + i] = now.headroom[i]
