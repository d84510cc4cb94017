"""Lays a situation out year by year for the kernel: everything that is the same on every path."""

from typing import Any, NamedTuple

import numpy as np

from gotgan.base.figures import Source, Unit
from gotgan.household.model import PENSION_KINDS, AccountKind
from gotgan.law import InForce, home_pension, savings, tax
from gotgan.law.property import whole_years
from gotgan.retirement.changes import Stress
from gotgan.retirement.engine import markets
from gotgan.retirement.engine.layout import STATE, TERMS, UNLIMITED, Terms, copied, zeros
from gotgan.retirement.inputs import situation as defaults
from gotgan.retirement.inputs.facts import UNRECKONED, usual_mix
from gotgan.retirement.inputs.people import Person
from gotgan.retirement.inputs.situation import Situation
from gotgan.retirement.timeline import accounts, estates, means, pensions, stocks, welfare, work

BORROWING_RATE = 0.065
HOME_LOAN_PREMIUM = 0.02  # 주택연금's interest, over inflation
ISA_YEARS = 3  # after which it is closed, taxed and opened again
UMBRELLA_YEARS = 10  # paid into 노란우산 so far, where its opening is unknown
_UMBRELLA = frozenset({AccountKind.YELLOW_UMBRELLA})
OF_PROPERTY = {"property_tax", "property_premium"}  # the lines of the trace that `charge_for_property` alone reads
_REGIONS = ("large_city", "city", "rural")


class Laid(NamedTuple):
    terms: Terms
    opening: Any  # one STATE
    before_pensions: Terms
    prices: np.ndarray


def lay_out(situation: Situation, years: int) -> Laid:
    facts = situation.facts
    terms, opening = zeros(years, TERMS), zeros(1, STATE)
    prices = _markets(situation, terms)
    _postings(situation, terms)
    _holdings(situation, terms)
    work.lay_out(situation, terms)
    if facts.household.plan.law:
        _under_the_law(situation, terms)
    before_pensions = copied(terms)
    pensions.lay_out(situation, terms, opening, prices)
    accounts.lay_out(situation, terms, opening, prices)
    means.lay_out(situation, terms, prices)
    _savings(situation, terms, prices)
    _home_pension_interest(situation, terms, prices)
    if facts.household.plan.law:
        stocks.lay_out(situation, terms)
        welfare.lay_out(situation, terms, prices)
        charge_for_property(situation, terms, prices)
    terms["survivor_share"] = situation.survivor_share
    terms["savings_first"] = situation["withdrawal_order"] == "savings_first"
    terms["draws_steadily"] = situation["withdrawal_order"] == "pension_steadily"
    if facts.today is UNRECKONED:  # today's budget has no withdrawals in it
        terms["may_borrow"], terms["own"]["draws"], terms["spouse"]["draws"] = 1, 0, 0
    opening["savings"] = sum(facts.savings.values())
    for factor in ("prices", "level", "lowest_level"):
        opening[factor] = 1
    opening["headroom"] = UNLIMITED
    return Laid(terms, opening, before_pensions, prices)


def pensions_alone(situation: Situation, laid: Laid) -> np.ndarray:
    """As floats, with nothing that is laid out after them. Two of these differ roughly as their whole plans would."""
    terms = copied(laid.before_pensions)
    pensions.lay_out(situation, terms, zeros(1, STATE), laid.prices)
    return np.frombuffer(terms)


