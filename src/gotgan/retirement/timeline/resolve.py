"""The plan's events and a scenario's, as one list. The fields that stand for events become events here."""

from collections.abc import Iterator, Sequence
from typing import Literal

from gotgan.base.figures import Source
from gotgan.household.events import Event, ids_of
from gotgan.household.events.event import Who
from gotgan.household.events.kinds.care import Care
from gotgan.household.events.kinds.downsize import Downsize
from gotgan.household.events.kinds.home_pension import HomePension
from gotgan.household.events.kinds.income import Income
from gotgan.household.events.kinds.sum import Sum
from gotgan.household.timeline.postings import Planned
from gotgan.retirement.inputs.careers import Career
from gotgan.retirement.inputs.choices import Choices
from gotgan.retirement.inputs.facts import Facts

DOWNSIZE_SHARE = 0.3
CARE_MONTHLY, CARE_YEARS = 2_500_000, 3
WORK_UNTIL_AGE, YEARS_OF_LATER_WORK = 70, 5

_PLAN = Source.row("plan")
_HOME_FIELDS = {
    "home_pension": ("housing_pension", "housing_pension_age"),
    "downsize": ("downsize", "downsize_amount", "downsize_age"),
}


def resolve_events(facts: Facts, choices: Choices, careers: Sequence[Career]) -> tuple[Planned, ...]:
    changes = choices.changes
    planned = [Planned(it, f"plan.events[{n}]", _PLAN) for n, it in enumerate(facts.household.plan.events)]
    asked = [
        Planned(it, f"events[{n}]", Source.stated(f"changes.events[{n}]"), asked=True)
        for n, it in enumerate(changes.events)
    ]
    standing = [*planned, *_fields_as_events(facts, choices, careers)]
    known = [it.event.id for it in standing]
    if changes.without or changes.events:
        known[: len(planned)] = ids_of(facts.household.plan.events)
    for position, left_out in enumerate(changes.without):
        if left_out not in known:
            choices.reject(f"without[{position}]", "no_such_event", id=left_out)
    gone = {*changes.without, *(it.id for it in changes.events)} - {None}
    # A what-if on the home replaces whichever way the plan had of doing the same.
    spoken_for = {
        kind: any(getattr(changes, field) is not None for field in fields)
        or any(it.kind == kind for it in changes.events)
        for kind, fields in _HOME_FIELDS.items()
    }
    kept = [
        it
        for it, its_id in zip(standing, known, strict=True)
        if its_id not in gone and not (spoken_for.get(it.event.kind) and it in planned and _is_ahead(it.event, facts))
    ]
    return (*kept, *asked)


def _is_ahead(event: Event, facts: Facts) -> bool:
    age = int(facts.ages.get(event.who, facts.ages["self"])[0])
    return (event.age or age) >= age and (event.year or facts.on.year) >= facts.on.year


def earliest_pledge_age(facts: Facts, people: Sequence[Career]) -> int:
    return people[0].age + min(person.year_at(facts.law["home_pension.start_age"]) for person in people)


def already_pledged(facts: Facts, people: Sequence[Career]) -> bool:
    """As with any pension, an amount with no start age is being paid now."""
    plan, age = facts.household.plan, people[0].age
    if any(it.kind == "home_pension" and not _is_ahead(it, facts) for it in plan.events):
        return True
    if plan.home_pension is None or plan.home_pension.start_age is not None:
        return bool(plan.home_pension and (plan.home_pension.start_age or 0) < age)
    return plan.home_pension.monthly is not None and earliest_pledge_age(facts, people) == age


def _fields_as_events(facts: Facts, choices: Choices, careers: Sequence[Career]) -> Iterator[Planned]:
    """`lump_sum`, `care_*`, `post_retirement_*`, `downsize*` and `housing_pension*`. Nothing after this knows them."""
    own = careers[0]
    if amount := choices.take("lump_sum", 0):
        age = choices.take("lump_sum_age", own.age, "lump_sum_age")
        yield _from(choices, Sum.model_construct(id="lump_sum", amount=amount, age=age), "lump_sum_age", "lump_sum")
    yield from _care(choices)
    for career in careers:
        yield from _later_work(choices, career)
    yield from _home(facts, choices, careers)


def _from(choices: Choices, event: Event, *fields: str, begun: bool = False) -> Planned:
    """A problem is laid at the first of the fields that a what-if gave."""
    given = [it for it in fields if getattr(choices.changes, it) is not None]
    field = given[0] if given else next((it for it in fields if choices.stated(it) is not None), fields[0])
    asked = fields[0] in given  # which is the field that says when
    return Planned(event, choices.place_of(field), choices.source(field), asked, begun)


