"""The nodes that compute. An agent's exception fails its own child run and nothing else."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from gotgan.errors import BadInput
from gotgan.evidence.claims import claims_of
from gotgan.health.diagnosis import Diagnosis
from gotgan.health.graph import HealthGraph
from gotgan.health.metrics import Snapshot
from gotgan.household.tables import table_of
from gotgan.retirement.results import Simulation
from gotgan.runs.model import RunStatus
from gotgan.runs.service import Runs
from gotgan.supervisor.model import Agent, ChildRun
from gotgan.supervisor.routing import has_children, routing_for
from gotgan.supervisor.state import FailedAgent, OrchestratorInput, SharedState
from gotgan.telemetry import describe, log

if TYPE_CHECKING:
    from gotgan.retirement.planner import Planner


class Agents:
    def __init__(self, runs: Runs, health: HealthGraph, planner: Callable[[], "Planner"]) -> None:
        """`planner` is called only by runs that plan, so that health alone never loads the kernel."""
        self._runs = runs
        self._health = health
        self._planner = planner

    def route(self, state: SharedState) -> SharedState:
        return {"routing": routing_for(state["event"].workflow, state["event"].mode)}

    def prepare_parent(self, state: SharedState) -> SharedState:
        """The parent is RUNNING already: its row is the claim that racing duplicates wait on."""
        version = state["meta"].version
        return {"data_snapshot": Snapshot(version.customer_id, version.household, state["event"].on)}

    def financial_health(self, state: SharedState) -> SharedState:
        snapshot = state["data_snapshot"]

        def diagnose() -> Diagnosis:
            diagnosis: Diagnosis = self._health.invoke({"customer_id": snapshot.customer_id, "snapshot": snapshot})[
                "diagnosis"
            ]
            return diagnosis

        return self._as_child(Agent.HEALTH, state, diagnose)

    def build_orchestrator_input(self, state: SharedState) -> SharedState:
        health = state["analysis_results"].get(Agent.HEALTH)
        diagnosis = health if isinstance(health, Diagnosis) else None
        return {"orchestrator_input": OrchestratorInput(state["data_snapshot"], diagnosis)}

    def retirement_report(self, state: SharedState) -> SharedState:
        event, household = state["event"], state["orchestrator_input"].snapshot.household

        def plan() -> Simulation:
            return self._planner().study(household, event.on, event.paths, event.seed).report(event.changes)

        return self._as_child(Agent.RETIREMENT, state, plan)

    def _as_child(self, agent: Agent, state: SharedState, compute: Callable[[], Diagnosis | Simulation]) -> SharedState:
        parent, version = state["meta"].run, state["meta"].version
        children: list[ChildRun] = []
        try:
            if has_children(state["routing"]):
                with self._runs.start(
                    replace(parent.new, kind=agent.value, parent_id=parent.run_id, key=None)
                ) as child:
                    children.append(ChildRun(agent=agent, run_id=child.run_id, status=RunStatus.RUNNING))
                    result = compute()
                    self._runs.finish(child, RunStatus.COMPLETED, {"analysis_results": {agent.value: result}})
            else:
                result = compute()
        except Exception as error:
            report = log.info if isinstance(error, BadInput) else log.error
            report("agent_failed", agent=agent.value, run_id=parent.run_id, **describe(error))
            return {"child_runs": children, "agent_errors": [FailedAgent(agent, error)]}
        claims = claims_of(result.findings, version.customer_id, version.number, table_of)
        return {
            "analysis_results": {agent: result},
            "child_runs": children,
            "rule_checks": list(claims.rule_checks),
            "evidence_refs": list(claims.evidence_refs),
            "candidate_relations": list(claims.relations),
        }
