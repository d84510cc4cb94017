"""One year of a block of paths, step by step. Compiled by `compiler`.

All its paths take the same side of an `if`, so a flag that may differ between them multiplies.
A sum or a product takes first what all paths share, since that is worked out only once.
`now` is the block, `year` its terms, and `me` and `mine` the same for one person.
"""

from gotgan.law import basic_pension, health, tax
from gotgan.law.national_pension import with_survivor_pension
from gotgan.law.scales import tiered
from gotgan.law.tax import TaxRules
from gotgan.retirement.engine.layout import APART_TIERS, MOST_HELD, UNLIMITED, Record, Rules
from gotgan.retirement.engine.means_tests import claim_basic_pension, claim_welfare, pay_health_premium
from gotgan.retirement.engine.tracing import anywhere

LOW_TIERS = 3


def pass_half_year(now: Record, year: Record) -> None:
    """Money moves in mid-year, between two halves of the year's return."""
    growth = now.growth
    on_savings = year.half_debt_growth if year.may_borrow and now.savings < 0 else growth
    now.gain += now.savings * (on_savings - 1) + (now.own.account + now.spouse.account) * (growth - 1)
    now.savings *= on_savings
    now.own.account *= growth
    now.spouse.account *= growth
    now.wealth = now.savings + now.own.account + now.spouse.account
    now.prices *= now.inflation


def open_year(now: Record, year: Record, index: int) -> None:
    """Who is alive, and what the year's events bring or cost."""
    own, spouse = now.own, now.spouse
    own.alive = own.last_year >= index
    spouse.alive = spouse.last_year >= index
    now.anyone = max(own.alive, spouse.alive)
    if year.opening_cash or year.opening_tax or year.opening_cash_fixed:
        now.opening_sums = now.anyone * (year.opening_cash - year.opening_tax + year.opening_cash_fixed / now.prices)
        now.savings += now.opening_sums
    if year.own.death_benefit_fixed or year.spouse.death_benefit_fixed:
        paid = (own.last_year + 1 == index) * year.own.death_benefit_fixed
        paid = (paid + (spouse.last_year + 1 == index) * year.spouse.death_benefit_fixed) * now.anyone / now.prices
        now.opening_sums += paid
        now.savings += paid
    now.savings = max(min(now.savings, MOST_HELD), -MOST_HELD)
    own.account, spouse.account = min(own.account, MOST_HELD), min(spouse.account, MOST_HELD)


def personal_costs(me: Record, mine: Record, index: int) -> float:
    cost: float = me.alive * (mine.personal_cost + mine.last_cost * (me.last_year - index < mine.last_years))
    return cost


def pay_in(now: Record, me: Record, mine: Record) -> None:
    added, severance = me.alive * mine.contribution, mine.deposit + me.alive * mine.employers_deposit
    now.savings -= added
    me.account += added + severance
    me.severance_fixed += severance * now.prices
    me.deferred_tax_fixed += severance * mine.deferred_rate * now.prices


def reach_mid_year(now: Record, year: Record, index: int) -> None:
    """What living costs, and what savings earn beyond the market's return."""
    own, spouse = now.own, now.spouse
    anyone, prices = now.anyone, now.prices
    deflator = now.deflator = 1 / prices
    widowed = 1 - own.alive * spouse.alive
    planned = max(now.planned_spending * year.planned_share + year.other_living_cost, 0)
    share = anyone * (1 - widowed * (1 - year.survivor_share))
    now.living_cost = planned * (share - share * year.adapting * (1 - now.level))
    personal = personal_costs(own, year.own, index) + personal_costs(spouse, year.spouse, index)
    now.costs = anyone * year.cost + personal
    now.property_tax = anyone * year.property_tax
    now.loan_payments = anyone * year.loan_payments_fixed * deflator
    if year.home_pension_starts or year.home_debt_starts or anywhere(now.home_pension_fixed != 0):
        now.home_pension_fixed += year.home_pension_starts * prices
        now.home_debt_fixed += now.home_pension_fixed * year.length + year.home_debt_starts * prices
        now.home_pension = anyone * now.home_pension_fixed * deflator

    now.savings += anyone * (year.one_off - year.severance_tax)
    now.taxed_interest = max(now.savings, 0) * year.taxed_yield
    if year.term_deposits_fixed or year.sheltered:
        held = max(now.savings, 0)
        on_terms, sheltered = min(held, year.term_deposits_fixed * deflator), min(held, year.sheltered)
        now.taxed_interest = max((held - sheltered) * year.taxed_yield + on_terms * year.term_yield, 0)
        now.sheltered_tax = anyone * year.sheltered_tax_rate * sheltered
        now.savings += year.term_gain * year.length * on_terms
        now.gain += year.term_gain * year.length * on_terms


