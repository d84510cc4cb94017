import json
import unicodedata

from gotgan.app.admin import directory
from testbed.callers import client_of, new_customer
from testbed.households import document


def test_the_list_pages_and_searches(app_on_each_database):
    client = client_of(app_on_each_database)
    for key in ("Crm-1", "crm-2", "100%_x"):
        client.put(f"/api/customers/by-external-id/{key.replace('%', '%25')}", json=document())
    client.put("/api/customers/1", json=document(as_of="2026-10-31", trace_id="t-1"))
    client.put("/api/customers/2/label", json={"label": unicodedata.normalize("NFD", " 김곳간  부부 ")})

    lengths = {unicodedata.normalize("NFD", "각" * 100): 200, "\ufb2c" * 100: 422}  # 300 as typed, and 300 once tidied
    assert {it: client.put("/api/customers/1/label", json={"label": it}).status_code for it in lengths} == lengths

    def found(**query):
        return [it["customer_id"] for it in client.get("/api/customers", params=query).json()["items"]]

    first = client.get("/api/customers?limit=2").json()
    assert [it["label"] for it in first["items"]] == [None, "김곳간 부부"]
    last = client.get("/api/customers", params={"limit": 2, "before": first["next_before"]}).json()
    assert last["next_before"] is None
    assert [(it["external_id"], it["version"], it["as_of"]) for it in last["items"]] == [("Crm-1", 2, "2026-10-31")]
    searches = {"곳간": [2], "CRM": [2, 1], "%": [3], "_": [3], "3": [3], "' OR 1=1": [], "9" * 30: [], " ": [3, 2, 1]}
    assert {words: found(search=words) for words in searches} == searches


def test_the_commands_label_and_list(app, command):
    customer = new_customer(app)
    assert command("customers", "label", customer, "[red]박씨\x1b[2J").exit_code == 0
    assert "[red]박씨[2J" in command("customers", "list", "박").stdout
    assert json.loads(command("customers", "list", "최", "--json").stdout)["items"] == []
    command("customers", "label", customer, "")
    assert directory(app).get(customer).label is None
    assert command("customers", "label", 9, "x").exit_code == 2
