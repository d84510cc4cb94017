"""The report's two kinds of chart, as Vega-Lite."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from gotgan.base.messages import Text
from gotgan.base.rendering.charts import MUTED, line_series
from gotgan.research.analysis.section import Chart

_WIDTH = 720
_MOST_POINTS = 200


def lines(
    title: Text, unit: Text, series: Mapping[Text, Sequence[tuple[date, float]]], *, daily: bool = False
) -> Chart:
    """On a true time axis, so that companies with different fiscal years line up by date."""
    values = [
        {"name": name, "day": day, "value": round(value, 4)}
        for name, points in series.items()
        for day, value in points[:: -1 - len(points) // _MOST_POINTS]
    ]
    ticks = {"format": "%Y.%m", "tickCount": {"interval": "month", "step": 6}}
    encoding = {
        "x": {"field": "day", "type": "temporal", "title": None, "axis": ticks, "scale": {"type": "utc"}},
        "y": {"field": "value", "type": "quantitative", "title": unit, "scale": {"zero": not daily}},
        **(line_series("name", list(series)) if len(series) > 1 else {}),
    }
    return _chart(title, values, {"mark": "line", "encoding": encoding})


def bars(title: Text, unit: Text, series: Mapping[Text, Sequence[tuple[date, float]]]) -> Chart:
    """The first series as bars and the others as lines over them."""
    values = [
        {"name": name, "period": f"{day:%y.%m}", "value": value, "bar": position == 0}
        for position, (name, points) in enumerate(series.items())
        for day, value in points
    ]
    names = {"field": "name", "type": "nominal", "scale": {"domain": list(series)}}
    colors = {**names, "scale": {"domain": list(series), "range": ["#a9c7e8", "#c2510a", "#1f2933"]}}
    shapes = {**names, "scale": {"domain": list(series), "range": ["square", "circle", "triangle-up"]}}
    bar, line = [{"filter": "datum.bar"}], [{"filter": "!datum.bar"}]
    return _chart(
        title,
        values,
        {
            "encoding": {
                "x": {"field": "period", "type": "ordinal", "title": None},
                "y": {"field": "value", "type": "quantitative", "title": unit},
            },
            "layer": [
                {"transform": bar, "mark": {"type": "bar", "color": "#a9c7e8", "stroke": MUTED, "strokeWidth": 0.5}},
                {"transform": line, "mark": "line", "encoding": {"color": {**colors, "legend": None}}},
                {
                    "transform": line,
                    "mark": {"type": "point", "size": 110},
                    "encoding": {"color": colors, "shape": shapes},
                },
            ],
            "resolve": {"scale": {"color": "independent", "shape": "independent"}},
        },
    )


def _chart(title: Text, values: Sequence[Mapping[str, object]], spec: dict[str, Any]) -> Chart:
    return Chart(title=title, spec={"width": _WIDTH, "height": 240, "data": {"values": values}, **spec})
