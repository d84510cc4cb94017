"""A run's whole picture as one HTML file, to keep or print. Its numbers open their sources with no server."""

from markupsafe import Markup

from gotgan.advice.reports.retirement import turning_years, year_tree
from gotgan.advice.reports.rows import Rows
from gotgan.advice.supervisor.model import RunInput, RunResponse
from gotgan.app import App
from gotgan.app.advice import stored_runs
from gotgan.app.household import households
from gotgan.app.storage import runs
from gotgan.base.messages import Language
from gotgan.interfaces.web import STATIC
from gotgan.interfaces.web.render import render
from gotgan.interfaces.web.views import health_view, outcome_source, outlook_view


def report_html(app: App, run: RunResponse, language: Language) -> str:
    household = households(app).get(run.customer_id, run.household_version).household
    rows, values = Rows(household), health_view(app, run, household, language)
    if plan := run.analysis_results.retirement_simulation:
        stored = runs(app).get(run.run_id)
        study, changes = stored_runs(app).study(stored), RunInput.model_validate(stored.input).changes
        opened = {
            year.age: year_tree(study.explain_year(year.age, changes), rows) for year in turning_years(plan.years)
        }
        values |= outlook_view(plan, language) | {"opened_years": opened, "source_of": outcome_source(plan)}
    styles = Markup((STATIC / "console.css").read_text(encoding="utf-8"))
    return render("report.html", language, rows, run=run, styles=styles, printable=True, **{"plan": None} | values)
