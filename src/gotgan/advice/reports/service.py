"""Reading the evidence behind a stored run."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from gotgan.advice.plans.model import RUN_KIND
from gotgan.advice.plans.results import ActionPlan
from gotgan.advice.reports.explanation import Branch, explain_figures, explain_findings
from gotgan.advice.reports.rows import Rows
from gotgan.household.service import Households
from gotgan.storage.evidence.model import Path
from gotgan.storage.evidence.service import Evidence
from gotgan.storage.runs.model import NoResult, Run
from gotgan.storage.runs.outbox import Outbox
from gotgan.storage.runs.service import Runs

if TYPE_CHECKING:
    from gotgan.retirement.planner import Study


@dataclass(frozen=True, slots=True)
class Explanations:
    runs: Runs
    households: Households
    outbox: Outbox
    evidence: Evidence
    study_of: "Callable[[Run], Study]"
    plan_of: Callable[[Run], ActionPlan]

    def paths(self, run: Run) -> list[Path] | None:
        """None while the graph is not stored. A child's evidence is in its parent's graph."""
        run_id = run.parent_id or run.run_id
        self.outbox.drain(run_id)  # a chat's graph is written after the reply; a reader need not wait for that
        return self.evidence.paths(run_id)

    def explain(self, run_id: int, figure: str | None = None) -> Branch:
        """The findings and their rows; or, given `figure` or a run that has no rules, the figures and their sources."""
        run = self.runs.get(run_id)
        if run.result is None:
            raise NoResult(run)
        rows = self._rows(run)
        if run.kind == RUN_KIND:  # which is stored without its words
            return explain_figures(run.model_copy(update={"result": self.plan_of(run).document()}), rows, figure or "")
        if rows and figure is None:
            return explain_findings(run, self.paths(run) or (), rows)
        return explain_figures(run, rows, figure or "")

    def explain_year(self, run_id: int, age: int) -> Branch:
        """One year of the run's plan, opened down to the parameters and articles behind it."""
        from gotgan.advice.reports.retirement import year_tree
        from gotgan.advice.supervisor.model import RunInput

        run = self.runs.get(run_id)
        year = self.study_of(run).explain_year(age, RunInput.model_validate(run.input).changes)
        return year_tree(year, self._rows(run))

    def _rows(self, run: Run) -> Rows | None:
        if run.customer_id is None or run.household_version is None:
            return None
        version = self.households.get(run.customer_id, run.household_version)
        return Rows(version.household, lambda: self.households.transactions(version))
