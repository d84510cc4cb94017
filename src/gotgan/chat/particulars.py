"""What someone who asks a what-if wants besides the odds: the payment, the survivor's income, the gap."""

from collections.abc import Iterator

from gotgan.base.figures import Phrasebook, Sentence
from gotgan.chat import survivor
from gotgan.chat.context import Context
from gotgan.chat.wording import prose, simulated_age, simulated_monthly
from gotgan.retirement.results import Outlook

_say = Phrasebook(__file__, "particulars.toml")


def particulars(context: Context) -> Iterator[Sentence]:
    changes = context.changes
    if changes.housing_pension or changes.housing_pension_age:
        yield from _home_pension(context)
    if changes.severance:
        yield _say("severance", age=context.baseline.study.baseline(changes)["retirement_age"])
    if changes.death_age or changes.spouse_death_age:
        yield from survivor.position(context)
    if not changes.stated() and context.simulation.outlook is Outlook.SHORT:
        yield _after_the_money_is_gone(context)


def _home_pension(context: Context) -> Iterator[Sentence]:
    """It is flat in nominal won, so it buys less each year."""
    paid = [row for row in context.simulation.years if row.home_pension]
    if paid:
        first, last = paid[0], paid[-1]
        yield _say(
            "home_pension",
            age=simulated_age(first.age),
            monthly=simulated_monthly("home_pension", first.home_pension),
            last_age=simulated_age(last.age),
            last=simulated_monthly("last_home_pension", last.home_pension),
        )


def _after_the_money_is_gone(context: Context) -> Sentence:
    plan = context.baseline
    gap = context.simulation.figures.get("monthly_shortfall")
    has_a_home_to_use = not plan.values.get("housing_pension") and not plan.study.problems(
        context.changes.plus(housing_pension=True)
    )
    return prose(_say("gap", gap=gap) if gap else None, _say("home_unused" if has_a_home_to_use else "can_change"))
