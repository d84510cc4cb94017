"""The calculations on statements. Analysts use them, and a model may ask for them by name; it never writes code.

Each returns None where the answer would mean nothing: a missing quarter, a change of basis, a negative base.
"""

from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field, WithJsonSchema, field_validator

from gotgan.base.figures import Figure, Unit
from gotgan.base.messages import Catalog, Text
from gotgan.base.validation import Input
from gotgan.research.analysis.figures import computed, money, number, source_of
from gotgan.research.statements.book import QUARTER_DAYS
from gotgan.research.statements.items import SHOWN
from gotgan.research.statements.model import Period, Statements

_text = Catalog(__file__)

_MONEY_ITEMS = [name for name, item in SHOWN.items() if item.unit == "money"]
Over = Literal["quarter", "year"]


def quarters_before_latest(statements: Statements, period: Period) -> int:
    """By the dates, so that neither a gap nor a new year end shifts a comparison."""
    return round((statements.periods[-1].period_end - period.period_end).days / QUARTER_DAYS)


def periods_of(statements: Statements, quarters_ago: int, over: Over) -> list[Period]:
    """Oldest first, and none unless all are there on one basis."""
    wanted = range(quarters_ago, quarters_ago + (4 if over == "year" and statements.quarters else 1))
    found = [period for period in statements.periods if quarters_before_latest(statements, period) in wanted]
    whole = len(found) == len(wanted) and len({period.basis for period in found}) == 1
    return found if whole and (statements.quarters or over == "year") else []


class _OnStatements(Input):
    quarters_ago: int = Field(0, ge=0, le=11, description="0 is the latest quarter on file")

    def last_period(self, statements: Statements) -> Period:
        return next(it for it in statements.periods if quarters_before_latest(statements, it) == self.quarters_ago)


class _OnItem(_OnStatements):
    item: Annotated[str, WithJsonSchema({"type": "string", "enum": _MONEY_ITEMS})]
    over: Over = Field("quarter", description="`year` is the four quarters ending there")

    @field_validator("item")
    @classmethod
    def _known(cls, item: str) -> str:
        if item not in _MONEY_ITEMS:
            raise ValueError("unknown item")
        return item

    def _amount(self, statements: Statements, **changes: Any) -> Figure | None:
        arguments: dict[str, Any] = {"item": self.item, "quarters_ago": self.quarters_ago, "over": self.over} | changes
        return Amount.model_construct(**arguments).run(statements)

    def _title(self, key: str) -> Text:
        own = f"operation.{key}_of.{self.item}"
        title = _text(own) if own in _text else _text(f"operation.{key}", item=SHOWN[self.item].title)
        return _text("operation.trailing", title=title) if self.over == "year" and SHOWN[self.item].adds_up else title


class Amount(_OnItem):
    """An item's amount."""

    operation: Literal["amount"] = "amount"

    @property
    def title(self) -> Text:
        return self._title("amount")

    def run(self, statements: Statements) -> Figure | None:
        over = self.over if SHOWN[self.item].adds_up or statements.years else "quarter"
        values = [period.items[self.item] for period in periods_of(statements, self.quarters_ago, over)]
        if len(values) > 1 and any(value.value is None for value in values):  # the year may be filed all the same
            end = self.last_period(statements).period_end
            values = [year.items[self.item] for year in statements.annual if year.period_end == end]
        parts = [
            money(self.item, value.value, statements.currency, source_of(statements, self.item, value))
            for value in values
            if value.value is not None
        ]
        if not values or len(parts) < len(values):
            return None
        if len(parts) == 1:
            return parts[0]
        source = computed(self.item, Text.join(" + ", (part.text for part in parts)), *parts)
        return money(self.item, sum(map(number, parts)), statements.currency, source)


