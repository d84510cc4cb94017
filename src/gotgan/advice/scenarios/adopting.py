"""The household whose own plan is a scenario."""

from gotgan.advice.scenarios.places import Fields, member_of, put, put_deferrals
from gotgan.advice.scenarios.timeline import FIELD_EVENTS, by_id, dated, fields_of, in_words
from gotgan.base.errors import BadInput, Problem
from gotgan.base.figures import Figure, Source
from gotgan.base.messages import Catalog, Text
from gotgan.household.checks import parse_household
from gotgan.household.events import Event, ids_of
from gotgan.household.model import Household
from gotgan.retirement.changes import NO_CHANGES, WHAT_IFS, Changes, figure, label
from gotgan.retirement.inputs.situation import Situation, premiums_ended_by_retirement
from gotgan.retirement.planner import Planner, Study

_text = Catalog(__file__)

_OF_EVENTS = {field for event_id in FIELD_EVENTS for field in fields_of(event_id)}
_HOME = ("downsize", "housing_pension")
_OF_PENSIONS = {it for it in WHAT_IFS if it.endswith(("pension_monthly", "pension_start_age"))}
_NOTICEABLE = 1_000  # won a month


def adopted(planner: Planner, study: Study, changes: Changes) -> Household:
    if mishaps := [it for it in changes.what_ifs() if it not in _OF_EVENTS and not WHAT_IFS[it].place]:
        raise BadInput(Problem(_text("no_plan_of_a_mishap"), label(it)) for it in mishaps)
    if problems := study.problems(changes):
        raise BadInput(Problem(in_words(it)) for it in problems)
    meant, fields = study.project(changes).situation, study.household.model_dump(mode="json")
    put_deferrals(fields, meant)
    for name, value in changes.what_ifs().items():
        if name not in _OF_EVENTS:
            put(fields, WHAT_IFS[name].place or "", value)
    if changes.stock_share is not None:
        put(fields, "plan.allocation.bonds", meant.uncertainty.mix.bonds)
        if fields["plan"]["return_rate"] is not None:
            fields["plan"]["return_rate"] = meant["return_rate"]
    _write_events(fields, meant, changes)
    if changes.retirement_age or changes.spouse_retirement_age:
        _follow_retirement(fields, meant, planner.study(parse_household(fields), study.on).project().situation)
    _keep_the_budget(fields, study, changes, planner.study(parse_household(fields), study.on))
    return parse_household(fields)


def knock_on(study: Study, changes: Changes, adopting: Study) -> list[tuple[Text, Figure, Figure]]:
    """The amounts that adopting rewrites though the scenario does not name them: each one's label, before and after."""
    was, now = (it.situation(it_changes).choices for it, it_changes in ((study, changes), (adopting, NO_CHANGES)))
    moved = ((it, was.stated(it), now.stated(it)) for it in WHAT_IFS if it not in _OF_EVENTS)
    return [
        (label(it), figure(it, before, was.source(it)), figure(it, after, Source.computed("scenario")))
        for it, before, after in moved
        if None not in (before, after) and before != after
    ]


def with_event(planner: Planner, study: Study, event_id: str | None, event: Event | None) -> Household:
    """Adds, replaces or removes one of the plan's own events, which unlike a scenario's may have passed."""
    fields = study.household.model_dump(mode="json")
    own = [
        it
        for its_id, it in zip(ids_of(study.household.plan.events), fields["plan"]["events"], strict=True)
        if its_id != event_id
    ]
    if event_id in FIELD_EVENTS:
        _clear(fields, event_id)
    fields["plan"]["events"] = own + [
        dated(it, study.situation()).model_dump(mode="json") for it in filter(None, [event])
    ]
    household, known = parse_household(fields), {it.cause for it in study.problems(NO_CHANGES)}
    if new := [it for it in planner.study(household, study.on).problems(NO_CHANGES) if it.cause not in known]:
        raise BadInput(Problem(it.cause) for it in new)
    return household


def _write_events(fields: Fields, meant: Situation, changes: Changes) -> None:
    """A field that stands for an event gives way to that event, once the scenario has touched it."""
    named = {*changes.without, *(it.id for it in changes.events)}
    named |= {"housing_pension" for it in changes.events if it.kind == "home_pension"}
    touched = {it for it in FIELD_EVENTS if it in named or changes.what_ifs().keys() & fields_of(it)}
    if touched & set(_HOME):  # the age of either may follow from the other's
        touched |= set(_HOME)
    events = by_id(meant)
    touched -= {its_id for its_id, it in events.items() if it.begun}
    for event_id in touched:
        _clear(fields, event_id)
    fields["plan"]["events"] = [
        (it.event if it.place.startswith("plan.events") else dated(it.event, meant)).model_dump(mode="json")
        for its_id, it in events.items()
        if "events[" in it.place or its_id in touched
    ]


def _follow_retirement(fields: Fields, meant: Situation, written: Situation) -> None:
    """A stated severance or pension is that of the planned retirement, and moves as in the scenario."""
    if len({premiums_ended_by_retirement(it.facts, it.own) for it in (meant, written)}) > 1:
        fields["plan"]["monthly_expense_age"] = meant.own.planned_retirement_age  # so that it keeps its meaning
    for should, does in zip(meant.people, written.people, strict=True):
        member = member_of(fields, should.role)
        severance, pension = member["severance"] or {}, member["national_pension"] or {}
        if severance.get("amount") and does.severance:
            severance["amount"] = round(severance["amount"] * should.severance / does.severance)
        elif should.severance and not does.severance:  # none is worked out for somebody who has left
            member["severance"] = severance | {"amount": round(should.severance)}
        if pension.get("expected_monthly"):
            pension["expected_monthly"] += round(should.pension.monthly - does.pension.monthly)
            if pension["insured_years"]:
                pension["insured_years"] += round((should.pension.months - does.pension.months) / 12)
        for row, stream in zip(member["other_pensions"] or (), should.member.other_pensions or (), strict=True):
            paid = [
                next((amounts.max() for who, of, _, amounts in it.streams if who is person and of == stream), 0)
                for it, person in ((meant, should), (written, does))
            ]
            if stream.kind == "occupational" and all(paid):
                row["monthly"] = round(row["monthly"] * paid[0] / paid[1])


def _keep_the_budget(fields: Fields, study: Study, changes: Changes, written: Study) -> None:
    """A plan at work lives on what today's income leaves after the saving, so the saving follows a new income."""
    was, now = ([it for it in each.people if it.earns] for each in (study.situation(changes), written.situation()))
    one_leaves, unstated = len(now) < len(was), [it for it in was if it.member.gross_monthly_income is None]
    if not now or not (one_leaves or (changes.what_ifs().keys() & _OF_PENSIONS and not unstated)):
        return
    if unstated:  # the other would be taken to earn all that the records show
        rows = (fields["members"].index(member_of(fields, it.role)) for it in unstated)
        raise BadInput(Problem(_text("whose_pay"), Text.verbatim(f"members[{it}].gross_monthly_income")) for it in rows)
    more_spent = round((study.years(changes)[0].spending - written.years()[0].spending) / 12)
    if (saving := written.values()["monthly_saving"] - more_spent) < 0:  # which a plan cannot say
        if one_leaves:
            raise BadInput(_text("one_income"))
    elif abs(more_spent) >= _NOTICEABLE:
        fields["plan"]["monthly_saving"] = saving


def _clear(fields: Fields, event_id: str) -> None:
    if place := next(filter(None, (WHAT_IFS[it].place for it in fields_of(event_id))), None):
        put(fields, place.rpartition(".")[0], None)
