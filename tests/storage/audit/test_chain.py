import hashlib
import hmac
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa

from gotgan.app.admin import erasure
from gotgan.app.storage import database, runs
from gotgan.storage.audit import verifier
from gotgan.storage.audit.anchors import current_anchors
from gotgan.storage.audit.store import trail
from gotgan.storage.audit.verifier import verify
from gotgan.storage.audit.witness import reply_witness
from gotgan.storage.runs.model import NewRun
from gotgan.storage.turns import Outcome, Turn
from testbed.callers import client_of, diagnose, new_customer
from testbed.faults import alter_results


def record_runs(app, *customers):
    done = [(NewRun("TEST", {"on": "2026-09-30"}, "trace", it, 1), {"score": 71, "말": 0.1}) for it in customers]
    with database(app).write() as connection:
        return runs(app).record(connection, done)


def say(app, customer, words="자금은 충분합니다"):
    reply = json.dumps({"run_id": 1, "status": "COMPLETED", "chat": {"status": "answered", "reply": words}})
    reply_witness(database(app))(customer, Turn("retirement", "s", "m", "question"), Outcome(reply.encode()))


def tamper(app, *statements):
    with database(app).write() as connection:
        for statement in statements:
            connection.execute(sa.text(statement))


def causes(found):
    return [(fault.cause.value, fault.position or fault.run_id) for fault in found.faults]


@pytest.fixture
def chained(app_on_each_database):
    """Customer 1's chain holds run 1, a reply, run 2 and run 3; customer 2's holds run 4."""
    app = app_on_each_database
    first, second = new_customer(app), new_customer(app)
    record_runs(app, first)
    say(app, first)
    record_runs(app, first, first, second)
    return app


CUT_LAST = "DELETE FROM audit_records WHERE chain_id = 1 AND position = 4"
REWIND = (
    "UPDATE audit_chains SET length = 3, head = (SELECT hash FROM audit_records WHERE run_id = 2) WHERE chain_id = 1"
)
TAMPERING = {
    "result": (
        ["UPDATE analysis_runs SET result = REPLACE(result, '71', '91') WHERE run_id = 2"],
        [("content_altered", 3)],
    ),
    "input": (["UPDATE analysis_runs SET input = '{}' WHERE run_id = 1"], [("content_altered", 1)]),
    "version": (["UPDATE analysis_runs SET household_version = 2 WHERE run_id = 1"], [("content_altered", 1)]),
    "owner": (
        ["UPDATE analysis_runs SET customer_id = 2 WHERE run_id = 3"],
        [("content_altered", 4), ("run_unrecorded", 3)],
    ),
    "run gone": (["DELETE FROM analysis_runs WHERE run_id = 2"], [("content_missing", 3)]),
    "reply": (["UPDATE audit_replies SET content = REPLACE(content, '충분', '부족')"], [("content_altered", 2)]),
    "reply gone": (["DELETE FROM audit_replies"], [("content_missing", 2)]),
    "backdated": (["UPDATE audit_records SET at = '2020-01-01 00:00:00' WHERE run_id = 2"], [("record_altered", 3)]),
    "digest": (["UPDATE audit_records SET digest = '가' WHERE run_id = 2"], [("record_altered", 3)]),
    "middle gone": (["DELETE FROM audit_records WHERE position = 2"], [("record_missing", 2)]),
    "cut": ([CUT_LAST], [("truncated", 4), ("run_unrecorded", 3)]),
    "cut and rewound": ([CUT_LAST, REWIND], [("run_unrecorded", 3)]),
    "head": ([REWIND], [("head_altered", None)]),
    "chain gone": (
        ["DELETE FROM audit_records WHERE run_id = 4", "DELETE FROM audit_chains WHERE customer_id = 2"],
        [("run_unrecorded", 4)],
    ),
    "salt hidden": (
        ["UPDATE audit_chains SET salt = NULL WHERE customer_id = 2"],
        [("false_erasure", 1), ("false_erasure", None), ("run_unrecorded", 4)],
    ),
}


