"""A household that was merged before its sources were kept, taken apart again by where each of its rows came from."""

from collections.abc import Sequence

from gotgan.household.model import HOLDINGS, Household, Role
from gotgan.importers.merging.months import added
from gotgan.importers.merging.precedence import stated_first
from gotgan.importers.reading import SECTIONS, Fields, Kind, Period, Reading
from gotgan.importers.report import FileReport, Part


def readings_of(household: Household, files: Sequence[FileReport]) -> list[Reading]:
    """One reading for each sheet that was imported, still without its transactions, and one for each statement."""
    sheets = _sheets(files)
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
                (source or stated_in(origin.get("file", ""))).facts.setdefault(section, []).append(values)
            if section in HOLDINGS:
                values.setdefault("owner", Role.SELF)
    # Which file gave the plan was not recorded, but where there is only one it is clear.
    own = [file.name for file in files if file.is_stated and file.owner is Role.SELF]
    stated_in(own[0] if len(own) == 1 else "").facts |= {"spouse_known": household.spouse_known} | fields
    return [*sheets.values(), *stated.values(), *spouses]


def _sheets(files: Sequence[FileReport]) -> dict[tuple[str, str | None], Reading]:
    sheets: dict[tuple[str, str | None], Reading] = {}
    for file in files:
        for part in (part for part in file.parts if part.kind is not Kind.STATED):
            period = Period(part.first_day, part.last_day) if part.first_day and part.last_day else None
            fresh = Reading(part.layout, part.kind, part.sheet, file.name, file.digest, file.owner, stored=True)
            fresh.period, fresh.as_of = period, part.last_day
            reading = sheets.setdefault((file.name, part.sheet), fresh)
            if period and reading.period:  # a second table on the sheet
                reading.period = Period(min(period.first, reading.period.first), max(period.last, reading.period.last))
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
