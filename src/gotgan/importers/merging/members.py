"""The people, merged by role, and their pensions in today's won."""

from collections.abc import Sequence
from datetime import date

from gotgan.base.figures import Unit, display
from gotgan.base.messages import Catalog, Text
from gotgan.household.model import Role
from gotgan.importers.cells import squeezed
from gotgan.importers.merging.holdings import newest_first
from gotgan.importers.reading import Fields, Kind, Reading
from gotgan.importers.rules import kind_by_name

_text = Catalog(__file__)

ASSUMED_INFLATION = 0.02  # the Bank of Korea's target
_NATIONAL_START_AGES = range(55, 71)


def stated_first(readings: Sequence[Reading]) -> list[Reading]:
    return sorted(newest_first(readings), key=lambda reading: reading.kind is not Kind.STATED)


def filled(first: Fields, second: Fields) -> Fields:
    """`first`, with its gaps filled from `second` at any depth."""
    both = (name for name in first.keys() & second.keys() if isinstance(first[name], dict) and name != "origin")
    return second | first | {name: filled(first[name], second[name] or {}) for name in both}


def add_payouts(reading: Reading, as_of: date, inflation: float) -> Text:
    """Writes the portal's nominal amounts into its member, in today's won."""
    member = reading.facts["members"][0]
    for payout in reading.payouts:
        monthly = round(payout.monthly / (1 + inflation) ** max(payout.first_year - as_of.year, 0))
        if payout.kind == "national":
            pension = member.setdefault("national_pension", {"expected_monthly": 0})
            pension["expected_monthly"] += monthly
            if payout.start_age in _NATIONAL_START_AGES:
                pension["start_age"] = payout.start_age
            member["origin"] = member["origin"] | {"row": payout.row}
        else:
            stream = {"name": payout.name, "kind": payout.kind, "monthly": monthly, "start_age": payout.start_age}
            stream |= {"end_age": payout.end_age, "origin": member["origin"] | {"row": payout.row}}
            member.setdefault("other_pensions", []).append(stream)
    return _text("deflated", file=reading.file, rate=display(inflation, Unit.RATE))


def merge_members(readings: Sequence[Reading], as_of: date) -> dict[Role, Fields]:
    members: dict[Role, Fields] = {}
    for reading in stated_first(readings):
        for member in reading.facts.get("members") or ():
            role = Role(member["role"])
            merged = members[role] = filled(members.get(role, {}), member)
            if reading.kind is not Kind.STATED and reading.payouts:
                if "national_pension" in member and not any(_states(it, role) for it in readings):
                    merged["origin"] = member["origin"]  # the pension is what evidence will be asked about
                stated = list(merged.get("other_pensions") or ())
                names = {squeezed(stream["name"]) for stream in stated}
                extra = [it for it in member.get("other_pensions", ()) if squeezed(it["name"]) not in names]
                merged["other_pensions"] = stated + extra if stated else merged.get("other_pensions")
    for reading in reversed(newest_first(readings)):
        for member in reading.facts.get("members") or ():
            if member.get("age") is not None:  # an age holds for its own file's date
                members[Role(member["role"])]["age"] = member["age"] + round(
                    (as_of - (reading.as_of or as_of)).days / 365
                )
    for member in members.values():
        if member.get("birth_date"):
            member.pop("age", None)
    return members


def _states(reading: Reading, role: Role) -> bool:
    return reading.kind is Kind.STATED and any(it["role"] == role for it in reading.facts.get("members") or ())


def count_pensions_once(member: Fields, household: Fields, stated_files: set[str]) -> list[Text]:
    """A pension whose balance is known is spent from that balance, so its projected payout must go."""
    balances = [row for row in household.get("accounts") or () if row.get("balance")]
    balances += [row for row in household.get("insurance") or () if row.get("surrender_value")]
    owned = [row for row in balances if row.get("owner", Role.SELF) == member["role"]]
    kept, notes = [], []
    for stream in member.get("other_pensions") or ():
        projected = stream.get("origin") and stream["origin"]["file"] not in stated_files
        kind = kind_by_name("accounts", stream["name"]) if projected else None
        if any(
            squeezed(row["name"]) == squeezed(stream["name"]) or (kind and row.get("kind") == kind) for row in owned
        ):
            notes.append(_text("pension_as_balance", name=stream["name"]))
        else:
            kept.append(stream)
    if notes:
        member["other_pensions"] = kept
    return notes
