"""Lays a message's frames over those of the conversation: adding, replacing, resizing or taking back."""

from gotgan.chat.understanding.building.scenario import field_of
from gotgan.chat.understanding.drafts import PERSONAL, Draft
from gotgan.chat.understanding.frames import Frame, Measure, Value
from gotgan.chat.understanding.lexicon import lexicon
from gotgan.chat.understanding.merging import DEALS, REPEATABLE, merged
from gotgan.chat.understanding.model import Sketch
from gotgan.chat.understanding.slots import LARGEST_MONTHLY, way_in
from gotgan.chat.understanding.tokens import Message
from gotgan.chat.understanding.topics import FAMILY
from gotgan.retirement.changes import NO_CHANGES, Changes

_NEGATION_IS_A_VALUE = ("saving", "pension_account", "return", "inflation", "allocation", "planned", "pay")
_EVENT_KINDS = {
    "outflow": ("sum", "cost"),
    "inflow": ("sum",),
    "lease": ("let", "rent"),
    "voluntary": ("voluntary_pension",),
    "living": ("living_cost",),
}
_SUMS = ("inflow", "outflow", "inherit", "gift", "downsize")


def laid_over(sketch: Sketch, drafts: list[Draft], message: Message) -> Sketch:
    if message.has("reset") or (
        message.has("undo") and not any(it.frame.has("undo") and not it.frame.slots for it in drafts)
    ):
        sketch = Sketch()
    frames, given = list(sketch.frames), sketch.given
    only_resizes = bool(drafts) and all(it.is_weak and not any(word.is_content for word in it.tokens) for it in drafts)
    if (message.has("instead") and not only_resizes) or _takes_back_the_last(message, drafts):
        frames = [it for it in frames if it not in sketch.in_focus]
    standing, touched, given_up = list(frames), list[Frame](), None
    for draft in drafts:
        new = draft.frame
        old = _spoken_of(draft, [it for it in standing if it in frames], sketch, message)
        if is_taken_back(new, old is not None):
            frames = [it for it in frames if it is not old]
            given, given_up = _without(given, new), old
            continue
        if old:
            new = _revised(old, draft, message)
            frames[frames.index(old)] = new
            frames = [_moved_with(it, old, new) if it in sketch.in_focus and it is not new else it for it in frames]
        elif new.has("keep") and not new.slots:
            continue
        else:
            if message.has("afresh", "retract") and not message.has("further") and new.topic in _SUMS:
                frames = [it for it in frames if not (it in sketch.in_focus and it.topic in _SUMS)]
            new = _counted_from(given, new) if message.has("further") else new
            new = _in_place_of(given_up, new) if given_up else new
            frames.append(new)
        touched.append(new)
    if touched and all(it.topic in DEALS for it in touched):  # the rest of the deal stays in focus
        touched = [
            it
            for it in frames
            if it.topic in DEALS
            and it not in touched
            and it.topic in {one.topic for one in sketch.in_focus}
            and any(draft.is_weak for draft in drafts)
        ] + touched
    touched = [it for it in touched or sketch.in_focus or frames[-1:] if it in frames]
    return Sketch(given=given, frames=tuple(frames), focus=tuple(map(frames.index, touched)))


def _in_place_of(old: Frame, new: Frame) -> Frame:
    """팔지 말고 세 놓으면 is of the same property, at the same time."""
    if old.topic not in DEALS or new.topic not in DEALS:
        return new
    if not new.things and old.topic != "repay" and (new.has("let") or (new.topic == "gift" and not new.money)):
        new = new.but(things=old.things).cued(*filter(old.has, ("dwelling", "estate", "owned")))
    return new.setting(start=old.slots["start"]) if "start" in old.slots and "start" not in new.slots else new


def _moved_with(frame: Frame, old: Frame, new: Frame) -> Frame:
    """The sale and the purchase of one move keep one date."""
    own, was, now = (it.slots.get("start") for it in (frame, old, new))
    is_tied = frame.topic in DEALS and old.topic in DEALS and (own and own.number) == (was and was.number)
    return frame.setting(start=now) if is_tied and now and now != was else frame


def is_taken_back(frame: Frame, is_standing: bool) -> bool:
    """A "not" removes a condition, except where nothing is itself a value: no saving, no rent, no pension."""
    if frame.topic == "planned" and not (frame.has("undo") or (is_standing and frame.has("remove"))):
        return False
    if frame.has("undo", "remove") and not frame.slots:
        return True
    if frame.topic == "inflation" and frame.has("prices") and not frame.slots and not frame.has("denied"):
        return False
    if not frame.has("negated") or (frame.topic in _NEGATION_IS_A_VALUE and not frame.has("up", "down", "denied")):
        return False
    if frame.topic in ("pension", "severance", "lease", "home_pension") and not frame.has(
        "earlier", "later", "up", "down", "denied"
    ):
        return is_standing and frame.topic == "home_pension"
    return True


def _takes_back_the_last(message: Message, drafts: list[Draft]) -> bool:
    """그거는 빼고"""
    taken = {token for draft in drafts for token in draft.tokens}
    return any(it.has("remove") and it not in taken for it in message.tokens)


