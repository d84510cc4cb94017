"""Readings as a source stores them, and back. Fields go by their types, so a reader's new field is kept unlisted."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, fields
from datetime import date
from functools import cache
from itertools import groupby, repeat
from operator import attrgetter
from typing import Any, get_type_hints

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from gotgan.household.pages import Columns, Leaf, Pages, ReadPages, columns_of
from gotgan.importers.reading import Entry, Fields, Reading

_FEWEST_ROWS, _MOST_ROWS = 16, 5_000  # in a page
_ENTRY = {field.name: field.default for field in fields(Entry)}
_GIVEN = ("counts_as", "basis", "counted_on", "parts")  # to a row by merging
_CHANGED, _PRICED = ("purpose", "description"), ("amount", "priced_by")  # by merging: in any row, and in a foreign one
_AS_READ = [name for name in _ENTRY if name not in _GIVEN]
# The file's report has the first three, and its source the others.
_KEPT_ELSEWHERE = ("skipped", "checks", "warnings", "file", "given", "given_on", "entries", "facts")
_KEPT = {name: kind for name, kind in get_type_hints(Reading).items() if name not in _KEPT_ELSEWHERE}


@dataclass(frozen=True)
class _Page:
    digest: str
    columns: Columns  # as stored, whatever merging has done to the entries
    entries: list[Entry]


class Shelf:
    """The pages of the readings in one merge."""

    def __init__(self, read: ReadPages) -> None:
        self.new = Pages()
        self._read = read
        self._pages: dict[Reading, list[_Page]] = {}

    def put(self, reading: Reading) -> Fields:
        """What its source must store to have it back."""
        pages = self._pages[reading] = []
        for entries in _by_month(reading.entries):
            columns = _columns(entries, _AS_READ)
            pages.append(_Page(self.new.add_rows(columns), columns, entries))
        kept = {name: getattr(reading, name) for name in _KEPT} | {"holders": sorted(reading.holders)}
        rows = [(page.digest, page.columns["row"][0]) for page in pages]
        facts = _with_days_marked(reading.facts)
        reading.facts = _with_days(facts)  # so that this merge sees just what the next will
        stored: Fields = to_jsonable_python(kept | {"facts": facts, "rows": rows})
        return stored

    def take(self, stored: Fields) -> Reading:
        reading = Reading(**{name: _type(name).validate_python(stored[name]) for name in _KEPT if name in stored})
        reading.facts = _with_days(stored["facts"])
        self.fill(reading, stored["rows"])
        return reading

    def fill(self, reading: Reading, rows: Sequence[tuple[str, int]]) -> None:
        """Gives a reading the entries of these pages, each of which comes with its first row's number."""
        read = self._read(digest for digest, _ in rows) if rows else {}
        for digest, first_row in rows:
            columns = columns_of(read[digest], first_row, Entry)
            entries = list(map(Entry, *(columns.get(name) or repeat(default) for name, default in _ENTRY.items())))
            self._pages.setdefault(reading, []).append(_Page(digest, columns, entries))
            reading.entries += entries

    def ledger(self) -> list[str]:
        """Once the readings are merged: how each of their rows counts."""
        sheets = []
        for reading, pages in self._pages.items():
            whole = len(reading.entries) == sum(len(page.entries) for page in pages)
            counted = None if whole else set(reading.entries)
            if leaves := [leaf for page in pages if (leaf := self._leaf(page, counted))]:
                sheets.append(self.new.add_sheet(reading.file, reading.sheet, reading.owner, leaves))
        return sheets

    def _leaf(self, page: _Page, counted: set[Entry] | None) -> Leaf | None:
        """`counted` is None if all rows are."""
        kept = None if counted is None else [at for at, entry in enumerate(page.entries) if entry in counted]
        if kept == []:
            return None
        now = _columns(page.entries, _GIVEN + _CHANGED + _PRICED * any(page.columns.get("foreign", ())))
        changed = {name: values for name, values in now.items() if values != page.columns.get(name)}
        settled = self.new.add_settled(changed, kept if kept and len(kept) < len(page.entries) else None)
        days = page.columns["day"]
        return Leaf(page.digest, page.columns["row"][0], settled, str(min(days)), str(max(days)))


def _columns(entries: list[Entry], names: Collection[str]) -> Columns:
    return {name: list(map(attrgetter(name), entries)) for name in names}


def _by_month(entries: list[Entry]) -> Iterator[list[Entry]]:
    """Cut where the month changes, since a later export that repeats those months is then cut in the same places."""
    page: list[Entry] = []
    for _, month in groupby(entries, attrgetter("day.month")):
        page += month
        if len(page) >= _FEWEST_ROWS:
            yield from (page[start : start + _MOST_ROWS] for start in range(0, len(page), _MOST_ROWS))
            page = []
    if page:
        yield page


@cache
def _type(name: str) -> TypeAdapter[Any]:
    return TypeAdapter(_KEPT[name])


def _with_days_marked(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _with_days_marked(it) for name, it in value.items()}
    if isinstance(value, list | tuple):
        return [_with_days_marked(it) for it in value]
    return {"$day": value.isoformat()} if isinstance(value, date) else value


def _with_days(value: Any) -> Any:
    if isinstance(value, dict) and "$day" in value:
        return date.fromisoformat(value["$day"])
    if isinstance(value, dict):
        return {name: _with_days(it) for name, it in value.items()}
    return [_with_days(it) for it in value] if isinstance(value, list) else value
