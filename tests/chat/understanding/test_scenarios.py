"""What the labelled sets leave out: the spouse, the further fields, stresses, and what is set aside or asked."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.understanding import play
from gotgan.chat.understanding import Act, Baseline, Ground, Reason
from gotgan.language import normalise, quantities


@pytest.mark.parametrize(
    ("said", "changes"),
    [
        ("아내가 58세에 은퇴하면", {"spouse_retirement_age": 58}),
        ("와이프가 2년 더 일하면", {"spouse_retirement_age": 62}),
        ("집사람이 3년 뒤에 그만두면", {"spouse_retirement_age": 58}),
        ("what if my wife retires at 63", {"spouse_retirement_age": 63}),
        ("나는 62세, 아내는 57세에 은퇴하면", {"retirement_age": 62, "spouse_retirement_age": 57}),
        ("부부 둘 다 연금 2년 늦추면", {"pension_start_age": 67, "spouse_pension_start_age": 67}),
        ("아내가 은퇴하고 알바로 월 80 벌면", {"spouse_post_retirement_income": 800_000}),
        ("아내가 80세에 죽으면", {"spouse_death_age": 80}),
        ("내가 먼저 78세에 죽으면", {"death_age": 78}),
        ("아내가 아파서 61세에 은퇴하면", {"retirement_age": 61}),
        ("아내가 저보고 62세에 은퇴하라는데 괜찮을까요", {"retirement_age": 62}),
        ("아내가 58세에 은퇴하면 > 63세는?", {"spouse_retirement_age": 63}),
        ("퇴직금이 1억5천이면", {"severance": 150_000_000}),
        ("퇴직금을 연금으로 받으면", {"severance_as": "pension"}),
        ("연금계좌부터 쓰면", {"withdrawal_order": "pension_first"}),
        ("70세에 주택연금 들면", {"housing_pension": True, "housing_pension_age": 70}),
        ("은퇴 후 72세까지 월 100 벌면", {"post_retirement_income": 1_000_000, "post_retirement_until_age": 72}),
        ("은퇴하고 5년 동안 월 100 벌면", {"post_retirement_income": 1_000_000, "post_retirement_until_age": 70}),
        ("85세부터 간병비 월 250씩 4년 들면", {"care_monthly": 2_500_000, "care_age": 85, "care_years": 4}),
        ("주식 비중을 60%로 하면", {"stock_share": 0.6}),
        ("국민연금이 20% 깎이면", {"pension_cut": 0.2}),
        ("국민연금을 못 받으면", {"pension_cut": 1.0}),
        ("국민연금이 월 120이면", {"pension_monthly": 1_200_000}),
        ("상속 2억 받고 딸 결혼에 5천 보태면", {"lump_sum": 150_000_000}),
        ("은퇴하자마자 주가가 폭락하면?", {"stress": "crash"}),
        ("62세에 은퇴했는데 금융위기가 오면", {"stress": "crash"}),
        ("치매 걸리면 어떡하지", {"stress": "long_care"}),
        ("국민연금 고갈되면", {"stress": "benefit_cut"}),
        ("what if the market crashes > 폭락은 빼고", {}),
        ("62세 은퇴하고 생활비 좀 줄이면 > 고마워 > 30만원", {"retirement_age": 62, "monthly_expense": 2_700_000}),
        ("250이면? > 생활비요", {"monthly_expense": 2_500_000}),
        (
            "64세 퇴직, 월 270 지출, 연금 66세",
            {"retirement_age": 64, "monthly_expense": 2_700_000, "pension_start_age": 66},
        ),
        ("연금은 은퇴하자마자 받고 은퇴는 62세", {"retirement_age": 62, "pension_start_age": 62}),
        ("30% 깎여도 국민연금 60세부터 받으면", {"pension_start_age": 60}),
        ("은퇴 시점을 1년만 앞으로", {"retirement_age": 64}),
        ("연금 68세 > 1년만 덜 미루면", {"pension_start_age": 67}),
        ("연금 2년 늦추면 > 아니 당기면", {"pension_start_age": 63}),
        ("생활비 250 > 20만 올려줘", {"monthly_expense": 2_700_000}),
        ("월 50만원을 IRP로 돌리면", {"pension_contribution": 500_000}),
        ("집사람이랑 월 260으로 살면", {"monthly_expense": 2_600_000}),
        ("저축 2배 > 3배는", {"monthly_saving": 3_000_000}),
        ("은퇴 62 > 연금도 그 나이부터", {"retirement_age": 62, "pension_start_age": 62}),
        ("목돈 들어오면? > 8천이요", {"lump_sum": 80_000_000}),
        ("집 줄여 2억 생기면 > 그럼 상속 1억은?", {"lump_sum": 100_000_000}),
        ("목돈 5천 > 나가는 돈이에요", {"lump_sum": -50_000_000}),
    ],
)
def test_reads_a_couples_what_if(couple, said, changes):
    understood = play(said.split(" > "), couple)
    assert (understood.act, understood.changes.stated()) == (Act.SIMULATE, changes)


@pytest.mark.parametrize("said", ["95% 확률로 얼마까지 쓸 수 있어?", "얼마까지 써도 돼? > 성공 확률 95%로"])
def test_a_question_takes_a_confidence(single, said):
    understood = play(said.split(" > "), single)
    assert (understood.question, understood.confidence, understood.changes.stated()) == ("max_spending", 0.95, {})


@pytest.mark.parametrize(
    ("said", "act"),
    [
        ("스트레스 테스트 해줘", Act.SHOW_STRESSES),
        ("뭘 바꾸면 제일 좋아져?", Act.SHOW_LEVERS),
        ("어떻게 하면 좋을까요?", Act.SHOW_LEVERS),
        ("돈이 없어서 너무 막막하고 걱정돼요", Act.SHOW_LEVERS),
        ("저랑 집사람 중에 누가 먼저 국민연금을 받는 게 좋아요?", Act.SHOW_STRATEGY),
        ("어느 계좌부터 써야 해?", Act.WEIGH_ACCOUNTS),
        ("퇴직금 일시금이 나아요 연금이 나아요", Act.WEIGH_SEVERANCE),
        ("퇴직금을 연금으로 받을까요 한꺼번에 받을까요?", Act.WEIGH_SEVERANCE),
        ("퇴직금은 어떻게 받는 게 유리해?", Act.WEIGH_SEVERANCE),
        ("주택연금이 나을까요 집을 줄이는 게 나을까요", Act.WEIGH_HOME),
        ("작은 집으로 옮기는 거랑 주택연금이 뭐가 좋아?", Act.WEIGH_HOME),
        ("reverse mortgage or downsizing?", Act.WEIGH_HOME),
    ],
)
def test_asks_for_an_overview_and_leaves_the_scenario_alone(couple, said, act):
    understood = play(["62세 은퇴", said], couple)
    assert (understood.act, understood.changes.stated()) == (act, {"retirement_age": 62})


@pytest.mark.parametrize(
    ("said", "words", "ground"),
    [
        ("언니는 ５８세에 은퇴했다던데 난 63세에 은퇴할래", "５８세", Ground.SOMEONE_ELSE),
        ("예전엔 8% 벌었는데 수익률 3%로", "8%", Ground.PAST),
        ("월급이 500인데 저축 150 하면", "500", Ground.BACKGROUND),
        ("생활비 220 아니 260", "220", Ground.WITHDRAWN),
        ("주식이 40% 폭락하면", "40%", Ground.FIXED_STRESS),
    ],
)
def test_says_what_it_set_aside(single, said, words, ground):
    assert [(it.words, it.span.of(said), it.ground) for it in play([said], single).set_aside] == [
        (words, words, ground)
    ]


@pytest.mark.parametrize(
    ("said", "reason"),
    [
        ("저축을 좀 늘리면", Reason.NO_AMOUNT),
        ("연금 2년", Reason.NO_DIRECTION),
        ("62세에 은퇴하고 거시기는 7% 그리고 머시기는 3%면", Reason.NO_SUBJECT),
        ("은퇴를 두세 해 미루면", Reason.AMBIGUOUS),
        ("수익률 5%에 수익률 2%면", Reason.CONTRADICTORY),
        ("연금 72세부터", Reason.IMPOSSIBLE),
        ("6년만 더 버티다가 그만두면", Reason.FROM_WHEN),
        ("손주 셋한테 천만원씩 주면", Reason.TOO_MUCH),
        ("상속 2억에서 세금 떼고 1억8천 받으면", Reason.TOO_MUCH),
        ("저축 50 늘려, 아니 줄여", Reason.CONTRADICTORY),
        ("생활비 50 줄여서 그만큼 저축하면", Reason.NO_AMOUNT),
        ("200만원 들어오면", Reason.HOW_OFTEN),
        ("은퇴 1년 반 늦추면", Reason.PART_OF_A_YEAR),
        ("save $500 a month", Reason.FOREIGN_MONEY),
        ("남편이 63세에 은퇴하면", Reason.NO_SPOUSE),
        ("7억짜리 빌라로 옮기면요?", Reason.NO_CHEAPER),
        ("80세부터는 생활비를 200으로 줄이면", Reason.FOR_A_WHILE),
        ("5년마다 차 사는 데 3천 쓰면", Reason.FOR_A_WHILE),
        ("생활비 마이너스 30만원", Reason.IMPOSSIBLE),
        ("집값이 30% 오르면", Reason.UNSUPPORTED),
        ("62세에 상속 1억 받고 70세에 수술비 3천 나가면", Reason.CONTRADICTORY),
        ("생활비 " + "200 " * 9, Reason.TOO_MUCH),
    ],
)
def test_asks_back_and_leaves_the_scenario_alone(single, said, reason):
    understood = play(["물가 3%면", said], single) if reason is not Reason.NO_SUBJECT else play([said], single)
    assert understood.ask_back.reason is reason
    assert understood.changes.stated().keys() <= {"inflation_rate"}


def test_a_household_with_too_little_data_has_no_planned_age_to_count_from():
    assert play(["은퇴하고 5년 동안 월 100 벌면"], Baseline.unknown(2027)).intent == "SIMULATE"


def test_an_impossible_age_is_answered_with_the_possible_ones(single):
    sentence = play(["연금 72세부터"], single).ask_back.sentence
    assert [figure.value for figure in sentence.figures] == [60, 70]
    assert re.findall(r"\d+", sentence.text.ko) == ["60", "70"]


PIECES = """은퇴 연금 생활비 저축 수익률 물가 상속 수술비 알바 간병비 주택연금 아내가 친구는 주식비중 확률 퇴직금
집줄여 짜리로 ㅋ 👍
3년 62세 250 1억 5% 2%p 반으로 0 -3 2~3년 내년 9999999조 2031년 60대 $5 늦추면 줄이고 더 말고 아니 월 까지 에서 으로
받으면 나가면 일하면 살면 안하면 원래대로 거기서 얼마나모아야 왜 네 ? , retire spend by to not""".split()  # noqa: SIM905
messages = st.lists(st.sampled_from(PIECES), max_size=7).map(" ".join)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(messages, min_size=1, max_size=2))
def test_any_scenario_is_possible_and_accounts_for_every_quantity(couple, said):
    understood = play(said, couple)
    assert not couple.problems(understood.changes)
    if understood.act is Act.SIMULATE and quantities(plain := normalise(said[-1]).text):
        accounted = [it.span for it in (*understood.applied, *understood.set_aside)]
        for quantity in quantities(plain):
            span = normalise(said[-1]).original(quantity.span)
            assert any(span.overlaps(it) for it in accounted), span.of(said[-1])
