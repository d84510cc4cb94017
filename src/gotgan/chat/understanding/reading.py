"""One message in its conversation, read as a scenario: run it, put it as a proposal, or ask about it."""

from dataclasses import replace
from typing import Any

from propcache import cached_property

from gotgan.chat.understanding import precedents, questions
from gotgan.chat.understanding.accounting import Account, account_for
from gotgan.chat.understanding.baseline import Baseline
from gotgan.chat.understanding.building import Scenario, build
from gotgan.chat.understanding.drafts import PERSONAL, Draft, draft_of, who_in
from gotgan.chat.understanding.follow_ups import is_taken_back, laid_over
from gotgan.chat.understanding.joining import Conditions
from gotgan.chat.understanding.lexicon import lexicon
from gotgan.chat.understanding.likeness import POSSIBLE, Likeness, likeliest
from gotgan.chat.understanding.model import Act, Ask, Conversation, Doubt, Pending, Reason, Sketch, Understanding
from gotgan.chat.understanding.omissions import lost_from, story, stranded, untold
from gotgan.chat.understanding.tokens import Message, Token
from gotgan.chat.understanding.topics import FAMILY
from gotgan.language import Kind, Span
from gotgan.retirement.results import Question

MOST_QUANTITIES, MOST_WORDS = 16, 40
_OF_A_SOLVER = ("work", "retire", "living", "saving", "save", "pension", "claim", "die", "child", "depart", "least")
_OF_A_SUM = ("wedding", "give", "gift", "lump")  # which no other solver finds
_MARK_OF_AN_ANSWER = {"count": "instalments", "end": "until"}  # or a bare number would fill another slot
_CONFIDENCES = (0.5, 0.99)
_FOR_ONE_TURN: dict[str, Any] = {
    **dict.fromkeys(("correction", "pending", "held", "rule", "offered", "rule_asked", "lookup")),
    "calculation": (),
}


