"""Leaving work, and the yearly returns."""

from collections.abc import Iterator
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from gotgan.advice.plans.case import Case, filing_day, month_end, won
from gotgan.advice.plans.model import Late, Step, WonKind
from gotgan.base.figures import Unit
from gotgan.household.balance import balance_sheet
from gotgan.household.events.kinds.unemployment_benefit import USUAL_YEARS_INSURED
from gotgan.household.model import age_on
from gotgan.law import payroll, tax
from gotgan.law.leaving_work import unemployment_benefit
from gotgan.law.property import REAL_ESTATE
from gotgan.retirement.changes import NO_CHANGES, Changes
from gotgan.retirement.inputs.people import Person
from gotgan.retirement.projection import Projection, bench_for

_LEAST_SAVED = 10_000  # won a month, to be worth a visit
_FIRST_BILL_DAY, _CREDIT_DAY = 10, 15
_LEAST_TAX, _SEVERANCE_MONTHS = 500_000, 120


def _leaves(case: Case, person: Person) -> date:
    """The plan has everyone leave on a birthday."""
    return max(case.birthday(person, person.retirement_age), min(case.household.as_of, case.on))


def roll_over_severance(case: Case, person: Person) -> Iterator[Step]:
    field = f"{person.prefix}severance_as"
    if person.severance and case.situation[field] == "lump_sum" and person.work != "official":
        step = _rolled_over(case, person)
        if (step.won or 0) >= _LEAST_TAX and step.due and case.is_near(step.due, _SEVERANCE_MONTHS):
            yield step.model_copy(update={"changes": Changes.model_validate({field: "pension"})})


def _rolled_over(case: Case, person: Person) -> Step:
    leaves = _leaves(case, person)
    severance = person.severance - case.situation.severance_as_pay[person.role]
    deferred = sum(tax.severance_tax(case.law, round(severance), person.service_years))
    return case.step(
        "ROLL_OVER_SEVERANCE",
        person,
        opens=leaves,
        due=leaves + timedelta(days=case.law["severance_terms.rollover_days"]),
        late=Late.FORFEIT,
        won=deferred,
        lapses=won(deferred * (1 - case.law.floats["pension_account.severance_tax_share"][0][1]))[0],
        won_kind=WonKind.AT_RISK,
        values={"amount": won(severance)},
        law=("severance_terms.rollover_days", "pension_account.severance_tax_share"),
    )


def on_leaving(case: Case) -> Iterator[Step]:
    for place, person in enumerate(case.people):
        if person.working_years:
            if case.is_near(_leaves(case, person)):
                yield from _about_to_leave(case, person)
        elif person.member.retirement_age == person.age:
            yield from _just_left(case, place)


def _about_to_leave(case: Case, person: Person) -> Iterator[Step]:
    leaves = _leaves(case, person)
    if person.self_employed:
        yield case.step("ADJUST_HEALTH_PREMIUM", person, opens=leaves)
        return
    yield from _keep_health_cover(case, person, leaves)
    field = f"{person.prefix}severance_as"
    if person.severance and case.situation[field] == "pension" and not getattr(case.plan.changes, field):
        yield _rolled_over(case, person)
    if person.work == "employee" and person.gross:
        yield from _unemployment_benefit(case, person, leaves, person.gross)


def _just_left(case: Case, place: int) -> Iterator[Step]:
    """The windows are open now, but the plan no longer holds the job that they are reckoned from."""
    person, bench = case.people[place], case.plan.bench
    left = case.birthday(person, person.age)
    then = None
    if case.household.as_of < left:
        eve = bench_for(case.household, case.law.on(left - timedelta(days=1)), bench.paths, bench.seed, bench.kernel)
        then = Case(eve.project(NO_CHANGES), None, case.seen, case.secure)
    if then and (worker := then.people[place]).working_years:
        yield from _about_to_leave(then, worker)
    elif not person.self_employed:
        health = ("health_terms.continuation_claim", "health_terms.dependant_days")
        law = (*health, "severance_terms.rollover_days", "unemployment_terms.benefit_months")
        yield case.step("CHECK_AFTER_LEAVING", person, law=law)


def _keep_health_cover(case: Case, person: Person, leaves: date) -> Iterator[Step]:
    """The plan takes the cheapest way to be insured, and each but the dearest has to be applied for."""
    year, path = person.working_years, case.plan.steady
    if year >= len(path) or case.plan.terms[person.part]["employed"][year]:
        return
    unclaimed = Projection(case.plan.bench, case.plan.changes)
    unclaimed.terms["continued_premium"] = unclaimed.terms["has_sponsor"] = 0
    regional, planned = (it["health_premium"][year] / 12 for it in (unclaimed.steady, path))
    saved = regional - planned
    if path[person.part]["dependant"][year]:
        yield case.step(
            "REGISTER_DEPENDANT",
            person,
            opens=leaves,
            due=leaves + timedelta(days=case.law["health_terms.dependant_days"]),
            late=Late.MONTHLY_LOSS,
            won=saved if saved >= _LEAST_SAVED else None,
            won_kind=WonKind.A_MONTH,
            to_check=True,
            law=("health_terms.dependant_days",),
        )
    elif saved >= _LEAST_SAVED:
        # The first regional bill is for the month after leaving, and is due on the 10th of the next.
        first_bill = month_end(leaves, 2).replace(day=_FIRST_BILL_DAY)
        yield case.step(
            "CONTINUE_HEALTH_INSURANCE",
            person,
            opens=leaves,
            due=first_bill + relativedelta(months=case.law["health_terms.continuation_claim"], days=-1),
            late=Late.FORFEIT,
            won=saved,
            won_kind=WonKind.A_MONTH,
            values={"regional": won(regional), "continued": won(planned)},
            law=("health_terms.continuation_claim", "health.continuation_years"),
        )


