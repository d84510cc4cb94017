"""What a reply is made from: the plan as it stands, the scenario beside it, and the health diagnosis."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from propcache import cached_property  # that of functools has one lock for all instances

from gotgan.health.diagnosis import Diagnosis
from gotgan.household.model import Household
from gotgan.law import Law
from gotgan.retirement.changes import NO_CHANGES, Changes
from gotgan.retirement.results import Score, Simulation
from gotgan.storage.evidence.finding import Finding, by_severity

if TYPE_CHECKING:
    from gotgan.retirement.planner import Study


@dataclass
class CurrentPlan:
    """A household's plan as it stands. It is kept between turns, so that a new what-if costs one simulation."""

    household: Household
    law: Law
    study: "Study"
    values: dict[str, Any] = field(init=False)

    def __post_init__(self) -> None:
        self.values = self.study.values()  # raises `TooLittleData` now, rather than halfway through a reply

    @cached_property
    def simulation(self) -> Simulation:
        return self.study.simulate(NO_CHANGES)

    @cached_property
    def score(self) -> Score | None:
        return self.study.scores([NO_CHANGES])[0]


@dataclass
class Context:
    baseline: CurrentPlan
    changes: Changes
    diagnosis: Diagnosis | None

    @cached_property
    def simulation(self) -> Simulation:
        """The scenario, on the baseline's draws."""
        return self.baseline.study.simulate(self.changes) if self.changes.stated() else self.baseline.simulation

    @property
    def findings(self) -> list[Finding]:
        """The most severe first; among equals, retirement's before health's."""
        return by_severity([*self.simulation.findings, *(self.diagnosis.findings if self.diagnosis else ())])
