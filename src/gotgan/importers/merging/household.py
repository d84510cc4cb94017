"""From all the readings to one household, with an account of each decision."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from gotgan.errors import BadInput, Problem
from gotgan.figures import Unit, display
from gotgan.household import checks
from gotgan.household.ledger import Flow
from gotgan.household.model import Household, Role
from gotgan.importers.merging import members as people
from gotgan.importers.merging.bills import Bills, settle_bills
from gotgan.importers.merging.duplicates import Overlaps, drop_duplicates
from gotgan.importers.merging.holdings import Holdings
from gotgan.importers.merging.instalments import drop_known_instalments
from gotgan.importers.merging.months import months_of
from gotgan.importers.merging.transfers import settle_flows
from gotgan.importers.reading import HOLDINGS, SECTIONS, Entry, Fields, Kind, Purpose, Reading
from gotgan.messages import Catalog, Text

_text = Catalog(__file__)

_OTHER = {Role.SELF: Role.SPOUSE, Role.SPOUSE: Role.SELF}
_AMOUNTS = ("income", "spending", "medical", "premiums", "debt_service", "saving")
_MUCH_UNSORTED = 0.05


@dataclass(frozen=True)
class Merged:
    household: Household
    overlaps: Overlaps
    unsorted_share: float
    notes: list[Text]
    warnings: list[Text]


def merge(readings: Sequence[Reading], today: date) -> Merged:
    """Leaves in each reading only the rows that count, with their flows settled."""
    readings = sorted(readings, key=lambda reading: (reading.digest, reading.file, reading.sheet or ""))
    for reading in (reading for reading in readings if not reading.stored):
        _adopt(reading)
    overlaps = Overlaps()
    drop_known_instalments(readings, overlaps)
    drop_duplicates(readings, overlaps)
    own_transfers = settle_flows(readings)
    bills = settle_bills(readings)
    notes, warnings = list(_ledger_notes(overlaps, own_transfers, bills)), []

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
    data |= {"as_of": as_of, "cashflow": _cashflow(readings, months_of(readings, bills.counted), notes)}
    _add_members(readings, data, notes, warnings)
    try:
        household = checks.parse_household(data, members_required=False)
    except BadInput as error:
        raise BadInput(_traced(problem, data) for problem in error.problems) from None

    unsorted_share = _unsorted_share(readings)
    if unsorted_share >= _MUCH_UNSORTED:
        warnings.append(_text("much_unsorted", share=display(unsorted_share, Unit.PROBABILITY)))
    if partial := [month.month for month in household.cashflow or () if not month.complete]:
        notes.append(_text("partial_months", months=", ".join(partial)))
    return Merged(
        household,
        overlaps,
        unsorted_share,
        notes + holdings.notes,
        warnings + holdings.warnings + _implausible(household),
    )


def _implausible(household: Household) -> list[Text]:
    """The household's own warnings, each with the file and row that it concerns."""
    data = household.model_dump()
    # The checks take a month with an origin for a sum of rows, and spare it.
    typed = [
        month.model_copy(update={"origin": None}) if month.origin and month.origin.row else month
        for month in household.cashflow or ()
    ]
    return [
        _traced(problem, data).text for problem in checks.warnings(household.model_copy(update={"cashflow": typed}))
    ]


def _traced(problem: Problem, data: Fields) -> Problem:
    row = re.match(r"(\w+)\[(\d+)\]", problem.place.en) if problem.place else None
    origin = (data[row[1]][int(row[2])].get("origin") or {}) if row else {}
    if problem.place and origin.get("row"):
        problem = replace(problem, place=Text.join(", ", (_text("row", row=origin["row"]), problem.place)))
    return replace(problem, file=origin.get("file"))


def _adopt(reading: Reading) -> None:
    """Marks each row with its file and its owner. In a spouse's file, `self` is the spouse."""
    for section in SECTIONS:
        for row in reading.facts.get(section) or ():
            if "file" not in (row.get("origin") or {}):
                row["origin"] = row["origin"] | {"file": reading.file, "sheet": reading.sheet}
            whose = "role" if section == "members" else "owner"
            if section != "cashflow" and reading.owner is Role.SPOUSE:
                row[whose] = _OTHER[Role(row.get(whose, Role.SELF))]
            elif section != "cashflow" and reading.kind is not Kind.STATED:
                row[whose] = Role.SELF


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


def _cashflow(readings: Sequence[Reading], months: dict[str, Fields], notes: list[Text]) -> list[Fields] | None:
    """A month in one's own household file is the whole household's. One in the spouse's file is added."""
    stated = [
        reading for reading in reversed(people.stated_first(readings)) if reading.facts.get("cashflow") is not None
    ]
    imported, added = set(months), set()
    for reading in sorted(stated, key=lambda reading: reading.owner is Role.SPOUSE):
        for month in reading.facts["cashflow"]:
            key = month["month"]
            if reading.owner is Role.SPOUSE and key in months and key not in added:
                added.add(key)
                sums = {name: _sum(months[key].get(name), month.get(name)) for name in _AMOUNTS}
                months[key] = months[key] | month | sums
            else:
                months[key] = month
    if replaced := sorted(key for key in imported - added if "row" in (months[key].get("origin") or {"row": 0})):
        notes.append(_text("stated_months", months=", ".join(replaced)))
    return [months[key] for key in sorted(months)] if months or stated else None


def _sum(one: Any, other: Any) -> Any:
    return None if one is None and other is None else (one or 0) + (other or 0)


def _unsorted_share(readings: Sequence[Reading]) -> float:
    unsorted = total = 0
    for entry in (entry for reading in readings for entry in reading.entries):
        if entry.flow is not Flow.TRANSFER and entry.flow is not Flow.SAVING:
            total += abs(entry.amount)
            unsorted += abs(entry.amount) if entry.purpose is Purpose.UNSORTED else 0
    return round(unsorted / total, 4) if total else 0.0


def _ledger_notes(overlaps: Overlaps, own_transfers: Sequence[Entry], bills: Bills) -> Iterator[Text]:
    for key, pairs in (("merged", overlaps.merged), ("superseded", overlaps.superseded)):
        by_file: dict[tuple[str, str], int] = {}
        for (dropped, kept), count in pairs.items():
            by_file[dropped.file, kept.file] = by_file.get((dropped.file, kept.file), 0) + count
        yield from (_text(key, file=one, other=other, count=count) for (one, other), count in sorted(by_file.items()))
    top_ups = [entry for entry in own_transfers if entry.purpose is Purpose.TOP_UP]
    others = [entry for entry in own_transfers if entry.purpose is not Purpose.TOP_UP]
    groups: dict[str, Iterable[Entry]] = {
        "top_ups": top_ups, "own_transfers": others, "bills_left_out": bills.left_out, "bills_counted": bills.counted,
    }  # fmt: skip
    for key, entries in groups.items():
        if amounts := [-entry.amount for entry in entries]:
            yield _text(key, count=len(amounts), total=display(sum(amounts), Unit.WON_EXACT))
