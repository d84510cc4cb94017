"""A new what-if over HTTP, with 10,000 paths and everything stored, against one simulation."""

import json
import statistics
import tempfile

from benchmarks.floor import milliseconds
from benchmarks.harness import poster
from gotgan.law import Law
from gotgan.retirement.changes import Changes
from gotgan.retirement.planner import Planner
from testbed import households
from testbed.servers import gotgan_server

WARM_UP, ROUNDS = 10, 150
HOUSEHOLD = households.document(insurance=[])  # fires rules, so that there is evidence to store


def measure() -> dict[str, list[float]]:
    """The two take turns, so that whatever else the machine is doing weighs on each alike."""
    study = Planner(Law.load()).study(households.household(insurance=[]))
    study.simulate()  # loading the kernel can outlast the connection's keep-alive
    timings: dict[str, list[float]] = {"simulation": [], "turn": []}
    replies = []
    with tempfile.TemporaryDirectory() as home, gotgan_server(home) as server:
        post = poster(server.port)
        customer_id = json.loads(post("/api/customers", HOUSEHOLD))["customer_id"]
        chat = {"workflow_type": "RETIREMENT_SIMULATION", "mode": "CHAT", "customer_id": customer_id, "session_id": "s"}
        amounts = range(240, 240 + WARM_UP + ROUNDS)
        for man in amounts:
            turn = chat | {"message_id": str(man), "message": f"생활비를 {man}만원으로 하면 자금이 충분할까?"}
            changes = Changes(monthly_expense=man * 10_000)
            timings["simulation"].append(milliseconds(lambda changes=changes: study.simulate(changes)))
            timings["turn"].append(milliseconds(lambda turn=turn: replies.append(post("/agents/supervisor/run", turn))))
    for man, reply in zip(amounts, map(json.loads, replies), strict=True):
        assert reply["status"] == "COMPLETED" and not reply["meta"]["reused"] and reply["evidence_refs"]
        assert reply["chat"]["changes"] == {"monthly_expense": man * 10_000}
        assert reply["analysis_results"]["retirement_simulation"]["paths"] == 10_000
    return {name: times[WARM_UP:] for name, times in timings.items()}


def main() -> None:
    timings = measure()
    simulation, turn = (statistics.median(timings[name]) for name in ("simulation", "turn"))
    print(f"Medians of {ROUNDS}: one simulation {simulation:.1f} ms")
    print(f"A new what-if over HTTP: {turn:.1f} ms (p95 {statistics.quantiles(timings['turn'], n=20)[-1]:.1f} ms)")
    own = (turn - simulation) / simulation
    print(f"The turn's own work is {own:.2f} simulations. Target: under 0.5: {'met' if own < 0.5 else 'MISSED'}")


if __name__ == "__main__":
    main()
