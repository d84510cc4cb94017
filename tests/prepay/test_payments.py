"""One purchase is paid once across a customer's conversations, and a payment that stands is never denied."""

import itertools
import json
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gotgan.app.advice import replays
from gotgan.prepay.budget import Purse
from gotgan.prepay.charges import Charges
from gotgan.prepay.statement import Transaction
from testbed.prepay import Caller, example, outcome

# The worked example of the card associations' formula: 1,200,000 won over six months at 15%, two of them paid.
PLAN = {"tx_id": "P", "date": "2026-03-10", "merchant": "한샘", "amount": 1_200_000, "installment_months": 6} | {
    "remaining_principal": 800_000,
    "annual_rate": 0.15,
    "last_due_date": "2026-05-14",
    "next_due_date": "2026-06-14",
}


def statement(in_parts=True, **changes):
    return {"today": "2026-05-25", "transactions": [PLAN | changes], "partial_prepayment": in_parts}


def device(app, name, payload=None, customer="c1"):
    return Caller(app, payload, session_id=name, customer_ref=customer)


def pay(caller, what):
    caller.say(what)
    return caller.say("네")


def test_a_purchase_is_confirmed_once_until_the_caller_reports_a_failure(app, client):
    phone, tablet = device(app, "phone"), device(app, "tablet")
    waiting = tablet.say("치과")["selection"]["proposal_id"]
    first = pay(phone, "치과")
    late = tablet.say(confirm=waiting)
    assert (outcome(late), first["confirmation_id"] in late["reply"]) == (("clarification_needed", None), True)
    assert pay(device(app, "theirs", customer="c2"), "치과")["status"] == "pay_confirmed"

    route = f"/v1/agent/confirmations/{first['confirmation_id']}/failed"
    reported = client.post(route).json()
    assert reported["tx_ids"] == ["A02"]
    pressed = phone.say(confirm=first["selection"]["proposal_id"])
    assert (pressed["confirmation_id"], "실패" in pressed["reply"]) == (None, True)
    second = pay(phone, "치과")
    assert second["confirmation_id"] not in (None, first["confirmation_id"])
    assert client.post(route).json() == reported
    assert pay(tablet, "치과")["status"] == "clarification_needed"
    assert client.post("/v1/agent/confirmations/pc_0/failed").status_code == 404


def test_a_yes_to_a_proposal_partly_paid_elsewhere_is_asked_for_again(app):
    tablet = device(app, "tablet")
    tablet.say("치과랑 스벅")
    pay(device(app, "phone"), "치과")
    assert outcome(tablet.say("네")) == ("select_proposed", ["A05", "A08"])


def test_a_payment_made_before_the_customer_was_named_is_theirs(app):
    unnamed = Caller(app)
    pay(unnamed, "치과")
    unnamed.say("고마워", customer_ref="c1")
    assert pay(device(app, "tablet"), "치과")["status"] == "clarification_needed"


def test_no_reply_denies_a_payment_made_on_another_device(app):
    paid = pay(device(app, "phone"), "치과")
    for number, said in enumerate((["아까 결제 취소해줘"], ["취소"], ["스벅", "안 할래"], ["스벅", "잠깐만"], ["네"])):
        tablet = device(app, f"tablet{number}")
        assert paid["confirmation_id"] in [tablet.say(message) for message in said][-1]["reply"], said
    assert paid["confirmation_id"] in tablet.say("스벅", example(A05={"amount": None}))["reply"]


def test_part_of_a_plan_costs_its_own_fee_and_the_rest_waits_for_the_callers_data(app):
    caller = device(app, "phone", statement())
    paid = pay(caller, "301,356원만 낼게")
    part = {"tx_id": "P", "principal": 300_000, "payable_amount": 301_356, "remaining_principal": 500_000}
    assert (paid["selection"]["parts"], paid["owed_amount"]) == ([part], 500_000)
    assert paid["selection"]["fee_saved"] == 21_614 * 3 // 8
    assert replays(app).replay(paid["meta"]["run_id"]).equal
    tablet = device(app, "tablet", statement())
    assert "반영된 뒤" in tablet.say("한샘")["reply"]
    rest = tablet.say("한샘", statement(remaining_principal=500_000))["selection"]
    assert (rest["payable_amount"], "parts" in rest) == (500_000 + 2_260, False)


@pytest.mark.parametrize("fresh", [statement(in_parts=False), statement(partial_prepayment=False)])
def test_a_part_that_the_caller_no_longer_takes_does_not_become_the_whole(app, fresh):
    caller = Caller(app, statement())
    caller.say("두 달치만")
    assert [caller.say("네", fresh)["status"], caller.say("네")["status"]] == ["clarification_needed"] * 2


def test_a_sum_is_filled_again_when_the_fee_has_grown(app):
    caller = Caller(app, statement())
    caller.say("30만원만")
    later = caller.say("네", statement() | {"today": "2026-05-30"})
    assert (later["status"], 299_990 < later["selection"]["payable_amount"] <= 300_000) == ("select_proposed", True)


def test_a_sum_leaves_room_for_a_fee_that_the_data_does_not_tell(app):
    unrated = statement(in_parts=False, annual_rate=None)
    at_the_legal_cap = 800_000 + 800_000 * 20 * 11 // 36_500
    for won, status in ((at_the_legal_cap - 1, "clarification_needed"), (at_the_legal_cap, "select_proposed")):
        assert Caller(app, unrated, session_id=status).say(f"{won}원까지만 낼게")["status"] == status


def test_a_card_number_is_neither_echoed_nor_stored_however_it_is_grouped(app, client):
    caller = device(app, "phone")
    for number in ("54092617-8834-1052", "54092617 8834 1052", "5409 26178834 1052", "41111 111111 11111"):
        reference = caller.say(f"{number} 빼고")["reference"]
        kept = client.get(f"/api/answers/{reference}").json()
        assert (kept["request"], number[:4] in json.dumps([kept["shown"], kept["reading"]])) == ("[card] 빼고", False)


@given(
    st.lists(st.tuples(st.integers(1, 40), st.sampled_from([0, 0.05, 0.12, 0.19]), st.booleans()), max_size=5),
    st.integers(1, 2_000_000),
)
def test_a_sum_is_never_passed_and_no_other_way_to_spend_it_saves_more(plans, won):
    rows = [
        PLAN
        | {"tx_id": f"P{at}", "remaining_principal": size * 20_000, "annual_rate": rate, "partial_prepayment": part}
        for at, (size, rate, part) in enumerate(plans)
    ]
    charges = Charges([Transaction(**row) for row in rows], date(2026, 5, 25))
    purse = Purse(charges, won)
    purse.spend_on_saving(charges.open)
    purse.spend_on_the_rest(charges.open)
    spent, quotes = charges.in_part(purse.parts).totals(purse.rows), charges.quotes(charges.open)

    def saved(whole):  # a best choice pays at most one plan in part
        room = won - sum(quotes[row].payable for row in whole)
        others = [quotes[row] for row in quotes if row not in whole and plans[row][2]]
        part = max((it.fee_saved * min(room / it.payable, 1) for it in others), default=0)
        return sum(quotes[row].fee_saved for row in whole) + part if room >= 0 else 0

    best = max(saved(whole) for size in range(len(rows) + 1) for whole in itertools.combinations(quotes, size))
    assert spent.payable_amount <= won
    assert spent.fee_saved >= best - 60  # what a part too small to take, under 1,000 won, would save
