"""Savings that the law favours or protects: pension accounts' credit, ISA, 노란우산 and insured deposits."""

from gotgan.law import tax
from gotgan.law.book import InForce
from gotgan.law.scales import floor10, row_above


def credited_payments(law: InForce, pension_savings: float, irp: float, isa_rollover: float = 0) -> float:
    """How much of a year's payments earns 연금계좌세액공제. A matured ISA is taken as paid into the IRP."""
    paid = min(pension_savings, law["pension_account.savings_credit_limit"]) + irp + isa_rollover
    limit = law["pension_account.credit_limit"]
    if isa_rollover:
        share, most = law["pension_account.isa_rollover"]
        limit += min(isa_rollover * share, most)
    return min(paid, limit)


def credit_rate(law: InForce, income: float, *, wages: bool) -> float:
    return row_above(law["pension_account.credit_rate_on_wages" if wages else "pension_account.credit_rate"], income)[1]


def isa_tax(law: InForce, net_gain: float, *, low_income: bool = False) -> tuple[int, int]:
    """On closing, after three years or more: (national, local). The gains count in no other tax or premium."""
    national = floor10(max(net_gain - law["savings.isa_free"][low_income], 0) * law["savings.isa_rate"])
    return national, floor10(national * law["tax.local_share"])


def yellow_umbrella_deduction(law: InForce, paid_in: float, business_income: float, rental_income: float = 0) -> float:
    """A year's. `rental_income` is the part of the business income that it cannot be set against."""
    trade = business_income - rental_income
    if trade <= 0:
        return 0
    return min(
        min(paid_in, row_above(law["savings.yellow_umbrella"], business_income)[1]) * trade / business_income, trade
    )


def yellow_umbrella_tax(
    law: InForce, payout: float, years: int, undeducted: float = 0, *, cancelled: bool = False
) -> int:
    """With local tax: as severance when the business closes or its owner retires, and as other income otherwise."""
    taxed = max(payout - undeducted, 0)
    if cancelled:
        return floor10(taxed * law["tax.early_withdrawal_rate"] * (1 + law["tax.local_share"]))
    return sum(tax.severance_tax(law, taxed, max(years, 1)))


def uninsured(law: InForce, deposits: float) -> float:
    """Of one person's deposits at one institution, with their interest. Pension accounts have limits of their own."""
    return max(deposits - law["savings.insured_deposit"], 0)
