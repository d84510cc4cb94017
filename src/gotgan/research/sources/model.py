"""What the sources return."""

from datetime import date
from typing import Literal

from pydantic import Field

from gotgan.base.figures import Record
from gotgan.research.statements.model import Filing

Market = Literal["US", "KR"]
Topic = Literal["business", "risk", "discussion"]


class Company(Record):
    market: Market
    id: str  # SEC's CIK or DART's corp_code; empty while the regulator's list cannot be had
    symbol: str  # the ticker or stock code; empty if unlisted
    name: str

    @property
    def trading_currency(self) -> str:
        return "USD" if self.market == "US" else "KRW"


class ListedFiling(Filing):
    annual: bool
    period: str  # sorts in time
    main_file: str = ""  # its name at SEC


class FilingText(Record):
    filing: ListedFiling
    sections: dict[Topic, tuple[str, ...]]  # paragraphs of prose; tables are left out


class ShareCount(Record):
    shares: int
    counted_on: date
    filing: Filing
    other_classes: int | None = Field(0, description="How many of the shares are not the quoted kind; null if unknown")


class Headline(Record):
    title: str
    url: str
    published: date
