"""The compliance subgraph: write → store → check, round again on NOT_PASS, at most twice."""

import functools
import operator
from dataclasses import dataclass
from typing import Annotated, Any, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from gotgan.base.figures import Sentence
from gotgan.base.graphs import unobserved
from gotgan.base.privacy import mask
from gotgan.base.telemetry import describe, log
from gotgan.guards.compliance.findings import UNFAITHFUL, finding, own_words, rule_findings
from gotgan.guards.compliance.results import Draft, Finding, Verdict
from gotgan.guards.compliance.rulebook import PII_LEAK
from gotgan.guards.compliance.store import DraftLog
from gotgan.guards.compliance.wording import Rewording
from gotgan.guards.llm import BadReply, Brief, DraftRejected, Fault, ModelError
from gotgan.guards.llm.faults import OBJECTIONS
from gotgan.guards.statutes import Library

MAX_REWRITES = 2
CHECK_FAILED = "check-failed"
_STORED_CHARACTERS = 20_000


@dataclass(frozen=True)
class Case:
    brief: Brief
    request: Rewording
    library: Library
    log: DraftLog


class DraftState(TypedDict, total=False):
    case: Case
    attempts: int
    text: str | None  # the latest draft, or None if the model gave none
    draft_id: int
    drafts: Annotated[list[Draft], operator.add]
    worded: Sentence | None
    failure: str | None


def _write(state: DraftState) -> DraftState:
    case, attempts = state["case"], state["attempts"] + 1
    last_findings = state["drafts"][-1].findings if state["drafts"] else ()
    try:
        text = case.request.write(case.brief, [_objection(it) for it in last_findings])
    except ModelError as error:
        return {"attempts": attempts, "text": None, "failure": error.code}
    return {"attempts": attempts, "text": text, "failure": None}


def _store(state: DraftState) -> DraftState:
    request = state["case"].request
    return {"draft_id": state["case"].log.add(request.run_id, request.customer_id, state["attempts"], _kept(state))}


def _check(state: DraftState) -> DraftState:
    findings: list[Finding] = []
    worded = failure = None
    try:
        worded, findings = _examine(state["case"], state["text"] or "")
    except ModelError as error:
        failure = error.code
    except Exception as error:  # a check that errs has passed nothing
        log.error("compliance_check_failed", **describe(error))
        failure = CHECK_FAILED
    draft = Draft(
        attempt=state["attempts"],
        text=_kept(state),
        verdict=Verdict.PASS if worded else Verdict.NOT_PASS,
        rules=tuple(it.rule for it in findings),
        findings=tuple(findings),
        failure=failure,
    )
    state["case"].log.judge(state["draft_id"], draft)
    return {"drafts": [draft], "worded": worded, "failure": failure}


def _examine(case: Case, text: str) -> tuple[Sentence | None, list[Finding]]:
    """The checks in order of cost. The model reviews only what code has already passed."""
    try:
        worded = case.brief.fill(text)
    except DraftRejected as rejection:
        guarded = [finding(case.library, fault, "draft_guard") for fault in rejection.faults]
        return None, guarded + rule_findings(case.library, text[:_STORED_CHARACTERS], trusted=case.brief.template)
    language = case.brief.language
    findings = rule_findings(case.library, own_words(worded, language), trusted=own_words(case.brief.answer, language))
    if not findings and mask(text).kinds:  # a name of the model's invention
        findings = [finding(case.library, PII_LEAK, "rules")]
    if not findings:
        review = case.request.review(case.brief, text)
        broken = [*dict.fromkeys(review.violations), *([] if review.faithful else [UNFAITHFUL])]
        findings = [finding(case.library, rule, "review") for rule in broken]
    return None if findings else worded, findings


def _kept(state: DraftState) -> str:
    return mask((state["text"] or "")[:_STORED_CHARACTERS]).text


def _objection(found: Finding) -> str:
    # Never the excerpt: it is taken from the filled text.
    return OBJECTIONS[Fault(found.rule)] if found.found_by == "draft_guard" else found.message.en


def _again_or_end(state: DraftState) -> str:
    worth_retrying = state["failure"] in (None, BadReply.code)
    return "write" if not state.get("worded") and worth_retrying and state["attempts"] <= MAX_REWRITES else END


def _after_writing(state: DraftState) -> str:
    return _again_or_end(state) if state["text"] is None else "store"


@functools.cache
def _graph() -> CompiledStateGraph[DraftState, Any, DraftState, DraftState]:
    graph = StateGraph(DraftState)
    graph.add_node("write", _write)
    graph.add_node("store", _store)
    graph.add_node("check", _check)
    graph.add_edge(START, "write")
    graph.add_conditional_edges("write", _after_writing, ["store", "write", END])
    graph.add_edge("store", "check")
    graph.add_conditional_edges("check", _again_or_end, ["write", END])
    return graph.compile(name="compliance")


@unobserved()
def reword(case: Case) -> tuple[Sentence | None, list[Draft], str | None]:
    """The wording that passed, if any did; every draft; and the failure that ended the loop, if one did."""
    state = _graph().invoke({"case": case, "attempts": 0, "drafts": []})
    return state.get("worded"), state["drafts"], state["failure"]
