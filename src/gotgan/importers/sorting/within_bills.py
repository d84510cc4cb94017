"""A bank shows a card's bill as one sum, which may hold a loan's payment, another card's purchases or a one-off."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from statistics import median
from typing import NamedTuple

from gotgan.base.precomputed import regex
from gotgan.household.ledger import SPENDING, Basis, Purpose
from gotgan.household.model import Role
from gotgan.importers.merging.precedence import date_of
from gotgan.importers.reading import Entry, Fields, Kind, Period, Reading
from gotgan.importers.rules import kind_by_name
from gotgan.importers.sorting.bills import Bill, spread
from gotgan.importers.sorting.one_offs import HABIT, LARGE_PURCHASE, least_one_off
from gotgan.importers.sorting.patterns import settle
from gotgan.importers.sorting.unlisted import find_unlisted

OF_A_CARD = regex("카드|현금서비스|리볼빙")
CASH_ADVANCE = regex("현금서비스|단기")
_SOONEST_DUE = timedelta(13)  # a bill is drawn up about two weeks before it is paid
_ADVANCE_DUE, _LONGEST_LOAN = timedelta(62), timedelta(5 * 365)
_WITH_INTEREST = 1.2  # a year at the legal ceiling


class _Debt(NamedTuple):
    issuer: str | None
    owner: Role
    since: date | None
    row: Entry | None = None  # that paid it out; None for one that a source lists

    def may_be_in(self, bill: Bill) -> bool:
        same_card = self.issuer == bill.issuer if self.issuer and bill.issuer else self.owner is bill.owner
        return same_card and (not self.since or _SOONEST_DUE <= bill.row.day - self.since <= _LONGEST_LOAN)


def look_within(paid: Sequence[Bill], readings: Sequence[Reading]) -> None:
    """Fills in what each bill holds besides ordinary purchases."""
    if not paid:
        return
    debts, shown = list(_debts(readings)), _repayments_shown(readings)
    hiding = [it for it in paid if not shown & {(it.issuer, it.paid_in), (None, it.paid_in)}]
    debts = [it for it in debts if not _repaid_in_one(it, hiding)]
    hiding = [bill for bill in hiding if any(it.may_be_in(bill) for it in debts)]
    for issuer in sorted({it.issuer for it in hiding}, key=str):
        theirs = [it for it in hiding if it.issuer == issuer]
        owed = [debt for debt in debts if any(map(debt.may_be_in, theirs))]
        _beyond_purchases([it for it in theirs if it.purchases is not None], owed)
        _of_unknown_size([it for it in theirs if it.is_spending], owed, readings)
    _one_offs([it for it in paid if it.is_spending], readings)
    find_unlisted(paid, readings)
    for bill in paid:
        living = bill.unexplained if bill.once else bill.unlisted
        parts = ((Purpose.DEBT_SERVICE, -bill.repays), (Purpose.LIVING, -living))
        bill.row.parts = tuple(part for part in parts if part[1])


def _debts(readings: Sequence[Reading]) -> Iterator[_Debt]:
    paid_out = list(_paid_out(readings))
    yield from paid_out
    for reading in readings:
        for loan in _card_loans(reading):
            issuer, taken = kind_by_name("card_issuers", loan.get("name") or ""), loan.get("taken_on")
            seen = [it for it in paid_out if it.owner is reading.owner and (not issuer or it.issuer in (None, issuer))]
            if not seen or _borrowed(seen) < (loan.get("balance") or 0):
                yield _Debt(issuer, reading.owner, taken and date.fromisoformat(str(taken)))


def _paid_out(readings: Sequence[Reading]) -> Iterator[_Debt]:
    for reading in readings:
        for row in reading.entries:
            is_borrowed = row.purpose is Purpose.BORROWED or (row.basis is Basis.LOAN and row.amount > 0)
            if is_borrowed and (reading.kind is Kind.CARD or OF_A_CARD.search(row.category + row.description)):
                named = row.account if row.amount < 0 else row.description
                yield _Debt(kind_by_name("card_issuers", named), reading.owner, row.day, row)


def _card_loans(reading: Reading) -> list[Fields]:
    return [it for it in reading.facts.get("loans") or () if it.get("kind") == "card" and it.get("balance") != 0]


def _repayments_shown(readings: Sequence[Reading]) -> set[tuple[str | None, Period]]:
    """By issuer, the months in which a row of its own repays a card loan: in an itemised bill, or from the bank."""
    shown = set()
    for reading in readings:
        for row in (it for it in reading.entries if it.counts_as is Purpose.DEBT_SERVICE):
            month = Period.month_of(row.day)
            if reading.kind is Kind.CARD:  # dated before the bill that it is in
                issuer = kind_by_name("card_issuers", row.account)
                shown |= {(issuer, month), (issuer, Period.month_of(month.last + timedelta(1)))}
            elif OF_A_CARD.search(row.category + row.description):
                shown.add((kind_by_name("card_issuers", row.description), month))
    return shown


def _repaid_in_one(debt: _Debt, candidates: Sequence[Bill]) -> bool:
    """A cash advance falls due whole. Beside a list of purchases, the bill's excess tells it like any other loan."""
    if not debt.row or not CASH_ADVANCE.search(debt.row.category + debt.row.description):
        return False
    taken, amount = debt.row.day, abs(debt.row.amount)
    due = [it for it in candidates if debt.may_be_in(it) and it.row.day - taken <= _ADVANCE_DUE]
    due = [it for it in due if it.is_spending and it.unexplained >= amount]
    if due:
        max(due, key=lambda it: (it.unexplained, it.row.day)).repays += amount
    return bool(due)


