import pkgutil
import re
from importlib import import_module

import pytest
from lxml import html

from gotgan.advice.scenarios.service import SavedScenario
from gotgan.app import App
from gotgan.app.admin import directory, erasure, keyring
from gotgan.app.advice import scenarios
from gotgan.app.household import households
from gotgan.app.storage import database
from gotgan.base.errors import Conflict
from gotgan.interfaces.web import mount, pages
from testbed.callers import client_of, diagnose, new_customer, new_key, new_token
from testbed.faults import count_rows
from testbed.households import household, loan

ROUTES = [
    (method, re.sub(r"\{\w+\}", "1", route.path))
    for page in pkgutil.iter_modules(pages.__path__)
    for route in import_module(f"{pages.__name__}.{page.name}").router.routes
    for method in route.methods
]
OPEN = {"/", "/console/", "/console/sign-in", "/console/sign-out", "/console/language"}


def test_with_keys_every_page_asks_to_sign_in_and_a_revoked_key_signs_out(app, browser):
    key = new_key(app, "adviser")
    for method, path in ROUTES:
        if path not in OPEN:
            assert browser.request(method, path, json={}).headers.get("location") == "/console/sign-in", path
    assert browser.post("/console/sign-in", data={"key": "wrong"}).status_code == 401
    assert browser.post("/console/sign-in", data={"key": new_token(app, new_customer(app)).secret}).status_code == 403

    cookie = browser.post("/console/sign-in", data={"key": key.secret}).headers["set-cookie"]
    assert ("HttpOnly" in cookie, "SameSite=strict" in cookie, browser.get("/console").status_code) == (True, True, 200)
    keyring(app).revoke(key.id)
    assert browser.get("/console").status_code == 303


def test_an_auditor_reads_and_replays_runs_and_changes_nothing(app, browser):
    run_id = diagnose(app, new_customer(app))
    browser.post("/console/sign-in", data={"key": new_key(app, "auditor").secret})
    assert "고금리 대출" in browser.get(f"/console/runs/{run_id}").text
    assert "모두 같습니다" in browser.post(f"/console/runs/{run_id}/replay").text
    assert [browser.post("/console/example").status_code, browser.get("/console/customers/1/health").status_code] == [
        403,
        403,
    ]


@pytest.mark.parametrize("forgery", [{"x-csrf": "guess"}, {"sec-fetch-site": "same-site"}])
def test_no_post_is_taken_from_another_page(browser, forgery):
    assert {browser.post(path, headers=forgery).status_code for method, path in ROUTES if method == "POST"} == {403}


def test_a_users_text_stays_text_under_a_strict_policy(app, browser):
    hostile = '<img src=x onerror=alert(1)>"'
    customer = households(app).create(household(loans=[loan(name=hostile, rate=0.15)])).customer_id
    directory(app).set_label(customer, hostile)
    for path in (
        f"/console?search={hostile}",
        "/console/customers/1/household",
        "/console/customers/1/health",
        "/console/runs/1",
    ):
        reply = browser.get(path)
        assert ("&lt;img src=x" in reply.text, "<img" in reply.text) == (True, False), path
        assert "default-src 'none'; script-src 'self';" in reply.headers["content-security-policy"]
    assert (
        browser.post("/console/language", data={"language": "en", "back": "//example.invalid"}).headers["location"]
        == "/console"
    )


def test_a_bad_scenario_or_too_little_data_is_a_page_that_says_why(app, browser):
    households(app).create(household(members=None))
    assert browser.get("/console/customers/1/household").status_code == 200
    page = html.fromstring(browser.get("/console/customers/1/retirement").text)
    assert "생년월일" in page.xpath("string(//*[@role='alert'])")
    assert "/console/customers/1/household" in page.xpath("//main//a/@href")
    customer = new_customer(app)
    for scenario in ("{", '{"pets": 1}'):
        assert (
            browser.get(f"/console/customers/{customer}/retirement/outlook", params={"scenario": scenario}).status_code
            == 422
        )


def test_a_saved_scenario_is_never_overwritten_and_follows_its_customer(app_on_each_database):
    app, later = app_on_each_database, SavedScenario(name="늦게", changes={"retirement_age": 66})
    customer = new_customer(app)
    for _ in range(2):
        scenarios(app).save(customer, later)
    with pytest.raises(Conflict):
        scenarios(app).save(customer, SavedScenario(name="늦게", changes={"retirement_age": 67}))
    assert scenarios(app).of(customer) == [later]
    erasure(app).erase(customer)
    assert count_rows(database(app), "saved_scenarios") == 0


def test_the_demo_is_off_in_production(tmp_path):
    with App(home=tmp_path, environment="production") as app:
        assert client_of(app, mount=mount).get("/demo").status_code == 404
