import json
import pickle
from datetime import date

import pytest

from gotgan.app import App
from gotgan.app.law import law
from gotgan.errors import BadInput
from gotgan.law import Law

LAW = Law.load()
STANDARD = "basic_pension.standard"


def overlaid(tmp_path, text, encoding="utf-8"):
    (tmp_path / "newer.toml").write_text(text, encoding=encoding)
    return Law.load(tmp_path)


def test_a_date_selects_the_value_and_its_source_names_the_article():
    assert [LAW.on(day)[STANDARD] for day in (date(2025, 12, 31), date(2026, 1, 1))] == [342_510, 349_700]
    note = LAW.on(date(2026, 1, 1)).figure(STANDARD).source.note
    assert "기초연금법 제5조" in note.ko
    assert "2026-01-01" in note.en


@pytest.mark.parametrize(
    ("day", "value", "doubts"),
    [
        (date(2026, 12, 31), 349_700, []),
        (date(2027, 1, 1), 349_700, ["law.carried_forward"]),
        (date(2020, 1, 1), 342_510, ["law.carried_back"]),
    ],
)
def test_a_date_outside_what_is_known_takes_the_nearest_value_and_says_so(day, value, doubts):
    assert LAW.on(day)[STANDARD] == value
    assert [it.field for it in LAW.on(day).caveats([STANDARD])] == doubts


def test_an_unverified_rule_shows_as_an_assumption():
    (caveat,) = LAW.on(date(2026, 8, 1)).caveats(["health.tenant_share", "tax.scale"])
    assert caveat.field == "law.unverified"
    assert [source.ref for source in caveat.statement.figures[0].source.inputs] == ["health.tenant_share"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_an_overlay_adds_a_year_and_leaves_the_past(tmp_path, encoding):
    text = '[basic_pension.standard]\nsource = "보건복지부 고시"\nvalues.2027-01-01 = 357_000\n'
    newer = overlaid(tmp_path, text, encoding)
    assert [newer.on(date(year, 6, 1))[STANDARD] for year in (2026, 2027)] == [349_700, 357_000]
    assert newer.on(date(2027, 6, 1)).caveats([STANDARD]) == []
    assert newer.version != LAW.version
    assert law(App(law_overlay=tmp_path)).version == newer.version


def test_every_fault_of_an_overlay_is_named_at_once(tmp_path):
    (tmp_path / "broken.toml").write_text("[health.rate")
    with pytest.raises(BadInput) as refused:
        overlaid(
            tmp_path,
            "[health.rate]\nvalues.2028-01-01 = 7.3\n[health.rat]\nvalues.2028-01-01 = 0.073\n"
            "[tax.scale]\nvalues.2028-01-01 = [[0, 0.06, 1]]\n[health.floor]\nvalues.soon = 21000\n"
            "[tax.pension_deduction]\nvalues.2028-01-01 = [[0, 100], [3500000, 40]]\n",
        )
    found = [problem.text.en for problem in refused.value.problems]
    expected = ("broken.toml", "health.rate.values.2028", "health.rat:", "health.floor", "tax.scale", "tax.pension_ded")
    assert len(found) == len(expected)
    assert all(place in text for place, text in zip(expected, found, strict=True))


def test_a_missing_overlay_folder_is_refused(tmp_path):
    with pytest.raises(BadInput, match="not a folder"):
        Law.load(tmp_path / "absent")


def test_the_law_survives_being_archived_or_sent_to_another_process():
    for copy in (Law.from_document(json.loads(json.dumps(LAW.document()))), pickle.loads(pickle.dumps(LAW))):
        assert copy.version == LAW.version
        assert copy.on(date(2026, 8, 1)).floats == LAW.on(date(2026, 8, 1)).floats
