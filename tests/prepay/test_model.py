import json

import pytest

from gotgan.app import App
from testbed.model import Hang, Raw, ScriptedModel, Status
from testbed.prepay import Caller, outcome

UNKNOWN = "별사탕집에서 쓴 거"


@pytest.fixture
def model():
    with ScriptedModel() as scripted:
        yield scripted


@pytest.fixture
def caller(model, tmp_path):
    with App(home=tmp_path, llm_timeout_seconds=2, **model.settings) as app:
        yield Caller(app, trace_id="theirs")


def noodles(request):
    listed = json.loads(request.content)["transactions"]
    return {"action": "select", "tx_ids": [key for key, row in listed.items() if "할매손칼국수" in row]}


def test_a_clear_conversation_asks_no_model(model, caller):
    statuses = [caller.say(message)["status"] for message in ("코스트코", "한도 올려줘", "스벅", "잠깐만요", "네")]
    assert (statuses[-1], model.requests) == ("pay_confirmed", [])


def test_a_models_choice_is_a_proposal_with_codes_totals_and_is_marked(model, caller):
    model.script("Decision", noodles)
    reply = caller.say(UNKNOWN)
    assert (outcome(reply), reply["selection"]["total_amount"]) == (("select_proposed", ["A12"]), 30_000)
    assert ("AI" in reply["reply"], reply["meta"]["model_calls"]) == (True, 1)


def test_an_invented_id_is_refused_and_asked_for_again(model, caller):
    model.script("Decision", {"action": "select", "tx_ids": ["t0", "t999"]}, noodles)
    assert outcome(caller.say(UNKNOWN)) == ("select_proposed", ["A12"])


@pytest.mark.parametrize(
    ("lie", "calls", "error"),
    [
        ({"action": "select", "tx_ids": ["t999"]}, 3, "model-bad-reply"),
        ({"action": "select", "tx_ids": []}, 3, "model-bad-reply"),
        ({"action": "pay_confirmed", "tx_ids": ["t0"]}, 3, "model-bad-reply"),
        ({"action": "ask", "tx_ids": [], "reply": "결제가 끝났습니다"}, 3, "model-bad-reply"),
        (Raw("{broken"), 3, "model-bad-reply"),
        (Hang(), 1, "model-timeout"),
    ],
)
def test_a_failing_model_fails_the_turn_and_a_retry_can_succeed(model, caller, lie, calls, error):
    model.script("Decision", lie)
    request = caller.request(UNKNOWN)
    failed = json.loads(caller.send(request))
    assert (outcome(failed), len(model.requests)) == (("failed", None), calls)
    assert (failed["meta"]["error"], failed["meta"]["trace_id"]) == (error, "theirs")
    model.script("Decision", noodles)
    assert outcome(json.loads(caller.send(request))) == ("select_proposed", ["A12"])


def test_a_message_that_the_model_refuses_gets_codes_own_question(model, caller):
    model.script("Decision", Status(400))
    assert caller.say(UNKNOWN)["status"] == "clarification_needed"


@pytest.mark.parametrize(
    ("action", "status"), [("ask", "clarification_needed"), ("cancel", "cancelled"), ("banking", "fallback")]
)
def test_a_models_other_decisions(model, caller, action, status):
    model.script("Decision", {"action": action, "tx_ids": []})
    assert caller.say(UNKNOWN)["status"] == status
