"""The supervisor, what can be done with its stored runs, saved scenarios and the batch."""

from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gotgan.app.core import App, wired
from gotgan.app.guards import compliance, gateway
from gotgan.app.health import health_policy
from gotgan.app.household import households
from gotgan.app.settings import revealed
from gotgan.app.storage import database, evidence, outbox, parameter_archive, runs
from gotgan.base.clock import today
from gotgan.base.errors import needing_extra

if TYPE_CHECKING:
    from gotgan.advice.batch.model import Shard
    from gotgan.advice.batch.service import Batch
    from gotgan.advice.batch.temporal import Temporal
    from gotgan.advice.plans.call_list import Calls
    from gotgan.advice.plans.results import ActionPlan, Effect, Impact
    from gotgan.advice.plans.service import Plans
    from gotgan.advice.reports.service import Explanations
    from gotgan.advice.scenarios.service import Scenarios
    from gotgan.advice.supervisor.replay import StoredRuns
    from gotgan.advice.supervisor.service import Supervisor
    from gotgan.retirement.planner import Planner
    from gotgan.storage.runs.model import Run
    from gotgan.storage.runs.replay import Replays


@wired
def supervisor(app: App) -> "Supervisor":
    from gotgan.advice.supervisor.agents import Agents
    from gotgan.advice.supervisor.baselines import recent_baselines
    from gotgan.advice.supervisor.closing import Closing
    from gotgan.advice.supervisor.graph import build_graph
    from gotgan.advice.supervisor.service import Supervisor
    from gotgan.health.graph import build_health_graph

    def lazy_planner() -> "Planner":
        from gotgan.app.retirement import planner

        return planner(app)

    policy, baselines = health_policy(app), recent_baselines(lazy_planner)
    agents = Agents(runs(app), build_health_graph(policy), baselines, compliance(app))
    return Supervisor(
        graph=build_graph(agents, Closing(runs(app), evidence(app))),
        households=households(app),
        runs=runs(app),
        archive=parameter_archive(app),
        policy=policy,
        planner=lazy_planner,
        baselines=baselines,
        gateway=gateway(app),
    )


@wired
def stored_runs(app: App) -> "StoredRuns":
    from gotgan.advice.supervisor.replay import StoredRuns

    return StoredRuns(households(app), parameter_archive(app))


@wired
def explanations(app: App) -> "Explanations":
    from gotgan.advice.reports.service import Explanations

    return Explanations(
        runs(app),
        households(app),
        outbox(app),
        evidence(app),
        lambda run: stored_runs(app).study(run),
        lambda run: plans(app).worded(run),
    )


@wired
def replays(app: App) -> "Replays":
    from gotgan.storage.runs.replay import Replays

    def research(run: "Run") -> dict[str, Any]:
        from gotgan.app.research import research

        return research(app).recompute(run)

    def prepayment(run: "Run") -> dict[str, Any]:
        from gotgan.prepay.service import recompute

        return recompute(run)

    by_kind = {"COMPANY_RESEARCH": research, "CARD_PREPAYMENT": prepayment}
    by_kind["ACTION_PLAN"] = lambda run: plans(app).recompute(run)
    stored = stored_runs(app)
    return Replays(runs(app), by_kind, stored.recompute, stored.newer_parameters)


@wired
def plans(app: App) -> "Plans":
    from gotgan.advice.plans.service import Plans
    from gotgan.app.importers import sources
    from gotgan.app.retirement import planner

    return Plans(
        database=database(app),
        households=households(app),
        sources=sources(app),
        runs=runs(app),
        archive=parameter_archive(app),
        policy=health_policy(app),
        planner=planner(app),
        today=today,
    )


def plan_beside(app: App, run: dict[str, Any]) -> "ActionPlan | None":
    """The plan for a report's date. None where the report could plan no retirement, and says why."""
    if "retirement_simulation" not in run["analysis_results"]:
        return None
    return plans(app).plan(run["customer_id"], date.fromisoformat(str(run["on"])))


@wired
def calls(app: App) -> "Calls":
    from gotgan.advice.plans.call_list import Calls

    return Calls(database(app))


@wired
def scenarios(app: App) -> "Scenarios":
    from gotgan.advice.scenarios.service import Scenarios

    return Scenarios(database(app))


@wired
def batch(app: App) -> "Batch":
    from gotgan.advice.batch.service import Batch

    return Batch(
        database=database(app),
        runs=runs(app),
        outbox=outbox(app),
        evidence=evidence(app),
        archive=parameter_archive(app),
        policy=health_policy(app),
        plan=lambda customer_id, on: plans(app).make(customer_id, on).run_id,
    )


@wired
def temporal(app: App) -> "Temporal | None":
    settings = app.settings
    if settings.temporal_address is None:
        return None
    with needing_extra("temporal"):
        from gotgan.advice.batch.temporal import Temporal
    key = revealed(settings.temporal_api_key)
    return Temporal(settings.temporal_address, settings.temporal_namespace, settings.temporal_task_queue, key)


def shard_work(overrides: dict[str, Any]) -> "Callable[[Shard], None]":
    """A worker's own app. It has no model: nobody is there to read the wording."""
    return batch(App(**overrides | {"llm_url": None})).work


def run_batch(app: App, whole: "Shard", workers: int | None = None) -> None:
    from gotgan.advice.batch.pool import run_in_pool, usable_cores

    if cluster := temporal(app):
        cluster.run_batch(whole)
    else:
        run_in_pool(whole.split(), partial(shard_work, app.overrides), workers or usable_cores())
    outbox(app).drain()
    batch(app).require_finished(whole)


def impact_work(overrides: dict[str, Any], overlay: Path) -> "Callable[[Shard], list[Effect | None]]":
    return _impact_work(App(**overrides), overlay)


def _impact_work(app: App, overlay: Path) -> "Callable[[Shard], list[Effect | None]]":
    from gotgan.advice.batch.impact import Reform
    from gotgan.app.retirement import planner

    return Reform.of(overlay, database(app), planner(app), app.home).effects


def impact(app: App, overlay: Path, on: date, workers: int | None = None) -> "Impact":
    """Always on this machine: an overlay is a file here, and nothing is stored for another to read."""
    from gotgan.advice.batch.impact import summed_up
    from gotgan.advice.batch.model import PLAN_SHARD_SIZE
    from gotgan.advice.batch.pool import run_in_pool, usable_cores

    work = _impact_work(app, overlay)  # refuses a bad overlay before any process starts
    whole, count = batch(app).whole(on, plan=True)
    if count <= 2 * PLAN_SHARD_SIZE or workers == 1:
        return summed_up(on, map(work, whole.split()))
    in_a_worker = partial(impact_work, app.overrides, overlay)
    return summed_up(on, run_in_pool(whole.split(), in_a_worker, workers or usable_cores()))
