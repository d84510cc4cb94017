"""Pay in each year, with its tax and the four insurances, and the budget that it has to meet."""

import numpy as np

from gotgan.base.figures import Unit
from gotgan.household.timeline.calendar import Calendar
from gotgan.law import InForce, payroll, premiums, remembered
from gotgan.retirement.engine.layout import Terms
from gotgan.retirement.inputs.facts import UNRECKONED
from gotgan.retirement.inputs.people import Person
from gotgan.retirement.inputs.situation import Situation, premiums_ended_by_retirement
from gotgan.retirement.timeline import subsidies

LEAST_LIVING_COST = 800_000  # a month: about what 생계급여 guarantees one person

Years = tuple[float, ...]

_continued = remembered(premiums.continued)


def lay_out(situation: Situation, terms: Terms) -> None:
    for person in situation.people:
        _pay(situation, person, terms)
    _budget(situation, terms)


def _pay(situation: Situation, person: Person, terms: Terms) -> None:
    facts, mine, years = situation.facts, terms[person.part], len(terms)
    wage, business = (it[:years] for it in situation.gross_pay(person))
    mine["wage"], mine["business"], mine["taxed_pay"] = wage, business, situation.net_pay(person)[:years]
    if person.grows_crops:
        mine["crops"] = situation.crops(person)[:years]
    mine["draws"][person.working_years :] = 1
    if person.gross is None:  # the budget says what it brings
        career = situation.life.pay[person.role][:years] > 0
        wage, business = (situation.life.total(column, person.role)[:years] for column in ("wage", "business"))
        mine["employed"] = career * (not person.self_employed)
    mine["earnings"] = wage + business
    if not facts.household.plan.law:
        return
    subsidy, continued = situation.subsidies[person.role] = subsidies.by_year(situation, person, years)
    mine["earnings"], insured = _take_home(situation, person, wage, business, subsidy)
    mine["personal_cost"] -= continued
    if situation.life.paying or situation.life.total("wage", person.role).any():
        situation.choices.assume("members", "no_claims")
    mine["employed"] = np.maximum(mine["employed"], insured)

    law, employed = situation.trace.law("health_premium"), mine["employed"]
    left = np.flatnonzero(np.concatenate([[person.earns and not person.self_employed], employed[:-1]]) > employed)
    for year in left.tolist():  # 임의계속가입
        if pay := (wage[year - 1] / 12 if year else person.gross):
            kept = slice(year, year + law["health.continuation_years"])
            starts = (1 - employed[kept]) * (1 - mine["continues"][kept])
            mine["continues"][kept] += starts
            terms["continued_premium"][kept] += starts * _continued(law, pay, premiums.Income()).on_income


def _take_home(
    situation: Situation, person: Person, wage: np.ndarray, business: np.ndarray, subsidy: np.ndarray
) -> np.ndarray:
    """[take-home pay, whether a job insures this person][year]."""
    paid = np.zeros((2, len(wage)))
    if last := int(np.flatnonzero(wage + business).max(initial=-1)) + 1:
        paid[:, :last] = situation.trace.worked_out(
            "withheld",
            _payslips,
            situation.calendar,
            _earner(situation, person),
            person.role,
            person.working_years,
            _supported(situation, person, last),
            tuple(wage[:last].tolist()),
            tuple(business[:last].tolist()),
            tuple(np.minimum(situation.crops(person)[:last], business[:last]).tolist()),
            tuple(subsidy[:last].tolist()),
        )
    return paid


def _earner(situation: Situation, person: Person) -> payroll.Earner:
    stays_on = person.age < situation.facts.law["employment.last_age"]
    return payroll.Earner(person.work, 0, len(_supported(situation, person, 1)), person.child_ages, stays_on)


def _supported(situation: Situation, person: Person, years: int) -> range:
    """Those of the first `years` in which the spouse is a dependant: no longer at work, and with no pension yet."""
    for spouse in situation.people:
        if spouse is not person and not spouse.member.other_pensions:
            return range(spouse.working_years, min(spouse.claim_age - spouse.age, years))
    return range(0)


def _payslips(
    law: InForce,
    calendar: Calendar,
    earner: payroll.Earner,
    who: str,
    career: int,
    supported: range,
    wages: Years,
    profits: Years,
    crops: Years,
    subsidised: Years,
) -> np.ndarray:
    """Without a job's insurance, the health premium is the household's regional one, which the kernel charges."""
    paid = np.zeros((2, len(wages)))
    for year, (wage, profit, untaxed, subsidy) in enumerate(zip(wages, profits, crops, subsidised, strict=True)):
        if not wage + profit:
            continue
        prices, since = calendar.law_prices[year], calendar.law_years[year] - calendar.on.year
        then = law.in_year(calendar.law_years[year], calendar.inflation)
        insured = wage * prices / 12 >= payroll.least_insured_pay(then)
        job: payroll.Work = "official" if earner.work == "official" and year < career else "employee"
        now = earner._replace(age=int(calendar.ages[who][year]), child_ages=[it + since for it in earner.child_ages])
        now, net = now._replace(dependants=int(year in supported), stayed_on=earner.stayed_on and year < career), 0.0
        if wage:
            slip = payroll.take_home(then, wage * prices, now._replace(work=job))
            net = slip.net + (0 if insured else slip.insurances)
        if profit:
            due = _due_on_profit(then, now, *(it * prices for it in (wage, profit, untaxed, subsidy)), insured=insured)
            net += profit * prices - due
        paid[:, year] = net / prices, insured
    return paid


