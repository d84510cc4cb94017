"""The research graph: plan, three analysts fanned out with `Send`, then the report.

plan ─┬→ financial ─┐
      ├→ stock ×3 ──┼→ write
      └→ market ×n ─┘
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from operator import or_
from typing import Annotated, Any, TypedDict, get_args

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime
from langgraph.types import Send

from gotgan.base.errors import GotganError
from gotgan.base.graphs import unobserved
from gotgan.base.messages import Catalog
from gotgan.base.telemetry import describe, log
from gotgan.research.branches import Analyst, Assignment, Branch
from gotgan.research.report.publish import Publisher
from gotgan.research.request import BranchStatus
from gotgan.research.result import ResearchResult
from gotgan.research.shelf import Shelf, Shelved
from gotgan.storage.runs.model import Failure

_text = Catalog(__file__)


@dataclass(frozen=True)
class Job:
    assignment: Assignment
    shelf: Shelf
    publisher: Publisher


class State(TypedDict, total=False):
    branches: list[Branch]
    statuses: Annotated[dict[str, BranchStatus], or_]
    shelved: Annotated[dict[str, Shelved], or_]
    result: ResearchResult


@unobserved()
def run_graph(job: Job, concurrency: int, on_event: Callable[[BranchStatus], None]) -> ResearchResult:
    state: Any = None
    for mode, chunk in _graph().stream(
        {}, {"max_concurrency": concurrency}, context=job, stream_mode=["custom", "values"]
    ):
        if mode == "custom":
            on_event(chunk)
        else:
            state = chunk
    result: ResearchResult = state["result"]
    return result


def _plan(state: State, runtime: Runtime[Job]) -> State:
    assignment, failures = runtime.context.assignment, []
    try:
        peers = list(dict.fromkeys(assignment.request.peers)) or assignment.suggested_peers()
    except GotganError as error:
        peers = []
        failures = [BranchStatus(key="peers", title=_text("branch.peers"), state="failed", cause=error.text)]
    branches = list(assignment.branches(peers))
    statuses = [*(BranchStatus(key=it.key, title=it.title, state="waiting") for it in branches), *failures]
    for status in statuses:
        runtime.stream_writer(status)
    return {"branches": branches, "statuses": {status.key: status for status in statuses}}


def _fan_out(state: State) -> list[Send]:
    return [Send(branch.analyst, branch) for branch in state["branches"]]


def _analyse(state: Branch, runtime: Runtime[Job]) -> State:
    """Whatever goes wrong stays in this branch."""
    branch, job = state, runtime.context
    runtime.stream_writer(BranchStatus(key=branch.key, title=branch.title, state="running"))
    shelved = {}
    try:
        material = branch.collect()
        language = job.assignment.request.language
        shelved[branch.key] = job.shelf.put_branch(branch.key, material, material.analyse(), language)
        status = BranchStatus(key=branch.key, title=branch.title, state="done")
    except Exception as error:
        report = log.info if isinstance(error, GotganError) else log.error
        report("research_branch_failed", branch=branch.key, **describe(error))
        status = BranchStatus(key=branch.key, title=branch.title, state="failed", cause=Failure.of(error).message)
    runtime.stream_writer(status)
    return {"statuses": {branch.key: status}, "shelved": shelved}


def _write(state: State, runtime: Runtime[Job]) -> State:
    job = runtime.context
    return {
        "result": job.publisher.publish(job.assignment, job.shelf, list(state["statuses"].values()), state["shelved"])
    }


@cache
def _graph() -> Any:
    graph = StateGraph(State, context_schema=Job)
    graph.add_node("plan", _plan)
    graph.add_node("write", _write)
    for analyst in get_args(Analyst):
        graph.add_node(analyst, _analyse, input_schema=Branch)
        graph.add_edge(analyst, "write")
    graph.add_edge(START, "plan")
    graph.add_conditional_edges("plan", _fan_out, list(get_args(Analyst)))
    graph.add_edge("write", END)
    return graph.compile()
