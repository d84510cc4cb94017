"""Amounts in another currency, and what they come to at a usual rate."""

import re
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple, Self

from gotgan.base.precomputed import regex
from gotgan.base.validation import MAX_WON, Refusal
from gotgan.household.ledger import Price
from gotgan.importers.cells import number, rounded, squeezed
from gotgan.importers.reading import Entry
from gotgan.importers.rules import data
from gotgan.importers.wording import message

UNKNOWN = "?"
_STRAYS_BY = 1.25  # a true rate, from the usual one
_A_CURRENCY = regex(r"\(\D*\)|[a-z]{0,2}\$|[a-z]{3}|[€¥£฿₫₱₹円]|[가-힣]+$")


@cache
def _codes() -> dict[str, str]:
    """The longest spelling first, so that HK$ is not taken for $."""
    spelt = {it: code for code, (_, *others) in data("currencies").items() for it in (code.lower(), *others)}
    return dict(sorted(spelt.items(), key=lambda it: -len(it[0])))


def usual_rate(currency: str) -> Decimal | None:
    known = data("currencies").get(currency)
    return known and Decimal(str(known[0]))


class ForeignSum(NamedTuple):
    currency: str
    units: Decimal

    @classmethod
    def read(cls, cell: Any, *labels: str) -> Self:
        """The currency is the first that the cell or one of these names."""
        text = squeezed(cell)
        units = number(_A_CURRENCY.sub("", text) if type(cell) is str else cell)
        if units is None:
            raise Refusal(message("cell.no_amount"))
        for said in (text, *map(squeezed, labels)):
            code = re.fullmatch(r"[^a-z]*([a-z]{3})[^a-z]*", said)
            if found := code[1].upper() if code else next((_codes()[it] for it in _codes() if it in said), None):
                return cls(found, units)
        return cls(UNKNOWN, units)

    @classmethod
    def of(cls, foreign: str, amount: int) -> Self:
        """A row's, with the sign of its won."""
        currency, units = foreign.split()
        return cls(currency, Decimal(units).copy_sign(amount))

    def __str__(self) -> str:
        return f"{self.currency} {abs(self.units).normalize():f}"

    @property
    def estimate(self) -> int:
        """Never zero for a sum that is not, since a row's sign is that of its won."""
        won = min(rounded(abs(self.units) * (usual_rate(self.currency) or 1)), MAX_WON)
        return int(Decimal(max(won, bool(self.units))).copy_sign(self.units))

    def may_be(self, won: int) -> bool:
        usual = self.units * (usual_rate(self.currency) or 0)
        return bool(usual) and 1 / _STRAYS_BY <= won / usual <= _STRAYS_BY

    def stand_in(self, entry: Entry) -> None:
        """Marks a row whose amount is this sum's estimate."""
        entry.foreign, entry.priced_by = str(self), Price.USUAL_RATE if usual_rate(self.currency) else Price.NO_RATE
