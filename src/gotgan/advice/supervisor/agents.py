"""The nodes that compute. An agent's exception fails its own child run and nothing else."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from gotgan.advice.supervisor.baselines import Baselines
from gotgan.advice.supervisor.choosing import chosen_by
from gotgan.advice.supervisor.model import Agent, ChildRun, Mode, Results
from gotgan.advice.supervisor.routing import has_children, routing_for
from gotgan.advice.supervisor.state import FailedAgent, OrchestratorInput, SharedState, stretches_of
from gotgan.advice.supervisor.summary import summary_of
from gotgan.base.errors import BadInput
from gotgan.base.figures import Sentence
from gotgan.base.telemetry import describe, log
from gotgan.chat.answers import reply_to
from gotgan.chat.context import Context
from gotgan.chat.working_out import work_out
from gotgan.guards.compliance import Compliance, Rewording
from gotgan.guards.compliance.results import ComplianceResult, Released, Verdict
from gotgan.health.diagnosis import Diagnosis
from gotgan.health.graph import HealthGraph
from gotgan.health.metrics import Snapshot
from gotgan.household.caches import kept_a_while
from gotgan.household.tables import table_of
from gotgan.retirement.results import Simulation
from gotgan.storage.evidence.claims import claims_of
from gotgan.storage.runs.model import RunStatus
from gotgan.storage.runs.parts import Folded, fold, fold_around
from gotgan.storage.runs.service import Runs

_PURPOSES = {
    Mode.CHAT: "An answer to a customer's question about their retirement plan.",
    Mode.REPORT: "The opening summary of a household's financial report.",
}


_Computed = tuple[Diagnosis | Simulation, Folded]


class Agents:
    def __init__(self, runs: Runs, health: HealthGraph, baselines: Baselines, compliance: Compliance) -> None:
        """`baselines` is called only by runs that plan, so that health alone never loads the kernel."""
        self._runs = runs
        self._health = health
        self._baselines = baselines
        self._compliance = compliance
        self._diagnose_for_a_chat = kept_a_while(self._diagnose)  # no what-if changes it

    def route(self, state: SharedState) -> SharedState:
        return {"routing": routing_for(state["event"].workflow, state["event"].mode)}

    def prepare_parent(self, state: SharedState) -> SharedState:
        """The parent is RUNNING already: its row is the claim that racing duplicates wait on."""
        version = state["meta"].version
        return {"data_snapshot": Snapshot(version.customer_id, version.household, state["event"].on)}

    def financial_health(self, state: SharedState) -> SharedState:
        diagnose = self._diagnose_for_a_chat if state["routing"].mode is Mode.CHAT else self._diagnose
        done = self._as_child(Agent.HEALTH, state, partial(diagnose, state["data_snapshot"]))
        return done if has_children(state["routing"]) else self._summarised(state, done)

    def build_orchestrator_input(self, state: SharedState) -> SharedState:
        health = state["analysis_results"].get(Agent.HEALTH)
        diagnosis = health if isinstance(health, Diagnosis) else None
        return {"orchestrator_input": OrchestratorInput(state["data_snapshot"], diagnosis)}

    def build_retirement_context(self, state: SharedState) -> SharedState:
        handed = state["orchestrator_input"]
        try:
            baseline = self._baselines(handed.snapshot.household, handed.snapshot.on)
        except Exception as error:
            return _failed(Agent.RETIREMENT, state, error)
        return {"retirement_context": Context(baseline, state["event"].changes, handed.diagnosis)}

    def retirement_chat(self, state: SharedState) -> SharedState:
        if "retirement_context" not in state:
            return {}
        context, said = state["retirement_context"], SharedState()

        def answer() -> _Computed:
            worked = work_out(state["event"].ask, context)
            reply = reply_to(state["event"].ask, context, worked)
            sentence, said["compliance_result"] = self._release(state, reply.sentence, reply.fixed)
            said["chat"] = reply.chat(context.changes, sentence)
            return _computed(state["meta"].version.customer_id, worked.simulation)

        done = self._as_child(Agent.RETIREMENT, state, answer)
        return done if "agent_errors" in done else done | said

    def retirement_report(self, state: SharedState) -> SharedState:
        handed, model = state["orchestrator_input"], state["meta"].model

        def plan() -> _Computed:
            study = self._baselines(handed.snapshot.household, handed.snapshot.on).study
            report = study.report(state["event"].changes, partial(chosen_by, model, handed.findings) if model else None)
            return _computed(handed.snapshot.customer_id, report)

        return self._summarised(state, self._as_child(Agent.RETIREMENT, state, plan))

    def _diagnose(self, snapshot: Snapshot) -> _Computed:
        diagnosis: Diagnosis = self._health.invoke({"snapshot": snapshot})["diagnosis"]
        return _computed(snapshot.customer_id, diagnosis)

    def _summarised(self, state: SharedState, done: SharedState) -> SharedState:
        """Adds the summary to the last agent's output. If that fails, the results stand without one."""
        results = state["analysis_results"] | done.get("analysis_results", {})
        if not results:
            return done
        try:
            summary, checked = self._release(state, *summary_of(state["routing"], Results.model_validate(results)))
        except Exception as error:
            log.error("summary_failed", run_id=state["meta"].run_id, **describe(error))
            return done | {"compliance_result": ComplianceResult(verdict=Verdict.NOT_PASS)}
        return done | {"summary": summary, "compliance_result": checked}

    def _release(self, state: SharedState, sentence: Sentence, fixed: Mapping[str, Sentence] | None) -> Released:
        """The one way out for a run's words. A model rewords what is not `fixed`; None fixes all of it."""
        meta, voice = state["meta"], state["event"].voice
        if meta.model is None or voice is None or fixed is None:
            return self._compliance.release(sentence)
        rewording = Rewording(
            model=meta.model,
            language=voice.language,
            run_id=meta.run_id,
            customer_id=meta.version.customer_id,
            fixed=fixed,
            purpose=_PURPOSES[state["routing"].mode],
        )
        return self._compliance.release(sentence, rewording)

    def _as_child(self, agent: Agent, state: SharedState, compute: Callable[[], _Computed]) -> SharedState:
        parent, version = state["meta"].run, state["meta"].version
        children: list[ChildRun] = []
        try:
            if has_children(state["routing"]):
                with self._runs.start(
                    replace(parent.new, kind=agent.value, parent_id=parent.run_id, key=None)
                ) as child:
                    children.append(ChildRun(agent=agent, run_id=child.run_id, status=RunStatus.RUNNING))
                    result, folded = compute()
                    stored = {"analysis_results": fold(version.customer_id, {agent: folded})}
                    self._runs.finish(child, RunStatus.COMPLETED, stored, flush=False)
            else:
                result, folded = compute()
        except Exception as error:
            return _failed(agent, state, error) | {"child_runs": children}
        claims = claims_of(result.findings, version.customer_id, version.number, table_of)
        return {
            "analysis_results": {agent: result},
            "folded_results": {agent: folded},
            "child_runs": children,
            "rule_checks": list(claims.rule_checks),
            "evidence_refs": list(claims.evidence_refs),
            "candidate_relations": list(claims.relations),
        }


def _computed(customer_id: int, result: Diagnosis | Simulation) -> _Computed:
    """The parent lists the assumptions again."""
    return result, fold_around(customer_id, result, stretches_of(result.assumptions))


def _failed(agent: Agent, state: SharedState, error: Exception) -> SharedState:
    report = log.info if isinstance(error, BadInput) else log.error
    report("agent_failed", agent=agent.value, run_id=state["meta"].run_id, **describe(error))
    return {"agent_errors": [FailedAgent(agent, error)]}
