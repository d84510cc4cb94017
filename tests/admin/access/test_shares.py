"""One caller cannot take the process from the others."""

import http.client
import json
import socket
import threading
import time
from contextlib import closing, contextmanager, nullcontext

import pytest
import uvicorn

from gotgan.admin.access.model import Caller, Role, TooMuchAtOnce
from gotgan.admin.access.shares import MOST_COST_RUNNING, Shares
from gotgan.app.admin import shares
from gotgan.base.pacing import give_way
from gotgan.interfaces.api import gate, serving
from gotgan.interfaces.api.routes import simulations
from gotgan.interfaces.api.server import create_api
from gotgan.interfaces.web import mount
from testbed.callers import bearer, client_of, new_customer, new_key, new_token
from testbed.households import document
from testbed.servers import wait_until
from testbed.talk import Talk

FORM = {"Content-Type": "multipart/form-data; boundary=b", "Content-Length": "5000000"}
BEGUN = b'--b\r\nContent-Disposition: form-data; name="files"; filename="a.csv"\r\n\r\n'


def token(customer_id, credential_id="a"):
    return Caller(Role.CUSTOMER, credential_id, customer_id=customer_id)


@contextmanager
def served(app):
    """In this process, so that a test can see inside. Gives a way to send a request and leave it open."""
    api = create_api(app, background=nullcontext, mount=mount)
    server = uvicorn.Server(uvicorn.Config(api, http=serving.BoundedHeaders, log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listening:
        address, opened = listening.getsockname(), []
        (thread := threading.Thread(target=server.run, args=([listening],), daemon=True)).start()

        def send(method, path, headers, body=None):
            opened.append(connection := http.client.HTTPConnection(*address, timeout=60))
            connection.request(method, path, body, headers)
            return connection

        send.address = address
        try:
            yield send
        finally:
            for connection in opened:
                connection.close()
            server.should_exit = True
            thread.join()


def test_callers_take_turns_and_another_token_of_the_same_customer_gains_nothing():
    all_shares = Shares()
    first, second = all_shares.ask(token(1), 400), all_shares.ask(token(1, "b"), 400)
    with pytest.raises(TooMuchAtOnce):
        all_shares.ask(token(1, "c"), 400)
    large, newcomer = all_shares.ask(token(2), MOST_COST_RUNNING - 400), all_shares.ask(token(3), 400)
    light = all_shares.ask(token(4), 1)
    assert [it.started.done() for it in (first, second, large, newcomer, light)] == [True, False, True, False, True]
    all_shares.leave(first)
    assert (second.started.done(), newcomer.started.done()) == (False, True)


def test_costly_work_gives_way_to_others_but_not_to_its_own_caller(monkeypatch):
    all_shares, backend, waits = Shares(), Caller(Role.SERVICE, "k"), []
    costly = all_shares.ask(backend, 600)
    monkeypatch.setattr(all_shares._changed, "wait", waits.append)
    for caller, gives_way in ((backend, False), (token(1), True)):
        all_shares.ask(caller, 1)
        costly.step_began = time.monotonic() - 0.05
        all_shares.pace(costly, may_stop=True)
        assert bool(waits) is gives_way


def test_a_flood_of_reports_is_refused_or_dropped_with_its_caller_while_others_are_served(app, monkeypatch):
    begun, ended = [], threading.Event()

    def endless(*_):
        begun.append(1)
        try:
            while not ended.wait(0.01):
                give_way()
        finally:
            ended.set()

    monkeypatch.setattr(simulations, "_study", endless)
    key, headers = bearer(new_key(app, "admin")), bearer(new_token(app, customer := new_customer(app)))
    headers["Content-Type"] = "application/json"
    with served(app) as send:

        def report(paths):
            return send(
                "POST", "/api/simulations/report", headers, json.dumps({"household": document(), "paths": paths})
            )

        try:
            running = report(100_000)
            wait_until(lambda: begun)
            refused = report(100_000).getresponse()
            assert (refused.status, refused.headers["retry-after"]) == (429, "5")
            with closing(report(10_000)):
                wait_until(lambda: shares(app)._accounts[customer].waiting)
                assert send("GET", "/api/customers", key).getresponse().status == 200
            wait_until(lambda: not shares(app)._accounts[customer].waiting)
            running.close()
            assert ended.wait(60)
        finally:
            ended.set()
        wait_until(lambda: not shares(app)._accounts)
    assert len(begun) == 1


def test_the_engine_gives_way_between_its_steps(app, monkeypatch):
    paced = []
    monkeypatch.setattr(shares(app), "pace", lambda ticket, may_stop: paced.append((ticket.cost, may_stop)))
    client_of(app).post("/api/simulations/answers", json={"household": document(), "question": "max_spending"})
    assert len(paced) > 1 and set(paced) == {(8, True)}


def test_a_chats_message_is_costly_once_it_turns_out_to_be(app, monkeypatch):
    left, leave, talk = [], shares(app).leave, Talk(app)
    monkeypatch.setattr(shares(app), "leave", lambda ticket: left.append(ticket) or leave(ticket))
    for message in ("생활비를 250만원으로 하면?", "국민연금 언제 받는 게 좋아?"):
        client_of(app).post("/agents/supervisor/run", json=talk.body(message))
    assert [bool(it.weight) for it in left] == [False, True]


@pytest.mark.parametrize(("path", "status"), [("/console/imports", 303), ("/api/imports", 401)])
def test_an_upload_is_refused_before_it_is_read(app, path, status):
    new_key(app, "admin")
    with served(app) as send:
        assert send("POST", path, FORM, BEGUN).getresponse().status == status


def test_stalled_uploads_are_few_and_given_up_on(app, monkeypatch):
    monkeypatch.setattr(gate, "STALL_SECONDS", 2)
    monkeypatch.setattr(gate, "_UPLOADS_OF_A_KEY", 1)
    headers = FORM | bearer(new_key(app, "admin"))
    with served(app) as send:
        stalled = [send("POST", "/api/imports", headers, BEGUN) for _ in range(2)]
        assert sorted(it.getresponse().status for it in stalled) == [408, 429]


def test_headers_are_limited_in_size_and_in_time(app, monkeypatch):
    with served(app) as send:
        connection = send("GET", "/health", {"Padding": "x" * 60_000})
        for _ in range(2):  # the room is each request's, not the connection's
            assert connection.getresponse().read()
            connection.request("GET", "/health", headers={"Padding": "x" * 60_000})
        with socket.create_connection(send.address) as large:
            large.sendall(b"GET /health HTTP/1.1\r\nPadding: ".ljust(serving.MAX_HEADER_BYTES + 1, b"x"))
            assert b" 431 " in large.recv(100)
        monkeypatch.setattr(serving, "HEADER_SECONDS", 0.1)
        with socket.create_connection(send.address) as slow:
            slow.sendall(b"GET /health HTTP/1.1\r\n")
            assert b" 408 " in slow.recv(100)


@pytest.mark.parametrize("path", ["/api/imports", "/console/imports", "/console/sign-in"])
def test_a_form_with_no_boundary_is_the_senders_fault(app, path):
    reply = client_of(app, mount=mount).post(path, content=b"x", headers={"Content-Type": "multipart/form-data"})
    assert reply.status_code == 400
