import gc
import os
import shutil
import subprocess
from contextlib import suppress
from unittest import mock

import pytest
import sqlalchemy as sa
from fastapi.testclient import TestClient
from hypothesis import HealthCheck, settings

from gotgan.app import App
from gotgan.storage.db.migrate import migrate
from testbed.command import run_forked
from testbed.graph_server import neo4j, neo4j_server
from testbed.servers import GOTGAN, MySQL, environment

__all__ = ["neo4j", "neo4j_server"]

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


@pytest.fixture(autouse=True, scope="session")
def _migrate_sqlite_once(tmp_path_factory):
    """A new SQLite database starts as a copy of a migrated one. Tests of migration itself use `real_migrations`."""
    folder = tmp_path_factory.mktemp("migrated")
    migrate(sa.create_engine(f"sqlite:///{folder}/original", poolclass=sa.NullPool))

    def copy_then_migrate(engine):
        if engine.dialect.name == "sqlite":
            copy = shutil.copy(folder / "original", folder / "copy")
            with suppress(OSError):  # a link never replaces a database that another process has just made
                os.link(copy, engine.url.database)
            copy.unlink()
        migrate(engine)

    with mock.patch("gotgan.storage.db.database.migrate", copy_then_migrate):
        yield


@pytest.fixture
def real_migrations(monkeypatch):
    monkeypatch.setattr("gotgan.storage.db.database.migrate", migrate)


@pytest.fixture(scope="session")
def mysql(tmp_path_factory):
    # Nothing here cuts the power, and waiting for the disk is most of the time that a new schema takes.
    with MySQL(tmp_path_factory.mktemp("mysql"), "--innodb-flush-method=nosync", "--innodb-doublewrite=OFF") as server:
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
    from gotgan.interfaces.api.server import create_api

    with TestClient(create_api(app), base_url="http://127.0.0.1") as made:
        yield made


@pytest.fixture
def gotgan(tmp_path):
    """Runs the command, on the same data folder as `app`. With `installed`, it starts cold, as a user's does."""

    def run(*arguments, stdin="", installed=False, **settings):
        env = environment(**{"home": tmp_path / "home"} | settings) | {"COLUMNS": "120"}
        words = list(map(str, arguments))
        if installed:
            return subprocess.run([GOTGAN, *words], env=env, input=stdin, capture_output=True, text=True, cwd=tmp_path)
        return run_forked(words, env, stdin, tmp_path)

    return run
