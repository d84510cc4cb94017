"""Understands one message and decides what answers it: a template, a saved correction, or a run."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple

from pydantic import Field

from gotgan.advice.supervisor.closing import response_meta
from gotgan.advice.supervisor.model import Agent, Mode, Routing, RunRequest, SupervisorResponse
from gotgan.advice.supervisor.service import Occasion, Supervisor
from gotgan.base.errors import Conflict, TooLittleData
from gotgan.base.figures import Figure, Record
from gotgan.base.messages import Language
from gotgan.chat import corrections, suggestions, templates, terms
from gotgan.chat.context import CurrentPlan
from gotgan.chat.model import Ask, Chat, Reply, Status
from gotgan.chat.one_offs import as_one_lump_sum
from gotgan.chat.understanding import Act, Baseline, Conversation, Understanding, Why, understand
from gotgan.chat.wording import lines
from gotgan.guards.compliance import Compliance, ComplianceResult
from gotgan.guards.llm import Model
from gotgan.guards.statutes import Library
from gotgan.household.ledger import Version
from gotgan.importers.sources import Sources
from gotgan.retirement.changes import NO_CHANGES, Changes
from gotgan.storage.runs.model import RunStatus

_WORDS_TO_SWITCH_TO_ENGLISH = 3  # "ok" and "IRP?" are Korean enough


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
        is_an_echo = sent in (remembered.changes, as_one_lump_sum(remembered.changes, baseline.values))
        return remembered if is_an_echo else Conversation(changes=sent)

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
    library: Library
    sources: Sources

    def respond(self, exchange: Exchange, version: Version) -> Responded:
        on = exchange.request.on or version.household.as_of
        exchange.model = self.supervisor.gateway.open()
        plan = self._plan(version, on)
        baseline = Baseline.unknown(on.year) if isinstance(plan, TooLittleData) else Baseline.of(plan, on.year)
        heard = understand(exchange.message, baseline, exchange.conversation(baseline), model=exchange.model)
        exchange.hear(heard.language)
        response, memory, error = self._answer(exchange, version, heard, plan, on)
        if response["chat"]:
            shown = as_one_lump_sum(memory.conversation.changes, baseline.values)
            response = response | {"chat": response["chat"] | {"changes": shown.model_dump(mode="json")}}
        return Responded(response, memory, error)

    def _answer(
        self, exchange: Exchange, version: Version, heard: Understanding, plan: CurrentPlan | TooLittleData, on: date
    ) -> Responded:
        if heard.act is Act.SAVE_CORRECTION and heard.correction:
            return self._save(exchange, version, heard, heard.correction, on)
        if heard.act is Act.OFFER_CORRECTION and heard.correction:
            corrections.corrected(version.household, heard.correction)  # what cannot be saved is not offered
            return self._reply(exchange, version, heard.conversation, corrections.offer(heard.correction, _held(plan)))
        if reply := self._without_simulating(exchange, heard, plan, on):
            return self._reply(exchange, version, heard.conversation, reply)
        return self._run(exchange, version, heard.conversation, _ask(heard))

    def _plan(self, version: Version, on: date) -> CurrentPlan | TooLittleData:
        """Too little data stops a simulation, but not a greeting, a definition or the correction that supplies it."""
        try:
            return self.supervisor.baselines(version.household, on)
        except TooLittleData as missing:
            return missing

    def _without_simulating(
        self, exchange: Exchange, heard: Understanding, plan: CurrentPlan | TooLittleData, on: date
    ) -> Reply | None:
        if heard.act is Act.DECLINE:
            return templates.unrelated()
        if heard.act is Act.DROP_OFFER:
            return corrections.dropped()
        if heard.act is Act.SMALL_TALK and heard.small_talk:
            return templates.small_talk(heard.small_talk, with_model=exchange.model is not None)
        if heard.act is Act.EXPLAIN_TERM and heard.term:
            return terms.explain(heard.term, self.supervisor.planner().law.on(on), self.library)
        if isinstance(plan, TooLittleData):
            return templates.after_failure(plan)
        if heard.ask_back:
            return templates.asking_back(
                heard.ask_back, suggestions.examples(heard.ask_back.field, plan, heard.changes)
            )
        return None

    def _save(
        self, exchange: Exchange, version: Version, heard: Understanding, correction: Changes, on: date
    ) -> Responded:
        """A retry after a crash finds the household already as corrected, and so adds no second version."""
        household = corrections.corrected(version.household, correction)
        try:
            saved = self.sources.correct(version.customer_id, household, based_on=exchange.memory.household_version)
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
        return Responded(response, exchange.remembering(conversation, version), error)


def _ask(heard: Understanding) -> Ask:
    solving = heard.conversation if heard.why == Why() else heard  # a bare "why?" may be about the last solver's answer
    return Ask(
        act=heard.act,
        question=solving.question,
        confidence=solving.confidence,
        why=heard.why,
        set_aside=heard.set_aside,
    )


def _held(plan: CurrentPlan | TooLittleData) -> dict[str, Figure]:
    return {} if isinstance(plan, TooLittleData) else plan.study.baseline()
