"""An operator's newer values, checked and merged into the shipped parameters date by date."""

import tomllib
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any

from pydantic import Field

from gotgan.base.errors import BadInput, Problem
from gotgan.base.figures import Phrasebook, Unit
from gotgan.base.files import read_up_to, text_of
from gotgan.base.messages import Text
from gotgan.base.validation import Day, Input, Name, parse
from gotgan.law.parameter import Parameter

_say = Phrasebook(__file__)

_OVERLAY_MEGABYTES = 1
_LIKELY_A_SLIP = 10  # times the last amount, or that fraction of it


class _Overlay(Input):
    source: Name | None = None
    known_until: Day | None = None
    values: dict[Day, Any] = Field(min_length=1)


def overlaid(parameters: dict[str, Parameter], folder: Path) -> dict[str, Parameter]:
    if not folder.is_dir():
        raise BadInput(Problem(_say.text("no_folder"), file=str(folder)))
    merged = dict(parameters)
    if problems := [it.in_file(str(file)) for file in toml_files(folder) for it in _merge_file(merged, file)]:
        raise BadInput(problems)
    return merged


def toml_files(folder: Path) -> list[Path]:
    return sorted(it for it in folder.iterdir() if it.suffix.lower() == ".toml" and not it.name.startswith("."))


def entries_of(tables: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for group, entries in tables.items():
        for name, entry in entries.items() if isinstance(entries, dict) else [("", None)]:
            yield f"{group}.{name}".rstrip("."), entry


def _merge_file(parameters: dict[str, Parameter], file: Path) -> Iterator[Problem]:
    """Puts an overlay's entries into `parameters`, and yields what is wrong with them."""
    try:
        entries = list(entries_of(tomllib.loads(text_of(read_up_to(file, _OVERLAY_MEGABYTES)))))
    except BadInput as error:
        yield from error.problems
    except (ValueError, RecursionError) as error:
        yield Problem(_say.text("unreadable", reason=str(error)))
    else:
        if not entries:
            yield Problem(_say.text("no_values"))
        for name, entry in entries:
            yield from _merge(parameters, name, entry)


def _merge(parameters: dict[str, Parameter], name: str, entry: Any) -> Iterator[Problem]:
    if name not in parameters or not isinstance(entry, dict):
        yield Problem(_say.text("unknown_parameter"), Text.verbatim(name))
        return
    try:
        old, new = parameters[name], parse(_Overlay, entry)
    except BadInput as error:
        yield from (
            Problem(it.cause, Text.join(".", [Text.verbatim(name), it.place or it.cause])) for it in error.problems
        )
        return
    added, last = {day: it for day, it in new.values.items() if it != old.values.get(day)}, old.values[max(old.values)]
    if faults := {day: fault for day, value in added.items() if (fault := _fault(value, last, old.unit))}:
        for day, fault in faults.items():
            yield Problem(_say.text(fault, example=str(last)[:60]), Text.verbatim(f"{name}.values.{day}"))
        return
    year_end = date(max(new.values).year, 12, 31)
    source = Text.verbatim(new.source) if new.source else old.source
    update = {
        "values": old.values | added,
        "overlaid": old.overlaid | dict.fromkeys(added, source),
        "known_until": new.known_until or (old.known_until and max(old.known_until, year_end)),
    }
    parameters[name] = old.model_copy(update=update)


def _fault(value: Any, last: Any, unit: str) -> str | None:
    if not _fits(value, last, unit):
        return "wrong_shape"
    in_won = unit in (Unit.WON, Unit.WON_EXACT) and last
    return "wrong_unit" if in_won and not last / _LIKELY_A_SLIP < value < last * _LIKELY_A_SLIP else None


def _fits(value: Any, example: Any, unit: str) -> bool:
    if not isinstance(example, list):
        whole = unit in (Unit.AGE, Unit.YEARS, Unit.MONTHS, Unit.YEAR)
        highest = 1 if unit == Unit.RATE else 10**15
        return type(value) in ((int,) if whole else (int, float)) and 0 <= value <= highest
    if not isinstance(value, list) or not value or not all(_fits(row, example[0], unit) for row in value):
        return False
    if not isinstance(example[0], list):
        return len(value) == len(example)
    columns = zip(zip(*value, strict=True), zip(*example, strict=True), strict=True)
    return value == sorted(value) and all(max(new) <= 1 or max(old) > 1 for new, old in columns)  # rates stay rates
