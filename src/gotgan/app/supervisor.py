"""The supervisor, and the replay of its runs."""

from typing import TYPE_CHECKING, Any

from gotgan.app.core import App, wired
from gotgan.app.evidence import evidence
from gotgan.app.health import health_policy
from gotgan.app.runs import parameter_archive, runs
from gotgan.app.storage import households
from gotgan.health.diagnosis import diagnose
from gotgan.health.graph import build_health_graph
from gotgan.health.metrics import Snapshot
from gotgan.health.policy import HealthPolicy
from gotgan.runs.model import Run
from gotgan.supervisor.agents import Agents
from gotgan.supervisor.closing import Closing
from gotgan.supervisor.graph import build_graph
from gotgan.supervisor.model import Agent, RunInput
from gotgan.supervisor.service import Supervisor

if TYPE_CHECKING:
    from gotgan.retirement.planner import Planner


@wired
def supervisor(app: App) -> Supervisor:
    def lazy_planner() -> "Planner":
        from gotgan.app.retirement import planner

        return planner(app)

    policy = health_policy(app)
    agents = Agents(runs(app), build_health_graph(households(app).get, policy), lazy_planner)
    graph = build_graph(agents, Closing(runs(app), evidence(app)))
    return Supervisor(graph, households(app), runs(app), parameter_archive(app), policy, lazy_planner)


def recompute(app: App, run: Run) -> dict[str, Any]:
    """From the household version and the parameters that the run names, whatever has changed since."""
    event, archive = RunInput.model_validate(run.input), parameter_archive(app)
    version = households(app).get(run.customer_id or 0, run.household_version)
    stored = (run.result or {})["analysis_results"]
    fresh = {}
    if Agent.HEALTH in stored:
        policy = HealthPolicy.model_validate(archive.get(event.health_policy))
        fresh[Agent.HEALTH] = diagnose(Snapshot(version.customer_id, version.household, event.on), policy).document()
    if Agent.RETIREMENT in stored and event.law:
        from gotgan.law import Law
        from gotgan.retirement.planner import Planner

        study = Planner(Law.from_document(archive.get(event.law))).study(
            version.household, event.on, event.paths, event.seed
        )
        fresh[Agent.RETIREMENT] = study.report(event.changes).document()
    return {"analysis_results": fresh}
