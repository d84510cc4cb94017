"""Puts a message's phrases together into frames: one condition is often spread over several, and a list omits words."""

from collections.abc import Sequence
from itertools import pairwise

from gotgan.chat.understanding.baseline import Baseline
from gotgan.chat.understanding.drafts import PERSONAL, Draft, draft_of, ground_of, topic_by_verb, topic_of, who_in
from gotgan.chat.understanding.frames import Frame, Measure, Value
from gotgan.chat.understanding.lexicon import Topic, lexicon
from gotgan.chat.understanding.model import Doubt, Ground, Reason
from gotgan.chat.understanding.phrases import Phrase, phrases_of
from gotgan.chat.understanding.slots import is_a_time, way_in
from gotgan.chat.understanding.tokens import Message
from gotgan.language import Span

DEALS = ("sell", "buy", "downsize", "borrow", "repay", "lease", "gift", "inherit")
REPEATABLE = (*DEALS, "outflow", "inflow", "income", "care", "pay", "living", "planned")

_IN_STEPS = ("pay", "living", "income", "care", "lease", "gift")
_FOLLOWS = {  # what takes its time from the frame before it, as in 65세에 집 팔고 딸에게 2억 주면
    **dict.fromkeys(DEALS, (*DEALS, "outflow", "home_pension")),
    "retire": ("sell", "buy", "downsize", "repay", "lease", "gift", "outflow", "income", "inflow", "inherit", "borrow"),
    "back_payment": ("voluntary",),
    "voluntary": ("back_payment",),
    "outflow": ("borrow", "outflow"),
    "inflow": ("repay", "gift", "buy", "outflow"),
    "home_pension": ("repay",),
    "severance": ("repay", "gift", "buy", "outflow"),
}
OLD_AGE = 85  # from here up, "until" such an age is how long to plan for
_LARGEST_RESIZING = 4  # after 30 줄이면, a bare 50 is another step and a bare 250 the new amount


def merged(old: Frame, new: Frame, *, named: bool = False) -> Frame:
    """`new` said of the same thing as `old`. A bare quantity goes the way that the old one went."""
    slots = dict(old.slots)
    if new.slots.keys() & {"amount", "monthly", "deposit", "rate"} and old.topic not in (
        "borrow",
        "lease",
        "pension",
        "loan",
    ):
        slots = {name: it for name, it in slots.items() if name not in ("amount", "monthly", "rate")}
    if new.slots.keys() & {"end", "years", "months"}:
        slots = {name: it for name, it in slots.items() if name not in ("end", "years", "months")}
    for name, value in new.slots.items():
        slots[name] = value if value.step or value.firm else _carried(value, name, old, named)
    ways = {"up", "down", "more", "later", "earlier", "negated", "extreme", "all", "from_now", "only"}
    kept = set(old.cues) - ways if new.slots.keys() & old.slots.keys() or ways & set(new.cues) else set(old.cues)
    if new.slots:
        kept -= {"negated"}
    if new.has("at_once", "as_pension"):
        kept -= {"at_once", "as_pension"}
    cues = tuple(sorted(kept | set(new.cues)))
    return old.but(slots=slots, cues=cues, things=new.things or old.things, labels=new.labels or old.labels)


