"""What programs are written against. A name is added to `surface.txt` when it is made, and is never taken out."""

import inspect
from pathlib import Path

import typer

import gotgan
from gotgan.app.settings import setting_names
from gotgan.interfaces.cli.root import build

PROMISED = Path(__file__).with_name("surface.txt")


def commands(command, words):
    options = sorted(name for parameter in command.params for name in parameter.opts if name.startswith("-"))
    yield from (f"{words} {option}" for option in options)
    for name, member in getattr(command, "commands", {}).items():
        yield from commands(member, f"{words} {name}")


def routes(client):
    for path, operations in client.app.openapi()["paths"].items():
        for method, operation in operations.items():
            yield f"{method.upper()} {path}"
            yield from (f"{method.upper()} {path}?{it['name']}" for it in queries(operation))


def queries(operation):
    return [it for it in operation.get("parameters", ()) if it["in"] == "query" and it["name"] != "lang"]


def python_names():
    yield from (f"gotgan.{name}" for name in gotgan.__all__)
    for name, method in inspect.getmembers(gotgan.Gotgan, inspect.isfunction):
        if name == "__init__" or not name.startswith("_"):
            yield from (f"Gotgan.{name}({it})" for it in inspect.signature(method).parameters)


def test_nothing_that_was_promised_is_gone_and_nothing_new_is_unlisted(client):
    offered = {*commands(typer.main.get_command(build()), "gotgan"), *routes(client), *python_names(), *setting_names()}
    promised = set(PROMISED.read_text(encoding="utf-8").splitlines())
    assert not promised - offered, "programs written against an earlier release would break"
    assert not offered - promised, "add these to surface.txt"
