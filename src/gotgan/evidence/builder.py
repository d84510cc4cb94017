"""Builds a run's graph from its validated claims."""

from collections.abc import Mapping

from gotgan.evidence.model import PATH_TYPES, Claims, Edge, EdgeType, Graph, Node, Path, customer_key, rule_key
from gotgan.evidence.validator import validate


def build(claims: Claims) -> Graph:
    """Rules that rest on the same row share one node."""
    run_id = validate(claims)
    customer = Node(
        key=customer_key(claims.customer_id), type="Customer", properties={"customer_id": claims.customer_id}
    )
    nodes = {customer.key: customer}
    checks = {rule_key(check.rule_code): check for check in claims.rule_checks}
    for key, check in checks.items():
        properties = {"rule_code": check.rule_code, "severity": check.severity.value, "area": check.area.value}
        nodes[key] = Node(key=key, type="RiskRule", properties=dict(properties))
    for ref in claims.evidence_refs:
        nodes[ref.evidence_id] = Node(key=ref.evidence_id, type="Evidence", properties=ref.model_dump())
    edges = [
        Edge(type=EdgeType(relation.type), source=relation.source, target=relation.target)
        for relation in dict.fromkeys(claims.relations)
    ]
    paths = [
        path_through(nodes, PATH_TYPES[checks[edge.source].area], customer.key, edge.source, edge.target)
        for edge in edges
        if edge.type is EdgeType.EVIDENCED_BY
    ]
    return Graph(
        run_id=run_id,
        customer_id=claims.customer_id,
        nodes=tuple(nodes.values()),
        edges=tuple(edges),
        paths=tuple(paths),
    )


def path_through(nodes: Mapping[str, Node], path_type: str, customer: str, rule: str, evidence: str) -> Path:
    return Path(
        path_type=path_type,
        rule_code=str(nodes[rule].properties["rule_code"]),
        nodes=(nodes[customer], nodes[rule], nodes[evidence]),
        edges=(
            Edge(type=EdgeType.TRIGGERED, source=customer, target=rule),
            Edge(type=EdgeType.EVIDENCED_BY, source=rule, target=evidence),
        ),
    )
