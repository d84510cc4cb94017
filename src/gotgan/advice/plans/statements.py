"""What a household's transactions show to be in hand already, so that no plan tells it to start that."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import NamedTuple

from gotgan.household.ledger import Transaction
from gotgan.household.model import Household, Role
from gotgan.importers.sorting.spending import Charge, spending_of

_LATELY, _A_MONTH = timedelta(days=62), timedelta(days=27)
_PENSION_ACCOUNT = re.compile(r"연금저축|개인형\s*퇴직연금|(?<![a-z])irp(?![a-z])", re.IGNORECASE)


class Seen(NamedTuple):
    """A month's amounts, by whose account they passed through."""

    charges: Sequence[Charge] = ()
    basic_pension: Mapping[Role, int] = {}
    national_pension: Mapping[Role, int] = {}
    contributions: Mapping[Role, int] = {}  # to 연금저축 and IRP


def seen_in(household: Household, rows: Sequence[Transaction]) -> Seen:
    if not rows:
        return Seen()
    last_day = max(it.day for it in rows)

    def last_received(name: str) -> Counter[Role]:
        paid = [it for it in rows if it.amount > 0 and name in it.description and it.day >= last_day - _LATELY]
        latest, totals = max((it.day for it in paid), default=last_day), Counter[Role]()
        for it in paid:
            totals[it.owner] += it.amount * (it.day > latest - _A_MONTH)
        return totals

    spending, paid_in = spending_of(household, rows), Counter[Role]()
    for it in rows:
        if it.amount < 0 and it.month in spending.months and _PENSION_ACCOUNT.search(it.description):
            paid_in[it.owner] -= it.amount
    monthly = {role: total // len(spending.months) for role, total in paid_in.items()}
    return Seen(spending.recurring, last_received("기초연금"), last_received("국민연금"), monthly)
