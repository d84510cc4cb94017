"""One year of a block of paths, step by step. Compiled by `compiler`.

The loops hold no branch, so that they are vectorised: a flag multiplies. `benchmarks/engine.py` checks that.
`now` is the block, `year` its terms, and `me` and `mine` the same for one person.
"""

from gotgan.law import basic_pension, health, tax
from gotgan.law.national_pension import with_survivor_pension
from gotgan.law.tax import TaxRules
from gotgan.retirement.engine.layout import LANES, MOST_HELD, UNLIMITED, Record, Rules, real
from gotgan.retirement.engine.means_tests import claim_basic_pension, pay_health_premium

LOW_TIERS = 3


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
        now.savings[i] = max(min(now.savings[i] + sums, MOST_HELD), -MOST_HELD)
        own.account[i], spouse.account[i] = min(own.account[i], MOST_HELD), min(spouse.account[i], MOST_HELD)
        now.gain[i] = 0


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
    month = real(1 / 12)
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
        me.counted_income[i] = basic_pension.counted_income(
            rules.basic, wage * month, interest * month, unearned * month
        )
        linked = basic_pension.after_link(rules.basic, (own + mine.split) * month, mine.a_part)
        me.linked_basic[i] = alive * mine.basic_age * linked

        financial = health.counted_financial_income(rules.health, interest * now.prices[i]) * deflator
        me.premium_income[i] = business + financial + (private + drawn) * rules.health.private_pension_share
        me.premium_pensions[i] = national + occupational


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
    threshold = rules.tax.private_pension_threshold - year.rounding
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
    """Tax is a third of the kernel's work, so what no path of the block has is left out: high tiers, or a pension.

    That only skips adding zeros, so a path's result does not depend on which others share its block.
    """
    high = private = False
    for i in range(LANES):
        income = me.taxable_public[i] + me.private[i] + me.drawn[i] + me.interest[i] + me.net_rent[i] + mine.taxed_pay
        high |= income * now.prices[i] > law.scale[LOW_TIERS][0] - year.rounding
        private |= (me.private[i] != 0) | (me.drawn[i] != 0)
    low = TaxRules(law.scale[:LOW_TIERS], *law[1:])
    if high:
        pay_tax_on(now, year, me, other, mine, law, real(1))
    elif private:
        pay_tax_on(now, year, me, other, mine, low, real(1))
    else:
        pay_tax_on(now, year, me, other, mine, low, real(0))


def pay_tax_on(now: Record, year: Record, me: Record, other: Record, mine: Record, law: TaxRules, draws: float) -> None:
    """One person's tax, worked out in that year's won, since no bracket is indexed."""
    per_year, with_local = 1 / year.length, 1 + law.local_share
    for i in range(LANES):
        drawn, prices, deflator = draws * me.drawn[i], now.prices[i], now.deflator[i]
        severance = draws * max(min(drawn, me.severance_fixed[i] * deflator * per_year), 0)
        as_pension = draws * max(min(drawn, me.limit[i]), 0)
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
        declared = draws * (private + me.private[i]) * prices
        over = draws * max(declared - law.private_pension_threshold, 0)
        declared -= over * (over < year.rounding)  # a pension of just the threshold has been deflated and inflated
        due = tax.income_tax(law, public, declared, mine.rate_for_age, financial, other_base)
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
        now.years_short[i] += (lacking >= year.rounding) * length
        now.years_funded[i] += now.years_short[i] == 0


def measure_headroom(now: Record, year: Record) -> None:
    """Tells a search how far each path is from running out, which spares it most of its runs."""
    for i in range(LANES):
        growth, widowed = now.growth[i], 1 - now.own.alive[i] * now.spouse.alive[i]
        spent = now.spent[i] * growth + year.planned_share * year.length * (1 - widowed * (1 - year.survivor_share))
        unmet = now.unmet[i] * growth + now.shortfall[i]
        spare = now.savings[i] + now.own.account[i] + now.spouse.account[i] + year.rounding - unmet
        cannot_fail = (1 - now.anyone[i] * (1 - year.may_borrow)) * UNLIMITED
        now.headroom[i] = min(now.headroom[i], max(spare / max(spent, real(1e-6)), 2 * cannot_fail - UNLIMITED))
        now.spent[i], now.unmet[i] = spent * growth, unmet * growth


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
    measure_headroom(now, year)
    pass_half_year(now, year)
