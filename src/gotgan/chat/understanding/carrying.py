"""What one condition leaves unsaid and takes from its neighbours: a quantity, a sum, whose it is, and when."""

from itertools import pairwise
from typing import TYPE_CHECKING

from gotgan.chat.understanding.drafts import PERSONAL, Draft, draft_of, who_in
from gotgan.chat.understanding.frames import Frame, Measure, Value
from gotgan.chat.understanding.lexicon import lexicon
from gotgan.chat.understanding.merging import DEALS, REPEATABLE
from gotgan.chat.understanding.slots import way_in

if TYPE_CHECKING:
    from gotgan.chat.understanding.joining import Conditions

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
_UNEARNED = ("allowance", "benefit", "untaxed", "rent", "let", "other_pension", "child", "kin", "parent")


def carry_over(told: "Conditions") -> None:
    for step in (
        _date_a_purchase,
        _end_a_new_job,
        _date_by_a_reason,
        _share,
        _pass_sums_on,
        _find_who,
        _find_who_dies,
        _find_when,
    ):
        step(told)
    _doubt_the_undated(told)


def _doubt_the_undated(told: "Conditions") -> None:
    """Beside a condition that lies ahead, an event with no time may as well be then as now."""
    starts = ((it, it.frame.slots.get("start")) for it in told.drafts if it.frame.topic in (*REPEATABLE, "retire"))
    ahead = [it for it, start in starts if start and (start.number or start.measure is Measure.RETIREMENT)]
    ahead = [it for it in ahead if not any(word.marked("until") for word in it.tokens) or it.frame.topic != "retire"]
    for draft in told.drafts if ahead else ():
        is_an_event = draft.frame.topic in REPEATABLE and draft.frame.topic not in ("living", "planned", "income")
        draft.guessed |= is_an_event and "start" not in draft.frame.slots and bool(draft.frame.slots)


def _date_a_purchase(told: "Conditions") -> None:
    """In "buy a flat in 2028 with a mortgage", the year falls to the loan."""
    for one, other in pairwise(it for it in told.drafts if it.frame.slots):
        is_one_deal = (one.frame.topic, other.frame.topic) == ("buy", "borrow")
        is_one_deal &= one.phrases[-1].clause is other.phrases[0].clause
        if is_one_deal and "start" not in one.frame.slots and (start := other.frame.slots.get("start")):
            one.frame = one.frame.setting(start=start)


def _end_a_new_job(told: "Conditions") -> None:
    """In 경비로 월 190 받으며 70까지 일하면, the age ends that job and not the present one."""
    for job, work in list(pairwise(told.drafts)):
        until = work.frame.slots.get("start")
        is_work = work.frame.topic == "retire" and not work.frame.has("retire") and not work.names_who
        is_earned = job.frame.has("job") or (job.frame.money and not job.frame.has(*_UNEARNED))
        is_open = job.frame.topic == "income" and is_earned and not job.frame.slots.keys() & {"end", "years"}
        if until and is_work and is_open and any(it.marked("until") for it in work.tokens):
            job.frame, job.guessed = job.frame.setting(end=until), True
            job.phrases += work.phrases
            told.drafts.remove(work)
        elif is_open and job.frame.money and work.frame.topic == "retire" and job.frame.who == work.frame.who:
            job.guessed |= "start" not in job.frame.slots  # in 월 200 벌면서 3년 더 일하면, it may be that work's pay


def _date_by_a_reason(told: "Conditions") -> None:
    """In 80세부터는 여행도 못 다닐 테니 생활비를 낮추면, the age falls to what will not be done."""
    for one, other in list(pairwise(told.drafts)):
        start = one.frame.slots.get("start")
        is_a_reason = one.frame.topic in ("outflow", "value") and one.frame.has("negated", "remove")
        is_a_reason |= one.frame.topic == "retire" and not one.frame.has("retire") and _only_explains(one)
        if start and is_a_reason and not one.frame.money and other.frame.money and "start" not in other.frame.slots:
            other.frame, other.guessed = other.frame.setting(start=start), True
            other.phrases[:0] = one.phrases
            told.drafts.remove(one)


def _only_explains(draft: Draft) -> bool:
    """내년부터 근무가 줄어서"""
    return draft.phrases[-1].clause.ending in ("because", "stop") and any(it.marked("since") for it in draft.tokens)


