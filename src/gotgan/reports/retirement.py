"""The retirement part of the household report."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from gotgan.figures import Unit, display
from gotgan.messages import Catalog, Text
from gotgan.reports.explanation import Branch, explain_source
from gotgan.reports.outline import Block, Items, Paragraph, Table
from gotgan.reports.rows import Rows
from gotgan.retirement.results import Line, Outcome, RetirementReport, YearBreakdown, YearRow

_text = Catalog(__file__)

YEAR_COLUMNS = tuple(
    _text(f"column.{name}")
    for name in ("earnings", "pensions", "spending", "levies", "one_off", "withdrawal", "shortfall", "wealth")
)
_TOP_LEVERS = 4
_EVERY_NTH_YEAR = 5
# A year in which one of these starts or stops is always shown.
_TURNING_POINTS = ("earnings", "national_pension", "basic_pension", "home_pension", "one_off", "shortfall")


def retirement_blocks(plan: RetirementReport, every_year: bool) -> Iterator[Block]:
    if plan.provisional:
        yield Paragraph(_text("provisional"))
    yield Items(_text("heading.answers"), tuple(answer.statement.text for answer in plan.answers))
    options = (plan.strategy.best, plan.strategy.with_home_pension)
    yield Items(_text("heading.strategy"), tuple(option.statement.text for option in options if option))
    for heading, outcomes in (
        ("levers", plan.levers[:_TOP_LEVERS]),
        ("scenarios", plan.scenarios.outcomes),
        ("stresses", plan.stresses),
    ):
        # Until the pension and the spouse are known, only the ranking of the levers is worth reading.
        if outcomes and (heading == "levers" or not plan.provisional):
            yield _outcomes(_text(f"heading.{heading}"), plan, outcomes)
    if plan.scenarios.failed:
        failed = (_text("not_assessed", title=it.title.text, supply=it.cause) for it in plan.scenarios.failed)
        yield Items(_text("heading.failed_scenarios"), tuple(failed))
    yield _years(plan.years if every_year else turning_years(plan.years))


def _outcomes(title: Text, plan: RetirementReport, outcomes: Sequence[Outcome]) -> Table:
    def row(name: Text, it: Outcome | RetirementReport, spending: int) -> tuple[Text, ...]:
        lasts = _text("lasts") if it.depletion_age is None else display(it.depletion_age, Unit.AGE)
        return name, display(it.success_probability, Unit.PROBABILITY), lasts, display(spending, Unit.WON)

    columns = tuple(_text(f"column.{name}") for name in ("case", "success", "depletion", "affordable"))
    rows = [row(_text("as_planned"), plan, plan.strategy.default.monthly_spending)]
    return Table(title, columns, (*rows, *(row(it.title.text, it, it.monthly_spending) for it in outcomes)))


def turning_years(years: Sequence[YearRow]) -> list[YearRow]:
    return [years[0]] + [
        year
        for before, year in pairwise(years)
        if year.age % _EVERY_NTH_YEAR == 0
        or year is years[-1]
        or any(bool(getattr(before, name)) != bool(getattr(year, name)) for name in _TURNING_POINTS)
    ]


def year_cells(year: YearRow) -> tuple[Text, ...]:
    """One for each of `YEAR_COLUMNS`."""
    pensions = year.national_pension + year.basic_pension + year.home_pension + year.other_income
    costs = (year.spending + year.loan_payments, year.tax + year.health_premium)
    return tuple(
        map(
            in_table_units,
            (year.earnings, pensions, *costs, year.one_off, year.withdrawal, year.shortfall, year.wealth),
        )
    )


def _years(years: Sequence[YearRow]) -> Table:
    rows = tuple((display(year.age, Unit.AGE), *year_cells(year)) for year in years)
    return Table(_text("heading.years"), (_text("column.age"), *YEAR_COLUMNS), rows)


def in_table_units(won: int, places: int = 1) -> Text:
    """만 원 in Korean and millions in English, as the table's title says."""
    return Text(f"{round(won / 10**4):,}", f"{won / 10**6:,.{places}f}") if won else Text.verbatim("0")


def year_tree(year: YearBreakdown, rows: Rows | None) -> Branch:
    def branch(line: Line) -> Branch:
        below = tuple(map(branch, line.parts)) or (explain_source(line.figure.source, rows),)
        return Branch(text=_text("year_line", label=line.label, amount=line.figure.text), children=below)

    return Branch(text=_text("heading.year", age=display(year.age, Unit.AGE)), children=tuple(map(branch, year.lines)))