def test_each_kind_of_tampering_is_found_and_placed(chained, monkeypatch):
    monkeypatch.setattr(verifier, "_IDS_AT_ONCE", 3)
    clean = verify(database(chained))
    assert (clean.intact, clean.chains, clean.records) == (True, 2, 5)
    names = ("analysis_runs", "audit_chains", "audit_records", "audit_replies")
    tamper(chained, *(f"CREATE TABLE kept_{name} AS SELECT * FROM {name}" for name in names))
    found = {}
    for name, (statements, _) in TAMPERING.items():
        tamper(chained, *statements)
        found[name] = causes(verify(database(chained)))
        tamper(chained, *(f"DELETE FROM {name}" for name in reversed(names)))
        tamper(chained, *(f"INSERT INTO {name} SELECT * FROM kept_{name}" for name in names))
    assert found == {name: expected for name, (_, expected) in TAMPERING.items()}


def test_only_an_anchor_exposes_a_thorough_rewrite_and_it_allows_growth_and_erasure(chained):
    anchors = list(current_anchors(database(chained)))
    record_runs(chained, 2)
    erasure(chained).erase(2)
    assert verify(database(chained), anchors=anchors).intact
    tamper(chained, CUT_LAST, REWIND, "DELETE FROM analysis_runs WHERE run_id = 3")
    assert verify(database(chained)).intact
    assert causes(verify(database(chained), anchors=anchors)) == [("anchor_broken", 4)]


def test_an_auditor_can_recompute_a_link_from_the_documented_formula(app):
    say(app, "card-7")
    with database(app).read() as connection:
        salt, content = connection.execute(sa.text("SELECT salt, content FROM audit_chains, audit_replies")).one()
        [record] = trail(connection, ["card-7"])
    digest = hmac.new(f"{salt}ref:card-7".encode(), content.encode(), "sha256").hexdigest()
    fields = f"{'0' * 64} 1 1 reply None {record.at:%Y-%m-%d %H:%M:%S.%f} {digest}"
    assert record.hash == hashlib.sha256(fields.encode()).hexdigest()
    assert record.reply["reply"] == "자금은 충분합니다"


def test_racing_writers_keep_every_chain_whole(app_on_each_database, monkeypatch):
    app = app_on_each_database
    monkeypatch.setattr(verifier, "_CHAINS_AT_ONCE", 2)
    ids = [new_customer(app) for _ in range(5)]

    def write(turn):
        record_runs(app, *(ids if turn % 2 else ids[::-1]))
        say(app, ids[turn % 5])
        say(app, "card")
        return verify(database(app)).faults if turn % 8 == 0 else []

    with ThreadPoolExecutor(8) as pool:
        assert not any(pool.map(write, range(24)))
    found = verify(database(app))
    assert (found.intact, found.chains, found.records) == (True, 6, 24 * 7)


def test_a_result_that_is_rolled_back_leaves_no_record(app):
    customer = new_customer(app)
    with pytest.raises(ZeroDivisionError), database(app).write() as connection:
        runs(app).record(connection, [(NewRun("TEST", {}, "trace", customer, 1), {})])
        raise ZeroDivisionError
    assert verify(database(app)).chains == 0


def test_a_list_costs_the_same_few_statements_as_two(app):
    ids, statements = [new_customer(app) for _ in range(20)], []
    sa.event.listen(database(app).engine, "before_cursor_execute", lambda *call: statements.append(call[2]))
    record_runs(app, *ids)
    assert sum("audit_" in it for it in statements) == 4


def test_the_command_and_the_route_show_an_altered_diagnosis(app, command, tmp_path):
    assert "no records to verify" in command("audit", "verify", "--lang", "en").stdout
    run_id = diagnose(app, customer := new_customer(app, external_id="crm-1"))
    (anchor := tmp_path / "anchor.txt").write_text(command("audit", "anchor").stdout)
    assert command("audit", "verify", "--against", anchor).exit_code == 0
    for naming in ([customer], ["--external-id", "crm-1"]):
        assert json.loads(command("audit", "show", *naming).stdout)["records"][0]["run_id"] == run_id
    alter_results(database(app), "COMPLETED", "PARTIAL")
    failed = command("audit", "verify", "--customer", customer, "--lang", "en")
    assert failed.exit_code == 1
    assert f"chain 1, record 1, run {run_id}: the stored content is not what was shown" in failed.stdout
    assert client_of(app).get(f"/api/customers/{customer}/audit").json()["verification"]["intact"] is False
    anchor.write_bytes(b"\n\xff\xfe")
    refused = command("audit", "verify", "--against", anchor, "--lang", "en")
    assert refused.exit_code == 2 and "anchor.txt: line 2" in refused.stderr
    anchor.write_text("")
    assert command("audit", "verify", "--against", anchor).exit_code == 2
