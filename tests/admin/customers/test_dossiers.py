"""A customer is given something in every store, marked with a word of their own. Erasure must leave no mark."""

import base64
import gc
import json
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import quote

import pytest
import redis
import sqlalchemy as sa

from gotgan.advice.scenarios.service import SavedScenario
from gotgan.app import App
from gotgan.app.admin import erasure
from gotgan.app.advice import scenarios
from gotgan.app.storage import artifacts, database, outbox, turns
from gotgan.base.errors import Unavailable
from gotgan.base.messages import Text
from gotgan.guards.compliance.store import DraftLog
from gotgan.household import caches
from gotgan.household.model import Loan
from gotgan.storage.audit.verifier import verify
from gotgan.storage.evidence.finding import Finding
from gotgan.storage.runs.artifacts import Artifact
from testbed.callers import bearer, client_of, new_customer, new_key, new_token
from testbed.graph_server import neo4j, neo4j_server
from testbed.households import document, loan
from testbed.redis import Redis

__all__ = ["neo4j", "neo4j_server"]

GONE, KEPT = "ZEBRAMARK", "OTTERMARK"
EXPIRES = "prepay_sessions"  # a digest of the session id, kept as long as an idle conversation
NOT_ABOUT_A_CUSTOMER = {"alembic_version", "parameter_sets", "model_switch", "erasure_fences", "upkeep"}


def pay(client, mark):
    purchase = {"tx_id": "T1", "date": "2026-10-02", "merchant": f"{mark} 가구", "category": "가구", "amount": 90_000}
    payload = {"today": "2026-10-05", "transactions": [purchase | {"installment_months": 3}]}
    first = {"message_id": "1", "message": "전부 선결제해줘", "customer_ref": mark, "data": {"payload": payload}}
    proposal = client.post("/v1/agent/chat", json={"session_id": mark} | first).json()["selection"]["proposal_id"]
    paid = client.post("/v1/agent/chat", json={"session_id": mark, "message_id": "2", "confirm": proposal}).json()
    assert paid["status"] == "pay_confirmed"


def fill(app, client, mark):
    household = document(loans=[loan(name=f"{mark} 대출", kind="card", rate=0.17)])
    customer = client.put(f"/api/customers/by-external-id/{mark}", json=household).json()["customer_id"]
    client.put(f"/api/customers/{customer}/label", json={"label": f"{mark} 부부"}).raise_for_status()
    statement = f"거래일시,적요,출금액,입금액,잔액\n2026-09-03 10:00:00,{mark} 상회,5000,0,95000\n"
    upload = {"data": {"customer_id": customer}, "files": {"files": (f"{mark}.csv", statement.encode())}}
    client.post("/api/imports", **upload).raise_for_status()
    run = {"workflow_type": "FINANCIAL_HEALTH", "customer_id": customer}
    run_id = client.post("/agents/supervisor/run", json=run).json()["run_id"]
    chat = {"workflow_type": "RETIREMENT_SIMULATION", "mode": "CHAT", "session_id": mark, "message_id": "1"}
    answer = client.post("/agents/supervisor/run", json=run | chat | {"message": "은퇴를 2년 늦추면?"}).json()
    assert answer["chat"]["status"] == "answered"
    artifacts(app).put(run_id, Artifact("note.txt", "text/plain", mark.encode()))
    DraftLog(database(app)).add(None, customer, 1, f"{mark} 초안")
    scenarios(app).save(customer, SavedScenario(name=mark, changes={"retirement_age": 66}))
    action = client.post(f"/api/customers/{customer}/plan").json()["actions"][0]["id"]
    client.put(f"/api/customers/{customer}/plan/actions/{action}", json={"status": "declined"}).raise_for_status()
    new_token(app, customer)
    pay(client, mark)
    return customer


def signed_in(app):
    client = client_of(app)
    client.headers.update(bearer(new_key(app, "admin")))
    return client


