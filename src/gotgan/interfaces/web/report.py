"""A run's whole picture as one HTML file, to keep or print. Its numbers open their sources with no server."""

from typing import Any

from markupsafe import Markup

from gotgan.advice.plans import wording
from gotgan.advice.plans.results import ActionPlan
from gotgan.advice.reports import household as report
from gotgan.advice.reports.plan import is_compared, titled
from gotgan.advice.reports.retirement import turning_years, year_tree
from gotgan.advice.reports.rows import Rows
from gotgan.advice.scenarios.pricing import priced
from gotgan.advice.scenarios.sketch import Sketch
from gotgan.advice.scenarios.timeline import Timeline
from gotgan.advice.supervisor.model import RunInput, RunResponse
from gotgan.app import App
from gotgan.app.admin import directory
from gotgan.app.advice import plans, stored_runs
from gotgan.app.household import households
from gotgan.app.storage import runs
from gotgan.base.figures import Unit, display
from gotgan.base.messages import Catalog, Language
from gotgan.interfaces.web import STATIC, charts
from gotgan.interfaces.web.render import render
from gotgan.interfaces.web.views import health_view, outcome_source, outlook_view
from gotgan.retirement.changes import NO_CHANGES

_text, words = Catalog(report.__file__), Catalog(__file__, "planning.toml")

_STYLES = ("console.css", "planning.css", "report.css")


def report_html(
    app: App, run: RunResponse, language: Language, name: str | None = None, toolbar: dict[str, str] | None = None
) -> str:
    """`name` is that of a saved scenario. `toolbar` has the addresses that the console offers above the report."""
    run = report.beside_the_plan(run)
    household = households(app).get(run.customer_id, run.household_version).household
    rows, values = Rows(household), health_view(app, run, household, language)
    if plan := run.analysis_results.retirement_simulation:
        stored = runs(app).get(run.run_id)
        study, changes = stored_runs(app).study(stored), RunInput.model_validate(stored.input).changes
        opened = {
            year.age: year_tree(study.explain_year(year.age, changes), rows) for year in turning_years(plan.years)
        }
        entries = Timeline(study, Sketch.of(changes)).entries
        values |= outlook_view(plan, language, entries) | {"opened_years": opened, "source_of": outcome_source(plan)}
        values |= {"entries": entries, "now": priced(study, changes), "before": None}
        if changes.stated():  # actions are for the household's own plan, which a scenario is set beside
            values["before"] = None if study.problems(NO_CHANGES) else priced(study, NO_CHANGES)
        else:
            values |= plan_view(app, plans(app).plan(run.customer_id, run.on), language)
    label = directory(app).get(run.customer_id).label
    values |= {"whose": report.heading(run.customer_id, household, run.on, label), "questions": report.questions(run)}
    styles = Markup("".join((STATIC / it).read_text(encoding="utf-8") for it in _STYLES))
    values |= {"p": words, "name": name, "toolbar": toolbar}
    return render("report.html", language, rows, run=run, styles=styles, printable=True, **{"plan": None} | values)


def plan_view(app: App, plan: ActionPlan, language: Language) -> dict[str, Any]:
    """What `_plan.html` and `_actions.html` are given."""
    proposed = _text("plan.with_the_home" if plan.together.changes.housing_pension else "plan.together")
    cases = dict(zip((_text("as_planned"), proposed), plans(app).savings(plan), strict=False))
    return {
        "action_plan": plan,
        "leading": wording.leading(plan),
        "is_compared": is_compared(plan),
        "titled": titled,
        "percent": display(plan.confidence, Unit.RATE),
        "runs_out": wording.runs_out,
        "simulated": wording.SIMULATED,
        "savings_chart": charts.savings(cases, plan.verdict.text, language),
    }
