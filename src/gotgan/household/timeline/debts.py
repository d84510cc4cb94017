"""Loans paid down month by month, in nominal won, and summed into the years of the plan."""

import math
from dataclasses import dataclass, replace
from datetime import date
from typing import Self

import numpy as np

from gotgan.base.figures import Source
from gotgan.household.model import Loan
from gotgan.household.timeline.calendar import MAX_YEARS, Calendar
from gotgan.law.loans import level_payment

# (rate, years left) where a loan does not say
_USUAL_TERMS = {"mortgage": (0.045, 20), "card": (0.14, 3)}
_OTHER_TERMS = (0.065, 10)


@dataclass(frozen=True, slots=True)
class Debt:
    name: str | None
    source: Source
    rate: float
    paid: np.ndarray  # in each year
    owed: np.ndarray  # as each year opens
    lent: np.ndarray  # the mean owed in each year, times its length
    rates: np.ndarray
    first_payment: float  # a month, without any lump at maturity
    secured_on: int | None  # the key of a property
    mortgage: bool
    taken_on: date | None
    fee_rate: float | None = None

    def scaled(self, year: int, kept: float) -> Self:
        """With only that share of it left from that year on."""
        factor = np.where(np.arange(MAX_YEARS) < year, 1, kept)
        return replace(self, paid=self.paid * factor, owed=self.owed * factor, lent=self.lent * factor)

    def at_rate(self, rate: float, span: np.ndarray) -> Self:
        """For that share of each year."""
        change = (rate - self.rates) * span
        return replace(self, paid=self.paid + self.lent * change, rates=self.rates + change)


def terms_of(loan: Loan, calendar: Calendar) -> tuple[float, int]:
    """(rate, months left), as stated or else as is usual."""
    rate, years = _USUAL_TERMS.get(loan.kind, _OTHER_TERMS)
    months = calendar.months_until(loan.maturity) if loan.maturity else years * 12
    return rate if loan.rate is None else loan.rate, max(months, 1)


def standing(loan: Loan, source: Source, calendar: Calendar, secured_on: int | None, *, renewed: bool) -> Debt:
    """What is left of a `renewed` loan at maturity runs on at interest, as a 전세 loan does while its lease lasts."""
    rate, months = terms_of(loan, calendar)
    if loan.balance is None:
        regular = paid = np.full(months, float(loan.monthly_payment or 0))
        owed = np.zeros(months)
    else:
        owed = _balances(loan, rate / 12, months, _months_in(calendar), renewed=renewed)
        regular = paid = owed[:-1] * (1 + rate / 12) - owed[1:]
        if len(owed) == months + 1:  # whatever is left falls due
            paid = np.concatenate([regular[:-1], regular[-1:] + owed[-1]])
        owed = owed[:-1]
    by_year = _by_year(paid, owed, rate, calendar, 0)
    mortgage = loan.kind == "mortgage"
    first = float(regular[0])
    return Debt(loan.name, source, rate, *by_year, first, secured_on, mortgage, loan.taken_on, loan.prepayment_fee_rate)


def new(
    name: str | None,
    source: Source,
    amount: float,
    rate: float,
    months: int,
    calendar: Calendar,
    year: int,
    secured_on: int | None,
) -> Debt:
    payment = level_payment(amount, rate, months)
    owed = _paid_down(amount, rate / 12, payment, np.arange(months))
    by_year = _by_year(np.full(months, payment), owed, rate, calendar, year)
    return Debt(name, source, rate, *by_year, payment, secured_on, secured_on is not None, calendar.day(year))


def years_left(debt: Debt, calendar: Calendar, year: int = 0) -> float:
    return float(calendar.lengths[year:] @ (debt.paid[year:] > 0))


def _balances(loan: Loan, rate: float, months: int, longest: int, *, renewed: bool) -> np.ndarray:
    """Before each month's payment, and after the last. A loan with no maturity runs until its payments clear it."""
    balance = float(loan.balance or 0)
    interest_only = (loan.kind == "overdraft" and loan.maturity) or renewed
    method = loan.repayment or ("bullet" if interest_only and not loan.monthly_payment else "level_payment")
    payment = loan.monthly_payment or level_payment(balance, 12 * rate, months)
    open_ended = bool(loan.monthly_payment) and not loan.maturity and method != "bullet"
    passed = np.arange(longest + months + 1 if open_ended or renewed else months + 1)
    paying = passed if open_ended else np.minimum(passed, months)
    if method == "bullet" or payment <= balance * rate:
        return np.full(len(passed), balance)
    if method == "level_principal":
        principal = payment - balance * rate if loan.monthly_payment else balance / months
        return np.maximum(balance - principal * paying, 0)
    return _paid_down(balance, rate, payment, paying)


def _paid_down(balance: float, rate: float, payment: float, months: np.ndarray) -> np.ndarray:
    paid_off = np.expm1(months * math.log1p(rate)) / rate if rate > 1e-12 else months
    left = balance - (payment - balance * rate) * paid_off
    return np.where(left < 1, 0, left)


def _months_in(calendar: Calendar) -> int:
    return int(calendar.first_month_of[-1]) + 12


def _by_year(
    paid: np.ndarray, owed: np.ndarray, rate: float, calendar: Calendar, from_year: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    starts, monthly = calendar.first_month_of, np.zeros((2, _months_in(calendar)))
    span = monthly[:, starts[from_year] : starts[from_year] + len(paid)]
    span[:] = paid[: span.shape[1]], owed[: span.shape[1]]
    sums = np.add.reduceat(monthly, starts, axis=1)
    return sums[0], monthly[1, starts], sums[1] / 12, np.full(MAX_YEARS, rate)
