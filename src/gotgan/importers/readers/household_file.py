"""The household file: what a person states, alone or beside the exports whose gaps it fills."""

from collections.abc import Sequence
from datetime import date
from functools import partial
from typing import Any, NamedTuple, Self

from gotgan.base.errors import BadInput, Problem
from gotgan.household.checks import parse_household
from gotgan.household.model import Household, Role, age_on
from gotgan.importers.documents import TypedDocument
from gotgan.importers.reading import SECTIONS, Fields, Kind, Reading
from gotgan.importers.wording import message


class Known(NamedTuple):
    """What the other files already tell, so that this one need not repeat it."""

    as_of: date | None
    ages: dict[str, int]  # by the role that the member has in this file

    @classmethod
    def of(cls, readings: Sequence[Reading], speaker: Role, as_of: date | None) -> Self:
        ages: dict[str, int] = {}
        for reading in readings:
            for member in (it for it in reading.facts.get("members", ()) if it.keys() & {"age", "birth_date"}):
                role = member["role"] if reading.stored else reading.owner
                age = age_on(member["birth_date"], as_of) if as_of and "birth_date" in member else member["age"]
                ages[Role.SELF if role == speaker else Role.SPOUSE] = age
        return cls(as_of, ages)


def read_household(text: str, known: Known) -> Reading:
    document = TypedDocument(text, Household)
    data = document.data
    if not isinstance(data, dict) or not data:
        raise BadInput(Problem(message("document.not_a_household")))
    stated_day = data.get("as_of") is not None
    if not stated_day and known.as_of:
        data["as_of"] = known.as_of
    lines = _drop_blank_members(data, document)
    borrowed = _borrow_ages(data, known.ages)
    alone = known.as_of is None and data.get("spouse_known") is not False
    household = document.validated(partial(parse_household, members_required=alone))

    reading = Reading("household", Kind.STATED, as_of=household.as_of if stated_day else None)
    reading.facts = household.model_dump(exclude_unset=True, exclude={"as_of"})
    if household.members:
        reading.facts["members"] = reading.facts["members"][: len(lines)]
    for section in SECTIONS:
        for position, row in enumerate(reading.facts.get(section) or ()):
            line = lines[position] if section == "members" else document.lines[f"{section}[{position}]"]
            row["origin"] = row.get("origin") or {"row": line}
            reading.rows_read += 1
    for member in reading.facts.get("members") or ():
        if member["role"] in borrowed:
            del member["age"]
    reading.rows_read = reading.rows_read or 1
    return reading


def _drop_blank_members(data: Fields, document: TypedDocument) -> list[int]:
    """A prefilled member with nothing but a role says nothing. Returns the lines of those who stay."""
    members = data.get("members")
    if not isinstance(members, list):
        return []
    # Only from the end, so that the places in messages stay those of the file.
    while members and isinstance(members[-1], dict) and members[-1].keys() == {"role"}:
        members.pop()
        if not members:
            del data["members"]
    return [document.lines[f"members[{position}]"] for position in range(len(members))]


def _borrow_ages(data: Fields, ages: dict[str, int]) -> set[str]:
    members: Any = data.get("members")
    if not isinstance(members, list):
        return set()
    if Role.SELF in ages and [isinstance(it, dict) and it.get("role") for it in members] == [Role.SPOUSE]:
        members.append({"role": Role.SELF})  # only so that a file about the spouse alone is valid
    borrowed = set()
    for member in members:
        ageless = isinstance(member, dict) and not {"age", "birth_date"} & member.keys()
        if ageless and (role := str(member.get("role"))) in ages:
            member["age"] = ages[role]
            borrowed.add(role)
    return borrowed
