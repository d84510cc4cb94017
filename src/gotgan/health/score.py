"""The score. Every band is monotone, so that more assets, less debt or more cover never lowers it."""

from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal

from pydantic import Field

from gotgan.base.figures import Figure, Record, Source, Unit
from gotgan.base.messages import Text
from gotgan.health.measure import Measure, say
from gotgan.health.metrics import Metrics
from gotgan.health.peers import Peers
from gotgan.health.policy import HealthPolicy
from gotgan.storage.evidence.finding import Area


class AreaScore(Record):
    """`base`, `peer_adjustment` and `score` are null where the area is unknown."""

    title: Text
    base: int | None = None
    peer_adjustment: int | None = None
    score: int | None = None
    max: int
    figure: Figure | None = Field(None, description="The score, with what it rests on")


Base = tuple[int, list[Source]] | None


def _banded(measure: Measure | None, policy: HealthPolicy) -> Base:
    return (policy.score.bands[measure.name].points(measure.value), [measure.source]) if measure else None


def _asset(m: Metrics, policy: HealthPolicy) -> Base:
    return _banded(m.net_worth, policy)


def _cashflow(m: Metrics, policy: HealthPolicy) -> Base:
    if m.surplus_rate is None:
        return None
    penalty = policy.score.sustained_deficit_penalty * m.sustained_deficit
    return max(policy.score.bands["surplus_rate"].points(m.surplus_rate.value) - penalty, 0), [m.surplus_rate.source]


def _debt(m: Metrics, policy: HealthPolicy) -> Base:
    if not (m.dsr and m.debt_to_assets):
        return None
    points = sum(policy.score.bands[ratio.name].points(ratio.value) for ratio in (m.dsr, m.debt_to_assets))
    penalty = policy.score.high_rate_loan_penalty * bool(m.costly_loans)
    return max(points - penalty, 0), [m.dsr.source, m.debt_to_assets.source]


def _liquidity(m: Metrics, policy: HealthPolicy) -> Base:
    return _banded(m.reserve_months, policy)


def _insurance(m: Metrics, policy: HealthPolicy) -> Base:
    """Premiums do not count here, or buying cover could lower the score; they have a rule of their own."""
    if not m.covers_known:
        return None
    rows = [Source.row("insurance", position) for position in range(len(m.household.insurance or ()))]
    return sum(policy.score.cover_points.get(cover, 0) for cover in m.covers), rows or [Source.row("household")]


def _higher_is_better(peers: Peers) -> int:
    return {1: -1, 4: 1}.get(peers.quarter, 0)


def _lower_is_better(peers: Peers) -> int:
    # Most older households owe nothing, so P25 is zero and being on it is as good as it gets.
    return 1 if peers.own.value <= peers.p25.value else -1 if peers.quarter == 4 else 0


_BASES: dict[Area, Callable[[Metrics, HealthPolicy], Base]] = {
    Area.ASSET: _asset,
    Area.CASHFLOW: _cashflow,
    Area.DEBT: _debt,
    Area.LIQUIDITY: _liquidity,
    Area.INSURANCE: _insurance,
}
_PEER_MEASURES = {
    Area.ASSET: ("net_worth", _higher_is_better),
    Area.CASHFLOW: ("monthly_income", _higher_is_better),
    Area.DEBT: ("debt_to_assets", _lower_is_better),
}


def score_areas(metrics: Metrics, policy: HealthPolicy) -> dict[Area, AreaScore]:
    return {area: _score_area(area, metrics, policy) for area in _BASES}


def _score_area(area: Area, metrics: Metrics, policy: HealthPolicy) -> AreaScore:
    title, maximum = say.text(f"area.{area}"), policy.score.maximum[area]
    if (known := _BASES[area](metrics, policy)) is None:
        return AreaScore(title=title, max=maximum)
    (base, sources), adjustment = known, 0
    if area in _PEER_MEASURES and (peers := metrics.peers.get(_PEER_MEASURES[area][0])):
        adjustment = _PEER_MEASURES[area][1](peers)
        sources.append(peers.median.source)
    score = min(max(base + adjustment, 0), maximum)
    source = Source.computed(f"{area}_score", *sources, method=say.text(f"method.{area}_score"))
    figure = Figure.of(f"{area}_score", score, Unit.SCORE, source)
    return AreaScore(title=title, base=base, peer_adjustment=adjustment, score=score, max=maximum, figure=figure)


def total_of(areas: dict[Area, AreaScore]) -> int | None:
    """Out of 100, scaled over the areas that are known."""
    known = [(area.score, area.max) for area in areas.values() if area.score is not None]
    if not known:
        return None
    earned, possible = map(sum, zip(*known, strict=True))
    return int((Decimal(100) * earned / possible).to_integral_value(ROUND_HALF_UP))


def grade_of(score: int, policy: HealthPolicy) -> str:
    return max((bound, name) for name, bound in policy.score.grades.items() if score >= bound)[1]
