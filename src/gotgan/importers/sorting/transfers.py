"""Money that only moved within the household: the two legs of a transfer, and a payment and its undoing."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from itertools import islice
from operator import attrgetter
from typing import Literal, NamedTuple

from gotgan.household.ledger import Basis, Purpose
from gotgan.importers.readers.cancellations import mark_in, unmarked
from gotgan.importers.reading import Entry, Kind, Reading, seconds_apart
from gotgan.importers.rules import is_a_loan, kind_by_name
from gotgan.importers.sorting.parties import claims_saving

_OPEN = frozenset({Purpose.UNSORTED, Purpose.TOP_UP, Purpose.TRANSFER, Purpose.SAVING})
_UNTIL_MATCHED = {
    Purpose.CARD_BILL: Purpose.TRANSFER,
    Purpose.BORROWED: Purpose.TRANSFER,
    Purpose.TOP_UP: Purpose.LIVING,
}
_WORDS = attrgetter("category"), attrgetter("description")
_UNDONE_WITHIN_DAYS = 90
_AT_ONCE, _SOON = 120, 600  # seconds
_CANDIDATES = 50


_Account = Literal["everyday", "savings", "loan"]


class _Leg(NamedTuple):
    entry: Entry
    reading: Reading


def settle_transfers(readings: Sequence[Reading]) -> list[Entry]:
    """Returns the outgoing legs that would have counted as spending without their other half."""
    arriving: defaultdict[tuple[object, int], dict[Entry, Reading]] = defaultdict(dict)
    taken_alone, sorts = cache(_taken_alone), _sorts_of_account(readings)
    for reading in readings:
        for entry in reading.entries:
            entry.counts_as, entry.basis = taken_alone(
                entry.purpose, sorts[entry.account], entry.amount > 0, entry.verdict == "transfer"
            )
            if entry.amount > 0 and reading.kind is not Kind.CARD:
                arriving[entry.day, entry.amount][entry] = reading
    leaving = [
        _Leg(entry, reading)
        for reading in readings
        if reading.kind is not Kind.CARD
        for entry in reading.entries
        if (entry.day, -entry.amount) in arriving and entry.purpose is not Purpose.CARD_BILL
    ]
    leaving.sort(key=lambda leg: (leg.entry.purpose not in _OPEN, leg.entry.moment()))
    rescued, paired = [], set()
    tests: tuple[Callable[[_Leg, _Leg], bool], ...] = (_one_transfer, _one_top_up)
    for belong_together in tests:
        for out in (leg for leg in leaving if leg.entry not in paired):
            bucket = arriving[out.entry.day, -out.entry.amount]
            legs = [_Leg(*leg) for leg in islice(bucket.items(), _CANDIDATES)]
            legs = [leg for leg in legs if _two_accounts(out, leg) and belong_together(out, leg)]
            if legs:
                arrival = min(legs, key=lambda leg: seconds_apart(out.entry, leg.entry) or 0).entry
                del bucket[arrival]
                paired.add(out.entry)
                rescued += [out.entry] if out.entry.counts_as is Purpose.LIVING else []
                _cancel(out.entry, arrival, sorts)
    return rescued


def _sorts_of_account(readings: Sequence[Reading]) -> dict[str, _Account]:
    """By its name, unless one shops from it: an overdraft may be called 신용대출, and a current account 예금."""
    uses = {use for reading in readings for use in map(attrgetter("account", "purpose"), reading.entries)}
    everyday = {account for account, purpose in uses if purpose in (Purpose.LIVING, Purpose.CARD_BILL)}

    def by_name(account: str) -> _Account:
        kind = kind_by_name("accounts", account)
        put_away = "정기" in account if kind == "time_deposit" else kind not in (None, "checking", "savings")
        return "loan" if is_a_loan(account) else "savings" if put_away else "everyday"

    return {account: "everyday" if account in everyday else by_name(account) for account, _ in uses}


def _taken_alone(purpose: Purpose, account: _Account, money_in: bool, typed_as_transfer: bool) -> tuple[Purpose, Basis]:
    # Saving and repaying count where the money leaves the everyday account, so that they count once.
    if account == "savings" and purpose in (Purpose.SAVING, Purpose.UNSORTED):
        return Purpose.TRANSFER, Basis.WORDS
    if account == "loan" and typed_as_transfer and money_in:
        return Purpose.TRANSFER, Basis.WORDS
    if purpose is Purpose.UNSORTED and typed_as_transfer:
        return Purpose.TRANSFER, Basis.HELD
    if purpose is Purpose.UNSORTED:
        return Purpose.INCOME if money_in else Purpose.LIVING, Basis.UNSORTED
    return _UNTIL_MATCHED.get(purpose, purpose), Basis.WORDS


def _two_accounts(out: _Leg, into: _Leg) -> bool:
    return out.reading is not into.reading or out.entry.account != into.entry.account


def _one_transfer(out: _Leg, into: _Leg) -> bool:
    apart = seconds_apart(out.entry, into.entry)
    if all(it.purpose in _OPEN or it.verdict == "transfer" for it in (out.entry, into.entry)):
        return (apart or 0) <= _SOON
    # A 가계부 is believed about its owner's accounts, but it cannot know the spouse's.
    unjudged = out.reading.owner is not into.reading.owner or out.reading.kind is into.reading.kind is Kind.BANK
    return unjudged and apart is not None and apart <= _AT_ONCE


def _one_top_up(out: _Leg, into: _Leg) -> bool:
    same_owner = out.reading.owner is into.reading.owner
    return same_owner and out.entry.purpose is Purpose.TOP_UP and into.entry.purpose is Purpose.TRANSFER


def _cancel(out: Entry, into: Entry, sorts: dict[str, _Account]) -> None:
    out.counts_as = into.counts_as = Purpose.TRANSFER
    out.basis = into.basis = Basis.PAIRED
    from_savings, to_savings = sorts[out.account] == "savings", sorts[into.account] == "savings"
    if sorts[into.account] == "loan" != sorts[out.account]:
        out.counts_as = Purpose.DEBT_SERVICE
    elif from_savings and not to_savings:
        into.counts_as = Purpose.SAVING
    elif not from_savings and (to_savings or claims_saving(out) or claims_saving(into)):
        out.counts_as = Purpose.SAVING


def settle_reversals(readings: Sequence[Reading]) -> None:
    """A row marked as a cancellation undoes the like one before it, whatever that was: a premium, a bill or pay."""
    readings = [reading for reading in readings if reading.kind is not Kind.CARD]
    texts = {text for reading in readings for words in _WORDS for text in set(map(words, reading.entries))}
    if not (marks := {text for text in texts if mark_in(text)}):
        return
    rows = [(entry, reading.owner) for reading in readings for entry in reading.entries]
    undoing = [
        (it, owner)
        for it, owner in rows
        if (it.category in marks or it.description in marks) and "취소된" not in it.category + it.description
    ]
    amounts = {-entry.amount for entry, _ in undoing}
    earlier: defaultdict[object, list[Entry]] = defaultdict(list)
    for entry, owner in sorted((row for row in rows if row[0].amount in amounts), key=lambda row: row[0].moment()):
        earlier[owner, entry.amount, unmarked(entry.description)].append(entry)
    for entry, owner in sorted(undoing, key=lambda row: row[0].moment()):
        twins = earlier[owner, -entry.amount, unmarked(entry.description)]
        place = bisect_right(twins, entry.moment(), key=Entry.moment) - 1
        if (
            place >= 0
            and entry.basis is not Basis.PAIRED
            and (entry.day - twins[place].day).days <= _UNDONE_WITHIN_DAYS
        ):
            for it in (entry, twins.pop(place)):
                it.counts_as, it.basis = Purpose.TRANSFER, Basis.PAIRED
