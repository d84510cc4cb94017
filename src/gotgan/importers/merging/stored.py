"""Between readings and what a household version stores, in both directions."""

from collections.abc import Sequence
from operator import attrgetter

from gotgan.base.messages import Catalog, Text
from gotgan.household.ledger import Transaction
from gotgan.household.model import Household, Role
from gotgan.importers.merging.members import stated_first
from gotgan.importers.merging.months import added
from gotgan.importers.reading import SECTIONS, Entry, Fields, Kind, Period, Reading
from gotgan.importers.report import FileReport, Part

_text = Catalog(__file__)


def transactions_of(readings: Sequence[Reading]) -> list[Transaction]:
    rows = [
        Transaction(
            entry.day, entry.at, entry.amount, entry.purpose, entry.counts_as, entry.description, entry.category,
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
    sheets = _sheets(files, transactions)
    stated: dict[str, Reading] = {}

    def stated_in(file: str) -> Reading:
        return stated.setdefault(file, Reading("household", Kind.STATED, file=file, stored=True, as_of=household.as_of))

    fields = household.model_dump(exclude_defaults=True, exclude={"as_of"})
    spouses = [_spouses_months(file, part) for file in files for part in file.parts if part.added_months]
    if fields.get("cashflow") and spouses:
        fields["cashflow"] = _without(spouses, fields["cashflow"])
    for section in SECTIONS:
        rows = fields.pop(section, None)
        if rows is not None and not rows:
            stated_in("").facts[section] = []
        for values in rows or ():
            origin = values.get("origin") or {}
            source = sheets.get((origin.get("file", ""), origin.get("sheet")))
            if source is None or section != "cashflow":  # imported months are added up again
                owned = {"owner": Role.SELF} if section not in ("members", "cashflow") else {}
                (source or stated_in(origin.get("file", ""))).facts.setdefault(section, []).append(owned | values)
    stated_in("").facts |= {"spouse_known": household.spouse_known} | fields
    return [*sheets.values(), *stated.values(), *spouses]


def _sheets(files: Sequence[FileReport], transactions: Sequence[Transaction]) -> dict[tuple[str, str | None], Reading]:
    sheets: dict[tuple[str, str | None], Reading] = {}
    for file in files:
        for part in (part for part in file.parts if part.kind is not Kind.STATED):
            period = Period(part.first_day, part.last_day) if part.first_day and part.last_day else None
            fresh = Reading(
                part.layout, part.kind, part.sheet, file.name, file.digest, file.owner, True, period, part.last_day
            )
            reading = sheets.setdefault((file.name, part.sheet), fresh)
            if period and reading.period:  # a second table on the sheet
                reading.period = Period(min(period.first, reading.period.first), max(period.last, reading.period.last))
    for row in transactions:
        entry = Entry(row.day, row.at, row.amount, row.purpose, row.description, row.category, row.account, row.row)
        sheets[row.file, row.sheet].entries.append(entry)
    return sheets


def _spouses_months(file: FileReport, part: Part) -> Reading:
    facts = {"cashflow": [month.model_dump(exclude_defaults=True) for month in part.added_months]}
    return Reading(
        "household", Kind.STATED, None, file.name, file.digest, file.owner, True, None, part.last_day, facts=facts
    )


def _without(spouses: list[Reading], months: list[Fields]) -> list[Fields]:
    """The months as they were before the spouse's were added, so that either side can be replaced alone."""
    parts = {month["month"]: month for it in reversed(stated_first(spouses)) for month in it.facts["cashflow"]}
    return [
        added(month, part, sign=-1) if part else month
        for month in months
        if (part := parts.get(month["month"])) != month
    ]


def forget_rewritten(readings: Sequence[Reading]) -> list[Text]:
    """A household file given again under its name takes back the months and the spouse that it no longer lists."""
    stated = [reading for reading in readings if reading.kind is Kind.STATED]
    notes = []
    for old, new in (
        (old, new) for old in stated for new in stated if old.stored and not new.stored and old.file == new.file
    ):
        if new.facts.get("cashflow") is not None:
            listed = {month["month"] for month in new.facts["cashflow"]}
            if gone := sorted({month["month"] for month in old.facts.pop("cashflow", ())} - listed):
                notes.append(_text("no_longer_held", name=", ".join(gone), file=new.file))
        alone = [member["role"] for member in new.facts.get("members") or ()] == [Role.SELF]
        members = old.facts.get("members", [])
        if alone and any(member["role"] == Role.SPOUSE for member in members):
            old.facts["members"] = [member for member in members if member["role"] == Role.SELF]
            notes.append(_text("no_longer_held", name=_text("name.spouse"), file=new.file))
    return notes
