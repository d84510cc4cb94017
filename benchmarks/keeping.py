"""What is stored for a what-if and for a batch, an export's memory, an erasure's cost, and a backup under load."""

import itertools
import json
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import httpx

from benchmarks.chat import HOUSEHOLD
from benchmarks.harness import judge, poster
from benchmarks.imports import write_bank_csv
from benchmarks.load import converse
from testbed.servers import GOTGAN, environment, gotgan_server

WHAT_IFS, CUSTOMERS, ROWS, PADDED_MB = 60, 300, 300_000, 400
# From a small process, since a child's peak starts at its parent's.
_PEAK = "import os, subprocess as s, sys; print(os.wait4(s.Popen(sys.argv[1:]).pid, 0)[2].ru_maxrss, file=sys.stderr)"


def run(home: Path, *words: object) -> bytes:
    return subprocess.run([GOTGAN, *map(str, words)], env=environment(home), check=True, capture_output=True).stdout


def stored_kb(home: Path) -> float:
    """Whole pages, indexes and slack included."""
    with closing(sqlite3.connect(home / "gotgan.db")) as connection:
        used = (
            "(page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
        )
        return connection.execute(f"SELECT {used}").fetchone()[0] / 1000


def what_ifs(home: Path) -> None:
    with gotgan_server(home) as server:
        post = poster(server.port)
        chat = {"workflow_type": "RETIREMENT_SIMULATION", "mode": "CHAT", "session_id": "s"}
        chat["customer_id"] = json.loads(post("/api/customers", HOUSEHOLD))["customer_id"]
        sizes = []
        for man in range(240, 241 + WHAT_IFS):
            turn = chat | {"message_id": str(man), "message": f"생활비를 {man}만원으로 하면?"}
            assert json.loads(post("/agents/supervisor/run", turn))["chat"]["status"] == "answered"
            sizes.append(stored_kb(home))
    each = (sizes[-1] - sizes[0]) / WHAT_IFS
    judge(f"A new what-if stores {each:.1f} KB", "25", each <= 25)


def batches(home: Path) -> None:
    run(home, "sample", CUSTOMERS)
    sizes = [stored_kb(home)]
    for on in ("2026-10-01", "2026-10-02", "2026-10-03", "2026-11-03"):
        run(home, "batch", "--on", on)
        sizes.append(stored_kb(home))
    first, *days, month = ((after - before) / CUSTOMERS for before, after in itertools.pairwise(sizes))
    print(f"A customer's first batch stores {first:.1f} KB")
    judge(f"Unchanged, a day later {max(days):.1f} KB and a month later {month:.1f} KB", "5", max(*days, month) <= 5)


def export(home: Path) -> None:
    def peak_mb(customer_id: int) -> float:
        with out.open("wb") as file:
            command = [sys.executable, "-c", _PEAK, GOTGAN, "customers", "export", str(customer_id)]
            return int(subprocess.run(command, env=env, stdout=file, stderr=subprocess.PIPE).stderr) / 1024

    env, out = environment(home), home / "export.json"
    run(home, "sample", 1)
    write_bank_csv(home / "bank.csv", ROWS)
    run(home, "import", home / "bank.csv")
    small, large = peak_mb(1), peak_mb(2)
    assert sum(len(it["transactions"]) for it in json.loads(out.read_bytes())["households"]) == ROWS
    judge(f"Exporting {ROWS:,} rows takes {large:.0f} MB, and none {small:.0f} MB", "twice", large <= 2 * small)


def erasure(home: Path) -> None:
    """The longest wait of another writer says whether it stalls anybody."""
    run(home, "sample", CUSTOMERS)
    run(home, "batch")
    for customer_id in (1, 3):
        with gotgan_server(home) as server, httpx.Client(base_url=server.url, trust_env=False, timeout=60) as client:
            client.delete(f"/api/customers/{customer_id}").raise_for_status()  # loads the code
            with ThreadPoolExecutor(1) as pool:
                began, waits = time.perf_counter(), []
                erasing = pool.submit(client.delete, f"/api/customers/{customer_id + 1}")
                while not erasing.done():
                    asked = time.perf_counter()
                    client.put("/api/customers/9/label", json={"label": str(asked)}).raise_for_status()
                    waits.append(time.perf_counter() - asked)
                erasing.result().raise_for_status()
        took, megabytes = (asked + waits[-1] - began) * 1000, stored_kb(home) / 1000
        print(f"Erasure from {megabytes:.0f} MB: {took:.0f} ms; other writes took at most {max(waits) * 1000:.0f} ms")
        with closing(sqlite3.connect(home / "gotgan.db")) as connection, connection:
            connection.execute("CREATE TABLE IF NOT EXISTS padding (row)")
            connection.executemany("INSERT INTO padding VALUES (randomblob(1000))", [()] * PADDED_MB * 1000)


def backup(home: Path) -> None:
    amounts, file, restored = itertools.count(2_400_001, 10), home / "backup.gz", home / "restored"
    with gotgan_server(home, "--workers", 2) as server, ThreadPoolExecutor(8) as pool:
        post = poster(server.port)
        customers = [json.loads(post("/api/customers", HOUSEHOLD))["customer_id"] for _ in range(8)]

        def crowd(seconds: float) -> list[float | None]:
            return [
                it for talk in pool.map(lambda it: converse(server, it, amounts, seconds), customers) for it in talk
            ]

        answered = len(crowd(10))
        with subprocess.Popen([GOTGAN, "backup", file], env=environment(home), stdout=subprocess.DEVNULL) as backing_up:
            meanwhile = []
            while backing_up.poll() is None:
                meanwhile += crowd(1)
    found = json.loads(run(restored, "restore", file, "--json"))
    whole = (
        found["verification"]["intact"] and found["verification"]["records"] >= 2 * answered and None not in meanwhile
    )
    figure = f"Backed up after {answered} turns and during {len(meanwhile)} more; restored {found['runs']} runs"
    judge(figure, "none lost or failed, and verified", whole)


def main(*names: str) -> None:
    measures: list[Callable[[Path], None]] = [what_ifs, batches, export, erasure, backup]
    for measure in (it for it in measures if it.__name__ in names or not names):
        with tempfile.TemporaryDirectory() as home:
            measure(Path(home))


if __name__ == "__main__":
    main(*sys.argv[1:])
