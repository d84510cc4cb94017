"""The console's charts. Each has a table beside it in its template."""

from collections.abc import Sequence
from typing import Any

from markupsafe import Markup

from gotgan.advice.reports.rows import Rows, row_of
from gotgan.base.messages import Language, Text
from gotgan.base.rendering.charts import COLORS, INK, MUTED, line_series, to_svg
from gotgan.household.model import MonthFlow
from gotgan.interfaces.web.render import text
from gotgan.retirement.results import Simulation
from gotgan.storage.evidence.finding import Finding
from gotgan.storage.evidence.model import Path

_LARGE = {Language.KO: 10**8, Language.EN: 10**6}  # 억, million
_SMALL = {Language.KO: 10**4, Language.EN: 10**6}  # 만, million
# Neighbours in the stack differ in lightness as well as hue.
_INCOME_COLORS = {
    "earnings": "#9aa5b1",
    "public": "#0b5cad",
    "other": "#8fd0c3",
    "savings": "#e8b04a",
    "shortfall": "#b3261e",
}


def _ages(ages: Sequence[int]) -> dict[str, Any]:
    return {
        "field": "age",
        "type": "quantitative",
        "title": text("chart.age"),
        "axis": {"values": [age for age in range(ages[0], ages[-1] + 2) if age % (5 if len(ages) < 50 else 10) == 0]},
        "scale": {"domain": [ages[0], ages[-1] + 1], "nice": False},
    }


def _amount(field: str, unit: str) -> dict[str, Any]:
    return {"field": field, "type": "quantitative", "title": text(f"chart.{unit}")}


def wealth_fan(plan: Simulation, language: Language) -> Markup:
    bands, names = plan.bands, ("p10", "p25", "p50", "p75", "p90")
    unit, divisor = (
        ("large", _LARGE[language]) if max(bands.p90) >= _LARGE[Language.KO] else ("small", _SMALL[language])
    )
    values = [
        {"age": age + 1} | {name: getattr(bands, name)[at] / divisor for name in names}
        for at, age in enumerate(bands.ages)
    ]

    def band(low: str, high: str, opacity: float) -> dict[str, Any]:
        return {
            "mark": {"type": "area", "opacity": opacity},
            "encoding": {"y": _amount(low, unit), "y2": {"field": high}},
        }

    middle = {"mark": {"type": "line", "strokeWidth": 3.5}, "encoding": {"y": _amount("p50", unit)}}
    layers = [band("p10", "p90", 0.16), band("p25", "p75", 0.28), middle]
    spec = {"data": {"values": values}, "encoding": {"x": _ages(bands.ages)}, "layer": layers}
    return to_svg(spec, plan.verdict.text, language)


def income_against_spending(plan: Simulation, language: Language) -> tuple[Markup, dict[Text, str]]:
    """The chart, and a key to its colours for the page to set in type that a phone does not shrink."""
    monthly, bars, needs = 12 * _SMALL[language], [], []
    for year in plan.years:
        need = year.spending + year.loan_payments + year.tax + year.health_premium
        amounts = [year.earnings, year.national_pension + year.basic_pension, year.home_pension + year.other_income]
        # What a one-off event takes from savings would dwarf the gap that this chart is about.
        amounts += [max(need - sum(amounts) - year.shortfall, 0), year.shortfall]
        bottom = 0
        for name, won in zip(_INCOME_COLORS, amounts, strict=True):
            span = {
                "age": year.age + 0.06,
                "until": year.age + 0.94,
                "low": bottom / monthly,
                "high": (bottom + won) / monthly,
            }
            if won:
                bars.append(span | {"color": _INCOME_COLORS[name]})
            bottom += won
        needs += [{"age": age, "need": need / monthly} for age in (year.age, year.age + 0.999)]
    ages = _ages([year.age for year in plan.years])
    stacked = {
        "x": ages,
        "x2": {"field": "until"},
        "y": _amount("low", "monthly"),
        "y2": {"field": "high"},
        "color": {"field": "color", "type": "nominal", "scale": None},
    }
    layers = [
        {"data": {"values": bars}, "mark": "rect", "encoding": stacked},
        {
            "data": {"values": needs},
            "mark": {"type": "line", "color": INK},
            "encoding": {"x": ages, "y": _amount("need", "monthly")},
        },
    ]
    if gap := plan.crevasse:
        edges = {"values": [{"age": gap.from_age}, {"age": gap.until_age}]}
        label = {
            "type": "text",
            "align": "left",
            "baseline": "bottom",
            "y": -4,
            "fontWeight": "bold",
            "text": text("chart.crevasse"),
        }
        layers.append(
            {"data": edges, "mark": {"type": "rule", "strokeDash": [5, 4], "color": INK}, "encoding": {"x": ages}}
        )
        layers.append({"data": {"values": [{"age": gap.from_age}]}, "mark": label, "encoding": {"x": ages}})
    drawn = {bar["color"] for bar in bars}
    key = {text(f"income.{name}"): color for name, color in _INCOME_COLORS.items() if color in drawn}
    return to_svg({"layer": layers}, text("retirement.income"), language), key


