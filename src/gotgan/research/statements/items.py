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
    sum_of: str | None = None
    includes: str | None = None
    formulas: Sequence[str] = ()
    unsigned: bool = False
    financial: Literal["optional", "never"] | None = None
    part: bool = False

    @property
    def title(self) -> Text:
        return _text(f"item.{self.name}")

    @property
    def adds_up(self) -> bool:
        """Whether quarters sum to the year. Balances and anything per share do not."""
        return self.statement != "balance" and self.unit == "money"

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
