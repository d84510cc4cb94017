"""The short form on a stored household."""

import pytest
from lxml import html

from gotgan.app.household import households
from testbed.statements import card, typical_export

TYPED = {"self.birth_date": "1965.1.20", "self.retirement_age": "63", "plan.monthly_expense": "300만"}
TOTALS = {"loan.balance": "1억 2,300만", "savings.balance": "5,000만", "month.income": "900만", "month.spending": "1만"}


def shown(browser):
    [form] = html.fromstring(browser.get("/console/customers/1").text).xpath("//*[@id='correct']//form")
    return dict.fromkeys(form.fields, "") | dict(form.form_values())


def upload(browser, file, **data):
    assert browser.post("/console/imports", files={"files": file[:2]}, data=data).status_code < 400


@pytest.mark.parametrize("at_first", [True, False], ids=["first form", "later form"])
def test_typed_totals_give_way_to_a_later_upload(app, browser, at_first):
    browser.post("/console/form", data=TYPED | (TOTALS if at_first else {}))
    browser.post("/console/form", data=shown(browser) | TOTALS | {"loan.rate": "4"})
    assert households(app).get(1).household.loans[0].balance == 123_000_000
    upload(browser, typical_export(), customer_id=1)
    stored = households(app).get(1).household
    assert (sum(it.balance for it in stored.loans), len(stored.accounts), len(stored.cashflow)) == (82_000_000, 5, 2)


def test_an_emptied_field_is_cleared_and_the_others_stay(app, browser):
    browser.post("/console/form", data=TYPED | TOTALS)
    emptied = dict.fromkeys(["self.retirement_age", "plan.monthly_expense", "loan.balance", "month.income"], "")
    browser.post("/console/form", data=shown(browser) | emptied)
    stored = households(app).get(1).household
    assert (stored.members[0].retirement_age, stored.plan.monthly_expense, stored.loans) == (None, None, None)
    assert (stored.accounts[0].balance, stored.cashflow[0].income, stored.cashflow[0].spending) == (
        5 * 10**7,
        None,
        10**4,
    )
    browser.post("/console/form", data=shown(browser))
    assert households(app).get(1).number == 2


def test_a_form_left_open_does_not_undo_a_newer_correction(app, browser):
    browser.post("/console/form", data=TYPED)
    left_open = shown(browser)
    browser.post("/console/form", data=left_open | {"self.retirement_age": "65"})
    refused = browser.post("/console/form", data=left_open | {"plan.monthly_saving": "100만"})
    assert (refused.status_code, "그사이" in refused.text) == (412, True)
    assert households(app).get(1).household.members[0].retirement_age == 65


def test_the_form_gives_people_to_a_household_of_card_rows(app, browser):
    upload(browser, card(("2026-05-04", "꽃", 5_000)))
    browser.post("/console/form", data=shown(browser) | TYPED | {"spouse.birth_date": "1967-03-01"})
    upload(browser, typical_export(), customer_id=1)
    members = households(app).get(1).household.members
    assert [(it.birth_date.year, it.sex, it.retirement_age) for it in members] == [
        (1965, "female", 63),
        (1967, None, None),
    ]
