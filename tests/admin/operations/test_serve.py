import json
import signal
import socket
import urllib.error
import urllib.request

import httpx
import pytest

from gotgan.app import background
from gotgan.app.storage import database, outbox, runs
from gotgan.interfaces.api import serving
from gotgan.storage.runs.outbox import enqueue
from testbed.callers import bearer, diagnose, new_customer, new_key
from testbed.servers import gotgan_server


@pytest.fixture
def started(monkeypatch):
    """The addresses that `serve` went on to bind. Nothing is really bound."""
    hosts = []
    monkeypatch.setattr(serving, "serve", lambda _, host, *rest: hosts.append(host))
    monkeypatch.setattr("gotgan.base.telemetry.log_to_stderr", lambda level: None)
    return hosts


def test_without_a_key_it_serves_loopback_in_development_and_nothing_else(app, command, started):
    for refused in (command("serve", "--host", "0.0.0.0"), command("serve", environment="production")):
        assert refused.exit_code == 2 and "gotgan keys create" in refused.stderr
    command("serve")
    new_key(app, "admin")
    command("serve", "--host", "0.0.0.0", environment="production")
    assert started == ["127.0.0.1", "0.0.0.0"]


def test_only_production_refuses_to_start_without_its_graph_server(app, command, started):
    new_key(app, "admin")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"bolt://127.0.0.1:{deaf.getsockname()[1]}"
        assert command("serve", neo4j_url=url, environment="production").exit_code == 1
        assert not started
        assert command("doctor", neo4j_url=url, environment="production").exit_code == 1
        assert command("serve", neo4j_url=url).exit_code == 0


def test_two_workers_share_their_counts_and_drain_when_told_to_stop(app):
    customer, headers = new_customer(app), bearer(new_key(app, "admin"))
    with gotgan_server(app.home, "--workers", 2) as server:

        def get(path):
            return httpx.get(server.url + path, headers=headers, timeout=120, trust_env=False)

        assert {get("/api/customers").status_code for _ in range(12)} == {200}
        assert 'route="/api/customers",status="200"} 12.0' in get("/metrics").text
        assert get("/console/sign-in").status_code == 200

        # This client sends its whole body before it reads, and then closes.
        large = urllib.request.Request(f"{server.url}/api/customers", b" " * 12 * 2**20, headers)
        with pytest.raises(urllib.error.HTTPError, match="413"):
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(large)

        body = json.dumps({"workflow_type": "FINANCIAL_HEALTH", "customer_id": customer}).encode()
        head = headers | {"Host": "localhost", "Content-Type": "application/json", "Content-Length": len(body)}
        with socket.create_connection(("127.0.0.1", server.port)) as slow, slow.makefile("rb") as answer:
            lines = "".join(f"{name}: {value}\r\n" for name, value in head.items())
            slow.sendall(f"POST /agents/supervisor/run HTTP/1.1\r\n{lines}Expect: 100-continue\r\n\r\n".encode())
            assert b"100 Continue" in answer.readline()  # the request is now in flight
            server.process.send_signal(signal.SIGTERM)
            slow.sendall(body)
            assert b"200 OK" in answer.read()
        server.process.wait(60)
    assert {it.status for it in runs(app).page().items} == {"COMPLETED"}
    log = [json.loads(line) for line in server.log.read_text().splitlines() if line.startswith("{")]
    assert sum("Application shutdown complete" in it.get("message", "") for it in log) == 2


def test_a_worker_finishes_the_outbox_as_it_ends(app, monkeypatch):
    monkeypatch.setattr(background, "_warm_up", lambda _: None)
    monkeypatch.setattr("gotgan.storage.runs.housekeeper._TICK_SECONDS", 3600)
    run_id = diagnose(app, customer := new_customer(app))
    with background.serving(app), database(app).write() as connection:
        claims = {"customer_id": customer, "rule_checks": [], "evidence_refs": [], "relations": []}
        enqueue(connection, "evidence_graph", {run_id: claims})
    assert outbox(app).waiting() == 0
