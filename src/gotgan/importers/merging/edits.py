"""The difference between two households, as edits that still find their place once the sources have changed.

It works on a household's JSON and knows no field by name, so a new field can be corrected without more code.
"""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from gotgan.base.figures import Record
from gotgan.importers.reading import SECTIONS, Fields

_NAMING_FIELDS = ("role", "month", "id", "name")


class RowKey(Record):
    name: str
    nth: int = 0  # among the rows of that name
    origin: Fields | None = None


class Edit(Record):
    """At a row, `value` None removes it and `was` None adds it."""

    path: tuple[str | RowKey, ...]
    value: Any = None
    was: Any = None
    position: int | None = None  # of an added row

    @property
    def place(self) -> str:
        """As in `members[self].sex`."""
        steps = (f".{step}" if isinstance(step, str) else f"[{_shown(step.name)}]" for step in self.path)
        return "".join(steps).removeprefix(".")

    @property
    def adds_a_row(self) -> bool:
        return self.position is not None


def name_of(row: Fields) -> str:
    """A row that has no name is known by all that it says."""
    name = next((str(row[field]) for field in _NAMING_FIELDS if row.get(field)), None)
    if name is None:
        return json.dumps(row, sort_keys=True, ensure_ascii=False, default=str)
    return f"{name} (spouse)" if row.get("owner") == "spouse" else name


def _shown(name: str) -> str:
    return "…" if name.startswith("{") else name


def edits_between(before: Any, after: Any, path: tuple[str | RowKey, ...] = ()) -> Iterator[Edit]:
    """Where a row came from is no part of what it says, and neither is the order of rows."""
    if before == after:
        return
    if _is_rows(before) and _is_rows(after):
        yield from _row_edits(before or [], after or [], path)
        if not after:
            yield Edit(path=path, value=after, was=[])  # whether no rows means none, or unknown
    elif isinstance(after, dict) and (isinstance(before, dict) or any(it is not None for it in after.values())):
        for field in (field for field in after if field != "origin"):
            yield from edits_between((before or {}).get(field), after[field], (*path, field))
    else:
        yield Edit(path=path, value=after, was=before)


def _is_rows(value: Any) -> bool:
    return value is None or (isinstance(value, list) and all(isinstance(row, dict) for row in value))


def _keys(rows: Sequence[Fields]) -> list[RowKey]:
    names = [name_of(row) for row in rows]
    return [
        RowKey(name=name, nth=names[:at].count(name), origin=rows[at].get("origin")) for at, name in enumerate(names)
    ]


def _says(row: Fields, *but: str) -> Fields:
    return {field: value for field, value in row.items() if field not in ("origin", *but)}


def _row_edits(before: list[Fields], after: list[Fields], path: tuple[str | RowKey, ...]) -> Iterator[Edit]:
    is_section = len(path) == 1 and path[0] in SECTIONS
    unpaired, pairs = dict(enumerate(before)), dict[int, int]()
    renamed = (
        lambda old, new: "name" in old and _says(old, "name", "owner") == _says(new, "name", "owner"),
        lambda old, new: "name" in old and old.get("origin") and old["origin"] == new.get("origin"),
    )
    for same in (
        lambda old, new: name_of(old) == name_of(new) and _says(old) == _says(new),
        lambda old, new: name_of(old) == name_of(new),
        *(renamed if is_section else ()),
    ):
        for position, new in enumerate(after):
            found = None if position in pairs else next((at for at, old in unpaired.items() if same(old, new)), None)
            if found is not None:
                pairs[position] = found
                del unpaired[found]
    keys, new_keys = _keys(before), _keys(after)
    for position, found in pairs.items():
        old, new = before[found], after[position]
        if is_section:
            yield from edits_between(old, new, (*path, keys[found]))
        elif _says(old) != _says(new):
            yield Edit(path=(*path, keys[found]), value=new, was=old)
    for found in reversed(unpaired):  # last, since a removal renumbers the rows after it
        yield Edit(path=(*path, keys[found]), was=before[found])
    for position, new in enumerate(after):
        if position not in pairs:
            yield Edit(path=(*path, new_keys[position]), value=new, position=position)


def find(rows: Sequence[Sequence[Fields]], key: RowKey) -> int | None:
    """Each row comes in every form that it has had: as it is now, and as each source gave it."""
    named = [at for at, forms in enumerate(rows) if any(name_of(form) == key.name for form in forms)]
    from_there = [at for at in named if key.origin and any(form.get("origin") == key.origin for form in rows[at])]
    return from_there[0] if len(from_there) == 1 else named[key.nth] if key.nth < len(named) else None


def value_at(value: Any, path: Sequence[str | RowKey]) -> Any:
    for step in path:
        if isinstance(step, str):
            value = (value or {}).get(step)
        else:
            found = find([[row] for row in value or ()], step)
            value = None if found is None else value[found]
    return value


def edited(value: Any, path: Sequence[str | RowKey], edit: Edit) -> Any:
    """A copy with the edit made at `path`. It is left as it is if the row is gone, or an added one is there."""
    if not path:
        return value if edit.was == [] and value else edit.value
    step, *rest = path
    if isinstance(step, str):
        inner = edited((value or {}).get(step), rest, edit)
        return value if value is None and inner is None else (value or {}) | {step: inner}
    rows = list(value or ())
    found = find([[row] for row in rows], step)
    if found is not None and not edit.adds_a_row:
        rows[found : found + 1] = [] if edit.value is None else [edit.value]
    elif found is None and edit.position is not None:
        rows.insert(edit.position, edit.value)
    return rows if rows or value is not None else None
