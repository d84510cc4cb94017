"""The form for an event, and moving one. Each answers with the address's new query."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any

from fastapi import Form, Query, Response
from fastapi.responses import PlainTextResponse

from gotgan.advice.scenarios.adopting import with_event
from gotgan.app.importers import sources
from gotgan.app.retirement import planner
from gotgan.base.errors import BadInput, NotFound, Problem
from gotgan.base.messages import Language, Text
from gotgan.base.validation import parse
from gotgan.household.events import KINDS, Event
from gotgan.household.events.event import ENDS, STARTS
from gotgan.interfaces.web.changing import OnScreen, changed
from gotgan.interfaces.web.desk import Desk, Workspace, words
from gotgan.interfaces.web.forms.controls import Control, Kind, filled_in
from gotgan.interfaces.web.forms.shapes import event_controls
from gotgan.interfaces.web.visit import Typed, pages

router = pages("/console/customers/{customer_id}/timeline")

_Id = Annotated[str | None, Query(max_length=128)]

# A forgotten minus sign would turn a wedding into a windfall, so the form asks which way a sum goes.
_WAY = Control(
    "way", words("event.way"), Kind.CHOICE, required=True, choices={it: words(f"event.{it}") for it in ("out", "in")}
)


@router.get("/form")
def form(desk: Desk, kind: str | None = None, event: _Id = None) -> Response:
    entry = desk.timeline.entry(event) if event else None
    of_kind = _kind(entry.event.kind if entry else kind)
    controls = _controls(desk, of_kind)
    return desk.fragment(
        "_event_form.html",
        kind=of_kind,
        entry=entry,
        controls=controls,
        values=_as_typed(entry.event) if entry else {},
        names={it.name: desk.timeline.names(it.names) for it in controls if it.names},
    )


@router.post("/put")
def put(desk: Desk, typed: Typed, kind: str, event: _Id = None) -> Response:
    return PlainTextResponse(desk.query(desk.timeline.put(_read(desk, typed, kind, event))))


@router.post("/move")
def move(desk: Desk, event: Annotated[str, Form(max_length=128)], age: Annotated[int, Form(ge=0, le=150)]) -> Response:
    return PlainTextResponse(desk.query(desk.timeline.moved(event, age)))


@router.post("/record")
def record(desk: Desk, typed: Typed, version: OnScreen, kind: str, event: _Id = None) -> Response:
    """Straight into the plan, which is the only place for an event that has passed."""
    return _in_the_plan(desk, version, event, _read(desk, typed, kind, event))


@router.post("/strike")
def strike(desk: Desk, version: OnScreen, event: Annotated[str, Query(max_length=128)]) -> Response:
    return _in_the_plan(desk, version, desk.timeline.entry(event).id, None)


def _in_the_plan(desk: Workspace, seen: int, event_id: str | None, event: Event | None) -> Response:
    app = desk.visit.app
    saved = sources(app).correct(desk.customer_id, with_event(planner(app), desk.study, event_id, event), based_on=seen)
    sketch = desk.timeline.as_planned(event_id) if event_id else desk.timeline.sketch
    return changed(desk.visit, "/retirement", "recorded", saved, seen, scenario=sketch.changes, off=sketch.switched_off)


def _kind(name: str | None) -> type[Event]:
    if name not in KINDS:
        raise NotFound(words("event.no_kind"))
    return KINDS[name]


def _controls(desk: Workspace, kind: type[Event]) -> list[Control]:
    """What it is, when it starts and when it ends."""
    groups = dict.fromkeys(STARTS, words("event.starts")) | dict.fromkeys(ENDS, words("event.ends"))
    controls = [_WAY] if kind is KINDS["sum"] else []
    for control in event_controls(kind):
        if control.name == "name":
            needed = kind is KINDS["borrow"]  # by which a later event repays it
            controls.append(replace(control, group=None, label=words("event.name"), required=needed))
        elif control.name != "who" or desk.study.spouse_age is not None:
            controls.append(replace(control, group=control.group and groups.get(control.name)))
    return controls


def _as_typed(event: Event) -> dict[str, Any]:
    fields = event.model_dump(mode="json")
    if event.kind == "sum":
        fields |= {"way": "out" if fields["amount"] < 0 else "in", "amount": abs(fields["amount"])}
    return fields


def _read(desk: Workspace, typed: Typed, kind: str, event_id: str | None) -> Event:
    of_kind = _kind(kind)
    controls = _controls(desk, of_kind)
    fields = filled_in(controls, typed, _as_typed(desk.timeline.entry(event_id).event) if event_id else {})
    if way := fields.pop("way", None):
        fields["amount"] = abs(fields["amount"]) * (-1 if way == "out" else 1)
    try:
        return parse(of_kind, fields)
    except BadInput as refusal:
        raise BadInput(_at_their_inputs(refusal, {it.name: it for it in controls})) from None


def _at_their_inputs(refusal: BadInput, controls: dict[str, Control]) -> Iterator[Problem]:
    """A rule over several fields lists them by name."""
    name = "(?:" + "|".join(map(re.escape, controls)) + ")"
    listed = re.compile(rf"\b{name}(?:, {name})+\b|(?<=one of ){name}$|^{name}(?= 중)")

    def labelled(cause: Text, language: Language) -> str:
        return listed.sub(
            lambda it: ", ".join(controls[one].label[language] for one in it[0].split(", ")), cause[language]
        )

    for problem in refusal.problems:
        cause = Text(labelled(problem.cause, Language.KO), labelled(problem.cause, Language.EN))
        control = controls.get(problem.place.en) if problem.place else None
        yield control.refusal(cause) if control else Problem(cause)
