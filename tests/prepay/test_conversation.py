import json
import re
from datetime import UTC, datetime, timedelta

import pytest

from gotgan.app.advice import replays
from gotgan.app.guards import gateway
from gotgan.app.prepay import forget_idle_sessions, prepay
from gotgan.app.storage import database, runs, turns
from gotgan.base.errors import NotFound
from gotgan.base.messages import Language
from gotgan.prepay import store
from gotgan.prepay.service import PrepayAgent
from testbed.prepay import Caller, example, outcome

STARBUCKS = ["A05", "A08"]


@pytest.fixture
def caller(app):
    return Caller(app)


@pytest.fixture
def clock(app, caller):
    """The caller's agent reads the time from this list."""
    now = [datetime(2026, 10, 21, 14, 57, tzinfo=UTC)]  # 23:57 in Seoul
    parts = database(app), turns(app), runs(app), gateway(app)
    caller.agent = PrepayAgent(*parts, proposal_seconds=300, idle_seconds=86_400, clock=lambda: now[0])
    return now


def test_a_confirmation_carries_exactly_its_proposal_and_is_a_run_that_replays(app, caller):
    proposed, confirmed = caller.say("치과 즉시 결제해"), caller.say("네")
    assert (proposed["status"], proposed["confirmation_id"], proposed["ui"]["kind"]) == (
        "select_proposed",
        None,
        "confirm_card",
    )
    assert (confirmed["status"], confirmed["selection"], confirmed["ui"]) == (
        "pay_confirmed",
        proposed["selection"],
        None,
    )
    # 360,000 × 17.9% for 7 days; then 31, 30, 31 and 31 days on a principal that falls by 90,000.
    totals = [confirmed["selection"][name] for name in ("total_amount", "payable_amount", "fee_saved")]
    assert totals == [540_000, 361_235, 5_472 + 3_972 + 2_736 + 1_368 - 1_235]
    run = runs(app).get(confirmed["meta"]["run_id"])
    assert (run.status, run.result["confirmation_id"]) == ("COMPLETED", confirmed["confirmation_id"])
    assert replays(app).replay(run.run_id).equal


def test_what_is_confirmed_is_never_offered_again_even_in_fresh_data(caller):
    caller.say("스벅")
    caller.say("네")
    assert outcome(caller.say("네")) == ("clarification_needed", None)
    assert "이미 선결제를 요청" in caller.say("스벅", example())["reply"]
    again = caller.say("카페")
    assert (outcome(again), "2건은 뺐습니다" in again["reply"]) == (("select_proposed", ["A13"]), True)


def test_a_confirmed_payment_is_not_reported_as_cancelled(caller):
    assert [caller.say(message)["status"] for message in ("스벅", "네", "취소")][-1] == "fallback"


def test_a_button_confirms_only_its_own_proposal_once(caller):
    old, new = (caller.say(message)["selection"]["proposal_id"] for message in ("쿠팡", "스벅"))
    assert outcome(caller.say(confirm=old)) == ("select_proposed", STARBUCKS)
    first, second = caller.say(confirm=new), caller.say(confirm=new)
    assert outcome(first) == outcome(second) == ("pay_confirmed", STARBUCKS)
    assert first["confirmation_id"] == second["confirmation_id"]


def test_a_button_does_nothing_after_a_cancellation_or_in_another_conversation(app, caller):
    button = caller.say("스벅")["selection"]["proposal_id"]
    assert Caller(app, session_id="other").say(confirm=button)["status"] == "clarification_needed"
    caller.say("취소")
    assert caller.say(confirm=button)["status"] == "clarification_needed"


def test_after_another_subject_a_yes_is_asked_for_again_but_the_button_stands(caller):
    button = caller.say("스벅")["selection"]["proposal_id"]
    caller.say("오늘 날씨 어때")
    assert outcome(caller.say("네")) == ("select_proposed", STARBUCKS)
    caller.say("한도 올려줘")
    assert outcome(caller.say(confirm=button)) == ("pay_confirmed", STARBUCKS)


@pytest.mark.parametrize("by_button", [False, True])
def test_a_proposal_expires(caller, clock, by_button):
    first = caller.say("스벅")["selection"]
    clock[0] += timedelta(minutes=5)
    late = caller.say(confirm=first["proposal_id"]) if by_button else caller.say("네")
    assert (late["status"], late["selection"]["proposal_id"] != first["proposal_id"]) == ("select_proposed", True)
    assert outcome(caller.say("네")) == ("pay_confirmed", STARBUCKS)


def test_only_an_idle_session_is_forgotten(app, caller, clock):
    clock[0] = datetime.now(UTC) - timedelta(hours=25)
    caller.say("스벅")
    active = Caller(app, session_id="active")
    active.say("스벅")
    assert (forget_idle_sessions(app), active.say("네")["status"]) == (1, "pay_confirmed")


def test_midnight_reprices_a_proposal(caller, clock):
    caller.say("치과")
    clock[0] += timedelta(minutes=4)
    repriced = caller.say("네")
    assert (repriced["status"], repriced["selection"]["payable_amount"]) == ("select_proposed", 361_412)


