"""Turns findings into the checks, references and relations that an agent adds to a run."""

from collections.abc import Callable, Iterable

from gotgan.storage.evidence.finding import Finding
from gotgan.storage.evidence.model import Claims, EdgeType, EvidenceRef, Relation, RuleCheck, customer_key, rule_key


def claims_of(
    findings: Iterable[Finding],
    customer_id: int,
    version: int,
    table_of: Callable[[str], str],
    run_id: int | None = None,
) -> Claims:
    """`table_of` names the SQL table that holds a section of the household."""
    checks, relations = [], []
    refs: dict[str, EvidenceRef] = {}
    for finding in findings:
        rule, cited = rule_key(finding.rule_code), []
        for section, position in dict.fromkeys(row for source in finding.evidence for row in source.rows()):
            evidence_id = f"ev-{section}-{position}-{customer_id}"
            if evidence_id not in refs:
                ref_id = f"{customer_id}:{version}:{position}"
                refs[evidence_id] = EvidenceRef(evidence_id=evidence_id, ref_table=table_of(section), ref_id=ref_id)
            cited.append(evidence_id)
        checks.append(
            RuleCheck(
                rule_code=finding.rule_code,
                severity=finding.severity,
                area=finding.area,
                title=finding.title,
                evidence_id=next(iter(cited), None),
            )
        )
        relations.append(Relation(type=EdgeType.TRIGGERED, source=customer_key(customer_id), target=rule))
        relations += (Relation(type=EdgeType.EVIDENCED_BY, source=rule, target=target) for target in cited)
    return Claims(
        run_id=run_id,
        customer_id=customer_id,
        rule_checks=tuple(checks),
        evidence_refs=tuple(refs.values()),
        relations=tuple(relations),
    )
