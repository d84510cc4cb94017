import pytest

from testbed.households import TROUBLED, document, loan, months

RUN = "/agents/supervisor/run"


def diagnosed(client, **sections):
    customer = client.post("/api/customers", json=document(**sections)).json()["customer_id"]
    return client.post(
        f"{RUN}?lang=en", json={"workflow_type": "FINANCIAL_HEALTH", "customer_id": customer, "trace_id": "t-1"}
    )


def test_a_run_can_be_read_listed_explained_and_replayed(client):
    run = diagnosed(client, **TROUBLED).json()
    route = f"/api/analysis-runs/{run['run_id']}"

    stored = client.get(route, headers={"Accept-Language": "en-GB"}).json()
    assert (stored["status"], stored["trace_id"], stored["analysis_results"]) == (
        "COMPLETED",
        "t-1",
        run["analysis_results"],
    )
    assert client.get(route).json()["rule_checks"][1]["title"] == "고금리 대출"
    assert [it["run_id"] for it in client.get("/api/analysis-runs?status=COMPLETED").json()["items"]] == [run["run_id"]]
    path = client.get(f"{route}/evidence-paths").json()["paths"][0]
    assert (path["path_type"], [edge["type"] for edge in path["edges"]]) == (
        "DEBT_BURDEN_RISK",
        ["TRIGGERED", "EVIDENCED_BY"],
    )
    assert "카드론: 잔액 30,000,000원, 연 16%" in client.get(f"{route}/explanation").text
    assert "Loan payments ÷ income" in client.get(f"{route}/explanation?figure=dsr&lang=en").text
    assert client.post(f"{route}/replay").json()["equal"]


def test_a_bad_household_is_one_problem_document_and_nothing_is_stored(client):
    reply = client.post("/api/customers", json=document(loans=[loan(rate=4.1)], cashflow=months((1, 1)) * 2, pets=1))
    assert (reply.status_code, reply.headers["content-type"]) == (422, "application/problem+json")
    assert [problem["place"] for problem in reply.json()["problems"]] == ["loans[0].rate", "pets", "cashflow"]
    assert client.get("/api/customers/1").status_code == 404


def test_too_little_data_is_a_422_that_names_what_is_missing(client):
    reply = diagnosed(client, accounts=None, properties=None, loans=None, insurance=None, cashflow=None)
    assert (reply.status_code, reply.json()["type"]) == (422, "urn:gotgan:too-little-data")
    assert "cashflow: Give income and spending" in reply.json()["detail"]


@pytest.mark.parametrize(("customer", "status"), [(0, 422), (-1, 422), ("1", 422), (2**63, 422), (404, 404)])
def test_a_wrong_customer_id(client, customer, status):
    assert client.post(RUN, json={"workflow_type": "FINANCIAL_HEALTH", "customer_id": customer}).status_code == status
