"""Deposits, and the accounts that the tax law favours."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

from gotgan.advice.plans.case import Case, is_for_a_home, won, words
from gotgan.advice.plans.model import Late, Step, WonKind
from gotgan.advice.plans.rules.budget import VERY_COSTLY
from gotgan.advice.plans.rules.work import rent_credit, tax_on_pay
from gotgan.base.figures import Unit
from gotgan.household.model import LIQUID_KINDS, Account, AccountKind
from gotgan.law import savings
from gotgan.retirement.changes import NO_CHANGES, Changes
from gotgan.retirement.engine.markets import RETURNS
from gotgan.retirement.inputs.people import Person
from gotgan.retirement.narration.findings import CHECKING_MONTHS, LEAST_IDLE_WON
from gotgan.retirement.timeline.accounts import LEAST_CREDIT, credit_gained, yearly_tax_credit

_TERM_KINDS = (AccountKind.TIME_DEPOSIT, AccountKind.INSTALLMENT_SAVINGS)
_RENEWAL_NOTICE_MONTHS = 3
_SETTLED_AGE = 50  # under which someone with no home may well be saving for one
_BANK = re.compile(
    r"(?P<kb>국민|^KB)|(?P<shinhan>신한)|(?P<woori>우리은행|^우리 )|(?P<hana>하나은행|^하나 )|(?P<nh>농협은행)"
    r"|(?P<ibk>기업은행|IBK)|(?P<sc>SC제일)|(?P<kakao>카카오뱅크)|(?P<toss>토스뱅크)|(?P<k>케이뱅크)"
)
_EACH_INSURED_APART = re.compile("저축은행|증권|금고|신협")  # a group's other company, or one of many cooperatives


def fill_pension_accounts(case: Case, person: Person) -> Iterator[Step]:
    """Out of what is saved anyway, and never with money that is needed sooner."""
    field, facts = f"{person.prefix}pension_contribution", case.facts
    if not (person.working_years and case.household.plan.law) or facts.deficit or case.plan.borrowed.any():
        return
    if case.fired("FH_LIQUIDITY_SHORTAGE") or _repays_out_of_saving(case):
        return
    saving = min(case.situation["monthly_saving"], case.situation.most_saving or case.situation["monthly_saving"])
    limit, unsettled = case.law["pension_account.credit_limit"], person.age < _SETTLED_AGE and not facts.home
    if unsettled:  # an IRP cannot be drawn on in part
        saving, limit = saving / 2, case.law["pension_account.savings_credit_limit"]
    spare = saving - sum(it.contribution for it in case.people)
    most = int(min(person.contribution + spare, limit // 12)) // 10_000 * 10_000
    credit = credit_gained(case.law, person, most)
    if on_rent := rent_credit(case, person):  # which comes out of the same tax, and locks nothing away
        taken = on_rent + yearly_tax_credit(case.law, person, person.contribution)
        credit = min(credit, tax_on_pay(case, person) - taken)
    if credit < LEAST_CREDIT:
        return
    # No more is locked away than the tax owed can reward.
    monthly = next(it for it in range(most % 50_000, most + 1, 50_000) if credit_gained(case.law, person, it) >= credit)
    holds_one = facts.pension_accounts[person.role] > facts.dc_accounts[person.role]
    yield case.step(
        "FILL_PENSION_ACCOUNTS",
        person,
        of=case.on.year,
        variant="unsettled" if unsettled else "of_age" if person.age >= case.law["pension_account.access_age"] else "",
        due=date(case.on.year, 12, 31),
        late=Late.FORFEIT,
        won=credit,
        to_check=holds_one and case.situation.choices.stated(field) is None,
        changes=Changes.model_validate({field: monthly}),
        values={"monthly": won(monthly), "yearly": won(12 * monthly)},
        law=tuple(
            f"pension_account.{it}" for it in ("credit_limit", "savings_credit_limit", "holding_years", "access_age")
        ),
    )


def _repays_out_of_saving(case: Case) -> bool:
    return any(it.rate >= VERY_COSTLY and it.owed[1] for it in case.life.debts)


def order_withdrawals(case: Case, person: Person) -> Iterator[Step]:
    retires = case.birthday(person, max(person.retirement_age, case.law["pension_account.access_age"]))
    near = retires <= case.on or not person.earns or case.is_near(retires)
    if person is case.own and near and case.situation.has_pension_accounts and not case.household.plan.withdrawal_order:
        for order in ("pension_steadily", "pension_first"):
            yield case.step(
                "ORDER_WITHDRAWALS",
                variant=order,
                opens=retires if person.earns else None,
                won_kind=WonKind.A_MONTH,
                changes=NO_CHANGES.plus(withdrawal_order=order),
                law=("tax.private_pension_threshold", "pension_account.rate_by_age"),
            )


def _by_bank(case: Case) -> dict[tuple[str, str], dict[str, Account]]:
    """Each owner's insured accounts, by the bank in their names. One that names none is under its own row."""
    found: dict[tuple[str, str], dict[str, Account]] = {}
    for row, it in case.accounts(LIQUID_KINDS).items():
        if "우체국" not in it.name and not is_for_a_home(it):  # the state stands behind these, with no limit
            named = None if _EACH_INSURED_APART.search(it.name) else _BANK.search(it.name)
            found.setdefault((it.owner, (named.lastgroup or "") if named else row), {})[row] = it
    return found


