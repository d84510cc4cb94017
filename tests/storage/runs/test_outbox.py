from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from gotgan.app.storage import database, heartbeat, runs
from gotgan.base.errors import Unavailable
from gotgan.base.messages import Text
from gotgan.storage.db import utc_now
from gotgan.storage.runs.housekeeper import Chore, Housekeeper
from gotgan.storage.runs.model import NewRun
from gotgan.storage.runs.outbox import MAX_ATTEMPTS, Outbox, enqueue
from gotgan.storage.runs.tables import outbox as table


@pytest.fixture
def app(app_on_each_database):
    return app_on_each_database


def outbox_of(app, handler, *payloads):
    with database(app).write() as connection:
        ids = runs(app).record(connection, [(NewRun("TEST", {}, "t"), {})] * len(payloads))
        enqueue(connection, "topic", dict(zip(ids, payloads, strict=True)))
    return Outbox(database(app), heartbeat(app), {"topic": handler})


def time_passes(app):
    with database(app).write() as connection:
        connection.execute(
            table.update().where(table.c.due_at.is_not(None)), {"due_at": utc_now() - timedelta(seconds=1)}
        )


def test_racing_drains_handle_each_row_once(app):
    handled = []
    outbox = outbox_of(app, lambda payloads: handled.extend(payloads.values()), *range(150))
    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(lambda _: outbox.drain(), range(4))) + outbox.drain() == 150
    assert (sorted(handled), outbox.waiting()) == (list(range(150)), 0)


def test_a_bad_row_holds_back_no_other_and_ends_as_a_dead_letter(app):
    outbox = outbox_of(app, lambda payloads: [1 / value for value in payloads.values()], 1, 0, 2)
    assert (outbox.drain(), outbox.drain()) == (2, 0)
    for _ in range(MAX_ATTEMPTS + 2):
        time_passes(app)
        outbox.drain()
    [letter] = outbox.dead_letters()
    assert (letter.attempts, letter.error.code, outbox.waiting()) == (MAX_ATTEMPTS, "internal", 0)
    assert (outbox.retry_dead_letters(), outbox.waiting()) == (1, 1)


def test_an_outage_uses_up_no_attempt(app):
    outages = [Unavailable(Text("", ""))] * (MAX_ATTEMPTS * 2)

    def handle(_):
        if outages:
            raise outages.pop()

    outbox = outbox_of(app, handle, "payload")
    while outages:
        assert outbox.drain() == 0
        time_passes(app)
    assert (outbox.drain(), outbox.dead_letters()) == (1, [])


def test_a_row_claimed_by_a_process_that_died_is_taken_over_when_its_lease_ends(app):
    def die(_):
        raise SystemExit

    with pytest.raises(SystemExit):
        outbox_of(app, die, "payload").drain()
    survivor = Outbox(database(app), heartbeat(app), {"topic": len})
    assert survivor.drain() == 0
    time_passes(app)
    assert survivor.drain() == 1


def test_shutdown_drains_even_after_another_chore_fails(app):
    outbox = outbox_of(app, len, "payload")
    with Housekeeper([Chore("broken", 60, lambda: 1 / 0), Chore("outbox", 60, outbox.drain)]):
        pass
    assert outbox.waiting() == 0
