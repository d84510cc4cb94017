"""Decides what to do about a message, by code alone."""

from typing import Any

from gotgan.chat.understanding.attachment import ANCHORS
from gotgan.chat.understanding.conditions import Conditions, with_a_guessed_topic
from gotgan.chat.understanding.directions import direction_among
from gotgan.chat.understanding.edits import Edit
from gotgan.chat.understanding.follow_ups import only_takes_back
from gotgan.chat.understanding.lexicon import Cue, Mood, Topic, lexicon
from gotgan.chat.understanding.likeness import LIKELY, SURE, UNLIKELY
from gotgan.chat.understanding.limits import refusal
from gotgan.chat.understanding.model import (
    Act,
    Applied,
    Baseline,
    Conversation,
    Doubt,
    Focus,
    Ground,
    Reason,
    Understanding,
    Why,
)
from gotgan.chat.understanding.questions import ask_about, ask_to_confirm, note_on
from gotgan.chat.understanding.requests import SOUGHT, Request
from gotgan.chat.understanding.tokens import Message, Token
from gotgan.retirement.changes import WHAT_IFS, Changes, Stress
from gotgan.retirement.results import Question

_FACTS = {"pension_monthly", "spouse_pension_monthly"}  # nobody chooses these, so stating one corrects it
_FOR_ONE_TURN = ("correction", "guess", "open_quantity")
_CONFIDENCES = (0.5, 0.99)
_RUN_A_GUESS_FROM = 0.7  # a less likely one is put to the user first