def _uninsured(case: Case, accounts: dict[str, Account]) -> float:
    return savings.uninsured(case.law, sum(it.balance or 0 for it in accounts.values()))


def _over_the_limit(case: Case) -> list[dict[str, Account]]:
    return [it for it in _by_bank(case).values() if _uninsured(case, it)]


def spread_deposits(case: Case) -> Iterator[Step]:
    """Accounts that name no bank may all be at one, so they are asked about, with no figure."""
    groups, banks = _over_the_limit(case), _by_bank(case).items()
    uninsured = sum(_uninsured(case, it) for it in groups)
    if not groups:
        unnamed = (
            {bank: held[bank] for (owner, bank), held in banks if owner == person.role and bank in held}
            for person in case.people
        )
        groups = [it for it in unnamed if _uninsured(case, it)]
    if held := {row: it for group in groups for row, it in group.items()}:
        maturities = [it.maturity for it in held.values() if it.maturity]
        yield case.step(
            "SPREAD_DEPOSITS",
            opens=min(maturities) if len(maturities) == len(held) else None,
            won=uninsured or None,
            won_kind=WonKind.AT_RISK,
            to_check=True,
            values={"names": words(*(it.name for it in held.values()))},
            law=("savings.insured_deposit",),
            rows=tuple(held),
        )


def renew_deposits(case: Case) -> Iterator[Step]:
    """Those that the actions spend, or that `spread_deposits` moves, need no renewing."""
    rate, spare = RETURNS.deposits, case.spare_cash(0)
    moved = {row for group in _over_the_limit(case) for row in group}
    for row, it in case.accounts(_TERM_KINDS).items():
        balance = it.balance or 0
        matures = it.maturity and (it.maturity < case.on or case.is_near(it.maturity, _RENEWAL_NOTICE_MONTHS))
        if it.maturity and matures and balance <= spare and row not in moved:
            yield case.step(
                "RENEW_DEPOSIT",
                of=f"{it.name}{it.maturity}",
                variant="matured" if it.maturity < case.on else "",
                opens=it.maturity,
                won=balance * rate / 12,
                won_kind=WonKind.A_MONTH,
                values={"name": words(it.name), "amount": won(balance), "rate": (rate, Unit.RATE)},
                rows=(row,),
            )
    idle = {row: it for row, it in case.accounts([AccountKind.CHECKING]).items() if (it.rate or 0) < rate / 2}
    kept = case.spent_this_year + CHECKING_MONTHS * case.monthly_outgoings
    excess = sum(it.balance or 0 for it in idle.values()) - kept
    if excess >= 2 * LEAST_IDLE_WON and not any(it.earns and it.self_employed for it in case.people):
        yield case.step(
            "MOVE_IDLE_CASH",
            won=excess * rate / 12,
            won_kind=WonKind.A_MONTH,
            values={"amount": won(excess), "rate": (rate, Unit.RATE), "months": (CHECKING_MONTHS, Unit.MONTHS)},
            law=("savings.insured_deposit",),
            rows=tuple(idle),
        )


