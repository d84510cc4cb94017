"""Getting a household in, correcting it and tracing its numbers, in a real browser."""

import json
import re

import pytest
from playwright.sync_api import expect

from gotgan.app import App
from gotgan.app.admin import directory
from gotgan.app.household import households
from gotgan.household.checks import parse_household
from testbed.browser import afresh, console, watched_page
from testbed.clerk import customer_of, enter, fill, follow, press, save, start
from testbed.needs import shared
from testbed.statements import bank, banksalad, card, encrypted, locked_zip, table, typical_export

ENOUGH = {"self__birth_date": "1968.3.15", "plan__monthly_expense": "2백", "savings__balance": "5천"}
MONTHS = [
    (f"2026-0{month}-{day}", party, amount)
    for month in (5, 6)
    for day, party, amount in (
        ("01", "급여", 3_000_000),
        ("05", "대출이자", -600_000),
        ("10", "누리마트", -400_000 - 1_000 * month),
        (f"{36 - month}", "누리식당", -50_000),
    )
]


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with App(home=tmp_path_factory.mktemp("console")) as app, console(app) as address, watched_page(address) as page:
        yield app, page


@pytest.fixture
def app(served):
    return served[0]


@pytest.fixture
def page(served):
    with afresh(served[1], refusals=[412, 422]) as page:
        yield page


def choose(page, *uploads, field="files"):
    files = [{"name": it.name, "mimeType": "application/octet-stream", "buffer": it.content} for it in uploads]
    page.set_input_files(f"[name={field}]", files)


def from_files(page, *uploads, name="", spouse=()):
    page.goto("/console/customers/new")
    page.fill("#upload [name=label]", name)
    choose(page, *uploads)
    choose(page, *spouse, field="spouse")
    press(page, "파일 읽기")
    return customer_of(page)


def stored(app, customer):
    return households(app).get(customer).household


def without_origins(value):
    if isinstance(value, dict):
        return {name: without_origins(it) for name, it in value.items() if name != "origin"}
    return [without_origins(it) for it in value] if isinstance(value, list) else value


def test_a_rare_field_is_folded_away_until_it_is_asked_for_mistyped_or_filled(app, page):
    life = json.loads(shared("evals/households/two-homes.json").read_text(encoding="utf-8"))
    home = f"/console/customers/{households(app).create(parse_household(life)).customer_id}/household"
    costs, farmed = page.locator("[name=deductible_costs]"), page.locator("[name=years_farmed]")
    page.goto(home)
    page.locator("a[href*=deductible_costs]").first.click()
    expect(costs).to_be_focused()
    expect(farmed).to_be_hidden()
    save(page, {"deductible_costs": 15_000_000})
    expect(page.locator("a[href*=deductible_costs]")).to_have_count(0)

    page.goto(f"{home}/edit?place=properties[1]")
    expect(costs).to_be_visible()
    fill(page, {"years_farmed": "오래"})
    page.locator(".rare summary").click()
    page.get_by_role("button", name="저장").click()
    expect(farmed).to_be_focused()


def test_a_whole_life_goes_in_by_forms_alone(app, page):
    life = json.loads(shared("evals/households/teacher.json").read_text(encoding="utf-8"))
    typed = stored(app, enter(page, "김선생", life))
    assert without_origins(typed.model_dump(mode="json")) == without_origins(
        parse_household(life).model_dump(mode="json")
    )


def test_a_refused_form_marks_its_input_keeps_what_was_typed_and_makes_nobody(app, page):
    before = directory(app).page().items
    start(page, "박둘", has_spouse="yes", **ENOUGH)
    expect(page.locator("[name='spouse.birth_date']")).to_be_focused()
    fill(page, {"spouse.birth_date": "1970.1.1", "loan.rate": "410"}, "#short")
    page.keyboard.press("Enter")
    expect(page.locator(".field:has([name='loan.rate']) .wrong")).to_contain_text("%에서")
    expect(page.locator("[aria-invalid]")).to_have_count(1)
    assert directory(app).page().items == before

    fill(page, {"loan.rate": "4.1", "loan.balance": "3천", "loan.monthly_payment": "50만"}, "#short")
    page.keyboard.press("Enter")
    typed = stored(app, customer_of(page))
    assert (len(typed.members), typed.loans[0].rate) == (2, 0.041)
    assert (typed.accounts[0].balance, typed.plan.monthly_expense) == (50_000_000, 2_000_000)


