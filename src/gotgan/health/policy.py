"""The thresholds, score bands and peer tables that a diagnosis uses, as one versioned value."""

import csv
import hashlib
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Annotated, Self

from pydantic import BeforeValidator, Field

from gotgan.base import precomputed
from gotgan.base.figures import Record, Source, Unit
from gotgan.base.validation import parse
from gotgan.health.measure import Measure, say
from gotgan.law import Law
from gotgan.law.parameter import Parameter
from gotgan.storage.evidence.finding import Area

DATA = Path(__file__).with_name("data")
KLOSA_FILE = "peers-klosa.csv"
PENSION_TIMING = tuple(
    f"national_pension.{name}" for name in ("normal_age", "shift_years", "early_cut", "deferral_rise")
)
PAYROLL = tuple(
    f"{group}.{name}"
    for group, names in {
        "national_pension": "contribution_age income_floor income_ceiling contribution_rate employee_share",
        "employment": "last_age rate",
        "health": "employee_share rate floor ceiling care_rate care_ratio_step",
        "tax": "basic_deduction scale local_share wage_deduction wage_deduction_cap wage_credit wage_credit_taper"
        " wage_credit_cap wage_standard_credit",
    }.items()
    for name in names.split()
)


class Threshold(Record):
    value: Decimal
    unit: Unit
    basis: str


class Bands(Record):
    at_least: tuple[tuple[Decimal, int], ...] = ()
    at_most: tuple[tuple[Decimal, int], ...] = ()
    otherwise: int

    def points(self, value: Decimal) -> int:
        reached = [points for bound, points in self.at_least if value >= bound]
        reached += [points for bound, points in self.at_most if value <= bound]
        return reached[0] if reached else self.otherwise


class Scoring(Record):
    maximum: dict[Area, int]
    grades: dict[str, int]
    fewest_areas: int = 1  # for a grade; the default is that of a policy archived without it
    sustained_deficit_penalty: int
    high_rate_loan_penalty: int
    cover_points: dict[str, int]
    bands: dict[str, Bands]


class SurveyRow(Record):
    measure: str
    from_age: int
    to_age: int
    price_year: Annotated[int | None, BeforeValidator(lambda year: year or None)]  # none for a ratio


class ObservedQuartiles(SurveyRow):
    p25: Decimal
    p50: Decimal
    p75: Decimal
    alone: bool = False  # of one-person households, and not of all


class MeanAndMedian(SurveyRow):
    mean: Decimal
    median: Decimal


class HealthPolicy(Record):
    thresholds: dict[str, Threshold]
    score: Scoring
    cover_words: dict[str, tuple[str, ...]]
    inflation: dict[int, Decimal]
    household_size: dict[int, Decimal] = Field(default_factory=dict)  # by the householder's age, from that age
    klosa: tuple[ObservedQuartiles, ...]
    household_finance: tuple[MeanAndMedian, ...]
    legal_values: dict[str, Parameter]  # copied in, so that this one version is all that a replay needs

    @classmethod
    def load(cls, klosa: Path | None = None, law: Law | None = None) -> Self:
        """`klosa` may be an operator's own table, from `gotgan peers build`."""
        klosa, law = klosa or DATA / KLOSA_FILE, law or Law.load()
        tables = {
            "klosa": _rows(klosa),
            "household_finance": _rows(DATA / "peers-household-finance.csv"),
            "legal_values": {name: law.parameters[name] for name in (*PENSION_TIMING, *PAYROLL)},
        }
        return parse(cls, precomputed.toml(DATA / "policy.toml") | tables, file=klosa.name)

    @cached_property
    def version(self) -> str:
        return "health-" + hashlib.sha256(self.model_dump_json().encode()).hexdigest()[:16]

    @cached_property
    def law(self) -> Law:
        return Law(self.legal_values)

    @cached_property
    def klosa_from_age(self) -> int:
        return min((row.from_age for row in self.klosa), default=0)

    @cached_property
    def limits(self) -> dict[str, Measure]:
        return {
            name: Measure(name, it.value, it.unit, Source.parameter(f"health.{name}", say.text(f"basis.{it.basis}")))
            for name, it in self.thresholds.items()
        }


def _rows(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))
