"""A confirmation is cut off between its own commit and its turn's, on every store."""

import json
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest

from gotgan.app import App
from gotgan.app.storage import runs, turn_store
from gotgan.base.errors import Unavailable
from gotgan.base.messages import Text
from gotgan.prepay import graph
from gotgan.storage.turns import MessageReused
from testbed.prepay import Caller, example, outcome, stalling
from testbed.redis import Redis
from testbed.servers import environment

_KILLED_BEFORE_THE_TURN_COMMITS = """
import json, os, signal, sys
from gotgan.app import App
from gotgan.app.prepay import prepay
from gotgan.app.storage import turn_store
from gotgan.prepay.wire import PrepayRequest

def die(claim, reply, state):
    sys.stdout.buffer.write(reply.body)
    sys.stdout.flush()
    os.kill(os.getpid(), signal.SIGKILL)

app = App()
turn_store(app).commit = die
prepay(app).chat(PrepayRequest(**json.loads(sys.argv[1])))
"""


@pytest.fixture(params=["sqlite", "mysql", "mysql+redis"])
def settings(request, tmp_path):
    settings = {"home": tmp_path / "home"}
    if "mysql" in request.param:
        settings["database_url"] = request.getfixturevalue("mysql").new_database()
    if "redis" not in request.param:
        yield settings
        return
    with Redis(tmp_path) as server:
        yield settings | {"redis_url": server.new_url()}


def payments(app):
    return [runs(app).get(run.run_id).result["selection"]["tx_ids"] for run in runs(app).page().items]


def cut_off(app, caller, request, monkeypatch):
    """The reply that the caller would have had."""
    lost = []

    def down(claim, reply, state):
        lost.append(reply.body)
        raise Unavailable(Text.verbatim("down"))

    with monkeypatch.context() as patched:
        patched.setattr(turn_store(app), "commit", down)
        assert json.loads(caller.send(request))["status"] == "failed"
    return lost[0]


@pytest.mark.parametrize("settings", ["sqlite", "mysql+redis"], indirect=True)
def test_a_process_killed_mid_confirmation_pays_once_and_the_retry_gets_its_reply(settings):
    with App(**settings) as app:
        caller = Caller(app)
        caller.say("스벅")
        yes = caller.request("네")
        command = [sys.executable, "-c", _KILLED_BEFORE_THE_TURN_COMMITS, json.dumps(yes)]
        killed = subprocess.run(command, env=environment(**settings, run_lease_seconds=1), stdout=subprocess.PIPE)
        assert (killed.returncode, json.loads(killed.stdout)["status"]) == (-signal.SIGKILL, "pay_confirmed")
        with ThreadPoolExecutor(4) as pool:
            assert set(pool.map(caller.send, [yes] * 4)) == {killed.stdout}
        assert outcome(caller.say("네")) == ("clarification_needed", None)
        assert payments(app) == [["A05", "A08"]]


@pytest.mark.parametrize(
    ("meanwhile", "status"), [("응 결제해", "pay_confirmed"), ("취소", "fallback"), ("스벅", "clarification_needed")]
)
def test_whatever_is_said_before_the_retry(app, monkeypatch, meanwhile, status):
    caller = Caller(app)
    caller.say("스벅")
    yes = caller.request("네")
    lost = cut_off(app, caller, yes, monkeypatch)
    reply = caller.say(meanwhile, example(A05={"amount": 1}))
    assert reply["status"] == status
    assert reply["confirmation_id"] in (None, json.loads(lost)["confirmation_id"])
    assert caller.send(yes) == lost
    assert len(payments(app)) == 1


def test_redis_forgetting_everything_neither_loses_nor_doubles_a_payment(tmp_path):
    with Redis(tmp_path) as redis, App(home=tmp_path, redis_url=redis.new_url()) as app:
        caller = Caller(app)
        caller.say("스벅")
        yes = caller.request("네")
        confirmed = caller.send(yes)
        redis.kill()
        assert json.loads(caller.send(yes))["status"] == "failed"
        redis.start()
        with pytest.raises(MessageReused):
            caller.send(yes | {"message": "쿠팡"})
        assert caller.send(yes) == confirmed
        assert outcome(caller.say("카페", example())) == ("select_proposed", ["A13"])
        assert len(payments(app)) == 1