class Growth(_OnItem):
    """An item's change from a year earlier."""

    operation: Literal["growth"] = "growth"

    @property
    def title(self) -> Text:
        return self._title("growth")

    def operands(self, statements: Statements) -> tuple[Figure, Figure] | None:
        """Now and a year earlier, if both are known and on one basis."""
        now, before = self._amount(statements), self._amount(statements, quarters_ago=self.quarters_ago + 4)
        both = (period for ago in (0, 4) for period in periods_of(statements, self.quarters_ago + ago, self.over))
        return (now, before) if now and before and len({period.basis for period in both}) <= 1 else None

    def run(self, statements: Statements) -> Figure | None:
        pair = self.operands(statements)
        if not pair or number(pair[0]) < 0 or number(pair[1]) <= 0:
            return None
        method = _text("method.growth", title=self.title, now=pair[0].text, before=pair[1].text)
        name = f"{self.item}_growth"
        return Figure.of(name, number(pair[0]) / number(pair[1]) - 1, Unit.RATE, computed(name, method, *pair))


class Margin(_OnItem):
    """An item as a share of revenue."""

    operation: Literal["margin"] = "margin"

    @property
    def title(self) -> Text:
        return self._title("margin")

    def run(self, statements: Statements) -> Figure | None:
        revenue = self._amount(statements, item="revenue")
        return quotient(f"{self.item}_margin", self.title, Unit.RATE, self._amount(statements), revenue)


class _Formula(NamedTuple):
    above: str
    below: str
    unit: Unit
    averaged: bool = False
    suits_financial: bool = True


_RATIOS = {
    "return_on_equity": _Formula("net_income", "equity_parent", Unit.RATE, averaged=True),
    "return_on_assets": _Formula("net_income_total", "total_assets", Unit.RATE, averaged=True),
    "cash_conversion": _Formula("operating_cash_flow", "net_income_total", Unit.RATE, suits_financial=False),
    "debt_to_equity": _Formula("debt", "equity_parent", Unit.RATE, suits_financial=False),
    "liabilities_to_assets": _Formula("total_liabilities", "total_assets", Unit.RATE),
    "current_ratio": _Formula("current_assets", "current_liabilities", Unit.RATE, suits_financial=False),
    "interest_cover": _Formula("operating_income", "interest_expense", Unit.MULTIPLE, suits_financial=False),
}


class Ratio(_OnStatements):
    """A standard ratio. Flows cover the last four quarters; a return is on the mean of opening and closing balance."""

    operation: Literal["ratio"] = "ratio"
    ratio: Literal[
        "return_on_equity", "return_on_assets", "cash_conversion", "debt_to_equity", "liabilities_to_assets",
        "current_ratio", "interest_cover",
    ]  # fmt: skip

    @property
    def title(self) -> Text:
        return _text(f"operation.ratio.{self.ratio}")

    def run(self, statements: Statements) -> Figure | None:
        formula = _RATIOS[self.ratio]
        if statements.financial and not formula.suits_financial:
            return None
        when: dict[str, Any] = {"quarters_ago": self.quarters_ago, "over": "year"}
        above, below = (Amount.model_construct(item=item, **when).run(statements) for item in formula[:2])
        if formula.averaged:
            ends = Growth.model_construct(item=formula.below, **when).operands(statements)
            if not ends or min(map(number, ends)) <= 0:
                return None
            mean = money(
                formula.below, sum(map(number, ends)) / 2, statements.currency, computed("mean", self.title, *ends)
            )
            below = mean.model_copy(update={"text": _text("method.mean", one=ends[1].text, other=ends[0].text)})
        return quotient(self.ratio, self.title, formula.unit, above, below)


def quotient(name: str, title: Text, unit: Unit, above: Figure | None, below: Figure | None) -> Figure | None:
    if not above or not below or number(below) <= 0:
        return None
    method = _text("method.quotient", title=title, above=above.text, below=below.text)
    return Figure.of(name, number(above) / number(below), unit, computed(name, method, above, below))


StatementOperation = Amount | Growth | Margin | Ratio


def at(operation: StatementOperation, statements: Statements, period: Period) -> Figure | None:
    """The operation's answer for another period than the latest."""
    return operation.model_copy(update={"quarters_ago": quarters_before_latest(statements, period)}).run(statements)
