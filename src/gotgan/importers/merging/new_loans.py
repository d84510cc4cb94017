"""Borrowing that a list of loans is too old to have is a debt of unknown size."""

from collections.abc import Iterator, Sequence

from gotgan.importers.merging.remarks import wording
from gotgan.importers.reading import Entry, Fields, Kind, Reading
from gotgan.importers.rules import kind_by_name
from gotgan.importers.sorting.within_bills import CASH_ADVANCE, OF_A_CARD

_LONGEST = 100


def new_loans(
    borrowed: Sequence[tuple[Entry, Reading]], readings: Sequence[Reading]
) -> Iterator[tuple[Reading, Fields]]:
    """One for each lender. A cash advance is none: it falls due with the next bill, as a purchase does."""
    of_loans = (it for it in readings if it.kind is Kind.BANK and it.facts.get("loans"))
    sums = {(row.day, abs(row.amount)) for it in of_loans for row in it.entries} if borrowed else set()
    lenders = set()
    for row, reading in sorted(borrowed, key=lambda it: it[0].moment()):
        words, paid_out = row.category + row.description, (row.day, abs(row.amount))
        lender = (
            reading.owner,
            kind_by_name("card_issuers", row.account) if reading.kind is Kind.CARD else row.description,
        )
        if not (CASH_ADVANCE.search(words) or paid_out in sums or lender in lenders):
            lenders.add(lender)
            kind = "card" if reading.kind is Kind.CARD or OF_A_CARD.search(words) else "other"
            name = wording("new_loan", lender=(row.description or row.account)[:_LONGEST], day=str(row.day)).ko
            origin = {"file": reading.file, "sheet": reading.sheet, "row": row.row}
            yield reading, {"name": name, "owner": reading.owner, "kind": kind, "taken_on": row.day, "origin": origin}
        sums.add(paid_out)  # the card's list and the bank's may both show it
