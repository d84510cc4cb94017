from gotgan.app.advice import plans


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
