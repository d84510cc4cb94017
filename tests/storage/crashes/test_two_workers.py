"""Two server processes on one MySQL, with one of them, or the database, killed under load."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import pytest

from gotgan.app import App
from gotgan.app.household import households
from gotgan.app.storage import database, outbox, runs
from gotgan.storage.runs.model import RunStatus
from testbed.households import TROUBLED, household
from testbed.servers import MySQL, gotgan_server, wait_until

CONVERSATIONS = 4


@pytest.fixture(scope="module")
def deployment(tmp_path_factory):
    """Its own MySQL, since a test kills it."""
    folder = tmp_path_factory.mktemp("crash")
    with MySQL(folder) as mysql:
        settings = {"database_url": mysql.new_database(), "run_lease_seconds": 5}
        with (
            gotgan_server(folder / "a", **settings) as first,
            gotgan_server(folder / "b", **settings) as second,
            App(home=folder / "c", **settings) as app,
        ):
            yield mysql, [first, second], app


class Callers:
    """Each resends an unanswered message to the other server, as a bank's app server would."""

    def __init__(self, servers, customer):
        self.servers, self.customer = servers, customer
        self.answered, self.unanswered = [], []
        self.stopped = threading.Event()

    def send(self, server, turn):
        return httpx.post(f"{server.url}/agents/supervisor/run", json=turn, timeout=120, trust_env=False)

    def converse(self, conversation):
        servers = itertools.cycle(self.servers)
        for number in itertools.takewhile(lambda _: not self.stopped.is_set(), itertools.count()):
            turn = {"workflow_type": "RETIREMENT_SIMULATION", "mode": "CHAT", "customer_id": self.customer}
            turn |= {"session_id": f"{self.customer}-{conversation}", "message_id": str(number)}
            turn["message"] = f"생활비를 {100 + number * CONVERSATIONS + conversation}만 5천원으로 하면?"
            self.answered.append((turn, wait_until(lambda turn=turn: self.attempt(next(servers), turn))))

    def attempt(self, server, turn):
        try:
            reply = self.send(server, turn)
        except httpx.TransportError:
            return self.unanswered.append("no connection")
        if reply.status_code == 200 and reply.json()["status"] == "COMPLETED":
            return reply
        return self.unanswered.append(reply.status_code)

    def wait_for_more(self):
        wanted = len(self.answered) + 3 * CONVERSATIONS
        wait_until(lambda: len(self.answered) >= wanted)


@contextmanager
def under_load(servers, app):
    callers = Callers(servers, households(app).create(household(**TROUBLED)).customer_id)
    with ThreadPoolExecutor(CONVERSATIONS) as pool:
        talking = [pool.submit(callers.converse, number) for number in range(CONVERSATIONS)]
        try:
            callers.wait_for_more()
            yield callers
            callers.wait_for_more()
        finally:
            callers.stopped.set()
        for conversation in talking:
            conversation.result()


def assert_nothing_lost_or_doubled(callers, survivor, app):
    wait_until(lambda: not runs(app).page(status=RunStatus.RUNNING).items and not outbox(app).waiting())
    for turn, reply in callers.answered:
        assert callers.send(survivor, turn).content == reply.content
    with database(app).read() as connection:
        completed = connection.exec_driver_sql(
            "SELECT run_id, (SELECT COUNT(*) FROM evidence_graphs g WHERE g.run_id = r.run_id) FROM analysis_runs r "
            f"WHERE customer_id = {callers.customer} AND parent_id IS NULL AND status = 'COMPLETED' ORDER BY run_id"
        ).all()
    assert completed == sorted((reply.json()["run_id"], 1) for _, reply in callers.answered)
    assert outbox(app).dead_letters() == []


def test_the_database_killed_mid_run_gives_clear_errors_and_heals(deployment):
    mysql, servers, app = deployment
    with under_load(servers, app) as callers:
        mysql.kill()
        wait_until(lambda: len(callers.unanswered) >= CONVERSATIONS)
        refused = httpx.get(f"{servers[0].url}/api/customers/1?lang=en", trust_env=False)
        mysql.start()
    assert (refused.status_code, refused.json()["detail"]) == (503, "The database is not available. Try again shortly.")
    assert set(callers.unanswered) <= {200, 503}
    assert_nothing_lost_or_doubled(callers, servers[0], app)


def test_a_worker_killed_mid_run_leaves_its_work_to_the_other(deployment):
    _, servers, app = deployment
    with under_load(servers, app) as callers:
        wait_until(lambda: runs(app).page(status=RunStatus.RUNNING).items)
        servers[0].kill()
    assert "no connection" in callers.unanswered
    assert_nothing_lost_or_doubled(callers, servers[1], app)
