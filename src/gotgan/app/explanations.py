"""Reading the evidence behind a stored run."""

from gotgan.advice.reports.explanation import Branch, explain_figures, explain_findings
from gotgan.advice.reports.rows import Rows
from gotgan.app.core import App
from gotgan.app.evidence import evidence
from gotgan.app.runs import outbox, runs
from gotgan.app.storage import households
from gotgan.storage.evidence.model import Path
from gotgan.storage.runs.model import NoResult, Run


def evidence_paths(app: App, run: Run) -> list[Path] | None:
    """None while the graph is not stored. A child's evidence is in its parent's graph."""
    run_id = run.parent_id or run.run_id
    outbox(app).drain(run_id)  # a chat's graph is written after the reply; a reader need not wait for that
    return evidence(app).paths(run_id)


def rows_of(app: App, run: Run) -> Rows | None:
    if run.customer_id is None or run.household_version is None:
        return None
    version = households(app).get(run.customer_id, run.household_version)
    return Rows(version.household, lambda: households(app).transactions(version))


def explain(app: App, run_id: int, figure: str | None = None) -> Branch:
    """The findings and their rows; or, given `figure` or a run that has no rules, the figures and their sources."""
    run = runs(app).get(run_id)
    if run.result is None:
        raise NoResult(run)
    rows = rows_of(app, run)
    if rows and figure is None:
        return explain_findings(run, evidence_paths(app, run) or (), rows)
    return explain_figures(run, rows, figure or "")


def explain_year(app: App, run_id: int, age: int) -> Branch:
    """One year of the run's plan, opened down to the parameters and articles behind it."""
    from gotgan.advice.reports.retirement import year_tree
    from gotgan.advice.supervisor.model import RunInput
    from gotgan.app.supervisor import study_of

    run = runs(app).get(run_id)
    year = study_of(app, run).explain_year(age, RunInput.model_validate(run.input).changes)
    return year_tree(year, rows_of(app, run))
