import json
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from typing import Literal

import pytest
from pydantic import BaseModel

from gotgan.app import App
from gotgan.app.guards import gateway
from gotgan.base.errors import BadInput
from gotgan.guards.llm import BadReply, BudgetSpent, ModelBusy, ModelDown, ModelOff, ModelRefused, ModelTimeout, Role
from testbed.model import Hang, Raw, ScriptedModel, Status, Trickle
from testbed.servers import free_port


class Mood(BaseModel):
    mood: Literal["glad", "sad"]


GLAD = {"mood": "glad"}


@pytest.fixture
def server():
    with ScriptedModel() as scripted:
        scripted.script("Mood", GLAD)
        yield scripted


@pytest.fixture
def connect(tmp_path, server):
    apps = []

    def connected(**settings):
        apps.append(App(home=tmp_path / "home", **server.settings | settings))
        return gateway(apps[-1])

    yield connected
    for app in apps:
        app.close()


def ask(model, content="hello", **options):
    return model.ask(Mood, "Tell the mood.", content, **options)


def test_a_reply_is_constrained_by_the_schema_and_comes_back_typed(connect, server):
    model = connect().open()
    assert ask(model) == Mood(mood="glad")
    assert server.requests[0].body["response_format"]["json_schema"]["schema"] == Mood.model_json_schema()
    assert (model.calls, model.tokens) == (1, 100)


def test_each_role_has_its_model(connect, server):
    model = connect(llm_model="small", llm_strong_model="large").open()
    ask(model)
    ask(model, role=Role.STRONG)
    assert [request.model for request in server.requests] == ["small", "large"]


def test_nothing_personal_is_sent(connect, server):
    content = {"said": ["저는 박도윤이고 750921\n1234568, 생활비 300만원"], "010-2222-7777": "kim@example.com"}
    connect().open().ask(Mood, "Card 4000-1234-5678-9011.", content)
    sent = json.dumps(server.requests[0].body, ensure_ascii=False)
    assert [it for it in ("박도윤", "750921", "1234568", "7777", "kim@", "9011") if it in sent] == []
    assert "300만원" in sent


def test_only_the_configured_key_is_sent(connect, server, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "meant-for-another-server")
    monkeypatch.setenv(
        "OPENAI_CUSTOM_HEADERS", "Authorization: meant-for-another-server\nX-Key: meant-for-another-server"
    )
    ask(connect().open())
    ask(connect(llm_key="ours").open())
    assert "meant-for-another-server" not in str([request.headers for request in server.requests])
    assert "Bearer ours" in server.requests[1].headers.values()


def test_a_model_on_this_machine_is_not_reached_through_a_proxy(connect, server, monkeypatch):
    with ScriptedModel() as proxy:
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        ask(connect().open())
        assert (len(server.requests), proxy.requests) == (1, [])


def test_only_a_schema_that_openai_accepts_as_strict_is_sent_as_strict(connect, server):
    class Closed(Mood, extra="forbid"):
        pass

    class Optional(Closed):
        why: str = ""

    class AroundAnOpenOne(BaseModel, extra="forbid"):
        moods: list[Mood]

    for reply in (Closed, Mood, Optional, AroundAnOpenOne):
        server.script(reply.__name__, {"moods": []} if reply is AroundAnOpenOne else GLAD)
        connect().open().ask(reply, "Tell the mood.", "hello")
    assert [it.body["response_format"]["json_schema"]["strict"] for it in server.requests] == [True] + [False] * 3


@pytest.mark.parametrize(
    ("effort", "sent"),
    [
        (None, {"max_tokens": 400, "temperature": 0}),
        ("low", {"max_tokens": 2_400, "temperature": 0, "reasoning_effort": "low"}),
        ("none", {"max_tokens": 400, "temperature": 0, "reasoning_effort": "none"}),
    ],
)
def test_a_reasoning_model_gets_its_own_parameters_and_room_to_think(connect, server, effort, sent):
    ask(connect(llm_reasoning_effort=effort).open())
    body = server.requests[0].body
    assert {name: body[name] for name in body.keys() - {"model", "messages", "response_format"}} == sent


def test_a_refused_request_names_its_parameter_and_the_run_goes_on(connect, server):
    server.script("Mood", Status(400, b'{"error": {"message": "hello?", "param": "max_tokens"}}'), GLAD)
    model = connect().open()
    with pytest.raises(ModelRefused) as refusal:
        ask(model)
    assert (refusal.value.detail, ask(model).mood) == ("HTTP 400 max_tokens", "glad")


def test_a_redirect_is_not_followed(connect, server):
    with ScriptedModel() as elsewhere:
        server.script("Mood", Status(307, headers={"Location": f"{elsewhere.url}/chat/completions"}))
        with pytest.raises(ModelDown):
            ask(connect().open())
        assert elsewhere.requests == []


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        (Raw('{"mood": "gl'), BadReply),
        (Raw(""), BadReply),
        ({"mood": "furious"}, BadReply),
        (Status(200, b"<html>"), BadReply),
        (Status(200, b'{"choices": []}'), BadReply),
        (Status(200, b'{"choices": [{"message": {"content": null}}]}'), BadReply),
        (Status(200, b" " * 17_000_000), BadReply),
        (Status(200, b'{"choices": [{"message": {"content": null, "refusal": "No."}}]}'), ModelRefused),
        (Status(200, b'{"choices": [{"message": {"content": ""}, "finish_reason": "length"}]}'), ModelRefused),
        (Status(500), ModelDown),
        (Status(401), ModelDown),
        (Status(429), ModelBusy),
    ],
    ids=lambda value: type(value).__name__,
)
def test_each_failure_has_its_type_and_is_not_retried(connect, server, reply, error):
    server.script("Mood", reply)
    with pytest.raises(error):
        ask(connect().open())
    assert len(server.requests) == 1