def _carried(value: Value, slot: str, old: Frame, named: bool) -> Value:
    before = old.slots.get(slot) or (old.slots.get("rate") if value.measure is Measure.WON else None)
    if value.measure is Measure.YEARS and slot == "start":
        return value.but(step=before.step if before and before.step else way_in(set(old.cues), True))
    if value.measure not in (Measure.WON, Measure.PERCENT, Measure.POINTS) or named:
        return value
    if before is None:
        is_small = (
            value.measure is not Measure.WON or value.number < 1_000_000 or old.topic not in ("living", "pay", "saving")
        )
        return value.but(step=way_in(set(old.cues), False)) if is_small and not old.money else value
    if before.measure is not value.measure and value.measure is Measure.WON and value.number < 1_000_000:
        return before.but(number=value.number / 10_000)  # after 10% 줄이면, a bare 20 is a percentage too
    return value.but(step=before.step) if value.number <= before.number * _LARGEST_RESIZING else value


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
            self._read(phrase)
        self._settle_what_waits()
        self._share()
        self._pass_sums_on()
        self._find_who()
        self._find_when()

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
        is_all = (
            len(
                [
                    it
                    for it in self.phrases
                    if any(word.quantity or word.is_content or word.has("unknown") for word in it.tokens)
                ]
            )
            == 0
        )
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
                draft.frame.topic == "outflow" and draft.guessed
            ):
                continue
            if (
                [it for it in phrase.unused_by(draft.topic) if not it.has("move")]
                or addition.unplaced
                or (_clash(draft.frame, addition.frame) and not is_retracted)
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
        self.drafts.append(_like(last, item))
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
                self.drafts.append(_like(draft, item))  # 나는 62세, | 아내는 57세에 은퇴하면
            elif not _clash(item.frame, draft.frame):
                first = _like(draft, item)
                self._merge(first, draft)
                first.is_weak, draft = draft.is_weak, first
            elif (item.frame.money or "rate" in item.frame.slots) and draft.frame.topic in REPEATABLE:
                self.drafts.append(_like(draft, item))
            else:
                self._place_backwards(phrase)
        for other in reversed(self.drafts):
            if self._is_the_same(other, draft):
                if (
                    _clash(other.frame, draft.frame)
                    and not self._retracts(other, draft.phrases[-1])
                    and not self._restates(other)
                ):
                    other.doubt = other.doubt or Doubt(Reason.CONTRADICTORY)
                if (
                    draft.frame.has("negated")
                    and (other.frame.slots or (other.topic.whole and other.phrases[-1].clause.ending == "and"))
                    and not draft.frame.has("denied")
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
            return _gives_the_size(one, other) and all(
                it.frame.has("cash_in") and old.topic == "loan" for it in between
            )
        if other.names_who and old.who != new.who and old.topic in PERSONAL:
            return False
        if old.topic not in REPEATABLE:
            return True
        differ = (
            old.things
            and new.things
            and old.things != new.things
            and old.topic != "borrow"
            and (old.slots or old.topic != "lease")
        ) or (old.labels and new.labels and old.labels != new.labels and (old.money or old.has("negated")))
        if (
            old.topic == "living"
            and old.slots.get("start") == new.slots.get("start")
            and not old.slots.keys() & {"end", "years"}
        ):
            return True
        is_another = _clash(old, new) or (old.topic == "living" and bool(old.money) and bool(new.money))
        return not differ and (not is_another or (self._retracts(one, other.phrases[-1]) and "start" not in new.slots))

    def _merge(self, draft: Draft, addition: Draft) -> None:
        frame = merged(draft.frame, addition.frame, named=bool(addition.phrases[-1].topic))
        if addition.frame.topic != frame.topic and (
            addition.frame.topic in ("gift", "care", "income", "borrow", "living", "repay") or frame.topic == "value"
        ):
            frame = frame.but(topic=addition.frame.topic if frame.topic != "planned" else "planned")
        if (start := addition.frame.slots.get("start")) and "start" in draft.frame.slots and _is_vague(start):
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

    def _share(self) -> None:
        """둘 다 gives a quantity to the frame before as well, or the frame to both spouses."""
        for draft in list(self.drafts):
            before = self.drafts[: self.drafts.index(draft)][-1:]
            for name, value in (
                before[0].frame.slots.items() if before and before[0].topic.bare == draft.topic.bare == "age" else ()
            ):
                theirs = draft.frame.slots.get(name)
                if (
                    value.measure is Measure.YEARS
                    and not value.step
                    and theirs
                    and theirs.step
                    and not before[0].frame.has("ahead", "from_now")
                ):
                    before[0].frame = before[0].frame.setting(
                        **{name: value.but(step=theirs.step)}
                    )  # 은퇴는 5년, 연금은 2년 당기면
            is_listed = (
                before
                and not before[0].frame.slots
                and (
                    before[0].tokens[-1].marked("with", "also")
                    or draft.frame.has("both")
                    or before[0].frame.has("both")
                )
                and before[0].topic.bare == draft.topic.bare
                and before[0].frame.topic not in DEALS  # the 하고 of 증여하고 is no "and" between nouns
            )
            shares = before and {before[0].frame.topic, draft.frame.topic} == {"voluntary", "back_payment"}
            if is_listed or (shares and draft.frame.has("both")):
                shared = {name: it for name, it in draft.frame.slots.items() if is_listed or name == "monthly"}
                before[0].frame = before[0].frame.but(slots=shared | before[0].frame.slots)
                way = way_in(set(before[0].frame.cues), True)
                for one in (before[0], draft) if way and not any(it.step for it in draft.frame.slots.values()) else ():
                    one.frame = one.frame.but(slots={name: it.but(step=way) for name, it in draft.frame.slots.items()})
            elif draft.frame.has("both") and draft.frame.topic in PERSONAL and draft.frame.topic != "death":
                draft.frame, draft.names_who = draft.frame.but(who="self"), True
                self.drafts.append(Draft(draft.frame.but(who="spouse"), draft.phrases, names_who=True))

    def _pass_sums_on(self) -> None:
        """3천 빌려서 차 사면 spends what was borrowed. A story may hold the one number that a condition lacks."""
        for before, draft in zip([None, *self.drafts], self.drafts, strict=False):
            frame = draft.frame
            sum_ = (
                before.frame.slots.get("amount")
                if before
                and (
                    before.frame.topic in ("borrow", "inflow", "inherit")
                    or (before.frame.topic == "value" and before.frame.has("cash_in", "sell", "account"))
                )
                else None
            )
            if (
                sum_
                and not frame.money
                and "rate" not in frame.slots
                and frame.topic in ("outflow", "repay", "gift")
                and draft.phrases[-1].clause.intends
            ) and (frame.topic == "outflow" or (not frame.has("all") and not frame.has("owned", "dwelling", "estate"))):
                draft.frame = frame.setting(amount=sum_)
                draft.guessed |= frame.topic != "repay" and not frame.has("all")
            if (
                frame.has("keep")
                and not frame.money
                and (
                    same := next(
                        (it for it in self.focus if it.topic == frame.topic and it.labels != frame.labels), None
                    )
                )
            ):
                draft.frame = frame.but(
                    slots=same.slots | frame.slots, cues=tuple(it for it in frame.cues if it != "keep")
                )  # 딸한테도 똑같이
            if frame.topic == "back_payment" and not frame.slots.keys() & {"months", "years"}:
                for phrase in [it for it in self.set_aside if not it.clause.subject]:
                    told = draft_of(phrase, draft.topic, self.baseline).frame.slots
                    if gap := {name: it for name, it in told.items() if name in ("months", "years")}:
                        draft.frame, draft.guessed = frame.setting(**gap), True
                        del self.set_aside[phrase]
                        draft.phrases.insert(0, phrase)
                        break

    def _find_who(self) -> None:
        """A phrase that names nobody is about whoever was being spoken of."""
        for draft in self.drafts:
            outlived = [it for it in self.message.tokens if it.has("spouse") and it.span > draft.tokens[-1].span]
            if (
                draft.frame.topic == "life"
                and draft.frame.has("live")
                and draft.frame.has("self")
                and outlived
                and len(self.drafts) == 1
            ):
                draft.frame = draft.frame.but(topic="death")  # 제가 78세까지 살면 집사람은
            if draft.names_who or draft.frame.topic not in PERSONAL:
                continue
            own = draft.phrases[-1]
            named = [it for it in self.phrases[: self.phrases.index(own)] if who_in(it)]
            if not named or who_in(named[-1]) != "spouse":
                continue
            last = named[-1]
            between = [it.clause for it in self.phrases[self.phrases.index(last) : self.phrases.index(own)]]
            is_chained = all(
                it is own.clause or ((it.ending == "and" or it.supposed) and not it.closes_sentence) for it in between
            )
            is_related = last.has("pension", "work", "retire", "job", "pay", "care", "leave", "earn", "income")
            if (
                is_chained
                or is_related
                or own.has("pronoun")
                or draft.frame.topic in ("voluntary", "back_payment", "care")
            ):
                draft.frame, draft.names_who = draft.frame.but(who="spouse"), True
            draft.guessed |= not is_chained and not own.has("pronoun")

    def _find_when(self) -> None:
        last: Draft | None = None
        for draft in self.drafts:
            start = draft.frame.slots.get("start")
            said = _time_of(last.frame, draft.frame) if last else None
            is_chained = last is not None and last.phrases[-1].clause.sentence == draft.phrases[0].clause.sentence
            if start and start.measure is Measure.THEN:
                if last and draft.frame.has("afterwards") and last.frame.slots.keys() & {"years", "end"}:
                    said, draft.guessed = (
                        _end_of(last.frame) or said,
                        not _end_of(last.frame) and draft.frame.topic != "living",
                    )
                said = said or next(
                    (Value(measure=Measure.RETIREMENT) for it in self.message.tokens if it.has("on_retiring")), None
                )
                said = said or next((time for it in self.focus[::-1] if (time := _time_of(it, draft.frame))), None)
                if said and said.measure is Measure.RETIREMENT and any(it.frame.has("denied") for it in self.drafts):
                    said = next((it.slots["start"] for it in self.focus if "start" in it.slots), said)
                if last and last.frame.topic == "retire" and draft.frame.topic == "retire":
                    said = None
                draft.frame = draft.frame.setting(start=said) if said else draft.frame
            elif last and said and not start:
                self._follow(draft, last, said, is_chained or any(it.has("that") for it in draft.tokens))
            elif not start and draft.frame.topic == "retire" and _is_at_once(draft):
                draft.frame, draft.guessed = draft.frame.setting(start=Value(measure=Measure.FROM_NOW)), True
            if _time_of(draft.frame, draft.frame):
                last = draft

    def _follow(self, draft: Draft, last: Draft, time: Value, is_chained: bool) -> None:
        """A frame with no time of its own, after one that has."""
        topic, leader = draft.frame.topic, last.frame.topic
        is_said = draft.frame.has("at_once_after") and not (topic == "retire" and draft.frame.slots)
        if is_said or topic in _FOLLOWS.get(leader, ()) or (topic == "retire" and leader in ("buyout", "severance")):
            draft.frame = draft.frame.setting(start=time)
            is_loose = (
                leader in ("retire", "outflow")
                and topic in ("outflow", "gift", "inflow", "inherit")
                and bool(last.frame.slots)
            )
            is_now = time.measure is Measure.FROM_NOW and not time.number
            draft.guessed |= (is_loose or not is_chained) and not is_said and not is_now
        elif topic in REPEATABLE and leader in REPEATABLE and topic not in ("living", "planned") and time.number:
            draft.guessed = True  # now, or then


def _is_at_once(draft: Draft) -> bool:
    """바로 은퇴, and not 은퇴하고 바로."""
    return any(one.has("at_once_after") and other.has("retire") for one, other in pairwise(draft.tokens))


def _end_of(frame: Frame) -> Value | None:
    """그 뒤로는"""
    start, years = frame.slots.get("start"), frame.slots.get("years")
    if start and years and start.measure in (Measure.AGE, Measure.CALENDAR_YEAR, Measure.FROM_NOW):
        return start.but(number=start.number + years.number)
    return frame.slots.get("end")


def _time_of(frame: Frame, follower: Frame) -> Value | None:
    start = frame.slots.get("start")
    if frame.topic == "retire" and follower.who == frame.who and not frame.has("negated"):
        is_work = frame.has("work") and not frame.has("retire") and not start
        return None if is_work else Value(measure=Measure.RETIREMENT)
    if frame.topic == "severance" and not start:
        return Value(measure=Measure.RETIREMENT)
    if not start or start.measure in (Measure.THEN, Measure.YEARS):
        return None
    return start.but(whose=start.whose or frame.who) if start.measure is Measure.AGE else start


def _is_vague(time: Value) -> bool:
    return time.measure is Measure.THEN or (time.measure is Measure.FROM_NOW and not time.number)


def _clash(one: Frame, other: Frame) -> bool:
    has_one_sum = one.topic not in ("lease", "borrow", "pension", "loan")
    if has_one_sum and one.money and other.money and one.money.number != other.money.number:
        return True
    for name in one.slots.keys() & other.slots.keys():
        ours, theirs = one.slots[name], other.slots[name]
        if (ours.measure, ours.number) != (theirs.measure, theirs.number) and (
            name != "start"
            or not (
                theirs.measure is Measure.THEN
                or (Measure.RETIREMENT in (ours.measure, theirs.measure) and not one.money)
            )
        ):
            return True
    return False


def _gives_the_size(one: Draft, other: Draft) -> bool:
    """The second names the money of the first: 재취업해서 | 월급 250, 딸이 결혼하는데 | 5천 보태 주면."""
    pairs = {
        "income": ("pay", "inflow"),
        "pay": ("income",),
        "care": ("outflow", "living"),
        "outflow": ("gift", "care"),
        "planned": ("gift", "outflow"),
        "downsize": ("inflow", "buy"),
        "sell": ("inflow",),
        "inherit": ("inflow",),
        "loan": ("borrow", "repay"),
        "value": ("sell", "gift", "lease"),
    }
    old, new = one.frame, other.frame
    is_open = not old.money and "rate" not in old.slots and not old.has("negated", "remove") and not _clash(old, new)
    is_open &= old.topic != "value" or (bool(old.things) and not new.things)
    return is_open and new.topic in pairs.get(old.topic, ()) and not (old.topic == "pay" and new.has("job"))


def _like(model: Draft, item: Draft) -> Draft:
    """An item of a list, which leaves out the words that the model has."""
    frame, own = model.frame, item.frame
    lent = set(frame.cues) - {
        "up",
        "down",
        "more",
        "later",
        "earlier",
        "negated",
        "self",
        "spouse",
        "for_life",
        "apiece",
    }
    lent -= {"child", "grandchild", "parent", "kin"} if own.labels else set()
    item.frame = own.but(things=own.things or frame.things, labels=own.labels or frame.labels).cued(*lent)
    if not item.names_who:
        item.frame = item.frame.but(who=frame.who)
    item.is_weak = True
    return item
