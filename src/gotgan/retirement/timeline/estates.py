"""What property costs and brings in each year, and how the means tests see it. Exact, at expected prices."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from gotgan.household.caches import kept_a_while
from gotgan.household.timeline.calendar import Calendar
from gotgan.household.timeline.holdings import Held, Holdings, as_holding
from gotgan.household.timeline.life import Life
from gotgan.law import InForce, health, holding, premiums, rent, tax
from gotgan.law.holding import Holding
from gotgan.law.property import REAL_ESTATE, PropertyType, is_within
from gotgan.law.rent import Letting

Interest = tuple[tuple[int, float, float], ...]  # (a property's key, that of the plan's first year, this year's)
Incomes = tuple[float, float, Interest]  # with a person's other taxable income, and rent from nothing listed

_YEARS_TO_BORROW = 1  # after a purchase, for the loan to be taken as paying for it
_MOVING_YEARS = 3  # how far ahead to look; the law says how long the relief lasts


class Charges(NamedTuple):
    """For 건강보험. Each is by year, after any index of the owner."""

    tax_base_fixed: np.ndarray  # [owner]; a lease is charged, but is no part of the dependants' test
    premium_alone: np.ndarray  # [owner], a month
    premium: np.ndarray  # the household's


class Rents(NamedTuple):
    """[owner, year], in today's won."""

    on_scale: np.ndarray
    insured: np.ndarray  # all that is taxable, after costs
    tax_apart: np.ndarray  # with local tax, and less the relief on registered rentals


class _Stretch:
    """Years with the same holdings. Plans that differ by a move or its date share most, so each year is kept."""

    def __init__(self, calendar: Calendar, held: Holdings, new_home: Held | None) -> None:
        self.calendar, self.held, self._new_home = calendar, held, new_home
        self.found: dict[tuple[Any, ...], dict[tuple[Any, ...], tuple[Any, tuple[str, ...]]]] = {}  # by rule and law
        self._reads_the_law = any(it.depopulating for it in held.properties)
        self._as_taxed: dict[int, list[Holding]] = {}

    def as_taxed(self, law: InForce, year: int) -> list[Holding]:
        if year not in self._as_taxed or self._reads_the_law:
            self._as_taxed[year] = as_taxed(law, self.calendar, self.held, year, self._new_home)
        return self._as_taxed[year]


def as_taxed(
    law: InForce, calendar: Calendar, held: Holdings, year: int, new_home: Held | None = None
) -> list[Holding]:
    today, day, prices = calendar.on, calendar.day(year), calendar.law_prices[year]
    owned = [it for it in held.of_kind(*REAL_ESTATE) if it.official]
    taxed = [as_holding(law, it, today, day, prices, moving=it == new_home) for it in owned]
    return [it._replace(beside_a_relatives=True) for it in taxed] if held.relatives_homes else taxed


_stretch = kept_a_while(_Stretch)


def _by_year(
    rule: Callable[..., Any], law: InForce, calendar: Calendar, years: tuple[Holdings, ...], *columns: Sequence[Any]
) -> np.ndarray:
    """[…, year] of `rule(that year's law, stretch, year, that year's of each column)`."""
    answers, read, untraced = list[Any](), list[str](), law.law.on(law.day)
    keys = zip(range(len(years)), *columns, strict=False)
    for held, run in groupby(years):
        stretch = _stretch(calendar, held, _new_home(calendar, years, held))
        found = stretch.found.setdefault((rule, untraced), {})
        for _, key in zip(run, keys, strict=False):
            if key not in found:
                then = _law_of(untraced, calendar, key[0]).recording()
                found[key] = tuple(rule(then, stretch, *key)), tuple(then.read)
            answer, names = found[key]
            answers.append(answer)
            read += names
    for name in dict.fromkeys(read):  # as if each had been worked out again
        law[name]
    return np.array(answers, np.float64).T


