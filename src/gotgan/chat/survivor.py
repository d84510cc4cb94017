"""What the spouse who is left lives on."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from gotgan.base.figures import Figure, Phrasebook, Sentence, Source, Unit
from gotgan.chat.context import Context
from gotgan.chat.reasons import walk
from gotgan.chat.wording import prose, simulated_age, simulated_monthly
from gotgan.retirement.results import YearRow

_say = Phrasebook(__file__, "survivor.toml")

_A_STEP = 0.05  # a smaller change in a pension is only prices
_MOST_STEPS = 2


def position(context: Context) -> Iterator[Sentence]:
    """After the death that the scenario supposes: any death benefit, and then the income."""
    if death := _first_death(context):
        yield from _death_benefit(death[0], context)
        yield from income(context)


def income(context: Context) -> Iterator[Sentence]:
    if not (death := _first_death(context)):
        return
    age, spouse_is_left = death
    # Past the year in which it happens, which a spouse's birthday can shift by one.
    if not (alone := [row for row in context.simulation.years if row.age > age + 1]):
        return
    first = alone[0]
    bequeathed = _paid("survivor_pension", first.age, context)
    national = simulated_monthly("national_pension", first.national_pension)
    has_both = bequeathed and max(row.national_pension for row in alone) > bequeathed * (1 + _A_STEP)
    if first.national_pension > bequeathed > 0:
        pension = _say("both", national=national, bequeathed=simulated_monthly("survivor_pension", bequeathed))
    else:
        pension = _say("bequeathed" if bequeathed else "own" if first.national_pension else "none", national=national)
    yield prose(
        pension,
        *islice(_steps(alone, spouse_is_left), _MOST_STEPS),
        _say("overlap") if has_both else None,
        _say("basic", basic=simulated_monthly("basic_pension", first.basic_pension)) if first.basic_pension else None,
        _say("earns", pay=simulated_monthly("earnings", first.earnings)) if first.earnings else None,
        _say("spending", spending=simulated_monthly("survivor_spending", first.spending)),
    )


def _first_death(context: Context) -> tuple[int, bool] | None:
    """At which age of the customer's, and whether it is their own."""
    study, changes = context.baseline.study, context.changes
    if study.spouse_age is None:
        return None
    theirs = changes.spouse_death_age and changes.spouse_death_age + study.age - study.spouse_age
    return min((age, is_own) for age, is_own in ((changes.death_age, True), (theirs, False)) if age)


def _death_benefit(age: int, context: Context) -> Iterator[Sentence]:
    if not any(it.death_benefit for it in context.baseline.household.insurance or ()):
        return
    near = (row.age for row in context.simulation.years if abs(row.age - age) <= 1)
    if paid := sum(_paid("death_benefit", it, context) for it in near):
        yield _say("death_benefit", paid=Figure.of("death_benefit", paid, Unit.WON, Source.computed("simulation")))


def _paid(name: str, age: int, context: Context) -> int:
    income = context.baseline.study.explain_year(age, context.changes).lines[:1]
    return sum(int(it.figure.value) for it in walk(income) if it.figure.name == name)


def _steps(alone: Sequence[YearRow], spouse_is_left: bool) -> Iterator[Sentence]:
    """A survivor's pension may be suspended, and one's own starts later. A part of a year is no step."""
    level = alone[0].national_pension
    for row, following in pairwise(alone[1:]):
        paid = row.national_pension
        if abs(paid - level) > _A_STEP * max(paid, level) >= abs(following.national_pension - paid):
            level, age = paid, row.spouse_age if spouse_is_left else row.age
            yield _say("step", age=simulated_age(age), national=simulated_monthly("later_pension", paid))
