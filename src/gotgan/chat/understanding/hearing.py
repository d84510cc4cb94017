"""What every reader may know of a message: the vote on its kind, the rule nearest to it, and how it asks."""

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

LINES_OF_A_YEAR = ("health_premium", "basic_pension", "national_pension", "tax", "dependant")

# By how much each sign multiplies the odds of its kind. The vote sees neither the household nor the conversation.
_GOES_ON, _READS_WHOLE, _ANSWERS_A_QUESTION = 3, 4, 30
_WORDS_OF_A_FOLLOW_UP = 6
_OVERVIEWS = {Act.SHOW_STRESSES: "scenario", Act.SHOW_FINDINGS: "own_data", Act.SHOW_PROGRESS: "own_data"}
_WORTH_A_LOOK = 0.01  # a smaller chance of a rule spares a what-if the search for one


class Hearing:
    def __init__(self, typed: str, baseline: Baseline, law: InForce, conversation: Conversation) -> None:
        self.reading, self.law = Reading(typed, baseline, conversation), law
        self.message, self.before = self.reading.message, conversation

    @cached_property
    def votes(self) -> dict[str, float]:
        odds, before, account = vote_on(self.message), self.before, self.reading.account
        if len(self.message.tokens) <= _WORDS_OF_A_FOLLOW_UP:
            last = {"rule": before.rule, "own_data": before.lookup, "scenario": before.last}
            odds |= {kind: odds[kind] * _GOES_ON for kind, it in last.items() if it}
        if self.reading.answers_a_question and not self.inquires:
            odds["scenario"] *= _ANSWERS_A_QUESTION
        if self.is_a_scenario and account.is_whole and any(it.frame.slots for it in account.conditions):
            odds["scenario"] *= 1 if self.message.sign("weighs") else _READS_WHOLE
        if self.message.numerals and self.message.sign("amount") and self.worked and self.worked.score == 1:
            odds["calculation"] *= _READS_WHOLE
        if _WORTH_A_LOOK * sum(odds.values()) < odds["rule"] and self.match.fit is rules.Fit.SURE:
            odds["rule"] *= _READS_WHOLE ** (1 + bool(self.message.sign("threshold_passed")))
        for table in ("overview", "weighing"):
            for act in lexicon().matching(table, self.message.text):
                odds[_OVERVIEWS.get(Act(act), "advice")] *= _READS_WHOLE**2
        if found := lookups.read(self.reading, 0):
            odds["own_data"] *= _READS_WHOLE ** (1 + bool(self.message.sign("recorded")))
            odds["own_data"] += odds["rule"] * self._is_on_file(found)  # which says more than the rule behind it
        return {kind: it / sum(odds.values()) for kind, it in odds.items()}

    def _is_on_file(self, found: Lookup) -> bool:
        is_a_pension = found.subject == "other_pensions" and self.reading.baseline.has_pension(found.words or "")
        return (is_a_pension or bool(found.rows)) and (self.wants_a_sum or found.field == "surrender_value")

    @cached_property
    def worked(self) -> calculations.Worked | None:
        return calculations.read(self.message.typed, self.reading.baseline.household, self.law)

    def vote(self, *kinds: str) -> float:
        return sum(self.votes[it] for it in kinds)

    @cached_property
    def match(self) -> rules.Match:
        return rules.find(self.message.typed, self.reading.baseline.household, self.before.rule)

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
    def has_a_condition(self) -> bool:
        return any(map(is_sized, self.reading.account.conditions))

    @property
    def has_sums(self) -> bool:
        return any(it.quantity and it.quantity.kind is Kind.MONEY for it in self.message.numerals)

    @property
    def wants_a_sum(self) -> bool:
        return bool(self.message.sign("amount")) and not self.message.sign("threshold")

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
        sentence = rules.answer(entry, self.law, household)
        state = {"rule": entry, "last": None}
        return self.reading.result(Act.STATE_RULE, state, sentence=sentence, suggestions=rules.related(entry))

    def sure_rule(self) -> Understanding | None:
        """An entry that says which way is better, to somebody who asked that, is advice."""
        if self.match.fit is not rules.Fit.SURE:
            return None
        weighs = self.message.sign("weighs") and self.match.entries[0].startswith("choices.")
        advises = bool(weighs) or self.vote("advice") > self.vote("rule")
        return replace(self.rule(self.match.entries[0]), ask=Ask(advises=advises))

    def offer(self, match: rules.Match) -> Understanding:
        nearest = tuple(map(rules.question, match.entries))
        return self.reading.result(Act.ASK_BACK, sentence=rules.offer(match), suggestions=nearest, unsure=True)
