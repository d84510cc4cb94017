"""What the share is to a customer who holds it. It describes, and recommends no trade."""

from collections.abc import Iterator
from datetime import date

from gotgan.base.figures import Figure, Phrasebook, Record, Sentence, Source, SourceKind, Unit
from gotgan.base.messages import Text
from gotgan.research.analysis.figures import computed, number, unsigned
from gotgan.research.analysis.operations import quotient
from gotgan.research.analysis.section import Finding, Section

_say = Phrasebook(__file__)
_text = _say.text

CONCENTRATED_FROM = 0.2  # of savings: a rule of thumb, at which a halving of the share costs a tenth of them
_LIMIT = Source(kind=SourceKind.ASSUMED, ref="concentrated_from", note=_text("holding.method.limit"))


class Holding(Record):
    """In won. Whatever could not be had is None, and is named among the `unknown`."""

    value: Figure | None = None  # None if the customer holds none
    savings: Figure | None = None
    cost: Figure | None = None
    return_in_won: Figure | None = None  # of a US share over the last year
    dividends: Figure | None = None  # a year's, before tax
    dividend_tax: Figure | None = None
    dividend_tax_rate: Figure | None = None
    taxed_together_from: Figure | None = None
    sale_tax: Figure | None = None
    worst_fall: Figure | None = None
    prices_from: date | None = None
    success: tuple[Figure, Figure] | None = None  # of the retirement plan, as it is and after such a fall
    unknown: tuple[Text, ...] = ()
    notes: tuple[Text, ...] = ()

    def analyse(self) -> Section:
        title = _text("holding.title")
        if not self.value:
            return Section(title=title, notes=self.notes)
        share = quotient("share_of_savings", _text("holding.method.share"), Unit.RATE, self.value, self.savings)
        findings = []
        if share and number(share) >= CONCENTRATED_FROM:
            limit = Figure.of("limit", CONCENTRATED_FROM, Unit.RATE, _LIMIT)
            statement = _say("holding.concentrated", share=share, limit=limit)
            findings.append(Finding(rule_code="CONCENTRATED_HOLDING", statement=statement))
        size = (
            _say("holding.share", value=self.value, savings=self.savings, share=share)
            if share and self.savings
            else _say("holding.value", value=self.value)
        )
        return Section(
            title=title,
            findings=tuple(findings),
            details=(size, *self._returns(self.value), *self._taxes(), *self._risk(self.value)),
            warnings=self.unknown,
            notes=self.notes,
        )

    def _returns(self, value: Figure) -> Iterator[Sentence]:
        if self.cost:
            source = computed("gain", Text.join(" − ", (value.text, self.cost.text)), value, self.cost)
            gain = Figure.of("gain", number(value) - number(self.cost), Unit.WON, source)
            if rate := quotient("gain_rate", _text("holding.method.gain"), Unit.RATE, gain, self.cost):
                key = "holding.gain" if number(gain) >= 0 else "holding.loss"
                yield _say(key, cost=self.cost, gain=unsigned(gain), rate=unsigned(rate))
        if self.return_in_won:
            yield _say("holding.return_in_won", rate=self.return_in_won)

    def _taxes(self) -> Iterator[Sentence]:
        if self.dividends and self.dividend_tax:
            yield _say("holding.dividends", dividends=self.dividends, tax=self.dividend_tax)
        if self.dividend_tax_rate and self.taxed_together_from:
            yield _say("holding.dividend_rate", rate=self.dividend_tax_rate, limit=self.taxed_together_from)
        if self.sale_tax:
            yield _say("holding.sale_tax", tax=self.sale_tax)

    def _risk(self, value: Figure) -> Iterator[Sentence]:
        if self.worst_fall and self.prices_from:
            fall = unsigned(self.worst_fall)
            source = computed("fall_in_won", Text.join(" × ", (value.text, fall.text)), value, fall)
            loss = Figure.of("fall_in_won", number(value) * number(fall), Unit.WON, source)
            yield _say(
                "holding.fall", fall=fall, loss=loss, since=Figure.of("since", self.prices_from, Unit.DATE, fall.source)
            )
        if self.success:
            before, after = self.success
            if before.text == after.text:
                yield _say("holding.retirement_same", before=before)
            else:
                yield _say("holding.retirement", before=before, after=after)