def _markets(situation: Situation, terms: Terms) -> np.ndarray:
    """Returns the expected price level in the middle of each year."""
    mix, stress = situation.uncertainty.mix, situation.choices.changes.stress
    length = terms["length"] = situation.calendar.lengths[: len(terms)]
    retires = situation.own.working_years
    inflation = np.full(len(terms), 1.0 + situation["inflation_rate"])
    if stress is Stress.HIGH_INFLATION:
        inflation[retires : retires + defaults.HIGH_INFLATION_YEARS] += defaults.HIGH_INFLATION_EXTRA
    half_inflation = terms["half_inflation"] = inflation ** (length / 2)
    terms["half_growth"] = (1 + situation["return_rate"]) ** (length / 2) / half_inflation
    terms["half_debt_growth"] = (1 + BORROWING_RATE) ** (length / 2) / half_inflation
    if stress is Stress.CRASH:
        terms["half_growth"][retires : retires + 1] *= (1 - defaults.CRASH * mix.stocks) ** 0.5
    terms["taxed_yield"] = mix.of(markets.TAXED_YIELDS) / mix.of(markets.RETURNS) * max(situation["return_rate"], 0)
    prices: np.ndarray = np.cumprod(half_inflation**2) / half_inflation
    return prices


def _postings(situation: Situation, terms: Terms) -> None:
    """Wages and profits reach the terms through their payslips."""
    years, parts = len(terms), {it.role.value: terms[it.part] for it in situation.people}
    last_costs = dict.fromkeys(parts, np.zeros(years))
    for who, column, amounts, _ in situation.life.postings:
        if column in _TO_HOUSEHOLD:
            terms[_TO_HOUSEHOLD[column]] += -amounts[:years] if column == "fees" else amounts[:years]
        elif column in _TO_PERSON:
            parts[who][_TO_PERSON[column]] += amounts[:years]
        elif column == "last_cost":
            last_costs[who] = last_costs[who] + amounts[:years]
    for who, costs in last_costs.items():
        if count := np.count_nonzero(costs):
            parts[who]["last_years"], parts[who]["last_cost"] = count, costs.sum() / count


_TO_HOUSEHOLD = {
    "cash": "opening_cash",
    "fees": "opening_cash",
    "cash_fixed": "opening_cash_fixed",
    "tax": "opening_tax",
    "cost": "cost",
}
_TO_PERSON = {"rent": "rent", "pension": "private", "untaxed": "untaxed_income", "personal_cost": "personal_cost"}


def _holdings(situation: Situation, terms: Terms) -> None:
    life, choices, years = situation.life, situation.choices, len(terms)
    loans = enumerate(situation.facts.household.loans or ())
    no_debt_to_a_means_test = [Source.row("loans", place) for place, it in loans if it.kind in ("overdraft", "card")]
    for debt in life.debts:
        terms["loan_payments_fixed"] += debt.paid[:years] / terms["length"]
        terms["debt_fixed"] += debt.owed[:years] * (debt.source not in no_debt_to_a_means_test)
    for span, held in situation.spans:
        for owner, person in enumerate(situation.people):
            terms[person.part]["rent"][span] += 12 * sum(it.monthly_rent * it.shares[owner] for it in held.properties)
        if held.lease_deposit and situation["inflation_rate"]:  # it keeps its worth only by being topped up
            raised = held.lease_deposit * (1 - terms["half_inflation"][span] ** -2)
            terms["one_off"][span] -= raised
            situation.sums.append(("lease_deposit", None, span, -raised))
            choices.assume("properties", "deposit_rises")
    if pledge := life.pledge:
        terms["home_pension_starts"][pledge.year : pledge.year + 1] = 12 * pledge.monthly
        terms["home_pension_rise"][pledge.year : pledge.year + 1] = 12 * pledge.preferential
        terms["home_debt_starts"][pledge.year : pledge.year + 1] = pledge.opening_debt
    elif life.opening.home and (home := life.holdings[years - 1].home) and home.key == life.opening.home.key:
        choices.assume("plan.home_pension", "home_kept")


