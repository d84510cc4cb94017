"""The people, merged by role, and their pensions in today's won."""

from collections.abc import Sequence
from datetime import date

from gotgan.base.figures import Unit, display
from gotgan.household.model import Role
from gotgan.importers.cells import squeezed
from gotgan.importers.merging.corrections import Said
from gotgan.importers.merging.precedence import PORTAL, newest_first, stated_first
from gotgan.importers.merging.remarks import Remarks, whose, wording
from gotgan.importers.reading import Fields, Kind, Reading
from gotgan.importers.rules import kind_by_name

ASSUMED_INFLATION = 0.02  # the Bank of Korea's target
_NATIONAL_START_AGES = range(55, 71)


def filled(first: Fields, second: Fields) -> Fields:
    """`first`, with its gaps filled from `second` at any depth."""
    both = (name for name in first.keys() & second.keys() if isinstance(first[name], dict) and name != "origin")
    return second | first | {name: filled(first[name], second[name] or {}) for name in both}


def add_members(readings: Sequence[Reading], data: Fields, remarks: Remarks) -> list[Said]:
    """Adds `members` and `spouse_known` to a household that has its holdings."""
    inflation = data.get("plan", {}).get("inflation_rate", ASSUMED_INFLATION)
    for reading in (reading for reading in readings if reading.payouts):
        _add_payouts(reading, data["as_of"], inflation)
        remarks.note(wording("deflated", file=reading.file, rate=display(inflation, Unit.RATE)), reading.file)
    told = [(reading, member) for reading in newest_first(readings) for member in reading.facts.get("members") or ()]
    said = {role: of_role for role in Role if (of_role := [it for it in told if it[1]["role"] == role])}
    members = {role: _merged(of_role, data["as_of"]) for role, of_role in said.items()}
    for role in [role for role, member in members.items() if not member.keys() & {"age", "birth_date"}]:
        remarks.warn(wording("ageless", who=whose(role)), *(reading.file for reading, _ in said[role]))
        del members[role]
    portals = {reading.file for reading in readings if reading.layout == PORTAL}
    for member in members.values():
        _count_pensions_once(member, data, portals, remarks)

    stated = [it for it in stated_first(readings) if it.kind is Kind.STATED and not (it.stored or it.corrects)]
    listing = next((it for it in stated if it.facts.get("members")), None)
    settled = listing.facts.get("spouse_known", True) if listing else data.get("spouse_known", False)
    has_spouse_files = any(reading.owner is Role.SPOUSE for reading in readings)
    data["spouse_known"] = len(members) == len(Role) or (settled and not has_spouse_files)
    if Role.SELF not in members:
        if members:
            remarks.warn(wording("spouse_without_self"), *(reading.file for reading, _ in said[Role.SPOUSE]))
        return []
    data["members"] = list(members.values())
    return [said[role] for role in members]


def _add_payouts(reading: Reading, as_of: date, inflation: float) -> None:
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


def _merged(said: Said, as_of: date) -> Fields:
    """`said` is newest first. A birth date does not go out of date, so there the surest source wins instead."""
    member: Fields = {}
    for _, fields in said:
        member = filled(member, fields)
    surest = sorted(said, key=lambda it: (it[0].kind is not Kind.STATED, not it[0].stored and it[0].layout == PORTAL))
    for _, fields in reversed(surest):
        member |= {name: fields[name] for name in ("birth_date", "sex") if fields.get(name)}
    # The pension is what evidence will be asked about.
    cited = [it for it in said if "expected_monthly" in (it[1].get("national_pension") or {})] or surest
    member["origin"] = cited[0][1].get("origin")
    if member.get("other_pensions"):
        member["other_pensions"] = _streams(said)
    if member.get("birth_date"):
        member.pop("age", None)
    elif ages := [(reading, fields["age"]) for reading, fields in surest if fields.get("age") is not None]:
        reading, age = ages[0]  # an age holds for its own file's date
        member["age"] = age + round((as_of - (reading.as_of or as_of)).days / 365)
    return member


def _streams(said: Said) -> list[Fields]:
    """Those of the newest statement and of the exports, since neither knows all of the other's."""
    streams: list[Fields] = []
    listing = [
        (reading, fields["other_pensions"]) for reading, fields in said if fields.get("other_pensions") is not None
    ]
    older_statements = [reading for reading, _ in listing if reading.kind is Kind.STATED][1:]
    for reading, listed in listing:
        names = {squeezed(stream["name"]) for stream in streams}
        streams += [it for it in listed if squeezed(it["name"]) not in names and reading not in older_statements]
    return streams


def _count_pensions_once(member: Fields, household: Fields, portals: set[str], remarks: Remarks) -> None:
    """A pension whose balance is known is spent from that balance, so its projected payout must go."""
    balances = [row for row in household.get("accounts") or () if row.get("balance")]
    balances += [row for row in household.get("insurance") or () if row.get("surrender_value")]
    owned = [row for row in balances if row.get("owner", Role.SELF) == member["role"]]
    for stream in list(member.get("other_pensions") or ()):
        file = (stream.get("origin") or {}).get("file", "")
        kind = kind_by_name("accounts", stream["name"]) if file in portals else None
        if any(
            squeezed(row["name"]) == squeezed(stream["name"]) or (kind and row.get("kind") == kind) for row in owned
        ):
            remarks.note(wording("pension_as_balance", name=stream["name"]), file)
            member["other_pensions"] = [it for it in member["other_pensions"] if it is not stream]
