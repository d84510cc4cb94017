"""The state that the supervisor's nodes share."""

import operator
import time
from dataclasses import dataclass, field
from itertools import groupby
from typing import Annotated, Any, TypedDict

from gotgan.advice.supervisor.model import Agent, ChildRun, Routing, RunInput
from gotgan.base.figures import Assumption, Sentence
from gotgan.chat.context import Context
from gotgan.chat.model import Chat
from gotgan.guards.compliance.results import ComplianceResult
from gotgan.guards.llm import Model
from gotgan.health.diagnosis import Diagnosis
from gotgan.health.metrics import Snapshot
from gotgan.household.ledger import Version
from gotgan.retirement.results import Simulation
from gotgan.storage.evidence.finding import Finding
from gotgan.storage.evidence.model import EvidenceRef, GraphStatus, Relation, RuleCheck
from gotgan.storage.runs.parts import Folded
from gotgan.storage.runs.service import OpenRun


@dataclass(frozen=True, slots=True)
class Meta:
    run: OpenRun  # the parent, or the only run where health runs alone
    version: Version
    started: float = field(default_factory=time.perf_counter)
    model: Model | None = None  # holds the run's budget of calls

    @property
    def run_id(self) -> int:
        return self.run.run_id


@dataclass(frozen=True, slots=True)
class FailedAgent:
    agent: Agent
    error: Exception


@dataclass(frozen=True, slots=True)
class OrchestratorInput:
    """What retirement takes from health. The diagnosis is None if scoring failed; the snapshot is enough to go on."""

    snapshot: Snapshot
    diagnosis: Diagnosis | None

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.diagnosis.findings if self.diagnosis else ()


class SharedState(TypedDict, total=False):
    meta: Meta
    event: RunInput
    routing: Routing
    data_snapshot: Snapshot
    orchestrator_input: OrchestratorInput
    retirement_context: Context
    analysis_results: Annotated[dict[Agent, Diagnosis | Simulation], operator.or_]
    folded_results: Annotated[dict[Agent, Folded], operator.or_]  # the same, encoded once for child and parent
    evidence_refs: Annotated[list[EvidenceRef], operator.add]
    rule_checks: Annotated[list[RuleCheck], operator.add]
    candidate_relations: Annotated[list[Relation], operator.add]
    child_runs: Annotated[list[ChildRun], operator.add]
    agent_errors: Annotated[list[FailedAgent], operator.add]
    summary: Sentence
    chat: Chat
    compliance_result: ComplianceResult
    graph_status: GraphStatus
    response: dict[str, Any]  # its large members are `Folded`


def stretches_of(assumptions: tuple[Assumption, ...]) -> list[list[Assumption]]:
    """To store apart: the sum at stake in a question or a relief moves with each what-if, and the rest seldom do."""
    return [[*it] for _, it in groupby(assumptions, lambda it: bool(it.question) or it.field == "law.renewed")]
