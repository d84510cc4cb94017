"""The statement items, and which filed lines give each: `items.toml` as typed values."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from gotgan.base.messages import Catalog, Text

_text = Catalog(__file__)

_DEBTS = ("noncurrent_debt", "current_debt", "long_term_debt")  # `debt.py` decides how these add up

Statement = Literal["income", "balance", "cash_flow"]


class Term(NamedTuple):
    sign: Literal[1, -1, 0]  # 0: the formula holds only where this item is absent or zero
    item: str
    optional: bool


@dataclass(frozen=True)
class Item:
    name: str
    statement: Statement
    unit: Literal["money", "per_share", "shares"] = "money"
    us_gaap: Sequence[str] = ()
    ifrs: Sequence[str] = ()
    names: Sequence[str] = ()
    kinds: Sequence[str | Sequence[str]] = ()
    overlapping: bool = False
    own_tags: str = ""
    sum_of: str | None = None
    includes: str | None = None
    excludes: str | None = None
    formulas: Sequence[str] = ()
    sums_its_parts: bool = False
    unsigned: bool = False
    occasional: bool = False
    financial: Literal["optional", "never"] | None = None
    part: bool = False

    @property
    def title(self) -> Text:
        return _text(f"item.{self.name}")

    @property
    def adds_up(self) -> bool:
        """Whether quarters sum to the year. Balances and anything per share do not."""
        return self.statement != "balance" and self.unit == "money"

    @property
    def is_composed(self) -> bool:
        return bool(self.own_tags)

    @cached_property
    def tags(self) -> frozenset[str]:
        """Every US tag that is the item or a part of it."""
        kinds = (*self.kinds, *(_DEBTS if self.name == "debt" else ()))
        return frozenset(self.us_gaap).union(*(ITEMS[kind].tags if isinstance(kind, str) else kind for kind in kinds))

    @property
    def totals(self) -> set[str]:
        """The US tags that would hold a line which the company tags in its own way."""
        return {*self.us_gaap, *(ITEMS["long_term_debt"].us_gaap if self.name == "debt" else ())}

    @cached_property
    def recipes(self) -> list[list[Term]]:
        signs: dict[str, Literal[1, -1, 0]] = {"": 1, "+": 1, "-": -1, "!": 0}
        return [
            [Term(signs[sign], item, bool(mark)) for sign, item, mark in re.findall(r"([-+!]?) ?(\w+)(\??)", formula)]
            for formula in self.formulas
        ]


ITEMS = {
    name: Item(name, statement, **fields)  # type: ignore[arg-type]
    for statement, items in tomllib.loads(Path(__file__).with_name("items.toml").read_text(encoding="utf-8")).items()
    for name, fields in items.items()
}
SHOWN = {name: item for name, item in ITEMS.items() if not item.part}
