"""The retirement part of the household report."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from gotgan.advice.reports.explanation import Branch, explain_source
from gotgan.advice.reports.outline import Block, Items, Paragraph, Table
from gotgan.advice.reports.rows import Rows
from gotgan.base.figures import Unit, display
from gotgan.base.messages import Catalog, Text
from gotgan.retirement.results import (
    Estate,
    FailedScenario,
    Line,
    Outcome,
    RetirementReport,
    Simulation,
    YearBreakdown,
    YearRow,
)

_text = Catalog(__file__)

YEAR_COLUMNS = tuple(
    _text(f"column.{name}")
    for name in ("earnings", "pensions", "spending", "levies", "one_off", "withdrawal", "shortfall", "wealth")
)
_TOP_LEVERS, _VISIBLE_CHANCE = 5, 0.01
_EVERY_NTH_YEAR = 5
# A year in which one of these moves by more than this share is always shown.
_TURNING_POINTS = ("earnings", "national_pension", "basic_pension", "home_pension", "one_off", "shortfall")
_TURN = 0.25


def retirement_blocks(plan: RetirementReport, every_year: bool) -> Iterator[Block]:
    yield Paragraph(plan.verdict.text, strong=True)
    if plan.provisional:
        yield Paragraph(_text("provisional"))
    if plan.transactions:
        yield Items(_text("heading.events"), tuple(it.statement.text for it in plan.transactions))
    if plan.guardrails:
        yield Items(_text("heading.guardrails"), (plan.guardrails.statement.text,))
    heading = "heading.answers" if len(plan.answers) > 1 else "heading.answer"
    yield Items(_text(heading), tuple(answer.statement.text for answer in plan.answers))
    if ways := plan.strategy.with_property:  # when to claim and what to draw first is the action plan's to say
        yield Items(_text("heading.property"), tuple(option.statement.text for option in ways))
    yield from _comparisons(plan)
    years = plan.years if every_year else turning_years(plan.years)
    rows = tuple((age_shown(plan, year.age), *year_cells(year)) for year in years)
    yield Table(_text("heading.years"), (_text("column.age"), *YEAR_COLUMNS), rows)
    if any(year.earnings for year in years):
        yield Paragraph(_text("note.earnings"))
    if isinstance(plan.estate, Estate):
        yield Paragraph(plan.estate.statement.text)
    yield Items(_text("heading.assumptions"), tuple(it.statement.text for it in plan.assumptions))


def compared(plan: RetirementReport) -> dict[str, Sequence[Outcome]]:
    """The tables of outcomes worth showing beside the home's, by the name of their heading."""
    of_the_home = {it.key for it in plan.home_options.outcomes}
    tables: dict[str, Sequence[Outcome]] = {
        "levers": [it for it in plan.levers if it.key not in of_the_home and _shows(it, plan)][:_TOP_LEVERS]
    }
    if not plan.provisional:  # until the pension and the spouse are known, only rankings are worth reading
        tables |= {"scenarios": plan.scenarios.outcomes, "stresses": plan.stresses}
    return {name: outcomes for name, outcomes in tables.items() if outcomes}


def _shows(lever: Outcome, plan: RetirementReport) -> bool:
    """Whether its row would differ from the plan's."""
    same = (lever.depletion_age, lever.monthly_spending) == (plan.depletion_age, plan.strategy.default.monthly_spending)
    return not same or abs(lever.success_change) >= _VISIBLE_CHANCE


def _comparisons(plan: RetirementReport) -> Iterator[Block]:
    yield from _home_options(plan)
    yield from (_outcomes(name, plan, outcomes) for name, outcomes in compared(plan).items())
    yield Paragraph(_text("note.affordable", confidence=display(plan.strategy.confidence, Unit.RATE)))
    if plan.scenarios.failed:
        yield Items(_text("heading.failed_scenarios"), tuple(map(_why_not, plan.scenarios.failed)))