def _excess(some: Sequence[Bill]) -> dict[Bill, int]:
    """What each asks beyond the listed purchases. Only their sum tells, since a card's cycle is not the calendar's."""
    billed: Counter[Period] = Counter()
    for bill in some:
        billed[bill.paid_in] += bill.unexplained
    # A month's bill may be paid in parts, and the purchases are the whole month's.
    return {it: it.unexplained - (it.purchases or 0) * it.unexplained // (billed[it.paid_in] or 1) for it in some}


def _beyond_purchases(some: Sequence[Bill], debts: Sequence[_Debt]) -> None:
    excess = _excess(some)
    total = sum(excess.values())
    if all(it.row for it in debts):
        total = min(total, round(_WITH_INTEREST * _borrowed(debts)))
    for bill, share in spread(total, excess):
        bill.repays += share


def _of_unknown_size(some: Sequence[Bill], debts: Sequence[_Debt], readings: Sequence[Reading]) -> None:
    """If a later list of loans has none from a card, the whole of it was in these bills. Else the person must say."""
    taken = max((it.row.day if it.row else date.max for it in debts), default=date.max)
    lists = (it for it in readings if it.facts.get("loans") is not None and it.kind is not Kind.BANK)
    later = [it for it in lists if date_of(it) > taken and it.owner is debts[0].owner]
    if later and not any(loan.get("kind") == "card" for it in later for loan in it.facts["loans"]):
        gone_by = min(map(date_of, later))
        repaying = {it: it.unexplained for it in some if it.row.day <= gone_by}
        for bill, share in spread(min(_borrowed(debts), sum(repaying.values())), repaying):
            bill.repays += share
    else:
        for bill in some:
            bill.holds_a_loan = True


def _borrowed(debts: Sequence[_Debt]) -> int:
    """The card's list and the bank's may both show one sum."""
    return sum(amount for _, amount in {(it.row.day, abs(it.row.amount)) for it in debts if it.row})


def _one_offs(counted: Sequence[Bill], readings: Sequence[Reading]) -> None:
    """A bill that passes its card's usual one by a one-off's worth counts as the usual one."""
    if not any(it.unexplained >= LARGE_PURCHASE for it in counted):
        return
    least = least_one_off([it for reading in readings for it in reading.entries if it.counts_as in SPENDING])
    by_card: defaultdict[object, list[Bill]] = defaultdict(list)
    for bill in counted:
        by_card[bill.issuer, bill.owner].append(bill)
    for theirs in by_card.values():
        amounts = [it.unexplained for it in theirs]
        usual = round(median(amounts if len(amounts) > 2 else [min(amounts) * (len(amounts) - 1)]))
        large = [it for it in theirs if it.unexplained - usual >= least]
        for bill in large if len(large) < HABIT else ():
            bill.once = bill.unexplained - usual
            settle([bill.row], Purpose.TRANSFER, Basis.ONCE)
