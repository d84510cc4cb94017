import json
from datetime import timedelta

import pytest

from gotgan.admin.access import keyring as keyring_module
from gotgan.admin.access.model import LOCAL, Forbidden, RateLimited, Role, Unauthenticated
from gotgan.admin.access.rates import Rates
from gotgan.app import App
from gotgan.app.admin import access, keyring
from gotgan.base.errors import BadInput, Conflict, NotConfigured
from gotgan.storage.db import utc_now
from testbed.callers import bearer, client_of, new_customer, new_key, new_token


def later(monkeypatch, **wait):
    monkeypatch.setattr(keyring_module, "utc_now", lambda: utc_now() + timedelta(**wait))


def test_a_key_names_its_caller_until_it_is_revoked(app_on_each_database):
    app = app_on_each_database
    assert access(app).identify(None) is LOCAL
    key = new_key(app, "adviser", "김상담")
    caller = access(app).identify(key.secret)
    assert (caller.role, caller.owner) == (Role.ADVISER, "adviser:김상담")
    keyring(app).revoke(key.id)
    for secret in (key.secret, None):  # revoking the last key must not open the door
        with pytest.raises(Unauthenticated):
            access(app).identify(secret)


def test_only_a_digest_is_stored(app):
    key = new_key(app, "admin")
    stored = b"".join(path.read_bytes() for path in app.home.glob("gotgan.db*"))
    assert key.id.encode() in stored
    assert key.secret[-64:].encode() not in stored


@pytest.mark.parametrize("spoil", [lambda it: it[:-1], lambda it: it[:-4] + "0000", str.upper, lambda it: it + "가"])
def test_a_nearly_right_secret_is_wrong(app, spoil):
    with pytest.raises(Unauthenticated):
        access(app).identify(spoil(new_key(app, "admin").secret))


def test_a_token_lasts_fifteen_minutes_and_is_then_swept(app, monkeypatch):
    key = new_key(app, "admin", days=1)
    token = new_token(app, new_customer(app))
    later(monkeypatch, minutes=14)
    assert keyring(app).find(token.secret)
    later(monkeypatch, minutes=16)
    assert not keyring(app).find(token.secret) and keyring(app).find(key.secret)
    later(monkeypatch, days=2)
    assert not keyring(app).find(key.secret)
    assert keyring(app).sweep() == 1
    assert keyring(app).has_keys()


def test_revoking_a_key_revokes_the_tokens_it_asked_for(app):
    customer, client = new_customer(app), client_of(app)
    leaked, other = new_key(app, "service"), new_key(app, "service")
    secrets = [
        client.post(f"/api/customers/{customer}/tokens", headers=bearer(it)).json()["secret"] for it in (leaked, other)
    ]
    keyring(app).revoke(leaked.id)
    reads = [client.get(f"/api/customers/{customer}", headers={"Authorization": f"bearer {it}"}) for it in secrets]
    assert [it.status_code for it in reads] == [401, 200]


def test_no_token_is_made_while_nothing_would_check_it(app):
    with pytest.raises(Conflict, match="keys create"):
        new_token(app, new_customer(app))


def test_a_customer_cannot_be_given_a_key(app):
    with pytest.raises(BadInput, match="token"):
        new_key(app, "customer")


def test_a_monitor_sees_no_customer(app):
    with pytest.raises(Forbidden):
        access(app).check_customer(new_key(app, "monitor").caller, new_customer(app))


def test_production_is_closed_before_its_first_key(tmp_path):
    with App(home=tmp_path, environment="production") as app:
        assert client_of(app).get("/api/customers").status_code == 401
        keyring(app).revoke(new_key(app, "admin").id)
        with pytest.raises(NotConfigured):
            access(app).insist_on_keys()


def test_a_rate_refills_and_belongs_to_one_caller(app):
    now = 0.0
    rates, busy, calm = Rates(lambda: now), new_key(app, "adviser", per_minute=3), new_key(app, "adviser")
    for _ in range(3):
        rates.spend(busy)
    with pytest.raises(RateLimited) as refusal:
        rates.spend(busy)
    assert refusal.value.retry_seconds == 20
    rates.spend(calm)
    now = 20.0
    rates.spend(busy)


def test_a_fresh_token_does_not_reset_its_customers_rate(app):
    new_key(app, "admin")
    rates, customer = Rates(lambda: 0.0), new_customer(app)
    first = new_token(app, customer)
    for _ in range(120):
        rates.spend(first)
    with pytest.raises(RateLimited):
        rates.spend(new_token(app, customer))


def test_the_commands_make_list_and_revoke(app, command):
    secret = command("keys", "create", "app", "--role", "service").stdout.strip()
    token = json.loads(command("keys", "token", new_customer(app), "--minutes", 5, "--json").stdout)
    assert access(app).identify(secret).role is Role.SERVICE
    assert access(app).identify(token["secret"]).customer_id == 1
    listed = command("keys", "list", "--json").stdout
    assert secret not in listed
    assert "revoked" in command("keys", "revoke", json.loads(listed)["items"][0]["id"], "--lang", "en").stdout
    assert keyring(app).find(secret) is None
    for wrong in (["create", "x", "--role", "root"], ["revoke", "nope"], ["token", 9], ["token", 1, "--minutes", 9999]):
        assert command("keys", *wrong).exit_code == 2
