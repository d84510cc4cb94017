"""What no what-if changes: the calendar, the accounts, the property and the loans."""

from collections.abc import Set
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np
from dateutil.relativedelta import relativedelta

from gotgan.base.errors import Problem, TooLittleData
from gotgan.base.figures import Source, Unit
from gotgan.base.messages import Catalog, Text
from gotgan.household.model import PENSION_KINDS, Account, AccountKind, Household, Member, Role, age_on
from gotgan.household.observed import observe
from gotgan.law import InForce
from gotgan.retirement.engine.markets import Mix
from gotgan.retirement.inputs.choices import Choices
from gotgan.retirement.inputs.loans import LoanSchedule, at_yearly_rates, months_until

_text = Catalog(__file__, "problems.toml")

MAX_YEARS = 122
HOUSING = ("home", "real_estate")
OFFICIAL_TO_MARKET = 0.69  # 공시가격 현실화율 of apartments
_DEPOSITS = Mix(0, 0, 1)
_USUAL_MIX = {
    AccountKind.BROKERAGE: Mix(0.8, 0.2, 0),
    AccountKind.ISA: Mix(0.5, 0, 0.5),
    AccountKind.PENSION_SAVINGS: Mix(0.4, 0.4, 0.2),
    AccountKind.IRP: Mix(0.2, 0.2, 0.6),
    AccountKind.DC: Mix(0.2, 0.2, 0.6),
}


@dataclass(frozen=True, slots=True)
class Estate:
    position: int
    kind: str
    owner: Role
    market: int
    official: float
    monthly_rent: int


class Facts:
    def __init__(self, household: Household, law: InForce, health_premium_spent: int = 0) -> None:
        """`health_premium_spent` is the part of a month's recorded spending that is 건강보험."""
        own = household.member(Role.SELF)
        missing = [] if own else ["members"]
        if household.accounts is None or (household.accounts and all(it.balance is None for it in household.accounts)):
            missing.append("accounts")
        self.observed = observe(household)
        if missing or own is None:
            if household.plan.monthly_expense is None and self.observed.living_cost is None:
                missing.append("plan.monthly_expense")
            raise too_little(*missing)

        self.household, self.law, self.on = household, law, law.day
        self.health_premium_spent = health_premium_spent
        self.members = [own, *filter(None, [household.member(Role.SPOUSE)])]
        self.spouse_unknown = not household.spouse_known and len(self.members) == 1
        born = own.born(household.as_of)
        next_birthday = born + relativedelta(years=age_on(born, self.on) + 1)
        self.first_months = min(max(round((next_birthday - self.on).days / 365.25 * 12), 1), 12)
        self.ages = {member.role: self._ages(member, next_birthday) for member in self.members}
        year_starts = np.concatenate([[0], self.first_months + 12 * np.arange(MAX_YEARS - 1)])
        self.loans = LoanSchedule(household.loans or (), self.on, year_starts)
        self.premiums_ended = self._premiums_ended(year_starts)
        seen = self.observed
        self.deficit = max(round(seen.spending.won - seen.income.won), 0) if seen.income and seen.spending else 0
        self.estates = [
            Estate(
                position,
                it.kind,
                self.owner(it.owner),
                it.market_value or round((it.official_value or 0) / OFFICIAL_TO_MARKET),
                it.official_value or (it.market_value or 0) * (OFFICIAL_TO_MARKET if it.kind in HOUSING else 1),
                it.monthly_rent_income or 0,
            )
            for position, it in enumerate(household.properties or ())
        ]
        homes = [it for it in self.estates if it.kind == "home" and it.market]
        self.home = max(homes, key=lambda it: it.market, default=None)
        self.rents = {role: sum(it.monthly_rent for it in self.estates if it.owner is role) for role in self.ages}
        self.accounts = {place: it for place, it in enumerate(household.accounts or ()) if it.balance}
        self.savings = self._balances(frozenset(AccountKind) - PENSION_KINDS)
        self.pension_accounts, self.dc_accounts = self._balances(PENSION_KINDS), self._balances({AccountKind.DC})
        self.pension_holdings = {role: self._held_by(role, PENSION_KINDS) for role in self.ages}
        self.isa = sum(self._balances({AccountKind.ISA}).values())
        self.mix = _mix_of(list(self.accounts.values()))

    def owner(self, role: Role) -> Role:
        """What belongs to a spouse who is not listed counts as one's own."""
        return role if self.household.member(role) else Role.SELF

    @cached_property
    def account_rows(self) -> list[Source]:
        """The largest first."""
        places = sorted(self.accounts, key=lambda place: -(self.accounts[place].balance or 0))
        return [Source.row("accounts", place) for place in places]

    def note_gaps(self, choices: Choices) -> None:
        household = self.household
        for section in ("properties", "loans"):
            if getattr(household, section) is None:
                choices.assume(section, f"no_{section}")
        if unknown := [it.name for it in household.accounts or () if it.balance is None]:
            choices.assume("accounts", "unknown_balances", names=(", ".join(unknown), Unit.WORDS))
        housing = [it for it in household.properties or () if it.kind in HOUSING]
        if household.plan.law and any(it.official_value is None or it.market_value is None for it in housing):
            choices.assume("properties", "official_value", share=(OFFICIAL_TO_MARKET, Unit.RATE))
        self.loans.note_gaps(choices)

    def _ages(self, member: Member, next_birthday: date) -> np.ndarray:
        """Today's age, and then the age in the middle of each later year of the plan."""
        born = member.born(self.household.as_of)
        ages = age_on(born, next_birthday + relativedelta(months=6)) - 1 + np.arange(MAX_YEARS)
        ages[0] = age_on(born, self.on)
        return ages

    def _held_by(self, role: Role, kinds: Set[AccountKind]) -> list[Account]:
        return [it for it in self.accounts.values() if it.kind in kinds and self.owner(it.owner) is role]

    def _balances(self, kinds: Set[AccountKind]) -> dict[Role, int]:
        return {role: sum(it.balance or 0 for it in self._held_by(role, kinds)) for role in self.ages}

    def _premiums_ended(self, year_starts: np.ndarray) -> np.ndarray:
        """In each year, how much of today's insurance premiums is no longer due."""
        ended = np.zeros(year_starts[-1] + 12)
        for policy in self.household.insurance or ():
            if policy.premium_until and policy.premium_until >= self.household.as_of:
                ended[max(months_until(policy.premium_until, self.on), 0) :] += policy.monthly_premium or 0
        return at_yearly_rates(ended, year_starts)


def too_little(*places: str) -> TooLittleData:
    return TooLittleData(Problem(_text(f"missing.{place.split('.')[-1]}"), Text.verbatim(place)) for place in places)


def _mix_of(accounts: list[Account]) -> Mix:
    total = sum(it.balance or 0 for it in accounts)
    if not total:
        return _DEPOSITS
    stocks, bonds = (
        round(sum(_USUAL_MIX.get(it.kind, _DEPOSITS)[asset] * (it.balance or 0) for it in accounts) / total, 2)
        for asset in (0, 1)
    )
    return Mix(stocks, bonds, round(1 - stocks - bonds, 2))
