"""The manual's commands run, and its links lead somewhere."""

import json
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import typer

from gotgan.importers.uploads import EXAMPLE
from gotgan.interfaces.cli.root import build

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("evals/*.md")]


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


def test_the_layers_are_those_that_the_linter_holds():
    held = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"][0]["layers"]
    rows = re.findall(r"^\| (`\w+/`(?:, `\w+/`)*) \|", (ROOT / "docs/architecture.md").read_text("utf-8"), re.M)
    assert [" | ".join(re.findall(r"\w+", row)) for row in rows] == held


def run_in_order(page, gotgan, folder, stand_ins=(), installed=False):
    """Runs each `gotgan` line of the page's blocks. `stand_ins` gives a word of the page its value here."""
    lines = re.findall(r"^(?:\$ )?gotgan (?!serve)(.+)$", (ROOT / page).read_text(encoding="utf-8"), re.MULTILINE)
    assert lines
    for line in lines:
        words, _, saved_as = line.partition(" > ")
        given = [dict(stand_ins).get(word, word) for word in shlex.split(words, comments=True)]
        done = gotgan(*given, stdin="y\n", installed=installed)
        assert done.returncode == 0 and done.stdout + done.stderr, (line, done.stderr)
        if saved_as:
            (folder / saved_as.split()[0]).write_text(done.stdout, encoding="utf-8")


def test_the_readme_runs_with_the_installed_command(gotgan, tmp_path):
    run_in_order("README.md", gotgan, tmp_path, installed=True)


@pytest.mark.parametrize("page", ["README.ko.md", "docs/batch.md", "docs/law.md", "docs/prepay.md"])
def test_a_page_runs_on_an_empty_data_folder(page, gotgan, tmp_path):
    run_in_order(page, gotgan, tmp_path)


@pytest.mark.parametrize("page", ["docs/audit.md", "docs/chat.md", "docs/operations.md"])
def test_a_page_runs_on_a_customer(page, gotgan, tmp_path):
    gotgan("import", EXAMPLE)
    gotgan("batch")
    key = json.loads(gotgan("keys", "create", "old", "--role", "admin", "--json").stdout)
    run_in_order(page, gotgan, tmp_path, {"42": 1, "ID": key["id"]})


def test_the_page_on_files_runs(gotgan, tmp_path):
    (spouse := tmp_path / "spouse.csv").write_text(
        "이용일자,가맹점명,이용금액\n2026-06-03,마트,42000\n", encoding="utf-8"
    )
    files = {"뱅크샐러드.zip": EXAMPLE, "국민은행.xls": EXAMPLE, "배우자카드.xlsx": spouse, "고친파일.yaml": EXAMPLE}
    run_in_order("docs/files.md", gotgan, tmp_path, files)


def test_the_python_example_runs(tmp_path):
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/console.md").read_text(encoding="utf-8"), re.DOTALL)
    done = subprocess.run([sys.executable, "-c", example], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, "chance" in done.stdout) == (0, True), done.stderr
