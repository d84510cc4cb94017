"""Each person's 연금저축, IRP and DC in the schedule: what goes in, severance, and the terms on which it comes out."""

from typing import Any

import numpy as np

from gotgan.base.figures import Unit
from gotgan.household.model import age_on
from gotgan.law import InForce, leaving_work, payroll, pension_account, remembered, savings, tax
from gotgan.law.scales import row_from
from gotgan.retirement.engine.layout import Terms
from gotgan.retirement.inputs.people import SUM_WORTH_ASKING, Person
from gotgan.retirement.inputs.situation import Situation

LEAST_CREDIT = 100_000  # a year, to be worth suggesting
_UNDER_ANY_LIMIT = 0.15  # of a year's pay, for each year served
_LAST_PAY_OF_THE_OLD_LIMIT = 2018  # the middle of the three years that it rests on
_LONGEST = 256  # more than any age, or count of years

# A search asks the same of these hundreds of times.
_severance_tax = remembered(tax.severance_tax)
_tax_credit = remembered(pension_account.tax_credit)


def lay_out(situation: Situation, terms: Terms, opening: Any, prices: np.ndarray) -> None:
    for person in situation.people:
        mine = terms[person.part]
        opening[person.part]["account"] = situation.facts.pension_accounts[person.member.role]
        _severance(situation, person, terms, opening[person.part], prices)
        if situation.facts.household.plan.law:
            _contributions(situation, person, terms, prices)
            _umbrella(situation, person, terms, prices)
            _drawing(situation, person, mine)
        else:
            mine["limit_share"] = 1


def yearly_tax_credit(
    law: InForce, person: Person, monthly: float, year: int = 0, prices: float = 1, share: float = 1
) -> float:
    """In today's won, in a year whose price level is `prices`. Pay that is unknown is taken as the national average."""
    if person.grows_crops:
        return 0
    pay, children = (
        share * (person.gross or law["national_pension.a_value"]),
        tuple(it + year for it in person.child_ages),
    )
    amounts = 12 * monthly * prices, 12 * pay * prices
    return _tax_credit(law.in_year(law.day.year), *amounts, children, wages=not person.self_employed) / prices


