"""What a person wrote stays text on every page that shows it."""

from icalendar import Calendar

from gotgan.app.advice import plans
from gotgan.app.household import households
from gotgan.household.checks import parse_household
from testbed.plans import CLEANER

MARKUP = '"><u>{0}'
PAGES = ("plan", "retirement", "retirement/advice", "scenarios", "report", "health", "household", "sources", "manage")


def test_names_are_escaped_in_pages_and_in_the_calendar(app, browser):
    named = {rows: [it | {"name": f"{it['name']}{MARKUP}"} for it in CLEANER[rows]] for rows in ("accounts", "loans")}
    customer = households(app).create(parse_household(CLEANER | named), label=MARKUP).customer_id
    home = f"/console/customers/{customer}"
    browser.post(f"{home}/scenarios", params={"scenario": '{"monthly_expense": 1000000}'}, data={"name": MARKUP})
    run = f"/console/runs/{plans(app).plan(customer).run_id}"
    for address in (*(f"{home}/{it}" for it in PAGES), run, "/console", "/console/calls?on=2026-11-01"):
        page = browser.get(address)
        assert (address, page.status_code, "<u>" in page.text) == (address, 200, False)
        assert "&lt;u&gt;" in page.text or address.endswith("/advice"), address
    events = Calendar.from_ical(browser.get(f"{home}/plan.ics").content).walk("VEVENT")
    assert any(MARKUP in it["summary"] + it["description"] for it in events)
