"""The working of one calculation: every input that it reads is written down, with where it came from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from fractions import Fraction
from functools import cached_property
from typing import Any

from gotgan.base.errors import BadInput
from gotgan.base.figures import Figure, Phrasebook, Sentence, Source, SourceKind, Unit
from gotgan.base.messages import Text
from gotgan.base.precomputed import regex
from gotgan.chat.calculations import fields
from gotgan.chat.calculations.slots import Measure, Said, Slot, pattern
from gotgan.chat.rules.facts import Fact, Facts, Person
from gotgan.chat.rules.figures import won
from gotgan.household.model import Member, Role
from gotgan.language import Kind
from gotgan.law import InForce
from gotgan.law.calculators import CALCULATORS, Reply, calculate
from gotgan.law.calculators.registry import say as law_says

say = Phrasebook(__file__)

_DENIED = regex(
    r"(?:[가-힣]{0,3}(?:이나|나|도|과|와|랑) [가-힣]{1,4}?)?[가-힣]{0,4}? ?"
    r"(?:아직 |전혀 |따로 |해당 ?|대상[이은]? ?|계획[이은]? ?|적용 ?|상관 ?)?"
    r"(?:(?:적용|사용|신청|이용)?[은는을를]? ?(?:하|되|받|쓰|넣|치)지[는도]? ?)?"
    r"(?:아니|아닌|아님|아닙|아냐|없|않|안 |못 |[안못][했하함해한할받되됐돼된]|빼고|말고|제외|멀었|전이|무관)"
    r"|[:= ]*no$"
)
_DENIAL = regex(
    r"(?:\b(?:no|not|never|without|excluding|ignor(?:e|ing)|cannot|\w+n['’]t) "
    r"(?:(?:want to |be )?(?:us|claim|tak|apply|count|includ|gett?|qualify|eligible)(?:e|ing)?(?: for)? )?"
    r"(?:(?:a|an|in|the|any|my|other|prior|previous) )*(?:[a-z]+ n?or )?|(?<![가-힣])[비미])$"
)
_MOST_APART = 1.6  # a stated amount and the one on file, if both are the same thing


class Missing(Exception):
    """The input to ask for."""

    def __init__(self, name: str, asked: Sentence | None = None) -> None:
        self.name, self.asked = name, asked


class Cannot(Exception):
    """Why there is no sum. It is the answer where the law is the reason, and not where the limit is ours."""

    def __init__(self, reason: Sentence, *, by_law: bool = False) -> None:
        self.reason, self.by_law = reason, by_law


@dataclass(frozen=True)
class Calculation:
    name: str  # that of the law's calculator, where it is one
    needs: tuple[str, ...]  # any one of these sets of notions, each written with spaces
    covers: str  # the other notions that it always takes into account, or that change nothing
    own_slots: tuple[Slot, ...]  # the calculator's other fields get theirs from `fields`
    work: Callable[["Sheet"], Sentence] | None = None  # left out where the slots are the calculator's fields
    unprompted: bool = False  # worth answering though the message has no quantity
    cue: str = ""  # words that the message must also hold
    supposed: bool = False  # answers a bare "what if", because the plan has no such what-if
    aside: tuple[Kind, ...] = (Kind.AGE,)  # quantities that are no input, and are named as left out
    quotes: tuple[str, ...] = ()  # the law's rates that a message may repeat: "the 20% copay"
    reads: str = ""  # notions that it may use, which count only if it did
    words: str = ""  # other words that are part of asking for it
    fed: str = ""  # fields that `work` fills from slots of other names
    parties: str = ""  # people with a part in it. To name anyone else is to ask about them
    never: str = ""  # words that change this sum, though they are made of notions that it covers
    dated: bool = False  # on their own facts, 3년 뒤 and 62세에 say when it happens
    rows: str = ""  # the stored rows that it can be about, as `naming` knows them
    of_a_person: Callable[[Member], Any] | None = None  # the stored fact that stands in for a quantity

    @property
    def title(self) -> Text:
        own = f"name.{self.name}"
        return say.text(own) if own in say.text else CALCULATORS[self.name].title

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        derived = (it for it in fields.of(self.name).slots if it.name not in self.fed.split())
        own = {it.name: it for it in self.own_slots}
        return (
            *self.own_slots,
            *(replace(it, loose=it.loose and not own, measure=own.get(it.name, it).measure) for it in derived),
        )

    def slot(self, name: str) -> Slot:
        return next(it for it in self.slots if it.name == name)


def label(name: str) -> Text:
    return say.text(f"label.{name}") if f"label.{name}" in say.text else law_says.text(f"field.{name}")


def question(name: str) -> Sentence:
    return say(f"ask.{name}") if f"ask.{name}" in say.text else say("ask_for", label=label(name))


def is_denied(text: str, start: int, end: int) -> bool:
    return bool(_DENIED.match(text, end) or _DENIAL.search(text, 0, start))


@dataclass
class Sheet:
    calculation: Calculation
    law: InForce
    facts: Facts | None  # None where the question is about someone else
    text: str = ""
    notions: frozenset[str] = frozenset()
    given: dict[str, Said] = field(default_factory=dict)
    answered: dict[str, bool] = field(default_factory=dict)  # a yes or a no to a question of ours
    role: Role = Role.SELF  # whom the question is about
    messages: tuple[str, ...] = ()
    about: Figure | None = None  # the names of the stored rows that it was worked out for
    used: set[str] = field(default_factory=set)
    idle: set[str] = field(default_factory=set)  # slots that this case has no need of
    heard: set[str] = field(default_factory=set)  # the words that were looked for and found
    asked_in: set[str] = field(default_factory=set)  # the message's own words for the figure wanted
    met: set[str] = field(default_factory=set)  # notions that the figure given answers to
    amounts: dict[str, float] = field(default_factory=dict)  # inputs and results, by name
    inputs: list[Sentence] = field(default_factory=list)
    on_file: list[Sentence] = field(default_factory=list)
    assumed: list[Sentence] = field(default_factory=list)
    remarks: list[Sentence] = field(default_factory=list)
    parameters: list[str] = field(default_factory=list)  # read by the law's calculators
    _decided: set[str] = field(default_factory=set)  # flags and choices that are written down
    _last_run: tuple[str, dict[str, Any]] = field(default_factory=lambda: ("", {}))
    _sources: list[Source] = field(default_factory=list)

    def get(self, name: str, known: Fact | None = None, default: Any = None) -> Any:
        """As stated, or else as the household's data has it, or else assumed, or else asked for."""
        slot = self.calculation.slot(name)
        measure = slot.measure
        self.used.add(name)
        if name in self.given and (slot.several or measure is Measure.DATE):
            each = (self.given[name], *self.given[name].more)
            values = (it.on if measure is Measure.DATE else it.value(measure) for it in each)
            noted = [self.note(name, Fact(it, self.stated), measure.unit) for it in values]
            return noted if slot.several else noted[0]
        if slot.several and known and name not in self.given:
            return [self.note(name, known._replace(value=it), measure.unit) for it in known.value]
        if name in self.given:
            fact = Fact(self.given[name].value(measure), Source.stated("message"))
        elif known or default is not None:
            fact = known or Fact(default, Source.assumed(name))
        else:
            raise Missing(name)
        if measure is Measure.MONTHS and fact.value and fact.value % 12 == 0:
            self.note(name, fact._replace(value=fact.value // 12), Unit.YEARS)
            return fact.value
        return self.note(name, fact, None if measure.is_money else measure.unit)

    def optional(self, name: str, known: Fact | None = None) -> Any:
        if name in self.given or (known and known.value):
            return self.get(name, known)
        slot = self.calculation.slot(name)
        if (is_told_of := self.mentions(slot.before) if slot.telling else None) is None:
            return known and known.value
        if is_told_of:
            raise Missing(name)
        return 0 if slot.measure.is_money else None

    def is_as_on_file(self, name: str, known: Fact | None) -> bool:
        """An amount far from the one on file is of another case, to which the other facts on file do not belong."""
        stated = self.given[name].value(self.calculation.slot(name).measure) if name in self.given else None
        return stated is None or bool(known and known.value and 1 / _MOST_APART <= stated / known.value <= _MOST_APART)

    @property
    def stated(self) -> Source:
        return Source.stated("message")

    def assumption(self, name: str, value: Any) -> Fact:
        return Fact(value, Source.assumed(name))

    def note(self, name: str, fact: Fact, unit: Unit | None = None) -> Any:
        figure = Figure.of(name, fact.value, unit, fact.source) if unit else won(name, *fact)
        self._write(say("input", label=label(name), it=figure), fact.source)
        self.amounts[name] = fact.value
        return fact.value

    def _write(self, line: Sentence, source: Source) -> None:
        if source.kind is SourceKind.ASSUMED:
            self.assumed.append(line)
        elif source.kind is SourceKind.STATED:
            self.inputs.append(line)
        elif source.rows():
            self.on_file.append(line)
        else:
            self.inputs.append(say("derived", input=line))
        self._sources.append(source)

    def mentions(self, words: str) -> bool | None:
        """True if the message says so, False if it denies it, and None if it is silent. The last mention wins."""
        if not (found := list(pattern(words).finditer(self.text))):
            return None
        self.heard.add(words)
        return not is_denied(self.text, *found[-1].span())

    def flag(self, name: str, words: str = "", known: Fact | None = None) -> bool | None:
        """`words` are beside those that name the calculator's field."""
        words = "|".join(filter(None, (fields.of(self.calculation.name).flags.get(name), words)))
        stated = self.answered.get(name, self.mentions(words) if words else None)
        fact = known if stated is None else Fact(stated, Source.stated("message"))
        if not fact:
            return None
        self._decided.add(name)
        self._write(say("flag", label=label(name), it=say.text("yes" if fact.value else "no")), fact.source)
        return bool(fact.value)

    def choose(self, name: str, **options: str) -> str | None:
        """The first option whose words the message has."""
        chosen = next((option for option, words in options.items() if self.mentions(words)), None)
        return self.chosen(name, chosen) if chosen else None

    def chosen(self, name: str, option: str, source: Source | None = None) -> str:
        self._decided.add(name)
        line = say("flag", label=label(name), it=fields.option(option))
        self._write(line, source or Source.stated("message"))
        return option

    def chosen_person(self, name: str, person: Person) -> None:
        self._write(say("flag", label=label(name), it=say.text(f"who.{person.role}")), self.stated)

    def run(self, known: Mapping[str, Fact | None] | None = None, /, name: str = "", **values: Any) -> Reply:
        """The law's calculator, on `values` and on whatever else the message says of its fields."""
        calculator = CALCULATORS[name or self.calculation.name]
        shapes, named = calculator.fields.model_fields, fields.of(calculator.name)
        known = known or {}
        for slot in (it.name for it in self.calculation.slots if it.name in shapes):
            if slot not in values or (slot in self.given and slot not in self.used):
                values[slot] = (self.get if shapes[slot].is_required() else self.optional)(slot, known.get(slot))
        for key in (it for it in (*named.flags, *named.options) if it not in self._decided or it not in values):
            if key in named.flags:
                said: bool | str | None = self.flag(key, named.flags[key], known.get(key))
            elif (said := self.choose(key, **named.options[key])) is None and (fact := known.get(key)):
                said = self.chosen(key, *fact)
            values[key] = values.get(key) if said is None else said
            if values[key] is None and shapes[key].is_required():
                raise Missing(key)
        typed = {key: _plain(it, shapes[key].annotation) for key, it in values.items() if it is not None}
        reply = self.calculated(calculator.name, typed)
        self._last_run = calculator.name, typed
        self.parameters += [it.ref for it in reply.parameters]
        self.remarks += [
            it.statement for it in reply.assumptions if it.field == "fields" or it.field.startswith("law.")
        ]
        self.amounts |= {it.name: it.value for it in reply.figures if not isinstance(it.value, str)}
        figures = tuple(it.model_copy(update={"source": self._traced(it.source)}) for it in reply.statement.figures)
        return reply.model_copy(update={"statement": Sentence(text=reply.statement.text, figures=figures)})

    def calculated(self, name: str, typed: dict[str, Any]) -> Reply:
        """On just these fields. A refusal becomes a question, or the reason why there is no sum."""
        try:
            return calculate(self.law.law, name, typed, self.law.day)
        except BadInput as refusal:
            problem = refusal.problems[0]
            if problem.place and problem.place.en in {it.name for it in self.calculation.slots} - typed.keys():
                raise Missing(problem.place.en) from refusal
            cause = Figure.of("refusal", problem.cause, Unit.WORDS, Source.stated("message"))
            raise Cannot(say("refused", what=self.calculation.title, cause=cause), by_law=True) from refusal

    def hangs_on(self, key: str, field: str, *values: Any) -> None:
        """Gives the range, where the last answer would be another at those ends of an input that was only rough."""
        name, typed = self._last_run
        try:
            replies = [calculate(self.law.law, name, typed | {field: it}, self.law.day) for it in values]
        except BadInput:
            return  # that end contradicts another input
        if (least := min(ends := [it.figures[0].value for it in replies])) != max(ends):
            self.remarks.append(say(key, least=self.figure("least", least), most=self.figure("most", max(ends))))

    def _traced(self, source: Source) -> Source:
        """The calculator knows only that its fields were given; here it is known which rows they came from."""
        if source.kind is not SourceKind.COMPUTED:
            return source
        laws = (it for it in source.inputs if it.kind is SourceKind.PARAMETER)
        return Source.computed(source.ref, *dict.fromkeys(self._sources), *laws)

    def result(self, key: str, **values: float | Figure) -> Sentence:
        """A bare number is won, to the won."""
        figures = {name: it if isinstance(it, Figure) else self.figure(name, it) for name, it in values.items()}
        self.amounts |= {name: it.value for name, it in figures.items() if not isinstance(it.value, str)}
        return say(f"result.{key}", **figures)

    def with_parts(self, statement: Sentence, total: float) -> Sentence:
        """Adds the two parts of a tax that includes the local tax."""
        if not total:
            self.amounts |= {"national": 0, "local": 0}
            return statement
        national = round(total / (1 + self.law["tax.local_share"]), -1)
        return Sentence.join(" ", [statement, self.result("apart", national=national, local=total - national)])

    def taxed(self, reply: Reply) -> Sentence:
        return self.with_parts(reply.statement, float(reply.figures[0].value))

    def figure(self, name: str, value: Any, unit: Unit | None = None) -> Figure:
        laws = (Source(kind=SourceKind.PARAMETER, ref=it) for it in self.law.read)
        source = Source.computed(self.calculation.name, *dict.fromkeys(self._sources), *laws)
        return Figure.of(name, value, unit, source) if unit else won(name, round(value), source)

    def years_ago(self, years: float) -> date:
        months = 12 * self.law.day.year + self.law.day.month - 1 - round(12 * years)
        return date(months // 12, months % 12 + 1, min(self.law.day.day, 28))

    @property
    def person(self) -> Person | None:
        """Whom the question is about."""
        return self.facts.person(self.role) if self.facts else None

    def of_person(self, read: Callable[[Person], Any]) -> Fact | None:
        fact = self.person.fact(read(self.person)) if self.person else None
        if fact and self.role is Role.SPOUSE and "whose" not in self.used:
            self.used.add("whose")
            self._write(say("flag", label=label("whose"), it=say.text("who.spouse")), self.stated)
        return fact

    @property
    def rows_read(self) -> set[tuple[str, int]]:
        sources = (*self._sources, *([self.about.source] if self.about else []))
        return {row for it in sources for row in it.rows()}


def _plain(value: Any, shape: Any) -> Any:
    if isinstance(value, list):
        return [_plain(it, shape) for it in value]
    if isinstance(value, Fraction | float):
        return float(value) if "float" in str(shape) else round(value)
    return value