def _care(choices: Choices) -> Iterator[Planned]:
    fields, plan = ("care_age", "care_monthly", "care_years"), choices.household.plan
    if not (plan.care or any(choices.stated(field) is not None for field in fields)):
        if all(it.kind != "care" for it in (*plan.events, *choices.changes.events)):
            choices.assume("plan.care", "no_care")
        return
    monthly = choices.take("care_monthly", CARE_MONTHLY, "care_monthly")
    years = choices.take("care_years", CARE_YEARS, "care_years")
    if (age := choices.stated("care_age")) is None:
        choices.assume("plan.care.start_age", "care_at_the_end")
    else:
        choices.take("care_age", age)
    if monthly and years:
        at: Literal["end_of_life"] | None = "end_of_life" if age is None else None
        yield _from(choices, Care.model_construct(id="care", monthly=monthly, years=years, age=age, at=at), *fields)


def _later_work(choices: Choices, career: Career) -> Iterator[Planned]:
    income_field, end_field = f"{career.prefix}post_retirement_income", f"{career.prefix}post_retirement_until_age"
    from_age = max(career.retirement_age, career.age)
    if (changed := getattr(choices.changes, end_field)) and changed <= from_age:
        choices.refuse(end_field, "must_be_over", age=from_age)
    if monthly := choices.take(income_field, 0):
        until_age = choices.take(end_field, max(WORK_UNTIL_AGE, from_age + YEARS_OF_LATER_WORK), "later_work")
        if until_age > from_age:
            who: Who = "spouse" if career.prefix else "self"
            job = Income.model_construct(
                id=income_field, who=who, monthly=monthly, at="retirement", until_age=until_age
            )
            begun = not career.earns and getattr(choices.changes, income_field) is None
            yield _from(choices, job, income_field, begun=begun)


def _home(facts: Facts, choices: Choices, careers: Sequence[Career]) -> Iterator[Planned]:
    """A move comes first, and 주택연금 is paid on what is left, so nothing counts twice."""
    own, planned, changes = careers[0], facts.household.plan.home_pension, choices.changes
    pledges = choices.take("housing_pension", planned is not None or changes.housing_pension_age is not None)
    move = _move(facts, choices, own, choices.stated("housing_pension_age") if pledges else None)
    yield from filter(None, [move])
    fields = ("housing_pension_age", "housing_pension")
    if already_pledged(facts, careers):
        age = (planned and planned.start_age) or own.age
        if changes.housing_pension is False and not move:
            choices.refuse("housing_pension", "home_pledged")
        elif changes.housing_pension_age not in (None, age):
            choices.refuse("housing_pension_age", "home_pledged")
        if planned:
            choices.values["housing_pension_age"] = age
            paid = HomePension.model_construct(id="housing_pension", age=age, monthly=planned.monthly)
            yield Planned(paid, "plan.home_pension", _PLAN, begun=True)
    elif pledges and not any(it.kind == "home_pension" for it in changes.events):
        usual_age = max(own.retirement_age, earliest_pledge_age(facts, careers), (move and move.event.age) or 0)
        age = choices.take("housing_pension_age", usual_age, "housing_pension_age")
        if move and (move.event.age or 0) > age:
            choices.refuse("downsize_age", "downsize_after_home_pension")
        else:
            quote = planned.monthly if planned and age == (planned.start_age or usual_age) else None
            yield _from(choices, HomePension.model_construct(id="housing_pension", age=age, monthly=quote), *fields)


def _move(facts: Facts, choices: Choices, own: Career, pledge_age: int | None) -> Planned | None:
    fields, changes = ("downsize_age", "downsize_amount", "downsize"), choices.changes
    given = [field for field in fields if choices.stated(field) is not None]
    if not choices.take("downsize", bool(given)) or choices.stated("downsize_amount") == 0:
        return None
    if not facts.home and choices.stated("downsize_amount") is None:
        choices.refuse(given[-1], "no_home")
        return None
    usual_age = max(min(own.retirement_age, pledge_age or own.retirement_age), own.age)
    usual_amount = round(facts.home.market * DOWNSIZE_SHARE) if facts.home else 0
    amount = choices.take("downsize_amount", usual_amount, "downsize_amount")
    age = choices.take("downsize_age", usual_age, "downsize_age")
    if age < own.age and changes.downsize_age is None:  # the plan's own move is already in the balances
        if not (changes.downsize or changes.downsize_amount):
            return None
        age = choices.values["downsize_age"] = usual_age
    move = _from(choices, Downsize.model_construct(id="downsize", amount=amount, age=age), *fields)
    return move if age < own.age or changes.downsize_amount is None else move._replace(place="downsize_amount")
