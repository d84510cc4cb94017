"""Answers "why?": a finding by the rows that fired it, a figure by its parts and the articles behind them."""

from collections.abc import Iterable, Iterator

from gotgan.base.figures import Figure, Sentence, Source, Unit
from gotgan.chat.context import Context
from gotgan.chat.understanding.model import Why
from gotgan.chat.wording import lines, listed, prose, quoted, say, simulated_age, simulated_monthly
from gotgan.household.model import Household
from gotgan.retirement.changes import label
from gotgan.retirement.narration.wording import about
from gotgan.retirement.results import Line, Simulation, YearRow
from gotgan.storage.evidence.finding import Area, Finding

_YEAR_LINES = {
    "tax": "tax",
    "health_premium": "health_premium",
    "national_pension": "national_pension",
    "basic_pension": "basic_pension",
    "spending": "outgoings",
}
_RULES = {
    "dependant": ("RT_DEPENDANT_LOST",),
    "crevasse": ("RT_INCOME_GAP",),
    "idle_money": ("RT_IDLE_CHECKING", "RT_MATURED_DEPOSIT", "FH_DEPOSIT_EXPIRING_SOON"),
    "debt": ("RT_DEBT_IN_RETIREMENT", "RT_BORROWING_AHEAD"),
}
_MEASURES = {
    "liquidity": ("reserve_months", "liquid_assets", "monthly_spending"),
    "debt": ("debts", "dsr", "debt_to_assets"),
    "cashflow": ("surplus_rate", "monthly_income", "monthly_spending"),
}
_MAIN_TERMS = ("retirement_age", "monthly_expense", "monthly_saving", "return_rate", "inflation_rate", "plan_to_age")
_NAMED_SECTIONS = ("accounts", "properties", "loans", "insurance")
_A_SECOND_PENSION = 1.05  # a rise of more than this is not rounding
_MOST_FINDINGS, _MOST_LISTED, _MOST_ROWS, _MOST_ARTICLES = 2, 5, 3, 3


def explain(why: Why, context: Context) -> Sentence:
    simulation, subject = context.simulation, why.subject
    if why.age is not None and why.age not in (row.age for row in simulation.years):
        return say(
            "why.no_such_year",
            first=simulated_age(simulation.years[0].age),
            last=simulated_age(simulation.years[-1].age),
        )
    if subject in _YEAR_LINES:
        return _line_of_a_year(subject, why.age, context)
    if subject == "score":
        return _score(context)
    if subject == "wealth":
        return _wealth(why.age, context)
    if subject == "assumptions":
        return _assumptions(context)
    if subject == "peers":
        return _peers(context)
    if subject in _RULES or subject in list(Area):
        paid_off = _paid_off(simulation) if subject == "debt" else None
        scope = say("why.cover_checked") if subject == Area.INSURANCE else None
        return lines(_measures(subject, context), paid_off, _findings(subject, context), scope)
    if subject == "success_probability" and why.age is None:
        return lines(_odds(simulation), _flows(_typical_year(simulation), context))
    if why.age is not None:
        return _flows(why.age, context)
    return lines(simulation.verdict, _course(context))


def all_findings(context: Context) -> Sentence:
    summary = context.diagnosis.summary if context.diagnosis else say("why.not_diagnosed")
    return lines(summary, listed(_finding(it, context.baseline.household) for it in context.findings[:_MOST_LISTED]))


def _odds(simulation: Simulation) -> Sentence:
    success = simulation.figures["success_probability"]
    paths = Figure.of("paths", simulation.paths, Unit.NUMBER, Source.assumed("paths"))
    counted = say("why.odds", paths=paths, success=success)
    if not (short := simulation.depletion):
        return counted
    age = Figure.of("median_depletion_age", short.median_age, Unit.AGE, success.source)
    gap = Figure.of("monthly_shortfall", short.monthly_shortfall, Unit.WON_PER_MONTH, success.source)
    return prose(counted, say("why.odds_failing", age=age, gap=gap))


def _wealth(age: int | None, context: Context) -> Sentence:
    """In the year asked about, or else on retiring and at the end."""
    simulation, figures = context.simulation, context.simulation.figures
    source, bands = figures["final_wealth"].source, simulation.bands
    row = next((it for it in simulation.years if it.age == age), simulation.years[-1])
    place = bands.ages.index(row.age) if row.age in bands.ages else -1
    amounts = {"wealth": row.wealth, "poor": bands.p10[place], "good": bands.p90[place]}
    shown = {name: Figure.of(name, max(won, 0), Unit.WON, source) for name, won in amounts.items()}
    on_retiring, runs_out = figures.get("wealth_at_retirement"), simulation.depletion_age
    return lines(
        say("why.start", wealth=on_retiring) if on_retiring and age is None else None,
        simulation.verdict if runs_out is not None and runs_out <= row.age else None,
        say("why.wealth", age=simulated_age(row.age), **shown),
    )


