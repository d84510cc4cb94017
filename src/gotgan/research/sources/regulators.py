"""Sends each question about a company to its own regulator."""

import re
from dataclasses import dataclass
from datetime import date

from gotgan.base.errors import BadInput, GotganError, NotConfigured, NotFound
from gotgan.base.messages import Catalog
from gotgan.research.sources import names
from gotgan.research.sources.dart import Dart
from gotgan.research.sources.edgar import Edgar
from gotgan.research.sources.model import Company, Market
from gotgan.research.statements.model import MAX_QUARTERS, Statements

_text = Catalog(__file__)

_KOREAN = re.compile(r".*[가-힣].*|A?\d[\dA-Z]{5}(\.K[SQ])?|\d{8}", re.IGNORECASE)
_STOCK_CODE = re.compile(r"\d[\dA-Z]{5}")
_TICKER = re.compile(r"[A-Z]{1,4}(-[A-Z])?|[A-Z]{4}[ABKL]")  # a fifth letter is a share class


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
        if known := names.nicknamed(typed):
            return self.registered(known)
        if _KOREAN.fullmatch(typed):
            return self.of("KR").find(typed)
        try:
            return self.of("US").find(typed)
        except GotganError as at_sec:
            if self.dart is None:
                raise
            try:
                found = self.dart.find(typed)
            except NotFound:
                raise at_sec from None
            # GS is Goldman Sachs while SEC answers, and must not turn into the Korean GS while it does not.
            is_its_own_name = found.symbol and names.plain(found.name) == names.plain(typed)
            could_be_us = names.is_in_both_markets(typed) or (_TICKER.fullmatch(typed.upper()) and not is_its_own_name)
            if could_be_us and not isinstance(at_sec, NotFound | NotConfigured):
                raise
            return found

    def identify(self, typed: str) -> Company:
        """As `find`. While a regulator fails, a ticker or a stock code is still enough for prices and news."""
        try:
            return self.find(typed)
        except (NotFound, NotConfigured, BadInput):
            raise
        except GotganError:
            code, ticker = names.stock_code(names.normal(typed)), names.ticker(names.normal(typed))
            if known := names.nicknamed(typed):
                return known
            if _STOCK_CODE.fullmatch(code):
                return names.unregistered("KR", code)
            if _TICKER.fullmatch(ticker):
                return names.unregistered("US", ticker)
            raise

    def registered(self, company: Company) -> Company:
        return company if company.id else self.of(company.market).find(company.symbol)

    def statements(self, company: Company | str, quarters: int = 12, as_of: date | None = None) -> Statements:
        if not 1 <= quarters <= MAX_QUARTERS:
            raise BadInput(_text("quarters", most=MAX_QUARTERS))
        found = self.find(company) if isinstance(company, str) else self.registered(company)
        return self.of(found.market).statements(found, quarters, as_of)
