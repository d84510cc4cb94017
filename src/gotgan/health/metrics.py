"""The quantities that the rules and the score read. None always means unknown."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from gotgan.figures import Source, Unit
from gotgan.health.measure import UNBOUNDED, Measure, derived, ratio, say
from gotgan.health.peers import Peers, peers_of
from gotgan.health.policy import HealthPolicy
from gotgan.household.balance import balance_sheet
from gotgan.household.model import LIQUID_KINDS, Household, Member, MonthFlow, Role, age_on
from gotgan.household.observed import Amount, observe


@dataclass(frozen=True, slots=True)
class Snapshot:
    """A household as it stood, and the date on which it is judged."""

    customer_id: int
    household: Household
    on: date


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
    months: tuple[tuple[int, MonthFlow], ...]  # complete and with income known, oldest first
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
    covers: frozenset[str]  # those that are known
    covers_known: bool
    pensions: tuple[Peers | None, ...]  # one for each member of pension age
    peers: dict[str, Peers]  # by the measure's name

    @property
    def sustained_deficit(self) -> bool:
        return len(self.months) > 1 and all(flow.spending > (flow.income or 0) for _, flow in self.months[-2:])


def measure(snapshot: Snapshot, policy: HealthPolicy) -> Metrics:
    household, sheet, observed = snapshot.household, balance_sheet(snapshot.household), observe(snapshot.household)
    me = household.member(Role.SELF)
    age = age_on(me.born(household.as_of), snapshot.on) if me else None

    def whole(name: str, amount: Amount | None, *sections: str) -> Measure | None:
        return None if any(gap.startswith(sections) for gap in sheet.unknown) else _measure(name, amount, Unit.WON)

    assets, debts = whole("assets", sheet.assets, "accounts", "properties"), whole("debts", sheet.debts, "loans")
    net_worth = _measure("net_worth", sheet.net_worth, Unit.WON)
    liquid_known = all(it.balance is not None for it in household.accounts or () if it.kind in LIQUID_KINDS)
    liquid = _measure("liquid_assets", sheet.liquid, Unit.WON) if liquid_known else None
    income, spending = _measure("monthly_income", observed.income), _measure("monthly_spending", observed.spending)
    living_cost, debt_service = (
        _measure("living_cost", observed.living_cost),
        _measure("debt_service", observed.debt_service),
    )
    surplus = (
        income and spending and derived("monthly_surplus", income.value - spending.value, income.unit, income, spending)
    )
    dsr_income = _income_for_dsr(household, income)
    # A household without debt needs no income or assets to be known for its ratios to be zero.
    dsr = ratio("dsr", debt_service, dsr_income or _if_zero(debt_service))
    debt_to_assets = ratio("debt_to_assets", debts, assets or _if_zero(debts))
    reserve_months = ratio("reserve_months", liquid, spending, Unit.MONTHS)
    if reserve_months and spending and spending.value <= 0:
        reserve_months = derived("reserve_months", UNBOUNDED, Unit.MONTHS, spending)
    compared = (
        net_worth if assets and debts else None,
        income,
        ratio("living_cost_to_income", living_cost, income),
        debt_to_assets,
    )
    typed_covers = {cover.strip().casefold() for held in household.insurance or () for cover in held.covers or ()}
    return Metrics(
        customer_id=snapshot.customer_id,
        household=household,
        age=age,
        known_net_worth=net_worth,
        unknown_balances=sheet.unknown,
        net_worth=net_worth if assets and debts else None,
        assets=assets,
        debts=debts,
        liquid=liquid,
        months=tuple(entry for entry in observed.months if entry[1].income is not None),
        income=income,
        spending=spending,
        living_cost=living_cost,
        medical=_measure("medical", observed.medical),
        premiums=_measure("premiums", observed.premiums),
        debt_service=debt_service,
        dsr_income=dsr_income,
        surplus_rate=ratio("surplus_rate", surplus, income),
        dsr=dsr,
        debt_to_assets=debt_to_assets,
        reserve_months=reserve_months,
        covers=frozenset(policy.cover_names.get(cover, cover) for cover in typed_covers),
        covers_known=household.insurance is not None and all(held.covers is not None for held in household.insurance),
        pensions=_pensions(snapshot, policy),
        peers={own.name: peers for own in compared if own and (peers := peers_of(own, age, snapshot.on.year, policy))},
    )


def _measure(name: str, amount: Amount | None, unit: Unit = Unit.WON_PER_MONTH) -> Measure | None:
    return Measure(name, amount.won, unit, amount.source) if amount else None


def _if_zero(amount: Measure | None) -> Measure | None:
    return amount if amount and not amount.value else None


def _income_for_dsr(household: Household, take_home: Measure | None) -> Measure | None:
    """Gross pay. Take-home income stands in where it is unknown, or where a retiree has none but has a pension."""
    members = household.members or ()
    stated = {place: it.gross_monthly_income for place, it in enumerate(members) if it.gross_monthly_income is not None}
    source = Source.computed(
        "gross_income", *(Source.row("members", place) for place in stated), method=say.text("method.gross_income")
    )
    gross = Measure("gross_income", Decimal(sum(stated.values())), Unit.WON_PER_MONTH, source)
    if members and len(stated) == len(members):
        return gross if gross.value or not take_home else take_home
    # One earner's gross pay alone is still nearer the household's than a smaller take-home income is.
    return gross if take_home and gross.value > take_home.value else take_home


def _pensions(snapshot: Snapshot, policy: HealthPolicy) -> tuple[Peers | None, ...]:
    drawing = []
    for position, member in enumerate(snapshot.household.members or ()):
        age = age_on(member.born(snapshot.household.as_of), snapshot.on)
        start_age = member.national_pension and member.national_pension.start_age
        if age >= (start_age or policy.limits["pension_age"].value):
            drawing.append(peers_of(_stated_pension(member, position, age), age, snapshot.on.year, policy))
    return tuple(drawing)


def _stated_pension(member: Member, position: int, age: int) -> Measure | None:
    if member.national_pension is None or member.national_pension.expected_monthly is None:
        return None
    others = sum(it.monthly for it in member.other_pensions or () if it.start_age <= age <= (it.end_age or age))
    monthly = Decimal(member.national_pension.expected_monthly + others)
    return Measure("monthly_pension", monthly, Unit.WON_PER_MONTH, Source.row("members", position))
