"""Puts a message's phrases together into frames: one condition is often spread over several, and a list omits words."""

from collections.abc import Sequence

from gotgan.chat.understanding.baseline import Baseline
from gotgan.chat.understanding.carrying import carry_over
from gotgan.chat.understanding.drafts import PERSONAL, Draft, draft_of
from gotgan.chat.understanding.frames import Frame, Measure
from gotgan.chat.understanding.lexicon import Topic, lexicon
from gotgan.chat.understanding.merging import DEALS, REPEATABLE, clash, gives_the_size, is_vague, like, merged
from gotgan.chat.understanding.model import Doubt, Ground, Reason
from gotgan.chat.understanding.phrases import Phrase, only_asks_how_it_goes, phrases_of
from gotgan.chat.understanding.slots import is_a_time
from gotgan.chat.understanding.tokens import Message
from gotgan.chat.understanding.topics import ground_of, topic_by_verb, topic_of
from gotgan.language import Span

_IN_STEPS = ("pay", "living", "income", "care", "lease", "gift")
OLD_AGE = 85  # from here up, "until" such an age is how long to plan for


class Conditions:
    """The frames of one message. Every phrase ends in a draft, is set aside, or is left loose."""

    def __init__(
        self, message: Message, baseline: Baseline, focus: Sequence[Frame], asked: Sequence[Span], lenient: bool = False
    ) -> None:
        """`lenient` takes what sounds like the past or the present for a condition too."""
        self.lenient, self.asked = lenient, asked
        self.message, self.baseline, self.focus = message, baseline, focus
        self.drafts: list[Draft] = []
        self.set_aside: dict[Phrase, Ground] = {}
        self.loose: list[Phrase] = []  # with a quantity or a verb that nothing took
        self._waiting: list[Phrase] = []
        self.phrases = [phrase for clause in message.clauses for phrase in phrases_of(clause, asked)]
        for phrase in self.phrases:
            if not only_asks_how_it_goes(phrase, message):
                self._read(phrase)
        self._settle_what_waits()
        carry_over(self)

    def _read(self, phrase: Phrase) -> None:
        topic = topic_of(phrase, self.baseline)
        if topic and topic.name in ("value", "loan"):
            topic = self._part_of_a_deal(phrase, topic)
        elif topic and topic.name == "return" and phrase.has("interest") and self._last("borrow", "loan"):
            topic = lexicon().topics["borrow"]
        elif topic and topic.name == "income" and phrase.has("income") and self._last("voluntary", "back_payment"):
            topic = None
        by_verb = None if topic else topic_by_verb(phrase)
        ground = ground_of(phrase, topic or by_verb)
        if ground and (not self.lenient or ground is Ground.SOMEONE_ELSE or "long_ago" in phrase.clause.moods):
            if topic or ground is not Ground.BACKGROUND or not self._completes(phrase):
                self.set_aside[phrase] = ground
        elif topic:
            self._add(draft_of(phrase, topic, self.baseline))
        elif phrase.quantities or phrase.has("then", "on_retiring") or by_verb:
            self._read_without_a_noun(phrase, by_verb)
        elif not self.drafts and self.focus and self._only_moves(phrase):
            draft = draft_of(phrase, lexicon().topics[self.focus[-1].topic], self.baseline)
            draft.is_weak = draft.completes = True
            draft.doubt = (
                None if phrase.has("negated", "opposite") or self.message.has("retract") else Doubt(Reason.MISSING)
            )
            self.drafts.append(draft)
        elif self.drafts and self._only_adds_a_way(phrase):
            self._merge(self.drafts[-1], draft_of(phrase, self.drafts[-1].topic, self.baseline))

    def date_the_sum_sought(self) -> None:
        """In 3년 뒤 결혼에 얼마까지 보태도 돼, the cost has a time and no amount."""
        undated = [it for it in self.drafts if it.frame.topic in ("outflow", "gift", "planned") and not it.frame.money]
        phrases = [*(phrase for it in undated for phrase in it.phrases), *self.loose]
        dated = [draft_of(it, lexicon().topics["spare"], self.baseline) for it in phrases]
        self.drafts = [it for it in self.drafts if it not in undated] + [it for it in dated if it.frame.slots][:1]

    def _last(self, *topics: str) -> bool:
        return bool(self.drafts) and self.drafts[-1].frame.topic in topics

    def _part_of_a_deal(self, phrase: Phrase, topic: Topic) -> Topic:
        """집값 6억에 대출 3억 gives the terms of a purchase, if one is being spoken of."""
        about = {it.frame.topic for it in self.drafts} | {it.topic for it in self.focus}
        buys = "buy" in about or self.message.has("buy")
        buys |= self.message.has("borrow") and topic.name == "value" and any(it.marked("worth") for it in phrase.tokens)
        if not phrase.quantities or (phrase.has("up", "down") and not about & {"buy", "borrow", "sell"}):
            return topic
        if topic.name == "loan":
            return lexicon().topics["borrow"] if buys or "borrow" in about else topic
        if phrase.has("price", "dwelling", "estate", "owned") and (buys or "sell" in about):
            is_new = (buys and not phrase.has("owned")) or any(it.marked("worth") for it in phrase.quantities)
            return lexicon().topics["buy" if is_new else "sell"]
        return topic

    def _only_moves(self, phrase: Phrase) -> bool:
        """After a what-if: 안 하면? 반대로는? 조금 더"""
        is_all = not any(it.quantity or it.is_content or it.has("unknown") for one in self.phrases for it in one.tokens)
        return is_all and phrase.has("negated", "opposite", "more", "up", "down", "later", "earlier")

    def _only_adds_a_way(self, phrase: Phrase) -> bool:
        """저축을 생각해 봤는데 | 좀 늘리면"""
        last = self.drafts[-1]
        adds = phrase.has(
            "up", "down", "later", "earlier", "remove", "undo", "at_once", "as_pension", "least", "vacancy"
        )
        return adds and phrase.clause.intends and not last.frame.slots and not phrase.has("unknown")

    def _read_without_a_noun(self, phrase: Phrase, by_verb: Topic | None) -> None:
        only_dates = all(
            it.quantity is None or not it.is_numeral or it.marked("at", "since", "from_now") for it in phrase.quantities
        )
        only_dates &= all(is_a_time(it, None) for it in phrase.quantities)
        if only_dates and not by_verb and phrase is not self.phrases[-1] and not phrase.clause.supposed:
            self._waiting.append(phrase)
        elif self._completes(phrase) or self._continues_a_list(phrase):
            return
        elif (
            by_verb
            and not self._follows_up(phrase, by_verb)
            and not (by_verb.name in ("inflow", "income") and not phrase.clause.intends and self.set_aside)
        ):
            draft = draft_of(phrase, by_verb, self.baseline)
            draft.is_weak = True
            draft.guessed |= not any(it.is_content for it in phrase.tokens) and not phrase.has("total")
            self._add(draft)
        else:
            self._waiting.append(phrase)

    def _follows_up(self, phrase: Phrase, by_verb: Topic) -> bool:
        """After 아들한테 1억 주면, "5천만 주면?" is about the same gift."""
        if self.drafts or not self.focus or (self.message.has("further") and by_verb.name != self.focus[-1].topic):
            return False
        return not phrase.unused_by(lexicon().topics[self.focus[-1].topic]) and not phrase.has("unknown")

    def _completes(self, phrase: Phrase) -> bool:
        """요양원에 들어가면 | 월 150 드는데"""
        for draft in self.drafts[:-3:-1]:
            if draft.frame.has("negated") and draft.phrases[-1].clause.narrates and not draft.frame.slots:
                continue
            addition = draft_of(phrase, draft.topic, self.baseline)
            is_retracted = self._retracts(draft, phrase)
            if phrase.has("goes_out", "depart") and draft.frame.topic in ("buyout", "severance", "inflow"):
                continue
            if (draft.frame.topic == "home_pension" and phrase.has("live")) or (
                draft.frame.topic == "outflow" and draft.guessed and not phrase.has("spend")
            ):
                continue
            if (
                [it for it in phrase.unused_by(draft.topic) if not it.has("move")]
                or addition.unplaced
                or (clash(draft.frame, addition.frame) and not is_retracted)
            ):
                continue
            if draft is self.drafts[-1] or not addition.frame.money or not draft.frame.money:
                self._merge(draft, addition)
                return True
        return False

    def _retracts(self, draft: Draft, phrase: Phrase) -> bool:
        first, last = draft.tokens[-1].span, phrase.tokens[-1].span
        if draft.phrases[-1].clause.ending == "withdrawn":
            return True
        if (
            draft.phrases[-1].clause.ending == "but"
            and draft.frame.topic not in DEALS
            and phrase.quantities
            and not any(it.marked("since", "at") for it in phrase.quantities)
        ):
            return draft.frame.topic not in REPEATABLE or draft.frame.topic == "living"
        return (draft.frame.has("negated") and draft.frame.topic != "income") or any(
            it.has("retract") and first <= it.span <= last for it in self.message.tokens
        )

    def _continues_a_list(self, phrase: Phrase) -> bool:
        """75세부터 생활비 320, | 85세부터는 260"""
        if not self._last(*REPEATABLE, *PERSONAL):
            return False
        last = self.drafts[-1]
        item = draft_of(phrase, last.topic, self.baseline)
        has_a_verb = any(it.is_content for it in phrase.tokens)
        is_set_apart = (
            "start" in item.frame.slots or item.frame.labels or item.frame.who != last.frame.who or item.names_who
        )
        sized = {"amount", "monthly", "deposit", "rate"}
        is_alike = bool(item.frame.slots.keys() & sized) == bool(last.frame.slots.keys() & sized)
        is_set_apart = is_set_apart if last.frame.topic in REPEATABLE else item.names_who
        if item.unplaced or phrase.unused_by(last.topic) or not (is_set_apart and is_alike):
            return False
        if has_a_verb and (
            last.frame.topic not in _IN_STEPS or ("monthly" in last.frame.slots) != ("monthly" in item.frame.slots)
        ):
            return False
        self.drafts.append(like(last, item))
        return True

    def _add(self, draft: Draft) -> None:
        earlier, self._waiting = self._waiting, []
        for phrase in earlier:
            item = draft_of(phrase, draft.topic, self.baseline)
            is_far = draft.phrases[0].clause.sentence > phrase.clause.sentence + 1
            if (
                item.unplaced
                or is_far
                or any(it.is_content and not it.has("upheaval", "move") for it in phrase.unused_by(draft.topic))
            ):
                self._place_backwards(phrase)
            elif (
                item.names_who
                and item.frame.who != draft.frame.who
                and item.frame.slots.keys() == draft.frame.slots.keys()
            ):
                self.drafts.append(like(draft, item))  # 나는 62세, | 아내는 57세에 은퇴하면
            elif not clash(item.frame, draft.frame):
                first = like(draft, item)
                self._merge(first, draft)
                first.is_weak, draft = draft.is_weak, first
            elif (item.frame.money or "rate" in item.frame.slots) and draft.frame.topic in REPEATABLE:
                self.drafts.append(like(draft, item))
            else:
                self._place_backwards(phrase)
        for other in reversed(self.drafts):
            if self._is_the_same(other, draft):
                if (
                    clash(other.frame, draft.frame)
                    and not self._retracts(other, draft.phrases[-1])
                    and not self._restates(other)
                ):
                    other.doubt = other.doubt or Doubt(Reason.CONTRADICTORY)
                if (
                    draft.frame.has("negated")
                    and (other.frame.slots or (other.topic.whole and other.phrases[-1].clause.ending == "and"))
                    and not draft.frame.has("denied")
                    and not (other.frame.has("jeonse") and draft.frame.has("rent"))
                ):
                    other.doubt = Doubt(Reason.CONTRADICTORY)
                self._merge(other, draft)
                return
        if self._last("gift") and draft.frame.topic == "gift" and not draft.frame.labels:
            draft.frame = draft.frame.but(labels=self.drafts[-1].frame.labels)
        self.drafts.append(draft)

    def _restates(self, draft: Draft) -> bool:
        """원래 65세 은퇴인데 | 63세로 당기면"""
        return draft.phrases[-1].clause.ending == "but" or draft.phrases[-1].clause.narrates

    def _is_the_same(self, one: Draft, other: Draft) -> bool:
        old, new = one.frame, other.frame
        if old.topic != new.topic:
            between = self.drafts[self.drafts.index(one) + 1 :]  # 신용대출 | 예금 깨서 | 갚으면
            return gives_the_size(one, other) and all(it.frame.has("cash_in") and old.topic == "loan" for it in between)
        if other.names_who and old.who != new.who and old.topic in PERSONAL:
            return False
        if old.topic == "retire" and not old.slots and self._last("income") and not new.has("retire"):
            return False  # 정년 채우고 | 경비로 월 190 받으며 | 70까지 일하면
        if old.topic not in REPEATABLE:
            return True
        differ = (
            old.things
            and new.things
            and old.things != new.things
            and old.topic != "borrow"
            and (old.slots or old.topic != "lease")
        ) or (
            old.labels and new.labels and old.labels != new.labels and (old.money or old.things or old.has("negated"))
        )
        if (
            old.topic == "living"
            and old.slots.get("start") == new.slots.get("start")
            and not old.slots.keys() & {"end", "years"}
        ):
            return True
        is_another = clash(old, new) or (old.topic == "living" and bool(old.money) and bool(new.money))
        return not differ and (not is_another or (self._retracts(one, other.phrases[-1]) and "start" not in new.slots))

    def _merge(self, draft: Draft, addition: Draft) -> None:
        frame = merged(draft.frame, addition.frame, named=bool(addition.phrases[-1].topic))
        if addition.frame.topic != frame.topic and (
            addition.frame.topic in ("gift", "care", "income", "borrow", "living", "repay") or frame.topic == "value"
        ):
            frame = frame.but(topic=addition.frame.topic if frame.topic != "planned" else "planned")
        if (draft.frame.topic, addition.frame.topic) == ("loan", "repay"):  # 카드론하고 | 주담대 갚으면
            frame = frame.but(things=(*draft.frame.things, *addition.frame.things))
        if (start := addition.frame.slots.get("start")) and "start" in draft.frame.slots and is_vague(start):
            frame = frame.setting(start=draft.frame.slots["start"])
        draft.frame = frame.but(who=addition.frame.who) if addition.names_who else frame
        draft.phrases += addition.phrases
        draft.unplaced += addition.unplaced
        draft.doubt = draft.doubt or addition.doubt
        draft.names_who |= addition.names_who

    def _place_backwards(self, phrase: Phrase) -> None:
        if not self._completes(phrase):
            self.loose.append(phrase)

    def _settle_what_waits(self) -> None:
        for phrase in self._waiting:
            if self._completes(phrase) or self._takes_a_topic_from_the_story(phrase):
                continue
            for frame in reversed(self.focus):
                topic = lexicon().topics[frame.topic]
                draft = draft_of(phrase, topic, self.baseline)
                if (
                    not draft.unplaced
                    and not phrase.unused_by(topic)
                    and (not self.drafts or draft.frame.money)
                    and self._suits(frame, draft)
                ):
                    draft.is_weak = True
                    self.drafts.append(draft)
                    break
            else:
                if not self._is_a_horizon(phrase):
                    self.loose.append(phrase)

    def _takes_a_topic_from_the_story(self, phrase: Phrase) -> bool:
        """친구는 500 쓴다던데 | 나는 260이면"""
        told = [it for it in self.set_aside if it.tokens[0].span < phrase.tokens[0].span and it.quantities]
        if not phrase.clause.intends and not phrase.has("self", "adopt"):
            if told and phrase is not self.phrases[-1]:
                self.set_aside[phrase] = self.set_aside[told[-1]]  # the story goes on
            return phrase in self.set_aside
        for story in reversed(told):
            topic = topic_of(story, self.baseline) or topic_by_verb(story)
            topic = lexicon().topics["life"] if topic and topic.name == "death" else topic
            draft = topic and draft_of(phrase, topic, self.baseline)
            if draft and not draft.unplaced and not phrase.unused_by(topic):
                draft.frame = draft.frame.but(things=draft_of(story, draft.topic, self.baseline).frame.things)
                self.drafts.append(draft)
                return True
        return False

    def _is_a_horizon(self, phrase: Phrase) -> bool:
        """100세까지로"""
        draft = draft_of(phrase, lexicon().topics["life"], self.baseline)
        age = draft.frame.slots.get("start")
        if (
            draft.unplaced
            or not age
            or age.measure is not Measure.AGE
            or age.number < OLD_AGE
            or phrase.unused_by(draft.topic)
        ):
            return False
        draft.guessed = not any(it.marked("until") for it in phrase.quantities) and not phrase.has("self")
        self.drafts.append(draft)
        return True

    def _suits(self, frame: Frame, draft: Draft) -> bool:
        """Of several conditions, a bare quantity is about the last that has one like it."""

        def has_one(it: Frame) -> bool:
            return any(
                it.slots[name].measure is value.measure for name, value in draft.frame.slots.items() if name in it.slots
            )

        if (
            any(it.measure is Measure.YEARS for it in draft.frame.slots.values())
            and "years" in draft.frame.slots
            and not has_one(frame)
        ):
            return not any(it.measure is Measure.YEARS for other in self.focus for it in other.slots.values())
        return has_one(frame) or (frame is self.focus[-1] and not frame.slots) or not any(map(has_one, self.focus))
