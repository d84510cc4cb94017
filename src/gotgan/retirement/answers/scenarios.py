"""The what-ifs that code picks: levers, stresses, the ways to spend the home, and the report's menu."""

from collections.abc import Iterable, Iterator
from typing import Any

from gotgan.base.figures import Figure, Sentence, Source, Unit
from gotgan.retirement.answers.search import WON_STEP
from gotgan.retirement.changes import NO_CHANGES, Changes, Stress, figure
from gotgan.retirement.inputs.people import Person
from gotgan.retirement.inputs.situation import Situation
from gotgan.retirement.narration import wording
from gotgan.retirement.projection import Projection
from gotgan.retirement.results import Scenario, Simulation
from gotgan.retirement.timeline.accounts import room_to_contribute
from gotgan.retirement.timeline.resolve import DOWNSIZE_SHARE, WORK_UNTIL_AGE, YEARS_OF_LATER_WORK, already_pledged

Candidates = dict[str, dict[str, Any]]

YEARS_MORE, SAVING_MORE, SPENDING_SHARE, RETURN_LESS = 2, 500_000, 0.1, 0.01
LATER_INCOME, PENSION_SHIFT_YEARS, EARLY_DEATH_AGE = 1_000_000, 3, 75

RUNNING_OUT = ("RT_DEPLETION", "RT_LOW_SUCCESS")
LEVERS = (
    *("retire_later", "spouse_retire_later", "save_more", "spend_less", "work_on"),
    *("claim_later", "home_pension", "downsize"),
)
_WHEN_SHORT = ("retire_later", "spend_less", "home_pension", "work_on", "save_more", "downsize")
_BY_FINDING = {
    "RT_DEPLETION": (*_WHEN_SHORT[:3], "together"),
    "RT_LOW_SUCCESS": _WHEN_SHORT[:3],
    "RT_INCOME_GAP": ("claim_sooner", "work_on"),
    "RT_DEPENDANT_LOST": ("claim_sooner",),
    "RT_EARNINGS_CUT": ("claim_later",),
    "RT_UNUSED_TAX_CREDIT": ("contribute",),
    "RT_OPTIMISTIC_RETURN": ("earn_less",),
}
_ALWAYS = ("dies_first", "spouse_dies_first", "claim_later", "severance_as_pension", "spouse_claim_later", "earn_less")
_A_LITTLE_OF_EACH = ("retire_later", "save_more", "spend_less")
_SOURCE = Source.computed("scenario")


def menu(base: Projection, simulation: Simulation) -> tuple[Scenario, ...]:
    codes = [finding.rule_code for finding in simulation.findings]
    short = any(code in RUNNING_OUT for code in codes)
    prompted = [key for code in codes for key in _BY_FINDING.get(code, ())]
    keys = [*prompted, *_ALWAYS, *_WHEN_SHORT] if short else ["retire_sooner", "spend_more", *prompted, *_ALWAYS]
    return tuple(_possible(base, keys))


def levers(base: Projection) -> Iterator[Scenario]:
    return _possible(base, LEVERS)


def stresses(base: Projection) -> Iterator[Scenario]:
    """Those that can touch this household."""
    exposed = {
        Stress.CRASH: base.situation.uncertainty.mix.stocks > 0,
        Stress.BENEFIT_CUT: any(person.pension.monthly for person in base.situation.people),
    }
    for stress in (it for it in Stress if exposed.get(it, True)):
        stressed = base.bench.project(base.changes.plus(stress=stress))
        yield Scenario(key=stress, title=wording.stress(stressed), changes=NO_CHANGES.plus(stress=stress))


def ways_to_spend_the_home(base: Projection) -> Iterator[Scenario]:
    """Each in place of whichever the plan has. Those that the law bars are kept, so that a comparison can say why."""
    situation, home = base.situation, base.bench.facts.home
    if not home or already_pledged(situation.facts, situation.people):
        return
    released = situation["downsize_amount"] or round(home.market * DOWNSIZE_SHARE)
    pledge, move = {"housing_pension": True}, {"downsize_amount": released}
    if base.changes.downsize is False:
        move["downsize"] = True
    ways: Candidates = {
        "home_pension": pledge | ({"downsize": False} if situation.happening("downsize") else {}),
        "downsize": move | ({"housing_pension": False} if situation.life.pledge else {}),
        "downsize_then_home_pension": move | pledge,
    }
    if _leaves_home(situation):
        ways = {"home_pension": pledge} if situation.life.holdings[situation.years - 1].home else {}
    for key, values in ways.items():
        title = wording.say(f"home.{key}", amount=figure("downsize_amount", released, _SOURCE))
        changed = _with(base, values)
        if changed.life.pledge and not changed.choices.problems:
            monthly = base.bench.project(base.changes.then(NO_CHANGES.plus(**values))).home_pension
            paid = Figure.of("home_pension", wording.about(monthly), Unit.WON_PER_MONTH, _SOURCE)
            title = wording.say("home.paying", title=title, paid=paid)
        yield Scenario(key=key, title=title, changes=NO_CHANGES.plus(**values))