def test_two_people_who_fill_in_the_same_are_listed_apart_and_one_is_removed(app, page):
    for name in ("쌍둥이 언니", "쌍둥이 동생"):
        start(page, name, self__birth_date="1968.3.15")
        expect(page.locator("h1")).to_have_text(name)
    page.goto("/console?search=쌍둥이")
    expect(page.locator(".customers tbody tr")).to_contain_text(["자료 부족", "자료 부족"])
    follow(page, "쌍둥이 언니")
    follow(page, "이름 바꾸기·삭제")
    page.get_by_label("되돌릴 수 없다는").check()
    press(page, "고객 삭제")
    assert [it.label for it in directory(app).page("쌍둥이").items] == ["쌍둥이 동생"]


def test_the_list_gives_an_outlook_and_the_next_action_without_the_plan_being_opened(app, page):
    life = json.loads(shared("evals/households/low-income.json").read_text(encoding="utf-8"))
    households(app).create(parse_household(life), label="최경비")
    page.goto("/console?search=최경비")
    row = page.locator(".customers tbody tr")
    expect(row).to_contain_text(re.compile(r"6\d세.*(든든함|불안함|부족함).*(까지|기한 지남)", re.DOTALL))


def test_no_spouse_takes_out_her_files_and_income_and_can_be_undone(app, page):
    hers = banksalad(
        ("2026-03-25 09:00:00", "수입", "급여>미분류", "누리상사", 1_230_000, "그린 통장"),
        person=("서그린", "남", 60),
        assets=[("자유입출금 자산", "그린 통장", 7_000_000)],
        name="배우자 2026-03-01~2026-04-30.xlsx",
    )
    customer = from_files(page, typical_export(), spouse=[hers])

    def held():
        now = stored(app, customer)
        return len(now.members), sum(it.income for it in now.cashflow), "그린 통장" in [it.name for it in now.accounts]

    assert held() == (2, 9_230_000, True)
    follow(page, "가구 정보")
    follow(page, "고치기 ?: 배우자")
    press(page, "배우자 빼기")
    assert (held(), stored(app, customer).spouse_known) == ((1, 8_000_000, False), True)
    press(page, "되돌리기")
    assert held() == (2, 9_230_000, True)

    follow(page, "고치기 ?: 배우자")
    press(page, "배우자 빼기")
    follow(page, "자료")
    choose(page, hers, field="spouse")
    press(page, "파일 읽기")
    assert held() == (2, 9_230_000, True)


def test_an_older_tab_never_undoes_a_save(app, page):
    start(page, "두 탭", self__birth_date="1968.3.15")
    customer = customer_of(page)
    follow(page, "고치기 ?: 본인")
    with page.expect_popup() as opened:
        page.evaluate("open(location.href)")
    older = opened.value
    older.wait_for_load_state()
    save(page, {"retirement_age": 65})
    fill(older, {"retirement_age": 60})
    older.keyboard.press("Enter")
    expect(older.get_by_role("alert")).to_contain_text("‘65’")
    save(older, {"retirement_age": "", "gross_monthly_income": 5_000_000})
    older.close()
    assert [(it.retirement_age, it.gross_monthly_income) for it in stored(app, customer).members] == [(65, 5_000_000)]


def test_an_upload_says_what_it_added_and_its_notes_outlast_a_save_until_it_is_withdrawn(app, page):
    rows = [
        ("2026-05-04 10:00", "꽃집", 5_000),
        ("2026-05-09 11:00", "서점", 12_000),
        ("2026-05-20 12:00", "빵집", 7_000),
    ]
    customer = from_files(page, card(*rows, name="오월.csv"), name="한카드")
    for name, said in (("겹침.csv", "3행이 모두 다른 파일에 이미 있어"), ("겹침.csv", "이미 넣은 파일")):
        choose(page, card(*rows, titles=[["이용내역"]], name=name))
        press(page, "파일 읽기")
        expect(page.get_by_role("status")).to_contain_text(said)
    assert from_files(page, card(*rows, name="오월.csv"), name="다른 사람") == customer
    expect(page.get_by_role("status")).to_contain_text("고객이 이미 있어")
    expect(page.locator("h1")).to_have_text("한카드")

    follow(page, "가구 정보")
    follow(page, "본인 정보 적기")
    save(page, {"birth_date": "1970-01-02"})
    follow(page, "자료")
    expect(page.locator(".given")).to_contain_text(["한 번만 셌습니다", "오월.csv", "생년월일 1970-01-02"])
    for left in (2, 1, 0):
        press(page, "철회")
        expect(page.locator(".given")).to_have_count(left)
    assert (stored(app, customer).cashflow, stored(app, customer).members) == (None, None)


