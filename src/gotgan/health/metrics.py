"""The quantities that the rules and the score read. None always means unknown."""

from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from gotgan.base.figures import Figure, Source, Unit
from gotgan.base.messages import Text
from gotgan.health.measure import UNBOUNDED, Measure, derived, ratio, say
from gotgan.health.pay import gross_income
from gotgan.health.peers import Peers, lives_alone, peers_of
from gotgan.health.pensions import Pensioner, pensioners
from gotgan.health.policy import HealthPolicy
from gotgan.household.balance import balance_sheet
from gotgan.household.model import LIQUID_KINDS, Household, Loan, MonthFlow, Role
from gotgan.household.observed import Amount, extremes, observe


@dataclass(frozen=True, slots=True)
class Snapshot:
    """A household as it stood, and the date on which it is judged."""

    customer_id: int
    household: Household
    on: date


class Month(NamedTuple):
    """A complete month whose income is known."""

    position: int
    flow: MonthFlow

    @property
    def in_deficit(self) -> bool:
        return self.flow.spending > (self.flow.income or 0)

    @property
    def name(self) -> Figure:
        return Figure.of("month", self.flow.month, Unit.MONTH, Source.row("cashflow", self.position))

    @property
    def deficit(self) -> Measure:
        source = Source.computed("deficit", Source.row("cashflow", self.position), method=say.text("method.deficit"))
        return Measure("deficit", Decimal(self.flow.spending - (self.flow.income or 0)), Unit.WON, source)


class Drawdown(NamedTuple):
    """A retiree's ample savings, and how long they meet the shortfall with no return and no inflation."""

    savings: Measure
    shortfall: Measure
    years: Measure


@dataclass(frozen=True, slots=True)
class Metrics:
    customer_id: int
    household: Household
    age: int | None
    # Over the balances that are known; `unknown_balances` names the rest.
    known_net_worth: Measure | None
    unknown_balances: tuple[str, ...]
    # Only where every balance behind them is known.
    net_worth: Measure | None
    assets: Measure | None
    debts: Measure | None
    liquid: Measure | None
    months: tuple[Month, ...]  # oldest first
    why_no_flows: Text | None  # where there are months, but they cannot be relied on
    income: Measure | None
    spending: Measure | None
    living_cost: Measure | None
    medical: Measure | None
    premiums: Measure | None
    debt_service: Measure | None
    dsr_income: Measure | None
    surplus_rate: Measure | None
    dsr: Measure | None
    debt_to_assets: Measure | None
    reserve_months: Measure | None
    costly_loans: tuple[tuple[int, Loan], ...]  # with their positions, the dearest first
    drawdown: Drawdown | None  # None for any household that is not such a retiree's
    covers: frozenset[str]  # those that are known
    covers_known: bool
    pensioners: tuple[Pensioner, ...]
    peers: dict[str, Peers]  # by the measure's name
    estimated: Measure | None  # the part of spending that is foreign money at a usual rate
    extremes: tuple["Metrics", ...]  # at the worst and the best that the unsorted money could be, if there is much

    @property
    def sustained_deficit(self) -> bool:
        return len(self.months) > 1 and all(month.in_deficit for month in self.months[-2:])


