"""Everything that one simulation rests on."""

from dataclasses import dataclass
from typing import Any

from gotgan.figures import Source, Unit
from gotgan.household.model import Role
from gotgan.household.plan import Care
from gotgan.law import home_pension
from gotgan.retirement.changes import Changes, Stress
from gotgan.retirement.engine import markets
from gotgan.retirement.engine.markets import Mix, Uncertainty
from gotgan.retirement.inputs.choices import Choices
from gotgan.retirement.inputs.facts import Facts, too_little
from gotgan.retirement.inputs.people import Person, resolve_person

PLAN_TO_AGE, CONFIDENCE, SURVIVOR_SHARE = 95, 0.85, 0.7
CARE_MONTHLY, CARE_YEARS = 2_500_000, 3
DOWNSIZE_SHARE, MOST_DOWNSIZE_SHARE = 0.3, 0.9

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
    downsizing: tuple[int, int] | None  # (year, won)
    home_pension: tuple[int, float] | None  # (year, won a month)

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
    downsizing = _downsizing(facts, choices, people[0])
    situation = Situation(
        facts=facts,
        choices=choices,
        people=people,
        last_years=last_years,
        uncertainty=_markets(facts, choices),
        events=_events(facts, choices, people[0], max(last_years)),
        downsizing=downsizing,
        home_pension=_home_pension(facts, choices, people, downsizing),
    )
    _care(choices, people[0])
    choices.take("pension_cut", 0.0)
    has_accounts = any(facts.pension_accounts.values()) or any(it.severance for it in people)
    choices.take("withdrawal_order", "savings_first", "withdrawal_order" if has_accounts else None)
    if facts.household.plan.confidence is None:
        choices.assume("plan.confidence", "confidence", level=(CONFIDENCE, Unit.PROBABILITY))
    facts.note_gaps(choices)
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


def _budget(facts: Facts, choices: Choices, people: tuple[Person, ...]) -> None:
    seen = facts.observed
    if seen.living_cost:
        cost = seen.living_cost
        choices.take("monthly_expense", round(cost.won), "monthly_expense", ask=True, basis=cost.source)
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
    has_volatility = choices.stated("volatility") is not None
    mix = _mix(choices.take("stock_share", planned.stocks, None if has_volatility else "stock_share"), planned.bonds)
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
    planned = facts.household.plan.events
    events = [(it.age - own.age, it.amount) for it in planned if it.age >= own.age]
    if len(events) < len(planned):
        choices.assume("plan.events", "past_events")
    if amount := choices.take("lump_sum", 0):
        age = choices.take("lump_sum_age", own.age, "lump_sum_age")
        if not own.age <= age <= own.age + last_year:
            choices.refuse("lump_sum_age", "between", first=own.age, last=own.age + last_year)
        events.append((age - own.age, amount))
    return tuple(events)


def _not_in_the_past(choices: Choices, field: str, own: Person) -> None:
    if (age := getattr(choices.changes, field)) is not None and age < own.age:
        choices.refuse(field, "in_the_past", age=own.age)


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
        _not_in_the_past(choices, "care_age", own)


def _downsizing(facts: Facts, choices: Choices, own: Person) -> tuple[int, int] | None:
    given = [field for field in ("downsize_amount", "downsize_age") if choices.stated(field) is not None]
    if not given or choices.stated("downsize_amount") == 0:
        return None
    if not facts.home or not facts.home.market:
        choices.refuse(given[0], "no_home")
        return None
    amount = choices.take("downsize_amount", round(facts.home.market * DOWNSIZE_SHARE), "downsize_amount")
    age = choices.take("downsize_age", max(own.retirement_age, own.age), "downsize_age")
    _not_in_the_past(choices, "downsize_age", own)
    if amount > facts.home.market * MOST_DOWNSIZE_SHARE:
        choices.refuse("downsize_amount", "downsize_too_much", percent=round(MOST_DOWNSIZE_SHARE * 100))
    return (age - own.age, amount) if age >= own.age else None


def earliest_home_pension_age(facts: Facts, people: tuple[Person, ...]) -> int:
    return people[0].age + min(person.year_at(facts.law["home_pension.start_age"]) for person in people)


def _home_pension(
    facts: Facts, choices: Choices, people: tuple[Person, ...], downsizing: tuple[int, int] | None
) -> tuple[int, float] | None:
    own, planned, home = people[0], facts.household.plan.home_pension, facts.home
    if not choices.take("housing_pension", planned is not None or choices.changes.housing_pension_age is not None):
        return None
    earliest = earliest_home_pension_age(facts, people)
    age = choices.take("housing_pension_age", max(own.retirement_age, earliest), "housing_pension_age")
    year = max(age - own.age, 0)
    if planned and planned.monthly is not None and age == (planned.start_age or age):
        return year, planned.monthly

    field = "housing_pension" if choices.changes.housing_pension else "housing_pension_age"
    _not_in_the_past(choices, "housing_pension_age", own)
    if not home or not home.market:
        choices.refuse(field, "no_home")
        return None
    kept = 1 - downsizing[1] / home.market if downsizing else 1
    others = sum(it.official for it in facts.estates if it.kind == "home" and it is not home)
    if home.official * kept + others > facts.law["home_pension.official_value_limit"]:
        choices.refuse(field, "home_too_dear", limit=facts.law.figure("home_pension.official_value_limit").text)
    elif own.age + year < earliest:
        choices.refuse("housing_pension_age", "home_pension_too_early", age=earliest)
    elif downsizing and downsizing[0] > year:
        choices.refuse("downsize_age", "downsize_after_home_pension")
    younger = min(int(person.ages[year]) for person in people)
    return year, home_pension.monthly_payment(facts.law, younger, round(home.market * kept))
