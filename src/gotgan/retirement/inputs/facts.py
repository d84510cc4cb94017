"""What no what-if changes: the calendar, the accounts, and what is owned and owed today."""

import copy
import math
from collections.abc import Iterable, Set
from typing import Any, NamedTuple

import numpy as np
from propcache import cached_property

from gotgan.base.errors import Problem, TooLittleData
from gotgan.base.figures import Source, Unit
from gotgan.base.messages import Catalog, Text
from gotgan.household.model import PENSION_KINDS, Account, AccountKind, Household, Role
from gotgan.household.observed import Observed, observe
from gotgan.household.timeline import debts, holdings
from gotgan.household.timeline.calendar import MAX_YEARS, Calendar
from gotgan.household.timeline.holdings import OFFICIAL_TO_MARKET
from gotgan.household.timeline.life import Life
from gotgan.law import InForce
from gotgan.law.property import REAL_ESTATE
from gotgan.retirement.engine.markets import Mix
from gotgan.retirement.inputs.choices import Choices

_text = Catalog(__file__, "problems.toml")

_DEPOSITS = Mix(0, 0, 1)
_USUAL_MIX = {
    AccountKind.BROKERAGE: Mix(0.8, 0.2, 0),
    AccountKind.ISA: Mix(0.5, 0, 0.5),
    AccountKind.PENSION_SAVINGS: Mix(0.4, 0.4, 0.2),
    AccountKind.IRP: Mix(0.2, 0.2, 0.6),
    AccountKind.DC: Mix(0.2, 0.2, 0.6),
}
_LOAN_WORTH_ASKING = 10_000_000


class Today(NamedTuple):
    """The budget as it stands, a year, by the engine's own reckoning. Pay that is unknown counts as none."""

    income: float = 0  # take-home pay, pensions and rent
    spare: float = 0  # what is left of it to live on and to save
    health_premium: float = 0  # these three are in the recorded spending, and the engine adds them itself
    property_tax: float = 0
    costs: float = 0


UNRECKONED = Today()


