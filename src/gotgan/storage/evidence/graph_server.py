"""The evidence repository on Neo4j. Labels and relationship types come from code; all else is a parameter."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, get_args

import neo4j

from gotgan.base.errors import Unavailable
from gotgan.base.messages import Catalog
from gotgan.base.telemetry import describe, log
from gotgan.storage.evidence.model import EdgeType, Graph, Node
from gotgan.storage.evidence.service import Evidence
from gotgan.storage.evidence.store import SqlEvidence

_text = Catalog(__file__)

_CONNECT_SECONDS = 3
_TRANSACTION_SECONDS = 30
# Client errors by their codes, yet no fault of a graph: https://neo4j.com/docs/status-codes/current/errors/all-errors/
_PASSING = ("TransactionTimedOut", "Terminated", "LockClientStopped", "DatabaseNotFound", ".Security.", ".Routing")
_NODE_TYPES = get_args(Node.model_fields["type"].annotation)

_SCHEMA = (
    "CREATE CONSTRAINT gotgan_run IF NOT EXISTS FOR (run:GotganRun) REQUIRE run.run_id IS UNIQUE",
    "CREATE CONSTRAINT gotgan_node IF NOT EXISTS FOR (node:GotganNode) REQUIRE (node.run_id, node.key) IS UNIQUE",
    "CREATE INDEX gotgan_run_customer IF NOT EXISTS FOR (run:GotganRun) ON (run.customer_id)",
    "CREATE INDEX gotgan_node_run IF NOT EXISTS FOR (node:GotganNode) ON (node.run_id)",
)
# A restored database gives out ids again, and the graph of the lost run must not pass for that of the new one.
_DROP_LOST_RUNS = """
UNWIND $runs AS new
MATCH (run:GotganRun {run_id: new.run_id}) WHERE coalesce(run.stamp, '') <> new.stamp
OPTIONAL MATCH (node:GotganNode {run_id: run.run_id})
DETACH DELETE node, run
"""
# The constraint makes a racing MERGE wait, and only the writer that created the run sees `fresh`.
_CLAIM_RUNS = """
UNWIND $runs AS new
MERGE (run:GotganRun {run_id: new.run_id})
ON CREATE SET run.customer_id = new.customer_id, run.stamp = new.stamp, run.fresh = true
WITH run WHERE run.fresh
REMOVE run.fresh
RETURN run.run_id AS run_id
"""
_MERGE_NODES = {
    kind: f"UNWIND $rows AS row MERGE (node:GotganNode {{run_id: row.run_id, key: row.key}}) "
    f"SET node:{kind}, node.type = '{kind}', node += row.properties"
    for kind in _NODE_TYPES
}
_MERGE_EDGES = {
    kind: "UNWIND $rows AS row "
    "MATCH (source:GotganNode {run_id: row.run_id, key: row.source}) "
    "MATCH (target:GotganNode {run_id: row.run_id, key: row.target}) "
    f"MERGE (source)-[edge:{kind.value}]->(target) SET edge.position = row.position"
    for kind in EdgeType
}
_READ = """
MATCH (run:GotganRun {run_id: $run_id}) WHERE coalesce(run.stamp, '') = $stamp
RETURN run.customer_id AS customer_id,
  COLLECT { MATCH (node:GotganNode {run_id: $run_id}) RETURN properties(node) } AS nodes,
  COLLECT {
    MATCH (source:GotganNode {run_id: $run_id})-[edge]->(target)
    RETURN {type: type(edge), source: source.key, target: target.key} ORDER BY edge.position
  } AS edges
