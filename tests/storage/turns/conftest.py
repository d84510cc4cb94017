import pytest

from testbed.redis import Redis


@pytest.fixture(scope="session")
def redis(tmp_path_factory):
    with Redis(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture(params=["sqlite", "mysql", "redis"])
def settings(request, tmp_path):
    """What an `App` needs to keep its turns in each store."""
    settings = {"home": tmp_path / "home"}
    if request.param == "mysql":
        settings["database_url"] = request.getfixturevalue("mysql").new_database()
    if request.param == "redis":
        settings["redis_url"] = request.getfixturevalue("redis").new_url()
    return settings
