import gzip
import json
import os
import stat
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from gotgan.admin.customers.scrubbing import catch_up
from gotgan.app import App
from gotgan.app.admin import directory, erasure, exports
from gotgan.app.storage import database, evidence, outbox, runs
from gotgan.storage.audit.verifier import verify
from gotgan.storage.db.snapshots import scratch_beside
from gotgan.storage.runs.model import NewRun
from testbed.callers import diagnose, new_customer
from testbed.dossiers import GONE, KEPT, TABLES, every_row, fill, signed_in
from testbed.redis import Redis
from testbed.servers import wait_until
from testbed.talk import Talk


def dossier(app, who):
    return json.loads(b"".join(exports(app).of(who))) | {"exported_at": None}


def test_every_table_comes_back_through_mysql_and_sqlite(app, command, mysql, tmp_path):
    customer, url = fill(app, signed_in(app), KEPT), mysql.new_database()
    erasure(app).erase(erased := new_customer(app))
    assert command("backup", tmp_path / "first").exit_code == 0
    assert command("restore", tmp_path / "first", database_url=url).exit_code == 0
    assert "not empty" in command("restore", tmp_path / "first", "--lang", "en", database_url=url).stderr
    assert command("backup", tmp_path / "second", database_url=url).exit_code == 0
    assert command("restore", tmp_path / "second", home=tmp_path / "new").exit_code == 0
    with App(home=tmp_path / "new") as restored, App(home=app.home, database_url=url) as on_mysql:
        assert every_row(restored) == every_row(app) and all(every_row(restored)[name] for name in TABLES)
        assert dossier(restored, customer) == dossier(on_mysql, customer) == dossier(app, customer)
        assert min(new_customer(restored), new_customer(on_mysql)) > erased + 1  # nor one given out since
    assert {stat.S_IMODE((tmp_path / it).stat().st_mode) for it in ("first", "second", "new/gotgan.db")} == {0o600}


def test_a_backup_taken_under_load_holds_all_that_was_acknowledged(app_on_each_database, gotgan, command, tmp_path):
    app, acknowledged, stop = app_on_each_database, [], threading.Event()

    def work():
        while not stop.wait(0.1):
            acknowledged.append(diagnose(app, new_customer(app)))

    with ThreadPoolExecutor(2) as pool:
        working = [pool.submit(work) for _ in range(2)]
        wait_until(lambda: len(acknowledged) >= 5)
        before = list(acknowledged)
        done = gotgan("backup", "live", database_url=app.settings.database_url.get_secret_value())
        stop.set()
    assert (done.returncode, [it.result() for it in working]) == (0, [None, None])
    assert command("restore", tmp_path / "live", home=tmp_path / "new").exit_code == 0
    with App(home=tmp_path / "new") as restored:
        assert [runs(restored).get(it) for it in before] == [runs(app).get(it) for it in before]


@pytest.mark.parametrize("left", ["gotgan.db", "gotgan.db-wal"])
def test_nothing_is_restored_beside_a_database_or_its_log(app, command, tmp_path, left):
    new_customer(app)
    command("backup", file := tmp_path / "backup")
    (home := tmp_path / "used").mkdir()
    (home / left).write_bytes(b"old")
    refused = command("restore", file, home=home)
    assert (refused.exit_code, left in refused.stderr, [it.name for it in home.iterdir()]) == (2, True, [left])


def test_a_damaged_backup_is_refused_and_a_good_one_is_never_overwritten(app, command, tmp_path):
    file = tmp_path / "backup"
    assert command("backup", file).exit_code == 2  # the wrong folder, most likely
    new_customer(app)
    assert [command("backup", it).exit_code for it in (file, file, tmp_path / "no" / "folder")] == [0, 2, 2]
    good = file.read_bytes()
    for bad in (good[:-9], good[:900] + bytes(9) + good[909:], b"", b"text", gzip.compress(b"text")):
        file.write_bytes(bad)
        assert command("restore", file, home=tmp_path / "new").exit_code == 2
        assert list((tmp_path / "new").iterdir()) == []


def test_graphs_and_conversations_on_other_servers_are_in_the_backup(tmp_path, command, neo4j):
    with Redis(tmp_path) as server:
        servers = {"home": tmp_path / "home", "redis_url": server.new_url(), "neo4j_url": neo4j.url}
        with App(**servers) as app:
            customer = fill(app, signed_in(app), KEPT)
            outbox(app).drain()
            held = dossier(app, customer)
        assert command("backup", tmp_path / "backup", **servers).exit_code == 0
        assert held["runs"][0]["evidence_paths"] and len(held["conversations"]) == 2
        for new in {"home": tmp_path / "alone"}, {"home": tmp_path / "beside", "redis_url": server.new_url()}:
            assert command("restore", tmp_path / "backup", **new).exit_code == 0
            with App(**new) as restored:
                assert dossier(restored, customer) == held


def test_nothing_on_other_servers_attaches_to_an_id_given_out_again(tmp_path, neo4j):
    """As after loading a MySQL dump, which `restore` has no part in."""
    with Redis(tmp_path) as server:
        servers = {"redis_url": server.new_url(), "neo4j_url": neo4j.url}
        with App(home=tmp_path / "lost", **servers) as lost:
            customer = new_customer(lost)
            first, second = diagnose(lost, customer), diagnose(lost, customer)
            (theirs := Talk(lost, customer))(f"안녕 {GONE}", message_id="1")
            lost_paths = evidence(lost).paths(second)
        with App(home=tmp_path / "restored", **servers) as app:
            talk = Talk(app)
            with database(app).write() as connection:
                runs(app).record(connection, [(NewRun("WITH_NO_GRAPH", {}, "t"), {})] * (second - 1))
            assert (talk.customer_id, diagnose(app, customer)) == (customer, second)
            assert (dossier(app, customer)["conversations"], evidence(app).paths(first)) == ([], None)
            assert lost_paths and evidence(app).paths(second) not in (None, lost_paths)
            assert talk("고마워", session_id=theirs.session_id, message_id="1")["chat"]


@pytest.mark.usefixtures("real_migrations")
def test_sqlite_is_copied_before_it_is_migrated_until_somebody_is_erased(app, command, tmp_path):
    released = Path(__file__).parents[2] / "storage/db/released/c1b2b84.db.gz"
    app.home.mkdir(exist_ok=True)
    (app.home / "gotgan.db").write_bytes(gzip.decompress(released.read_bytes()))
    customers = directory(app).page().items
    [copy] = app.home.glob("gotgan.db.before-*.gz")
    assert b"result_parts" not in gzip.decompress(copy.read_bytes())
    restored = json.loads(command("restore", copy, "--json", home=tmp_path / "new").stdout)
    assert (restored["customers"], restored["verification"]["intact"]) == (len(customers), True)
    erasure(app).erase(customers[0].customer_id)
    assert not copy.exists() and verify(database(app)).intact


def test_a_copy_that_was_killed_midway_is_cleared_away(app):
    new_customer(app)
    with scratch_beside(app.home / "a") as abandoned, scratch_beside(app.home / "b") as in_use:
        os.utime(abandoned.parent, (0, 0))
        catch_up(database(app))
        assert (abandoned.exists(), in_use.exists()) == (False, True)
