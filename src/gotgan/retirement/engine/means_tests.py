"""The kernel's steps for 기초연금, 기초생활보장 and 건강보험, written as those of `steps` are."""

from gotgan.law import basic_pension, health, livelihood
from gotgan.retirement.engine.layout import UNLIMITED, Record, Rules


def claim_basic_pension(now: Record, year: Record, rules: Rules) -> None:
    own, spouse = now.own, now.spouse
    # An account that pays a pension counts as income or as property, whichever is more, and not as both.
    capitalised = (own.drawn + spouse.drawn) * (1 / rules.basic.property_yield)
    financial = now.savings + max(own.account + spouse.account - capitalised, 0)
    financial += year.policies_fixed * now.deflator
    debt = (year.debt_fixed + now.home_debt_fixed) * now.deflator
    from_property = basic_pension.property_income(rules.basic, year.property_above_allowance, financial, debt)
    income = now.recognised_income = own.counted_income + spouse.counted_income + from_property + year.imputed_income
    recipients = own.alive * year.own.basic_age + spouse.alive * year.spouse.basic_age
    linked, adults = own.linked_basic + spouse.linked_basic, own.alive + spouse.alive
    now.basic_pension = 12 * basic_pension.household_amount(rules.basic, linked, recipients, adults, income)
    if year.home_pension_rise:
        rise = year.home_pension_rise * (now.basic_pension > 0)
        now.home_pension += rise
        now.home_pension_fixed += rise * now.prices
        now.home_debt_fixed += rise * now.prices * year.length


def claim_welfare(now: Record, year: Record) -> None:
    """기초생활보장. Someone on 의료급여 is outside 건강보험."""
    own, spouse = now.own, now.spouse
    received = own.national + own.survivor + own.other_income + spouse.national + spouse.survivor + spouse.other_income
    unearned = (received + now.basic_pension + now.home_pension * year.welfare_home_pension) * (1 / 12)
    held = now.savings + own.account + spouse.account + year.policies_fixed * now.deflator
    unearned += year.welfare_property + max(held - year.welfare_free, 0) * year.welfare_yield
    income = unearned + own.alive * year.own.welfare_earnings + spouse.alive * year.spouse.welfare_earnings
    both = own.alive * spouse.alive
    standard = year.welfare_alone + both * (year.welfare_couple - year.welfare_alone)
    now.livelihood = 12 * year.livelihood_claimed * now.anyone * max(standard - income, 0)
    if year.housing_multiple:
        covered = year.housing_alone + both * (year.housing_couple - year.housing_alone)
        paid = livelihood.housing_benefit(covered, income - standard, year.housing_own_share, year.housing_least)
        now.housing_benefit = 12 * now.anyone * paid * (income <= standard * year.housing_multiple)
    if year.medical_multiple:
        earned = own.alive * year.own.medical_earnings + spouse.alive * year.spouse.medical_earnings
        now.health_premium *= unearned + earned > standard * year.medical_multiple
    own.other_income += now.livelihood + now.housing_benefit


def on_other_income(me: Record, deflator: float, rules: Rules) -> float:
    """소득월액보험료 a month: an employee member's premium on whatever else passes the allowance."""
    law, total = rules.health, me.premium_pensions + me.premium_income
    weighted = me.premium_pensions * law.pension_and_wage_share + me.premium_income
    excess = max(total - rules.other_income_allowance * deflator, 0)
    premium: float = min(excess * (weighted / max(total, 1)) * (law.rate / 12), law.ceiling)
    return premium


def can_depend(me: Record, mine: Record, prices: float, rules: Rules) -> tuple[bool, bool]:
    """The two tests for 피부양자: (income, property). Their limits do not rise with prices."""
    needs = me.alive * (1 - mine.employed)
    income = (needs * (me.premium_pensions + mine.wage) + needs * me.premium_income) * prices
    by_income = health.passes_income_test(rules.health, income, needs * (me.business - mine.spared_business))
    return by_income, health.passes_property_test(rules.health, income, me.tax_base_fixed)