def _share(told: "Conditions") -> None:
    """둘 다 gives a quantity to the frame before as well, or the frame to both spouses."""
    for draft in list(told.drafts):
        before = told.drafts[: told.drafts.index(draft)][-1:]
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
            and (before[0].tokens[-1].marked("with", "also") or draft.frame.has("both") or before[0].frame.has("both"))
            and before[0].topic.bare == draft.topic.bare
            and before[0].frame.topic not in DEALS  # the 하고 of 증여하고 is no "and" between nouns
        )
        shares = before and {before[0].frame.topic, draft.frame.topic} == {"voluntary", "back_payment"}
        named = [
            it
            for it in draft.tokens
            if it.has("self", "spouse") and (it.marked("also", "with") or it.text[-1] in "도랑")
        ]
        are_both = len({it.has("self") for it in named}) > 1  # 집사람도 나도
        if is_listed or (shares and draft.frame.has("both")):
            shared = {name: it for name, it in draft.frame.slots.items() if is_listed or name == "monthly"}
            before[0].frame = before[0].frame.but(slots=shared | before[0].frame.slots)
            way = way_in(set(before[0].frame.cues), True)
            for one in (before[0], draft) if way and not any(it.step for it in draft.frame.slots.values()) else ():
                one.frame = one.frame.but(slots={name: it.but(step=way) for name, it in draft.frame.slots.items()})
        elif (draft.frame.has("both") or are_both) and draft.frame.topic in PERSONAL and draft.frame.topic != "death":
            draft.frame, draft.names_who = draft.frame.but(who="self"), True
            told.drafts.append(Draft(draft.frame.but(who="spouse"), draft.phrases, names_who=True))


def _pass_sums_on(told: "Conditions") -> None:
    """3천 빌려서 차 사면 spends what was borrowed. A story may hold the one number that a condition lacks."""
    for before, draft in zip([None, *told.drafts], told.drafts, strict=False):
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
            and (same := next((it for it in told.focus if it.topic == frame.topic and it.labels != frame.labels), None))
        ):
            draft.frame = frame.but(
                slots=same.slots | frame.slots, cues=tuple(it for it in frame.cues if it != "keep")
            )  # 딸한테도 똑같이
        loans = [word.text for it in told.set_aside for word in it.tokens if word.has("loan", "owed")]
        if frame.topic == "repay" and not frame.things and len(loans) == 1:
            draft.frame = draft.frame.but(things=tuple(loans))  # 주담대 9천 남은 것 중에 3천을 갚으면
        if frame.topic == "back_payment" and not frame.slots.keys() & {"months", "years"}:
            for phrase in [it for it in told.set_aside if not it.clause.subject]:
                slots = draft_of(phrase, draft.topic, told.baseline).frame.slots
                if gap := {name: it for name, it in slots.items() if name in ("months", "years")}:
                    draft.frame, draft.guessed = frame.setting(**gap), True
                    del told.set_aside[phrase]
                    draft.phrases.insert(0, phrase)
                    break


def _find_who(told: "Conditions") -> None:
    """A phrase that names nobody is about whoever was being spoken of."""
    for draft in told.drafts:
        outlived = [it for it in told.message.tokens if it.has("spouse") and it.span > draft.tokens[-1].span]
        if (
            draft.frame.topic == "life"
            and draft.frame.has("live")
            and draft.frame.has("self")
            and outlived
            and len(told.drafts) == 1
        ):
            draft.frame = draft.frame.but(topic="death")  # 제가 78세까지 살면 집사람은
        if draft.names_who or draft.frame.topic not in PERSONAL:
            continue
        own = draft.phrases[-1]
        named = [it for it in told.phrases[: told.phrases.index(own)] if who_in(it)]
        if not named or who_in(named[-1]) != "spouse":
            continue
        last = named[-1]
        between = [it.clause for it in told.phrases[told.phrases.index(last) : told.phrases.index(own)]]
        is_chained = all(
            it is own.clause or ((it.ending == "and" or it.supposed) and not it.closes_sentence) for it in between
        )
        is_related = last.has("pension", "work", "retire", "job", "pay", "care", "leave", "earn", "income")
        if is_chained or is_related or own.has("pronoun") or draft.frame.topic in ("voluntary", "back_payment", "care"):
            draft.frame, draft.names_who = draft.frame.but(who="spouse"), True
        draft.guessed |= not is_chained and not own.has("pronoun")


def _find_who_dies(told: "Conditions") -> None:
    """In 내가 죽으면 집사람 혼자, it is whoever was named before the verb."""
    for draft in (it for it in told.drafts if it.frame.topic == "death" and not it.frame.has("both")):
        verb = next((it for it in draft.tokens if it.has("die") and not it.text.startswith(("혼자", "홀로"))), None)
        named = [it for it in draft.tokens if verb and it.has("self", "spouse") and it.span < verb.span]
        if named and not named[-1].has(draft.frame.who):
            draft.frame, draft.guessed = draft.frame.but(who="self" if named[-1].has("self") else "spouse"), True
            if start := draft.frame.slots.get("start"):
                draft.frame = draft.frame.setting(start=start.but(whose=None))


