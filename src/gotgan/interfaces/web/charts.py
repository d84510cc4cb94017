"""The console's charts. Each has a table beside it in its template."""

import json
from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum
from typing import Any

from markupsafe import Markup

from gotgan.advice.reports.rows import Rows, row_of
from gotgan.base.messages import Catalog, Language, Text
from gotgan.base.rendering.charts import COLORS, INK, MUTED, THEME, line_series, to_svg
from gotgan.household.model import MonthFlow
from gotgan.interfaces.web.render import text
from gotgan.retirement.results import Simulation, YearRow
from gotgan.storage.evidence.finding import Finding
from gotgan.storage.evidence.model import Path

_words = Catalog(__file__, "planning.toml")

Spec = dict[str, Any]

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
_MARK_SIZE = 26  # pixels across


class Screen(StrEnum):
    WIDE = "wide"
    NARROW = "narrow"


_WIDTHS = {Screen.WIDE: 640, Screen.NARROW: 270}


def _drawn(spec: Callable[[int], Spec], description: Text, language: Language, only: Screen | None = None) -> Markup:
    """Once for each width of screen, of which the styles show one: type that is scaled down cannot be read."""
    drawings = []
    for screen in [only] if only else Screen:
        sized = {"width": _WIDTHS[screen], "height": 260 if screen is Screen.WIDE else 210} | spec(_WIDTHS[screen])
        svg = to_svg(sized | {"padding": 4}, description, language)
        drawings.append(Markup('<div class="chart for-{}">{}</div>').format(screen, svg))
    return Markup().join(drawings)


def _ages(first: int, last: int, width: int) -> Spec:
    every = 5 if (last - first) / 5 * 40 < width else 10
    return {
        "field": "age",
        "type": "quantitative",
        "title": text("chart.age"),
        "axis": {"values": [age for age in range(first, last + 2) if age % every == 0]},
        "scale": {"domain": [first, last + 1], "nice": False},
    }


def _amount(field: str, unit: str) -> Spec:
    """The title starts above the labels, since one that ended there would push the plot aside."""
    axis = {"titleAlign": "left", "titleX": -24}
    return {"field": field, "type": "quantitative", "title": text(f"chart.{unit}"), "axis": axis}


def _unit_for(most: float, language: Language) -> tuple[str, int]:
    return ("large", _LARGE[language]) if most >= _LARGE[Language.KO] else ("small", _SMALL[language])


def _marks(marks: Sequence[tuple[int, int]], ages: Spec, width: int) -> list[Spec]:
    """A numbered flag for each (number, age). One that would cover another hangs lower."""
    first, last = ages["scale"]["domain"]
    values: list[dict[str, int]] = []
    for number, age in marks:
        near = {it["row"] for it in values if abs(it["age"] - age) * width / (last - first) < _MARK_SIZE}
        values.append({"number": number, "age": age, "row": min(set(range(len(near) + 1)) - near)})
    down = {"expr": f"{_MARK_SIZE / 2 + 2} + {_MARK_SIZE + 1} * min(datum.row, 6)"}
    flags = (
        {"type": "rule", "color": INK, "strokeDash": [3, 3]},
        {"type": "circle", "color": INK, "opacity": 1, "size": _MARK_SIZE**2 * 0.85, "y": down},
        {"type": "text", "color": "white", "fontWeight": "bold", "fontSize": 14, "y": down},
    )
    label = {"text": {"field": "number"}}
    return [
        {"data": {"values": values}, "mark": it, "encoding": {"x": ages} | (label if it["type"] == "text" else {})}
        for it in (flags if values else ())
    ]


def wealth_fan(plan: Simulation, marks: Sequence[tuple[int, int]], language: Language, only: Screen | None) -> Markup:
    bands, names = plan.bands, ("p10", "p25", "p50", "p75", "p90")
    highest = max(bands.p90)
    unit, divisor = _unit_for(highest, language)
    values = [
        {"age": age + 1} | {name: getattr(bands, name)[at] / divisor for name in names}
        for at, age in enumerate(bands.ages)
    ]
    shown = [(number, age) for number, age in marks if bands.ages[0] <= age <= bands.ages[-1]]

    def band(low: str, high: str, opacity: float) -> Spec:
        return {
            "mark": {"type": "area", "opacity": opacity},
            "encoding": {"y": _amount(low, unit), "y2": {"field": high}},
        }

    def spec(width: int) -> Spec:
        ages = _ages(bands.ages[0], bands.ages[-1], width)
        flags, up = _marks(shown, ages, width), _amount("p50", unit)
        if flags and highest:  # room for them above the bands
            rows = 1 + max(it["row"] for it in flags[0]["data"]["values"])
            up["scale"] = {"domainMax": highest / divisor * (1 + 0.16 * min(rows, 3))}
        middle = {"mark": {"type": "line", "strokeWidth": 3.5}, "encoding": {"y": up}}
        layers = [band("p10", "p90", 0.16), band("p25", "p75", 0.28), middle, *flags]
        return {"data": {"values": values}, "encoding": {"x": ages}, "layer": layers}

    return _drawn(spec, plan.verdict.text, language, only)


