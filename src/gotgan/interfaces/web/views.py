"""What the health and retirement templates are given. The console and the one-file report share these."""

from collections.abc import Callable, Sequence
from typing import Any

from gotgan.advice.reports.rows import Rows
from gotgan.advice.scenarios.timeline import Entry
from gotgan.advice.supervisor.model import RunResponse
from gotgan.app import App
from gotgan.app.advice import explanations
from gotgan.app.storage import runs
from gotgan.base.figures import Source
from gotgan.base.messages import Language, Text
from gotgan.household.events import KINDS
from gotgan.household.model import Household
from gotgan.interfaces.web import charts
from gotgan.interfaces.web.render import text
from gotgan.retirement.results import Outcome, Simulation

_MONTHS_SHOWN = 12
_GROUPS: dict[str, tuple[str, ...]] = {
    "home": ("sell", "buy", "downsize", "home_pension", "rent", "let", "revalue"),
    "work": ("pay", "income", "unemployment_benefit", "back_payment", "return_refund", "voluntary_pension"),
    "loans": ("repay", "borrow", "loan_rate"),
    "family": ("sum", "cost", "living_cost", "care", "gift", "inherit"),
}


def health_view(app: App, run: RunResponse, household: Household, language: Language) -> dict[str, Any]:
    health = run.analysis_results.financial_health
    months = sorted(enumerate(household.cashflow or ()), key=lambda entry: entry[1].month)[-_MONTHS_SHOWN:]
    flows = [flow for _, flow in months]
    paths = explanations(app).paths(runs(app).get(run.run_id))
    return {
        "health": health,
        "months": months,
        "cash_flow_chart": any(flow.complete for flow in flows) and charts.cash_flow(flows, language),
        "graph": health
        and health.findings
        and paths
        and charts.evidence_graph(paths, health.findings, Rows(household), language),
    }


def outlook_view(
    plan: Simulation, language: Language, entries: Sequence[Entry], only: charts.Screen | None = None
) -> dict[str, Any]:
    """An event has the same number on the chart as on the timeline."""
    income_chart, income_key = charts.income_against_spending(plan, language, only)
    marks = [(number, it.age) for number, it in enumerate(entries, 1) if it.on]
    fan_chart = charts.wealth_fan(plan, marks, language, only)
    return {"plan": plan, "fan_chart": fan_chart, "income_chart": income_chart, "income_key": income_key}


def kinds_of_event() -> dict[str, list[tuple[str, Text]]]:
    """By the menu's headings. A kind that is in no group is under the last."""
    grouped = {name for names in _GROUPS.values() for name in names}
    groups = _GROUPS | {"family": (*_GROUPS["family"], *(it for it in KINDS if it not in grouped))}
    return {group: [(it, KINDS[it].label()) for it in names] for group, names in groups.items()}


def outcome_source(plan: Simulation) -> Callable[[Outcome], Source]:
    """A compared case is the plan's own simulation, with that case's changes."""
    simulated = plan.figures["success_probability"].source

    def source(outcome: Outcome) -> Source:
        method = text("method.case", case=outcome.title.text)
        return Source.computed("comparison", simulated, method=method)

    return source
