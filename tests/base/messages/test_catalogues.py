import string
import tomllib
from pathlib import Path

import pytest

import gotgan

PACKAGE = Path(gotgan.__file__).parent


def messages(table, prefix=""):
    for key, entry in table.items():
        if isinstance(entry, dict) and isinstance(entry.get("ko"), str):
            yield prefix + key, entry
        elif isinstance(entry, dict):
            yield from messages(entry, f"{prefix}{key}.")


def fields(template):
    """A line of example YAML has braces too, and is never filled."""
    parts = () if template.startswith("- {") else string.Formatter().parse(template)
    return {(name, spec) for _, name, spec, _ in parts if name}


CATALOGUES = {path: dict(messages(tomllib.loads(path.read_text("utf-8")))) for path in PACKAGE.rglob("*.toml")}


@pytest.mark.parametrize(
    "path", sorted(filter(CATALOGUES.get, CATALOGUES)), ids=lambda path: str(path.relative_to(PACKAGE))
)
def test_every_message_is_in_both_languages_with_valid_particles(path):
    for key, entry in CATALOGUES[path].items():
        assert entry.get("en") is not None, key
        assert {spec for _, spec in fields(entry["en"])} <= {""}, key
        assert all(not spec or spec.count("/") == 1 for _, spec in fields(entry["ko"])), key