def _unemployment_benefit(case: Case, person: Person, leaves: date, pay: float) -> Iterator[Step]:
    served = person.member.severance.service_years if person.member.severance else None
    years = (USUAL_YEARS_INSURED if served is None else served) + person.working_years
    if person.retirement_age - years >= case.law["employment.last_age"]:
        return
    benefit = unemployment_benefit(case.law, pay, person.retirement_age, years)
    last_day = leaves + relativedelta(months=case.law["unemployment_terms.benefit_months"])
    yield case.step(
        "CLAIM_UNEMPLOYMENT_BENEFIT",
        person,
        opens=leaves,
        due=last_day - timedelta(days=benefit.days + case.law["unemployment_terms.benefit_wait"]),
        late=Late.MONTHLY_LOSS,
        won=benefit.total,
        to_check=True,
        values={"days": (benefit.days, Unit.DAYS)},
        law=("unemployment_terms.benefit_months", "employment.benefit_days"),
    )
    if person.retirement_age < case.law["national_pension.contribution_age"]:
        ends = leaves + timedelta(days=case.law["unemployment_terms.benefit_wait"] + benefit.days)
        yield case.step(
            "CLAIM_UNEMPLOYMENT_CREDIT",
            person,
            opens=leaves,
            due=month_end(ends, 1).replace(day=_CREDIT_DAY),
            late=Late.FORFEIT,
            to_check=True,
            values={"months": (case.law["national_pension.unemployment_credit"][0], Unit.MONTHS)},
            law=("national_pension.unemployment_credit",),
        )


def _next_may(case: Case) -> tuple[date, date]:
    due = min(it for year in (0, 1) if (it := filing_day(date(case.on.year + year, 5, 31))) >= case.on)
    return date(due.year, 5, 1), due


def file_in_may(case: Case) -> Iterator[Step]:
    opens, due = _next_may(case)
    for person in case.people:
        trades = person.earns and person.self_employed and not person.grows_crops
        reason = "business" if trades else None
        if not reason and case.situation.rents is not None:
            rents, owner = case.situation.rents, case.people.index(person)
            reason = "rent" if rents.tax_apart[owner, 0] or rents.on_scale[owner, 0] else None
        if reason:
            yield case.step(
                "FILE_INCOME_TAX",
                person,
                of=due.year,
                variant=reason,
                opens=opens,
                due=due,
                late=Late.PENALTY,
                law=("gifts_terms.not_filing",),
            )


def claim_work_credit(case: Case) -> Iterator[Step]:
    earners, assets = [it for it in case.people if it.earns], balance_sheet(case.household).assets
    if not earners or not all(it.gross for it in earners) or assets is None:
        return
    births = (it.birth_date for it in case.household.children or ())
    supports = len(case.people) > 1 or any(it and age_on(it, case.on) < 18 for it in births)
    limit = f"savings_terms.work_credit_{'two' if len(earners) > 1 else 'one' if supports else 'single'}"
    now = case.plan.terms[0]
    income = sum(12 * (it.gross or 0) + now[it.part]["pension"] + now[it.part]["occupational"] for it in case.people)
    above_official = sum(it.market - it.official for it in case.life.opening.of_kind(*REAL_ESTATE))
    if income < case.law[limit] and float(assets.won) - above_official < case.law["savings_terms.work_credit_assets"]:
        opens, due = _next_may(case)
        yield case.step(
            "CLAIM_WORK_CREDIT",
            earners[0],
            of=due.year,
            opens=opens,
            due=due,
            late=Late.DEARER,
            to_check=True,
            values={"limit": won(case.law[limit])},
            law=(limit, "savings_terms.work_credit_assets"),
        )


def tax_on_pay(case: Case, person: Person) -> int:
    """A year's, with local tax."""
    paid = payroll.take_home(case.law, 12 * (person.gross or 0), payroll.Earner(child_ages=person.child_ages))
    return paid.income_tax + paid.local_tax


def rent_credit(case: Case, person: Person) -> float:
    """A year's, for the one spouse who gains most by claiming it."""
    law, rent = case.law, 12 * (case.household.monthly_rent or 0)
    if not rent or case.household.properties is None or case.life.opening.of_kind("housing"):
        return 0

    def credit(it: Person) -> float:
        pay = 12 * (it.gross or 0) * (it.earns and not it.self_employed)
        if not 0 < pay <= law["deadlines.rent_credit_pay"]:
            return 0
        rate = [rate for over, rate in law["deadlines.rent_credit_rate"] if pay > over][-1]
        whole = min(rent, law["deadlines.rent_credit_limit"]) * rate * (1 + law["tax.local_share"])
        return float(min(whole, tax_on_pay(case, it)))

    return credit(person) if person is max(case.people, key=credit) else 0


def claim_rent_credit(case: Case) -> Iterator[Step]:
    """The commonest deduction to have been missed, and so the case for 경정청구."""
    for person in case.people:
        if credit := rent_credit(case, person):
            law = tuple(f"deadlines.{it}" for it in ("rent_credit_pay", "rent_credit_rate", "amending_years"))
            yield case.step("CLAIM_RENT_CREDIT", person, won=credit, law=law, rows=("household/0",))
