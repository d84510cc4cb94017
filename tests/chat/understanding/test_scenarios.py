"""What is read into frames, against households of evals/chat/households.

`couple`: he is 58 and she 55, with a home in 일산, a let 오피스텔, two loans, and 딸 결혼 in the plan.
`renter`: 45 and alone, paying 60만 a month on a deposit of 2천만. `single`: 58, with a home of 6억 and no loan.
"""

import pytest

from evals.chat.score import play
from gotgan.chat.understanding import Act
from gotgan.chat.understanding.model import Reason
from gotgan.retirement.changes import Changes

만, 억 = 10_000, 100_000_000


def event(kind, **fields):
    return {"kind": kind, **fields}


def run(household, said):
    understood = play(household, said.split(" > "))
    assert understood.act is Act.SIMULATE, understood.sentence
    return understood.changes


EVENTS = [
    ("renter", "엄마 용돈 월 30만원 10년 드려도 될까요", [event("cost", name="엄마", monthly=30 * 만, years=10)]),
    ("couple", "60세부터 임금피크라 25프로 깎입니다", [event("pay", age=60, share=0.75)]),
    ("couple", "아내가 내년에 1년 무급휴직하면", [event("pay", who="spouse", age=56, years=1, monthly=0)]),
    ("couple", "오피스텔 월세 10만원 올리면", [event("let", property="오피스텔", monthly_rent=80 * 만)]),
    ("renter", "월세 10만원 올린대요", [event("rent", monthly_rent=70 * 만)]),
    ("renter", "전세 1억으로 옮기면", [event("rent", monthly_rent=0, deposit=1 * 억)]),
    ("couple", "오피스텔이 2년 공실이면", [event("let", property="오피스텔", monthly_rent=0, years=2)]),
    (
        "couple",
        "sell the Ilsan flat at 70 for 750 million",
        [event("sell", property="일산 아파트", age=70, price=750_000_000)],
    ),
    ("couple", "예금 깨서 신용대출 갚으면", [event("repay", loan="신용대출")]),
    (
        "couple",
        "은퇴할 때 주담대 절반 갚으면",
        [event("repay", loan="주택담보대출", at="retirement", amount=4500 * 만)],
    ),
    ("couple", "주담대 금리가 1%p 오르면", [event("loan_rate", loan="주택담보대출", rate=0.053)]),
    ("couple", "집값이 30% 떨어지면", [event("revalue", share=0.7)]),
    ("couple", "3천만원 5% 4년으로 빌리면", [event("borrow", amount=3000 * 만, rate=0.05, years=4)]),
    ("couple", "애들한테 5천씩 증여하면", [event("gift", amount=5000 * 만, to=it) for it in ("아들", "딸")]),
    ("couple", "아들 서른 살에 오피스텔 증여하면", [event("gift", year=2029, property="오피스텔", to="아들")]),
    ("couple", "66세에 상속 세후 2억 받으면", [event("inherit", age=66, amount=2 * 억)]),
    ("couple", "집사람 추납 3년치 하면", [event("back_payment", who="spouse", months=36)]),
    ("couple", "아내 80세부터 5년 간병비 월 250", [event("care", who="spouse", age=80, years=5, monthly=250 * 만)]),
    ("couple", "딸 결혼에 6천 보태면", [event("sum", id="wedding", name="딸 결혼", age=64, amount=-6000 * 만)]),
    ("couple", "딸 결혼을 2년 미루면", [event("sum", id="wedding", name="딸 결혼", age=66, amount=-4000 * 만)]),
    ("single", "부모님께 10년간 매달 40씩 보내드리면", [event("cost", name="부모님", years=10, monthly=40 * 만)]),
    (
        "single",
        "75세부터 생활비 260, 85세부터는 220",
        [event("living_cost", age=75, until_age=85, monthly=260 * 만), event("living_cost", age=85, monthly=220 * 만)],
    ),
    (
        "single",
        "70세에 집 팔고 3억짜리로 내려가면",
        [event("sell", property="집", age=70), event("buy", property="새 집", age=70, price=3 * 억)],
    ),
    (
        "renter",
        "5년 뒤 3억짜리 빌라 사고 1억5천을 4% 20년 대출받으면",
        [
            event(
                "buy", property="새 빌라", age=50, price=3 * 억, loan={"amount": 15000 * 만, "rate": 0.04, "years": 20}
            )
        ],
    ),
]


@pytest.mark.parametrize(("household", "said", "events"), EVENTS)
def test_an_event_is_read_against_the_household(household, said, events):
    assert run(household, said) == Changes.model_validate({"events": events})


