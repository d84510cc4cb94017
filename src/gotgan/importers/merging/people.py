"""Whose files these are: another person's must not pass for a member's, and a member's name is no stranger's."""

from collections.abc import Iterator, Sequence
from datetime import date

from gotgan.base.errors import Problem
from gotgan.base.precomputed import regex
from gotgan.household.ledger import Purpose
from gotgan.household.model import Household, Role, age_on
from gotgan.importers.merging.precedence import PORTAL
from gotgan.importers.merging.remarks import Remarks, whose, wording
from gotgan.importers.reading import Fields, Kind, Reading

_STARRED = regex(r"[가-힣]\*[가-힣]?")
# Years by which one person's ages may differ: 세는나이, or a birth that was registered late.
_AGES_DIFFER_BY, _BIRTHS_DIFFER_BY = 2, 1


def _holders_of(readings: Sequence[Reading]) -> dict[str, Role]:
    """By the keys of their names. A card's list also names the family, so any other file is believed first."""
    ranked = sorted(readings, key=lambda it: (it.kind is not Kind.CARD, _is_personal(it), it.owner is Role.SELF))
    return {key: reading.owner for reading in ranked for key in reading.holders}


def keep_within_the_household(readings: Sequence[Reading]) -> None:
    """Money sent to or from a member's own name is a transfer, whichever file told the name."""
    holders = _holders_of(readings)
    for reading in (reading for reading in readings if holders and reading.kind is not Kind.CARD):
        for entry in (entry for entry in reading.entries if entry.party in holders):
            entry.description = _STARRED.sub(whose(holders[entry.party]).ko, entry.description, count=1)
            # A 가계부 knows its owner's accounts, but not the spouse's. A memo beside the name may tell more.
            bare = len(entry.description) <= len(whose(Role.SPOUSE).ko)
            to_spouse = bare and holders[entry.party] is not reading.owner
            if entry.purpose is Purpose.UNSORTED or (to_spouse and entry.purpose in (Purpose.LIVING, Purpose.INCOME)):
                entry.purpose = Purpose.TRANSFER


def strangers(new: Sequence[Reading], earlier: Sequence[Reading], household: Household | None) -> Iterator[Problem]:
    """A later export replaces its owner's balances or pensions, so it has to be that person's."""
    personal = [reading for reading in earlier if _is_personal(reading) and not reading.stored]
    stated = [(it, row) for it in new if it.kind is Kind.STATED for row in it.facts.get("members") or ()]
    for reading in filter(_is_personal, new):
        member = household.member(reading.owner) if household else None
        known = [(household.as_of, member.model_dump(exclude_none=True))] if household and member else []
        known += [(it.as_of or it.given_on, row) for it, row in stated if row["role"] == reading.owner]
        known += [(it.as_of or it.given_on, _member_of(it)) for it in personal if it.owner is reading.owner]
        cause = _other_name(reading, personal) or next(filter(None, (_other(reading, *it) for it in known)), None)
        if cause := cause or _other_month(reading, personal) or _partners_month(reading, household, stated):
            said = wording(f"stranger.{reading.owner}", cause=wording(f"stranger.{cause}"))
            yield Problem(said, file=reading.file)
        personal.append(reading)


def warn_of_other_holders(readings: Sequence[Reading], remarks: Remarks) -> None:
    """A bank's statement replaces nothing, and may be a child's or a shop's."""
    banks = [reading for reading in readings if reading.kind is Kind.BANK and reading.holders]
    for role in Role:
        named = [it for it in readings if _is_personal(it) and it.holders and it.owner is role]
        for bank in (bank for bank in banks if bank.owner is role):
            others = named or [it for it in banks if it.owner is role]
            if any(bank.holders.isdisjoint(it.holders) for it in others):
                remarks.warn(wording("other_holder", file=bank.file), bank.file)


def _is_personal(reading: Reading) -> bool:
    return reading.kind is Kind.FACTS and bool(reading.facts.get("members"))


def _member_of(reading: Reading) -> Fields:
    member: Fields = reading.facts["members"][0]
    return member


def _other_name(reading: Reading, personal: Sequence[Reading]) -> str | None:
    for other in (other for other in personal if other.holders and reading.holders):
        if reading.holders.isdisjoint(other.holders) == (other.owner is reading.owner):
            return "name" if other.owner is reading.owner else "name_of_the_other"
    return None


def _other_month(reading: Reading, personal: Sequence[Reading]) -> str | None:
    portals = [it for it in (reading, *personal) if it.layout == reading.layout == PORTAL and it.owner is reading.owner]
    return "age" if len({_member_of(it).get("birth_date") for it in portals}) > 1 else None


def _partners_month(
    reading: Reading, household: Household | None, stated: Sequence[tuple[Reading, Fields]]
) -> str | None:
    """Spouses of about one age are told apart by the month of birth."""
    members = [it.model_dump() for it in (household and household.members) or ()] + [row for _, row in stated]
    told = _member_of(reading).get("birth_date")
    born_then = {it["role"] for it in members if told and str(it.get("birth_date"))[:7] == str(told)[:7]}
    return "age" if born_then and reading.owner not in born_then else None


def _other(reading: Reading, known_on: date, known: Fields) -> str | None:
    told = _member_of(reading)
    if told.get("sex") and known.get("sex") and told["sex"] != known["sex"]:
        return "sex"
    if told.get("birth_date") and known.get("birth_date"):
        return "age" if abs(told["birth_date"] - known["birth_date"]).days > 366 * _BIRTHS_DIFFER_BY else None
    # An export has the age on the day of downloading, which is between its last row and the day it was given.
    first, last = reading.as_of or reading.given_on, reading.given_on
    if told.get("birth_date"):
        first = last = known_on
    age, youngest, oldest = _age(told, first, first), _age(known, known_on, first), _age(known, known_on, last)
    if age is None or youngest is None or oldest is None:
        return None
    return None if youngest - _AGES_DIFFER_BY <= age <= oldest + _AGES_DIFFER_BY else "age"


def _age(member: Fields, known_on: date, day: date) -> int | None:
    if member.get("birth_date"):
        return age_on(member["birth_date"], day)
    return None if member.get("age") is None else int(member["age"]) + round((day - known_on).days / 365)