def every_row(app):
    with database(app).read() as connection:
        names = set(sa.inspect(connection).get_table_names()) - NOT_ABOUT_A_CUSTOMER
        return {name: set(map(repr, connection.exec_driver_sql(f"SELECT * FROM {name}"))) for name in names}


def file_bytes(app):
    return b"".join(path.read_bytes() for path in app.home.parent.rglob("*") if path.is_file())


def test_erasure_leaves_every_table_as_if_they_had_never_come(app_on_each_database):
    app = app_on_each_database
    client = signed_in(app)
    fill(app, client, KEPT)
    outbox(app).drain()
    before = every_row(app)
    customer = fill(app, client, GONE)
    assert outbox(app).waiting()
    assert GONE in repr(every_row(app))

    assert client.delete(f"/api/customers/{customer}").status_code == 204

    after = every_row(app)
    assert GONE not in repr(after)
    assert {name for name in after if after[name] != before[name]} == {"audit_chains", "audit_records", EXPIRES}
    assert all("None, None, None" in row for row in after["audit_chains"] - before["audit_chains"])
    found = verify(database(app))
    assert (found.intact, found.chains) == (True, 4)
    if database(app).is_sqlite:
        assert KEPT.encode() in file_bytes(app) and GONE.encode() not in file_bytes(app)
    assert [client.request(it, f"/api/customers/{customer}").status_code for it in ("GET", "DELETE")] == [404, 404]


def test_an_export_holds_something_from_every_store_and_nothing_of_anyone_else(app):
    client = signed_in(app)
    customer = fill(app, client, GONE)
    fill(app, client, KEPT)
    reply = client.get(f"/api/customers/{customer}/export")
    dossier = reply.json()
    assert KEPT not in reply.text and all(dossier.values())
    assert [len(it["transactions"]) for it in dossier["households"]] == [0, 1]
    assert dossier["runs"][0]["evidence_paths"]
    assert base64.b64decode(dossier["runs"][0]["files"][0]["base64"]) == GONE.encode()
    assert {it["conversation"].split(":")[0] for it in dossier["conversations"]} == {"retirement", "prepay"}
    replies = [it["reply"] for it in dossier["audit"] if it["kind"] == "reply"]
    assert [it["status"] for it in replies] == ["answered", "select_proposed", "pay_confirmed"]


def test_erasure_reaches_redis_and_neo4j(tmp_path, neo4j):
    with (
        Redis(tmp_path) as server,
        App(home=tmp_path / "home", redis_url=(url := server.new_url()), neo4j_url=neo4j.url) as app,
    ):

        def held():
            outbox(app).drain()
            with redis.Redis.from_url(url) as connected:
                return set(connected.keys()), neo4j.query("MATCH (node) RETURN count(node)")[0][0]

        client = signed_in(app)
        fill(app, client, KEPT)
        before = held()
        customer = fill(app, client, GONE)
        keys, nodes = held()
        assert keys > before[0] and nodes > before[1] > 0
        erasure(app).erase(customer)
        assert held() == before


def test_an_idle_worker_lets_go_of_a_customer_whom_another_process_erased(app):
    def in_memory():
        gc.collect()
        records = (it for it in gc.get_objects() if type(it) in (Loan, Finding))
        return sum("HERONMARK" in repr(it) for it in records)

    customer = fill(app, signed_in(app), "HERONMARK")
    with App(home=app.home) as another_process:
        erasure(another_process).erase(customer)
    assert in_memory()
    caches.sweep(time.monotonic() + caches.KEPT_SECONDS)
    assert not in_memory()


def test_a_store_that_is_down_stops_erasure_while_it_can_still_be_tried_again(app, monkeypatch):
    def down(_):
        raise Unavailable(Text.verbatim("down"))

    client, customer = client_of(app), new_customer(app)
    with monkeypatch.context() as outage:
        outage.setattr(turns(app), "erase", down)
        assert client.delete(f"/api/customers/{customer}").status_code == 503
    assert client.delete(f"/api/customers/{customer}").status_code == 204


