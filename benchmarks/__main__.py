"""Runs every benchmark, or those named, each in a process of its own."""

import subprocess
import sys

ALL = (
    "commands",
    "engine",
    "chat",
    "prepay",
    "imports",
    "research",
    "batch",
    "release",
    "load",
    "keeping",
    "access",
    "understanding",
    "guards",
)

for name in sys.argv[1:] or ALL:
    print(f"\n== {name}", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=False)
