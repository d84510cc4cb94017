"""The nodes that end every run: the evidence graph, then the result and its status in one commit."""

import time
from collections.abc import Sequence

from gotgan.evidence.model import Claims
from gotgan.evidence.service import OUTBOX_TOPIC, Evidence
from gotgan.evidence.validator import InvalidEvidence, MissingRunId
from gotgan.household.checks import warnings
from gotgan.runs.model import Failure, RunStatus
from gotgan.runs.service import Runs
from gotgan.supervisor.model import AgentError, ChildRun, Mode, ResponseMeta, Results, RunResponse
from gotgan.supervisor.routing import has_children
from gotgan.supervisor.state import SharedState
from gotgan.telemetry import describe, log


class Closing:
    def __init__(self, runs: Runs, evidence: Evidence) -> None:
        self._runs = runs
        self._evidence = evidence

    def persist_graph(self, state: SharedState) -> SharedState:
        """A chat's reply does not wait for its graph, and a failed write leaves the result standing."""
        if state["routing"].mode is Mode.CHAT:
            return {"graph_status": self._evidence.status(deferred=True)}
        try:
            self._evidence.write([_claims(state)])
        except MissingRunId:
            raise
        except Exception as error:
            log.error("graph_not_written", run_id=state["meta"].run_id, **describe(error))
            # Trying again can cure an outage, but not a claim that the validator refused.
            return {"graph_status": self._evidence.status(ok=False, deferred=not isinstance(error, InvalidEvidence))}
        return {"graph_status": self._evidence.status()}

    def finalize_parent(self, state: SharedState) -> SharedState:
        meta, event, results = state["meta"], state["event"], state["analysis_results"]
        children = self._children(state) if has_children(state["routing"]) else []
        status = _status([child.status is RunStatus.COMPLETED for child in children] or [bool(results)])
        failures = [(failed.agent, Failure.of(failed.error)) for failed in state["agent_errors"]]
        claims = _claims(state)
        response = RunResponse(
            run_id=meta.run_id,
            status=status,
            customer_id=meta.version.customer_id,
            household_version=meta.version.number,
            on=event.on,
            routing=state["routing"],
            analysis_results=Results.model_validate(results),
            rule_checks=claims.rule_checks,
            evidence_refs=claims.evidence_refs,
            child_runs=tuple(children),
            agent_errors=tuple(AgentError(agent=agent, code=it.code, message=it.message) for agent, it in failures),
            assumptions=tuple(assumption for result in results.values() for assumption in result.assumptions),
            warnings=tuple(problem.text for problem in warnings(meta.version.household, event.on)),
            graph_status=state["graph_status"],
            meta=ResponseMeta(trace_id=meta.run.new.trace_id, latency_ms=milliseconds_since(meta.started)),
        ).document()
        self._runs.finish(
            meta.run,
            status,
            response,
            error=failures[0][1] if failures and status is RunStatus.FAILED else None,
            follow_up={OUTBOX_TOPIC: claims} if state["graph_status"].deferred else None,
        )
        return {"response": response}

    def _children(self, state: SharedState) -> list[ChildRun]:
        """From the database, not from the state: only what was committed counts, and a missing child has failed."""
        stored = {child.kind: child for child in self._runs.children(state["meta"].run_id)}
        return [
            ChildRun(
                agent=agent,
                run_id=stored[agent].run_id if agent in stored else None,
                status=stored[agent].status
                if agent in state["analysis_results"] and agent in stored
                else RunStatus.FAILED,
            )
            for agent in state["routing"].agents
        ]


def milliseconds_since(started: float) -> float:
    return round((time.perf_counter() - started) * 1000, 1)


def _status(completed: Sequence[bool]) -> RunStatus:
    return RunStatus.COMPLETED if all(completed) else RunStatus.PARTIAL if any(completed) else RunStatus.FAILED


def _claims(state: SharedState) -> Claims:
    return Claims(
        run_id=state["meta"].run_id,
        customer_id=state["meta"].version.customer_id,
        rule_checks=tuple(state["rule_checks"]),
        evidence_refs=tuple(dict.fromkeys(state["evidence_refs"])),  # both agents may cite the same row
        relations=tuple(state["candidate_relations"]),
    )
