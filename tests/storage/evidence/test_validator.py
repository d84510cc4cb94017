import pytest

from gotgan.health.diagnosis import diagnose
from gotgan.health.metrics import Snapshot
from gotgan.health.policy import HealthPolicy
from gotgan.household.tables import table_of
from gotgan.storage.evidence.builder import build
from gotgan.storage.evidence.claims import claims_of
from gotgan.storage.evidence.model import EvidenceRef, Relation
from gotgan.storage.evidence.validator import InvalidEvidence, MissingRunId
from testbed.households import TROUBLED, household

FINDINGS = diagnose(Snapshot(17, household(**TROUBLED), household().as_of), HealthPolicy.load()).findings
SOUND = claims_of(FINDINGS, 17, 3, table_of, run_id=5)


def with_relation(kind, source, target):
    return {"relations": (*SOUND.relations, Relation(type=kind, source=source, target=target))}


def with_ref(evidence_id):
    return {
        "evidence_refs": (*SOUND.evidence_refs, EvidenceRef(evidence_id=evidence_id, ref_table="loans", ref_id="0"))
    }


def test_rules_that_rest_on_one_row_share_its_node():
    graph = build(SOUND)
    assert [(path.path_type, path.rule_code, path.nodes[-1].key) for path in graph.paths()] == [
        ("DEBT_BURDEN_RISK", "FH_DSR_CRITICAL", "ev-loans-0-17"),
        ("DEBT_BURDEN_RISK", "FH_DSR_CRITICAL", "ev-members-0-17"),
        ("DEBT_BURDEN_RISK", "FH_HIGH_RATE_LOAN", "ev-loans-0-17"),
        ("INSURANCE_RISK", "FH_COVERAGE_GAP_CANCER", "ev-household-0-17"),
    ]
    [loan] = [node for node in graph.nodes if node.key == "ev-loans-0-17"]
    assert (loan.properties["ref_table"], loan.properties["ref_id"]) == ("loans", "17:3:0")


@pytest.mark.parametrize(
    ("tampering", "reason"),
    [
        ({"relations": SOUND.relations[:1]}, "fired without evidence"),
        ({"evidence_refs": SOUND.evidence_refs[1:]}, "ev-loans-0-17, which does not exist"),
        (with_relation("EVIDENCED_BY", "rule-FH_DSR_CRITICAL", "ev-loans-9-17"), "does not exist"),
        (with_relation("CAUSES]->() DETACH DELETE", "rule-FH_DSR_CRITICAL", "ev-loans-0-17"), "is not allowed"),
        (with_relation("TRIGGERED", "customer-17", "rule-FH_DSR_HIGH"), "did not fire"),
        (with_relation("EVIDENCED_BY", "rule-FH_DSR_HIGH", "ev-loans-0-17"), "did not fire"),
        (with_ref("loans-0-17"), "malformed"),
        (with_ref("ev-loans-0-18"), "malformed"),
    ],
)
def test_the_validator_refuses(tampering, reason):
    with pytest.raises(InvalidEvidence, match=reason):
        build(SOUND.model_copy(update=tampering))


def test_a_finding_that_cites_no_row_is_refused():
    bare = FINDINGS[0].model_copy(update={"evidence": ()})
    with pytest.raises(InvalidEvidence, match="FH_DSR_CRITICAL fired without evidence"):
        build(claims_of([bare], 17, 3, table_of, run_id=5))


def test_a_missing_run_id_is_a_bug():
    with pytest.raises(MissingRunId):
        build(SOUND.model_copy(update={"run_id": None}))
