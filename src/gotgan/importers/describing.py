"""Reports on each file as it was read, before merging."""

from collections import defaultdict
from collections.abc import Sequence

from gotgan.base.messages import Text
from gotgan.household.model import HOLDINGS, Role
from gotgan.importers.reading import Kind, Reading
from gotgan.importers.report import FileReport, Part, Skipped, row_list
from gotgan.importers.wording import message


def describe(readings: Sequence[Reading]) -> FileReport:
    """`readings` are all of one file."""
    skipped: defaultdict[Text, list[int]] = defaultdict(list)
    for reading in readings:
        for reason, rows in reading.skipped.items():
            skipped[reason] += rows
    warnings = [warning for reading in readings for warning in reading.warnings]
    if foreign := skipped.get(message("skip.foreign")):
        warnings.append(message("warn.foreign", rows=row_list(foreign)))
    banked = [entry.amount for reading in readings if reading.kind is Kind.BANK for entry in reading.entries]
    holdings = sum(len(reading.facts.get(section) or ()) for reading in readings for section in HOLDINGS)
    return FileReport(
        name=readings[0].file,
        digest=readings[0].digest,
        layout=readings[0].layout,
        owner=readings[0].owner,
        rows_read=sum(reading.rows_read for reading in readings) or holdings,
        holdings_read=holdings,
        rows_skipped=sum(map(len, skipped.values())),
        money_in_won=sum(amount for amount in banked if amount > 0) if banked else None,
        money_out_won=-sum(amount for amount in banked if amount < 0) if banked else None,
        skipped=[Skipped(reason=reason, count=len(rows), rows=row_list(rows)) for reason, rows in skipped.items()],
        checks=[check for reading in readings for check in reading.checks],
        warnings=warnings,
        parts=[_part(reading) for reading in readings],
    )


def _part(reading: Reading) -> Part:
    first, last = reading.period or (None, reading.as_of)
    added = reading.facts.get("cashflow") if reading.owner is Role.SPOUSE else None
    return Part(
        sheet=reading.sheet,
        layout=reading.layout,
        kind=reading.kind,
        first_day=first,
        last_day=last,
        added_months=added or (),
    )
