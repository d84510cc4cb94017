"""What the health and retirement templates are given. The console and the one-file report share these."""

from collections.abc import Callable
from typing import Any

from gotgan.advice.reports.rows import Rows
from gotgan.advice.supervisor.model import RunResponse
from gotgan.app import App
from gotgan.app.advice import explanations
from gotgan.app.storage import runs
from gotgan.base.figures import Source
from gotgan.base.messages import Language
from gotgan.household.model import Household
from gotgan.interfaces.web import charts
from gotgan.interfaces.web.render import text
from gotgan.retirement.results import Outcome, Simulation

_MONTHS_SHOWN = 12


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


def outlook_view(plan: Simulation, language: Language) -> dict[str, Any]:
    income_chart, income_key = charts.income_against_spending(plan, language)
    fan_chart = charts.wealth_fan(plan, language)
    return {"plan": plan, "fan_chart": fan_chart, "income_chart": income_chart, "income_key": income_key}


def outcome_source(plan: Simulation) -> Callable[[Outcome | None], Source]:
    """A compared case is the plan's own simulation, with that case's changes."""
    simulated = plan.figures["success_probability"].source

    def source(outcome: Outcome | None) -> Source:
        method = text("method.case", case=outcome.title.text) if outcome else text("method.search")
        return Source.computed("comparison", simulated, method=method)

    return source
