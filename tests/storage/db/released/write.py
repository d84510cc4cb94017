"""Has a release store some invented customers, and keeps its database beside this file, with what it answered.

python -m tests.storage.db.released.write /path/to/that/releases/gotgan c1b2b84
"""

import gzip
import json
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import httpx

from testbed.households import document, loan
from testbed.servers import Server, environment, free_port
from testbed.statements import as_csv, as_text, bank, card, pension_portal, typical_export

PURCHASE = {"tx_id": "T1", "date": "2026-10-02", "merchant": "나무 가구", "category": "가구", "amount": 90_000}
CARD_DATA = {"payload": {"today": "2026-10-05", "transactions": [PURCHASE | {"installment_months": 3}]}}
# 적요 is both the description and the category here.
TRANSFERS = as_csv(
    [
        ["거래일시", "적요", "출금액", "입금액", "잔액"],
        ["2026-05-03 09:00:00", "박하늘", 30_000, 0, 970_000],
        ["2026-05-05 09:00:00", "김철수(월세)", 0, 600_000, 1_570_000],
        ["2026-05-09 09:00:00", "국민이민호", 450_000, 0, 1_120_000],
    ],
    "모임.csv",
)
EDITED = (
    "as_of: 2026-04-30\nmembers: [{role: self, birth_date: 1965-01-20, retirement_age: 63}]\nplan: {plan_to_age: 97}"
)


def store(http):
    def post(route, **content):
        reply = http.post(route, **content)
        assert reply.status_code < 400, reply.text
        return reply.json() if "json" in reply.headers.get("content-type", "") else None

    def upload(*files, field="files", **data):
        post("/api/imports", files=[(field, file[:2]) for file in files], data=data)

    upload(typical_export(), pension_portal(1_200_000, ("누리 연금보험", 300_000)), as_text(EDITED))
    upload(TRANSFERS, card(("2026-03-03 18:00", "동네마트", 220_000), ("2026-05-06", "꽃집", 8_000)), customer_id=1)
    upload(bank(("2026-04-25 09:00", "급여", 2_000_000), name="배우자.csv"), field="spouse", customer_id=1)

    for rate in (0.17, 0.18):
        sent = document(loans=[loan(name="카드론 110-234-567890", kind="card", rate=rate)])
        http.put("/api/customers/by-external-id/crm-2", json=sent).raise_for_status()
    http.put("/api/customers/2/label", json={"label": "단골 010-2345-6789"}).raise_for_status()

    http.headers["x-csrf"] = http.get("/console/sign-in").cookies["gotgan_csrf"]
    post("/console/form", data={"self.birth_date": "1965.1.20", "loan.balance": "1억 2,300만"})
    upload(typical_export(), customer_id=3)
    scenario = {"retirement_age": 65, "lump_sum": -30_000_000, "lump_sum_age": 70}
    post("/console/customers/2/scenarios", data={"name": "늦은 은퇴", "scenario": json.dumps(scenario)})

    for customer, workflow in ((1, "FINANCIAL_HEALTH"), (2, "FULL_DIAGNOSIS")):
        post("/agents/supervisor/run", json={"workflow_type": workflow, "customer_id": customer})
    turn = {"mode": "CHAT", "session_id": "s", "message_id": "1", "message": "은퇴를 2년 늦추면?"}
    post("/agents/supervisor/run", json={"workflow_type": "RETIREMENT_SIMULATION", "customer_id": 2} | turn)

    asked = {
        "session_id": "p",
        "message_id": "1",
        "message": "전부 선결제해줘",
        "customer_ref": "crm-2",
        "data": CARD_DATA,
    }
    proposal = post("/v1/agent/chat", json=asked)["selection"]["proposal_id"]
    paid = post("/v1/agent/chat", json={"session_id": "p", "message_id": "2", "confirm": proposal})
    return {"scenario": scenario, "card_request": asked, "confirmation_id": paid["confirmation_id"]}


def answers_of(http):
    runs = [f"/api/analysis-runs/{it['run_id']}" for it in http.get("/api/analysis-runs").json()["items"]]
    customers = http.get("/api/customers").json()["items"]
    versions = [f"/api/customers/{it['customer_id']}?version={n + 1}" for it in customers for n in range(it["version"])]
    return {route: http.get(route).json() for route in (*versions, *runs, *(f"{it}/evidence-paths" for it in runs))}


def main(program, release):
    with tempfile.TemporaryDirectory() as home:
        env, port = environment(home), free_port()

        def command(*words):
            return subprocess.run([program, *words], env=env, capture_output=True, check=True).stdout.decode()

        with Server([program, "serve", "--port", port], port, Path(home, "log"), env) as server:
            http = httpx.Client(base_url=server.url, timeout=300)
            known = store(http) | {"routes": answers_of(http)}
            known["key"] = command("keys", "create", "tester", "--role", "admin").strip()
            known["revoked_key"] = command("keys", "create", "leaver", "--role", "admin").strip()
            command("keys", "revoke", known["revoked_key"].split("_")[1])
        known["transactions"] = [command("export", "1", "--format", "csv", "--version", it) for it in "123"]
        with closing(sqlite3.connect(Path(home, "gotgan.db"))) as database:
            database.execute("VACUUM INTO ?", [f"{home}/whole.db"])
        for suffix, content in (("db", Path(home, "whole.db").read_bytes()), ("json", json.dumps(known).encode())):
            Path(__file__).with_name(f"{release}.{suffix}.gz").write_bytes(gzip.compress(content, mtime=0))


if __name__ == "__main__":
    main(*sys.argv[1:])
