"""An auditor gets from an answer to all that it rested on, over the API and in the console."""

import importlib
import json
import re
from datetime import timedelta
from unittest import mock

import pytest
import sqlalchemy as sa
from lxml import html

from gotgan.app.admin import erasure
from gotgan.app.storage import database
from gotgan.base.clock import today
from gotgan.chat.understanding.model import AnswerKind, Intent
from gotgan.interfaces.web import mount
from gotgan.interfaces.web.render import text
from gotgan.prepay.reading.grammar import Move
from gotgan.retirement.results import Question
from gotgan.storage.audit.links import Kind
from gotgan.storage.audit.store import Entry, append
from testbed.callers import client_of, diagnose, new_customer, new_key
from testbed.faults import count_rows, failing_write
from testbed.prepay import Caller
from testbed.talk import Talk


def audited(client, reference):
    return client.get(f"/api/answers/{reference}").json()


def signed_in(app, role):
    browser = client_of(app, mount=mount)
    browser.headers["x-csrf"] = browser.get("/console/sign-in").cookies["gotgan_csrf"]
    browser.post("/console/sign-in", data={"key": new_key(app, role).secret}, follow_redirects=False)
    return browser


def words_of(page):
    return " ".join(html.fromstring(page.text).text_content().split())


def test_a_chats_reply_leads_to_its_request_reading_figures_and_verdict(app):
    talk, client = Talk(app), client_of(app, mount=mount)
    given = talk("010-2345-6789인데 65세에 은퇴하면?")
    found = audited(client, given["reference"].lower().replace("-", " "))
    assert (found["request"], found["reading"]["scenario"]["retirement_age"]) == ("[phone]인데 65세에 은퇴하면?", 65)
    assert (found["shown"], found["run_id"]) == (given["chat"]["reply"], given["run_id"])
    assert (found["compliance_result"]["verdict"], found["intact"]) == ("PASS", True)
    assert len(found["figures"]) == len(given["chat"]["figures"]) > 0
    assert [it["reference"] for it in audited(client, f"R-{given['run_id']}")["replies"]] == [given["reference"]]
    for address in (f"/console/answers?reference={given['reference']}", f"/console/runs/{given['run_id']}"):
        assert " ".join(given["chat"]["reply"].split()) in words_of(client.get(address))
    assert len(html.fromstring(client.get("/console/runs").text).xpath("//th[@scope='row']")) == 1

    greeting = talk("안녕하세요")
    assert (greeting["run_id"], audited(client, greeting["reference"])["request"]) == (None, "안녕하세요")


@pytest.mark.parametrize("customer_ref", [None, "c1"])
def test_a_confirmation_number_leads_to_the_proposal_and_the_consent(app, client, customer_ref):
    caller = Caller(app, customer_ref=customer_ref)
    proposed, paid = caller.say("치과"), caller.say("네 결제해 주세요")
    found = audited(client, paid["confirmation_id"])
    assert found == audited(client, paid["reference"])
    payment = found["payment"]
    assert (payment["proposal"]["reference"], payment["proposal"]["shown"]) == (
        proposed["reference"],
        proposed["reply"],
    )
    assert (payment["consent"]["by"], payment["consent"]["message"]) == ("message", "네 결제해 주세요")
    assert [it["annual_rate"] for it in found["transactions"]] == [0.179]
    assert audited(client, proposed["reference"])["reading"]["conditions"] == ["set: 치과"]
    client.post(f"/v1/agent/confirmations/{paid['confirmation_id']}/failed")
    found = audited(client, paid["confirmation_id"])
    assert (bool(found["payment"]["failed_at"]), found["intact"]) == (True, True)


def test_a_customer_and_a_day_list_each_answer_once(app_on_each_database):
    app, client = app_on_each_database, client_of(app_on_each_database)
    customer = new_customer(app, external_id="c1")
    report, caller = f"R-{diagnose(app, customer)}", Caller(app, customer_ref="c1")
    given = [report, caller.say("치과")["reference"], caller.say("네")["reference"]]
    Caller(app, session_id="theirs", customer_ref="c2").say("치과")

    def listed(**query):
        return client.get("/api/answers", params=query).json()

    for named in ({"customer_id": customer}, {"customer_ref": "c1"}):
        assert [it["reference"] for it in listed(**named, on=today())["items"]] == given[::-1]
    assert [listed(customer_id=customer, on=today() + timedelta(days=away))["items"] for away in (-1, 1)] == [[], []]
    rest = listed(customer_id=customer, before=listed(customer_id=customer, limit=2)["next_before"])
    assert ([it["reference"] for it in rest["items"]], rest["next_before"]) == ([report], None)
    assert listed(customer_id=customer, before="0001-01-01T00:00:00+09:00")["status"] == 422
    assert "고금리 대출" in audited(client, report)["shown"]
    assert [client.get(f"/api/answers{tail}").status_code for tail in ("", "/A-1", "/R-99", "/pc_0")] == [422] + [
        404
    ] * 3


