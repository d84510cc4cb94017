"""A scenario while it is being built, and the arithmetic of times and steps."""

from typing import Any

from gotgan.chat.understanding.baseline import Baseline
from gotgan.chat.understanding.frames import Frame, Measure, Value, Who
from gotgan.chat.understanding.model import Doubt, Reason, Sketch
from gotgan.household.events import KINDS, Event
from gotgan.retirement.changes import NO_CHANGES, WHAT_IFS, Changes


class Scenario:
    def __init__(self, baseline: Baseline, sketch: Sketch) -> None:
        self.baseline, self.sketch = baseline, sketch
        self.what_ifs = sketch.given.what_ifs()
        self.events: list[Event] = list(sketch.given.events)
        self.without = list(sketch.given.without)
        self.guessed: list[Frame] = []  # where the words allow another reading

    @property
    def changes(self) -> Changes:
        differing = {name: it for name, it in self.what_ifs.items() if it != self.baseline.values.get(name)}
        if differing.get("housing_pension") is False and not self.baseline.values.get("housing_pension"):
            del differing["housing_pension"]
        return NO_CHANGES.plus(**differing, events=tuple(self.events), without=tuple(self.without))

    def frames(self, *topics: str) -> list[Frame]:
        return [it for it in self.sketch.frames if it.topic in topics]

    def of_kind(self, *kinds: str) -> list[Any]:
        return [it for it in self.events if it.kind in kinds]

    def get(self, field: str, who: Who = "self") -> Any:
        return self.what_ifs.get(field_of(field, who), self.baseline.value(field, who))

    def set(self, field: str, value: Any, who: Who = "self") -> None:
        self.what_ifs[field_of(field, who)] = value

    def add(self, kind: str, frame: Frame, **fields: Any) -> None:
        """With the frame's own time, unless `fields` give one."""
        timing = {} if fields.keys() & {"age", "year", "at"} else self.start(frame)
        stated = {name: it for name, it in (timing | fields).items() if it is not None}
        if missing := next((it.name for it in KINDS[kind].slots() if it.required and it.name not in stated), None):
            raise Doubt(Reason.MISSING, _SLOTS.get(missing, missing), field=f"{kind}.{missing}")
        self.events.append(KINDS[kind].model_validate({"who": frame.who} | stated))

    def age_at(self, time: Value, who: Who) -> int:
        """The age of `who` at a time."""
        baseline = self.baseline
        match time.measure:
            case Measure.AGE:
                return round(time.number) + baseline.age(who) - baseline.age(time.whose or who)
            case Measure.CALENDAR_YEAR:
                return max(
                    round(time.number) - baseline.born_in(who), baseline.age(who) * (time.number >= baseline.on.year)
                )
            case Measure.FROM_NOW:
                return baseline.age(who) + round(time.number)
            case Measure.RETIREMENT:
                retires: Who = who if baseline.is_working(who) else "self"
                left = (self.get("retirement_age", retires) or 0) - baseline.age(retires)
                return baseline.age(who) + max(left, 0)
        raise Doubt(Reason.MISSING, "start")

    def moved(self, time: Value, who: Who, planned: int | None) -> int:
        """An age that is given outright, or as years from the `planned` one."""
        if time.measure is not Measure.YEARS:
            return self.age_at(time, who)
        if not time.step:
            raise Doubt(Reason.NO_DIRECTION, "start")
        origin = self.moved(time.upon, who, planned) if time.upon else planned
        if origin is None:
            raise Doubt(Reason.MISSING, "start")
        return origin + time.step * round(time.number)

    def start(self, frame: Frame) -> dict[str, Any]:
        """As an event's fields. Now is no field at all."""
        time = frame.slots.get("start")
        if time is None:
            return {}
        age, today = self.moved(time, frame.who, None), self.baseline.age(frame.who)
        if age < today:
            raise Doubt(Reason.IMPOSSIBLE, "start")
        if age == today:
            return {}
        if time.measure is Measure.RETIREMENT and self.baseline.is_working(frame.who):
            return {"at": "retirement"}
        return {"year": round(time.number)} if time.measure is Measure.CALENDAR_YEAR else {"age": age}

    def start_age(self, frame: Frame) -> int:
        time = frame.slots.get("start")
        return self.moved(time, frame.who, None) if time else self.baseline.age(frame.who)

    def end(self, frame: Frame) -> dict[str, int]:
        if until := frame.slots.get("end"):
            if until.measure is Measure.CALENDAR_YEAR:
                return {"until_year": round(until.number)}
            age = self.age_at(until, frame.who)
            return {"until_age": age + (until.measure is Measure.FROM_NOW)}  # 내년까지 takes in next year
        years = length_in_years(frame)
        if years and years % 1:
            raise Doubt(Reason.PART_OF_A_YEAR, "years")
        return {"years": round(years)} if years else {}


_LARGEST_STEP = 0.6  # of the present amount
_SLOTS = {"price": "amount", "monthly_rent": "monthly"}


def field_of(field: str, who: Who) -> str:
    return f"spouse_{field}" if who == "spouse" and f"spouse_{field}" in WHAT_IFS else field


def length_in_years(frame: Frame) -> float | None:
    if months := frame.slots.get("months"):
        return months.number / 12
    return years.number if (years := frame.slots.get("years")) else None


def level(value: Value, present: float | None) -> float:
    """An amount that is given outright, or as a step from the `present` one."""
    if value.measure is Measure.WON and not value.step:
        return value.number
    origin = level(value.upon, present) if value.upon else present
    if origin is None:
        raise Doubt(Reason.MISSING, "amount")
    if value.measure is Measure.WON:
        return origin + value.step * value.number
    if value.measure is Measure.TIMES:
        return origin * (1 + value.step * value.number if value.step and value.number < 1 else value.number)
    return origin * (1 + value.step * value.number / 100 if value.step else value.number / 100)


def stepped_or_set(frame: Frame, present: float | None, scenario: Scenario) -> Frame:
    """Of a living cost of 700, "500 줄이면" more likely means to 500 than by 500."""
    value = frame.money
    if (
        not (value and present and value.step and not value.upon and not frame.has("more"))
        or value.number < _LARGEST_STEP * present
    ):
        return frame
    scenario.guessed.append(frame)
    is_on_that_side = (value.number - present) * value.step > 0
    return frame.but(
        slots={name: it.but(step=0) if it is value and is_on_that_side else it for name, it in frame.slots.items()}
    )


def won(frame: Frame, present: float | None, *slots: str) -> int | None:
    """From the first of these slots that is filled."""
    value = next((frame.slots[it] for it in slots if it in frame.slots), None)
    if value is None:
        return None
    if (amount := round(level(value, present))) < 0:
        raise Doubt(Reason.IMPOSSIBLE, slots[0])
    return amount


def size(frame: Frame, slot: str) -> int | None:
    """Of a flow that is new, so that 50 더 is simply 50."""
    value = frame.slots.get(slot)
    return round(level(value, 0) if value.upon else abs(value.number)) if value else None
