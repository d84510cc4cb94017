"""Whole commands, from start to exit, each on an empty data folder and with the kernel already compiled."""

import statistics
import subprocess
import tempfile
import time

from benchmarks.harness import judge
from testbed.needs import SHARED
from testbed.servers import GOTGAN, environment

ROUNDS = 5
EXPORT = SHARED / "formats/banksalad.xlsx"
COMMANDS = {
    "--help": (["--help"], 0.3),
    "advise on the example couple": (["advise", "--example"], 7),
    **({"advise on a 뱅크샐러드 export": (["advise", EXPORT], 5)} if EXPORT.exists() else {}),
}


def seconds(arguments: list) -> float:
    with tempfile.TemporaryDirectory() as home:
        started = time.perf_counter()
        subprocess.run([GOTGAN, *arguments], env=environment(home), check=True, capture_output=True)
        return time.perf_counter() - started


if __name__ == "__main__":
    for name, (arguments, limit) in COMMANDS.items():
        taken = statistics.median(seconds(arguments) for _ in range(ROUNDS))
        judge(f"gotgan {name}: {taken:.2f} s", f"under {limit} s", taken < limit)
