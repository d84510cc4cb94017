import csv
import io
import json
import re
import unicodedata
from datetime import date

import pytest

from gotgan.app.household import households
from gotgan.base.messages import Language
from gotgan.household.checks import parse_household
from gotgan.household.model import Household
from gotgan.importers.documents import TypedDocument
from gotgan.importers.uploads import EXAMPLE, Upload
from gotgan.importers.writing import household_file, prefilled_file, transactions_csv
from testbed.statements import as_text, bank, banksalad, card, typical_export

EXPORT = typical_export()
CLEAN = {
    "as_of": "2026-06-30",
    "members": [{"role": "self", "birth_date": "1968-03-15", "sex": "male", "retirement_age": 62}],
    "loans": [{"name": "대출 🏠", "kind": "mortgage", "balance": 150_000_000, "rate": 0.041}],
    "insurance": [{"name": "1004", "covers": ["cancer", "care"]}],
    "properties": [],
    "cashflow": [{"month": "2026-05", "income": 5_000_000, "spending": 3_000_000}],
    "plan": {"monthly_expense": 3_000_000, "law": False, "home_pension": {}},
}
TYPED = """# 우리 집
As Of: 2026년 6월 30일
members:
  - role: 본인
    birth_date: 1968.3.15
    sex: 남
    retirement_age: 만 62세
    national_pension:
      expected_monthly:
loans:
  - {name: 대출 🏠, kind: 주택담보대출, balance: 1억 5000만원, rate: 4.1%}
insurance:
  - name: 1004
    covers: cancer, care
properties: 없음
cashflow:
  - month: 2026.5
    income: 5,000,000
    spending: 300만원
plan: {monthly-expense: "₩3,000,000", law: 아니오, home_pension: {}}
"""
SELF = "as_of: 2026-04-30\nmembers: [{role: self, birth_date: 1965-01-20}]\n"


def content(imported):
    """The household without the places that it was read from."""
    return json.loads(re.sub(r'"origin":\{[^}]*\}', '"origin":null', imported.version.household.model_dump_json()))


@pytest.mark.parametrize(
    "upload",
    [
        as_text(json.dumps(CLEAN, indent="\t"), "home.json"),
        as_text(TYPED),
        as_text(unicodedata.normalize("NFD", TYPED)),
        Upload("메모.txt", TYPED.replace("\n", "\r\n").encode("utf-16")),
    ],
    ids=["json", "typed", "mac", "notepad"],
)
def test_a_file_as_people_type_it_is_the_clean_household(load, upload):
    assert content(load(upload)) == parse_household(CLEAN).model_dump(mode="json")


def test_every_mistake_is_listed_with_its_file_line_and_cause(refusal):
    text = TYPED.replace("4.1%", "4.1").replace("1억 5000만원", "-5").replace("retirement_age", "retirment_age")
    assert refusal(
        as_text(text.replace("300만원", "많이").replace("sex: 남", "role: self"), "집.yaml")
    ).splitlines() == [
        "집.yaml: line 6: gives role twice",
        "집.yaml: line 7, members[0].retirment_age: is not a known field; did you mean retirement_age?",
        "집.yaml: line 11, loans[0].balance: cannot be negative",
        "집.yaml: line 11, loans[0].rate: rates are fractions: for 4.1% write 0.041",
        "집.yaml: line 19, cashflow[0].spending: must be a whole number",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("as_of: 2026-06-30\n", "members: is required"),
        ("members: [{role: self, age: 60}]\n", "as_of: is required"),
        (SELF + "plan:\n\tlaw: true\n", "line 4: is indented with a tab"),
        (SELF + "plan: {law: true\n", "is not valid YAML or JSON"),
        (SELF + "plan: {monthly_expense: 3,000,000}\n", "line 3: between braces, an amount with commas needs quotes"),
        (SELF + "plan: {monthly_expense: 3.000}\n", "line 3, plan.monthly_expense: must be a whole number"),
        (SELF + "plan: {return_rate: .nan}\n", "plan.return_rate: must be a number"),
        (SELF + "accounts: &a []\nloans: *a\n", "line 4: a value that starts with *"),
        (SELF + "---\n" + SELF, "line 4: starts a second document"),
        ("- 1\n- 2\n", "is not a household file"),
    ],
)
def test_a_broken_file_names_its_cause(refusal, text, cause):
    assert cause in refusal(as_text(text))


def test_an_implausible_value_is_a_warning_with_its_line(load):
    text = TYPED.replace("expected_monthly:", "expected_monthly: 1400만원").replace("5,000,000", "500")
    warnings = [warning.en.split(": ")[1] for warning in load(as_text(text)).report.warnings]
    assert warnings == ["row 17, cashflow[0].income", "row 4, members[0].national_pension.expected_monthly"]


