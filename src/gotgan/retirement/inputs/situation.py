"""Everything that one simulation rests on."""

from collections.abc import Sequence
from copy import copy
from itertools import groupby
from typing import Any

import numpy as np
from propcache import cached_property

from gotgan.base.figures import Source, Unit
from gotgan.household.events.event import Turn
from gotgan.household.model import OtherPension, Role
from gotgan.household.plan import Care
from gotgan.household.timeline.calendar import MAX_YEARS
from gotgan.household.timeline.holdings import Holdings
from gotgan.household.timeline.life import Life
from gotgan.household.timeline.postings import Happening, Planned, Standing
from gotgan.law import payroll, remembered, tax
from gotgan.retirement.changes import Changes, Stress
from gotgan.retirement.engine import markets
from gotgan.retirement.engine.markets import Mix, Uncertainty
from gotgan.retirement.inputs.careers import Career, resolve_careers
from gotgan.retirement.inputs.choices import Choices
from gotgan.retirement.inputs.entitlements import months_on_record
from gotgan.retirement.inputs.facts import UNRECKONED, Facts, too_little
from gotgan.retirement.inputs.people import Person, resolve_person
from gotgan.retirement.inputs.trace import Trace
from gotgan.retirement.timeline import estates
from gotgan.retirement.timeline.resolve import resolve_events

PLAN_TO_AGE, CONFIDENCE, SURVIVOR_SHARE, SPENDING_FLOOR = 95, 0.85, 0.7, 0.7
OLDEST_DRAWN_AGE = 110  # the end of the life table

LONG_LIFE_AGE, LONG_LIFE_EXTRA_YEARS = 100, 5
LONG_CARE_MONTHLY, LONG_CARE_YEARS = 3_000_000, 7
BENEFIT_CUT = 0.2
CRASH, HIGH_INFLATION_EXTRA, HIGH_INFLATION_YEARS = 0.4, 0.03, 10
_LIVES_KEPT = 64

_net_wage = remembered(payroll.net_wage)


