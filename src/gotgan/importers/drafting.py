"""The next version of a household while it is being made: a list of sources, and the household that they give."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from itertools import pairwise
from typing import Any, TypeVar

from gotgan.household.model import HOLDINGS, Household, Role
from gotgan.household.service import Households, new_salt
from gotgan.household.sources import History, Revision, Source, SourceKind, Stale
from gotgan.importers.keeping import Shelf
from gotgan.importers.merging import premerged
from gotgan.importers.merging.corrections import Correction
from gotgan.importers.merging.edits import Edit
from gotgan.importers.merging.household import Merged, merge
from gotgan.importers.reading import Fields, Kind, Reading
from gotgan.importers.report import FileReport
from gotgan.storage.db import utc_now

T = TypeVar("T")

CORRECTIONS = (SourceKind.CORRECTION, SourceKind.UPDATE)


class Draft:
    """Merging changes the readings, so a draft is merged once."""

    def __init__(self, households: Households, base: History | None, today: date) -> None:
        self._households, self._base = households, base
        self.sources: list[Source] = list(base.sources) if base else []
        self.number = base.version.number + 1 if base else 1
        self.salt = base.salt if base else new_salt()
        # A household may be dated ahead, and what names no date is still newer than all that came before it.
        self.now = max(today, base.version.household.as_of) if base else today
        self._next_id = base.next_source_id if base else 1
        self._shelf = Shelf(lambda digests: households.pages(self._customer_id, digests))
        self._readings: dict[int, list[Reading]] = {}

    def add(
        self,
        kind: SourceKind,
        content: Fields | None,
        name: str | None = None,
        given_on: date | None = None,
        files: Sequence[FileReport] = (),
    ) -> Source:
        reports = [file.document() for file in files] or None
        name = name or kind.named(self._next_id)
        source = Source(self._next_id, kind, name, self.number, utc_now(), given_on or self.now, content, reports)
        self._next_id += 1
        self.sources.append(source)
        return source

    def add_readings(self, kind: SourceKind, readings: list[Reading], file: FileReport | None = None) -> None:
        content = {"readings": [self._shelf.put(reading) for reading in readings]}
        source = self.add(kind, content, file.name if file else None, files=[file] if file else ())
        self._readings[source.source_id] = list(_of(source, readings))

    def add_edits(self, kind: SourceKind, edits: Iterable[Edit], as_of: date, given_on: date | None = None) -> Source:
        """`as_of` is that of the household which they were made to."""
        return self.add(kind, {"as_of": str(as_of), "edits": [it.document() for it in edits]}, given_on=given_on)

    def readings(self) -> list[Reading]:
        statements = [source for source in self.sources if source.kind is SourceKind.STATEMENT]
        passed_over = {source.source_id for source in statements[:-1]}
        counted = [it for it in self.sources if it.kind not in CORRECTIONS and it.source_id not in passed_over]
        for source in (source for source in counted if source.source_id not in self._readings):
            self._readings[source.source_id] = list(_of(source, self._read(source)))
        return [reading for source in counted for reading in self._readings[source.source_id]]

    def merge(self) -> Merged:
        readings = self.readings()
        for earlier, later in pairwise([reading for reading in readings if reading.answers or reading.rates]):
            earlier.answers, later.answers = {}, earlier.answers | later.answers
            earlier.rates, later.rates = {}, earlier.rates | later.rates
        corrections = [correction_of(source) for source in self.sources if source.kind in CORRECTIONS]
        return merge(readings, self._base.version.household.as_of if self._base else self.now, corrections)

    def revision(self, merged: Merged, given: Sequence[str] = ()) -> Revision:
        """`given` are the digests of the files that came with it."""
        dropped: Counter[str] = Counter()
        for (reading, _), count in (merged.overlaps.merged + merged.overlaps.superseded).items():
            dropped[reading.digest] += count
        remarks = merged.remarks
        report: dict[str, Any] = {"given": given, "rows_merged": dropped}
        report |= {"unsorted_share": merged.questions.unsorted_share, "questions": merged.questions.items}
        report |= {"prices": merged.questions.prices}
        report |= {"notes": remarks.notes, "warnings": remarks.warnings, "about": remarks.about}
        return Revision(merged.household, self.sources, self.salt, report, self._shelf.ledger(), self._shelf.new)

    @property
    def _customer_id(self) -> int:
        return self._base.version.customer_id if self._base else 0

    def _read(self, source: Source) -> list[Reading]:
        content = source.content or {}
        if "readings" in content:
            return [self._shelf.take(stored) for stored in content["readings"]]
        if "household" in content:
            household = Household.model_validate(content["household"])
        else:
            household = self._households.get(self._customer_id, source.version).household
        if source.kind is SourceKind.STATEMENT:
            facts = household.model_dump(exclude_defaults=True, exclude={"as_of"})
            for row in (row for section in HOLDINGS for row in facts.get(section, ())):
                row.setdefault("owner", Role.SELF)
            return [Reading("household", Kind.STATED, as_of=household.as_of, facts=facts)]
        readings = premerged.readings_of(household, files_of(source))
        sheets = {(it.file, it.sheet): it for it in readings if it.kind is not Kind.STATED}
        for sheet in content.get("sheets", ()):
            self._shelf.fill(sheets[sheet["file"], sheet["sheet"]], sheet["rows"])
        return readings


def _of(source: Source, readings: list[Reading]) -> Iterator[Reading]:
    for reading in readings:
        reading.given, reading.given_on = source.version, source.given_on
        if not reading.stored:
            reading.file = source.name
        yield reading


def files_of(source: Source) -> list[FileReport]:
    return [FileReport.model_validate(file) for file in source.files or ()]


def correction_of(source: Source) -> Correction:
    content = source.content or {}
    edits = [Edit.model_validate(edit) for edit in content["edits"]]
    return Correction(source.name, source.version, source.given_on, date.fromisoformat(content["as_of"]), edits)


def on_the_latest(change: Callable[[], T]) -> T:
    """For a change that names no version. Each failure is another writer's success, so this ends."""
    while True:
        try:
            return change()
        except Stale:
            continue
