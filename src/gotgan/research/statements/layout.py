"""Statements as rows and cells, for the terminal, the report and CSV."""

from collections.abc import Iterator

from gotgan.base.messages import Catalog, Language, Text
from gotgan.base.rendering.spreadsheet import to_csv
from gotgan.research.statements.items import SHOWN, Item, Statement
from gotgan.research.statements.model import MAX_QUARTERS, Operand, Statements, Value

_text = Catalog(__file__)

_SCALES = {"KRW": ((10**8, "hundred_million"), (10**12, "trillion"))}
_USUAL_SCALES = ((10**6, "million"), (10**9, "billion"))
_LARGE_COMPANY = 50  # with assets over this many of the larger unit, a chart's axis uses it
_SMALL_COMPANY = 1_000  # with assets under this many units, whole units would hide the figures


def groups() -> Iterator[tuple[Text, list[Item]]]:
    kinds: tuple[Statement, ...] = ("income", "balance", "cash_flow")
    for kind in kinds:
        yield _text(f"statement.{kind}"), [item for item in SHOWN.values() if item.statement == kind]


class Scale:
    """The unit in which one company's tables are shown."""

    def __init__(self, statements: Statements, *, coarse: bool = False) -> None:
        assets = max(period.items["total_assets"].value or 0 for period in statements.periods)
        usual, large = _SCALES.get(statements.currency, _USUAL_SCALES)
        self.divisor, key = large if coarse and assets > _LARGE_COMPANY * large[0] else usual
        currency = f"currency.{statements.currency}"
        self.unit = _text(f"scale.{key}", currency=_text(currency) if currency in _text else statements.currency)
        self._places = 1 if assets < _SMALL_COMPANY * self.divisor else 0

    @property
    def legend(self) -> Text:
        return _text("legend", unit=self.unit)

    def cell(self, item: Item, value: Value) -> Text:
        if value.value is None:
            return _text(f"cell.{value.state}")
        if item.unit == "per_share":
            return Text.verbatim(f"{value.value:,.2f}" if self.divisor == 10**6 else f"{value.value:,.0f}")
        scaled = value.value / (10**6 if item.unit == "shares" else self.divisor)
        return Text.verbatim(f"{scaled:z,.{self._places}f}")


def breach_lines(statements: Statements, last: int = MAX_QUARTERS) -> Iterator[Text]:
    """One restatement runs down the whole income statement, so the items that it upsets share a line."""
    for period in statements.periods[-last:]:
        found = [breach for breach in statements.breaches if breach.period_end == period.period_end]
        yield from (breach.message for breach in found if breach.check not in ("sum", "recast", "slice"))
        for check in ("recast", "slice"):
            if titles := [SHOWN[it.item].title for it in found if it.check == check]:
                yield _text(f"breach.{check}", period=period.label, item=Text.join(", ", titles))
        gaps = [
            Text.join(" ", (SHOWN[it.item].title, Text.verbatim(f"{abs(it.difference):,.0f} {statements.currency}")))
            for it in found
            if it.check == "sum" and it.difference
        ]
        if gaps:
            yield _text("breach.sums", year=period.fiscal_year, gaps=Text.join("; ", gaps))


def working(operands: tuple[Operand, ...]) -> str:
    """How a value was reached, in the filer's own tags: `130 [Revenues, 12M→2025-01-26] − 91 [...]`."""

    def term(operand: Operand) -> str:
        period = f"{operand.months}M→{operand.period_end}" if operand.months else operand.period_end
        return f"{'+' if operand.sign > 0 else '−'} {operand.value:,} [{operand.concept}, {period}]"

    return " ".join(map(term, operands)).removeprefix("+ ")


def statements_csv(statements: Statements, language: Language) -> bytes:
    """One row for each period and item, unrounded, with its trace."""
    header = "company,fiscal_year,fiscal_quarter,period_end,basis,item,title,value,currency,state,working,filings,links"
    rows = (
        (
            *(statements.company, period.fiscal_year, period.fiscal_quarter, period.period_end, period.basis),
            *(name, SHOWN[name].title[language], value.value),
            None if SHOWN[name].unit == "shares" else statements.currency,
            *(value.state, working(value.operands), " ".join(value.filings)),
            " ".join(statements.filings[number].url for number in value.filings),
        )
        for period in statements.periods
        for name, value in period.items.items()
    )
    return to_csv([header.split(","), *rows])
