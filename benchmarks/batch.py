"""The batch against a loop over the API. Arguments: how many customers (100,000), and a database URL (SQLite)."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.harness import poster
from tests.support.servers import GOTGAN, environment, gotgan_server

LEAST_RATE, LEAST_RATIO, MOST_GROWTH = 300, 10, 1.25
API_CALLS = 500


def run_batch(env: dict[str, str], on: str) -> tuple[int, float, float]:
    """Customers diagnosed, seconds with start-up, and the peak memory of the largest process in MB."""
    started = time.perf_counter()
    with subprocess.Popen([GOTGAN, "batch", "--on", on, "--json"], env=env, stdout=subprocess.PIPE) as process:
        summary = json.load(process.stdout)
        usage = os.wait4(process.pid, 0)[2]
    assert summary["set_aside"] == 0
    return summary["diagnosed"], time.perf_counter() - started, usage.ru_maxrss / 1024


def api_rate(home: str, settings: dict[str, str]) -> float:
    with gotgan_server(home, **settings) as server:
        post = poster(server.port)

        def diagnose(customer_id: int) -> None:
            reply = post("/agents/supervisor/run", {"workflow_type": "FINANCIAL_HEALTH", "customer_id": customer_id})
            assert json.loads(reply)["status"] == "COMPLETED"

        time.sleep(5)  # the server warms the retirement kernel in the background
        diagnose(API_CALLS + 1)
        started = time.perf_counter()
        for customer_id in range(1, API_CALLS + 1):
            diagnose(customer_id)
        return API_CALLS / (time.perf_counter() - started)


def main(count: str = "100000", database_url: str | None = None) -> None:
    settings, tenth = {"database_url": database_url} if database_url else {}, int(count) // 10
    with tempfile.TemporaryDirectory() as home:
        env = environment(home, **settings)
        subprocess.run([GOTGAN, "sample", str(tenth)], env=env, check=True, capture_output=True)
        _, _, small_memory = run_batch(env, "2030-01-01")
        subprocess.run(
            [GOTGAN, "sample", str(int(count) - tenth), "--seed", "1"], env=env, check=True, capture_output=True
        )
        size = sum(file.stat().st_size for file in Path(home).glob("*.db"))
        diagnosed, seconds, memory = run_batch(env, "2030-01-02")
        grown = sum(file.stat().st_size for file in Path(home).glob("*.db")) - size
        print(f"{diagnosed:,} customers in {seconds:.0f} s on {os.cpu_count()} cores", flush=True)
        rate, looped = diagnosed / seconds, api_rate(home, settings)
    print(f"{grown / diagnosed / 1000:.0f} KB stored for each, on SQLite")
    for figure, met in (
        (f"{rate:.0f} customers a second (target: {LEAST_RATE})", rate >= LEAST_RATE),
        (
            f"{rate / looped:.1f}× a loop over the API, at {looped:.0f} a second (target: {LEAST_RATIO}×)",
            rate >= LEAST_RATIO * looped,
        ),
        (
            f"{memory:.0f} MB a process, and {small_memory:.0f} MB for a tenth as many (target: flat)",
            memory <= MOST_GROWTH * small_memory,
        ),
    ):
        print(f"{figure}: {'met' if met else 'MISSED'}")


if __name__ == "__main__":
    main(*sys.argv[1:])