class Situation:
    """What is impossible is left in `choices.problems`. `side` takes what is in doubt at its worst (0) or best (1)."""

    def __init__(self, facts: Facts, changes: Changes, side: int | None = None) -> None:
        self.facts, self.trace = facts, Trace(facts.law)
        self.choices = choices = Choices(facts.household, _under_stress(facts, changes))
        if facts.spouse_unknown:
            choices.assume("members", "spouse_unknown", ask=True)
        careers = resolve_careers(facts, choices, self.trace.law("national_pension"))
        if len(careers) == 1:
            for field in changes.what_ifs():
                if field.startswith("spouse_"):
                    choices.refuse(field, "no_spouse")
        self.usual_expense = _budget(facts, choices, careers)  # before any change
        self.last_years = _lifespans(facts, choices, careers)  # for each person, where lifespans are fixed
        self.years = self.horizon = max(self.last_years) + 1
        if self["lifespan"] == "life_table":
            self.horizon = max(self.years, *(it.year_at(OLDEST_DRAWN_AGE) + 2 for it in careers))
        self.uncertainty = _markets(facts, choices)
        self.calendar = facts.calendar_at(self["inflation_rate"])
        self.events = events = resolve_events(facts, choices, careers)
        if facts.today is UNRECKONED:  # which this situation is for: one year, with nothing new in it
            self.last_years, self.years, self.horizon = (0,) * len(careers), 1, 1
        self.life = self._live(careers, events, side)
        choices.problems += self.life.problems
        self.people = tuple(resolve_person(facts, it, self.life, choices, self.trace) for it in careers)
        choices.take("pension_cut", 0.0)
        choices.take("withdrawal_order", "savings_first", "withdrawal_order" if self.has_pension_accounts else None)
        _spending_rule(choices)
        if facts.household.plan.confidence is None:
            choices.assume("plan.confidence", "confidence", level=(CONFIDENCE, Unit.PROBABILITY))

        # Filled in as the years are laid out, for the words that come afterwards.
        self.most_saving: float | None = None  # a month, where pay does not allow the saving planned
        self.earnings_cuts: dict[str, float] = {}  # the most in a month, by role
        self.severance_as_pay: dict[str, float] = {}  # over an executive's limit, by role
        self.subsidies: dict[str, tuple[np.ndarray, np.ndarray]] = {}  # of 국민연금 contributions, by role
        self.streams: list[tuple[Person, OtherPension, slice, np.ndarray]] = []
        self.sums: list[tuple[str, Person | None, slice, np.ndarray]] = []  # that no event posts
        self._net_pay: dict[str, np.ndarray] = {}

    def but(self, facts: Facts, people: tuple[Person, ...]) -> "Situation":
        """To lay a part of it out again, under another law or with other claims. This one is left as it is."""
        other = copy(self)
        other.facts, other.people, other.trace = facts, people, Trace(facts.law)
        other.choices, other.earnings_cuts, other.streams, other.sums = self.choices.apart(), {}, [], []
        vars(other).pop("holding_taxes", None)
        return other

    def __getitem__(self, field: str) -> Any:
        """The value that a field of `Changes` came to, or None where it is not in play."""
        return self.choices.values.get(field)

    @property
    def own(self) -> Person:
        return self.people[0]

    @property
    def has_pension_accounts(self) -> bool:
        """Or could have, by taking severance as a pension."""
        return any(self.facts.pension_accounts.values()) or any(it.severance or it.contribution for it in self.people)

    @property
    def survivor_share(self) -> float:
        stated = self.facts.household.plan.survivor_expense_share
        return 1 if len(self.people) == 1 else SURVIVOR_SHARE if stated is None else stated

    def happening(self, kind: str) -> Happening | None:
        """The first event of that kind."""
        return next((it for it in self.life.happenings if it.planned.event.kind == kind), None)

    def post(self, name: str, person: Person, column: np.ndarray, year: int, amount: float) -> None:
        if amount and year < len(column):
            column[year] += amount
            self.sums.append((name, person, slice(year, year + 1), np.array([amount])))

    @cached_property
    def spans(self) -> list[tuple[slice, Holdings]]:
        """The runs of years in which the holdings stay the same."""
        holdings = self.life.holdings
        runs = (list(years) for _, years in groupby(range(self.horizon), lambda year: id(holdings[year])))
        return [(slice(run[0], run[-1] + 1), holdings[run[0]]) for run in runs]

    @cached_property
    def holding_taxes(self) -> np.ndarray:
        holdings = tuple(self.life.holdings[: self.horizon])
        return self.trace.worked_out("property_tax", estates.holding_taxes, self.calendar, holdings)

    @cached_property
    def rents(self) -> estates.Rents | None:
        """As the law sees them."""
        life, years = self.life, self.horizon
        let = any(it.monthly_rent or it.deposit_fixed for _, held in self.spans for it in held.properties)
        if not (self.facts.household.plan.law and (let or life.total("rent").any())):
            return None
        holdings = tuple(life.holdings[:years])
        return self.trace.worked_out("net_rent", estates.rents, self.calendar, holdings, *self.landlords)

    @cached_property
    def landlords(self) -> list[tuple[estates.Incomes, ...]]:
        life, years = self.life, self.horizon
        interest = estates.interest_on_lettings(life, years)
        earners, rules = [], self.facts.law.rules("tax", tax.TaxRules, exact=False)
        for person in self.people:
            # The pension at its normal age stands in here, since when it can start depends on the rent.
            taxed = 12 * person.pension.monthly * person.pension.taxable_share
            other = self.net_pay(person) + tax.net_pension(rules, taxed) * (person.ages >= person.normal_age)
            unlisted = life.total("rent", person.role).tolist()
            earners.append(tuple(zip(other[:years].tolist(), unlisted, interest, strict=False)))
        return earners

    def gross_pay(self, person: Person) -> tuple[np.ndarray, np.ndarray]:
        """(Wages, a business's profit) by year. Pay that is unknown is taken as the national average."""
        monthly = person.gross or self.facts.trial_pay.get(person.role, self.facts.law["national_pension.a_value"])
        career = 12 * monthly * self.life.pay[person.role]
        wage, business = (self.life.total(column, person.role) for column in ("wage", "business"))
        return (wage, business + career) if person.self_employed else (wage + career, business)

    def crops(self, person: Person) -> np.ndarray:
        """The part of the profit that is not taxed, by year."""
        if not person.grows_crops:
            return np.zeros(MAX_YEARS)
        untaxed: np.ndarray = self.gross_pay(person)[1] - self.life.total("business", person.role)
        return untaxed

    def net_pay(self, person: Person) -> np.ndarray:
        """What is taxed, by year, after 근로소득공제."""
        if person.role not in self._net_pay:
            law, (wage, business) = self.trace.law("national_pension"), self.gross_pay(person)
            net = self._net_pay[person.role] = business - self.crops(person)
            for amount in set(wage[wage > 0].tolist()):
                net[wage == amount] += _net_wage(law, amount)
        return self._net_pay[person.role]

    def tested_income(self, person: Person) -> np.ndarray:
        """A month, by year, as the pensions' earnings tests see it. Pay that is unknown just bars an early one."""
        income: np.ndarray = self.net_pay(person) / 12
        if person.earns and person.gross is None and not person.grows_crops:
            least = self.facts.law.floats["national_pension.a_value"] + 1
            income = np.maximum(income, least * (self.life.pay[person.role] > 0))
        if self.rents is not None:
            income[: self.horizon] += self.rents.insured[1 if person.prefix else 0] / 12
        return income

    def _live(self, careers: Sequence[Career], events: tuple[Planned, ...], side: int | None) -> Life:
        facts, law = self.facts, self.trace.law("national_pension")
        # Few events look at the pension, so most lives need not be replayed for each claim age.
        on_the_pension = any(it.event.turn is Turn.ON_PAY for it in events)
        people = {
            it.role.value: Standing(
                *(it.earns, it.working_years, it.planned_working_years, it.gross, it.work),
                service_years=it.member.severance.service_years if it.member.severance else None,
                claim_year=it.year_at(it.claim_age) if on_the_pension else MAX_YEARS,
                drawing=it.draws_pension,
                insured_months=months_on_record(facts, it, self.choices, law) if on_the_pension else None,
                back_payable_months=it.record.back_payable_months,
            )
            for it in careers
        }
        key = events, tuple(people.values()), self.calendar, self.years, side
        life = facts.lives.get(key)
        if life is None and (renewed := facts.lives_if_renewed.get(key)):
            life = None if any(it.law.lapsing() for it in renewed.happenings) else renewed
        if life is None:
            life = Life(
                facts.household, facts.law, self.calendar, (facts.holdings, facts.debts), people, self.years, side
            )
            life.replay(events, only_begun=facts.today is UNRECKONED)
            if len(facts.lives) >= _LIVES_KEPT:
                facts.lives.clear()
            facts.lives[key] = life
        return life