def test_a_yes_that_stalls_past_its_lease_pays_nothing_once_something_else_is_said(settings):
    later_words = (["취소"], ["잠깐만요"], ["쿠팡"], ["카페 전부", "네"])
    with App(**settings) as app:
        for number, (step, later, by_button) in enumerate(product(("reading", "writing"), later_words, (False, True))):
            caller = Caller(app, session_id=f"s{number}")
            button = caller.say("스벅")["selection"]["proposal_id"]
            with stalling(app, step, lambda caller=caller, later=later: list(map(caller.say, later))):
                assert (caller.say(confirm=button) if by_button else caller.say("네"))["status"] == "failed"
        assert payments(app) == [["A05", "A08", "A13"]] * 4


def test_a_cancellation_is_not_announced_if_a_yes_got_in_first(app, monkeypatch):
    caller = Caller(app)
    caller.say("스벅")
    no = caller.request("취소")
    with stalling(app, "writing", lambda: cut_off(app, caller, caller.request("네"), monkeypatch)):
        assert json.loads(caller.send(no))["meta"]["error"] == "turn-overtaken"
    assert "취소할 수 없습니다" in json.loads(caller.send(no))["reply"]
    assert payments(app) == [["A05", "A08"]]


def test_a_cancellation_holds_even_if_redis_lost_the_proposal_while_a_yes_stalled(tmp_path):
    with Redis(tmp_path) as redis, App(home=tmp_path, redis_url=redis.new_url()) as app:
        caller = Caller(app)
        caller.say("스벅")

        def forget_and_cancel():
            redis.kill()
            redis.start()
            assert caller.say("취소")["status"] == "cancelled"

        with stalling(app, "writing", forget_and_cancel):
            assert (caller.say("네")["meta"]["error"], payments(app)) == ("turn-overtaken", [])


def test_after_a_cancellation_whose_reply_was_lost_a_yes_is_asked_for_again(app, monkeypatch):
    caller = Caller(app)
    button = caller.say("스벅")["selection"]["proposal_id"]
    cut_off(app, caller, caller.request("취소"), monkeypatch)
    assert [caller.say(confirm=button)["status"], caller.say("네")["status"]] == ["select_proposed", "pay_confirmed"]


def test_of_racing_yeses_one_pays(settings):
    with App(**settings) as one, App(**settings) as other, ThreadPoolExecutor(8) as pool:
        callers = [Caller(one), Caller(other)]
        callers[0].say("스벅")
        replies = pool.map(lambda n: callers[n % 2].say("네", message_id=f"yes{n}"), range(8))
        assert [reply["status"] for reply in replies].count("pay_confirmed") == len(payments(one)) == 1


def test_of_devices_racing_to_confirm_one_purchase_one_pays(settings):
    with App(**settings) as one, App(**settings) as other, ThreadPoolExecutor(6) as pool:
        for customer in ("c1", "c2", "c3"):
            devices = [
                Caller((one, other)[n % 2], session_id=f"{customer}-{n}", customer_ref=customer) for n in range(6)
            ]
            for device in devices:
                device.say("치과")
            statuses = sorted(reply["status"] for reply in pool.map(lambda device: device.say("네"), devices))
            assert statuses == ["clarification_needed"] * 5 + ["pay_confirmed"]
        assert payments(one) == [["A02"]] * 3


def test_a_yes_that_another_device_overtakes_after_it_has_looked_pays_nothing(settings, monkeypatch):
    with App(**settings) as app:
        phone, tablet = (Caller(app, session_id=name, customer_ref="c1") for name in ("phone", "tablet"))
        phone.say("치과")
        tablet.say("치과")

        def decide_late(*arguments):
            monkeypatch.undo()
            assert tablet.say("네")["status"] == "pay_confirmed"
            return graph.Dialogue(*arguments)

        monkeypatch.setattr(graph, "Dialogue", decide_late)
        assert (phone.say("네")["status"], payments(app)) == ("clarification_needed", [["A02"]])
