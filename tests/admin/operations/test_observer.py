import json
import subprocess
import sys

from fastapi.testclient import TestClient
from prometheus_client.parser import text_string_to_metric_families

from gotgan.app.admin import directory
from gotgan.interfaces.api.server import create_api
from testbed.callers import bearer, client_of, new_key
from testbed.households import document
from testbed.plans import CLEANER


def test_every_line_of_a_request_has_its_trace_id_and_nothing_personal(app, logged):
    client, key = client_of(app), new_key(app, "admin")
    client.headers.update(bearer(key))
    made = client.put("/api/customers/by-external-id/HONG-7", json=document(), headers={"X-Trace-Id": "from-header"})
    client.get("/api/customers?search=홍길동")
    body = {"workflow_type": "FINANCIAL_HEALTH", "customer_id": 1, "trace_id": "from-body"}
    run = client.post("/agents/supervisor/run", json=body, headers={"X-Trace-Id": "from-header"})
    assert [it.headers["x-trace-id"] for it in (made, run)] == ["from-header", "from-body"]
    assert made.headers["cache-control"] == "no-store"
    lines = logged()
    assert [(it["event"], it["trace_id"]) for it in lines[-2:]] == [
        ("run_ended", "from-body"),
        ("request", "from-body"),
    ]
    assert (lines[0]["route"], lines[0]["caller"]) == ("/api/customers/by-external-id/{key}", key.id)
    assert not any(secret in str(lines) for secret in ("HONG", "홍길동", "월급", "9000000", key.secret))


def test_a_trace_id_that_no_header_could_hold_is_replaced(app):
    reply = client_of(app).post("/api/privacy/mask", json={"text": "x", "trace_id": "가\r\nSet-Cookie: a"})
    assert reply.status_code == 200 and reply.headers["x-trace-id"].isalnum()


def test_a_crash_is_logged_by_place_and_its_message_goes_nowhere(app, logged, monkeypatch):
    monkeypatch.setattr(directory(app), "page", lambda *_: int("홍길동"))
    client = TestClient(create_api(app), base_url="http://127.0.0.1", raise_server_exceptions=False)
    reply = client.get("/api/customers")
    failure, request = logged()
    assert (reply.status_code, failure["error"], request["status"]) == (500, "ValueError", 500)
    assert "홍길동" not in reply.text + str(failure)
    assert (reply.headers["x-trace-id"], reply.json()["status"]) == (failure["trace_id"], 500)


def test_requests_are_counted_by_pattern(app):
    client = client_of(app)

    def counted():
        families = text_string_to_metric_families(client.get("/metrics").text)
        wanted = {"method": "GET", "route": "/api/customers/{customer_id}", "status": "404"}
        samples = (it for family in families for it in family.samples if it.name == "gotgan_http_requests_total")
        return sum(it.value for it in samples if it.labels == wanted)

    before = counted()
    for customer in (71, 72):
        client.get(f"/api/customers/{customer}")
    assert counted() == before + 2


def test_a_librarys_complaint_is_logged_in_our_form_without_its_words():
    script = "import logging; from gotgan.base.telemetry import log_to_stderr; log_to_stderr('info'); "
    script += "logging.getLogger('neo4j.io').error('lost %s', 'HONG-7')"
    line = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    assert json.loads(line)["library"] == "neo4j.io" and "HONG" not in line


def test_the_log_does_not_say_what_a_customer_was_advised(app, logged):
    client = client_of(app)
    client.post("/api/customers", json=CLEANER)
    action = client.post("/api/customers/1/plan").json()["actions"][0]["id"]
    assert client.put(f"/api/customers/1/plan/actions/{action}", json={"status": "accepted"}).status_code == 200
    lines = logged()
    assert (lines[-1]["customer_id"], action in str(lines)) == ("1", False)
