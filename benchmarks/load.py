"""Sixty-four conversations at once, on SQLite and, where `mysqld` is on PATH, on MySQL; then one abusive caller.

The argument `abuse` runs the last alone.
"""

import http.client
import itertools
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

from benchmarks.chat import HOUSEHOLD
from benchmarks.harness import judge, poster
from gotgan.app import App
from testbed.callers import bearer, new_customer, new_key, new_token
from testbed.servers import MySQL, Server, gotgan_server

CONVERSATIONS, SECONDS = 64, 40
LEAST_SHARE, MOST_GROWTH = 0.8, 1.1
REPORTS, ROUNDS, ROUND_SECONDS, MOST_SLOWING = 60, 3, 6, 2
CORES = os.cpu_count() or 1


def converse(
    server: Server,
    customer_id: int,
    amounts: Iterator[int],
    seconds: float,
    headers: dict | None = None,
    pause: float = 0,
) -> list[float | None]:
    """Each turn's latency, or None for an error. Every turn is a new what-if, so none is reused."""
    post, session, latencies = poster(server.port, headers), os.urandom(8).hex(), []
    chat = {"workflow_type": "RETIREMENT_SIMULATION", "mode": "CHAT", "customer_id": customer_id, "session_id": session}
    until = time.perf_counter() + seconds
    while (started := time.perf_counter()) < until:
        won = next(amounts)
        reply = post(
            "/agents/supervisor/run", chat | {"message_id": str(won), "message": f"생활비를 {won:,}원으로 하면?"}
        )
        fresh = b'"status":"COMPLETED"' in reply[:80] and b'"reused":false' in reply[-200:]
        latencies.append(time.perf_counter() - started if fresh else None)
        time.sleep(pause)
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


def flood(server: Server, headers: dict, stop: threading.Event, *, hangs_up: bool) -> Counter[int | None]:
    """Sixty reports on 100,000 paths at once. Counts the statuses, with None for each that it hung up on."""

    def report(seed: int) -> int | None:
        body = json.dumps({"household": HOUSEHOLD, "paths": 100_000, "seed": seed})
        with closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
            connection.request("POST", "/api/simulations/report", body, headers | {"Content-Type": "application/json"})
            stop.wait(0.5 if hangs_up else None)
            connection.sock.settimeout(0.01)
            try:
                return connection.getresponse().status
            except TimeoutError:
                return None

    with ThreadPoolExecutor(REPORTS) as pool:
        return Counter(pool.map(report, [int.from_bytes(os.urandom(4)) for _ in range(REPORTS)]))


def pester(server: Server, headers: dict, stop: threading.Event, customer_id: int) -> Counter[int | None]:
    """The chat's costliest question, again and again, and never of the same scenario."""
    chat = {"workflow_type": "RETIREMENT_SIMULATION", "mode": "CHAT", "customer_id": customer_id}
    chat["session_id"], post, statuses = str(customer_id), poster(server.port, headers), Counter[int | None]()
    for man in itertools.takewhile(lambda _: not stop.is_set(), itertools.count(200)):
        turn = {"message_id": str(man), "message": f"생활비를 {man}만원으로 하고 가장 좋은 전략을 알려줘"}
        statuses[200 if b'"answered"' in post("/agents/supervisor/run", chat | turn) else None] += 1
    return statuses


def abuse(home: Path) -> None:
    """One worker, so that the others cannot be lucky. Quiet and abused rounds alternate, as the machine drifts."""
    amounts = itertools.count(2_400_001, 10)
    with App(home=home) as app, gotgan_server(home) as server, ThreadPoolExecutor(1) as pool:
        others, customer_id = bearer(new_key(app, "service")), new_customer(app)
        talk = partial(converse, server, customer_id, amounts, ROUND_SECONDS, others, pause=0.1)
        abuses = {
            f"sends {REPORTS} reports at once": lambda *given: flood(*given[:3], hangs_up=False),
            "sends them and hangs up": lambda *given: flood(*given[:3], hangs_up=True),
            "keeps asking the chat for strategies": pester,
        }
        talk()
        for deed, do in abuses.items():
            quiet, abused, statuses, usual, peak = [], [], Counter[int | None](), memory_mb(server), 0.0
            for _ in range(ROUNDS):
                quiet += talk()
                abuser = new_customer(app)  # a new one, so that no rate limit helps
                doing = pool.submit(do, server, bearer(new_token(app, abuser)), stop := threading.Event(), abuser)
                abused += talk()
                peak = max(peak, memory_mb(server))
                stop.set()
                statuses += doing.result()
                time.sleep(1)
            print(f"One token {deed}: {statuses[429]} refused, {statuses[200]} answered")
            print(f"  memory {usual:.0f} MB, then {peak:.0f} MB; {(quiet + abused).count(None)} errors for the others")
            for name, place in (("median", 9), ("p95", 18)):
                calm, during = (statistics.quantiles(filter(None, it), n=20)[place] * 1000 for it in (quiet, abused))
                judge(f"  their {name}: {calm:.0f} ms, then {during:.0f} ms", "double", during <= MOST_SLOWING * calm)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        if sys.argv[1:] != ["abuse"]:
            measure("SQLite", Path(folder, "sqlite"))
            if shutil.which("mysqld"):
                with MySQL(folder) as mysql:
                    measure("MySQL", Path(folder, "mysql"), database_url=mysql.new_database())
        abuse(Path(folder, "abuse"))


if __name__ == "__main__":
    main()