def _under_the_law(situation: Situation, terms: Terms) -> None:
    choices, household = situation.choices, situation.facts.household
    trace, calendar, years = situation.trace, situation.calendar, len(terms)
    terms["has_sponsor"] = bool(household.employed_relative)
    if household.employed_relative is None:
        choices.assume("employed_relative", "regional_member")
    choices.assume("law", "law_by_year")
    if (rents := situation.rents) is not None:
        choices.assume("properties", "rent_costs")
        terms["rent_tax"] = rents.tax_apart.sum(axis=0)[:years]
        net_share = 1 - trace.law("recognised_income").floats["rent.usual_expense_share"]
        for owner, person in enumerate(situation.people):
            mine = terms[person.part]
            mine["net_rent"], mine["insured_rent"] = rents.on_scale[owner, :years], rents.insured[owner, :years]
            mine["counted_rent"] = mine["rent"] * net_share

    law = trace.law("recognised_income")
    allowance = law.floats["basic_pension.property_allowance"][_REGIONS.index(household.region or _REGIONS[0])]
    terms["property_above_allowance"] = -allowance / np.array(calendar.law_prices[:years])
    for span, held in situation.spans:
        terms["property_above_allowance"][span] += sum(it.official for it in held.properties)
        if let := [it for it in held.properties if it.deposit_fixed]:  # one deposit is a debt here, and only in part
            most = law.floats["basic_pension.deposit_share"] * np.array(calendar.law_prices[:years])[span]
            terms["debt_fixed"][span] += np.max([np.minimum(it.deposit_fixed, it.official * most) for it in let], 0)
    terms["property_above_allowance"] += means.gifts_counted(situation, years)


def charge_for_property(situation: Situation, terms: Terms, prices: np.ndarray) -> None:
    """It comes last and overwrites its terms, so under another law it alone can be done again."""
    if any(held.properties or held.monthly_rent for _, held in situation.spans):
        _on_what_is_held(situation, terms)
    means.poverty_relief(situation, terms, prices)


def _on_what_is_held(situation: Situation, terms: Terms) -> None:
    life, trace, calendar, years = situation.life, situation.trace, situation.calendar, len(terms)
    holdings, home_loans = tuple(life.holdings[:years]), np.zeros(years)
    for span, held in situation.spans:
        for debt in life.debts:
            home_loans[span] += debt.owed[span] * bool(held.home and debt.secured_on == held.home.key)
    terms["property_tax"] = situation.holding_taxes.sum(axis=0)[:years]
    charged = trace.worked_out("property_premium", estates.charges, calendar, holdings, tuple(home_loans.tolist()))
    terms["property_premium"] = charged.premium
    for owner, person in enumerate(situation.people):
        terms[person.part]["tax_base_fixed"] = charged.tax_base_fixed[owner]
        terms[person.part]["property_premium"] = charged.premium_alone[owner]


def _savings(situation: Situation, terms: Terms, prices: np.ndarray) -> None:
    """All savings earn the plan's return, but for a deposit until it matures; ISA and 노란우산 are taxed apart."""
    facts, calendar, years = situation.facts, situation.calendar, len(terms)
    total, lawful = sum(facts.savings.values()), facts.household.plan.law
    people = {person.role: person for person in situation.people}
    for person in situation.people:
        terms[person.part]["owns"] = facts.savings[person.role] / total if total else 1 / len(people)
    # A stated return is that of everything; the usual one gives deposits a rate of their own already.
    stated = situation.choices.stated("return_rate") is not None
    usual = situation["return_rate"] if stated else markets.RETURNS.deposits
    usually_taxed = terms["taxed_yield"] if stated else usual
    held, gain, interest, sheltered_tax = np.zeros((4, years))
    elapsed = calendar.first_month_of[:years] / 12 + terms["length"] / 2
    for account in facts.accounts.values():
        owner, balance = people[facts.owner(account.owner)], account.balance or 0
        months = calendar.months_until(account.maturity) if account.maturity else 12
        umbrella = account.kind is AccountKind.YELLOW_UMBRELLA
        if umbrella:
            months = int(calendar.first_month_of[owner.working_years])
        own_rate = account.rate is not None and usual_mix(account).deposits == 1 and account.kind not in PENSION_KINDS
        if not (own_rate or umbrella or account.kind is AccountKind.ISA):
            continue
        lasts = calendar.share_before(months)[:years]
        if own_rate and account.rate is not None:
            part = balance * (1 + account.rate) ** elapsed * lasts
            held, gain = held + part, gain + part * (account.rate - usual)
            interest += 0 if umbrella else part * (account.rate - usually_taxed)
        if lawful and umbrella:
            terms["sheltered"] += balance * (1 + (account.rate or usual)) ** elapsed * lasts / prices
        elif lawful and account.kind is AccountKind.ISA:
            worth = balance * (1 + situation["return_rate"]) ** elapsed
            terms["sheltered"] += worth / prices
            gains = tuple((worth * terms["taxed_yield"] * ISA_YEARS).tolist())
            sheltered_tax += situation.trace.worked_out("sheltered_tax", _isa_taxes, gains) / ISA_YEARS / prices
    for person in situation.people if lawful else ():
        _close_umbrella(situation, terms, person, prices)
    if held.any():
        terms["term_deposits_fixed"] = held
        terms["term_gain"], terms["term_yield"] = (it / np.maximum(held, 1) for it in (gain, interest))
        situation.choices.assume("accounts", "own_rates")
    terms["sheltered_tax_rate"] = sheltered_tax / np.maximum(terms["sheltered"], 1)


