"""What the household leaves open about its heirs, and about who pays the tax on the first death."""

from gotgan.base.figures import Unit
from gotgan.base.validation import MAX_WON
from gotgan.household.events.kinds.sum import Sum
from gotgan.household.timeline.postings import Quantity
from gotgan.retirement.estate import Left, Relief, left_by, may_be_a_business
from gotgan.retirement.inputs.choices import worth_in
from gotgan.retirement.inputs.people import SUM_WORTH_ASKING
from gotgan.retirement.narration import wording
from gotgan.retirement.projection import Projection

_A_GIFT = 100_000_000
_AMPLE_FOR_A_TAX = 5  # savings, as a multiple of it
_FELT_CHANCE, _GREAT_CHANCE = 0.01, 0.1


def chance_if_savings_pay(projection: Projection) -> float | None:
    """Of success, with the first death's tax out of the money lived on. None where that is about the same."""
    situation, tax = projection.situation, left_by(projection).first_tax
    year = max(min(situation.last_years), 0) + 1
    if not (tax and projection.success and (projection.steady["wealth"][year:] < _AMPLE_FOR_A_TAX * tax).any()):
        return None
    paid = Sum(amount=-min(round(tax), MAX_WON), year=situation.own.birth_year + int(situation.own.ages[year]))
    chance = projection.bench.project(projection.changes.plus(events=(*projection.changes.events, paid))).success
    return chance if projection.success - chance >= _FELT_CHANCE else None


def undoes_the_verdict(projection: Projection, chance: float, confidence: float) -> bool:
    """Whether a plan that is said to last would read otherwise at that chance."""
    if projection.success >= confidence:
        return chance < confidence
    return projection.depletion_age is None and projection.success - chance >= _GREAT_CHANCE


def note_heirs(projection: Projection, left: Left) -> None:
    if not left.first_tax + left.second_tax:
        return
    situation = projection.situation
    household, held = situation.facts.household, situation.life.holdings[situation.years - 1]

    def note(place: str, key: str, stake: float, *, ask: bool = True, **quantities: Quantity) -> None:
        if stake >= SUM_WORTH_ASKING:
            ask = ask and projection.depletion_age is None  # or the estate is not yet their question
            worth = worth_in(situation.years, stake)
            situation.choices.weigh(place, key, worth, ask=ask, stake=(wording.about(stake), Unit.WON), **quantities)

    def saved_by(relief: Relief) -> float:
        return left.tax - left_by(projection, supposing=relief).tax

    situation.choices.assume("children", "no_special_heirs")
    if household.children is None and len(situation.people) > 1:  # who limit the spouse's deduction
        note("children", "children_unknown", saved_by("only_child"))
    if household.plan.heir_shares_home is None:
        note("plan.heir_shares_home", "home_not_shared", saved_by("shared_home"), ask=bool(household.children))
    if household.plan.heir_farms is None and any(it.years_farmed != 0 for it in held.of_kind("farmland")):
        note("plan.heir_farms", "no_farming_heir", saved_by("farm"))
    if firms := [it for it in held.properties if may_be_a_business(situation, it)]:
        name = ", ".join(it.name for it in firms), Unit.WORDS
        note(f"properties[{firms[0].key}].business_years", "no_family_business", saved_by("business"), name=name)
    if not situation.life.gifts and min(situation.last_years) < situation.facts.law["transfers.gift_years"]:
        more = left_by(projection, given=_A_GIFT).tax - left.tax
        note("plan.events", "no_earlier_gifts", more, gift=(_A_GIFT, Unit.WON))
