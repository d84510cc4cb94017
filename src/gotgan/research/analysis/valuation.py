"""What the market pays for the company: from whole-company totals, as splits restate per-share figures only in part."""

import math
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from gotgan.base.figures import Figure, Phrasebook, Record, Unit
from gotgan.base.messages import Text
from gotgan.research.analysis.figures import cite, computed, money, number, words
from gotgan.research.analysis.operations import Amount, at, quotient
from gotgan.research.analysis.price_operations import cite_prices, close_of
from gotgan.research.analysis.section import Row, Section, Table
from gotgan.research.sources.errors import NoData
from gotgan.research.sources.model import ShareCount
from gotgan.research.sources.prices import Price, Prices, Split
from gotgan.research.statements.model import Period, Statements
from gotgan.research.statements.notices import SPLIT_RATIO

_say = Phrasebook(__file__)
_text = _say.text

_MULTIPLES = {"price_to_earnings": "net_income", "price_to_book": "equity_parent", "price_to_sales": "revenue"}
_YIELDS = {"free_cash_flow_yield": "free_cash_flow", "dividend_yield": "dividends"}
MEASURES = {name: _text(f"valuation.name.{name}") for name in (*_MULTIPLES, *_YIELDS)}
_STALE_FILING_DAYS = 490  # a yearly count, and the time allowed for the next annual report
_NEGLIGIBLE_CLASS = 0.005
_MOST_DILUTION = 1.3  # a count further under the diluted shares than this leaves a class out
_FEWEST_QUARTERS, _YEAR_DAYS = 4, 375