def _under_stress(facts: Facts, changes: Changes) -> Changes:
    """Three of the stresses are ordinary what-ifs. The schedule applies the two that strike markets."""
    match changes.stress:
        case Stress.LONG_LIFE:
            planned = changes.plan_to_age or facts.household.plan.plan_to_age or PLAN_TO_AGE
            age = max(LONG_LIFE_AGE, max(planned, int(facts.ages[Role.SELF][0])) + LONG_LIFE_EXTRA_YEARS)
            return changes.plus(plan_to_age=min(age, 120), lifespan="fixed")
        case Stress.LONG_CARE:
            care = facts.household.plan.care or Care()
            cost = changes.care_monthly or max(LONG_CARE_MONTHLY, care.monthly or 0)
            years = changes.care_years or max(LONG_CARE_YEARS, care.years or 0)
            return changes.plus(care_monthly=cost, care_years=years)
        case Stress.BENEFIT_CUT:
            return changes.plus(pension_cut=changes.pension_cut or BENEFIT_CUT)
    return changes


def premiums_ended_by_retirement(facts: Facts, own: Career) -> float:
    """A year. The living cost is that of one year, the first of retirement, and holds the premiums still due then."""
    retires = own.year_at(facts.household.plan.monthly_expense_age or own.planned_retirement_age)
    return float(facts.premiums_ended[retires]) if retires else 0