def holding_taxes(law: InForce, calendar: Calendar, years: tuple[Holdings, ...]) -> np.ndarray:
    """[재산세, 종부세][year], in today's won."""
    due: np.ndarray = _by_year(_holding_taxes, law, calendar, years) / calendar.law_prices[: len(years)]
    return due


def _holding_taxes(law: InForce, stretch: _Stretch, year: int) -> tuple[int, int]:
    if not (owned := stretch.as_taxed(law, year)):
        return 0, 0
    return holding.holding_taxes(law, owned, [int(ages[year]) for ages in stretch.calendar.ages.values()])


@kept_a_while
def holding_tax_in(law: InForce, calendar: Calendar, held: Holdings, year: int) -> float:
    """Both taxes in one year, in today's won, to say what a guess about them is worth."""
    due = _holding_taxes(_law_of(law, calendar, year), _Stretch(calendar, held, None), year)
    return sum(due) / calendar.law_prices[year]


def charges(law: InForce, calendar: Calendar, years: tuple[Holdings, ...], home_loans: tuple[float, ...]) -> Charges:
    """`home_loans` is what is owed on the home in each year, in that year's won."""
    found = _by_year(_charges, law, calendar, years, home_loans)
    return Charges(found[:2], found[2:4], found[4])


def _charges(law: InForce, stretch: _Stretch, year: int, home_loan: float) -> tuple[float, ...]:
    held, owned, prices = stretch.held, stretch.as_taxed(law, year), stretch.calendar.law_prices[year]
    homes = [it for it in owned if it.kind == "housing"]
    is_a_guess = [it.kind_guessed for it in held.of_kind("housing")] == [True]
    sole = None if is_a_guess else holding.only_home(law, homes)
    mine = theirs = relief = 0.0
    for it in owned:
        base = holding.tax_base(law, it, sole_home=it is sole)
        mine, theirs = mine + base * it.shares[0], theirs + base * it.shares[1]
        if home_loan and homes == [it]:
            relief = premiums.home_loan_deduction(law, home_loan, it.official, base)
    bases = mine, theirs
    if not homes and held.is_housed:  # only someone with no home of their own is charged on a lease
        mine += health.tenant_tax_base(law, held.lease_deposit * prices, held.monthly_rent * prices)
    whole = mine + theirs and health.property_premium(law, mine + theirs - relief) / prices
    if mine and theirs:
        return *bases, health.property_premium(law, mine) / prices, health.property_premium(law, theirs) / prices, whole
    return *bases, mine and whole, theirs and whole, whole


def rents(law: InForce, calendar: Calendar, years: tuple[Holdings, ...], *earners: tuple[Incomes, ...]) -> Rents:
    """Each of `earners` is by year, in today's won."""
    found = np.zeros((3, 2, len(years)))
    for owner, incomes in enumerate(earners):
        found[:, owner] = _by_year(_rent, law, calendar, years, [owner] * len(years), incomes)
    return Rents(*found)


def _rent(law: InForce, stretch: _Stretch, year: int, owner: int, incomes: Incomes) -> Sequence[float]:
    held, calendar = stretch.held, stretch.calendar
    prices = calendar.law_prices[year]
    other_income, unlisted = (it * prices for it in incomes[:2])
    let = [
        Letting(
            *(12 * it.monthly_rent * prices, it.deposit_fixed, it.official * prices, kind, it.shares[owner]),
            floor_area_m2=it.floor_area_m2,
            registered=it.is_registered(calendar.day(year)) if it.registered else False,
            costs=_costs(it, incomes[2]) * prices,
        )
        for it in held.properties
        if (kind := _let_as(it, held))
    ]
    got = rent.receipts(law, [*let, Letting(unlisted, kind="commercial")])
    if not (got.housing or got.other):
        return 0, 0, 0
    relief = rent.relief_on(law, let) if got.registered else 0
    return [it / prices for it in _declared(law, got, other_income, relief)]


