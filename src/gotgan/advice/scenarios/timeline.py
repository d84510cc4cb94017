"""A scenario's events in order of age, and the sketch that results from changing one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from gotgan.advice.scenarios.sketch import Sketch
from gotgan.base.errors import BadInput, NotFound, Problem
from gotgan.base.figures import Figure, Sentence, Source, SourceKind, Unit
from gotgan.base.messages import Catalog, Text
from gotgan.base.validation import parse
from gotgan.household.events import Event, Flow, ids_of
from gotgan.household.events.event import STARTS, Turn
from gotgan.household.timeline.postings import Planned
from gotgan.retirement.changes import WHAT_IFS, label
from gotgan.retirement.inputs.situation import Situation
from gotgan.retirement.planner import Study
from gotgan.retirement.results import Transaction

_text = Catalog(__file__)

# The events that what-ifs stand for: each one's id, and how the names of its fields begin.
FIELD_EVENTS = {
    "lump_sum": "lump_sum",
    "care": "care_",
    "post_retirement_income": "post_retirement_",
    "spouse_post_retirement_income": "spouse_post_retirement_",
    "downsize": "downsize",
    "housing_pension": "housing_pension",
}
_TAXES = ("tax", "recipients_tax", "recipients_acquisition_tax")
_OF_THE_HOME = {"home_pension": "housing_pension", "downsize": "downsize"}  # a scenario's displaces the plan's


def fields_of(event_id: str) -> list[str]:
    return [it for it in WHAT_IFS if event_id in FIELD_EVENTS and it.startswith(FIELD_EVENTS[event_id])]


def by_id(situation: Situation) -> dict[str, Planned]:
    own = situation.facts.household.plan.events
    places = {f"plan.events[{position}]": it for position, it in enumerate(ids_of(own))}
    return {places.get(it.place) or it.event.id or it.place: it for it in situation.events}


def dated(event: Event, situation: Situation) -> Event:
    """In a plan, "now" would come round again every year."""
    ages = situation.facts.ages.get(event.who)
    is_dated = any(getattr(event, it) is not None for it in STARTS)
    if is_dated or ages is None:
        return event
    if isinstance(event, Flow) and event.years:  # which by age would end on a birthday, up to a year too soon
        event = event.but(until_month=_later(f"{situation.calendar.month_just_over:%Y-%m}", event.years))
    return event.but(age=int(ages[0]))


def _later(month: str, years: int) -> str:
    return f"{int(month[:4]) + years}{month[4:]}"


def in_words(problem: Problem) -> Text:
    """Without its place in a request, which means nothing on a page. An event's cause names the event."""
    if (place := _place(problem)).startswith("without"):
        return _text("left_out_is_gone")
    return Problem(problem.cause, label(place)).text if place in WHAT_IFS else problem.cause


@dataclass(frozen=True)
class Entry:
    id: str
    event: Event
    words: Sentence
    age: int  # one's own, at its start
    on: bool
    in_plan: bool
    changed: bool  # from how the plan has it
    begun: bool
    problem: Text | None = None
    amounts: tuple[Figure, ...] = ()  # by name: its taxes, its fees and what it does to savings

    @property
    def movable(self) -> bool:
        return self.on and not self.begun and self.event.value_of("at") != "end_of_life"

    @property
    def settled(self) -> bool:
        """A home pension that is being paid cannot just be wished away."""
        return self.begun and self.event.kind == "home_pension"


