"""The short form. It is read and checked as a household file. On a stored household, it makes a correction."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Any

from gotgan.base.errors import BadInput, Problem
from gotgan.base.figures import Unit, display
from gotgan.base.messages import Language, Text
from gotgan.household.checks import parse_household
from gotgan.household.model import Household, Role
from gotgan.household.sources import SourceKind
from gotgan.importers.readers.household_file import Known, read_household
from gotgan.importers.uploads import Upload
from gotgan.interfaces.web.render import text

_SMALLEST_BARE_WON = {"won": 10_000, "sum": 100_000}


@dataclass(frozen=True)
class Field:
    name: str  # also its path in the draft below
    kind: str  # names its hint in the messages

    @property
    def label(self) -> Text:
        return text(f"field.{self.name.removeprefix('self.').removeprefix('spouse.')}")

    def read(self, typed: str) -> str:
        """As a household file would have it."""
        return f"{typed}%" if self.kind == "rate" and typed[-1].isdigit() else typed

    def lacks_a_unit(self, typed: str) -> bool:
        """Korean forms often count in 만 원, so a bare 300 is seldom 300 won."""
        digits = typed.replace(",", "")
        return digits.isdecimal() and 0 < float(digits) < _SMALLEST_BARE_WON.get(self.kind, 0)

    def typed(self, value: Any) -> str:
        if self.kind == "rate":
            return f"{100 * value:g}%"
        return display(value, Unit.WON_EXACT).ko if self.kind in ("won", "sum") else str(value)


def _person(role: Role) -> list[Field]:
    kinds = {"birth_date": "date", "sex": "sex", "retirement_age": "age", "gross_monthly_income": "won"}
    return [
        Field(f"{role}.{name}", kind) for name, kind in (kinds | {"national_pension.expected_monthly": "won"}).items()
    ]


# The rows that the form can make: each one's section of the household, and its kind.
_HOLDINGS = {
    "savings": ("accounts", "savings"),
    "brokerage": ("accounts", "brokerage"),
    "irp": ("accounts", "irp"),
    "home": ("properties", "home"),
    "loan": ("loans", "other"),
}
GROUPS = {
    "self": _person(Role.SELF),
    "spouse": _person(Role.SPOUSE),
    "plan": [Field("plan.monthly_expense", "won"), Field("plan.monthly_saving", "won")],
    "money": [
        *(Field(f"{name}.balance", "sum") for name in ("savings", "brokerage", "irp")),
        Field("home.market_value", "sum"),
        Field("loan.balance", "sum"),
        Field("loan.rate", "rate"),
        Field("loan.monthly_payment", "won"),
        Field("month.income", "won"),
        Field("month.spending", "won"),
    ],
}

_MADE_HERE = {text(f"form.name.{name}")[language]: name for name in _HOLDINGS for language in Language}
_LABELS = {
    field: Text.join(" › ", [text(f"form.{group}"), field.label])
    for group, fields in GROUPS.items()
    for field in fields
}


def correction_form(household: Household) -> tuple[dict[str, list[Field]], dict[str, str]]:
    """The fields to show for a stored household, and their values."""
    stored = {member.role.value: member.model_dump() for member in household.members or ()}
    stored |= {"plan": household.plan.model_dump(), **_money_of(household)}
    groups = GROUPS | {"money": [field for field in GROUPS["money"] if field.name.partition(".")[0] in stored]}
    values = {"has_spouse": "yes" if Role.SPOUSE in stored else "no" if household.spouse_known else ""}
    for field in _LABELS:
        value: Any = stored
        for step in field.name.split("."):
            value = value and value.get(step)
        if value not in (None, {}):
            values[field.name] = field.typed(value)
    return {name: fields for name, fields in groups.items() if fields}, values


def _money_of(household: Household) -> dict[str, dict[str, Any]]:
    """Only where no file has spoken: a total typed beside a bank's own accounts would count them twice."""
    money: dict[str, dict[str, Any]] = {}
    for name, (section, _) in _HOLDINGS.items():
        rows = {_MADE_HERE.get(row.name): row.model_dump() for row in getattr(household, section) or ()}
        if None not in rows:
            money[name] = rows.get(name, {})
    months = household.cashflow or ()
    if all(flow.is_typed and flow.month == _month_before(household.as_of) for flow in months):
        money["month"] = months[0].model_dump() if months else {}
    return money


def _month_before(day: date) -> str:
    return f"{day.replace(day=1) - timedelta(days=1):%Y-%m}"


