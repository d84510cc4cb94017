"""Everything that one simulation rests on."""

from dataclasses import dataclass
from typing import Any

from gotgan.base.figures import Source, Unit
from gotgan.household.events.kinds.sum import Sum
from gotgan.household.model import Role
from gotgan.household.plan import Care
from gotgan.retirement.changes import Changes, Stress
from gotgan.retirement.engine import markets
from gotgan.retirement.engine.markets import Mix, Uncertainty
from gotgan.retirement.inputs.choices import Choices
from gotgan.retirement.inputs.facts import Facts, too_little
from gotgan.retirement.inputs.home import Move, Pledge, resolve_home
from gotgan.retirement.inputs.people import Person, resolve_person

PLAN_TO_AGE, CONFIDENCE, SURVIVOR_SHARE = 95, 0.85, 0.7
CARE_MONTHLY, CARE_YEARS = 2_500_000, 3

LONG_LIFE_AGE, LONG_LIFE_EXTRA_YEARS = 100, 5
LONG_CARE_MONTHLY, LONG_CARE_YEARS = 3_000_000, 7
BENEFIT_CUT = 0.2
CRASH, HIGH_INFLATION_EXTRA, HIGH_INFLATION_YEARS = 0.4, 0.03, 10


@dataclass(frozen=True, slots=True)
class Situation:
    facts: Facts
    choices: Choices
    people: tuple[Person, ...]
    last_years: tuple[int, ...]  # for each person, where lifespans are fixed
    uncertainty: Uncertainty
    events: tuple[tuple[int, int], ...]  # (year, won)
    downsizing: Move | None
    home_pension: Pledge | None

    def __getitem__(self, field: str) -> Any:
        """The value that a field of `Changes` came to, or None where it is not in play."""
        return self.choices.values.get(field)

    @property
    def own(self) -> Person:
        return self.people[0]

    @property
    def years(self) -> int:
        return max(self.last_years) + 1

    @property
    def has_pension_accounts(self) -> bool:
        """Or could have, by taking severance as a pension."""
        return any(self.facts.pension_accounts.values()) or any(it.severance or it.contribution for it in self.people)

    @property
    def survivor_share(self) -> float:
        stated = self.facts.household.plan.survivor_expense_share
        return 1 if len(self.people) == 1 else SURVIVOR_SHARE if stated is None else stated


def resolve(facts: Facts, changes: Changes) -> Situation:
    """What is impossible is left in `choices.problems`."""
    choices = Choices(facts.household, _under_stress(facts, changes))
    if facts.spouse_unknown:
        choices.assume("members", "spouse_unknown", ask=True)
    people = tuple(resolve_person(facts, member, choices) for member in facts.members)
    if len(people) == 1:
        for field in changes.stated():
            if field.startswith("spouse_"):
                choices.refuse(field, "no_spouse")
    _budget(facts, choices, people)
    last_years = _lifespans(facts, choices, people)
    downsizing, home_pension = resolve_home(facts, choices, people)
    situation = Situation(
        facts=facts,
        choices=choices,
        people=people,
        last_years=last_years,
        uncertainty=_markets(facts, choices),
        events=_events(facts, choices, people[0], max(last_years)),
        downsizing=downsizing,
        home_pension=home_pension,
    )
    _care(choices, people[0])
    choices.take("pension_cut", 0.0)
    choices.take("withdrawal_order", "savings_first", "withdrawal_order" if situation.has_pension_accounts else None)
    if facts.household.plan.confidence is None:
        choices.assume("plan.confidence", "confidence", level=(CONFIDENCE, Unit.PROBABILITY))
    return situation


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


def premiums_ended_by_retirement(facts: Facts, own: Person) -> float:
    """A year. The living cost is that of the first year of retirement, so it holds only the premiums still due then."""
    retires = own.year_at(own.planned_retirement_age)
    return float(facts.premiums_ended[retires]) if retires else 0


def _budget(facts: Facts, choices: Choices, people: tuple[Person, ...]) -> None:
    seen = facts.observed
    if seen.living_cost:
        ended = premiums_ended_by_retirement(facts, people[0]) / 12
        cost = max(round(float(seen.living_cost.won) - ended - facts.health_premium_spent), 0)
        why = "monthly_expense_less_premiums" if ended else "monthly_expense"
        choices.take("monthly_expense", cost, why, ask=True, basis=seen.living_cost.source)
        if facts.health_premium_spent and choices.stated("monthly_expense") is None:
            choices.assume("cashflow", "less_health_premium", premium=(facts.health_premium_spent, Unit.WON_PER_MONTH))
    elif choices.take("monthly_expense", None) is None:
        raise too_little("plan.monthly_expense")

    if not any(person.earns for person in people):
        choices.take("monthly_saving", 0)
    elif seen.saving:
        choices.take("monthly_saving", max(round(seen.saving.won), 0), "saving_observed", basis=seen.saving.source)
    elif seen.income and seen.spending:
        basis = Source.computed("surplus", seen.income.source, seen.spending.source)
        choices.take(
            "monthly_saving", max(round(seen.income.won - seen.spending.won), 0), "saving_surplus", basis=basis
        )
    else:
        choices.take("monthly_saving", 0, "no_saving", ask=True)


def _lifespans(facts: Facts, choices: Choices, people: tuple[Person, ...]) -> tuple[int, ...]:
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


def _events(facts: Facts, choices: Choices, own: Person, last_year: int) -> tuple[tuple[int, int], ...]:
    given = (*facts.household.plan.events, *choices.changes.events)
    planned = [(it.age, it.amount) for it in given if isinstance(it, Sum) and it.age is not None and it.who == "self"]
    deferred = choices.stated("pension_deferred_share") or choices.stated("spouse_pension_deferred_share")
    if (
        len(planned) < len(given)
        or choices.changes.without
        or deferred
        or choices.stated("spending_rule") == "guardrails"
    ):
        choices.refuse("lump_sum", "not_taken")
    events = [(age - own.age, amount) for age, amount in planned if age >= own.age]
    if len(events) < len(planned):
        choices.assume("plan.events", "past_events")
    if amount := choices.take("lump_sum", 0):
        age = choices.take("lump_sum_age", own.age, "lump_sum_age")
        if not own.age <= age <= own.age + last_year:
            choices.refuse("lump_sum_age", "between", first=own.age, last=own.age + last_year)
        events.append((age - own.age, amount))
    return tuple(events)


def _care(choices: Choices, own: Person) -> None:
    asked = any(choices.stated(field) is not None for field in ("care_monthly", "care_years", "care_age"))
    if not (asked or choices.household.plan.care):
        choices.assume("plan.care", "no_care")
        return
    choices.take("care_monthly", CARE_MONTHLY, "care_monthly")
    choices.take("care_years", CARE_YEARS, "care_years")
    if (age := choices.stated("care_age")) is None:
        choices.assume("plan.care.start_age", "care_at_the_end")
    else:
        choices.take("care_age", age)
        choices.not_before("care_age", own.age)
