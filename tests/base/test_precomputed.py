"""What is kept on disk must equal what parsing gives, whatever has happened to the disk."""

import re
from datetime import date

import pytest

from gotgan.base import precomputed


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(precomputed, "FOLDER", tmp_path / "kept")
    return precomputed.FOLDER


def test_a_kept_pattern_is_the_one_that_re_compiles():
    source = r"(?<![a-z])(?P<amount>\d+) ?(만)?(?P<unit>원|WON)"
    for flags in (0, re.IGNORECASE, 0, re.IGNORECASE):
        assert precomputed.regex(source, flags) == re.compile(source, flags)
    found = precomputed.regex(source, re.IGNORECASE).search("월 300만won")
    assert (found.groupdict(), found.lastgroup) == ({"amount": "300", "unit": "won"}, "unit")


def test_an_edited_file_is_parsed_again_and_a_damaged_copy_is_not_used(tmp_path, folder):
    file = tmp_path / "law.toml"
    for amount in (349_700, 400_000):
        file.write_text(f"since = 2026-01-01\nname = 'basic'\namount = {amount}")
        precomputed.toml(file).clear()
        assert precomputed.toml(file) == {"since": date(2026, 1, 1), "name": "basic", "amount": amount}
    for kept in folder.iterdir():
        kept.write_bytes(kept.read_bytes().replace(b"basic", b"wrong"))
    assert precomputed.toml(file)["name"] == "basic"


def test_it_works_where_nothing_can_be_kept(folder):
    folder.write_text("a file in the folder's place")
    assert precomputed.regex("연금").search("국민연금").start() == 2


def patterns_of(text):
    return {"words": [re.compile(word) for word in text.split()]}


def test_patterns_inside_what_is_kept_are_not_compiled_again(monkeypatch):
    expected = patterns_of("(?P<kind>국민|기초)연금 세금")
    assert precomputed.precomputed(patterns_of, "(?P<kind>국민|기초)연금 세금") == expected
    re.purge()
    monkeypatch.setattr(re._compiler, "compile", None)
    assert precomputed.precomputed(patterns_of, "(?P<kind>국민|기초)연금 세금") == expected
