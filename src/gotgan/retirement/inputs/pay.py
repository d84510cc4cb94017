"""What pay adds to the plan while someone works.

A household file gives what is saved, not what is earned after tax. So each earner is taken to bring in their share of
the living cost, the loan payments and the saving, for as long as they work.
"""

import numpy as np

from gotgan.base.figures import Unit
from gotgan.retirement.engine.layout import Terms
from gotgan.retirement.inputs import incomes
from gotgan.retirement.inputs.home import already_pledged
from gotgan.retirement.inputs.people import TAKE_HOME_SHARE, Person
from gotgan.retirement.inputs.situation import Situation

Earners = list[tuple[Person, Terms]]


def lay_out(situation: Situation, terms: Terms, prices: np.ndarray) -> None:
    earners = [(person, terms[person.part]) for person in situation.people if person.earns]
    if not earners:
        return
    saving, received = 12 * situation["monthly_saving"], _already_received(situation, terms)
    if _pay_falls_short(situation, earners, received):
        for person, mine in earners:
            mine["earnings"] += mine["at_work"] * (_take_home(person) + saving / len(earners))
        situation.choices.assume("plan.monthly_saving", "lives_on_pay", share=(TAKE_HOME_SHARE, Unit.RATE))
        return

    weights = [person.gross or 0 for person, _ in earners]
    if not all(weights):
        weights = [1] * len(earners)
        if len(earners) > 1:
            situation.choices.assume("members", "equal_shares")
    at_work = [mine["at_work"] for _, mine in earners]
    for_commitments = _for_commitments(situation, prices, np.any(at_work, axis=0))
    for weight, (_, mine) in zip(weights, earners, strict=True):
        share = mine["covered"] = mine["at_work"] * (weight / sum(weights))
        mine["earnings"] += share * (saving - received)
        mine["earnings_fixed"] = share * for_commitments
    before_the_last_year = slice(situation.years - 1)
    terms["may_borrow"][before_the_last_year] = np.all(at_work, axis=0)[before_the_last_year]


def _for_commitments(situation: Situation, prices: np.ndarray, working: np.ndarray) -> np.ndarray:
    """The pay that goes to loans, with what is saved once they or premiums end. A deficit has first call on that."""
    facts, years = situation.facts, len(prices)
    on_loans, premiums_ended = 12 * facts.loans.usual_monthly, facts.premiums_ended[:years]
    freed = np.maximum(on_loans - facts.loans.payments[:years], 0) + premiums_ended
    if (freed * working).max() >= 12:
        if facts.deficit:
            situation.choices.assume("loans", "freed_after_deficit", deficit=(facts.deficit, Unit.WON_PER_MONTH))
        else:
            situation.choices.assume("loans", "freed_payment")
    paid: np.ndarray = on_loans + premiums_ended - np.minimum(freed, 12 * facts.deficit * prices)
    return paid


def _take_home(person: Person) -> float:
    return 12 * (person.gross or 0) * TAKE_HOME_SHARE


def _pay_falls_short(situation: Situation, earners: Earners, received: float) -> bool:
    """A household that is half retired already has its living cost in retirement, and a small wage may not meet it."""
    facts, seen = situation.facts, situation.facts.observed
    half_retired = any(
        it.age >= it.normal_age or (not it.earns and it.member.retirement_age is not None) for it in situation.people
    )
    saves = facts.household.plan.monthly_saving
    if saves is None and seen.income and seen.spending:
        saves = seen.income.won > seen.spending.won
    if saves or not half_retired or not all(person.gross for person, _ in earners):
        return False
    living_cost = facts.household.plan.monthly_expense or (seen.living_cost.won if seen.living_cost else 0)
    income = received + sum(_take_home(person) for person, _ in earners)
    return income < 12 * (float(living_cost) + facts.loans.usual_monthly)


def _already_received(situation: Situation, terms: Terms) -> float:
    """Pensions and rent that are being received today, and so are already counted in today's saving."""
    pledge = situation.home_pension
    total = 12 * pledge.monthly if pledge and already_pledged(situation.facts, situation.people) else 0.0
    for person in situation.people:
        first = terms[person.part][0]
        total += sum(first[name] for name in ("occupational", "untaxed_pension", "private", "private_fixed", "rent"))
        if person.planned_claim_age <= person.age:
            total += 12 * incomes.pension_drawn(situation, person, person.planned_claim_age)
    return total
