"""Everything held about one customer, written out piece by piece, so that memory does not grow with it."""

import base64
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import partial
from itertools import chain, islice
from typing import Any

import sqlalchemy as sa
from pydantic import Field

from gotgan.admin.access.keyring import Keyring
from gotgan.admin.access.model import Credential
from gotgan.admin.customers.directory import Customer, Directory, wording
from gotgan.advice.batch.tables import results as batch_results
from gotgan.advice.plans.store import Decision, decided
from gotgan.advice.plans.tables import calls
from gotgan.advice.scenarios.service import SavedScenario, saved_by
from gotgan.base.errors import NotFound
from gotgan.base.figures import Record
from gotgan.base.messages import Language, localized_json
from gotgan.guards.compliance import store as drafts
from gotgan.household import store as household_store
from gotgan.household.model import Household
from gotgan.household.pages import Leaf, transactions_in
from gotgan.household.service import Households
from gotgan.household.sources import SourceKind
from gotgan.importers.reporting import import_report
from gotgan.prepay import store as confirmations
from gotgan.storage.audit import store as audit
from gotgan.storage.audit.links import Subject
from gotgan.storage.db import Database, utc_now
from gotgan.storage.evidence.model import Path
from gotgan.storage.evidence.service import Evidence
from gotgan.storage.runs import store as run_store
from gotgan.storage.runs.artifacts import Artifacts
from gotgan.storage.runs.model import Run
from gotgan.storage.turns import Turns

_ROWS_AT_ONCE = 2_000


class ExportedVersion(Record):
    version: int
    household: Household
    import_report: dict[str, Any] | None
    source_ids: list[int]
    transactions: list[dict[str, Any]] = Field(description="Of the sheets that came or changed with this version")


class ExportedSource(Record):
    source_id: int
    kind: SourceKind
    name: str
    version: int
    given_at: datetime
    given_on: date
    content: dict[str, Any] | None = Field(description="As it was read; null if it is that version's household")
    files: list[dict[str, Any]] | None


class ExportedFile(Record):
    name: str
    media_type: str
    base64: str


class ExportedRun(Run):
    evidence_paths: list[Path]
    files: list[ExportedFile]


class Dossier(Record):
    exported_at: datetime
    customer: Customer | None = Field(description="Null for someone known only to the card chat")
    households: Sequence[ExportedVersion] = ()
    sources: Sequence[ExportedSource] = Field((), description="Withdrawn ones too")
    pages: dict[str, Any] = Field({}, description="The rows of those sources, by the digests that they name")
    runs: Sequence[ExportedRun] = ()
    drafts: Sequence[dict[str, Any]] = Field((), description="What a model wrote, shown or not")
    scenarios: Sequence[SavedScenario] = ()
    decisions: Sequence[Decision] = Field((), description="On the actions of their plans")
    calls: Sequence[dict[str, Any]] = Field((), description="When their plan puts them on the call list")
    batches: Sequence[dict[str, Any]] = Field((), description="Their score in each batch, or why they were set aside")
    tokens: Sequence[Credential] = ()
    conversations: list[dict[str, Any]]
    prepayments: list[dict[str, Any]]
    audit: list[audit.AuditRecord]


Pieces = Iterator[bytes]