class Timeline:
    def __init__(self, study: Study, sketch: Sketch) -> None:
        self._study, self._planned = study, by_id(study.situation())
        self.sketch = sketch.with_ids(self._planned)
        self._situation = study.situation(self.sketch.changes)
        self.problems = self._situation.choices.problems
        self.ages = range(study.age, study.age + max(self._situation.years, 1))

    @cached_property
    def entries(self) -> list[Entry]:
        return sorted(self._entries(), key=lambda it: it.age)

    def entry(self, event_id: str) -> Entry:
        if found := next((it for it in self.entries if it.id == event_id), None):
            return found
        raise NotFound(_text("no_event"))

    def names(self, section: str) -> list[str]:
        """What an event may name: the household's rows, and what other events add."""
        life = self._situation.life
        names: list[str | None]
        if section == "properties":
            names = [it.name for held in life.holdings for it in held.properties if it.kind != "lease_deposit"]
        else:
            names = [it.name for it in (life.debts if section == "loans" else self._study.household.children or ())]
        return [it for it in dict.fromkeys(names) if it]

    def mended(self, problem: Problem) -> Sketch | None:
        """Without the what-if at fault. None for an event's problem, which its entry has, or the household's."""
        place, left_out = _place(problem), self.sketch.without
        if place in WHAT_IFS:
            return self.sketch.lacking(place)
        kept = tuple(it for position, it in enumerate(left_out) if place != f"without[{position}]")
        return None if kept == left_out else self.sketch.model_copy(update={"without": kept})

    def without(self, event_id: str) -> Sketch:
        """One of the plan's own stays on the timeline, switched off."""
        sketch = self.as_planned(event_id)
        left_out = (*sketch.without, event_id) if event_id in self._planned else sketch.without
        return sketch.model_copy(update={"without": left_out})

    def switched(self, entry: Entry) -> Sketch:
        event_id = entry.id
        if entry.on:
            sketch = self.without(event_id)
            return sketch.model_copy(update={"off": (*sketch.off, entry.event)}) if entry.changed else sketch
        if entry.changed:
            return self._with(entry.event)
        sketch, kind = self.as_planned(event_id), entry.event.kind
        displacing = [it for it in sketch.events if kind in _OF_THE_HOME and it.kind == kind]
        kept = tuple(it for it in sketch.events if it not in displacing)
        sketch = sketch.model_copy(update={"events": kept, "off": (*sketch.off, *displacing)})
        return sketch.lacking(*fields_of(_OF_THE_HOME.get(kind, "")))

    def moved(self, event_id: str, age: int) -> Sketch:
        """To that age of one's own. It lasts as long as it did."""
        entry = self.entry(event_id)
        event, years = entry.event, age - entry.age
        start = {"year": event.year + years} if event.year else {"age": self._age_of(event, age)}
        ends = {name: end + years for name in ("until_age", "until_year") if (end := event.value_of(name))}
        if month := event.value_of("until_month"):
            ends = {"until_month": _later(month, years)}
        return self._with(event.but(**start, **ends)) if years else self.sketch

    def put(self, event: Event) -> Sketch:
        """Adds it, or replaces the one with its id. Refused if that event cannot happen."""
        sketch = self._with(event).with_ids(self._planned)
        situation = self._study.situation(sketch.changes)
        if own := [it for it in situation.choices.problems if _place(it) == f"events[{len(sketch.events) - 1}]"]:
            raise BadInput(Problem(it.cause) for it in own)
        return sketch

    def _with(self, event: Event) -> Sketch:
        sketch = self.as_planned(event.id) if event.id else self.sketch
        # Validated afresh, as code has moved its dates.
        return parse(Sketch, sketch.model_copy(update={"events": (*sketch.events, event)}).model_dump(mode="json"))

    def as_planned(self, event_id: str) -> Sketch:
        sketch = self.sketch.lacking(*fields_of(event_id))
        rest = {name: tuple(it for it in getattr(sketch, name) if it.id != event_id) for name in ("events", "off")}
        return sketch.model_copy(update=rest | {"without": tuple(it for it in sketch.without if it != event_id)})

    def _entries(self) -> Iterator[Entry]:
        live, faults = by_id(self._situation), {_place(it): it.cause for it in self.problems}
        happened = [it.planned.place for it in self._situation.life.happenings if not it.begun]
        outcomes = {} if faults else dict(zip(happened, self._study.transactions(self.sketch.changes), strict=True))
        for its_id, it in live.items():
            entry = self._entry(its_id, it, on=True)
            amounts = self._amounts(entry, outcomes[it.place]) if it.place in outcomes else ()
            yield replace(entry, problem=faults.get(it.place), amounts=tuple(amounts))
        parked = {it.id or "": Planned(it, "", Source.stated("changes.events"), asked=True) for it in self.sketch.off}
        yield from (
            self._entry(its_id, it, on=False) for its_id, it in (self._planned | parked).items() if its_id not in live
        )

    def _amounts(self, entry: Entry, outcome: Transaction) -> Iterator[Figure]:
        stated = {it.name: it for it in outcome.statement.figures if it.source.kind is SourceKind.COMPUTED}
        taxes = [stated[name] for name in _TAXES if name in stated]
        source, lawful = (
            Source.computed(outcome.kind, *(it.source for it in entry.words.figures[:1])),
            self._study.household.plan.law,
        )
        if lawful and not taxes and entry.event.turn in (Turn.DISPOSAL, Turn.PURCHASE):
            taxes = [Figure.of("tax", 0, Unit.WON, source)]
        yield from (*taxes, *filter(None, [stated.get("fees")]))
        if isinstance(entry.event, Flow) and (levies := self._yearly_levies(entry)):
            method = Source.computed("comparison", source, method=_text("with_and_without"))
            yield Figure.of("levies_more" if levies > 0 else "levies_less", abs(levies), Unit.WON_PER_YEAR, method)
        if outcome.cash_won:
            yield Figure.of("cash_in" if outcome.cash_won > 0 else "cash_out", abs(outcome.cash_won), Unit.WON, source)

    def _yearly_levies(self, entry: Entry) -> int:
        """What it adds, in its first year, to tax and premiums, with those that come out of pay."""
        year, totals = entry.age - self._study.age, []
        for changes in (self.sketch.changes, self.without(entry.id).changes):
            if self._study.problems(changes):  # a later event rests on it
                return 0
            projection = self._study.project(changes)
            row, terms = self._study.years(changes)[year], projection.terms[year]
            pay = (terms[it.part] for it in projection.situation.people)
            withheld = sum(it["wage"] + it["business"] - it["earnings"] for it in pay)
            totals.append(row.tax + row.health_premium + row.property_tax + withheld)
        return round(int(totals[0] - totals[1]), -4)

    def _entry(self, its_id: str, it: Planned, *, on: bool) -> Entry:
        planned, age = self._planned.get(its_id), self._start(it.event)
        return Entry(
            id=its_id,
            event=it.event.but(id=its_id),
            words=it.event.describe(it.source),
            age=age,
            on=on,
            in_plan=planned is not None,
            changed=planned is None or planned.event != it.event,
            begun=not it.asked and (it.begun or age < self._study.age),
        )

    def _start(self, event: Event) -> int:
        study, person = self._study, next((it for it in self._situation.people if it.role == event.who), None)
        if person is None:
            return study.age
        if event.value_of("at") == "end_of_life" and isinstance(event, Flow):
            last = self._situation.last_years[self._situation.people.index(person)]
            return study.age + max(last + 1 - (event.years or 0), 0)
        if event.at:
            return study.age + person.working_years
        age = event.year - person.birth_year if event.year else event.age or person.age
        return study.age + (person.year_at(age) if age >= person.age else age - person.age)

    def _age_of(self, event: Event, own_age: int) -> int:
        ages = self._situation.facts.ages
        return int(ages.get(event.who, ages["self"])[min(max(own_age - self._study.age, 0), len(self.ages) - 1)])


def _place(problem: Problem) -> str:
    return problem.place.en if problem.place else ""
