"""The batch against a loop over the API, then its plans. Arguments: how many customers, and `sqlite` or `mysql`."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from benchmarks import plans
from benchmarks.harness import judge, poster
from testbed.servers import GOTGAN, MySQL, environment, gotgan_server

LEAST_RATE, LEAST_RATIO, MOST_GROWTH = 300, 10, 1.25
API_CALLS, WARM_UP_CALLS = 300, 50


class Timed(NamedTuple):
    customers: int
    seconds: float  # start-up included
    cpu_seconds: float  # of Gotgan's processes, without a database server's
    megabytes: float  # the peak of the largest process


def add_samples(env: dict[str, str], count: int, seed: int, gotgan: Path = GOTGAN) -> None:
    subprocess.run([gotgan, "sample", str(count), "--seed", str(seed)], env=env, check=True, capture_output=True)
    os.sync()  # so that nothing timed next waits for these writes


def run_batch(env: dict[str, str], on: str, gotgan: Path = GOTGAN) -> Timed:
    started = time.perf_counter()
    with subprocess.Popen([gotgan, "batch", "--on", on, "--json"], env=env, stdout=subprocess.PIPE) as process:
        summary = json.load(process.stdout)
        usage = os.wait4(process.pid, 0)[2]
    assert summary["set_aside"] == 0
    seconds, cpu_seconds = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    return Timed(summary["diagnosed"], seconds, cpu_seconds, usage.ru_maxrss / 1024)


def api_rate(home: Path, settings: dict[str, str]) -> float:
    """One call after another, to a warm server on a quiet disk."""
    with gotgan_server(home, **settings) as server:
        post = poster(server.port)

        def diagnose(customers: range) -> None:
            for it in customers:
                reply = post("/agents/supervisor/run", {"workflow_type": "FINANCIAL_HEALTH", "customer_id": it})
                assert json.loads(reply)["status"] == "COMPLETED"

        # A plan waits for the retirement kernel, which the server would otherwise load behind the timed calls.
        post("/agents/supervisor/run", {"workflow_type": "RETIREMENT_SIMULATION", "customer_id": 1})
        diagnose(range(API_CALLS + 1, API_CALLS + WARM_UP_CALLS + 1))
        started = time.perf_counter()
        diagnose(range(1, API_CALLS + 1))
        return API_CALLS / (time.perf_counter() - started)


def stored_bytes(home: Path) -> int:
    return sum(file.stat().st_size for pattern in ("*.db", "data/*/*.ibd") for file in home.glob(pattern))


def main(count: str = "100000", store: str = "sqlite") -> None:
    few = max(int(count) // 10, API_CALLS + WARM_UP_CALLS)
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        settings = {"database_url": stack.enter_context(MySQL(home)).new_database()} if store == "mysql" else {}
        env = environment(home, **settings)
        add_samples(env, few, seed=0)
        looped = api_rate(home, settings)
        small = run_batch(env, "2030-01-01")
        add_samples(env, int(count) - few, seed=1)
        before = stored_bytes(home)
        whole = run_batch(env, "2030-01-02")
        kilobytes = (stored_bytes(home) - before) / whole.customers / 1000
    rate, cpu_ms = whole.customers / whole.seconds, whole.cpu_seconds * 1000 / whole.customers
    print(f"{whole.customers:,} customers on {store} in {whole.seconds:.0f} s, on {os.cpu_count()} cores")
    print(f"each took {cpu_ms:.1f} ms of Gotgan's CPU time, and {kilobytes:.0f} KB of storage")
    judge(f"{rate:.0f} customers a second", f"{LEAST_RATE}", rate >= LEAST_RATE)
    ratio = rate / looped
    judge(f"{ratio:.1f}× a loop over the API, at {looped:.0f} a second", f"{LEAST_RATIO}×", ratio >= LEAST_RATIO)
    memory = f"{whole.megabytes:.0f} MB a process, and {small.megabytes:.0f} MB for {few:,} customers"
    judge(memory, "flat", whole.megabytes <= MOST_GROWTH * small.megabytes)
    plans.main(count, store)


if __name__ == "__main__":
    main(*sys.argv[1:])
