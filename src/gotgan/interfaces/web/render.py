"""Fills a template. Every figure in it becomes a button that opens its source."""

import re
import secrets
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, pass_context
from jinja2.runtime import Context
from markupsafe import Markup, escape

from gotgan.advice.reports import rows as report_rows
from gotgan.advice.reports.explanation import Branch, explain_source
from gotgan.advice.reports.retirement import YEAR_COLUMNS, age_shown, compared, home_notes, in_table_units, year_cells
from gotgan.advice.reports.rows import Rows
from gotgan.base.figures import Figure, Sentence, Source, Unit, display
from gotgan.base.figures.display import Value
from gotgan.base.messages import Catalog, Language, Text
from gotgan.base.rendering.sentences import words_and_figures
from gotgan.base.rendering.templates import html_templates
from gotgan.interfaces.web.forms.controls import words as form_text
from gotgan.interfaces.web.plain import plainly

text = Catalog(__file__)
_report_text = Catalog(report_rows.__file__)

_TEMPLATES = Path(__file__).with_name("templates")
# A line may break on either side of a button, which would strand a bracket, a comma or a particle.
_NUMBER_AND_ITS_ENDING = re.compile(r"\(?<button [^<]*</button>[^\s<&(]{0,4}")
_HELPERS: dict[str, Any] = {
    "t": text,
    "r": _report_text,
    "w": form_text,
    "Source": Source,
    "age_shown": age_shown,
    "compared": compared,
    "home_notes": home_notes,
    "year_columns": YEAR_COLUMNS,
    "year_cells": year_cells,
    "in_table_units": in_table_units,
}


class Panel(NamedTuple):
    id: str
    title: Text
    tree: Branch
    folded: bool


class Numbers:
    """The numbers of one page or fragment, and the panels that they open. Popovers need no script."""

    def __init__(self, language: Language, rows: Rows | None) -> None:
        self._language = language
        self._rows = rows
        self._prefix = f"s{secrets.token_hex(3)}"  # fragments share a page
        self._panels: dict[Source | Branch, tuple[str, set[str]]] = {}  # each one's id, and the numbers that open it

    def __call__(self, shown: Figure | Sentence | Text) -> Markup:
        if isinstance(shown, Text):
            return escape(self._plain(shown[self._language]))
        if isinstance(shown, Figure):
            return self.opening(shown.text, shown.source)
        parts = words_and_figures(shown, self._language)
        html = Markup().join(self._plain(part) if isinstance(part, str) else self(part) for part in parts)
        return Markup(_NUMBER_AND_ITS_ENDING.sub(r'<span class="whole">\g<0></span>', str(html)))

    def _plain(self, words: str) -> str:
        return plainly(words, self._language, self._rows.household if self._rows else None)

    def words(self, value: Value, unit: str) -> Text:
        """For a number that is itself a row's, or a link to its rows."""
        return display(value, Unit(unit))

    def of(self, value: Value, unit: str, source: Source) -> Markup:
        """For a number that a result holds bare, beside the figure whose source it shares."""
        return self.opening(display(value, Unit(unit)), source)

    def opening(self, shown: Text, origin: Source | Branch) -> Markup:
        panel, numbers = self._panels.setdefault(origin, (f"{self._prefix}-{len(self._panels)}", set()))
        numbers.add(words := shown[self._language])
        return Markup('<button type="button" class="figure" popovertarget="{}">{}</button>').format(panel, words)

    def panels(self) -> Iterator[Panel]:
        for origin, (panel, numbers) in self._panels.items():
            if isinstance(origin, Branch):
                yield Panel(panel, origin.text, origin, folded=True)
            else:
                title = text("source_of", figure=min(numbers)) if len(numbers) == 1 else text("source")
                yield Panel(panel, title, explain_source(origin, self._rows), folded=False)


def render(template: str, language: Language, rows: Rows | None, /, **values: Any) -> str:
    helpers = _HELPERS | {"n": Numbers(language, rows), "rows": rows}
    return _templates(language).get_template(template).render(helpers | values)


@cache
def _templates(language: Language) -> Environment:
    """Whatever the product says goes through `plainly`. What a person wrote is a `str`, and stays as it is."""

    @pass_context
    def shown(context: Context, value: object) -> object:
        said = value.text if isinstance(value, Figure | Sentence) else value
        if not isinstance(said, Text):
            return "" if said is None else said
        rows: Rows | None = context.get("rows")
        return plainly(said, language, rows.household if rows else None)

    return html_templates(_TEMPLATES, language).overlay(finalize=shown)
