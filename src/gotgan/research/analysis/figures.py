"""Filed values as figures, and figures computed from figures, with their working kept."""

from collections.abc import Iterator

from gotgan.base.figures import Figure, Source, Unit
from gotgan.base.messages import Text
from gotgan.research.statements.layout import working
from gotgan.research.statements.model import Filing, State, Statements, Value

_MONEY = {"USD": Unit.USD, "KRW": Unit.WON}


def cite(filing: Filing) -> Source:
    return Source.filing(filing.number, filing.url, Text.verbatim(f"{filing.company} {filing.title.en}"))


def origins(source: Source) -> Iterator[Source]:
    """The filings and price series under a source."""
    if not source.inputs:
        yield source
    for operand in source.inputs:
        yield from origins(operand)


def computed(name: str, method: Text, *operands: Figure | Source) -> Source:
    sources = (operand.source if isinstance(operand, Figure) else operand for operand in operands)
    distinct = {origin.ref: origin for source in sources for origin in origins(source)}
    return Source.computed(name, *distinct.values(), method=method)


def source_of(statements: Statements, name: str, value: Value) -> Source:
    filings = [cite(statements.filings[number]) for number in value.filings]
    if value.state is State.REPORTED:
        return filings[0]
    return computed(name, Text.verbatim(working(value.operands)), *filings)


def money(name: str, amount: float, currency: str, source: Source) -> Figure:
    if currency in _MONEY:
        return Figure.of(name, round(amount), _MONEY[currency], source)
    shown = Text.verbatim(f"{amount:,.0f} {currency}")
    return Figure(name=name, value=round(amount), unit=Unit.NUMBER, text=shown, source=source)


def words(name: str, text: Text | str) -> Figure:
    """A name or a label, which may hold digits and is kept from a model like any figure."""
    return Figure.of(name, text, Unit.WORDS, Source.stated(name))


def number(figure: Figure) -> float:
    return float(figure.value)


def unsigned(figure: Figure) -> Figure:
    """For a sentence whose verb already says which way it went."""
    return Figure.of(figure.name, abs(number(figure)), figure.unit, figure.source)
