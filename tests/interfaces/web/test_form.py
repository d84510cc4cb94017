"""The short form, and the forms of a stored household."""

import json

import pytest
from lxml import html

from gotgan.app.admin import directory
from gotgan.app.household import households
from gotgan.household.checks import parse_household
from testbed.callers import new_key
from testbed.households import household, loan
from testbed.needs import shared
from testbed.statements import card, typical_export

TYPED = {"self.birth_date": "1965.1.20", "self.retirement_age": "63", "plan.monthly_expense": "300만"}
TOTALS = {"loan.balance": "1억 2,300만", "savings.balance": "5천", "month.income": "900만", "month.spending": "1만"}


def opened(browser, place, customer=1):
    """A function that sends that form, with some inputs changed."""
    page = browser.get(f"/console/customers/{customer}/household/edit", params={"place": place})
    [form] = html.fromstring(page.text).xpath("//form[@id='row']")
    shown = dict.fromkeys(form.fields, "") | dict(form.form_values())
    return lambda changed: browser.post(form.action, data=shown | changed)


def upload(browser, file, **data):
    assert browser.post("/console/imports", files={"files": file[:2]}, data=data).status_code < 400


def refusals(reply):
    return [it.text_content().strip() for it in html.fromstring(reply.text).xpath("//*[@role='alert']//li")]


def stored(app):
    return households(app).get(1).household


def test_typed_totals_give_way_to_a_later_upload(app, browser):
    browser.post("/console/form", data=TYPED | TOTALS | {"loan.rate": "4.125"})
    assert [(it.balance, it.rate) for it in stored(app).loans] == [(123_000_000, 0.04125)]
    assert stored(app).accounts[0].balance == 50_000_000
    upload(browser, typical_export(), customer_id=1)
    after = stored(app)
    assert (sum(it.balance for it in after.loans), len(after.accounts), len(after.cashflow)) == (82_000_000, 5, 2)


def test_a_bare_300_is_not_taken_for_300_won(browser):
    typed = {"self.birth_date": "1968.3.15", "plan.monthly_saving": "0", "savings.balance": "5,000원"}
    assert refusals(browser.post("/console/form", data=typed | {"plan.monthly_expense": "300"})) == [
        "은퇴 계획 › 은퇴 후 한 달 생활비: 300원인지 300만 원인지 단위를 붙여 적어 주세요."
    ]


@pytest.mark.parametrize(
    "wrong",
    [
        {"has_spouse": "yes"},
        {"has_spouse": "no", "spouse.birth_date": "1967.1.1"},
        {"spouse.gross_monthly_income": "300만"},
        {"self.birth_date": "2025.1.1"},
        {"savings.balance": "많이"},
        {"label": "가" * 101},
    ],
)
def test_a_refused_short_form_makes_no_customer(app, browser, wrong):
    assert browser.post("/console/form", data=TYPED | {"savings.balance": "1억"} | wrong).status_code == 422
    assert directory(app).page().items == []


def test_an_emptied_field_is_cleared_and_the_others_stay(app, browser):
    browser.post("/console/form", data=TYPED | TOTALS)
    opened(browser, "members[0]")({"retirement_age": ""})
    opened(browser, "cashflow[0]")({"income": ""})
    [member], [month] = stored(app).members, stored(app).cashflow
    assert (member.retirement_age, str(member.birth_date)) == (None, "1965-01-20")
    assert (month.income, month.spending) == (None, 10_000)
    opened(browser, "plan")({})
    assert households(app).get(1).number == 3


def test_a_form_left_open_saves_its_own_change_and_never_undoes_a_newer_one(app, browser):
    browser.post("/console/form", data=TYPED | TOTALS)
    left_open = opened(browser, "members[0]")
    left_open({"retirement_age": "65"})
    left_open({"gross_monthly_income": "500만"})
    refused = left_open({"retirement_age": "60"})
    assert (refused.status_code, "‘65’" in refused.text) == (412, True)
    assert [(it.retirement_age, it.gross_monthly_income) for it in stored(app).members] == [(65, 5_000_000)]


def test_a_form_left_open_neither_edits_another_row_nor_adds_its_own_twice(app, browser):
    browser.post("/console/form", data=TYPED | TOTALS | {"brokerage.balance": "1억"})
    first, new = opened(browser, "accounts[0]"), opened(browser, "accounts")
    assert [new({"name": "적금", "kind": "savings"}).status_code for _ in range(2)] == [303, 412]
    browser.post("/console/customers/1/household/rows?place=accounts[0]", data={"version": 2, "to": "removed"})
    assert first({"balance": "7천"}).status_code == 412
    assert [(it.name, it.balance) for it in stored(app).accounts] == [("주식과 펀드", 100_000_000), ("적금", None)]


def test_the_form_gives_people_to_a_household_of_card_rows(app, browser):
    upload(browser, card(("2026-05-04", "꽃", 5_000)))
    opened(browser, "members")({"birth_date": "1965.1.20", "retirement_age": "63"})
    opened(browser, "members")({"birth_date": "1967-03-01"})
    upload(browser, typical_export(), customer_id=1)
    assert [(it.birth_date.year, it.sex, it.retirement_age) for it in stored(app).members] == [
        (1965, "female", 63),
        (1967, None, None),
    ]


def test_a_rate_typed_as_a_fraction_is_asked_about(app, browser):
    refused = browser.post("/console/form", data=TYPED | TOTALS | {"loan.rate": "0.041"})
    assert refusals(refused) == ["자산과 한 달 살림 › 대출 금리: 0.041%인지 4.1%인지 %를 붙여 적어 주세요."]
    browser.post("/console/form", data=TYPED | TOTALS | {"loan.rate": "0.5%"})
    assert stored(app).loans[0].rate == 0.005


def test_a_renamed_property_keeps_its_loan_and_its_sale(app, browser):
    flat = {"name": "오피스텔", "kind": "real_estate", "market_value": 200_000_000}
    sale = {"kind": "sell", "property": "오피스텔", "age": 70}
    households(app).create(household(properties=[flat], loans=[loan(secured_on="오피스텔")], plan={"events": [sale]}))
    opened(browser, "properties[0]")({"name": "역삼 오피스텔"})
    assert (stored(app).loans[0].secured_on, stored(app).plan.events[0].property) == ("역삼 오피스텔",) * 2
    assert "역삼 오피스텔" in browser.get("/console/customers/1/sources").text


def test_a_form_that_is_sent_untouched_changes_nothing(app, browser):
    for path in sorted(shared("evals/households").glob("*.json"))[::4]:
        life = parse_household(json.loads(path.read_text(encoding="utf-8")))
        customer = households(app).create(life).customer_id
        lists = ("members", "accounts", "properties", "loans", "insurance", "cashflow")
        for place in ("", "plan", *(f"{it}[0]" for it in lists if getattr(life, it))):
            assert "did=nothing" in opened(browser, place, customer)({}).headers["location"], (path.name, place)


def test_removing_a_customer_takes_a_confirmation_and_the_key_that_the_api_asks_for(app, browser):
    browser.post("/console/form", data=TYPED)
    keys = {role: new_key(app, role).secret for role in ("adviser", "admin")}
    statuses = []
    for role, sure in (("adviser", {"sure": "on"}), ("admin", {}), ("admin", {"sure": "on"})):
        browser.post("/console/sign-in", data={"key": keys[role]})
        statuses.append(
            (browser.post("/console/customers/1/remove", data=sure).status_code, len(directory(app).page().items))
        )
    assert statuses == [(403, 1), (422, 1), (303, 0)]
