"""Builds a run's graph from its validated claims."""

from gotgan.storage.evidence.model import Claims, Edge, EdgeType, Graph, Node, customer_key, rule_key
from gotgan.storage.evidence.validator import validate


def build(claims: Claims) -> Graph:
    """Rules that rest on the same row share one node."""
    run_id = validate(claims)
    customer = Node(
        key=customer_key(claims.customer_id), type="Customer", properties={"customer_id": claims.customer_id}
    )
    nodes = {customer.key: customer}
    for check in claims.rule_checks:
        key = rule_key(check.rule_code)
        properties = {"rule_code": check.rule_code, "severity": check.severity.value, "area": check.area.value}
        nodes[key] = Node(key=key, type="RiskRule", properties=dict(properties))
    for ref in claims.evidence_refs:
        nodes[ref.evidence_id] = Node(key=ref.evidence_id, type="Evidence", properties=ref.model_dump())
    edges = [
        Edge(type=EdgeType(relation.type), source=relation.source, target=relation.target)
        for relation in dict.fromkeys(claims.relations)
    ]
    return Graph(run_id=run_id, customer_id=claims.customer_id, nodes=tuple(nodes.values()), edges=tuple(edges))