def _isa_taxes(law: InForce, gains: tuple[float, ...]) -> np.ndarray:
    today = law.in_year(law.day.year)
    return np.array([sum(savings.isa_tax(today, gain)) for gain in gains], np.float64)


def _close_umbrella(situation: Situation, terms: Terms, owner: Person, prices: np.ndarray) -> None:
    """노란우산 is paid out on giving up the business, and taxed as severance."""
    facts, year, months = situation.facts, owner.working_years, situation.calendar.first_month_of
    held, paid_in = facts.held_by(owner.role, _UMBRELLA), accounts.umbrella_deductions(situation, owner, prices)
    if year >= len(terms) or not (held or paid_in.any()):
        return
    so_far = max((whole_years(it.opened, facts.on) if it.opened else UMBRELLA_YEARS for it in held), default=0)
    rates = [markets.RETURNS.deposits if it.rate is None else it.rate for it in held] or [markets.RETURNS.deposits]
    payout = sum((it.balance or 0) * (1 + rate) ** (months[year] / 12) for it, rate in zip(held, rates, strict=False))
    lengths = terms["length"][: len(paid_in)]
    payout += paid_in * lengths @ (1 + rates[0]) ** ((months[year] - months[: len(paid_in)]) / 12 - lengths / 2)
    due = savings.yellow_umbrella_tax(situation.trace.law("severance_tax"), round(payout), so_far + year) / prices[year]
    terms["severance_tax"][year] += due
    name = held[0].name if held else "노란우산"
    situation.choices.assume("accounts", "umbrella", name=(name, Unit.WORDS), tax=(due, Unit.WON))


def _home_pension_interest(situation: Situation, terms: Terms, prices: np.ndarray) -> None:
    """Its interest comes off the taxed pension of whoever owns the home."""
    pledge, home = situation.life.pledge, situation.life.holdings[len(terms) - 1].home
    if not (pledge and home and situation.facts.household.plan.law) or pledge.year >= len(terms):
        return
    law, person = situation.trace.law("income_tax"), situation.people[home.shares[1] > home.shares[0]]
    mine, rules = terms[person.part][pledge.year :], law.rules("tax", tax.TaxRules, exact=False)
    owed = (pledge.opening_debt + 12 * pledge.monthly * (np.arange(len(mine)) + 0.5)) * prices[pledge.year]
    interest = owed * (situation["inflation_rate"] + HOME_LOAN_PREMIUM)
    taxed = (mine["pension"] * mine["taxed_share"] + mine["taxed_occupational"]) * prices[pledge.year :]
    for year in np.flatnonzero(taxed > rules.pension_deduction[1][0]).tolist():
        net = tax.net_pension(rules, taxed[year])
        mine["allowance_fixed"][year] += max(home_pension.interest_deduction(law, interest[year], net), 0)
