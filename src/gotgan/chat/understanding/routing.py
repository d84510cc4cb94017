"""Decides which kind of answer a message asks for. Each kind has a reader, and the one that accounts for it wins."""

from collections.abc import Callable

from propcache import cached_property

from gotgan.chat import calculations, rules
from gotgan.chat.understanding import choices, lookups, questions, steering
from gotgan.chat.understanding.accounting import is_sized
from gotgan.chat.understanding.baseline import Baseline
from gotgan.chat.understanding.clauses import Clause
from gotgan.chat.understanding.lexicon import lexicon
from gotgan.chat.understanding.likeness import LIKELY, POSSIBLE, SURE, UNLIKELY
from gotgan.chat.understanding.model import Act, Ask, Conversation, Doubt, Reason, SmallTalk, Understanding, Why
from gotgan.chat.understanding.reading import Reading
from gotgan.language import Kind
from gotgan.law import InForce
from gotgan.retirement.results import Question

_MOST_MESSAGES_IN_A_CALCULATION = 8
_MOST_WORDS_OF_SMALL_TALK = 8
_LINES_OF_A_YEAR = ("health_premium", "basic_pension", "national_pension", "tax", "dependant")


class Router:
    def __init__(self, typed: str, baseline: Baseline, law: InForce, conversation: Conversation) -> None:
        self.reading, self.law = Reading(typed, baseline, conversation), law
        self.message, self.before = self.reading.message, conversation

    def route(self) -> Understanding:
        reading = self.reading
        if self.message.sign("refused"):
            return reading.result(Act.DECLINE)
        if reading.is_too_long:
            return reading.result(Act.ASK_BACK, sentence=questions.too_much())
        readers: tuple[Callable[[], Understanding | None], ...] = (
            lambda: steering.steered(reading, self.law),
            self._goes_on_calculating,
            self._small_talk,
            self._elsewhere,
            self._why,
            lambda: steering.correction(reading),
            self._solver,
            self._advice,
            self._plain_scenario,
            self.look_up,
            self._part_of_the_result,
            self.calculation,
            self._in_this_plan,
            self._likely_scenario,
            self._sure_rule,
            self._any_scenario,
        )
        return next((found for read in readers if (found := read())), None) or self._anything_else()

    @cached_property
    def match(self) -> rules.Match:
        return rules.find(self.message.typed, self.reading.baseline.household, self.before.rule)

    @cached_property
    def _asks_of_the_plan(self) -> bool:
        return bool(self.message.sign("verdict") or self.message.sign("compute")) and not self._asks_what_is_due

    @cached_property
    def _asks_what_is_due(self) -> bool:
        """증여세 얼마인지 계산해 줘 is no scenario, though it says 계산."""
        return any(it.has("legal") for it in self.reading.account.unread) and not self.message.sign("verdict")

    @cached_property
    def _inquires(self) -> bool:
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
        return (
            bool(asks)
            and not of_the_outlook
            and any(
                (it.is_content and not it.has("live", "work", "spend")) or it.has("unknown", "undo")
                for it in clause.tokens
            )
        )

    @property
    def _has_sums(self) -> bool:
        return any(it.quantity and it.quantity.kind is Kind.MONEY for it in self.message.numerals)

    def _vote(self, *kinds: str) -> float:
        return sum(self.reading.likeness.kinds[it] for it in kinds)

    def _goes_on_calculating(self) -> Understanding | None:
        is_bare = not self.message.sign("verdict") and len(self.message.unknown) <= 1
        return self.calculation(self.before.calculation) if self.before.calculation and is_bare else None

    def _small_talk(self) -> Understanding | None:
        message = self.message
        if (
            message.numerals
            or message.has("undo", "reset", "remove", "adopt")
            or (message.supposes and any(it.is_content or it.has("negated") for it in message.tokens))
        ):
            return None
        kind = lexicon().first("small_talk", message.text) if any(map(str.isalpha, message.text)) else "acknowledgement"
        is_a_remark = kind in ("thanks", "goodbye") and not message.sign("question") and not message.sign("inquires")
        if (
            kind is None
            or (message.sign("compute") and kind != "about")
            or (message.sign("verdict") and not is_a_remark)
            or message.sign("elsewhere")
            or self.reading.asked
        ):
            return None
        asks = message.sign("question") or message.sign("inquires")
        named = [
            it
            for it in message.tokens
            if it.is_content and not it.has("receive", "spend", "work", "live", "move", "pay_out")
        ]
        if kind == "about":
            is_idle = not named
        elif message.sign("request") and kind != "greeting":
            is_idle = False
        elif kind == "acknowledgement":
            is_idle = (
                not named
                and not message.sign("inquires")
                and (len(message.unknown) <= 1 or self._vote("small_talk") >= LIKELY)
            )
        else:
            is_idle = (
                not (asks and (named or (message.unknown and self._vote("small_talk") < POSSIBLE))) and len(named) <= 1
            )
            is_idle &= len(message.unknown) <= _MOST_WORDS_OF_SMALL_TALK and not any(
                map(is_sized, self.reading.account.conditions)
            )
        pending = self.before.pending
        still_open = {
            "pending": pending if pending and pending.proposal is None else None
        }  # a yes counts at once, or never
        return self.reading.result(Act.SMALL_TALK, still_open, small_talk=SmallTalk(kind)) if is_idle else None

    def _elsewhere(self) -> Understanding | None:
        if not (found := self.message.sign("elsewhere")):
            return None
        clause = next((it for it in self.message.clauses if it.span.start <= found.start() < it.span.end), None)
        is_scenery = (
            bool(self.reading.account.conditions or self.message.has("legal"))
            and clause is not None
            and clause is not self.message.clauses[-1]
            and not clause.supposed
        )
        is_ours = (self._asks_of_the_plan and self.reading.account.conditions) or (
            is_scenery and self._vote("decline") < POSSIBLE
        )
        return None if is_ours or lookups.read(self.reading, 0) else self.reading.result(Act.DECLINE, unsure=True)

    def _why(self) -> Understanding | None:
        message = self.message
        if not message.sign("why") or (
            any(it.quantity and it.quantity.kind is Kind.MONEY for it in message.numerals) and message.supposes
        ):
            return None
        subject = lexicon().first("why", message.text)
        is_of_a_result = self.before.last is not None or message.sign("refers_back") or self._age() is not None
        if subject in _LINES_OF_A_YEAR and not is_of_a_result and self.match.fit is rules.Fit.SURE:
            return None
        is_ours = len(message.unknown) <= 2 and (is_of_a_result or self._vote("decline") < LIKELY)
        if (subject and is_ours) or message.sign("refers_back"):
            return self._explain(Why(subject=subject, age=self._age()))
        return None

    def _age(self) -> int | None:
        return next(
            (int(it.quantity.value) for it in self.message.numerals if it.quantity and it.quantity.kind is Kind.AGE),
            None,
        )

    def _explain(self, why: Why) -> Understanding:
        last = (
            self.before.last if why == Why() and self.before.last else Ask()
        )  # a bare "why?" may be of a solver's answer
        ask = Ask(act=Act.EXPLAIN_WHY, why=why, question=last.question, confidence=last.confidence)
        return self.reading.result(Act.EXPLAIN_WHY, {"last": ask}, ask=ask)

    def _solver(self) -> Understanding | None:
        message, account = self.message, self.reading.account
        found = lexicon().matching("question", message.own_text)
        name = "max_lump_sum" if "max_lump_sum" in found else next(iter(found), None)
        if (
            name is None
            or (name == "best_pension_age" and message.has("severance", "loan"))
            or any(it.has("legal") and not it.clause.narrates for it in message.tokens)
        ):
            return None
        of_another = any(it.subject and it.has("pension", "retire") for it in message.clauses[-1:])
        is_of_an_account = (
            name in ("max_spending", "required_saving", "best_pension_age")
            and message.has("pension_account", "other_pension", "home_pension")
            and not account.conditions
        )
        has_a_target = name == "required_saving" and any(
            it.frame.topic == "saving" and it.frame.money for it in account.conditions
        )
        if of_another or is_of_an_account or has_a_target or (self._vote("decline") >= SURE and message.unknown):
            return None
        if name == "best_pension_age" and message.has("spouse", "both"):
            return self.reading.outcome(Ask(act=Act.SHOW_STRATEGY))
        return self.reading.outcome(Ask(question=Question(name)))

    def _advice(self) -> Understanding | None:
        message, reading = self.message, self.reading
        if (
            lexicon().first("unknown", message.text)
            and not message.has("legal")
            and (dated := choices.best_date(reading))
        ):
            return dated
        if weighing := lexicon().first("weighing", message.text):
            is_of_the_law = message.has("legal") and self.match.fit is rules.Fit.SURE
            return None if is_of_the_law else choices.weighed(reading, Act(weighing))
        if (overview := lexicon().first("overview", message.text)) and not (
            message.has("legal") and self.match.fit is rules.Fit.SURE
        ):
            if self._vote("decline") >= SURE and message.unknown and not any(it.is_content for it in message.tokens):
                return None
            is_about_a_scheme = any(
                it.is_content and not it.has("retire", "account", "loan", "saving", "work")
                for it in message.clauses[-1].tokens
            )
            if overview == "show_plan" and (is_about_a_scheme or message.supposes) and self.match.fit is rules.Fit.SURE:
                return None
            return choices.weighed(reading, Act(overview))
        if self._inquires and self.match.fit is rules.Fit.SURE and message.sign("must"):
            return None  # whether one has to is for the law to say
        return (
            choices.compared(reading)
            if message.sign("weighs") and not message.has("legal") and self._vote("decline") < SURE
            else None
        )

    def _is_a_scenario(self) -> bool:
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
        is_stated = any(it.frame.slots for it in conditions) and not self._inquires
        return self._asks_of_the_plan or ((intends or is_a_follow_up or is_stated) and not self._inquires)

    def _plain_scenario(self) -> Understanding | None:
        reading = self.reading
        if (
            not self._is_a_scenario()
            or not reading.account.is_whole
            or (self.message.sign("threshold_passed") and self.match.fit is rules.Fit.SURE)
        ):
            return None
        if self.before.rule and all(it.is_weak for it in reading.account.conditions):
            return None  # a bare quantity after a rule is about the rule
        if isinstance(reading.built, Doubt) and not self._asks_of_the_plan and not reading.answers_a_question:
            is_simple = len(reading.account.conditions) == 1 and reading.built.reason is not Reason.UNSUPPORTED
            if not (is_simple or (self.message.numerals and reading.built.reason is not Reason.UNSUPPORTED)):
                return None
        is_numberless = not any(it.frame.slots for it in reading.account.conditions)
        is_of_a_scheme = (
            is_numberless and len(reading.account.conditions) > 1 and self._vote("rule", "calculation") >= SURE
        )
        doubted = is_of_a_scheme and not self._asks_of_the_plan
        return reading.outcome(self._with_its_part(), doubted=doubted)

    def _with_its_part(self) -> Ask | None:
        subject = lexicon().first("enquiry", self.message.text)
        found = subject and lexicon().find("enquiry", subject, self.message.text)
        ages = (it.quantity for it in self.message.numerals if found and it.span.start == found.start())
        return Ask(why=Why(subject=subject, age=next((int(it.value) for it in ages if it), None))) if subject else None

    def look_up(self) -> Understanding | None:
        lookup = lookups.read(self.reading, self._vote("own_data"))
        return self.reading.result(Act.LOOK_UP, {"lookup": lookup}) if lookup else None

    def _part_of_the_result(self) -> Understanding | None:
        subject = lexicon().first("enquiry", self.message.text)
        if subject is None or self.message.has("legal") or self._vote("decline") >= LIKELY:
            return None
        if any(map(is_sized, self.reading.account.conditions)):
            return self.reading.outcome(self._with_its_part())
        return self._explain(Why(subject=subject, age=self._age()))

    def calculation(self, earlier: tuple[str, ...] = ()) -> Understanding | None:
        if self.message.sign("verdict") and self.reading.account.conditions and not self._inquires:
            return None
        worked = calculations.read(self.message.typed, self.reading.baseline.household, self.law, earlier)
        if worked is None or (
            worked.unread
            and (earlier or self._is_a_scenario() or (not self.message.numerals and self.match.fit is rules.Fit.SURE))
        ):
            return None
        is_of_a_limit = self.message.sign("threshold") or self._vote("rule") >= LIKELY
        if (
            (worked.missing or worked.unread)
            and not earlier
            and self.match.fit is rules.Fit.SURE
            and is_of_a_limit
            and not self._has_sums
        ):
            return None
        state = {"calculation": (*earlier, self.message.typed)[-_MOST_MESSAGES_IN_A_CALCULATION:], "last": None}
        act = Act.ASK_BACK if worked.missing or worked.unread else Act.CALCULATE
        return self.reading.result(act, state, sentence=worked.sentence)

    def _in_this_plan(self) -> Understanding | None:
        """What a rule comes to for this household over time, which only its plan can say."""
        message = self.message
        subject = lexicon().first("in_this_plan", message.text)
        is_of_others = any(it.subject for it in message.clauses) or message.has("parent", "kin", "other")
        if subject is None or is_of_others or message.numerals or message.supposes or message.sign("threshold"):
            return None
        return self._explain(Why(subject=subject))

    def _likely_scenario(self) -> Understanding | None:
        """Some words are left over, but it is plainly about the plan."""
        reading = self.reading
        if not self._is_a_scenario():
            return None
        has_numbers = any(it.frame.slots for it in reading.account.conditions) and not isinstance(reading.built, Doubt)
        is_of_the_law = any(it.has("legal") for it in reading.account.unread) or bool(
            self.message.sign("threshold_passed")
        )
        if self._asks_of_the_plan or (has_numbers and not is_of_the_law and self._vote("scenario") >= POSSIBLE):
            return reading.outcome()
        return None

    def _sure_rule(self) -> Understanding | None:
        if self.match.fit is not rules.Fit.SURE or self._vote("decline") >= SURE:
            return None
        if self.message.sign("verdict") and self._vote("scenario") >= LIKELY and not self.message.has("legal"):
            return None
        asks = self.message.sign("question") or self._inquires or self.message.sign("threshold_passed")
        if not asks and self._is_a_scenario() and "wish" in self.message.clauses[-1].moods:
            return None
        only_supposes = self._is_a_scenario() and not self.message.has(
            "legal", "other_pension", "pension_account", "ex", "upheaval"
        )
        only_supposes &= not any(it.frame.topic == "stress" for it in self.reading.account.conditions) and not (
            isinstance(self.reading.built, Doubt) and len(self.reading.account.conditions) > 1
        )
        if only_supposes and not (
            self.message.sign("question") and self._vote("rule") >= LIKELY and self.message.clauses[-1].ending != "if"
        ):
            return None
        wants_a_sum = self.message.sign("amount") and not self.message.sign("threshold")
        if wants_a_sum and (self._has_sums or len(self.message.numerals) > 1 or self._vote("rule") < LIKELY):
            return None  # the rule alone does not give it
        has_an_amount = any(it.frame.money for it in self.reading.account.conditions)
        if (
            has_an_amount
            and self._is_a_scenario()
            and not self.message.has("legal")
            and not isinstance(self.reading.built, Doubt)
        ):
            return None
        return self.rule(self.match.entries[0])

    def rule(self, entry: str) -> Understanding:
        household = self.reading.baseline.household if self.match.own else None
        sentence = rules.answer(entry, self.law, household, beside=self.match.beside(entry))
        state = {"rule": entry, "last": None}
        return self.reading.result(Act.STATE_RULE, state, sentence=sentence, suggestions=rules.related(entry))

    def offer(self, match: rules.Match) -> Understanding:
        nearest = tuple(map(rules.question, match.entries))
        return self.reading.result(Act.ASK_BACK, sentence=rules.offer(match), suggestions=nearest, unsure=True)

    def _any_scenario(self) -> Understanding | None:
        message, reading, account = self.message, self.reading, self.reading.account
        is_sized_up = any(it.frame.slots and not it.guessed for it in account.conditions)
        if (
            self._vote("decline") >= (SURE if is_sized_up else LIKELY)
            and message.unknown
            and not self._asks_of_the_plan
        ):
            return None
        subject = lexicon().first("why", message.text) if message.sign("amount") else None
        is_of_a_year = (
            subject in _LINES_OF_A_YEAR and not message.unknown and not any(it.subject for it in message.clauses)
        )
        if (
            is_of_a_year
            and not any(map(is_sized, account.conditions))
            and not (message.numerals and self._age() is None)
            and not message.sign("not_a_lookup")
        ) and (subject != "tax" or message.sign("subject") or self._age()):
            return self._explain(Why(subject=subject, age=self._age()))
        if account.conditions and (self._is_a_scenario() or message.supposes or is_sized_up):
            if self._is_a_scenario() and (self._vote("scenario") >= POSSIBLE or self.match.fit is rules.Fit.NONE):
                return reading.outcome()
            if (
                not isinstance(reading.built, Doubt)
                and any(map(is_sized, account.conditions))
                and (self.match.fit is rules.Fit.NONE or self._vote("rule") < LIKELY)
            ):
                why = Why(subject=subject) if subject in _LINES_OF_A_YEAR else None
                return reading.outcome(Ask(why=why), doubted=not (why and account.is_whole))
        if (
            message.has("undo", "reset", "remove", "instead")
            and len(message.unknown) <= message.has("undo", "reset")
            and not account.unplaced
        ):
            return reading.outcome()
        if (
            message.sign("verdict")
            and not message.sign("elsewhere")
            and not (self._inquires and self._vote("scenario") < LIKELY)
            and not message.clauses[-1].subject
        ):
            if any(it.has("parent", "other") for it in message.clauses[-1].tokens) or (
                message.unknown and self._vote("scenario") < UNLIKELY
            ):
                return None
            account.unread = [
                it for it in account.unread if it.clause.supposed and not it.clause.has("keep", "compared")
            ]
            return reading.outcome(doubted=bool(message.unknown) and self._vote("scenario") < POSSIBLE)
        return None

    def _anything_else(self) -> Understanding:
        message, reading, like = self.message, self.reading, self.reading.likeness
        account = reading.account
        is_alike = like.chance >= LIKELY and like.table != "supposes" and not account.unplaced
        if is_alike and not message.has("legal") and (found := self._by_likeness(like.table, like.key, like.chance)):
            return found
        if not account.conditions and reading.conditions.set_aside and not self._inquires and message.numerals:
            again = Reading(message.typed, reading.baseline, self.before, lenient=True)
            if any(it.frame.slots for it in again.account.conditions) and not isinstance(again.built, Doubt):
                return again.outcome(doubted=True)
        if (
            isinstance(reading.built, Doubt)
            and reading.built.reason is Reason.FOREIGN_MONEY
            and any(it.is_content for it in message.tokens)
        ):
            return reading.ask_back(reading.built)
        if (
            account.unplaced
            and not self._inquires
            and (not message.unknown or (message.supposes and self._vote("scenario") >= LIKELY))
        ):
            return reading.ask_back(Doubt(Reason.NO_SUBJECT))
        is_ours = (
            message.has("legal")
            or message.sign("subject")
            or sum(it.is_content for it in message.tokens) > len(message.unknown)
        )
        if (
            not message.unknown
            and not self._inquires
            and message.has("more", "opposite", "up", "down", "later", "earlier")
        ):
            return reading.ask_back(Doubt(Reason.UNCLEAR))
        if (
            self._vote("decline")
            >= (SURE if message.has("legal") or self.match.entries else LIKELY if is_ours else UNLIKELY)
            and message.unknown
        ):
            return reading.result(Act.DECLINE, unsure=True)
        if self.match.entries and self._vote("scenario") < LIKELY:
            return self.offer(self.match)
        if message.sign("seeks") and message.sign("subject"):
            return reading.ask_back(Doubt(Reason.WHICH_VALUE))
        if self._vote("scenario") >= LIKELY or message.sign("compute") or (message.supposes and not message.unknown):
            return reading.ask_back(Doubt(Reason.UNREAD if message.supposes and account.unread else Reason.UNCLEAR))
        if (
            self._vote("small_talk") >= LIKELY
            and not (message.sign("inquires") or message.sign("request"))
            and like.key in tuple(SmallTalk)
        ):
            return reading.result(Act.SMALL_TALK, small_talk=SmallTalk(like.key))
        return reading.result(Act.CANNOT if is_ours else Act.DECLINE, unsure=True)

    def _by_likeness(self, table: str, key: str, chance: float) -> Understanding | None:
        """No pattern fits, but the wording is much like some examples. Short of sure, that is put to the user."""
        reading = self.reading
        if table == "explains":
            return self._explain(Why(subject=key, age=self._age())) if chance >= SURE else None
        if key not in (*Question, *Act) or key in (Act.DECLINE,):
            return None
        if any(it.has("parent", "other", "kin") for it in self.message.clauses[-1].tokens) or (
            self.message.unknown and self.message.tokens[0].has("unknown") and self._vote("decline") >= 2 * UNLIKELY
        ):
            return None
        ask = Ask(question=Question(key)) if key in tuple(Question) else Ask(act=Act(key))
        reading.account.unread = [
            it for it in reading.account.unread if it.clause.supposed and reading.account.conditions
        ]
        is_plain = chance >= SURE and not reading.account.mentions and (key == Act.SIMULATE or not self.message.unknown)
        return reading.outcome(ask, doubted=not is_plain)
