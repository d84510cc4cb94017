"""What the statements show each member to pay into 연금저축 and IRP."""

import re
from collections import Counter
from collections.abc import Sequence

from gotgan.base.figures import Unit, display
from gotgan.base.precomputed import regex
from gotgan.household.ledger import Purpose
from gotgan.household.observed import WINDOW_MONTHS
from gotgan.importers.merging.remarks import Remarks, whose, wording
from gotgan.importers.reading import Entry, Fields, Reading

_PENSION_ACCOUNT = regex(r"연금저축|개인형\s*퇴직연금|(?<![a-z])irp(?![a-z])", re.IGNORECASE)


def add_contributions(readings: Sequence[Reading], months: dict[str, Fields], data: Fields, remarks: Remarks) -> None:
    """Sets the `pension_contribution` of each member who has stated none. `months` are those of the transactions."""
    window = sorted(name for name, month in months.items() if month["complete"])[-WINDOW_MONTHS:]
    for member in (it for it in data.get("members") or () if it.get("pension_contribution") is None):
        paid, files = Counter[str](), set[str]()
        for reading in (it for it in readings if it.owner == member["role"]):
            for entry in reading.entries:
                if _pays_in(entry) and (month := f"{entry.counted_on or entry.day:%Y-%m}") in window:
                    paid[month] -= entry.amount
                    files.add(reading.file)
        if paid:
            is_yearly = len(paid) == 1 < len(window)  # many pay a whole year's in December
            member["pension_contribution"] = monthly = paid.total() // (12 if is_yearly else len(window))
            said = wording("contribution", who=whose(member["role"]), amount=display(monthly, Unit.WON))
            remarks.note(said, *sorted(files))


def _pays_in(entry: Entry) -> bool:
    return entry.counts_as is Purpose.SAVING and entry.amount < 0 and bool(_PENSION_ACCOUNT.search(entry.description))
