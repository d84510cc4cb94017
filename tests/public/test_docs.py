"""The manual's commands run, and its links lead somewhere."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from gotgan.cli.root import build

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("evals/*.md")]


def commands_in(page):
    text = page.read_text(encoding="utf-8")
    lines = re.findall(r"^(?:\$ )?gotgan (.+)$", text, re.MULTILINE) + re.findall(r"`gotgan ([^`]+)`", text)
    return [shlex.split(line.partition(" > ")[0], comments=True) for line in lines]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_command_option_and_link_exists(page):
    root = typer.main.get_command(build())
    for words in commands_in(page):
        command = root
        while getattr(command, "commands", None) and words and not words[0].startswith("-"):
            command, words = command.commands[words[0].split("|")[0].rstrip("\\")], words[1:]
        known = {name for parameter in command.params for name in parameter.opts} | {"--help"}
        if not command.ignore_unknown_options and not command.context_settings.get("ignore_unknown_options"):
            assert set(re.findall(r"--[a-z-]+", " ".join(words))) <= known, words
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.+)$", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings}, (target, anchor)


@pytest.mark.parametrize("page", ["README.md", "docs/batch.md"])
def test_the_first_commands_of_a_page_run_in_order(page, gotgan):
    block = re.search(r"```sh\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)[1]
    runnable = re.findall(r"^gotgan (?!serve)(.+)$", block, re.MULTILINE)
    assert runnable
    for line in runnable:
        done = gotgan(*shlex.split(line, comments=True))
        assert (done.returncode, bool(done.stdout)) == (0, True), done.stderr


def test_the_python_example_runs(tmp_path):
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/console.md").read_text(encoding="utf-8"), re.DOTALL)
    done = subprocess.run([sys.executable, "-c", example], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, "chance" in done.stdout) == (0, True), done.stderr
