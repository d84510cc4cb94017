"""What scenarios come to, each by the one calculation that the page makes once it is applied."""

from concurrent.futures import ThreadPoolExecutor
from itertools import product
from typing import NamedTuple

from gotgan.advice.scenarios.timeline import in_words
from gotgan.base.errors import BadInput
from gotgan.base.figures import Figure, Source, Unit
from gotgan.base.messages import Text
from gotgan.retirement.changes import Changes
from gotgan.retirement.planner import Study
from gotgan.retirement.results import Question, Simulation, Strategy


class Priced(NamedTuple):
    plan: Simulation
    affordable: Figure
    bequest: Figure


class Cell(NamedTuple):
    changes: Changes
    monthly_spending: int


def priced(study: Study, changes: Changes) -> Priced:
    plan, most = study.simulate(changes), study.solve(Question.MAX_SPENDING, changes).value
    simulated = plan.figures["success_probability"].source
    return Priced(
        plan,
        most or Figure.of("max_spending", 0, Unit.WON_PER_MONTH, simulated),
        Figure.of("bequest", plan.bequest, Unit.WON, Source.computed("estate", *simulated.inputs)),
    )


def priced_or_why_not(study: Study, changes: Changes) -> Priced | list[Text]:
    """The household may have changed since a scenario was made."""
    try:
        return priced(study, changes)
    except BadInput as refusal:
        return [in_words(it) for it in refusal.problems]


def claim_cells(study: Study, changes: Changes, strategy: Strategy) -> dict[tuple[int, int | None], Cell]:
    """The best strategy at each pair of claim ages, solved on every path rather than screened on a few."""
    if (grid := strategy.grid) is None:
        return {}
    best, pairs = changes.then(strategy.best.changes), list(product(grid.ages, grid.spouse_ages or [None]))
    tried = [_claiming(study, best, own if len(grid.ages) > 1 else None, spouse) for own, spouse in pairs]
    with ThreadPoolExecutor(2) as pool:  # the kernel lets go of the GIL
        scores = pool.map(lambda it: study.scores([it])[0], tried)
    return {
        pair: Cell(it, score.monthly_spending) for pair, it, score in zip(pairs, tried, scores, strict=True) if score
    }


def _claiming(study: Study, changes: Changes, *ages: int | None) -> Changes:
    """A part can be deferred only where the claim is."""
    for person, age in zip(study.situation().people, ages, strict=False):
        if age is not None:
            whole = {f"{person.prefix}pension_deferred_share": None} if age <= person.normal_age else {}
            changes = changes.plus(**{f"{person.prefix}pension_start_age": age}, **whole)
    return changes