@dataclass(frozen=True)
class Exports:
    database: Database
    directory: Directory
    households: Households
    artifacts: Artifacts
    evidence: Evidence
    turns: Turns
    keyring: Keyring
    conversation_idle: timedelta

    def of(self, who: Subject, language: Language = Language.KO) -> Pieces:
        """The JSON of a `Dossier`. `NotFound` is raised before the first piece is asked for."""
        names = self.directory.names_of(who)
        customer = self.directory.get(names[0]) if isinstance(names[0], int) else None
        with self.database.read() as connection:
            trail = audit.trail(connection, names)
            trail = audit.said_before_being_named(connection, trail, self.conversation_idle) + trail
            paid = [it for name in names if isinstance(name, str) for it in confirmations.export(connection, name)]
        conversations = [it for name in names for it in self.turns.export(name)]
        if not (customer or conversations or paid or trail):
            raise NotFound(wording("nothing_held"))
        few = Dossier(
            exported_at=utc_now(),
            customer=customer,
            conversations=[],
            prepayments=paid,
            audit=trail,
            **(self._small_things(customer.customer_id) if customer else {}),
        )
        encode = partial(localized_json, language=language)
        many = {"conversations": _joined(b"[]", (_conversation(it, encode) for it in conversations))}
        if customer is None:
            return _with_members(few.document(), encode, many)
        many |= {
            "households": _joined(b"[]", self._versions(customer, encode)),
            "pages": _joined(b"{}", ([encode(page)[1:-1]] for page in self._pages(customer.customer_id, few.sources))),
            "runs": _joined(b"[]", ([encode(run)] for run in self._runs(customer.customer_id))),
        }
        return _with_members(few.document(), encode, many)

    def _small_things(self, customer_id: int) -> dict[str, Any]:
        with self.database.read() as connection:
            held = {
                "sources": [ExportedSource(**vars(it)) for it in household_store.read_sources(connection, customer_id)],
                "drafts": drafts.export(connection, customer_id),
                "scenarios": saved_by(connection, customer_id),
                "decisions": decided(connection, customer_id),
                "calls": _rows(connection, calls, customer_id),
                "batches": _rows(connection, batch_results, customer_id),
            }
        return held | {"tokens": self.keyring.listed(customer_id)}

    def _pages(self, customer_id: int, sources: Sequence[ExportedSource]) -> Iterator[dict[str, Any]]:
        contents = [source.content for source in sources if source.content]
        sheets = [sheet for it in contents for sheet in it.get("readings", it.get("sheets", ()))]
        for digest in dict.fromkeys(page for it in sheets for page, _ in it["rows"]):
            yield self.households.pages(customer_id, [digest])

    def _versions(self, customer: Customer, encode: Callable[[Any], bytes]) -> Iterator[Pieces]:
        before = list[str]()
        for number in range(1, customer.version + 1):
            history = self.households.history(customer.customer_id, number)
            ledger = self.households.ledger(history.version)
            report = import_report(history).document() if history.report and history.sources else history.report
            version = ExportedVersion(
                version=number,
                household=history.version.household,
                import_report=report,
                source_ids=[source.source_id for source in history.sources],
                transactions=[],
            )
            lots = self._transactions(customer.customer_id, [it for it in ledger if it not in before])
            rows = _joined(b"[]", ([encode(lot)[1:-1]] for lot in lots))
            yield _with_members(version.document(), encode, {"transactions": rows})
            before = ledger

    def _transactions(self, customer_id: int, ledger: list[str]) -> Iterator[list[dict[str, Any]]]:
        """Read a month at a time, as they are stored."""
        read = partial(self.households.pages, customer_id)
        leaves = [Leaf._make(leaf) for sheet in read(ledger).values() for leaf in sheet["leaves"]]
        firsts = sorted({date.fromisoformat(leaf.first_day).replace(day=1) for leaf in leaves})
        lasts = [first - timedelta(days=1) for first in firsts[1:]]
        for first, last in zip(firsts, [*lasts, date.max], strict=False):
            rows = iter(transactions_in(ledger, read, first, last))
            while lot := [it._asdict() for it in islice(rows, _ROWS_AT_ONCE)]:
                yield lot

    def _runs(self, customer_id: int) -> Iterator[ExportedRun]:
        with self.database.read() as connection:
            run_ids = run_store.ids_of_customer(connection, customer_id)
        for run_id in run_ids:
            with self.database.read() as connection:
                run = run_store.read(connection, run_id)
            if run is None:  # retention took it meanwhile
                continue
            made = (self.artifacts.get(run_id, name) for name in self.artifacts.names(run_id))
            files = [
                ExportedFile(name=it.name, media_type=it.media_type, base64=base64.b64encode(it.content).decode())
                for it in made
            ]
            yield ExportedRun(**dict(run), evidence_paths=self.evidence.paths(run_id) or [], files=files)


def _rows(connection: sa.Connection, table: sa.Table, customer_id: int) -> list[dict[str, Any]]:
    query = table.select().where(table.c.customer_id == customer_id).order_by(*table.primary_key)
    return [dict(row) for row in connection.execute(query).mappings()]


def _conversation(held: dict[str, Any], encode: Callable[[Any], bytes]) -> Pieces:
    return _with_members(held, encode, {"replies": _joined(b"[]", ([encode(it)] for it in held["replies"]))})


def _with_members(document: dict[str, Any], encode: Callable[[Any], bytes], streamed: dict[str, Pieces]) -> Pieces:
    own = encode({name: it for name, it in document.items() if name not in streamed})[1:-1]
    return _joined(b"{}", [[own], *(chain([encode(name) + b":"], pieces) for name, pieces in streamed.items())])


def _joined(brackets: bytes, members: Iterable[Iterable[bytes]]) -> Pieces:
    yield brackets[:1]
    for position, pieces in enumerate(members):
        if position:
            yield b","
        yield from pieces
    yield brackets[1:]
