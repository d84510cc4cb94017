"""Jinja2 environments that show `Text`, `Figure` and `Sentence` in one language, and keep text as text."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from gotgan.base.figures import Figure, Sentence
from gotgan.base.messages import Language, Text

# Punctuation that can open a link, a tag, emphasis or a table cell anywhere, or a block at the start.
_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]<>|~$&#]|^[-+=](?=[-+=\s]|$)|(?<=^\d)[.)](?=\s)")


def in_language(value: object, language: Language) -> object:
    if isinstance(value, Figure | Sentence):
        value = value.text
    return value[language] if isinstance(value, Text) else value


def web_link(url: str | None) -> Markup:
    """The `link` filter: an address safe in an attribute or a Markdown link, and empty unless it is http(s)."""
    is_web = url and url.lower().startswith(("http://", "https://"))
    return Markup(quote(url, safe="%/:=&?~#+!$,;@*") if url and is_web else "")


@cache
def html_templates(folder: Path, language: Language) -> Environment:
    """`{{ anything }}` is escaped. Templates also get `language`, and the filters `say` and `link`."""
    environment = _environment(folder, language, autoescape=True)
    environment.finalize = lambda value: "" if value is None else in_language(value, language)
    environment.filters["link"] = lambda url: str(web_link(url))
    return environment


@cache
def markdown_templates(folder: Path, language: Language) -> Environment:
    """As `html_templates`, but a value is put on one line with its Markdown syntax escaped, unless marked `safe`."""

    def escaped(value: object) -> str:
        if isinstance(value, Markup):
            return str(value)
        words = "" if value is None else re.sub(r"\s+", " ", str(in_language(value, language)))
        return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", words)

    environment = _environment(folder, language, autoescape=False)
    environment.finalize = escaped
    environment.filters["link"] = web_link
    return environment


def _environment(folder: Path, language: Language, *, autoescape: bool) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(folder),
        autoescape=autoescape,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.globals["language"] = language
    environment.filters["say"] = lambda value: in_language(value, language)
    return environment