@pytest.mark.parametrize(
    ("said", "changes"),
    [
        ("지금 희망퇴직하고 위로금 2억 받으면", {"retirement_age": 58, "severance": 3 * 억}),
        ("딸 결혼은 빼고 봐줘", {"without": ["wedding"]}),
        ("시장이 나쁘면 생활비를 줄이는 걸로", {"spending_rule": "guardrails"}),
        ("집 줄여서 2억 마련하면", {"downsize_amount": 2 * 억}),
        ("연금 2년 늦추면 > 아니, 아내가", {"spouse_pension_start_age": 67}),
        ("62세에 은퇴하면 > 생활비 250 > 수익률 5% > undo", {"retirement_age": 62, "monthly_expense": 250 * 만}),
        ("62세에 은퇴하면 > 그럼 64세는 > 생활비 250 > 되돌려줘 > 되돌려줘", {"retirement_age": 62}),
        ("62세에 은퇴하면 > 생활비 250 > 원래대로 > undo", {"retirement_age": 62, "monthly_expense": 250 * 만}),
        ("62세에 은퇴하면 > 가장 빠르면 언제 은퇴할 수 있어요?", {"retirement_age": 62}),
        ("임금피크 반영해줘 > 60세부터 20% 깎여요", {"events": [event("pay", age=60, share=0.8)]}),
        ("대출 갚으면 > 신용대출이요", {"events": [event("repay", loan="신용대출")]}),
        ("이민 가고 62세에 은퇴하면 > 네", {"retirement_age": 62}),
    ],
)
def test_settings_follow_ups_and_answers_to_a_question_back(said, changes):
    assert run("couple", said) == Changes.model_validate(changes)


def test_a_new_date_moves_the_sale_and_the_purchase_together():
    moved = run("single", "65세에 집 팔고 3억짜리로 이사하면 > 아 70세로 해줘")

    assert [(it.kind, it.age) for it in moved.events] == [("sell", 70), ("buy", 70)]


def test_a_loan_can_be_given_one_term_at_a_time():
    [bought] = run("renter", "4억짜리 아파트 사면 > 대출 3억 > 4.2% > 30년").events

    assert (bought.price, bought.loan.amount, bought.loan.rate, bought.loan.years) == (4 * 억, 3 * 억, 0.042, 30)


@pytest.mark.parametrize(
    ("household", "said", "reason"),
    [
        ("couple", "저축을 좀 늘리면", Reason.MISSING),
        ("couple", "양육비가 월 100 들면", Reason.MISSING),
        ("couple", "아내가 1년 휴직하면", Reason.MISSING),
        ("couple", "은퇴를 두세 해 미루면", Reason.A_RANGE),
        ("couple", "생활비 250~300 쓰면", Reason.A_RANGE),
        ("couple", "대출 갚으면", Reason.WHICH),
        ("couple", "수익률 5%에 수익률 2%면", Reason.CONTRADICTORY),
        ("couple", "연금 72세부터 받으면", Reason.IMPOSSIBLE),
        ("couple", "50세에 상속 1억 받으면", Reason.IMPOSSIBLE),
        ("couple", "은퇴 1년 반 늦추면", Reason.PART_OF_A_YEAR),
        ("couple", "5년마다 차 사는 데 3천 쓰면", Reason.HOW_OFTEN),
        ("couple", "저축을 매년 10만원씩 늘리면", Reason.UNSUPPORTED),
        ("couple", "save $500 a month", Reason.FOREIGN_MONEY),
        ("renter", "남편이 63세에 은퇴하면", Reason.NO_SPOUSE),
        ("renter", "제 아파트 팔면", Reason.NO_SUCH),
        ("renter", "5억짜리 아파트 사면", Reason.FUNDING),
        ("single", "주담대 갚으면", Reason.NO_SUCH),
    ],
)
def test_asks_back_and_leaves_the_scenario_alone(household, said, reason):
    understood = play(household, ["물가 3%면", said])

    assert (understood.act, understood.doubt.reason) == (Act.ASK_BACK, reason)
    assert understood.changes == Changes(inflation_rate=0.03)


def test_an_impossible_age_is_answered_with_the_possible_ones():
    assert [it.value for it in play("single", ["연금 72세부터"]).sentence.figures] == [60, 70]


@pytest.mark.parametrize(
    "said",
    [
        "월 200 벌면서 67살까지 일하면",
        "은퇴 후 월 200씩 받고 67세까지 일하면요",
        "What if I earn 2 million a month and keep working until 67?",
    ],
)
def test_working_until_an_age_for_a_stated_pay_does_not_keep_the_present_salary(said):
    assert run("couple", f"{said} > 네") == Changes(post_retirement_income=200 * 만, post_retirement_until_age=67)


@pytest.mark.parametrize("said", ["월 200 벌면서 3년 더 일하면", "월 250 벌면서 67세에 은퇴하면"])
def test_pay_named_before_a_later_retirement_is_not_run_on_top_of_it_unasked(said):
    assert play("couple", [said]).act is not Act.SIMULATE


def test_a_job_that_is_only_part_of_the_story_is_no_pay():
    assert run("couple", "딸이 아직 취직을 못해서 제가 66까지는 일해야 할 것 같아요") == Changes(retirement_age=66)