class Valuation(Record):
    prices: Prices
    currency: str  # of the prices
    statements: Statements
    counts: tuple[ShareCount, ...]
    as_of: date
    preferred: Prices | None = None
    receipts: bool = False  # the price may be that of a depositary share

    def analyse(self) -> Section:
        last, period = self.prices.days[-1], self.period()
        shares, value, is_whole = self._market_value(last)
        day = Figure.of("last_day", last.date, Unit.DATE, cite_prices(self.prices))
        if not is_whole:
            common = _say("valuation.common_only", day=day, value=value, shares=shares)
            return Section(title=_text("valuation.title"), details=(common,), warnings=(_text("valuation.unpriced"),))
        figures = self.measures()
        key = "valuation.with_preferred" if self._has_classes(self._count(last.date)) else "valuation.value"
        details = [_say(key, day=day, value=value, shares=shares)]
        details += [_say(f"valuation.{name}", multiple=figure) for name, figure in figures.items()]
        profit = at(Amount(item="net_income", over="year"), self.statements, period)
        if profit and number(profit) <= 0:
            details.append(_say("valuation.loss"))
        headline = _say("valuation.size", day=day, value=value)
        # The summary gives the latest results, and a multiple of earlier ones would be read as theirs.
        if period == self.statements.periods[-1] and (multiple := figures.get("price_to_earnings")):
            label = words("period", period.label)
            headline = _say("valuation.size_and_multiple", day=day, value=value, multiple=multiple, period=label)
        return Section(
            title=_text("valuation.title"),
            headlines=(headline,),
            details=tuple(details),
            tables=(self._history(figures),),
            warnings=(
                *[_text("valuation.spun_off")] * self._spun_off(period, last),
                *[_text("valuation.unit")] * self._may_be_in_the_wrong_unit(period),
            ),
            notes=(
                _text("valuation.period", period=period.label),
                _text("valuation.splits_unknown" if self.prices.splits is None else "valuation.splits_known"),
            ),
        )

    def period(self) -> Period:
        """The last to end by the last close. Raises `NoData` where price and statements cannot be set together."""
        statements, priced = self.statements, self.prices.days[-1].date
        if statements.years or self.receipts:
            raise NoData(_text("valuation.foreign"))
        if statements.currency != self.currency:
            raise NoData(_text("valuation.currencies", prices=self.currency, statements=statements.currency))
        period = next((period for period in reversed(statements.periods) if period.period_end <= priced), None)
        if not period or (priced - period.period_end).days > _STALE_FILING_DAYS:
            raise NoData(_text("valuation.apart"))
        return period

    def measures(self) -> dict[str, Figure]:
        """The multiples and yields at the last close; none where the whole company cannot be priced."""
        try:
            return self._measures(self.period(), self.prices.days[-1])
        except NoData:
            return {}

    def _measures(self, period: Period, price: Price) -> dict[str, Figure]:
        _, value, is_whole = self._market_value(price)
        if not is_whole or self._spun_off(period, price) or self._may_be_in_the_wrong_unit(period):
            return {}
        bases = {
            name: at(Amount(item=item, over="year"), self.statements, period)
            for name, item in (_MULTIPLES | _YIELDS).items()
        }
        bases["dividend_yield"] = bases["dividend_yield"] or self._last_years_dividends(period)
        figures = {
            name: quotient(name, MEASURES[name], Unit.MULTIPLE, value, base)
            if name in _MULTIPLES
            else quotient(name, MEASURES[name], Unit.RATE, base, value)
            for name, base in bases.items()
        }
        return {name: figure for name, figure in figures.items() if figure}

    def _last_years_dividends(self, period: Period) -> Figure | None:
        """Until this year's first payment there is no line for dividends, and last year's are the latest paid."""
        before = [it for it in self.statements.periods if it.period_end <= period.period_end][-4:]
        while before and before[-1].fiscal_quarter != 4 and before[-1].items["dividends"].value is None:
            before.pop()
        is_year_end = before and before[-1].fiscal_quarter == 4
        return at(Amount(item="dividends", over="year"), self.statements, before[-1]) if is_year_end else None

    def _history(self, now: dict[str, Figure]) -> Table:
        past = list(self._at_quarter_ends())
        rows = []
        for name, figure in now.items():
            ranked = sorted((it[name] for it in past if name in it), key=number)
            if len(ranked) >= _FEWEST_QUARTERS:
                rows.append(Row(title=MEASURES[name], cells=(figure, ranked[0], ranked[len(ranked) // 2], ranked[-1])))
        return Table(
            title=_text("valuation.history"),
            columns=tuple(_text(f"valuation.column.{it}") for it in ("now", "low", "median", "high")),
            rows=tuple(rows),
            note=_text("valuation.history_note"),
        )

    def _at_quarter_ends(self) -> Iterator[dict[str, Figure]]:
        for period in self.statements.periods:
            if period.period_end <= self.prices.days[-1].date and (price := self.prices.on(period.period_end)):
                with suppress(NoData):
                    yield self._measures(period, price)

    def _market_value(self, price: Price) -> tuple[Figure, Figure, bool]:
        """The quoted shares, a value, and whether that is the whole company's or only theirs."""
        count = self._count(price.date)
        others = count.other_classes or 0 if self._has_classes(count) else 0
        shares = self._on_the_prices_basis(count, count.shares - others, price.date)
        classes = [(close_of(self.prices, self.currency, price), shares)]
        if others and self.preferred and (other_price := self.preferred.on(price.date)):
            preferred = Figure.of("preferred_shares", others, Unit.NUMBER, cite(count.filing))
            classes.append((close_of(self.preferred, self.currency, other_price), preferred))
        terms = (_text("method.shares_at", price=close.text, shares=its.text) for close, its in classes)
        method = _text("method.market_value", day=str(price.date), terms=Text.join(" + ", terms))
        source = computed("market_value", method, *(figure for pair in classes for figure in pair))
        value = money("market_value", sum(number(close) * number(its) for close, its in classes), self.currency, source)
        return shares, value, not others or len(classes) > 1

    def _has_classes(self, count: ShareCount) -> bool:
        return (count.other_classes or 0) > _NEGLIGIBLE_CLASS * count.shares

    def _count(self, day: date) -> ShareCount:
        known = [count for count in self.counts if count.filing.filed <= self.as_of and count.counted_on <= day]
        count = max(known, key=lambda count: count.counted_on, default=None)
        if not count or (day - count.counted_on).days > _STALE_FILING_DAYS:
            raise NoData(_text("valuation.no_count"))
        diluted = (it.items["shares_diluted"] for it in self.statements.periods)
        beside_it = next((it.value for it in diluted if it.filings == (count.filing.number,)), None)
        if count.other_classes is None or (beside_it or 0) > _MOST_DILUTION * count.shares:
            raise NoData(_text("valuation.classes"))
        if self.prices.splits is None and self._may_have_split_since(count):
            raise NoData(_text("valuation.split_since"))
        return count

    def _may_have_split_since(self, count: ShareCount) -> bool:
        """By the prices themselves, by a later count, or by the profit and EPS of a later quarter."""
        later: list[float] = [max(self.counts, key=lambda it: it.counted_on).shares]
        for period in self.statements.periods[-2:]:  # a fourth quarter has no EPS
            profit, eps = (period.items[it].value or 0 for it in ("net_income", "eps_diluted"))
            if period.period_end > count.counted_on and profit * eps > 0:
                later.append(profit / eps)
        jumps = any(max(it / count.shares, count.shares / it) > SPLIT_RATIO for it in later)
        return jumps or self.prices.may_postdate(count.counted_on)

    def _on_the_prices_basis(self, count: ShareCount, shares: int, day: date) -> Figure:
        """Every close was divided by the ratios listed after it. Before it, only a true split added shares."""
        since = (split for split in self.prices.splits or () if split.date > count.filing.filed or split.date > day)
        factor = math.prod(split.ratio for split in since if split.date > day or self._adds_shares(split))
        source = cite(count.filing)
        if factor != 1:
            method = _text("method.split", shares=f"{shares:,}", factor=f"{factor:g}")
            source = computed("shares", method, source, cite_prices(self.prices))
        return Figure.of("shares", round(shares * factor), Unit.NUMBER, source)

    def _adds_shares(self, split: Split) -> bool:
        """The counts filed either side tell; until there is a later one, the ratio does."""
        before = [it for it in self.counts if it.filing.filed < split.date]
        after = [it for it in self.counts if it.counted_on > split.date]
        if not before or not after:
            return split.is_plain
        first, last = min(after, key=lambda it: it.counted_on), max(before, key=lambda it: it.counted_on)
        moved = math.log(first.shares / last.shares)
        return abs(moved - math.log(split.ratio)) < abs(moved)

    def _may_be_in_the_wrong_unit(self, period: Period) -> bool:
        """A slip shows between two periods, and either may be the wrong one or be among the year's four."""
        slips = (it.period_end for it in self.statements.breaches if it.check == "scale")
        return any(abs((day - period.period_end).days) <= _YEAR_DAYS for day in slips)

    def _spun_off(self, period: Period, price: Price) -> bool:
        """Whether the statements still hold a business that the price no longer does."""
        return any(
            period.period_end < split.date <= price.date and not self._adds_shares(split)
            for split in self.prices.splits or ()
        )
