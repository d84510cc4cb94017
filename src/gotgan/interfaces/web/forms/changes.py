"""What a correction changed, in the words of the form that it could have been made in."""

from typing import Any, NamedTuple

from gotgan.base.messages import Text
from gotgan.household.events import KINDS
from gotgan.importers.report import Change
from gotgan.interfaces.web.forms.controls import Control, Fields, words
from gotgan.interfaces.web.forms.places import Spot, label_of, spot_of
from gotgan.interfaces.web.forms.shapes import event_controls


class Worded(NamedTuple):
    what: Text
    was: Text | None  # None for a row that was added
    now: Text


def in_words(change: Change) -> Worded:
    spot = spot_of(change.place)
    what = label_of(change.place, None) or Text.verbatim(change.place)
    if isinstance(change.value, list) and not spot.control:
        return Worded(what, None, words("nothing"))
    if change.value is None and change.was == [] and not spot.control:
        return Worded(what, None, words("unknown"))
    was, now = change.was, change.value
    if isinstance(was, dict) and isinstance(now, dict):  # a row that is kept whole: only what differs
        differing = [name for name in now if now[name] != was.get(name)]
        was, now = ({name: it.get(name) for name in ("kind", *differing)} for it in (was, now))
    elif not spot.rest:  # `what` names the row already
        was, now = (it | {"name": None, "month": None} if isinstance(it, dict) else it for it in (was, now))
    is_removed = now is None and isinstance(was, dict) and not spot.control
    before = None if was in (None, []) and not spot.control else _shown(spot, was)
    return Worded(what, before, words("removed") if is_removed else _shown(spot, now))


def _shown(spot: Spot, value: Any) -> Text:
    if value is None:
        return words("unknown")
    if spot.rest.startswith("events") and isinstance(value, dict):
        kind = KINDS[value.get("kind") or "sum"]
        return Text.join(": ", [kind.label(), _stated(event_controls(kind), value)])
    if isinstance(value, dict):
        for step in reversed(spot.rest.split(".") if spot.rest else ()):
            value = {step: value}
        return _stated(tuple(spot.shape.controls.values()), value)
    if spot.control:
        return spot.control.shown(value)
    return words("yes" if value else "no") if isinstance(value, bool) else Text.verbatim(str(value))


def _stated(controls: tuple[Control, ...], row: Fields) -> Text:
    given = ((it, it.value_in(row)) for it in controls)
    return Text.join(
        ", ", (Text.join(" ", [it.label, it.shown(value)]) for it, value in given if value not in (None, it.default))
    )
