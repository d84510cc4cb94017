"""Decides what a message asks for, by code alone."""

from typing import Any

from gotgan.language import Kind
from gotgan.retirement.changes import WHAT_IFS, Changes
from gotgan.retirement.chat.understanding.conditions import Conditions
from gotgan.retirement.chat.understanding.directions import direction_among
from gotgan.retirement.chat.understanding.edits import Doubt
from gotgan.retirement.chat.understanding.follow_ups import only_takes_back
from gotgan.retirement.chat.understanding.lexicon import Cue, Mood, lexicon
from gotgan.retirement.chat.understanding.limits import refused_field
from gotgan.retirement.chat.understanding.model import (
    Act,
    Applied,
    Baseline,
    Conversation,
    Focus,
    Reason,
    Understanding,
    Why,
)
from gotgan.retirement.chat.understanding.questions import ask_about, note_on
from gotgan.retirement.chat.understanding.tokens import Message, Token
from gotgan.retirement.chat.understanding.verdicts import asks_for_a_verdict, only_chats
from gotgan.retirement.results import Question

_SOUGHT = {
    Question.MAX_SPENDING: "monthly_expense",
    Question.EARLIEST_RETIREMENT: "retirement_age",
    Question.REQUIRED_SAVING: "monthly_saving",
    Question.BEST_PENSION_AGE: "pension_start_age",
}
_FACTS = {"pension_monthly", "spouse_pension_monthly"}  # nobody chooses these, so stating one corrects it
_FOR_ONE_TURN = ("correction", "guess", "open_quantity")
_CONFIDENCES = (0.5, 0.99)


