"""연금저축, IRP and DC: the credit for paying in, and how much may leave as a pension."""

from datetime import date

from gotgan.law import payroll, savings
from gotgan.law.book import InForce
from gotgan.law.scales import row_from


def tax_credit(
    law: InForce, contribution: float, pay: float, child_ages: tuple[int, ...] = (), *, wages: bool
) -> float:
    """연금계좌세액공제 for a year, with local tax. It is never more than the tax on that pay."""
    credit = savings.credited_payments(law, 0, contribution) * savings.credit_rate(law, pay, wages=wages)
    earner = payroll.Earner("employee" if wages else "self_employed", child_ages=child_ages)
    due = payroll.take_home(law, pay, earner).income_tax
    return float(min(credit, due) * (1 + law["tax.local_share"]))


def limit_share(law: InForce, pension_year: int) -> float:
    """연금수령한도 as a share of the balance. Year 1 is the first in which a pension could be drawn."""
    if pension_year < 1:
        return 0
    years_left = law["pension_account.limit_years"] + 1 - pension_year
    return min(law["pension_account.limit_multiple"] / years_left, 1) if years_left > 0 else 1


def head_start(law: InForce, opened: date) -> int:
    return int(row_from(law["pension_account.head_start"], opened.year * 100 + opened.month)[1])
