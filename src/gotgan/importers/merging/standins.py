"""A typed total stands in for a kind of holding until a file lists that kind. So does the form's one month."""

from collections.abc import Mapping, Sequence

from gotgan.base.figures import Unit, display
from gotgan.base.precomputed import regex
from gotgan.household.model import HOLDINGS, PENSION_KINDS
from gotgan.household.sources import SourceKind
from gotgan.importers.cells import squeezed
from gotgan.importers.merging.precedence import is_whole
from gotgan.importers.merging.remarks import Remarks, wording
from gotgan.importers.reading import Fields, Kind, Reading

_FAMILIES = (
    frozenset({"savings", "time_deposit", "installment_savings"}),
    frozenset({"brokerage", "isa"}),
    PENSION_KINDS,
)
_SAYS_TOTAL = regex(r"합계|총액|전체|^총[가-힣]{2,4}$|\btotal|^(?:대출|부채|빚|loans|debts)$")
_TERMS = ("rate", "monthly_payment")
_MUCH_LESS = 0.75


def drop_replaced_totals(readings: Sequence[Reading], remarks: Remarks) -> None:
    for section in HOLDINGS:
        rows = [(reading, row) for reading in readings for row in reading.facts.get(section) or ()]
        totals = [(reading, row) for reading, row in rows if _is_a_total(reading, row)]
        itemised = [(reading, row) for reading, row in rows if not _is_a_total(reading, row)] if totals else []
        for typed, total in totals:
            # Whoever adds a row to a household that they are looking at means it to count beside what is there.
            files = [
                (reading, row)
                for reading, row in itemised
                if reading is not typed
                and not (reading.corrects or (typed.corrects and reading.given < typed.given))
                and (_from_the_form(total) or total.get("owner") in (None, row.get("owner", reading.owner)))
                and _is_part_of(section, total, row, reading)
            ]
            if files:
                typed.facts[section] = [row for row in typed.facts[section] if row is not total] or None
                _hand_over(section, typed, total, files, remarks)


def drop_replaced_month(readings: Sequence[Reading], months: Mapping[str, Fields], remarks: Remarks) -> None:
    """`months` are those that the transactions add up to."""
    if not any(month["complete"] and month["income"] for month in months.values()):
        return
    for reading in readings:
        typed = reading.facts.get("cashflow") or ()
        if any(map(_from_the_form, typed)):
            reading.facts["cashflow"] = [month for month in typed if not _from_the_form(month)] or None
            remarks.note(wording("month_replaced"), reading.file)


def _from_the_form(row: Fields) -> bool:
    return bool((row.get("origin") or {}).get("file") == SourceKind.FORM.named())


def _is_a_total(reading: Reading, row: Fields) -> bool:
    if reading.kind is not Kind.STATED:
        return False
    return _from_the_form(row) or (row.get("kind") != "mortgage" and bool(_SAYS_TOTAL.search(squeezed(row["name"]))))


def _is_part_of(section: str, total: Fields, row: Fields, reading: Reading) -> bool:
    kind, listed = total.get("kind"), row.get("kind")
    if row.get(HOLDINGS[section]) is None:
        return False
    if section == "loans":
        return kind in ("other", listed)
    # One everyday account says nothing of a person's deposits, but a list of all their accounts does.
    if listed == "checking" and kind in _FAMILIES[0]:
        return is_whole(reading) and reading.kind is not Kind.STATED
    return kind == listed or any({kind, listed} <= family for family in _FAMILIES)


def _hand_over(
    section: str, typed: Reading, total: Fields, files: list[tuple[Reading, Fields]], remarks: Remarks
) -> None:
    field = HOLDINGS[section]
    listed = {(row.get("owner"), squeezed(row["name"]), row[field]) for _, row in files}
    if len({name for _, name, _ in listed}) == 1:  # the total was of this one thing, so its terms are too
        for _, row in files:
            row |= {term: total[term] for term in _TERMS if term in total and term not in row}
    names = sorted({reading.file or SourceKind.STATEMENT.named() for reading, _ in files})
    found, stood_for = sum(value for *_, value in listed), total.get(field) or 0
    said = {"name": total["name"], "typed": display(stood_for, Unit.WON_EXACT), "file": ", ".join(names)}
    if found < stood_for * _MUCH_LESS:
        remarks.warn(
            wording("total_replaced_by_less", found=display(found, Unit.WON_EXACT), **said), typed.file, *names
        )
    else:
        remarks.note(wording("total_replaced", **said), typed.file, *names)
