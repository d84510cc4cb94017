"""Writes and reads evidence graphs, on whichever store holds them."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import sqlalchemy as sa

from gotgan.storage.evidence.builder import build, nodes_and_edges
from gotgan.storage.evidence.model import Claims, Graph, GraphStatus, Path
from gotgan.storage.evidence.store import FoldedGraph, SqlEvidence
from gotgan.storage.evidence.validator import require_sound

OUTBOX_TOPIC = "evidence_graph"


class EvidenceRepository(Protocol):
    backend: str

    def write(self, new: Sequence[Graph]) -> None:
        """One transaction. A run that already has a graph keeps it."""

    def read(self, run_id: int) -> Graph | None:
        """In a constant number of queries; None if this store holds no graph for the run."""

    def erase(self, customer_id: int) -> None: ...


class GraphServer(EvidenceRepository, Protocol):
    def forget(self, run_ids: Sequence[int]) -> None: ...


class Evidence:
    def __init__(self, local: SqlEvidence, server: GraphServer | None = None, *, fell_back: bool = False) -> None:
        """New graphs go to the server, unless it was down at start. Either store may hold an earlier run."""
        self._local = local
        self.server = server
        self._repositories: list[EvidenceRepository] = [local, server] if server else [local]
        self._writer: EvidenceRepository = server if server and not fell_back else local
        self._fell_back = fell_back

    @property
    def in_database(self) -> bool:
        """Whether new graphs go to the database that holds the runs."""
        return self._writer is self._local

    def write(self, claims: Sequence[Claims]) -> None:
        """Graphs are built only here and in `prepare`, so nothing is stored that the validator has not passed."""
        graphs = [build(claim) for claim in claims]
        self._writer.write(graphs)
        if not self.in_database:
            # No foreign key reaches the server, so a run deleted during the write is deleted there again.
            held = self._local.stamps([graph.run_id for graph in graphs])
            self.forget([graph.run_id for graph in graphs if graph.run_id not in held])

    def prepare(self, claims: Claims) -> FoldedGraph | Claims:
        """Before the run has an id: for `write_within`, or else for the outbox."""
        if self.in_database:
            return FoldedGraph.of(claims.customer_id, *nodes_and_edges(claims))
        require_sound(claims)
        return claims

    def write_within(self, connection: sa.Connection, by_run: Mapping[int, FoldedGraph]) -> None:
        """To the database, in the transaction that stores their runs."""
        self._local.write_within(connection, by_run)

    def write_deferred(self, payloads: Mapping[int, Any]) -> None:
        """The outbox's handler."""
        self.write([Claims.model_validate(payload | {"run_id": run_id}) for run_id, payload in payloads.items()])

    def status(self, *, ok: bool = True, deferred: bool = False) -> GraphStatus:
        return GraphStatus(ok=ok, backend=self._writer.backend, fell_back=self._fell_back, deferred=deferred)

    def paths(self, run_id: int) -> list[Path] | None:
        # The local store is asked first, so its runs stay readable while a server is down.
        found = (repository.read(run_id) for repository in self._repositories)
        return next((graph.paths() for graph in found if graph), None)

    def forget(self, run_ids: Sequence[int]) -> None:
        """For runs that are deleted. In the database, a graph goes with its run."""
        if self.server and run_ids:
            self.server.forget(run_ids)

    def erase(self, customer_id: int) -> None:
        for repository in self._repositories:
            repository.erase(customer_id)
