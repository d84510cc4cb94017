"""Fills a template. Every figure in it becomes a button that opens its source."""

import re
import secrets
from pathlib import Path
from typing import Any

from markupsafe import Markup, escape

from gotgan.figures import Figure, Sentence, Source, Unit, display
from gotgan.figures.display import Value
from gotgan.messages import Catalog, Language, Text
from gotgan.rendering.templates import html_templates
from gotgan.reports import rows as report_rows
from gotgan.reports.explanation import Branch, explain_source
from gotgan.reports.retirement import YEAR_COLUMNS, in_table_units, year_cells
from gotgan.reports.rows import Rows

text = Catalog(__file__)
_report_text = Catalog(report_rows.__file__)

_TEMPLATES = Path(__file__).with_name("templates")
_HELPERS: dict[str, Any] = {
    "t": text,
    "r": _report_text,
    "Source": Source,
    "year_columns": YEAR_COLUMNS,
    "year_cells": year_cells,
    "in_table_units": in_table_units,
}


class Numbers:
    """The numbers of one page or fragment, and the panels that they open. Popovers need no script."""

    def __init__(self, language: Language, rows: Rows | None) -> None:
        self._language = language
        self._rows = rows
        self._prefix = f"s{secrets.token_hex(3)}"  # fragments share a page
        self._ids: dict[tuple[str, Source | Branch], str] = {}

    def __call__(self, shown: Figure | Sentence) -> Markup:
        if isinstance(shown, Figure):
            return self.opening(shown.text, shown.source)
        words = shown.text[self._language]
        waiting: dict[str, list[Figure]] = {}
        for figure in shown.figures:
            waiting.setdefault(figure.text[self._language], []).append(figure)
        if not (texts := sorted(filter(None, waiting), key=len, reverse=True)):
            return escape(words)
        parts = re.split(rf"(?<![\d.,])({'|'.join(map(re.escape, texts))})(?!\d)", words)
        return Markup().join(self(_next(waiting[part])) if at % 2 else part for at, part in enumerate(parts))

    def of(self, value: Value, unit: str, source: Source) -> Markup:
        """For a number that a result holds bare, beside the figure whose source it shares."""
        return self.opening(display(value, Unit(unit)), source)

    def opening(self, shown: Text, origin: Source | Branch) -> Markup:
        words = shown[self._language]
        # A whole year's tree is one panel, whichever of its numbers was asked about.
        key = (words if isinstance(origin, Source) else "", origin)
        panel = self._ids.setdefault(key, f"{self._prefix}-{len(self._ids)}")
        return Markup('<button type="button" class="figure" popovertarget="{}">{}</button>').format(panel, words)

    def panels(self) -> list[tuple[str, str, Branch]]:
        return [
            (panel, words, explain_source(origin, self._rows) if isinstance(origin, Source) else origin)
            for (words, origin), panel in self._ids.items()
        ]


def _next(alike: list[Figure]) -> Figure:
    """Two figures of a sentence may read alike; each occurrence takes the next."""
    return alike.pop(0) if len(alike) > 1 else alike[0]


def render(template: str, language: Language, rows: Rows | None, /, **values: Any) -> str:
    helpers = _HELPERS | {"n": Numbers(language, rows), "rows": rows}
    return html_templates(_TEMPLATES, language).get_template(template).render(helpers | values)