class Reading:
    def __init__(self, typed: str, baseline: Baseline, conversation: Conversation, lenient: bool = False) -> None:
        self.baseline, self.before, self.lenient = baseline, conversation, lenient
        self.conversation = conversation.model_copy(update=_FOR_ONE_TURN)
        self.message = Message(typed, baseline.own_words, baseline.is_spoken_for)
        pending = conversation.pending
        if pending and pending.words and not self.message.numerals and not self.message.sign("question"):
            self.message = Message(f"{typed} {pending.words}", baseline.own_words)  # "250이면?", then "생활비요"
        numerals = self.message.numerals
        is_bare = len(numerals) == 1 and not any(it.is_content for it in self.message.tokens)
        if pending and pending.slot in _MARK_OF_AN_ANSWER and is_bare:
            numerals[0].marks.add(_MARK_OF_AN_ANSWER[pending.slot])

    @property
    def is_too_long(self) -> bool:
        return (
            len(self.message.numerals) > MOST_QUANTITIES
            or sum(it.is_content for it in self.message.tokens) > MOST_WORDS
        )

    @cached_property
    def likeness(self) -> Likeness:
        return likeliest(self.message.text)

    @cached_property
    def asked(self) -> list[Span]:
        """Where a solver, an overview or a part of the result is asked for."""
        tables, text = lexicon().tables, self.message.own_text
        groups = (
            patterns
            for table in ("question", "overview", "enquiry", "best_date")
            for patterns in tables[table].values()
        )
        spans = [Span(*found.span()) for patterns in groups for it in patterns if (found := it.search(text))]
        return spans + [Span(*it.span()) for it in [self.message.sign("plainer")] if it]

    @cached_property
    def conditions(self) -> Conditions:
        open_question = self.before.pending
        focus = (open_question.sketch if open_question else self.before.standing).in_focus
        conditions = Conditions(self.message, self.baseline, focus, self.asked, self.lenient)
        if lexicon().find("question", "max_lump_sum", self.message.own_text):
            conditions.date_the_sum_sought()
        conditions.drafts += (
            self._corrected_person(conditions)
            or self._corrected_recipient(conditions)
            or self._named_thing(conditions)
            or self._guessed(conditions)
        )
        return conditions

    @cached_property
    def account(self) -> Account:
        return account_for(self.conditions, self.asked)

    @cached_property
    def answers_a_question(self) -> bool:
        """Whether this message completes or amends what a question back is holding."""
        pending = self.before.pending
        if not pending or not (held := {it.topic for it in pending.sketch.in_focus}):
            return False
        held |= {"borrow", "loan", "buy"} if held & {"buy", "downsize"} else set()
        return any(it.frame.topic in held for it in self.account.conditions)

    @cached_property
    def sketch(self) -> Sketch:
        pending = self.before.pending
        start = pending.sketch if pending and self._goes_on_from_it else self.before.standing
        return laid_over(start, self.account.conditions, self.message)

    @property
    def _goes_on_from_it(self) -> bool:
        """Whether this message builds on what the last turn asked about or proposed."""
        is_added = self.message.has("further", "afresh") or any(it.marked("also") for it in self.message.tokens)
        is_added |= bool(self.message.sign("goes_on"))
        return self.answers_a_question or (self._follows_a_proposal and (is_added or not self.account.conditions))

    @property
    def _follows_a_proposal(self) -> bool:
        pending = self.before.pending
        return bool(pending and pending.proposal is not None and pending.sketch != self.before.standing)

    @property
    def _leans_on_a_proposal(self) -> bool:
        """A proposal with no yes is neither run as part of this scenario nor silently dropped from it."""
        if not self._follows_a_proposal or self.message.has("reset", "undo"):
            return False
        afresh = laid_over(self.before.standing, self.account.conditions, self.message)
        return not self.answers_a_question or afresh.frames != self.sketch.frames

    @cached_property
    def built(self) -> Scenario | Doubt:
        if any(it.quantity and it.quantity.kind is Kind.FOREIGN_MONEY for it in self.message.numerals):
            return Doubt(Reason.FOREIGN_MONEY)
        for draft in self.account.conditions:
            if draft.doubt:
                return replace(draft.doubt, frame=draft.frame)
        try:
            return build(self.sketch, self.baseline)
        except Doubt as doubt:
            return doubt

    @property
    def is_sure(self) -> bool:
        """Every word is accounted for, and nothing that this message said was guessed at."""
        built = self.built
        return (
            self.account.is_whole
            and isinstance(built, Scenario)
            and not self._guesses(built)
            and not self._came_to_nothing
            and precedents.are_checked(self.account.conditions, self.conditions.focus)
        )

    @property
    def _came_to_nothing(self) -> bool:
        """A "not" was read as taking back a number that was never in the scenario, and nothing else is left."""
        standing, conditions = self.before.standing, self.account.conditions
        if standing == Sketch() and not self.before.pending and conditions and isinstance(self.built, Scenario):
            is_idle = not self.message.numerals and not self.built.changes.stated() and not self.asked
            if is_idle or (self.message.text.startswith(("거기서", "그럼 거기서"))):
                return True
        dropped = [it for it in self.account.conditions if it.frame.has("negated") and is_taken_back(it.frame, False)]
        return (
            bool(dropped)
            and len(dropped) == len(self.account.conditions)
            and self.sketch.frames == self.before.standing.frames
        )

    def _guesses(self, built: Scenario) -> bool:
        touched = {it.topic for it in self.sketch.in_focus} if self.account.conditions else set()
        return any(it.topic in touched for it in built.guessed)

    def result(self, act: Act, state: dict[str, Any] | None = None, **details: Any) -> Understanding:
        conversation = self.conversation.model_copy(update=state)
        return Understanding(act=act, conversation=conversation, language=self.message.language, **details)

    def outcome(self, ask: Ask | None = None, *, doubted: bool = False) -> Understanding:
        """`doubted`: the router is not sure that a scenario was asked for at all."""
        pending, account, built = self.before.pending, self.account, self.built
        ask = ask or (pending.ask if pending and self.answers_a_question else Ask())
        if aim := next(
            (it.frame.slots["rate"] for it in account.conditions if it.frame.topic == "confidence" and it.frame.slots),
            None,
        ):
            if not _CONFIDENCES[0] <= aim.number / 100 <= _CONFIDENCES[1]:
                return self.ask_back(Doubt(Reason.IMPOSSIBLE, field="confidence"), ask)
            question = ask.question or (self.before.last and self.before.last.question)
            ask = ask.model_copy(update={"confidence": aim.number / 100, "question": question})
        if isinstance(built, Doubt):
            return self.ask_back(built, ask)
        is_solved = ask.question is not None or ask.act is not Act.SIMULATE
        if is_solved:  # the words around such a question only say it again
            free = (*_OF_A_SOLVER, *(_OF_A_SUM if ask.question in (None, Question.MAX_LUMP_SUM) else ()))
            account.unread = [
                it
                for it in account.unread
                if (it.is_content and not it.has(*free))
                or (
                    it.clause.ending == "if"
                    and it.clause.next
                    and not any(map(it.clause.span.overlaps, self.asked))
                    and "purpose" not in it.clause.moods
                )
                or any(it in draft.tokens for draft in account.conditions)
            ]
        account.unplaced += [it for it in stranded(self.sketch.frames, self.conditions) if it not in account.unplaced]
        if not account.conditions and (account.unplaced or any(it.clause.supposed for it in account.unread)):
            return self.ask_back(Doubt(Reason.NO_SUBJECT if account.unplaced else Reason.UNREAD), ask)
        if account.conditions:
            lost = lost_from(self.sketch.frames, account, self.conditions)
            account.unplaced += [it for it in lost if it not in account.unplaced]
            account.set_aside = [it for it in account.set_aside if it[0] not in lost]
        told: list[list[Token]] = []
        if ask.act is Act.SIMULATE and not ask.advises:
            account.unread += [word for clause in untold(account, self.conditions) for word in clause.tokens]
            told = story(account, self.conditions)
        doubted |= self._leans_on_a_proposal or (self.message.is_for_a_parent and bool(account.conditions))
        ask = ask.model_copy(update={"set_aside": questions.set_aside(account, self.message, told)})
        if not is_solved and account.conditions and built.changes == self.before.changes:  # a yes would change nothing
            if self._came_to_nothing and self.message.numerals and not self.message.has("further"):
                return self.ask_back(Doubt(Reason.UNSUPPORTED), ask, self.before.standing)
            if account.is_whole and not doubted and not self._came_to_nothing:
                return self.run(self.sketch, built, ask)
        # 거기에 may mean what was only proposed, or asked about, and never run.
        doubted |= self.message.has("further") and pending is not None and not self.answers_a_question
        if doubted or not self.is_sure:
            return self.propose(self.sketch, built, ask)
        return self.run(self.sketch, built, ask)

    def run(self, sketch: Sketch, built: Scenario, ask: Ask) -> Understanding:
        conversation = self.conversation.moved_to(sketch, built.changes).model_copy(update={"last": ask})
        return Understanding(ask.act, conversation, self.message.language, ask)

    def propose(self, sketch: Sketch, built: Scenario, ask: Ask) -> Understanding:
        pending = Pending(sketch=sketch, ask=ask, proposal=built.changes)
        sentence = questions.proposal(built.changes, ask, self.baseline)
        return self.result(Act.PROPOSE, {"pending": pending}, ask=ask, sentence=sentence, unsure=True)

    def ask_back(self, doubt: Doubt, ask: Ask | None = None, sketch: Sketch | None = None) -> Understanding:
        """What was understood is held, so that a bare "2년이요" completes it."""
        sketch, numerals = sketch or self.sketch, self.message.numerals
        if doubt.frame and (
            about := [place for place, it in enumerate(sketch.frames) if it.topic == doubt.frame.topic]
        ):
            exact = [it for it in about if sketch.frames[it] == doubt.frame]
            sketch = sketch.model_copy(
                update={"focus": (*(it for it in sketch.focus if it != (exact or about)[-1]), (exact or about)[-1])}
            )
        is_unattached = doubt.reason is Reason.NO_SUBJECT and len(numerals) == 1
        pending = Pending(
            sketch=sketch, ask=ask or Ask(), slot=doubt.slot, words=numerals[0].text if is_unattached else None
        )
        unsure = not self.account.is_whole or doubt.reason in (Reason.UNCLEAR, Reason.WHICH_VALUE, Reason.UNSUPPORTED)
        sentence = questions.asking(doubt, self.baseline, self.account, self.message)
        return self.result(Act.ASK_BACK, {"pending": pending}, sentence=sentence, doubt=doubt, unsure=unsure)

    def _corrected_person(self, conditions: Conditions) -> list[Draft]:
        """아니, 아내가"""
        named = [it for it in conditions.phrases if who_in(it) and not it.denied]
        frames = [it for it in conditions.focus if it.topic in PERSONAL]
        if conditions.drafts or conditions.loose or not named or not frames or self.message.unknown:
            return []
        if not (
            self.message.has("retract", "afresh")
            or self.before.pending
            or any(it.marked("also", "subject") for it in named[-1].tokens)
        ):
            return []
        if self.message.has("asks") and not self.message.has("retract"):
            return []
        who = who_in(named[-1]) or "self"
        adds = any(it.marked("also") for it in named[-1].tokens)
        return [
            Draft(
                it.but(who=who, cues=(*it.cues, *["corrected"] * (not adds))), list(conditions.phrases), names_who=True
            )
            for it in frames
            if it.who != who
        ]

    def _corrected_recipient(self, conditions: Conditions) -> list[Draft]:
        """아들이 아니라 딸이요"""
        message, gifts = self.message, [it for it in conditions.focus if it.topic == "gift"]
        named = [it for it in message.tokens if it.has(*FAMILY)]
        corrects = message.has("retract", "afresh") or any(it.ending == "withdrawn" for it in message.clauses)
        if conditions.drafts or message.numerals or message.unknown or len(gifts) != 1 or not (named and corrects):
            return []
        cues = (*(it for it in gifts[0].cues if it not in FAMILY), *sorted(named[-1].tags), "corrected")
        return [Draft(gifts[0].but(labels=(named[-1].text.strip(),), cues=cues), list(conditions.phrases))]

    def _named_thing(self, conditions: Conditions) -> list[Draft]:
        """A reply with no quantity to a question back: which flat, which way, or with no loan."""
        pending = self.before.pending
        if not pending or not conditions.focus or self.message.numerals or self.message.sign("inquires"):
            return []
        topic = lexicon().topics[conditions.focus[-1].topic]
        told = [
            it
            for it in conditions.phrases
            if any(
                word.is_content or word.has("up", "down", "later", "earlier", "for_life", "monthly", "child")
                for word in it.tokens
            )
        ]
        fitting = [it for it in told if not it.unused_by(topic) and not it.has("unknown")]
        if not told or fitting != told:
            return []
        conditions.drafts.clear()
        drafts = [draft_of(it, topic, self.baseline) for it in fitting]
        for draft in drafts:
            draft.is_weak = draft.completes = True
        return drafts

    def _guessed(self, conditions: Conditions) -> list[Draft]:
        """One quantity that no known word takes (68까지 현장 뛰면) may get a topic by likeness, to be confirmed."""
        loose = [it for it in conditions.loose if any(word.is_numeral for word in it.quantities)]
        if (
            len(loose) != 1
            or not loose[0].has("unknown", "monthly", "employer", "yearly")
            or self.message.sign("inquires")
        ):
            return []
        like = likeliest(loose[0].clause.span.of(self.message.text))
        if like.table != "supposes" or like.chance < POSSIBLE:
            return []
        draft = draft_of(loose[0], lexicon().topics[like.key], self.baseline)
        draft.guessed = True
        return [] if draft.unplaced else [draft]
