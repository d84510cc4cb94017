"""One year of a block of paths, step by step. Compiled by `kernel`.

The loops hold no branch: a flag multiplies. `now` is the block, `year` its terms, and `me` and `mine` the same for
one person.
"""

from typing import Any

from gotgan.law import basic_pension, health, tax
from gotgan.law.national_pension import with_survivor_pension
from gotgan.law.tax import TaxRules
from gotgan.retirement.engine.layout import CUT_RAIL, LANES, RAISE_RAIL, TARGET_RAIL, UNLIMITED, Rules

LOW_TIERS = 3

Record = Any  # of a dtype in `layout`


def pass_half_year(now: Record, year: Record) -> None:
    """Money moves in mid-year, between two halves of the year's return."""
    for i in range(LANES):
        growth = now.growth[i]
        owes = (now.savings[i] < 0) * year.may_borrow
        savings_gain = now.savings[i] * (growth + owes * (year.half_debt_growth - growth) - 1)
        now.gain[i] += savings_gain + (now.own.account[i] + now.spouse.account[i]) * (growth - 1)
        now.savings[i] += savings_gain
        now.own.account[i] *= growth
        now.spouse.account[i] *= growth
        now.wealth[i] = now.savings[i] + now.own.account[i] + now.spouse.account[i]
        now.prices[i] *= now.inflation[i]


def open_year(now: Record, year: Record, index: int) -> None:
    """Who is alive, and what the year's events bring or cost."""
    own, spouse = now.own, now.spouse
    for i in range(LANES):
        own.alive[i] = own.last_year[i] >= index
        spouse.alive[i] = spouse.last_year[i] >= index
        anyone = now.anyone[i] = max(own.alive[i], spouse.alive[i])
        sums = now.opening_sums[i] = anyone * (
            year.opening_cash - year.opening_tax + year.opening_cash_fixed / now.prices[i]
        )
        now.savings[i] += sums
        now.gain[i] = 0


def wealth_at(rail: Record, level: float, floor: float) -> float:
    place = (level - floor) / (1 - floor) * (len(rail) - 1)
    below = min(int(place), len(rail) - 2)
    wealth: float = rail[below] + (place - below) * (rail[below + 1] - rail[below])
    return wealth


def level_at(rail: Record, wealth: float, floor: float) -> float:
    steps = 0.0
    for step in range(len(rail) - 1):
        steps += 1 if wealth >= rail[step + 1] else max(wealth - rail[step], 0) / max(rail[step + 1] - rail[step], 1)
    return floor + (1 - floor) * steps / (len(rail) - 1)


def adapt(now: Record, year: Record, rails: Record, floor: float) -> None:
    """Guardrails: past either rail, spending moves to the level at which the plan just reaches its confidence."""
    for i in range(LANES):
        wealth, level = now.savings[i] + now.own.account[i] + now.spouse.account[i], now.level[i]
        too_low = wealth < wealth_at(rails[CUT_RAIL], level, floor)
        if now.anyone[i] and (too_low or (level < 1 and wealth > wealth_at(rails[RAISE_RAIL], level, floor))):
            level = now.level[i] = level_at(rails[TARGET_RAIL], wealth, floor)
            now.lowest_level[i] = min(now.lowest_level[i], level)
        now.years_cut[i] += now.anyone[i] * (level < 1) * year.length


def personal_costs(me: Record, mine: Record, i: int, index: int) -> float:
    cost: float = me.alive[i] * (mine.personal_cost + mine.last_cost * (me.last_year[i] - index < mine.last_years))
    return cost


def pay_in(now: Record, me: Record, mine: Record) -> None:
    for i in range(LANES):
        added, severance = me.alive[i] * mine.contribution, mine.deposit + me.alive[i] * mine.employers_deposit
        now.savings[i] -= added
        me.account[i] += added + severance
        me.severance_fixed[i] += severance * now.prices[i]
        me.deferred_tax_fixed[i] += severance * mine.deferred_rate * now.prices[i]


