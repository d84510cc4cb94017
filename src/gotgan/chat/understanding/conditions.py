"""All that a message does to the scenario. Each quantity ends as an edit, is set aside, or raises a doubt."""

from dataclasses import replace
from decimal import Decimal
from typing import Any

from gotgan.chat.one_offs import SUMS
from gotgan.chat.understanding import doubts
from gotgan.chat.understanding.attachment import ANCHORS, MAX_CONDITIONS, MAX_TOPIC_WORDS, Attachment, attach
from gotgan.chat.understanding.edits import Edit, Setting, edit_for
from gotgan.chat.understanding.follow_ups import only_takes_back, standing_changes
from gotgan.chat.understanding.lexicon import Cue, Ending, Topic, lexicon
from gotgan.chat.understanding.likeness import POSSIBLE, likeliest
from gotgan.chat.understanding.measures import Measure
from gotgan.chat.understanding.model import Baseline, Conversation, Doubt, Ground, Reason
from gotgan.chat.understanding.ownership import fields_for, refined
from gotgan.chat.understanding.relevance import could_be_a_condition, is_a_holding, to_set_aside
from gotgan.chat.understanding.scenery import is_a_time, is_far_fetched, only_sets_the_scene
from gotgan.chat.understanding.tokens import Clause, Message, Token
from gotgan.chat.understanding.wordless import choices, stress_in, supposes_something, wordless_edit
from gotgan.retirement.changes import WHAT_IFS

_OWN_DATES = ("retirement_age", "pension_start_age", "housing_pension_age", "post_retirement_until_age", "care_age")


