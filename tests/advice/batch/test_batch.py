import json
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import replace
from datetime import date

import pytest
import sqlalchemy as sa

from gotgan.advice.batch.samples import sample_households
from gotgan.advice.supervisor.model import RunRequest
from gotgan.app import App
from gotgan.app.admin import erasure
from gotgan.app.advice import batch, replays, supervisor, temporal
from gotgan.app.household import households
from gotgan.app.storage import database, evidence, runs
from gotgan.base.errors import GotganError, NotFound, Unavailable
from gotgan.household.checks import contradictions, warnings
from testbed.faults import InjectedFault, count_rows, failing_write, watching
from testbed.households import TROUBLED, household
from testbed.needs import program
from testbed.servers import GOTGAN, Server, environment, free_port, wait_until

DAY, NEXT_DAY = date(2026, 10, 1), date(2026, 10, 2)
NOTHING_KNOWN = dict.fromkeys(("accounts", "properties", "loans", "insurance", "cashflow"))


def add_samples(app, count):
    households(app).create_synthetic(list(sample_households(count, DAY, seed=1)))


def do_all(app, on=DAY, plan=False):
    for shard in batch(app).whole(on, plan=plan)[0].split(7):
        batch(app).work(shard)
    return batch(app).summary(on)


def stored(app):
    return [count_rows(database(app), table) for table in ("batch_results", "analysis_runs", "evidence_graphs")]


def test_samples_are_valid_plausible_and_seeded():
    made = list(sample_households(200, DAY, seed=3))
    assert [problem for it in made for problem in (*contradictions(it), *warnings(it))] == []
    assert made[:3] == list(sample_households(3, DAY, seed=3)) != list(sample_households(3, DAY, seed=4))


def test_the_batch_stores_what_the_api_answers(app_on_each_database):
    app = app_on_each_database
    add_samples(app, 9)
    assert do_all(app).diagnosed == 9
    for summary in runs(app).page().items:
        in_batch = runs(app).get(summary.run_id).result
        by_api = supervisor(app).run(
            RunRequest(workflow_type="FINANCIAL_HEALTH", customer_id=summary.customer_id, on=DAY)
        )
        for part in ("analysis_results", "rule_checks", "evidence_refs", "assumptions", "warnings"):
            assert in_batch[part] == by_api[part]
        assert evidence(app).paths(summary.run_id) == evidence(app).paths(by_api["run_id"])
        assert replays(app).replay(summary.run_id).equal


def test_a_shard_done_again_at_once_or_after_a_fault_changes_nothing(app_on_each_database):
    app = app_on_each_database
    add_samples(app, 10)
    whole, _ = batch(app).whole(DAY, plan=False)
    with failing_write(database(app), holding="evidence_graphs"), pytest.raises(InjectedFault):
        batch(app).work(whole)
    assert stored(app) == [0, 0, 0]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(batch(app).work, [whole] * 3))
    do_all(app)
    assert stored(app) == [10, 10, 10]


def test_a_deadlock_does_not_end_the_batch(app):
    deadlocks = [sa.exc.OperationalError("", None, Exception(1213, "Deadlock found"))]

    def lose_once(statement):
        if deadlocks and "INTO batch_results" in statement:
            raise deadlocks.pop()

    add_samples(app, 2)
    with watching(database(app), lose_once):
        do_all(app)
    assert (deadlocks, stored(app)) == ([], [2, 2, 2])


def test_a_bad_customer_is_set_aside_and_the_summary_names_who_got_worse(app):
    steady, worse, corrupt = (households(app).create(household()).customer_id for _ in range(3))
    empty = households(app).create(household(**NOTHING_KNOWN))
    do_all(app)
    households(app).replace(worse, household(**TROUBLED))
    with database(app).write() as connection:
        connection.exec_driver_sql(f"UPDATE accounts SET kind = 'gold' WHERE customer_id = {corrupt}")

    summary = do_all(app, NEXT_DAY)
    assert (summary.diagnosed, summary.got_worse) == (2, 1)
    # Debt falls from 20 to 5 (no points for DSR, 3 off for the card loan) and insurance from 13 to 0.
    assert [(it.customer_id, it.previous_score, it.score) for it in summary.largest_falls] == [(worse, 95, 67)]
    causes = {it.customer_id: it.error.code for it in summary.first_set_aside}
    assert causes == {corrupt: "bad-input", empty.customer_id: "too-little-data"}
    assert steady not in causes


def test_planning_is_an_option_and_is_done_once_for_those_diagnosed(app):
    households(app).create(household())
    households(app).create(household(**NOTHING_KNOWN))
    assert (do_all(app).planned, do_all(app, plan=True).planned, do_all(app, plan=True).planned) == (0, 1, 1)
    assert len(runs(app).page(kind="ACTION_PLAN").items) == 1


