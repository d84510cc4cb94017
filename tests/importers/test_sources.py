"""A household is what its sources say: whatever their order, and whichever of them is taken back."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from gotgan import Gotgan, NotFound
from gotgan.app.household import households
from gotgan.app.importers import importer, sources
from gotgan.app.storage import database
from gotgan.household.checks import parse_household
from gotgan.household.ledger import Purpose
from gotgan.household.sources import SourceKind
from testbed.callers import command
from testbed.statements import as_csv, as_text, bank, banksalad, card, ledger_rows, pension_portal, typical_export

__all__ = ["command"]

EXPORT = typical_export()
SELF = {"role": "self", "birth_date": "1965-01-20"}


def stated(name="home.json", as_of="2026-04-30", **fields):
    return as_text(json.dumps({"as_of": as_of, "members": [SELF]} | fields, ensure_ascii=False), name)


def form(**fields):
    return stated(SourceKind.FORM.named(), "2026-12-01", **fields)


def lunch(day, won=9_000):
    return f"2026-{day} 12:00:00", "지출", "식비", "식당", -won, "생활카드"


@pytest.fixture
def in_turn(load):
    def import_each(first, *others):
        imported = load(first)
        for file in others:
            imported = load(file, customer_id=imported.report.customer_id)
        return imported

    return import_each


@pytest.fixture
def withdraw(app):
    def take_back(customer, name):
        found = [it.source_id for it in sources(app).listed(customer).items if it.name == name]
        return sources(app).withdraw(customer, found[-1])

    return take_back


def pension(imported):
    member = imported.version.household.members[0]
    return member.national_pension.expected_monthly, member.origin.file


MARCH, JUNE = pension_portal(1_200_000, name="march.xlsx"), pension_portal(1_500_000, name="june.xlsx")
DATED = [
    (EXPORT, False),
    (
        banksalad(
            lunch("04-20"),
            lunch("06-05"),
            assets=[("자유입출금 자산", "누리 입출금통장", 9_100_000), ("부동산", "강변아파트", 520_000_000)],
            debts=[("장기대출", "누리 주택담보대출", 78_000_000)],
            name="2026-04-15~2026-06-30.xlsx",
        ),
        False,
    ),
    (card(("2026-03-03 18:00", "(주)동네마트", 220_000), ("2026-07-02 11:00", "밝은치과의원", 255_000)), False),
    (
        bank(
            ("2026-07-10 09:00", "오세찬(생활비)", -700_000), ("2026-07-25 09:00", "국민한보람", 50_000), name="a.csv"
        ),
        False,
    ),
    (bank(("2026-07-10 09:00", "한보람", 700_000), titles=[["성명", "오세찬"]], opening=5, name="b.csv"), True),
    (form(loans=[{"name": "대출", "kind": "other", "balance": 123_000_000, "monthly_payment": 900_000}]), False),
    (stated(as_of="2026-05-31", plan={"monthly_expense": 3_000_000}, children=[{"name": "첫째"}]), False),
    (stated(as_of="2026-08-31", properties=[{"name": "우리 집", "kind": "home", "market_value": 600_000_000}]), False),
    (stated("old.json", "2026-01-31", loans=[], plan={"monthly_expense": 2_000_000, "plan_to_age": 97}), False),
]


def abroad(name, *rows):
    header = ["이용일", "이용하신곳", "국내이용금액(원)", "해외이용금액($)"]
    return as_csv([["롯데카드 2026.05.01 ~ 2026.07.31"], header, *rows], name), False


HOTEL, TAXI = ["2026-05-10", "HOTEL LUNA", 0, 500], ["2026-06-11", "TAXI ROMA", 0, 80]
PRICED = abroad("trip.csv", HOTEL, TAXI, ["2026-07-03", "CLOUDBOX", 0, 20])  # whose July is answered for
FOREIGN = [
    abroad("early.csv", HOTEL, TAXI),
    abroad("bill.csv", ["2026-05-12", "HOTEL LUNA ROMA", 731_200, 0]),
    (
        bank(
            ("2026-07-14 09:00", "롯데카드", -118_400), ("2026-07-20 09:00", "롯데카드 카드론", 3_000_000), name="c.csv"
        ),
        False,
    ),
]
SOURCES = DATED + FOREIGN


@settings(max_examples=8, phases=[Phase.generate])
@given(
    st.lists(st.sampled_from(range(len(DATED))), min_size=3, max_size=5, unique=True),
    st.lists(st.sampled_from(range(len(DATED), len(SOURCES))), min_size=1, unique=True),
    st.data(),
)
def test_any_order_of_dated_sources_with_one_added_and_withdrawn_gives_the_same_household(app, home, foreign, data):
    def give(files, customer=None, **options):
        own, theirs = ([file for file, of_spouse in files if of_spouse is wanted] for wanted in (False, True))
        return importer(app).run(own, spouse=theirs, customer_id=customer, **options).version

    def counted(version):
        rows = households(app).transactions(version)
        return [(it.day, it.amount, it.counts_as, it.priced_by, it.file, it.row) for it in rows]

    def price(customer):
        asked = importer(app).questions(customer)
        [july] = (it for it in asked.prices + asked.other_prices if it.month == "2026-07")
        return importer(app).answer(customer, {}, {july.id: 29_000}).version

    extra, *kept = given_sources = data.draw(st.permutations(home + foreign))
    one, other = (households(app).create(parse_household({"as_of": "2026-01-01", "members": [SELF]})) for _ in "ab")
    give([PRICED, *(SOURCES[it] for it in kept)], one.customer_id, replace=True)
    together = price(one.customer_id)

    for position, chosen in enumerate(data.draw(st.permutations([*given_sources, None]))):
        give([PRICED if chosen is None else SOURCES[chosen]], other.customer_id, replace=position == 0)
        if chosen is None:
            price(other.customer_id)
        elif chosen == extra:
            added = sources(app).listed(other.customer_id).items[-1].source_id
    in_turn = sources(app).withdraw(other.customer_id, added)
    assert (in_turn.household, counted(in_turn)) == (together.household, counted(together))


TOTALS = form(
    accounts=[
        {"name": "예금과 적금", "kind": "savings", "balance": 14_000_000},
        {"name": "연금저축과 IRP", "kind": "irp", "balance": 30_000_000},
    ],
    properties=[{"name": "사는 집", "kind": "home", "market_value": 450_000_000}],
    loans=[{"name": "대출", "kind": "other", "balance": 123_000_000, "monthly_payment": 900_000}],
    cashflow=[{"month": "2026-11", "income": 9_000_000, "spending": 1_000_000}],
)


def test_files_replace_the_typed_totals_until_they_are_withdrawn(in_turn, withdraw):
    imported = in_turn(TOTALS, EXPORT)
    assert (imported.report.net_worth_won, imported.report.income_won) == (502_500_001, 8_000_000)
    assert [it.en for it in imported.report.warnings if "only ₩82,000,000" in it.en]
    back = withdraw(imported.report.customer_id, EXPORT.name).household
    assert (back.loans[0].balance, back.cashflow[0].income) == (123_000_000, 9_000_000)


def test_a_file_replaces_only_the_kind_that_it_lists(in_turn):
    statement = bank(("2026-06-20", "원리금", 700_000), opening=122_000_000, titles=[["상품명", "누리 주택담보대출"]])
    household = in_turn(TOTALS, statement, bank(("2026-06-02", "마트", -1), name="b.csv")).version.household
    assert [(it.balance, it.monthly_payment) for it in household.loans] == [(122_700_000, 900_000)]
    assert sorted(it.balance for it in household.accounts) == [999_999, 14_000_000, 30_000_000]


def test_a_total_sent_by_a_program_stands_in_too(app, load):
    typed = {
        "as_of": "2026-12-01",
        "members": [SELF],
        "loans": [{"name": "부채 합계", "kind": "other", "balance": 9**8}],
    }
    customer = households(app).create(parse_household(typed)).customer_id
    assert load(EXPORT, customer_id=customer).report.net_worth_won == 502_500_001


def test_a_loan_stated_years_ago_is_the_one_that_the_export_lists(in_turn):
    old = stated(as_of="2021-01-31", loans=[{"name": "주택담보대출", "kind": "mortgage", "balance": 150_000_000}])
    assert sorted(it.balance for it in in_turn(old, EXPORT).version.household.loans) == [2_000_000, 80_000_000]


def test_the_later_pension_workbook_is_used_and_cited(in_turn, withdraw):
    imported = in_turn(JUNE, EXPORT, MARCH)
    assert pension(imported) == (1_200_000, "march.xlsx")
    assert withdraw(imported.report.customer_id, "march.xlsx").household.members[0].origin.file == "june.xlsx"


def test_a_workbook_updates_a_stated_pension_but_not_the_birth_date(in_turn, load):
    typed = stated(members=[SELF | {"national_pension": {"expected_monthly": 900_000}}])
    updated = in_turn(typed, JUNE)
    assert (pension(updated), updated.version.household.members[0].birth_date) == (
        (1_500_000, "june.xlsx"),
        date(1965, 1, 20),
    )
    assert pension(in_turn(MARCH, typed)) == pension(load(typed, JUNE)) == (900_000, "home.json")


def test_a_later_workbook_drops_a_pension_that_it_no_longer_has(in_turn):
    earlier = pension_portal(1_000_000, ("누리 연금보험", 300_000))
    assert in_turn(earlier).version.household.members[0].other_pensions
    assert not in_turn(earlier, JUNE).version.household.members[0].other_pensions


@pytest.mark.parametrize(
    ("first", "then", "cause"),
    [
        (EXPORT, banksalad(lunch("05-05"), person=("윤다정", "여", 61)), "the name differs"),
        (stated(), banksalad(lunch("03-05"), person=("윤다정", "여", 47)), "the age differs"),
        (stated(members=[SELF | {"sex": "male"}]), EXPORT, "the sex differs"),
        (MARCH, pension_portal(1, born="1965년07월"), "the age differs"),
        (EXPORT, pension_portal(1, born="1961년01월"), "the age differs"),
    ],
)
def test_another_persons_export_is_refused_but_may_be_the_spouses(app, load, refusal, first, then, cause):
    customer = load(first).report.customer_id
    said = refusal(then, customer_id=customer)
    assert "another person's" in refusal(first, then)
    assert (cause in said, "--spouse" in said, households(app).get(customer).number) == (True, True, 1)
    assert len(load(spouse=[then], customer_id=customer).version.household.members) == 2


def test_a_spouse_of_the_same_age_is_known_by_the_month_of_birth(load, refusal):
    couple = "members: [{role: self, birth_date: 1965-01-20}, {role: spouse, birth_date: 1965-06-02}]"
    customer = load(as_text(f"as_of: 2026-04-30\n{couple}")).report.customer_id
    assert "--spouse" in refusal(pension_portal(900_000, born="1965년06월"), customer_id=customer)
    assert load(spouse=[pension_portal(900_000, born="1965년06월")], customer_id=customer).is_new


def test_ones_own_export_does_not_pass_for_the_spouses(load, refusal):
    later = banksalad(lunch("05-05"), name="later.xlsx")
    assert "without --spouse" in refusal(spouse=[later], customer_id=load(EXPORT).report.customer_id)


def test_another_holders_statement_does_not_continue_ones_own(in_turn):
    own = bank(("2026-05-10", "관리비", -1), titles=[["성명", "한보람"]])
    theirs = bank(("2026-06-10", "관리비", -1), titles=[["성명", "오세찬"]], opening=501)
    report = in_turn(own, theirs).report
    assert (report.net_worth_won, any("another holder" in it.en for it in report.warnings)) == (1_000_499, True)


def test_a_rewritten_file_clears_what_it_no_longer_says(in_turn, withdraw):
    full = stated(members=[SELF | {"retirement_age": 63}], monthly_rent=500_000, plan={"monthly_expense": 3_000_000})
    emptied = in_turn(full, stated()).version
    household = emptied.household
    assert (household.members[0].retirement_age, household.monthly_rent, household.plan.monthly_expense) == (None,) * 3
    assert withdraw(emptied.customer_id, "home.json").household.monthly_rent == 500_000


def test_a_file_of_one_part_leaves_the_others_of_its_name(in_turn):
    household = in_turn(stated(monthly_rent=1), as_text("plan: {plan_to_age: 99}", "home.json")).version.household
    assert (household.monthly_rent, household.plan.plan_to_age, len(household.members)) == (1, 99, 1)


def test_an_older_copy_does_not_undo_the_newer_and_says_so(in_turn):
    imported = in_turn(stated(as_of="2026-09-30", monthly_rent=2), stated(monthly_rent=1))
    assert (imported.version.household.monthly_rent, "withdraw" in imported.report.warnings[0].en) == (2, True)


def test_a_file_given_again_after_its_successor_holds_again(in_turn):
    one, other = stated(monthly_rent=1), stated(monthly_rent=2)
    version = in_turn(one, other, one, one).version
    assert (version.household.monthly_rent, version.number) == (1, 3)


def test_an_account_that_was_closed_goes_though_a_form_names_it(in_turn):
    named = stated(accounts=[{"name": "누리 정기적금", "kind": "installment_savings", "rate": 0.03}])
    assert [it.balance for it in in_turn(EXPORT, named, DATED[1][0]).version.household.accounts] == [9_100_000]


def test_a_row_moved_from_a_renamed_account_counts_once(load):
    def export(name, account, *rows):
        days = ("04-10", "04-20", "05-10", "05-20")
        return banksalad(*((*lunch(day, 1_000 + at)[:5], account) for at, day in enumerate(days)), *rows, name=name)

    earlier = export("a.xlsx", "통장", ("2026-05-09 19:28:38", "지출", "쇼핑", "별빛페이", -50_000, "통장"))
    later = export(
        "b.xlsx", "통장(생활)", ("2026-05-09 19:28:33", "지출", "미용", "헤어", -50_000, "페이"), lunch("06-01", 1)
    )
    assert load(earlier, later).report.spending_won == 54_007


def test_withdrawing_everything_leaves_an_empty_household_and_the_old_versions(app, load, withdraw, rows_of):
    imported = load(EXPORT)
    customer = imported.report.customer_id
    emptied = withdraw(customer, EXPORT.name)
    assert (emptied.household.accounts, households(app).transactions(emptied), len(rows_of(imported))) == (None, [], 18)
    assert load(EXPORT, customer_id=customer).version.household == imported.version.household


def test_a_file_that_leaned_on_a_withdrawn_export_waits_for_an_age(load, withdraw):
    customer = load(EXPORT, as_text("members: [{role: self, retirement_age: 63}]")).report.customer_id
    assert withdraw(customer, EXPORT.name).household.members is None
    assert load(JUNE, customer_id=customer).version.household.members[0].retirement_age == 63


def test_answers_are_kept_for_later_files_until_withdrawn(app, load, withdraw):
    def to_cousins(month):
        moves = (f"2026-{month}-05", "김철수", -400_000), (f"2026-{month}-06", "김영수", -300_000)
        return bank(*moves, name=f"{month}.csv")

    report = load(to_cousins("05")).report
    importer(app).answer(report.customer_id, {report.questions[0].id: Purpose.SAVING})
    assert load(to_cousins("06"), customer_id=report.customer_id).report.spending_won == 600_000
    back = withdraw(report.customer_id, "답변 2 (answers)").household
    assert sum(month.spending for month in back.cashflow) == 1_400_000


def test_storage_grows_with_the_new_rows_alone(app, load):
    def export(days):
        moments = [date(2024, 1, 1) + timedelta(row // 5) for row in reversed(range(5 * days))]
        rows = [
            (f"{day} 12:00:0{at % 5}", "지출", "식비", f"{day:%j}번 식당", -day.day, "카드")
            for at, day in enumerate(moments)
        ]
        return as_csv(ledger_rows(*rows), f"{days}.csv")

    def stored():
        with database(app).read() as connection:
            return connection.exec_driver_sql("SELECT SUM(LENGTH(content)) FROM ledger_pages").scalar()

    customer = load(export(730)).report.customer_id
    first = stored()
    longer = load(export(750), customer_id=customer)  # it repeats every row, each on another line
    assert len(households(app).transactions(longer.version)) == 3_750
    assert stored() - first < first / 10


def test_racing_imports_all_arrive(app_on_each_database):
    service = importer(app_on_each_database)
    customer = service.run([stated()]).report.customer_id
    cards = [card((f"2026-0{month}-04", "꽃", month), name=f"{month}.csv") for month in range(1, 5)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda file: service.run([file], customer_id=customer), cards))
    assert sources(app_on_each_database).report(customer).spending_won == 10


def test_each_source_keeps_what_was_read_merged_and_assumed(app, in_turn):
    customer = in_turn(EXPORT, card(("2026-03-03 18:00", "동네마트", 220_000)), JUNE).report.customer_id
    export, purchases, portal = sources(app).listed(customer).items
    assert (export.files[0].rows_read, export.as_of, purchases.files[0].rows_merged) == (18, date(2026, 4, 30), 1)
    assert ("counted once" in purchases.notes[0].en, "today's won at 2%" in portal.notes[0].en) == (True, True)


def test_the_command_and_the_library_list_and_withdraw(app, command, in_turn):
    in_turn(EXPORT, card(("2026-05-03", "꽃", 5)), JUNE)
    assert "2  card.csv" in command("sources", "list", 1).stdout
    assert json.loads(command("sources", "withdraw", 1, 2, "--json").stdout)["spending_won"] == 2_046_000
    with Gotgan(home=app.home) as library:
        assert library.withdraw_source(1, 3)["version"] == 5
        assert [it["name"] for it in library.sources(1)["items"]] == [EXPORT.name]
        with pytest.raises(NotFound):
            library.withdraw_source(1, 3)


@pytest.mark.parametrize(
    ("door", "value", "values"),
    [
        ("102동 301호", 500_000_000, [500_000_000, 500_000_000]),
        ("102동 301호", 520_000_000, [500_000_000, 520_000_000]),
        ("101동502호", 300_000_000, [300_000_000]),
        ("[address]", 300_000_000, [300_000_000, 500_000_000]),
        ("[address]", 520_000_000, [520_000_000]),
    ],
)
def test_two_files_may_mean_two_flats_that_are_masked_alike(in_turn, door, value, values):
    def flat(file, day, door, value):
        return stated(
            file, day, properties=[{"name": f"한빛아파트 {door}", "kind": "real_estate", "market_value": value}]
        )

    both = in_turn(flat("a.json", "2026-04-30", "101동 502호", 500_000_000), flat("b.json", "2026-05-31", door, value))
    assert sorted(it.market_value for it in both.version.household.properties) == values
    assert any("same thing" in it.en for it in both.report.warnings) is (door == "[address]" and len(values) == 1)