def _find_when(told: "Conditions") -> None:
    last: Draft | None = None
    for draft in told.drafts:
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
                (Value(measure=Measure.RETIREMENT) for it in told.message.tokens if it.has("on_retiring")), None
            )
            said = said or next((time for it in told.focus[::-1] if (time := _time_of(it, draft.frame))), None)
            if said and said.measure is Measure.RETIREMENT and any(it.frame.has("denied") for it in told.drafts):
                said = next((it.slots["start"] for it in told.focus if "start" in it.slots), said)
            if last and last.frame.topic == "retire" and draft.frame.topic == "retire":
                said = None
            draft.frame = draft.frame.setting(start=said) if said else draft.frame
        elif not start and draft.frame.topic in _FOLLOWS["severance"] and _is_paid_by_the_severance(draft, told):
            draft.frame, draft.guessed = draft.frame.setting(start=Value(measure=Measure.RETIREMENT)), True
        elif last and said and not start:
            _follow(draft, last, said, is_chained or any(it.has("that") for it in draft.tokens))
        elif not start and draft.frame.topic in _FOLLOWS["severance"] and _awaits_the_severance(told):
            draft.frame, draft.guessed = draft.frame.setting(start=Value(measure=Measure.RETIREMENT)), True
        elif not start and draft.frame.topic in _FOLLOWS["inflow"] and (earlier := _when_that_came(draft, told)):
            draft.frame, draft.guessed = draft.frame.setting(start=earlier), True
        elif not start and draft.frame.topic == "retire" and _is_at_once(draft):
            draft.frame, draft.guessed = draft.frame.setting(start=Value(measure=Measure.FROM_NOW)), True
        if draft.frame.topic in REPEATABLE and "start" not in draft.frame.slots and not told.focus:
            said_when = (it.clause.span.of(told.message.text) for it in draft.phrases)
            draft.guessed |= any(lexicon().find("signs", "some_day", it) for it in said_when)  # which is not now
        if _time_of(draft.frame, draft.frame):
            last = draft


def _follow(draft: Draft, last: Draft, time: Value, is_chained: bool) -> None:
    """A frame with no time of its own, after one that has."""
    topic, leader = draft.frame.topic, last.frame.topic
    is_said = draft.frame.has("at_once_after") and not (topic == "retire" and draft.frame.slots)
    is_said |= (
        (topic, leader) in (("pay", "retire"), ("pay", "inflow"))
        and draft.frame.has("work")
        and time.measure is Measure.RETIREMENT
    )
    if is_said or topic in _FOLLOWS.get(leader, ()) or (topic == "retire" and leader in ("buyout", "severance")):
        draft.frame = draft.frame.setting(start=time)
        is_loose = (
            leader in ("retire", "outflow")
            and topic in ("outflow", "gift", "inflow", "inherit")
            and bool(last.frame.slots)
        )
        is_now = time.measure is Measure.FROM_NOW and not time.number
        draft.guessed |= (is_loose or not is_chained) and not is_said and not is_now
    elif topic in REPEATABLE and leader in REPEATABLE and topic not in ("living", "planned"):
        is_ahead = bool(time.number) or time.measure is Measure.RETIREMENT
        draft.guessed |= is_ahead  # now, or then
        if is_ahead and is_chained and topic != "pay" and (draft.frame.slots or draft.topic.whole):
            draft.frame = draft.frame.setting(start=time)


def _when_that_came(draft: Draft, told: "Conditions") -> Value | None:
    """그 돈으로, of a sale or a windfall in an earlier message."""
    sources = [it for it in told.focus if it.topic in ("sell", "downsize", "inflow", "inherit", "borrow")]
    return _time_of(sources[-1], draft.frame) if sources and told.message.sign("that_money") else None


def _is_paid_by_the_severance(draft: Draft, told: "Conditions") -> bool:
    is_dated_by_it = any(it.frame.topic in ("retire", "severance", "buyout") for it in told.drafts)
    return draft.frame.has("severance") and _awaits_the_severance(told) and not is_dated_by_it


def _awaits_the_severance(told: "Conditions") -> bool:
    """퇴직금으로 대출 갚으면"""
    return told.baseline.is_working() and any(it.has("severance") and it.marked("means") for it in told.message.tokens)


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
