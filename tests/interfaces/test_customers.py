"""A household over HTTP: its versions, its sources and its rows."""

import pytest

from testbed.households import document, loan
from testbed.statements import bank, typical_export

ROUTE = "/api/customers/1"


@pytest.fixture
def imported(client):
    for upload, data in ((typical_export(), {}), (bank(("2026-05-04", "김철수(회비)", -7)), {"customer_id": 1})):
        client.post("/api/imports", files={"files": upload[:2]}, data=data).raise_for_status()


@pytest.mark.parametrize("route", [ROUTE, "/api/customers/by-external-id/crm-7"])
def test_a_write_from_a_stale_version_is_refused(client, route):
    assert client.put("/api/customers/by-external-id/crm-7", json=document()).headers["etag"] == '"1"'
    tags = ['"1"', '"1"', "junk", '"1", W/"2"', "*"]
    replies = [
        client.put(route, json=document(monthly_rent=at), headers={"If-Match": it}) for at, it in enumerate(tags)
    ]
    assert [it.status_code for it in replies] == [200, 412, 412, 200, 200]
    assert (replies[1].json()["type"], client.get(ROUTE).headers["etag"]) == ("urn:gotgan:stale", '"4"')


def test_a_write_that_expects_a_version_makes_no_customer(client):
    assert (
        client.put("/api/customers/by-external-id/x", json=document(), headers={"If-Match": '"1"'}).status_code == 412
    )
    assert client.get("/api/customers").json()["items"] == []


def test_a_source_is_listed_and_withdrawn_once(client, imported):
    assert [it["name"] for it in client.get(f"{ROUTE}/sources").json()["items"]] == [typical_export().name, "bank.csv"]
    assert client.delete(f"{ROUTE}/sources/2", headers={"If-Match": '"1"'}).status_code == 412
    withdrawn = client.delete(f"{ROUTE}/sources/2").json()
    assert (withdrawn["version"], withdrawn["household"]) == (3, client.get(f"{ROUTE}?version=1").json()["household"])
    assert [client.delete(f"{ROUTE}/sources/{it}").status_code for it in (2, 10**30)] == [404, 404]
    assert len(client.get(f"{ROUTE}/sources?version=2").json()["items"]) == 2


def test_transactions_are_filtered_and_paged(client, imported):
    def page(**query):
        return client.get(f"{ROUTE}/transactions", params=query).json()

    [pay] = page(month="2026-04", purpose="income")["items"]
    assert (pay["amount"], pay["origin"]["sheet"], pay["origin"]["row"]) == (4_000_000, "가계부 내역", 3)
    assert [it["description"] for it in page(month="2026-05")["items"]] == ["김*수(회비)"]
    first = page(limit=10, lang="en")
    second = page(limit=10, after=first["next_after"], version=first["version"])
    assert (first["items"] + second["items"], second["next_after"], second["count"]) == (page()["items"], None, 19)
    assert (page(version=1)["count"], page(month="2026-13")["status"], page(purpose="x")["status"]) == (18, 422, 422)


def test_what_a_program_sends_is_masked_before_it_is_stored(app, client):
    named = document(
        loans=[loan(name="김철수 110-234-567890 대출")], plan={"events": [{"name": "010-2345-6789", "amount": 1}]}
    )
    client.post("/api/customers", json=document())
    assert client.put(ROUTE, json=named).json()["household"]["loans"][0]["name"] == "김*수 [account] 대출"
    assert (client.put(ROUTE, json=named).json()["version"], client.post("/api/customers", json=named).status_code) == (
        2,
        201,
    )
    client.put(f"{ROUTE}/label", json={"label": "단골 650101-2345678"})
    stored = b"".join(path.read_bytes() for path in app.home.iterdir() if path.is_file())
    assert [it for it in ("단골", "김철수", "567890", "2345") if it.encode() in stored] == ["단골"]
