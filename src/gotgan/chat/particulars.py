"""What someone who asks a what-if wants besides the odds: the payment, the survivor's income, the gap."""

from collections.abc import Iterator

from gotgan.base.figures import Figure, Phrasebook, Sentence, Source, Unit
from gotgan.chat.context import Context
from gotgan.chat.wording import prose
from gotgan.retirement.narration.wording import about
from gotgan.retirement.results import Outlook

_say = Phrasebook(__file__, "particulars.toml")


def particulars(context: Context) -> Iterator[Sentence]:
    changes = context.changes
    if changes.housing_pension or changes.housing_pension_age:
        yield from _home_pension(context)
    if changes.severance:
        yield _say("severance", age=context.baseline.study.baseline(changes)["retirement_age"])
    if changes.death_age or changes.spouse_death_age:
        yield from _survivor(context)
    if not changes.stated() and context.simulation.outlook is Outlook.SHORT:
        yield _after_the_money_is_gone(context)


def _home_pension(context: Context) -> Iterator[Sentence]:
    """It is flat in nominal won, so it buys less each year."""
    paid = [row for row in context.simulation.years if row.home_pension]
    if paid:
        first, last = paid[0], paid[-1]
        yield _say(
            "home_pension",
            age=_age(first.age),
            monthly=_monthly("home_pension", first.home_pension),
            last_age=_age(last.age),
            last=_monthly("last_home_pension", last.home_pension),
        )


def _survivor(context: Context) -> Iterator[Sentence]:
    study, changes = context.baseline.study, context.changes
    if study.spouse_age is None:
        return
    their_death = changes.spouse_death_age and changes.spouse_death_age + study.age - study.spouse_age
    death = min(it for it in (changes.death_age, their_death) if it)
    # Past the year in which it happens, which a spouse's birthday can shift by one.
    alone = next((row for row in context.simulation.years if row.age > death + 1), None)
    if alone is None:
        return
    income = study.explain_year(alone.age, changes).lines[0]
    bequeathed = sum(int(it.figure.value) for it in income.parts if it.figure.name == "survivor_pension")
    yield prose(
        _say(
            "survivor",
            national=_monthly("national_pension", alone.national_pension),
            bequeathed=_monthly("survivor_pension", bequeathed),
            spending=_monthly("survivor_spending", alone.spending),
        ),
        _say("survivor_basic", basic=_monthly("basic_pension", alone.basic_pension)) if alone.basic_pension else None,
        _say("overlap") if bequeathed else None,
    )


def _after_the_money_is_gone(context: Context) -> Sentence:
    plan = context.baseline
    gap = context.simulation.figures.get("monthly_shortfall")
    has_a_home_to_use = not plan.values.get("housing_pension") and not plan.study.problems(
        context.changes.plus(housing_pension=True)
    )
    return prose(_say("gap", gap=gap) if gap else None, _say("home_unused" if has_a_home_to_use else "can_change"))


def _monthly(name: str, yearly: int) -> Figure:
    return Figure.of(name, about(yearly / 12), Unit.WON_PER_MONTH, Source.computed("simulation"))


def _age(age: int) -> Figure:
    return Figure.of("age", age, Unit.AGE, Source.computed("simulation"))