def measure(snapshot: Snapshot, policy: HealthPolicy) -> Metrics:
    household, on = snapshot.household, snapshot.on
    sheet, observed, me = balance_sheet(household), observe(household), household.member(Role.SELF)
    age = household.age_of(me, on) if me else None

    def if_whole(name: str, amount: Amount | None, *sections: str) -> Measure | None:
        return None if any(gap.startswith(sections) for gap in sheet.unknown) else _named(name, amount, Unit.WON)

    assets, debts = if_whole("assets", sheet.assets, "accounts", "properties"), if_whole("debts", sheet.debts, "loans")
    known_net_worth = _named("net_worth", sheet.net_worth, Unit.WON)
    net_worth = known_net_worth if assets and debts else None
    liquid_known = all(it.balance is not None for it in household.accounts or () if it.kind in LIQUID_KINDS)
    liquid = _named("liquid_assets", sheet.liquid, Unit.WON) if liquid_known else None

    months = tuple(Month(position, flow) for position, flow in observed.months if flow.income is not None)
    income, spending = _named("monthly_income", observed.income), _named("monthly_spending", observed.spending)
    living_cost = _named("living_cost", observed.living_cost)
    debt_service = _named("debt_service", observed.debt_service)
    dsr_income = gross_income(household, income, on, policy) if debt_service and debt_service.value else income
    # A household without debt needs no income or assets to be known for its ratios to be zero.
    debt_to_assets = ratio("debt_to_assets", debts, assets or _if_zero(debts))
    compared = (net_worth, income, ratio("living_cost_to_income", living_cost, income), debt_to_assets)
    alone = lives_alone(household, on)
    drawing = tuple(pensioners(household, on, policy))
    savings = _named("financial_assets", sheet.financial, Unit.WON)
    may_owe_more = debts is None and bool(household.loans or debt_service)
    lives_on_savings = _is_retired(snapshot, drawing) and not may_owe_more
    return Metrics(
        customer_id=snapshot.customer_id,
        household=household,
        age=age,
        known_net_worth=known_net_worth,
        unknown_balances=sheet.unknown,
        net_worth=net_worth,
        assets=assets,
        debts=debts,
        liquid=liquid,
        months=months,
        why_no_flows=observed.why_unknown,
        income=income,
        spending=spending,
        living_cost=living_cost,
        medical=_named("medical", observed.medical),
        premiums=_named("premiums", observed.premiums),
        debt_service=debt_service,
        dsr_income=dsr_income,
        surplus_rate=ratio("surplus_rate", _surplus(income, spending), income),
        dsr=ratio("dsr", debt_service, dsr_income or _if_zero(debt_service)),
        debt_to_assets=debt_to_assets,
        reserve_months=_reserve_months(liquid, spending),
        costly_loans=_costly_loans(household, policy),
        drawdown=_drawdown(savings, debts, months, policy) if lives_on_savings else None,
        covers=_covers(household, policy),
        covers_known=household.insurance is not None and all(held.covers is not None for held in household.insurance),
        pensioners=drawing,
        estimated=_named("estimated_spending", observed.estimated),
        extremes=tuple(measure(replace(snapshot, household=it), policy) for it in extremes(household, observed)),
        peers={
            own.name: peers for own in compared if own and (peers := peers_of(own, age, on.year, policy, alone=alone))
        },
    )


def mean_deficit(months: tuple[Month, ...]) -> Measure:
    deficits = [month.deficit for month in months]
    return derived(
        "mean_deficit", sum(it.value for it in deficits) / Decimal(len(months)), Unit.WON_PER_MONTH, *deficits
    )


def _named(name: str, amount: Amount | None, unit: Unit = Unit.WON_PER_MONTH) -> Measure | None:
    return Measure(name, amount.won, unit, amount.source) if amount else None


def _if_zero(amount: Measure | None) -> Measure | None:
    return amount if amount and not amount.value else None


def _surplus(income: Measure | None, spending: Measure | None) -> Measure | None:
    if income is None or spending is None:
        return None
    return derived("monthly_surplus", income.value - spending.value, income.unit, income, spending)


def _reserve_months(liquid: Measure | None, spending: Measure | None) -> Measure | None:
    if liquid and spending and spending.value <= 0:
        return derived("reserve_months", UNBOUNDED, Unit.MONTHS, spending)
    return ratio("reserve_months", liquid, spending, Unit.MONTHS)


def _costly_loans(household: Household, policy: HealthPolicy) -> tuple[tuple[int, Loan], ...]:
    limit = policy.limits["high_loan_rate"].value
    costly = [
        (position, loan)
        for position, loan in enumerate(household.loans or ())
        if loan.balance and Decimal(str(loan.rate or 0)) >= limit
    ]
    return tuple(sorted(costly, key=lambda entry: -(entry[1].rate or 0)))


def _covers(household: Household, policy: HealthPolicy) -> frozenset[str]:
    typed = "\n".join(cover for held in household.insurance or () for cover in held.covers or ())
    typed = typed.casefold().replace(" ", "")
    return frozenset(cover for cover, words in policy.cover_words.items() if any(word in typed for word in words))


def _is_retired(snapshot: Snapshot, drawing: tuple[Pensioner, ...]) -> bool:
    """As stated or, where nothing is, by having reached pension age."""
    if (me := snapshot.household.member(Role.SELF)) is None:
        return False
    if me.retirement_age is not None:
        return me.retirement_age <= snapshot.household.age_of(me, snapshot.on)
    if me.employment is not None:
        return me.employment == "none"
    return any(it.role is Role.SELF for it in drawing)


def _drawdown(
    savings: Measure | None, debts: Measure | None, months: tuple[Month, ...], policy: HealthPolicy
) -> Drawdown | None:
    if savings is None or not months:
        return None
    # The latest months tell more than the year's mean does of someone who has only just retired.
    shortfall = max(mean_deficit(months), mean_deficit(months[-2:]), key=lambda it: it.value)
    # Savings that are owed to a lender are no comfort.
    unborrowed = savings.value - (debts.value if debts else 0)
    if shortfall.value <= 0 or unborrowed < 12 * shortfall.value * policy.limits["ample_savings_years"].value:
        return None
    years = derived("years_covered", savings.value // (12 * shortfall.value), Unit.YEARS, savings, shortfall)
    return Drawdown(savings, shortfall, years)
