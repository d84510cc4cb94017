"""Tax on rent. Amounts are a year, in that year's won."""

from collections.abc import Sequence
from typing import NamedTuple

from gotgan.law.book import InForce
from gotgan.law.property import PropertyType
from gotgan.law.scales import floor10


class Letting(NamedTuple):
    """A property of the couple's, let or not: the home that they live in counts too."""

    yearly_rent: float = 0
    deposit: float = 0
    official: float = 0
    kind: PropertyType = "housing"
    share: float = 1  # of the person being taxed; 0 for the spouse's
    floor_area_m2: float | None = None


class Receipts(NamedTuple):
    """One person's taxable rent, with what deposits are deemed to earn."""

    housing: float
    other: float


class RentalIncome(NamedTuple):
    apart: float  # taxed at the flat rate
    on_scale: float

    @property
    def total(self) -> float:
        """사업소득금액, which health premiums and the pensions' earnings tests count."""
        return self.apart + self.on_scale


def receipts(law: InForce, properties: Sequence[Letting]) -> Receipts:
    homes = [it for it in properties if it.kind == "housing"]
    others = [it for it in properties if it.kind != "housing"]
    let = [it for it in homes if it.yearly_rent and (len(homes) > 1 or it.official > law["rent.dear_home"])]
    deposits = sum(it.deposit * it.share for it in others)
    return Receipts(
        housing=sum(it.yearly_rent * it.share for it in let) + _deemed_rent(law, homes),
        other=sum(it.yearly_rent * it.share for it in others) + (deposits and deposits * law["rent.deposit_rate"]),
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


def rental_income(law: InForce, got: Receipts, other_income: float = 0, *, registered: bool = False) -> RentalIncome:
    """After costs. `other_income` is the person's 종합소득금액 without rent."""
    small = 0 < got.housing <= law["rent.apart_limit"]
    on_scale = got.other + (0 if small else got.housing)
    on_scale = on_scale and on_scale * (1 - law["rent.usual_expense_share"])
    if not small:
        return RentalIncome(0, on_scale)
    net = got.housing * (1 - law["rent.expense_share"][registered])
    if other_income + on_scale <= law["rent.deduction_income_limit"]:
        net = max(net - law["rent.deduction"][registered], 0)
    return RentalIncome(net, on_scale)


def tax_apart(law: InForce, income: RentalIncome) -> int:
    """Before local tax. The rest of the income goes on the scale with the person's other income."""
    return floor10(income.apart * law["rent.apart_rate"]) if income.apart else 0
