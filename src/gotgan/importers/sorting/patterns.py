"""Sorts what words could not, by who paid, how often and how much. Each step sees only what the last one left."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from statistics import median

from gotgan.base.precomputed import regex
from gotgan.household.ledger import OPEN, SPENDING, Basis, Purpose
from gotgan.importers.cells import squeezed
from gotgan.importers.reading import Entry
from gotgan.importers.rules import names_a_lender
from gotgan.importers.sorting.parties import LUMP_SUM, Parties, claims_saving, is_nameless

_A_COMPANY = regex(r"\(주\)|\(유\)|\(재\)|\(사\)|주식회사|법인|공단|공사|재단|[시군구도]청|교육청|학교|병원")
_SETTLES_TAKINGS = regex(
    r"카드|정산|매출|페이|배민|우아한|요기요|쿠팡|스토어|^(?:kb|nh|bc|sh|shc|삼성|현대|롯데|하나|우리?|신한|국민|비씨|농협)\W*(?:\d|\[number)"
)
_A_CARD_ISSUER = regex("카드$")
_DIRECT_DEBIT = regex("cms|자동납부|펌뱅킹|fbs|센터컷")
_LEAST_PAY, _LEAST_LOAN, _LEAST_ROUND_TRIP = 100_000, 300_000, 1_000_000
_SMALL, _SMALL_SHARE = 100_000, 0.01
_ROUND_TRIP_DAYS = 31
_LIKE_A_BONUS = 6  # times the usual payment, at most


@dataclass
class Party:
    """Its rows that are still open, oldest first."""

    ins: list[Entry] = field(default_factory=list)
    outs: list[Entry] = field(default_factory=list)
    spent: list[Entry] = field(default_factory=list)  # sorted by their words
    earned: list[Entry] = field(default_factory=list)  # likewise

    @property
    def words(self) -> set[str]:
        return {it.description for it in (*self.ins, *self.outs)}

    def forget_settled(self) -> None:
        self.ins, self.outs = ([it for it in rows if it.basis in OPEN] for rows in (self.ins, self.outs))


def settle(rows: Iterable[Entry], purpose: Purpose, basis: Basis) -> None:
    for row in rows:
        row.counts_as, row.basis = purpose, basis


def sort_by_pattern(rows: Sequence[Entry], parties: Parties) -> None:
    """`rows` are all those of banks and 가계부s."""
    by_party: defaultdict[str, Party] = defaultdict(Party)
    open_rows = sorted((it for it in rows if it.basis in OPEN and it.amount), key=_in_time)
    nameless = {text: is_nameless(text) for text in {it.description for it in open_rows}}
    for row in open_rows:
        # Rows with no name are one party's only if the amount says so.
        party = by_party[str(row.amount) if nameless[row.description] else parties.of(row)]
        (party.ins if row.amount > 0 else party.outs).append(row)
    spent = 0
    for row in rows:
        spent -= row.amount if row.amount < 0 and row.counts_as in SPENDING else 0
        if row.basis is Basis.WORDS and (known := by_party.get(parties.of(row))):
            if row.amount < 0 and row.counts_as in SPENDING:
                known.spent.append(row)
            elif row.amount > 0 and row.counts_as is Purpose.INCOME:
                known.earned.append(row)
    for party in by_party.values():
        for step in (_loan, _round_trip, _refunds, _income, _bills):
            if party.ins or party.outs:
                step(party)
                party.forget_settled()
        if party.outs and _total(party.outs) <= _SMALL_SHARE * spent and all(-it.amount <= _SMALL for it in party.outs):
            settle((it for it in party.outs if not claims_saving(it)), Purpose.LIVING, Basis.SMALL)
    _back_under_another_name([it for it in open_rows if it.basis in OPEN])
    for row in (it for it in open_rows if it.basis in OPEN):
        if claims_saving(row) and row.amount < 0:
            settle([row], Purpose.SAVING, Basis.HELD)
        elif abs(row.amount) >= LUMP_SUM or (row.amount > 0 and names_a_lender(row.description)):
            settle([row], Purpose.TRANSFER, Basis.HELD)


def _in_time(row: Entry) -> tuple[object, ...]:
    return row.moment(), row.amount, row.description, row.account, row.row


def _total(rows: Iterable[Entry]) -> int:
    return sum(abs(it.amount) for it in rows)


def _month(day: date) -> int:
    return day.year * 12 + day.month


def is_monthly(rows: Sequence[Entry], months: int) -> bool:
    """In at least so many months, with few gaps and about once in each."""
    paid = {_month(it.day) for it in rows}
    return len(paid) >= months and 3 * len(paid) >= 2 * (max(paid) - min(paid) + 1) and len(rows) <= 3 * len(paid)


def _is_level(amounts: Sequence[int], within: float) -> bool:
    usual = median(amounts)
    return 5 * sum(abs(amount - usual) <= within * abs(usual) for amount in amounts) >= 3 * len(amounts)


def _is_debited(rows: Sequence[Entry]) -> bool:
    return all(_DIRECT_DEBIT.search(squeezed(it.category + it.description)) for it in rows)


def _loan(party: Party) -> None:
    """A large sum followed by level payments. A lender's name or its direct debit needs less proof."""
    names = party.words
    lender = any(map(names_a_lender, names))
    takes_deposits = any("저축" in name for name in names)
    sums = [it for it in party.ins if it.amount >= _LEAST_LOAN]
    later = [it for it in party.outs if sums and it.day > sums[0].day]
    repaid = [*later, *(it for it in party.spent if it.counts_as is Purpose.DEBT_SERVICE)]
    payments = [-it.amount for it in repaid]
    # What one saved comes back after the payments, not before them.
    saved_first = bool(sums) and 2 * _total(it for it in party.outs if it.day <= sums[0].day) >= sums[0].amount
    if payments and sums and not saved_first and 3 * median(payments) <= max(it.amount for it in sums):
        level = is_monthly(repaid, 2) and _is_level(payments, 0.15) and len(sums) < len(repaid)
        if lender or level or not later:
            settle(sums, Purpose.TRANSFER, Basis.LOAN)
            settle(party.outs, Purpose.DEBT_SERVICE, Basis.LOAN)
            return
    if party.ins and is_monthly(party.ins, 3) and not party.outs:
        return  # its employee, or its depositor's interest
    if lender and not takes_deposits:
        settle(sums, Purpose.TRANSFER, Basis.LOAN)
    elif lender and party.outs and not saved_first:
        # Instalment savings are round sums, and a loan's payments seldom are.
        uneven = is_monthly(party.outs, 2) and all(it.amount % 1_000 for it in party.outs)
        if uneven or _is_debited(party.outs):
            settle(party.outs, Purpose.DEBT_SERVICE, Basis.LOAN)
    elif len(party.ins) < 3 and all(_A_CARD_ISSUER.search(squeezed(name)) for name in names):
        settle((it for it in sums if not it.amount % _LEAST_PAY), Purpose.TRANSFER, Basis.LOAN)


