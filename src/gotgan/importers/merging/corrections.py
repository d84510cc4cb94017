"""Lays corrections over what the other sources say. One holds until a later source gives a newer value."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from pydantic_core import to_jsonable_python

from gotgan.household.model import HOLDINGS
from gotgan.importers.merging.edits import Edit, RowKey, edited, find, value_at
from gotgan.importers.merging.precedence import date_of
from gotgan.importers.merging.remarks import Remarks, wording
from gotgan.importers.reading import SECTIONS, Fields, Kind, Reading

Said = list[tuple[Reading, Fields]]  # what each source says of one row, or of the household's own fields


@dataclass(frozen=True)
class Correction:
    name: str
    given: int
    given_on: date
    as_of: date  # of the household that it corrected
    edits: Sequence[Edit]

    def added_rows(self) -> Reading:
        """Merged as any stated row is, so that a later file which lists the same thing does not double it."""
        reading = Reading("household", Kind.STATED, file=self.name, given=self.given, given_on=self.given_on)
        reading.corrects = True
        for edit in self.edits:
            if edit.adds_a_row and len(edit.path) == 2 and edit.path[0] in SECTIONS:
                row = _without_blanks(edit.value)
                if edit.path[0] == "cashflow":
                    row = {"income": None} | row
                reading.facts.setdefault(str(edit.path[0]), []).append(row)
        return reading


def _without_blanks(row: Fields) -> Fields:
    known = {name: value for name, value in row.items() if value is not None}
    return {name: _without_blanks(it) if isinstance(it, dict) else it for name, it in known.items()}


class Corrected:
    """A household's JSON, beside what was said of each of its rows."""

    def __init__(self, fields: Fields, said: dict[str, list[Said]], of_the_whole: Said, remarks: Remarks) -> None:
        self.fields = dict(fields)
        self._said = {section: list(said.get(section, ())) for section in SECTIONS}
        self._of_the_whole, self._remarks = of_the_whole, remarks
        self._removed: set[str] = set()

    def apply(self, correction: Correction) -> None:
        # Rows are found before any is changed, since an edit may rename or remove one.
        found = [self._row_of(edit, correction) for edit in correction.edits]
        for edit, said in zip(correction.edits, found, strict=True):
            section = str(edit.path[0])
            if section not in SECTIONS or len(edit.path) == 1:
                if edit.was == [] or self._holds(edit, edit.path, self._of_the_whole, correction):
                    self.fields = edited(self.fields, edit.path, edit)
            elif edit.adds_a_row and len(edit.path) == 2:
                # It came in as a source's row, but an earlier correction may have removed that member or month.
                if section not in HOLDINGS and said is None and edit.place in self._removed:
                    self.fields[section] = [*(self.fields[section] or ()), edit.value]
                    self._said[section].append([])
            elif said is None:
                self._remarks.note(wording("correction_lapsed", place=edit.place), correction.name)
            elif self._holds(edit, edit.path[2:], said, correction):
                self._edit_row(section, next(at for at, it in enumerate(self._said[section]) if it is said), edit)
                if len(edit.path) > 2:
                    self._cite(section, said, edit, correction)

    def _row_of(self, edit: Edit, correction: Correction) -> Said | None:
        section, key = str(edit.path[0]), edit.path[1] if len(edit.path) > 1 else None
        if section not in SECTIONS or not isinstance(key, RowKey):
            return None

        def is_added_later(said: Said) -> bool:
            return bool(said) and all(it.corrects and it.given > correction.given for it, _ in said)

        rows = zip(self.fields[section] or (), self._said[section], strict=True)
        forms = [[] if is_added_later(said) else [row, *(fields for _, fields in said)] for row, said in rows]
        position = find(forms, key)
        return None if position is None else self._said[section][position]

    def _edit_row(self, section: str, position: int, edit: Edit) -> None:
        rows = self.fields[section] = list(self.fields[section])
        if len(edit.path) > 2:
            rows[position] = edited(rows[position], edit.path[2:], edit)
        else:
            del rows[position], self._said[section][position]
            self._removed.add(edit.place)

    def _cite(self, section: str, said: Said, edit: Edit, correction: Correction) -> None:
        """A file must not be cited for an amount that it does not hold."""
        row = self.fields[section][next(at for at, it in enumerate(self._said[section]) if it is said)]
        cited_for = (HOLDINGS.get(section), "expected_monthly", "income", "spending")
        if row.get("origin") and edit.path[-1] in cited_for:
            row["origin"] = {"file": correction.name}

    def _holds(self, edit: Edit, path: Sequence[str | RowKey], said: Said, correction: Correction) -> bool:
        for reading, fields in said:
            if reading.given <= correction.given or reading.corrects:
                continue
            value = to_jsonable_python(value_at(fields, path))
            stated = reading.kind is Kind.STATED
            if not _differs(value, edit.was, amounts_only=not stated and path != ("as_of",)):
                continue
            about = (correction.name, reading.file)
            if date_of(reading) >= (correction.as_of if stated or path == ("as_of",) else correction.given_on):
                self._remarks.note(wording("correction_overtaken", place=edit.place, file=reading.file), *about)
                return False
            if value != edit.value:
                self._remarks.warn(wording("correction_newer", place=edit.place, file=reading.file), *about)
        return True


def _differs(said: Any, was: Any, amounts_only: bool) -> bool:
    """A source that says nothing, or repeats what was corrected, gives nothing newer."""
    if isinstance(said, dict):
        known = was if isinstance(was, dict) else {}
        return any(_differs(it, known.get(name), amounts_only) for name, it in said.items() if name != "origin")
    return said is not None and said != was and (type(said) in (int, float) or not amounts_only)