def _due_on_profit(
    law: InForce, earner: payroll.Earner, wage: float, profit: float, crops: float, subsidy: float, *, insured: bool
) -> float:
    """The tax that it adds above any wage, and 국민연금 where no job pays that. A subsidy is not deducted."""
    owner, below = earner._replace(work="self_employed"), wage - payroll.wage_deduction(law, wage)
    with_it = payroll.take_home(law, below + profit, owner, payroll.Claims(other_deductions=crops - subsidy))
    without = payroll.take_home(law, below, owner)
    added = with_it.income_tax + with_it.local_tax - without.income_tax - without.local_tax
    return max(added, 0) + (0 if insured else 12 * with_it.monthly.pension - subsidy)


def _due_on_takings(situation: Situation, person: Person) -> float:
    """A year's tax and 국민연금, which the self-employed pay out of what the records show coming in."""
    if not (person.self_employed and person.gross and situation.facts.household.plan.law):
        return 0
    earner = _earner(situation, person)._replace(age=person.age)
    subsidy = float(situation.subsidies[person.role][0][0])
    profit = 12 * person.gross
    return _due_on_profit(situation.facts.law, earner, 0, profit, profit * person.grows_crops, subsidy, insured=False)


def _budget(situation: Situation, terms: Terms) -> None:
    """Today's living cost is whatever today's income leaves after the saving. Each earner's share of it lasts while
    they work, and then gives way to the same share of the living cost planned for retirement.
    """
    facts, life, years = situation.facts, situation.life, len(terms)
    earners = [it for it in situation.people if it.planned_working_years or (it.earns and it.gross is None)]
    ended = facts.premiums_ended[:years]
    ended_later = ended - premiums_ended_by_retirement(facts, situation.own)  # negative for one who retires sooner
    if ended_later[-1] > 0:
        situation.choices.assume("insurance", "premiums_end", fall=(ended_later[-1] / 12, Unit.WON_PER_MONTH))
    at_work, planned_share, cost_at_work = np.zeros(years), 0.0, 0.0
    if earners and facts.today is not UNRECKONED:
        unknown_pay = _unknown_pay(situation, earners, terms)
        weights = [12 * it.gross if it.gross else unknown_pay or 1 for it in earners]
        for person, weight in zip(earners, weights, strict=True):
            at_work[: person.working_years] += weight / sum(weights)
        spare = facts.today.spare + unknown_pay * sum(it.gross is None for it in earners)
        inferred = [it for it in earners if it.gross and it.member.gross_monthly_income is None]
        if facts.observed.income and inferred:
            spare += 12 * float(facts.observed.income.won) - facts.today.income  # the pay that the records imply
            spare -= sum(_due_on_takings(situation, it) for it in inferred)
        planned_share, cost_at_work = _cost_at_work(situation, earners, spare)
        if not planned_share:
            terms["may_borrow"][: min(*(it.working_years for it in earners), situation.years - 1)] = 1
        freed = 12 * sum(it.first_payment for it in facts.debts) - terms["loan_payments_fixed"] + ended
        if (freed * at_work).max() >= 12:
            situation.choices.assume("loans", "freed_payment")

    replaced, instead = life.living_cost[:, :years]
    rent_change = 12 * np.array([it.monthly_rent - life.opening.monthly_rent for it in life.holdings[:years]])
    other = at_work * (cost_at_work - ended) - (1 - at_work) * ended_later
    terms["planned_share"] = (1 - at_work * (1 - planned_share)) * (1 - replaced)
    terms["other_living_cost"] = other * (1 - replaced) + instead + rent_change
    terms["adapting"] = (1 - at_work).round(9)


def _unknown_pay(situation: Situation, earners: list[Person], terms: Terms) -> float:
    """Each such earner's take-home pay: enough for the living cost and the saving, and beside known pay an average."""
    facts, unknown = situation.facts, [it for it in earners if it.gross is None]
    if not unknown:
        return 0
    saved = max(situation["monthly_saving"], facts.household.plan.monthly_saving or 0)
    pay = max(12 * (situation.usual_expense + saved) - facts.today.spare, 0) / len(unknown)
    if len(unknown) < len(earners) and not facts.observed.income:
        pay = max(pay, payroll.take_home(facts.law, 12 * facts.law.floats["national_pension.a_value"]).net)
    for person in unknown:
        terms[person.part]["earnings"] += pay * situation.life.pay[person.role][: len(terms)]
    return pay


def _cost_at_work(situation: Situation, earners: list[Person], spare: float) -> tuple[float, float]:
    """(A share of the living cost planned for retirement, and an amount.)"""
    facts, choices, saving = situation.facts, situation.choices, 12 * situation["monthly_saving"]
    half_retired = any(
        it.age >= it.normal_age or (not it.earns and it.member.retirement_age is not None) for it in situation.people
    )
    says_nothing = not (facts.household.plan.monthly_saving or (facts.observed.income and facts.observed.spending))
    if half_retired and says_nothing and spare < 12 * situation.usual_expense and all(it.gross for it in earners):
        choices.assume("plan.monthly_saving", "lives_on_pay")
        return 1, -saving
    if facts.deficit:
        choices.assume("cashflow", "deficit_goes_on", deficit=(facts.deficit, Unit.WON_PER_MONTH))
    unsaved = spare + 12 * facts.deficit
    least = 12 * min(LEAST_LIVING_COST, situation.usual_expense / 2)
    if unsaved - saving < least - 1:
        most = situation.most_saving = max(unsaved - least, 0) / 12
        cost = (least / 12, Unit.WON_PER_MONTH)
        choices.assume("plan.monthly_saving", "beyond_pay", ask=True, most=(most, Unit.WON_PER_MONTH), cost=cost)
    return 0, max(unsaved - saving, least)
