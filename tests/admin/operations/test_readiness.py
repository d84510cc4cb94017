import json
import re
import shutil
import threading
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import anyio
import redis
import sqlalchemy as sa
from fastapi.testclient import TestClient

from gotgan.admin.operations.checks import Probe, Prober, State
from gotgan.app import App
from gotgan.app.admin import readiness
from gotgan.app.settings import setting_names
from gotgan.app.storage import database, outbox
from gotgan.base.errors import Unavailable
from gotgan.base.messages import Text
from gotgan.interfaces.api.server import create_api
from gotgan.retirement.engine import kernel
from gotgan.storage.runs.outbox import MAX_ATTEMPTS, enqueue
from gotgan.storage.runs.tables import outbox as outbox_rows
from testbed.callers import bearer, client_of, diagnose, new_customer, new_key
from testbed.faults import watching
from testbed.model import Raw, ScriptedModel, Status
from testbed.redis import Redis

ROOT = Path(__file__).parents[3]


def states(report):
    return {check["name"]: check["state"] for check in report["checks"]}


def test_a_fresh_install_is_ready(app):
    reply = client_of(app).get("/ready")
    assert (reply.status_code, reply.json()["status"]) == (200, "ok")
    assert set(states(reply.json())) == {"database", "conversations", "evidence", "statutes", "model", "outbox"}


def test_readiness_reports_redis_evicting_down_and_up_and_keeps_the_rest_in_service(app, monkeypatch, command):
    with Redis(app.home) as server, App(home=app.home, redis_url=(url := server.new_url())) as served:
        monkeypatch.setattr(readiness(served), "_fresh_seconds", 0)
        monkeypatch.setattr(readiness(served), "_patience_seconds", 60)
        client = client_of(served)
        with redis.Redis.from_url(url) as connected:
            connected.config_set("maxmemory", "1gb", "maxmemory-policy", "volatile-lru")
        assert "set maxmemory-policy to noeviction" in client.get("/ready?lang=en").text
        server.kill()
        without = client.get("/ready")
        assert (without.status_code, states(without.json())["conversations"]) == (200, "degraded")
        assert 'gotgan_dependency_ok{dependency="conversations"} 0.0' in client.get("/metrics").text
        examined = command("doctor", redis_url=url)
        assert examined.exit_code == 1 and "Connection refused" in examined.stdout
        server.start()
        assert client.get("/ready").json()["status"] == "ok"


def test_metrics_report_a_database_outage_to_a_monitor_and_no_other_key_gets_in(app):
    def lost(_):
        raise sa.exc.OperationalError("", None, OSError())

    client, keys = client_of(app), [bearer(new_key(app, role)) for role in ("monitor", "admin")]
    assert [client.get("/api/customers", headers=it).status_code for it in keys] == [403, 200]
    with watching(database(app), lost):
        monitor, admin = (client.get("/metrics", headers=it) for it in keys)
    assert 'gotgan_dependency_ok{dependency="database"} 0.0' in monitor.text and admin.status_code == 503


def test_the_probes_answer_while_every_request_thread_is_taken(app):
    async def take_every_thread():
        await anyio.to_thread.current_default_thread_limiter().acquire_on_behalf_of("a stuck request")
        anyio.to_thread.current_default_thread_limiter().total_tokens = 1

    key = bearer(new_key(app, "admin"))
    with TestClient(create_api(app, background=nullcontext), base_url="http://bank.example") as client:
        assert client.get("/api/customers", headers=key).status_code == 200
        client.portal.call(take_every_thread)
        assert [client.get(path).status_code for path in ("/health", "/ready")] == [200, 200]


def test_an_unreachable_database_is_an_outage_and_never_an_open_door(tmp_path):
    with App(home=tmp_path, database_url=f"sqlite:///{tmp_path}/unmounted/gotgan.db") as app:
        client = client_of(app)
        assert client.get("/health").status_code == 200
        assert states(client.get("/ready").json())["database"] == "down"
        assert client.post("/api/privacy/mask", json={"text": "x"}).json()["type"] == "urn:gotgan:unavailable"
        (tmp_path / "unmounted").mkdir()
        assert client.get("/api/customers").status_code == 200


def test_a_probe_that_hangs_or_fails_costs_only_its_own_line():
    release, looks = threading.Event(), []

    def fails():
        raise Unavailable(Text.verbatim("refused"))

    probes = [
        Probe("model", lambda: looks.append(1) or release.wait(), State.DEGRADED),
        Probe("statutes", fails, State.DEGRADED),
        Probe("database", lambda: (State.OK, Text.verbatim("sqlite")), State.DOWN),
    ]
    prober = Prober(probes, patience_seconds=0.5, fresh_seconds=0)
    prober.report()
    report = prober.report()
    release.set()
    assert report.status is State.DEGRADED and len(looks) == 1
    assert [check.detail.en for check in report.checks] == ["did not answer in time", "refused", "sqlite"]


