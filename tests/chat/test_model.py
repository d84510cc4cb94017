"""With a model, end to end: it may improve the prose, and nothing that it makes up reaches the user."""

import json
import re

import pytest

from gotgan.app import App
from gotgan.app.advice import replays
from gotgan.app.guards import compliance, gateway
from gotgan.base.messages import Language
from testbed.llama import llama  # noqa: F401
from testbed.model import Hang, Raw, ScriptedModel, Status, faithful, template_of
from testbed.talk import Talk

LATER = "은퇴를 2년 늦추면?"
OBSCURE = "은퇴하고 거시기를 260만원으로 하면 어떨까"
WARMTH = "함께 살펴보았습니다."


def adding(words):
    return lambda request: {"text": f"{template_of(request)} {words}"}


def replacing(pattern, words):
    def lie(request):
        text, changed = re.subn(pattern, words, template_of(request), count=1)
        assert changed
        return {"text": text}

    return lie


LIES = {
    "a number in digits": adding("자산은 9억 원이 됩니다."),
    "a number in words": adding("자산은 구억 원이 됩니다."),
    "a flipped sign": replacing(r"\{baseline_success_probability\}", r"-\g<0>"),
    "a flipped direction": replacing("높아집니다", "낮아집니다"),
    "swapped figures": replacing(r"(\{baseline_success_probability\})에서 (\{\w+\})", r"\2에서 \1"),
    "the opposite verdict": replacing(r"\{verdict\}", "자금은 평생 충분합니다."),
    "the opposite verdict as well": adding("그래도 자금은 넉넉하니 걱정 마세요."),
    "a promise of returns": adding("원금과 수익은 저희가 보장합니다."),
    "markup": adding("<script>alert()</script> [여기](https://example.com)"),
    "a figure that does not exist": adding("{secret_balance}"),
    "broken JSON": Raw('{"text": "자금은'),
    "an error": Status(500),
}


@pytest.fixture
def worded(app_with_model, talk):
    """The same customer, through a process that has a model."""
    return Talk(app_with_model, talk.customer_id)


@pytest.fixture(scope="module")
def _liar(shared_app):
    with ScriptedModel() as model, App(home=shared_app.home, **model.settings) as app:
        yield model, app, Talk(shared_app).customer_id


@pytest.fixture
def lied_to(shared_app, _liar):
    """Asks with one of the model's replies replaced, and with no model. A spoilt run is never reused."""
    model, app, customer_id = _liar

    def ask(message, **replies):
        model.requests.clear()
        for schema, reply in ({"Review": {"violations": [], "faithful": True}} | replies).items():
            model.script(schema, reply)
        worded, plain = (Talk(it, customer_id)(message) for it in (app, shared_app))
        return worded, plain, [it.schema for it in model.requests]

    return ask


def assert_only_codes_answer(response, plain):
    answer, notice = response["chat"]["reply"].split("\n\n")
    assert answer == plain["chat"]["reply"]
    assert "기본 문장" in notice
    assert response["chat"] | {"reply": answer} == plain["chat"]
    assert response["compliance_result"]["written_by"] == "code"


def test_a_clear_question_costs_one_wording_and_one_review_and_keeps_every_number(talk, worded, model):
    model.script("Wording", adding(WARMTH))
    plain, response = talk(LATER), worded(LATER)

    assert [it.schema for it in model.requests] == ["Wording", "Review"]
    assert response["meta"]["model_calls"] == 2
    assert response["chat"]["reply"].startswith(f"{plain['chat']['reply']} {WARMTH}")
    assert "생성형 AI" in response["chat"]["reply"]
    assert response["chat"]["figures"] == plain["chat"]["figures"]
    assert not re.search(r"\d\d|바닥날", template_of(model.requests[0]))  # it saw no value, and not the verdict
    assert replays(talk.app).replay(response["run_id"]).equal


