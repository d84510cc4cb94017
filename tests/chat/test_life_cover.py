"""What a death would leave the other spouse with, and whether the cover is enough."""

import pytest

from evals.chat.score import play
from gotgan.chat.understanding import Act
from testbed.households import member
from testbed.talk import Talk

만, 억 = 10_000, 100_000_000
# With no return, inflation or pension, and under 65 to the end, the need is the sum of the years' costs.
EARNER = member(birth_date="1981-09-30", retirement_age=64, national_pension={"expected_monthly": 0})
AT_HOME = member(
    role="spouse",
    birth_date="1981-09-30",
    sex="male",
    employment="none",
    retirement_age=None,
    gross_monthly_income=0,
    national_pension={"expected_monthly": 0},
)
PLAN = {"monthly_expense": 300 * 만, "return_rate": 0, "inflation_rate": 0, "volatility": 0, "plan_to_age": 64}
TERM = {"name": "가족사랑", "covers": ["death"], "death_benefit": 1 * 억}


def family(app, *policies, members=(EARNER, AT_HOME), plan=PLAN):
    sections = {"accounts": [], "properties": [], "loans": [], "cashflow": None}
    return Talk(app, members=list(members), insurance=list(policies), plan=plan, **sections)


def figures(response):
    return {it["name"]: it["value"] for it in response["chat"]["figures"]}


@pytest.mark.parametrize(
    "said",
    [
        "do we have enough life cover?",
        "How much life insurance do I need?",
        "Is my wife's life insurance enough?",
        "생명보험 충분히 들어 있는 건가요?",
        "사망보험금 1억이면 충분한가요?",
        "종신보험을 더 들어야 할까요",
    ],
)
def test_whether_the_cover_is_enough_is_a_question_of_its_own(said):
    assert play("couple", [said]).act is Act.WEIGH_COVER


def test_the_need_is_what_the_survivor_spends_and_the_cover_counts_towards_it(shared_app):
    response = family(shared_app, TERM)("생명보험 충분한가요?")
    shown = figures(response)

    assert response["chat"]["answer_kind"] == "advice"
    assert shown["cover_needed"] == pytest.approx(20 * 12 * shown["survivor_spending"], rel=0.1)
    assert shown["cover_needed"] - 1 * 억 in [it["value"] for it in response["chat"]["figures"]]
    assert "배우자가 지금 세상을 떠나면 남는 분의 생활비는 지금 있는 돈과 보장으로" in response["chat"]["reply"]
    assert response["chat"]["scenario"] == {}


def test_ample_cover_is_called_enough_and_one_that_has_run_out_is_not_counted(shared_app):
    ample = TERM | {"death_benefit": 30 * 억}

    assert "cover_needed" not in figures(family(shared_app, ample)("생명보험 충분한가요?"))
    assert "death_benefit" not in figures(
        family(shared_app, ample | {"cover_until": "2025-01-01"})("생명보험 충분한가요?")
    )


def test_an_unknown_benefit_gets_the_need_and_no_verdict(shared_app):
    reply = family(shared_app, {"name": "종신보험"}).reply("생명보험 충분한가요?")

    assert "증권에 적힌 금액과 견주어" in reply
    assert "모자랍니다" not in reply


def test_with_no_spouse_it_gives_the_cover_and_no_sum(shared_app):
    shown = figures(family(shared_app, TERM, members=[EARNER])("생명보험 충분한가요?"))

    assert (shown["death_benefit"], "cover_needed" in shown) == (1 * 억, False)


def test_a_death_says_what_is_paid_and_when_the_survivors_own_pension_starts(shared_app):
    earner, spouse = (it | {"national_pension": {"expected_monthly": 100 * 만}} for it in (EARNER, AT_HOME))
    talk = family(shared_app, TERM, members=(earner, spouse), plan=PLAN | {"plan_to_age": 90})

    response = talk("제가 60세에 죽으면?")

    assert figures(response)["death_benefit"] == pytest.approx(1 * 억, rel=0.01)
    assert "65세부터는 국민연금이" in response["chat"]["reply"]


@pytest.mark.parametrize("said", ["내 사망보험금 얼마로 돼 있어?", "생명보험 뭐 들어 있어요?"])
def test_a_policy_is_found_by_what_it_covers(shared_app, said):
    talk = family(shared_app, {"name": "든든", "covers": ["암진단비"], "monthly_premium": 5 * 만}, TERM)

    assert talk.reply(said).startswith("가족사랑")
    assert figures(talk(said))["death_benefit"] == 1 * 억


@pytest.mark.parametrize("said", ["보험이 부족한가요?", "보험 잘 들어놓은 건가요?"])
def test_whether_insurance_is_enough_is_not_answered_by_a_list_of_premiums(said):
    assert play("couple", [said]).ask.why.subject == "insurance"
