"""A customer is given something in every store, marked with a word of their own. Erasure must leave no mark."""

import base64
import gc
import itertools
import json
import random
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date, timedelta
from unittest import mock
from urllib.parse import quote

import pytest
import redis

from gotgan.admin.customers import scrubbing
from gotgan.app import App
from gotgan.app.admin import erasure, exports
from gotgan.app.storage import database, outbox, turn_store, turns
from gotgan.base.errors import Unavailable
from gotgan.base.messages import Text
from gotgan.household import caches
from gotgan.household.model import Loan
from gotgan.storage.audit.verifier import verify
from gotgan.storage.db import utc_now
from gotgan.storage.evidence.finding import Finding
from testbed.callers import bearer, client_of, new_customer, new_key, new_token
from testbed.dossiers import GONE, KEPT, TABLES, every_row, file_bytes, fill, pay, signed_in
from testbed.faults import recording
from testbed.prepay import Caller
from testbed.redis import Redis

EXPIRES = "prepay_sessions"  # a digest of the session id, kept as long as an idle conversation


def test_erasure_leaves_every_table_as_if_they_had_never_come(app_on_each_database):
    app = app_on_each_database
    client = signed_in(app)
    fill(app, client, KEPT)
    outbox(app).drain()
    before = every_row(app)
    customer = fill(app, client, GONE)
    assert outbox(app).waiting()
    assert {name for name, rows in every_row(app).items() if rows - before[name]} == before.keys() == TABLES.keys()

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
    assert {part for part, _ in TABLES.values()} == dossier.keys() - {"exported_at"}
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


@pytest.mark.parametrize("store", ["sql", "redis"])
def test_a_card_chat_that_names_nobody_is_exported_and_erased_by_its_key(tmp_path, store):
    with Redis(tmp_path) as server, App(home=tmp_path, redis_url=server.new_url() if store == "redis" else None) as app:
        for caller in Caller(app, session_id="gone"), Caller(app, session_id="kept"):
            caller.say("치과"), caller.say("네")
        client, path = client_of(app), "/api/customers/by-external-id/prepay:{}"
        assert client.delete(path.format("gone")).status_code == 204
        assert client.get(path.format("gone/export")).status_code == 404
        assert "gone" not in repr(every_row(app)) and turn_store(app).look("prepay:gone", "m0") is None
        kept = client.get(path.format("kept/export")).json()
        assert [len(kept[it]) for it in ("conversations", "prepayments", "audit")] == [1, 1, 2]


def test_an_export_holds_what_was_said_before_being_named_but_not_an_earlier_user_of_the_session_id(app, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr("gotgan.storage.audit.store.utc_now", lambda: utc_now() - timedelta(days=2))
        Caller(app).say("마트")
    turns(app).erase("prepay:s")  # as falling idle does
    caller = Caller(app)
    caller.say("치과"), caller.say("고마워", customer_ref="c1")
    records = json.loads(b"".join(exports(app).of("c1")))["audit"]
    assert [it["reply"]["request"] for it in records] == ["치과", "고마워"]


@pytest.mark.parametrize("names_them", [True, False])
def test_nothing_is_written_for_somebody_erased_at_any_point_of_their_card_turn(app_on_each_database, names_them):
    """The erasure comes before each of the turn's transactions in turn, until the turn has no more."""
    app, write = app_on_each_database, database(app_on_each_database).write
    for nth in range(100):
        caller, count, erased = Caller(app, session_id=f"s{nth}"), itertools.count(), []
        caller.say("치과", customer_ref=GONE)

        def erasing_first(nth=nth, count=count, erased=erased, **options):
            if next(count) == nth:
                erased.append(erasure(app).erase(GONE))
            return write(**options)

        with mock.patch.object(database(app), "write", erasing_first):
            caller.say("네", **{"customer_ref": GONE} if names_them else {})
        if not erased:
            break
        held = {name for name, rows in every_row(app).items() if rows}
        assert held <= {"audit_chains", "audit_records", EXPIRES} and "ref:" not in repr(every_row(app)), nth
    assert nth >= 4 and verify(database(app)).intact


def test_erasure_from_a_large_file_leaves_no_byte_and_disturbs_no_other_writer(app, monkeypatch):
    """Pages are cleaned in place while another connection keeps splitting and merging them."""
    monkeypatch.setattr(scrubbing, "READ_AT_ONCE_UP_TO_BYTES", 0)
    customer, chance, stop = new_customer(app, label=GONE), random.Random(0), threading.Event()
    with closing(sqlite3.connect(app.home / "gotgan.db", isolation_level=None)) as raw:
        raw.executescript("PRAGMA secure_delete=OFF; CREATE TABLE moved (id INTEGER PRIMARY KEY, text)")
        raw.execute("BEGIN")
        raw.executemany("INSERT INTO moved VALUES (?, ?)", [(n, GONE * 30 if n % 3 else "x") for n in range(3000)])
        raw.executescript("DELETE FROM moved WHERE text <> 'x' AND id % 9 = 1; PRAGMA secure_delete=ON")
        raw.execute("DELETE FROM moved WHERE text <> 'x'")
        kept = dict(raw.execute("SELECT * FROM moved"))

    def churn():
        while not stop.wait(0.002):
            key = chance.randrange(3000)
            kept[key] = "y" * chance.randrange(900)
            with database(app).write() as connection:
                connection.exec_driver_sql("REPLACE INTO moved VALUES (?, ?)", (key, kept[key]))

    with ThreadPoolExecutor(1) as pool, recording(database(app)) as statements:
        churning = pool.submit(churn)
        try:
            erasure(app).erase(customer)
            assert GONE.encode() in file_bytes(app)
            scrubbing.catch_up(database(app))
        finally:
            stop.set()
        churning.result()
    scrubbing.catch_up(database(app))  # does nothing, unless the writer kept it from finishing
    assert GONE.encode() not in file_bytes(app) and not any("VACUUM" in it for it in statements)
    with closing(sqlite3.connect(app.home / "gotgan.db")) as raw:
        assert raw.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert dict(raw.execute("SELECT * FROM moved")) == kept


def test_an_export_never_holds_more_than_a_small_part_of_the_transactions(app):
    days = (date(2020, 1, 1) + timedelta(days=row // 5) for row in range(10_000))
    lines = "".join(f"{day} 10:00:0{row % 5},상회 {row % 50},{row + 1},0\n" for row, day in enumerate(days))
    statement = f"거래일시,적요,출금액,입금액\n{lines}".encode()
    customer = client_of(app).post("/api/imports", files={"files": ("은행.csv", statement)}).json()["customer_id"]
    pieces = list(exports(app).of(customer))
    [version] = json.loads(b"".join(pieces))["households"]
    assert len(version["transactions"]) == 10_000 and max(map(len, pieces)) < sum(map(len, pieces)) / 10