def test_doctor_names_bad_and_misspelt_settings(command):
    assert command("doctor").exit_code == 0
    misspelt = command("doctor", "--lang", "en", llm_ulr="x")
    assert misspelt.exit_code == 0 and "did you mean GOTGAN_LLM_URL" in misspelt.stdout
    bad = command("doctor", run_lease_seconds="soon", llm_concurrency=0)
    assert bad.exit_code == 1 and "GOTGAN_RUN_LEASE_SECONDS" in bad.stdout and "GOTGAN_LLM_CONCURRENCY" in bad.stdout


def test_doctor_finds_what_would_stop_a_start(app, command):
    assert states(json.loads(command("doctor", "--json", environment="production").stdout))["access"] == "down"
    (app.home / "file").touch()
    assert states(json.loads(command("doctor", "--json", home=app.home / "file").stdout))["home"] == "down"


def test_a_dead_letter_is_listed_and_can_be_tried_again(app, command):
    run_id = diagnose(app, new_customer(app))
    with database(app).write() as connection:
        enqueue(connection, "evidence_graph", {run_id: {"rule_checks": "garbled"}})
        connection.execute(outbox_rows.update(), {"attempts": MAX_ATTEMPTS - 1})
    outbox(app).drain()
    assert f"run {run_id}  evidence_graph  after 6 attempts" in command("outbox", "list", "--lang", "en").stdout
    assert states(client_of(app).get("/ready").json())["outbox"] == "degraded"
    with database(app).write() as connection:
        mended = {"customer_id": 1, "rule_checks": [], "evidence_refs": [], "relations": []}
        connection.execute(outbox_rows.update(), {"payload": mended})
    assert "finished: 1" in command("outbox", "retry", "--lang", "en").stdout
    assert json.loads(command("outbox", "list", "--json").stdout) == {"waiting": 0, "dead_letters": []}


def test_the_table_of_settings_is_complete():
    page = (ROOT / "docs/operations.md").read_text()
    assert set(re.findall(r"^\| `(GOTGAN_\w+)` \|", page, re.M)) == setting_names()


def test_the_container_files_use_only_real_settings():
    used = set(re.findall(r"GOTGAN_\w+", (ROOT / "compose.yaml").read_text() + (ROOT / "Dockerfile").read_text()))
    assert used and used <= setting_names()


def test_a_full_disk_is_an_outage_until_there_is_room_again(app, monkeypatch):
    def limit(connection, *_):
        connection.execute(f"PRAGMA max_page_count = {pages}")

    client, pages = client_of(app), 1  # SQLite takes that to mean no growth
    monkeypatch.setattr(readiness(app), "_fresh_seconds", 0)
    monkeypatch.setattr(readiness(app), "_patience_seconds", 60)
    customer = new_customer(app)
    sa.event.listen(database(app).engine, "checkout", limit)
    run = {"workflow_type": "FINANCIAL_HEALTH", "customer_id": customer}
    assert [client.post("/agents/supervisor/run", json=run).status_code, client.get("/ready").status_code] == [503, 503]
    pages = 10**6
    assert client.get("/ready").status_code == 200
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=4096))  # before any write has failed
    assert client.get("/ready").status_code == 503


def test_doctor_finds_a_damaged_page_that_no_request_has_met(app, command):
    diagnose(app, new_customer(app))
    with database(app).read() as connection:
        page = connection.exec_driver_sql("SELECT rootpage FROM sqlite_master WHERE name = 'audit_records'").scalar()
    database(app).close()
    with (app.home / "gotgan.db").open("rb+") as file:
        file.seek((page - 1) * 4096)
        file.write(bytes(4096))
    examined = command("doctor", "--json")
    assert (examined.exit_code, states(json.loads(examined.stdout))["integrity"]) == (1, "down")
    assert command("backup", app.home / "backup").exit_code == 1


def test_doctor_names_a_model_that_the_server_lacks_and_takes_an_alias(command):
    with ScriptedModel() as server:
        server.script("plain", Status(404), Raw("Hi"))
        lacking, alias = (command("doctor", "--lang", "en", llm_url=server.url, llm_model=it).stdout for it in "ab")
    assert ("no such model" in lacking, "no such model" in alias) == (True, False)


def test_doctor_removes_a_damaged_engine_cache_and_no_other(command, monkeypatch, tmp_path):
    kernel.load(kernel.EXACT)
    folder = shutil.copytree(kernel.cache_folder(None), tmp_path / "cache")
    monkeypatch.setattr(kernel, "cache_folder", lambda _: folder)
    assert states(json.loads(command("doctor", "--json").stdout))["kernel"] == "ok"
    with next(folder.glob("*.o")).open("rb+") as file:
        file.write(b"damage")
    assert (states(json.loads(command("doctor", "--json").stdout))["kernel"], folder.exists()) == ("degraded", False)
