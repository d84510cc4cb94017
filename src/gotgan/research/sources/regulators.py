"""Sends each question about a company to its own regulator."""

import re
from dataclasses import dataclass
from datetime import date

from gotgan.base.errors import BadInput, NotConfigured, NotFound
from gotgan.base.messages import Catalog
from gotgan.research.sources import names
from gotgan.research.sources.dart import Dart
from gotgan.research.sources.edgar import Edgar
from gotgan.research.sources.model import Company, Market
from gotgan.research.statements.model import MAX_QUARTERS, Statements

_text = Catalog(__file__)

_KOREAN = re.compile(r".*[가-힣].*|A?\d[\dA-Z]{5}(\.K[SQ])?|\d{8}", re.IGNORECASE)


@dataclass(frozen=True)
class Regulators:
    edgar: Edgar | None
    dart: Dart | None

    def of(self, market: Market) -> Edgar | Dart:
        regulator = self.edgar if market == "US" else self.dart
        if regulator is None:
            raise NotConfigured(_text(f"setup.{market}"))
        return regulator

    def find(self, typed: str) -> Company:
        """A name in Latin letters is sought at SEC first, then at DART (NAVER, POSCO)."""
        typed = names.normal(typed)
        if not typed:
            raise BadInput(_text("no_company"))
        if _KOREAN.fullmatch(typed):
            return self.of("KR").find(typed)
        try:
            return self.of("US").find(typed)
        except (NotFound, NotConfigured) as at_sec:
            if self.dart is None:
                raise
            try:
                return self.dart.find(typed)
            except NotFound:
                raise at_sec from None

    def statements(self, company: Company | str, quarters: int = 12, as_of: date | None = None) -> Statements:
        if not 1 <= quarters <= MAX_QUARTERS:
            raise BadInput(_text("quarters", most=MAX_QUARTERS))
        found = self.find(company) if isinstance(company, str) else company
        return self.of(found.market).statements(found, quarters, as_of)
