"""Vega-Lite to SVG, in one theme made for older eyes and for print. Nothing is fetched."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from markupsafe import Markup

from gotgan.base.messages import Language, Text
from gotgan.base.rendering.easel import Easel

_easel = Easel()

INK, MUTED, GRID = "#1f2933", "#52606d", "#e1e5ea"
# Told apart under the common kinds of colour blindness, and each at least 3:1 against white.
COLORS = ("#0b5cad", "#c2510a", "#3d4852", "#00806a", "#9b3d8c", "#8a6d00")
DASHES = ((1, 0), (9, 4), (2, 3), (12, 3, 2, 3), (5, 5), (16, 6))
SHAPES = ("circle", "square", "triangle-up", "diamond", "triangle-down", "cross")
FONT = "'Apple SD Gothic Neo', 'Malgun Gothic', 'Noto Sans KR', 'Noto Sans CJK KR', NanumGothic, sans-serif"

_LABELS = {
    "labelFontSize": 15,
    "titleFontSize": 15,
    "labelColor": INK,
    "titleColor": MUTED,
    "titleFontWeight": "normal",
    # To fit a label to a limit, Vega has it typeset again and again, which is nearly half of a chart's time.
    "labelLimit": 0,
    "titleLimit": 0,
}
THEME: dict[str, Any] = {
    "aria": False,
    "font": FONT,
    "background": "white",
    "padding": 12,
    "view": {"stroke": None, "continuousWidth": 640, "continuousHeight": 260},
    "title": {"fontSize": 18, "anchor": "start", "color": INK},
    "axis": {**_LABELS, "gridColor": GRID, "domainColor": MUTED, "tickColor": MUTED, "labelPadding": 6},
    "axisX": {"grid": False, "labelAngle": 0, "labelOverlap": True, "labelSeparation": 10},
    "axisY": {"domain": False, "ticks": False, "tickCount": 5, "titleAngle": 0, "titleAlign": "right", "titleX": -6,
              "titleY": -14},
    "legend": {**_LABELS, "orient": "bottom", "title": None, "columnPadding": 20,
               "symbolStrokeWidth": 2.5, "symbolSize": 160},
    "mark": {"color": COLORS[0]},
    "line": {"strokeWidth": 2.5},
    "point": {"filled": True, "size": 70, "opacity": 1},
    "text": {"fontSize": 15, "color": INK},
    "range": {"category": list(COLORS), "symbol": list(SHAPES)},
}  # fmt: skip


def warm_up() -> None:
    """Starts loading the chart engine on another core, which saves the first chart most of a second."""
    _easel.open()


def line_series(field: str, names: Sequence[Text | str]) -> dict[str, Any]:
    """The encoding that tells lines apart by dash as well as colour, in the order of `names`."""
    legend = {"symbolType": "stroke", "symbolSize": 900, "columns": 3, "labelLimit": 260}  # a name can be long
    series = {"field": field, "type": "nominal", "legend": legend}
    return {
        "color": {**series, "scale": {"domain": list(names)}},
        "strokeDash": {**series, "scale": {"domain": list(names), "range": DASHES}},
    }


def to_svg(spec: Mapping[str, Any], description: Text, language: Language) -> Markup:
    """An SVG to put in a page or a file. Any `Text` in `spec` is shown in `language`; data must be inline.

    `description` is what a screen reader says instead, so it should give the chart's point.
    """

    def plain(value: object) -> str:
        return value[language] if isinstance(value, Text) else str(value)

    drawing = _draw(
        json.dumps({**spec, "config": {**THEME, **spec.get("config", {})}}, default=plain, ensure_ascii=False)
    )
    label = Markup('<svg role="img" aria-label="{}" style="max-width:100%;height:auto" ').format(description[language])
    return label + Markup(drawing.removeprefix("<svg "))


@lru_cache(maxsize=64)
def _draw(spec: str) -> str:
    # The whole is one image with a description, so its nameless parts must not be announced.
    drawing = re.sub(r'(<g [^>]*?) role="graphics-\w+" aria-roledescription="[\w ]+"', r"\1", _easel.draw(spec))
    # Vega numbers clip paths and gradients from 1 in every chart, and they would collide in one page.
    prefix = "c" + hashlib.sha256(spec.encode()).hexdigest()[:8]
    return re.sub(r'( id="|="url\(#)(?=clip|gradient)', rf"\g<1>{prefix}", drawing)
