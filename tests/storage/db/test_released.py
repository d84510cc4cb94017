"""What release c1b2b84 stored opens whole. `released/write.py` had that release write the database."""

import csv
import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path
from unittest import mock

import pytest
import sqlalchemy as sa
from alembic import command, op
from alembic.config import Config

from gotgan.app import App
from gotgan.app.advice import scenarios
from gotgan.app.household import households
from gotgan.app.importers import importer, sources
from gotgan.app.storage import database
from gotgan.household.model import Household
from gotgan.storage.audit.anchors import Anchor
from gotgan.storage.audit.tables import chains, records
from gotgan.storage.audit.verifier import verify
from gotgan.storage.db import Database
from gotgan.storage.db.migrate import SCRIPTS, migrate
from testbed.callers import client_of
from testbed.faults import InjectedFault
from testbed.statements import as_text, card, pension_portal

RELEASED = Path(__file__).with_name("released")
KNOWN = json.loads(gzip.decompress((RELEASED / "c1b2b84.json.gz").read_bytes()))


def copy_to_mysql(file, url):
    """Into the tables that the release's own migrations make there."""
    with closing(sqlite3.connect(file)) as source, closing(Database(url)) as target, target.engine.begin() as mysql:
        config = Config(attributes={"connection": mysql})
        config.set_main_option("script_location", str(SCRIPTS))
        command.upgrade(config, source.execute("SELECT version_num FROM alembic_version").fetchone()[0])
        mysql.exec_driver_sql("SET FOREIGN_KEY_CHECKS = 0")
        for name in set(sa.inspect(mysql).get_table_names()) - {"alembic_version"}:
            found = source.execute(f"SELECT * FROM {name}")
            columns = [f"`{it[0]}`" for it in found.description]
            if rows := found.fetchall():
                marks = ", ".join(["%s"] * len(columns))
                mysql.exec_driver_sql(f"INSERT INTO {name} ({', '.join(columns)}) VALUES ({marks})", rows)


@pytest.fixture(scope="module", params=["sqlite", "mysql"])
def app(request, tmp_path_factory):
    """Its first upgrade is cut short at the worst moment, which MySQL cannot roll back."""
    file = tmp_path_factory.mktemp("released") / "gotgan.db"
    file.write_bytes(gzip.decompress((RELEASED / "c1b2b84.db.gz").read_bytes()))
    url = request.getfixturevalue("mysql").new_database() if request.param == "mysql" else f"sqlite:///{file}"
    if request.param == "mysql":
        copy_to_mysql(file, url)
    with App(home=file.parent / "home", database_url=url) as made:
        with mock.patch.object(op, "drop_table", side_effect=InjectedFault), pytest.raises(InjectedFault):
            migrate(database(made).engine)
        yield made


@pytest.fixture
def client(app):
    client = client_of(app)
    client.headers["Authorization"] = f"Bearer {KNOWN['key']}"
    return client


