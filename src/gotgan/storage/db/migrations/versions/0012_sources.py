"""Each household becomes one source, its transactions move into pages, and its texts are masked as new ones are.

MySQL commits each change of schema, so every step here can be taken again after an interruption.
"""

import hashlib
import secrets
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import groupby
from typing import Any

import sqlalchemy as sa
from alembic import op
from pydantic_core import to_json

from gotgan.base.privacy.storing import key_of, mask_fields, mask_label, mask_party, without_identifiers
from gotgan.storage.db.migrations.sealed_texts import SealedTexts
from gotgan.storage.db.schema import TABLE_OPTIONS, Document, Instant, RowId

revision = "0012"
down_revision = "0011"

_CUSTOMERS_AT_ONCE = 500
_MOST_ROWS = 5_000  # in a page


def _table(name: str, *plain: str, **typed: Any) -> sa.TableClause:
    return sa.table(name, *map(sa.column, plain), *(sa.column(field, kind) for field, kind in typed.items()))


_customers = _table("customers", "id", "label", "version", "salt")
_versions = _table(
    "household_versions",
    *("customer_id", "version", "as_of", "created_at", "ledger_version"),
    **dict.fromkeys(("details", "import_report", "sources", "ledger"), Document),
)
_sources = _table(
    "household_sources",
    *("customer_id", "source_id", "kind", "name", "version", "given_at", "given_on"),
    content=Document,
    files=Document,
)
_pages = _table("ledger_pages", "customer_id", "digest", content=Document)
_transactions = _table(
    "transactions",
    *("customer_id", "version", "amount", "purpose", "counts_as", "description", "category", "account"),
    *("owner", "file", "sheet", "row"),
    day=sa.Date,
    at=sa.Time,
)
_SECTIONS = [
    _table(name, "customer_id", "version", "position", *columns, details=Document)
    for name, *columns in (
        ["members"],
        ["months"],
        *([it, "name"] for it in ("accounts", "properties", "loans", "policies")),
    )
]


def upgrade() -> None:
    connection = op.get_bind()
    _add_what_is_missing(connection)
    if sa.inspect(connection).has_table("transactions"):
        for emptied in (_sources, _pages):
            connection.execute(emptied.delete())
        _make_sources(connection)
        for ids in _customer_ids(connection):
            _mask_households(connection, ids)
        imported = sa.select(_versions.c.customer_id).where(_versions.c.import_report.is_not(None)).distinct()
        for customer_id in connection.scalars(imported).all():
            _Imports(connection, customer_id).convert()
        op.drop_table("transactions")
    with op.batch_alter_table("household_versions") as versions:
        for column in sorted({"digest", "ledger_version"} & _columns(connection, "household_versions")):
            versions.drop_column(column)


def _columns(connection: sa.Connection, table: str) -> set[str]:
    return {column["name"] for column in sa.inspect(connection).get_columns(table)}


