"""Putting sentences together."""

from collections.abc import Iterable

from gotgan.base.figures import Figure, Phrasebook, Sentence, Source, Unit
from gotgan.base.messages import Text
from gotgan.retirement.narration.wording import about

say = Phrasebook(__file__)


def lines(*parts: Sentence | None) -> Sentence:
    return Sentence.join("\n", (part for part in parts if part and part.text.ko))


def prose(*parts: Sentence | None) -> Sentence:
    return Sentence.join(" ", filter(None, parts))


def listed(items: Iterable[Sentence]) -> Sentence:
    return lines(*(say("item", item=item) for item in items))


def quoted(name: str, words: Text | str, source: Source) -> Figure:
    """A name, a citation or a refusal may hold digits of its own, so it goes into a reply as one figure."""
    return Figure.of(name, words, Unit.WORDS, source)


def head(sentence: Sentence) -> Sentence:
    """Its first line."""
    text = Text(sentence.text.ko.partition("\n")[0], sentence.text.en.partition("\n")[0])
    return Sentence(text=text, figures=tuple(it for it in sentence.figures if it.text.ko in text.ko))


def simulated_age(age: int) -> Figure:
    return Figure.of("age", age, Unit.AGE, Source.computed("simulation"))


def simulated_monthly(name: str, yearly: int) -> Figure:
    return Figure.of(name, about(yearly / 12), Unit.WON_PER_MONTH, Source.computed("simulation"))