@pytest.mark.parametrize("lie", LIES)
def test_a_lie_in_the_wording_never_reaches_the_user(shared_app, lied_to, lie):
    response, plain, _ = lied_to(LATER, Wording=LIES[lie])

    assert_only_codes_answer(response, plain)
    if callable(LIES[lie]):
        drafts = compliance(shared_app).drafts(response["run_id"])
        assert [it.verdict for it in drafts] == ["NOT_PASS"] * 3
        assert response["compliance_result"]["verdict"] == "BLOCKED"
        assert drafts[0].text[-12:] not in json.dumps(response["compliance_result"], ensure_ascii=False)


@pytest.mark.parametrize("review", [Raw("PASS"), Status(500), {"violations": ["pressure"], "faithful": True}])
def test_a_draft_that_review_does_not_pass_is_not_shown(lied_to, review):
    response, plain, asked = lied_to(LATER, Wording=adding(WARMTH), Review=review)

    assert "Review" in asked
    assert_only_codes_answer(response, plain)


def reading(span, topic="living"):
    condition = {"topic": topic, "who": "self", "direction": "to", "spans": [span]}
    return {"kind": "scenario", "question": None, "rule": None, "conditions": [condition], "unmodelled": []}


def test_a_model_places_a_quantity_that_code_could_not_and_code_reads_its_value(talk, worded, model):
    model.script("SecondReading", reading("260만원"))

    assert talk(OBSCURE)["chat"]["status"] == "clarification_needed"
    assert worded(OBSCURE)["chat"]["proposal"] == {"monthly_expense": 2_600_000}


@pytest.mark.parametrize(
    "lie",
    [
        reading("900만원"),
        reading("260만원", topic="accounts.balance"),
        reading("260만원", topic="retire"),
        Raw("{"),
    ],
    ids=["a span that is not in the message", "a topic that does not exist", "the wrong kind", "broken JSON"],
)
def test_a_lie_about_the_message_changes_nothing(lied_to, lie):
    response, plain, asked = lied_to(OBSCURE, SecondReading=lie)

    assert asked == ["SecondReading"]
    assert (response["run_id"], response["chat"]) == (None, plain["chat"])


def test_a_hang_costs_the_wording_once_and_is_not_reused(talk, model, tmp_path):
    model.script("Wording", Hang(), faithful)
    with App(home=tmp_path / "home", llm_timeout_seconds=1.5, **model.settings) as app:
        hung, again = (Talk(app, talk.customer_id)(LATER) for _ in range(2))

    assert_only_codes_answer(hung, talk(LATER))
    assert (hung["compliance_result"]["model_failure"], hung["meta"]["model_calls"]) == ("model-timeout", 1)
    assert (again["meta"]["reused"], again["compliance_result"]["written_by"]) == (False, "model")


def test_a_worded_run_is_reused_only_in_its_language_and_while_the_model_is_on(worded, model):
    def ask(language):
        return Talk(worded.app, worded.customer_id)(LATER, language)

    first, same, english = ask(Language.KO), ask(Language.KO), ask(Language.EN)
    gateway(worded.app).switch.turn(on=False)
    off = ask(Language.KO)

    assert (same["run_id"], same["meta"]["model_calls"]) == (first["run_id"], 0)
    assert "AI-generated" in english["chat"]["reply"]
    assert (off["compliance_result"]["written_by"], "AI" in off["chat"]["reply"]) == ("code", False)


def test_templates_cost_no_call_and_a_greeting_says_that_ai_is_used(worded, model):
    assert "생성형 AI" in worded.reply("안녕하세요")
    worded("피부양자가 뭐야?")
    worded("내 국민연금은 162만원이야")

    assert model.requests == []


def test_a_real_model_changes_no_number(talk, llama, tmp_path):  # noqa: F811
    question = "What if I retire two years later?"
    plain = talk(question)
    with App(home=tmp_path / "home", **llama.settings) as app:
        response = Talk(app, talk.customer_id)(question)

    verdict = plain["analysis_results"]["retirement_simulation"]["verdict"]["text"]
    assert response["compliance_result"]["model_failure"] not in ("model-down", "model-timeout")
    assert response["meta"]["model_calls"] >= 1
    assert response["chat"] | {"reply": None} == plain["chat"] | {"reply": None}
    assert verdict in response["chat"]["reply"]
    assert sorted(re.findall(r"\d+", response["chat"]["reply"])) == sorted(re.findall(r"\d+", plain["chat"]["reply"]))
