"""An import: every file is read and merged first, and then one version is stored, or nothing."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import date
from itertools import chain
from typing import Any, NamedTuple

from gotgan.base.errors import BadInput, Problem
from gotgan.household.balance import balance_sheet
from gotgan.household.ledger import Version
from gotgan.household.model import Household, Role
from gotgan.household.service import Households
from gotgan.importers.describing import describe
from gotgan.importers.intake import File, Intake
from gotgan.importers.merging import stored
from gotgan.importers.merging.household import Merged, merge
from gotgan.importers.merging.names import Scrubber
from gotgan.importers.reading import Reading
from gotgan.importers.report import FileReport, ImportReport
from gotgan.importers.uploads import Upload
from gotgan.importers.wording import message


class Imported(NamedTuple):
    version: Version
    report: ImportReport


class Importer:
    def __init__(self, households: Households, today: Callable[[], date]) -> None:
        """`today` dates a household whose files carry no date."""
        self._households = households
        self._today = today

    def run(
        self,
        files: Sequence[Upload],
        *,
        spouse: Sequence[Upload] = (),
        customer_id: int | None = None,
        password: str | None = None,
        replace: bool = False,
    ) -> Imported:
        """A new customer, or a new version of that one. The same files again change nothing.

        With `replace`, that version holds what these files say and nothing from before.
        """
        if replace and customer_id is None:
            raise BadInput(message("replace_needs_customer"))
        base = None if customer_id is None else self._households.get(customer_id)
        given = Intake([(file, Role.SELF) for file in files] + [(file, Role.SPOUSE) for file in spouse], password)
        earlier, readings = self._stored(base) if base and not replace else ([], [])
        # An export that is stored already is not merged again. A household file is: others may have come between.
        exports = {file.digest: file for file in earlier if not file.is_stated}
        read = given.read(exports.keys(), readings, self._today())
        described = _name_and_describe(read, earlier)
        readings += chain.from_iterable(read.values())

        merged = merge(readings, self._today())
        report = _report(given, exports | described, earlier, merged)
        transactions = stored.transactions_of(readings)
        if base is None:
            key = hashlib.sha256("".join(sorted(described)).encode()).hexdigest()
            version = self._households.create(
                merged.household, transactions=transactions, import_report=report.document(), import_key=key
            )
        elif read:
            version = self._households.replace(
                base.customer_id,
                merged.household,
                transactions=transactions,
                import_report=report.document(),
                based_on=base.number,
            )
        else:
            version = base
        # A repeated import may find the customer further along than its own files.
        identity = {"customer_id": version.customer_id, "version": version.number}
        return Imported(version, report.model_copy(update=identity | _totals(version.household)))

    def _stored(self, version: Version) -> tuple[list[FileReport], list[Reading]]:
        files = []
        if document := self._households.import_report(version):
            report = ImportReport.model_validate(document)
            files = [*report.earlier_files, *report.files]
        return files, stored.readings_of(version.household, self._households.transactions(version), files)


def _name_and_describe(read: dict[File, list[Reading]], earlier: list[FileReport]) -> dict[str, FileReport]:
    """Gives each file the name that it is stored under. Only a household file takes over its own earlier name."""
    scrubber, given = Scrubber(chain.from_iterable(read.values())), set[str]()
    for file, readings in sorted(read.items(), key=lambda item: item[0].digest):
        taken = {it.name for it in earlier if not (it.is_stated and file.is_stated and it.owner is file.owner)}
        name = scrubber.file_name(file.document.name, taken | given)
        given.add(name)
        scrubber.scrub(readings)
        for reading in readings:
            reading.file_under(name)
    return {file.digest: describe(readings) for file, readings in read.items()}


def _report(given: Intake, described: dict[str, FileReport], earlier: list[FileReport], merged: Merged) -> ImportReport:
    dropped: Counter[str] = Counter()
    for (reading, _), count in (merged.overlaps.merged + merged.overlaps.superseded).items():
        dropped[reading.digest] += count
    files = [described[file.digest] for file in given.files]
    files = [file.model_copy(update={"rows_merged": file.rows_merged + dropped[file.digest]}) for file in files]
    of_files = [Problem(cause, file=file.name).text for file in files for cause in file.warnings]
    return ImportReport(
        **_totals(merged.household),
        unsorted_share=merged.questions.unsorted_share,
        questions=merged.questions.items,
        files=files,
        earlier_files=[file for file in earlier if all(file.name != it.name for it in files)],
        notes=[*([message("note.repeated", count=given.repeated)] if given.repeated else []), *merged.notes],
        warnings=[*of_files, *merged.warnings],
    )


def _totals(household: Household) -> dict[str, Any]:
    net_worth = balance_sheet(household).net_worth
    return {
        "income_won": sum(month.income or 0 for month in household.cashflow or ()),
        "spending_won": sum(month.spending for month in household.cashflow or ()),
        "net_worth_won": int(net_worth.won) if net_worth else None,
    }
