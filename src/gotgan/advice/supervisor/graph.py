"""The supervisor's graph."""

from collections.abc import Callable
from typing import get_args, get_type_hints

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from gotgan.advice.supervisor.agents import Agents
from gotgan.advice.supervisor.closing import Closing
from gotgan.advice.supervisor.routing import after_health, by_mode
from gotgan.advice.supervisor.state import SharedState

SupervisorGraph = CompiledStateGraph[SharedState, None, SharedState, SharedState]


def build_graph(agents: Agents, closing: Closing) -> SupervisorGraph:
    graph = StateGraph(SharedState)
    graph.add_sequence([agents.route, agents.prepare_parent, agents.financial_health])
    graph.add_node(agents.build_orchestrator_input)
    graph.add_sequence([agents.build_retirement_context, agents.retirement_chat])
    graph.add_node(agents.retirement_report)
    graph.add_sequence([closing.persist_graph, closing.finalize_parent])
    graph.add_edge(START, "route")
    branch(graph, "financial_health", after_health)
    branch(graph, "build_orchestrator_input", by_mode)
    graph.add_edge("retirement_chat", "persist_graph")
    graph.add_edge("retirement_report", "persist_graph")
    graph.add_edge("finalize_parent", END)
    return graph.compile(name="supervisor")


def branch(graph: StateGraph[SharedState], source: str, router: Callable[[SharedState], str]) -> None:
    """Raises now, rather than in the middle of somebody's run, if the router can name a node that is not there."""
    destinations = get_args(get_type_hints(router)["return"])
    if unwired := set(destinations) - graph.nodes.keys() if destinations else {"anything"}:
        raise ValueError(f"{router.__name__} can return {sorted(unwired)}, which is not wired")
    graph.add_conditional_edges(source, router, list(destinations))
