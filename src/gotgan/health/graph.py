"""The health subgraph: collect → calc → rules → score, each a step of the pure diagnosis."""

from collections.abc import Callable
from datetime import date
from typing import NotRequired, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from gotgan.base.errors import BadInput, Problem
from gotgan.base.messages import Text
from gotgan.health.diagnosis import Diagnosis, check_rules, conclude
from gotgan.health.measure import say
from gotgan.health.metrics import Metrics, Snapshot, measure
from gotgan.health.policy import HealthPolicy
from gotgan.health.rulebook import NotAssessed
from gotgan.household.ledger import Version
from gotgan.storage.evidence.finding import Finding


class HealthState(TypedDict):
    """A caller that already has the snapshot or the metrics passes them in, and they are not made again."""

    customer_id: int
    on: NotRequired[date]
    snapshot: NotRequired[Snapshot]
    metrics: NotRequired[Metrics]
    outcomes: NotRequired[list[Finding | NotAssessed]]
    diagnosis: NotRequired[Diagnosis]


HealthGraph = CompiledStateGraph[HealthState, None, HealthState, HealthState]


def build_health_graph(latest_version: Callable[[int], Version], policy: HealthPolicy) -> HealthGraph:
    def collect(state: HealthState) -> dict[str, object]:
        customer_id = state["customer_id"]
        supplied = [it for it in (state.get("snapshot"), state.get("metrics")) if it]
        if customer_id <= 0:
            raise _refusal("not_positive")
        if any(it.customer_id != customer_id for it in supplied):
            raise _refusal("another_customer")
        if supplied:
            return {}
        household = latest_version(customer_id).household
        return {"snapshot": Snapshot(customer_id, household, state.get("on", household.as_of))}

    def calc(state: HealthState) -> dict[str, object]:
        return {} if "metrics" in state else {"metrics": measure(state["snapshot"], policy)}

    def rules(state: HealthState) -> dict[str, object]:
        return {"outcomes": check_rules(state["metrics"], policy)}

    def score(state: HealthState) -> dict[str, object]:
        return {"diagnosis": conclude(state["metrics"], state["outcomes"], policy)}

    graph = StateGraph(HealthState).add_sequence([collect, calc, rules, score])
    return graph.add_edge(START, "collect").add_edge("score", END).compile(name="financial_health")


def _refusal(reason: str) -> BadInput:
    return BadInput(Problem(say.text(f"refused.{reason}"), Text.verbatim("customer_id")))
