"""The JSON that programs are written against. `fields.txt` lists the released fields, and none may go.

At a release, list the new ones: `python -m tests.interfaces.test_fields > tests/interfaces/fields.txt`.
"""

import tempfile
from pathlib import Path

PROMISED = Path(__file__).with_name("fields.txt")
# Each of these stands in many places, and its fields are listed once.
COMMON = {"Figure", "Sentence", "Source", "Household", "Changes", "Origin", "Simulation", "Assumption", "Report"}


def shapes(schema, named, seen):
    """The objects that a value may be, through references, unions, arrays and maps."""
    if reference := schema.get("$ref"):
        name = reference.rpartition("/")[2]
        if name not in seen:
            yield from shapes(named[name], named, {*seen, name})
        return
    yield schema, seen
    for inner in (
        *schema.get("anyOf", ()),
        *schema.get("oneOf", ()),
        *map(schema.get, ("items", "additionalProperties")),
    ):
        if isinstance(inner, dict):
            yield from shapes(inner, named, seen)


def fields(place, schema, named, seen=frozenset()):
    for shape, through in shapes(schema, named, seen):
        title = shape.get("title")
        for name, inner in shape.get("properties", {}).items():
            own = f"{title if title in COMMON else place}.{name}"
            yield own
            yield from fields(own, inner, named, through)


def offered(openapi):
    named, found = openapi["components"]["schemas"], set()
    for path, operations in openapi["paths"].items():
        for method, operation in operations.items():
            replies = [reply for status, reply in operation["responses"].items() if status.startswith("2")]
            for side, body in [("request", operation.get("requestBody", {})), *(("reply", it) for it in replies)]:
                for content in body.get("content", {}).values():
                    found.update(fields(f"{method.upper()} {path} {side}", content.get("schema", {}), named))
    return found


def test_no_released_field_is_gone(client):
    promised = set(PROMISED.read_text(encoding="utf-8").splitlines())
    assert sorted(promised - offered(client.app.openapi())) == []


if __name__ == "__main__":
    from gotgan.app import App
    from gotgan.interfaces.api.server import create_api

    with tempfile.TemporaryDirectory() as home, App(home=home) as app:
        print(*sorted(offered(create_api(app).openapi())), sep="\n")