def _leaves_home(situation: Situation) -> bool:
    """By a sale, a gift or a move of the plan's own, after which there is no sense in a smaller one."""
    first, last = situation.facts.home, situation.life.holdings[situation.years - 1].home
    return not (situation.happening("downsize") or (first and last and first.key == last.key))


def _with(base: Projection, values: dict[str, Any]) -> Situation:
    return Situation(base.bench.facts, base.changes.plus(**values))


def _possible(base: Projection, keys: Iterable[str]) -> Iterator[Scenario]:
    candidates = _candidates(base)
    for key in dict.fromkeys(keys):
        values = candidates.get(key, {})
        differs = any(base.situation[field] != value for field, value in values.items())
        if differs and not _with(base, values).choices.problems:
            changes = NO_CHANGES.plus(**values)
            yield Scenario(key=key, title=_title(key, changes), changes=changes)


def _title(key: str, changes: Changes) -> Sentence:
    """A list of the fields changed, unless the scenario has words of its own."""
    if f"scenario.{key}" not in wording.text:
        return wording.title(changes)
    shown = {field: figure(field, value, _SOURCE) for field, value in changes.stated().items()}
    return wording.say(f"scenario.{key}", **shown)


def _candidates(base: Projection) -> Candidates:
    """Every what-if that makes sense for this household."""
    situation, own = base.situation, base.situation.own
    found = _of_the_budget(base)
    if not situation.life.pledge:
        found["home_pension"] = {"housing_pension": True}
    for person in situation.people:
        found |= {person.prefix + key: values for key, values in _of_one_person(person)}
    if not situation["post_retirement_income"] and (retired_at := max(own.retirement_age, own.age)) < WORK_UNTIL_AGE:
        until = retired_at + YEARS_OF_LATER_WORK
        found["work_on"] = {"post_retirement_income": LATER_INCOME, "post_retirement_until_age": until}
    if own.severance:
        found["severance_as_pension"] = {"severance_as": "pension"}
    if len(situation.people) > 1:
        main = max(situation.people, key=lambda it: 12 * it.pension.monthly + base.terms[it.part]["occupational"].max())
        found[f"{main.prefix}dies_first"] = {f"{main.prefix}death_age": max(EARLY_DEATH_AGE, main.age + YEARS_MORE)}
    if (home := situation.facts.home) and not (situation.happening("downsize") or _leaves_home(situation)):
        found["downsize"] = {"downsize_amount": round(home.market * DOWNSIZE_SHARE)}
    if len(steps := [found[key] for key in _A_LITTLE_OF_EACH if key in found]) > 1:
        found["together"] = {field: value for step in steps for field, value in step.items()}
    return found


def _of_the_budget(base: Projection) -> Candidates:
    situation, expense = base.situation, base.situation["monthly_expense"]
    step = max(round(expense * SPENDING_SHARE / WON_STEP), 1) * WON_STEP
    found: Candidates = {
        "spend_less": {"monthly_expense": max(expense - step, 0)},
        "spend_more": {"monthly_expense": expense + step},
    }
    if any(person.working_years for person in situation.people) and situation.most_saving is None:
        found["save_more"] = {"monthly_saving": situation["monthly_saving"] + SAVING_MORE}
    if room := room_to_contribute(situation):
        person, monthly = room
        found["contribute"] = {f"{person.prefix}pension_contribution": monthly}
    if base.steady["wealth"].max() > 12 * expense:  # on less, the return hardly matters
        found["earn_less"] = {"return_rate": round(situation["return_rate"] - RETURN_LESS, 4)}
    return found


def _of_one_person(person: Person) -> Iterator[tuple[str, dict[str, Any]]]:
    retires, claims = f"{person.prefix}retirement_age", f"{person.prefix}pension_start_age"
    if person.working_years:
        yield "retire_later", {retires: person.retirement_age + YEARS_MORE}
        yield "retire_sooner", {retires: person.retirement_age - YEARS_MORE}
    if person.pension.monthly and person.planned_claim_age >= person.age:
        yield "claim_later", {claims: min(person.claim_age + PENSION_SHIFT_YEARS, person.claim_ages[-1])}
        sooner = max(person.claim_ages[0], person.age, person.retirement_age, person.claim_age - PENSION_SHIFT_YEARS)
        if sooner < person.claim_age:
            yield "claim_sooner", {claims: sooner}
