"""`gotgan statements` beside edgartools, and a whole report from cache, each as a whole process.

    python -m benchmarks.research [--peer-python PATH]

It needs the recorded responses. Without `--peer-python`, edgartools is installed into a throw-away environment.
"""

import argparse
import gzip
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import install_peers, judge
from testbed.market_recordings import Recordings
from testbed.markets import Markets
from testbed.needs import SHARED
from testbed.servers import GOTGAN, environment

ROUNDS = 5
PEER = "edgartools==5.62.1"
PEER_PROGRAM = """
import json, sys
from edgar.entity.parser import EntityFactsParser
facts = EntityFactsParser.parse_company_facts(json.load(open(sys.argv[1])))
for statement in (facts.income_statement, facts.balance_sheet, facts.cash_flow_statement):
    print(statement(periods=12, annual=False, as_dataframe=True).to_json())
"""
# A child starts with its parent's peak memory, so a small process stands between this one and the one measured.
MEASURING_PROGRAM = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""
REPORTS = (
    ("NVDA", "--peer", "MRVL", "--as-of", "2025-09-15"),
    ("삼성전자", "--peer", "SK하이닉스", "--as-of", "2026-07-31"),
)


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s ({self.cpu_seconds:.2f} s of CPU), {self.megabytes:.0f} MB"


def cost_of(command: list[object], env: dict[str, str]) -> Cost:
    started = time.perf_counter()
    measuring = [sys.executable, "-S", "-c", MEASURING_PROGRAM, *map(str, command)]
    done = subprocess.run(measuring, env=env, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return Cost(time.perf_counter() - started, *map(float, done.stdout.split()))


def medians(commands: list[list[object]], env: dict[str, str]) -> list[Cost]:
    """In turn, so that all see the same noise, after one round that fills the caches."""
    rounds = [[cost_of(command, env) for command in commands] for _ in range(ROUNDS + 1)][1:]
    return [Cost(*map(statistics.median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer-python", type=Path, help=f"A Python that already has {PEER}")
    peer_python = parser.parse_args().peer_python
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    with tempfile.TemporaryDirectory() as scratch, Markets(Recordings(SHARED / "markets")) as markets:
        facts = Path(scratch, "nvidia.json")
        facts.write_bytes(gzip.decompress((SHARED / "markets/sec/companyfacts/CIK0001045810.json.gz").read_bytes()))
        env = environment(Path(scratch, "home"), **markets.settings) | {"HOME": scratch}
        peer = [peer_python or install_peers(Path(scratch, "peer"), PEER), "-c", PEER_PROGRAM, facts]
        ours, theirs = medians([[GOTGAN, "statements", facts, "--json"], peer], env)
        print(f"gotgan statements: {ours}\n{PEER}: {theirs}")
        speed, memory = theirs.seconds / ours.seconds, ours.megabytes / theirs.megabytes
        results = [
            judge(f"Speed: {speed:.1f} times the peer's", "5 or more", speed >= 5),
            judge(f"Memory: {memory:.0%} of the peer's", "50% or less", memory <= 0.5),
        ]
        for arguments, cost in zip(REPORTS, medians([[GOTGAN, "research", *it] for it in REPORTS], env), strict=True):
            results.append(judge(f"Report on {arguments[0]} from cache: {cost}", "under 5 s", cost.seconds < 5))
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