class Reader:
    def __init__(self, message: Message, baseline: Baseline, conversation: Conversation, guesses: bool = True) -> None:
        self.baseline, self.offered = baseline, conversation
        self.conversation = conversation.model_copy(update=dict.fromkeys(_FOR_ONE_TURN))
        conditions = Conditions(message, baseline, self.conversation)
        self.conditions = with_a_guessed_topic(conditions) if guesses else conditions
        self.message, self.request = self.conditions.message, Request(self.conditions)

    def read(self) -> Understanding:
        if self.message.sign("refused"):
            return self.result(Act.DECLINE)
        if answered := self._answer_to_an_offer() or self._explanation():
            return answered
        if self.request.is_elsewhere:
            return self.result(Act.DECLINE, unsure=bool(self.conditions.edits))
        understood = self._correction() or self._scenario() or self._anything_else()
        return understood.model_copy(update={"unsure": True}) if self.conditions.guessed else understood

    def result(self, act: Act, state: dict[str, Any] | None = None, **details: Any) -> Understanding:
        conversation = self.conversation.model_copy(update=state)
        return Understanding(act=act, conversation=conversation, language=self.message.language, **details)

    def confirming(self, understood: Understanding) -> Understanding:
        """Puts a guessed scenario to the user before it is run."""
        guess = understood.changes
        if understood.act is not Act.SIMULATE or not guess.stated():
            return understood
        return self.result(Act.ASK_BACK, {"guess": guess}, ask_back=ask_to_confirm(guess))

    def _answer_to_an_offer(self) -> Understanding | None:
        correction, guess = self.offered.correction, self.offered.guess
        if correction is None and guess is None:
            return None
        if self.message.sign("no"):
            return self.result(Act.DROP_OFFER, {"held": None}) if correction else self._ask(Doubt(Reason.UNCLEAR))
        if not self.message.sign("yes"):
            return None
        if correction is None:
            return self.result(Act.SIMULATE, {"changes": guess, "held": None})
        left = {name: it for name, it in self.conversation.changes.stated().items() if name not in correction.stated()}
        return self.result(Act.SAVE_CORRECTION, {"changes": Changes(**left), "focus": ()}, correction=correction)

    def _explanation(self) -> Understanding | None:
        request = self.request
        if why := request.why:
            return self.result(Act.EXPLAIN_WHY, why=why)
        if term := request.term:
            return self.result(Act.EXPLAIN_TERM, term=term)
        if not self.conditions.edits and (why := request.enquiry):
            return self.result(Act.EXPLAIN_WHY, why=why)
        return None

    def _correction(self) -> Understanding | None:
        message, conditions = self.message, self.conditions
        values = {field: edit.value for field, edit in conditions.edits.items() if edit.token.quantity}
        if not values or conditions.doubts or conditions.unattached or message.supposes or message.sign("appraisal"):
            return None
        storable = all(field in WHAT_IFS and WHAT_IFS[field].place for field in values)
        if not storable or not (message.has(Cue.STORED) or values.keys() <= _FACTS):
            return None
        if refused := refusal(values, self.baseline):
            return self._ask(refused)
        correction = Changes(**values)
        return self.result(Act.OFFER_CORRECTION, {"correction": correction}, correction=correction, **self._trace())

    def _scenario(self) -> Understanding | None:
        conditions, request = self.conditions, self.request
        if request.question:
            return self.outcome(request.question)
        if conditions.attached and all(it.topic.sign for it in conditions.attached) and not self._speaks_of_the_plan():
            # Money comes and goes in talk of anything.
            is_named = any(not it.topic.weak for it in conditions.attached)
            return self._ask(Doubt(Reason.UNCLEAR)) if is_named else self.result(Act.DECLINE, unsure=True)
        if self._only_mentions_a_topic() and not request.overview:
            return None
        if conditions.guessed and conditions.guessed < _RUN_A_GUESS_FROM:
            return self.confirming(self.outcome(None))
        speaks_of_it = conditions.edits or conditions.attached or conditions.doubts or request.overview
        if speaks_of_it or only_takes_back(self.message, self.conversation) or request.wants_a_verdict:
            return self.outcome(None)
        return None

    def _speaks_of_the_plan(self) -> bool:
        message = self.message
        signs = any(map(message.sign, ("subject", "verdict", "appraisal", "compute")))
        return message.supposes or message.has(Cue.ADOPT) or signs or not message.sign("asks")

    def _only_mentions_a_topic(self) -> bool:
        """손주 돌잔치 축의금은 얼마 해야 돼?"""
        message, conditions = self.message, self.conditions
        is_vague = conditions.doubts and all(it.reason is Reason.NO_AMOUNT for it in conditions.doubts)
        if not is_vague or conditions.edits or message.supposes or message.has(Cue.ADOPT):
            return False
        if not message.numbers and self.request.only_chats:
            return True
        if message.sign("subject") and any(it.direction and it.field != "lump_sum" for it in conditions.doubts):
            return False
        return bool(message.sign("asks")) and not (message.sign("verdict") or message.sign("appraisal"))

    def outcome(self, question: Question | None) -> Understanding:
        """The scenario that the conditions give, or the first doubt about them."""
        conditions, sought = self.conditions, SOUGHT[question] if question else None
        overview = None if question else self.request.overview
        why = None if question or overview or not conditions.edits else self.request.enquiry
        doubts = [it for it in conditions.doubts if it.field != sought or sought is None]
        if overview or question:
            doubts = [it for it in doubts if it.reason is not Reason.NO_AMOUNT or (it.direction and question)]
        if doubts or (conditions.unattached and not why):
            return self._ask(doubts[0] if doubts else Doubt(Reason.NO_SUBJECT), question)
        if conditions.unread and not conditions.edits and not overview:
            return self._ask(Doubt(Reason.UNREAD), question)
        if self.message.sign("seeks") and not (question or overview or why or conditions.stress):
            return self._ask(Doubt(Reason.WHICH_VALUE))
        values = {name: it for name, it in conditions.scenario.items() if name != sought}
        values |= {name: it for name, it in conditions.differing.items() if sought and ANCHORS.get(name) == sought}
        if refused := refusal(values, self.baseline):
            return self._ask(refused, question)
        aim = conditions.edits.get("confidence")
        if aim and not _CONFIDENCES[0] <= aim.value <= _CONFIDENCES[1]:
            return self._ask(Doubt(Reason.IMPOSSIBLE, "confidence"), question)
        confidence = (aim.value if aim else self.conversation.confidence) if question else None
        asked = {"question": question, "confidence": confidence}
        state = {"changes": Changes(**values), "focus": self._focus(), "held": None} | asked
        return self.result(overview or Act.SIMULATE, state, why=why, **asked, **self._trace())

    def _anything_else(self) -> Understanding:
        message, conditions, request = self.message, self.conditions, self.request
        if small_talk := request.small_talk:
            return self.result(Act.SMALL_TALK, small_talk=small_talk)
        direction = direction_among(message.tokens, True, message.korean) or int(message.has(Cue.MORE))
        moves_it = not message.numbers and (direction or message.has(Cue.OPPOSITE))
        if message.is_bare and moves_it and self.conversation.focus:
            return self._moved_again(self.conversation.focus[-1], direction)
        if conditions.unattached and (message.is_bare or self._continues(conditions.unattached[0])):
            return self._ask(Doubt(Reason.NO_SUBJECT))
        if not message.numbers and (topic := "death" if message.sign("survives") else request.like("supposes", LIKELY)):
            return self._without_a_value(lexicon().topics[topic]).model_copy(update={"unsure": True})
        if message.sign("seeks") and message.sign("subject"):
            return self._ask(Doubt(Reason.WHICH_VALUE))
        if self._may_be_ours(bool(direction)):
            unclear = Reason.UNREAD if conditions.unread else Reason.UNCLEAR
            return self._ask(Doubt(Reason.NO_SUBJECT if conditions.unattached else unclear))
        return self.result(Act.DECLINE, unsure=True)

    def _moved_again(self, last: Focus, direction: int) -> Understanding:
        """After "2년 늦추면", "당기면?" is the same step the other way. The same way again needs its size."""
        now, planned = self.conversation.changes.stated().get(last.field), self.baseline.values.get(last.field)
        if not (now and planned and last.direction) or direction == last.direction or self.conversation.held:
            return self._ask(Doubt(Reason.NO_AMOUNT, last.field, direction))
        mirrored = round(2 * planned - now, 6)
        self.conditions.edits[last.field] = Edit(last.field, mirrored, self.message.whole, -last.direction)
        return self.outcome(None)

    def _continues(self, token: Token) -> bool:
        return token.clause.supposed and token.has(Cue.ALONE) and self.message.unknown_in(end=token.span.start) <= 2

    def _without_a_value(self, topic: Topic) -> Understanding:
        """Care has a usual size to try, and a flag needs none."""
        message, field = self.message, topic.main_field
        if topic.flag or topic.name == "care":
            edit = Edit(field, True, message.whole) if topic.flag else Edit("stress", Stress.LONG_CARE, message.whole)
            self.conditions.edits[edit.field] = edit
            return self.outcome(None)
        if topic.name == "death" and self.baseline.spouse_age is None and message.sign("survives"):
            return self.result(Act.EXPLAIN_WHY, why=Why(subject="national_pension"))
        if topic.name == "death" and self.baseline.spouse_age is not None:
            spouse_goes = message.clauses[0].supposed and message.clauses[0].has(Cue.SPOUSE)
            field = "spouse_death_age" if spouse_goes and not message.sign("survives") else "death_age"
        return self._ask(Doubt(Reason.NO_AMOUNT, field, topic.sign if topic.one_off else 0))

    def _may_be_ours(self, moves_something: bool) -> bool:
        """Nothing was made of it, but to decline might turn away a real question."""
        message, like = self.message, self.request.likeness
        hints_at_a_change = moves_something or message.supposes or message.has(Cue.LATEST, Cue.ADOPT)
        if message.sign("compute") or (message.is_bare and hints_at_a_change):
            return True
        names_a_field = any(it.topic and not it.is_verb and not it.topic.one_off for it in message.tokens)
        if moves_something and names_a_field and message.sign("subject") and not message.has(Cue.SOMEONE_ELSE):
            return True
        if like and like.unrelated >= SURE:
            return False
        if like and like.unrelated < UNLIKELY and (message.sign("money") or message.sign("advice")):
            return True
        wishes = message.supposes or any(Mood.WISH in it.moods for it in message.clauses)
        opens_with_it = any(it.span.start == 0 for it in message.tokens)  # and not with somebody's name
        on_the_subject = message.sign("subject") or any(
            it.topic and (not it.is_verb or (it.about("retire") and it.clause.supposed)) for it in message.tokens
        )
        is_ones_own = message.is_bare or message.has(Cue.SELF) or (wishes and opens_with_it)
        return bool(message.sign("verdict") or (on_the_subject and is_ones_own))

    def _ask(self, doubt: Doubt, question: Question | None = None) -> Understanding:
        """What was understood is held, so that a bare "2년이요" completes it."""
        understood = {name: it for name, it in self.conditions.differing.items() if name != doubt.field}
        held = self.conversation.changes if refusal(understood, self.baseline) else Changes(**understood)
        focus = (Focus(field=doubt.field, direction=doubt.direction),) if doubt.field else self.conversation.focus
        unsure = doubt.reason in (Reason.NO_SUBJECT, Reason.UNCLEAR, Reason.UNREAD, Reason.WHICH_VALUE)
        state: dict[str, Any] = {"held": held, "focus": focus, "question": question}
        if doubt.reason in (Reason.NO_SUBJECT, Reason.NO_DIRECTION) and len(self.message.numbers) == 1:
            state["open_quantity"] = self.message.numbers[0].span.of(self.message.text)
        return self.result(Act.ASK_BACK, state, ask_back=ask_about(doubt, self.baseline), unsure=unsure)

    def _focus(self) -> tuple[Focus, ...]:
        edits = [it for it in self.conditions.edits.values() if it.field in WHAT_IFS and it.value is not None]
        if not edits and self.conditions.scenario:
            return self.conversation.focus
        return tuple(
            Focus(field=it.field, direction=it.direction, unit=it.token.quantity and it.token.quantity.kind)
            for it in edits
        )

    def _trace(self) -> dict[str, Any]:
        conditions, applied = self.conditions, []
        for edit in dict.fromkeys([*conditions.used, *conditions.edits.values()]):
            if edit.token not in conditions.set_aside:
                span, words = self.message.as_typed(edit.token.span)
                applied.append(Applied(field=edit.field, span=span, words=words))
        set_aside = [note_on(it.span, ground, self.message) for it, ground in conditions.set_aside.items()]
        set_aside += [note_on(it.span, Ground.UNREAD, self.message) for it in conditions.unread]
        return {"applied": applied, "set_aside": set_aside}
