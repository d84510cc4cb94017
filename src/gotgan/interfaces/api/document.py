"""Completes the OpenAPI document with what the gate and the policy add to every route."""

from typing import Any

from gotgan.interfaces.api.policy import POLICY, PUBLIC
from gotgan.interfaces.api.problems import ProblemDocument, problems

_BEARER = {
    "type": "http",
    "scheme": "bearer",
    "description": "A key or a token, once any key exists",
}


def complete(document: dict[str, Any]) -> dict[str, Any]:
    components = document.setdefault("components", {})
    problem = ProblemDocument.model_json_schema(ref_template="#/components/schemas/{model}")
    components.setdefault("schemas", {}).update(problem.pop("$defs"), ProblemDocument=problem)
    components["securitySchemes"] = {"bearer": _BEARER}
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            refusals = [403, 503]
            if path not in PUBLIC:
                refusals += [401, 429]
                rule = POLICY.get(f"{method.upper()} {path}")
                operation |= {"security": [{"bearer": []}], "x-roles": sorted(rule.roles if rule else ())}
            if "requestBody" in operation:
                refusals += [400, 413]
            added = {str(status): response for status, response in problems(*refusals).items()}
            operation["responses"] = dict(sorted((added | operation["responses"]).items()))
    return document
