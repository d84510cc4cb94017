"""The questions that ask for a value rather than a projection."""

from typing import Any

import numpy as np

from gotgan.base.errors import BadInput
from gotgan.base.figures import Figure, Unit
from gotgan.retirement.answers.choices import CLAIM_FIELDS, space_of
from gotgan.retirement.answers.search import MOST_STEPS, WON_STEP, Boundary, confirm, estimate, most_spending
from gotgan.retirement.answers.strategy import Search
from gotgan.retirement.changes import figure
from gotgan.retirement.inputs.careers import LATEST_RETIREMENT_AGE
from gotgan.retirement.inputs.situation import Situation
from gotgan.retirement.narration import wording
from gotgan.retirement.projection import Projection
from gotgan.retirement.results import Answer, Lever, Question

LATEST_SOLVED_RETIREMENT_AGE = 80
_LUMP_SUM_STEP = 1_000_000


def solve(question: Question, base: Projection, confidence: float) -> Answer:
    match question:
        case Question.MAX_SPENDING:
            return _max_spending(base, confidence)
        case Question.EARLIEST_RETIREMENT:
            return _earliest_retirement(base, confidence)
        case Question.REQUIRED_SAVING:
            return _required_saving(base, confidence)
        case Question.BEST_PENSION_AGE:
            return _best_pension_age(base, confidence)
        case Question.MAX_LUMP_SUM:
            return _max_lump_sum(base, confidence)


def _search(base: Projection, confidence: float, field: str, safest: int, beyond: int, step: int = 1) -> Boundary:
    def lasts(value: int, paths: np.ndarray | None) -> np.ndarray:
        try:
            projection = base.bench.project(base.changes.plus(**{field: value * step}))
            return (projection.ends if paths is None or len(paths) == base.bench.paths else projection.run(paths)).lasts
        except BadInput:  # an event cannot happen at this value
            return np.zeros(base.bench.paths if paths is None else len(paths), bool)

    found = confirm(lasts, estimate(lasts, safest, beyond, base.bench.every_path, confidence), safest, confidence)
    return found._replace(value=found.value and found.value * step)


def _max_spending(base: Projection, confidence: float) -> Answer:
    found = most_spending(base, confidence)
    if found.value is None or base.planned_spending == base.situation["monthly_expense"]:
        return _answer(Question.MAX_SPENDING, base, confidence, "monthly_expense", found)
    planned = figure("monthly_expense", base.planned_spending, wording.simulated(base))
    answer = _answer(Question.MAX_SPENDING, base, confidence, "monthly_expense", found, planned=planned)
    return answer.model_copy(update={"changes": base.changes})  # the events set the cost, so no one field holds it


def _earliest_retirement(base: Projection, confidence: float) -> Answer:
    own, question = base.situation.own, Question.EARLIEST_RETIREMENT
    if not own.earns or own.age >= LATEST_RETIREMENT_AGE:
        return _unanswered(question, base, confidence, "already_retired")
    latest = next(
        age
        for age in range(max(LATEST_SOLVED_RETIREMENT_AGE, own.retirement_age), own.age - 1, -1)
        if age == own.age or not Situation(base.bench.facts, base.changes.plus(retirement_age=age)).choices.problems
    )
    found = _search(base, confidence, "retirement_age", latest, own.age - 1)
    latest_age = figure("retirement_age", latest, wording.simulated(base))
    return _answer(question, base, confidence, "retirement_age", found, latest=latest_age)


def _required_saving(base: Projection, confidence: float) -> Answer:
    if not any(person.working_years for person in base.situation.people):
        return _unanswered(Question.REQUIRED_SAVING, base, confidence, "no_years_to_save")
    found = _search(base, confidence, "monthly_saving", MOST_STEPS, -1, WON_STEP)
    ending = ".none" if found.value == 0 else ""
    return _answer(Question.REQUIRED_SAVING, base, confidence, "monthly_saving", found, ending)


