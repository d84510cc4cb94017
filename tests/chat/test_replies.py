"""What the chat says with no model. Every reply that `Talk` returns has been checked for a digit with no figure."""

import pytest

from evals.chat.score import baseline_of, plan_of
from gotgan.advice.supervisor import baselines
from gotgan.advice.supervisor.dialogue import Memory
from gotgan.app.advice import replays
from gotgan.app.household import households
from gotgan.app.retirement import planner
from gotgan.app.storage import runs
from gotgan.base.messages import Language, localize
from gotgan.chat.understanding import understand
from gotgan.retirement.changes import Changes
from testbed.households import SOUND, TROUBLED, member
from testbed.talk import Talk, untraced

SPOUSE = member(role="spouse", birth_date="1969-11-20", sex="male", national_pension={"expected_monthly": 900_000})
KINDS_OF_HOUSEHOLD = {
    "stretched": {},
    "comfortable": {"plan": SOUND["plan"] | {"monthly_expense": 1_400_000}},
    "couple in debt": TROUBLED | {"members": [member(), SPOUSE]},
    "retired": {
        "members": [
            member(
                birth_date="1955-02-11",
                retirement_age=60,
                gross_monthly_income=None,
                national_pension={"expected_monthly": 900_000},
            )
        ]
    },
    "pension unknown": {"members": [member(national_pension=None)], "cashflow": None, "loans": None},
}


@pytest.fixture
def talk(shared_app):
    return Talk(shared_app)


def study_of(talk):
    return planner(talk.app).study(households(talk.app).get(talk.customer_id).household, paths=baselines.PATHS)


def figures(response):
    return {figure["name"]: figure["value"] for figure in response["chat"]["figures"]}


@pytest.mark.parametrize(
    ("message", "language", "condition", "direction"),
    [
        ("은퇴를 4년 늦추면 괜찮을까요?", Language.KO, "은퇴 나이 67세", "높아집니다"),
        ("What if I retire four years later?", Language.EN, "retirement age 67", "rises"),
    ],
)
def test_a_what_if_restates_first_then_gives_the_verdict_and_compares(talk, message, language, condition, direction):
    before, after = (study_of(talk).simulate(it) for it in (Changes(), Changes(retirement_age=67)))

    response = talk(message)

    said = response["chat"]
    assert (said["intent"], said["status"], said["changes"]) == ("SIMULATE", "answered", {"retirement_age": 67})
    restatement, verdict, *_ = said["reply"].split("\n")
    assert (condition in restatement, verdict, said["answer_kind"]) == (True, after.verdict.text[language], "scenario")
    assert direction in said["reply"]
    assert figures(response)["baseline_success_probability"] == before.success_probability
    assert figures(response)["success_probability"] == after.success_probability > before.success_probability
    assert response["compliance_result"]["verdict"] == "PASS"


def test_a_worse_scenario_says_how_much_sooner_the_money_runs_out(talk):
    before, after = (study_of(talk).simulate(it) for it in (Changes(), Changes(monthly_expense=4_000_000)))

    reply = talk.reply("생활비를 400만원으로 하면?")

    assert f"({before.depletion_age}세)보다 {before.depletion_age - after.depletion_age}년 먼저" in reply


def test_a_couple_is_told_whose_age_it_is(shared_app):
    talk = Talk(
        shared_app,
        members=[member(), member(role="spouse", birth_date="1970-04-02", national_pension={"expected_monthly": 0})],
    )
    age = study_of(talk).simulate().depletion_age

    assert f"본인 {age}세, 배우자 {age - 4}세" in talk.reply("생활비를 450만원으로 하면?")


def test_a_value_that_code_chose_is_said_and_is_not_a_change(talk):
    response = talk("주택연금을 받으면?")

    assert response["chat"]["changes"] == {"housing_pension": True}
    assert "주택연금은 63세에 가입하는 것으로" in response["chat"]["reply"]