def _assumptions(context: Context) -> Sentence:
    held = context.baseline.study.baseline(context.changes)
    working = int(held["retirement_age"].value) > context.baseline.study.age
    fields = [it for it in _MAIN_TERMS if it in held and (working or it not in ("retirement_age", "monthly_saving"))]
    terms = Sentence.join(", ", (say("term", label=label(it), value=held[it]) for it in fields))
    rest = [it.statement for it in context.simulation.assumptions if it.field.split(".")[-1] not in fields]
    return lines(say("why.assumptions", terms=terms), listed(rest))


def _course(context: Context) -> Sentence:
    """From what there is at retirement, through any years without a pension, to what is drawn in a usual year."""
    simulation = context.simulation
    figures, crevasse = simulation.figures, simulation.crevasse
    start = say("why.start", wealth=figures["wealth_at_retirement"]) if "wealth_at_retirement" in figures else None
    gap = say("why.crevasse", years=figures["crevasse_years"], gap=figures["crevasse_gap"]) if crevasse else None
    return prose(start, gap, _flows(_typical_year(simulation), context))


def _flows(age: int, context: Context) -> Sentence:
    year = _year(age, context)
    income, costs = year["income"].figure, [year[name].figure for name in ("outgoings", "tax", "health_premium")]
    balance = int(income.value) - sum(int(it.value) for it in costs)
    source = Source.computed("yearly_balance", *(Source.computed(it.name) for it in (income, *costs)))
    difference = Figure.of("yearly_balance", abs(balance), Unit.WON_PER_YEAR, source)
    ending = "spare" if balance >= 0 else "unmet" if "shortfall" in year else "drawn"
    return prose(
        say("why.flows", age=simulated_age(age), income=income, spending=costs[0], tax=costs[1], premium=costs[2]),
        say(f"why.flows_{ending}", difference=difference),
        say("why.year_end", wealth=year["wealth"].figure),
    )


def _line_of_a_year(subject: str, age: int | None, context: Context) -> Sentence:
    simulation, law = context.simulation, context.baseline.law.on(context.simulation.on)
    if age is None and subject == "national_pension" and not any(row.national_pension for row in simulation.years):
        return prose(say("why.no_national_pension"), _flows(_typical_year(simulation), context))
    chosen = age is None
    if age is None:
        earliest = law["basic_pension.start_age"] if subject == "basic_pension" else 0
        age = min(max(_year_of_interest(subject, simulation), earliest), simulation.years[-1].age)
    paid_from = next((row.age for row in simulation.years if row.age >= age and getattr(row, subject)), age)
    later = say("why.paid_later", age=simulated_age(paid_from)) if paid_from > age else None
    year = context.baseline.study.explain_year(age, context.changes)
    found = [it for it in walk(year.lines) if it.figure.name == _YEAR_LINES[subject]]
    if not found:
        return prose(say("why.nothing_that_year", age=simulated_age(age)), later)
    opened = (lines(_headline(age, it), listed(map(_part, it.parts))) for it in found)
    methods = dict.fromkeys(it.figure.source.note for it in walk(found) if it.figure.source.note)
    how = (say("why.method", method=method) for method in list(methods)[:1])
    threshold = law.figure(f"basic_pension.{'single' if year.spouse_age is None else 'couple'}_threshold")
    means_test = say("why.means_test", threshold=threshold) if subject == "basic_pension" else None
    course = _around(subject, age, simulation) if chosen else None
    return lines(*opened, means_test, later, course, *how, _articles(found, context))


def _around(subject: str, age: int, simulation: Simulation) -> Sentence | None:
    """What one year alone would hide: retired years with no premium before it, or a second pension after it."""
    retired = [row for row in simulation.years if not row.earnings]
    if subject == "health_premium" and retired and retired[0].age < age and not retired[0].health_premium:
        return say("why.free_before", age=simulated_age(age))
    now = next(getattr(row, subject) for row in simulation.years if row.age == age)
    if subject != "national_pension" and not (subject == "basic_pension" and now):
        return None
    most = max(simulation.years, key=lambda row: about(getattr(row, subject) / 12))
    if most.age > age and getattr(most, subject) > now * _A_SECOND_PENSION:
        monthly = simulated_monthly("monthly_pension", getattr(most, subject))
        return say("why.more_later", age=simulated_age(most.age), monthly=monthly)
    return None


def _headline(age: int, line: Line) -> Sentence:
    monthly = Figure.of("monthly", about(int(line.figure.value) / 12), Unit.WON_PER_MONTH, line.figure.source)
    if not line.figure.value:
        return say("why.line_none", age=simulated_age(age), label=line.label, value=line.figure)
    return say("why.line", age=simulated_age(age), label=line.label, value=line.figure, monthly=monthly)


def _part(line: Line) -> Sentence:
    whole = say("part", label=line.label, value=line.figure)
    return say("part_with", whole=whole, parts=Sentence.join(", ", map(_part, line.parts))) if line.parts else whole


