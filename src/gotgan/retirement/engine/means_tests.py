"""The kernel's steps for 기초연금 and 건강보험, written as those of `steps` are."""

from gotgan.law import basic_pension, health
from gotgan.retirement.engine.layout import LANES, UNLIMITED, Record, Rules


def claim_basic_pension(now: Record, year: Record, rules: Rules) -> None:
    own, spouse = now.own, now.spouse
    for i in range(LANES):
        # An account that pays a pension counts as income or as property, whichever is more, and not as both.
        capitalised = (own.drawn[i] + spouse.drawn[i]) * (1 / rules.basic.property_yield)
        financial = now.savings[i] + max(own.account[i] + spouse.account[i] - capitalised, 0)
        debt = (year.debt_fixed + now.home_debt_fixed[i]) * now.deflator[i]
        from_property = basic_pension.property_income(rules.basic, year.property_above_allowance, financial, debt)
        income = now.recognised_income[i] = own.counted_income[i] + spouse.counted_income[i] + from_property
        recipients = own.alive[i] * year.own.basic_age + spouse.alive[i] * year.spouse.basic_age
        linked, adults = own.linked_basic[i] + spouse.linked_basic[i], own.alive[i] + spouse.alive[i]
        now.basic_pension[i] = 12 * basic_pension.household_amount(rules.basic, linked, recipients, adults, income)


def on_other_income(me: Record, i: int, deflator: float, rules: Rules) -> float:
    """소득월액보험료 a month: an employee member's premium on whatever else passes the allowance."""
    law, total = rules.health, me.premium_pensions[i] + me.premium_income[i]
    weighted = me.premium_pensions[i] * law.pension_and_wage_share + me.premium_income[i]
    excess = max(total - rules.other_income_allowance * deflator, 0)
    premium: float = min(excess * (weighted / max(total, 1)) * (law.rate / 12), law.ceiling)
    return premium


def can_depend(me: Record, mine: Record, i: int, prices: float, rules: Rules) -> tuple[bool, bool]:
    """The two tests for 피부양자: (income, property). Their limits do not rise with prices."""
    needs = me.alive[i] * (1 - mine.employed)
    income = needs * (me.premium_pensions[i] + mine.wage + me.premium_income[i]) * prices
    by_income = health.passes_income_test(rules.health, income, needs * me.business[i])
    return by_income, health.passes_property_test(rules.health, income, me.tax_base_fixed[i])


def regional_premium(now: Record, year: Record, i: int, own_pays: float, spouse_pays: float, rules: Rules) -> float:
    own, spouse = now.own, now.spouse
    half = own_pays * (own.premium_pensions[i] + year.own.wage)
    half += spouse_pays * (spouse.premium_pensions[i] + year.spouse.wage)
    full = own_pays * own.premium_income[i] + spouse_pays * spouse.premium_income[i]
    all_pay = own_pays + spouse_pays == own.alive[i] + spouse.alive[i]
    one_owner = own_pays * year.own.property_premium + spouse_pays * year.spouse.property_premium
    on_property = one_owner + all_pay * (year.property_premium - one_owner)
    premium: float = min(health.income_premium(rules.health, half, full) + on_property, rules.health.ceiling)
    return premium * max(own_pays, spouse_pays)


def pay_health_premium(now: Record, year: Record, rules: Rules) -> None:
    """An employee pays out of their pay. Anyone else is a dependant, or a regional member."""
    own, spouse, with_care = now.own, now.spouse, 12 * (1 + health.care_premium(rules.health, 1))
    for i in range(LANES):
        own_needs, spouse_needs = own.alive[i] * (1 - year.own.employed), spouse.alive[i] * (1 - year.spouse.employed)
        own_income, own_property = can_depend(own, year.own, i, now.prices[i], rules)
        spouse_income, spouse_property = can_depend(spouse, year.spouse, i, now.prices[i], rules)
        sponsored = year.has_sponsor + own.alive[i] * year.own.employed + spouse.alive[i] * year.spouse.employed > 0
        sponsored &= own_income & spouse_income
        own.dependant[i] = own_needs * (sponsored & own_property)
        spouse.dependant[i] = spouse_needs * (sponsored & spouse_property)
        own_pays, spouse_pays = own_needs - own.dependant[i], spouse_needs - spouse.dependant[i]
        now.health_premium[i] = with_care * regional_premium(now, year, i, own_pays, spouse_pays, rules)
    if year.continued_premium:
        stay_an_employee_member(now, year, with_care, rules)
    if year.own.employed or year.spouse.employed:
        for i in range(LANES):
            extra = year.own.employed * on_other_income(own, i, now.deflator[i], rules)
            extra += year.spouse.employed * on_other_income(spouse, i, now.deflator[i], rules)
            now.health_premium[i] += with_care * extra


def stay_an_employee_member(now: Record, year: Record, with_care: float, rules: Rules) -> None:
    """임의계속가입, where it costs less. The other spouse is then a dependant, or pays apart."""
    own, spouse = now.own, now.spouse
    for i in range(LANES):
        own_income, own_property = can_depend(own, year.own, i, now.prices[i], rules)
        spouse_income, spouse_property = can_depend(spouse, year.spouse, i, now.prices[i], rules)
        own_pays = own.alive[i] * (1 - year.own.employed - year.own.continues) * (1 - (own_income & own_property))
        spouse_pays = spouse.alive[i] * (1 - year.spouse.employed - year.spouse.continues)
        spouse_pays *= 1 - (spouse_income & spouse_property)
        premium = year.continued_premium + regional_premium(now, year, i, own_pays, spouse_pays, rules)
        premium += year.own.continues * on_other_income(own, i, now.deflator[i], rules)
        premium += year.spouse.continues * on_other_income(spouse, i, now.deflator[i], rules)
        lives = max(own.alive[i] * year.own.continues, spouse.alive[i] * year.spouse.continues)
        now.health_premium[i] = min(now.health_premium[i], with_care * premium + (1 - lives) * UNLIMITED)
