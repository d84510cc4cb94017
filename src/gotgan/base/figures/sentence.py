"""Sentences whose every number is a `Figure`."""

from collections.abc import Iterable
from typing import Self

from pydantic import Field

from gotgan.base.figures.figure import Figure, Record
from gotgan.base.messages import Catalog, Text


class Sentence(Record):
    text: Text
    figures: tuple[Figure, ...] = ()

    @classmethod
    def join(cls, separator: str, parts: Iterable["Sentence"]) -> Self:
        sentences = list(parts)
        return cls(
            text=Text.join(separator, (sentence.text for sentence in sentences)),
            figures=_distinct(figure for sentence in sentences for figure in sentence.figures),
        )


class Phrasebook:
    """A catalogue that takes no bare number, so that nothing untraced gets into a sentence."""

    def __init__(self, beside: str, name: str = "messages.toml") -> None:
        self.text = Catalog(beside, name)

    def __call__(self, key: str, /, **arguments: Figure | Sentence | Text) -> Sentence:
        figures: list[Figure] = []
        for argument in arguments.values():
            if isinstance(argument, Figure):
                figures.append(argument)
            elif isinstance(argument, Sentence):
                figures.extend(argument.figures)
        texts = {name: it if isinstance(it, Text) else it.text for name, it in arguments.items()}
        return Sentence(text=self.text(key, **texts), figures=_distinct(figures))


class Assumption(Record):
    """A value that code chose because nobody stated it, or a rule that could not be verified."""

    field: str = Field(description="The household field or the parameter, such as `plan.return_rate`")
    statement: Sentence
    question: Text | None = Field(None, description="What to ask, where the answer would change the result much")


def _distinct(figures: Iterable[Figure]) -> tuple[Figure, ...]:
    return tuple({(figure.name, figure.value, figure.source.ref): figure for figure in figures}.values())
