import gc
import os
import subprocess

import pytest
from fastapi.testclient import TestClient
from hypothesis import HealthCheck, settings

from gotgan.app import App
from tests.support.servers import GOTGAN, MySQL, environment

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_finish():
    # A full collection over everything that the tests import can pause a heartbeat for longer than a short lease.
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(autouse=True, scope="session")
def _no_settings_from_outside():
    for name in [name for name in os.environ if name.startswith("GOTGAN_")]:
        del os.environ[name]


@pytest.fixture(scope="session")
def mysql(tmp_path_factory):
    with MySQL(tmp_path_factory.mktemp("mysql")) as server:
        yield server


@pytest.fixture(params=["sqlite", "mysql"])
def database_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/test.db"
    return request.getfixturevalue("mysql").new_database()


@pytest.fixture
def app(tmp_path):
    """An empty Gotgan on SQLite."""
    with App(home=tmp_path / "home") as made:
        yield made


@pytest.fixture
def app_on_each_database(tmp_path, database_url):
    with App(home=tmp_path / "home", database_url=database_url) as made:
        yield made


@pytest.fixture
def client(app):
    from gotgan.api.server import create_api

    with TestClient(create_api(app), base_url="http://127.0.0.1") as made:
        yield made


@pytest.fixture
def gotgan(tmp_path):
    """Runs the installed command, on the same data folder as `app`."""

    def run(*arguments, stdin="", **settings):
        env = environment(tmp_path / "home", **settings) | {"COLUMNS": "120"}
        command = [GOTGAN, *map(str, arguments)]
        return subprocess.run(command, env=env, input=stdin, capture_output=True, text=True, cwd=tmp_path)

    return run