def inherit(now: Record) -> None:
    """A pension account passes to the surviving spouse untaxed."""
    own, spouse = now.own, now.spouse
    to_own, to_spouse = own.alive > spouse.alive, spouse.alive > own.alive
    account = spouse.account * to_own - own.account * to_spouse
    severance = spouse.severance_fixed * to_own - own.severance_fixed * to_spouse
    deferred_tax = spouse.deferred_tax_fixed * to_own - own.deferred_tax_fixed * to_spouse
    own.account += account
    own.severance_fixed += severance
    own.deferred_tax_fixed += deferred_tax
    spouse.account -= account
    spouse.severance_fixed -= severance
    spouse.deferred_tax_fixed -= deferred_tax


def receive(now: Record, index: int, me: Record, other: Record, mine: Record, theirs: Record, rules: Rules) -> None:
    """One person's income, and how the means tests see it."""
    month = 1 / 12
    alive, deflator = me.alive, now.deflator
    bereaved = alive * (1 - other.alive)
    due = me.survivor_due = other.alive * mine.survivor_next + (1 - other.alive) * me.survivor_due
    is_paid = bereaved * (other.last_year + mine.survivor_years >= index)
    own, survivor = with_survivor_pension(alive * mine.pension, is_paid * due, rules.overlap_share)
    occupational, untaxed = alive * mine.occupational, alive * mine.untaxed_pension
    untaxed += bereaved * mine.occupational_survivor
    national = me.national = own + alive * other.alive * mine.supplement
    me.survivor = survivor
    public = me.public = national + survivor + occupational + untaxed
    me.taxable_public = national * mine.taxed_share + alive * mine.taxed_occupational
    private = me.private = alive * mine.private + alive * mine.private_fixed * deflator
    streams = private + alive * mine.severance_stream_fixed * deflator
    rent = alive * mine.rent + bereaved * theirs.rent
    me.other_income = occupational + untaxed + rent + alive * mine.untaxed_income + streams
    me.earnings = alive * mine.earnings
    me.net_rent = alive * mine.net_rent + bereaved * theirs.net_rent
    business = me.business = alive * (mine.business - mine.crops + mine.insured_rent) + bereaved * theirs.insured_rent
    interest = me.interest = now.taxed_interest * (alive * mine.owns + bereaved * (1 - mine.owns))
    me.tax_base_fixed = alive * mine.tax_base_fixed + bereaved * theirs.tax_base_fixed

    # `drawn` is still last year's, as it is for the authorities.
    wage, unearned = alive * mine.wage, public + alive * (mine.business + mine.counted_rent)
    unearned = unearned + bereaved * theirs.counted_rent + streams + alive * me.drawn
    me.counted_income = basic_pension.counted_income(rules.basic, wage * month, interest * month, unearned * month)
    linked = basic_pension.after_link(rules.basic, (own + mine.split) * month, mine.a_part)
    me.linked_basic = alive * mine.basic_age * linked

    financial = health.counted_financial_income(rules.health, interest * now.prices) * deflator
    me.premium_income = business + financial + (private + alive * me.drawn) * rules.health.private_pension_share
    me.premium_pensions = national + occupational


def measure_need(now: Record) -> None:
    own, spouse = now.own, now.spouse
    income = own.national + own.survivor + own.earnings + (spouse.national + spouse.survivor + spouse.earnings)
    costs = now.living_cost + (now.costs + now.property_tax - income) + now.loan_payments + now.health_premium
    now.need = costs - own.other_income - spouse.other_income - now.basic_pension - now.home_pension


def low_tax_room(me: Record, mine: Record, per_year: float, deflator: float, threshold: float) -> float:
    """Severance, and then as much as stays under the private-pension threshold, within the yearly limit."""
    limit = me.limit = per_year * mine.limit_share * me.account
    under_threshold = per_year * deflator * me.severance_fixed + max(threshold * deflator - me.private, 0)
    room: float = min(limit, under_threshold) * mine.draws
    return room


