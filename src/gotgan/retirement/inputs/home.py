"""The two ways to spend a home. A move comes first, and 주택연금 is paid on what is left, so nothing counts twice."""

from collections.abc import Sequence
from typing import NamedTuple

from gotgan.base.figures import Unit
from gotgan.household.plan import HomePension
from gotgan.law import home_pension
from gotgan.retirement.inputs.choices import Choices
from gotgan.retirement.inputs.facts import Facts
from gotgan.retirement.inputs.people import Person

DOWNSIZE_SHARE, MOST_DOWNSIZE_SHARE = 0.3, 0.9


class Move(NamedTuple):
    year: int
    released: int
    kept: float  # the share of the home's value


class Pledge(NamedTuple):
    """주택연금."""

    year: int
    monthly: float
    paid_before: float  # before the plan begins


def earliest_pledge_age(facts: Facts, people: Sequence[Person]) -> int:
    return people[0].age + min(person.year_at(facts.law["home_pension.start_age"]) for person in people)


def already_pledged(facts: Facts, people: Sequence[Person]) -> bool:
    """As with any pension, an amount with no start age is being paid now."""
    planned, age = facts.household.plan.home_pension or HomePension(), people[0].age
    if planned.start_age is not None:
        return planned.start_age < age
    return planned.monthly is not None and earliest_pledge_age(facts, people) == age


def resolve_home(facts: Facts, choices: Choices, people: Sequence[Person]) -> tuple[Move | None, Pledge | None]:
    planned = facts.household.plan.home_pension
    pledges = choices.take("housing_pension", planned is not None or choices.changes.housing_pension_age is not None)
    move = _move(facts, choices, people[0], choices.stated("housing_pension_age") if pledges else None)
    if already_pledged(facts, people):
        return None, _being_paid(facts, choices, people, move)
    return move, _pledge(facts, choices, people, move) if pledges else None


def _move(facts: Facts, choices: Choices, own: Person, pledge_age: int | None) -> Move | None:
    given = [field for field in ("downsize", "downsize_amount", "downsize_age") if choices.stated(field) is not None]
    if not choices.take("downsize", bool(given)) or choices.stated("downsize_amount") == 0:
        return None
    if not facts.home:
        choices.refuse(given[0], "no_home")
        return None
    usual_age = max(min(own.retirement_age, pledge_age or own.retirement_age), own.age)
    amount = choices.take("downsize_amount", round(facts.home.market * DOWNSIZE_SHARE), "downsize_amount")
    age = choices.take("downsize_age", usual_age, "downsize_age")
    choices.not_before("downsize_age", own.age)
    if age < own.age:  # the plan's own move is already in the balances
        if not (choices.changes.downsize or choices.changes.downsize_amount):
            return None
        age = choices.values["downsize_age"] = usual_age
    if amount > facts.home.market * MOST_DOWNSIZE_SHARE:
        choices.refuse("downsize_amount", "downsize_too_much", percent=round(MOST_DOWNSIZE_SHARE * 100))
        return None
    choices.assume("plan.downsizing", "smaller_home", left=(facts.home.market - amount, Unit.WON))
    return Move(age - own.age, amount, 1 - amount / facts.home.market)


def _being_paid(facts: Facts, choices: Choices, people: Sequence[Person], move: Move | None) -> Pledge | None:
    """Leaving it means repaying all that it has paid, with interest, which is not modelled."""
    planned, own = facts.household.plan.home_pension or HomePension(), people[0]
    age = planned.start_age or own.age
    if move:
        choices.refuse("downsize" if choices.changes.downsize else "downsize_amount", "home_pledged")
    elif not choices.values["housing_pension"]:
        choices.refuse("housing_pension", "home_pledged")
    elif choices.take("housing_pension_age", age) != age:
        choices.refuse("housing_pension_age", "home_pledged")
    years_paid = own.age - age
    if (monthly := planned.monthly) is None:
        if not facts.home:
            choices.refuse("housing_pension_age", "no_home")
            return None
        younger_then = min(person.age for person in people) - years_paid
        monthly = home_pension.monthly_payment(facts.law, younger_then, facts.home.market)
        choices.assume("plan.home_pension.monthly", "home_pension_paid", ask=True, paid=(monthly, Unit.WON_PER_MONTH))
    return Pledge(0, monthly, 12 * monthly * years_paid)


def _pledge(facts: Facts, choices: Choices, people: Sequence[Person], move: Move | None) -> Pledge | None:
    own, planned, home = people[0], facts.household.plan.home_pension, facts.home
    earliest, kept = earliest_pledge_age(facts, people), move.kept if move else 1
    usual_age = max(own.retirement_age, earliest, own.age + move.year if move else 0)
    age = choices.take("housing_pension_age", usual_age, "housing_pension_age")
    choices.not_before("housing_pension_age", own.age)
    year = max(age - own.age, 0)
    if own.age + year < earliest:
        choices.refuse("housing_pension_age", "home_pension_too_early", age=earliest)
    elif move and move.year > year:
        choices.refuse("downsize_age", "downsize_after_home_pension")
    if facts.loans.mortgage_owed[year]:
        choices.assume("plan.home_pension", "mortgage_beside")

    if planned and planned.monthly is not None and age == (planned.start_age or usual_age):
        if move:
            choices.assume("plan.home_pension.monthly", "quote_scaled", share=(kept, Unit.RATE))
        return Pledge(year, planned.monthly * kept, 0)
    field = "housing_pension" if choices.changes.housing_pension else "housing_pension_age"
    if not home:
        choices.refuse(field, "no_home")
        return None
    others = sum(it.official for it in facts.estates if it.kind == "home" and it is not home)
    if home.official * kept + others > facts.law["home_pension.official_value_limit"]:
        choices.refuse(field, "home_too_dear", limit=facts.law.figure("home_pension.official_value_limit").text)
    younger = min(int(person.ages[year]) for person in people)
    if younger > (oldest := facts.law["home_pension.payments"][-1][0]):
        choices.assume("plan.home_pension.monthly", "past_the_table", age=(oldest, Unit.AGE))
    return Pledge(year, home_pension.monthly_payment(facts.law, younger, round(home.market * kept)), 0)
