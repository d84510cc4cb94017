"""A household with one of its forms saved, a row removed, or a list said to be empty or unknown."""

from collections.abc import Iterator, Mapping
from typing import Any

from gotgan.base.errors import BadInput, NotFound, Problem
from gotgan.base.messages import Text
from gotgan.household.checks import parse_household
from gotgan.household.events import KINDS
from gotgan.household.model import Household, Role
from gotgan.household.sources import Stale
from gotgan.importers.merging.edits import name_of
from gotgan.interfaces.web.forms.controls import Fields, filled_in, words
from gotgan.interfaces.web.forms.places import Path, Spot, spot_of, value_at


def shown_at(household: Household, spot: Spot) -> Fields | None:
    """None for the row after a list's last, which is a new one."""
    fields = household.model_dump(mode="json")
    found: Fields | None = value_at(fields, spot.path)
    if found is None:
        owner = spot.path[: max((at + 1 for at, it in enumerate(spot.path[:-1]) if isinstance(it, int)), default=0)]
        if value_at(fields, owner) is None or spot.path[-1] != len(value_at(fields, spot.path[:-1]) or ()):
            raise NotFound(words("no_such_row"))
    return found


def title_of_new(household: Household, spot: Spot) -> Text:
    if spot.path[:-1] == ("members",):
        return words("choice.spouse" if household.members else "choice.self")
    return spot.shape.label


def still_meant(seen: Household, latest: Household, spot: Spot, form: Mapping[str, Any]) -> dict[str, Any]:
    """Of a form that was opened on `seen`, the inputs that were changed. It never undoes a later save."""
    was, now = (value_at(it.model_dump(mode="json"), spot.path) for it in (seen, latest))
    if _rows_above(seen, spot) != _rows_above(latest, spot):
        raise Stale(words("rows_moved"))
    if was is None:
        return dict(form)
    meant = filled_in(spot.shape.controls.values(), form, was)
    changed = [it for it in spot.shape.controls.values() if it.value_in(meant) != it.value_in(was)]
    for control in changed:
        if (value := control.value_in(now)) not in (control.value_in(was), control.value_in(meant)):
            shown = words("unknown") if value is None else control.shown(value)
            raise Stale(control.refusal(words("changed_elsewhere", now=shown)).text)
    return {it.name: form[it.name] for it in changed}


def _rows_above(household: Household, spot: Spot) -> list[object]:
    """What each position in the path stands for: a row, by its name, or the end of its list."""
    fields, named = household.model_dump(mode="json"), list[object]()
    for at, step in enumerate(spot.path):
        if isinstance(step, int):
            rows = value_at(fields, spot.path[:at]) or []
            named.append([name_of(it) for it in rows[: step + 1]])
    return named


def saved(household: Household, spot: Spot, form: Mapping[str, Any]) -> Household:
    fields, before = household.model_dump(mode="json"), shown_at(household, spot)
    row: Fields = dict.fromkeys(spot.shape.nullable) | filled_in(spot.shape.controls.values(), form, before or {})
    if spot.path[:-1] == ("members",):
        if not (row.get("birth_date") or row.get("age")):
            raise BadInput(spot.shape.controls["birth_date"].refusal(words("needed")))
        row.setdefault("role", Role.SPOUSE if household.members else Role.SELF)
        fields["spouse_known"] = row["role"] == Role.SPOUSE or bool(household.members and household.spouse_known)
    if before is None:
        _put(fields, spot.path[:-1], [*(value_at(fields, spot.path[:-1]) or ()), row])
    elif spot.path:
        _put(fields, spot.path, row)
    else:
        fields = row
    if before and spot.path[:-1] in (("properties",), ("loans",)):
        _follow_the_name(fields, str(spot.path[0]), before["name"], row["name"])
    try:
        return parse_household(fields, members_required=False)
    except BadInput as refusal:
        raise BadInput(_at_their_inputs(refusal, spot)) from None


def without_row(household: Household, spot: Spot) -> Household:
    fields = household.model_dump(mode="json")
    if not spot.path or not isinstance(position := spot.path[-1], int) or spot.path[:-1] == ("members",):
        raise NotFound(words("no_such_row"))
    if shown_at(household, spot):
        del value_at(fields, spot.path[:-1])[position]
    return parse_household(fields, members_required=False)


def with_no_rows(household: Household, spot: Spot, *, known: bool) -> Household:
    """An empty list says that there are none, and no list that nobody knows."""
    fields, path = household.model_dump(mode="json"), (*spot.path, *spot.rest.split("."))
    if spot.rest not in spot.shape.lists or spot.rest == "members" or not shown_at(household, spot):
        raise NotFound(words("no_such_row"))
    if not value_at(fields, path):
        _put(fields, path, [] if known else None)
    return parse_household(fields, members_required=False)


def _follow_the_name(fields: Fields, section: str, was: str, now: str) -> None:
    """A loan finds its security by name, and an event its property or loan."""
    naming = [(loan, "secured_on") for loan in fields["loans"] or () if section == "properties"]
    for event in fields["plan"]["events"]:
        naming += [(event, slot.name) for slot in KINDS[event["kind"]].slots() if slot.names == section]
    for row, field in naming:
        if row[field] == was and all(it["name"] != was for it in fields[section]):
            row[field] = now


def _put(fields: Any, path: Path, value: Any) -> None:
    for step in path[:-1]:
        if isinstance(step, str) and fields.get(step) is None:
            fields[step] = {}
        fields = fields[step]
    fields[path[-1]] = value


def _at_their_inputs(refusal: BadInput, form: Spot) -> Iterator[Problem]:
    for problem in refusal.problems:
        spot = spot_of(problem.place.en if problem.place else "")
        yield spot.control.refusal(problem.cause) if spot.path == form.path and spot.control else problem
