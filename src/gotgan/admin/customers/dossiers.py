"""Everything held about one customer, in every store: exported, or erased."""

import base64
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import partial
from typing import Any

import sqlalchemy as sa
from pydantic import Field

from gotgan.admin.access.keyring import Keyring
from gotgan.admin.access.model import Credential
from gotgan.admin.customers.directory import Customer, Directory, wording
from gotgan.admin.customers.scrubbing import scrub
from gotgan.advice.plans.store import Decision, decided
from gotgan.advice.scenarios.service import SavedScenario, saved_by
from gotgan.base.errors import NotFound
from gotgan.base.figures import Record
from gotgan.base.telemetry import log
from gotgan.guards.compliance import store as drafts
from gotgan.household import store as household_store
from gotgan.household.model import Household
from gotgan.household.pages import transactions_in
from gotgan.household.service import Households
from gotgan.household.sources import SourceKind
from gotgan.household.tables import customers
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
    tokens: Sequence[Credential] = ()
    conversations: list[dict[str, Any]]
    prepayments: list[dict[str, Any]]
    audit: list[audit.AuditRecord]


@dataclass(frozen=True)
class Dossiers:
    database: Database
    directory: Directory
    households: Households
    artifacts: Artifacts
    evidence: Evidence
    turns: Turns
    keyring: Keyring

    def export(self, who: Subject) -> Dossier:
        names = self.directory.names_of(who)
        customer = self.directory.get(names[0]) if isinstance(names[0], int) else None
        with self.database.read() as connection:
            trail = audit.trail(connection, names)
            paid = [it for name in names if isinstance(name, str) for it in confirmations.export(connection, name)]
        conversations = [it for name in names for it in self.turns.export(name)]
        if not (customer or conversations or paid or trail):
            raise NotFound(wording("nothing_held"))
        held = self._of_household(customer) if customer else {}
        return Dossier(
            exported_at=utc_now(), customer=customer, conversations=conversations, prepayments=paid, audit=trail, **held
        )

    def erase(self, who: Subject) -> None:
        """The other servers come first: if one is down, the customer is still there to be erased on a second try."""
        names = self.directory.names_of(who)
        if not isinstance(names[0], int):
            self.export(who)  # raises if nothing is held, so that a mistyped id is not reported as erased
        self._erase_outside(names)
        with self.database.write() as connection:
            for name in names:
                self._erase_rows(connection, name)
        self._erase_outside(names)  # whatever a request in flight wrote meanwhile
        scrub(self.database)
        log.info("customer_erased", customer_id=names[0] if isinstance(names[0], int) else None)

    def _erase_outside(self, names: list[Subject]) -> None:
        for name in names:
            self.turns.erase(name)
            if isinstance(name, int):
                self.evidence.erase(name)

    def _erase_rows(self, connection: sa.Connection, name: Subject) -> None:
        if isinstance(name, str):
            confirmations.erase(connection, name)
            audit.erase(connection, name)
            return
        # Locked first, so that no run can start between the deletion of their runs and of their row.
        connection.execute(sa.select(customers.c.id).where(customers.c.id == name).with_for_update())
        run_store.delete_of_customer(connection, name)
        audit.erase(connection, name)
        self.households.erase(connection, name)

    def _of_household(self, customer: Customer) -> dict[str, Any]:
        with self.database.read() as connection:
            runs = run_store.of_customer(connection, customer.customer_id)
            written = drafts.export(connection, customer.customer_id)
            scenarios = saved_by(connection, customer.customer_id)
            decisions = decided(connection, customer.customer_id)
            sources = household_store.read_sources(connection, customer.customer_id)
        contents = [source.content for source in sources if source.content]
        sheets = [sheet for it in contents for sheet in it.get("readings", it.get("sheets", ()))]
        return {
            "households": list(self._versions(customer)),
            "sources": [ExportedSource(**vars(source)) for source in sources],
            "pages": self.households.pages(customer.customer_id, (page for it in sheets for page, _ in it["rows"])),
            "runs": [self._run(run) for run in runs],
            "drafts": written,
            "scenarios": scenarios,
            "decisions": decisions,
            "tokens": self.keyring.listed(customer.customer_id),
        }

    def _versions(self, customer: Customer) -> Iterator[ExportedVersion]:
        read, before = partial(self.households.pages, customer.customer_id), list[str]()
        for number in range(1, customer.version + 1):
            history = self.households.history(customer.customer_id, number)
            ledger = self.households.ledger(history.version)
            report = import_report(history).document() if history.report and history.sources else history.report
            yield ExportedVersion(
                version=number,
                household=history.version.household,
                import_report=report,
                source_ids=[source.source_id for source in history.sources],
                transactions=[it._asdict() for it in transactions_in([it for it in ledger if it not in before], read)],
            )
            before = ledger

    def _run(self, run: Run) -> ExportedRun:
        made = (self.artifacts.get(run.run_id, name) for name in self.artifacts.names(run.run_id))
        files = [
            ExportedFile(name=it.name, media_type=it.media_type, base64=base64.b64encode(it.content).decode())
            for it in made
        ]
        return ExportedRun(**dict(run), evidence_paths=self.evidence.paths(run.run_id) or [], files=files)