def withdraw(now: Record, year: Record, rules: Rules) -> None:
    """Draws on the pension accounts, grossed up for the tax withheld. Savings take up whatever remains."""
    own, spouse, per_year, need = now.own, now.spouse, 1 / year.length, now.need
    with_local = rules.apply * (1 + rules.tax.local_share)
    own_keeps, spouse_keeps = 1 - year.own.rate_for_age * with_local, 1 - year.spouse.rate_for_age * with_local
    threshold = rules.tax.private_pension_threshold - year.rounding
    kept_above = 1 - rules.tax.early_withdrawal_rate * with_local
    own_room = low_tax_room(own, year.own, per_year, now.deflator, threshold)
    spouse_room = low_tax_room(spouse, year.spouse, per_year, now.deflator, threshold)
    net_room = own_room * own_keeps + spouse_room * spouse_keeps
    savings = now.savings * per_year
    wanted = need - min(savings, year.savings_first * UNLIMITED) + year.draws_steadily * UNLIMITED
    first = min(max(wanted, 0) / max(net_room, 1), 1) * now.anyone

    own_left = own.account * per_year - first * own_room
    spouse_left = spouse.account * per_year - first * spouse_room
    lacking = max(need - savings - first * net_room, 0) * (1 - year.may_borrow)
    then = min(lacking / max((own_left + spouse_left) * kept_above, 1), 1) * now.anyone
    own.drawn = first * own_room + then * own_left
    spouse.drawn = first * spouse_room + then * spouse_left


def split_withdrawal(now: Record, year: Record, me: Record, mine: Record, law: TaxRules) -> None:
    """Into severance, a pension, and what is over the yearly limit, each taxed in its own way."""
    severance = max(min(me.drawn, me.severance_fixed * now.deflator * (1 / year.length)), 0)
    as_pension = max(min(me.drawn, me.limit), 0)
    severance_as_pension = min(severance, as_pension)
    me.drawn_as_pension = as_pension - severance_as_pension
    deferred_rate = me.deferred_tax_fixed / max(me.severance_fixed, 1)
    me.severance_tax = deferred_rate * (severance - severance_as_pension * (1 - mine.severance_tax_share))
    me.early_tax = (me.drawn - severance - me.drawn_as_pension) * (law.early_withdrawal_rate * (1 + law.local_share))
    spent = severance * year.length * now.prices
    me.severance_fixed -= spent
    me.deferred_tax_fixed -= deferred_rate * spent


def pay_tax(now: Record, year: Record, me: Record, other: Record, mine: Record, law: TaxRules) -> None:
    """One person's tax, worked out in that year's won, since no bracket is indexed.

    It is much of the kernel's work, so what no path of the block has is left out: high tiers, a private pension, or
    interest over the threshold. That only skips adding zeros, so a result does not depend on which paths share a block.
    """
    if anywhere(me.drawn != 0):
        split_withdrawal(now, year, me, mine, law)
    me.severance_tax += me.alive * mine.severance_stream_tax_fixed * now.deflator

    pay_base = mine.taxed_pay * now.prices - (mine.allowance_fixed + other.alive * mine.spouse_allowance_fixed)
    other_base, public = pay_base + me.net_rent * now.prices, me.taxable_public * now.prices
    private, financial = (me.drawn_as_pension + me.private) * now.prices, me.interest * now.prices
    excess = max(financial - law.financial_threshold, 0)
    whole = law._replace(financial_threshold=0)  # since it is given only the excess
    low = whole._replace(scale=law.scale[:LOW_TIERS])
    if year.korean_dividends:
        grossed_up = tax.gross_up(law, financial, financial * year.korean_dividends, year.gross_up)
        me.income_tax = tax_on(whole, year, mine, public, private, excess, other_base, grossed_up)
        if year.high_dividends:
            apart = financial * year.high_dividends
            left = max(financial - apart - law.financial_threshold, 0)
            credited = tax.gross_up(law, financial - apart, financial * year.korean_dividends - apart, year.gross_up)
            elected = tax_on(whole, year, mine, public, private, left, other_base, credited) + taxed_apart(year, apart)
            withheld_twice = (apart + left - excess) * law.financial_rate  # since `due` adds it under the threshold
            me.income_tax = min(me.income_tax, elected - withheld_twice)
    elif anywhere(other_base + public + private + excess > law.scale[LOW_TIERS][0] - year.rounding):
        me.income_tax = tax_on(whole, year, mine, public, private, excess, other_base)
    elif anywhere(private != 0):
        if anywhere(excess != 0):
            me.income_tax = tax_on(low, year, mine, public, private, excess, other_base)
        else:
            me.income_tax = tax_on(low, year, mine, public, private, 0, other_base)
    elif anywhere(excess != 0):
        me.income_tax = tax.comprehensive_tax(low, other_base + tax.net_pension(low, public), excess)
    else:
        me.income_tax = tax.on_the_scale(low, other_base + tax.net_pension(low, public))
    if year.foreign_gains:
        gains = max(financial * year.foreign_gains - year.gains_allowance_fixed, 0)
        now.sheltered_tax += gains * year.gains_rate * now.deflator
    if mine.taxed_pay:
        me.income_tax -= tax.on_the_scale(law, pay_base)
    due = me.income_tax + (financial - excess) * law.financial_rate
    me.income_tax = due * now.deflator * (me.alive * (1 + law.local_share))


