"""Runs a calculator, and words its answer with all that it rests on."""

from collections.abc import Iterator
from datetime import date
from typing import Any

from gotgan.base.errors import BadInput, NotFound
from gotgan.base.figures import Assumption, Figure, Sentence, Source, SourceKind, Unit
from gotgan.base.messages import Text
from gotgan.base.validation import parse
from gotgan.law.book import InForce, Law
from gotgan.law.calculators.registry import CALCULATORS, Amounts, Calculator, Fields, Reply, refuse, say

_UNITS = {
    "won": Unit.WON_EXACT,
    "rate": Unit.RATE,
    "share": Unit.RATE,
    "ratio": Unit.RATE,
    "age": Unit.AGE,
    "years": Unit.YEARS,
    "months": Unit.MONTHS,
    "days": Unit.DAYS,
}


def calculate(law: Law, name: str, fields: object, today: date) -> Reply:
    if name not in CALCULATORS:
        raise NotFound(say.text("no_calculator", names=", ".join(CALCULATORS)))
    calculator = CALCULATORS[name]
    asked = parse(calculator.fields, fields)
    in_force = law.on(asked.on or today).recording()
    amounts = calculator.compute(in_force, asked)
    if unknown := in_force.not_yet_known(in_force.read):
        first_day = max(min(law.parameters[parameter].values) for parameter in unknown)
        refuse("on", "too_early", names=", ".join(unknown), first=first_day.isoformat())

    figures = _figures(name, amounts, in_force)
    sentences = [say(f"{name}.{key}", **figures) for key in amounts.wording()]
    if lapsed := _if_lapsed(calculator, asked, in_force, figures):
        sentences.append(say("if_lapsed", amount=lapsed[0]))
    doubts = list(_doubts(calculator, asked, in_force, figures))
    return calculator.reply(
        on=in_force.day,
        statement=Sentence.join(" ", [*sentences, *(doubt.statement for doubt in doubts)]),
        figures=tuple(figures.values()),
        if_lapsed=lapsed,
        parameters=tuple(in_force.sources()),
        assumptions=(*_questions(amounts), *doubts, *_defaults(calculator, asked), *in_force.caveats()),
        **dict(amounts),
    )


def _figures(name: str, amounts: Amounts, law: InForce, prefix: str = "") -> dict[str, Figure]:
    read = (Source(kind=SourceKind.PARAMETER, ref=parameter) for parameter in law.read)
    source = Source.computed(name, Source.stated("fields"), *read)
    return {
        key: Figure.of(prefix + key, value, _UNITS[key.rpartition("_")[2]], source)
        for key, value in amounts
        if value is not None and not isinstance(value, bool)
    }


def _differing(
    calculator: Calculator, asked: Fields, law: InForce, figures: dict[str, Figure], prefix: str
) -> tuple[Figure, ...]:
    """The amounts that come out otherwise, if the answer itself does."""
    try:
        other = _figures(calculator.name, calculator.compute(law, asked), law, prefix)
    except BadInput:  # the fields that were given rule the other way out
        return ()
    answer = next(iter(figures), None)
    if answer not in other or other[answer].value == figures[answer].value:
        return ()
    return tuple(it for key, it in other.items() if key not in figures or it.value != figures[key].value)


def _if_lapsed(calculator: Calculator, asked: Fields, law: InForce, figures: dict[str, Figure]) -> tuple[Figure, ...]:
    if not law.lapsing():
        return ()
    return _differing(calculator, asked, law.law.lapsed.on(law.day).recording(), figures, "if_lapsed.")


def _doubts(calculator: Calculator, asked: Fields, law: InForce, figures: dict[str, Figure]) -> Iterator[Assumption]:
    """A field that was left out and would change the answer is shown the other way too, and asked for."""
    for field, unsure in calculator.unsure.items():
        if field in asked.model_fields_set:
            continue
        unrecorded = law.law.on(law.day).recording()
        if (value := unsure(unrecorded, asked) if callable(unsure) else unsure) is None:
            continue
        otherwise = asked.model_copy(update={field: value})
        if other := _differing(calculator, otherwise, unrecorded, figures, f"if_{field}."):
            own = f"{calculator.name}.unsure_{field}"
            key = next(it for it in (f"{own}_{value}", own, f"unsure.{field}") if it in say.text)
            shown: dict[str, Figure | Sentence] = {"amount": other[0]}
            if other[0].name.endswith("at_most_won"):
                shown["amount"] = say("at_most", amount=other[0])
            if "{value" in say.text(key).en:
                shown["value"] = Figure.of(field, value, Unit.WON, Source.assumed(field))
            yield Assumption(field=field, statement=say(key, **shown), question=say.text(f"question.{field}"))


def _questions(amounts: Amounts) -> Iterator[Assumption]:
    """A wording named `without_FIELD` gives what can be said without that field."""
    for key in amounts.wording():
        if (field := key.removeprefix("without_")) != key:
            statement = say("not_given", field=say.text(f"field.{field}"))
            yield Assumption(field=field, statement=statement, question=say.text(f"question.{field}"))


def _defaults(calculator: Calculator, asked: Fields) -> Iterator[Assumption]:
    taken = [
        say.text("default", field=slot.label, value=_in_words(value))
        for slot in calculator.slots()
        if slot.name not in asked.model_fields_set and (value := getattr(asked, slot.name)) is not None
    ]
    if taken:
        figure = Figure.of("defaults", Text.join(", ", taken), Unit.WORDS, Source.assumed("fields"))
        yield Assumption(field="fields", statement=say("defaults", values=figure))


def _in_words(value: Any) -> Text:
    if isinstance(value, bool):
        return say.text("value.yes" if value else "value.no")
    if not value or isinstance(value, str):
        return say.text(f"value.{value or 'none'}")
    return Text.verbatim(f"{value:,}")
