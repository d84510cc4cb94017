"""Schemathesis against a real server, whose outside sources are all a mock on loopback."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from gotgan.app import App
from testbed.browser import console
from testbed.callers import bearer, diagnose, new_customer, new_key
from testbed.markets import Markets

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 4))
PHASES = os.environ.get("FUZZ_PHASES", "fuzzing")
ENVIRONMENT = {
    "NO_PROXY": "*",
    "PYTHONPATH": str(Path(__file__).parents[3]),
    "SCHEMATHESIS_HOOKS": "tests.admin.operations.fuzzing_hooks",
}

# Real ids, so that requests get past the first 404. Erasure is given a customer of its own.
CONFIGURATION = """
[parameters]
"path.customer_id" = {customer}
"path.run_id" = {run}

[[operations]]
include-method = "DELETE"
parameters = {{ "path.customer_id" = {spare} }}
"""


@pytest.mark.timeout(1800)
def test_no_request_gets_a_server_error(app, tmp_path, logged):
    customer, spare = new_customer(app), new_customer(app)
    settings = CONFIGURATION.format(customer=customer, spare=spare, run=diagnose(app, customer))
    (tmp_path / "schemathesis.toml").write_text(settings)
    authorization = bearer(new_key(app, "admin", per_minute=1_000_000))["Authorization"]
    with Markets() as markets, App(home=app.home, **markets.settings) as served, console(served) as url:
        command = [Path(sys.executable).with_name("schemathesis"), "run", f"{url}/openapi.json"]
        command += ["--header", f"Authorization: {authorization}", "--request-timeout=120"]
        command += ["--checks=not_a_server_error,status_code_conformance,content_type_conformance"]
        command += [f"--max-examples={EXAMPLES}", "--seed=2026", "--generation-database=none", "--no-shrink"]
        command += [f"--phases={PHASES}", "--suppress-health-check=all", "--warnings=off", "--max-redirects=0"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, env=os.environ | ENVIRONMENT)
    crashes = [str(line) for line in logged() if line["event"] in ("request_failed", "request_overtaken")]
    assert done.returncode == 0 and not crashes, "\n".join([done.stdout, done.stderr, *crashes])
    print(done.stdout[-600:])
