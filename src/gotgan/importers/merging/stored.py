"""Between readings and what a household version stores, in both directions."""

from collections.abc import Sequence
from functools import cache
from operator import attrgetter

from gotgan.household.ledger import Transaction
from gotgan.household.model import Household, Role
from gotgan.importers.reading import CATEGORY_SEPARATOR, SECTIONS, Entry, Kind, Period, Purpose, Reading
from gotgan.importers.report import FileReport


def transactions_of(readings: Sequence[Reading]) -> list[Transaction]:
    """The category starts with the row's purpose, from which a later import settles its flow afresh."""
    category = cache(lambda purpose, own: f"{purpose}{CATEGORY_SEPARATOR}{own}" if own else str(purpose))
    rows = [
        Transaction(
            entry.day, entry.at, entry.amount, entry.flow, entry.description, category(entry.purpose, entry.category),
            entry.account, reading.owner, reading.file, reading.sheet, entry.row,
        )
        for reading in sorted(readings, key=lambda reading: (reading.file, reading.sheet or ""))
        for entry in sorted(reading.entries, key=attrgetter("row"))
    ]  # fmt: skip
    rows.sort(key=attrgetter("day"))
    return rows


def readings_of(
    household: Household, transactions: Sequence[Transaction], files: Sequence[FileReport]
) -> list[Reading]:
    """One reading for each sheet that was imported, and one for each household file or caller's statement."""
    parts: dict[tuple[str, str | None], Reading] = {}
    for file in files:
        for part in (part for part in file.parts if part.kind is not Kind.STATED):
            period = Period(part.first_day, part.last_day) if part.first_day and part.last_day else None
            fresh = Reading(
                part.layout, part.kind, part.sheet, file.name, file.digest, file.owner, True, period, part.last_day
            )
            reading = parts.setdefault((file.name, part.sheet), fresh)
            if period and reading.period:  # a second table on the sheet
                reading.period = Period(min(period.first, reading.period.first), max(period.last, reading.period.last))
    for row in transactions:
        purpose, _, category = row.category.partition(CATEGORY_SEPARATOR)
        entry = Entry(row.day, row.at, row.amount, Purpose(purpose), row.description, category, row.account, row.row)
        parts[row.file, row.sheet].entries.append(entry)

    @cache
    def stated_in(file: str) -> Reading:
        stated.append(Reading("household", Kind.STATED, file=file, stored=True, as_of=household.as_of))
        return stated[-1]

    stated: list[Reading] = []
    fields = household.model_dump(exclude_defaults=True, exclude={"as_of"})
    for section in SECTIONS:
        rows = fields.pop(section, None)
        if rows is not None and not rows:
            stated_in("").facts[section] = []
        for values in rows or ():
            origin = values.get("origin") or {}
            source = parts.get((origin.get("file", ""), origin.get("sheet")))
            if source is None or section != "cashflow":  # imported months are added up again
                owned = {"owner": Role.SELF} if section not in ("members", "cashflow") else {}
                (source or stated_in(origin.get("file", ""))).facts.setdefault(section, []).append(owned | values)
    stated_in("").facts |= {"spouse_known": household.spouse_known} | fields
    return [*parts.values(), *stated]
