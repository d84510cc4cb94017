"""From all the readings to one household, with an account of each decision."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

from gotgan.base.errors import BadInput, Problem
from gotgan.base.messages import Catalog, Text
from gotgan.household import checks
from gotgan.household.model import HOLDINGS, Household, Role
from gotgan.importers.merging import members as people
from gotgan.importers.merging.duplicates import Overlaps, drop_duplicates
from gotgan.importers.merging.holdings import Holdings
from gotgan.importers.merging.instalments import drop_known_instalments
from gotgan.importers.merging.months import month_name, months_of, with_stated_months
from gotgan.importers.merging.stored import forget_rewritten
from gotgan.importers.reading import SECTIONS, Fields, Kind, Reading
from gotgan.importers.sorting.questions import Questions
from gotgan.importers.sorting.settling import sort

_text = Catalog(__file__)


@dataclass(frozen=True)
class Merged:
    household: Household
    overlaps: Overlaps
    questions: Questions
    notes: list[Text]
    warnings: list[Text]


def merge(readings: Sequence[Reading], today: date) -> Merged:
    """Leaves in each reading only the rows that count, with their flows settled."""
    readings = sorted(readings, key=lambda reading: (reading.digest, reading.file, reading.sheet or ""))
    overlaps = Overlaps()
    drop_known_instalments(readings, overlaps)
    drop_duplicates(readings, overlaps)
    sorting = sort(readings)
    bills = sorting.bills
    notes, warnings = [*_ledger_notes(overlaps), *sorting.notes, *forget_rewritten(readings)], []

    as_of = max((reading.as_of for reading in readings if reading.as_of), default=today)
    data: Fields = {}
    for reading in people.stated_first(readings):
        settings = {name: value for name, value in reading.facts.items() if name not in SECTIONS}
        if reading.owner is Role.SELF:
            data = people.filled(data, settings)
        elif settings.get("plan"):
            warnings.append(_text("spouse_plan", file=reading.file))
    holdings = Holdings(readings, overlaps)
    data |= {section: holdings.section(section) for section in HOLDINGS}
    data |= {"as_of": as_of, "cashflow": with_stated_months(months_of(readings, bills), readings, notes)}
    _add_members(readings, data, notes, warnings)
    try:
        household = checks.parse_household(data, members_required=False)
    except BadInput as error:
        raise BadInput(_traced(problem, data) for problem in error.problems) from None

    warnings += sorting.warnings
    if short := [it.month for it in household.cashflow or () if it.month in map(month_name, bills.short_months)]:
        warnings.append(_text("short_of_a_card", months=", ".join(short)))
    if partial := [month.month for month in household.cashflow or () if not month.complete]:
        notes.append(_text("partial_months", months=", ".join(partial)))
    return Merged(
        household,
        overlaps,
        sorting.questions,
        notes + holdings.notes,
        warnings + holdings.warnings + _implausible(household),
    )


def _implausible(household: Household) -> list[Text]:
    """The household's own warnings, each with the file and row that it concerns."""
    data = household.model_dump()
    return [_traced(problem, data).text for problem in checks.warnings(household)]


def _traced(problem: Problem, data: Fields) -> Problem:
    row = re.match(r"(\w+)\[(\d+)\]", problem.place.en) if problem.place else None
    origin = (data[row[1]][int(row[2])].get("origin") or {}) if row else {}
    if problem.place and origin.get("row"):
        problem = replace(problem, place=Text.join(", ", (_text("row", row=origin["row"]), problem.place)))
    return replace(problem, file=origin.get("file"))


def _add_members(readings: Sequence[Reading], data: Fields, notes: list[Text], warnings: list[Text]) -> None:
    inflation = data.get("plan", {}).get("inflation_rate", people.ASSUMED_INFLATION)
    notes += [people.add_payouts(reading, data["as_of"], inflation) for reading in readings if reading.payouts]
    members = people.merge_members(readings, data["as_of"])
    stated = [reading for reading in people.stated_first(readings) if reading.kind is Kind.STATED]
    for member in members.values():
        notes += people.count_pensions_once(member, data, {reading.file for reading in stated})
    listing = next((it for it in stated if it.facts.get("members") and not it.stored), None)
    settled = listing.facts.get("spouse_known", True) if listing else data.get("spouse_known", False)
    has_spouse_files = any(reading.owner is Role.SPOUSE for reading in readings)
    data["spouse_known"] = len(members) == len(Role) or (settled and not has_spouse_files)
    if Role.SELF in members:
        data["members"] = [members[role] for role in Role if role in members]
    elif members:
        warnings.append(_text("spouse_without_self"))


def _ledger_notes(overlaps: Overlaps) -> Iterator[Text]:
    for key, pairs in (("merged", overlaps.merged), ("superseded", overlaps.superseded)):
        by_file: dict[tuple[str, str], int] = {}
        for (dropped, kept), count in pairs.items():
            by_file[dropped.file, kept.file] = by_file.get((dropped.file, kept.file), 0) + count
        yield from (_text(key, file=one, other=other, count=count) for (one, other), count in sorted(by_file.items()))
