"""The financial analyst: growth, margins, returns, cash conversion and leverage."""

from collections.abc import Iterator, Sequence
from datetime import date

from gotgan.base.figures import Figure, Phrasebook, Record, Sentence, Unit
from gotgan.base.messages import Text
from gotgan.research.analysis import charts
from gotgan.research.analysis.figures import computed, money, number, source_of, unsigned, words
from gotgan.research.analysis.operations import Amount, Growth, Margin, Over, Ratio, StatementOperation, at
from gotgan.research.analysis.section import Cell, Chart, Row, Section, Table
from gotgan.research.statements.items import SHOWN, Item
from gotgan.research.statements.layout import Scale, breach_lines, groups
from gotgan.research.statements.model import Period, State, Statements

_say = Phrasebook(__file__)
_text = _say.text

_OVERDUE_DAYS = 92 + 90  # the next quarter, and the longest time allowed for its report
_RESULTS = ("revenue", "operating_income", "net_income")
_ANNUAL_ITEMS = (
    *(*_RESULTS, "eps_diluted", "operating_cash_flow", "capex", "free_cash_flow", "dividends", "buybacks"),
    *("cash", "debt", "total_assets", "equity_parent"),
)


class Financials(Record):
    statements: Statements
    as_of: date

    def analyse(self) -> Section:
        statements = self.statements
        last = statements.periods[-1]
        overdue = statements.quarters and (self.as_of - last.period_end).days > _OVERDUE_DAYS
        return Section(
            title=_text("financial.title"),
            headlines=tuple(_headlines(statements)),
            details=tuple(_details(statements)),
            charts=tuple(_charts(statements)),
            tables=(_annual_table(statements), _ratio_table(statements), *_statement_tables(statements)),
            warnings=(
                *([_text("financial.stale", day=str(last.period_end))] if overdue else []),
                *breach_lines(statements),
            ),
            notes=(*([_text("financial.bank")] if statements.financial else []), *statements.notices),
        )


def span_of(statements: Statements) -> Over:
    return "quarter" if statements.quarters else "year"


def measures(over: Over) -> list[StatementOperation]:
    return [
        *(Growth(item=item, over=over) for item in ("revenue", "operating_income", "net_income")),
        *(Margin(item=item, over=over) for item in ("gross_profit", "operating_income", "net_income")),
        *(Ratio(ratio=ratio) for ratio in ("return_on_equity", "return_on_assets", "cash_conversion")),
        *(
            Ratio(ratio=ratio)
            for ratio in ("debt_to_equity", "liabilities_to_assets", "current_ratio", "interest_cover")
        ),
    ]


def history(operation: StatementOperation, statements: Statements, factor: float = 100) -> list[tuple[date, float]]:
    figures = ((period, at(operation, statements, period)) for period in statements.periods)
    return [(period.period_end, number(figure) * factor) for period, figure in figures if figure]


def row_of(title: Text, figures: Sequence[Figure | None]) -> list[Row]:
    """No row at all where nothing is known."""
    return [Row(title=title, cells=tuple(figure or _text("unknown") for figure in figures))] if any(figures) else []


def _headlines(statements: Statements) -> Iterator[Sentence]:
    last, over = statements.periods[-1], span_of(statements)
    end = Figure.of("period_end", last.period_end, Unit.DATE, words("period", last.label).source)
    yield _say("financial.latest", period=words("period", last.label), end=end)
    for item in _RESULTS:
        if amount := Amount(item=item, over=over).run(statements):
            yield _change(statements, Growth(item=item, over=over), amount)
    if equity_return := Ratio(ratio="return_on_equity").run(statements):
        yield _say("financial.return", rate=equity_return)
    breaches = [it for it in statements.breaches if it.period_end == last.period_end and it.check != "sum"]
    if any(it.check in ("balance", "scale") or it.item in _RESULTS for it in breaches):
        yield _say("financial.doubtful")


def _change(statements: Statements, growth: Growth, amount: Figure) -> Sentence:
    title, pair = SHOWN[growth.item].title, growth.operands(statements)
    if rate := growth.run(statements):
        key = "financial.rose" if number(rate) >= 0 else "financial.fell"
        return _say(key, item=title, amount=amount, rate=unsigned(rate))
    if pair:  # a percentage of a loss says nothing
        return _say("financial.against", item=title, amount=amount, before=pair[1])
    return _say("financial.was", item=title, amount=amount)