def _max_lump_sum(asked: Projection, confidence: float) -> Answer:
    base, question = asked.bench.project(asked.changes.plus(lump_sum=None)), Question.MAX_LUMP_SUM
    age = Projection(base.bench, base.changes.plus(lump_sum=-1)).situation.choices.figure("lump_sum_age")
    found = _search(base, confidence, "lump_sum", 0, MOST_STEPS + 1, -_LUMP_SUM_STEP)
    if not found.value:
        return _unanswered(question, base, confidence, f"{question}.impossible", age=age)
    spent = base.bench.project(base.changes.plus(lump_sum=found.value))
    value = Figure.of(question.value, -found.value, Unit.WON, wording.simulated(base))
    ending = "borrowed" if spent.borrowed.max() > base.borrowed.max() else "found"
    statement = wording.say(
        f"answer.{question}.{ending}", value=value, age=age, confidence=wording.confidence(confidence)
    )
    return Answer(
        question=question,
        confidence=confidence,
        value=value,
        changes=spent.changes,
        success_probability=found.success,
        statement=wording.hedged(base, statement),
    )


def _answer(
    question: Question,
    base: Projection,
    confidence: float,
    field: str,
    found: Boundary,
    ending: str = "",
    **figures: Figure,
) -> Answer:
    if found.value is None:
        return _unanswered(question, base, confidence, f"{question}.impossible", **figures)
    value = figure(field, found.value, wording.simulated(base)).model_copy(update={"name": question.value})
    statement = wording.say(
        f"answer.{question}{ending or '.found'}",
        value=value,
        planned=figures.get("planned") or base.situation.choices.figure(field),
        confidence=wording.confidence(confidence),
    )
    changes = base.changes.plus(**{field: found.value})
    adapts = field == "monthly_expense" and len(base.rails)  # it was searched for with no cuts, and is lived with them
    return Answer(
        question=question,
        confidence=confidence,
        value=value,
        changes=changes,
        success_probability=base.bench.project(changes).success if adapts else found.success,
        statement=wording.hedged(base, statement),
    )


def _unanswered(question: Question, base: Projection, confidence: float, why: str, **figures: Figure) -> Answer:
    statement = wording.say(
        f"answer.{why}", confidence=wording.confidence(confidence), success=wording.success(base), **figures
    )
    return Answer(
        question=question,
        confidence=confidence,
        value=None,
        changes=base.changes,
        success_probability=base.success,
        statement=wording.hedged(base, statement),
    )


def _best_pension_age(asked: Projection, confidence: float) -> Answer:
    """Both spouses' ages are searched, since the best for one depends on the other's."""
    base, question = asked.bench.project(asked.changes.plus(pension_start_age=None)), Question.BEST_PENSION_AGE
    space = {field: ages for field, ages in space_of(base, [Lever.BACK_PAYMENT]).items() if field in CLAIM_FIELDS}
    if not space:
        return _unanswered(question, base, confidence, "no_claim_to_choose")
    search = Search(base, confidence)
    choice, _ = search.best(space, {})
    best, spending = search.projection(choice), search.confirmed(choice)
    ages: dict[str, Any] = {field: best.situation[field] for field in space}
    figures = [figure(field, age, wording.simulated(best)) for field, age in ages.items()]
    statement = wording.say(
        f"answer.{question}.{'found' if choice else 'as_planned'}",
        ages=wording.listed(figures),
        gain=wording.monthly(best, "monthly_gain", spending - search.confirmed({})),
        spending=wording.monthly(best, "max_spending", spending),
        confidence=wording.confidence(confidence),
        lifespan=wording.lifespan(best),
    )
    return Answer(
        question=question,
        confidence=confidence,
        value=figures[0].model_copy(update={"name": question.value}),
        changes=base.changes.plus(**ages),
        success_probability=best.success,
        statement=wording.hedged(base, statement),
    )