def test_two_locked_files_each_get_a_password(app, page):
    page.goto("/console/customers/new")
    choose(page, encrypted(typical_export(), "680315"), locked_zip(card(("2026-05-04", "꽃", 5_000)), "1234"))
    page.get_by_role("button", name="파일 읽기").click()
    page.get_by_label("xlsx의 암호").fill("680315")
    page.get_by_label("zip의 암호").fill("0000")
    page.keyboard.press("Enter")
    expect(page.locator("label:has(.wrong)")).to_have_text(re.compile("^locked.zip"))
    page.get_by_label("zip의 암호").fill("1234")
    press(page, "파일 읽기")
    expect(page.locator(".given")).to_have_count(2)


@pytest.mark.parametrize(
    ("rule", "field", "typed"),
    [
        ("대출마다 월 상환액", "monthly_payment", "80만"),
        ("만기일", "maturity", "2027.6.1"),
        ("보장하는지", "covers", "암, 실손"),
    ],
)
def test_what_is_missing_leads_to_its_field_and_back(app, page, rule, field, typed):
    life = json.loads(shared("evals/households/tenant.json").read_text(encoding="utf-8"))
    life["loans"] = [{"name": "신용", "kind": "credit", "balance": 9_000_000, "rate": 0.05}]
    del life["accounts"][1]["maturity"], life["insurance"][0]["covers"]
    page.goto(f"/console/customers/{households(app).create(parse_household(life)).customer_id}/health")
    lacking = page.locator("#not-assessed li", has_text=rule)
    lacking.first.get_by_role("link").click()
    expect(page.locator(f"[name={field}]")).to_be_focused()
    page.keyboard.type(typed)
    press(page, "저장")
    expect(page.locator(".score")).to_be_visible()
    expect(lacking).to_have_count(0)


def test_dsr_and_a_category_open_to_the_rows_that_add_up_to_them_and_a_row_is_sorted_again(app, page):
    customer = from_files(page, bank(*MONTHS))
    follow(page, "재무 건강")
    page.locator(".tiles div", has_text="DSR").get_by_role("button", name="17").click()  # over pay of about 3,500,000
    with page.expect_navigation():
        page.locator(".source:popover-open li li li", has_text="5월: 대출 상환 600,000원").get_by_role("link").click()
    expect(page.locator("#total")).to_have_text("600,000원")
    expect(page.locator(".ledger tbody tr")).to_have_text(
        [re.compile("2026-05-05.*대출이자.*bank.csv › 3행", re.DOTALL)]
    )

    follow(page, "씀씀이")
    follow(page, "405,500원")
    expect(page.locator(".totals dd")).to_have_text(["2건", "811,000원", "405,500원"])
    follow(page, "바꾸기 ?: 누리마트")
    follow(page, "같은 거래 2건 모두")
    page.get_by_label("사업이나 임대").check()
    press(page, "저장")
    expect(page.locator("#total")).to_have_text("0원")
    assert [(it.income, it.spending) for it in stored(app, customer).cashflow] == [
        (2_595_000, 650_000),
        (2_594_000, 650_000),
    ]

    follow(page, "모두 보기")
    page.get_by_role("searchbox").fill("406,000원")
    page.keyboard.press("Enter")
    expect(page.locator(".ledger tbody tr")).to_contain_text(["직접 답함"])
    follow(page, "바꾸기 ?: 누리마트")
    page.get_by_label("의료비").check()
    press(page, "저장")
    assert [(it.income, it.medical) for it in stored(app, customer).cashflow] == [(2_595_000, 0), (3_000_000, 406_000)]


def test_a_foreign_purchase_is_given_its_won_amount(page):
    from_files(page, table("이용일자|가맹점명|이용금액;2026-06-01|별빛마트|900000;2026-06-30|HOTEL LUNA|USD 500"))
    follow(page, "가리지 못한 돈 알려 주기")
    expect(page.get_by_role("status")).to_contain_text("외화 거래")
    expect(page.locator("main")).not_to_contain_text("gotgan")
    page.get_by_label("USD 500").fill("731,200원")
    press(page, "저장")
    expect(page.get_by_role("row", name="기타")).to_contain_text("731,200원")
    page.goto(page.url.replace("/spending", "/sources"))
    expect(page.locator(".remarks li", has_text="2026-06 USD")).to_contain_text("731,200원")


def test_unsorted_money_is_asked_about(page):
    from_files(page, bank(("2026-06-01", "급여", 900_000), ("2026-06-30", "<b>누리상사", -800_000)))
    follow(page, "가리지 못한 돈 알려 주기")
    expect(page.get_by_role("status")).to_contain_text("수입과 지출을 알 수 없습니다")
    expect(page.locator("main")).not_to_contain_text("gotgan")
    page.get_by_label("<b>누리상사").select_option(label="의료비")
    press(page, "저장")
    expect(page.get_by_role("row", name="의료")).to_contain_text("800,000원")
