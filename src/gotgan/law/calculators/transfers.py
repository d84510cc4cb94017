"""Gifts and estates."""

from gotgan.base.validation import Age, Flag, Won
from gotgan.law import gifts, inheritance
from gotgan.law.book import InForce
from gotgan.law.calculators.registry import Amounts, Count, Fields, Years, calculator, exactly, refuse


class GiftFields(Fields):
    gift: Won
    giver: gifts.Giver = "parent"
    recipient_is_minor: Flag = False
    earlier_gifts_from_same_giver_in_10_years: Won = 0
    allowance_used_on_other_gifts: Won = 0
    within_2_years_of_marriage_or_birth: Flag = False
    filed_on_time: Flag = True


class GiftTax(Amounts):
    tax_due_won: int
    allowance_won: int
    tax_base_won: int
    earlier_tax_credit_won: int

    def wording(self) -> tuple[str, ...]:
        return ("result",) if self.tax_due_won else ("nothing",)


@calculator("gift-tax")
def _gift_tax(law: InForce, asked: GiftFields) -> GiftTax:
    gift = gifts.Gift(
        amount=exactly(asked.gift),
        giver=asked.giver,
        minor=asked.recipient_is_minor,
        earlier=asked.earlier_gifts_from_same_giver_in_10_years,
        allowance_used=asked.allowance_used_on_other_gifts,
        marriage_or_birth=asked.within_2_years_of_marriage_or_birth,
        filed_on_time=asked.filed_on_time,
    )
    due = gifts.gift_tax(law, gift)
    return GiftTax(
        tax_due_won=due.total,
        allowance_won=round(due.allowance),
        tax_base_won=round(due.base),
        earlier_tax_credit_won=round(due.earlier_credit),
    )


class EstateFields(Fields):
    estate: Won
    of_which_net_financial_assets: Won = 0
    debts: Won = 0
    adult_children: Count = 1
    ages_of_minor_children: tuple[Age, ...] = ()
    spouse_receives: Won | None = None
    qualifying_shared_home_value: Won = 0
    funeral_cost_receipted: Won = 0
    gifts_to_children_in_10_years: Won = 0
    filed_on_time: Flag = True


class InheritanceFields(EstateFields):
    spouse_survives: Flag = False
    spouse_is_only_heir: Flag | None = None


class InheritanceTax(Amounts):
    tax_due_won: int
    taxable_estate_won: int
    spouse_deduction_won: int
    financial_deduction_won: int
    tax_base_won: int

    def wording(self) -> tuple[str, ...]:
        return ("result",) if self.tax_due_won else ("nothing",)


@calculator("inheritance-tax", spouse_survives=True)
def _inheritance_tax(law: InForce, asked: InheritanceFields) -> InheritanceTax:
    estate, alone = _estate(law, asked), asked.spouse_is_only_heir
    if alone and estate.children and {"adult_children", "ages_of_minor_children"} & asked.model_fields_set:
        refuse("spouse_is_only_heir", "children_inherit")
    if not asked.spouse_survives and (alone or asked.spouse_receives) and "spouse_survives" in asked.model_fields_set:
        refuse("spouse_survives", "no_spouse")
    spouse = bool(asked.spouse_survives or alone or asked.spouse_receives)
    estate = estate._replace(spouse=spouse, children=0 if alone else estate.children, parents=int(alone is False))
    due = inheritance.inheritance_tax(law, estate)
    return InheritanceTax(
        tax_due_won=due.total,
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


@calculator("couple-inheritance-tax")
def _both_deaths(law: InForce, asked: CoupleFields) -> BothDeaths:
    first = _estate(law, asked)
    own = inheritance.Estate(exactly(asked.survivors_own_assets), children=first.children)
    due = inheritance.through_both_deaths(law, first, own, asked.years_between_deaths)
    return BothDeaths(
        tax_due_won=due.total,
        first_tax_won=due.first.total,
        second_tax_won=due.second.total,
        to_spouse_won=round(due.to_spouse),
    )


def _estate(law: InForce, asked: EstateFields) -> inheritance.Estate:
    for part in ("of_which_net_financial_assets", "qualifying_shared_home_value", "spouse_receives"):
        if (getattr(asked, part) or 0) > asked.estate:
            refuse(part, "more_than_the_estate")
    children, given = asked.adult_children + len(asked.ages_of_minor_children), asked.gifts_to_children_in_10_years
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
        filed_on_time=asked.filed_on_time,
    )
    if not given:
        return estate
    heirs = max(children, 1)
    each = gifts.gift_tax(law, gifts.Gift(exactly(given) / heirs))
    return estate._replace(gifts=given, gifts_base=each.base * heirs, gifts_tax=each.assessed * heirs)
