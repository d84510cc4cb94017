"""Understands one message and decides what answers it: a template, a lookup, a saved correction, or a run."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING, Any, NamedTuple

from pydantic import Field

from gotgan.advice.supervisor.closing import response_meta
from gotgan.advice.supervisor.model import Agent, Mode, Routing, RunRequest, SupervisorResponse
from gotgan.advice.supervisor.next_steps import reply_from
from gotgan.advice.supervisor.service import Occasion, Supervisor
from gotgan.base.errors import Conflict, TooLittleData
from gotgan.base.figures import Figure, Record, Sentence
from gotgan.base.messages import Language
from gotgan.chat import corrections, plainly, suggestions, templates
from gotgan.chat.context import CurrentPlan
from gotgan.chat.model import Ask, Chat, Reply, Status
from gotgan.chat.own_data import answers as own_data
from gotgan.chat.understanding import Act, Baseline, Conversation, Understanding, understand
from gotgan.chat.understanding.model import AnswerKind
from gotgan.chat.wording import lines
from gotgan.guards.compliance import Compliance, ComplianceResult
from gotgan.guards.llm import Model
from gotgan.household.ledger import Version
from gotgan.retirement.changes import NO_CHANGES, Changes
from gotgan.storage.runs.model import RunStatus

if TYPE_CHECKING:
    from gotgan.advice.plans.results import ActionPlan
    from gotgan.importers.sources import Sources

_WORDS_TO_SWITCH_TO_ENGLISH = 3  # "ok" and "IRP?" are Korean enough
_TEMPLATES = {Act.DECLINE: templates.unrelated, Act.CANNOT: templates.cannot, Act.DROP_OFFER: corrections.dropped}
_ANSWERS = {Act.STATE_RULE: AnswerKind.RULE, Act.CALCULATE: AnswerKind.CALCULATION}


class Memory(Record):
    """What a conversation keeps between turns."""

    conversation: Conversation = Conversation()
    language: Language | None = None
    household_version: int | None = Field(None, description="That the last reply, and any offer in it, was about")


@dataclass
class Exchange:
    """One message on its way to a reply."""

    request: RunRequest  # without the message, which goes no further than its masked form
    message: str
    asked_for: Language | None
    trace_id: str
    started: float
    memory: Memory = field(default_factory=Memory)
    model: Model | None = None

    @property
    def language(self) -> Language:
        return self.asked_for or self.memory.language or Language.KO

    def conversation(self, baseline: Baseline) -> Conversation:
        """A scenario in the request, such as one set with sliders, takes the place of a different remembered one."""
        remembered = self.memory.conversation
        if "changes" not in self.request.model_fields_set:
            return remembered
        stated = self.request.changes.stated()
        sent = NO_CHANGES.plus(**{name: it for name, it in stated.items() if it != baseline.values.get(name)})
        return remembered if sent == remembered.changes else Conversation(changes=sent)

    def hear(self, language: Language | None) -> None:
        in_passing = language is Language.EN and len(self.message.split()) < _WORDS_TO_SWITCH_TO_ENGLISH
        if language and not (in_passing and self.memory.language):
            self.memory = self.memory.model_copy(update={"language": language})

    def remembering(self, conversation: Conversation, version: Version) -> Memory:
        return Memory(conversation=conversation, language=self.memory.language, household_version=version.number)

    def without_a_run(
        self, chat: Chat, checked: ComplianceResult | None = None, version: Version | None = None
    ) -> dict[str, Any]:
        return SupervisorResponse(
            status=RunStatus.FAILED if chat.status is Status.FAILED else RunStatus.COMPLETED,
            customer_id=self.request.customer_id,
            household_version=version.number if version else None,
            routing=Routing(workflow_type=self.request.workflow_type, mode=Mode.CHAT, agents=(), reports_on=()),
            compliance_result=checked,
            chat=chat,
            meta=response_meta(self.trace_id, self.started, self.model),
        ).document()


class Responded(NamedTuple):
    response: dict[str, Any]
    memory: Memory
    error: Exception | None = None  # why the run has no answer


@dataclass(frozen=True)
class Dialogue:
    supervisor: Supervisor
    compliance: Compliance
    sources: Callable[[], "Sources"]  # few turns need the importers, which are slow to load
    action_plan: Callable[[int, date | None], "ActionPlan"]

    def respond(self, exchange: Exchange, version: Version) -> Responded:
        on = exchange.request.on or version.household.as_of
        exchange.model = self.supervisor.gateway.open()
        plan = self._plan(version, on)
        baseline = Baseline(version.household, on) if isinstance(plan, TooLittleData) else Baseline.of(plan, on)
        law = self.supervisor.planner().law.on(on)
        heard = understand(exchange.message, baseline, law, exchange.conversation(baseline), exchange.model)
        exchange.hear(heard.language)
        if heard.act is Act.SAVE_CORRECTION and heard.correction:
            return self._save(exchange, version, heard, heard.correction, on)
        if heard.act in (Act.SHOW_PLAN, Act.SHOW_PROGRESS) and isinstance(plan, CurrentPlan):
            if responded := self._from_the_action_plan(exchange, version, heard):
                return responded
            heard = heard.otherwise or Understanding(Act.CANNOT, heard.conversation)
        if reply := self._without_a_run(exchange, version, heard, plan):
            return self._reply(exchange, version, heard.conversation, reply)
        return self._run(exchange, version, heard.conversation, heard.ask)

    def _from_the_action_plan(self, exchange: Exchange, version: Version, heard: Understanding) -> Responded | None:
        """The plan is a run of its own, which the response names."""
        plan = self.action_plan(version.customer_id, exchange.request.on)
        if not (reply := reply_from(plan, heard.ask, heard.changes)):
            return None
        conversation = heard.conversation.model_copy(update={"recommended": reply.recommended})
        response, memory, _ = self._reply(exchange, version, conversation, reply)
        return Responded(response | {"run_id": plan.run_id}, memory)

    def _plan(self, version: Version, on: date) -> CurrentPlan | TooLittleData:
        """Too little data stops a simulation, but not a greeting, a definition or the correction that supplies it."""
        try:
            return self.supervisor.baselines(version.household, on)
        except TooLittleData as missing:
            return missing

    def _without_a_run(
        self, exchange: Exchange, version: Version, heard: Understanding, plan: CurrentPlan | TooLittleData
    ) -> Reply | None:
        act, lookup = heard.act, heard.conversation.lookup
        if act is Act.OFFER_CORRECTION and heard.correction:
            corrections.corrected(version.household, heard.correction)  # what cannot be saved is not offered
            return corrections.offer(heard.correction, _held(plan))
        if act is Act.SMALL_TALK and heard.small_talk:
            return templates.small_talk(heard.small_talk, with_model=exchange.model is not None)
        if act in _TEMPLATES:
            return _TEMPLATES[act]()
        if act is Act.LOOK_UP and lookup:
            found = own_data.answer(lookup, version.household, lambda: self.supervisor.households.transactions(version))
            sentence = plainly.first_line(found) if heard.ask.plain else found
            return Reply(kind=AnswerKind.OWN_DATA, sentence=sentence, suggestions=suggestions.openers())
        if act in _ANSWERS and heard.sentence:
            kind = AnswerKind.ADVICE if heard.ask.advises else _ANSWERS[act]
            return Reply(kind=kind, sentence=heard.sentence, suggestions=heard.suggestions or suggestions.openers())
        if isinstance(plan, TooLittleData) and (heard.conversation.pending or act.needs_a_run):
            return templates.after_failure(plan)
        return _asking(heard, heard.sentence, plan) if heard.sentence else None

    def _save(
        self, exchange: Exchange, version: Version, heard: Understanding, correction: Changes, on: date
    ) -> Responded:
        """A retry after a crash finds the household already as corrected, and so adds no second version."""
        household = corrections.corrected(version.household, correction)
        try:
            saved = self.sources().correct(version.customer_id, household, based_on=exchange.memory.household_version)
        except Conflict:  # the yes was to values that have changed since
            reply = corrections.offer(correction, _held(self._plan(version, on)), again=True)
            return self._reply(exchange, version, exchange.memory.conversation, reply)
        if isinstance(missing := self._plan(saved, on), TooLittleData):
            reply = templates.after_failure(missing)
            reply = reply.model_copy(update={"sentence": lines(corrections.saved(correction), reply.sentence)})
            return self._reply(exchange, saved, heard.conversation, reply)
        return self._run(exchange, saved, heard.conversation, Ask(saved=correction))

    def _reply(self, exchange: Exchange, version: Version, conversation: Conversation, reply: Reply) -> Responded:
        sentence, checked = self.compliance.release(reply.sentence)
        response = exchange.without_a_run(reply.chat(conversation.changes, sentence), checked, version)
        return Responded(response, exchange.remembering(conversation, version))

    def _run(self, exchange: Exchange, version: Version, conversation: Conversation, ask: Ask) -> Responded:
        request = exchange.request.model_copy(update={"mode": Mode.CHAT, "changes": conversation.changes})
        occasion = Occasion(version, exchange.language, exchange.model, exchange.started, ask)
        response, failed = self.supervisor.execute(request, occasion)
        error = next((it.error for it in failed if it.agent is Agent.RETIREMENT), None)
        recommended = (response["chat"] or {}).get("recommended")
        conversation = conversation.model_copy(
            update={"recommended": None if recommended is None else Changes.model_validate(recommended)}
        )
        return Responded(response, exchange.remembering(conversation, version), error)


def _asking(heard: Understanding, question: Sentence, plan: CurrentPlan | TooLittleData) -> Reply:
    offered = suggestions.yes_or_no() if heard.act is Act.PROPOSE else heard.suggestions
    if heard.doubt and isinstance(plan, CurrentPlan):
        offered = suggestions.examples(heard.doubt.field, plan, heard.changes) or suggestions.openers()
    return Reply(status=Status.CLARIFICATION_NEEDED, sentence=question, suggestions=offered, proposal=heard.proposal)


def _held(plan: CurrentPlan | TooLittleData) -> dict[str, Figure]:
    return {} if isinstance(plan, TooLittleData) else plan.study.baseline()
