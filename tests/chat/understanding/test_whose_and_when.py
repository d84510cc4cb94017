"""Messages in which a quantity could be taken for someone else's, for the past, or for the wrong field."""

import pytest

from benchmarks.understanding import HOUSEHOLD, baseline_of, play
from gotgan.chat.understanding import Act, Ground, Reason


def simulated(said, baseline):
    understood = play(said.split(" > "), baseline)
    assert understood.act is Act.SIMULATE
    return understood.changes.stated()


@pytest.mark.parametrize(
    ("said", "changes"),
    [
        ("저축 150 앗 잘못 눌렀네 130", {"monthly_saving": 1_300_000}),
        ("은퇴 61세 아 착각했다 63세", {"retirement_age": 63}),
        ("수익률 6% 오타였어요 5%", {"return_rate": 0.05}),
        ("spend 2.5 million a month, oops that was a typo, 2.8 million", {"monthly_expense": 2_800_000}),
    ],
)
def test_owning_up_to_a_slip_does_not_put_the_condition_in_the_past(single, said, changes):
    assert simulated(said, single) == changes


@pytest.mark.parametrize(
    ("said", "changes"),
    [
        ("딸이 취직했고 생활비는 240으로 해 볼게요", {"monthly_expense": 2_400_000}),
        ("아들은 작년에 장가갔고, 저축을 월 160으로 늘리고 싶어요", {"monthly_saving": 1_600_000}),
        ("큰애는 독립했고 이제 저축을 150으로 늘리려고요", {"monthly_saving": 1_500_000}),
        (
            "아내는 58세에 은퇴하고 연금은 63세에 받는 걸로 해 볼게요",
            {"spouse_retirement_age": 58, "spouse_pension_start_age": 63},
        ),
    ],
)
def test_ones_own_will_ends_a_story_about_someone_outside_the_household(couple, said, changes):
    assert simulated(said, couple) == changes


@pytest.mark.parametrize(
    "story",
    [
        "누나는 일찍 타서 24% 깎였다고 속상해해요.",
        "동료는 당겨 받아서 24% 깎인대요.",
        "선배가 연금을 당겼어요. 24% 줄었다고 후회하세요.",
    ],
)
def test_what_someone_reports_stays_theirs(single, story):
    understood = play([f"{story} 저는 연금 67세로 할게요"], single)
    assert understood.changes.stated() == {"pension_start_age": 67}
    assert [(it.words, it.ground) for it in understood.set_aside] == [("24%", Ground.SOMEONE_ELSE)]


@pytest.mark.parametrize(
    ("said", "age"),
    [
        ("62세에 그만두고 그 해에 상속 1억 받으면", 62),
        ("은퇴를 2년 당기고 그때 캠핑카에 6천 쓰면", 63),
        ("63세에 은퇴하고 바로 인테리어에 3천 쓰면", 63),
        ("retire at 62 and inherit 100 million won that same year", 62),
        ("61세에 은퇴하면 > 그때 명퇴금 1억5천 받으면?", 61),
        ("61세에 은퇴하면 > 바로 차 사는 데 3천 쓰면?", None),
    ],
)
def test_a_sum_at_that_time_comes_at_the_age_last_spoken_of(single, said, age):
    changes = simulated(said, single)
    assert "lump_sum" in changes
    assert changes.get("lump_sum_age") == age


@pytest.mark.parametrize(
    ("said", "changes"),
    [
        ("내가 76세에 세상을 뜨면 집사람 연금은 어떻게 되나요", {"death_age": 76}),
        ("제가 78세까지 살면 집사람은 괜찮을까요", {"death_age": 78}),
        ("what if I die at 74", {"death_age": 74}),
        ("77세에 사망하면 > 82세면?", {"death_age": 82}),
        ("아내가 77세에 사망하면 > 82세면?", {"spouse_death_age": 82}),
        ("제가 죽으면 집사람은 어떻게 되나요? > 78세요", {"death_age": 78}),
        ("내가 100세까지 살면", {"plan_to_age": 100}),
        ("우리 둘 다 85세에 죽으면", {"plan_to_age": 85}),
    ],
)
def test_one_death_does_not_shorten_a_couples_plan(couple, said, changes):
    assert simulated(said, couple) == changes


def test_a_death_has_no_planned_age_to_move_so_only_the_age_is_asked(couple):
    asked = play(["내가 먼저 죽으면?"], couple).ask_back
    assert (asked.reason, asked.field) == (Reason.NO_AMOUNT, "death_age")
    assert "몇 년" not in asked.sentence.text.ko


@pytest.mark.parametrize(
    ("said", "changes"),
    [
        ("요양원비로 매달 280 나가면", {"care_monthly": 2_800_000}),
        ("82세부터 6년간 간병비 월 400만원 들면?", {"care_monthly": 4_000_000, "care_years": 6, "care_age": 82}),
        ("요양병원에 4년 있으면 어떻게 돼요?", {"care_years": 4}),
        ("늙어서 요양원에 6년 있게 되면", {"care_years": 6}),
        ("어머니 간병비 월 100 들면", {"monthly_expense": 4_000_000}),
    ],
)
def test_care_is_its_own_cost_with_its_own_length(single, said, changes):
    assert simulated(said, single) == changes


def test_a_stress_is_told_from_what_only_sounds_like_one(single):
    assert simulated("코스피가 급락하면?", single) == {"stress": "crash"}
    assert simulated("주택연금 들면 기초연금이 삭감되나요?", single) == {"housing_pension": True}
    assert play(["오늘 주가 왜 폭락했어?"], single).act is Act.DECLINE


def test_a_renter_is_told_what_a_home_pension_needs():
    asked = play(["주택연금 들면?"], baseline_of(HOUSEHOLD | {"properties": []})).ask_back
    assert asked.reason is Reason.IMPOSSIBLE
    assert "no home" in asked.sentence.text.en