def _home_options(plan: RetirementReport) -> Iterator[Block]:
    if outcomes := plan.home_options.outcomes:
        table = _outcomes("home", plan, outcomes)
        estates = [display(estate, Unit.WON) for estate in (plan.bequest, *(it.estate for it in outcomes))]
        rows = tuple((*row, estate) for row, estate in zip(table.rows, estates, strict=True))
        yield Table(table.title, (*table.columns, _text("column.estate")), rows)
        assumed = (it.statement.text for it in plan.home_options.assumptions)
        yield Items(None, (*home_notes(plan), *assumed, *map(_why_not, plan.home_options.failed)))


def home_notes(plan: RetirementReport) -> Iterator[Text]:
    if any(it.key == "downsize" and it.monthly_gain < 0 for it in plan.home_options.outcomes):
        yield _text("note.costly_move")
    yield _text("note.estate")


def _why_not(scenario: FailedScenario) -> Text:
    return _text("not_assessed", title=scenario.title.text, supply=scenario.cause)


def _outcomes(name: str, plan: RetirementReport, outcomes: Sequence[Outcome]) -> Table:
    def row(title: Text, it: Outcome | RetirementReport, spending: int) -> tuple[Text, ...]:
        lasts = _text("lasts") if it.depletion_age is None else age_shown(plan, it.depletion_age, it)
        return title, display(it.success_probability, Unit.PROBABILITY), lasts, display(spending, Unit.WON)

    columns = tuple(_text(f"column.{column}") for column in ("case", "success", "depletion", "affordable"))
    rows = [row(_text("as_planned"), plan, plan.strategy.default.monthly_spending)]
    rows += [row(it.title.text, it, it.monthly_spending) for it in outcomes]
    return Table(_text(f"heading.{name}"), columns, tuple(rows))


def age_shown(plan: Simulation, age: int, case: Outcome | Simulation | None = None) -> Text:
    """After one's own life, in the plan or in that case, a year goes by the spouse's age."""
    last, death_age = plan.years[-1], case.changes.death_age if isinstance(case, Outcome) else None
    if last.spouse_age and age >= (death_age or int(plan.figures["plan_to_age"].value) + 1):
        return _text("spouse_age", age=display(age - last.age + last.spouse_age, Unit.AGE))
    return display(age, Unit.AGE)


def turning_years(years: Sequence[YearRow]) -> list[YearRow]:
    def turns(before: YearRow, year: YearRow) -> bool:
        amounts = ((getattr(before, name), getattr(year, name)) for name in _TURNING_POINTS)
        return any(abs(new - old) > _TURN * max(abs(old), abs(new)) for old, new in amounts)

    later = pairwise(years)
    return [
        years[0],
        *(it for before, it in later if not it.age % _EVERY_NTH_YEAR or it is years[-1] or turns(before, it)),
    ]


def year_cells(year: YearRow) -> tuple[Text, ...]:
    """One for each of `YEAR_COLUMNS`."""
    pensions = year.national_pension + year.basic_pension + year.home_pension + year.other_income
    costs = (year.spending + year.loan_payments, year.tax + year.health_premium + year.property_tax)
    return tuple(
        map(
            in_table_units,
            (year.earnings, pensions, *costs, year.one_off, year.withdrawal, year.shortfall, year.wealth),
        )
    )


def in_table_units(won: int, places: int = 1) -> Text:
    """만 원 in Korean and millions in English, as the table's title says."""
    return Text(f"{round(won / 10**4):,}", f"{won / 10**6:,.{places}f}") if won else Text.verbatim("0")


def year_tree(year: YearBreakdown, rows: Rows | None) -> Branch:
    def branch(line: Line) -> Branch:
        below = tuple(map(branch, line.parts)) or (explain_source(line.figure.source, rows),)
        return Branch(text=_text("year_line", label=line.label, amount=line.figure.text), children=below)

    return Branch(text=_text("heading.year", age=display(year.age, Unit.AGE)), children=tuple(map(branch, year.lines)))
