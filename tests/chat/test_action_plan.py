import tomllib
from importlib.resources import files

from gotgan.advice.supervisor.next_steps import ACTIONS_ON
from gotgan.app.advice import plans
from gotgan.chat.understanding.lexicon import lexicon


def test_what_to_do_now_is_the_stored_action_plan_and_can_be_applied_whole(talk, app):
    response = talk("지금 뭘 해야 하나요?")

    plan = plans(app).latest(talk.customer_id)
    assert (response["run_id"], response["chat"]["answer_kind"]) == (plan.run_id, "advice")
    assert plan.actions[0].title.ko in response["chat"]["reply"]
    assert response["chat"]["scenario"] == {}
    assert plan.verdict.text.ko in response["chat"]["reply"]
    plainer = talk.reply("쉽게 말해줘요")
    assert plan.actions[0].title.ko in plainer and plan.actions[1].title.ko not in plainer
    assert talk("그대로 적용해줘")["chat"]["scenario"] == plan.together.changes.model_dump(mode="json") != {}
    assert "바꿔 본 조건은 들어 있지 않습니다" in talk.reply("지난번보다 나아졌나요?")


def test_advice_on_a_subject_is_that_part_of_the_plan_or_a_question(talk):
    taxes = talk("세금 좀 덜 내려면 어떻게 하는 게 좋을까요")["chat"]
    debts = talk("대출 부담을 줄일 방안이 있을까요")["chat"]  # it has no loan

    assert taxes["answer_kind"] == "advice" and "세액공제" in taxes["reply"] and "주택연금" not in taxes["reply"]
    assert (debts["answer_kind"], debts["recommended"]) == (None, None)


def test_every_subject_has_actions_that_exist():
    codes = tomllib.loads((files("gotgan.advice.plans") / "actions.toml").read_text(encoding="utf-8"))

    assert ACTIONS_ON.keys() == lexicon().tables["subjects"].keys()
    assert {code for it in ACTIONS_ON.values() for code in it.split()} <= codes.keys()
