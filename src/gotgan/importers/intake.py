"""Tells what each file is and has it read, collecting the problems of all files before refusing any.

The readers of documents are imported when one comes, since most imports are of tables alone.
"""

import hashlib
import re
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from functools import partial
from itertools import chain
from typing import NamedTuple

from gotgan.base.errors import BadInput, Problem, TooLarge
from gotgan.base.precomputed import regex
from gotgan.base.validation import parse
from gotgan.household.model import Household, Role
from gotgan.importers import containers, limits
from gotgan.importers.cells import plain
from gotgan.importers.containers import Document, Sheet
from gotgan.importers.readers import banksalad, pension_portal, pension_record
from gotgan.importers.readers.brokerage import read_securities
from gotgan.importers.readers.brokerage_tables import securities_table
from gotgan.importers.readers.statement import read_table
from gotgan.importers.readers.tables import TableFinder, dated_amounts
from gotgan.importers.reading import Gap, Kind, Reading
from gotgan.importers.rules import Extensions, Sorter
from gotgan.importers.uploads import PasswordNeeded, Upload
from gotgan.importers.wording import message

_RULES_FILE = regex(r"^(layouts|rules) *:", re.MULTILINE)
_HOUSEHOLD_FILE = regex(rf"\A\s*\{{|^({'|'.join(Household.model_fields)}) *:", re.MULTILINE | re.IGNORECASE)
_JSON = regex(r"\s*[{\[]")
_DOCUMENT_NAME = regex(r"\.(ya?ml|json)$", re.IGNORECASE)
_REASONS_SHOWN = 3
_SNIFFED = 20_000  # characters


class File(NamedTuple):
    document: Document
    owner: Role
    text: str | None  # None for a workbook
    digest: str  # of its content, its owner and the rules that it is read by

    @property
    def is_mydata(self) -> bool:
        return self.text is not None and bool(_JSON.match(self.text)) and '"rsp_code"' in self.text

    @property
    def is_stated(self) -> bool:
        if self.text is None or self.is_mydata:
            return False
        return bool(_DOCUMENT_NAME.search(self.document.name) or _HOUSEHOLD_FILE.search(self.text[:_SNIFFED]))


