"""Retirement questions about a household sent with the request. Nothing is stored."""

from typing import Annotated

from fastapi import APIRouter, Path, Response
from pydantic import Field

from gotgan.app.retirement import planner
from gotgan.base.errors import BadInput
from gotgan.base.validation import Day, Input, Key, Whole
from gotgan.household.checks import contradictions
from gotgan.household.model import Household
from gotgan.interfaces.api.context import Context
from gotgan.retirement.changes import NO_CHANGES, Changes
from gotgan.retirement.draws import MAX_PATHS, PATHS, SEED
from gotgan.retirement.planner import Study
from gotgan.retirement.results import Answer, Question, RetirementReport, Simulation, Strategy, YearBreakdown

router = APIRouter(prefix="/api/simulations", tags=["retirement"])


class SimulationRequest(Input):
    household: Household
    changes: Changes = NO_CHANGES
    paths: Annotated[Whole, Field(ge=1, le=MAX_PATHS)] = PATHS
    seed: Annotated[Whole, Field(ge=0, lt=2**63)] = SEED
    on: Day | None = Field(None, description="The evaluation date; the household's `as_of` if left out")
    trace_id: Key | None = None


class SearchRequest(SimulationRequest):
    confidence: Annotated[float, Field(strict=True, ge=0.5, le=0.99)] | None = None


class QuestionRequest(SearchRequest):
    question: Question


def _study(request: SimulationRequest, context: Context) -> Study:
    if problems := list(contradictions(request.household)):
        raise BadInput(problems)
    return planner(context.app).study(request.household, request.on, request.paths, request.seed)


@router.post("", response_model=Simulation)
def simulate(request: SimulationRequest, context: Context) -> Response:
    """How long the money lasts."""
    return context.reply(_study(request, context).simulate(request.changes))


@router.post("/answers", response_model=Answer)
def solve(request: QuestionRequest, context: Context) -> Response:
    """The most that can be spent, the earliest retirement, the saving needed or the best pension age."""
    return context.reply(_study(request, context).solve(request.question, request.changes, request.confidence))


@router.post("/strategy", response_model=Strategy)
def search_strategy(request: SearchRequest, context: Context) -> Response:
    """Claim ages, the withdrawal order, severance and the home pension, searched together."""
    return context.reply(_study(request, context).strategy(request.changes, request.confidence))


@router.post("/report", response_model=RetirementReport)
def report(request: SimulationRequest, context: Context) -> Response:
    """The simulation with its solved answers, strategy, levers, stresses and scenarios."""
    return context.reply(_study(request, context).report(request.changes))


@router.post("/years/{age}", response_model=YearBreakdown)
def explain_year(age: Annotated[int, Path(ge=0, le=250)], request: SimulationRequest, context: Context) -> Response:
    """One year's row, opened down to the parameters and their articles."""
    return context.reply(_study(request, context).explain_year(age, request.changes))
