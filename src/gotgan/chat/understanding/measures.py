"""What a quantity can measure: 63 may be an age or a monthly sum, and 3천 a single sum or a year's spending."""

from collections.abc import Iterator
from decimal import Decimal
from enum import StrEnum
from itertools import takewhile

from gotgan.chat.understanding.lexicon import Cue, Topic
from gotgan.chat.understanding.tokens import Token, until_a_quantity
from gotgan.language import Kind, Quantity

MAN = 10_000
YOUNGEST, LATE_LIFE = 20, 80

_OLDEST = 250
_SUM_FROM, _MONTHLY_BELOW, _ONE_OFF_FROM = 1_000 * MAN, 500 * MAN, 100 * MAN


class Measure(StrEnum):
    """Named as the attributes of a `Topic`."""

    AGE = "age"
    MONTHLY = "monthly"
    SUM = "sum"
    RATE = "rate"
    YEARS = "years"


def won(quantity: Quantity) -> Decimal:
    """A bare amount is in 만원: 생활비 280."""
    bare = quantity.kind is Kind.NUMBER and abs(quantity.value) < 10 * MAN
    return quantity.value * MAN if bare else quantity.value


def period_of(token: Token) -> Cue | None:
    periods = {Cue.MONTHLY, Cue.YEARLY, Cue.OTHER_PERIOD, Cue.ONCE}
    leading = takewhile(lambda it: not it.quantity or it.quantity.kind not in (Kind.MONEY, Kind.NUMBER), token.before)
    named = [it for it in (*leading, *until_a_quantity(token.after)) if it.cues & periods]
    return next(iter(min(named, key=token.distance).cues & periods)) if named else None


def measures_of(token: Token, topic: Topic) -> Iterator[Measure]:
    """What the quantity could measure for this topic, likeliest first."""
    assert token.quantity
    kind, size = token.quantity.kind, abs(token.quantity.value)
    is_age = YOUNGEST <= size <= _OLDEST and size == int(size)
    is_age = is_age and (token.has(Cue.AT, Cue.SINCE) or period_of(token) is not Cue.MONTHLY)
    if topic.name == "live" and YOUNGEST <= size < LATE_LIFE and token.has(Cue.AT, Cue.SINCE):
        return  # 62세에 ... 살면 is about how one lives, or buys, not how long
    if kind in (Kind.YEARS, Kind.MONTHS) and topic.years and not token.has(Cue.FROM_NOW):
        yield Measure.YEARS
    if kind in (Kind.AGE, Kind.CALENDAR_YEAR, Kind.YEARS, Kind.MONTHS, Kind.DECADE):
        yield Measure.AGE
    if (
        kind is Kind.NUMBER
        and is_age
        and (not topic.sign or _reads_as_an_age(token))
        and not (topic.monthly and size > 110)
    ):
        yield Measure.AGE
    if kind in (Kind.MONEY, Kind.FOREIGN_MONEY) or (kind is Kind.NUMBER and not _reads_as_an_age(token)):
        yield from _money_measures(token, topic)
    if kind in (Kind.PERCENT, Kind.POINTS, Kind.MULTIPLE) or (kind is Kind.NUMBER and size < YOUNGEST):
        yield Measure.RATE
    if kind in (Kind.PERCENT, Kind.MULTIPLE) and not (topic.weak and topic.sign):
        yield Measure.SUM if topic.one_off else Measure.MONTHLY
    if kind is Kind.NUMBER and size < YOUNGEST and not topic.sign:
        yield Measure.AGE  # "two more years"


def _reads_as_an_age(token: Token) -> bool:
    """60에, 63부터, at 67; but 70까지 may be either."""
    assert token.quantity
    return YOUNGEST <= token.quantity.value <= 110 and token.has(Cue.SINCE, Cue.AT)


def _money_measures(token: Token, topic: Topic) -> Iterator[Measure]:
    assert token.quantity
    amount, period = abs(won(token.quantity)), period_of(token)
    nouns = [it for it in token.clause.tokens if it.topic and not it.is_verb and (it.topic.sum or it.topic.monthly)]
    named = min(nouns, key=token.distance).topic if nouns else topic
    assert named
    if period is Cue.ONCE or (period is None and amount >= (_ONE_OFF_FROM if named.one_off else _SUM_FROM)):
        yield Measure.SUM
    elif period or not (named.one_off or (topic.weak and topic.sum and amount >= _MONTHLY_BELOW)):
        yield Measure.MONTHLY
