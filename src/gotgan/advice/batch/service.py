"""Does one shard: the API's own `diagnose` for each customer, and one transaction for them all."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

import sqlalchemy as sa

from gotgan.advice.batch import store
from gotgan.advice.batch.model import Shard
from gotgan.advice.supervisor.model import Agent, Mode, RunInput, Workflow
from gotgan.advice.supervisor.routing import routing_for
from gotgan.base.errors import GotganError, Unavailable
from gotgan.base.messages import Catalog
from gotgan.base.telemetry import describe, log
from gotgan.base.validation import Day, Input, parse
from gotgan.health.diagnosis import diagnose
from gotgan.health.metrics import Snapshot
from gotgan.health.policy import HealthPolicy
from gotgan.household.checks import warnings
from gotgan.household.model import Household
from gotgan.household.store import read_documents
from gotgan.household.tables import customers, table_of
from gotgan.retirement.changes import NO_CHANGES
from gotgan.retirement.draws import PATHS, SEED
from gotgan.storage.db import Database
from gotgan.storage.evidence.claims import claims_of
from gotgan.storage.evidence.model import Claims
from gotgan.storage.evidence.service import OUTBOX_TOPIC, Evidence
from gotgan.storage.evidence.store import FoldedGraph
from gotgan.storage.runs.model import Failure, NewRun, reuse_key
from gotgan.storage.runs.outbox import Outbox, enqueue
from gotgan.storage.runs.parameters import ParameterArchive
from gotgan.storage.runs.parts import Folded, fold
from gotgan.storage.runs.service import Runs

_text = Catalog(__file__)

_ATTEMPTS = 3
_ROUTING = routing_for(Workflow.FINANCIAL_HEALTH, Mode.REPORT)

# Makes a customer's action plan for a date, and gives its run's id.
Planning = Callable[[int, date], int]


class Order(Input):
    """A batch's date is held to the API's rules."""

    on: Day


class _Diagnosed(NamedTuple):
    """Made ready outside the transaction, which other workers wait for."""

    row: dict[str, Any]
    run: NewRun
    result: Folded
    evidence: FoldedGraph | Claims  # for the database, or else for the outbox


@dataclass(frozen=True, kw_only=True)
class Batch:
    database: Database
    runs: Runs
    outbox: Outbox
    evidence: Evidence
    archive: ParameterArchive
    policy: HealthPolicy
    plan: Planning

    def whole(self, on: date, *, plan: bool) -> tuple[Shard, int]:
        """The shard that holds every customer, and how many they are."""
        with self.database.read() as connection:
            first_id, last_id, count = store.id_range(connection)
        return Shard(on.isoformat(), plan, first_id, last_id), count

    def dealt_with(self, shard: Shard) -> int:
        with self.database.read() as connection:
            return store.dealt_with(connection, date.fromisoformat(shard.on), planned=shard.plan)

    def require_finished(self, whole: Shard) -> None:
        """A worker on another database finds nobody in its shards, and reports them done."""
        with self.database.read() as connection:
            if count := store.unreached(connection, date.fromisoformat(whole.on), whole.last_id):
                raise GotganError(_text("unreached", count=f"{count:,}"))

    def summary(self, on: date) -> store.BatchSummary:
        with self.database.read() as connection:
            return store.summary(connection, on)

    def work(self, shard: Shard) -> None:
        """Skips customers already done for the date, so doing a shard again, or twice at once, changes nothing."""
        on = date.fromisoformat(shard.on)
        self.archive.keep(self.policy.version, self.policy.document)
        for attempts_left in reversed(range(_ATTEMPTS)):
            try:
                self._diagnose_all(on, shard)
                break
            # A rival did the shard first, or MySQL chose it as a deadlock's victim.
            except (sa.exc.IntegrityError, Unavailable):
                if not attempts_left:
                    raise
        self.outbox.drain()
        if shard.plan:
            self._plan_all(on, shard)

    def _diagnose_all(self, on: date, shard: Shard) -> None:
        with self.database.read() as connection:
            if not (todo := store.undiagnosed(connection, on, shard.first_id, shard.last_id)):
                return
            documents = read_documents(connection, todo)
            previous = store.previous_scores(connection, on, shard.first_id, shard.last_id)
        event = RunInput(
            workflow=Workflow.FINANCIAL_HEALTH,
            mode=Mode.REPORT,
            on=on,
            changes=NO_CHANGES,
            health_policy=self.policy.version,
            law=None,
            paths=PATHS,
            seed=SEED,
        ).document()
        rows, done = [], []
        for (customer_id, version), document in documents.items():
            row: dict[str, Any] = {
                "customer_id": customer_id,
                "household_version": version,
                "previous_score": previous.get(customer_id),
            }
            rows.append(row)
            try:
                done.append(self._diagnose(row, parse(Household, document), on, event))
            except Exception as error:
                row["error"] = _set_aside(customer_id, error)
        with self.database.write() as connection:
            # Locked, so that nobody is erased between this and the commit.
            still_there = sa.select(customers.c.id).where(customers.c.id.in_([row["customer_id"] for row in rows]))
            here = set(connection.scalars(still_there.with_for_update(read=True)))
            rows = [row for row in rows if row["customer_id"] in here]
            done = [it for it in done if it.row["customer_id"] in here]
            if not rows:
                return
            run_ids = self.runs.record(connection, [(it.run, it.result) for it in done])
            for run_id, it in zip(run_ids, done, strict=True):
                it.row["run_id"] = run_id
            store.replace(connection, on, rows)
            self._store_graphs(connection, dict(zip(run_ids, done, strict=True)))

    def _store_graphs(self, connection: sa.Connection, by_run: dict[int, _Diagnosed]) -> None:
        graphs = {run_id: it.evidence for run_id, it in by_run.items() if isinstance(it.evidence, FoldedGraph)}
        self.evidence.write_within(connection, graphs)
        if deferred := {run_id: it.evidence for run_id, it in by_run.items() if run_id not in graphs}:
            enqueue(connection, OUTBOX_TOPIC, deferred)

    def _diagnose(self, row: dict[str, Any], household: Household, on: date, event: dict[str, Any]) -> _Diagnosed:
        customer_id, version = row["customer_id"], row["household_version"]
        diagnosis = diagnose(Snapshot(customer_id, household, on), self.policy)
        claims = claims_of(diagnosis.findings, customer_id, version, table_of)
        evidence = self.evidence.prepare(claims)  # a refusal here sets one customer aside, and not the shard
        row["score"] = diagnosis.score
        result = {
            "on": on,
            "routing": _ROUTING,
            "analysis_results": fold(customer_id, {Agent.HEALTH.value: fold(customer_id, diagnosis)}),
            "rule_checks": claims.rule_checks,
            "evidence_refs": claims.evidence_refs,
            "assumptions": diagnosis.assumptions,
            "warnings": [problem.text for problem in warnings(household, on)],
            "graph_status": self.evidence.status(deferred=not self.evidence.in_database),
        }
        key = reuse_key("batch", customer_id, version, on)
        run = NewRun(event["workflow"], event, f"batch-{on}", customer_id, version, key=key)
        return _Diagnosed(row, run, fold(customer_id, result), evidence)

    def _plan_all(self, on: date, shard: Shard) -> None:
        with self.database.read() as connection:
            todo = store.unplanned(connection, on, shard.first_id, shard.last_id)
        for customer_id in todo:
            columns: dict[str, Any]
            try:
                columns = {"plan_run_id": self._planned(customer_id, on), "error": None}
            except Unavailable:  # not this customer's fault, and the next would fare no better
                raise
            except Exception as error:
                columns = {"error": _set_aside(customer_id, error)}
            with self.database.write(flush=False) as connection:  # if it is lost, the plan is found again
                store.note_plan(connection, on, customer_id, **columns)

    def _planned(self, customer_id: int, on: date) -> int:
        try:
            return self.plan(customer_id, on)
        except Unavailable:  # an erasure in progress looks like an outage, but only for a moment
            return self.plan(customer_id, on)


def _set_aside(customer_id: int, error: Exception) -> Failure:
    log.info("customer_set_aside", customer_id=customer_id, **describe(error))
    return Failure.of(error)
