"""What a request costs, and its wait for a share of the process. Waiting takes no thread."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

from fastapi import Request

from gotgan.admin.access.model import Caller
from gotgan.admin.access.shares import CallerGone, Ticket
from gotgan.app.admin import shares
from gotgan.base.pacing import pacer
from gotgan.retirement.draws import MAX_PATHS, PATHS

_REPORT = 60
# By the end of a route's pattern. Any other route costs 1.
_COSTS = {
    "/report": _REPORT,
    "/strategy": 40,
    "/simulations/answers": 8,
    "/replay": _REPORT,
    "/retirement/advice": _REPORT,
    "/retirement/grid": 2 * _REPORT,
    "/calls/refresh": 60,
    "/plan/decide": 20,
    "/plan/actions/{action_id}": 20,
    "/plan": 20,
    "/glance": 20,
    "/export": 20,
    ".csv": 20,  # the whole call list
    "/imports": 8,
}
_BYTES_A_UNIT = 50_000  # a body is held in memory while it waits, and then has to be read


def cost_of(request: Request, fields: dict[str, Any]) -> float:
    route = request.scope["route"].path_format
    cost: float = next((it for end, it in _COSTS.items() if route.endswith(end)), 1)
    if route.startswith("/api") and route.endswith("/plan") and request.method == "GET":  # reads the stored one
        cost = 1
    if route == "/agents/supervisor/run" and fields.get("mode") != "CHAT":
        cost = 1 if fields.get("workflow_type") == "FINANCIAL_HEALTH" else _REPORT
    if isinstance(paths := fields.get("paths"), int | float) and PATHS < paths <= MAX_PATHS:
        cost *= paths / PATHS
    return cost + getattr(request.state, "received_bytes", 0) // _BYTES_A_UNIT


@asynccontextmanager
async def admitted(request: Request, caller: Caller, fields: dict[str, Any]) -> AsyncIterator[None]:
    """Call it once the body is read. Work that stores nothing stops if its caller hangs up; other work is finished,
    so that a retry finds it done.
    """
    all_shares = shares(request.app.state.app)
    ticket = all_shares.ask(caller, cost_of(request, fields))
    watching = None
    try:
        if ticket.weight or not ticket.started.done():
            watching = asyncio.create_task(_until_hung_up(request, ticket))
            await asyncio.wait([watching, asyncio.wrap_future(ticket.started)], return_when=asyncio.FIRST_COMPLETED)
            if ticket.gone:
                raise CallerGone
        stores_nothing = request.scope["route"].path_format.startswith("/api/simulations")
        pacer.set(partial(all_shares.pace, ticket, may_stop=stores_nothing))
        yield
    finally:
        pacer.set(None)
        if watching:
            watching.cancel()
        all_shares.leave(ticket)


async def _until_hung_up(request: Request, ticket: Ticket) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
    ticket.gone = True
