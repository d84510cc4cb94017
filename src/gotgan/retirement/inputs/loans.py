"""Loans paid down month by month, in nominal won, and summed into the years of the plan."""

import math
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import islice

import numpy as np

from gotgan.base.figures import Source, Unit
from gotgan.household.model import Loan
from gotgan.retirement.inputs.choices import Choices

# (rate, years left) where a loan does not say
_USUAL_TERMS = {"mortgage": (0.045, 20), "card": (0.14, 3)}
_OTHER_TERMS = (0.065, 10)


class LoanSchedule:
    """`year_starts` holds the month, counted from `on`, in which each year of the plan begins."""

    def __init__(self, loans: Sequence[Loan], on: date, year_starts: np.ndarray) -> None:
        self._loans = {place: loan for place, loan in enumerate(loans) if loan.balance != 0}
        self._on, self._length = on, int(year_starts[-1]) + 12
        paid, owed, on_the_home = np.zeros((3, self._length))
        self.usual_monthly = 0.0  # today's payments, without any final lump
        for loan in self._loans.values():
            regular, lump, balance = self._schedule(loan)
            paid[: len(regular)] += regular + lump
            owed[: len(regular)] += balance
            on_the_home[: len(regular)] += balance * (loan.kind == "mortgage")
            self.usual_monthly += float(regular[:1].sum())
        self.payments = at_yearly_rates(paid, year_starts)
        self.balances, self.mortgage_owed = owed[year_starts], on_the_home[year_starts]

    def _schedule(self, loan: Loan) -> np.ndarray:
        return np.array(list(islice(_months(loan, self._on), self._length))).reshape(-1, 3).T

    def rows(self) -> list[Source]:
        return [Source.row("loans", place) for place in self._loans]

    def note_gaps(self, choices: Choices) -> None:
        for place, loan in self._loans.items():
            rate, months = _terms(loan, self._on)
            name = (loan.name, Unit.WORDS)
            if loan.balance is None and not loan.monthly_payment:
                choices.assume(f"loans[{place}]", "loan_left_out", name=name)
            elif loan.rate is None or not (loan.monthly_payment or loan.maturity) or loan.balance is None:
                payments = self._schedule(loan)[0]
                choices.assume(
                    f"loans[{place}]",
                    "loan_terms",
                    name=name,
                    rate=(rate, Unit.RATE),
                    payment=(float(payments[0]), Unit.WON_PER_MONTH),
                    years=(math.ceil(len(payments) / 12), Unit.YEARS),
                )
            elif not loan.monthly_payment and not loan.repayment and loan.kind != "overdraft":
                payment = _level_payment(loan.balance, rate / 12, months)
                choices.assume(f"loans[{place}]", "loan_payment", name=name, payment=(payment, Unit.WON_PER_MONTH))


def at_yearly_rates(monthly: np.ndarray, year_starts: np.ndarray) -> np.ndarray:
    """Sums months into the years of the plan. The first year may be short."""
    yearly: np.ndarray = np.add.reduceat(monthly, year_starts)
    yearly[0] *= 12 / year_starts[1]
    return yearly


def months_until(day: date, on: date) -> int:
    return (day.year - on.year) * 12 + day.month - on.month


def _terms(loan: Loan, on: date) -> tuple[float, int]:
    rate, years = _USUAL_TERMS.get(loan.kind, _OTHER_TERMS)
    months = months_until(loan.maturity, on) if loan.maturity else years * 12
    return rate if loan.rate is None else loan.rate, max(months, 1)


def _level_payment(balance: float, monthly_rate: float, months: int) -> float:
    annuity = -math.expm1(-months * math.log1p(monthly_rate)) / monthly_rate if monthly_rate else months
    return balance / annuity


def _months(loan: Loan, on: date) -> Iterator[tuple[float, float, float]]:
    """Each month's (regular payment, lump at maturity, balance before). Endless if it is never paid off."""
    yearly_rate, months = _terms(loan, on)
    if loan.balance is None:
        yield from [(loan.monthly_payment, 0, 0)] * months if loan.monthly_payment else ()
        return
    rate, balance = yearly_rate / 12, float(loan.balance)
    payment = loan.monthly_payment or _level_payment(balance, rate, months)
    interest_only = loan.kind == "overdraft" and not loan.monthly_payment and loan.maturity
    method = loan.repayment or ("bullet" if interest_only else "level_payment")
    principal = payment - balance * rate if loan.monthly_payment else balance / months
    open_ended = bool(loan.monthly_payment) and not loan.maturity and method != "bullet"
    while balance >= 1:
        interest = balance * rate
        due = {"bullet": interest, "level_principal": principal + interest}.get(method, payment)
        regular = min(max(due, interest), balance + interest)
        left = balance + interest - regular
        months -= 1
        lump = left if months == 0 and not open_ended else 0
        yield regular, lump, balance
        balance = left - lump