def roll_over_isa(case: Case) -> Iterator[Step]:
    days, (share, most) = case.law["savings_terms.isa_rollover_days"], case.law["pension_account.isa_rollover"]
    for row, it in case.accounts([AccountKind.ISA]).items():
        owner = next(person for person in case.people if person.role is case.facts.owner(it.owner))
        if it.maturity and owner.earns and owner.gross and case.is_near(due := it.maturity + timedelta(days=days), 14):
            rate = savings.credit_rate(case.law, 12 * owner.gross, wages=not owner.self_employed)
            room = min((it.balance or 0) * share, most)
            yield case.step(
                "ROLL_OVER_ISA",
                owner,
                of=due.year,
                opens=it.maturity,
                due=due,
                late=Late.FORFEIT,
                won=min(room * rate * (1 + case.law["tax.local_share"]), tax_on_pay(case, owner)),
                to_check=True,
                values={"name": words(it.name), "amount": won(room / share)},
                law=("savings_terms.isa_rollover_days", "pension_account.isa_rollover", "pension_account.access_age"),
                rows=(row,),
            )


def start_the_clocks(case: Case) -> Iterator[Step]:
    """One runs from opening an account, and the other only in years with a withdrawal."""
    access_age, years = case.law["pension_account.access_age"], case.law["pension_account.holding_years"]
    for person in case.people:
        held = case.facts.pension_holdings[person.role]
        if person.earns and not (held or person.contribution or person.severance):
            if case.is_near(due := case.birthday(person, access_age - years)):
                law = ("pension_account.access_age", "pension_account.holding_years")
                yield case.step("OPEN_PENSION_ACCOUNT", person, due=due, law=law)
        elif not person.earns and person.age >= access_age and not case.plan.changes.withdrawal_order:
            deferred = [it.name for it in held if it.kind is not AccountKind.PENSION_SAVINGS]
            if deferred and not case.household.plan.withdrawal_order:
                yield case.step(
                    "DRAW_SEVERANCE_YEARLY",
                    person,
                    of=case.on.year,
                    due=date(case.on.year, 12, 31),
                    late=Late.DEARER,
                    to_check=True,
                    values={"names": words(*deferred)},
                    law=("pension_account.severance_tax_share",),
                )


def open_tax_free_savings(case: Case) -> Iterator[Step]:
    path, closes = case.plan.steady, date(*case.law["deadlines.tax_free_savings_until"])
    held = min(case.spare_cash(CHECKING_MONTHS), case.law["savings_terms.tax_free_limit"])
    saved = held * RETURNS.deposits * case.law.floats["tax.financial_rate"] * (1 + case.law.floats["tax.local_share"])
    for person in case.people:
        opens = case.birthday(person, case.law["savings_terms.tax_free_age"])
        year = min(person.year_at(case.law["savings_terms.tax_free_age"]), len(path) - 1)
        if max(opens, case.on) <= closes and path["basic_pension"][year] > 0 and saved >= LEAST_CREDIT / 2:
            yield case.step(
                "OPEN_TAX_FREE_SAVINGS",
                person,
                opens=opens,
                due=closes,
                late=Late.FORFEIT,
                won=saved,
                to_check=True,
                values={"amount": won(held), "rate": (RETURNS.deposits, Unit.RATE)},
                law=("savings_terms.tax_free_limit", "deadlines.tax_free_savings_until"),
            )
            return
