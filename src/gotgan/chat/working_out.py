"""Every run of the engine that a turn needs. `answers` words the reply afterwards, and runs nothing."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from gotgan.base.figures import Figure
from gotgan.chat import comparing
from gotgan.chat.context import Context
from gotgan.chat.understanding.model import SOUGHT, Act, Ask, Why
from gotgan.household.events.kinds.sum import Sum
from gotgan.household.model import Role
from gotgan.retirement.changes import Changes
from gotgan.retirement.results import Answer, Comparison, EventAnswer, Outcome, Simulation, Strategy, Unknown

_HARDLY = 0.02
_FIRST_GUESS = 100_000_000  # at the cover that is needed


class Bereavement(NamedTuple):
    of: Role
    after: Context
    lacking: EventAnswer | None  # the least sum on top of any cover, if one is needed


class Worked(NamedTuple):
    """Beside the scenario itself, whichever of these the ask calls for."""

    simulation: Simulation
    answer: Answer | None = None
    at_the_answer: Context | None = None
    outcomes: tuple[Outcome, ...] = ()  # stresses, or levers
    strategy: Strategy | None = None
    dated: EventAnswer | None = None
    ways: Comparison = Comparison(outcomes=())
    lump_sum_tax: Figure | None = None
    bereavements: tuple[Bereavement, ...] = ()
    affordable: tuple[int, int] | None = None  # in the plan and in the scenario, where the odds hide the difference


def work_out(ask: Ask, context: Context) -> Worked:
    study, changes, worked = context.baseline.study, context.changes, Worked(context.simulation)
    match ask.act:
        case Act.SIMULATE if ask.question:
            return worked._replace(answer=study.solve(ask.question, changes, ask.confidence))
        case Act.SIMULATE:
            return worked._replace(affordable=_affordable(ask, context, context.baseline.simulation))
        case Act.EXPLAIN_WHY:
            return _to_explain(ask, context, worked)
        case Act.SHOW_FINDINGS:
            return worked
        case Act.SHOW_STRESSES:
            return worked._replace(outcomes=study.stresses(changes))
        case Act.SHOW_LEVERS:
            return worked._replace(outcomes=study.levers(changes))
        case Act.SHOW_STRATEGY:
            return worked._replace(strategy=study.strategy(changes, ask.confidence))
        case Act.WEIGH_COVER:
            return worked._replace(bereavements=tuple(_bereavements(context)))
        case Act.FIND_DATE:
            unknown = Unknown(event=SOUGHT, field="age", seek="best")
            return worked._replace(dated=study.solve_event(unknown, changes.then(ask.options[0])))
    worked = worked._replace(ways=comparing.compared(ask, context))
    on_severance = ask.act is Act.WEIGH_SEVERANCE and worked.ways.outcomes
    return worked._replace(lump_sum_tax=comparing.tax_on_the_lump_sum(context)) if on_severance else worked


def is_about_the_outlook(ask: Ask) -> bool:
    """A `why` in plain words that only the outlook answers."""
    return ask.plain and (ask.why or Why()).subject in (None, "success_probability", "depletion_age")


def odds_hide_it(before: Simulation, after: Simulation) -> bool:
    """Near nought or certainty they hide every difference, and what can be spent shows it."""
    odds = (before.success_probability, after.success_probability)
    return max(odds) < _HARDLY or min(odds) > 1 - _HARDLY


def _affordable(ask: Ask, context: Context, plan: Simulation) -> tuple[int, int] | None:
    if ask.plain or plan is context.simulation or not odds_hide_it(plan, context.simulation):
        return None
    before, after = context.baseline.score, context.baseline.study.scores([context.changes])[0]
    return (before.monthly_spending, after.monthly_spending) if before and after else None


def _bereavements(context: Context) -> Iterator[Bereavement]:
    study = context.baseline.study
    if study.spouse_age is None:
        return
    for role, own, theirs in ((Role.SELF, study.age, None), (Role.SPOUSE, None, study.spouse_age)):
        after, lacking = replace(context, changes=context.changes.plus(death_age=own, spouse_death_age=theirs)), None
        if after.simulation.success_probability < study.confidence:
            insured = after.changes.then(Changes(events=(Sum(id=SOUGHT, amount=_FIRST_GUESS),)))
            lacking = study.solve_event(Unknown(event=SOUGHT, field="amount", seek="least"), insured)
        yield Bereavement(role, after, lacking)


def _to_explain(ask: Ask, context: Context, worked: Worked) -> Worked:
    if is_about_the_outlook(ask):
        _ = context.baseline.simulation
    elif ask.question and (ask.why or Why()) == Why():
        answer = context.baseline.study.solve(ask.question, context.changes, ask.confidence)
        solved = replace(context, changes=answer.changes)
        _ = solved.simulation
        return worked._replace(answer=answer, at_the_answer=solved)
    return worked