def cash_flow(months: Sequence[MonthFlow], language: Language) -> Markup:
    names = {field: text(f"health.{field}") for field in ("income", "spending")}
    values = [
        {"month": flow.month, "series": name, "won": won / _SMALL[language]}
        for flow in months
        for field, name in names.items()
        if flow.complete and (won := getattr(flow, field)) is not None
    ]
    encoding = {"x": {"field": "month", "type": "ordinal", "title": None}, "y": _amount("won", "monthly")}
    encoding |= line_series("series", list(names.values()))
    spec = {"width": 640, "data": {"values": values}, "mark": {"type": "line", "point": True}, "encoding": encoding}
    return to_svg(spec, text("health.cash_flow"), language)


def evidence_graph(paths: Sequence[Path], findings: Sequence[Finding], rows: Rows, language: Language) -> Markup:
    """Three columns: the household, the rules that fired, and the rows behind them."""
    titles = {finding.rule_code: finding.title for finding in findings}
    links = [(path.rule_code, row_of(path)) for path in paths if path.rule_code in titles]
    row_at = {row: at for at, row in enumerate(dict.fromkeys(row for _, row in links))}
    height = max(len(row_at), len(titles))
    rule_at = {code: (at + 0.5) * height / len(titles) - 0.5 for at, code in enumerate(titles)}
    middle = (height - 1) / 2
    edges = [{"x": 10, "y": middle, "x2": 22, "y2": y} for y in rule_at.values()]
    edges += [{"x": 56, "y": rule_at[code], "x2": 68, "y2": row_at[row]} for code, row in links]
    boxes = [(0, 10, middle, text("health.household")), *((22, 56, y, titles[code]) for code, y in rule_at.items())]
    boxes += [(68, 100, y, rows.name(*row)) for row, y in row_at.items()]
    nodes = [
        {"x": left, "x2": right, "y": y - 0.4, "y2": y + 0.4, "cx": (left + right) / 2, "cy": y, "label": label}
        for left, right, y, label in boxes
    ]

    def placed(x: str, y: str) -> dict[str, Any]:
        axis = {"type": "quantitative", "axis": None}
        down = {"domain": [-0.5, height - 0.5], "reverse": True, "nice": False, "zero": False}
        return {"x": axis | {"field": x, "scale": {"domain": [0, 100]}}, "y": axis | {"field": y, "scale": down}}

    spans = placed("x", "y") | {"x2": {"field": "x2"}, "y2": {"field": "y2"}}
    box = {"type": "rect", "fill": "#eef4fb", "stroke": COLORS[0], "cornerRadius": 6}
    layers = [
        {"data": {"values": edges}, "mark": {"type": "rule", "color": MUTED}, "encoding": spans},
        {"data": {"values": nodes}, "mark": box, "encoding": spans},
        {
            "data": {"values": nodes},
            "mark": {"type": "text", "limit": 230},
            "encoding": placed("cx", "cy") | {"text": {"field": "label"}},
        },
    ]
    return to_svg({"width": 740, "height": 42 * height, "layer": layers}, text("health.graph"), language)
