"""Routing is code. A router's return type lists its destinations, and the graph is checked against it."""

from typing import Literal

from gotgan.advice.supervisor.model import Agent, Mode, Routing, Workflow
from gotgan.advice.supervisor.state import SharedState

_BOTH = (Agent.HEALTH, Agent.RETIREMENT)
# What runs, and what is reported on.
_AGENTS: dict[Workflow, tuple[tuple[Agent, ...], tuple[Agent, ...]]] = {
    Workflow.FINANCIAL_HEALTH: ((Agent.HEALTH,), (Agent.HEALTH,)),
    Workflow.RETIREMENT_SIMULATION: (_BOTH, (Agent.RETIREMENT,)),
    Workflow.FULL_DIAGNOSIS: (_BOTH, _BOTH),
}


def routing_for(workflow: Workflow, mode: Mode) -> Routing:
    agents, reports_on = _AGENTS[workflow]
    return Routing(workflow_type=workflow, mode=mode, agents=agents, reports_on=reports_on)


def has_children(routing: Routing) -> bool:
    """One agent needs no parent: the run is its own."""
    return len(routing.agents) > 1


def after_health(state: SharedState) -> Literal["build_orchestrator_input", "persist_graph"]:
    return "build_orchestrator_input" if Agent.RETIREMENT in state["routing"].agents else "persist_graph"


def by_mode(state: SharedState) -> Literal["build_retirement_context", "retirement_report"]:
    return "build_retirement_context" if state["routing"].mode is Mode.CHAT else "retirement_report"
