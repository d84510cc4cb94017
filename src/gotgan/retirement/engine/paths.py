"""The kernel's entry point: lives each path through every year, a block at a time."""

from typing import Any

from gotgan.retirement.engine.layout import LANES, STATE_FIELDS, Rules
from gotgan.retirement.engine.steps import live_year

Array = Any

_FLOAT32_CEILING = 1e30
DEAD = 2e30  # sorts after any wealth


def live_paths(
    terms: Array,  # TERMS, one a year
    rules: Rules,
    opening: Array,  # one STATE, as floats
    surprises: Array,  # [year, path]: factors on half a year's (growth, inflation)
    last_years: Array,  # [person, path]
    chosen: Array,  # which paths to live
    spending: Array,  # for each chosen path
    block: Array,  # one BLOCK of scratch
    fields: Array,  # the same memory, as [field, lane]
    ends: Array,  # out: [years funded, years short, total shortfall][chosen]
    wealth: Array,  # out, unless empty: [year, chosen]
    ledger: Array,  # out, unless empty: [chosen, year, field]
) -> None:
    now, count = block[0], len(chosen)
    for first in range(0, count, LANES):
        used = min(LANES, count - first)
        for field in range(STATE_FIELDS):
            for i in range(LANES):
                fields[field, i] = opening[field]
        for i in range(used):
            now.planned_spending[i] = spending[first + i]
            now.own.last_year[i] = last_years[0, chosen[first + i]]
            now.spouse.last_year[i] = last_years[1, chosen[first + i]]

        for index in range(len(terms)):
            year = terms[index]
            for i in range(used):
                path = chosen[first + i]
                now.growth[i] = year.half_growth * surprises[index, path, 0]
                now.inflation[i] = year.half_inflation * surprises[index, path, 1]
                now.gain[i] = 0
            live_year(now, year, index, rules)
            for i in range(used if len(wealth) else 0):
                wealth[index, first + i] = min(now.wealth[i], _FLOAT32_CEILING) if now.anyone[i] else DEAD
            for i in range(used if len(ledger) else 0):
                for field in range(STATE_FIELDS):
                    ledger[first + i, index, field] = fields[field, i]

        for i in range(used):
            ends[0, first + i] = now.years_funded[i]
            ends[1, first + i] = now.years_short[i]
            ends[2, first + i] = now.total_shortfall[i]