class Reader:
    def __init__(self, message: Message, baseline: Baseline, conversation: Conversation) -> None:
        self.message, self.baseline = message, baseline
        self.offered = conversation
        self.conversation = conversation.model_copy(update=dict.fromkeys(_FOR_ONE_TURN))
        self.conditions = Conditions(message, baseline, self.conversation)

    def read(self) -> Understanding:
        if self.message.sign("refused"):
            return self.result(Act.DECLINE)
        return (
            self._answer_to_an_offer()
            or self._explanation()
            or self._elsewhere()
            or self._correction()
            or self._scenario()
            or self._anything_else()
        )

    def result(self, act: Act, state: dict[str, Any] | None = None, **details: Any) -> Understanding:
        conversation = self.conversation.model_copy(update=state)
        return Understanding(act=act, conversation=conversation, language=self.message.language, **details)

    def _answer_to_an_offer(self) -> Understanding | None:
        correction, guess = self.offered.correction, self.offered.guess
        if correction is None and guess is None:
            return None
        if self.message.sign("no"):
            return self.result(Act.DROP_OFFER, {"held": None})
        if not self.message.sign("yes"):
            return None
        if correction is None:
            return self.result(Act.SIMULATE, {"changes": guess, "held": None}, read_by_model=True)
        left = {name: it for name, it in self.conversation.changes.stated().items() if name not in correction.stated()}
        return self.result(Act.SAVE_CORRECTION, {"changes": Changes(**left), "focus": ()}, correction=correction)

    def _explanation(self) -> Understanding | None:
        message, words = self.message, lexicon()
        if any(edit.token.quantity and edit.token.clause.supposed for edit in self.conditions.edits.values()):
            return None
        if message.sign("why"):
            subject = words.first("why", message.text)
            if (subject and not message.sign("elsewhere")) or message.sign("refers_back"):
                return self._why(subject)
        asks_more = (
            message.numbers
            or self.conditions.weighing
            or (message.has(Cue.SELF) and message.sign("verdict"))
            or words.first("question", message.text)
        )
        if message.sign("define") and not asks_more and (term := words.first("term", message.text)):
            return self.result(Act.EXPLAIN_TERM, term=term)
        subject = words.first("enquiry", message.own_text)
        is_plain = not (self.conditions.edits or words.first("question", message.text) or message.has(Cue.SOMEONE_ELSE))
        return self._why(subject) if subject and is_plain else None

    def _why(self, subject: str | None) -> Understanding:
        ages = (it.quantity.value for it in self.message.numbers if it.quantity and it.quantity.kind is Kind.AGE)
        return self.result(Act.EXPLAIN_WHY, why=Why(subject=subject, age=next(map(int, ages), None)))

    def _elsewhere(self) -> Understanding | None:
        """A foreign subject decides, unless it only leads up to a condition: "카드값 줄여서 저축 50 늘리면"."""
        foreign = self.message.sign("elsewhere")
        if not foreign or (self.message.sign("verdict") and not self.message.sign("decoy")):
            return None
        if self.conditions.stress and any(it.supposed for it in self.message.clauses) and self.message.sign("subject"):
            return None
        for edit in self.conditions.edits.values():
            clause = edit.token.clause
            if foreign.end() <= clause.span.start or (
                clause.supposed and edit.field == "lump_sum" and foreign.end() < clause.span.end
            ):
                return None
        asked = lexicon().first("question", self.message.text)
        if asked and (
            self.message.has(Cue.SELF) or self.message.unknown_before(foreign.start()) <= 2 < foreign.start()
        ):
            return None
        return self.result(Act.DECLINE, unsure=bool(self.conditions.edits))

    def _correction(self) -> Understanding | None:
        message, conditions = self.message, self.conditions
        values = {field: edit.value for field, edit in conditions.edits.items() if edit.token.quantity}
        tries_it_out = any(it.supposed for it in message.clauses) or message.sign("appraisal")
        if not values or conditions.doubts or conditions.unattached or tries_it_out:
            return None
        storable = all(field in WHAT_IFS and WHAT_IFS[field].place for field in values)
        if not storable or not (message.has(Cue.STORED) or values.keys() <= _FACTS):
            return None
        if field := refused_field(values, self.baseline):
            return self._ask(Doubt(Reason.IMPOSSIBLE, field))
        correction = Changes(**values)
        return self.result(Act.OFFER_CORRECTION, {"correction": correction}, correction=correction, **self._trace())

    def _scenario(self) -> Understanding | None:
        message, conditions = self.message, self.conditions
        question = self._question()
        if (
            conditions.attached
            and all(it.topic.sign for it in conditions.attached)
            and not question
            and not self._speaks_of_the_plan()
        ):
            # Money comes and goes in talk of anything.
            is_named = any(not it.topic.weak for it in conditions.attached)
            return self._ask(Doubt(Reason.UNCLEAR)) if is_named else self.result(Act.DECLINE, unsure=True)
        if self._only_mentions_a_topic(question):
            return None
        speaks_of_it = conditions.edits or conditions.doubts or question or self._overview()
        if (
            speaks_of_it
            or only_takes_back(message, self.conversation)
            or asks_for_a_verdict(message, conditions.set_aside.values())
        ):
            return self.outcome(question)
        return None

    def _speaks_of_the_plan(self) -> bool:
        message = self.message
        supposes = any(it.supposed for it in message.clauses) or message.has(Cue.ADOPT)
        signs = any(map(message.sign, ("subject", "verdict", "appraisal", "compute")))
        return supposes or signs or not message.sign("asks")

    def _only_mentions_a_topic(self, question: Question | None) -> bool:
        """손주 돌잔치 축의금은 얼마 해야 돼?"""
        message, conditions = self.message, self.conditions
        is_vague = conditions.doubts and all(it.reason is Reason.NO_AMOUNT for it in conditions.doubts)
        supposes = any(it.supposed for it in message.clauses) or message.has(Cue.ADOPT)
        if is_vague and not supposes and not message.numbers and only_chats(message):
            return True
        has_more = question or conditions.edits or supposes or message.sign("verdict") or message.sign("appraisal")
        return bool(is_vague) and not has_more and bool(message.sign("asks"))

    def outcome(self, question: Question | None) -> Understanding:
        """The scenario that the conditions give, or the first doubt about them."""
        conditions = self.conditions
        sought = _SOUGHT[question] if question else None
        doubts = [it for it in conditions.doubts if it.field != sought or sought is None]
        overview = self._overview()
        if overview or question:
            doubts = [it for it in doubts if it.reason is not Reason.NO_AMOUNT or it.direction]
        if doubts or conditions.unattached:
            return self._ask(doubts[0] if doubts else Doubt(Reason.NO_SUBJECT), question)
        values = {name: it for name, it in conditions.scenario.items() if name != sought}
        if field := refused_field(values, self.baseline):
            return self._ask(Doubt(Reason.IMPOSSIBLE, field), question)
        aim = conditions.edits.get("confidence")
        if aim and not _CONFIDENCES[0] <= aim.value <= _CONFIDENCES[1]:
            return self._ask(Doubt(Reason.IMPOSSIBLE, "confidence"), question)
        confidence = (aim.value if aim else self.conversation.confidence) if question else None
        state = {
            "changes": Changes(**values),
            "focus": self._focus(),
            "question": question,
            "confidence": confidence,
            "held": None,
        }
        act = Act(overview) if overview and not question else Act.SIMULATE
        return self.result(act, state, question=question, confidence=confidence, **self._trace())

    def _overview(self) -> str | None:
        return self.conditions.weighing or lexicon().first("overview", self.message.text)

    def _question(self) -> Question | None:
        """One whose answer the message already states is not being asked: "250 쓰면 얼마나 쓸 수 있어?"."""
        conditions = self.conditions
        if conditions.weighing:
            return None
        settled = {field for field, edit in conditions.edits.items() if edit.token.quantity}
        settled -= {doubt.field for doubt in conditions.doubts}
        asked = [Question(name) for name in lexicon().matching("question", self.message.own_text)]
        if any(it.field == "pension_start_age" and it.reason is Reason.CONTRADICTORY for it in conditions.doubts):
            asked += [Question.BEST_PENSION_AGE] if self.message.sign("weighs") else []
        follows_on = conditions.attached and all(not it.word or it.field == "confidence" for it in conditions.attached)
        if self.conversation.question and (follows_on or (self.conversation.held is not None and settled)):
            asked.append(self.conversation.question)
        return next((it for it in asked if _SOUGHT[it] not in settled), None)

    def _anything_else(self) -> Understanding:
        message, conditions = self.message, self.conditions
        small_talk = lexicon().first("small_talk", message.text)
        if small_talk and not conditions.unattached and (small_talk == "about" or not message.sign("asks")):
            return self.result(Act.SMALL_TALK, small_talk=small_talk)
        direction = direction_among(message.tokens, True, message.korean) or int(message.has(Cue.MORE))
        if (
            message.is_bare
            and not message.numbers
            and (direction or message.has(Cue.OPPOSITE))
            and self.conversation.focus
        ):
            return self._ask(Doubt(Reason.NO_AMOUNT, self.conversation.focus[-1].field, direction))
        if conditions.unattached and (message.is_bare or self._continues(conditions.unattached[0])):
            return self._ask(Doubt(Reason.NO_SUBJECT))
        supposes = any(it.supposed or Mood.WISH in it.moods for it in message.clauses)
        opens_with_it = any(it.span.start == 0 for it in message.tokens)  # and not with somebody's name
        on_the_subject = message.sign("subject") or any(it.topic and not it.is_verb for it in message.tokens)
        if message.sign("verdict") or (
            on_the_subject and (message.is_bare or message.has(Cue.SELF) or (supposes and opens_with_it))
        ):
            return self._ask(Doubt(Reason.NO_SUBJECT if conditions.unattached else Reason.UNCLEAR))
        hints_at_a_change = direction or message.has(Cue.LATEST) or any(it.supposed for it in message.clauses)
        if message.sign("compute") or (message.is_bare and hints_at_a_change):
            return self._ask(Doubt(Reason.UNCLEAR))
        return self.result(Act.DECLINE, unsure=True)

    def _continues(self, token: Token) -> bool:
        return token.clause.supposed and token.has(Cue.ALONE) and self.message.unknown_before(token.span.start) <= 2

    def _ask(self, doubt: Doubt, question: Question | None = None) -> Understanding:
        """What was understood is held, so that a bare "2년이요" completes it."""
        understood = {name: it for name, it in self.conditions.scenario.items() if name != doubt.field}
        held = self.conversation.changes if refused_field(understood, self.baseline) else Changes(**understood)
        focus = (Focus(field=doubt.field, direction=doubt.direction),) if doubt.field else self.conversation.focus
        unsure = doubt.reason in (Reason.NO_SUBJECT, Reason.UNCLEAR)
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
        applied = []
        for edit in dict.fromkeys([*self.conditions.used, *self.conditions.edits.values()]):
            if edit.token in self.conditions.set_aside:
                continue
            span, words = self.message.as_typed(edit.token.span)
            applied.append(Applied(field=edit.field, span=span, words=words))
        set_aside = [note_on(token, ground, self.message) for token, ground in self.conditions.set_aside.items()]
        return {"applied": applied, "set_aside": set_aside}