@pytest.mark.parametrize("stall", [Hang(), Trickle()], ids=["hang", "trickle"])
def test_a_stalled_server_costs_a_run_one_time_out(connect, server, stall):
    server.script("Mood", stall)
    model = connect(llm_timeout_seconds=0.3).open()
    for _ in range(3):
        with pytest.raises(ModelTimeout):
            ask(model)
    assert model.calls == 1


def test_an_outage_ends_with_the_run(connect, server):
    server.script("Mood", Status(503), GLAD)
    models = connect()
    with pytest.raises(ModelDown):
        ask(models.open())
    assert ask(models.open()).mood == "glad"


def test_ping_tells_a_live_server_from_a_dead_one(connect):
    connect().ping()
    with pytest.raises(ModelDown):
        connect(llm_url=f"http://127.0.0.1:{free_port()}/v1").ping()


def test_racing_branches_cannot_overspend_the_calls(connect, server):
    model = connect(llm_calls_per_run=3).open()
    with ThreadPoolExecutor(8) as pool:
        errors = [call.exception() for call in [pool.submit(ask, model) for _ in range(8)]]
    assert sum(isinstance(error, BudgetSpent) for error in errors) == 5
    assert len(server.requests) == model.calls == 3


def test_a_prompt_past_the_token_budget_is_never_sent(connect, server):
    with pytest.raises(BudgetSpent):
        ask(connect(llm_tokens_per_run=1000).open(), "가" * 2000)
    assert server.requests == []


def test_calls_beyond_the_cap_wait_their_turn(connect, server):
    inside, crowded, most = [], threading.Event(), []

    def count(_):
        inside.append(1)
        most.append(len(inside))
        if len(inside) > 2:
            crowded.set()
        crowded.wait(0.1)
        inside.pop()
        return GLAD

    server.script("Mood", count)
    models = connect(llm_concurrency=2)
    with ThreadPoolExecutor(6) as pool:
        assert [reply.mood for reply in pool.map(lambda _: ask(models.open()), range(6))] == ["glad"] * 6
    assert max(most) <= 2


def test_the_switch_reaches_another_app_in_the_middle_of_a_run(connect, server, database_url):
    serving, operator = connect(database_url=database_url), connect(database_url=database_url)
    model = serving.open()
    operator.switch.turn(on=False)
    with pytest.raises(ModelOff):
        ask(model)
    assert serving.open() is None
    assert server.requests == []
    operator.switch.turn(on=True)
    assert ask(serving.open()).mood == "glad"


def test_the_command_turns_the_switch_for_a_running_process(connect, gotgan):
    serving = connect()
    assert serving.open()
    assert json.loads(gotgan("model", "off", "--json").stdout)["on"] is False
    assert serving.open() is None
    assert "The model is off" in gotgan("model", "status", "--lang", "en").stdout


def test_a_bad_address_names_its_setting(connect):
    with pytest.raises(BadInput, match="GOTGAN_LLM_URL"):
        connect(llm_url="localhost:8080")


def test_with_no_model_neither_the_sdk_nor_the_graph_library_is_imported(tmp_path):
    script = f"""
import sys
from gotgan.app import App
from gotgan.app.guards import compliance
from gotgan.app.guards import gateway
app = App(home={str(tmp_path)!r})
print(gateway(app).open(), compliance(app).check("hello").verdict)
print({{"openai", "langgraph", "bm25s"}} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["None", "PASS", "set()"]


@pytest.mark.parametrize("setting", [("ALL_PROXY", "socks5://127.0.0.1:{port}"), ("NO_PROXY", "[::1]")])
def test_a_model_on_loopback_is_reached_whatever_the_proxy_settings(connect, monkeypatch, setting):
    for name in setting[0], setting[0].lower():
        monkeypatch.setenv(name, setting[1].format(port=free_port()))
    assert ask(connect().open()) == Mood(mood="glad")


def test_a_server_that_refuses_a_temperature_is_asked_without_one_from_then_on(connect, server):
    server.script("Mood", lambda request: Status(400) if "temperature" in request.body else GLAD)
    model = connect(llm_reasoning_effort="low").open()
    ask(model), ask(model)
    assert ["max_completion_tokens" in it.body for it in server.requests] == [False, True, True]


@pytest.mark.parametrize(("counted", "cut"), [(4096, True), (2050, True), (3000, False)])
def test_a_reply_to_a_prompt_that_was_cut_is_not_used(connect, server, counted, cut):
    reply = {"choices": [{"message": {"content": json.dumps(GLAD)}}], "usage": {"prompt_tokens": counted}}
    server.script("Mood", Status(200, json.dumps(reply).encode()))
    with pytest.raises(ModelRefused, match="cut the prompt") if cut else nullcontext():
        ask(connect().open())


def test_one_call_stays_connected_after_its_time_out_so_that_a_model_can_finish_loading(connect):
    with socket.create_server(("127.0.0.1", 0)) as loading:
        gate = connect(llm_url=f"http://127.0.0.1:{loading.getsockname()[1]}/v1", llm_timeout_seconds=1)
        for _ in range(2):
            with pytest.raises(ModelTimeout):
                ask(gate.open())
        with loading.accept()[0] as first, loading.accept()[0] as second:
            while second.recv(2**16):  # to its end, since that one was hung up on
                pass
            first.setblocking(False)
            with pytest.raises(BlockingIOError):
                while first.recv(2**16):
                    pass
