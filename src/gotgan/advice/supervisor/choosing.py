"""A model picks a report's scenarios from code's menu. It can name an item and nothing else, so it sets no value."""

from collections.abc import Sequence
from functools import lru_cache
from types import GenericAlias
from typing import Any, Literal

from pydantic import ConfigDict, Field, create_model

from gotgan.guards.llm import Model, ModelError, Role
from gotgan.retirement.results import Comparison, Scenario, Simulation
from gotgan.storage.evidence.finding import Finding

MAX_CALLS = 4

_INSTRUCTIONS = (
    "You plan a retirement report for a household. Call `compare_scenario` once for each scenario on the menu that "
    f"would help this household most, given its findings, the most useful first. Make at most {MAX_CALLS} calls."
)


def chosen_by(
    model: Model, health: Sequence[Finding], simulation: Simulation, menu: Sequence[Scenario]
) -> list[Scenario] | None:
    """None leaves the choice to code. The model sees rule codes and field names: no amount, age or name."""
    if not menu:
        return None
    by_key = {scenario.key: scenario for scenario in menu}
    situation = {
        "outlook": simulation.outlook,
        "findings": [{"rule": it.rule_code, "severity": it.severity} for it in (*simulation.findings, *health)],
        "menu": [{"scenario": it.key, "changes": list(it.changes.stated())} for it in menu],
    }
    try:
        reply = model.ask(_calls_to(tuple(by_key)), _INSTRUCTIONS, situation, role=Role.STRONG, max_tokens=200)
    except ModelError:
        return None
    return [by_key[key] for key in dict.fromkeys(call.scenario for call in reply.calls)]


def chosen_before(compared: Comparison, menu: Sequence[Scenario]) -> list[Scenario] | None:
    """For a replay: the model's choice is an input of the run, so it is read back and not asked for again."""
    if compared.chosen_by != "model":
        return None
    by_key = {scenario.key: scenario for scenario in menu}
    keys = [it.key for it in compared.outcomes] + [it.key for it in compared.failed]
    return [by_key[key] for key in keys if key in by_key]


@lru_cache(maxsize=64)
def _calls_to(keys: tuple[str, ...]) -> Any:
    """The schema of a reply in which only this menu's items can be named."""
    closed = ConfigDict(extra="forbid")
    arguments: dict[str, Any] = {"tool": (Literal["compare_scenario"], ...), "scenario": (Literal[keys], ...)}
    call = create_model("Call", __config__=closed, **arguments)
    calls: Any = (GenericAlias(list, call), Field(min_length=1, max_length=MAX_CALLS))
    return create_model("ScenarioCalls", __config__=closed, calls=calls)
