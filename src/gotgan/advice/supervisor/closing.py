"""The nodes that end every run: the evidence graph, then the result and its status in one commit."""

import time
from collections.abc import Sequence

from gotgan.advice.supervisor.model import AgentError, ChildRun, Mode, ResponseMeta, RunResponse
from gotgan.advice.supervisor.routing import has_children
from gotgan.advice.supervisor.state import SharedState, stretches_of
from gotgan.base.telemetry import describe, log
from gotgan.chat.model import Chat
from gotgan.chat.templates import after_failure
from gotgan.guards.compliance.results import Verdict
from gotgan.guards.llm import Model
from gotgan.household.checks import warnings
from gotgan.storage.audit import references
from gotgan.storage.evidence.model import Claims
from gotgan.storage.evidence.service import OUTBOX_TOPIC, Evidence
from gotgan.storage.evidence.validator import InvalidEvidence, MissingRunId
from gotgan.storage.runs.model import Failure, RunStatus
from gotgan.storage.runs.parts import fold, fold_around
from gotgan.storage.runs.service import Runs
from gotgan.storage.runs.store import release_key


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
            reference=references.of_run(meta.run_id),
            run_id=meta.run_id,
            status=status,
            customer_id=meta.version.customer_id,
            household_version=meta.version.number,
            on=event.on,
            routing=state["routing"],
            summary=state.get("summary"),
            rule_checks=claims.rule_checks,
            evidence_refs=claims.evidence_refs,
            child_runs=tuple(children),
            agent_errors=tuple(AgentError(agent=agent, code=it.code, message=it.message) for agent, it in failures),
            warnings=tuple(problem.text for problem in warnings(meta.version.household, event.on)),
            compliance_result=state.get("compliance_result"),
            graph_status=state["graph_status"],
            chat=state.get("chat") or _failed_chat(state),
            meta=response_meta(meta.run.new.trace_id, meta.started, meta.model),
        ).document()
        assumed = [result.assumptions for result in results.values()]
        response["analysis_results"] = fold(meta.version.customer_id, state["folded_results"])
        shared = [stretch for it in assumed for stretch in stretches_of(it)]
        response["assumptions"] = fold_around(meta.version.customer_id, sum(assumed, ()), shared)
        self._runs.finish(
            meta.run,
            status,
            response,
            error=failures[0][1] if failures and status is RunStatus.FAILED else None,
            follow_up={OUTBOX_TOPIC: claims} if state["graph_status"].deferred else None,
            also=None if _fit_to_reuse(state) else lambda connection: release_key(connection, meta.run.new.key or ""),
            flush=event.mode is not Mode.CHAT,  # a chat's reply is recorded next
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


def response_meta(trace_id: str, started: float, model: Model | None, *, reused: bool = False) -> ResponseMeta:
    latency_ms = round((time.perf_counter() - started) * 1000, 1)
    return ResponseMeta(
        trace_id=trace_id, latency_ms=latency_ms, model_calls=model.calls if model else 0, reused=reused
    )


def _failed_chat(state: SharedState) -> Chat | None:
    if state["routing"].mode is not Mode.CHAT or not state["agent_errors"]:
        return None
    return after_failure(state["agent_errors"][-1].error).chat(state["event"].changes)


def _fit_to_reuse(state: SharedState) -> bool:
    """An outage of the model, or a check that failed, must not outlive the request that met it."""
    checked = state.get("compliance_result")
    return checked is not None and checked.verdict is Verdict.PASS and checked.model_failure is None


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
