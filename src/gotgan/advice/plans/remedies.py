"""What more would close the gap that the actions leave. Each is found on the sample and confirmed on every path."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence

from gotgan.advice.plans.case import DECIDE_AHEAD_MONTHS
from gotgan.advice.plans.model import Remedy, Standing
from gotgan.advice.plans.pricing import Pricing
from gotgan.advice.plans.rules.homes import pledge_ages
from gotgan.household.events.kinds.sell import Sell
from gotgan.law.property import REAL_ESTATE
from gotgan.retirement.changes import NO_CHANGES, Changes
from gotgan.retirement.narration.wording import about
from gotgan.retirement.projection import Projection
from gotgan.retirement.timeline.resolve import DOWNSIZE_SHARE
from gotgan.retirement.timeline.work import LEAST_LIVING_COST

_LATEST_RETIREMENT_AGE, _MOST_YEARS = 70, 10
_SALE_AGE, _YEARS_EARLY = 80, 5
_SAVING_STEP, _WORTH_SELLING = 50_000, 20_000_000
_MOST_OF_PAY = 0.2  # beyond which saving more is no advice


def remedies(pricing: Pricing, plan: Projection, together: Standing) -> Iterator[Remedy]:
    situation = plan.situation
    gap = situation["monthly_expense"] - together.monthly_spending
    if gap <= 0:
        return
    if together.monthly_spending >= min(LEAST_LIVING_COST, situation["monthly_expense"] / 2):  # or nobody could
        yield Remedy(code="SPEND_LESS", amount=about(gap), changes=Changes(monthly_expense=together.monthly_spending))
    yield from _from_the_home(pricing, plan)
    yield from _from_property(pricing, plan)
    if not (workers := [it for it in situation.people if it.working_years]):
        return

    def later(years: int) -> Changes:
        return Changes.model_validate({f"{it.prefix}retirement_age": it.retirement_age + years for it in workers})

    def saving(more: int) -> Changes:
        return Changes(monthly_saving=situation["monthly_saving"] + more)

    most = min(_LATEST_RETIREMENT_AGE - max(it.retirement_age for it in workers), _MOST_YEARS)
    if years := _least(pricing, plan, later, range(1, most + 1)):
        yield Remedy(code="WORK_LONGER", amount=years, changes=later(years))
    seen = situation.facts.observed
    left_over = float(seen.income.won - seen.spending.won) if seen.income and seen.spending else 0
    unsaved = max(left_over - situation["monthly_saving"], 0)  # which costs no cut in spending
    most = math.floor(_MOST_OF_PAY * sum(it.gross or 0 for it in workers) + unsaved)
    if more := _least(pricing, plan, saving, range(_SAVING_STEP, most + 1, _SAVING_STEP)):
        yield Remedy(code="SAVE_MORE", amount=more, changes=saving(more))


def _from_the_home(pricing: Pricing, plan: Projection) -> Iterator[Remedy]:
    """Where it is too far off to be an action."""
    own, ages = plan.situation.own, pledge_ages(plan)
    if ages and (age := ages[len(ages) // 2]) > own.age + DECIDE_AHEAD_MONTHS // 12:
        pledged = Changes(housing_pension=True, housing_pension_age=age)
        if _least(pricing, plan, lambda _: pledged, [age]):
            yield Remedy(code="HOME_PENSION", amount=age, changes=pledged)


def _from_property(pricing: Pricing, plan: Projection) -> Iterator[Remedy]:
    """One that is not lived in, if there is any, and some years before the money would run out."""
    situation, held = plan.situation, plan.situation.life.holdings[plan.situation.years - 1]
    age = max(min((plan.depletion_age or _SALE_AGE + _YEARS_EARLY) - _YEARS_EARLY, _SALE_AGE), situation.own.age)
    if others := [it for it in held.of_kind(*REAL_ESTATE, "other") if not it.lived_in and it.market >= _WORTH_SELLING]:
        dearest = max(others, key=lambda it: it.market)
        if dearest.kind == "other":  # such as a taxi licence, which earns nothing once work ends
            age = max(situation.own.retirement_age, situation.own.age)
        sold = Sell(id="remedy-sale", property=dearest.name, age=age)
        remedy = Remedy(code="SELL_PROPERTY", amount=age, changes=NO_CHANGES.plus(events=(sold,)))
    elif held.home and not situation.life.pledge and not situation.happening("downsize"):
        released = int(round(held.home.market * DOWNSIZE_SHARE, -7))
        remedy = Remedy(code="DOWNSIZE", amount=age, changes=Changes(downsize_amount=released, downsize_age=age))
    else:
        return
    if _least(pricing, plan, lambda _: remedy.changes, [age]):
        yield remedy


def _least(pricing: Pricing, plan: Projection, change: Callable[[int], Changes], amounts: Sequence[int]) -> int | None:
    def reaches(amount: int, *, on_all: bool = False) -> bool:
        trial = pricing.trial(plan.changes.then(change(amount)))
        if trial is None or trial.projection.situation.most_saving is not None:
            return False
        return (trial.projection.success if on_all else trial.success) >= pricing.confidence

    first = bisect_left(amounts, True, key=reaches)
    return next((it for it in amounts[first : first + 3] if reaches(it, on_all=True)), None)
