"""Who may call each route. With keys configured, a route that is not listed here is refused to everybody."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from fastapi import Request
from starlette.concurrency import run_in_threadpool

from gotgan.admin.access.model import LOCAL, Caller, Forbidden, Role
from gotgan.admin.access.service import Access
from gotgan.app.admin import access
from gotgan.base.messages import Catalog
from gotgan.interfaces.api.context import json_fields
from gotgan.law.calculators import CALCULATORS

_text = Catalog(__file__)

PUBLIC = frozenset({"/health", "/ready", "/openapi.json"})

ADMIN = frozenset({Role.ADMIN})
BACKEND = ADMIN | {Role.SERVICE}
ADVISERS = BACKEND | {Role.ADVISER}
AUDITORS = ADMIN | {Role.AUDITOR}
STAFF = ADVISERS | AUDITORS
TOKEN = frozenset({Role.CUSTOMER})


@dataclass(frozen=True, slots=True)
class Subject:
    """Where a request says whose data it is about, and the check that this is the token's own customer."""

    read: Callable[[Request, str], Awaitable[object]]
    field: str
    check: Callable[[Access, Caller, Any], None] = Access.check_customer


@dataclass(frozen=True, slots=True)
class Rule:
    roles: frozenset[Role]
    subject: Subject | None = None  # a token is admitted without one only where nothing stored is read


def _id(value: object) -> int | None:
    """Only plain digits, so that this and the route cannot read the same words as two customers."""
    digits = str(value)
    return int(digits) if digits.isascii() and digits.isdigit() and len(digits) < 20 else None


async def _path(request: Request, field: str) -> int | None:
    return _id(request.path_params[field])


async def _query(request: Request, field: str) -> int | None:
    return _id(request.query_params.get(field))


async def _form(request: Request, field: str) -> int | None:
    return _id((await request.form()).get(field))


async def _body(request: Request, field: str) -> int | None:
    return _id((await json_fields(request)).get(field))


async def _body_text(request: Request, field: str) -> str | None:
    value = (await json_fields(request)).get(field)
    return value if isinstance(value, str) and value.isprintable() else None


_CUSTOMER = Subject(_path, "customer_id")
_RUN = Subject(_path, "run_id", Access.check_run)
_CUSTOMER_REF = Subject(_body_text, "customer_ref", Access.check_external_id)
_STATELESS = Rule(STAFF | TOKEN)

# A conversation is bound to the `owner` who began it, which `gotgan.storage.turns` holds on every turn.
POLICY = {
    "GET /metrics": Rule(ADMIN | {Role.MONITOR}),
    "GET /api/customers": Rule(STAFF),
    "POST /api/customers": Rule(ADVISERS),
    "GET /api/customers/{customer_id}": Rule(STAFF | TOKEN, _CUSTOMER),
    "PUT /api/customers/{customer_id}": Rule(ADVISERS | TOKEN, _CUSTOMER),
    "DELETE /api/customers/{customer_id}": Rule(BACKEND),
    "GET /api/customers/{customer_id}/sources": Rule(STAFF | TOKEN, _CUSTOMER),
    "DELETE /api/customers/{customer_id}/sources/{source_id}": Rule(ADVISERS | TOKEN, _CUSTOMER),
    "GET /api/customers/{customer_id}/transactions": Rule(STAFF | TOKEN, _CUSTOMER),
    "PUT /api/customers/{customer_id}/label": Rule(ADVISERS),
    "GET /api/customers/{customer_id}/export": Rule(BACKEND | AUDITORS),
    "GET /api/customers/{customer_id}/audit": Rule(AUDITORS),
    "POST /api/customers/{customer_id}/tokens": Rule(BACKEND),
    "PUT /api/customers/by-external-id/{key}": Rule(BACKEND),
    "DELETE /api/customers/by-external-id/{key}": Rule(BACKEND),
    "GET /api/customers/by-external-id/{key}/export": Rule(BACKEND | AUDITORS),
    "GET /api/customers/{customer_id}/questions": Rule(STAFF | TOKEN, _CUSTOMER),
    "POST /api/customers/{customer_id}/answers": Rule(ADVISERS | TOKEN, _CUSTOMER),
    "GET /api/customers/{customer_id}/spending": Rule(STAFF | TOKEN, _CUSTOMER),
    "POST /api/customers/{customer_id}/plan": Rule(ADVISERS | TOKEN, _CUSTOMER),
    "GET /api/customers/{customer_id}/plan": Rule(STAFF | TOKEN, _CUSTOMER),
    "GET /api/customers/{customer_id}/plan.ics": Rule(STAFF | TOKEN, _CUSTOMER),
    "PUT /api/customers/{customer_id}/plan/actions/{action_id}": Rule(ADVISERS | TOKEN, _CUSTOMER),
    "GET /api/call-list": Rule(STAFF),
    "GET /api/call-list.csv": Rule(STAFF),
    "POST /api/imports": Rule(ADVISERS | TOKEN, Subject(_form, "customer_id")),
    "POST /agents/supervisor/run": Rule(ADVISERS | TOKEN, Subject(_body, "customer_id")),
    "POST /v1/agent/chat": Rule(BACKEND | TOKEN, _CUSTOMER_REF),
    "POST /v1/agent/confirmations/{confirmation_id}/failed": Rule(BACKEND),
    "GET /api/answers": Rule(AUDITORS),
    "GET /api/answers/{reference}": Rule(AUDITORS),
    "GET /api/analysis-runs": Rule(STAFF | TOKEN, Subject(_query, "customer_id")),
    "GET /api/analysis-runs/{run_id}": Rule(STAFF | TOKEN, _RUN),
    "GET /api/analysis-runs/{run_id}/evidence-paths": Rule(STAFF | TOKEN, _RUN),
    "GET /api/analysis-runs/{run_id}/explanation": Rule(STAFF | TOKEN, _RUN),
    "POST /api/analysis-runs/{run_id}/replay": Rule(STAFF, _RUN),
    "GET /api/analysis-runs/{run_id}/drafts": Rule(AUDITORS, _RUN),
    "POST /api/research": Rule(ADVISERS),
    "GET /api/research/{run_id}": Rule(STAFF, _RUN),
    "GET /api/research/{run_id}/files/{name}": Rule(STAFF, _RUN),
    "GET /api/statements/{company}": Rule(STAFF),
    "POST /api/simulations": _STATELESS,
    "POST /api/simulations/answers": _STATELESS,
    "POST /api/simulations/strategy": _STATELESS,
    "POST /api/simulations/report": _STATELESS,
    "POST /api/simulations/years/{age}": _STATELESS,
    "POST /api/compliance/check": _STATELESS,
    "GET /api/statutes": _STATELESS,
    "GET /api/statutes/search": _STATELESS,
    "POST /api/privacy/mask": _STATELESS,
    **{f"POST /api/calculators/{name}": _STATELESS for name in CALCULATORS},
}


async def authorize(request: Request) -> None:
    """Runs before every route, once the gate has named the caller."""
    path = request.scope["route"].path_format
    if path in PUBLIC or (caller := request.state.caller) is LOCAL:
        return
    if (rule := POLICY.get(f"{request.method} {path}")) is None:
        raise Forbidden(_text("no_policy"))
    caller.require(rule.roles)
    if rule.subject and caller.role is Role.CUSTOMER:
        named = await rule.subject.read(request, rule.subject.field)
        await run_in_threadpool(rule.subject.check, access(request.app.state.app), caller, named)
