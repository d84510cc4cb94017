"""The short form that starts a customer who has no files. It is stored as a household file."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import date, timedelta
from functools import cache
from typing import Any

from gotgan.base.errors import BadInput, Problem
from gotgan.base.messages import Language
from gotgan.household.checks import parse_household
from gotgan.household.model import Household, Role
from gotgan.household.sources import SourceKind
from gotgan.importers.uploads import Upload
from gotgan.interfaces.web.forms.controls import Control, Fields, Kind, filled_in, words
from gotgan.interfaces.web.forms.places import spot_of

_PERSON = ("birth_date", "sex", "retirement_age", "gross_monthly_income", "national_pension.expected_monthly")
# Each part of the form: its section of the household, the kind of row that it makes, and its fields.
_PARTS: dict[str, tuple[str, str | None, tuple[str, ...]]] = {
    "self": ("members", None, _PERSON),
    "spouse": ("members", None, _PERSON),
    "plan": ("plan", None, ("monthly_expense", "monthly_saving")),
    "savings": ("accounts", "savings", ("balance",)),
    "brokerage": ("accounts", "brokerage", ("balance",)),
    "irp": ("accounts", "irp", ("balance",)),
    "home": ("properties", "home", ("market_value",)),
    "loan": ("loans", "other", ("balance", "rate", "monthly_payment")),
    "month": ("cashflow", None, ("income", "spending")),
}


@cache
def short_form() -> dict[str, Control]:
    controls = {}
    for part, (section, _, names) in _PARTS.items():
        group = words(f"short.{part if section in ('members', 'plan') else 'money'}")
        if part == Role.SPOUSE:
            choices = {it: words(f"short.{it}") for it in ("yes", "no")}
            controls["has_spouse"] = Control(
                "has_spouse", words("short.has_spouse"), Kind.CHOICE, group, choices=choices
            )
        for name in names:
            control = spot_of("plan" if section == "plan" else f"{section}[0]").shape.controls[name]
            key, name = f"short.{part}_{name}", f"{part}.{name}"
            label = words(key) if key in words else control.label
            controls[name] = replace(control, name=name, label=label, group=group, required=name == "self.birth_date")
    return controls


def as_upload(form: Mapping[str, Any], as_of: date, language: Language, check: Callable[[Household], object]) -> Upload:
    """`check` may refuse the household, before anything is stored."""
    controls = short_form()
    parts = filled_in(controls.values(), form, {})
    if parts.get("has_spouse") == "no" and Role.SPOUSE in parts:
        raise BadInput(controls["has_spouse"].refusal(words("short.spouse_and_none")))
    if (parts.get("has_spouse") == "yes" or Role.SPOUSE in parts) and "birth_date" not in parts.get(Role.SPOUSE, {}):
        raise BadInput(controls["spouse.birth_date"].refusal(words("needed")))

    document: Fields = {"as_of": as_of.isoformat(), "spouse_known": "has_spouse" in parts or Role.SPOUSE in parts}
    document["plan"], places = parts.get("plan", {}), {"plan": "plan"}
    for part, (section, kind, _) in _PARTS.items():
        if part in parts and section != "plan":
            rows = document.setdefault(section, [])
            places[f"{section}[{len(rows)}]"] = part
            if kind:
                rows.append({"name": words(f"short.name.{part}")[language], "kind": kind} | parts[part])
            elif section == "members":
                rows.append({"role": part} | parts[part])
            else:
                rows.append({"month": f"{as_of.replace(day=1) - timedelta(1):%Y-%m}", "income": None} | parts[part])
    try:
        check(parse_household(document))
    except BadInput as refusal:
        raise BadInput(_at_its_input(it, places) for it in refusal.problems) from None
    return Upload(SourceKind.FORM.named(), json.dumps(document, ensure_ascii=False).encode())


def _at_its_input(problem: Problem, places: dict[str, str]) -> Problem:
    place = problem.place.en if problem.place else ""
    row, _, name = place.partition(".")
    control = short_form().get("savings.balance" if place == "accounts" else f"{places.get(row)}.{name}")
    return control.refusal(problem.cause) if control else problem
