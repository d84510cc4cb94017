"""Checks a statement against itself: its running balances, its own totals, and the days that it covers."""

from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from operator import attrgetter
from typing import Any

from gotgan.base.figures import Unit, display
from gotgan.base.validation import Refusal
from gotgan.importers.cells import won
from gotgan.importers.containers import Cells
from gotgan.importers.reading import Entry, Gap, Period, Reading
from gotgan.importers.report import row_list
from gotgan.importers.rules import is_a_loan, kind_by_name
from gotgan.importers.wording import message

MONEY_ROLES = ("money_in", "money_out", "amount", "principal")
_QUIET_DAYS_AT_MOST = 5
_ROWS_THAT_SHOW_THE_WAY = 200


def set_period(reading: Reading, stated: Period | None) -> None:
    """Where no period is stated, a quiet spell at either end, like those in between, still belongs to it."""
    days = sorted({entry.day for entry in reading.entries})
    if not days:
        return
    first, last = days[0], days[-1]
    if stated and stated.overlap(Period(first, last)):
        reading.period = Period(min(first, stated.first), max(last, stated.last))
        reading.as_of = reading.period.last
        return
    quiet = min(max(((later - day).days - 1 for day, later in pairwise(days)), default=0), _QUIET_DAYS_AT_MOST)
    month_end = Period.month_of(last).last
    reading.period = Period(
        first.replace(day=1) if first.day - 1 <= quiet else first,
        month_end if (month_end - last).days <= quiet else last,
    )
    reading.as_of = last


def check_totals(
    reading: Reading,
    totals: Sequence[tuple[int, Cells]],
    rows: Sequence[Cells],
    cancelled: Sequence[Cells],
    columns: Mapping[str, int],
) -> None:
    """Of several total rows, one has to be the whole table's, or all together have to add up to it.

    A total may leave out the rows marked as cancelled, and refunds.
    """
    for column in (columns[role] for role in MONEY_ROLES if role in columns and totals):
        stated = [abs(amount) for _, cells in totals if (amount := lenient(cells[column]))]
        amounts = [lenient(cells[column]) for cells in rows]
        as_written, gross = abs(sum(amounts)), sum(amount for amount in amounts if amount > 0)
        standing = abs(sum(amounts) - sum(lenient(cells[column]) for cells in cancelled))
        net = abs(sum(entry.amount for entry in reading.entries))
        if {as_written, net, gross, standing} & {*stated, sum(stated)} and stated:
            reading.checks.append(message("check.total", total=display(stated[-1], Unit.WON_EXACT)))
        elif stated:
            shown = {"stated": display(stated[-1], Unit.WON_EXACT), "read": display(as_written, Unit.WON_EXACT)}
            reading.warnings.append(message("warn.total", row=totals[-1][0], **shown))
            _note_shortfall(reading, max(stated) - max(as_written, net, gross))


def _note_shortfall(reading: Reading, won: int) -> None:
    """A running balance shows where rows are missing, unless they were cut off an end."""
    if won > 0 and reading.period:
        if any(entry.balance is not None for entry in reading.entries):
            set_period(reading, None)
        else:
            reading.gaps.append(Gap(*reading.period, won))


def lenient(cell: Any) -> int:
    """Zero for what is no amount. The row's own reading reports it."""
    with suppress(Refusal):
        return won(cell) or 0
    return 0


def breaks(entries: Sequence[Entry]) -> list[int]:
    """The rows whose balance does not follow from the row before."""
    return [
        entry.row
        for before, entry in pairwise(entries)
        if before.balance is not None and entry.balance is not None and before.balance + entry.amount != entry.balance
    ]


def in_order(entries: list[Entry]) -> list[Entry]:
    """Oldest first. Within a day the file's own order decides, read from whichever end fits the balances."""
    forward, backward = entries, entries[::-1]
    likelier, other = (forward, backward) if entries and entries[0].day < entries[-1].day else (backward, forward)
    moment = attrgetter("day", "at") if all(map(attrgetter("at"), entries)) else Entry.moment  # the same, sooner
    ordered = sorted(likelier, key=moment)
    if broken := len(breaks(ordered)):
        reordered = sorted(other, key=moment)
        return reordered if len(breaks(reordered)) < broken else ordered
    return ordered


def _by_account(entries: list[Entry]) -> dict[str, list[Entry]]:
    accounts: dict[str, list[Entry]] = {}
    for entry in entries:
        if entry.balance is not None:
            accounts.setdefault(entry.account, []).append(entry)
    return accounts


def runs_backwards(entries: list[Entry]) -> bool:
    """Whether the running balance rises with what was read as money out."""
    sample = [entry for entry in entries[:_ROWS_THAT_SHOW_THE_WAY] if entry.balance is not None]
    if not (as_read := len(breaks(in_order(sample)))):
        return False
    turned = len(breaks(in_order([replace(entry, amount=-entry.amount) for entry in sample])))
    return 2 * turned < as_read and 2 * as_read >= len(sample) - 1


def by_the_balance(entries: list[Entry], marked: Container[Entry], reading: Reading) -> list[Entry]:
    """A row marked as cancelled did what the balance shows: it moved money out, moved it back, or moved none."""
    void = set()
    for rows in _by_account(entries).values():
        for before, entry in pairwise(in_order(rows)):
            moved = (entry.balance or 0) - (before.balance or 0)
            if entry in marked and moved == -entry.amount:
                entry.amount = moved
            elif entry in marked and not moved:
                void.add(entry)
    if void:
        reading.skipped[message("skip.void")] += [entry.row for entry in void]
    return [entry for entry in entries if entry not in void]


def check_balances(reading: Reading) -> None:
    """Also records each account's closing balance."""
    for name, entries in _by_account(reading.entries).items():
        ordered = in_order(entries)
        row, balance = ordered[-1].row, ordered[-1].balance or 0
        if is_a_loan(name):  # interest leaves its balance as it was, so there is nothing to check
            reading.add("loans", row, name=name, kind=kind_by_name("loans", name) or "other", balance=abs(balance))
            continue
        check_running_balance(reading, ordered)
        if balance < 0:
            reading.add("loans", row, name=name, kind="overdraft", balance=-balance)
        else:
            reading.add("accounts", row, name=name, kind=kind_by_name("accounts", name) or "checking", balance=balance)


def check_running_balance(reading: Reading, ordered: Sequence[Entry]) -> None:
    if broken := breaks(ordered):
        reading.warnings.append(message("warn.balance", rows=row_list(broken)))
        for before, entry in pairwise(ordered):
            if before.balance is not None and entry.balance is not None:
                opening = entry.balance - entry.amount
                if opening != before.balance:
                    reading.gaps.append(Gap(before.day, entry.day, abs(opening - before.balance), opening))
    elif len(ordered) > 1:
        reading.checks.append(message("check.balance", count=len(ordered)))
