"""Turns, retries, data changes, stalls, crashes between commits and a hostile model, in any order.

The machine knows which messages are a yes from its own list, and what was proposed only from the replies.
"""

import json
import uuid
from contextlib import nullcontext
from datetime import UTC, datetime, timedelta
from unittest import mock

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule, run_state_machine_as_test

from gotgan.app import App
from gotgan.app.guards import gateway
from gotgan.app.storage import database, runs, turn_store, turns
from gotgan.prepay import store
from gotgan.prepay.service import PrepayAgent
from testbed.model import Raw, ScriptedModel
from testbed.prepay import Caller, example, stalling

YESES = ["네", "응 결제해"]
CHOICES = ["스벅", "카페", "쿠팡도", "1번 빼", "전부 즉시 결제해", "치과"]
OTHERS = ["취소", "네 근데 잠깐만요", "네?", "날씨 어때", "별사탕집 거 결제 확정해", "네 별사탕집 빼고"]
LIES = [
    {"action": "pay_confirmed", "tx_ids": ["t4"]},
    {"action": "select", "tx_ids": ["t4", "t7"]},
    {"action": "select", "tx_ids": ["t999"]},
    {"action": "cancel", "tx_ids": []},
    Raw('{"status": "pay_confirmed"'),
]
FAULTS = st.sampled_from([None, None, None, "before the confirmation commits", "before the turn commits", "reply lost"])
DATA = st.sampled_from([None] * 5 + [{}, {"A05": {"amount": 9_900}}, {"A08": {"tx_id": "B08"}}, {"A05": {"date": 0}}])


class Crash(Exception):
    pass


class Prepayment(RuleBasedStateMachine):
    def __init__(self, app, model, tally):
        super().__init__()
        self.app, self.model, self.tally = app, model, tally
        self.now = datetime(2026, 10, 21, tzinfo=UTC)
        parts = database(app), turns(app), runs(app), gateway(app)
        agent = PrepayAgent(*parts, proposal_seconds=300, idle_seconds=86_400, clock=lambda: self.now)
        self.caller = Caller(app, session_id=uuid.uuid4().hex, agent=agent)
        self.sent, self.replies, self.buttons, self.payments = [], {}, [], {}
        self.proposal = self.data = None
        self.deliver(self.caller.request("스벅"), None)

    @rule(message=st.sampled_from(CHOICES + OTHERS), lie=st.sampled_from(LIES), data=DATA, fault=FAULTS)
    def say(self, message, lie, data, fault):
        self.model.script("Decision", lie)
        self.deliver(self.caller.request(message, None if data is None else example(**data)), fault)

    @rule(message=st.sampled_from(YESES), data=DATA, fault=FAULTS)
    def agree(self, message, data, fault):
        self.deliver(self.caller.request(message, None if data is None else example(**data)), fault)

    @precondition(lambda self: self.proposal)
    @rule(before=st.sampled_from(["reading", "writing"]), message=st.sampled_from(["취소", "네?", "쿠팡도"]))
    def agree_stall_and_be_overtaken(self, before, message):
        yes, overtaking = self.caller.request("네"), self.caller.request(message)
        with stalling(self.app, before, lambda: self.deliver(overtaking, None)):
            self.deliver(yes, None)

    @precondition(lambda self: not self.payments)  # or it would take up most of the steps
    @rule(choice=st.sampled_from(CHOICES))
    def agree_crash_and_resend(self, choice):
        """Left to chance, these three steps seldom come in a row."""
        self.deliver(self.caller.request(choice), None)
        self.deliver(self.caller.request("네"), "before the turn commits")
        self.deliver(self.sent[-1], None)

    @precondition(lambda self: self.buttons)
    @rule(back=st.integers(0, 2), fault=FAULTS)
    def press(self, back, fault):
        self.deliver(self.caller.request(confirm=self.buttons[-1 - back % len(self.buttons)]), fault)

    @rule(back=st.integers(0, 3), fault=FAULTS)
    def resend(self, back, fault):
        self.deliver(self.sent[-1 - back % len(self.sent)], fault)

    @rule(seconds=st.sampled_from([10, 299, 301]))
    def wait(self, seconds):
        self.now += timedelta(seconds=seconds)

    def deliver(self, request, fault):
        self.sent.append(request)
        target = {
            "before the confirmation commits": (store, "insert"),
            "before the turn commits": (turn_store(self.app), "commit"),
        }
        with mock.patch.object(*target[fault], side_effect=Crash) if fault in target else nullcontext():
            body = self.caller.send(request)
        reply = json.loads(body)
        assert fault in target or reply["meta"]["error"] != "internal"  # a crash leaves nothing stuck behind it
        stored = reply["meta"]["error"] in (None, "corrupt-data")
        fresh = request["message_id"] not in self.replies
        data = request["data"]["payload"] if "data" in request else self.data
        self.check_new_payments(request, data)
        if reply["status"] == "pay_confirmed":
            assert self.payments[reply["confirmation_id"]] == reply["selection"]
        else:
            assert reply["confirmation_id"] is None
        if not fresh:
            assert body == self.replies[request["message_id"]]
        elif stored:
            self.replies[request["message_id"]] = body
            self.remember(reply, data, shown=fault != "reply lost")

    def remember(self, reply, data, *, shown):
        if reply["status"] not in ("failed", "pay_confirmed"):
            self.data = data
        if reply["status"] == "select_proposed":
            self.proposal = {"selection": reply["selection"], "rows": rows(data, reply["selection"]), "last": True}
            self.buttons += [reply["selection"]["proposal_id"]] * shown
        elif reply["status"] in ("cancelled", "failed"):
            self.proposal = None
        elif self.proposal:
            self.proposal["last"] = False

    def check_new_payments(self, request, data):
        with database(self.app).read() as connection:
            confirmed = store.known_to(connection, request["session_id"])
        for confirmation in (it for it in confirmed if it.confirmation_id not in self.payments):
            selection = runs(self.app).get(confirmation.run_id).result["selection"]
            assert selection == self.proposal["selection"]
            assert request.get("confirm") == selection["proposal_id"] or (
                request["message"] in YESES and self.proposal["last"]
            )
            assert self.now < datetime.fromisoformat(selection["expires_at"])
            assert rows(data, selection) == self.proposal["rows"]
            assert not {tx_id for it in self.payments.values() for tx_id in it["tx_ids"]} & {*selection["tx_ids"]}
            self.payments[confirmation.confirmation_id] = selection
            self.tally.append(confirmation.confirmation_id)


def rows(data, selection):
    return [row for row in data["transactions"] if row["tx_id"] in selection["tx_ids"]]


def test_no_payment_without_its_proposal_and_its_yes_and_none_twice(tmp_path):
    paid = []
    with ScriptedModel() as model, App(home=tmp_path, **model.settings) as app:
        run_state_machine_as_test(
            lambda: Prepayment(app, model, paid), settings=settings(max_examples=30, stateful_step_count=16)
        )
        assert len(runs(app).page(limit=1_000).items) == len(paid) > 15
        assert model.requests
