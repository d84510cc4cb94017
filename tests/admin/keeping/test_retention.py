from datetime import timedelta

import pytest

from gotgan.advice.batch.model import Shard
from gotgan.app import App, background
from gotgan.app.admin import erasure, retention
from gotgan.app.advice import batch
from gotgan.app.storage import database, evidence, outbox, runs
from gotgan.base.errors import NotFound
from gotgan.storage.audit.anchors import current_anchors
from gotgan.storage.audit.verifier import verify
from gotgan.storage.db import utc_now
from testbed.callers import diagnose, new_customer
from testbed.dossiers import KEPT, TABLES, every_row, fill, signed_in
from testbed.faults import InjectedFault, count_rows, failing_write
from testbed.prepay import Caller
from testbed.servers import wait_until
from testbed.talk import Talk

_CLOCKS = ("storage.runs.store", "storage.runs.parts", "storage.audit.store", "admin.keeping.retention")


@pytest.fixture
def days_later(monkeypatch):
    def move(days):
        for module in _CLOCKS:
            monkeypatch.setattr(f"gotgan.{module}.utc_now", lambda: utc_now() + timedelta(days=days))

    return move


def stored_bytes(app):
    """Of the values alone, which `benchmarks.keeping` measures in whole pages."""
    with database(app).read() as connection:
        rows = (row for name in TABLES for row in connection.exec_driver_sql(f"SELECT * FROM {name}"))
        return sum(len(it if isinstance(it, bytes) else str(it).encode()) for row in rows for it in row)


def test_a_what_if_and_an_unchanged_customer_store_little(app):
    (talk := Talk(app))("생활비를 250만원으로 하면?")
    batch(app).work(Shard("2026-10-01", False, 1, 1))
    outbox(app).drain()
    before = stored_bytes(app)
    talk("생활비를 260만원으로 하면?")
    outbox(app).drain()
    asked = stored_bytes(app)
    batch(app).work(Shard("2026-10-02", False, 1, 1))
    assert (asked - before < 25_000, 0 < stored_bytes(app) - asked < 5_000) == (True, True)


def test_each_table_expires_or_is_kept_as_stated_and_the_chains_survive(app_on_each_database, days_later):
    app, client = app_on_each_database, signed_in(app_on_each_database)
    customer = fill(app, client, KEPT)
    plan, before = client.get(f"/api/customers/{customer}/plan").json(), every_row(app)
    anchors = list(current_anchors(database(app)))
    retention(app).expire(1)
    assert every_row(app) == before

    days_later(6 * 366)
    retention(app).expire(365)
    after = every_row(app)
    assert {name: "expires" if len(after[name]) < len(before[name]) else "kept" for name in after} == {
        name: fate for name, (_, fate) in TABLES.items()
    }
    assert (len(after["analysis_runs"]), after["audit_replies"]) == (1, set())
    assert client.get(f"/api/customers/{customer}/plan").json() == plan
    assert verify(database(app), anchors=anchors).intact
    assert client.get(f"/api/customers/{customer}/export").json()["customer"]
    erasure(app).erase(customer)
    assert verify(database(app), anchors=anchors).intact


def test_a_run_is_kept_whole_while_it_is_young_or_a_young_reply_rests_on_it(app, days_later):
    talk = Talk(app)
    old, reused = diagnose(app, talk.customer_id), talk("65세에 은퇴하면?")["run_id"]
    days_later(100)
    young = diagnose(app, talk.customer_id)
    assert Talk(app, talk.customer_id)("65세에 은퇴하면?")["run_id"] == reused
    outbox(app).drain()
    kept = [(runs(app).get(it), evidence(app).paths(it)) for it in (reused, young)]
    retention(app).expire(30)
    assert [(runs(app).get(it), evidence(app).paths(it)) for it in (reused, young)] == kept
    with pytest.raises(NotFound):
        runs(app).get(old)
    assert (count_rows(database(app), "audit_replies"), verify(database(app)).intact) == (1, True)


def test_a_payment_outlives_its_words_and_then_its_customers_name_goes_too(app, days_later):
    caller = Caller(app, customer_ref=KEPT)
    caller.say("치과"), caller.say("네")
    Caller(app, session_id="unnamed").say("치과")
    days_later(400)
    retention(app).expire(30)
    assert [count_rows(database(app), it) for it in ("audit_replies", "prepay_confirmations")] == [0, 1]
    assert "unnamed" not in repr(every_row(app)["audit_chains"]) and verify(database(app)).intact
    days_later(6 * 366)
    retention(app).expire(30)
    assert KEPT not in repr(every_row(app)["audit_chains"]) and verify(database(app)).intact


def test_the_chains_verify_wherever_expiry_is_cut_short(app, days_later):
    for nth in range(100):
        days_later(100 * nth)
        diagnose(app, new_customer(app))
        days_later(100 * nth + 50)
        try:
            with failing_write(database(app), nth):
                retention(app).expire(30)
            break
        except InjectedFault:
            assert verify(database(app)).intact
        retention(app).expire(30)
    assert nth > 4 and count_rows(database(app), "analysis_runs") == count_rows(database(app), "result_parts") == 0


def test_a_deletion_cannot_be_passed_off_as_an_expiry(app):
    diagnose(app, new_customer(app))
    with database(app).write() as connection:
        connection.exec_driver_sql("DELETE FROM analysis_runs")
        connection.exec_driver_sql("UPDATE audit_chains SET expired_through = length")
    assert [it.cause for it in verify(database(app)).faults] == ["false_expiry"]


def test_expiry_reaches_neo4j(tmp_path, neo4j, days_later):
    with App(home=tmp_path, neo4j_url=neo4j.url) as app:
        diagnose(app, new_customer(app))
        outbox(app).drain()
        assert neo4j.query("MATCH (node) RETURN count(node)")[0][0]
        days_later(31)
        retention(app).expire(30)
        assert not neo4j.query("MATCH (node) RETURN count(node)")[0][0]


def test_nothing_is_deleted_until_a_period_is_set(app, command, days_later, monkeypatch):
    monkeypatch.setattr(background, "_warm_up", lambda _: None)
    diagnose(app, new_customer(app))
    days_later(31)
    assert command("retention", "--yes").exit_code == 2
    assert "runs: 1" in command("retention", "--days", 30, "--lang", "en", stdin="n\n").stdout
    assert count_rows(database(app), "analysis_runs") == 1
    with background.serving(App(home=app.home, retention_days=30)):
        wait_until(lambda: not count_rows(database(app), "analysis_runs"))