def _spoken_of(draft: Draft, frames: list[Frame], sketch: Sketch, message: Message) -> Frame | None:
    new = draft.frame
    alike = [
        it
        for it in frames
        if it.topic == new.topic or {it.topic, new.topic} in ({"buy", "downsize"}, {"pay", "income"})
    ]
    if new.topic in PERSONAL and (draft.names_who or not draft.is_weak):
        corrects_who = new.has("corrected") or (message.has("retract") and draft.names_who)
        alike = [it for it in alike if it.who == new.who or corrects_who]
    is_for_another = any(
        it.has(*FAMILY) and (it.marked("also") or message.text.startswith("도요", it.span.end)) for it in message.tokens
    )
    if is_for_another and new.topic in _SUMS and not new.has("corrected"):
        return None  # 둘째도
    alike.sort(key=lambda it: it in sketch.in_focus)
    if new.topic not in REPEATABLE or (new.topic == "gift" and new.has("corrected")):
        return alike[-1] if alike else None
    for mine, theirs in (("things", new.things), ("labels", new.labels)):
        if theirs and new.topic not in ("buy", "borrow", "downsize"):
            same = [it for it in alike if not getattr(it, mine) or _overlap(getattr(it, mine), theirs)]
            corrects = message.has("afresh", "retract") or any(it.ending == "withdrawn" for it in message.clauses)
            alike = same or (alike if corrects and not is_taken_back(new, True) else [])
    is_sized = bool(new.money or "rate" in new.slots)
    is_a_later_step = new.topic == "living" and "start" in new.slots and new.money not in [it.money for it in alike]
    if is_sized and not message.has("afresh", "retract") and (is_a_later_step or not draft.is_weak):
        starts = [it for it in alike if it.slots.get("start") == new.slots.get("start")]
        adds = message.has("further") or new.topic == "living"
        alike = starts if adds and ("start" in new.slots or new.topic == "living") else alike
    return alike[-1] if alike else None


def _overlap(ours: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
    return any(one in other or other in one for one in ours for other in theirs)


def _revised(old: Frame, draft: Draft, message: Message) -> Frame:
    new = draft.frame
    if "rate" in new.slots and old.money and old.topic in (*_SUMS, "repay") and not new.money:
        slot = next(name for name, it in old.slots.items() if it is old.money)  # 반만 주면
        return old.setting(**{slot: new.slots["rate"].but(upon=old.money)})
    amount = new.slots.get("amount")
    if (
        amount
        and "monthly" in old.slots
        and draft.is_weak
        and amount.number < LARGEST_MONTHLY
        and not new.has("at_once")
    ):
        new = new.but(
            slots={"monthly" if name == "amount" else name: it for name, it in new.slots.items()}
        )  # 아니 300이요
    frame = merged(old, new, named=not draft.is_weak)
    if message.has("opposite") or (
        not new.slots and way_in(set(new.cues), True) and (draft.completes or message.has("retract", "afresh"))
    ):
        way = way_in(set(new.cues), True)
        frame = frame.but(
            slots={
                name: it.but(step=way or -it.step)
                if (it.step or it.measure in (Measure.YEARS, Measure.POINTS)) and (name not in new.slots or not way)
                else it
                for name, it in frame.slots.items()
            }
        )
    for name, value in new.slots.items():
        before = old.slots.get(name) or (old.money if name == "rate" else old.slots.get("rate"))
        builds_on_it = (
            message.has("further") or new.has("more") or (draft.is_weak and before is not None and not before.step)
        )
        starts_afresh = message.has("opposite") or (message.has("afresh") and not message.has("further"))
        if before and value.step and builds_on_it and not starts_afresh:
            goes_on = new.has("more") and not new.has("up", "down", "later", "earlier", "work") and before.step
            frame = frame.setting(**{name: value.but(upon=before, step=before.step if goes_on else value.step)})
    cues = new.cues if new.topic == "gift" and new.has("corrected") else frame.cues
    frame = frame.but(cues=tuple(it for it in cues if it != "corrected"))
    return frame.but(who=new.who) if draft.names_who and new.topic in PERSONAL else frame


def _counted_from(given: Changes, frame: Frame) -> Frame:
    """거기서 1년 더, where the scenario came from sliders."""
    field = lexicon().topics[frame.topic].field
    present = field and given.what_ifs().get(field_of(field, frame.who))
    if not isinstance(present, int | float) or not field:
        return frame
    measure = Measure.AGE if field.endswith("_age") else Measure.WON if isinstance(present, int) else Measure.PERCENT
    origin = Value(measure=measure, number=present * (100 if measure is Measure.PERCENT else 1))
    return frame.but(slots={name: it.but(upon=origin) if it.step else it for name, it in frame.slots.items()})


def _without(given: Changes, frame: Frame) -> Changes:
    field = lexicon().topics[frame.topic].field or ""
    dropped = {field_of(field, frame.who), field.removesuffix("_age")}
    kinds = _EVENT_KINDS.get(frame.topic, (frame.topic,))
    kept = {name: it for name, it in given.what_ifs().items() if name not in dropped}
    return NO_CHANGES.plus(
        **kept, events=tuple(it for it in given.events if it.kind not in kinds), without=given.without
    )
