"""A feature's messages: a TOML file in which each key has a `ko` and an `en` template."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from gotgan.base import precomputed
from gotgan.base.messages.particles import Word
from gotgan.base.messages.text import Text


class Catalog:
    def __init__(self, beside: str, name: str = "messages.toml") -> None:
        """`beside` is the `__file__` of a module in the catalogue's folder."""
        self.path = Path(beside).with_name(name)

    @cached_property
    def templates(self) -> dict[str, Text]:
        return dict(_flatten(precomputed.toml(self.path)))

    def __contains__(self, key: str) -> bool:
        return key in self.templates

    def __call__(self, key: str, /, **arguments: Text | str | int) -> Text:
        template = self.templates[key]
        if not arguments:
            return template
        korean, english, word = {}, {}, Word if ":" in template.ko else str  # only a particle needs a `Word`
        for name, it in arguments.items():
            korean[name], english[name] = (word(it.ko), it.en) if isinstance(it, Text) else (word(it), str(it))
        return Text(template.ko.format_map(korean), template.en.format_map(english))


def _flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Text]]:
    for key, entry in table.items():
        if "ko" in entry:
            yield prefix + key, Text(**entry)
        else:
            yield from _flatten(entry, f"{prefix}{key}.")
