"""Facts about the heirs that the household leaves open, each with the inheritance tax that turns on it."""

from gotgan.base.figures import Unit
from gotgan.household.timeline.postings import Quantity
from gotgan.retirement.estate import Left, Relief, left_by, may_be_a_business
from gotgan.retirement.inputs.choices import worth_in
from gotgan.retirement.inputs.people import SUM_WORTH_ASKING
from gotgan.retirement.narration import wording
from gotgan.retirement.projection import Projection

_A_GIFT = 100_000_000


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
