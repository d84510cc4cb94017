"""A correction holds until it is withdrawn, or a later source gives a newer value."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gotgan.app.household import households
from gotgan.household.model import Household
from gotgan.household.sources import Stale
from gotgan.importers.service import Importer
from gotgan.importers.sources import Sources
from testbed.households import household, loan, member
from testbed.statements import as_text, bank, banksalad, pension_portal, typical_export

EXPORT = typical_export()


def export_of(month, owed=78_000_000, *debts):
    return banksalad(
        (f"2026-{month}-25 07:00:00", "수입", "급여", "회사", 4_000_000, "누리 입출금통장"),
        debts=[("장기대출", "누리 주택담보대출", owed), *debts],
        assets=[("연금 자산", "개인형IRP", 41_000_000)],
        name=f"2026-{month}-01~2026-{month}-30.xlsx",
    )


class Customer:
    """Corrections are made on 15 July, and files are given in December."""

    def __init__(self, app, first):
        self.households = households(app)
        self.sources = Sources(self.households, lambda: date(2026, 7, 15))
        self.importer = Importer(self.households, lambda: date(2026, 12, 1))
        made = self.households.create(first) if isinstance(first, Household) else self.importer.run([first]).version
        self.id = made.customer_id

    @property
    def now(self):
        return self.households.get(self.id).household

    def changed(self, change):
        fields = self.now.model_dump(mode="json")
        change(fields)
        return Household.model_validate(fields)

    def correct(self, change):
        return self.sources.correct(self.id, self.changed(change), based_on=None).household

    def give(self, file):
        return self.importer.run([file], customer_id=self.id)

    def withdraw(self, source_id):
        return self.sources.withdraw(self.id, source_id).household


def owed(household):
    return [it.balance for it in household.loans]


def pension_of(won):
    return lambda it: it["members"][0].update(national_pension={"expected_monthly": won})


def test_a_corrected_balance_holds_until_a_newer_one_and_a_corrected_kind_for_good(app):
    customer = Customer(app, EXPORT)
    corrected = customer.correct(lambda it: it["loans"][0].update(balance=70_000_000, kind="credit"))
    assert corrected.loans[0].origin.file == "정정 2 (correction)"

    june = customer.give(export_of("06"))
    assert (owed(customer.now), "is newer than" in june.report.warnings[-1].en) == ([70_000_000], True)
    customer.give(export_of("09", 66_000_000))
    assert (owed(customer.now), customer.now.loans[0].kind) == ([66_000_000], "credit")
    assert owed(customer.withdraw(4)) == [70_000_000]
    assert owed(customer.withdraw(2)) == [78_000_000]


def test_a_corrected_pension_outlasts_exports_but_not_a_new_workbook(app):
    customer = Customer(app, pension_portal(1_200_000))
    customer.correct(pension_of(2_000_000))
    customer.give(export_of("09"))
    assert customer.now.members[0].national_pension.expected_monthly == 2_000_000
    customer.give(pension_portal(1_300_000))
    assert customer.now.members[0].national_pension.expected_monthly == 1_300_000


def test_a_cleared_field_stays_cleared_when_a_file_repeats_the_old_value(app):
    text = "as_of: 2026-06-30\nmembers: [{role: self, age: 58, retirement_age: 60}]\nmonthly_rent: "
    customer = Customer(app, as_text(text + "1"))
    customer.correct(lambda it: it["members"][0].update(retirement_age=None))
    customer.give(as_text(text + "2"))
    assert (customer.now.members[0].retirement_age, customer.now.monthly_rent) == (None, 2)
    customer.give(as_text(text.replace("60", "65") + "2"))
    assert customer.now.members[0].retirement_age == 65


def test_a_renamed_row_is_still_updated_and_an_added_one_is_not_doubled(app):
    customer = Customer(app, EXPORT)
    customer.correct(lambda it: it["loans"][0].update(name="집 대출"))
    customer.correct(lambda it: it["loans"].append({"name": "자동차 할부", "kind": "other", "balance": 9_000_000}))
    customer.correct(lambda it: it["loans"][0].update(monthly_payment=700_000))
    customer.give(export_of("09", 66_000_000, ("장기대출", "자동차 할부", 8_000_000)))
    assert {it.name: (it.balance, it.monthly_payment) for it in customer.now.loans} == {
        "집 대출": (66_000_000, 700_000),
        "자동차 할부": (8_000_000, None),
    }


def test_a_correction_of_a_withdrawn_files_row_lapses(app):
    customer = Customer(app, household(accounts=None))
    customer.give(bank(("2026-06-02", "마트", -1)))
    customer.correct(lambda it: it["accounts"][0].update(balance=5))
    assert customer.withdraw(2).accounts is None
    assert "row is gone" in customer.sources.listed(customer.id).items[-1].notes[0].en


def test_a_spouse_removed_and_another_added_are_not_blended(app):
    customer = Customer(app, household(members=[member(), {"role": "spouse", "age": 55, "retirement_age": 60}]))
    customer.correct(lambda it: it["members"].pop())
    spouse = customer.correct(lambda it: it["members"].append({"role": "spouse", "age": 50})).members[1]
    assert (spouse.age, spouse.retirement_age) == (50, None)


def test_a_correction_that_no_longer_fits_is_set_aside_with_a_warning(app):
    customer = Customer(app, household(members=[{"role": "self", "age": 58}]))
    customer.correct(lambda it: it["plan"].update(plan_to_age=70))
    customer.sources.replace(customer.id, household(members=[{"role": "self", "age": 75}]))
    assert customer.now.members[0].age == 75
    assert "no longer fits" in customer.sources.report(customer.id).warnings[0].en


def test_a_correction_to_an_outdated_version_is_refused_but_its_retry_is_not(app):
    customer = Customer(app, household())
    first, second = customer.changed(pension_of(1)), customer.changed(pension_of(2))
    assert [customer.sources.correct(customer.id, first, based_on=1).number for _ in "ab"] == [2, 2]
    with pytest.raises(Stale):
        customer.sources.correct(customer.id, second, based_on=1)


@pytest.mark.parametrize("first", [household(), EXPORT], ids=["stated", "imported"])
def test_a_stale_copy_undoes_a_correction_only_if_its_sender_has_seen_it(app, first):
    customer = Customer(app, first)
    stale = customer.changed(lambda it: it.update(monthly_rent=400_000))
    customer.correct(pension_of(2_000_000))

    version, warnings = customer.sources.replace(customer.id, stale)
    assert (customer.now.members[0].national_pension.expected_monthly, customer.now.monthly_rent) == (
        2_000_000,
        400_000,
    )
    assert "national_pension" in warnings[0].en
    assert customer.sources.replace(customer.id, stale).version.number == version.number
    assert said(customer.sources.replace(customer.id, stale, {version.number}).version.household) == said(stale)


def test_a_program_may_change_its_own_values_back_and_forth(app):
    customer = Customer(app, EXPORT)
    for rent in (1, None, 1):
        sent = customer.changed(lambda it, rent=rent: it.update(monthly_rent=rent))
        assert customer.sources.replace(customer.id, sent) == (customer.households.get(customer.id), [])
        assert customer.now == sent
    assert (customer.withdraw(1).accounts, customer.now.monthly_rent) == (None, 1)


def test_withdrawing_a_statement_brings_back_the_one_before(app):
    customer = Customer(app, household())
    customer.sources.replace(customer.id, household(loans=[loan(balance=7)]))
    assert [it.replaced for it in customer.sources.listed(customer.id).items] == [True, False]
    assert customer.withdraw(2) == household()


def toggle(field, row):
    def change(fields):
        rows = fields[field] or []
        fields[field] = rows[:-1] if rows and rows[-1].get("name") == row["name"] else [*rows, row]

    return change


CHANGES = [
    pension_of(2_000_000),
    lambda it: it["members"][0].update(national_pension=None, retirement_age=64),
    lambda it: it["members"][0].update(other_pensions=[{"name": "연금", "monthly": 1}]),
    lambda it: it.update(members=it["members"][:1]),
    lambda it: it.update(members=[it["members"][0], {"role": "spouse", "age": 50}], spouse_known=True),
    lambda it: it.update(loans=[]),
    lambda it: it.update(loans=None, insurance=None),
    lambda it: it.update(cashflow=(it["cashflow"] or [])[1:]),
    lambda it: it.update(accounts=(it["accounts"] or [])[1:]),
    lambda it: it.update(accounts=[row | {"name": "통장"} for row in it["accounts"] or ()]),
    lambda it: it.update(accounts=[row | {"balance": at} for at, row in enumerate(it["accounts"] or ())]),
    lambda it: it.update(as_of="2026-12-31", region="city"),
    lambda it: it["plan"].update(home_pension={}, law=False),
    lambda it: it["plan"].update(events=[*it["plan"]["events"], {"amount": -5, "age": 70}]),
    lambda it: it["plan"].update(events=it["plan"]["events"][1:], home_pension=None),
    toggle("children", {"name": "첫째", "birth_date": "1995-01-01"}),
    toggle("loans", {"name": "누리 주택담보대출", "kind": "mortgage", "balance": 80_000_000}),
    toggle("accounts", {"name": "개인형IRP", "kind": "irp", "balance": 1, "owner": "spouse"}),
]


def said(household):
    fields = household.model_dump(mode="json")
    for rows in (it for it in fields.values() if isinstance(it, list)):
        rows[:] = sorted(({name: it for name, it in row.items() if name != "origin"} for row in rows), key=str)
    return fields


@settings(max_examples=25)
@given(st.booleans(), st.lists(st.sampled_from(CHANGES), min_size=1, max_size=5))
def test_any_corrections_give_just_what_was_asked_and_withdrawing_them_what_was_there(app, imported, changes):
    customer = Customer(app, household())
    if imported:
        customer.importer.run([EXPORT], customer_id=customer.id, replace=True)
    before = customer.now
    for change in changes:
        wanted = customer.changed(change)
        assert said(customer.correct(change)) == said(wanted)
    for source in customer.sources.listed(customer.id).items[1:]:
        customer.withdraw(source.source_id)
    assert customer.now == before


def test_the_balance_of_a_loan_that_only_a_statement_shows_can_be_filled_in(app):
    customer = Customer(app, export_of("04"))
    customer.give(bank(("2026-06-10 09:00", "삼성카드 카드론", 6_000_000)))
    assert owed(customer.now) == [78_000_000, None]
    assert owed(customer.correct(lambda it: it["loans"][1].update(balance=5_500_000))) == [78_000_000, 5_500_000]
    assert owed(customer.give(bank(("2026-06-20 09:00", "마트", -9_000), name="b.csv")).version.household)[1:] == [
        5_500_000
    ]
