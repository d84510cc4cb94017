import pytest
from fastapi import Request
from fastapi.testclient import TestClient

from gotgan.admin.access import service
from gotgan.app.admin import keyring
from gotgan.interfaces.api.server import create_api
from testbed.callers import bearer, client_of, new_customer, new_key, new_token
from testbed.households import document

MEGABYTE = 2**20
JSON = {"Content-Type": "application/json"}


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "bank.example"},
        {"Host": "127.0.0.1.bank.example"},
        {"Host": "localhost.bank.example:8000"},
        {"Host": "[::1"},
        {"Host": ""},
        {"Origin": "https://bank.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:3000"},
        {"X-Forwarded-For": "192.0.2.7"},  # a proxy on this machine, which names its upstream as the host
        {"Forwarded": "for=192.0.2.7"},
    ],
)
def test_without_keys_a_foreign_page_is_refused(app, headers):
    client = client_of(app)
    for reply in (
        client.post("/api/customers", json=document(), headers=headers),
        client.get("/health", headers=headers),
    ):
        assert (reply.status_code, reply.json()["type"]) == (403, "urn:gotgan:foreign-origin")
    assert client.get("/api/customers").json()["items"] == []


@pytest.mark.parametrize("host", ["127.0.0.1:8000", "localhost", "LOCALHOST:1", "[::1]:8000"])
def test_without_keys_this_machine_needs_no_credential(app, host):
    assert client_of(app).get("/api/customers", headers={"Host": host, "Origin": f"http://{host}"}).status_code == 200


def test_without_keys_a_loopback_name_on_an_outside_socket_is_refused(app):
    in_process = TestClient(create_api(app), base_url="http://bank.example")
    assert in_process.get("/api/customers", headers={"Host": "127.0.0.1"}).status_code == 403


def test_the_first_key_closes_a_running_server_and_lifts_the_host_check(app, monkeypatch):
    monkeypatch.setattr(service, "RECHECK_SECONDS", 0)
    client = client_of(app)
    assert client.get("/api/customers").status_code == 200
    key = new_key(app, "adviser")
    refused = client.get("/api/customers")
    assert (refused.status_code, refused.headers["www-authenticate"]) == (401, "Bearer")
    assert client.get("/api/customers", headers=bearer(key) | {"Host": "bank.example"}).status_code == 200


def test_a_new_token_is_never_taken_for_the_local_admin(app, monkeypatch):
    monkeypatch.setattr(service, "RECHECK_SECONDS", 3600)
    client, customer = client_of(app), new_customer(app)
    client.get("/api/customers")
    new_key(app, "admin")
    assert client.get("/api/customers", headers=bearer(new_token(app, customer))).status_code == 403


def test_without_keys_the_database_is_not_asked_for_each_request(app, monkeypatch):
    monkeypatch.setattr(service, "RECHECK_SECONDS", 3600)
    asked = []
    monkeypatch.setattr(keyring(app), "has_keys", lambda: asked.append(1))
    client = client_of(app)
    assert {client.post("/api/privacy/mask", json={"text": "x"}).status_code for _ in range(5)} == {200}
    assert len(asked) == 1


def test_a_key_past_its_rate_is_told_when_to_return(app):
    client, key = client_of(app), bearer(new_key(app, "adviser", per_minute=1))
    first, second = (client.get("/api/customers?lang=en", headers=key) for _ in range(2))
    assert (first.status_code, second.status_code) == (200, 429)
    assert 0 < int(second.headers["retry-after"]) <= 60
    assert "1 a minute" in second.json()["detail"]


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_past_the_limit_is_refused(app, chunked):
    client = client_of(app)
    for size, status in ((8 * MEGABYTE, 200), (8 * MEGABYTE + 1, 413)):
        body = b'{"text": "x"}'.ljust(size)
        reply = client.post("/api/privacy/mask", content=iter([body]) if chunked else body, headers=JSON)
        assert reply.status_code == status
    assert (reply.headers["content-type"], reply.json()["type"]) == ("application/problem+json", "urn:gotgan:too-large")
    assert "8 MB" in reply.json()["detail"]


@pytest.mark.parametrize(("item", "most"), [(1, 220_000), ({}, 20_000)])
def test_a_body_of_too_many_values_is_refused_unparsed(app, item, most):
    client = client_of(app)
    assert [client.post("/api/privacy/mask", json=[item] * it).status_code for it in (most, most + 1)] == [422, 413]


def test_an_upload_may_be_larger(app):
    client = client_of(app)
    assert client.post("/api/imports", files={"unused": b" " * 9 * MEGABYTE}).status_code == 422
    assert client.post("/api/imports", headers={"Content-Length": str(102 * MEGABYTE)}).status_code == 413
    assert client.put("/api/customers/by-external-id/imports", content=b" " * 9 * MEGABYTE).status_code == 413


@pytest.mark.parametrize(
    ("method", "path", "body", "status"),
    [
        ("GET", "/api/nothing", None, 404),
        ("GET", "/api/customers/", None, 404),
        ("PATCH", "/api/customers", None, 405),
        ("POST", "/api/customers", b"\xff\xfe{", 400),
        ("POST", "/api/customers", b"[" * 100_000, 400),
        ("POST", "/api/customers", b"{", 422),
        ("POST", "/api/customers", b"", 422),
    ],
    ids=range(7),
)
def test_every_refusal_is_a_problem_document_in_korean(app, method, path, body, status):
    reply = client_of(app).request(method, path, content=body, headers=JSON)
    assert (reply.status_code, reply.headers["content-type"]) == (status, "application/problem+json")
    assert reply.json()["status"] == status and not reply.json()["detail"].isascii()


@pytest.mark.parametrize("path", ["/api/customers", "/api/privacy/mask"])
def test_a_flood_of_problems_is_counted_after_the_first_two_hundred(app, path):
    valid = document() if path == "/api/customers" else {"text": "x"}
    reply = client_of(app).post(f"{path}?lang=en", json=valid | {f"k{number}": 1 for number in range(20_000)})
    *listed, last = reply.json()["problems"]
    assert (len(listed), last["cause"]) == (200, "and 19,800 more problems")


def test_the_console_signs_people_in_itself_and_starts_with_nobody(app):
    def mount(api, _):
        @api.get("/console/who")
        def who(request: Request):
            return request.state.caller.customer_id

    new_key(app, "admin")
    client = client_of(app, mount=mount)
    assert client.get("/console/who").json() == 0
    assert client.get("/consoles").status_code == 401
