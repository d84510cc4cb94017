"""The kernel's two entry points."""

from typing import Any

from gotgan.retirement.engine.adapting import adapt
from gotgan.retirement.engine.layout import LANES, STATE_FIELDS, Rules
from gotgan.retirement.engine.rows import read_as
from gotgan.retirement.engine.steps import live_year, open_year

Array = Any

_FLOAT32_CEILING = 1e30
_DEAD = 2e30
_DROPPED_BITS = 14  # leaves 512 buckets for each doubling
_SMALLEST_BUCKET = (127 + 10) << (23 - _DROPPED_BITS)  # anything under 2**10 won counts as nothing
_FEWEST_ALIVE_ONE_IN = 100
BUCKETS = 2 * 92 * 512  # either sign, up to the ceiling


def live_paths(
    terms: Array,  # TERMS, one a year
    law: Array,  # [year]: `Rules`, as floats
    shape: Rules,
    rails: Array,  # empty where spending is fixed
    floor: float,
    opening: Array,  # one STATE, as floats
    surprises: Array,  # [year, path]: factors on half a year's (growth, inflation)
    last_years: Array,  # [person, path]
    chosen: Array,  # which paths to live
    spending: Array,  # for each chosen path
    block: Array,  # one BLOCK of scratch
    fields: Array,  # the same memory, as [field, lane]
    ends: Array,  # out: [each of ENDS, chosen]
    wealth: Array,  # out, unless empty: [year, chosen]
    ledger: Array,  # out, unless empty: [chosen, year, field]
) -> None:
    """Lives each chosen path through every year, a block at a time."""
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
            open_year(now, year, index)
            if len(rails) and year.adapting:
                adapt(now, year, rails[index], floor)
            live_year(now, year, index, read_as(shape, law[index]))
            for i in range(used if len(wealth) else 0):
                wealth[index, first + i] = min(now.wealth[i], _FLOAT32_CEILING) if now.anyone[i] else _DEAD
            for i in range(used if len(ledger) else 0):
                for field in range(STATE_FIELDS):
                    ledger[first + i, index, field] = fields[field, i]

        for i in range(used):
            ends[0, first + i] = now.years_funded[i]
            ends[1, first + i] = now.years_short[i]
            ends[2, first + i] = now.total_shortfall[i]
            ends[3, first + i] = now.lowest_level[i]
            ends[4, first + i] = now.years_cut[i]


def percentiles(wealth: Array, bits: Array, shares: Array, counts: Array, samples: Array, out: Array) -> int:
    """Fills `out[share, year]` to within 0.2%, and returns the years filled: those in which enough paths are alive.

    Sorting would take half as long as the simulation. The leading bits of a float32 (`bits` is the same memory as
    `wealth`) are a logarithmic scale, so this counts the paths in each of its buckets and keeps one as a sample.
    """
    for year in range(len(wealth)):
        lowest, highest, alive = BUCKETS, 0, 0
        for path in range(wealth.shape[1]):
            if wealth[year, path] <= _FLOAT32_CEILING * 1.5:
                size = max(((bits[year, path] & 0x7FFFFFFF) >> _DROPPED_BITS) - _SMALLEST_BUCKET, 0)
                bucket = BUCKETS // 2 + (-size if bits[year, path] < 0 else size)
                counts[bucket] += 1
                samples[bucket] = wealth[year, path]
                lowest, highest, alive = min(lowest, bucket), max(highest, bucket), alive + 1
        if alive * _FEWEST_ALIVE_ONE_IN < wealth.shape[1]:
            return year
        passed = found = 0
        for bucket in range(lowest, highest + 1):
            passed += counts[bucket]
            counts[bucket] = 0
            while found < len(shares) and passed > shares[found] * (alive - 1):
                out[found, year] = samples[bucket]
                found += 1
    return len(wealth)
