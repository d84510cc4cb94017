"""A choice is weighed as it was put, and by nothing else. The household is evals/chat/households/couple.json."""

import pytest

from evals.chat.score import plan_of, play
from gotgan.app.household import households
from gotgan.chat.understanding import Act
from gotgan.retirement.changes import Changes
from testbed.talk import Talk


@pytest.fixture
def talk(shared_app):
    return Talk(shared_app, households(shared_app).create(plan_of("couple").household).customer_id)


@pytest.mark.parametrize(
    "said",
    [
        "국민연금 추납하는 게 좋을까요?",
        "국민연금 보험료 더 내는 게 이득인가요?",
        "아내 국민연금 임의가입 하는 게 나을까요?",
    ],
)
def test_paying_more_in_is_not_answered_by_the_best_age_to_claim(said):
    understood = play("couple", [said])

    assert understood.ask.question is None
    assert understood.act is not Act.SHOW_STRATEGY


@pytest.mark.parametrize(
    "said", ["연금저축 해지하는 게 나을까요?", "퇴직금 중간정산 받는 게 나을까요?", "대출을 더 받는 게 나을까요?"]
)
def test_taking_money_out_is_not_answered_by_paying_it_in(said):
    assert play("couple", [said]).act is not Act.SHOW_PLAN


@pytest.mark.parametrize(
    ("said", "question"),
    [
        ("집사람은 언제 일 그만둬도 돼요?", None),
        ("집사람이 성화인데 저는 언제 그만둬도 돼요?", "earliest_retirement"),
        ("비상금은 얼마나 모아야 돼요?", None),
        ("How much can we spend on our son's wedding?", "max_lump_sum"),
        ("차 바꾸는 데 얼마까지 써도 돼요?", "max_lump_sum"),
    ],
)
def test_a_solver_finds_only_what_was_asked_for(said, question):
    assert play("couple", [said]).ask.question == question


@pytest.mark.parametrize("said", [["집사람은 언제 일 그만둬도 돼요?", "58세요"], ["When can my wife retire?", "58"]])
def test_a_spouses_age_is_asked_for_and_then_tried(said):
    understood = play("couple", said)

    assert (understood.proposal or understood.changes) == Changes(spouse_retirement_age=58)


def test_the_home_is_not_sold_in_a_comparison_with_nowhere_to_live():
    assert play("couple", ["일산 아파트 팔아야 할까요?"]).act is not Act.COMPARE


def test_between_two_loans_no_more_is_repaid_than_was_saved():
    assert play("couple", ["신용대출 먼저 갚을까요 주담대 먼저 갚을까요"]).act is Act.WEIGH_DEBTS


def test_which_is_better_compares_the_last_two_by_what_sets_them_apart(talk):
    for said in ("생활비 280이면?", "62세에 은퇴하면?", "60세는?"):
        talk(said)

    chat = talk("둘 중 뭐가 나아요?")["chat"]

    assert "‘은퇴 나이 62세’ 쪽이 ‘은퇴 나이 60세’보다" in chat["reply"]
    assert chat["reply"].count("280만") == 1
    assert chat["scenario"] == {"monthly_expense": 2_800_000, "retirement_age": 60}


@pytest.mark.parametrize(
    ("instead", "event"),
    [
        ("팔지 말고 월세 90만원에 세 놓으면?", {"kind": "let", "monthly_rent": 900_000}),
        ("팔지 말고 아들한테 증여하면?", {"kind": "gift", "to": "아들", "relation": "child"}),
    ],
)
def test_what_takes_the_place_of_a_sale_is_of_that_property_at_that_time(instead, event):
    understood = play("couple", ["65세에 오피스텔 팔면?", instead])

    assert (understood.proposal or understood.changes) == Changes(events=[event | {"property": "오피스텔", "age": 65}])


def test_a_new_wage_is_not_earned_for_life_unless_that_is_said():
    asked = play("couple", ["아내가 62세부터 마트에서 월 150 벌면?"])
    told = play("couple", ["아내가 62세부터 마트에서 월 150 벌면?", "67세요"])

    assert (asked.act, asked.doubt.slot) == (Act.ASK_BACK, "end")
    assert [(it.age, it.until_age) for it in (told.proposal or told.changes).events] == [(62, 67)]


def test_a_loan_taken_to_repay_another_is_not_lost():
    understood = play("couple", ["3천을 4.8프로 5년으로 대출받아 신용대출 갚으면"])

    assert [it.kind for it in (understood.proposal or understood.changes).events] == ["borrow", "repay"]


def test_and_goes_on_from_a_proposal():
    understood = play("couple", ["What if I quit the kitchen at 60?", "and spend 2.5 million a month?"])

    assert understood.proposal == Changes(retirement_age=60, monthly_expense=2_500_000)


@pytest.mark.parametrize(
    ("said", "words"),
    [
        ("오피스텔은 언제 파는 게 좋아요?", "오피스텔 매도"),
        ("어느 계좌부터 빼 써야 하나요?", "연금계좌부터"),
        ("주택연금이 나아요 집 줄이는 게 나아요?", "집을 줄여"),
        ("또래보다 많은 편인가요?", "중간값"),
        ("우리 재무 상태 문제 있나요?", "재무 건강 점수"),
        ("만기 돌아오는 거 뭐 있어요?", "정기예금: 만기 2027년 9월 10일"),
    ],
)
def test_each_further_kind_of_answer_is_put_into_words(talk, said, words):
    assert words in talk.reply(said)