def _budget(facts: Facts, choices: Choices, people: Sequence[Career]) -> int:
    """Returns the living cost as the household has it."""
    seen, today, cost = facts.observed, facts.today, None
    if seen.living_cost:
        ended, recorded = premiums_ended_by_retirement(facts, people[0]) / 12, float(seen.living_cost.won)
        # Where the records do not say, they may have missed a tax paid twice a year, so it takes at most half.
        levies = (
            float(seen.tax.won) if seen.tax else min((today.health_premium + today.property_tax) / 12, recorded / 2)
        )
        counted_apart = round(levies + today.costs / 12, -3)
        cost = max(round(recorded - ended - counted_apart), 0)
        why = "monthly_expense_less_premiums" if ended else "monthly_expense"
        choices.take("monthly_expense", cost, why, ask=True, basis=seen.living_cost.source)
        if counted_apart and choices.stated("monthly_expense") is None:
            choices.assume("cashflow", "counted_apart", amount=(counted_apart, Unit.WON_PER_MONTH))
        for why, part in (("unsorted", seen.unsorted), ("usual_rate", seen.estimated)):
            if part and part.won > 0 and choices.stated("monthly_expense") is None:
                choices.assume("cashflow", why, ask=why == "unsorted", amount=(round(part.won), Unit.WON_PER_MONTH))
    elif choices.take("monthly_expense", None) is None and facts.today is not UNRECKONED:
        raise too_little(seen, "plan.monthly_expense")

    surplus = max(round(seen.income.won - seen.spending.won), 0) if seen.income and seen.spending else None
    if not any(person.earns for person in people):
        choices.take("monthly_saving", 0)
    elif seen.saving and (surplus is None or seen.saving.won <= surplus):
        saved = max(round(seen.saving.won), 0)
        # Much may also pile up in an everyday account, or be spent where no file shows it.
        ask = surplus is not None and surplus - saved >= seen.much_left_over
        choices.take("monthly_saving", saved, "saving_observed", ask=ask, basis=seen.saving.source)
    elif seen.income and seen.spending:
        basis = Source.computed("surplus", seen.income.source, seen.spending.source)
        choices.take("monthly_saving", surplus, "saving_surplus", basis=basis)
    else:
        choices.take("monthly_saving", 0, "no_saving", ask=True)
    usual = (facts.household.plan.monthly_expense, cost, choices.values["monthly_expense"], 0)
    return next(it for it in usual if it is not None)


def _lifespans(facts: Facts, choices: Choices, people: Sequence[Career]) -> tuple[int, ...]:
    own = people[0]
    usual = min(max(PLAN_TO_AGE, own.age + LONG_LIFE_EXTRA_YEARS), 120)
    last_age = choices.take("plan_to_age", usual, "plan_to_age")
    if last_age < own.age or choices.changes.plan_to_age == own.age:
        choices.refuse("plan_to_age", "must_be_over", age=own.age)
    elif (changed := choices.changes.retirement_age) and changed > last_age:
        choices.refuse("retirement_age", "at_most", age=last_age)
    drawn = choices.take("lifespan", "fixed") == "life_table"

    last_years = []
    for person in people:
        field = f"{person.prefix}death_age"
        if (death_age := choices.stated(field)) is None:
            last_years.append(max(person.year_at(last_age + 1) - 1, 0))
            if drawn and person.member.sex is None:
                choices.assume(f"{person.member.role}.sex", "sex")
            continue
        last_years.append(person.year_at(choices.take(field, death_age)) - 1)
        if death_age < person.age or (person is people[-1] and max(last_years) < 0):
            choices.refuse(field, "must_be_over", age=person.age)
    if len(people) > 1 and facts.household.plan.survivor_expense_share is None:
        choices.assume("plan.survivor_expense_share", "survivor_share", share=(SURVIVOR_SHARE, Unit.RATE))
    return tuple(last_years)


def _markets(facts: Facts, choices: Choices) -> Uncertainty:
    plan, planned = facts.household.plan, facts.mix
    if plan.allocation:
        planned = _mix(plan.allocation.stocks, plan.allocation.bonds or 0)
    has_volatility, why = choices.stated("volatility") is not None, "stock_share" if planned.stocks else "no_stocks"
    mix = _mix(choices.take("stock_share", planned.stocks, None if has_volatility else why), planned.bonds)
    choices.take("return_rate", round(mix.of(markets.RETURNS), 4), "return_rate")
    if plan.return_rate is not None and choices.changes.return_rate is None and mix != planned:
        # The stated return belongs to the planned mix, so fewer stocks must not look like less risk for nothing.
        shifted = plan.return_rate + mix.of(markets.RETURNS) - planned.of(markets.RETURNS)
        choices.values["return_rate"] = round(shifted, 4)
        choices.assume("return_rate", "return_rate")
    choices.take("inflation_rate", markets.INFLATION, "inflation_rate")
    market = plan.market or "parametric"
    choices.take("volatility", round(markets.volatility_of(mix), 3), "volatility" if market == "parametric" else None)
    return Uncertainty(market, mix, choices.stated("volatility"), facts.first_months / 12)


def _mix(stocks: float, bonds: float) -> Mix:
    bonds = min(bonds, 1 - stocks)
    return Mix(stocks, bonds, round(1 - stocks - bonds, 6))


def _spending_rule(choices: Choices) -> None:
    """A floor alone asks for guardrails."""
    has_floor = choices.stated("spending_floor") is not None
    if choices.take("spending_rule", "guardrails" if has_floor else "fixed") == "guardrails":
        choices.take("spending_floor", SPENDING_FLOOR, "spending_floor")
    elif choices.changes.spending_floor is not None:
        choices.refuse("spending_floor", "floor_without_guardrails")
