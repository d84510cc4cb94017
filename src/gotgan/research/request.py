"""What a caller asks for, and what they are told while it is being made."""

from datetime import date
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from gotgan.base.figures import Record
from gotgan.base.messages import Language, Text
from gotgan.base.validation import Day, Input, Name, Refusal
from gotgan.research.analysis.section import Finding
from gotgan.research.sources.price_file import MAX_DAYS, series_faults
from gotgan.research.sources.prices import Price
from gotgan.storage.runs.model import Failure, RunStatus

MAX_PEERS = 5


def _sound(prices: tuple[Price, ...]) -> tuple[Price, ...]:
    if prices and (fault := next(series_faults(prices), None)):
        raise Refusal(fault)
    return prices


OwnPrices = Annotated[tuple[Price, ...], Field(max_length=MAX_DAYS), AfterValidator(_sound)]


class ResearchRequest(Input):
    company: Name = Field(description="A US ticker, or a Korean company's name or stock code", examples=["NVDA"])
    peers: tuple[Name, ...] = Field((), max_length=MAX_PEERS, description="Suggested by industry code if none")
    as_of: Day | None = Field(None, description="Use only what was public by this day; today if unset")
    language: Language = Field(Language.KO, description="Of the report's files")
    prices: OwnPrices = Field((), description="The company's daily prices, instead of a price service's")
    index_prices: OwnPrices = Field((), description="An index to compare them with")
    customer_id: int | None = Field(None, ge=1, lt=2**63, description="Adds this customer's holding of the share")
    trace_id: str | None = Field(None, max_length=64)


class BranchStatus(Record):
    key: str
    title: Text
    state: Literal["waiting", "running", "done", "failed"]
    cause: Text | None = None


class ResearchStatus(Record):
    run_id: int
    reference: str = Field(description="What an auditor finds the report by")
    status: RunStatus
    company: str
    as_of: date
    branches: tuple[BranchStatus, ...]
    summary: Text | None = None
    findings: tuple[Finding, ...] = ()
    files: tuple[str, ...] = Field(
        (), description="report.html, report.md and its charts, those together as report.zip, and statements.csv"
    )
    error: Failure | None = None
