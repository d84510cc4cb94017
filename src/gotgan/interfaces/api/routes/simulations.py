"""Retirement questions about a household sent with the request. Nothing is stored."""

from typing import Annotated

from fastapi import APIRouter, Path, Response
from pydantic import Field

from gotgan.app.retirement import planner
from gotgan.base.errors import BadInput, Problem
from gotgan.base.messages import Catalog, Text
from gotgan.base.validation import Day, Input, Key, Whole
from gotgan.household.checks import contradictions
from gotgan.household.model import Household
from gotgan.interfaces.api.context import Context
from gotgan.retirement.changes import NO_CHANGES, Changes
from gotgan.retirement.draws import MAX_PATHS, PATHS, SEED
from gotgan.retirement.planner import Study
from gotgan.retirement.results import (
    Answer,
    EventAnswer,
    Lever,
    Question,
    RetirementReport,
    Simulation,
    Strategy,
    Unknown,
    YearBreakdown,
)

_text = Catalog(__file__, "simulations.toml")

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
    question: Question | None = None
    solve_for: Unknown | None = Field(None, description="In place of `question`")


class StrategyRequest(SearchRequest):
    keep: tuple[Lever, ...] = Field((), description="To stay as the plan has them. What `changes` states stays too")


def _study(request: SimulationRequest, context: Context) -> Study:
    if problems := list(contradictions(request.household)):
        raise BadInput(problems)
    return planner(context.app).study(request.household, request.on, request.paths, request.seed)


@router.post("", response_model=Simulation)
def simulate(request: SimulationRequest, context: Context) -> Response:
    """How long the money lasts."""
    return context.reply(_study(request, context).simulate(request.changes))


@router.post("/answers", response_model=Answer | EventAnswer)
def solve(request: QuestionRequest, context: Context) -> Response:
    """The most to spend, the earliest retirement, the saving needed, the best pension age, or an event's field."""
    if request.question and not request.solve_for:
        return context.reply(_study(request, context).solve(request.question, request.changes, request.confidence))
    if request.question or not request.solve_for:
        raise BadInput(Problem(_text("question_or_unknown"), Text.verbatim("question")))
    return context.reply(_study(request, context).solve_event(request.solve_for, request.changes, request.confidence))


@router.post("/strategy", response_model=Strategy)
def search_strategy(request: StrategyRequest, context: Context) -> Response:
    """Claim ages, partial deferral, 추납, severance, the withdrawal order and the home, searched together."""
    return context.reply(_study(request, context).strategy(request.changes, request.confidence, request.keep))


@router.post("/report", response_model=RetirementReport)
def report(request: SimulationRequest, context: Context) -> Response:
    """The simulation with its solved answers, strategy, levers, stresses and scenarios."""
    return context.reply(_study(request, context).report(request.changes))


@router.post("/years/{age}", response_model=YearBreakdown)
def explain_year(age: Annotated[int, Path(ge=0, le=250)], request: SimulationRequest, context: Context) -> Response:
    """One year's row, opened down to the parameters and their articles."""
    return context.reply(_study(request, context).explain_year(age, request.changes))
