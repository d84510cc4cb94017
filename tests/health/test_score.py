import copy
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gotgan.base.messages import Language
from gotgan.health.diagnosis import diagnose
from gotgan.health.metrics import Snapshot, measure
from gotgan.health.policy import HealthPolicy
from gotgan.health.score import grade_of, score_areas, total_of
from testbed.households import household, loan, member, months

POLICY = HealthPolicy.load()


def diagnosis(sections):
    made = household(**{"children": [{"birth_date": "2012-01-01"}]} | sections)  # and so not living alone
    return diagnose(Snapshot(1, made, made.as_of), POLICY)


def areas(sections):
    made = household(**sections)
    return score_areas(measure(Snapshot(1, made, made.as_of), POLICY), POLICY)


def won(most):
    """Spread over the orders of magnitude, so that every band is reached."""
    return st.builds(lambda digits, scale: digits * most // 10**scale // 100, st.integers(0, 100), st.integers(0, 3))


KINDS = st.sampled_from(["checking", "time_deposit", "brokerage", "irp"])
COVERS = st.lists(st.sampled_from(["cancer", "indemnity", "death", "care"]), max_size=3)
HOUSEHOLDS = st.fixed_dictionaries(
    {
        "members": st.tuples(
            st.builds(
                member,
                birth_date=st.integers(1936, 2000).map("{}-05-05".format),
                gross_monthly_income=st.none() | won(20_000_000),
            )
        ).map(list),
        "accounts": st.lists(
            st.fixed_dictionaries({"name": st.just("계좌"), "kind": KINDS, "balance": won(2 * 10**9)}),
            min_size=1,
            max_size=3,
        ),
        "properties": st.sampled_from([[], None]),
        "loans": st.lists(
            st.builds(loan, balance=won(10**9), rate=st.sampled_from([0.03, 0.15]), monthly_payment=won(5_000_000)),
            max_size=2,
        ),
        "insurance": st.none()
        | st.lists(
            st.fixed_dictionaries({"name": st.just("보험"), "monthly_premium": won(10**6), "covers": COVERS}),
            max_size=2,
        ),
        "cashflow": st.lists(st.tuples(won(20_000_000), st.integers(1, 20_000_000)), min_size=1, max_size=3).map(
            lambda flows: months(*flows)
        ),
    }
)


def more_assets(sections, amount):
    sections["accounts"][0]["balance"] += amount


def more_income(sections, amount):
    for month in sections["cashflow"]:
        month["income"] += amount // 100


def less_debt(sections, amount):
    for owed in sections["loans"]:
        owed["balance"] = max(owed["balance"] - amount, 0)
        owed["monthly_payment"] = max(owed["monthly_payment"] - amount // 100, 0)


def more_cover(sections, amount):
    if sections["insurance"] is not None:
        sections["insurance"].append({"name": "새 보험", "monthly_premium": amount // 100, "covers": ["cancer"]})


@settings(max_examples=250)
@given(HOUSEHOLDS, st.sampled_from([more_assets, more_income, less_debt, more_cover]), won(10**9))
def test_no_area_ever_falls_when_a_household_gets_richer(sections, enrich, amount):
    richer = copy.deepcopy(sections)
    enrich(richer, amount)
    before, after = areas(sections), areas(richer)

    assert 0 <= total_of(before) <= total_of(after) <= 100
    for name, area in before.items():
        assert area.score is None or 0 <= area.score <= after[name].score <= area.max


@given(HOUSEHOLDS)
def test_every_number_in_a_finding_is_a_figure(sections):
    for finding in diagnosis(sections).findings:
        for sentence in (finding.problem, finding.remedy):
            for language in Language:
                text = sentence.text[language]
                for figure in sorted(sentence.figures, key=lambda figure: -len(figure.text[language])):
                    text = text.replace(figure.text[language], "")
                assert not re.search(r"\d", text)


@pytest.mark.parametrize(
    ("flows", "base"),
    [
        ([(100, 80)], 24),
        ([(100, 81)], 18),
        ([(100, 90)], 18),
        ([(100, 100)], 11),
        ([(100, 101)], 4),
        ([(400, 100), (100, 101), (100, 101)], 19),
        ([(0, 1), (0, 1)], 0),
    ],
)
def test_cash_flow_bands(flows, base):
    assert diagnosis({"cashflow": months(*flows)}).areas["cashflow"].base == base


def test_the_score_of_a_household_worked_by_hand():
    # Net worth 750M: 21, +1 above P75 (693M). Surplus 25%: 24, income under P75. DSR 10% and debt 3.8%: 12 + 8.
    # Reserve 12.9 months: 15. Cancer and indemnity: 13.
    result = diagnosis({})
    assert [area.score for area in result.areas.values()] == [22, 24, 20, 15, 13]
    assert (result.score, result.grade, result.partial) == (94, "A", False)


def test_an_unknown_area_is_left_out_and_the_score_marked_partial():
    result = diagnosis({"insurance": None})
    assert (result.areas["insurance"].score, result.score, result.partial) == (None, round(81 / 85 * 100), True)


def test_grades():
    assert "".join(grade_of(score, POLICY) for score in (100, 80, 79, 65, 64, 50, 49, 0)) == "AABBCCDD"


@pytest.mark.parametrize(
    ("month", "why"),
    [
        ({"income": 3, "spending": 0}, "no real spending"),
        ({"income": 5_000_000, "spending": 90_000, "origin": {"file": "은행.csv"}}, "no real spending"),
        ({"income": 5_000_000, "spending": 3_000_000, "unsorted_spending": 1_600_000}, "Over half"),
        ({"income": 0, "spending": 3_000_000, "held_in": 3_400_000}, "Over half"),
    ],
)
def test_there_is_no_grade_without_a_households_living(month, why):
    stated = household(cashflow=[{"month": "2026-05"} | month], insurance=None)
    result = diagnose(Snapshot(1, stated, stated.as_of), POLICY)
    assert (result.score, result.grade, result.areas["cashflow"].score, result.areas["liquidity"].score) == (None,) * 4
    assert why in next(it.supply.en for it in result.not_assessed if it.rule_code == "FH_CASHFLOW_NEGATIVE")