def _add_what_is_missing(connection: sa.Connection) -> None:
    for table, column in (
        ("customers", sa.Column("salt", sa.String(32))),
        ("household_versions", sa.Column("sources", Document)),
        ("household_versions", sa.Column("ledger", Document)),
    ):
        if column.name not in _columns(connection, table):
            op.add_column(table, column)
    op.create_table(
        "household_sources",
        sa.Column("customer_id", RowId, sa.ForeignKey("customers.id"), primary_key=True),
        sa.Column("source_id", sa.Integer, primary_key=True),
        sa.Column("kind", sa.String(32), nullable=False),
        sa.Column("name", sa.String(200), nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("given_at", Instant, nullable=False),
        sa.Column("given_on", sa.Date, nullable=False),
        sa.Column("content", Document),
        sa.Column("files", Document),
        if_not_exists=True,
        **TABLE_OPTIONS,
    )
    op.create_table(
        "ledger_pages",
        sa.Column("customer_id", RowId, sa.ForeignKey("customers.id"), primary_key=True),
        sa.Column("digest", sa.String(32), primary_key=True),
        sa.Column("content", Document, nullable=False),
        if_not_exists=True,
        **TABLE_OPTIONS,
    )


def _make_sources(connection: sa.Connection) -> None:
    """Each stands for the household of the customer's latest version."""
    v = _versions.c
    is_latest = sa.exists().where(_customers.c.id == v.customer_id, _customers.c.version == v.version)
    what = map(sa.literal, (1, "statement", "가구 정보 (household)"))
    latest = sa.select(v.customer_id, *what, v.version, v.created_at, v.as_of).where(is_latest)
    connection.execute(_sources.insert().from_select(_sources.c.keys()[:7], latest))
    connection.execute(_versions.update().where(is_latest).values(sources=[1]))


def _customer_ids(connection: sa.Connection) -> Iterator[list[int]]:
    ids = connection.scalars(sa.select(_customers.c.id).order_by(_customers.c.id)).all()
    return (list(ids[start : start + _CUSTOMERS_AT_ONCE]) for start in range(0, len(ids), _CUSTOMERS_AT_ONCE))


def _kept_apart(connection: sa.Connection, ids: list[int], label: Callable[[str], str]) -> dict[tuple[int, str], str]:
    """Numbered names for those of one list that would mask alike, or no event could say which it means."""
    alike: defaultdict[int, dict[str, None]] = defaultdict(dict)
    for table in (it for it in _SECTIONS if "name" in it.c):
        c, names = table.c, defaultdict(list)
        query = sa.select(c.customer_id, c.version, c.name).where(c.customer_id.in_(ids))
        for customer_id, version, name in connection.execute(query.order_by(c.version, c.position)):
            names[customer_id, version, label(name)].append(name)
        for (customer_id, *_), theirs in names.items():
            alike[customer_id] |= dict.fromkeys(theirs if len(set(theirs)) > 1 else ())
    return {
        (customer_id, name): numbered
        for customer_id, theirs in alike.items()
        for name, numbered in zip(theirs, mask_fields(list(theirs)), strict=True)
    }


def _mask_households(connection: sa.Connection, ids: list[int]) -> None:
    """Rows keep their positions, by which evidence cites them."""
    label = cache(mask_label)
    apart = _kept_apart(connection, ids, label)
    changed: defaultdict[int, dict[str, str]] = defaultdict(dict)

    def noted(customer_id: int, text: str) -> str:
        if (masked := apart.get((customer_id, text)) or label(text)) != text:
            changed[customer_id][text] = masked
        return masked

    for table in (*_SECTIONS, _versions):
        key = [column for column in table.c if column.name in ("customer_id", "version", "position")]
        texts = [column for column in table.c if column.name in ("name", "details")]
        for row in connection.execute(sa.select(*key, *texts).where(table.c.customer_id.in_(ids))).all():
            stored = {column.name: getattr(row, column.name) for column in texts}
            if (masked := mask_fields(stored, partial(noted, row.customer_id), distinct=False)) != stored:
                connection.execute(table.update().where(*(it == getattr(row, it.name) for it in key)).values(masked))
    for customer_id, labels in changed.items():
        SealedTexts(connection, customer_id, labels).mask()
    labelled = sa.select(_customers.c.id, _customers.c.label).where(_customers.c.id.in_(ids))
    for customer_id, words in connection.execute(labelled).all():
        if words and (safe := without_identifiers(words)) != words:
            connection.execute(_customers.update().where(_customers.c.id == customer_id).values(label=safe[:200]))


class _Imports:
    """One customer's transactions and import reports."""

    def __init__(self, connection: sa.Connection, customer_id: int) -> None:
        self._connection, self._customer_id = connection, customer_id
        self._salt = secrets.token_hex(16)
        self._held: set[str] = set()
        self._changed: dict[str, str] = {}
        self._words = cache(self._masked_words)
        self._label = cache(mask_label)

    def convert(self) -> None:
        connection, v = self._connection, _versions.c
        own = v.customer_id == self._customer_id
        heads = connection.execute(
            sa.select(v.version, v.ledger_version, v.import_report).where(own).order_by(v.version)
        )
        ledgers: dict[int | None, tuple[list[str], list[Any]]] = {None: ([], [])}
        for version, ledger_version, report in heads.all():
            files = [*report.get("earlier_files", ()), *report["files"]] if report else []
            if ledger_version not in ledgers:
                ledgers[ledger_version] = self._ledger(ledger_version, files)
            ledger, sheets = ledgers[ledger_version]
            report = report and self._masked_report(report) | {"given": [it["digest"] for it in report["files"]]}
            converted = {"ledger": ledger or None, "import_report": report}
            connection.execute(_versions.update().where(own, v.version == version).values(converted))
            if report:
                source = {"kind": "merged", "name": "이전 자료 (earlier files)", "content": {"sheets": sheets}}
                of_it = _sources.c.customer_id == self._customer_id, _sources.c.version == version
                connection.execute(_sources.update().where(*of_it).values(**source, files=self._masked_report(files)))
        connection.execute(_customers.update().where(_customers.c.id == self._customer_id).values(salt=self._salt))

    def _ledger(self, version: int, files: list[Any]) -> tuple[list[str], list[Any]]:
        """The version's pages, and each sheet's pages of rows."""
        t = _transactions.c
        cards = {(file["name"], part["sheet"]) for file in files for part in file["parts"] if part["kind"] == "card"}
        query = _transactions.select().where(t.customer_id == self._customer_id, t.version == version).order_by(t.row)
        by_sheet = defaultdict(list)
        for row in self._connection.execute(query):
            by_sheet[row.file, row.sheet, row.owner].append(row)
        ledger, sheets = [], []
        for (file, sheet, owner), rows in by_sheet.items():
            rows.sort(key=lambda it: it.day.replace(day=1))
            months = [list(month) for _, month in groupby(rows, lambda it: it.day.replace(day=1))]
            leaves = [
                self._leaf(month[start : start + _MOST_ROWS], (file, sheet) in cards)
                for month in months
                for start in range(0, len(month), _MOST_ROWS)
            ]
            place = {"file": self._label(file), "sheet": sheet and self._label(sheet)}
            ledger.append(self._page(place | {"owner": owner, "leaves": leaves}))
            sheets.append(place | {"rows": [leaf[:2] for leaf in leaves]})
        return ledger, sheets

    def _leaf(self, rows: list[sa.Row[Any]], of_a_card: bool) -> list[Any]:
        def column(value: Callable[[sa.Row[Any]], object]) -> list[object]:
            return [value(row) for row in rows]

        words = (self._words(of_a_card, row.description, row.category, row.account) for row in rows)
        page: dict[str, Any] = {
            name: [getattr(row, name) for row in rows] for name in ("day", "at", "amount", "purpose")
        }
        page |= zip(("description", "category", "account", "party", "person"), zip(*words, strict=True), strict=True)
        page["row"] = column(lambda it: it.row - rows[0].row)
        guessed = column(lambda it: it.purpose == "unsorted" and it.counts_as in ("income", "living"))
        changed = {
            "counts_as": column(lambda it: it.counts_as),
            "basis": ["unsorted" if it else "words" for it in guessed],
        }
        settled = self._page({"changed": changed, "kept": None})
        return [self._page(page), rows[0].row, settled, min(page["day"]), max(page["day"])]

    def _masked_words(self, of_a_card: bool, description: str, category: str, account: str) -> tuple[object, ...]:
        words, people = (
            (mask_label(description), ())
            if of_a_card
            else mask_party(description, whole="카드" not in account + category)
        )
        # A name that was starred in the description may stand whole in the category.
        memo = mask_party(category, whole="*" in description)
        if words != description:
            self._changed[description] = words
        person = next(iter(people or (memo.people if memo.text == words else ())), None)
        return words, memo.text, self._label(account), key_of(person, self._salt) if person else "", bool(person)

    def _page(self, content: object) -> str:
        encoded = to_json(content)
        digest = hashlib.blake2b(encoded, digest_size=16).hexdigest()
        if digest not in self._held:
            self._held.add(digest)
            self._connection.execute(
                _pages.insert().values(customer_id=self._customer_id, digest=digest, content=encoded)
            )
        return digest

    def _masked_report(self, value: Any, field: str = "") -> Any:
        if isinstance(value, dict):
            return {name: self._masked_report(it, name) for name, it in value.items()}
        if isinstance(value, list):
            return [self._masked_report(it) for it in value]
        if field in ("ko", "en"):  # a note quotes the names of rows
            for old in sorted((it for it in self._changed if it in value), key=len, reverse=True):
                value = value.replace(old, self._changed[old])
            return ", ".join(map(mask_label, value.split(", ")))  # a list of rows is not one number
        return self._label(value) if value and field in ("name", "file", "sheet") else value
