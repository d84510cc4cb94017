"""An exact quantity on its way to becoming a figure."""

from dataclasses import dataclass
from decimal import Context, Decimal

from propcache import cached_property  # that of functools takes a lock

from gotgan.base.figures import Figure, Phrasebook, Source, Unit, display

say = Phrasebook(__file__)

UNBOUNDED = Decimal("Infinity")
# A mean of three months ends in thirds, cut off at 28 digits. Dividing at fewer keeps "exactly 40%" exact.
_MEANS_ARE_EXACT_TO = Context(prec=20)


@dataclass(frozen=True)
class Measure:
    name: str
    value: Decimal
    unit: Unit
    source: Source

    @cached_property
    def figure(self) -> Figure:
        return Figure.of(self.name, self.value, self.unit, self.source)

    @cached_property
    def as_surveyed(self) -> Figure:
        """A survey cannot vouch for the last digits."""
        figure = self.figure
        if figure.unit not in (Unit.WON, Unit.WON_PER_MONTH) or not isinstance(figure.value, int):
            return figure
        return figure.model_copy(update={"text": display(round(figure.value, -4), figure.unit)})


def derived(name: str, value: Decimal, unit: Unit, *operands: Measure) -> Measure:
    """Its method is the message `method.<name>`."""
    source = Source.computed(name, *(operand.source for operand in operands), method=say.text(f"method.{name}"))
    return Measure(name, value, unit, source)


def ratio(name: str, part: Measure | None, whole: Measure | None, unit: Unit = Unit.RATE) -> Measure | None:
    """Nothing is divided by zero: with no income, any cost is past every share of it."""
    if part is None or whole is None:
        return None
    if whole.value > 0:
        return derived(name, _MEANS_ARE_EXACT_TO.divide(part.value, whole.value), unit, part, whole)
    return derived(name, UNBOUNDED.copy_sign(part.value) if part.value else Decimal(0), unit, part, whole)
