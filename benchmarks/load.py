"""Sixty-four conversations at once, on SQLite and, where `mysqld` is on PATH, on MySQL."""

import itertools
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.chat import HOUSEHOLD
from benchmarks.harness import poster
from testbed.servers import MySQL, Server, gotgan_server

CONVERSATIONS, SECONDS = 64, 40
LEAST_SHARE, MOST_GROWTH = 0.8, 1.1
CORES = os.cpu_count() or 1


def converse(server: Server, customer_id: int, amounts: Iterator[int], seconds: float) -> list[float | None]:
    """Each turn's latency, or None for an error. Every turn is a new what-if, so none is reused."""
    post, session, latencies = poster(server.port), os.urandom(8).hex(), []
    chat = {"workflow_type": "RETIREMENT_SIMULATION", "mode": "CHAT", "customer_id": customer_id, "session_id": session}
    until = time.perf_counter() + seconds
    while (started := time.perf_counter()) < until:
        won = next(amounts)
        reply = post(
            "/agents/supervisor/run", chat | {"message_id": str(won), "message": f"생활비를 {won:,}원으로 하면?"}
        )
        fresh = b'"status":"COMPLETED"' in reply[:80] and b'"reused":false' in reply[-200:]
        latencies.append(time.perf_counter() - started if fresh else None)
    return latencies


def memory_mb(server: Server) -> float:
    sizes = subprocess.run(["ps", "-o", "rss=", "-g", str(server.process.pid)], capture_output=True, text=True)
    return sum(map(int, sizes.stdout.split())) / 1024


def measure(name: str, home: Path, **settings: str) -> None:
    amounts = itertools.count(2_400_001, 10)
    with gotgan_server(home, "--workers", CORES, **settings) as server, ThreadPoolExecutor(CONVERSATIONS) as pool:
        post = poster(server.port)
        customers = [json.loads(post("/api/customers", HOUSEHOLD))["customer_id"] for _ in range(CONVERSATIONS)]

        def crowd(seconds: float) -> tuple[list[float | None], float]:
            started = time.perf_counter()
            turns = [
                turn for talk in pool.map(lambda it: converse(server, it, amounts, seconds), customers) for turn in talk
            ]
            return turns, time.perf_counter() - started

        def one() -> list[float | None]:
            time.sleep(2)  # the outbox empties
            return converse(server, customers[0], amounts, SECONDS / 8)

        warming, _ = crowd(SECONDS / 2)
        before = one()
        early = memory_mb(server)
        turns, seconds = crowd(SECONDS)
        late = memory_mb(server)
        alone = statistics.median(before + one())  # on both sides, as the machine's speed drifts
    errors, rate, predicted = (warming + turns).count(None), len(turns) / seconds, CORES / alone
    print(f"{name}: {CORES} workers; one conversation alone takes {alone * 1000:.0f} ms a turn")
    for figure, met in (
        (f"{errors} errors in {len(warming + turns)} turns", not errors),
        (
            f"{rate:.1f} turns a second, {rate / predicted:.0%} of the {predicted:.1f} predicted (target: 80%)",
            rate >= LEAST_SHARE * predicted,
        ),
        (f"memory {early:.0f} MB, then {late:.0f} MB (target: flat)", late <= MOST_GROWTH * early),
    ):
        print(f"  {figure}: {'met' if met else 'MISSED'}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        measure("SQLite", Path(folder, "sqlite"))
        if shutil.which("mysqld"):
            with MySQL(folder) as mysql:
                measure("MySQL", Path(folder, "mysql"), database_url=mysql.new_database())


if __name__ == "__main__":
    main()