def reach_mid_year(now: Record, year: Record, index: int) -> None:
    """What living costs, and what savings earn beyond the market's return."""
    own, spouse = now.own, now.spouse
    for i in range(LANES):
        anyone, prices = now.anyone[i], now.prices[i]
        deflator = now.deflator[i] = 1 / prices
        widowed = 1 - own.alive[i] * spouse.alive[i]
        planned = max(now.planned_spending[i] * year.planned_share + year.other_living_cost, 0)
        planned *= 1 - year.adapting * (1 - now.level[i])
        now.living_cost[i] = anyone * planned * (1 - widowed * (1 - year.survivor_share))
        personal = personal_costs(own, year.own, i, index) + personal_costs(spouse, year.spouse, i, index)
        now.costs[i] = anyone * year.cost + personal
        now.property_tax[i] = anyone * year.property_tax
        now.loan_payments[i] = anyone * year.loan_payments_fixed * deflator
        now.home_pension_fixed[i] += year.home_pension_starts * prices
        now.home_debt_fixed[i] += now.home_pension_fixed[i] * year.length + year.home_debt_starts * prices
        now.home_pension[i] = anyone * now.home_pension_fixed[i] * deflator

        savings = now.savings[i] + anyone * (year.one_off - year.severance_tax)
        held = max(savings, 0)
        on_terms, sheltered = min(held, year.term_deposits_fixed * deflator), min(held, year.sheltered)
        now.taxed_interest[i] = max((held - sheltered) * year.taxed_yield + on_terms * year.term_yield, 0)
        now.sheltered_tax[i] = anyone * sheltered * year.sheltered_tax_rate
        now.savings[i] = savings + on_terms * year.term_gain * year.length
        now.gain[i] += on_terms * year.term_gain * year.length


def inherit(now: Record) -> None:
    """A pension account passes to the surviving spouse untaxed."""
    own, spouse = now.own, now.spouse
    for i in range(LANES):
        to_own, to_spouse = own.alive[i] > spouse.alive[i], spouse.alive[i] > own.alive[i]
        account = spouse.account[i] * to_own - own.account[i] * to_spouse
        severance = spouse.severance_fixed[i] * to_own - own.severance_fixed[i] * to_spouse
        deferred_tax = spouse.deferred_tax_fixed[i] * to_own - own.deferred_tax_fixed[i] * to_spouse
        own.account[i] += account
        own.severance_fixed[i] += severance
        own.deferred_tax_fixed[i] += deferred_tax
        spouse.account[i] -= account
        spouse.severance_fixed[i] -= severance
        spouse.deferred_tax_fixed[i] -= deferred_tax


def receive(now: Record, year: Record, me: Record, other: Record, mine: Record, theirs: Record, rules: Rules) -> None:
    """One person's income, and how the means tests see it."""
    for i in range(LANES):
        alive, deflator = me.alive[i], now.deflator[i]
        bereaved = alive * (1 - other.alive[i])
        due = me.survivor_due[i] = other.alive[i] * mine.survivor_next + (1 - other.alive[i]) * me.survivor_due[i]
        own, survivor = with_survivor_pension(
            alive * mine.pension, bereaved * mine.survivor_paid * due, rules.overlap_share
        )
        occupational, untaxed = alive * mine.occupational, alive * mine.untaxed_pension
        untaxed += bereaved * mine.occupational_survivor
        national = me.national[i] = own + alive * other.alive[i] * mine.supplement
        me.survivor[i] = survivor
        public = me.public[i] = national + survivor + occupational + untaxed
        me.taxable_public[i] = national * mine.taxed_share + alive * mine.taxed_occupational
        private = me.private[i] = alive * (mine.private + mine.private_fixed * deflator)
        streams = private + alive * mine.severance_stream_fixed * deflator
        rent = alive * mine.rent + bereaved * theirs.rent
        me.other_income[i] = occupational + untaxed + streams + rent + alive * mine.untaxed_income
        me.earnings[i] = alive * mine.earnings
        me.net_rent[i] = alive * mine.net_rent + bereaved * theirs.net_rent
        business = me.business[i] = alive * (mine.business + mine.insured_rent) + bereaved * theirs.insured_rent
        interest = me.interest[i] = now.taxed_interest[i] * (alive * mine.owns + bereaved * (1 - mine.owns))
        me.tax_base_fixed[i] = alive * mine.tax_base_fixed + bereaved * theirs.tax_base_fixed

        # `drawn` is still last year's, as it is for the authorities.
        drawn, wage = alive * me.drawn[i], alive * mine.wage
        unearned = public + streams + drawn + alive * (mine.business + mine.counted_rent)
        unearned += bereaved * theirs.counted_rent
        me.counted_income[i] = basic_pension.counted_income(rules.basic, wage / 12, interest / 12, unearned / 12)
        linked = basic_pension.after_link(rules.basic, (own + mine.split) / 12, mine.a_part)
        me.linked_basic[i] = alive * mine.basic_age * linked

        financial = health.counted_financial_income(rules.health, interest * now.prices[i]) * deflator
        me.premium_income[i] = business + financial + (private + drawn) * rules.health.private_pension_share
        me.premium_pensions[i] = national + occupational