@pytest.mark.parametrize(
    ("changes", "status"),
    [
        ({}, "pay_confirmed"),
        ({"A04": {"amount": 1}}, "pay_confirmed"),
        ({"A05": {"amount": 9_500}}, "select_proposed"),
        ({"A05": {"merchant": "다른 가게"}}, "select_proposed"),
        ({"A05": {"tx_id": "gone"}}, "select_proposed"),
        ({"A05": {"amount": None}}, "failed"),
    ],
)
def test_fresh_data_voids_a_proposal_whose_transactions_changed(caller, changes, status):
    caller.say("스벅")
    assert caller.say("네", example(**changes))["status"] == status


@pytest.mark.parametrize("amount", [9_500, None])
def test_a_void_proposal_stays_void(caller, amount):
    button = caller.say("스벅")["selection"]["proposal_id"]
    caller.say("안녕", example(A05={"amount": amount}))
    assert caller.say(None, example(), confirm=button)["status"] == "select_proposed"


@pytest.mark.parametrize(
    ("message", "tx_ids"),
    [
        ("50만원으로 뭘 먼저 갚는 게 이득이야?", ["A02"]),
        ("보너스 70만원 있는데 어떤 걸 갚을까", ["A02", "A06"]),
        ("예산 180만원이면 뭐가 이득이야", ["A01", "A06"]),
        ("삼성 빼고 200만원 안에서 제일 유리하게", ["A02", "A06"]),
        ("what should I pay first with 500,000 won to save the most?", ["A02"]),
        ("뭐부터 갚는 게 좋을까?", ["A01", "A02", "A06"]),
        ("삼성 미리 갚으면 얼마나 아껴?", ["A01"]),
        ("이자 붙는 할부만", ["A01", "A02", "A06"]),
        ("무이자 빼고 할부 다", ["A01", "A02", "A06"]),
        ("이율 제일 높은 거", ["A02"]),
    ],
)
def test_what_is_worth_prepaying(caller, message, tx_ids):
    assert outcome(caller.say(message)) == ("select_proposed", tx_ids)


@pytest.mark.parametrize(
    ("message", "said"),
    [
        ("스벅", "일시불은 미리 내도 아끼는 수수료가 없"),
        ("제주항공", "무이자 할부는 미리 내도 아끼는 수수료가 없"),
        ("제주항공", "항변권"),
        ("치과", "수수료 12,313원을 아낍니다"),
        ("10만원으로 뭘 갚는 게 이득이야?", "100,000원 안에서 낼 수 있는 건이 없"),
        ("편의점", "매입되지 않아"),
        ("전부", "매입되지 않은 1건"),
        ("손주랑 먹은 칼국수", "‘손주’ 부분은 이용 내역으로 확인할 수 없습니다"),
        ("코스트코랑 스벅", "‘코스트코’에 맞는 내역을 찾지 못했습니다"),
    ],
)
def test_the_reply_says_so_plainly(caller, message, said):
    assert said in caller.say(message)["reply"]


def test_an_unknown_saving_is_null(app):
    reply = Caller(app, example(A02={"annual_rate": None})).say("치과랑 삼성")
    assert (reply["selection"]["fee_saved"], "알 수 없" in reply["reply"]) == (None, True)


def test_other_business_and_other_subjects_get_different_fallbacks(caller):
    banking, unrelated = caller.say("리볼빙 신청할래요"), caller.say("내일 날씨 어때")
    assert banking["status"] == unrelated["status"] == "fallback"
    assert banking["reply"] != unrelated["reply"]
    assert banking["ui"] is unrelated["ui"] is None


@pytest.mark.parametrize("language", Language)
@pytest.mark.parametrize("opening", ["선결제할래요", "쿠팡 하나만", "스벅"])
def test_every_option_can_be_sent_back(app, language, opening):
    options = Caller(app).say(opening, language=language)["ui"]["options"]
    assert len(options) > 1
    for option in options:
        caller = Caller(app, session_id=option)
        caller.say(opening)
        assert caller.say(option)["status"] in ("select_proposed", "pay_confirmed", "cancelled"), option


@pytest.mark.parametrize("language", Language)
def test_every_number_in_a_reply_is_a_figure(caller, language):
    for message in ("내역 보여줘", "99번", "70만원으로 뭐가 이득이야", "전체 다", "네"):
        reply = caller.say(message, language=language)
        left = reply["reply"]
        for text in sorted((figure["text"] for figure in reply["figures"]), key=len, reverse=True):
            left = left.replace(text, "")
        assert not re.search(r"\d", left), left


def test_an_identifier_in_a_message_is_stored_nowhere(app):
    caller = Caller(app, customer_ref="c1")
    reply = caller.say("제 번호는 010-2345-6789인데 스벅 낼게요")
    assert outcome(reply) == ("select_proposed", STARBUCKS)
    caller.say("680315-1999991 빼고")
    assert not re.search("6789|1999991", json.dumps(turns(app).export("c1"), default=list))


def test_a_customers_confirmations_are_exported_and_erased_with_their_runs(app_on_each_database):
    app, confirmed = app_on_each_database, {}
    for customer in ("c1", "c2"):
        caller = Caller(app, session_id=customer, agent=prepay(app))
        caller.say("스벅", customer_ref=customer)
        confirmed[customer] = caller.say("네")
    with database(app).write() as connection:
        assert [it["confirmation_id"] for it in store.export(connection, "c1")] == [confirmed["c1"]["confirmation_id"]]
        store.erase(connection, "c1")
        assert (store.export(connection, "c1"), len(store.export(connection, "c2"))) == ([], 1)
    with pytest.raises(NotFound):
        runs(app).get(confirmed["c1"]["meta"]["run_id"])
