"""One suite for the evidence graph on SQLite, MySQL and Neo4j, and what happens when Neo4j is down."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from unittest import mock

import pytest
from neo4j.exceptions import Neo4jError

from gotgan.advice.supervisor.model import RunRequest
from gotgan.app import App
from gotgan.app.advice import supervisor
from gotgan.app.household import households
from gotgan.app.storage import database, evidence, outbox, runs
from gotgan.base.errors import Unavailable
from gotgan.health.diagnosis import diagnose
from gotgan.health.metrics import Snapshot
from gotgan.health.policy import HealthPolicy
from gotgan.household.tables import table_of
from gotgan.storage.evidence import graph_server
from gotgan.storage.evidence.builder import build
from gotgan.storage.evidence.claims import claims_of
from gotgan.storage.evidence.model import Claims
from gotgan.storage.runs.model import NewRun
from testbed.faults import failing_write, recording
from testbed.households import TROUBLED, household
from testbed.servers import free_port, wait_until

FINDINGS = diagnose(Snapshot(1, household(**TROUBLED), household().as_of), HealthPolicy.load()).findings


@pytest.fixture(params=["sqlite", "mysql", "neo4j"])
def stored(request, tmp_path):
    settings = {}
    if request.param == "mysql":
        settings = {"database_url": request.getfixturevalue("mysql").new_database()}
    elif request.param == "neo4j":
        settings = {"neo4j_url": request.getfixturevalue("neo4j").url}
    with App(home=tmp_path, **settings) as app:
        households(app).create_synthetic([household()] * 2)
        yield app


def new_claims(app, findings=FINDINGS, customer=1):
    with database(app).write() as connection:
        [run_id] = runs(app).record(connection, [(NewRun("TEST", {}, "t"), {})])
    return claims_of(findings, customer, 1, table_of, run_id)


def diagnosed(app):
    customer = households(app).create(household(**TROUBLED)).customer_id
    return supervisor(app).run(RunRequest(workflow_type="FINANCIAL_HEALTH", customer_id=customer))


def test_paths_come_back_as_built_and_runs_do_not_mix(stored):
    whole, part, empty = new_claims(stored), new_claims(stored, FINDINGS[1:2]), new_claims(stored, ())
    evidence(stored).write([whole, part, empty])
    assert evidence(stored).paths(whole.run_id) == build(whole).paths()
    assert [path.rule_code for path in evidence(stored).paths(part.run_id)] == ["FH_HIGH_RATE_LOAN"]
    assert (evidence(stored).paths(empty.run_id), evidence(stored).paths(999)) == ([], None)


def test_the_first_writer_wins_also_in_a_race(stored):
    first = new_claims(stored)
    rivals = [claims_of(FINDINGS[n % 3 :][:1], 1, 1, table_of, first.run_id) for n in range(6)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda claims: evidence(stored).write([claims]), rivals))
    winner = evidence(stored).paths(first.run_id)
    assert winner in [build(claims).paths() for claims in rivals]
    evidence(stored).write([first])
    assert evidence(stored).paths(first.run_id) == winner


def test_a_write_that_fails_at_its_last_step_leaves_nothing(stored):
    claims, store = new_claims(stored), evidence(stored)
    with (
        failing_write(database(stored), holding="evidence_graphs"),
        mock.patch.dict(graph_server._MERGE_EDGES, {"EVIDENCED_BY": "RETURN 1 / 0"}),
        pytest.raises(Exception, match=r"evidence_graphs|by zero"),
    ):
        store.write([claims])
    assert store.paths(claims.run_id) is None
    store.write([claims])
    assert len(store.paths(claims.run_id)) == 4


def test_text_stays_text(stored):
    hostile = "x'}) DETACH DELETE node; --\"`"
    sound = new_claims(stored).model_dump()
    sound["evidence_refs"][0]["ref_id"] = hostile
    evidence(stored).write([Claims.model_validate(sound)])
    assert evidence(stored).paths(sound["run_id"])[0].nodes[-1].properties["ref_id"] == hostile


def test_erasing_removes_one_customer_only(stored):
    gone, kept = new_claims(stored, customer=1), new_claims(stored, customer=2)
    evidence(stored).write([gone, kept])
    evidence(stored).erase(1)
    assert (evidence(stored).paths(gone.run_id), len(evidence(stored).paths(kept.run_id))) == (None, 4)


def test_a_graph_written_for_a_customer_erased_meanwhile_does_not_stay_on_the_server(tmp_path, neo4j):
    with App(home=tmp_path, neo4j_url=neo4j.url) as app:
        evidence(app).write([claims_of(FINDINGS, 1, 1, table_of, run_id=404)])
    assert neo4j.query("MATCH (node) RETURN count(node)") == [[0]]


def test_reading_takes_a_few_queries_however_many_paths(app):
    households(app).create(household())
    few, many = new_claims(app, FINDINGS[1:2]), new_claims(app)
    evidence(app).write([few, many])
    counts = []
    for claims in few, many:
        with recording(database(app)) as statements:
            evidence(app).paths(claims.run_id)
        counts.append(len(statements))
    assert max(counts) <= 3  # the row, its parts, and theirs


def test_development_falls_back_to_sql_and_production_refuses(tmp_path):
    unreachable = {"home": tmp_path, "neo4j_url": f"bolt://127.0.0.1:{free_port()}"}
    with App(**unreachable) as app:
        run = diagnosed(app)
        assert run["graph_status"] == {"ok": True, "backend": "sql", "fell_back": True, "deferred": False}
        assert len(evidence(app).paths(run["run_id"])) == 4
        with pytest.raises(Unavailable):  # the server may hold this customer's earlier graphs
            evidence(app).erase(1)
    with App(**unreachable, environment="production") as app, pytest.raises(Unavailable):
        evidence(app)


def test_an_outage_leaves_the_write_in_the_outbox_until_the_server_returns(tmp_path, neo4j):
    with App(home=tmp_path) as before_neo4j:
        in_sql = diagnosed(before_neo4j)["run_id"]
    with App(home=tmp_path, neo4j_url=neo4j.url) as app:
        evidence(app)
        neo4j.kill()
        try:
            run = diagnosed(app)
            assert (run["status"], outbox(app).drain(), outbox(app).waiting()) == ("COMPLETED", 0, 1)
            assert run["graph_status"] == {"ok": False, "backend": "neo4j", "fell_back": False, "deferred": True}
            assert len(evidence(app).paths(in_sql)) == 4
        finally:
            neo4j.start()
        wait_until(outbox(app).drain)
        assert len(evidence(app).paths(run["run_id"])) == 4
    cypher = "MATCH (:Customer)-[:TRIGGERED]->(rule:RiskRule)-[:EVIDENCED_BY]->(:Evidence) RETURN count(DISTINCT rule)"
    assert neo4j.query(cypher) == [[3]]


@pytest.mark.parametrize(
    "code",
    ["Transaction.TransactionTimedOutClientConfiguration", "Security.AuthenticationRateLimit", "Cluster.Routing"],
)
def test_a_client_error_that_is_no_fault_of_the_graph_is_waited_out(code):
    refusal = Neo4jError._hydrate_neo4j(code=f"Neo.ClientError.{code}", message="")
    server = graph_server.Neo4jEvidence(f"bolt://127.0.0.1:{free_port()}", "neo4j", None, "neo4j", dict)
    with closing(server), mock.patch.object(server._driver, "session", side_effect=refusal), pytest.raises(Unavailable):
        server.erase(1)
