"""Callers of the API, and customers for them to ask about."""

import pytest
from fastapi.testclient import TestClient
from typer.testing import CliRunner

from gotgan.admin.access.model import NewKey, NewToken
from gotgan.advice.supervisor.model import RunRequest
from gotgan.app.admin import keyring
from gotgan.app.advice import supervisor
from gotgan.app.household import households
from gotgan.interfaces.api.server import create_api
from gotgan.interfaces.cli.root import build
from testbed.households import household, loan


def client_of(app, **options):
    """Without the lifespan, so that no chore runs behind the test's back."""
    return TestClient(create_api(app, **options), base_url="http://127.0.0.1")


def new_key(app, role, name="test", **fields):
    return keyring(app).create_key(NewKey(name=name, role=role, **fields))


def new_token(app, customer_id):
    return keyring(app).create_token(customer_id, NewToken())


def bearer(issued):
    return {"Authorization": f"Bearer {issued.secret}"}


def new_customer(app, **identity):
    """One with a costly loan, so that a diagnosis has evidence."""
    return households(app).create(household(loans=[loan(rate=0.17, kind="card")]), **identity).customer_id


def diagnose(app, customer_id):
    """The id of a fresh run."""
    request = RunRequest(workflow_type="FINANCIAL_HEALTH", customer_id=customer_id, force=True)
    return supervisor(app).run(request)["run_id"]


@pytest.fixture
def command(app):
    """Runs `gotgan` in this process, on `app`'s data folder."""

    def run(*arguments, stdin=None, **settings):
        env = {f"GOTGAN_{name.upper()}": str(value) for name, value in ({"home": app.home} | settings).items()}
        words = [str(it) for it in arguments]
        return CliRunner().invoke(build(only=words[0]), words, input=stdin, env=env, catch_exceptions=False)

    return run
