"""A stored household as files: whole, as a form to fill in, or as a spreadsheet of its transactions."""

import io
import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap

from gotgan.base.messages import Catalog, Language
from gotgan.base.rendering.spreadsheet import to_csv
from gotgan.household.ledger import Transaction
from gotgan.household.model import Household, Role
from gotgan.importers.reading import SECTIONS, Fields

_text = Catalog(__file__, "form.toml")

_MEMBER_FIELDS = ("birth_date", "sex", "retirement_age", "employment", "gross_monthly_income", "pension_contribution")
_MEMBER_GROUPS = {"national_pension": ("expected_monthly", "start_age"), "severance": ("amount", "service_years")}
_HOUSEHOLD_FIELDS = ("region", "monthly_rent", "employed_relative")
_PLAN_FIELDS = ("monthly_expense", "monthly_saving", "plan_to_age")
_ROW_FIELDS = {
    "loans": ("balance", "rate", "monthly_payment", "repayment", "maturity"),
    "insurance": ("monthly_premium", "covers", "premium_until"),
    "properties": ("market_value", "official_value"),
    "accounts": ("balance",),
}
_HINT_COLUMN, _LONGEST_LINE = 36, 1_000
_TRANSACTION_COLUMNS = (
    "date",
    "time",
    "amount",
    "counts_as",
    "description",
    "category",
    "account",
    "owner",
    "file",
    "sheet",
    "row",
    "foreign",
    "priced_by",
)


def household_file(household: Household) -> str:
    """Imports to the same household."""
    fields = household.model_dump(mode="json", exclude_defaults=True)
    if not household.members:
        fields["spouse_known"] = False  # without which a file has to list its members
    for row in (row for section in SECTIONS for row in fields.get(section, ()) if "origin" in row):
        row["origin"] = origin = CommentedMap(row.pop("origin"))  # last, and on one line
        origin.fa.set_flow_style()
    yaml, text = YAML(), io.StringIO()
    yaml.width = _LONGEST_LINE
    yaml.dump(fields, text)
    return text.getvalue()


def transactions_csv(transactions: Iterable[Transaction]) -> bytes:
    rows = (
        (
            it.day, it.at, it.amount, it.counts_as, it.description, it.category,
            it.account, it.owner, it.file, it.sheet, it.row, it.foreign, it.priced_by,
        )
        for it in transactions
    )  # fmt: skip
    return to_csv([_TRANSACTION_COLUMNS, *rows])


def prefilled_file(household: Household, language: Language = Language.KO) -> str:
    """A form for what the files could not tell, to be given beside them.

    What they did tell about accounts and loans is shown in comments, so that a later export can still update it.
    """
    return "\n".join(_Form(household, language).lines()) + "\n"


class _Form:
    def __init__(self, household: Household, language: Language) -> None:
        self._household, self._language = household, language
        self._known = household.model_dump(exclude_none=True)

    def lines(self) -> Iterator[str]:
        household, known = self._household, self._known
        yield from self._comment("intro")
        yield f"as_of: {household.as_of}"
        yield ""
        if not (household.members and household.spouse_known):
            yield self._field("", "spouse_known", False)
        yield "members:"
        members = {member["role"]: member for member in known.get("members", ())}
        for role in Role:
            if role in members or not (members and household.spouse_known):
                yield from self._member(role, members.get(role, {}))
        yield from ("", "plan:", *self._fields("  ", _PLAN_FIELDS, known["plan"]))
        yield from ("", *self._fields("", _HOUSEHOLD_FIELDS, known))
        for section, fields in _ROW_FIELDS.items():
            yield from ("", *self._comment(f"section.{section}"), f"{section}:")
            for row in known.get(section, ()):
                yield from self._row(row, fields)
            yield from (f"  {line}" for line in self._comment(f"example.{section}"))

    def _member(self, role: Role, member: Fields) -> Iterator[str]:
        yield self._hinted(f"  - role: {role}", f"role.{role}")
        if "age" in member:
            yield self._field("    ", "age", member["age"])
        yield from self._fields("    ", _MEMBER_FIELDS, member)
        for group, fields in _MEMBER_GROUPS.items():
            yield f"    {group}:"
            yield from self._fields("      ", fields, member.get(group, {}))

    def _row(self, row: Fields, fields: Sequence[str]) -> Iterator[str]:
        yield f"  - name: {_typed(row['name'])}"
        yield from (f"    {name}: {row[name]}" for name in ("kind", "owner") if name in row)
        for name in fields:
            yield f"    # {name}: {_typed(row[name])}" if name in row else self._field("    ", name, None)

    def _fields(self, indent: str, names: Sequence[str], known: Fields) -> Iterator[str]:
        return (self._field(indent, name, known.get(name)) for name in names)

    def _field(self, indent: str, name: str, value: Any) -> str:
        return self._hinted(f"{indent}{name}: {_typed(value)}", name)

    def _hinted(self, line: str, key: str) -> str:
        return f"{line.ljust(_HINT_COLUMN)}  # {_text(f'hint.{key}')[self._language]}"

    def _comment(self, key: str) -> list[str]:
        return [f"# {line}" for line in _text(key)[self._language].splitlines()]


def _typed(value: Any) -> str:
    if value is None or isinstance(value, date):
        return str(value or "")
    if type(value) is int:
        return f"{value:,}"
    if isinstance(value, str) and value.isascii() and value.isidentifier() and value.lower() not in ("null", "none"):
        return value
    return json.dumps(value, ensure_ascii=not str(value).isprintable())
