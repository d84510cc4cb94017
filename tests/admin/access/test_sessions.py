"""The console's cookie."""

from datetime import timedelta

import pytest

from gotgan.app import App
from gotgan.app.admin import keyring
from gotgan.app.storage import database
from gotgan.interfaces.web import mount
from gotgan.storage.db import utc_now
from testbed.callers import client_of, new_key
from testbed.faults import count_rows


def sign_in(app, key, **headers):
    """Gives the Set-Cookie header, and a way to come back with that cookie."""
    client = client_of(app, mount=mount)
    client.follow_redirects = False
    headers |= {"cookie": "gotgan_csrf=t", "x-csrf": "t"}
    cookie = client.post("/console/sign-in", data={"key": key.secret}, headers=headers).headers["set-cookie"]
    headers["cookie"] += f"; {cookie.partition(';')[0]}"
    return cookie, lambda method="GET", path="/console": client.request(method, path, headers=headers).status_code


def test_the_cookie_is_not_the_key_and_a_copy_of_it_ends_on_signing_out(app):
    key = new_key(app, "adviser")
    (cookie, here), (_, elsewhere) = sign_in(app, key), sign_in(app, key)
    session = cookie.partition(";")[0].partition("=")[2]
    assert key.secret[-20:] not in cookie and here() == 200
    assert client_of(app).get("/api/customers", headers={"Authorization": f"Bearer {session}"}).status_code == 401
    here("POST", "/console/sign-out")
    assert (here(), elsewhere()) == (303, 200)


def test_a_session_ends_after_a_working_day(app, monkeypatch):
    _, visit = sign_in(app, new_key(app, "adviser"))
    monkeypatch.setattr("gotgan.admin.access.keyring.utc_now", lambda: utc_now() + timedelta(hours=13))
    assert visit() == 303
    keyring(app).sweep()
    assert count_rows(database(app), "console_sessions") == 0


@pytest.mark.parametrize(
    ("environment", "headers", "secure"),
    [("production", {}, True), ("development", {"x-forwarded-proto": "https"}, True), ("development", {}, False)],
)
def test_production_marks_the_cookie_secure_whatever_the_proxy_says(tmp_path, environment, headers, secure):
    with App(home=tmp_path, environment=environment) as app:
        assert ("Secure" in sign_in(app, new_key(app, "adviser"), **headers)[0]) is secure
