"""The supervisor, and the replay of its runs."""

from typing import TYPE_CHECKING, Any

from gotgan.advice.supervisor.agents import Agents
from gotgan.advice.supervisor.baselines import recent_baselines
from gotgan.advice.supervisor.closing import Closing
from gotgan.advice.supervisor.graph import build_graph
from gotgan.advice.supervisor.replay import plan_of, recomputed
from gotgan.advice.supervisor.service import Supervisor
from gotgan.app.compliance import compliance
from gotgan.app.core import App, wired
from gotgan.app.evidence import evidence
from gotgan.app.health import health_policy
from gotgan.app.llm import gateway
from gotgan.app.runs import parameter_archive, runs
from gotgan.app.storage import households
from gotgan.health.graph import build_health_graph
from gotgan.household.ledger import Version
from gotgan.storage.runs.model import Run

if TYPE_CHECKING:
    from gotgan.retirement.planner import Planner, Study


@wired
def supervisor(app: App) -> Supervisor:
    def lazy_planner() -> "Planner":
        from gotgan.app.retirement import planner

        return planner(app)

    policy, baselines = health_policy(app), recent_baselines(lazy_planner)
    agents = Agents(runs(app), build_health_graph(households(app).get, policy), baselines, compliance(app))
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


def recompute(app: App, run: Run) -> dict[str, Any]:
    return recomputed(run, _version_of(app, run), parameter_archive(app))


def study_of(app: App, run: Run) -> "Study":
    """The study behind a stored run; `BadInput` if the run planned no retirement."""
    return plan_of(run, _version_of(app, run), parameter_archive(app)).study


def _version_of(app: App, run: Run) -> Version:
    return households(app).get(run.customer_id or 0, run.household_version)