def _articles(found: list[Line], context: Context) -> Sentence | None:
    parameters = context.baseline.law.parameters
    sources = (source for line in walk(found) for source in line.figure.source.inputs)
    articles = {parameters[it.ref].source: it for it in sources if it.ref in parameters}
    named = [quoted("article", article, source) for article, source in articles.items()][:_MOST_ARTICLES]
    return say("basis.law", articles=Sentence.join(", ", (say("plain", it=it) for it in named))) if named else None


def _score(context: Context) -> Sentence:
    if not (diagnosis := context.diagnosis):
        return say("why.not_diagnosed")
    areas = (
        say("why.area", title=it.title, score=it.figure, most=Figure.of("most", it.max, Unit.SCORE, it.figure.source))
        for it in diagnosis.areas.values()
        if it.figure
    )
    return lines(diagnosis.summary, listed(areas), *(it.problem for it in diagnosis.findings[:_MOST_FINDINGS]))


def _measures(subject: str, context: Context) -> Sentence | None:
    known = {it.figure.name: it for it in context.diagnosis.metrics} if context.diagnosis else {}
    found = [known[it] for it in _MEASURES.get(subject, ()) if it in known]
    terms = Sentence.join(", ", (say("term", label=it.label, value=it.figure) for it in found))
    return say("why.measures", terms=terms) if found else None


def _peers(context: Context) -> Sentence:
    diagnosis = context.diagnosis
    if not (diagnosis and diagnosis.peers):
        return say("why.not_diagnosed")
    told = (
        say(f"why.peers.quarter_{it.quarter}", label=it.label, own=it.own, median=it.median) for it in diagnosis.peers
    )
    return lines(*told, *(it.statement for it in diagnosis.assumptions if it.field == "peers"))


def _findings(subject: str, context: Context) -> Sentence:
    fired = [it for it in context.findings if it.rule_code in _RULES.get(subject, ()) or it.area == subject]
    if fired:
        return lines(*(_finding(it, context.baseline.household) for it in fired[:_MOST_FINDINGS]))
    if subject == "dependant":
        return _not_losing_the_status(context)
    if subject == "crevasse" and context.simulation.crevasse:
        return _course(context)  # too small for a finding
    if subject not in list(Area):
        return say(f"why.none.{subject}")
    # Unknown is not the same as fine.
    assessed = context.diagnosis and context.diagnosis.areas[Area(subject)].score is not None
    return say("why.none.area" if assessed else "why.not_diagnosed")


def _paid_off(simulation: Simulation) -> Sentence | None:
    paying = [row.age for row in simulation.years if row.loan_payments]
    return (
        say("why.paid_off", age=simulated_age(paying[-1])) if paying and paying[-1] < simulation.years[-1].age else None
    )


def _not_losing_the_status(context: Context) -> Sentence:
    """Either it is kept for life or it was never there."""
    law = context.baseline.law.on(context.simulation.on)
    income, most = law.figure("health.dependant_income_limit"), law.figure("health.dependant_property_limit")
    pays = any(row.health_premium for row in context.simulation.years)
    return lines(
        say("why.dependant_never" if pays else "why.dependant_kept"),
        say("why.dependant_terms", income=income, property=most),
        _line_of_a_year("health_premium", None, context) if pays else None,
    )


def _finding(finding: Finding, household: Household) -> Sentence:
    rows = dict.fromkeys(row for source in finding.evidence for row in source.rows() if row[0] in _NAMED_SECTIONS)
    names = [
        say("plain", it=quoted("row", getattr(household, section)[position].name, Source.row(section, position)))
        for section, position in list(rows)[:_MOST_ROWS]
    ]
    basis = say("basis.rows", rows=Sentence.join(", ", names)) if names else None
    return lines(prose(finding.problem, finding.remedy), basis)


def _year_of_interest(subject: str, simulation: Simulation) -> int:
    """The first in which someone who has retired pays it or gets it, which for the retired is this year."""
    if subject == "basic_pension" and simulation.years[0].basic_pension:
        return simulation.years[0].age  # it is paid already, at work or not
    usual = (row for row in simulation.years if not (row.earnings or row.one_off or row.shortfall))
    first = next((row for row in usual if getattr(row, subject)), None)
    # A 기초연금 that begins only once savings are gone would hide that there is none at first.
    is_telling = first and (subject != "basic_pension" or first is simulation.years[0])
    return first.age if first and is_telling else _typical_year(simulation)


def _typical_year(simulation: Simulation) -> int:
    """A whole year of retirement with the pensions running, and the money not yet gone if there is such a year."""

    def unusual(row: YearRow) -> tuple[bool, ...]:
        return bool(row.earnings), bool(row.shortfall), not row.national_pension, bool(row.one_off or row.loan_payments)

    return min(simulation.years[1:] or simulation.years, key=unusual).age


def _year(age: int, context: Context) -> dict[str, Line]:
    return {it.figure.name: it for it in context.baseline.study.explain_year(age, context.changes).lines}


def walk(found: Iterable[Line]) -> Iterator[Line]:
    for line in found:
        yield line
        yield from walk(line.parts)
