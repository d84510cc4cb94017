"""The working of one calculation: every input that it reads is written down, with where it came from."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from gotgan.base.figures import Figure, Phrasebook, Sentence, Source, Unit
from gotgan.base.messages import Text
from gotgan.chat.calculations.slots import Said, Slot
from gotgan.chat.rules.facts import Fact, Facts, Person
from gotgan.chat.rules.figures import won
from gotgan.household.model import Property, Role
from gotgan.law import InForce

say = Phrasebook(__file__)

_DENIED = re.compile(r"[^,.?]{0,9}?(?:아니|아닌|아님|아닙|없|않|안 |못 |빼고|말고|제외)")
_DENIAL = re.compile(r"(?:\b(?:no|not|never|without|excluding|isn't)\b[a-z ]{0,12}|비|미)$")


class Missing(Exception):
    """The input to ask for."""


class Cannot(Exception):
    """Why there is no sum to work out."""

    def __init__(self, reason: Sentence) -> None:
        self.reason = reason


@dataclass(frozen=True)
class Calculation:
    name: str
    needs: tuple[str, ...]  # any one of these sets of notions, each written with spaces
    covers: str  # the other schemes and points that it takes into account, or that change nothing
    slots: tuple[Slot, ...]
    work: Callable[["Sheet"], Sentence]
    unprompted: bool = False  # worth answering though the message has no quantity
    cue: str = ""  # words that the message must also hold


@dataclass
class Sheet:
    calculation: Calculation
    law: InForce
    facts: Facts | None  # None where the question is about someone else
    text: str = ""
    notions: frozenset[str] = frozenset()
    given: dict[str, Said] = field(default_factory=dict)
    answered: dict[str, bool] = field(default_factory=dict)  # a yes or a no to a question of ours
    used: set[str] = field(default_factory=set)
    inputs: list[Sentence] = field(default_factory=list)
    assumed: list[Sentence] = field(default_factory=list)
    _sources: list[Source] = field(default_factory=list)

    def get(self, name: str, known: Fact | None = None, default: Any = None) -> Any:
        """As stated, or else as the household's data has it, or else assumed, or else asked for."""
        measure = next(it.measure for it in self.calculation.slots if it.name == name)
        self.used.add(name)
        if name in self.given:
            fact = Fact(self.given[name].value(measure), Source.stated("message"))
        elif known or default is not None:
            fact = known or Fact(default, Source.assumed(name))
        else:
            raise Missing(name)
        return self.note(name, fact, None if measure.is_money else measure.unit)

    def stated(self, name: str) -> Any:
        return self.get(name) if name in self.given else None

    def note(self, name: str, fact: Fact, unit: Unit | None = None) -> Any:
        figure = Figure.of(name, fact.value, unit, fact.source) if unit else won(name, *fact)
        line = say(f"input.{name}", it=figure)
        if fact.source.kind == "assumed":
            self.assumed.append(line)
        else:
            self.inputs.append(line if fact.source.kind == "stated" else say("stored", input=line))
        self._sources.append(fact.source)
        return fact.value

    def mentions(self, words: str) -> bool | None:
        """True if the message says so, False if it denies it, and None if it is silent. The last mention wins."""
        found = list(re.finditer(words, self.text))
        if not found:
            return None
        return not (_DENIED.match(self.text, found[-1].end()) or _DENIAL.search(self.text, 0, found[-1].start()))

    def flag(self, name: str, words: str, known: bool | None = None, default: bool | None = None) -> bool:
        stated = self.answered.get(name, self.mentions(words))
        value = next((it for it in (stated, known, default) if it is not None), None)
        if value is None:
            raise Missing(name)
        line = say(f"flag.{name}.{'yes' if value else 'no'}")
        if stated is None and known is None:
            self.assumed.append(line)
        else:
            self.inputs.append(say("stored", input=line) if stated is None else line)
        return value

    def choose(self, name: str, option: str, *, assumed: bool = False) -> None:
        (self.assumed if assumed else self.inputs).append(say(f"choice.{name}.{option}"))

    def result(self, key: str, **values: float | Figure | Sentence | Text) -> Sentence:
        """A bare number is won, to the won."""
        parts = {
            name: it if isinstance(it, Figure | Sentence | Text) else self.figure(name, it)
            for name, it in values.items()
        }
        return say(f"result.{key}", **parts)

    def figure(self, name: str, value: Any, unit: Unit | None = None) -> Figure:
        laws = (Source(kind="parameter", ref=it) for it in self.law.read)
        source = Source.computed(self.calculation.name, *dict.fromkeys(self._sources), *laws)
        return Figure.of(name, value, unit, source) if unit else won(name, round(value), source)

    @property
    def person(self) -> Person | None:
        """Whom the question is about."""
        return self.facts.person(Role.SPOUSE if "spouse" in self.notions else Role.SELF) if self.facts else None

    def of_person(self, read: Callable[[Person], Any]) -> Fact | None:
        return self.person.fact(read(self.person)) if self.person else None

    def owned(self) -> Property | None:
        """The property that the message names, or else the home if it speaks of one."""
        held = self.facts.real_estate if self.facts else []
        unspaced = self.text.replace(" ", "")
        scores = [sum(word in unspaced for word in it.name.lower().split()) for it in held]
        if (best := max(scores, default=0)) and scores.count(best) == 1:
            return held[scores.index(best)]
        if best or (
            len(held) > 1 and not re.search(r"(?:우리|사는|살던|저희|내|제) ?집|(?:my|our) (?:home|house)", self.text)
        ):
            raise Missing("which_property")
        return self.facts.residence if self.facts else None

    def of_property(self, held: Property | None, value: Any) -> Fact | None:
        return Fact(value, self.facts.rows("properties", [held])) if self.facts and held and value is not None else None
