"""Takes a request, claims its run or reuses a completed one, and invokes the graph."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from gotgan.errors import BadInput, TooLittleData
from gotgan.health.policy import HealthPolicy
from gotgan.household.ledger import Version
from gotgan.household.service import Households
from gotgan.runs.model import NewRun, Run, RunStatus, reuse_key
from gotgan.runs.parameters import ParameterArchive
from gotgan.runs.service import Runs
from gotgan.supervisor.closing import milliseconds_since
from gotgan.supervisor.graph import SupervisorGraph
from gotgan.supervisor.model import RunInput, RunRequest, Workflow
from gotgan.supervisor.state import FailedAgent, Meta
from gotgan.telemetry import log, traced

if TYPE_CHECKING:
    from gotgan.retirement.planner import Planner

PATHS = 10_000
SEED = 2026


class Supervisor:
    def __init__(
        self,
        graph: SupervisorGraph,
        households: Households,
        runs: Runs,
        archive: ParameterArchive,
        policy: HealthPolicy,
        planner: Callable[[], "Planner"],
    ) -> None:
        self._graph = graph
        self._households = households
        self._runs = runs
        self._archive = archive
        self._policy = policy
        self._planner = planner

    def run(self, request: RunRequest) -> dict[str, Any]:
        """The document of a `RunResponse`, exactly as it is stored."""
        started = time.perf_counter()
        with traced(request.trace_id) as trace_id:
            version = self._households.get(request.customer_id)
            event = self._resolve(request, version)
            stored_input = event.document()
            key = reuse_key(version.customer_id, version.number, stored_input)
            new = NewRun(event.workflow.value, stored_input, trace_id, version.customer_id, version.number, key=key)
            with self._runs.start_or_reuse(new, force=request.force) as run:
                if isinstance(run, Run):
                    meta = {"trace_id": trace_id, "latency_ms": milliseconds_since(started), "model_calls": 0}
                    return (run.result or {}) | {"meta": meta | {"reused": True}}
                state = self._graph.invoke({"meta": Meta(run, version, started), "event": event})
            response: dict[str, Any] = state["response"]
            log.info("run_ended", run_id=run.run_id, status=response["status"], ms=response["meta"]["latency_ms"])
        if response["status"] == RunStatus.FAILED:
            _refuse_if_the_input_is_at_fault(state["agent_errors"])
        return response

    def _resolve(self, request: RunRequest, version: Version) -> RunInput:
        self._archive.keep(self._policy.version, self._policy.document)
        law = None if request.workflow_type is Workflow.FINANCIAL_HEALTH else self._planner().law
        if law:
            self._archive.keep(law.version, law.document)
        return RunInput(
            workflow=request.workflow_type,
            mode=request.mode,
            on=request.on or version.household.as_of,
            changes=request.changes,
            health_policy=self._policy.version,
            law=law.version if law else None,
            paths=PATHS,
            seed=SEED,
        )


def _refuse_if_the_input_is_at_fault(failed: list[FailedAgent]) -> None:
    refusals = [it.error for it in failed if isinstance(it.error, BadInput)]
    if refusals and len(refusals) == len(failed):
        kind = TooLittleData if all(isinstance(it, TooLittleData) for it in refusals) else BadInput
        raise kind(dict.fromkeys(problem for refusal in refusals for problem in refusal.problems))