def claim_basic_pension(now: Record, year: Record, rules: Rules) -> None:
    own, spouse = now.own, now.spouse
    for i in range(LANES):
        # An account that pays a pension counts as income or as property, whichever is more, and not as both.
        capitalised = (own.drawn[i] + spouse.drawn[i]) / rules.basic.property_yield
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
    premium: float = min(excess * weighted / max(total, 1) * (law.rate / 12), law.ceiling)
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
    own, spouse, with_care = now.own, now.spouse, 12 * (1 + health.care_premium(rules.health, 1.0))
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


def low_tax_room(me: Record, mine: Record, i: int, per_year: float, deflator: float, threshold: float) -> float:
    """Severance, and then as much as stays under the private-pension threshold, within the yearly limit."""
    limit = me.limit[i] = me.account[i] * per_year * mine.limit_share
    under_threshold = me.severance_fixed[i] * deflator * per_year + max(threshold * deflator - me.private[i], 0)
    room: float = min(limit, under_threshold) * mine.draws
    return room


def withdraw(now: Record, year: Record, rules: Rules) -> None:
    """Draws on the pension accounts, grossed up for the tax withheld. Savings take up whatever remains."""
    own, spouse, per_year = now.own, now.spouse, 1 / year.length
    with_local = rules.apply * (1 + rules.tax.local_share)
    own_keeps, spouse_keeps = 1 - year.own.rate_for_age * with_local, 1 - year.spouse.rate_for_age * with_local
    threshold = rules.tax.private_pension_threshold - 1  # a won under, whatever the rounding
    kept_above = 1 - rules.tax.early_withdrawal_rate * with_local
    for i in range(LANES):
        income = own.national[i] + own.survivor[i] + own.other_income[i] + own.earnings[i]
        income += spouse.national[i] + spouse.survivor[i] + spouse.other_income[i] + spouse.earnings[i]
        costs = now.living_cost[i] + now.costs[i] + now.loan_payments[i] + now.health_premium[i] + now.property_tax[i]
        need = now.need[i] = costs - income - now.basic_pension[i] - now.home_pension[i]

        own_room = low_tax_room(own, year.own, i, per_year, now.deflator[i], threshold)
        spouse_room = low_tax_room(spouse, year.spouse, i, per_year, now.deflator[i], threshold)
        net_room = own_room * own_keeps + spouse_room * spouse_keeps
        savings = now.savings[i] * per_year
        wanted = need - min(savings, year.savings_first * UNLIMITED) + year.draws_steadily * UNLIMITED
        first = min(max(wanted, 0) / max(net_room, 1), 1) * now.anyone[i]

        own_left = own.account[i] * per_year - first * own_room
        spouse_left = spouse.account[i] * per_year - first * spouse_room
        lacking = max(need - savings - first * net_room, 0) * (1 - year.may_borrow)
        then = min(lacking / max((own_left + spouse_left) * kept_above, 1), 1) * now.anyone[i]
        own.drawn[i] = first * own_room + then * own_left
        spouse.drawn[i] = first * spouse_room + then * spouse_left


