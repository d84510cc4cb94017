"""What every reader may know of a message: the vote on its kind, the rule nearest to it, and how it asks."""

from collections.abc import Iterator
from dataclasses import replace

from propcache import cached_property

from gotgan.chat import calculations, rules
from gotgan.chat.own_data.model import Lookup
from gotgan.chat.understanding import lookups
from gotgan.chat.understanding.accounting import is_sized
from gotgan.chat.understanding.baseline import Baseline
from gotgan.chat.understanding.clauses import Clause
from gotgan.chat.understanding.lexicon import lexicon
from gotgan.chat.understanding.model import Act, Ask, Conversation, Understanding, Why
from gotgan.chat.understanding.reading import Reading
from gotgan.chat.understanding.vote import vote_on
from gotgan.language import Kind
from gotgan.law import InForce

_FITS, _PLAINLY_FITS = 4, 16  # by how much a sign multiplies the odds of its kind
_WORDS_OF_A_FOLLOW_UP = 6
_KIND_OF_REQUEST = {  # any other is for advice
    "show_stresses": "scenario",
    **dict.fromkeys(("show_findings", "show_progress", "debt"), "own_data"),
    **dict.fromkeys(("basic_pension", "dependant"), "calculation"),
}
_WORTH_A_LOOK = 0.01  # a smaller chance of a rule spares a what-if the search for one