def _details(statements: Statements) -> Iterator[Sentence]:
    over = span_of(statements)
    candidates: dict[str, dict[str, StatementOperation]] = {
        "margin": {
            "now": Margin(item="operating_income", over=over),
            "before": Margin(item="operating_income", over=over, quarters_ago=4),
        },
        "cash": {"flow": Amount(item="operating_cash_flow", over="year"), "share": Ratio(ratio="cash_conversion")},
        "free_cash": {"capex": Amount(item="capex", over="year"), "free": Amount(item="free_cash_flow", over="year")},
        "leverage": {"debt": Amount(item="debt", over=over), "share": Ratio(ratio="debt_to_equity")},
        "return_on_assets": {"rate": Ratio(ratio="return_on_assets")},
        "payout": {
            "dividends": Amount(item="dividends", over="year"),
            "buybacks": Amount(item="buybacks", over="year"),
        },
        "assets": {"assets": Amount(item="total_assets", over=over), "share": Ratio(ratio="liabilities_to_assets")},
    }
    for key, operations in candidates.items():
        figures = {name: figure for name, it in operations.items() if (figure := it.run(statements))}
        if figures.keys() == operations.keys():
            yield _say(f"financial.{key}", **figures)
    yield from _net_cash(statements)


def _net_cash(statements: Statements) -> Iterator[Sentence]:
    over = span_of(statements)
    cash, invested, debt = (
        Amount(item=item, over=over).run(statements) for item in ("cash", "short_term_investments", "debt")
    )
    has_investments = any(period.items["short_term_investments"].value for period in statements.periods[-4:])
    if cash and debt and (invested or not has_investments) and not statements.financial:
        held = [cash, invested] if invested else [cash]
        method = Text.join(" − ", (Text.join(" + ", (it.text for it in held)), debt.text))
        source = computed("net_cash", method, *held, debt)
        amount = sum(map(number, held)) - number(debt)
        key = "financial.net_cash" if amount >= 0 else "financial.net_debt"
        yield _say(key, amount=money(key.partition(".")[2], abs(amount), statements.currency, source))


def _charts(statements: Statements) -> Iterator[Chart]:
    scale, over = Scale(statements, coarse=True), span_of(statements)

    def amounts(*items: str) -> dict[Text, list[tuple[date, float]]]:
        series = {SHOWN[it].title: history(Amount(item=it, over=over), statements, 1 / scale.divisor) for it in items}
        return {title: points for title, points in series.items() if points}

    if earnings := amounts("revenue", "operating_income", "net_income"):
        yield charts.bars(_text("financial.chart.trend", items=Text.join(", ", earnings)), scale.unit, earnings)
    margins = (Margin(item=item, over=over) for item in ("gross_profit", "operating_income", "net_income"))
    if shares := {margin.title: points for margin in margins if len(points := history(margin, statements)) > 1}:
        yield charts.lines(_text("financial.chart.trend", items=Text.join(", ", shares)), Text.verbatim("%"), shares)
    if not statements.financial and (cash := amounts("operating_cash_flow", "capex", "free_cash_flow")):
        yield charts.bars(_text("financial.chart.cash"), scale.unit, cash)


def _ratio_table(statements: Statements) -> Table:
    periods = statements.periods[:-7:-1]
    rows = (
        row
        for measure in measures(span_of(statements))
        for row in row_of(measure.title, [at(measure, statements, period) for period in periods])
    )
    return Table(
        title=_text("financial.ratios"),
        columns=tuple(map(_heading, periods)),
        rows=tuple(rows),
        note=_text("financial.ratios_note"),
    )


def _annual_table(statements: Statements) -> Table:
    scale, years = Scale(statements), statements.annual[::-1]
    return Table(
        title=_text("financial.statement", title=_text("financial.annual"), unit=scale.unit),
        columns=tuple(map(_heading, years)),
        rows=tuple(
            Row(title=SHOWN[name].title, cells=tuple(_cell(statements, scale, SHOWN[name], year) for year in years))
            for name in _ANNUAL_ITEMS
            if any(year.items[name].value is not None for year in years)
        ),
    )


def _cell(statements: Statements, scale: Scale, item: Item, period: Period) -> Cell:
    value = period.items[item.name]
    shown = scale.cell(item, value)
    if value.value is None:
        return shown
    source = source_of(statements, item.name, value)
    return Figure(name=item.name, value=value.value, unit=Unit.NUMBER, text=shown, source=source)


def _statement_tables(statements: Statements) -> Iterator[Table]:
    scale, periods = Scale(statements), statements.periods[::-1]
    for title, items in groups():
        idle = [item for item in items if periods[0].items[item.name].state is State.NOT_APPLICABLE]
        notes = [_text("financial.legend")] if items[0].statement == "income" else []
        if idle:
            notes.append(_text("financial.not_applicable", items=Text.join(", ", (item.title for item in idle))))
        yield Table(
            title=_text("financial.statement", title=title, unit=scale.unit),
            columns=tuple(map(_heading, periods)),
            rows=tuple(
                Row(title=item.title, cells=tuple(_cell(statements, scale, item, it) for it in periods))
                for item in items
                if item not in idle
            ),
            note=Text.join(" ", notes) if notes else None,
        )


def _heading(period: Period) -> Text:
    return Text.verbatim(period.heading)
