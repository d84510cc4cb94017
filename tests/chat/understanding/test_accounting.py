"""A reading that leaves a word or a number over is never simply run."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evals.chat.score import REGRESSION, baseline_of, play
from evals.sets import read_set
from gotgan.chat.understanding import Act
from gotgan.retirement.changes import Changes


@pytest.mark.parametrize(
    ("said", "unread"),
    [
        ("이혼하고 62세에 은퇴하면", "이혼"),
        ("62세에 은퇴하고 절에 들어가면 괜찮을까요?", "절에"),
        ("62세에 은퇴하고 거시기는 7%면", "7%"),
        ("What if I retire at 62 and we get divorced?", "divorced"),
    ],
)
def test_what_is_left_over_is_named_in_a_proposal_that_only_a_yes_runs(said, unread):
    proposed = play("couple", [said])

    assert (proposed.act, proposed.proposal, proposed.changes) == (Act.PROPOSE, Changes(retirement_age=62), Changes())
    assert unread in proposed.sentence.text.ko
    assert play("couple", [said, "아니요"]).changes == Changes()
    assert play("couple", [said, "고마워", "네"]).changes == Changes()
    confirmed = play("couple", [said, "네"])
    assert confirmed.changes == Changes(retirement_age=62)
    assert unread in confirmed.ask.set_aside[0].words


@pytest.mark.parametrize(
    "said",
    [
        "What if the stock market drops by half?",  # a crash has a size of its own
        "80세부터 생활비 200 축소",  # by, or to
        "62세에 은퇴하고 여행에 3천 쓰면",  # then, or now
        "회사 관두고 월 100 벌면",  # leaving now, or as planned
        "65세부터 10년 동안 해마다 천만원씩 쓰면",  # on top of the living cost, or all of it
        "딸한테 오피스텔이랑 5천 주면",  # the flat as well
        "복권으로 10억 생기면 바로 은퇴 가능?",
        "주담대 갚으려면 67세까지 일해야겠죠?",  # a purpose is no condition
    ],
)
def test_words_that_allow_another_reading_are_put_to_the_user(said):
    assert play("couple", [said]).act is Act.PROPOSE


@pytest.mark.parametrize(
    ("said", "words", "ground"),
    [
        ("언니는 ５８세에 은퇴했다던데 난 63세에 은퇴할래", "５８세", "someone_else"),
        ("예전엔 8% 벌었는데 수익률 3%로", "8%", "past"),
        ("월급이 500인데 저축 150 하면", "500", "background"),
    ],
)
def test_a_story_is_set_aside_and_said_to_be(said, words, ground):
    understood = play("single", [said])

    assert (understood.act, [(it.words, it.ground) for it in understood.ask.set_aside]) == (
        Act.SIMULATE,
        [(words, ground)],
    )


def test_a_message_past_the_limit_is_refused_unread():
    assert "나누어" in play("single", ["생활비 " + "200 " * 40]).sentence.text.ko


PIECES = """은퇴 연금 생활비 저축 수익률 물가 상속 수술비 알바 간병비 주택연금 아내가 친구는 아들한테
퇴직금 위로금 월급 월세 보증금 오피스텔 집 대출 추납 딸결혼 짜리로 ㅋ 👍
3년 62세 250 1억 5% 2%p 반으로 0 -3 2~3년 내년 9999999조 2031년 60대 $5 24개월 늦추면 줄이고 더
말고 아니 월 부터 까지 에서 으로 받으면 나가면 일하면 살면 안하면 팔고 사면
갚으면 빌려서 증여하면 원래대로 거기서 그때 둘다 얼마 나을까
얼마나모아야 왜 네 undo ? , retire spend sell by to not or""".split()  # noqa: SIM905
messages = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map(" ".join)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.sampled_from(["couple", "renter"]), st.lists(messages, min_size=1, max_size=3))
def test_any_conversation_ends_on_a_scenario_that_the_engine_accepts(household, said):
    understood = play(household, said)

    for scenario in filter(None, (understood.changes, understood.proposal)):
        assert not baseline_of(household).problems(Changes.model_validate(scenario.model_dump(mode="json")))


def test_a_mangled_message_of_any_kind_raises_nothing():
    chance = random.Random(17)
    lines = [it for it in read_set(REGRESSION) if it["id"].startswith("life-")]
    for line in chance.sample(lines, 120):
        text, words = line["text"], line["text"].split() + chance.choice(lines)["text"].split()
        chance.shuffle(words)
        said = [" ".join(words), text[chance.randrange(len(text)) :], (text * 100)[:1000], text.replace(" ", "")]

        assert play(line["household"], [it for it in chance.sample(said, 2) if it.strip()]).act in Act


@pytest.mark.parametrize(
    "said",
    ["What if I help my son with his flat?", "아들 집 마련해 주면?", "애한테 돈이 좀 들어갈 것 같아요 괜찮을까요"],
)
def test_a_cost_with_no_amount_is_asked_about_and_gives_no_home_away(said):
    assert play("couple", [said]).act is Act.ASK_BACK


@pytest.mark.parametrize(
    "said", [["66세에 공제회에서 2천만원 나오면"], ["이혼하고 62세에 은퇴하면", "거기에 주택연금까지 하면"]]
)
def test_a_huge_monthly_sum_or_a_step_on_what_was_never_run_waits_for_a_yes(said):
    assert play("couple", said).act is Act.PROPOSE


@pytest.mark.parametrize(
    ("household", "said", "meant"),
    [
        (
            "widow-with-shop-building",
            "여든부터는 다닐 데도 없으니 생활비를 180만원만 쓴다고 해보세요",
            {"events": [{"kind": "living_cost", "age": 80, "monthly": 1_800_000}]},
        ),
        (
            "supermarket-cashier",
            "60세부터 근무가 줄어서 월급이 150만원이 되면요",
            {"events": [{"kind": "pay", "age": 60, "monthly": 1_500_000}]},
        ),
        (
            "police-officer-near-retirement",
            "퇴직수당으로 대출 갚으면 어떻습니까",
            {"events": [{"kind": "repay", "at": "retirement", "loan": "연금대출"}]},
        ),
        ("restaurant-owner-couple", "내 죽고나면 집사람 혼자 살수 있나 75에 간다치고", {"death_age": 75}),
        (
            "supermarket-cashier",
            "생활비 150이면 > 70 넘어서는 120으로요",
            {"monthly_expense": 1_500_000, "events": [{"kind": "living_cost", "age": 70, "monthly": 1_200_000}]},
        ),
    ],
)
def test_a_time_or_a_person_is_never_lost_on_the_way_to_the_scenario(household, said, meant):
    understood = play(household, said.split(" > "))

    assert (understood.proposal or understood.changes) == Changes.model_validate(meant)


@pytest.mark.parametrize(
    ("household", "said"),
    [
        ("early-retiring-engineer", "은퇴하고 나서는 수익률 4%로 잡아줘"),
        ("restaurant-owner-couple", "가게는 65까지 하고 집사람도 그때 같이 그만두면"),
        ("retired-executive-two-flats", "70세에 목동을 팔고 일산에 들어가 살면 어떻습니까"),
        ("retired-executive-two-flats", "딸 부부한테 3억 주면 증여세 얼마입니까"),
        ("supermarket-cashier", "시급 만삼백원에 하루 6시간 일했는데 실업급여 얼마 나와요"),
        ("freelance-designer-renting", "할머니랑 엄마한테 각각 5천씩 받으면 증여세 얼마예요"),
        ("police-officer-near-retirement", "4억3천 아파트로 70세에 주택연금 들면 월 얼마입니까. 아내는 세살 어립니다"),
        ("early-retiring-engineer", "집값에서 주담대 빼면 얼마 남음?"),
        ("widow-with-shop-building", "큰아들한테 1억 주면 > 나머지 둘도 똑같이"),
        ("police-officer-near-retirement", "70세에 주택연금 받으면 > 대신 밭을 팔면요"),
        ("retired-executive-two-flats", "3년 뒤에 일산 팔면 > 그 돈으로 아들한테 2억 주고요"),
        ("early-retiring-engineer", "마통 한도 얼마로 돼있어"),
        ("early-retiring-engineer", "집 빼고 순자산 얼마야"),
        ("freelance-designer-renting", "노란우산 한달에 얼마씩 넣고 있죠?"),
        ("widow-with-shop-building", "상가 세 받는거하고 연금하고 합치면 한달에 얼마요"),
    ],
)
def test_what_cannot_be_answered_whole_is_not_answered_in_part(household, said):
    assert play(household, said.split(" > ")).act in (Act.PROPOSE, Act.ASK_BACK, Act.CANNOT)
