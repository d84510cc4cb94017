"""The health subgraph: calc → rules → score, each a step of the pure diagnosis."""

from typing import NotRequired, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from gotgan.health.diagnosis import Diagnosis, check_rules, conclude
from gotgan.health.metrics import Metrics, Snapshot, measure
from gotgan.health.policy import HealthPolicy
from gotgan.health.rulebook import NotAssessed
from gotgan.storage.evidence.finding import Finding


class HealthState(TypedDict):
    snapshot: Snapshot
    metrics: NotRequired[Metrics]
    outcomes: NotRequired[list[Finding | NotAssessed]]
    diagnosis: NotRequired[Diagnosis]


HealthGraph = CompiledStateGraph[HealthState, None, HealthState, HealthState]


def build_health_graph(policy: HealthPolicy) -> HealthGraph:
    def calc(state: HealthState) -> dict[str, object]:
        return {"metrics": measure(state["snapshot"], policy)}

    def rules(state: HealthState) -> dict[str, object]:
        return {"outcomes": check_rules(state["metrics"], policy)}

    def score(state: HealthState) -> dict[str, object]:
        return {"diagnosis": conclude(state["metrics"], state["outcomes"], policy)}

    graph = StateGraph(HealthState).add_sequence([calc, rules, score])
    return graph.add_edge(START, "calc").add_edge("score", END).compile(name="financial_health")
