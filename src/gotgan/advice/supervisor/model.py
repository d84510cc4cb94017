"""A request for a run, and the response to it."""

from datetime import date
from enum import StrEnum

from pydantic import Field

from gotgan.base.figures import Assumption, Record, Sentence
from gotgan.base.messages import Language, Text
from gotgan.base.validation import Day, Flag, Id, Input, Key
from gotgan.chat.model import Ask, Chat
from gotgan.guards.compliance.results import ComplianceResult
from gotgan.health.diagnosis import Diagnosis
from gotgan.retirement.changes import NO_CHANGES, Changes
from gotgan.retirement.results import RetirementReport, Simulation
from gotgan.storage.evidence.model import EvidenceRef, GraphStatus, RuleCheck
from gotgan.storage.runs.model import RunStatus

MAX_MESSAGE = 1_000  # characters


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
    changes: Changes = Field(
        NO_CHANGES, description="A what-if to start from. In a chat it replaces the conversation's scenario"
    )
    message: str | None = Field(None, max_length=MAX_MESSAGE, description="For a chat, as are the two ids")
    session_id: Key | None = Field(None, description="Names the conversation")
    message_id: Key | None = Field(None, description="Sending the same id again returns the stored reply")
    trace_id: Key | None = None


class Voice(Record):
    """The models that a run may use, and the one language that they word. Code alone writes both languages."""

    language: Language
    models: tuple[str, ...]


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
    ask: Ask = Ask()
    voice: Voice | None = None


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


class SupervisorResponse(Record):
    reference: str | None = Field(None, description="Show it with the answer: an auditor finds the answer by it")
    run_id: int | None = Field(None, description="Null for a chat turn that needed no run, or could not start one")
    status: RunStatus
    customer_id: int
    household_version: int | None = None
    on: date | None = None
    routing: Routing
    summary: Sentence | None = Field(None, description="The whole report in a few sentences; null in a chat")
    analysis_results: Results = Results()
    rule_checks: tuple[RuleCheck, ...] = Field((), description="Fired rules only")
    evidence_refs: tuple[EvidenceRef, ...] = ()
    child_runs: tuple[ChildRun, ...] = ()
    agent_errors: tuple[AgentError, ...] = ()
    assumptions: tuple[Assumption, ...] = ()
    warnings: tuple[Text, ...] = Field((), description="Implausible values, and old data")
    compliance_result: ComplianceResult | None = Field(None, description="On `summary`, or on the chat's reply")
    graph_status: GraphStatus | None = None
    chat: Chat | None = None
    meta: ResponseMeta


class RunResponse(SupervisorResponse):
    """The response of a request that had a run."""

    run_id: int
    household_version: int
    on: date
    graph_status: GraphStatus
