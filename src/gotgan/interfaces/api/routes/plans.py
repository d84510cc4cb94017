"""Action plans, what became of their actions, and the call list."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import Field

from gotgan.advice.plans.call_list import LONGEST_PAGE, PAGE
from gotgan.advice.plans.model import Status
from gotgan.advice.plans.results import ActionPlan, CallList
from gotgan.app.advice import calls, plans
from gotgan.base.clock import today
from gotgan.base.validation import Day, Input
from gotgan.interfaces.api.context import Context
from gotgan.interfaces.api.problems import problems

router = APIRouter(prefix="/api", tags=["plans"])

_On = Annotated[Day | None, Query(description="Today by default")]


class PlanRequest(Input):
    on: Day | None = Field(None, description="By default the household's `as_of`, or the date of a plan made since")
    trace_id: str | None = Field(None, max_length=128)


class DecisionRequest(Input):
    status: Status = Field(description="`proposed` takes back an acceptance or a refusal")
    trace_id: str | None = Field(None, max_length=128)


def _gives(media_type: str) -> dict[int | str, dict[str, Any]]:
    return {200: {"content": {media_type: {"schema": {"type": "string"}}}}}


def _file(content: bytes, media_type: str, name: str) -> Response:
    return Response(content, media_type=media_type, headers={"content-disposition": f'attachment; filename="{name}"'})


@router.post("/customers/{customer_id}/plan", response_model=ActionPlan, responses=problems(404))
def make_plan(customer_id: int, context: Context, body: PlanRequest | None = None) -> Response:
    """What this household should do and by when. While nothing has changed, the stored plan is given again."""
    return context.reply(plans(context.app).plan(customer_id, body.on if body else None))


@router.get("/customers/{customer_id}/plan", response_model=ActionPlan, responses=problems(404))
def latest_plan(customer_id: int, context: Context) -> Response:
    """The plan given last."""
    return context.reply(plans(context.app).latest(customer_id))


@router.get(
    "/customers/{customer_id}/plan.ics", response_class=Response, responses=_gives("text/calendar") | problems(404)
)
def plan_calendar(customer_id: int, context: Context) -> Response:
    """Its dates, as an iCalendar file."""
    from gotgan.advice.plans.calendar import MEDIA_TYPE, to_ics

    return _file(to_ics(plans(context.app).latest(customer_id), context.language), MEDIA_TYPE, "plan.ics")


@router.put(
    "/customers/{customer_id}/plan/actions/{action_id}", response_model=ActionPlan, responses=problems(404, 409)
)
def decide_on_action(customer_id: int, action_id: str, body: DecisionRequest, context: Context) -> Response:
    """Accepts or declines an action, or marks it done, which changes the household. Gives the plan as it then is."""
    return context.reply(plans(context.app).decide(customer_id, action_id, body.status))


@router.get("/call-list", response_model=CallList)
def call_list(
    context: Context,
    on: _On = None,
    after: str | None = None,
    limit: Annotated[int, Query(ge=1, le=LONGEST_PAGE)] = PAGE,
) -> Response:
    """Customers with money about to lapse or a worse outlook, from each one's latest plan."""
    return context.reply(calls(context.app).page(on or today(), after, limit))


@router.get("/call-list.csv", response_class=Response, responses=_gives("text/csv"))
def call_list_csv(context: Context, on: _On = None) -> Response:
    """The whole list, with a row for each reason."""
    return _file(calls(context.app).csv(on or today(), context.language), "text/csv; charset=utf-8", "calls.csv")
