"""A whole report in a few sentences: the verdict, what helps most, and what to see to first."""

from collections.abc import Iterator
from typing import NamedTuple

from gotgan.advice.supervisor.model import Agent, Results, Routing
from gotgan.base.figures import Phrasebook, Sentence
from gotgan.base.messages import Text
from gotgan.chat.wording import lines
from gotgan.health.diagnosis import Diagnosis
from gotgan.retirement.results import Outlook, RetirementReport
from gotgan.storage.evidence.finding import Severity

_say = Phrasebook(__file__)


class Summary(NamedTuple):
    sentence: Sentence
    fixed: dict[str, Sentence]  # what a model may not reword


def summary_of(routing: Routing, results: Results) -> Summary:
    health, plan = results.financial_health, results.retirement_simulation
    parts, fixed = [], {}
    if isinstance(plan, RetirementReport):
        parts.append(Sentence.join(" ", _retirement(plan)))
        fixed["verdict"] = plan.verdict
    elif Agent.RETIREMENT in routing.agents:
        parts.append(fixed.setdefault("no_plan", _say("summary.no_plan")))
    if health and (Agent.HEALTH in routing.reports_on or plan is None):
        parts.append(Sentence.join(" ", _health(health)))
        fixed["score"] = health.summary
    elif Agent.HEALTH in routing.reports_on:
        parts.append(fixed.setdefault("no_diagnosis", _say("summary.no_diagnosis")))
    return Summary(lines(*parts), fixed)


def _retirement(plan: RetirementReport) -> Iterator[Sentence]:
    yield plan.verdict
    if plan.conditions:
        yield _say("summary.conditions", conditions=Sentence.join(", ", plan.conditions))
    if plan.outlook is not Outlook.SECURE and plan.levers and plan.levers[0].monthly_gain > 0:
        yield _say("summary.lever", effect=plan.levers[0].statement)
    if failed := plan.scenarios.failed:
        yield _say("summary.failed_scenarios", titles=Sentence.join(", ", (it.title for it in failed)))


def _health(diagnosis: Diagnosis) -> Iterator[Sentence]:
    yield diagnosis.summary
    pressing = [it.title for it in diagnosis.findings if it.severity is not Severity.INFO]
    if pressing:
        yield _say("summary.see_to", titles=Text.join(", ", pressing[:2]))