def test_someone_known_only_to_the_card_chat_is_exported_and_erased(app):
    reference = f"{GONE}/a+b=="  # a Korean 연계정보 is Base64
    client, path = client_of(app), f"/api/customers/by-external-id/{quote(reference, safe='')}"
    pay(client, reference)
    dossier = client.get(f"{path}/export").json()
    assert (dossier["customer"], len(dossier["prepayments"])) == (None, 1)
    assert client.delete(path).status_code == 204
    assert (client.get(f"{path}/export").status_code, client.delete(path).status_code) == (404, 404)
    assert GONE.encode() not in file_bytes(app) and verify(database(app)).intact


def test_a_stale_copy_inside_a_page_goes_too(app):
    """Moving rows between pages leaves such copies now and then. An unzeroed update makes one for certain."""
    customer = new_customer(app, label=f"{GONE} {'x' * 150}")
    new_customer(app)
    with closing(sqlite3.connect(app.home / "gotgan.db", isolation_level=None)) as raw:
        raw.executescript(f"PRAGMA secure_delete=OFF; CREATE TABLE moved (a); INSERT INTO moved VALUES ('{KEPT}');")
        raw.executescript("INSERT INTO moved SELECT label FROM customers; DELETE FROM moved WHERE rowid > 1;")
    erasure(app).erase(customer)
    assert GONE.encode() not in file_bytes(app)


def test_a_conversation_stays_with_the_caller_who_began_it(app):
    client, customer = signed_in(app), new_customer(app, external_id=GONE)
    card = {"session_id": "s", "message_id": "1", "message": "안녕", "customer_ref": GONE}
    chat = {"workflow_type": "RETIREMENT_SIMULATION", "mode": "CHAT", "customer_id": customer}
    chat |= {"session_id": "s", "message_id": "1", "message": "안녕"}
    callers = [new_key(app, "service", "app"), new_key(app, "service", "app"), new_key(app, "service", "other")]
    for path, body in (("/v1/agent/chat", card), ("/agents/supervisor/run", chat)):
        replies = [client.post(path, json=body, headers=bearer(it)) for it in (*callers, new_token(app, customer))]
        assert [it.status_code for it in replies] == [200, 200, 409, 409]


@pytest.mark.parametrize("naming", [[1], ["--external-id", "crm-1"]])
def test_the_commands_export_and_ask_before_erasing(app, command, naming):
    new_customer(app, external_id="crm-1")
    assert command("customers", "erase", *naming, stdin="n\n").exit_code == 1
    assert json.loads(command("customers", "export", *naming).stdout)["customer"]["external_id"] == "crm-1"
    assert command("customers", "erase", *naming, stdin="y\n").exit_code == 0
    assert command("customers", "export", *naming).exit_code == 2
    assert command("customers", "erase", *naming, "--yes").exit_code == 2
    assert verify(database(app)).records == 2  # nothing was ever shown, and the erasure is on record all the same
    assert command("customers", "erase", "--yes").exit_code == 2


def test_erasure_during_a_burst_of_runs_leaves_nothing_and_breaks_no_request(app_on_each_database):
    app = app_on_each_database
    client, customer = client_of(app), new_customer(app)
    run = {"workflow_type": "FINANCIAL_HEALTH", "customer_id": customer, "force": True}

    def ask(turn):
        if turn != 8:
            return client.post("/agents/supervisor/run", json=run).status_code
        # MySQL may pick the erasure as a deadlock's victim, which is a 503 to try again.
        tries = (client.delete(f"/api/customers/{customer}").status_code for _ in range(5))
        return next(status for status in tries if status != 503)

    with ThreadPoolExecutor(4) as pool:
        statuses = set(pool.map(ask, range(16)))
    assert {200, 204} <= statuses <= {200, 204, 404, 409, 503}
    assert {name for name, rows in every_row(app).items() if rows} == {"audit_chains", "audit_records"}
    assert verify(database(app)).intact