def regional_premium(now: Record, year: Record, own_pays: float, spouse_pays: float, rules: Rules) -> float:
    own, spouse = now.own, now.spouse
    half = own_pays * (own.premium_pensions + year.own.wage)
    half += spouse_pays * (spouse.premium_pensions + year.spouse.wage)
    full = own_pays * own.premium_income + spouse_pays * spouse.premium_income
    all_pay = own_pays + spouse_pays == own.alive + spouse.alive
    one_owner = own_pays * year.own.property_premium + spouse_pays * year.spouse.property_premium
    on_property = one_owner + all_pay * (year.property_premium - one_owner)
    premium: float = min(health.income_premium(rules.health, half, full) + on_property, rules.health.ceiling)
    return premium * max(own_pays, spouse_pays)


def premium_relief(now: Record, year: Record, own_pays: float, spouse_pays: float) -> float:
    income = own_pays * (now.own.premium_pensions + year.own.wage + now.own.premium_income)
    income += spouse_pays * (now.spouse.premium_pensions + year.spouse.wage + now.spouse.premium_income)
    poor = max(own_pays * year.own.poverty_relief, spouse_pays * year.spouse.poverty_relief)
    poor *= income * now.prices <= year.relief_limit_fixed + year.rounding
    relief: float = min(poor + year.rural_relief, year.most_relief)
    return relief


def pay_health_premium(now: Record, year: Record, rules: Rules) -> None:
    """An employee pays out of their pay. Anyone else is a dependant, or a regional member."""
    own, spouse, with_care = now.own, now.spouse, 12 * (1 + health.care_premium(rules.health, 1 - year.care_relief))
    own_needs, spouse_needs = own.alive * (1 - year.own.employed), spouse.alive * (1 - year.spouse.employed)
    own_income, own_property = can_depend(own, year.own, now.prices, rules)
    spouse_income, spouse_property = can_depend(spouse, year.spouse, now.prices, rules)
    sponsored = year.has_sponsor + own.alive * year.own.employed + spouse.alive * year.spouse.employed > 0
    sponsored &= own_income & spouse_income
    own.dependant = own_needs * (sponsored & own_property)
    spouse.dependant = spouse_needs * (sponsored & spouse_property)
    own_pays, spouse_pays = own_needs - own.dependant, spouse_needs - spouse.dependant
    premium = regional_premium(now, year, own_pays, spouse_pays, rules)
    now.health_premium = with_care * premium
    if year.most_relief:
        relief = premium_relief(now, year, own_pays, spouse_pays)
        terms = year.farmer_share, year.most_relief - relief, year.farmer_in_full_to, year.farmer_none_from
        now.health_premium = now.health_premium * (1 - relief) - 12 * health.farmers_subsidy(premium, *terms)
    if year.continued_premium:
        stay_an_employee_member(now, year, with_care, rules)
    if year.own.employed or year.spouse.employed:
        extra = year.own.employed * on_other_income(own, now.deflator, rules)
        extra += year.spouse.employed * on_other_income(spouse, now.deflator, rules)
        now.health_premium += with_care * extra


def stay_an_employee_member(now: Record, year: Record, with_care: float, rules: Rules) -> None:
    """임의계속가입, where it costs less. The other spouse is then a dependant, or pays apart."""
    own, spouse = now.own, now.spouse
    own_income, own_property = can_depend(own, year.own, now.prices, rules)
    spouse_income, spouse_property = can_depend(spouse, year.spouse, now.prices, rules)
    own_pays = own.alive * (1 - year.own.employed - year.own.continues) * (1 - (own_income & own_property))
    spouse_pays = spouse.alive * (1 - year.spouse.employed - year.spouse.continues)
    spouse_pays *= 1 - (spouse_income & spouse_property)
    premium = year.continued_premium + regional_premium(now, year, own_pays, spouse_pays, rules)
    premium += year.own.continues * on_other_income(own, now.deflator, rules)
    premium += year.spouse.continues * on_other_income(spouse, now.deflator, rules)
    lives = max(own.alive * year.own.continues, spouse.alive * year.spouse.continues)
    now.health_premium = min(now.health_premium, with_care * premium + (1 - lives) * UNLIMITED)
