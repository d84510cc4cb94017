"""A card's bill is the same money as its purchases. It is spending only where no file has those."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta

from gotgan.household.ledger import Flow
from gotgan.importers.reading import Entry, Kind, Period, Purpose, Reading
from gotgan.importers.rules import kind_by_name

_NOT_A_CREDIT_CARD = re.compile("통장|예금|적금|계좌|은행|뱅크|현금|머니|페이|포인트|pay", re.IGNORECASE)


@dataclass
class Bills:
    left_out: list[Entry] = field(default_factory=list)
    counted: dict[Entry, date] = field(default_factory=dict)  # with a day of the month that each counts in


def settle_bills(readings: Sequence[Reading]) -> Bills:
    """A bill pays for the month before. Beside files of that card's purchases, it stands in for a month they lack."""
    bills = Bills()
    cards = [card for reading in readings for card in _cards(reading)]
    first_day = min((reading.period.first for reading in readings if reading.period), default=date.min)
    for reading in readings:
        for bill in (entry for entry in reading.entries if entry.purpose is Purpose.CARD_BILL):
            issuer = kind_by_name("card_issuers", bill.description)
            # One spouse's account may pay the other's card, so any owner's card will do where the issuer is named.
            periods = [
                period
                for theirs, owner, period in cards
                if (issuer and issuer == theirs) or (owner is reading.owner and None in (issuer, theirs))
            ]
            month_end = bill.day.replace(day=1) - timedelta(1)
            listed = any(period.first <= month_end and month_end.replace(day=1) <= period.last for period in periods)
            if periods and (listed or month_end < first_day):
                bills.left_out.append(bill)
            else:
                bill.flow = Flow.LIVING
                bills.counted[bill] = month_end if periods else bill.day
    return bills


def _cards(reading: Reading) -> Iterator[tuple[str | None, object, Period]]:
    """The issuer, if its name tells, the owner and the days covered, for each card whose purchases are listed."""
    if reading.kind not in (Kind.CARD, Kind.LEDGER) or not reading.period:
        return
    accounts = {entry.account for entry in reading.entries if entry.flow is Flow.LIVING or entry.flow is Flow.MEDICAL}
    paying = {entry.account for entry in reading.entries if entry.purpose in (Purpose.CARD_BILL, Purpose.INCOME)}
    for account in accounts:
        is_card = reading.kind is Kind.CARD or "카드" in account
        if is_card or not (account in paying or _NOT_A_CREDIT_CARD.search(account)):
            yield kind_by_name("card_issuers", account), reading.owner, reading.period