class Intake:
    """The distinct files of one import, opened."""

    def __init__(self, uploads: Sequence[tuple[Upload, Role]], password: str | None) -> None:
        self.repeated = 0
        self._problems: list[Problem] = []
        self._rows = 0
        limits.check(len(uploads), limits.MAX_FILES, "files")
        limits.check(sum(len(upload.content) for upload, _ in uploads), limits.MAX_TOTAL_BYTES, "total_bytes")
        unpacker = containers.Unpacker(password)
        opened: dict[str, File] = {}
        for upload, owner in uploads:
            with self._collecting(upload.name):
                for document in unpacker.documents(upload):
                    with self._collecting(document.name):
                        text = None if document.is_workbook else containers.document_text(document)
                        first = opened.setdefault(document.digest, File(document, owner, text, document.digest))
                        self.repeated += first.document is not document
                        if first.owner is not owner:
                            raise BadInput(message("file.both_owners"))
        rules = [file for file in opened.values() if file.text and _RULES_FILE.search(file.text[:_SNIFFED])]
        self._extensions = Extensions.joined([parsed for file in rules if (parsed := self._read_rules(file))])
        salt = self._extensions.model_dump_json()
        self.files = [
            file._replace(digest=hashlib.sha256(f"{file.digest}{file.owner}{salt}".encode()).hexdigest())
            for file in opened.values()
            if file not in rules
        ]
        if not self.files and not self._problems:
            self._problems.append(Problem(message("file.none")))

    def read(self, skipping: Container[str], stored: Household | None, today: date) -> dict[File, list[Reading]]:
        """Exports come first, since a household file may lean on them, or on `stored`, for its date and ages."""
        read = {}
        finder, sorter = TableFinder(self._extensions.layouts), Sorter(self._extensions)
        for file in (file for file in self.files if not file.is_stated and file.digest not in skipping):
            with self._collecting(file.document.name):
                read[file] = _of(file, self._read_export(file, finder, sorter))
                limits.check(sum(map(len, read.values())), limits.MAX_TABLES, "tables")
                _end_by(today, read[file])
        others = [*map(_as_a_reading, filter(None, [stored])), *chain.from_iterable(read.values())]
        has_others = others or self._problems
        as_of = max((reading.as_of for reading in others if reading.as_of), default=today) if has_others else None
        for file in (file for file in self.files if file.is_stated):
            from gotgan.importers.readers.household_file import Known, read_household

            with self._collecting(file.document.name):
                read[file] = _of(file, [read_household(file.text or "", Known.of(others, file.owner, as_of))])
        if self._problems:
            raise BadInput(self._problems)
        return read

    def _read_export(self, file: File, finder: TableFinder, sorter: Sorter) -> list[Reading]:
        if file.is_mydata:
            from gotgan.importers.readers.mydata import read_mydata

            readings = read_mydata(file.text or "", sorter)
        else:
            readings = self._read_sheets(file, finder, sorter)
        if not any(reading.entries or reading.payouts or any(reading.facts.values()) for reading in readings):
            reasons = [reason for reading in readings for reason in (*reading.warnings, *reading.skipped)]
            raise BadInput(Problem(cause) for cause in (message("file.nothing_read"), *reasons[:_REASONS_SHOWN]))
        return readings

    def _read_sheets(self, file: File, finder: TableFinder, sorter: Sorter) -> list[Reading]:
        document = file.document
        sheets = (
            [containers.text_sheet(file.text, document.name)] if file.text else containers.workbook_sheets(document)
        )
        self._rows += sum(len(sheet.rows) for sheet in sheets)
        limits.check(self._rows, limits.MAX_ROWS, "rows")
        readings: list[Reading] = []
        overviews: list[Sheet] = []
        unread: list[Sheet] = []
        names = plain(f"{document.name} {document.upload}")
        for sheet in sheets:
            if banksalad.is_overview(sheet):
                overviews.append(sheet)
            elif pension_portal.is_portal(sheet):
                readings.append(pension_portal.read_portal(sheet))
            elif pension_record.is_record(sheet):
                readings.append(pension_record.read_record(sheet, names))
            elif securities := securities_table(sheet):
                readings.append(read_securities(securities, sheet.name, names))
            elif tables := finder.tables(sheet):
                limits.check(len(readings) + len(tables), limits.MAX_TABLES, "tables")
                readings += [read_table(table, sheet.name, names, sorter) for table in tables]
            elif any(map(any, sheet.rows)):
                unread.append(sheet)
        ledger = next((reading for reading in readings if reading.layout == "banksalad"), None)
        readings += [banksalad.read_overview(sheet, ledger) for sheet in overviews]
        if ledger and not overviews:
            ledger.warnings.append(message("banksalad.no_overview"))
        if not readings:
            raise BadInput(_no_table(finder, sheets))
        for sheet in unread:
            rows = [row for row, cells in enumerate(sheet.rows, 1) if any(cells)]
            readings[0].skipped[message("skip.sheet", position=sheets.index(sheet) + 1)] += rows
            if found := list(dated_amounts(sheet)):
                listed = {(it.day, abs(it.amount)) for reading in readings for it in reading.entries}
                new = ((day, amounts) for day, amounts in found if all((day, it) not in listed for it in amounts))
                readings[0].gaps += [Gap(day, day, amounts[0]) for day, amounts in new]
                readings[0].warnings.append(message("warn.unread_sheet", position=sheets.index(sheet) + 1))
        return readings

    def _read_rules(self, file: File) -> Extensions | None:
        from gotgan.importers.documents import TypedDocument

        with self._collecting(file.document.name):
            return TypedDocument(file.text or "", Extensions).validated(partial(parse, Extensions))
        return None

    @contextmanager
    def _collecting(self, file: str) -> Iterator[None]:
        try:
            yield
        except PasswordNeeded:
            raise
        except TooLarge as error:
            raise TooLarge(problem.in_file(file) for problem in error.problems) from None
        except BadInput as error:
            self._problems += [problem.in_file(file) for problem in error.problems]


def _of(file: File, readings: list[Reading]) -> list[Reading]:
    for reading in readings:
        reading.owner, reading.digest = file.owner, file.digest
    return readings


def _as_a_reading(household: Household) -> Reading:
    facts = {"members": [member.model_dump(exclude_none=True) for member in household.members or ()]}
    return Reading("household", Kind.STATED, stored=True, as_of=household.as_of, facts=facts)


def _end_by(today: date, readings: list[Reading]) -> None:
    """A statement asked for up to the month's end, before it has come, does not cover that month."""
    ahead = [reading for reading in readings if reading.as_of and reading.as_of > today]
    days = [entry.day for reading in readings for entry in reading.entries] if ahead else []
    for reading in ahead if days and max(days) <= today else ():
        reading.as_of, reading.period = today, reading.period and reading.period._replace(last=today)


def _no_table(finder: TableFinder, sheets: Sequence[Sheet]) -> Problem:
    if nearest := finder.nearest_header(sheets):
        row, names = nearest
        return Problem(message("file.unclear_header", names=", ".join(names)), message("place.row", row=row))
    return Problem(message("file.no_table"))
