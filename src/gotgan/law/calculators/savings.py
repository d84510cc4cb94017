"""Savings that the law favours or protects."""

from typing import Annotated

from pydantic import Field

from gotgan.base.validation import Flag, Whole, Won
from gotgan.law import payroll, savings, shares, tax
from gotgan.law.book import InForce
from gotgan.law.calculators.registry import Amounts, Fields, calculator, exactly, refuse
from gotgan.law.scales import floor10, tiered


class CreditFields(Fields):
    yearly_income: Won
    self_employed: Flag = False
    into_pension_savings: Won = 0
    into_irp: Won = 0
    isa_rollover: Won = 0


class PensionAccountCredit(Amounts):
    total_won: int
    credit_won: int
    credited_payments_won: int
    credit_rate: float
    tax_paid_won: int = Field(description="On that income with no dependant, which the credit cannot exceed")

    def wording(self) -> tuple[str, ...]:
        return ("result", *["little_tax"] * (self.tax_paid_won < self.total_won))


@calculator("pension-account-credit")
def _pension_account_credit(law: InForce, asked: CreditFields) -> PensionAccountCredit:
    paid = savings.credited_payments(law, asked.into_pension_savings, asked.into_irp, asked.isa_rollover)
    rate = savings.credit_rate(law, asked.yearly_income, wages=not asked.self_employed)
    earner = payroll.Earner("self_employed" if asked.self_employed else "employee")
    taxed = payroll.take_home(law, exactly(asked.yearly_income), earner)
    return PensionAccountCredit(
        total_won=floor10(paid * rate * (1 + law["tax.local_share"])),
        credit_won=floor10(paid * rate),
        credited_payments_won=round(paid),
        credit_rate=float(rate),
        tax_paid_won=taxed.income_tax + taxed.local_tax,
    )


class IsaFields(Fields):
    net_gain: Won
    low_income_type: Flag = False


class IsaTax(Amounts):
    total_won: int
    income_tax_won: int
    local_income_tax_won: int
    saved_won: int = Field(description="Beside the same gain as ordinary interest")


@calculator("isa-tax")
def _isa_tax(law: InForce, asked: IsaFields) -> IsaTax:
    national, local = savings.isa_tax(law, asked.net_gain, low_income=asked.low_income_type)
    ordinary = floor10(asked.net_gain * law["tax.financial_rate"] * (1 + law["tax.local_share"]))
    total = national + local
    return IsaTax(total_won=total, income_tax_won=national, local_income_tax_won=local, saved_won=ordinary - total)


class FinancialFields(Fields):
    """For one person and one year. `financial_income` is all of it, before tax."""

    financial_income: Won
    of_which_korean_dividends: Won = 0
    of_which_high_dividends: Won = 0
    other_comprehensive_income: Won = 0

    @property
    def korean_dividends_at_most(self) -> int:
        stated = "of_which_korean_dividends" in self.model_fields_set
        return self.of_which_korean_dividends if stated else self.financial_income


class FinancialTax(Amounts):
    total_won: int = Field(description="With local tax")
    withheld_won: int
    on_filing_won: int
    saved_by_election_won: int = Field(description="By having a high-dividend company's dividends taxed apart")

    def wording(self) -> tuple[str, ...]:
        return ("result", *["elected"] * bool(self.saved_by_election_won))


@calculator(
    "financial-income-tax",
    of_which_korean_dividends=lambda _, asked: asked.financial_income,
    of_which_high_dividends=lambda _, asked: asked.korean_dividends_at_most,
)
def _financial_income_tax(law: InForce, asked: FinancialFields) -> FinancialTax:
    high, korean = asked.of_which_high_dividends, max(asked.of_which_korean_dividends, asked.of_which_high_dividends)
    if asked.of_which_korean_dividends > asked.financial_income:
        refuse("of_which_korean_dividends", "more_than_the_income")
    if high > asked.korean_dividends_at_most:
        refuse("of_which_high_dividends", "more_than_the_dividends")
    rules, whole = law.rules("tax", tax.TaxRules), exactly(asked.financial_income)
    base = asked.other_comprehensive_income - law["tax.basic_deduction"]

    def with_local(national: float) -> int:
        return floor10(national * (1 + rules.local_share))

    def on_all_but(apart: int) -> float:
        grossed_up = tax.gross_up(rules, whole - apart, korean - apart, law["tax.gross_up"])
        return tax.comprehensive_tax(rules, base, whole - apart, grossed_up) - tax.on_the_scale(rules, base)

    total = together = with_local(on_all_but(0))
    if high and law["tax.high_dividend_election"]:
        total = min(together, with_local(on_all_but(high) + tiered(high, law["tax.high_dividend_scale"])))
    withheld = with_local(whole * rules.financial_rate)
    return FinancialTax(
        total_won=total, withheld_won=withheld, on_filing_won=total - withheld, saved_by_election_won=together - total
    )


class ShareFields(Fields):
    """A whole holding of listed shares, with no other gain or loss on shares that year."""

    sale_price: Won
    purchase_price: Won
    foreign_shares: Flag = False


class ShareTax(Amounts):
    total_won: int
    gains_tax_won: int
    trading_tax_won: int


@calculator("share-sale-tax", foreign_shares=True)
def _share_sale_tax(law: InForce, asked: ShareFields) -> ShareTax:
    on_gain = shares.share_gains_tax(law, asked.sale_price, asked.purchase_price, foreign=asked.foreign_shares)
    on_trade = 0 if asked.foreign_shares else shares.trading_tax(law, asked.sale_price)
    return ShareTax(total_won=on_gain + on_trade, gains_tax_won=on_gain, trading_tax_won=on_trade)


class UmbrellaFields(Fields):
    business_income: Won
    paid_in: Won
    of_which_rent: Won = 0


class UmbrellaDeduction(Amounts):
    deduction_won: int


@calculator("yellow-umbrella")
def _yellow_umbrella(law: InForce, asked: UmbrellaFields) -> UmbrellaDeduction:
    deduction = savings.yellow_umbrella_deduction(
        law, asked.paid_in, exactly(asked.business_income), asked.of_which_rent
    )
    return UmbrellaDeduction(deduction_won=round(deduction))


class PayoutFields(Fields):
    amount: Won
    years: Annotated[Whole, Field(ge=1, le=70)]
    undeducted: Won = 0
    cancelled: Flag = False


class UmbrellaTax(Amounts):
    total_won: int


@calculator("yellow-umbrella-payout", cancelled=True)
def _yellow_umbrella_payout(law: InForce, asked: PayoutFields) -> UmbrellaTax:
    due = savings.yellow_umbrella_tax(
        law, exactly(asked.amount), asked.years, asked.undeducted, cancelled=asked.cancelled
    )
    return UmbrellaTax(total_won=due)


class DepositFields(Fields):
    deposits_at_one_institution: Won


class DepositInsurance(Amounts):
    insured_won: int
    uninsured_won: int
    limit_won: int

    def wording(self) -> tuple[str, ...]:
        return ("result",) if self.uninsured_won else ("all_insured",)


@calculator("deposit-insurance")
def _deposit_insurance(law: InForce, asked: DepositFields) -> DepositInsurance:
    held = asked.deposits_at_one_institution
    over = round(savings.uninsured(law, held))
    return DepositInsurance(insured_won=held - over, uninsured_won=over, limit_won=law["savings.insured_deposit"])
