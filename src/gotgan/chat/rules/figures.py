"""Fills an entry's placeholders from the law, and names its articles.

`{tax.financial_rate|local}` is a parameter, then steps from `_STEPS` or a unit; `{tax.scale[0][1]|rate}` is a cell.
A step may also add, multiply or divide by another parameter: `{basic_pension.standard|*basic_pension.link_from}`.
"""

import calendar
import operator
import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import reduce
from typing import Any

from gotgan.base.figures import Figure, Phrasebook, Sentence, Source, Unit
from gotgan.base.figures.display import MAN
from gotgan.base.messages import Text
from gotgan.base.messages.particles import Word
from gotgan.law import InForce

say = Phrasebook(__file__)

_PLACEHOLDER = re.compile(r"\{([^{}:]+)(?::([^{}]+))?\}")
_ARTICLE = re.compile(r"(?P<act>.+?)(?P<part> 시행령| 시행규칙)?(?: (?P<number>\d+)(?:-(?P<branch>\d+))?)?")
_STEPS: dict[str, Callable[[Any, InForce], Any]] = {
    "local": lambda value, law: value * (1 + law["tax.local_share"]),
    "twelvefold": lambda value, law: value * 12,
    "twelfth": lambda value, law: Fraction(value) / 12,
    "for_a_couple": lambda value, law: 2 * value * (1 - law["basic_pension.couple_cut"]),
    "half": lambda value, law: Fraction(value) / 2,
    "rest": lambda value, law: 1 - value,
}
_ALSO_READS = {"local": "tax.local_share", "for_a_couple": "basic_pension.couple_cut"}
_OPERATIONS = {"+": operator.add, "*": operator.mul, "/": operator.truediv}


def fill(template: Text, law: InForce) -> Sentence:
    figures = {it: figure(it, law) for it, _ in _PLACEHOLDER.findall(template.ko + template.en)}
    korean = _PLACEHOLDER.sub(lambda it: format(Word(figures[it[1]].text.ko), it[2] or ""), template.ko)
    english = _PLACEHOLDER.sub(lambda it: figures[it[1]].text.en, template.en)
    return Sentence(text=Text(korean, english), figures=tuple(figures.values()))


def parameters(*templates: Text) -> list[str]:
    found = (it for template in templates for it, _ in _PLACEHOLDER.findall(template.ko))
    return list(dict.fromkeys(name for it in found for name in re.findall(r"\w+\.\w+", it)))


def _cell(cell: str, law: InForce) -> tuple[str, Any]:
    name, *indices = re.split(r"\]?\[", cell.rstrip("]"))
    return name, reduce(lambda table, index: table[int(index)], indices, law[name])


def figure(placeholder: str, law: InForce) -> Figure:
    cell, *steps = placeholder.split("|")
    name, value = _cell(cell, law)
    unit, source = law.law.parameters[name].unit, law.source(name)
    for step in steps:
        if step in ("final", "final_year"):  # the last value enacted, and when it starts
            last = max(law.law.parameters[name].values)
            source = law.law.on(last).source(name)
            value, unit = (law.law.on(last)[name], unit) if step == "final" else (last.year, Unit.YEAR)
        elif step == "month_name":
            return Figure.of(cell, Text(f"{value}월", calendar.month_name[int(value)]), Unit.WORDS, source)
        elif step[0] in _OPERATIONS:
            other, operand = _cell(step[1:], law)
            value, source = _OPERATIONS[step[0]](value, operand), Source.computed(step, source, law.source(other))
        elif step in _STEPS:
            inputs = (source, law.source(_ALSO_READS[step])) if step in _ALSO_READS else (source,)
            value, source = _STEPS[step](value, law), Source.computed(step, *inputs)
        else:
            unit = Unit(step)
    if unit in (Unit.WON, Unit.WON_EXACT):
        return won(cell, value, source)
    return Figure.of(cell, value, Unit(unit), source)


def won(name: str, value: Any, source: Source) -> Figure:
    """2,000만 원 is easier to read than 20,000,000원, and is as exact where the amount is round."""
    return Figure.of(name, value, Unit.WON_EXACT if round(value) % MAN else Unit.WON, source)


def citation(article: str) -> Text:
    parts = _ARTICLE.fullmatch(article)
    assert parts  # every group but the act is optional
    name = say.text(f"act.{parts['act']}")
    if parts["part"]:
        name = say.text(f"part.{parts['part'].strip()}", act=name)
    if not parts["number"]:
        return name
    key = "article.branch" if parts["branch"] else "article.whole"
    return say.text(key, act=name, number=parts["number"], branch=parts["branch"] or "")


def basis(citations: Iterable[Text]) -> Sentence | None:
    named = [
        say("plain", it=Figure.of("article", it, Unit.WORDS, Source.parameter(it.ko, it)))
        for it in dict.fromkeys(citations)
    ]
    return say("basis", articles=Sentence.join(", ", named)) if named else None
