"""The market analyst's comparisons: a competitor, aligned by date, and the news."""

from collections.abc import Iterator

from gotgan.base.figures import Phrasebook, Record, Sentence
from gotgan.base.messages import Text
from gotgan.research.analysis import charts
from gotgan.research.analysis.figures import words
from gotgan.research.analysis.financial import history, measures, row_of, span_of
from gotgan.research.analysis.operations import Amount, Growth, Margin, Over, Ratio, StatementOperation, at
from gotgan.research.analysis.section import Chart, Quotation, Quotations, Section, Table
from gotgan.research.analysis.valuation import MEASURES, Valuation
from gotgan.research.sources.errors import NoData
from gotgan.research.sources.model import Company, Headline
from gotgan.research.sources.names import plain
from gotgan.research.statements.layout import breach_lines
from gotgan.research.statements.model import Period, Statements

_say = Phrasebook(__file__)
_text = _say.text

_NEAR_DAYS = 46  # half a quarter
_SAME_MARKET_DAYS = 10
_HEADLINES_KEPT, _HEADLINES_SHOWN = 15, 4


class Comparison(Record):
    own: Statements
    peer: Statements
    suggested: bool
    valuations: tuple[Valuation, Valuation] | None = None  # its own and the peer's

    def analyse(self) -> Section:
        over: Over = "quarter" if span_of(self.own) == span_of(self.peer) == "quarter" else "year"
        sides = list(zip((self.own, self.peer), self._latest_pair(), strict=True))
        amounts = [
            Amount(item=item, over=over) for item in ("revenue", "operating_income", "net_income", "total_assets")
        ]
        rows = (
            row
            for operation in (*amounts, *measures(over))
            for row in row_of(operation.title, [at(operation, *side) for side in sides])
        )
        columns = (
            _text("peer.column", company=it.company, period=last.label, end=str(last.period_end)) for it, last in sides
        )
        multiples = list(self._multiples())
        remarks = (*self.peer.notices, *breach_lines(self.peer, last=4))
        return Section(
            title=_text("peer.title", company=self.peer.company),
            details=tuple(self._details(sides, over)),
            charts=tuple(self._chart(over)),
            tables=(Table(title=_text("peer.table"), columns=tuple(columns), rows=tuple(rows)), *multiples),
            notes=(
                _text("peer.aligned"),
                *([] if multiples else [_text("peer.no_multiples")]),
                *([_text("peer.suggested")] if self.suggested else []),
                *([_text("peer.currencies")] if self.own.currency != self.peer.currency else []),
                *(
                    Text.join(": ", (Text.verbatim(self.peer.company), it))
                    for it in remarks
                    if it not in self.own.notices
                ),
            ),
        )

    def _multiples(self) -> Iterator[Table]:
        """Only where both can be priced, at closes of about one day."""
        measures = [it.measures() for it in self.valuations or ()]
        if self.valuations and all(measures):
            days = [it.prices.days[-1].date for it in self.valuations]
            columns = (
                _text("peer.priced", company=it.statements.company, day=str(day), period=it.period().label)
                for it, day in zip(self.valuations, days, strict=True)
            )
            rows = (row for name, title in MEASURES.items() for row in row_of(title, [it.get(name) for it in measures]))
            if (max(days) - min(days)).days <= _SAME_MARKET_DAYS:
                yield Table(title=_text("peer.multiples"), columns=tuple(columns), rows=tuple(rows))

    def _latest_pair(self) -> tuple[Period, Period]:
        """Fiscal labels mislead: one company's 2026 may be another's 2025."""
        for own in reversed(self.own.periods):
            for other in reversed(self.peer.periods):
                if abs((own.period_end - other.period_end).days) <= _NEAR_DAYS:
                    return own, other
        raise NoData(_text("peer.no_overlap", company=self.peer.company))

    def _details(self, sides: list[tuple[Statements, Period]], over: Over) -> Iterator[Sentence]:
        names = {"company": words("company", self.own.company), "peer": words("peer", self.peer.company)}
        periods = {key: words(key, period.label) for key, (_, period) in zip(("period", "theirs"), sides, strict=True)}
        for operation in _telling(over):
            own, other = (at(operation, *side) for side in sides)
            if own and other:
                yield _say("peer.versus", measure=operation.title, own=own, other=other, **names, **periods)

    def _chart(self, over: Over) -> Iterator[Chart]:
        for operation in _telling(over)[1:]:
            series = {Text.verbatim(it.company): history(operation, it) for it in (self.own, self.peer)}
            if all(len(points) > 1 for points in series.values()):
                yield charts.lines(operation.title, Text.verbatim("%"), series)
                return


def _telling(over: Over) -> list[StatementOperation]:
    return [
        Growth(item="revenue", over=over),
        Margin(item="operating_income", over=over),
        Ratio(ratio="return_on_equity"),
    ]


class News(Record):
    company: Company
    items: tuple[Headline, ...]

    def analyse(self) -> Section:
        title = _text("news.title", company=self.company.name)
        if not self.items:
            return Section(title=title, notes=(_text("news.none"),))
        # Many items only mention the company in passing; those that name it in the title come first.
        items = sorted(self.items, key=lambda item: plain(self.company.name) not in plain(item.title))
        quoted = (Quotation(words=it.title, citation=str(it.published), url=it.url) for it in items[:_HEADLINES_KEPT])
        headlines = Quotations(title=_text("news.headlines"), candidates=tuple(quoted), shown=_HEADLINES_SHOWN)
        return Section(title=title, quotations=(headlines,), notes=(_text("news.unchecked"),))