def _costs(held: Held, interest: Interest) -> float:
    """Stated costs hold today's interest, and that part of them follows the loan."""
    at_first, now = next((it[1:] for it in interest if it[0] == held.key), (0, 0))
    if held.costs is None:
        return now
    return held.costs + (now - at_first) * (min(held.costs / at_first, 1) if at_first else 1)


def interest_on_lettings(life: Life, years: int) -> list[Interest]:
    """By year, on the loans that bought what is let. One taken long after a purchase paid for something else."""
    calendar, paid = life.calendar, dict[int, np.ndarray]()
    let = {it.key: it for held in set(life.holdings[:years]) for it in held.properties if it.monthly_rent}
    for debt in life.debts:
        if debt.secured_on is not None and (held := let.get(debt.secured_on)):
            taken_on = debt.taken_on
            if taken_on is None or is_within(_YEARS_TO_BORROW, held.bought(calendar.on), taken_on):
                yearly = (debt.lent * debt.rates)[:years] / calendar.lengths[:years] / calendar.law_prices[:years]
                paid[held.key] = paid.get(held.key, 0) + yearly
    return [tuple((key, float(it[0]), float(it[year])) for key, it in paid.items()) for year in range(years)]


def rent_taxes(
    law: InForce, calendar: Calendar, years: tuple[Holdings, ...], *earners: tuple[Incomes, ...]
) -> np.ndarray:
    """Roughly what rent adds to the household's income tax, by year, to say what a guess about it is worth."""
    found = rents(law, calendar, years, *earners)
    due: np.ndarray = found.tax_apart.sum(axis=0)
    for owner, year in zip(*np.nonzero(found.on_scale), strict=True):
        then, prices = _law_of(law, calendar, year), calendar.law_prices[year]
        added = _added(then, earners[owner][year][0] * prices, found.on_scale[owner, year] * prices)
        due[year] += added * (1 + then["tax.local_share"]) / prices
    return due


def _let_as(held: Held, among: Holdings) -> PropertyType | None:
    if held.kind_guessed and among.of_kind("housing") == [held]:
        return "commercial"
    if held.kind in REAL_ESTATE:
        return held.kind
    return "commercial" if held.monthly_rent else None


def _declared(law: InForce, got: rent.Receipts, other_income: float, relief: float) -> tuple[float, float, float]:
    """A small rent is taxed apart or on the scale, whichever costs less. `relief` is a share of the tax on housing."""
    income, net = rent.rental_income(law, got, other_income), rent.after_costs(law, got)[0]
    apart = rent.tax_apart(law, income)
    if apart and _added(law, other_income + income.on_scale, net) < apart:
        income, apart = rent.RentalIncome(0, income.on_scale + net), 0
    off = apart * relief
    if relief and net and got.housing > law["rent.apart_limit"]:
        off = _added(law, 0, other_income + income.on_scale) * relief * net / (other_income + income.on_scale)
    due = (apart - off) * (1 + law["tax.local_share"])
    return income.on_scale, income.total, due + (off and off * law["rent.rural_share"])


def _added(law: InForce, other_income: float, net: float) -> float:
    """To the income tax on the scale."""
    rules, base = law.rules("tax", tax.TaxRules), other_income - law["tax.basic_deduction"]
    return tax.on_the_scale(rules, base + net) - tax.on_the_scale(rules, base)


def _law_of(law: InForce, calendar: Calendar, year: int) -> InForce:
    return law.in_year(calendar.law_years[year], calendar.inflation)


def _new_home(calendar: Calendar, years: tuple[Holdings, ...], held: Holdings) -> Held | None:
    """The latest, if an older one goes within the years allowed for a move. Otherwise the relief is taken back."""
    homes = sorted(held.of_kind("housing"), key=lambda it: it.bought(calendar.on))
    if len(homes) < 2 or not (since := homes[-1].bought_on):
        return None
    last = max((it for it in range(len(years)) if is_within(_MOVING_YEARS, since, calendar.day(it))), default=0)
    kept = {it.key for it in years[last].properties}
    return homes[-1] if any(it.key not in kept for it in homes[:-1]) else None
