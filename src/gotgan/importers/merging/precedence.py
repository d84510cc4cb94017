"""Which source is believed: the one with the latest date, whatever the order in which they came."""

from collections.abc import Sequence
from datetime import date
from itertools import permutations

from gotgan.base.precomputed import regex
from gotgan.household.model import Role
from gotgan.importers.merging.remarks import Remarks, whose, wording
from gotgan.importers.reading import Kind, Reading

PORTAL = "pension-portal"

_COPY = regex(r" ?\(\d+\)")  # as a browser numbers a second download
_NEWEST = (date.max,)


def date_of(reading: Reading) -> date:
    return reading.as_of or reading.given_on


def is_whole(reading: Reading) -> bool:
    """Whether it speaks of all of a person's institutions."""
    return reading.kind is Kind.STATED or (reading.layout == "banksalad" and reading.kind is Kind.FACTS)


def download_of(reading: Reading) -> str:
    """Of two files with one date and this name, the one given later was downloaded later."""
    return _COPY.sub("", reading.file)


def newest_first(readings: Sequence[Reading]) -> list[Reading]:
    """On one date, what a person stated wins, and their later word over their earlier."""

    def rank(it: Reading) -> tuple[object, ...]:
        by_name = "" if it.kind is Kind.STATED or it.as_of is None else download_of(it)
        return date_of(it), it.kind is Kind.STATED, not it.stored, is_whole(it), by_name, it.given, it.digest

    def place(it: Reading) -> tuple[object, ...]:
        if it.kind is Kind.STATED:
            return rank(it), _NEWEST
        # An export with no date is no newer than what its owner stated with it or after it.
        since = [] if it.as_of else [rank(other) for other in stated if other.given >= it.given and not other.stored]
        return min([rank(it), *since]), rank(it)

    stated = [reading for reading in readings if reading.kind is Kind.STATED]
    return sorted(readings, key=place, reverse=True)


def stated_first(readings: Sequence[Reading]) -> list[Reading]:
    return sorted(newest_first(readings), key=lambda it: (it.kind is not Kind.STATED, it.stored))


def without_replaced(readings: Sequence[Reading], remarks: Remarks) -> list[Reading]:
    """A household file replaces those of its name, and a pension workbook the same person's earlier ones."""
    _drop_old_projections(readings, remarks)
    stated = [it for it in stated_first(readings) if it.kind is Kind.STATED and it.file]
    replaced = set()
    for position, new in enumerate(stated):
        for old in stated[position + 1 :] if new not in replaced else ():
            if old not in replaced and (old.file, old.owner) == (new.file, new.owner):
                _tell_what_went(old, new, remarks)
                # One that leans on other files for its date or its people rewrites only the parts that it has.
                if new.as_of and any(map(_has_an_age, new.facts.get("members") or ())):
                    replaced.add(old)
                old.facts = {name: value for name, value in old.facts.items() if name not in new.facts}
    return [reading for reading in readings if reading not in replaced]


def _has_an_age(member: dict[str, object]) -> bool:
    return bool(member.keys() & {"age", "birth_date"})


def _tell_what_went(old: Reading, new: Reading, remarks: Remarks) -> None:
    if old.given > new.given:
        remarks.warn(wording("dated_earlier", file=old.file, day=str(date_of(old)), later=str(date_of(new))), old.file)
        return
    for section, rows in new.facts.items():
        key = {"members": "role", "cashflow": "month"}.get(section, "name")
        before, after = (
            [row[key] for row in it if isinstance(row, dict) and row.get(key)] if isinstance(it, list) else []
            for it in (old.facts.get(section), rows)
        )
        if gone := [name for name in before if name not in after]:
            name = whose(gone[0]) if section == "members" else ", ".join(gone)
            remarks.note(wording("no_longer_held", name=name, file=new.file), new.file)


def _drop_old_projections(readings: Sequence[Reading], remarks: Remarks) -> None:
    for role in Role:
        portals = [it for it in newest_first(readings) if it.layout == PORTAL and it.owner is role]
        if any(one.given == other.given == portals[0].given for one, other in permutations(portals, 2)):
            remarks.warn(wording("two_portals", file=portals[0].file), *(it.file for it in portals))
        for old in portals[1:]:
            old.payouts = []
            remarks.note(wording("older_portal", file=old.file, newer=portals[0].file), old.file)
        outdated = {old.file for old in portals[1:]}
        for member in (member for it in readings if it.stored and outdated for member in it.facts.get("members", ())):
            streams = member.pop("other_pensions", ())
            if kept := [it for it in streams if (it.get("origin") or {}).get("file") not in outdated]:
                member["other_pensions"] = kept