def savings(cases: Mapping[Text, Sequence[YearRow]], description: Text, language: Language) -> Markup:
    """The last case is the solid line, so that the eye goes to it."""
    rows = [(name, year) for name, years in cases.items() for year in years]
    unit, divisor = _unit_for(max(year.wealth for _, year in rows), language)
    values = [{"age": year.age + 1, "case": name, "won": max(year.wealth, 0) / divisor} for name, year in rows]

    def spec(width: int) -> Spec:
        ages = _ages(rows[0][1].age, max(year.age for _, year in rows), width)
        encoding = {"x": ages, "y": _amount("won", unit)} | _series("case", list(cases)[::-1], width)
        line = {"type": "line", "strokeWidth": 4}
        return {"height": 170, "data": {"values": values}, "mark": line, "encoding": encoding}

    return _drawn(spec, description, language)


def _series(field: str, names: Sequence[Text], width: int) -> Spec:
    series = line_series(field, names)
    if width == _WIDTHS[Screen.NARROW]:
        series["color"]["legend"]["columns"] = 1
    return series


def income_against_spending(
    plan: Simulation, language: Language, only: Screen | None
) -> tuple[Markup, dict[Text, str]]:
    """The chart, and a key to its colours for the page to set in type that a phone does not shrink."""
    monthly, bars, needs = 12 * _SMALL[language], [], []
    for year in plan.years:
        once = sum(
            it.givers_tax_won if it.kind == "gift" else it.tax_won for it in plan.transactions if it.age == year.age
        )
        need = year.spending + year.loan_payments + max(year.tax - once, 0) + year.property_tax + year.health_premium
        amounts = [year.earnings, year.national_pension + year.basic_pension, year.home_pension + year.other_income]
        # What a one-off event takes from savings would dwarf the gap that this chart is about.
        gap = max(need - sum(amounts), 0)
        amounts += [max(gap - year.shortfall, 0), min(year.shortfall, gap)]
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

    def spec(width: int) -> Spec:
        ages = _ages(plan.years[0].age, plan.years[-1].age, width)
        stacked = {
            "x": ages,
            "x2": {"field": "until"},
            "y": _amount("low", "monthly"),
            "y2": {"field": "high"},
            "color": {"field": "color", "type": "nominal", "scale": None},
        }
        layers: list[Spec] = [
            {"data": {"values": bars}, "mark": "rect", "encoding": stacked},
            {
                "data": {"values": needs},
                "mark": {"type": "line", "color": INK},
                "encoding": {"x": ages, "y": _amount("need", "monthly")},
            },
        ]
        if wait := plan.crevasse:
            edges = {"values": [{"age": wait.from_age}, {"age": wait.until_age}]}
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
            layers.append({"data": {"values": [{"age": wait.from_age}]}, "mark": label, "encoding": {"x": ages}})
        return {"layer": layers, "config": {"axisY": THEME["axisY"] | {"titleY": -26}}}  # above the gap's label

    drawn = {bar["color"] for bar in bars}
    key = {text(f"income.{name}"): color for name, color in _INCOME_COLORS.items() if color in drawn}
    return _drawn(spec, text("retirement.income"), language, only), key


def cash_flow(months: Sequence[MonthFlow], language: Language) -> Markup:
    names = {field: text(f"health.{field}") for field in ("income", "spending")}
    values = [
        {"month": flow.month, "series": name, "won": won / _SMALL[language]}
        for flow in months
        for field, name in names.items()
        if flow.complete and (won := getattr(flow, field)) is not None
    ]

    def spec(width: int) -> Spec:
        """The year is written once, under its first month."""
        shown = [flow.month for flow in months if flow.complete]
        labelled = shown[:: 1 + len(shown) * 44 // width]
        years = {month[:4]: month for month in reversed(labelled)}
        labels = {
            month: [_words(f"month.{int(month[5:7])}")[language], *(it for it in years if years[it] == month)]
            for month in labelled
        }
        axis = {"values": labelled, "labelExpr": f"{json.dumps(labels)}[datum.value]", "labelOverlap": False}
        encoding = {"x": {"field": "month", "type": "ordinal", "title": None, "axis": axis}}
        encoding |= {"y": _amount("won", "monthly")} | line_series("series", list(names.values()))
        return {"data": {"values": values}, "mark": {"type": "line", "point": True}, "encoding": encoding}

    return _drawn(spec, text("health.cash_flow"), language)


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
