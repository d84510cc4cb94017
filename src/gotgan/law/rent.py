"""Tax on rent. Amounts are a year, in that year's won."""

from collections.abc import Sequence
from typing import NamedTuple

from gotgan.law.book import InForce
from gotgan.law.property import PropertyType
from gotgan.law.scales import floor10, row_from


class Letting(NamedTuple):
    """A property of the couple's, let or not: the home that they live in counts too."""

    yearly_rent: float = 0
    deposit: float = 0
    official: float = 0
    kind: PropertyType = "housing"
    share: float = 1  # of the person being taxed; 0 for the spouse's
    floor_area_m2: float | None = None
    registered: bool = False  # as a long-term rental
    costs: float = 0  # that its books show


class Receipts(NamedTuple):
    """One person's taxable rent, with what deposits are deemed to earn."""

    housing: float
    other: float
    registered: float = 0  # the part of `housing` from registered rentals
    housing_costs: float = 0
    other_costs: float = 0


class RentalIncome(NamedTuple):
    apart: float  # taxed at the flat rate
    on_scale: float

    @property
    def total(self) -> float:
        """사업소득금액, which health premiums and the pensions' earnings tests count."""
        return self.apart + self.on_scale


def receipts(law: InForce, properties: Sequence[Letting]) -> Receipts:
    homes = [it for it in properties if it.kind == "housing"]
    others = [it for it in properties if it.kind not in ("housing", "farmland")]  # a field's rent is exempt (art. 12)
    let = [it for it in homes if it.yearly_rent and (len(homes) > 1 or it.official > law["rent.dear_home"])]
    deposits = sum(it.deposit * it.share for it in others)
    rents = sum(it.yearly_rent * it.share for it in let)
    housing = rents + _deemed_rent(law, homes)
    return Receipts(
        housing=housing,
        other=sum(it.yearly_rent * it.share for it in others) + (deposits and deposits * law["rent.deposit_rate"]),
        registered=rents and housing * sum(it.yearly_rent * it.share for it in let if it.registered) / rents,
        housing_costs=sum(it.costs * it.share for it in homes),
        other_costs=sum(it.costs * it.share for it in others),
    )


def _deemed_rent(law: InForce, homes: Sequence[Letting]) -> float:
    """간주임대료."""
    if len(homes) < 2 or not any(it.deposit for it in homes):
        return 0
    counted = [it for it in homes if not _is_small(law, it)]
    if len(counted) < law["rent.deposits_from_homes"]:
        counted = [it for it in counted if it.official > law["rent.dear_home"]]
        if len(counted) < 2 or sum(it.deposit for it in counted) <= law["rent.two_dear_homes_deposits"][0]:
            return 0
    charged: float = max(sum(it.deposit * it.share for it in counted) - law["rent.deposit_allowance"], 0)
    return charged * law["rent.deposit_share"] * law["rent.deposit_rate"]


def _is_small(law: InForce, home: Letting) -> bool:
    if home.floor_area_m2 is None:
        return False
    area, price = law["rent.small_home"]
    return bool(home.floor_area_m2 <= area and home.official <= price)


def rental_income(law: InForce, got: Receipts, other_income: float = 0) -> RentalIncome:
    """After costs, with a small rent from housing taxed apart. `other_income` is 종합소득금액 without rent."""
    housing, other = after_costs(law, got)
    if not 0 < got.housing <= law["rent.apart_limit"]:
        return RentalIncome(0, housing + other)
    parts = list(enumerate((got.housing - got.registered, got.registered)))
    net = sum(part * (1 - law["rent.expense_share"][registered]) for registered, part in parts)
    if other_income + other <= law["rent.deduction_income_limit"]:
        net = max(net - sum(part * law["rent.deduction"][registered] for registered, part in parts) / got.housing, 0)
    return RentalIncome(net, other)


def after_costs(law: InForce, got: Receipts) -> tuple[float, float]:
    """(Housing, other) on the scale: less the costs in the books, or the tax office's share if that is more."""
    whole = got.housing + got.other

    def net(received: float, costs: float, small: str) -> float:
        if not received:
            return 0
        share = law["rent.large_expense_share" if whole >= law["rent.large_from"] else small]
        if whole >= law["rent.books_from"]:  # someone who must keep books and does not has half of it
            share /= 2
        return max(received - max(costs, received * share), 0)

    housing = net(got.housing, got.housing_costs, "rent.usual_expense_share")
    return housing, net(got.other, got.other_costs, "rent.shop_expense_share")


def relief_on(law: InForce, properties: Sequence[Letting]) -> float:
    """The share of one person's tax on housing that their registered homes are let off."""
    let = [it for it in properties if it.kind == "housing" and it.yearly_rent and it.share]
    small = [it for it in let if it.registered and (it.floor_area_m2 or 0) <= law["acquisition.small_home_area"]]
    part = sum(it.yearly_rent * it.share for it in small) / sum(it.yearly_rent * it.share for it in let)
    return part * small_rental_relief(law, len(small))


def small_rental_relief(law: InForce, homes_let: int, *, long_term: bool = True) -> float:
    """The share of the tax on registered homes of the national standard size that is let off."""
    share: float = row_from(law["rent.small_rental_relief"], homes_let)[1 + long_term]
    return share


def tax_apart(law: InForce, income: RentalIncome) -> int:
    """Before local tax. The rest of the income goes on the scale with the person's other income."""
    return floor10(income.apart * law["rent.apart_rate"]) if income.apart else 0
