"""연금저축, IRP and DC: how much may leave as a pension, and at what rate."""

from datetime import date

from gotgan.law.book import InForce
from gotgan.law.scales import row_from


def limit_share(law: InForce, pension_year: int) -> float:
    """연금수령한도 as a share of the balance. Year 1 is the first in which a pension could be drawn."""
    if pension_year < 1:
        return 0
    years_left = law["pension_account.limit_years"] + 1 - pension_year
    return min(law["pension_account.limit_multiple"] / years_left, 1) if years_left > 0 else 1


def head_start(law: InForce, opened: date) -> int:
    return int(row_from(law["pension_account.head_start"], opened.year * 100 + opened.month)[1])
