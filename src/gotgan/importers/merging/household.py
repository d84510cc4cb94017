"""From all the readings to one household, with an account of each decision."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date

from gotgan.base.errors import BadInput, Problem
from gotgan.base.messages import Catalog, Text
from gotgan.base.validation import parse
from gotgan.household import checks
from gotgan.household.model import HOLDINGS, Household, Role
from gotgan.importers.merging.contributions import add_contributions
from gotgan.importers.merging.corrections import Corrected, Correction, Said
from gotgan.importers.merging.duplicates import Overlaps, drop_duplicates
from gotgan.importers.merging.holdings import Holdings
from gotgan.importers.merging.instalments import drop_known_instalments
from gotgan.importers.merging.members import add_members, filled
from gotgan.importers.merging.months import leave_out_doubtful, month_name, months_of, with_stated_months
from gotgan.importers.merging.new_loans import new_loans
from gotgan.importers.merging.people import keep_within_the_household, warn_of_other_holders
from gotgan.importers.merging.precedence import date_of, stated_first, without_replaced
from gotgan.importers.merging.remarks import Remarks
from gotgan.importers.merging.standins import drop_replaced_month, drop_replaced_totals
from gotgan.importers.reading import SECTIONS, Fields, Reading
from gotgan.importers.sorting.prices import drop_listed_in_dollars, drop_priced_elsewhere
from gotgan.importers.sorting.questions import Questions
from gotgan.importers.sorting.settling import sort

_text = Catalog(__file__)


@dataclass(frozen=True)
class Merged:
    household: Household
    overlaps: Overlaps
    questions: Questions
    remarks: Remarks


def merge(readings: Sequence[Reading], today: date, corrections: Sequence[Correction] = ()) -> Merged:
    """Leaves in each reading only the rows that count, with their flows settled. `today` dates an empty one."""
    remarks, overlaps = Remarks(), Overlaps()
    readings = sorted(readings, key=lambda reading: (reading.digest, reading.file, reading.sheet or ""))
    as_of = max(filter(None, (it.as_of for it in readings)), default=max(map(date_of, readings), default=today))
    readings = without_replaced([*readings, *(it.added_rows() for it in corrections)], remarks)

    keep_within_the_household(readings)
    warn_of_other_holders(readings, remarks)
    drop_known_instalments(readings, overlaps)
    drop_priced_elsewhere(readings, overlaps)
    drop_listed_in_dollars(readings, overlaps)
    drop_duplicates(readings, overlaps)
    _tell_of_overlaps(overlaps, remarks)
    sorting = sort(readings)
    bills = sorting.bills
    remarks.notes += sorting.notes
    remarks.warnings += sorting.warnings
    months = months_of(readings, bills)
    leave_out_doubtful(months, readings, remarks)

    drop_replaced_totals(readings, remarks)
    drop_replaced_month(readings, months, remarks)
    holdings = Holdings(readings, overlaps, remarks)
    data = _settings(readings, remarks) | {section: holdings.section(section) for section in HOLDINGS}
    if (loans := data["loans"]) is not None:
        for reading, loan in new_loans(sorting.borrowed, readings):
            loans.append(loan)
            holdings.said["loans"].append([(reading, loan)])
    data |= {"as_of": as_of, "cashflow": with_stated_months(months, readings, remarks.notes)}
    said = holdings.said | {"members": add_members(readings, data, remarks), "cashflow": _of_months(data, readings)}
    add_contributions(readings, months, data, remarks)
    household = _corrected(data, said, readings, corrections, remarks) if corrections else _checked(data)

    if short := [it.month for it in household.cashflow or () if it.month in map(month_name, bills.short_months)]:
        remarks.warn(_text("short_of_a_card", months=", ".join(short)))
    if partial := [month.month for month in household.cashflow or () if not month.complete]:
        remarks.note(_text("partial_months", months=", ".join(partial)))
    remarks.warnings += _implausible(household)
    return Merged(household, overlaps, sorting.questions, remarks)


def _settings(readings: Sequence[Reading], remarks: Remarks) -> Fields:
    """Whatever is in no section of rows: the plan, the children, the region."""
    data: Fields = {}
    for reading in stated_first(readings):
        settings = {name: value for name, value in reading.facts.items() if name not in SECTIONS}
        if reading.owner is Role.SELF:
            data = filled(data, settings)
        elif settings.get("plan"):
            remarks.warn(_text("spouse_plan", file=reading.file), reading.file)
    return data


def _of_months(data: Fields, readings: Sequence[Reading]) -> list[Said]:
    """A month is spoken of by each source that states it or has rows in it."""

    def speaks_of(reading: Reading, month: str) -> bool:
        if reading.period:
            return month_name(reading.period) <= month <= reading.period.last.isoformat()
        return any(it["month"] == month for it in reading.facts.get("cashflow") or ())

    return [[(it, month) for it in readings if speaks_of(it, month["month"])] for month in data["cashflow"] or ()]


def _corrected(
    data: Fields,
    said: dict[str, list[Said]],
    readings: Sequence[Reading],
    corrections: Sequence[Correction],
    remarks: Remarks,
) -> Household:
    fields = parse(Household, data).model_dump(mode="json")
    of_the_whole = [(it, it.facts | {"as_of": it.as_of}) for it in readings if it.owner is Role.SELF or it.as_of]

    def with_these(some: Sequence[Correction], telling: Remarks) -> Household:
        corrected = Corrected(fields, said, of_the_whole, telling)
        for correction in some:
            corrected.apply(correction)
        return _checked(corrected.fields)

    def fit(some: Sequence[Correction]) -> bool:
        with suppress(BadInput):
            return bool(with_these(some, Remarks()))
        return False

    if fit(corrections):
        return with_these(corrections, remarks)
    # What one of them rested on has been withdrawn or replaced, which must not lock the household.
    fitting: list[Correction] = []
    for correction in corrections:
        if fit([*fitting, correction]):
            fitting.append(correction)
        else:
            remarks.warn(_text("correction_unfit", name=correction.name), correction.name)
    return with_these(fitting, remarks)


def _checked(data: Fields) -> Household:
    try:
        return checks.parse_household(data, members_required=False)
    except BadInput as error:
        raise BadInput(_traced(problem, data) for problem in error.problems) from None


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


def _tell_of_overlaps(overlaps: Overlaps, remarks: Remarks) -> None:
    for key, pairs in (("merged", overlaps.merged), ("superseded", overlaps.superseded)):
        by_file: Counter[tuple[str, str]] = Counter()
        for (dropped, kept), count in pairs.items():
            by_file[dropped.file, kept.file] += count
        for (one, other), count in sorted(by_file.items()):
            remarks.note(_text(key, file=one, other=other, count=count), one, other)
