"""Gifts and estates."""

from typing import Annotated

from pydantic import Field

from gotgan.base.validation import Age, Flag, Whole, Won
from gotgan.law import gifts, inheritance
from gotgan.law.book import InForce
from gotgan.law.calculators.registry import Amounts, Count, Fields, Years, calculator, exactly, refuse

Ages = Annotated[tuple[Age, ...], Field(max_length=20)]
_A_GIFT, _A_YEAR = 100_000_000, 365


class FilingFields(Fields):
    filed_on_time: Flag = True
    days_late: Annotated[Whole, Field(ge=0, le=5_500)] | None = None

    @property
    def on_time(self) -> bool:
        both_given = "filed_on_time" in self.model_fields_set and self.days_late is not None
        if both_given and self.filed_on_time == bool(self.days_late):
            refuse("days_late", "late_or_not")
        return self.filed_on_time and not self.days_late

    def penalty(self, law: InForce, due: int) -> int:
        return 0 if self.on_time else gifts.late_penalty(law, due, self.days_late)


def _a_year_late(_: InForce, asked: FilingFields) -> int | None:
    return None if asked.on_time else _A_YEAR


def _with_penalty(due: int, penalty: int) -> tuple[str, ...]:
    return ("result", *["penalty"] * bool(penalty)) if due else ("nothing",)


class GiftFields(FilingFields):
    gift: Won
    giver: gifts.Giver = "parent"
    recipient_is_minor: Flag = False
    earlier_gifts_from_same_giver_in_10_years: Won = 0
    allowance_used_on_other_gifts: Won = 0
    within_2_years_of_marriage_or_birth: Flag = False
    recipient_is_resident: Flag = True
    field_for_a_farming_child: Flag | None = None


class GiftTax(Amounts):
    tax_due_won: int
    allowance_won: int
    tax_base_won: int
    earlier_tax_credit_won: int
    penalty_won: int = Field(description="For lateness; part of what is due")
    farm_relief_won: int | None = None

    def wording(self) -> tuple[str, ...]:
        return (*_with_penalty(self.tax_due_won, self.penalty_won), *["relieved"] * bool(self.farm_relief_won))


@calculator("gift-tax", days_late=_a_year_late)
def _gift_tax(law: InForce, asked: GiftFields) -> GiftTax:
    if asked.field_for_a_farming_child and asked.giver not in ("parent", "grandparent"):
        refuse("field_for_a_farming_child", "only_to_a_descendant")
    gift = gifts.Gift(
        amount=exactly(asked.gift),
        giver=asked.giver,
        minor=asked.recipient_is_minor,
        earlier=asked.earlier_gifts_from_same_giver_in_10_years,
        allowance_used=asked.allowance_used_on_other_gifts,
        marriage_or_birth=asked.within_2_years_of_marriage_or_birth,
        filed_on_time=asked.on_time,
        resident=asked.recipient_is_resident,
        farm_relief_left=law["transfers.farm_gift_relief"] if asked.field_for_a_farming_child and asked.on_time else 0,
    )
    due = gifts.gift_tax(law, gift)
    penalty = asked.penalty(law, due.total)
    return GiftTax(
        tax_due_won=due.total + penalty,
        penalty_won=penalty,
        allowance_won=round(due.allowance),
        tax_base_won=round(due.base),
        earlier_tax_credit_won=round(due.earlier_credit),
        farm_relief_won=round(due.farm_relief) or None,
    )


class EstateFields(FilingFields):
    estate: Won
    of_which_net_financial_assets: Won = 0
    debts: Won = 0
    adult_children: Count = 1
    ages_of_minor_children: tuple[Age, ...] = ()
    spouse_receives: Won | None = None
    qualifying_shared_home_value: Won = 0
    funeral_cost_receipted: Won = 0
    gifts_to_children_in_10_years: Won = 0
    gifts_to_spouse_in_10_years: Won | None = None
    gifts_to_grandchildren_in_5_years: Won | None = None
    grandchildren_given_to: Annotated[Count, Field(ge=1)] | None = None
    gifts_to_others_in_5_years: Won | None = None
    elderly_dependants: Count | None = None
    ages_of_disabled_men: Ages | None = None
    ages_of_disabled_women: Ages | None = None
    qualifying_business_value: Won | None = None
    years_in_business: Years | None = None
    qualifying_farm_value: Won | None = None
    willed_to_adult_grandchildren: Won | None = None
    willed_to_others: Won | None = None
    deceased_was_resident: Flag = True


def _an_earlier_gift(_: InForce, asked: EstateFields) -> int | None:
    return None if any(field.startswith("gifts_to") for field in asked.model_fields_set) else _A_GIFT


def _a_shared_home(law: InForce, asked: EstateFields) -> int | None:
    if getattr(asked, "spouse_is_only_heir", False) or not (asked.adult_children or asked.ages_of_minor_children):
        return None
    return min(asked.estate - asked.of_which_net_financial_assets, law["transfers.shared_home"])


_UNSURE_OF_AN_ESTATE = {
    "gifts_to_children_in_10_years": _an_earlier_gift,
    "qualifying_shared_home_value": _a_shared_home,
    "days_late": _a_year_late,
}


class InheritanceFields(EstateFields):
    spouse_survives: Flag = False
    spouse_is_only_heir: Flag | None = None


