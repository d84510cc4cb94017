"""Settles every row, from the surest evidence to the least sure. Neither the order of files nor that of rows counts."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import chain
from statistics import median

from gotgan.base.figures import Unit, display
from gotgan.base.messages import Catalog, Text
from gotgan.household.ledger import ANSWERED, OPEN, SPENDING, Basis, Price, Purpose
from gotgan.household.model import Role
from gotgan.household.observed import MUCH_UNSORTED
from gotgan.importers.merging.precedence import date_of
from gotgan.importers.reading import Entry, Kind, Reading
from gotgan.importers.sorting.bills import Bills, settle_bills
from gotgan.importers.sorting.one_offs import set_one_offs_aside
from gotgan.importers.sorting.parties import LUMP_SUM, ONE_ROW, Parties, claims_saving
from gotgan.importers.sorting.patterns import is_monthly, settle, sort_by_pattern
from gotgan.importers.sorting.prices import price_as_answered, price_at_own_rates, price_by_bills
from gotgan.importers.sorting.questions import Questions, can_be_answered, questions
from gotgan.importers.sorting.transfers import settle_reversals, settle_transfers
from gotgan.importers.sorting.within_bills import look_within

_text = Catalog(__file__)

_PURCHASE = Purpose.LIVING
_NAMED = 3  # in a warning
_OWN_NAMES = ("본인", "배우자")  # as masking leaves them
_LARGE_PAYMENT = 5  # times a loan's usual one


@dataclass(frozen=True)
class Sorted:
    bills: Bills
    questions: Questions
    borrowed: list[tuple[Entry, Reading]]  # after the latest list of loans
    notes: list[Text]
    warnings: list[Text]


def sort(readings: Sequence[Reading]) -> Sorted:
    """Sets each row's `counts_as` and `basis`."""
    parties = Parties()
    abroad = [entry for reading in readings for entry in reading.entries if entry.foreign]
    price_as_answered(abroad, {key: rate for reading in readings for key, rate in reading.rates.items()})
    own_transfers = settle_transfers(readings)
    settle_reversals(readings)
    banked = [entry for reading in readings if reading.kind is not Kind.CARD for entry in reading.entries]
    rows = [it for it in banked if it.purpose is not _PURCHASE]  # most are, and those are settled
    own = [it for it in rows if it.purpose is Purpose.TRANSFER and it.basis is Basis.WORDS and _to_a_member(it)]
    settle((it for it in own if it.amount < 0 and claims_saving(it)), Purpose.SAVING, Basis.WORDS)
    own += _paid_by_investment_firms(rows, parties)
    answers = {key: purpose for reading in readings for key, purpose in reading.answers.items()}
    open_rows = [it for it in rows if it.basis in OPEN]
    _apply(answers, [it for reading in readings for it in reading.entries] if answers else [], parties)
    if open_rows:
        sort_by_pattern(banked, parties)
    _set_principal_aside(rows)
    bills = settle_bills(readings)
    price_by_bills(bills.paid)
    price_at_own_rates(abroad)
    one_offs = set_one_offs_aside(readings, parties)
    look_within(bills.paid, readings)
    _doubt_own_money(
        [it for it in own if it.basis is Basis.WORDS and (it.amount > 0 or it.counts_as is Purpose.TRANSFER)], readings
    )
    unsure = open_rows or abroad or own or one_offs or any(it.once for it in bills.paid)
    asked = questions(chain.from_iterable(reading.entries for reading in readings) if unsure else ())
    notes = [*_notes(own_transfers, bills), *_one_off_notes(one_offs), *_pattern_notes(rows), *_price_notes(abroad)]
    unpriced = [_text("unpriced", question=it.text) for it in asked.prices[:_NAMED]]
    borrowed = _borrowed_since_listed(readings)
    warnings = [*_unsorted_warning(asked), *unpriced, *_debt_warning([row for row, _ in borrowed])]
    return Sorted(bills, asked, borrowed, notes, warnings)


def _to_a_member(row: Entry) -> bool:
    return any(name in row.description for name in _OWN_NAMES)


def _paid_by_investment_firms(rows: Sequence[Entry], parties: Parties) -> list[Entry]:
    """A broker that pays every month and is never paid may hold one's savings, or be one's employer."""
    by_party: defaultdict[str, list[Entry]] = defaultdict(list)
    for row in (it for it in rows if it.counts_as is Purpose.SAVING and it.basis is Basis.WORDS):
        by_party[parties.of(row)].append(row)
    paying = (found for found in by_party.values() if all(it.amount > 0 for it in found) and is_monthly(found, 3))
    return [row for found in paying for row in found]


def _apply(answers: Mapping[str, Purpose], rows: Sequence[Entry], parties: Parties) -> None:
    any_singled_out = any(key.startswith(ONE_ROW) for key in answers)
    for row in rows:
        alone = answers.get(parties.row_id(row)) if any_singled_out else None
        if (answer := alone or answers.get(parties.question_id(row))) and can_be_answered(row):
            basis = Basis.SINGLED_OUT if alone else Basis.ANSWER
            settle([row], Purpose.TRANSFER if answer is Purpose.BORROWED else answer, basis)
            if Purpose.BORROWED in (answer, row.purpose):
                row.purpose = answer if answer is Purpose.BORROWED else Purpose.UNSORTED