class Hearing:
    def __init__(
        self, typed: str, baseline: Baseline, law: InForce, conversation: Conversation, meant: str | None = None
    ) -> None:
        """`meant` is the kind of answer that the person has confirmed."""
        self.reading, self.law, self.meant = Reading(typed, baseline, conversation), law, meant
        self.message, self.before = self.reading.message, conversation

    @cached_property
    def alone(self) -> dict[str, float]:
        return vote_on(self.message)

    @cached_property
    def chances(self) -> dict[str, float]:
        """The vote in this conversation, before any reader has been heard."""
        odds = dict(self.alone)
        if self.meant:
            return {kind: float(kind == self.meant) for kind in odds}
        for kind, factor in self._from_the_conversation():
            odds[kind] *= factor
        return {kind: it / sum(odds.values()) for kind, it in odds.items()}

    @cached_property
    def votes(self) -> dict[str, float]:
        """The vote does not see the household, so what the readers make of the message is added."""
        odds = dict(self.chances)
        may_be_a_rule = odds["rule"] > _WORTH_A_LOOK
        for kind, factor in self._from_the_readers(may_be_a_rule):
            odds[kind] *= factor
        if self.asks_what_is_on_file:
            odds["own_data"] += odds["rule"]  # what is on file says more than the rule behind it
        if lexicon().first("in_this_plan", self.message.text) and not self.message.supposes:
            odds["calculation"] += odds["rule"]  # and so does the plan
        return {kind: it / sum(odds.values()) for kind, it in odds.items()}

    def _from_the_conversation(self) -> Iterator[tuple[str, float]]:
        if len(self.message.tokens) <= _WORDS_OF_A_FOLLOW_UP:
            last = {"rule": self.before.rule, "own_data": self.before.lookup, "scenario": self.before.last}
            yield from ((kind, _FITS) for kind, it in last.items() if it)
        is_bare = not (self.message.numerals or self.message.sign("verdict") or self.message.sign("compute"))
        if self._scheme and is_bare and len(self.message.tokens) <= 2 * _WORDS_OF_A_FOLLOW_UP:
            yield "rule", _PLAINLY_FITS if self.message.clauses[-1].ending == "if" else _FITS  # 그럼 늦게 타면요?
        if self.reading.answers_a_question and not self.inquires:
            yield "scenario", _PLAINLY_FITS

    def _from_the_readers(self, may_be_a_rule: bool) -> Iterator[tuple[str, float]]:
        message, account = self.message, self.reading.account
        if account.is_whole and any(it.frame.slots for it in account.conditions) and not message.sign("weighs"):
            yield "scenario", _FITS if self.is_a_scenario else 1
            yield "scenario", _PLAINLY_FITS if any(it.frame.topic == "death" for it in account.conditions) else 1
        if (self.wants_a_sum or (self.has_sums and not self.is_a_scenario)) and self.worked and self.worked.score == 1:
            yield "calculation", _PLAINLY_FITS if self.wants_a_sum and self.inquires else _FITS
        if may_be_a_rule and self.match.fit is rules.Fit.SURE:
            yield "rule", _PLAINLY_FITS if message.sign("threshold_passed") else _FITS
        if self.lookup:
            yield "own_data", _PLAINLY_FITS if message.sign("recorded") else _FITS
        if lexicon().first("diagnosis", message.text) and not message.has("legal") and not self.has_a_condition:
            yield "own_data", _FITS
        for table in ("overview", "weighing", "in_this_plan", "best_date"):
            for request in lexicon().matching(table, message.text)[:1]:
                yield _KIND_OF_REQUEST.get(request, "advice"), _PLAINLY_FITS

    @cached_property
    def lookup(self) -> Lookup | None:
        return lookups.read(self.reading, 0)

    @property
    def asks_what_is_on_file(self) -> bool:
        if not (found := self.lookup):
            return False
        is_a_pension = found.subject == "other_pensions" and self.reading.baseline.has_pension(found.words or "")
        return (is_a_pension or bool(found.rows)) and (self.wants_a_sum or found.field == "surrender_value")

    @cached_property
    def worked(self) -> "calculations.Worked | None":
        return calculations.read(self.message.typed, self.reading.baseline.household, self.law, rule=self.before.rule)

    @property
    def asks_beyond_the_file(self) -> bool:
        """제 월급 세후로 얼마 is worked out from the pay on file, which is not the answer itself."""
        return self.wants_a_sum and self.worked is not None and self.worked.beyond_the_file

    def vote(self, *kinds: str) -> float:
        return sum(self.votes[it] for it in kinds)

    @cached_property
    def match(self) -> "rules.Match":
        return rules.find(self.message.typed, self.reading.baseline.household, self._scheme)

    @property
    def _scheme(self) -> str | None:
        return self.before.rule or self.before.offered

    @property
    def is_a_listed_question(self) -> bool:
        """It is an entry's own question, as a suggestion sends it."""
        if self.chances["rule"] + self.chances["advice"] < _WORTH_A_LOOK or not self.match.entries:
            return False
        question = rules.question(self.match.entries[0])
        return self.message.typed in (question.ko, question.en)

    @cached_property
    def asks_of_the_plan(self) -> bool:
        """증여세 얼마인지 계산해 줘 does not, though it says 계산."""
        asks_what_is_due = any(it.has("legal") for it in self.reading.account.unread)
        return bool(self.message.sign("verdict") or (self.message.sign("compute") and not asks_what_is_due))

    @cached_property
    def inquires(self) -> bool:
        """It asks something that the plan's outlook does not answer, in the clause that does the asking."""
        last = self.message.clauses[-1].sentence
        asking = [it for it in self.message.clauses if it.sentence == last or "?" in it.span.of(self.message.text)]
        told = "".join(it.span.of(self.message.text) for it in asking if not it.narrates or it is asking[-1])
        return bool(lexicon().find("signs", "inquires", told)) or any(map(self._asks_yes_or_no, asking))

    def _asks_yes_or_no(self, clause: Clause) -> bool:
        """퇴직금이 줄어드나요? names a thing of its own, and holds no word for the plan's outlook."""
        is_a_wish = "wish" in clause.moods and clause.has("up", "down", "later", "earlier")
        if clause.supposed or is_a_wish or any(it.is_numeral for it in clause.tokens) or clause.has("adopt"):
            return False
        asks = lexicon().find("signs", "interrogative", clause.span.of(self.message.text).strip())
        of_the_outlook = any(it.has("asks") and it.text not in ("what", "how", "when") for it in clause.tokens)
        names_a_thing = any(
            (it.is_content and not it.has("live", "work", "spend")) or it.has("unknown", "undo") for it in clause.tokens
        )
        return bool(asks) and names_a_thing and not of_the_outlook

    @cached_property
    def is_a_scenario(self) -> bool:
        """A quantity beside a topic word is no what-if: that takes a sign of supposing or planning, or no question."""
        message, conditions = self.message, self.reading.account.conditions
        if not conditions:
            return False
        intends = any(phrase.clause.intends for draft in conditions for phrase in draft.phrases)
        intends |= message.has("adopt") or (
            not message.sign("question")
            and any(it.topic.whole or it.frame.has("negated", "extreme") for it in conditions)
            and bool(message.numerals or len(message.tokens) > 2)
            and not message.unknown
        )
        is_a_follow_up = all(it.is_weak for it in conditions) or bool(
            self.before.last and message.has("afresh", "further", "retract", "remove", "undo")
        )
        is_stated = any(it.frame.slots for it in conditions)
        return self.asks_of_the_plan or ((intends or is_a_follow_up or is_stated) and not self.inquires)

    @property
    def is_a_whole_scenario(self) -> bool:
        """It supposes something with a size, asks only how that goes, and leaves no word over."""
        account = self.reading.account
        is_sized_up = account.is_whole and any(it.frame.slots for it in account.conditions)
        return self.is_a_scenario and is_sized_up and not self.message.sign("threshold_passed")

    @property
    def has_a_condition(self) -> bool:
        return any(map(is_sized, self.reading.account.conditions))

    @property
    def has_sums(self) -> bool:
        return any(it.quantity and it.quantity.kind is Kind.MONEY for it in self.message.numerals)

    @property
    def wants_a_sum(self) -> bool:
        return bool(self.message.sign("amount")) and not self.message.sign("threshold")

    @property
    def turns_on_its_sums(self) -> bool:
        """It gives a sum and asks for one, if only for the most that there can be."""
        asks = any(map(self.message.sign, ("amount", "compute", "threshold")))
        is_worked_out = self.has_sums and self.worked is not None and self.worked.score == 1
        return is_worked_out or (self.has_sums and asks and self.vote("calculation") >= _WORTH_A_LOOK)

    @property
    def age(self) -> int | None:
        ages = (it.quantity for it in self.message.numerals if it.quantity and it.quantity.kind is Kind.AGE)
        return next((int(it.value) for it in ages), None)

    def explain(self, why: Why) -> Understanding:
        """A bare "why?" may be of a solver's answer."""
        last = self.before.last if why == Why() and self.before.last else Ask()
        ask = Ask(act=Act.EXPLAIN_WHY, why=why, question=last.question, confidence=last.confidence)
        return self.reading.result(Act.EXPLAIN_WHY, {"last": ask}, ask=ask)

    def rule(self, entry: str) -> Understanding:
        household = self.reading.baseline.household if self.match.own else None
        sentence = rules.answer(entry, self.law, household, beside=self.match.beside(entry), asked=self.message.typed)
        state = {"rule": entry, "rule_asked": self.message.typed, "last": None}
        return self.reading.result(Act.STATE_RULE, state, sentence=sentence, suggestions=rules.related(entry))

    def sure_rule(self) -> Understanding | None:
        """An entry that says what is best to do, to somebody who asked that, is advice."""
        if self.match.fit is not rules.Fit.SURE:
            return None
        entry = self.match.entries[0]
        is_no_law = entry.startswith("planning.")
        advises = (is_no_law or self.chances["advice"] > self.chances["rule"]) and gives_advice(entry)
        return replace(self.rule(entry), ask=Ask(advises=advises))

    def offer(self, match: "rules.Match") -> Understanding:
        nearest = tuple(map(rules.question, match.entries))
        state = {"offered": next(iter(match.entries), None)}
        return self.reading.result(Act.ASK_BACK, state, sentence=rules.offer(match), suggestions=nearest, unsure=True)


def gives_advice(entry: str) -> bool:
    return entry.startswith("choices.") or bool(lexicon().find("signs", "what_is_best", rules.question(entry).ko))