def as_far_as(old, new):
    """`new` without the fields that were added since."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {name: as_far_as(it, new.get(name)) for name, it in old.items()}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(as_far_as, old, new))
    return new


def test_every_version_run_and_evidence_path_reads_as_it_did_but_for_masking(client):
    for route, old in KNOWN["routes"].items():
        old = json.loads(json.dumps(old).replace("110-234-567890", "[account]"))
        assert as_far_as(old, client.get(route).json()) == old, route


def test_its_plan_replays_and_names_the_law_that_it_lacked(client):
    [planned] = [it for it in KNOWN["routes"].values() if it.get("kind") == "FULL_DIAGNOSIS"]
    replay = client.post(f"/api/analysis-runs/{planned['run_id']}/replay").json()
    assert "holding.scale" in replay["newer_parameters"] and "life_table.male" not in replay["newer_parameters"]
    assert replay["made_by"] != replay["replayed_by"]


def test_each_version_keeps_its_transactions(app):
    for number, exported in enumerate(KNOWN["transactions"], 1):
        rows = households(app).transactions(households(app).get(1, number))
        assert [(str(it.day), str(it.at or ""), str(it.amount), it.counts_as, it.file, str(it.row)) for it in rows] == [
            tuple(it[name] for name in ("date", "time", "amount", "counts_as", "file", "row"))
            for it in csv.DictReader(exported.lstrip("\ufeff").splitlines())
        ]


def test_names_and_numbers_that_it_stored_are_masked(app):
    with database(app).read() as connection:
        tables = set(sa.inspect(connection).get_table_names())
        stored = repr([connection.exec_driver_sql(f"SELECT * FROM {name}").all() for name in tables])
    words = ("박하늘", "김철수", "이민호", "567890", "2345-6789", "김*수(월세)")
    assert all(it in str(KNOWN) for it in words[:4])
    assert [it for it in words if it in stored] == ["김*수(월세)"]


def test_keys_scenarios_and_audit_chains_hold(app, client):
    assert client.get("/api/customers", headers={"Authorization": f"Bearer {KNOWN['revoked_key']}"}).status_code == 401
    [saved] = scenarios(app).of(2)
    assert (saved.name, saved.changes.stated()) == ("늦은 은퇴", KNOWN["scenario"])
    assert "늦은 은퇴" in client.get("/api/customers/2/export").text
    found = verify(database(app))
    assert (found.intact, found.chains >= 3) == (True, True)


def test_a_masked_result_is_sealed_anew_which_an_older_anchor_reports(app):
    with database(app).read() as connection:
        chain = connection.scalar(sa.select(chains.c.chain_id).where(chains.c.customer_id == 2))
        theirs = connection.execute(records.select().where(records.c.chain_id == chain).order_by("position")).all()
    first = next(place for place, it in enumerate(theirs) if it.kind == "masking")
    older, newer = ([Anchor(chain, it.position, it.hash)] for it in (theirs[first - 1], theirs[-1]))
    assert [it.cause for it in verify(database(app), [2], older).faults] == ["masked_since_anchor"]
    assert verify(database(app), [2], newer).intact


def test_a_result_that_was_tampered_with_is_not_sealed_anew(tmp_path):
    (file := tmp_path / "gotgan.db").write_bytes(gzip.decompress((RELEASED / "c1b2b84.db.gz").read_bytes()))
    with closing(sqlite3.connect(file)) as stored, stored:
        stored.execute("UPDATE analysis_runs SET result = replace(result, '18%', '8%') WHERE run_id = 2")
    with App(home=tmp_path) as app:
        assert [(it.cause, it.run_id) for it in verify(database(app)).faults] == [("content_altered", 2)]


def test_names_that_mask_alike_are_numbered_in_every_version(tmp_path):
    (file := tmp_path / "gotgan.db").write_bytes(gzip.decompress((RELEASED / "c1b2b84.db.gz").read_bytes()))
    with closing(sqlite3.connect(file)) as stored, stored:
        for position, name in enumerate(("김철수 적금", "김영수 적금")):
            stored.execute("UPDATE accounts SET name = ? WHERE customer_id = 1 AND position = ?", (name, position))
    with App(home=tmp_path) as app:
        named = {tuple(it.name for it in households(app).get(1, n).household.accounts[:2]) for n in (1, 2, 3)}
    assert named == {("김*수 적금 (1)", "김*수 적금 (2)")}


def test_a_confirmed_payment_is_not_made_again(client):
    reply = client.post("/v1/agent/chat", json=KNOWN["card_request"] | {"session_id": "after the upgrade"}).json()
    paid = client.get("/api/customers/2/export").json()["prepayments"]
    assert (reply["selection"], [it["confirmation_id"] for it in paid]) == (None, [KNOWN["confirmation_id"]])


def test_a_household_is_one_source_that_later_ones_build_on(app):
    assert [[it.kind for it in sources(app).listed(n).items] for n in (1, 2)] == [["merged"], ["statement"]]
    before = households(app).get(1)
    given_before = card(("2026-03-03 18:00", "동네마트", 220_000), ("2026-05-06", "꽃집", 8_000))
    assert importer(app).run([given_before], customer_id=1).version == before

    rewritten = as_text("as_of: 2026-04-30\nmembers: [{role: self, birth_date: 1965-01-20}]")
    after = importer(app).run([pension_portal(1_500_000)], customer_id=1).version.household
    [member] = after.members
    assert (member.national_pension.expected_monthly, member.other_pensions, member.retirement_age) == (
        1_500_000,
        None,
        63,
    )
    assert ({it.balance for it in after.accounts}, after.loans) == (
        {it.balance for it in before.household.accounts},
        before.household.loans,
    )
    assert after.cashflow[0].spending == before.household.cashflow[0].spending
    assert importer(app).run([rewritten], customer_id=1).version.household.plan.plan_to_age is None


def test_a_total_that_it_added_to_the_files_goes_with_the_next_change(app):
    doubled = households(app).get(3).household
    corrected = sources(app).correct(3, Household(**dict(doubled) | {"region": "city"}), based_on=None).household
    assert [sum(it.balance for it in household.loans) for household in (doubled, corrected)] == [
        205_000_000,
        82_000_000,
    ]
