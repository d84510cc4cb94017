"""What the recorded months say about an ordinary month. Health and retirement both start from this."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from gotgan.base.figures import Source
from gotgan.base.messages import Catalog, Text
from gotgan.household.model import Household, MonthFlow

_text = Catalog(__file__)

WINDOW_MONTHS = 12
LEAST_LIVING = 300_000  # won a month. Files that show less are not of the accounts that a household lives from

MOST_ESTIMATED = Decimal("0.25")  # a usual rate is within a fifth of the true one, so a mean is then within 5%
MUCH_UNSORTED = Decimal("0.05")
_NONE_IF_UNNAMED = ("tax", "estimated_spending", "unsorted_spending")
_SORTED = dict.fromkeys(("unsorted_income", "unsorted_spending", "held_in", "held_out"))

Doubt = Literal["unsorted", "foreign", "dormant"]


@dataclass(frozen=True, slots=True)
class Amount:
    """Won, with the rows that it rests on."""

    won: Decimal
    source: Source


@dataclass(frozen=True, slots=True)
class Observed:
    """Monthly means over the last twelve complete months, or as many as there are. None is unknown."""

    months: tuple[tuple[int, MonthFlow], ...]  # (position in `cashflow`, month), oldest first
    income: Amount | None
    spending: Amount | None
    medical: Amount | None
    premiums: Amount | None
    debt_service: Amount | None
    tax: Amount | None
    saving: Amount | None
    living_cost: Amount | None  # spending without loan payments
    estimated: Amount | None  # of spending: foreign money at a usual rate
    unsorted: Amount | None  # of spending, if it is more than a trifle
    doubt: Doubt | None  # why income or spending is unknown though there are months

    @property
    def why_unknown(self) -> Text | None:
        return self.doubt and _text(f"doubt.{self.doubt}")

    @property
    def much_left_over(self) -> int:
        """Won a month that is neither spent nor saved, from which it is worth a word."""
        return max(300_000, int(self.income.won / 10) if self.income else 0)

    @property
    def awaits_answers(self) -> bool:
        return self.doubt in ("unsorted", "foreign")

    @property
    def why_no_living_cost(self) -> Text | None:
        return _text("doubt.card_loan") if self.spending and not self.living_cost else self.why_unknown


def recent_months(household: Household) -> tuple[tuple[int, MonthFlow], ...]:
    complete = [(position, flow) for position, flow in enumerate(household.cashflow or ()) if flow.complete]
    return tuple(sorted(complete, key=lambda entry: entry[1].month)[-WINDOW_MONTHS:])


def _doubted(flows: Sequence[MonthFlow]) -> tuple[Doubt | None, bool, bool]:
    """Why, and whether income and whether spending cannot be relied on."""

    def total(*fields: str) -> int:
        return sum(getattr(flow, field) or 0 for flow in flows for field in fields)

    came, went = total("income", "held_in"), total("spending", "held_out")
    open_in, open_out = total("unsorted_income", "held_in"), total("unsorted_spending", "held_out")
    least = sum(1 if flow.is_typed else LEAST_LIVING for flow in flows)
    if went < least:
        return "dormant", True, True
    most = 2 * (open_in + open_out) > came + went
    spending = most or 2 * open_out > went
    # What went out may be a business's costs, which come off income.
    income = spending or 2 * open_in > came >= 0
    rough_in, rough_out = (total(f"estimated_{it}") > MOST_ESTIMATED * abs(total(it)) for it in ("income", "spending"))
    doubt: Doubt | None = "unsorted" if income else "foreign" if rough_in or rough_out else None
    return doubt, income or rough_in, spending or rough_out


def observe(household: Household) -> Observed:
    months = recent_months(household)
    doubt, of_income, of_spending = _doubted([flow for _, flow in months])

    def mean(field: str) -> Amount | None:
        if {"income": of_income, "saving": doubt}.get(field, of_spending):
            return None
        known = {position: value for position, flow in months if (value := getattr(flow, field)) is not None}
        if not known:
            return None
        source = Source.computed(f"mean_{field}", Source.row("cashflow", *known), method=_text("method.mean"))
        count = len(months) if field in _NONE_IF_UNNAMED else len(known)
        return Amount(Decimal(sum(known.values())) / count, source)

    spending, paid_on_loans, unsorted = mean("spending"), mean("debt_service"), mean("unsorted_spending")
    hidden = {position: flow.bills_with_loan for position, flow in months if flow.bills_with_loan}
    if spending and hidden:
        paid_on_loans = _with_card_loans(paid_on_loans, hidden, len(months), household)
    stated_payments, stated_premiums = _stated(household, "loans"), _stated(household, "insurance")
    # A ledger with no loan payment in it does not show that a loan costs nothing: it may be paid from elsewhere.
    debt_service = stated_payments or (paid_on_loans if paid_on_loans and paid_on_loans.won > 0 else None)
    living_cost = spending
    if hidden and not paid_on_loans:
        living_cost = None
    elif spending and (in_spending := paid_on_loans or stated_payments):
        source = Source.computed("living_cost", spending.source, in_spending.source, method=_text("method.living_cost"))
        living_cost = Amount(max(spending.won - in_spending.won, Decimal(0)), source)
    return Observed(
        months=() if doubt else months,
        income=mean("income"),
        spending=spending,
        medical=mean("medical"),
        premiums=stated_premiums or mean("premiums"),
        debt_service=debt_service,
        tax=mean("tax"),
        saving=mean("saving"),
        living_cost=living_cost,
        estimated=mean("estimated_spending"),
        unsorted=unsorted if unsorted and spending and unsorted.won > MUCH_UNSORTED * spending.won else None,
        doubt=doubt,
    )


def extremes(household: Household, seen: Observed) -> tuple[Household, ...]:
    """With all unsorted money at its worst and at its best, unless there is too little of it to matter."""
    flows = [flow for _, flow in seen.months]
    open_in = sum((it.unsorted_income or 0) + (it.held_in or 0) for it in flows)
    open_out = sum((it.unsorted_spending or 0) + (it.held_out or 0) for it in flows)
    if not (open_in or open_out):
        return ()
    came, went = sum(it.income or 0 for it in flows), sum(it.spending for it in flows)
    if open_in <= MUCH_UNSORTED * came and open_out <= MUCH_UNSORTED * went:
        return ()

    def at(flow: MonthFlow, best: bool) -> MonthFlow:
        came = (flow.held_in or 0) if best else -(flow.unsorted_income or 0)
        went = -(flow.unsorted_spending or 0) if best else flow.held_out or 0
        income = None if flow.income is None else max(flow.income + came, 0)
        return flow.model_copy(update=_SORTED | {"income": income, "spending": flow.spending + went})

    months = household.cashflow or ()
    return tuple(
        household.model_copy(update={"cashflow": tuple(at(it, best) for it in months)}) for best in (False, True)
    )


def repaid_within(bills: Iterable[int], household: Household) -> int | None:
    """Of these months' `bills_with_loan`, which only the card loans' stated payments can tell."""
    payments = [it.monthly_payment for it in household.loans or () if it.kind == "card"]
    if not payments or None in payments:
        return None
    return sum(min(bill, sum(filter(None, payments))) for bill in bills)


def _with_card_loans(seen: Amount | None, bills: dict[int, int], months: int, household: Household) -> Amount | None:
    if (within := repaid_within(bills.values(), household)) is None:
        return None
    loans = (place for place, it in enumerate(household.loans or ()) if it.kind == "card")
    rows = Source.row("cashflow", *bills), Source.row("loans", *loans), *([seen.source] if seen else [])
    source = Source.computed("mean_debt_service", *rows, method=_text("method.card_loans"))
    return Amount(Decimal(within) / months + (seen.won if seen else 0), source)


def _stated(household: Household, section: Literal["loans", "insurance"]) -> Amount | None:
    """The sum of the monthly payments that a section states, if it states every one."""
    if section == "loans" and household.loans is not None:
        payments = {place: loan.monthly_payment for place, loan in enumerate(household.loans) if loan.balance != 0}
    elif section == "insurance" and household.insurance is not None:
        payments = {
            place: policy.monthly_premium
            for place, policy in enumerate(household.insurance)
            if not policy.premium_until or policy.premium_until >= household.as_of
        }
    else:
        return None
    if None in payments.values():
        return None
    rows = Source.row(section, *payments) if payments else Source.row("household")
    total = sum(payment or 0 for payment in payments.values())
    return Amount(Decimal(total), Source.computed(f"{section}_payments", rows, method=_text("method.sum")))
