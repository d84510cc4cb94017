"""Property and leases. A property keeps its identity and its history of use, since the tax on its sale needs both."""

import re
from collections.abc import Iterator
from datetime import date
from typing import Literal, NamedTuple

from gotgan.base.figures import Source
from gotgan.household.model import Household, Loan, Property, Role
from gotgan.household.timeline import debts
from gotgan.household.timeline.calendar import Calendar
from gotgan.household.timeline.debts import Debt
from gotgan.law.property import REAL_ESTATE, whole_years

OFFICIAL_TO_MARKET = 0.69  # 공시가격 현실화율 of apartments
USUAL_YEARS_HELD = 10
_LEASE_LOAN = re.compile("전세|전월세|임차|보증금|버팀목|jeonse", re.IGNORECASE)

Kind = Literal["housing", "land", "commercial", "lease_deposit", "vehicle", "other"]


class Held(NamedTuple):
    """Values are in today's won and keep up with prices, unless named `_fixed`."""

    key: int  # its row in the household; negative for one that an event adds
    name: str
    kind: Kind
    shares: tuple[float, float]  # one's own and the spouse's
    market: float
    official: float
    bought_on: date | None = None
    cost_fixed: float | None = None  # the price paid
    expenses_fixed: float = 0  # of buying it
    monthly_rent: float = 0
    deposit_fixed: float = 0  # a tenant's
    lived_in: bool = False
    years_lived_in: float = 0  # up to today, or to its purchase
    regulated: bool | None = None
    pledged: bool = False  # to 주택연금
    kind_guessed: bool = False  # so it counts against another home's reliefs, but earns none of its own

    def bought(self, today: date) -> date:
        return self.bought_on or date(today.year - USUAL_YEARS_HELD, 1, 1)


class Holdings(NamedTuple):
    """What the household has in one year."""

    properties: tuple[Held, ...]
    monthly_rent: float  # that it pays

    def of_kind(self, *kinds: str) -> list[Held]:
        return [it for it in self.properties if it.kind in kinds]

    @property
    def home(self) -> Held | None:
        return next((it for it in self.properties if it.lived_in), None)

    @property
    def lease_deposit(self) -> float:
        return sum(it.market for it in self.of_kind("lease_deposit"))

    @property
    def is_housed(self) -> bool:
        return bool(self.home or self.lease_deposit or self.monthly_rent)


def shares_of(who: str) -> tuple[float, float]:
    return (1, 0) if who == Role.SELF else (0, 1)


def opening(household: Household, calendar: Calendar) -> tuple[Holdings, tuple[Debt, ...]]:
    rows = list(enumerate(household.properties or ()))
    homes = [place for place, it in rows if it.kind == "home"]
    home = max(homes, key=lambda place: _market_value(rows[place][1]), default=None)
    held = tuple(_held(place, it, calendar, lived_in=place == home) for place, it in rows)
    holdings = Holdings(held, household.monthly_rent or 0)
    return holdings, tuple(_debts(household, holdings, calendar))


def _market_value(row: Property) -> float:
    share = OFFICIAL_TO_MARKET if row.kind in ("home", "real_estate") else 1
    return row.market_value or round((row.official_value or 0) / share)


def _held(place: int, row: Property, calendar: Calendar, *, lived_in: bool) -> Held:
    kind: Kind = (row.type or "housing") if row.kind in ("home", "real_estate") else row.kind
    market, couple = _market_value(row), len(calendar.births) > 1
    held = Held(
        key=place,
        name=row.name,
        kind=kind,
        shares=(0.5, 0.5) if row.joint and couple else shares_of(row.owner if couple else Role.SELF),
        market=market,
        official=row.official_value or market * (OFFICIAL_TO_MARKET if kind in REAL_ESTATE else 1),
        bought_on=row.bought_on,
        cost_fixed=row.purchase_price,
        monthly_rent=row.monthly_rent_income or 0,
        deposit_fixed=row.tenant_deposit or 0,
        lived_in=lived_in,
        regulated=row.regulated,
        kind_guessed=row.kind == "real_estate" and not row.type,
    )
    ever_since = max(whole_years(held.bought(calendar.on), calendar.on), 0) * lived_in
    return held._replace(years_lived_in=ever_since if row.years_lived_in is None else row.years_lived_in)


def _debts(household: Household, holdings: Holdings, calendar: Calendar) -> Iterator[Debt]:
    for place, loan in enumerate(household.loans or ()):
        if loan.balance != 0:
            security = security_of(loan, holdings)
            key, renewed = (security.key, security.kind == "lease_deposit") if security else (None, False)
            yield debts.standing(loan, Source.row("loans", place), calendar, key, renewed=renewed)


def security_of(loan: Loan, holdings: Holdings) -> Held | None:
    """The one named, or else the deposit for a 전세 loan and the home for a mortgage."""
    if loan.secured_on:
        return next((it for it in holdings.properties if it.name == loan.secured_on), None)
    if _LEASE_LOAN.search(loan.name) and (deposits := holdings.of_kind("lease_deposit")):
        return max(deposits, key=lambda it: it.market)
    if loan.kind != "mortgage":
        return None
    owned = holdings.of_kind(*REAL_ESTATE)
    return next((it for it in owned if it.name in loan.name), holdings.home or next(iter(owned), None))
