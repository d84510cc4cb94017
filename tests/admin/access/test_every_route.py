"""Walks the OpenAPI document and tries each route as everybody. Who should get in is read from docs/api.md."""

import re
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest
from fastapi.routing import iter_route_contexts

from gotgan.admin.access.keyring import PER_MINUTE
from gotgan.app import App
from gotgan.interfaces.api.policy import POLICY, PUBLIC
from testbed.callers import bearer, client_of, diagnose, new_customer, new_key, new_token
from testbed.markets import Markets

ROLES = ("service", "adviser", "auditor", "monitor", "admin")
NAMES_A_SUBJECT = {"customer_id", "customer_ref", "run_id", "key", "session_id"}


def documented_callers():
    rows = re.findall(
        r"^\| `([A-Z]+ /\S*)` \| ([^|]+) \|", (Path(__file__).parents[3] / "docs/api.md").read_text(), re.M
    )
    staff = {"staff": ["service", "adviser", "auditor"]}
    return {route: {it for word in who.split(", ") for it in staff.get(word, [word])} for route, who in rows}


class Operation:
    def __init__(self, document, path, method):
        self.path, self.method, self.name = path, method, f"{method.upper()} {path}"
        self.spec = document["paths"][path][method]
        self.query = {it["name"] for it in self.spec.get("parameters", ()) if it["in"] == "query"}
        content = self.spec.get("requestBody", {}).get("content", {})
        self.is_form = "multipart/form-data" in content
        schemas = document["components"]["schemas"]
        named = [schemas[name] for name in re.findall(r"schemas/([\w-]+)", str(content))]
        self.fields = {field for schema in named for field in schema.get("properties", ())}
        self.fields |= set(re.findall(r"'(\w+)': \{", str(content)))
        self.subjects = NAMES_A_SUBJECT & (self.query | self.fields | set(re.findall(r"\{(\w+)\}", path)))

    def send(self, client, headers, about):
        """Names the customer wherever the route takes one. The rest is left out: 422 shows that it got in."""
        path = re.sub(r"\{(\w+)\}", lambda field: str(about.get(field[1], 70)), self.path)
        body = {name: value for name, value in about.items() if name in self.fields}
        content = {"data": body, "files": {"unused": b""}} if self.is_form else {"json": body} if self.fields else {}
        query = {name: value for name, value in about.items() if name in self.query}
        return client.request(self.method, path, params=query, headers=headers, **content).status_code


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    with Markets() as markets, App(home=tmp_path_factory.mktemp("bank"), **markets.settings) as app:

        def about(external_id):
            customer_id = new_customer(app, external_id=external_id)
            names = {"customer_id": customer_id, "customer_ref": external_id, "key": external_id}
            return names | {"run_id": diagnose(app, customer_id)}

        client, keys = client_of(app), {role: bearer(new_key(app, role)) for role in ROLES}
        document, mine = client.get("/openapi.json").json(), about("mine")
        operations = [Operation(document, path, method) for path, ways in document["paths"].items() for method in ways]
        with mock.patch.dict(PER_MINUTE, customer=10_000):  # it walks every route several times
            token = bearer(new_token(app, mine["customer_id"]))
        yield SimpleNamespace(
            client=client,
            keys=keys,
            token=token,
            mine=mine,
            theirs=about("theirs"),
            nobodys={"customer_id": 999, "customer_ref": "nobody", "key": "nobody", "run_id": 999},
            operations=operations,
            guarded=[it for it in operations if it.path not in PUBLIC],
        )


def callers_of(operation):
    return documented_callers()[re.sub(r"(?<=/calculators/).+", "{name}", operation.name)]


def test_every_route_has_a_rule_and_every_rule_a_route(bank):
    assert {it.name for it in bank.guarded} == set(POLICY)
    assert {it.path for it in bank.operations if "anybody" in callers_of(it)} == {"/health", "/ready"}


def test_no_route_is_hidden_from_this_walk(bank):
    served = {route.path_format for route in iter_route_contexts(bank.client.app.routes)}
    assert served - {it.path for it in bank.operations} == {"/openapi.json"}


@pytest.mark.parametrize("headers", [{}, {"Authorization": f"Bearer gotgan_{'0' * 16}_{'0' * 64}"}])
def test_a_stranger_gets_in_nowhere(bank, headers):
    assert {it.name: it.send(bank.client, headers, bank.mine) for it in bank.guarded} == {
        it.name: 401 for it in bank.guarded
    }


@pytest.mark.parametrize("role", ROLES)
def test_a_role_gets_in_exactly_where_the_docs_say(bank, role):
    statuses = {it.name: it.send(bank.client, bank.keys[role], bank.nobodys) for it in bank.guarded}
    allowed = {it.name for it in bank.guarded if role == "admin" or role in callers_of(it)}
    assert {name for name, status in statuses.items() if status != 403} == allowed
    assert not {401, 500} & set(statuses.values())


def test_a_token_gets_its_own_customer_where_the_docs_say(bank):
    admitted = {it.name for it in bank.guarded if it.send(bank.client, bank.token, bank.mine) not in (401, 403)}
    assert admitted == {it.name for it in bank.guarded if "token" in callers_of(it)}


@pytest.mark.parametrize("whose", ["theirs", "nobodys", "unnamed"])
def test_a_token_gets_no_other_customer_and_cannot_tell_if_they_exist(bank, whose):
    naming = [it for it in bank.guarded if it.subjects]
    assert len(naming) > 15
    statuses = {it.name: it.send(bank.client, bank.token, getattr(bank, whose, {})) for it in naming}
    assert statuses == dict.fromkeys(statuses, 403)


def test_a_route_without_a_rule_is_closed_even_to_an_admin(bank, monkeypatch):
    monkeypatch.delitem(POLICY, "GET /api/customers")
    assert bank.client.get("/api/customers", headers=bank.keys["admin"]).status_code == 403


def test_naming_two_customers_gets_a_token_nothing_of_the_other(bank):
    mine, theirs = bank.mine["customer_id"], bank.theirs["customer_id"]
    for first, second in ((mine, theirs), (theirs, mine)):
        listed = bank.client.get(f"/api/analysis-runs?customer_id={first}&customer_id={second}", headers=bank.token)
        assert listed.status_code == 403 or {it["customer_id"] for it in listed.json()["items"]} == {mine}
        body = f'{{"workflow_type": "FINANCIAL_HEALTH", "customer_id": {first}, "customer_id": {second}}}'
        headers = bank.token | {"Content-Type": "application/json"}
        run = bank.client.post(f"/agents/supervisor/run?customer_id={mine}", content=body, headers=headers)
        assert run.status_code == 403 or run.json()["customer_id"] == mine


def test_the_document_describes_each_route_and_its_refusals(bank):
    for it in bank.operations:
        responses = it.spec["responses"]
        assert it.spec.get("description"), it.name
        bodies = [responses[code].get("content", {}) for code in ("200", "201", "202") if code in responses]
        assert all(body and all(kind.get("schema") for kind in body.values()) for body in bodies), it.name
        assert "application/problem+json" in responses["422"]["content"], it.name
    for it in bank.guarded:
        assert {"401", "403", "429"} <= set(it.spec["responses"]) and it.spec["security"], it.name
