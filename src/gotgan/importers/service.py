"""An import: every file is read and merged first, and then one version is stored, or nothing."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from gotgan.errors import Problem
from gotgan.household.balance import balance_sheet
from gotgan.household.ledger import Version
from gotgan.household.model import Household, Role, age_on
from gotgan.household.service import Households
from gotgan.importers.files import File, Files
from gotgan.importers.merging import stored
from gotgan.importers.merging.household import implausible, merge
from gotgan.importers.merging.names import Scrubber
from gotgan.importers.readers.household_file import Known
from gotgan.importers.reading import Kind, Reading
from gotgan.importers.report import FileReport, ImportReport, Part, Skipped, row_list
from gotgan.importers.uploads import Upload
from gotgan.messages import Catalog, Text

_text = Catalog(__file__)


class Imported(NamedTuple):
    version: Version
    report: ImportReport


class Importer:
    def __init__(self, households: Households) -> None:
        self._households = households

    def run(
        self,
        files: Sequence[Upload],
        *,
        spouse: Sequence[Upload] = (),
        customer_id: int | None = None,
        password: str | None = None,
    ) -> Imported:
        """A new customer, or a new version of that one. The same files again change nothing."""
        base = None if customer_id is None else self._households.get(customer_id)
        opened = Files()
        opened.open([(file, Role.SELF) for file in files] + [(file, Role.SPOUSE) for file in spouse], password)
        earlier = self._files_of(base)
        known = {file.digest: file for file in earlier}
        # An export that is already stored is not merged again. A household file is, since others may have come between.
        unchanged = [known[file.digest] for file in opened.files if file.digest in known and not file.is_stated]
        readings = stored.readings_of(base.household, self._households.transactions(base), earlier) if base else []
        read = _read(opened, {file.digest for file in unchanged}, readings)
        reports = _name_and_describe(read, {file.name for file in earlier if not _is_stated(file)})
        readings += [reading for parts in read.values() for reading in parts]

        merged = merge(readings, today=date.today())  # noqa: DTZ011 - only for files that carry no date
        for (dropped, _), count in (merged.overlaps.merged + merged.overlaps.superseded).items():
            if file := reports.get(dropped.digest):
                reports[dropped.digest] = file.model_copy(update={"rows_merged": file.rows_merged + count})
        given = reports | {file.digest: file for file in unchanged}
        names = {file.name for file in given.values()}
        report = ImportReport(
            income_won=0,
            spending_won=0,
            unsorted_share=merged.unsorted_share,
            files=[given[file.digest] for file in opened.files],
            earlier_files=[file for file in earlier if file.name not in names],
            notes=[*([_text("note.repeated", count=opened.repeated)] if opened.repeated else []), *merged.notes],
            warnings=[
                *(Problem(cause, file=file.name).text for file in given.values() for cause in file.warnings),
                *merged.warnings,
            ],
        )
        content = {"transactions": stored.transactions_of(readings), "import_report": report.document()}
        if base is None:
            key = hashlib.sha256("".join(sorted(given)).encode()).hexdigest()
            version = self._households.create(merged.household, import_key=key, **content)
        elif read:
            version = self._households.replace(base.customer_id, merged.household, based_on=base.number, **content)
        else:
            version = base
        return Imported(version, _completed(report, version))

    def _files_of(self, version: Version | None) -> list[FileReport]:
        document = version and self._households.import_report(version)
        if not document:
            return []
        report = ImportReport.model_validate(document)
        return [*report.earlier_files, *report.files]


def _is_stated(file: FileReport) -> bool:
    return any(part.kind is Kind.STATED for part in file.parts)


def _read(opened: Files, skip: set[str], earlier: Sequence[Reading]) -> dict[File, list[Reading]]:
    """Exports come first, since a household file may lean on them for its date and ages."""
    read = dict(opened.read_exports([file for file in opened.files if not file.is_stated and file.digest not in skip]))
    failed = bool(opened.problems)
    for file, readings in read.items():
        for reading in readings:
            reading.owner = file.owner
    others = [*earlier, *(reading for readings in read.values() for reading in readings)]
    as_of = max((reading.as_of for reading in others if reading.as_of), default=None)
    if as_of is None and (others or failed):
        as_of = date.today()  # noqa: DTZ011
    for file in (file for file in opened.files if file.is_stated):
        read[file] = opened.read_stated(file, Known(as_of, _ages(others, file.owner, as_of) if as_of else {}))
    for owner in Role:
        people = {
            name for it in others if it.owner is owner and it.layout == "banksalad" for name in it.holders if name
        }
        if len(people) > 1:
            opened.problems.append(Problem(_text("file.two_people")))
    opened.refuse_if_wrong()
    return read


def _ages(readings: Sequence[Reading], speaker: Role, as_of: date) -> dict[str, int]:
    ages: dict[str, int] = {}
    for reading in readings:
        for member in reading.facts.get("members", ()):
            role = member["role"] if reading.stored else reading.owner
            age = age_on(member["birth_date"], as_of) if "birth_date" in member else member["age"]
            ages[Role.SELF if role == speaker else Role.SPOUSE] = age
    return ages


def _name_and_describe(read: dict[File, list[Reading]], taken: set[str]) -> dict[str, FileReport]:
    """Gives each file the name that it is stored under, and reports on it as it was before merging."""
    for file, readings in read.items():
        for reading in readings:
            reading.owner, reading.digest = file.owner, file.digest
    scrubber = Scrubber(reading for readings in read.values() for reading in readings)
    reports = {}
    for file, readings in sorted(read.items(), key=lambda item: item[0].digest):
        name = scrubber.file_name(file.document.name, taken)
        taken.add(name)
        scrubber.scrub(readings)
        for reading in readings:
            reading.file = name
        reports[file.digest] = _described(readings)
    return reports


def _described(readings: Sequence[Reading]) -> FileReport:
    skipped: defaultdict[Text, list[int]] = defaultdict(list)
    for reading in readings:
        for reason, rows in reading.skipped.items():
            skipped[reason] += rows
    banked = [entry.amount for reading in readings if reading.kind is Kind.BANK for entry in reading.entries]
    return FileReport(
        name=readings[0].file,
        digest=readings[0].digest,
        layout=readings[0].layout,
        owner=readings[0].owner,
        rows_read=sum(reading.rows_read for reading in readings),
        rows_skipped=sum(map(len, skipped.values())),
        money_in_won=sum(amount for amount in banked if amount > 0) if banked else None,
        money_out_won=-sum(amount for amount in banked if amount < 0) if banked else None,
        skipped=[Skipped(reason=reason, count=len(rows), rows=row_list(rows)) for reason, rows in skipped.items()],
        checks=[check for reading in readings for check in reading.checks],
        warnings=[
            *(warning for reading in readings for warning in reading.warnings),
            *([_text("warn.foreign", rows=row_list(rows))] if (rows := skipped.get(_text("skip.foreign"), [])) else []),
        ],
        parts=[
            Part(
                sheet=it.sheet,
                layout=it.layout,
                kind=it.kind,
                first_day=it.period and it.period.first,
                last_day=it.period.last if it.period else it.as_of,
            )
            for it in readings
        ],
    )


def _completed(report: ImportReport, version: Version) -> ImportReport:
    """The totals are those of the stored version, which a repeated import may find further along."""
    household: Household = version.household
    net_worth = balance_sheet(household).net_worth
    totals = {
        "customer_id": version.customer_id,
        "version": version.number,
        "income_won": sum(month.income or 0 for month in household.cashflow or ()),
        "spending_won": sum(month.spending for month in household.cashflow or ()),
        "net_worth_won": int(net_worth.won) if net_worth else None,
        "warnings": (*report.warnings, *implausible(household)),
    }
    return report.model_copy(update=totals)
