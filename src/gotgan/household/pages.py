"""Transactions are stored in pages that are named by their content, so a row is stored once however often it is given.

A page of rows holds about a month of one file, a list for each field. How those rows count depends on the other
files, so each version lays over it a page of the fields that merging changed. A third kind lists both for one sheet.
"""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from enum import StrEnum
from functools import cache
from operator import attrgetter
from typing import Any, NamedTuple, get_type_hints

from pydantic import TypeAdapter
from pydantic_core import to_json

from gotgan.household.ledger import Transaction
from gotgan.household.model import Role

Columns = dict[str, list[Any]]
ReadPages = Callable[[Iterable[str]], Mapping[str, Any]]


class Leaf(NamedTuple):
    rows: str
    first_row: int  # rows are numbered from here, so that a page is the same wherever a longer export has it
    settled: str
    first_day: str
    last_day: str


class Pages(dict[str, bytes]):
    """Those that a version needs, by digest."""

    def add(self, content: object) -> str:
        encoded = to_json(content)
        digest = hashlib.blake2b(encoded, digest_size=16).hexdigest()
        self[digest] = encoded
        return digest

    def add_rows(self, columns: Columns) -> str:
        first = columns["row"][0]
        return self.add(_packed(columns) | {"row": [row - first for row in columns["row"]]})

    def add_settled(self, changed: Columns, kept: list[int] | None) -> str:
        """`kept` is None if no row was dropped."""
        return self.add({"changed": _packed(changed), "kept": kept})

    def add_sheet(self, file: str, sheet: str | None, owner: Role, leaves: Sequence[Leaf]) -> str:
        return self.add({"file": file, "sheet": sheet, "owner": owner, "leaves": leaves})


def _packed(columns: Columns) -> Columns:
    """A column of one value holds it once."""
    packed = {name: it[:1] if it[0] == it[-1] and it.count(it[0]) == len(it) else it for name, it in columns.items()}
    # Pydantic takes ten times as long over an enum as over its string.
    enums = (name for name, it in packed.items() if isinstance(it[0], StrEnum) and None not in it)
    return packed | {name: list(map(str, packed[name])) for name in enums}


def columns_of(page: Columns, first_row: int, record: type) -> Columns:
    """Those of a page's fields that `record` has, with their types."""
    size, types = len(page["row"]), _types(record)
    columns = {name: types[name].validate_python(values) for name, values in page.items() if name in types}
    columns["row"] = [first_row + row for row in page["row"]]
    return {name: values * size if len(values) < size else values for name, values in columns.items()}


@cache
def _types(record: type) -> dict[str, TypeAdapter[list[Any]]]:
    return {name: TypeAdapter(list[kind]) for name, kind in get_type_hints(record).items()}  # type: ignore[valid-type]


def transactions_in(
    ledger: Sequence[str], read: ReadPages, first: date = date.min, last: date = date.max
) -> list[Transaction]:
    """By day, and within a day by file and row. Only the pages that reach into those days are read."""
    sheets = read(ledger)
    leaves = [
        (sheets[digest], leaf)
        for digest in ledger
        for leaf in map(Leaf._make, sheets[digest]["leaves"])
        if leaf.first_day <= last.isoformat() and first.isoformat() <= leaf.last_day
    ]
    pages = read(digest for _, leaf in leaves for digest in (leaf.rows, leaf.settled))
    found: list[Transaction] = []
    for sheet, leaf in leaves:
        settled, size = pages[leaf.settled], len(pages[leaf.rows]["row"])
        same = Transaction._field_defaults | {name: sheet[name] for name in ("file", "sheet", "owner")}
        page = {name: [value] for name, value in same.items()} | pages[leaf.rows] | settled["changed"]
        columns = columns_of(page, leaf.first_row, Transaction)
        rows = list(map(Transaction, *(columns[name] for name in Transaction._fields)))
        kept = range(size) if settled["kept"] is None else settled["kept"]
        found += [rows[position] for position in kept if first <= rows[position].day <= last]
    if bills := [row for row in found if row.parts]:
        found = [row for row in found if not row.parts] + [part for bill in bills for part in bill.in_parts()]
    found.sort(key=lambda it: (it.file, it.sheet or "", it.row))
    found.sort(key=attrgetter("day"))
    return found
