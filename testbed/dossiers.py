"""Gives a customer something in every table, marked with a word of their own."""

import subprocess

import sqlalchemy as sa

from gotgan.advice.batch.model import Shard
from gotgan.advice.scenarios.service import SavedScenario
from gotgan.app.advice import batch, scenarios
from gotgan.app.storage import artifacts, database
from gotgan.base.clock import today
from gotgan.guards.compliance.store import DraftLog
from gotgan.storage.runs.artifacts import Artifact
from testbed.callers import bearer, client_of, new_key, new_token
from testbed.households import document, loan

GONE, KEPT = "ZEBRAMARK", "OTTERMARK"
NOT_ABOUT_A_CUSTOMER = {"alembic_version", "parameter_sets", "model_switch", "erasure_fences", "upkeep"}
NOT_ABOUT_A_CUSTOMER |= {"statutes", "console_sessions"}

# Each table about a customer: the part of an export that holds it, and whether retention deletes from it.
TABLES = {
    **dict.fromkeys(("household_versions", "members", "accounts", "properties"), ("households", "kept")),
    **dict.fromkeys(("loans", "policies", "months"), ("households", "kept")),
    **dict.fromkeys(("analysis_runs", "result_parts", "run_artifacts", "evidence_graphs"), ("runs", "expires")),
    **dict.fromkeys(("conversations", "conversation_states", "conversation_replies"), ("conversations", "kept")),
    "customers": ("customer", "kept"),
    "household_sources": ("sources", "kept"),
    "ledger_pages": ("pages", "kept"),
    "outbox": ("runs", "expires"),
    "drafts": ("drafts", "expires"),
    "saved_scenarios": ("scenarios", "kept"),
    "action_plans": ("runs", "expires"),
    "action_decisions": ("decisions", "kept"),
    "plan_calls": ("calls", "kept"),
    "batch_results": ("batches", "expires"),
    "credentials": ("tokens", "kept"),
    "prepay_confirmations": ("prepayments", "expires"),
    "prepay_sessions": ("conversations", "kept"),  # digests, which go when a conversation falls idle
    "audit_chains": ("audit", "kept"),
    "audit_records": ("audit", "kept"),
    "audit_replies": ("audit", "expires"),
}


def pay(client, mark):
    purchase = {"tx_id": "T1", "date": "2026-10-02", "merchant": f"{mark} 가구", "category": "가구", "amount": 90_000}
    payload = {"today": "2026-10-05", "transactions": [purchase | {"installment_months": 3}]}
    first = {"message_id": "1", "message": "전부 선결제해줘", "customer_ref": mark, "data": {"payload": payload}}
    proposal = client.post("/v1/agent/chat", json={"session_id": mark} | first).json()["selection"]["proposal_id"]
    paid = client.post("/v1/agent/chat", json={"session_id": mark, "message_id": "2", "confirm": proposal}).json()
    assert paid["status"] == "pay_confirmed"


def fill(app, client, mark):
    household = document(loans=[loan(name=f"{mark} 대출", kind="card", rate=0.17)])
    customer = client.put(f"/api/customers/by-external-id/{mark}", json=household).json()["customer_id"]
    client.put(f"/api/customers/{customer}/label", json={"label": f"{mark} 부부"}).raise_for_status()
    statement = f"거래일시,적요,출금액,입금액,잔액\n2026-09-03 10:00:00,{mark} 상회,5000,0,95000\n"
    upload = {"data": {"customer_id": customer}, "files": {"files": (f"{mark}.csv", statement.encode())}}
    client.post("/api/imports", **upload).raise_for_status()
    run = {"workflow_type": "FINANCIAL_HEALTH", "customer_id": customer}
    run_id = client.post("/agents/supervisor/run", json=run).json()["run_id"]
    batch(app).work(Shard(today().isoformat(), False, customer, customer))
    chat = {"workflow_type": "RETIREMENT_SIMULATION", "mode": "CHAT", "session_id": mark, "message_id": "1"}
    answer = client.post("/agents/supervisor/run", json=run | chat | {"message": "은퇴를 2년 늦추면?"}).json()
    assert answer["chat"]["status"] == "answered"
    artifacts(app).put(run_id, Artifact("note.txt", "text/plain", mark.encode()))
    DraftLog(database(app)).add(None, customer, 1, f"{mark} 초안")
    scenarios(app).save(customer, SavedScenario(name=mark, changes={"retirement_age": 66}))
    action = client.post(f"/api/customers/{customer}/plan").json()["actions"][-1]["id"]
    client.put(f"/api/customers/{customer}/plan/actions/{action}", json={"status": "declined"}).raise_for_status()
    client.post(f"/api/customers/{customer}/plan").raise_for_status()
    new_token(app, customer)
    pay(client, mark)
    return customer


def signed_in(app):
    client = client_of(app)
    client.headers.update(bearer(new_key(app, "admin")))
    return client


def every_row(app):
    with database(app).read() as connection:
        names = set(sa.inspect(connection).get_table_names()) - NOT_ABOUT_A_CUSTOMER
        return {name: set(map(repr, connection.exec_driver_sql(f"SELECT * FROM {name}"))) for name in names}


def file_bytes(app):
    """Read by another process, since closing a file here would drop SQLite's locks on it."""
    files = [path for path in app.home.parent.rglob("*") if path.is_file()]
    return subprocess.run(["cat", *files], capture_output=True, check=True).stdout
