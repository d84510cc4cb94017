import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
import sqlalchemy as sa

from gotgan.app.storage import artifacts, database, runs
from gotgan.base.errors import NotFound
from gotgan.storage.db import utc_now
from gotgan.storage.runs import store
from gotgan.storage.runs.artifacts import Artifact
from gotgan.storage.runs.leases import Heartbeat
from gotgan.storage.runs.model import NewRun, Run, RunStatus, engine_version
from gotgan.storage.runs.replay import compare
from gotgan.storage.runs.service import LeaseLost, Runs
from testbed.faults import InjectedFault, count_rows, failing_write
from testbed.servers import wait_until

KEYED = NewRun("TEST", {"x": 1}, "trace", key="k")


@pytest.fixture
def app(app_on_each_database):
    return app_on_each_database


def complete(service, new=KEYED, status=RunStatus.COMPLETED, **options):
    with service.start_or_reuse(new, **options) as run:
        if not isinstance(run, Run):
            service.finish(run, status, {"answer": 0.1 + 0.2})
    return run.run_id


def expire(app, run_id):
    with database(app).write() as connection:
        store.update_running(connection, run_id, lease_until=utc_now() - timedelta(seconds=1))


def test_a_run_is_visible_as_running_before_any_work(app):
    with runs(app).start(KEYED) as run:
        assert runs(app).get(run.run_id).status is RunStatus.RUNNING
        runs(app).finish(run, RunStatus.COMPLETED, {"answer": 0.1 + 0.2})
    assert runs(app).get(run.run_id).result == {"answer": 0.30000000000000004}


def test_a_failure_is_committed_without_its_message(app):
    with pytest.raises(ValueError, match="김가상"), runs(app).start(KEYED) as run:
        raise ValueError("김가상")
    stored = runs(app).get(run.run_id)
    assert (stored.status, stored.error.message.en) == (RunStatus.FAILED, "An internal error (ValueError) occurred.")


def test_the_result_and_its_follow_up_commit_together_or_not_at_all(app):
    with failing_write(database(app), holding="outbox"), pytest.raises(InjectedFault), runs(app).start(KEYED) as run:
        runs(app).finish(run, RunStatus.COMPLETED, {"answer": 1}, follow_up={"topic": {}})
    stored = runs(app).get(run.run_id)
    assert (stored.status, stored.result, count_rows(database(app), "outbox")) == (RunStatus.FAILED, None, 0)


def test_only_a_completed_run_is_reused_and_force_replaces_it(app):
    service = runs(app)
    partial, first = complete(service, status=RunStatus.PARTIAL), complete(service)
    again, forced, after = complete(service), complete(service, force=True), complete(service)
    assert partial < first == again < forced == after


def test_racing_duplicates_do_the_work_once_and_share_it(app):
    worked, together = [], threading.Barrier(6)

    def attempt(_):
        together.wait()
        with runs(app).start_or_reuse(KEYED) as run:
            if not isinstance(run, Run):
                worked.append(time.sleep(0.05))
                runs(app).finish(run, RunStatus.COMPLETED, {})
            return run.run_id

    runs(app).page()
    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(attempt, range(6)))) == len(worked) == 1


def test_racing_forced_runs_all_complete(app):
    complete(runs(app))
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(lambda _: complete(runs(app), force=True), range(24)))) == 24


def test_a_forced_run_that_loses_a_deadlock_completes(app, monkeypatch):
    def deadlock(*_):
        raise sa.exc.OperationalError("UPDATE", {}, Exception(1213, "Deadlock found when trying to get lock"))

    first = complete(runs(app))
    monkeypatch.setattr("gotgan.storage.runs.store.release_key", deadlock)
    assert complete(runs(app), force=True) > first


def test_a_run_left_by_a_dead_process_is_failed_and_its_holder_cannot_finish_it(app):
    with runs(app).start(KEYED) as silent:
        expire(app, silent.run_id)
        assert complete(runs(app)) != silent.run_id
        with pytest.raises(LeaseLost):
            runs(app).finish(silent, RunStatus.COMPLETED, {"late": True})
    stored = runs(app).get(silent.run_id)
    assert (stored.status, stored.error.code, stored.result) == (RunStatus.FAILED, "abandoned", None)


def test_a_live_holder_renews_its_lease(app):
    heartbeat = Heartbeat(lease_seconds=0.3)
    with Runs(database(app), heartbeat).start(KEYED):

        def lease():
            with database(app).read() as connection:
                return store.claim_on(connection, "k").lease_until

        first = lease()
        assert wait_until(lambda: lease() > first)
    heartbeat.stop()


def test_pages_run_from_the_newest_to_the_end(app):
    with database(app).write() as connection:
        ids = runs(app).record(connection, [(NewRun("TEST", {}, "t", key=f"k{n}"), {"n": n}) for n in range(5)])
    first = runs(app).page(limit=3)
    rest = runs(app).page(limit=3, before=first.next_before)
    assert [item.run_id for item in first.items + rest.items] == ids[::-1]
    assert (rest.next_before, runs(app).page(status=RunStatus.RUNNING).items) == (None, [])
    assert runs(app).get(ids[3]).result == {"n": 3}


def test_artifacts_belong_to_one_run(app):
    one, other = complete(runs(app)), complete(runs(app), force=True)
    chart = Artifact("chart.svg", "image/svg+xml", b"\x00" * 100_000)
    artifacts(app).put(one, chart)
    assert (artifacts(app).get(one, "chart.svg"), artifacts(app).names(other)) == (chart, [])
    with pytest.raises(NotFound):
        artifacts(app).get(other, "chart.svg")


def test_a_replay_compares_values_but_not_wording_or_new_fields():
    stored = {"plan": {"age": 81, "says": {"ko": "옛", "en": "old"}, "years": [1, 2]}, "meta": {"ms": 3}}
    same = {"plan": {"age": 81, "says": {"ko": "새", "en": "new"}, "years": [1, 2], "added": 0}}
    run = Run.model_construct(run_id=1, engine=engine_version(), result=stored)
    assert compare(run, same, ()).equal
    differs = compare(run, {"plan": same["plan"] | {"age": 82, "years": [1]}}, ())
    assert [difference.place for difference in differs.differences] == ["plan.age", "plan.years.length"]