def pay_tax(now: Record, year: Record, me: Record, other: Record, mine: Record, law: TaxRules) -> None:
    """The scale is most of the kernel's work, so the tiers that no path of the block reaches are left off it."""
    above = 0
    for i in range(LANES):
        income = me.taxable_public[i] + me.private[i] + me.drawn[i] + me.interest[i] + me.net_rent[i] + mine.taxed_pay
        above += income * now.prices[i] > law.scale[LOW_TIERS][0]
    if above:
        pay_tax_on(now, year, me, other, mine, law)
    else:
        pay_tax_on(now, year, me, other, mine, TaxRules(law.scale[:LOW_TIERS], *law[1:]))


def pay_tax_on(now: Record, year: Record, me: Record, other: Record, mine: Record, law: TaxRules) -> None:
    """One person's tax, worked out in that year's won, since no bracket is indexed."""
    per_year, with_local = 1 / year.length, 1 + law.local_share
    for i in range(LANES):
        drawn, prices, deflator = me.drawn[i], now.prices[i], now.deflator[i]
        severance = min(drawn, me.severance_fixed[i] * deflator * per_year)
        as_pension = min(drawn, me.limit[i])
        severance_as_pension = min(severance, as_pension)
        private = as_pension - severance_as_pension
        deferred_rate = me.deferred_tax_fixed[i] / max(me.severance_fixed[i], 1)
        me.severance_tax[i] = deferred_rate * (severance - severance_as_pension * (1 - mine.severance_tax_share))
        me.severance_tax[i] += me.alive[i] * mine.severance_stream_tax_fixed * deflator
        me.early_tax[i] = (drawn - severance - private) * law.early_withdrawal_rate * with_local
        me.severance_fixed[i] -= severance * year.length * prices
        me.deferred_tax_fixed[i] -= deferred_rate * severance * year.length * prices

        pay_base = mine.taxed_pay * prices - mine.allowance_fixed - other.alive[i] * mine.spouse_allowance_fixed
        public, financial = me.taxable_public[i] * prices, me.interest[i] * prices
        other_base = pay_base + me.net_rent[i] * prices
        due = tax.income_tax(law, public, (private + me.private[i]) * prices, mine.rate_for_age, financial, other_base)
        me.income_tax[i] = me.alive[i] * (due - tax.on_the_scale(law, pay_base)) * with_local * deflator


def settle(now: Record, year: Record) -> None:
    own, spouse, length = now.own, now.spouse, year.length
    for i in range(LANES):
        taxes = own.income_tax[i] + own.early_tax[i] + own.severance_tax[i]
        taxes += spouse.income_tax[i] + spouse.early_tax[i] + spouse.severance_tax[i]
        taxes += now.sheltered_tax[i] + now.anyone[i] * year.rent_tax
        now.tax[i] = taxes
        own.account[i] -= own.drawn[i] * length
        spouse.account[i] -= spouse.drawn[i] * length
        savings = now.savings[i] + (own.drawn[i] + spouse.drawn[i] - now.need[i] - taxes) * length
        lacking = max(-(savings + own.account[i] + spouse.account[i]), 0) * (1 - year.may_borrow) * now.anyone[i]
        now.savings[i] = savings + lacking
        now.shortfall[i] = lacking
        now.total_shortfall[i] += lacking
        now.years_short[i] += (lacking >= 1) * length
        now.years_funded[i] += now.years_short[i] == 0


def live_year(now: Record, year: Record, index: int, rules: Rules) -> None:
    pass_half_year(now, year)
    if year.own.contribution or year.own.deposit or year.own.employers_deposit:
        pay_in(now, now.own, year.own)
    if year.spouse.contribution or year.spouse.deposit or year.spouse.employers_deposit:
        pay_in(now, now.spouse, year.spouse)
    reach_mid_year(now, year, index)
    receive(now, year, now.own, now.spouse, year.own, year.spouse, rules)
    if rules.couple:
        inherit(now)
        receive(now, year, now.spouse, now.own, year.spouse, year.own, rules)
    if rules.apply:
        if year.own.basic_age or year.spouse.basic_age:  # which, once true, stays so
            claim_basic_pension(now, year, rules)
        pay_health_premium(now, year, rules)
    withdraw(now, year, rules)
    if rules.apply:
        pay_tax(now, year, now.own, now.spouse, year.own, rules.tax)
        if rules.couple:
            pay_tax(now, year, now.spouse, now.own, year.spouse, rules.tax)
    settle(now, year)
    pass_half_year(now, year)
