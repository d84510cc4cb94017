"""A bill shows this month's share of a purchase that a usage list shows once, in full."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date

from dateutil.relativedelta import relativedelta

from gotgan.importers.merging.duplicates import Overlaps, alike
from gotgan.importers.readers.cards import INSTALMENT
from gotgan.importers.reading import Entry, Kind, Reading


def drop_known_instalments(readings: Sequence[Reading], overlaps: Overlaps) -> None:
    shares = [
        (reading, entry, share)
        for reading in readings
        if reading.kind is Kind.CARD
        for entry in reading.entries
        if entry.description.endswith(")") and (share := INSTALMENT.fullmatch(entry.description))
    ]
    if not shares:
        return
    purchases: defaultdict[date, list[tuple[Entry, Reading]]] = defaultdict(list)
    for reading in readings:
        for entry in reading.entries:
            purchases[entry.day].append((entry, reading))
    dropped = set()
    for reading, entry, share in shares:
        bought, months = entry.day - relativedelta(months=int(share["number"]) - 1), int(share["months"])
        # Moving a share to a shorter month may have cut its day, and its amount includes a fee.
        for purchase, source in (found for days in range(4) for found in purchases[bought + relativedelta(days=days)]):
            in_full = 0.95 <= entry.amount * months / (purchase.amount or 1) <= 1.6 and not INSTALMENT.fullmatch(
                purchase.description
            )
            if source.owner is reading.owner and in_full and alike(share["merchant"], purchase.description):
                dropped.add(entry)
                overlaps.merged[reading, source] += 1
                break
    for reading in {reading for reading, _, _ in shares}:
        reading.entries = [entry for entry in reading.entries if entry not in dropped]
