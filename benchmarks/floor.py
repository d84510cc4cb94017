"""The floor under every turn: a nine-node LangGraph that does nothing. Other benchmarks state ratios to it."""

import itertools
import statistics
import time
from collections.abc import Callable
from typing import TypedDict

from langgraph.graph import END, START, StateGraph

NODES = 9


class _State(TypedDict):
    step: int


def empty_graph() -> Callable[[], object]:
    """One call runs the graph once. Time it in turn with the work compared to it, so both see the same noise."""
    graph = StateGraph(_State)
    names = [f"node_{number}" for number in range(NODES)]
    for name in names:
        graph.add_node(name, lambda state: {"step": state["step"] + 1})
    for before, after in itertools.pairwise([START, *names, END]):
        graph.add_edge(before, after)
    compiled = graph.compile()
    return lambda: compiled.invoke({"step": 0})


def milliseconds(work: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    started = clock()
    work()
    return (clock() - started) * 1000


def empty_graph_ms(clock: Callable[[], float] = time.perf_counter, rounds: int = 200) -> float:
    run = empty_graph()
    return statistics.median(milliseconds(run, clock) for _ in range(rounds))


if __name__ == "__main__":
    print(f"An empty {NODES}-node graph: {empty_graph_ms():.2f} ms (median)")