def _read(form: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """The filled fields, nested by the steps of their names."""
    parts: dict[str, dict[str, Any]] = {}
    problems = []
    for field, label in _LABELS.items():
        if typed := str(form.get(field.name, "")).strip():
            if field.lacks_a_unit(typed):
                problems.append(Problem(text("form.which_unit", typed=typed), label))
            *steps, name = field.name.split(".")
            part: dict[str, Any] = parts
            for step in steps:
                part = part.setdefault(step, {})
            part[name] = field.read(typed)
    if problems:
        raise BadInput(problems)
    return parts


def _section_of(part: str) -> str:
    return _HOLDINGS[part][0] if part in _HOLDINGS else "cashflow" if part == "month" else "members"


def _part_of(fields: dict[str, Any], part: str) -> dict[str, Any]:
    """The row of a household that a group of the form's fields is about; empty if it has none."""
    if part == "plan":
        return fields.get("plan") or {}
    for row in fields.get(_section_of(part)) or ():
        if part in (row.get("role"), _MADE_HERE.get(row.get("name"))) or (part == "month" and _is_the_forms(row)):
            return row  # type: ignore[no-any-return]
    return {}


def _is_the_forms(month: dict[str, Any]) -> bool:
    return month.get("origin") is None or month["origin"].get("row") is not None


def _added(fields: dict[str, Any], part: str, given: dict[str, Any]) -> dict[str, Any]:
    row = given | {"origin": {"file": SourceKind.FORM.named(), "row": 1}}
    if given:
        fields[_section_of(part)] = [*(fields[_section_of(part)] or ()), row]
    return row


def _drop_emptied(fields: dict[str, Any]) -> None:
    """A total with all its fields emptied is unknown again, and so is its section if that had nothing else."""
    for part in (*_HOLDINGS, "month"):
        row, section = _part_of(fields, part), _section_of(part)
        asked = [field.name.partition(".")[2] for field in GROUPS["money"] if field.name.startswith(f"{part}.")]
        if row and all(row.get(name) is None for name in asked):
            fields[section] = [it for it in fields[section] if it is not row] or None


class FilledForm:
    def __init__(
        self, typed: Mapping[str, Any], as_of: date, language: Language, stored: Household | None = None
    ) -> None:
        self._typed = typed
        parts = _read(typed)
        self._places: dict[str, str] = {"plan": "plan"}
        self._document: dict[str, Any] = {"as_of": as_of.isoformat(), "plan": parts.get("plan", {})}
        has_spouse = typed.get("has_spouse") or ("yes" if Role.SPOUSE in parts else "")
        self._document["spouse_known"] = bool(has_spouse)
        for role in Role if has_spouse == "yes" else [Role.SELF]:
            known = stored and stored.member(role)
            self._add("members", role, {"role": role, "age": known and known.age} | parts.get(role, {}))
        for name, (section, kind) in _HOLDINGS.items():
            if name in parts:
                self._add(section, name, {"name": text(f"form.name.{name}")[language], "kind": kind} | parts[name])
        if "month" in parts:
            self._add("cashflow", "month", {"month": _month_before(as_of), "income": None} | parts["month"])

    def upload(self) -> Upload:
        return Upload(SourceKind.FORM.named(), json.dumps(self._document, ensure_ascii=False).encode())

    def applied_to(self, shown: Household) -> Household:
        """Only what was changed, so that a value which the form rounds stays exact. An emptied field is cleared."""
        _, values = correction_form(shown)
        read = read_household(self.upload().content.decode(), Known(shown.as_of, {})).facts
        fields = shown.model_dump()
        for field in _LABELS:
            if field.name in self._typed and str(self._typed[field.name]).strip() != values.get(field.name, ""):
                part, *steps, name = field.name.split(".")
                given = _part_of(read, part)
                row = _part_of(fields, part) or _added(fields, part, given)
                for step in steps:
                    row[step] = row.get(step) or {}
                    given, row = given.get(step) or {}, row[step]
                row[name] = given.get(name)
        _drop_emptied(fields)
        if "has_spouse" in self._typed or _part_of(fields, Role.SPOUSE):
            fields["spouse_known"] = self._document["spouse_known"]
        if self._typed.get("has_spouse") == "no" and fields["members"]:
            fields["members"] = [member for member in fields["members"] if member["role"] == Role.SELF]
        return parse_household(fields)

    def in_its_own_words(self, refusal: BadInput) -> BadInput:
        """The same problems, each placed by the label of the form's field and not by its path in the file."""
        labels = {}
        for path, owner in self._places.items():
            for field, label in _LABELS.items():
                if field.name.startswith(f"{owner}."):
                    labels[path + field.name.removeprefix(owner)] = label
                    labels.setdefault(path, label)
        longest_first = sorted(labels, key=len, reverse=True)

        def label_of(place: Text | None) -> Text | None:
            return next((labels[path] for path in longest_first if place and path in place.en), place)

        return BadInput(replace(problem, file=None, place=label_of(problem.place)) for problem in refusal.problems)

    def _add(self, section: str, owner: str, row: dict[str, Any]) -> None:
        rows = self._document.setdefault(section, [])
        self._places[f"{section}[{len(rows)}]"] = owner
        rows.append(row)