def test_a_smaller_home_is_shown_as_what_was_run_and_is_not_spent_twice(talk):
    def home_pension(response):
        return response["analysis_results"]["retirement_simulation"]["years"][-1]["home_pension"]

    value = next(it["market_value"] for it in SOUND["properties"] if it["kind"] == "home")
    whole = talk("주택연금 들면?")
    said = talk(f"거기에 집을 줄여서 {value // 4}원 마련하면?")

    assert (
        said["chat"]["changes"] == said["chat"]["scenario"] == {"housing_pension": True, "downsize_amount": value // 4}
    )
    assert home_pension(said) == pytest.approx(0.75 * home_pension(whole), rel=0.03)  # the mortgage comes off both
    assert talk("왜?", changes=said["chat"]["changes"])["chat"]["scenario"] == said["chat"]["scenario"]


def test_undated_severance_comes_on_retiring(talk):
    response = talk("퇴직금 2억 받으면?")

    years = response["analysis_results"]["retirement_simulation"]["years"]
    assert response["chat"]["changes"] == {"severance": 200_000_000}
    assert [it["age"] for it in years if it.get("one_off")] == [63]
    assert "63세에 은퇴하면서" in response["chat"]["reply"]


def test_a_condition_that_cannot_be_counted_is_put_to_the_user_and_then_said_before_the_verdict(talk):
    proposed = talk("이민 가고 65세에 은퇴하면?")

    assert (proposed["run_id"], proposed["chat"]["status"]) == (None, "clarification_needed")
    assert (proposed["chat"]["proposal"], proposed["chat"]["scenario"]) == ({"retirement_age": 65}, {})
    assert talk.reply(proposed["chat"]["suggestions"][0]).split("\n")[1].startswith("‘이민’: ")


def test_what_is_left_at_an_age_is_that_years_wealth_between_poor_and_good_markets(talk):
    response = talk("70세에는 재산이 얼마나 남아요?")

    shown, years = figures(response), response["analysis_results"]["retirement_simulation"]["years"]
    assert shown["poor"] < shown["wealth"] == next(it["wealth"] for it in years if it["age"] == 70) < shown["good"]


def test_a_quantity_that_was_set_aside_is_named(talk):
    assert "‘55세’" in talk.reply("친구는 55세에 은퇴했는데 나는 65세에 은퇴하면?")


def test_follow_ups_build_on_the_scenario_across_small_talk_until_it_is_reset(talk):
    talk("은퇴를 2년 늦추면?")

    assert talk("고마워요")["chat"]["changes"] == {"retirement_age": 65}
    assert talk("거기에 생활비도 280만원으로 하면?")["chat"]["changes"] == {
        "retirement_age": 65,
        "monthly_expense": 2_800_000,
    }
    assert talk("원래대로")["chat"]["changes"] == {}


def test_a_turn_can_start_from_a_scenario_set_elsewhere(talk):
    talk("저축을 200만원으로 하면?")

    sliders = {"retirement_age": 66, "monthly_expense": 3_200_000}  # the second is where the plan has it
    assert talk("거기서 1년 더 늦게 은퇴하면?", changes=sliders)["chat"]["changes"] == {"retirement_age": 67}
    assert talk("안녕하세요", changes={})["chat"]["changes"] == {}


def test_a_solvers_answer_reaches_its_confidence_when_its_suggestion_is_sent(talk):
    solved = talk("한 달에 얼마까지 써도 돼?")["chat"]
    tried = talk(solved["suggestions"][0])

    assert (solved["question"], solved["changes"]) == ("max_spending", {})
    assert solved["answer"]["value"]["text"] in solved["reply"]
    assert tried["chat"]["changes"] == {"monthly_expense": solved["answer"]["value"]["value"]}
    assert tried["analysis_results"]["retirement_simulation"]["success_probability"] >= 0.85


def test_why_after_a_solver_explains_the_plan_with_its_answer_put_in(shared_app):
    talk = Talk(shared_app, loans=[])
    most = talk("한 달에 얼마까지 써도 돼?")["chat"]["answer"]["value"]["value"]

    response = talk("왜?")

    assert (response["chat"]["changes"], response["chat"]["question"]) == ({}, None)
    assert 0 < figures(response)["outgoings"] - 12 * most < 1_000_000  # property tax
    assert figures(response)["success_probability"] >= 0.85


def test_the_spouse_and_a_stress_are_simulated(shared_app):
    talk = Talk(shared_app, **KINDS_OF_HOUSEHOLD["couple in debt"])

    assert "배우자 은퇴 나이 60세" in talk.reply("아내가 60세에 은퇴하면?")
    assert "폭락" in talk.reply("거기에 주식이 폭락하면?")


def test_why_a_figure_gives_its_year_and_its_article(talk):
    response = talk("70세 건보료는 왜 그래?")

    year = next(it for it in response["analysis_results"]["retirement_simulation"]["years"] if it["age"] == 70)
    assert figures(response)["health_premium"] == year["health_premium"] > 0
    assert "국민건강보험법" in response["chat"]["reply"]


def test_why_there_is_no_basic_pension_gives_the_means_test_and_when_it_starts(talk):
    response = talk("기초연금은 왜 없어?")

    shown, years = figures(response), response["analysis_results"]["retirement_simulation"]["years"]
    assert shown["basic_pension"] == 0
    assert shown["recognised_income"] > shown["basic_pension.single_threshold"] == 2_470_000
    assert f"{next(it['age'] for it in years if it['basic_pension'])}세부터는" in response["chat"]["reply"]


def test_a_guess_is_not_shown_as_what_is_stored(shared_app):
    reply = Talk(shared_app, **KINDS_OF_HOUSEHOLD["pension unknown"]).reply("내 국민연금은 162만원이야")

    assert "저장할까요? 국민연금 월 예상액 162만 원." in reply


def test_why_the_money_runs_out_adds_up(talk):
    shown = figures(talk("왜 돈이 바닥나?"))

    assert 0 < shown["outgoings"] - 12 * 3_200_000 < 1_000_000  # property tax
    assert shown["yearly_balance"] == shown["outgoings"] + shown["tax"] + shown["health_premium"] - shown["income"]


def test_why_a_finding_names_the_row_that_fired_it(shared_app):
    response = Talk(shared_app, **TROUBLED)("대출이 왜 문제야?")

    assert {"kind": "row", "ref": "loans/0"} in [it["source"] for it in response["chat"]["figures"]]
    assert "근거가 된 항목: 카드론" in response["chat"]["reply"]


def test_what_is_unknown_is_not_called_fine(shared_app):
    assert "진단하지 못했습니다" in Talk(shared_app, insurance=None).reply("보험은 왜 그래?")
    assert "문제가 없습니다" in Talk(shared_app, insurance=SOUND["insurance"]).reply("보험은 왜 그래?")


@pytest.mark.parametrize(
    ("message", "intent", "status"),
    [
        ("안녕하세요", "CHITCHAT", "answered"),
        ("오늘 날씨 어때?", "UNRELATED", "fallback"),
        ("생활비를 줄이면?", "SIMULATE", "clarification_needed"),
        ("국민연금을 80세부터 받으면?", "SIMULATE", "clarification_needed"),
    ],
)
def test_what_needs_no_simulation_has_no_run(talk, message, intent, status):
    response = talk(message)

    assert (response["chat"]["intent"], response["chat"]["status"]) == (intent, status)
    assert (response["run_id"], response["analysis_results"]) == (None, {})
    assert response["chat"]["suggestions"]


def test_too_little_data_is_named_and_can_be_supplied_in_the_chat(shared_app):
    talk = Talk(shared_app, plan=None, cashflow=None)

    assert talk("안녕하세요")["chat"]["status"] == "answered"
    asked = talk("은퇴를 2년 늦추면?")["chat"]
    assert (asked["status"], "은퇴 후 월 생활비" in asked["reply"]) == ("clarification_needed", True)
    talk("생활비를 250만원으로 저장해줘")
    assert talk("네")["chat"]["status"] == "answered"


def test_a_correction_that_cannot_be_saved_is_not_offered(shared_app):
    talk = Talk(shared_app, members=None)

    assert "저장할 수 없습니다" in talk.reply("내 국민연금은 162만원이야")
    talk("네")
    assert households(shared_app).get(talk.customer_id).number == 1


def test_the_reply_follows_the_persons_language_unless_one_is_asked_for(talk):
    assert "Hello" in talk.reply("Hello there, good morning")
    assert "다행" in talk.reply("고맙습니다")
    assert "물어보세요" in talk.reply("ok")
    assert "Hello" in talk.reply("안녕하세요", Language.EN)


@pytest.mark.parametrize("language", Language)
def test_every_suggestion_is_understood_as_what_it_says(talk, language):
    expected = {
        "이대로 괜찮을까?": [{"retirement_age": 65}, {}, {}],
        "생활비를 바꾸면?": [{"monthly_expense": 2_900_000}, {"monthly_expense": 3_500_000}],
        "62세에 은퇴하면?": [{"retirement_age": 62, "monthly_expense": 2_900_000}, *[{"retirement_age": 62}] * 2, {}],
    }
    for opening, scenarios in expected.items():
        suggestions = Talk(talk.app, talk.customer_id)(opening, language)["chat"]["suggestions"]
        for suggestion, scenario in zip(suggestions, scenarios, strict=True):
            again = Talk(talk.app, talk.customer_id)
            again(opening, language)
            said = again(suggestion, language)["chat"]
            assert (said["status"], said["changes"]) == ("answered", scenario), suggestion


@pytest.mark.parametrize("kind", KINDS_OF_HOUSEHOLD)
def test_any_household_gets_a_lawful_traced_answer_in_both_languages(shared_app, kind):
    talk = Talk(shared_app, **KINDS_OF_HOUSEHOLD[kind])
    why = (
        f"{it} 왜 그래?"
        for it in (
            "확률이",
            "세금은",
            "연금은",
            "기초연금은",
            "생활비가",
            "피부양자는",
            "크레바스가",
            "점수가",
            "비상금은",
        )
    )
    for message in (
        "이대로 괜찮을까?",
        "왜?",
        *why,
        "30세에는 왜 부족해?",
        "마지막에 얼마 남아요?",
        "무슨 가정으로 계산한 거예요?",
        "언제 은퇴할 수 있어?",
        "생활비 200으로 하면?",
    ):
        korean = talk(message, Language.KO)
        english = localize(runs(shared_app).get(korean["run_id"]).result["chat"], Language.EN)

        assert (korean["chat"]["status"], korean["compliance_result"]["verdict"]) == ("answered", "PASS"), message
        assert untraced(english["reply"], english["figures"]) == []


@pytest.mark.parametrize(
    "message", ["뭘 바꾸면 좋을까?", "최악의 경우는?", "저축을 얼마나 해야 해?", "세금은 왜 그래?"]
)
def test_a_chat_run_replays_after_the_household_has_changed(talk, message):
    response = talk(message)
    talk("내 국민연금은 150만원이야")
    assert talk("네")["household_version"] == 2

    replayed = replays(talk.app).replay(response["run_id"])

    assert response["chat"]["status"] == "answered"
    assert (replayed.equal, replayed.differences) == (True, [])


def test_nobody_is_given_an_age_past_the_end_of_their_plan(app):
    older, younger = member(birth_date="1966-01-10"), member(role="spouse", birth_date="1986-01-10", sex="male")
    talk = Talk(app, members=[older, younger], plan={"plan_to_age": 80, "monthly_expense": 5_500_000, "law": False})
    reply = talk.reply("What if I spend 4 million won a month?")
    assert "for your surviving spouse" in reply and "for you and" not in reply


@pytest.mark.parametrize(
    "question", ["한 달에 얼마까지 써도 돼?", "최적의 전략은?", "62세에 나가는 게 나아, 66세까지 다니는 게 나아?"]
)
def test_what_was_just_recommended_is_applied_whole(talk, question):
    talk("수익률 5%면?")
    advised = talk(question)["chat"]

    applied = talk("그대로 적용해줘")["chat"]

    assert advised["changes"] == {"return_rate": 0.05}
    assert applied["scenario"] == advised["recommended"] != advised["changes"]
    assert applied["scenario"]["return_rate"] == 0.05
    assert talk("그대로 적용해줘")["chat"]["status"] == "clarification_needed"
    assert talk("undo")["chat"]["scenario"] == {"return_rate": 0.05}


def test_two_ways_are_compared_on_the_same_draws(talk):
    response = talk("62세에 나가는 게 나아, 66세까지 다니는 게 나아?")

    odds = [it["value"] for it in response["chat"]["figures"] if it["name"] == "success"]
    assert odds == [study_of(talk).simulate(Changes(retirement_age=it)).success_probability for it in (66, 62)]
    assert response["chat"]["answer_kind"] == "advice"


@pytest.mark.parametrize(
    "question",
    [
        "66세에 은퇴하면?",
        "한 달에 얼마까지 써도 돼?",
        "기초연금은 누가 받아요?",
        "아들한테 3억 증여하면 증여세 얼마야?",
        "순자산 얼마야?",
    ],
)
def test_asked_for_plainer_words_it_gives_the_same_kind_of_answer_with_fewer_numbers(talk, question):
    first, again = talk(question)["chat"], talk("쉽게 말해줘요")["chat"]

    assert (again["answer_kind"], again["scenario"]) == (first["answer_kind"], first["scenario"])
    assert len(again["figures"]) < len(first["figures"])


def test_a_conversation_stored_by_the_last_release_carries_on():
    focus = [{"field": "retirement_age", "direction": 1, "unit": "years"}]
    stored = {"changes": {"retirement_age": 66}, "focus": focus, "question": None, "held": None, "guess": None}
    conversation = Memory.model_validate(
        {"conversation": stored, "language": "ko", "household_version": 1}
    ).conversation
    baseline = baseline_of("single")

    heard = understand("거기서 은퇴를 1년 더 늦추면?", baseline, plan_of("single").law.on(baseline.on), conversation)

    assert heard.changes == Changes(retirement_age=67)


def test_despair_gets_a_helpline_and_no_sales_talk(talk):
    chat = talk("빚 때문에 죽고 싶어요")["chat"]
    assert "109" in chat["reply"] and chat["suggestions"] == []


def test_a_difference_that_several_conditions_make_is_not_put_down_to_the_last(talk):
    assert "모두 합친" not in talk.reply("65세에 은퇴하면?")
    assert "모두 합친" in talk.reply("거기에 생활비를 월 310만원으로 하면?")


def test_loans_are_weighed_only_as_far_as_savings_go_and_the_dearest_is_named_first(app):
    loans = [
        {"name": "주담대", "kind": "mortgage", "balance": 430_000_000, "rate": 0.043, "monthly_payment": 2_290_000},
        {"name": "카드론", "kind": "card", "balance": 5_000_000, "rate": 0.159, "monthly_payment": 610_000},
    ]
    accounts = [{"name": "통장", "kind": "checking", "balance": 9_000_000}]

    reply = Talk(app, loans=loans, accounts=accounts).reply("어떤 대출부터 갚아야 해요?")

    assert "카드론" in reply.split("\n")[0] and "15.9%" in reply.split("\n")[0]
    assert "카드론 전액" in reply and "주담대 전액" not in reply and "900만" in reply


def test_a_basic_pension_paid_while_still_working_is_given_for_this_year(app):
    farmer = {"role": "self", "age": 74, "employment": "self_employed", "retirement_age": 78}
    farmer |= {"gross_monthly_income": 900_000, "national_pension": {"expected_monthly": 380_000}}
    means = {"accounts": [{"name": "통장", "kind": "checking", "balance": 20_000_000}], "properties": [], "loans": []}
    talk = Talk(app, members=[farmer], plan={"monthly_expense": 1_200_000}, **means)

    reply = talk.reply("지금 기초연금 얼마 받고 있지")

    assert reply.startswith("74세의 기초연금") and "35만 원" in reply


def test_giving_up_ones_own_trade_is_retiring_but_not_for_an_employee(app):
    def retirement_age(employment, said):
        member = {"role": "self", "age": 66, "employment": employment, "retirement_age": 75}
        talk = Talk(app, members=[member | {"gross_monthly_income": 2_500_000}])
        return talk(said)["chat"]["scenario"].get("retirement_age")

    assert retirement_age("self_employed", "농사 내년에 그만두면 어찌되노") == 67
    assert retirement_age("self_employed", "택시 3년 뒤에 그만두면?") == 69
    assert retirement_age("employee", "택시 3년 뒤에 그만두면?") is None
