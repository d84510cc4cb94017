import pytest

from gotgan.interfaces.web import mount
from testbed.callers import client_of


@pytest.fixture
def browser(app):
    client = client_of(app, mount=mount)
    client.follow_redirects = False
    client.headers["x-csrf"] = client.get("/console/sign-in").cookies["gotgan_csrf"]
    return client
