"""What the state pays of the 국민연금 contributions of a 농어업인, or of a regional member with little income."""

import numpy as np

from gotgan.law import payroll, pension_options
from gotgan.retirement.inputs.people import Person
from gotgan.retirement.inputs.situation import Situation
from gotgan.retirement.timeline import estates


def by_year(situation: Situation, person: Person, years: int) -> tuple[np.ndarray, np.ndarray]:
    """(On a business's income, under 임의계속가입), at a yearly rate in today's won."""
    regional, continued = np.zeros((2, years))
    months_left: float = person.record.subsidised_months_left or 0
    if not (person.member.registered_farmer or months_left):
        return regional, continued
    calendar, life, law = situation.calendar, situation.life, situation.trace.law("withheld")
    (wages, profits), unearned = situation.gross_pay(person), _unearned(situation, person, years)
    bases = _tax_bases(situation, person, years)
    volunteered = {it.year: it for it in life.insured[person.role] if it.year in life.volunteering[person.role]}
    for year in range(years):
        then, prices = law.in_year(calendar.law_years[year], calendar.inflation), calendar.law_prices[year]
        is_liable = person.ages[year] < law["national_pension.contribution_age"]
        has_no_job = wages[year] * prices / 12 < payroll.least_insured_pay(then)
        whole = (situation.net_pay(person)[year] + unearned[year]) * prices
        if is_liable and profits[year] and has_no_job:
            income, monthly = payroll.insured_income(then, profits[year] * prices / 12), 0.0
            if person.member.registered_farmer:
                monthly = pension_options.farmers_subsidy(then, income, whole, bases[year])
            if months_left and not monthly:
                months = min(months_left, 12 * calendar.lengths[year])
                monthly = pension_options.low_income_subsidy(then, income, unearned[year] * prices, bases[year])
                months_left -= months * bool(monthly)
                monthly *= months / (12 * calendar.lengths[year])
            regional[year] = 12 * monthly / prices
        elif not is_liable and has_no_job and person.member.registered_farmer and (paid := volunteered.get(year)):
            monthly = pension_options.farmers_subsidy(then, paid.monthly_income * prices, whole, bases[year])
            continued[year] = monthly * paid.months / calendar.lengths[year] / prices
    return regional, continued


def _unearned(situation: Situation, person: Person, years: int) -> np.ndarray:
    rents = situation.rents
    return np.zeros(years) if rents is None else rents.insured[situation.people.index(person)]


def _tax_bases(situation: Situation, person: Person, years: int) -> np.ndarray:
    holdings = tuple(situation.life.holdings[:years])
    charged = situation.trace.worked_out("withheld", estates.charges, situation.calendar, holdings, (0.0,) * years)
    bases: np.ndarray = charged.tax_base_fixed[situation.people.index(person)]
    return bases
