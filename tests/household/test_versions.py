from concurrent.futures import ThreadPoolExecutor
from datetime import date, time

import pytest

from gotgan.app import App
from gotgan.app.household import households
from gotgan.app.importers import importer
from gotgan.app.storage import database
from gotgan.base.errors import BadInput, Conflict, NotFound
from gotgan.household.ledger import Purpose
from gotgan.household.model import Role
from gotgan.household.service import Households
from gotgan.household.tables import customers
from testbed.faults import InjectedFault, count_rows, failing_write, is_write, recording
from testbed.households import household, loan, member
from testbed.statements import card


@pytest.fixture(scope="module", params=["sqlite", "mysql"])
def shared_app(request, tmp_path_factory):
    url = {"database_url": request.getfixturevalue("mysql").new_database()} if request.param == "mysql" else {}
    with App(home=tmp_path_factory.mktemp("home"), **url) as made:
        yield made


@pytest.fixture
def app(shared_app):
    """Emptied after each test, since a new schema takes MySQL longer than all of them."""
    yield shared_app
    with database(shared_app).write() as connection:
        for customer in connection.scalars(customers.select()).all():
            households(shared_app).erase(connection, customer)


def test_a_household_comes_back_as_it_went_in(app):
    rich = household(
        members=[
            member(other_pensions=[{"name": "연금", "monthly": 1, "start_age": 60}]),
            {"role": "spouse", "age": 57},
        ],
        loans=[loan(owner="spouse", origin={"file": "대출.csv", "row": 3})],
        cashflow=[{"month": "2026-09", "income": None, "spending": 0, "complete": False}],
        insurance=[],
        properties=None,
    )
    stored = households(app).create(rich)

    uncached = Households(database(app))
    assert uncached.get(stored.customer_id).household == rich


def test_versions_are_append_only(app):
    service = households(app)
    first = service.create(household())
    assert service.replace(first.customer_id, household()).number == 1

    second = service.replace(first.customer_id, household(loans=[]))
    assert (second.number, service.get(first.customer_id).household.loans) == (2, ())
    assert Households(database(app)).get(first.customer_id, 1).household == household()


def test_rows_come_back_as_they_went_in(app):
    words = "똠양꿍 🍜'; --"
    version = importer(app).run([card(("2026-09-03 12:30:05", words, 4_500), ("2026-10-25", "약국", -1))]).version
    rows = Households(database(app)).transactions(version)
    assert [(it.day, it.at, it.amount, it.description, it.counts_as, it.owner, it.file, it.row) for it in rows] == [
        (date(2026, 9, 3), time(12, 30, 5), -4_500, words, Purpose.LIVING, Role.SELF, "card.csv", 2),
        (date(2026, 10, 25), None, 1, "약국", Purpose.MEDICAL, Role.SELF, "card.csv", 3),
    ]


def test_racing_duplicates_make_one_customer(app):
    with ThreadPoolExecutor(8) as pool:
        made = list(pool.map(lambda _: households(app).create(household(), external_id="same"), range(8)))
    assert {(version.customer_id, version.number) for version in made} == {(made[0].customer_id, 1)}
    assert count_rows(database(app), "customers") == 1


def test_external_ids_differ_by_case_and_trailing_space(app):
    ids = [households(app).create(household(), external_id=key).customer_id for key in ("a1", "A1", "a1 ", "a1")]
    assert len(set(ids)) == 3
    assert ids[0] == ids[3]


def test_a_merge_into_an_outdated_version_is_refused(app):
    customer = households(app).create(household()).customer_id
    households(app).replace(customer, household(loans=[]))
    with pytest.raises(Conflict):
        households(app).replace(customer, household(insurance=[]), based_on=1)


def lunches(won):
    return card(("2026-05-04", "식당", won))


def test_nothing_is_half_stored_whichever_write_fails(app):
    households(app).find(import_key="migrate first")
    with recording(database(app)) as statements:
        importer(app).run([lunches(1)])
    for nth in range(sum(map(is_write, statements))):
        with failing_write(database(app), nth), pytest.raises(InjectedFault):
            importer(app).run([lunches(2)])
    assert [count_rows(database(app), name) for name in ("customers", "household_sources", "ledger_pages")] == [1, 1, 3]


def test_an_erased_customer_is_gone_and_its_id_is_not_reused(app):
    customer = households(app).create(household()).customer_id
    households(app).get(customer)
    with database(app).write() as connection:
        households(app).erase(connection, customer)
    with pytest.raises(NotFound):
        households(app).get(customer)
    with pytest.raises(BadInput):
        households(app).get(0)
    assert households(app).create(household()).customer_id > customer