class Conditions:
    def __init__(self, message: Message, baseline: Baseline, conversation: Conversation, guessed: float = 0) -> None:
        self.guessed = guessed  # the chance that an implied topic is the right one
        self.message, self.baseline, self.conversation = message, baseline, conversation
        self.edits: dict[str, Edit] = {}
        self.used: list[Edit] = []  # with those that a later one repeats or adds to
        self.doubts: list[Doubt] = []
        self.set_aside = to_set_aside(message)
        self.unattached: list[Token] = []
        self.attached: list[Attachment] = []
        self.standing = standing_changes(message, conversation)
        self.stress = stress_in(message)
        self.weighing = lexicon().first("weighing", message.text)
        live = [token for token in message.numbers if token not in self.set_aside]
        if len(live) > MAX_CONDITIONS or sum(bool(it.topic) for it in message.tokens) > MAX_TOPIC_WORDS:
            self.doubts.append(Doubt(Reason.TOO_MUCH))
            return
        self._read_quantities(live)
        if not self.weighing:
            self._read_words()

    @property
    def unread(self) -> list[Clause]:
        """The clauses that suppose something of which nothing came."""
        message = self.message
        words = [*message.numbers, *(it.word for it in self.attached), *(it.token for it in self.edits.values())]
        if only_takes_back(message, self.conversation) or words == [message.whole]:
            return []
        read = {it.clause for it in words if it and it is not message.whole}
        return [it for it in message.clauses if it not in read and supposes_something(it, message)]

    @property
    def differing(self) -> dict[str, Any]:
        values = self.standing | {field: edit.value for field, edit in self.edits.items() if field in WHAT_IFS}
        return {name: it for name, it in values.items() if it is not None and it != self.baseline.values.get(name)}

    @property
    def scenario(self) -> dict[str, Any]:
        """What differs from the baseline, without the date of something that is no longer there."""
        differing, anchors = self.differing, ANCHORS | {"housing_pension_age": "housing_pension"}
        in_force = {**self.baseline.values, **differing}
        return {name: it for name, it in differing.items() if name not in anchors or in_force.get(anchors[name])}

    def _read_quantities(self, live: list[Token]) -> None:
        message = self.message
        holdings = [token for token in live if is_a_holding(token, message) and not is_a_time(token)]
        self.doubts += [Doubt(Reason.UNSUPPORTED) for _ in holdings]
        live = [token for token in live if token not in holdings]
        found = [it for it in attach(live, message, self.conversation) if not is_far_fetched(it, message, self.stress)]
        self.attached = [it for one in found for it in refined(one, message, self.baseline)]
        for token in live:
            if token not in self.set_aside and not any(it.token is token for it in self.attached):
                self._leave(token)
        for attached in sorted(self.attached, key=lambda it: it.measure is Measure.YEARS):
            try:
                self.place(attached)
            except Doubt as doubt:
                self._doubt(attached, doubt)
        self._date("lump_sum_age", self.edits.get("lump_sum") or self.edits.get("severance"))
        self._date("downsize_age", self.edits.get("downsize_amount"))
        self._time_the_severance()
        self._leave_the_early_cut_to_the_law()
        self._ask_for_what_is_only_dated()
        self._leave_the_loan_alone()

    def _date(self, field: str, amount: Edit | None) -> None:
        """In "61세에 그만두고 그때 1억 받으면", the sum comes at the age last spoken of, and not today."""
        if not amount or field in self.edits:
            return
        then = next((it for it in amount.token.clause.tokens if it.has(Cue.THEN)), None)
        if then and (age := self._age_before(then)):
            self.edits[field] = Edit(field, age, then)

    def _age_before(self, token: Token) -> int | None:
        spoken_of = [it.field for it in self.conversation.focus if token.clause.has(Cue.THAT_TIME)]
        spoken_of += [it.field for it in self.used if it.token.span < token.span]
        dates = [it for it in spoken_of if it in _OWN_DATES]
        return {**self.baseline.values, **self.scenario}.get(dates[-1]) if dates else None

    def _time_the_severance(self) -> None:
        """It comes on retiring. One that is given a date of its own, or follows no work, is a plain one-off."""
        for prefix in ("", "spouse_"):
            field, dated = f"{prefix}severance", self.edits.get("lump_sum_age")
            amount = self.differing.get(field)
            if not amount or not (field in self.edits or dated):
                continue
            if other := self.edits.get("lump_sum"):
                if field in self.edits and self.edits[field].token.clause.ending is Ending.BECAUSE:
                    self.doubts.append(Doubt(Reason.TOO_MUCH, other.field))  # 퇴직금 1억 받아서 5천 갚으면
            elif self.baseline.values.get(field):
                if dated and "lump_sum" not in self.standing:
                    self.set_aside[self.edits.pop("lump_sum_age").token] = Ground.PAID_ON_RETIRING
            elif dated or not self.baseline.is_working(prefix):
                token = self.edits.pop(field).token if field in self.edits else self.edits["lump_sum_age"].token
                self.standing.pop(field, None)
                self.edits["lump_sum"] = Edit("lump_sum", amount, token, 1)

    def _leave_the_early_cut_to_the_law(self) -> None:
        """In "30% 깎여도 60세부터 받으면" the cut is that of claiming early, which the engine makes anyway."""
        claim, planned = self.edits.get("pension_start_age"), self.baseline.values.get("pension_start_age", 0)
        if claim and "pension_cut" in self.edits and claim.value < planned and not self.stress:
            self.set_aside[self.edits.pop("pension_cut").token] = Ground.IN_THE_LAW

    def _leave_the_loan_alone(self) -> None:
        """A repayment goes out as a sum, but a loan is no what-if, so the reply must say that it stays."""
        paid, repays = self.edits.get("lump_sum"), self.message.sign("repays")
        if paid and repays and (paid.value or 0) < 0:
            debts = (it for it in self.message.tokens if it.span.start == repays.start())
            self.set_aside |= dict.fromkeys(debts, Ground.LOAN_STAYS)

    def _ask_for_what_is_only_dated(self) -> None:
        for it in self.attached:
            if it.field in ANCHORS and it.field in self.differing and it.field not in self.scenario:
                self.doubts.append(Doubt(Reason.NO_AMOUNT, ANCHORS[it.field], it.topic.sign))

    def _leave(self, token: Token) -> None:
        if self.stress and not self.attached:
            self.set_aside[token] = Ground.FIXED_STRESS
        elif only_sets_the_scene(token, self.message, self.baseline):
            self.set_aside[token] = Ground.BACKGROUND
        elif is_a_time(token) and token.has(Cue.SINCE, Cue.LASTING) and self._sets_a_level_beside(token):
            self.doubts.append(Doubt(Reason.FOR_A_WHILE))
        else:
            self.unattached.append(token)

    def _sets_a_level_beside(self, token: Token) -> bool:
        return any(
            it.measure in (Measure.MONTHLY, Measure.RATE) for it in self.attached if it.token.clause is token.clause
        )

    def place(self, attached: Attachment, direction: int | None = None) -> None:
        """`direction` is for where the words give none; by default it is carried on from before."""
        field, token = attached.field, attached.token
        if field.startswith("spouse_") and self.baseline.spouse_age is None:
            raise Doubt(Reason.NO_SPOUSE)
        doubts.refuse_what_cannot_be_read(attached, self.message)
        is_in_focus = any(it.field == field for it in self.conversation.focus)
        if doubts.may_come_only_once(attached, self.message) and not is_in_focus:
            raise Doubt(Reason.HOW_OFTEN)
        earlier = self.edits.get(field)
        setting = self._setting(attached, earlier)
        edit = edit_for(attached, setting if direction is None else replace(setting, carried=direction))
        if not edit.direction and not self.set_aside and doubts.runs_against_its_verb(attached, edit, setting):
            raise Doubt(Reason.CONTRADICTORY, field)
        if doubts.is_reversed_later(edit, self.message, attached.measure is Measure.AGE):
            raise Doubt(Reason.CONTRADICTORY, field)
        if earlier and earlier.value != edit.value:
            edit = self._settle(earlier, edit, attached)
        if edit.field == "lump_sum" and attached.word and not earlier and "lump_sum" in self.standing:
            edit = self._beside_the_last_sum(edit, attached)
        if attached.measure is Measure.SUM and self.message.has(Cue.AFRESH) and not self.message.has(Cue.FURTHER):
            for other in {it.field for it in self.conversation.focus} & set(SUMS) - {field}:
                self.standing.pop(other, None)  # "그럼 상속 1억은?" tries one sum in place of another
        self.edits[edit.field] = edit
        self.used.append(edit)
        if field == "housing_pension_age":
            self.edits["housing_pension"] = Edit("housing_pension", True, token)

    def _beside_the_last_sum(self, edit: Edit, attached: Attachment) -> Edit:
        """A second sum replaces the first, or with 거기에 is added to it, which works only if both come today."""
        is_another = not attached.topic.weak or attached.token.clause.has(Cue.SOMEONE_ELSE)
        if is_another and self.message.has(Cue.FURTHER) and not attached.token.clause.has(Cue.MORE, Cue.UP, Cue.DOWN):
            if "lump_sum_age" in self.standing or any(it.field == "lump_sum_age" for it in self.attached):
                raise Doubt(Reason.TOO_MUCH, edit.field)
            return replace(edit, value=self.standing["lump_sum"] + edit.value)
        if is_another:
            self.standing.pop("lump_sum_age", None)
        return edit

    def _doubt(self, attached: Attachment, doubt: Doubt) -> None:
        """A quantity that a later one replaces need not make sense: "생활비 20 아니 30 줄이면"."""
        later = [it for it in self.attached if it.field == attached.field and it.token.span > attached.token.span]
        if later and self._replaces(attached.token, later[0].token):
            self.set_aside[attached.token] = Ground.WITHDRAWN
        else:
            self.doubts.append(doubt)

    def _setting(self, attached: Attachment, earlier: Edit | None) -> Setting:
        field, message = attached.field, self.message
        scenario = {**self.baseline.values, **self.scenario}
        # After "생활비 250", "20만 올리면" adjusts that; after "30만 올리면" it is another size of the same step.
        was_set = any(it.field == field and not it.direction for it in self.conversation.focus)
        adjusts = was_set and not attached.word and attached.token.clause.has(Cue.UP, Cue.DOWN, Cue.LATER, Cue.EARLIER)
        builds_on_it = (adjusts or attached.token.clause.has(Cue.MORE)) and not message.has(Cue.AFRESH, Cue.OPPOSITE)
        goes_on = message.has(Cue.FURTHER) or builds_on_it
        start = ({**self.baseline.values, **self.standing} if goes_on else self.baseline.values).get(field)
        if earlier and earlier.token.has(Cue.ORIGIN):
            start = earlier.value
        carried = earlier.direction if earlier else 0
        alike = attached.token.clause.has(Cue.BOTH)  # 연금도 같이 2년
        asked = self.conversation.held is not None
        if not earlier and (asked or not attached.word or attached.topic.weak or attached.measure is Measure.AGE):
            carried = next((it.direction for it in self.conversation.focus if it.field == field or alike), 0)
        return Setting(message, self.baseline, scenario, None if start is None else Decimal(str(start)), carried)

    def _settle(self, earlier: Edit, edit: Edit, attached: Attachment) -> Edit:
        """Two values for one field."""
        if edit.field == "lump_sum" and not any(
            it.has(Cue.RETRACT) for it in self.message.between(earlier.token, edit.token)
        ):
            own_words = {it.word for it in self.attached if it.field == "lump_sum"}
            dated = any(it.field == "lump_sum_age" for it in self.attached)
            is_a_list = earlier.token.clause.ending is Ending.AND and not earlier.token.has(Cue.ORIGIN)
            if len(own_words) < 2 or dated or not is_a_list:
                raise Doubt(Reason.TOO_MUCH, edit.field)
            return replace(edit, value=earlier.value + edit.value)
        if earlier.token.has(Cue.ORIGIN) and not (edit.direction or edit.token.has(Cue.TO)):
            raise Doubt(Reason.AMBIGUOUS, edit.field)
        restates_the_plan = earlier.value == self.baseline.values.get(edit.field) and (
            edit.token.has(Cue.TO) or edit.token.clause is not earlier.token.clause
        )
        if not self._replaces(earlier.token, edit.token) and not restates_the_plan:
            if edit.token.has(Cue.COMPARED) or (attached.token.clause.narrates and not earlier.token.clause.narrates):
                self.set_aside[edit.token] = Ground.BACKGROUND
                return earlier
            raise Doubt(Reason.CONTRADICTORY, edit.field)
        self.set_aside[earlier.token] = Ground.WITHDRAWN
        return edit

    def _replaces(self, earlier: Token, later: Token) -> bool:
        clauses = self.message.clauses[earlier.clause.number : later.clause.number]
        retracted = any(it.has(Cue.RETRACT, Cue.UNDO, Cue.INSTEAD) for it in self.message.between(earlier, later))
        return retracted or earlier.has(Cue.ORIGIN, Cue.COMPARED) or any(it.ending is Ending.BUT for it in clauses)

    def _read_words(self) -> None:
        message = self.message
        chosen = dict(choices(message))
        if self.stress and not any(map(_sizes_a_stress, self.attached)):
            chosen["stress"] = self.stress
        spoken_for = {it for token in self.set_aside if could_be_a_condition(token) for it in token.clause.tokens}
        spoken_for |= {it.word for it in self.attached if it.word}
        for word in message.tokens:
            if word.topic and (word.topic.flag or not (chosen or word in spoken_for)):
                for field in fields_for(word.topic.main_field, word, message, self.baseline):
                    self._read_word(word, word.topic, field)
        lifted = message.has(Cue.UNDO, Cue.NEGATED) and "stress" in self.standing
        self.edits |= {field: Edit(field, None if lifted else value, message.whole) for field, value in chosen.items()}

    def _read_word(self, word: Token, topic: Topic, field: str) -> None:
        numbered = [it.token for it in self.attached if it.field == field]
        goes_with_it = word.clause.ending is not Ending.WITHDRAWN
        is_answered = any(it.span > word.span or (goes_with_it and it.clause is word.clause) for it in numbered)
        if is_answered or (
            topic.sign and any(it.token.clause is word.clause and it.topic.sign for it in self.attached)
        ):
            return
        if word.clause.has(Cue.THAT_TIME) and field in _OWN_DATES and not numbered and (age := self._age_before(word)):
            self.edits[field] = Edit(field, age, word)  # 연금도 그때부터
            return
        has_amounts = any(it.measure in (Measure.MONTHLY, Measure.SUM) for it in self.attached)
        try:
            edit = wordless_edit(word, field, self.message, self.baseline, has_amounts)
        except Doubt as doubt:
            self.doubts += [] if numbered else [doubt]
            return
        earlier = self.edits.get(field)
        if edit and earlier and edit.value not in (None, earlier.value) and not self._replaces(earlier.token, word):
            self.doubts.append(Doubt(Reason.CONTRADICTORY, field))
        elif edit:
            self.edits[edit.field] = edit
            self.set_aside |= dict.fromkeys(numbered, Ground.WITHDRAWN)  # 수익률 3%, 아 수익률 말고


def _sizes_a_stress(attached: Attachment) -> bool:
    """With a size of its own it is an ordinary what-if: 간병비 월 200, 폭락해서 5천 잃으면."""
    sized = attached.field in ("inflation_rate", "return_rate", "lump_sum", "pension_cut")
    return sized or any(it.about("care") for it in attached.token.clause.tokens)


def with_a_guessed_topic(plain: Conditions) -> Conditions:
    """One quantity that no known word takes (68까지 현장 뛰면) may get a topic by likeness, if that leaves no doubt."""
    message = plain.message
    if len(plain.unattached) != 1 or not (message.unknown_in() or message.has(Cue.SPOUSE)):
        return plain
    [token], again = plain.unattached, Message(message.typed)
    like = likeliest(token.clause.span.of(message.text) if plain.edits else message.text)
    if like.table != "supposes" or like.chance < POSSIBLE:
        return plain
    again.imply(lexicon().topics[like.key], again.tokens[message.tokens.index(token)])
    guessed = Conditions(again, plain.baseline, plain.conversation, like.chance)
    return plain if guessed.unattached or guessed.doubts else guessed