def test_an_altered_reply_is_shown_as_such(app, client):
    reference = Caller(app, customer_ref="c1").say("치과")["reference"]
    with database(app).write() as connection:
        connection.execute(sa.text("UPDATE audit_replies SET content = REPLACE(content, '361,235', '161,235')"))
    assert audited(client, reference)["intact"] is False


def test_erasure_takes_what_was_said_before_the_customer_was_named(app, client):
    caller = Caller(app)
    said = [caller.say("치과"), caller.say("네"), caller.say("고마워", customer_ref="c1")]
    erasure(app).erase("c1")
    assert {client.get(f"/api/answers/{it['reference']}").status_code for it in said} == {404}
    assert count_rows(database(app), "audit_replies") == count_rows(database(app), "prepay_confirmations") == 0


@pytest.mark.parametrize("role", ["auditor", "adviser"])
def test_a_role_is_offered_only_what_it_may_do(app, role):
    caller = Caller(app, customer_ref="c1")
    caller.say("<b>치과</b>")
    run_id = caller.say("네")["meta"]["run_id"]
    browser = signed_in(app, role)
    pages = ["/console/runs", f"/console/runs/{run_id}", "/console/research", "/console/answers?customer=c1", "/demo"]
    opened = [html.fromstring(browser.get(address).text) for address in pages]
    links = {it for page in opened for it in page.xpath("//a/@href | //form[not(@method)]/@action") if it[0] == "/"}
    assert {link: 403 for link in links if browser.get(link).status_code == 403} == {}
    assert ("/console/answers" in links, "/demo" in links) == (role == "auditor", role == "adviser")
    assert bool(opened[2].xpath("//form[@action='/console/research']")) == (role == "adviser")
    assert not any(page.xpath("//b") for page in opened)


def test_a_reply_recorded_before_references_is_found_by_its_day(app_on_each_database):
    app, client = app_on_each_database, client_of(app_on_each_database)
    said = {"conversation": "prepay:s", "message_id": "m", "status": "cancelled", "reply": "알겠습니다."}
    migration = importlib.import_module("gotgan.storage.db.migrations.versions.0011_references")
    with database(app).write() as connection:
        append(connection, [Entry("c1", Kind.REPLY, json.dumps(said).encode())] * 2)
        migration._name_earlier_replies(connection)
    listed = client.get("/api/answers", params={"customer_ref": "c1", "on": today()}).json()["items"]
    found = [audited(client, reference) for reference in {it["reference"] for it in listed}]
    assert [(it["shown"], it["intact"]) for it in found] == [("알겠습니다.", True)] * 2


def test_a_reply_that_failed_is_on_record_and_can_still_be_sent_again(app, client):
    talk = Talk(app)
    with (
        failing_write(database(app), holding="analysis_runs"),
        mock.patch("gotgan.advice.supervisor.turn.is_transient"),
    ):
        failed = talk("65세에 은퇴하면?", message_id="1")
    assert audited(client, failed["reference"])["shown"] == failed["chat"]["reply"]
    assert talk("65세에 은퇴하면?", message_id="1")["chat"]["status"] == "answered"

    caller = Caller(app, customer_ref="c1")
    caller.say("치과")
    with failing_write(database(app), holding="prepay_confirmations"):
        failed = caller.say("네", message_id="yes")
    assert audited(client, failed["reference"])["status"] == failed["status"] == "failed"
    assert caller.say("네", message_id="yes")["status"] == "pay_confirmed"


def test_the_page_says_in_words_what_was_understood(app):
    def understood(reply):
        page = html.fromstring(client_of(app, mount=mount).get(f"/console/answers/{reply['reference']}").text)
        return page.xpath("string(//*[@id='asked']/dl)")

    scenario, chosen = (
        understood(Talk(app)("65세에 은퇴하면 얼마까지 쓸 수 있어?")),
        understood(Caller(app).say("치과")),
    )
    assert ("65세" in scenario, "치과" in chosen, re.findall("[A-Za-z_]+", scenario + chosen)) == (True, True, [])
    assert all(f"read_as.{it}" in text for it in (*Intent, *AnswerKind, *Question))
    assert all(f"step.{it.name.lower()}" in text for it in Move)
