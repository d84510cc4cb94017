"""Every run of the kernel that one simulation takes. `narration` words the result afterwards."""

import math
from typing import NamedTuple

import numpy as np

from gotgan.household.model import Member, NationalPension, Role
from gotgan.retirement.estate import Left, left_by
from gotgan.retirement.heirs import chance_if_savings_pay, note_heirs
from gotgan.retirement.open_facts import note_open_facts
from gotgan.retirement.projection import Projection, bench_for
from gotgan.retirement.results import Range

COUPLE_TO_SINGLE_COST = 1.55  # 국민노후보장패널 2023: adequate living cost, 2,969,000 against 1,921,000
SPOUSE_PENSION = 700_000


class Lived(NamedTuple):
    projection: Projection  # with its steady path and its `ends`
    percentiles: np.ndarray
    provisional: Range | None
    left: Left
    if_savings_pay: float | None  # the chance of success, with the tax on the first death


def live(projection: Projection, *, provisional: bool) -> Lived:
    percentiles = projection.wealth_percentiles()
    left = left_by(projection)
    note_open_facts(projection)
    note_heirs(projection, left)
    unknowns = _range(projection) if provisional else None
    return Lived(projection, percentiles, unknowns, left, chance_if_savings_pay(projection))


def _range(projection: Projection) -> Range:
    """The plan with the unknowns at their plausible worst and best."""
    bench, situation = projection.bench, projection.situation
    household, variants = bench.facts.household, [projection]
    for side in (0, 1):
        unknown = {f"{it.prefix}pension_monthly": it.pension_range[side] for it in situation.people if it.pension_range}
        changes, variant = projection.changes.plus(**unknown), bench
        if bench.facts.spouse_unknown:
            spouse = Member(
                role=Role.SPOUSE,
                birth_date=situation.own.member.born(household.as_of),
                employment="none",
                national_pension=NationalPension(expected_monthly=side * SPOUSE_PENSION),
            )
            married = household.model_copy(update={"members": (situation.own.member, spouse)})
            variant = bench_for(married, bench.facts.law, bench.paths, bench.seed, bench.kernel)
            if side == 0 and situation.choices.stated("monthly_expense") is None:  # the files may show only one's own
                changes = changes.plus(monthly_expense=round(situation["monthly_expense"] * COUPLE_TO_SINGLE_COST))
        variants.append(Projection(variant, changes, side))
    odds = [variant.success for variant in variants]
    ages = sorted((variant.depletion_age for variant in variants), key=lambda age: age or math.inf)
    return Range(success_low=min(odds), success_high=max(odds), depletion_age_low=ages[0], depletion_age_high=ages[-1])
