"""The short form. It becomes a household file, so it is read, checked and merged as any other."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Any

from gotgan.errors import BadInput
from gotgan.figures import Unit, display
from gotgan.household.model import Household, Role
from gotgan.importers.uploads import Upload
from gotgan.messages import Language, Text
from gotgan.web.render import text


@dataclass(frozen=True)
class Field:
    name: str  # also its path in the draft below
    kind: str  # names its hint in the messages

    @property
    def label(self) -> Text:
        return text(f"field.{self.name.removeprefix('self.').removeprefix('spouse.')}")


def _person(role: Role) -> list[Field]:
    kinds = {"birth_date": "date", "sex": "sex", "retirement_age": "age", "gross_monthly_income": "won"}
    return [
        Field(f"{role}.{name}", kind) for name, kind in (kinds | {"national_pension.expected_monthly": "won"}).items()
    ]


_ACCOUNTS = ("savings", "brokerage", "irp")
GROUPS = {
    "self": _person(Role.SELF),
    "spouse": _person(Role.SPOUSE),
    "plan": [Field("plan.monthly_expense", "won"), Field("plan.monthly_saving", "won")],
    "money": [
        *(Field(f"{kind}.balance", "won") for kind in _ACCOUNTS),
        Field("home.market_value", "won"),
        Field("loan.balance", "won"),
        Field("loan.rate", "rate"),
        Field("loan.monthly_payment", "won"),
        Field("month.income", "won"),
        Field("month.spending", "won"),
    ],
}


def values_of(household: Household) -> dict[str, str]:
    """What the form shows of a stored household."""
    stored = {member.role.value: member.model_dump() for member in household.members or ()}
    stored["plan"] = household.plan.model_dump()
    values = {"has_spouse": "yes" if Role.SPOUSE in stored else "no" if household.spouse_known else ""}
    for field in (*GROUPS["self"], *GROUPS["spouse"], *GROUPS["plan"]):
        value: Any = stored
        for step in field.name.split("."):
            value = value and value.get(step)
        if value is not None:
            values[field.name] = display(value, Unit.WON_EXACT).ko if field.kind == "won" else str(value)
    return values


class FilledForm:
    def __init__(
        self, typed: Mapping[str, Any], as_of: date, language: Language, stored: Household | None = None
    ) -> None:
        """A blank is unknown, and leaves a stored value as it is."""
        parts: dict[str, dict[str, Any]] = {}
        for field in (field for group in GROUPS.values() for field in group):
            if value := str(typed.get(field.name, "")).strip():
                owner, *sections, name = field.name.split(".")
                part = parts.setdefault(owner, {})
                for section in sections:
                    part = part.setdefault(section, {})
                part[name] = value
        self._language = language
        self._places: dict[str, str] = {"plan": "plan"}
        self._document: dict[str, Any] = {"as_of": as_of.isoformat(), "plan": parts.get("plan", {})}
        has_spouse = typed.get("has_spouse") or ("yes" if Role.SPOUSE in parts else "")
        self._document["spouse_known"] = bool(has_spouse)
        for role in Role if has_spouse == "yes" else [Role.SELF]:
            known = stored and stored.member(role)
            self._add("members", role, {"role": role, "age": known and known.age} | parts.get(role, {}))
        for kind in filter(parts.get, _ACCOUNTS):
            self._add("accounts", kind, self._named(kind, kind) | parts[kind])
        for section, name, kind in (("properties", "home", "home"), ("loans", "loan", "other")):
            if name in parts:
                self._add(section, name, self._named(name, kind) | parts[name])
        if "month" in parts:
            last_month = (as_of.replace(day=1) - timedelta(days=1)).isoformat()[:7]
            self._add("cashflow", "month", {"month": last_month, "income": None} | parts["month"])

    def upload(self) -> Upload:
        return Upload(text("form.file")[self._language], json.dumps(self._document, ensure_ascii=False).encode())

    def in_its_own_words(self, refusal: BadInput) -> BadInput:
        """The same problems, each placed by the label of the form's field and not by its path in the file."""
        labels = {}
        for path, owner in self._places.items():
            for group, fields in GROUPS.items():
                for field in (field for field in fields if field.name.startswith(f"{owner}.")):
                    label = Text.join(" › ", [text(f"form.{group}"), field.label])
                    labels[path + field.name.removeprefix(owner)] = label
                    labels.setdefault(path, label)
        longest_first = sorted(labels, key=len, reverse=True)

        def label_of(place: Text | None) -> Text | None:
            return next((labels[path] for path in longest_first if place and path in place.en), place)

        return BadInput(replace(problem, file=None, place=label_of(problem.place)) for problem in refusal.problems)

    def _named(self, name: str, kind: str) -> dict[str, str]:
        return {"name": text(f"form.name.{name}")[self._language], "kind": kind}

    def _add(self, section: str, owner: str, row: dict[str, Any]) -> None:
        rows = self._document.setdefault(section, [])
        self._places[f"{section}[{len(rows)}]"] = owner
        rows.append(row)