def _round_trip(party: Party) -> None:
    """About as much came back as went out, or single sums came back whole."""
    if not (party.ins and party.outs):
        return
    came, went = _total(party.ins), _total(party.outs)
    first, then = sorted((party.ins, party.outs), key=lambda rows: rows[0].moment())
    before = [it for it in first if it.day < then[0].day]
    if is_monthly(before, 3) and not is_monthly(then, 3):
        # Instalment savings come back with their interest. A round sum after a year of rent is the deposit.
        matured = then[0]
        if matured.amount > 0 and matured.amount % _LEAST_PAY and 1 <= matured.amount / _total(before) <= 1.15:
            settle((matured, *first), Purpose.SAVING, Basis.RETURNED)
            return
    elif 5 * min(came, went) >= 4 * max(came, went):
        settle((*party.ins, *party.outs), Purpose.TRANSFER, Basis.RETURNED)
        return
    waiting: defaultdict[int, list[Entry]] = defaultdict(list)
    for row in party.outs:
        waiting[-row.amount].append(row)
    for row in party.ins:
        if waiting[row.amount]:
            settle((row, waiting[row.amount].pop()), Purpose.TRANSFER, Basis.RETURNED)


def _refunds(party: Party) -> None:
    """Money from a shop that was paid at least as much. An insurer's is a claim, and stays open."""
    bought = [it for it in party.spent if it.counts_as in (Purpose.LIVING, Purpose.MEDICAL)]
    if (
        party.ins
        and bought
        and _total(party.ins) <= _total(bought)
        and max(it.amount for it in party.ins) <= -min(it.amount for it in bought)
    ):
        settle(party.ins, min(it.counts_as for it in bought), Basis.RETURNED)


def _income(party: Party) -> None:
    """The same payer every month is pay, a pension or rent. One who pays every few days settles a shop's takings."""
    rows, names = [*party.ins, *party.earned], {squeezed(it.description) for it in party.ins}
    if not party.ins or 3 * _total(it for it in party.outs if -it.amount < LUMP_SUM) >= _total(rows):
        return
    largest: Counter[int] = Counter()
    for row in rows:
        largest[_month(row.day)] = max(largest[_month(row.day)], row.amount)
    amounts, company = list(largest.values()), any(map(_A_COMPANY.search, party.words))
    if len(rows) >= max(8, 3 * len(amounts)) and (company or any(map(_SETTLES_TAKINGS.search, names))):
        settle(party.ins, Purpose.INCOME, Basis.REGULAR)
        return
    usual = median(amounts)
    twice_is_enough = (
        company or bool(party.earned) or (len(set(amounts)) == 1 and (usual % 10_000 != 0 or not rows[0].person))
    )
    steady = _is_level(amounts, 0.35) or (company and len(amounts) >= 3)
    if usual >= _LEAST_PAY and steady and is_monthly(rows, 2 if twice_is_enough else 3):
        ordinary = (it for it in party.ins if it.amount < LUMP_SUM or it.amount <= _LIKE_A_BONUS * usual)
        settle(ordinary, Purpose.INCOME, Basis.REGULAR)


def _bills(party: Party) -> None:
    """A monthly direct debit is somebody's bill. One's own standing order may as well be saving, so it stays open."""
    if party.outs and is_monthly(party.outs, 2) and _is_debited(party.outs):
        settle((it for it in party.outs if not claims_saving(it)), Purpose.LIVING, Basis.REGULAR)


def _back_under_another_name(rows: Sequence[Entry]) -> None:
    """A large sum that leaves and returns within a month, when no other open row has that amount."""
    by_amount: defaultdict[int, list[Entry]] = defaultdict(list)
    for row in rows:
        if abs(row.amount) >= _LEAST_ROUND_TRIP:
            by_amount[abs(row.amount)].append(row)
    for first, second in (pair for pair in by_amount.values() if len(pair) == 2):
        if first.amount == -second.amount and (second.day - first.day).days <= _ROUND_TRIP_DAYS:
            settle((first, second), Purpose.TRANSFER, Basis.RETURNED)