def test_the_example_couple_is_complete(load):
    imported = load(Upload(EXAMPLE.name, EXAMPLE.read_bytes()))
    household = imported.version.household
    assert [member.birth_date.year for member in household.members] == [1968, 1970]
    assert (len(household.cashflow), household.spouse_known, imported.report.warnings) == (12, True, ())


@pytest.mark.parametrize("language", Language)
@pytest.mark.parametrize(
    "upload", [EXPORT, card(("2026-05-04", "커피", 4_500)), as_text(TYPED)], ids=["export", "card", "typed"]
)
def test_the_prefilled_file_left_blank_changes_nothing(load, upload, language):
    alone = load(upload)
    form = as_text(prefilled_file(alone.version.household, language), "form.yaml")
    assert content(load(upload, form)) == content(alone)


def fill(form, **answers):
    for field, value in answers.items():
        form = re.sub(rf"(?m)^( *{field}:) +(false +)?#", rf"\1 {value} #", form, count=1)
    return as_text(form, "form.yaml")


def test_the_prefilled_file_fills_the_gaps_and_outlasts_a_later_export(load):
    form = prefilled_file(load(EXPORT).version.household)
    answers = fill(
        form,
        birth_date="1965.1.20",
        expected_monthly="95만원",
        monthly_payment="70만원",
        covers="death",
        spouse_known="true",
    )
    first = load(EXPORT, answers)
    later = banksalad(
        ("2026-07-25 07:00:00", "수입", "급여", "회사", 4_000_000, "누리 입출금통장"),
        debts=[("장기대출", "누리 주택담보대출", 78_000_000)],
        name="2026-05-01~2026-07-31.xlsx",
    )
    for imported, owed in ((first, 80_000_000), (load(later, customer_id=first.report.customer_id), 78_000_000)):
        household = imported.version.household
        (member,) = household.members
        assert (member.birth_date, member.age, member.national_pension.expected_monthly) == (
            date(1965, 1, 20),
            None,
            950_000,
        )
        assert (household.loans[0].balance, household.loans[0].monthly_payment) == (owed, 700_000)
        assert (household.insurance[0].covers, household.spouse_known) == (("death",), True)
    assert (first.report.net_worth_won, first.report.warnings) == (502_500_001, ())


def test_beside_an_export_a_file_needs_neither_date_nor_age(load):
    household = load(EXPORT, as_text("members: [{role: self, retirement_age: 63}]")).version.household
    assert (household.as_of, household.members[0].age, household.members[0].retirement_age) == (
        date(2026, 4, 30),
        61,
        63,
    )
    assert household.spouse_known


def test_beside_an_export_a_file_may_tell_of_the_spouse_alone(load):
    members = load(EXPORT, as_text("members: [{role: spouse, birth_date: 15/03/1963}]")).version.household.members
    assert [(it.age, it.birth_date) for it in members] == [(61, None), (None, date(1963, 3, 15))]


def test_stated_values_win_also_under_a_shorter_name(load):
    stated = """properties: [{name: 우리 집, kind: home, market_value: 6억원}]
accounts:
  - {name: IRP, kind: irp, balance: 4100만원}
  - {name: 다른 은행 적금, kind: installment_savings, balance: 100만원}
cashflow: [{month: 2026-03, income: 4100000, spending: 2000000}]"""
    report = load(EXPORT, as_text(stated)).report
    assert (report.income_won, report.net_worth_won) == (8_100_000, 502_500_001 + 100_000_000 + 1_000_000 + 1_000_000)
    assert ["same thing" in it.en for it in report.warnings] == [True, False, True]


def test_stating_that_there_are_no_loans_wins_with_a_warning(load):
    imported = load(EXPORT, as_text("loans: []"))
    assert (imported.version.household.loans, len(imported.report.warnings)) == ((), 2)


def test_an_edited_file_replaces_what_it_said_before(load):
    two = "accounts: [{name: 가, kind: checking, balance: 100}, {name: 나, kind: savings, balance: 5000}]"
    customer = load(as_text(SELF + two)).report.customer_id
    report = load(as_text(SELF + "accounts: [{name: 가, kind: checking, balance: 300}]"), customer_id=customer).report
    assert (report.version, report.net_worth_won) == (2, 300)


def test_in_a_spouses_household_file_self_is_the_spouse(load):
    theirs = (
        SELF
        + "accounts: [{name: 예금, kind: savings, balance: 9}]\n"
        + "cashflow: [{month: 2026-04, income: 1000000, spending: 300000}]"
    )
    imported = load(EXPORT, spouse=[as_text(theirs)])
    household = imported.version.household
    assert household.members[1].birth_date == date(1965, 1, 20)
    assert [it.owner for it in household.accounts if it.name == "예금"] == ["spouse"]
    assert (imported.report.income_won, imported.report.spending_won) == (9_000_000, 2_346_000)