class InheritanceTax(Amounts):
    tax_due_won: int
    taxable_estate_won: int
    spouse_deduction_won: int
    financial_deduction_won: int
    tax_base_won: int
    penalty_won: int = Field(description="For lateness; part of what is due")

    def wording(self) -> tuple[str, ...]:
        return _with_penalty(self.tax_due_won, self.penalty_won)


@calculator("inheritance-tax", spouse_survives=True, **_UNSURE_OF_AN_ESTATE)
def _inheritance_tax(law: InForce, asked: InheritanceFields) -> InheritanceTax:
    estate, alone = _estate(law, asked), asked.spouse_is_only_heir
    if alone and estate.children and {"adult_children", "ages_of_minor_children"} & asked.model_fields_set:
        refuse("spouse_is_only_heir", "children_inherit")
    if not asked.spouse_survives and (alone or asked.spouse_receives) and "spouse_survives" in asked.model_fields_set:
        refuse("spouse_survives", "no_spouse")
    spouse = bool(asked.spouse_survives or alone or asked.spouse_receives)
    if asked.gifts_to_spouse_in_10_years and not spouse:
        refuse("spouse_survives", "no_spouse")
    estate = estate._replace(spouse=spouse, children=0 if alone else estate.children, parents=int(alone is False))
    due = inheritance.inheritance_tax(law, estate)
    penalty = asked.penalty(law, due.total)
    return InheritanceTax(
        tax_due_won=due.total + penalty,
        penalty_won=penalty,
        taxable_estate_won=round(due.taxable),
        spouse_deduction_won=round(due.spouse_deduction),
        financial_deduction_won=round(due.financial_deduction),
        tax_base_won=round(due.base),
    )


class CoupleFields(EstateFields):
    """The estate is that of the first to die. Nothing is spent or earned between the deaths."""

    survivors_own_assets: Won = 0
    years_between_deaths: Years = 11


class BothDeaths(Amounts):
    tax_due_won: int
    first_tax_won: int
    second_tax_won: int
    to_spouse_won: int


@calculator("couple-inheritance-tax", **_UNSURE_OF_AN_ESTATE)
def _both_deaths(law: InForce, asked: CoupleFields) -> BothDeaths:
    first = _estate(law, asked)
    own = inheritance.Estate(exactly(asked.survivors_own_assets), children=first.children)
    due = inheritance.through_both_deaths(law, first, own, asked.years_between_deaths)
    penalty = asked.penalty(law, due.first.total)
    return BothDeaths(
        tax_due_won=due.total + penalty,
        first_tax_won=due.first.total + penalty,
        second_tax_won=due.second.total,
        to_spouse_won=round(due.to_spouse),
    )


def _estate(law: InForce, asked: EstateFields) -> inheritance.Estate:
    qualifying = (f"qualifying_{it}_value" for it in ("shared_home", "business", "farm"))
    for part in ("of_which_net_financial_assets", "spouse_receives", *qualifying):
        if (getattr(asked, part) or 0) > asked.estate:
            refuse(part, "more_than_the_estate")
    bequests = (asked.willed_to_adult_grandchildren or 0) + (asked.willed_to_others or 0)
    if bequests > asked.estate:
        refuse(
            "willed_to_others" if asked.willed_to_others else "willed_to_adult_grandchildren", "more_than_the_estate"
        )
    if asked.qualifying_business_value and asked.years_in_business is None:
        refuse("years_in_business", "needed_for_a_business")
    children = asked.adult_children + len(asked.ages_of_minor_children)
    men, women = asked.ages_of_disabled_men or (), asked.ages_of_disabled_women or ()
    if "ages_of_minor_children" in asked.model_fields_set and "adult_children" not in asked.model_fields_set:
        children = len(asked.ages_of_minor_children) or children
    estate = inheritance.Estate(
        assets=exactly(asked.estate),
        financial=asked.of_which_net_financial_assets,
        debts=asked.debts,
        children=children,
        minors=asked.ages_of_minor_children,
        spouse_receives=asked.spouse_receives,
        shared_home=asked.qualifying_shared_home_value,
        funeral=asked.funeral_cost_receipted,
        elderly=asked.elderly_dependants or 0,
        disabled=(*((age, "male") for age in men), *((age, "female") for age in women)),
        business=asked.qualifying_business_value or 0,
        years_in_business=asked.years_in_business or 0,
        farm=asked.qualifying_farm_value or 0,
        bequests=bequests,
        to_grandchildren=asked.willed_to_adult_grandchildren or 0,
        resident=asked.deceased_was_resident,
        filed_on_time=asked.on_time,
    )
    given: list[tuple[int | None, gifts.Giver, int]] = [
        (asked.gifts_to_children_in_10_years, "parent", max(children, 1)),
        (asked.gifts_to_spouse_in_10_years, "spouse", 1),
        (asked.gifts_to_grandchildren_in_5_years, "grandparent", asked.grandchildren_given_to or 1),
        (asked.gifts_to_others_in_5_years, "other", 1),
    ]
    for amount, giver, recipients in given:
        if amount:
            each = gifts.gift_tax(law, gifts.Gift(exactly(amount) / recipients, giver))
            estate = estate.with_gift(giver, amount, each.base * recipients, each.assessed * recipients)
    return estate