"""
_ERASE = """
MATCH (run:GotganRun {customer_id: $customer_id})
OPTIONAL MATCH (node:GotganNode {run_id: run.run_id})
DETACH DELETE node, run
"""
_FORGET = """
MATCH (run:GotganRun) WHERE run.run_id IN $run_ids
OPTIONAL MATCH (node:GotganNode {run_id: run.run_id})
DETACH DELETE node, run
"""

Stamps = Callable[[Sequence[int]], dict[int, str]]


class Neo4jEvidence:
    backend = "neo4j"

    def __init__(self, url: str, user: str, password: str | None, database: str, stamps: Stamps) -> None:
        self._stamps = stamps
        self._database = database
        self._driver = neo4j.GraphDatabase.driver(
            url,
            auth=(user, password) if password else None,
            connection_timeout=_CONNECT_SECONDS,
            connection_acquisition_timeout=2 * _CONNECT_SECONDS,
            liveness_check_timeout=0,  # a connection from before a restart is found dead here, not mid-write
            notifications_min_severity="OFF",
            telemetry_disabled=True,
        )

    def prepare(self) -> None:
        """Raises `Unavailable` if the server cannot be used."""
        for statement in _SCHEMA:
            try:
                with self._transaction() as transaction:
                    transaction.run(statement).consume()
            except neo4j.exceptions.ClientError as error:
                if "AlreadyExists" not in (error.code or ""):  # another process made it at the same moment
                    raise _unavailable(error) from error  # no such database, say, or no right to make an index

    def write(self, new: Sequence[Graph]) -> None:
        by_run = {graph.run_id: graph for graph in reversed(new)}
        runs = [
            {"run_id": run_id, "customer_id": by_run[run_id].customer_id, "stamp": stamp}
            for run_id, stamp in sorted(self._stamps(list(by_run)).items())
        ]
        with self._transaction() as transaction:
            transaction.run(_DROP_LOST_RUNS, runs=runs)
            mine = [by_run[run_id] for run_id in transaction.run(_CLAIM_RUNS, runs=runs).value()]
            for node_type, statement in _MERGE_NODES.items():
                transaction.run(statement, rows=[row for graph in mine for row in _node_rows(graph, node_type)])
            for edge_type, statement in _MERGE_EDGES.items():
                transaction.run(statement, rows=[row for graph in mine for row in _edge_rows(graph, edge_type)])

    def read(self, run_id: int) -> Graph | None:
        stamp = self._stamps([run_id]).get(run_id)
        with self._transaction() as transaction:
            found = transaction.run(_READ, run_id=run_id, stamp=stamp).single()
        if found is None:
            return None
        nodes = tuple(map(_node, found["nodes"]))
        return Graph(run_id=run_id, customer_id=found["customer_id"], nodes=nodes, edges=found["edges"])

    def erase(self, customer_id: int) -> None:
        with self._transaction() as transaction:
            transaction.run(_ERASE, customer_id=customer_id)

    def forget(self, run_ids: Sequence[int]) -> None:
        with self._transaction() as transaction:
            transaction.run(_FORGET, run_ids=list(run_ids))

    def close(self) -> None:
        self._driver.close()

    @contextmanager
    def _transaction(self) -> Iterator[neo4j.Transaction]:
        """Explicit, since the driver's managed ones retry for half a minute; the outbox does the retrying."""
        try:
            with (
                self._driver.session(database=self._database) as session,
                session.begin_transaction(timeout=_TRANSACTION_SECONDS) as transaction,
            ):
                yield transaction
        except (neo4j.exceptions.DriverError, neo4j.exceptions.AuthError) as error:
            raise _unavailable(error) from error
        except neo4j.exceptions.Neo4jError as error:
            if error.is_retryable() or any(it in (error.code or "") for it in _PASSING):
                raise _unavailable(error) from error
            raise


def _unavailable(error: Exception) -> Unavailable:
    return Unavailable(_text("graph_server_down", cause=getattr(error, "code", None) or type(error).__name__))


def _node_rows(graph: Graph, node_type: str) -> Iterator[dict[str, Any]]:
    for node in graph.nodes:
        if node.type == node_type:
            yield {"run_id": graph.run_id, "key": node.key, "properties": node.properties}


def _edge_rows(graph: Graph, edge_type: EdgeType) -> Iterator[dict[str, Any]]:
    for position, edge in enumerate(graph.edges):
        if edge.type is edge_type:
            yield {"run_id": graph.run_id, "source": edge.source, "target": edge.target, "position": position}


def _node(stored: dict[str, Any]) -> Node:
    properties = {name: value for name, value in stored.items() if name not in ("run_id", "key", "type")}
    return Node(key=stored["key"], type=stored["type"], properties=properties)


def connect(local: SqlEvidence, server: Neo4jEvidence, *, may_fall_back: bool) -> Evidence:
    try:
        server.prepare()
    except Unavailable as error:
        if not may_fall_back:
            raise
        log.warning("graph_fell_back_to_sql", **describe(error))
        return Evidence(local, server, fell_back=True)
    return Evidence(local, server)
