import json
import pickle
from datetime import date
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gotgan.app import App
from gotgan.app.law import law
from gotgan.base.errors import BadInput
from gotgan.law import Law, MissingParameter, gifts, remembered
from gotgan.law.calculators import calculate

LAW = Law.load()
NOW = LAW.on(date(2026, 8, 1))
STANDARD = "basic_pension.standard"


def overlaid(tmp_path, text, encoding="utf-8"):
    (tmp_path / "NEWER.TOML").write_text(text, encoding=encoding)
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
    (caveat,) = LAW.on(date(2026, 8, 1)).caveats(["health.elderly_relief", "tax.scale"])
    assert caveat.field == "law.unverified"
    assert [source.ref for source in caveat.statement.figures[0].source.inputs] == ["health.elderly_relief"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp949", "utf-16"])
def test_an_overlay_adds_a_year_and_leaves_the_past(tmp_path, encoding):
    text = '[basic_pension.standard]\nsource = "보건복지부 고시"\nvalues.2027-01-01 = 357_000\n'
    newer = overlaid(tmp_path, text, encoding)
    assert [newer.on(date(year, 6, 1))[STANDARD] for year in (2026, 2027)] == [349_700, 357_000]
    assert newer.on(date(2027, 6, 1)).caveats([STANDARD]) == []
    past, added = (newer.on(date(year, 6, 1)).source(STANDARD).note.ko for year in (2026, 2027))
    assert ("기초연금법 제5조" in past, "보건복지부 고시" in added, "운영자가 넣은 값" in added) == (True, True, True)
    assert Law.from_document(json.loads(json.dumps(newer.document()))).version == newer.version != LAW.version
    assert law(App(law_overlay=tmp_path)).version == newer.version


def test_every_fault_of_an_overlay_is_named_at_once(tmp_path):
    (tmp_path / "A-broken.toml").write_text("[health.rate")
    (tmp_path / "B-empty.toml").touch()
    with pytest.raises(BadInput) as refused:
        overlaid(
            tmp_path,
            "[health.rate]\nvalues.2028-01-01 = 7.3\n[health.rat]\nvalues.2028-01-01 = 0.073\n"
            "[tax.scale]\nvalues.2028-01-01 = [[0, 0.06, 1]]\n[health.floor]\nvalues.soon = 21000\n"
            "[tax.pension_deduction]\nvalues.2028-01-01 = [[0, 100], [3500000, 40]]\n"
            "[basic_pension.standard]\nvalues.2028-01-01 = 35.7\n",
        )
    found = [problem.text.en for problem in refused.value.problems]
    expected = ("broken.toml", "holds no", "health.rate.values.2028", "health.rat:", "health.floor", "tax.scale")
    expected += ("tax.pension_ded", "amounts are in won")
    assert len(found) == len(expected)
    assert all(place in text for place, text in zip(expected, found, strict=True))


_toml_values = st.recursive(
    st.sampled_from(["0", "-1", "0.07", "350_000", "1e400", "nan", "true", '"2/3"', "2027-01-01", "{}", "9" * 5_000]),
    lambda inner: st.lists(inner, max_size=3).map(lambda items: f"[{', '.join(items)}]"),
)


@settings(max_examples=25)
@given(st.dictionaries(st.sampled_from(LAW.names), _toml_values, min_size=1, max_size=4))
def test_any_overlay_is_refused_or_can_be_cited(tmp_path, entries):
    try:
        newer = overlaid(tmp_path, "".join(f"[{name}]\nvalues.2027-06-01 = {it}\n" for name, it in entries.items()))
    except BadInput as error:
        named = [problem.file for problem in error.problems]
    else:
        named = [newer.on(date(2027, 6, 1)).source(name).note for name in entries]
    assert all(named)


def test_a_missing_overlay_folder_is_refused(tmp_path):
    with pytest.raises(BadInput, match="not a folder"):
        Law.load(tmp_path / "absent")


def test_the_law_survives_being_archived_or_sent_to_another_process():
    for copy in (Law.from_document(json.loads(json.dumps(LAW.document()))), pickle.loads(pickle.dumps(LAW))):
        assert copy.version == LAW.version
        assert all(copy.on(date(2026, 8, 1))[name] == LAW.on(date(2026, 8, 1))[name] for name in LAW.names)


def test_every_shipped_parameter_says_how_it_is_indexed_and_links_to_its_text():
    assert [name for name, it in LAW.parameters.items() if not (it.indexed and it.link)] == []
    assert NOW.source("tax.pension_deduction").url == "https://www.law.go.kr/법령/소득세법/제47조의2"


def test_only_amounts_are_indexed():
    """Indexing multiplies every number in a value, so a table with ages or rates in it must not be."""
    values = [value for it in LAW.parameters.values() if it.indexed != "none" for value in it.values.values()]
    assert all(np.min(value) > 200 for value in values)


def test_a_later_year_has_what_is_enacted_for_it_in_its_own_won():
    later = NOW.in_year(2030, inflation=0.02)
    assert later["national_pension.contribution_rate"] == 0.115
    assert later[STANDARD] == pytest.approx(349_700 * 1.02**4)
    assert later["national_pension.a_value"] == pytest.approx(3_193_511 * 1.02**4)
    assert later["employment.minimum_wage"] == pytest.approx(10_700 * 1.02**3)  # its last value is for 2027
    assert later["tax.basic_deduction"] == 1_500_000


def test_reading_records_in_every_year_and_in_each_trace_above():
    whole = NOW.recording()
    whole.floats["health.rate"]
    part = whole.recording()
    for year in (2027, 2028):
        part.in_year(year)["national_pension.contribution_rate"]
    assert (NOW.read, whole.read) == ([], ["health.rate", "national_pension.contribution_rate"])
    assert ["2027-01-01" in it.note.en for it in part.sources()] == [True, False]


def test_an_answer_from_the_cache_is_recorded_too():
    calls = []

    @remembered
    def allowance(law):
        calls.append(law)
        return gifts.allowance(law, "spouse")

    first, second = NOW.recording(), NOW.recording()
    assert (allowance(first), allowance(second), len(calls)) == (600_000_000, 600_000_000, 1)
    assert first.read == second.read == ["transfers.spouse_allowance"]


def test_a_relief_is_taken_as_renewed_and_can_be_had_the_other_way():
    plan = NOW.recording()
    assert (plan.in_year(2026)["holding.pledged_relief"], plan.lapsing()) == (0.25, [])
    assert (plan.in_year(2028)["holding.pledged_relief"], plan.lapsing()) == (0.25, ["holding.pledged_relief"])
    assert [it.field for it in plan.caveats()] == ["law.renewed"]
    assert [LAW.lapsed.on(NOW.day).in_year(year)["holding.pledged_relief"] for year in (2027, 2028)] == [0.25, 0]


def test_an_overlay_that_renews_a_relief_moves_its_end(tmp_path):
    lapsed = overlaid(tmp_path, "[holding.pledged_relief]\nvalues.2028-01-01 = 0.25\n").lapsed
    assert [lapsed.on(date(year, 6, 1))["holding.pledged_relief"] > 0 for year in (2028, 2029)] == [True, False]


def test_an_older_archive_names_what_it_lacks_and_can_be_completed():
    stored = {name: it for name, it in LAW.document().items() if name.startswith("basic_pension.")}
    stored = {name: {key: it[key] for key in it if key not in ("indexed", "url")} for name, it in stored.items()}
    stored[STANDARD]["values"] = {"2026-01-01": 300_000}
    archived = Law.from_document(stored)
    assert archived.document() == stored
    with pytest.raises(MissingParameter, match=r"transfers\.scale"):
        archived.on(NOW.day)["transfers.scale"]
    completed = archived.completed()
    assert completed.on(NOW.day).in_year(2027, 0.1)[STANDARD] == pytest.approx(330_000)
    assert {*completed.added} == LAW.parameters.keys() - stored.keys()
    assert LAW.completed().version == LAW.version


def test_the_example_overlay_changes_the_holding_tax_from_2027():
    bill = Law.load(Path(__file__).parents[2] / "docs/examples/tax-bill-2026")
    home = {"official_price": 2_000_000_000}
    due = [calculate(bill, "comprehensive-property-tax", home, date(year, 6, 1)).tax_won for year in (2026, 2027)]
    assert due == [2_760_000 - 864_000, 2_340_000 - 756_000]  # on 8억 × 60%, and then on 6억 × 70%
