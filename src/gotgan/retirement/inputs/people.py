"""What one member's working life comes to, once the events have had their way: the pension and the severance."""

from dataclasses import dataclass, fields

from gotgan.base.figures import Unit, display
from gotgan.base.messages import Text
from gotgan.household.model import Severance
from gotgan.household.timeline.life import Life
from gotgan.law import InForce, leaving_work, occupational
from gotgan.law.national_pension import Entitlement
from gotgan.retirement.inputs.careers import Career
from gotgan.retirement.inputs.choices import Choices, worth_in
from gotgan.retirement.inputs.entitlements import Record, resolve_record
from gotgan.retirement.inputs.facts import Facts
from gotgan.retirement.inputs.trace import Trace

SERVICE_YEARS = 20
SUM_WORTH_ASKING = 3_000_000

_OF_A_CAREER = [it.name for it in fields(Career)]


@dataclass(frozen=True, eq=False)
class Person(Career):
    insured: Record
    deferred_share: float  # of the pension, where it starts late
    severance: float
    leaves: int  # the year in which it is paid
    service_years: int  # by then
    dc_balance: int
    contribution: int  # a month, into 연금저축 and IRP

    @property
    def pension(self) -> Entitlement:
        return self.insured.earned

    @property
    def pension_range(self) -> tuple[int, int] | None:
        """Where the pension is unknown."""
        return self.insured.doubt


def resolve_person(facts: Facts, career: Career, life: Life, choices: Choices, trace: Trace) -> Person:
    law, claim_field = trace.law("national_pension"), f"{career.prefix}pension_start_age"
    insured = resolve_record(facts, career, life, choices, law)
    if insured.earned.monthly and choices.stated(claim_field) is None:
        choices.assume(claim_field, "claim_age")
    death_age = choices.stated(f"{career.prefix}death_age") or career.retirement_age
    leaving_age = max(min(career.retirement_age, death_age), career.age)
    severance, service_years = _severance(facts, career, life, choices, trace.law("severance_tax"), leaving_age)
    return Person(
        **{name: getattr(career, name) for name in _OF_A_CAREER},
        insured=insured,
        deferred_share=_deferred_share(career, choices, law),
        severance=severance,
        leaves=min(career.year_at(leaving_age), career.working_years),
        service_years=service_years,
        dc_balance=facts.dc_accounts[career.role],
        contribution=_contribution(facts, career, choices),
    )


def _deferred_share(career: Career, choices: Choices, law: InForce) -> float:
    field = f"{career.prefix}pension_deferred_share"
    if (share := choices.stated(field)) is None:
        return 1
    allowed = law.floats["national_pension.deferred_shares"]
    if share not in allowed:
        choices.refuse(field, "deferred_share", shares=Text.join(", ", (display(it, Unit.RATE) for it in allowed)))
    elif career.claim_age <= career.normal_age and getattr(choices.changes, field) is not None:
        choices.refuse(field, "nothing_deferred", age=career.normal_age)
    return float(choices.take(field, share))


def _contribution(facts: Facts, career: Career, choices: Choices) -> int:
    field, role = f"{career.prefix}pension_contribution", career.role
    if not career.earns:
        if getattr(choices.changes, field):
            choices.refuse(field, "no_tax_to_credit")
        return 0
    holds_one = facts.household.plan.law and facts.pension_accounts[role] > facts.dc_accounts[role]
    return choices.take(field, 0, "no_contribution" if holds_one else None)


def _severance(
    facts: Facts, career: Career, life: Life, choices: Choices, law: InForce, leaving_age: int
) -> tuple[float, int]:
    """Statutory severance is the last month's pay for each year served, so it moves with both."""
    field, known = f"{career.prefix}severance", career.member.severance or Severance()
    dc_balance = facts.dc_accounts[career.role]
    served = SERVICE_YEARS if known.service_years is None else known.service_years
    service = max(served + (leaving_age - career.age) * career.earns, 1)
    paid = [share for share in life.pay[career.role][: career.year_at(leaving_age)].tolist() if share]
    last_pay = paid[-1] if paid else 1  # as a share of today's
    employed = career.earns and not career.self_employed
    if known.amount is None and known.service_years is not None and career.gross and employed and not dc_balance:
        amount: float = round(career.gross * last_pay * service)
        why = "severance_from_service"
        if career.work == "official":
            amount, why = occupational.retirement_allowance(law, career.gross * last_pay, service), "allowance"
        elif (
            facts.household.plan.law and (more := _by_ordinary_wage(career, choices, law, last_pay * service)) > amount
        ):
            amount, why = more, "severance_by_ordinary_wage"
        amount = choices.take(field, amount, why)
    else:
        amount = choices.take(field, 0, "no_severance" if employed and not dc_balance else None)
        if known.amount and getattr(choices.changes, field) is None:
            amount *= (
                last_pay * service / max(served + career.earns * max(career.planned_retirement_age - career.age, 0), 1)
            )
            if last_pay != 1:
                choices.assume(f"{career.role}.severance", "severance_follows_pay", amount=(amount, Unit.WON))
    if amount:
        choices.take(f"{career.prefix}severance_as", "lump_sum", "severance_as")
    if (amount or dc_balance) and known.service_years is None:
        choices.assume(f"{career.role}.severance.service_years", "service_years", years=(served, Unit.YEARS))
    return amount, service


def _by_ordinary_wage(career: Career, choices: Choices, law: InForce, years: float) -> int:
    """통상임금 stands in where it is higher, as when little of the pay varies. One that is not known is asked for."""
    known, gross = career.member.severance or Severance(), career.gross or 0
    wage = gross if known.monthly_ordinary_wage is None else known.monthly_ordinary_wage
    amount = round(leaving_work.ordinary_daily_wage(law, wage) * law["severance.days_a_year"] * years)
    if known.monthly_ordinary_wage is not None:
        return int(amount)
    if choices.stated(f"{career.prefix}severance") is None and not known.executive:
        place, most = f"{career.role}.severance.monthly_ordinary_wage", (round(amount, -4), Unit.WON)
        more = amount - gross * years
        choices.weigh(
            place, "ordinary_wage", worth_in(career.working_years, more), ask=more >= SUM_WORTH_ASKING, most=most
        )
    return 0
