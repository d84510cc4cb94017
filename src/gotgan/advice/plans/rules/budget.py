"""Loans, the monthly budget, and what the health findings call for."""

from collections.abc import Iterator

from dateutil.relativedelta import relativedelta

from gotgan.advice.plans.case import AHEAD_MONTHS, Case, month_end, won, words
from gotgan.advice.plans.model import Late, Step, WonKind
from gotgan.base.figures import Unit
from gotgan.household.events.kinds.repay import Repay
from gotgan.household.model import LIQUID_KINDS, Loan
from gotgan.household.timeline.debts import Debt
from gotgan.importers.sorting.spending import Category
from gotgan.retirement.changes import NO_CHANGES
from gotgan.retirement.engine.markets import RETURNS
from gotgan.retirement.inputs.people import Person
from gotgan.retirement.narration import years
from gotgan.retirement.open_facts import welfare_due

RESERVE_MONTHS = 3
COSTLY, VERY_COSTLY = 0.06, 0.1  # the dearer a loan, the less cash is kept back from repaying it
_WORTH_REPAYING = 0.01  # over what savings earn, for the trouble and the cash given up
_LEAST_REPAID, _LEAST_RENEGOTIATED = 500_000, 10_000_000
_WORTH_ASKING = 0.05
_OPTIONAL = (Category.LEISURE, Category.SHOPPING, Category.OTHER)
_LEAST_CHARGES, _CHARGES_NAMED = 20_000, 4
_CARE_AGE = 80
_LEAST_WELFARE = 30_000
_AMPLE_YIELD, _LEAST_UNEXPLAINED = 0.04, 150_000


def _loans(case: Case) -> Iterator[tuple[str, Loan, Debt]]:
    """Those on file that the plan has not cleared, the dearest first."""
    for debt in sorted(case.life.debts, key=lambda it: -it.rate):
        for table, place in debt.source.rows():
            if table == "loans" and debt.owed[0] >= 1:
                yield f"loans/{place}", (case.household.loans or ())[place], debt


def repay_a_loan(case: Case, _: Person) -> Iterator[Step]:
    earned = max((it.rate or 0 for it in case.accounts(LIQUID_KINDS).values()), default=0)
    names = [it.name for it in case.household.loans or ()]
    repaid = {getattr(it.planned.event, "loan", None) for it in case.life.happenings if it.year == 0}
    for row, loan, debt in _loans(case):
        if loan.rate is None or loan.name in repaid or names.count(loan.name) > 1:
            continue
        unsteady = not any(it.earns and not it.self_employed for it in case.people)
        months = 1 if loan.rate >= VERY_COSTLY else RESERVE_MONTHS * (1 + unsteady + (loan.rate < COSTLY))
        spare = case.spare_cash(months)
        owed = round(debt.owed[0])
        amount = owed if spare >= owed else int(spare) // 100_000 * 100_000
        if loan.rate < max(earned, RETURNS.deposits) + _WORTH_REPAYING or amount < min(_LEAST_REPAID, owed):
            continue
        step = case.step(
            "REPAY_COSTLY_LOAN",
            of=loan.name if amount == owed else f"{loan.name}{case.on.year}",
            variant="" if amount == owed else "in_part",
            won=amount * (loan.rate - earned) / 12,
            won_kind=WonKind.A_MONTH,
            values={
                "name": words(loan.name),
                "rate": (loan.rate, Unit.RATE),
                "amount": (amount, Unit.WON),
                "left": won(case.spare_cash(0) - amount),
            },
            law=("lending.prepayment_years",),
            rows=(row,),
        )
        if step.id in case.closed:
            continue
        event = Repay(id=step.id, loan=loan.name, amount=None if amount == owed else amount)
        yield step.model_copy(update={"changes": NO_CHANGES.plus(events=(event,))})
        return


def see_to_loans(case: Case) -> Iterator[Step]:
    dear, strained = dict[str, Loan](), case.fired("FH_DSR_CRITICAL")
    for row, loan, debt in _loans(case):
        if debt.rate >= VERY_COSTLY or (debt.rate >= _WORTH_ASKING and debt.owed[0] >= _LEAST_RENEGOTIATED):
            dear |= {row: loan} if loan.rate else {}
        if loan.repayment == "bullet" and loan.maturity and case.is_near(loan.maturity):
            yield case.step(
                "PREPARE_FOR_MATURITY",
                of=f"{loan.name}{loan.maturity}",
                opens=loan.maturity - relativedelta(months=2),
                due=loan.maturity,
                late=Late.PENALTY,
                won=debt.owed[0],
                won_kind=WonKind.AT_RISK,
                values={"name": words(loan.name), "amount": won(debt.owed[0])},
                rows=(row,),
            )
    if strained and (case.facts.deficit or not case.spare_cash(1)):
        yield case.step("SEEK_DEBT_ADVICE", rows=strained)
    if dear:
        point = sum(it.balance or 0 for it in dear.values()) * 0.01
        values = {"names": words(*(it.name for it in dear.values())), "point": (0.01, Unit.POINTS), "saved": won(point)}
        yield case.step("ASK_FOR_LOWER_RATE", values=values, law=("lending.prepayment_years",), rows=tuple(dear))


