"""A request for a run, and the response to it."""

from datetime import date
from enum import StrEnum

from pydantic import Field

from gotgan.evidence.model import EvidenceRef, GraphStatus, RuleCheck
from gotgan.figures import Assumption, Record
from gotgan.health.diagnosis import Diagnosis
from gotgan.messages import Text
from gotgan.retirement.changes import NO_CHANGES, Changes
from gotgan.retirement.results import RetirementReport, Simulation
from gotgan.runs.model import RunStatus
from gotgan.validation import Day, Flag, Id, Input, Key


class Workflow(StrEnum):
    FINANCIAL_HEALTH = "FINANCIAL_HEALTH"
    RETIREMENT_SIMULATION = "RETIREMENT_SIMULATION"
    FULL_DIAGNOSIS = "FULL_DIAGNOSIS"


class Mode(StrEnum):
    REPORT = "REPORT"
    CHAT = "CHAT"


class Agent(StrEnum):
    """Also the key of its result, and the kind of its child run."""

    HEALTH = "financial_health"
    RETIREMENT = "retirement_simulation"


class RunRequest(Input):
    workflow_type: Workflow
    customer_id: Id
    mode: Mode = Mode.REPORT
    on: Day | None = Field(None, description="The evaluation date; the household's `as_of` by default")
    force: Flag = Field(False, description="Compute afresh even if the same run has completed")
    changes: Changes = Field(NO_CHANGES, description="A what-if for the report to start from")
    trace_id: Key | None = None


class RunInput(Record):
    """Stored with the run. With the household version, it is all that the figures depend on."""

    workflow: Workflow
    mode: Mode
    on: date
    changes: Changes
    health_policy: str
    law: str | None
    paths: int
    seed: int


class Routing(Record):
    workflow_type: Workflow
    mode: Mode
    agents: tuple[Agent, ...] = Field(description="Those that run, in order")
    reports_on: tuple[Agent, ...]


class Results(Record):
    """An agent that failed or did not run has no entry."""

    financial_health: Diagnosis | None = Field(None, exclude_if=lambda result: result is None)
    retirement_simulation: RetirementReport | Simulation | None = Field(
        None, union_mode="left_to_right", exclude_if=lambda result: result is None
    )


class ChildRun(Record):
    agent: Agent
    run_id: int | None = Field(description="Null if it could not even be started")
    status: RunStatus


class AgentError(Record):
    agent: Agent
    code: str
    message: Text


class ResponseMeta(Record):
    trace_id: str
    latency_ms: float
    model_calls: int = 0
    reused: bool = Field(False, description="The stored result of an earlier, identical run")


class RunResponse(Record):
    run_id: int
    status: RunStatus
    customer_id: int
    household_version: int
    on: date
    routing: Routing
    analysis_results: Results
    rule_checks: tuple[RuleCheck, ...] = Field(description="Fired rules only")
    evidence_refs: tuple[EvidenceRef, ...]
    child_runs: tuple[ChildRun, ...]
    agent_errors: tuple[AgentError, ...]
    assumptions: tuple[Assumption, ...]
    warnings: tuple[Text, ...] = Field(description="Implausible values, and old data")
    compliance_result: None = None
    graph_status: GraphStatus
    chat: None = None
    meta: ResponseMeta
