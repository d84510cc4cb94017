"""What a message asks, apart from the conditions that it sets: by a pattern if one fits, or else by likeness."""

from functools import cached_property

from gotgan.chat.understanding.attachment import ANCHORS
from gotgan.chat.understanding.conditions import Conditions
from gotgan.chat.understanding.lexicon import Cue, lexicon
from gotgan.chat.understanding.likeness import LIKELY, POSSIBLE, SURE, Likeness, likeliest
from gotgan.chat.understanding.model import Act, Ground, Reason, SmallTalk, Why
from gotgan.chat.understanding.tokens import Token
from gotgan.language import Kind
from gotgan.retirement.results import Question

SOUGHT = {
    Question.MAX_SPENDING: "monthly_expense",
    Question.EARLIEST_RETIREMENT: "retirement_age",
    Question.REQUIRED_SAVING: "monthly_saving",
    Question.BEST_PENSION_AGE: "pension_start_age",
    Question.MAX_LUMP_SUM: "lump_sum",
}
_FEW_WORDS = 3
_TELLING = ("dependant", "health_premium", "crevasse", "basic_pension")  # to name one in a question is to ask about it


class Request:
    def __init__(self, conditions: Conditions) -> None:
        self.conditions, self.message = conditions, conditions.message
        self._named_questions = [Question(it) for it in lexicon().matching("question", self.message.own_text)]

    @cached_property
    def _rest(self) -> list[str]:
        """The clauses that ask something, or set nothing."""
        setting = {it.token.clause for it in self.conditions.edits.values() if it.field not in ANCHORS}
        said = {clause: clause.span.of(self.message.text) for clause in self.message.clauses}
        return [words for clause, words in said.items() if clause not in setting or lexicon().sign("wonders", words)]

    @cached_property
    def likeness(self) -> Likeness | None:
        """A story may lead up to the question, so its end is tried alone too."""
        if not (rest := self._rest):
            return None
        whole = likeliest("".join(rest))
        ending = likeliest(rest[-1]) if len(rest) > 1 and whole.chance < LIKELY else whole
        return ending if ending.chance >= SURE and ending.table != "supposes" else whole

    def like(self, table: str, least: float) -> str | None:
        like = self.likeness
        return like.key if like and like.table == table and like.chance >= least else None

    @cached_property
    def question(self) -> Question | None:
        """One whose answer the message already states is not being asked: "250 쓰면 얼마나 쓸 수 있어?"."""
        conditions, conversation = self.conditions, self.conditions.conversation
        if conditions.weighing:
            return None
        settled = {field for field, edit in conditions.edits.items() if edit.token.quantity}
        settled -= {doubt.field for doubt in conditions.doubts}
        asked = list(self._named_questions)
        if any(it.field == "pension_start_age" and it.reason is Reason.CONTRADICTORY for it in conditions.doubts):
            asked += [Question.BEST_PENSION_AGE] if self.message.sign("weighs") else []
        follows_on = conditions.attached and all(not it.word or it.field == "confidence" for it in conditions.attached)
        if conversation.question and (follows_on or (conversation.held is not None and settled)):
            asked.append(conversation.question)
        is_of_one_sum = any(it.about("cost", "give", "lump") for it in self.message.tokens)
        if (not asked or is_of_one_sum) and (like := self._question_like_it()):
            asked = [like] if not asked or like is Question.MAX_LUMP_SUM else asked
        return next((it for it in asked if SOUGHT[it] not in settled), None)

    def _question_like_it(self) -> Question | None:
        message, conditions = self.message, self.conditions
        says_more = conditions.edits or conditions.doubts or message.sign("verdict") or message.sign("appraisal")
        if says_more and not (message.sign("wonders") or (message.sign("weighs") and not conditions.edits)):
            return None
        like = self.like("asks", LIKELY) if message.has(Cue.SELF) or message.sign("advice") else None
        if like not in list(Question):
            return None
        names_it = any(it.topic and SOUGHT[Question(like)] in it.topic.fields for it in message.tokens)
        return Question(like) if names_it or (message.sign("wonders") and self.like("asks", SURE)) else None

    @cached_property
    def overview(self) -> Act | None:
        """A list or a comparison."""
        message, conditions = self.message, self.conditions
        if named := conditions.weighing or lexicon().first("overview", message.text):
            return Act(named)
        if (
            conditions.edits
            or conditions.unattached
            or message.has(Cue.ADOPT)
            or (conditions.doubts and message.supposes)
            or conditions.unread
        ):
            return None
        like = self.like("asks", SURE if message.sign("verdict") or conditions.doubts or not self._asks else LIKELY)
        return Act(like) if like and like.startswith(("show_", "weigh_")) else None

    @property
    def why(self) -> Why | None:
        """For a message that says "why" and supposes no quantity."""
        message = self.message
        if not message.sign("why") or self._tries_a_quantity:
            return None
        subject = lexicon().first("why", message.text)
        is_of_the_plan = (subject and not message.sign("elsewhere")) or message.sign("refers_back")
        return Why(subject=subject, age=self._age_among(message.numbers)) if is_of_the_plan else None

    @property
    def term(self) -> str | None:
        message = self.message
        asks_more = message.numbers or self.conditions.weighing or self._named_questions
        if not message.sign("define") or asks_more or (message.has(Cue.SELF) and message.sign("verdict")):
            return None
        return lexicon().first("term", message.text)

    @cached_property
    def enquiry(self) -> Why | None:
        """A plain question that one part of the result answers: 건보료는 얼마 내요? Any free quantity is its year."""
        conditions, named = self.conditions, lexicon().first("why", "".join(self._rest))
        if conditions.weighing or self._named_questions or (conditions.edits and not named):
            return None
        is_contested = self.message.sign("elsewhere") or (conditions.unread and not conditions.edits)
        is_named = self.like("explains", 0) == named
        subject = self.like("explains", SURE if is_contested or not self._asks else POSSIBLE if is_named else LIKELY)
        if named in _TELLING and (self._asks or is_named) and self.likeness and self.likeness.unrelated < POSSIBLE:
            subject = named if not conditions.unread or conditions.edits else subject
        age = self._age_among(conditions.unattached if conditions.edits else self.message.numbers)
        return Why(subject=subject, age=age) if subject and len(conditions.unattached) <= bool(age) else None

    @property
    def _asks(self) -> bool:
        return any(map(self.message.sign, ("wonders", "advice", "weighs", "enquires"))) and not self.message.sign("yes")

    @property
    def _tries_a_quantity(self) -> bool:
        return any(edit.token.quantity and edit.token.clause.supposed for edit in self.conditions.edits.values())

    def _age_among(self, tokens: list[Token]) -> int | None:
        for token in tokens:
            assert token.quantity
            kind, number = token.quantity.kind, int(token.quantity.value)
            if kind is Kind.AGE or (kind is Kind.NUMBER and token.has(Cue.AT)):
                return number
            if kind is Kind.YEARS and token.has(Cue.FROM_NOW):
                return self.conditions.baseline.age + number
        return None

    @property
    def is_elsewhere(self) -> bool:
        """A foreign subject decides, unless it only leads up to a condition: "카드값 줄여서 저축 50 늘리면"."""
        message, foreign = self.message, self.message.sign("elsewhere")
        if not foreign:
            return False
        is_on_the_subject = message.sign("subject") and (self._tries_a_quantity or self.conditions.stress)
        off_it = (None, Act.DECLINE, Act.SIMULATE, *(SmallTalk if message.sign("asks") else ()))
        if not message.sign("decoy") and (
            message.sign("verdict") or (is_on_the_subject and message.supposes) or self.like("asks", SURE) not in off_it
        ):
            return False
        for edit in self.conditions.edits.values():
            clause = edit.token.clause
            names_the_sum = edit.field == "lump_sum" and clause.supposed and not self.conditions.guessed
            if foreign.end() <= clause.span.start or (names_the_sum and foreign.end() < clause.span.end):
                return False
        comes_late = message.unknown_in(end=foreign.start()) <= 2 < foreign.start()
        return not (self._named_questions and (message.has(Cue.SELF) or comes_late))

    @property
    def wants_a_verdict(self) -> bool:
        """Whether a message with no condition in it asks how the plan fares as it stands."""
        message = self.message
        if self.only_chats or message.sign("seeks") or self.like("supposes", LIKELY) in ("death", "care"):
            return False
        if Ground.SOMEONE_ELSE in self.conditions.set_aside.values() and not message.has(Cue.SELF):
            return False
        goes_on = message.is_bare and self.conditions.conversation.changes.stated() and not message.tokens
        if goes_on and (message.sign("compute") or (message.sign("appraisal") and message.sign("enquires"))):
            return True  # 그래도 괜찮아?
        is_ones_own = message.has(Cue.SELF) or message.is_bare
        is_plain = message.unknown_in() <= _FEW_WORDS or message.sign("money")
        appraises = message.sign("appraisal") and message.sign("subject") and is_ones_own
        if message.sign("verdict") or appraises or (message.sign("worry") and is_plain):
            return True
        if message.has(Cue.LATEST, Cue.ADOPT):
            return False  # it points to some value, which a likeness would leave out
        is_of_ones_money = is_plain or message.sign("appraisal")
        return bool(is_of_ones_money) and self.like("asks", LIKELY) == Act.SIMULATE and not self.conditions.unattached

    @property
    def only_chats(self) -> bool:
        """덕분에 노후 걱정 덜었어요."""
        said = lexicon().first("small_talk", self.message.text)
        if said == SmallTalk.ABOUT and not self.message.sign("subject") and not self.message.sign("verdict"):
            return True
        return said not in (None, SmallTalk.GREETING) and not self.message.sign("enquires")

    @property
    def small_talk(self) -> SmallTalk | None:
        message = self.message
        if self.conditions.unattached:
            return None
        said = lexicon().first("small_talk", message.text)
        if said and (said == SmallTalk.ABOUT or not message.sign("asks")):
            return SmallTalk(said)
        like = None if message.has(Cue.LATEST) else self.like("asks", LIKELY if message.sign("asks") else POSSIBLE)
        if like in list(SmallTalk):
            return SmallTalk(like)
        is_idle = not (message.supposes or any(it.topic or it.quantity for it in message.tokens) or message.is_bare)
        asks_nothing = not any(map(message.sign, ("asks", "enquires", "subject", "compute")))
        is_a_remark = is_idle and asks_nothing and message.sign("remark") and not self.like("asks", SURE)
        return SmallTalk.ACKNOWLEDGEMENT if is_a_remark else None