class Facts:
    def __init__(self, household: Household, law: InForce) -> None:
        own = household.member(Role.SELF)
        missing = [] if own else ["members"]
        if household.accounts is None or (household.accounts and all(it.balance is None for it in household.accounts)):
            missing.append("accounts")
        self.observed = observe(household)
        if missing or own is None:
            if household.plan.monthly_expense is None and self.observed.living_cost is None:
                missing.append("plan.monthly_expense")
            raise too_little(self.observed, *missing)

        self.household, self.law, self.on = household, law, law.day
        self.today = UNRECKONED  # `projection.bench_for` works it out
        self.trial_pay: dict[Role, float] = {}  # a month, for pay that is not stated, while it does
        self.members = [own, *filter(None, [household.member(Role.SPOUSE)])]
        self.spouse_unknown = not household.spouse_known and len(self.members) == 1
        self.calendar = Calendar(self.on, tuple(member.born(household.as_of) for member in self.members))
        self.ages, self.first_months = self.calendar.ages, self.calendar.first_months
        self.holdings, self.debts = holdings.opening(household, self.calendar)
        self.home = home if (home := self.holdings.home) and home.market else None
        self.premiums_ended = self._premiums_ended()
        seen = self.observed
        self.deficit = max(round(seen.spending.won - seen.income.won), 0) if seen.income and seen.spending else 0
        self.accounts = {place: it for place, it in enumerate(household.accounts or ()) if it.balance}
        self.savings = self._balances(frozenset(AccountKind) - PENSION_KINDS)
        self.pension_accounts, self.dc_accounts = self._balances(PENSION_KINDS), self._balances({AccountKind.DC})
        self.pension_holdings = {it.role: self.held_by(it.role, PENSION_KINDS) for it in self.members}
        self.mix = _mix_of(list(self.accounts.values()))
        self.lives: dict[Any, Life] = {}  # by all that one rests on, since a search meets the same again and again
        self.lives_if_renewed: dict[Any, Life] = {}  # for `if_lapsed`, under which most are the same
        self._calendars: dict[float, Calendar] = {}

    def owner(self, role: Role) -> Role:
        """What belongs to a spouse who is not listed counts as one's own."""
        return role if len(self.members) > 1 else Role.SELF

    def calendar_at(self, inflation: float) -> Calendar:
        if (calendar := self._calendars.get(inflation)) is None:
            calendar = self._calendars[inflation] = self.calendar.at(inflation)
        return calendar

    @cached_property
    def if_lapsed(self) -> "Facts":
        """Today's budget stays as it was reckoned, so that all of a lost relief is a new cost."""
        facts = copy.copy(self)
        facts.law, facts.lives, facts.lives_if_renewed = self.law.law.lapsed.on(self.on), {}, self.lives
        return facts

    def supposing(self, household: Household) -> "Facts":
        """With a fact that no event reads. Today's budget stays as it was reckoned, so all that it changes shows."""
        facts = copy.copy(self)
        facts.household, facts.members = household, [household.member(it.role) or it for it in self.members]
        return facts

    def held_by(self, role: Role, kinds: Set[AccountKind]) -> list[Account]:
        return [it for it in self.accounts.values() if it.kind in kinds and self.owner(it.owner) is role]

    @cached_property
    def account_rows(self) -> list[Source]:
        """The largest first."""
        places = sorted(self.accounts, key=lambda place: -(self.accounts[place].balance or 0))
        return [Source.row("accounts", place) for place in places]

    @property
    def loan_rows(self) -> list[Source]:
        return [it.source for it in self.debts]

    def note_gaps(self, choices: Choices) -> None:
        household = self.household
        for section in ("properties", "loans"):
            if getattr(household, section) is None:
                choices.assume(section, f"no_{section}")
        if unknown := [it.name for it in household.accounts or () if it.balance is None]:
            choices.assume("accounts", "unknown_balances", names=_listed(unknown))
        owned = [(household.properties or ())[it.key] for it in self.holdings.of_kind(*REAL_ESTATE)]
        if household.plan.law and any(it.official_value is None or it.market_value is None for it in owned):
            choices.assume("properties", "official_value", share=(OFFICIAL_TO_MARKET, Unit.RATE))
        if household.plan.law and (untyped := [it.name for it in self.holdings.properties if it.kind_guessed]):
            choices.assume("properties", "taken_as_housing", ask=True, names=_listed(untyped))
        for debt in self.debts:
            self._note_loan(choices, debt)

    def _note_loan(self, choices: Choices, debt: debts.Debt) -> None:
        ((_, place),) = debt.source.rows()
        loan, row = (self.household.loans or ())[place], f"loans[{place}]"
        name, payment = (loan.name, Unit.WORDS), (debt.first_payment, Unit.WON_PER_MONTH)
        security = holdings.security_of(loan, self.holdings)
        if loan.balance is None and not loan.monthly_payment:
            choices.assume(row, "loan_left_out", ask=True, name=name)
        elif security and security.kind == "lease_deposit":
            choices.assume(row, "lease_loan", name=name, rate=(debt.rate, Unit.RATE))
        elif loan.rate is None or not (loan.monthly_payment or loan.maturity) or loan.balance is None:
            years = (math.ceil(debts.years_left(debt, self.calendar)), Unit.YEARS)
            ask, rate = loan.balance is None or loan.balance >= _LOAN_WORTH_ASKING, (debt.rate, Unit.RATE)
            choices.assume(row, "loan_terms", ask=ask, name=name, rate=rate, payment=payment, years=years)
        elif not loan.monthly_payment and not loan.repayment and loan.kind != "overdraft":
            choices.assume(row, "loan_payment", name=name, payment=payment)
        if loan.secured_on and not security:
            choices.assume(f"{row}.secured_on", "no_such_security", ask=True, name=name)
        elif security and not loan.secured_on and len(self.holdings.of_kind(*REAL_ESTATE)) > 1:
            ask = security.kind != "lease_deposit" and security.name not in loan.name
            choices.assume(f"{row}.secured_on", "secured_on", ask=ask, name=name, property=(security.name, Unit.WORDS))

    def _balances(self, kinds: Set[AccountKind]) -> dict[Role, int]:
        return {it.role: sum(held.balance or 0 for held in self.held_by(it.role, kinds)) for it in self.members}

    def _premiums_ended(self) -> np.ndarray:
        """In each year, how much of today's insurance premiums is no longer due."""
        ended = np.zeros(MAX_YEARS)
        for policy in self.household.insurance or ():
            if policy.premium_until and policy.premium_until >= self.household.as_of:
                paying = self.calendar.share_before(self.calendar.months_until(policy.premium_until))
                ended += 12 * (policy.monthly_premium or 0) * (1 - paying)
        return ended


def too_little(seen: Observed, *places: str) -> TooLittleData:
    problems = [Problem(_text(f"missing.{place.split('.')[-1]}"), Text.verbatim(place)) for place in places]
    if seen.why_no_living_cost and "plan.monthly_expense" in places:
        problems.insert(0, Problem(seen.why_no_living_cost, Text.verbatim("cashflow")))
    return TooLittleData(problems)


def usual_mix(account: Account) -> Mix:
    return _USUAL_MIX.get(account.kind, _DEPOSITS)


def _listed(names: Iterable[str]) -> tuple[str, Unit]:
    return ", ".join(names), Unit.WORDS


def _mix_of(accounts: list[Account]) -> Mix:
    total = sum(it.balance or 0 for it in accounts)
    if not total:
        return _DEPOSITS
    stocks, bonds = (
        round(sum(usual_mix(it)[asset] * (it.balance or 0) for it in accounts) / total, 2) for asset in (0, 1)
    )
    return Mix(stocks, bonds, round(1 - stocks - bonds, 2))