def room_to_contribute(situation: Situation) -> tuple[Person, int] | None:
    """The earner who would gain the most credit by paying in more of what is saved anyway, and how much a month."""
    law, workers = situation.facts.law, [it for it in situation.people if it.working_years]
    spare = situation["monthly_saving"] - sum(it.contribution for it in workers)
    if not (workers and spare > 0 and situation.facts.household.plan.law):
        return None
    most = [(it, min(it.contribution + spare, law["pension_account.credit_limit"] // 12)) for it in workers]
    best = max(most, key=lambda it: credit_gained(law, *it))
    return best if credit_gained(law, *best) >= LEAST_CREDIT else None


def credit_gained(law: InForce, person: Person, monthly: int) -> float:
    return yearly_tax_credit(law, person, monthly) - yearly_tax_credit(law, person, person.contribution)


def _severance(situation: Situation, person: Person, terms: Terms, opening: Any, prices: np.ndarray) -> None:
    facts, mine, leaves = situation.facts, terms[person.part], person.leaves
    if person.dc_balance and person.gross and not person.self_employed:  # the employer's twelfth of a year's pay
        mine["employers_deposit"] = person.gross * situation.life.pay[person.role][: len(terms)] * terms["length"]
    level = prices[min(leaves, len(terms) - 1)]
    as_pay, tax_as_pay = _over_an_executives_limit(situation, person, level)
    situation.post("severance", person, terms["one_off"], leaves, as_pay)
    terms["severance_tax"][leaves : leaves + 1] += tax_as_pay
    severance, situation.severance_as_pay[person.role] = person.severance - as_pay, as_pay
    total = (person.dc_balance + mine["employers_deposit"].sum() + severance) * level
    tax_rate = 0.0
    if facts.household.plan.law and total:
        tax_rate = sum(_severance_tax(situation.trace.law("severance_tax"), round(total), person.service_years)) / total
    if situation[f"{person.prefix}severance_as"] == "pension":
        situation.post("severance", person, mine["deposit"], leaves, severance)
    else:
        situation.post("severance", person, terms["one_off"], leaves, severance)
        terms["severance_tax"][leaves : leaves + 1] += severance * tax_rate
    mine["deferred_rate"] = tax_rate
    opening["severance_fixed"], opening["deferred_tax_fixed"] = person.dc_balance, person.dc_balance * tax_rate


def _over_an_executives_limit(situation: Situation, person: Person, prices: float) -> tuple[float, float]:
    """(The part of the severance that is pay, its tax.) Someone not known to be one is asked, where it would cost."""
    executive = person.member.severance.executive if person.member.severance else None
    shares = situation.life.pay[person.role][: person.leaves][-3:]
    pay = 12 * (person.gross or 0) * (float(shares.mean()) if len(shares) else 1)
    if executive is False or person.work != "employee" or not (person.severance and situation.facts.household.plan.law):
        return 0, 0
    if not (executive or (pay and person.severance > pay * person.service_years * _UNDER_ANY_LIMIT)):
        return 0, 0
    place, law = f"{person.role}.severance.executive", situation.trace.law("severance_tax")
    if not pay:
        situation.choices.assume(f"{person.role}.gross_monthly_income", "executives_pay", ask=True)
        return 0, 0
    day, whole = situation.calendar.day(person.leaves), person.severance * prices
    left, years = day.year + day.month / 12, person.service_years
    earlier_pay = pay / (1 + situation["inflation_rate"]) ** (situation.facts.on.year - _LAST_PAY_OF_THE_OLD_LIMIT)
    over = leaving_work.over_an_executives_limit(law, whole, years, left, pay * prices, earlier_pay)
    due = sum(leaving_work.tax_as_pay(law, over, pay * prices))
    if executive:
        return over / prices, due / prices
    more = (due + sum(_severance_tax(law, whole - over, years)) - sum(_severance_tax(law, whole, years))) / prices
    if more >= SUM_WORTH_ASKING:
        situation.choices.assume(place, "not_an_executive", ask=True, more=(round(more, -4), Unit.WON))
    return 0, 0


def _umbrella(situation: Situation, person: Person, terms: Terms, prices: np.ndarray) -> None:
    """The tax that new 노란우산 payments save is saved too. `terms` closes the account."""
    law, mine = situation.trace.law("tax_credit"), terms[person.part]
    for year, deducted in enumerate(umbrella_deductions(situation, person, prices).tolist()):
        if deducted:
            profit = mine["business"][year] * prices[year]
            saved = _tax_saved(law, round(profit), round(deducted)) / prices[year]
            mine["tax_credit"][year] += saved
            mine["earnings"][year] += saved


def umbrella_deductions(situation: Situation, person: Person, prices: np.ndarray) -> np.ndarray:
    """In each working year, in its won. What is paid beyond them comes back untaxed, like any saving."""
    monthly, law = person.member.monthly_umbrella_payment, situation.trace.law("tax_credit")
    if not (monthly and person.self_employed) or person.grows_crops:
        return np.zeros(0)
    years = zip(situation.gross_pay(person)[1][: person.working_years].tolist(), prices.tolist(), strict=False)
    return np.array([savings.yellow_umbrella_deduction(law, 12 * monthly * it, profit * it) for profit, it in years])


@remembered
def _tax_saved(law: InForce, profit: int, deducted: int) -> int:
    owner, claims = payroll.Earner("self_employed"), (payroll.NO_CLAIMS, payroll.Claims(other_deductions=deducted))
    without, with_it = (payroll.take_home(law, profit, owner, it) for it in claims)
    return round(with_it.net - without.net)


def _contributions(situation: Situation, person: Person, terms: Terms, prices: np.ndarray) -> None:
    """What passes the credited limit comes out untaxed, so it is left with the other savings."""
    law, working = situation.trace.law("tax_credit"), person.working_years
    career, levels = terms[person.part][:working], prices[:working]
    if not (person.contribution and working):
        return
    credited = np.minimum(12 * person.contribution, law["pension_account.credit_limit"] / levels)
    shares = situation.life.pay[person.role][: len(career)]
    career["contribution"] = credited * terms["length"][:working] * (shares > 0)
    years = zip(range(len(career)), levels.tolist(), shares.tolist(), strict=True)
    career["tax_credit"] = [yearly_tax_credit(law, person, person.contribution, *year) for year in years]
    career["earnings"] += career["tax_credit"]
    refund = (round(career["tax_credit"][0], -3), Unit.WON_PER_YEAR)
    situation.choices.assume(f"{person.member.role}.pension_contribution", "tax_credit_saved", refund=refund)


def _drawing(situation: Situation, person: Person, mine: Terms) -> None:
    facts, law, ages = situation.facts, situation.trace.law("pension_account"), person.ages[: len(mine)]
    accounts = facts.pension_holdings[person.member.role]
    if facts.pension_accounts[person.member.role] > person.dc_balance:
        situation.choices.assume("accounts", "pension_accounts")
    opened = [it.opened for it in accounts] or [facts.on] * bool(person.contribution)
    first_age, head_start = law["pension_account.access_age"], 0
    if oldest := min(filter(None, opened), default=None):
        head_start = pension_account.head_start(law, oldest)
        if all(opened) and not (person.severance or person.dc_balance):
            held_at = age_on(person.member.born(facts.household.as_of), oldest) + law["pension_account.holding_years"]
            first_age = max(first_age, held_at)
    elif not accounts and person.earns:  # the account is opened to take the severance
        first_age = max(first_age, person.retirement_age)

    limit_shares, rates, severance_shares = _account_tables(law)
    first_paid_age = max(first_age, ages[min(person.working_years, len(ages) - 1)])
    mine["limit_share"] = limit_shares[(ages - first_age + 1 + head_start) * (ages >= first_age)]
    mine["rate_for_age"] = rates[ages]
    streams = [it for it in person.member.other_pensions or () if it.kind == "private"]
    if (
        streams
        and all(it.end_age is None for it in streams)
        and not (accounts or person.severance or person.contribution)
    ):
        mine["rate_for_age"] = np.minimum(rates[ages], law.floats["pension_account.life_annuity_rate"])
    mine["severance_tax_share"] = severance_shares[np.maximum(ages - first_paid_age, 0) + 1]


@remembered
def _account_tables(law: InForce) -> np.ndarray:
    """The limit by pension year, the rate by age, and the share of severance tax by payment year."""
    by_age, by_year = law["pension_account.rate_by_age"], law["pension_account.severance_tax_share"]
    rows = [
        (pension_account.limit_share(law, n), row_from(by_age, n)[1], row_from(by_year, n)[1]) for n in range(_LONGEST)
    ]
    return np.array(rows, dtype=np.float64).T
