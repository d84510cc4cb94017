"""Makes a plan: tries each choice beside those already taken, keeps what helps, and adds what is due."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from dateutil.relativedelta import relativedelta

from gotgan.advice.plans.case import Case, Choice
from gotgan.advice.plans.model import LEADING, Draft, Late, Standing, Step, WonKind
from gotgan.advice.plans.pricing import Pricing, Trial
from gotgan.advice.plans.remedies import remedies
from gotgan.advice.plans.rules import CHOICES, FOR_A_KNOWN_OUTLOOK, REMINDERS, budget, homes
from gotgan.advice.plans.statements import InStatements
from gotgan.health.diagnosis import Diagnosis
from gotgan.retirement.changes import NO_CHANGES
from gotgan.retirement.heirs import chance_if_savings_pay, undoes_the_verdict
from gotgan.retirement.narration.events import bequest
from gotgan.retirement.narration.wording import about, missing
from gotgan.retirement.planner import Study
from gotgan.retirement.projection import Projection
from gotgan.storage.evidence.finding import Severity

MOST_ACTIONS, _USUAL_ACTIONS, _LEAST_REMINDERS = 12, 9, 4
_MOST_LOANS, _MOST_CHOICES = 3, 8  # besides those on the home and gifts
_NOISE, _CHANCE_NOISE = 2_000, 0.005
# What an action must add to the affordable living cost. One that is hard to take back must add more.
_LEAST_GAIN = {
    "REPAY_COSTLY_LOAN": -_NOISE,
    "FILL_PENSION_ACCOUNTS": 0,
    "ROLL_OVER_SEVERANCE": 0,
    "TIME_NATIONAL_PENSION": 30_000,
    "START_HOME_PENSION": 100_000,
}
_USUAL_GAIN = 10_000
# These only move money between accounts, so one that leaves less behind has cost more than it saved.
_ONLY_REARRANGING = ("REPAY_COSTLY_LOAN", "FILL_PENSION_ACCOUNTS", "ROLL_OVER_SEVERANCE", "ORDER_WITHDRAWALS")
_BEQUEST_NOISE = 2_000_000
_FIRST = ("SEEK_DEBT_ADVICE", "STOP_THE_DEFICIT", "REPAY_COSTLY_LOAN", "BUILD_RESERVE", "CHECK_PENSION_RECORD")
_UNPRICED = 200_000  # won, at which an action with no figure is ranked
_ROUTINE = ("FILE_INCOME_TAX", "OPEN_PENSION_ACCOUNT")
_CHANCE_OF_LOSS = 0.003  # by which money at risk is ranked beside a gain


class Taken(NamedTuple):
    step: Step
    so_far: Trial  # with this and every step before it


def make(study: Study, health: Diagnosis | None, seen: InStatements, closed: Collection[str] = ()) -> Draft:
    pricing, today = Pricing(study), study.project()
    before = pricing.standing(today)
    chooser = _Chooser(pricing, Trial(today, today.order, study.confidence), health, seen, closed)
    for choice in CHOICES if missing(today) else (*CHOICES, *FOR_A_KNOWN_OUTLOOK):
        chooser.consider(choice)
    taken, together = chooser.taken, before
    while taken and _is_worse(together := pricing.standing(taken[-1].so_far.projection), before, taken, study):
        taken, together = taken[:-1], before  # the sample misled
    plan = taken[-1].so_far.projection if taken else today
    case = Case(plan, health, seen, together.success_probability >= study.confidence)
    chosen = [_priced(it.step, together.monthly_spending - before.monthly_spending, len(taken)) for it in taken]
    lawful = case.household.plan.law
    due = [it for rule in REMINDERS if lawful or rule.__module__ == budget.__name__ for it in rule(case)]
    findings, paying = health.findings if health else (), chance_if_savings_pay(today)
    return Draft(
        monthly_expense=today.situation["monthly_expense"],
        confidence=study.confidence,
        retirement_ages={it.role.value: it.retirement_age for it in today.situation.people if it.working_years},
        plan_to_age=today.situation["plan_to_age"] if today.situation["lifespan"] == "fixed" else None,
        housing=_housing(today),
        unknown=missing(today),
        if_savings_pay=paying if paying is not None and undoes_the_verdict(today, paying, study.confidence) else None,
        grade=health.grade if health else None,
        dangers=tuple(it.rule_code for it in findings if it.severity is Severity.DANGER),
        warnings=sum(it.severity is Severity.WARN for it in findings),
        before=before,
        together=together,
        steps=_in_order(case, chosen, [it for it in due if it.id not in {*closed, *(one.id for one in chosen)}]),
        remedies=() if case.secure or missing(today) else tuple(remedies(pricing, plan, together)),
    )


def _housing(plan: Projection) -> Literal["keeps", "leases"] | None:
    life = plan.situation.life
    first, last = life.opening, life.holdings[plan.situation.years - 1]
    if life.pledge or any(it.planned.event.kind in ("sell", "buy", "downsize") for it in life.happenings):
        return None
    if first.home:
        return "keeps" if last.home else None
    return "leases" if first.lease_deposit and last.lease_deposit else None


@dataclass
class _Chooser:
    _pricing: Pricing
    _today: Trial
    _health: Diagnosis | None
    _seen: InStatements
    _closed: Collection[str]
    taken: list[Taken] = field(default_factory=list)

    @property
    def _so_far(self) -> Trial:
        return self.taken[-1].so_far if self.taken else self._today

    def consider(self, choice: Choice) -> None:
        """Once for each spouse, or for each loan."""
        of_loans, people = choice is budget.repay_a_loan, self._today.projection.situation.people
        if not (of_loans or self._today.projection.bench.facts.household.plan.law):
            return
        for place in [0] * _MOST_LOANS if of_loans else range(len(people)):
            so_far = self._so_far
            secure = so_far.success >= self._pricing.confidence
            case = Case(so_far.projection, self._health, self._seen, secure, self._closed)
            if len(self.taken) < _MOST_CHOICES or choice.__module__ == homes.__name__:
                self._take_the_best(it for it in choice(case, case.people[place]) if it.id not in self._closed)

    def _take_the_best(self, alternatives: Iterable[Step]) -> None:
        so_far, today = self._so_far, self._today
        tried = [
            Taken(step, trial)
            for step in alternatives
            if step.changes and (trial := self._pricing.trial(so_far.changes.then(step.changes)))
        ]
        for step, trial in sorted(tried, key=lambda it: -it.so_far.spending):
            if not self._helps(step, trial, so_far):
                continue
            alone = self._pricing.trial(NO_CHANGES.then(step.changes or NO_CHANGES))
            if alone and (alone.spending >= today.spending - _NOISE or _is_a_gift(step)):
                gain = about(trial.spending - so_far.spending)
                self.taken.append(Taken(step.model_copy(update={"monthly_gain": gain}), trial))
                return

    def _helps(self, step: Step, trial: Trial, so_far: Trial) -> bool:
        after, before = trial.projection, so_far.projection
        if after.borrowed.max() > before.borrowed.max() + 1:
            return False
        if _is_a_gift(step):  # it is meant to cost something, but only what can well be spared
            return bool(trial.spending >= 1.05 * after.situation["monthly_expense"])
        if trial.spending - so_far.spending < _LEAST_GAIN.get(step.code, _USUAL_GAIN):
            return False
        # Waiting for a pension, or tying cash up, is no advice to someone whose money it would exhaust first.
        sooner = (after.depletion_age or 999) < (before.depletion_age or 999)
        if sooner and step.code in ("TIME_NATIONAL_PENSION", *_ONLY_REARRANGING):
            return False
        if step.code in _ONLY_REARRANGING and bequest(after) < bequest(before) - _BEQUEST_NOISE:
            return False
        return trial.success >= so_far.success - _CHANCE_NOISE


def _is_a_gift(step: Step) -> bool:
    return step.code == "PLAN_GIFTS"


def _is_worse(together: Standing, before: Standing, taken: list[Taken], study: Study) -> bool:
    if any(_is_a_gift(it.step) for it in taken):
        return together.success_probability < study.confidence
    floor = min(before.success_probability, study.confidence) - _CHANCE_NOISE
    return together.monthly_spending < before.monthly_spending or together.success_probability < floor


def _priced(step: Step, gain_together: int, count: int) -> Step:
    """The only action is worth what all of them are, which is known on every path."""
    gain = gain_together if count == 1 and gain_together else step.monthly_gain
    won = gain if step.won is None and step.won_kind is WonKind.A_MONTH else step.won
    return step.model_copy(update={"monthly_gain": gain, "won": won})


def _at_stake(step: Step) -> int:
    """For ranking only: a monthly amount over a year, and money at risk by a small part of it."""
    weight = {WonKind.A_MONTH: 12, WonKind.ONCE: 1, WonKind.AT_RISK: _CHANCE_OF_LOSS}[step.won_kind]
    if step.won:
        least = _UNPRICED if step.won_kind is WonKind.AT_RISK else 0  # knowing the figure must not rank it lower
        return max(round(step.won * weight), step.lapses or 0, least)
    if step.code == "ASK_FOR_LOWER_RATE":  # about one request in three is granted
        return int(step.value("saved")) // 3
    return 0 if step.code in _ROUTINE else max(_UNPRICED, step.lapses or 0)


def _comes_first(step: Step) -> bool:
    """A loan at an ordinary rate is no emergency."""
    return step.code in _FIRST and (step.code != "REPAY_COSTLY_LOAN" or step.value("rate") >= budget.COSTLY)


def _in_order(case: Case, chosen: list[Step], due: list[Step]) -> tuple[Step, ...]:
    """What cannot wait; then what is open this year, by what is at stake; then what the promise rests on; the rest."""
    shortly = case.on + relativedelta(months=2)

    def place(step: Step) -> tuple[int, float]:
        if _comes_first(step):
            return 0, _FIRST.index(step.code)
        if step.due and step.due <= shortly and step.late is not Late.NOTHING:
            return 1, -_at_stake(step)
        if step.is_soon(case.on) and step.code not in _ROUTINE:
            return 2, -_at_stake(step)
        return 3 if step.changes else 4, (step.opens or step.due or case.on).toordinal()

    def weight(step: Step) -> tuple[bool, float]:
        return not (_comes_first(step) or place(step)[0] == 1), -_at_stake(step) * (1 if step.is_soon(case.on) else 0.5)

    distinct = {it.id: it for it in due if not (it.due and it.due < case.on)}
    review = not any(it.is_soon(case.on) for it in chosen)  # may yet need a place
    room = min(max(_USUAL_ACTIONS - len(chosen), _LEAST_REMINDERS), MOST_ACTIONS - review - len(chosen))
    steps = chosen + sorted(distinct.values(), key=weight)[:room]
    if not any(it.is_soon(case.on) for it in steps):
        year = case.on + relativedelta(years=1)
        steps.append(case.step("REVIEW_YEARLY", of=year.year, opens=year, rows=("household/0",)))
    steps.sort(key=place)
    most = max(steps, key=lambda it: it.monthly_gain or 0)  # which the promise rests on, however far off it is
    steps.insert(min(steps.index(most), LEADING - 1), steps.pop(steps.index(most)))
    return tuple(steps)