def steady_the_budget(case: Case) -> Iterator[Step]:
    at_work = any(it.working_years for it in case.people)
    if at_work and case.facts.deficit and (rows := case.fired("FH_CASHFLOW_RISK_SUSTAINED")):
        yield case.step("STOP_THE_DEFICIT", won=case.facts.deficit, won_kind=WonKind.A_MONTH, rows=rows)
    if rows := case.fired("FH_LIQUIDITY_SHORTAGE"):
        needed = RESERVE_MONTHS * case.monthly_outgoings
        values = {"needed": won(needed), "months": (RESERVE_MONTHS, Unit.MONTHS)}
        repays = any(it.kind == "repay" for it in case.plan.changes.events)
        yield case.step("BUILD_RESERVE", variant="after_loan" if repays else "", values=values, rows=rows)
    if (rows := case.fired("FH_PREMIUM_BURDEN_HIGH")) and (premiums := case.facts.observed.premiums):
        variant = "one" if len(case.household.insurance or ()) == 1 else ""
        if variant and case.fired("FH_MEDICAL_BURDEN_HIGH"):  # no time to pare down one's only cover
            return
        yield case.step("REVIEW_INSURANCE", variant=variant, values={"premiums": won(float(premiums.won))}, rows=rows)


def check_other_income(case: Case) -> Iterator[Step]:
    """Pay is reconciled with the records, but once nobody works, money that nothing explains is left out."""
    seen = case.facts.observed
    if not seen.income or any(it.earns or it.member.gross_monthly_income for it in case.people):
        return
    now, recorded = years.rows(years.columns(case.today))[0], float(seen.income.won)
    counted = (now.national_pension + now.basic_pension + now.home_pension + now.other_income) / 12
    if recorded - counted - now.wealth * _AMPLE_YIELD / 12 >= max(_LEAST_UNEXPLAINED, recorded / 10):
        rows = tuple(f"cashflow/{place}" for place, _ in seen.months[-1:])
        yield case.step("CHECK_OTHER_INCOME", values={"recorded": won(recorded), "counted": won(counted)}, rows=rows)


def review_charges(case: Case) -> Iterator[Step]:
    charges = [it for it in case.seen.charges if it.category in _OPTIONAL and it.yearly <= 12 * 100_000]
    if (monthly := sum(it.yearly for it in charges) / 12) >= _LEAST_CHARGES:
        values = {"names": words(*(it.name for it in charges[:_CHARGES_NAMED])), "count": (len(charges), Unit.COUNT)}
        rows = tuple(f"cashflow/{place}" for place, _ in case.facts.observed.months[-1:])
        yield case.step("REVIEW_SUBSCRIPTIONS", won=monthly, won_kind=WonKind.A_MONTH, values=values, rows=rows)


def seek_help_with_care(case: Case) -> Iterator[Step]:
    if rows := case.fired("FH_MEDICAL_BURDEN_HIGH"):
        yield case.step("CLAIM_MEDICAL_COSTS", to_check=True, rows=rows)
    cared_for = {it.planned.event.who for it, _ in case.happenings("care", months=12) if it.planned.event.at is None}
    for person in case.people:
        if person.age >= _CARE_AGE or (person.role in cared_for and person.age >= case.law["care_terms.care_age"]):
            yield case.step("APPLY_FOR_CARE", person, to_check=True, law=("care_terms.grading_days",))


def claim_welfare(case: Case) -> Iterator[Step]:
    """Nothing is paid for a month before the one of applying."""
    due = welfare_due(case.plan, AHEAD_MONTHS // 12) / 12 if case.household.plan.law else ()
    for year, monthly in enumerate(due):
        if monthly >= _LEAST_WELFARE:
            opens = case.situation.calendar.day(year)
            worth = {"won": float(monthly), "won_kind": WonKind.A_MONTH, "late": Late.MONTHLY_LOSS}
            yield case.step("CLAIM_WELFARE", case.own, opens=opens, due=month_end(opens), to_check=True, **worth)
            return
