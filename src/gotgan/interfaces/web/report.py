"""A run's whole picture as one HTML file, to keep or print. Its numbers open their sources with no server."""

from collections.abc import Sequence
from typing import Any

from markupsafe import Markup

from gotgan.advice.plans import wording
from gotgan.advice.plans.results import ActionPlan
from gotgan.advice.reports import household as report
from gotgan.advice.reports.plan import is_compared, titled
from gotgan.advice.reports.retirement import turning_years, year_tree
from gotgan.advice.reports.rows import Rows
from gotgan.advice.supervisor.model import RunInput, RunResponse
from gotgan.app import App
from gotgan.app.admin import directory
from gotgan.app.advice import plans, stored_runs
from gotgan.app.household import households
from gotgan.app.storage import runs
from gotgan.base.figures import Unit, display
from gotgan.base.messages import Catalog, Language
from gotgan.base.rendering.charts import line_series, to_svg
from gotgan.interfaces.web import STATIC
from gotgan.interfaces.web.render import render, text
from gotgan.interfaces.web.views import health_view, outcome_source, outlook_view
from gotgan.retirement.results import YearRow

_text = Catalog(report.__file__)

_LARGE = {Language.KO: 10**8, Language.EN: 10**6}  # 억, million
_SMALL = {Language.KO: 10**4, Language.EN: 10**6}  # 만, million


def report_html(app: App, run: RunResponse, language: Language) -> str:
    run = report.beside_the_plan(run)
    household = households(app).get(run.customer_id, run.household_version).household
    rows, values = Rows(household), health_view(app, run, household, language)
    if plan := run.analysis_results.retirement_simulation:
        stored = runs(app).get(run.run_id)
        study, changes = stored_runs(app).study(stored), RunInput.model_validate(stored.input).changes
        opened = {
            year.age: year_tree(study.explain_year(year.age, changes), rows) for year in turning_years(plan.years)
        }
        values |= outlook_view(plan, language) | {"opened_years": opened, "source_of": outcome_source(plan)}
        if not changes.stated():  # actions are for the household's own plan
            values |= plan_view(app, plans(app).plan(run.customer_id, run.on), language)
    label = directory(app).get(run.customer_id).label
    values |= {"whose": report.heading(run.customer_id, household, run.on, label), "questions": report.questions(run)}
    styles = Markup("".join((STATIC / it).read_text(encoding="utf-8") for it in ("console.css", "report.css")))
    return render("report.html", language, rows, run=run, styles=styles, printable=True, **{"plan": None} | values)


def plan_view(app: App, plan: ActionPlan, language: Language) -> dict[str, Any]:
    """What `_plan.html` and `_actions.html` are given."""
    return {
        "action_plan": plan,
        "leading": wording.leading(plan),
        "is_compared": is_compared(plan),
        "titled": titled,
        "percent": display(plan.confidence, Unit.PROBABILITY),
        "runs_out": wording.runs_out,
        "simulated": wording.SIMULATED,
        "savings_chart": _savings_chart(plan, plans(app).savings(plan), language),
    }


def _savings_chart(plan: ActionPlan, cases: Sequence[Sequence[YearRow]], language: Language) -> Markup:
    names = [_text("as_planned"), _text("plan.together")][: len(cases)]
    large = max(year.wealth for years in cases for year in years) >= _LARGE[Language.KO]
    divisor = (_LARGE if large else _SMALL)[language]
    values = [
        {"age": year.age + 1, "case": name, "won": max(year.wealth, 0) / divisor}
        for name, years in zip(names, cases, strict=True)
        for year in years
    ]
    ages = {"field": "age", "type": "quantitative", "title": text("chart.age"), "scale": {"zero": False, "nice": False}}
    amount = {"field": "won", "type": "quantitative", "title": text("chart.large" if large else "chart.small")}
    # The proposed plan is the solid line, so that the eye goes to it.
    encoding = {"x": ages | {"axis": {"tickCount": 8, "format": "d"}}, "y": amount} | line_series("case", names[::-1])
    spec = {"height": 150, "data": {"values": values}, "mark": {"type": "line", "strokeWidth": 4}, "encoding": encoding}
    return to_svg(spec, plan.verdict.text, language)