def _set_principal_aside(rows: Sequence[Entry]) -> None:
    """Paying a loan off, or moving it to another lender, is not a month's debt service."""
    payments = [it for it in rows if it.counts_as is Purpose.DEBT_SERVICE and it.amount < 0]
    if large := [it for it in payments if -it.amount >= LUMP_SUM and it.basis not in ANSWERED]:
        usual = median(-it.amount for it in payments) if len(payments) > 2 else LUMP_SUM * 2 / _LARGE_PAYMENT
        settle((it for it in large if -it.amount >= _LARGE_PAYMENT * usual), Purpose.TRANSFER, Basis.LOAN)


def _doubt_own_money(own: Sequence[Entry], readings: Sequence[Reading]) -> None:
    """If an unseen account sends more than all income, or takes more than all spending, the living is there."""
    if not (net := sum(it.amount for it in own)):
        return
    seen = (Purpose.INCOME,) if net > 0 else SPENDING
    if abs(net) > abs(sum(it.amount for reading in readings for it in reading.entries if it.counts_as in seen)):
        settle((it for it in own if (it.amount > 0) == (net > 0)), Purpose.TRANSFER, Basis.HELD)


def _won(rows: Sequence[Entry]) -> Text:
    return display(abs(sum(it.amount for it in rows)), Unit.WON_EXACT)


def _names(rows: Sequence[Entry]) -> str:
    largest = sorted(rows, key=lambda it: (-abs(it.amount), it.description))
    names = list(dict.fromkeys(it.description or it.account for it in largest))
    return ", ".join(names[:_NAMED]) + (" …" if len(names) > _NAMED else "")


def _notes(own_transfers: Sequence[Entry], bills: Bills) -> Iterator[Text]:
    groups = {
        "top_ups": [it for it in own_transfers if it.purpose is Purpose.TOP_UP],
        "own_transfers": [it for it in own_transfers if it.purpose is not Purpose.TOP_UP],
        "bills_left_out": [it.row for it in bills.paid if not it.is_spending],
        "bills_counted": [it.row for it in bills.paid if it.is_spending],
    }
    yield from (_text(f"note.{key}", count=len(rows), total=_won(rows)) for key, rows in groups.items() if rows)
    for key in ("repays", "unlisted", "once"):
        if parts := [part for it in bills.paid if (part := getattr(it, key))]:
            yield _text(f"note.bills_{key}", count=len(parts), total=display(sum(parts), Unit.WON_EXACT))


def _one_off_notes(rows: Sequence[Entry]) -> Iterator[Text]:
    for money, found in (("in", [it for it in rows if it.amount > 0]), ("out", [it for it in rows if it.amount < 0])):
        if found:
            yield _text(f"note.once_{money}", count=len(found), total=_won(found), names=_names(found))


def _pattern_notes(rows: Sequence[Entry]) -> Iterator[Text]:
    groups: defaultdict[str, list[Entry]] = defaultdict(list)
    for row in (it for it in rows if it.basis is not Basis.WORDS):
        if row.basis is Basis.REGULAR and row.amount > 0:
            groups["regular"].append(row)
        elif row.basis is Basis.RETURNED and row.amount > 0:
            groups["returned"].append(row)
        elif row.basis is Basis.LOAN and row.amount < 0:
            groups["repaid" if row.counts_as is Purpose.DEBT_SERVICE else "paid_off"].append(row)
    for key, found in sorted(groups.items()):
        yield _text(f"note.{key}", count=len(found), total=_won(found), names=_names(found))


def _price_notes(abroad: Sequence[Entry]) -> Iterator[Text]:
    for price in (Price.BILL, Price.OWN_RATE, Price.USUAL_RATE):
        if found := [it for it in abroad if it.priced_by is price]:
            yield _text(f"note.priced_by_{price}", count=len(found), total=_won(found))


def _unsorted_warning(asked: Questions) -> Iterator[Text]:
    if asked.unsorted_share >= MUCH_UNSORTED:
        largest = (
            _text(f"party.{it.money}", party=it.party, total=display(it.total_won, Unit.WON_EXACT))
            for it in asked.items[:_NAMED]
        )
        share = display(asked.unsorted_share, Unit.PROBABILITY)
        yield _text("much_unsorted", share=share, largest=Text.join(", ", largest))


def _borrowed_since_listed(readings: Sequence[Reading]) -> list[tuple[Entry, Reading]]:
    """Rows show that something is owed, but never how much is left."""
    lists = [it for it in readings if it.facts.get("loans") is not None and it.kind is not Kind.BANK]
    # One's own household file speaks for both spouses, and an export only for its owner.
    for_both = [it for it in lists if it.kind is Kind.STATED and it.owner is Role.SELF]
    theirs = {owner: [*for_both, *(it for it in lists if it.owner is owner)] for owner in Role}
    listed_on = {owner: max(map(date_of, found), default=date.min) for owner, found in theirs.items()}
    return [
        (it, reading)
        for reading in readings
        for it in reading.entries
        if it.purpose is not _PURCHASE
        if it.purpose is Purpose.BORROWED or (it.basis is Basis.LOAN and it.amount > 0)
        if it.day > listed_on[reading.owner]
    ]


def _debt_warning(borrowed: Sequence[Entry]) -> Iterator[Text]:
    if borrowed:
        total = display(sum(abs(it.amount) for it in borrowed), Unit.WON_EXACT)
        yield _text("borrowed", total=total, names=_names(borrowed))