def test_a_batch_that_did_not_reach_everybody_says_so(app):
    add_samples(app, 9)
    whole, _ = batch(app).whole(DAY, plan=False)
    batch(app).work(next(whole.split(7)))
    with pytest.raises(GotganError, match="did not reach 2 customers"):
        batch(app).require_finished(whole)


def test_an_impossible_date_is_refused(command):
    refused = command("batch", "--on", "0026-10-01")
    assert refused.exit_code == 2 and "1900" in refused.stderr


def add_three_shards(app):
    """Five customers in each, from ids 1, 201 and 401."""
    renumber = {
        "sqlite": "UPDATE sqlite_sequence SET seq = {} - 1 WHERE name = 'customers'",
        "mysql": "ALTER TABLE customers AUTO_INCREMENT = {}",
    }
    for first_id in (1, 201, 401):
        execute(app, renumber[database(app).engine.name].format(first_id))
        add_samples(app, 5)


def execute(app, statement):
    with database(app).write() as connection:
        rows = connection.exec_driver_sql(statement)
        return rows.all() if rows.returns_rows else None


def start(app, *arguments, **settings):
    return subprocess.Popen([GOTGAN, *arguments], env=environment(app.home, **settings), stdout=subprocess.PIPE)


def test_a_killed_batch_resumes(app, command):
    add_three_shards(app)
    for_ever = "SELECT COUNT(*) FROM (WITH RECURSIVE n AS (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT * FROM n)"
    execute(app, f"CREATE TRIGGER stall AFTER INSERT ON batch_results WHEN NEW.customer_id = 203 BEGIN {for_ever}; END")
    with start(app, "batch", "--on", str(DAY), "--workers", "1") as killed:
        try:
            wait_until(lambda: stored(app)[0])
        finally:
            killed.kill()
        killed.communicate()  # returns only once the worker, which shares the pipe, has ended too
    assert stored(app) == [5, 5, 5]

    execute(app, "DROP TRIGGER stall")
    assert json.loads(command("batch", "--on", DAY, "--json", "--workers", 1).stdout)["diagnosed"] == 15
    assert stored(app) == [15, 15, 15]


def test_a_temporal_worker_killed_mid_batch_loses_and_doubles_nothing(tmp_path, mysql):
    port = free_port()
    command = [program("temporal"), "server", "start-dev", "--ip", "127.0.0.1", "--port", port, "--headless"]
    settings = {"database_url": mysql.new_database(), "temporal_address": f"127.0.0.1:{port}"}
    with (
        Server(command, port, tmp_path / "temporal.log"),
        App(home=tmp_path, **settings) as app,
        ExitStack() as started,
    ):

        def launch(*arguments):
            process = started.enter_context(start(app, *arguments, **settings))
            started.callback(process.kill)
            return process

        add_three_shards(app)
        with database(app).write() as in_the_way:
            in_the_way.exec_driver_sql("SELECT id FROM customers WHERE id = 203 FOR UPDATE")
            doomed, waiting = launch("worker"), launch("batch", "--on", str(DAY), "--json")
            storing = "SELECT 1 FROM information_schema.processlist WHERE time AND info LIKE 'INSERT INTO analysis%%'"
            wait_until(lambda: execute(app, storing))
            doomed.kill()
            doomed.wait()
        assert stored(app)[0] < 15 and temporal(app).workers() == 1

        survivor = launch("worker")
        assert json.loads(waiting.communicate()[0])["diagnosed"] == 15
        assert stored(app) == [15, 15, 15]
        survivor.send_signal(signal.SIGTERM)
        assert survivor.wait() == 0
        with pytest.raises(Unavailable, match="Namespace misspelt is not found"):
            replace(temporal(app), namespace="misspelt").serve(batch(app).work)


@pytest.mark.parametrize("before", ["diagnosing", "planning"])
def test_a_customer_erased_meanwhile_is_left_out(app_on_each_database, monkeypatch, before):
    app, name = app_on_each_database, {"diagnosing": "_diagnose", "planning": "_planned"}[before]
    add_samples(app, 2)
    go_on = getattr(type(batch(app)), name)

    def erasing_first(*arguments):
        with suppress(NotFound):
            erasure(app).erase(1)
        return go_on(*arguments)

    monkeypatch.setattr(type(batch(app)), name, erasing_first)
    summary = do_all(app, plan=before == "planning")
    assert (summary.diagnosed, summary.set_aside, count_rows(database(app), "batch_results")) == (1, 0, 1)