def taxed_apart(year: Record, dividends: float) -> float:
    tiers = range(APART_TIERS)
    return tiered(
        dividends, tuple((getattr(year, f"apart_from_{it}"), getattr(year, f"apart_rate_{it}")) for it in tiers)
    )


def tax_on(
    law: TaxRules,
    year: Record,
    mine: Record,
    public: float,
    private: float,
    excess: float,
    base: float,
    grossed_up: float = 0,
) -> float:
    over = private - law.private_pension_threshold
    # A pension of just the threshold has been deflated and inflated.
    declared = min(private, law.private_pension_threshold) if over < year.rounding else private
    return tax.income_tax(law, public, declared, mine.rate_for_age, excess, base, grossed_up)


def settle(now: Record, year: Record) -> None:
    own, spouse, length = now.own, now.spouse, year.length
    taxes = own.income_tax + own.early_tax + own.severance_tax
    taxes += spouse.income_tax + spouse.early_tax + spouse.severance_tax
    taxes += now.sheltered_tax + now.anyone * year.rent_tax
    now.tax = taxes
    own.account -= own.drawn * length
    spouse.account -= spouse.drawn * length
    savings = now.savings + (own.drawn + spouse.drawn - now.need - taxes) * length
    lacking = max(-(savings + own.account + spouse.account), 0) * ((1 - year.may_borrow) * now.anyone)
    now.savings = savings + lacking
    now.shortfall = lacking
    now.total_shortfall += lacking
    now.years_short += (lacking >= year.rounding) * length
    now.years_funded += now.years_short == 0


def measure_headroom(now: Record, year: Record) -> None:
    """Tells a search how far each path is from running out, which spares it most of its runs."""
    growth, widowed = now.growth, 1 - now.own.alive * now.spouse.alive
    spent = now.spent * growth + year.planned_share * year.length * (1 - widowed * (1 - year.survivor_share))
    unmet = now.unmet * growth + now.shortfall
    spare = now.savings + now.own.account + now.spouse.account + year.rounding - unmet
    cannot_fail = (1 - now.anyone * (1 - year.may_borrow)) * UNLIMITED
    now.headroom = min(now.headroom, max(spare / max(spent, 1e-6), 2 * cannot_fail - UNLIMITED))
    now.spent, now.unmet = spent * growth, unmet * growth


def live_year(now: Record, year: Record, index: int, rules: Rules) -> None:
    pass_half_year(now, year)
    if year.own.contribution or year.own.deposit or year.own.employers_deposit:
        pay_in(now, now.own, year.own)
    if year.spouse.contribution or year.spouse.deposit or year.spouse.employers_deposit:
        pay_in(now, now.spouse, year.spouse)
    reach_mid_year(now, year, index)
    receive(now, index, now.own, now.spouse, year.own, year.spouse, rules)
    if rules.couple:
        if anywhere(now.own.alive != now.spouse.alive):
            inherit(now)
        receive(now, index, now.spouse, now.own, year.spouse, year.own, rules)
    if rules.apply:
        if year.own.basic_age or year.spouse.basic_age:  # which, once true, stays so
            claim_basic_pension(now, year, rules)
        pay_health_premium(now, year, rules)
        if year.welfare_alone:
            claim_welfare(now, year)
    measure_need(now)
    may_draw = (year.savings_first == 0) | (now.need > now.savings * (1 / year.length))
    if anywhere(may_draw & ((now.own.account != 0) | (now.spouse.account != 0))):
        withdraw(now, year, rules)
    else:
        now.own.drawn = now.spouse.drawn = 0
    if rules.apply:
        pay_tax(now, year, now.own, now.spouse, year.own, rules.tax)
        if rules.couple:
            pay_tax(now, year, now.spouse, now.own, year.spouse, rules.tax)
    settle(now, year)
    measure_headroom(now, year)
    pass_half_year(now, year)