def april(income, spending):
    return as_text(f"{SELF}cashflow: [{{month: 2026-04, income: {income}, spending: {spending}}}]")


@pytest.mark.parametrize(("own", "income"), [(EXPORT, 8_000_000), (april(3_000_000, 1), 3_000_000)])
def test_a_spouses_months_are_added_once_however_often_their_file_comes(load, own, income):
    customer = load(own, spouse=[april(100_000, 1)._replace(name="theirs.yaml")]).report.customer_id
    for theirs in (100_000, 200_000):
        again = load(spouse=[april(theirs, 1)._replace(name="theirs.yaml")], customer_id=customer)
        assert again.report.income_won == income + theirs
    assert load(own, card(("2026-04-04", "커피", 1)), customer_id=customer).report.income_won == income + 200_000


def test_a_spouses_file_does_not_replace_ones_own_of_the_same_name(load):
    own, theirs = (as_text(f"{SELF}accounts: [{{name: 예금, kind: savings, balance: {won}}}]") for won in (70, 5))
    assert load(spouse=[theirs], customer_id=load(own).report.customer_id).report.net_worth_won == 75


COUPLE = """as_of: 2026-04-30
members: [{role: self, age: 61, retirement_age: 63}, {role: spouse, age: 60}]
cashflow: [{month: 2026-03, income: 10, spending: 5}, {month: 2026-04, income: 20, spending: 5}]
plan: {home_pension: {}}
"""


def test_an_edited_file_takes_back_a_spouse_and_a_month(load):
    imported = load(april(20, 5), customer_id=load(as_text(COUPLE)).report.customer_id)
    household = imported.version.household
    assert (len(household.members), household.spouse_known, imported.report.income_won) == (1, True, 20)
    assert len(imported.report.notes) == 2


def test_replacing_keeps_nothing_from_before(load, refusal, rows_of):
    customer = load(EXPORT, as_text(COUPLE)).report.customer_id
    imported = load(as_text(SELF, "new.yaml"), customer_id=customer, replace=True)
    assert (imported.report.version, imported.report.earlier_files, rows_of(imported)) == (2, (), [])
    assert content(imported) == content(load(as_text(SELF)))
    assert load(EXPORT, customer_id=customer).report.income_won == 8_000_000
    assert "--customer" in refusal(EXPORT, replace=True)


def test_a_statement_joins_a_customer_made_through_the_api(app, load):
    made = households(app).create(parse_household(CLEAN))
    imported = load(bank(("2026-06-25", "급여", 400)), customer_id=made.customer_id)
    assert (imported.report.income_won, imported.report.net_worth_won) == (5_000_400, 1_000_400 - 150_000_000)
    assert imported.version.household.members == made.household.members


@pytest.mark.parametrize(
    "upload",
    [
        EXPORT,
        Upload("example.yaml", EXAMPLE.read_bytes()),
        card(("2026-05-04", "환불", -4_500)),
        as_text(TYPED.replace("1004", '"null"')),
    ],
    ids=["export", "example", "card", "odd name"],
)
def test_an_exported_household_imports_to_the_same_household(load, upload):
    household = load(upload).version.household
    assert load(as_text(household_file(household))).version.household == household


def test_exported_text_stays_text_in_a_spreadsheet(load, rows_of):
    written = transactions_csv(rows_of(load(card(("2026-05-04 09:30", "=1+1", 4_500)))))
    (row,) = csv.DictReader(io.StringIO(written.decode("utf-8-sig")))
    assert (row["description"], row["amount"], row["file"], row["row"]) == ("'=1+1", "-4500", "card.csv", "2")


def test_events_are_read_as_typed_wherever_their_kind_stands():
    typed = """plan:
      events:
        - {amount: -5000만원, year: 2030년, who: 배우자}
        - {price: 5억, property: 1004, loan: {amount: 1억, rate: 4%, years: 10년}, kind: buy}
        - {kind: repay, loan: 1004, at: 은퇴}"""
    assert TypedDocument(typed, Household).data["plan"]["events"] == [
        {"amount": -50_000_000, "year": 2030, "who": "spouse"},
        {"price": 5 * 10**8, "property": "1004", "loan": {"amount": 10**8, "rate": 0.04, "years": 10}, "kind": "buy"},
        {"kind": "repay", "loan": "1004", "at": "retirement"},
    ]


def test_months_typed_for_years_are_not_taken_as_years():
    typed = "plan: {events: [{kind: borrow, years: 36개월}, {kind: back_payment, months: 5년}]}"
    borrow, back_payment = TypedDocument(typed, Household).data["plan"]["events"]
    assert (borrow["years"], back_payment["months"]) == (3, 60)
