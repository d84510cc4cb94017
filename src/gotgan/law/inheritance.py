"""상속세: one tax on the whole estate, at one death and through both of a couple's."""

import math
from typing import NamedTuple

from gotgan.law.book import InForce
from gotgan.law.gifts import Giver, after_filing, on_the_scale
from gotgan.law.life_table import life_expectancy
from gotgan.law.scales import row_above, row_from

TO_HEIRS: tuple[Giver, ...] = ("parent", "spouse")  # gifts from these
_OLDEST_IN_THE_TABLE = 100


class Estate(NamedTuple):
    assets: float
    financial: float = 0  # the part that is financial, less debts to financial institutions
    debts: float = 0  # with tenants' deposits
    children: int = 0
    minors: tuple[int, ...] = ()  # the ages of those of them who are under age
    spouse: bool = False  # survives
    spouse_receives: float | None = None  # the legal share if left out
    parents: int = 0  # living, who inherit where there is no child
    shared_home: float = 0  # 동거주택, less its mortgage
    funeral: float = 0
    elderly: int = 0  # heirs and dependants aged 65, other than the spouse and children
    disabled: tuple[tuple[int, str], ...] = ()  # the age and sex of such heirs and dependants
    business: float = 0  # that qualifies for 가업상속공제
    years_in_business: float = 0
    farm: float = 0  # and for 영농상속공제
    gifts: float = 0  # to heirs in the last ten years and to others in five, as valued then
    gifts_base: float = 0  # their `GiftTax.base`
    gifts_tax: float = 0  # their `GiftTax.assessed`
    gifts_to_others: float = 0  # the part of `gifts` that went to no heir
    spouses_gifts_base: float = 0  # and of `gifts_base` that is the spouse's
    bequests: float = 0  # by will, to anyone who is no heir
    to_grandchildren: float = 0  # the part of `bequests` that skips a living child
    resident: bool = True  # the one who died
    filed_on_time: bool = True

    @property
    def net(self) -> float:
        return max(self.assets - self.debts, 0)

    def with_gift(self, giver: Giver, amount: float, base: float, assessed: float) -> "Estate":
        """`giver` is the one who died, as the recipient saw them."""
        return self._replace(
            gifts=self.gifts + amount,
            gifts_base=self.gifts_base + base,
            gifts_tax=self.gifts_tax + assessed,
            gifts_to_others=self.gifts_to_others + amount * (giver not in TO_HEIRS),
            spouses_gifts_base=self.spouses_gifts_base + base * (giver == "spouse"),
        )


class InheritanceTax(NamedTuple):
    total: int
    taxable: float  # 과세가액
    spouse_deduction: float
    financial_deduction: float
    base: float
    assessed: float  # 산출세액


class BothDeaths(NamedTuple):
    first: InheritanceTax
    second: InheritanceTax
    to_spouse: float  # after their part of the first tax

    @property
    def total(self) -> int:
        return self.first.total + self.second.total


def inheritance_tax(law: InForce, estate: Estate, earlier_tax_credit: float = 0) -> InheritanceTax:
    least, most = law["transfers.funeral"]
    funeral = min(max(estate.funeral, least), most) if estate.resident else 0
    taxable = max(estate.net - funeral, 0) + estate.gifts
    for_spouse, financial, deducted = 0.0, 0.0, law["transfers.basic_deduction"]
    if estate.resident:
        for_spouse, financial = _spouse_deduction(law, estate), _financial_deduction(law, estate.financial)
        home = estate.shared_home and min(estate.shared_home, law["transfers.shared_home"])
        deducted = _personal_deduction(law, estate) + for_spouse + financial + home + _trade_relief(law, estate)
    gifts_count = estate.gifts > 0 and taxable > law["transfers.small_estate"]
    base = taxable - min(deducted, max(taxable - estate.gifts_base * gifts_count - estate.bequests, 0))
    assessed = on_the_scale(law, base)
    skipping = estate.to_grandchildren and assessed * _skipped(estate) * law["transfers.skipping"][0]
    gift_credit = min(estate.gifts_tax, assessed * estate.gifts_base / base) if gifts_count and assessed else 0
    due = after_filing(
        law, max(assessed + skipping - gift_credit - earlier_tax_credit, 0), on_time=estate.filed_on_time
    )
    return InheritanceTax(due, taxable, for_spouse, financial, base, assessed)


def _skipped(estate: Estate) -> float:
    return min(estate.to_grandchildren / max(estate.net + estate.gifts - estate.gifts_to_others, 1), 1)


def through_both_deaths(
    law: InForce, first: Estate, survivors_own: Estate, years_between: float = 0, later_law: InForce | None = None
) -> BothDeaths:
    """What the survivor inherits, less their part of its tax, is taxed again with what is their own."""
    later_law, first = later_law or law, first._replace(spouse=True)
    earlier = inheritance_tax(law, first)
    share = _spouse_takes(law, first) / first.net if first.net else 0
    passed = max(first.net - earlier.total, 0) * share
    second = survivors_own._replace(
        assets=survivors_own.assets + passed,
        financial=survivors_own.financial + max(first.financial - earlier.total, 0) * share,
        spouse=False,
    )
    credit = 0.0
    if earlier.assessed:
        recent = row_above(later_law["transfers.quick_succession"], years_between)[1]
        credit = earlier.assessed * passed / (first.assets + first.gifts) * recent
    return BothDeaths(earlier, inheritance_tax(later_law, second, credit), passed)


def legal_share(law: InForce, estate: Estate) -> float:
    """The spouse's 법정상속분."""
    weight: float = law["transfers.spouse_weight"]
    return weight / (weight + (estate.children or estate.parents))


def _spouse_takes(law: InForce, estate: Estate) -> float:
    left = max(estate.net - estate.bequests, 0)
    if estate.spouse_receives is None:
        return left * legal_share(law, estate)
    return min(estate.spouse_receives, left)


def _spouse_deduction(law: InForce, estate: Estate) -> float:
    if not estate.spouse:
        return 0
    share = (estate.net - estate.bequests + estate.gifts - estate.gifts_to_others) * legal_share(law, estate)
    limit = min(share - estate.spouses_gifts_base, law["transfers.spouse_most"])
    return max(min(_spouse_takes(law, estate), limit), law["transfers.spouse_least"])


def _personal_deduction(law: InForce, estate: Estate) -> float:
    """기초공제 and 인적공제, or 일괄공제, which is not open to a spouse who is the only heir."""
    itemised: float = law["transfers.basic_deduction"] + estate.children * law["transfers.child_deduction"]
    itemised += sum(
        max(law["transfers.adult_age"] - age, 0) * law["transfers.minor_deduction"] for age in estate.minors
    )
    itemised += estate.elderly and estate.elderly * law["transfers.elderly_deduction"]
    for age, sex in estate.disabled:
        years = math.ceil(life_expectancy(law, min(age, _OLDEST_IN_THE_TABLE), sex))
        itemised += years * law["transfers.disabled_deduction"]
    if estate.spouse and not (estate.children or estate.parents):
        return itemised
    return max(itemised, law["transfers.lump_deduction"])


def _trade_relief(law: InForce, estate: Estate) -> float:
    farm = estate.farm and min(estate.farm, law["transfers.farm_relief"])
    if not estate.business:
        return farm
    return farm + min(estate.business, row_from(law["transfers.business_relief"], estate.years_in_business)[1])


def _financial_deduction(law: InForce, net: float) -> float:
    if net <= 0:
        return 0
    in_full, share, most = law["transfers.financial_deduction"]
    return min(net, max(in_full, net * share), most)
