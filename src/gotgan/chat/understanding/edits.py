"""What an attached quantity does to its field: "to" against "by", % against %p, a month against a year."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from gotgan.chat.understanding.attachment import Attachment
from gotgan.chat.understanding.directions import direction_among, flow_of, stated_direction
from gotgan.chat.understanding.lexicon import Cue
from gotgan.chat.understanding.measures import MAN, YOUNGEST, Measure, period_of, won
from gotgan.chat.understanding.model import Baseline, Doubt, Reason
from gotgan.chat.understanding.tokens import Message, Token
from gotgan.language import Kind

_LARGEST_UNMARKED_STEP = 2.5  # "인플레 4% 오르면" may mean to or by
_A_STINT_FROM = 3  # years
_LARGEST_STEP = 6  # in points; "수익률 20% 떨어지면" may be relative, or a crash


@dataclass(frozen=True)
class Edit:
    field: str
    value: Any  # None puts the baseline's back
    token: Token
    direction: int = 0


@dataclass(frozen=True)
class Setting:
    """What a value is worked out against."""

    message: Message
    baseline: Baseline
    scenario: Mapping[str, Any]  # the values in force, with this message's so far
    start: Decimal | None  # what a step is taken from
    carried: int  # the way this field was last being moved


def edit_for(attached: Attachment, setting: Setting) -> Edit:
    """Raises `Doubt` where the words allow more than one value."""
    if attached.quantity.kind is Kind.FOREIGN_MONEY:
        raise Doubt(Reason.FOREIGN_MONEY, attached.field)
    in_time = attached.measure in (Measure.AGE, Measure.YEARS)
    direction = stated_direction(attached.token, setting.message, in_time, setting.carried)
    if attached.quantity.doubtful or attached.quantity.kind is Kind.DECADE:
        raise Doubt(Reason.AMBIGUOUS, attached.field, direction)
    if attached.quantity.value < 0 < direction and attached.measure is Measure.MONTHLY:
        raise Doubt(Reason.CONTRADICTORY, attached.field)
    return _READERS[attached.measure](attached, setting, direction)


def _carried(attached: Attachment, setting: Setting) -> int:
    return -setting.carried if attached.token.clause.has(Cue.OPPOSITE) else setting.carried


def _from(setting: Setting, field: str) -> Decimal:
    if setting.start is None:
        raise Doubt(Reason.AMBIGUOUS, field)
    return setting.start


def _time(attached: Attachment, setting: Setting, direction: int) -> Edit:
    token, field, quantity = attached.token, attached.field, attached.quantity
    baseline, number = setting.baseline, abs(quantity.value) / (12 if quantity.kind is Kind.MONTHS else 1)
    now = baseline.spouse_age or 0 if field.startswith("spouse_") else baseline.age
    if number != int(number):
        raise Doubt(Reason.PART_OF_A_YEAR, field, direction)
    if quantity.kind is Kind.CALENDAR_YEAR:
        return Edit(field, now + int(number) - baseline.year, token)
    if field == "care_years" or (quantity.kind in (Kind.AGE, Kind.NUMBER) and number >= YOUNGEST):
        return Edit(field, int(quantity.value), token)
    if attached.measure is Measure.YEARS:
        retires = setting.scenario.get(field.replace("post_retirement_until", "retirement"), now)
        return Edit(field, retires + int(number), token)
    lengths = [
        it for it in setting.message.numbers if it is not token and it.quantity and it.quantity.kind is not Kind.AGE
    ]
    said = token.before if lengths else setting.message.tokens  # a 지금부터 anywhere can only be about this one
    shifts = token.clause.has(Cue.LATER, Cue.EARLIER)
    if shifts and token.has(Cue.FROM_NOW) and number and direction and field != "lump_sum_age":
        raise Doubt(Reason.FROM_WHEN, field)  # 2년 뒤에 늦게
    counted_from_now = token.has(Cue.FROM_NOW) or (not shifts and any(it.has(Cue.FROM_NOW) for it in said))
    is_a_stint = not direction and not setting.carried and any(it.about("work") for it in token.after)  # 5년만 일하고
    if counted_from_now or is_a_stint:
        return Edit(field, now + int(number), token)
    if number >= _A_STINT_FROM and setting.message.sign("last_stint") and not setting.message.has(Cue.COMPARED):
        raise Doubt(Reason.FROM_WHEN, field)  # "5년만 더 버티다 나오면" sounds like an exit, and not like a delay
    direction = direction or _carried(attached, setting) or _direction_nearby(attached, setting.message)
    if not direction:
        raise Doubt(Reason.NO_DIRECTION, field)
    return Edit(field, int(_from(setting, field) + direction * number), token, direction)


def _direction_nearby(attached: Attachment, message: Message) -> int:
    """From the topic's own clause ("은퇴를 늦출까 하는데, 2년쯤"), or from a verb shared with the next quantity."""
    word, token = attached.word, attached.token
    if word and word.clause is not token.clause:
        return direction_among(word.clause.tokens, True, message.korean)
    listed = message.clauses[token.clause.number - 1]
    if listed.has(Cue.BOTH) and not message.korean:  # delay both retirement and the pension by two years
        return direction_among(listed.tokens, True, False)
    later = [it for it in message.numbers if it.span > token.span and it.quantity and it.quantity.kind is Kind.YEARS]
    return stated_direction(later[0], message, True) if later and attached.quantity.kind is Kind.YEARS else 0


def _scaled(attached: Attachment, setting: Setting, direction: int) -> tuple[Decimal, int]:
    """The start times 반, 두 배, 80% or "20% less"."""
    quantity, start = attached.quantity, _from(setting, attached.field)
    share = abs(quantity.value) / (100 if quantity.kind is Kind.PERCENT else 1)
    if attached.token.has(Cue.TO) or (quantity.kind is Kind.MULTIPLE and (share > 1 or not direction)):
        if share > 1 and direction < 0:
            raise Doubt(Reason.AMBIGUOUS, attached.field)
        return start * share, 0
    direction = direction or _carried(attached, setting)
    if not direction and share < Decimal("0.5"):
        raise Doubt(Reason.NO_DIRECTION, attached.field)
    return start * (1 + direction * share if direction else share), direction


def _monthly(attached: Attachment, setting: Setting, direction: int) -> Edit:
    token, field = attached.token, attached.field
    if attached.quantity.kind in (Kind.PERCENT, Kind.MULTIPLE):
        if period_of(token) is Cue.YEARLY or not setting.start:  # a rise every year is not a what-if
            raise Doubt(Reason.AMBIGUOUS, field)
        value, direction = _scaled(attached, setting, direction)
        return Edit(field, round(value), token, direction)
    amount, start = abs(won(attached.quantity)), setting.start or Decimal(0)
    rises_every_year = period_of(token) is Cue.YEARLY and token.has(Cue.APIECE) and token.clause.has(Cue.UP, Cue.DOWN)
    is_unitless = not setting.message.korean and attached.quantity.kind is Kind.NUMBER and amount < YOUNGEST * MAN
    if period_of(token) is Cue.OTHER_PERIOD or rises_every_year or is_unitless or 0 < amount < MAN:
        raise Doubt(Reason.AMBIGUOUS, field, direction)
    amount /= 12 if period_of(token) is Cue.YEARLY else 1
    is_the_total = token.has(Cue.TO) and not any(it.has(Cue.MORE) for it in token.after[:1] if not direction < 0)
    is_the_total |= attached.quantity.value < 0 and setting.message.text[token.span.start] != "-"  # 마이너스 50만원
    if field == "monthly_expense" and not direction:
        if _is_one_item(attached, setting, amount):
            direction, is_the_total = 1, False
        elif amount * 2 < start and not is_the_total:
            direction = _carried(attached, setting)
            if not direction and amount * 3 < start:
                raise Doubt(Reason.NO_DIRECTION, field)
    elif not direction:
        direction = _carried(attached, setting) or _unfinished_step(attached, setting, amount)
    if is_the_total or not direction:
        return Edit(field, round(amount.copy_sign(attached.quantity.value)), token)
    return Edit(field, round(start + direction * amount), token, direction)


def _is_one_item(attached: Attachment, setting: Setting, amount: Decimal) -> bool:
    """병원비 월 50 comes on top of the living cost."""
    tokens = attached.token.clause.tokens
    if any(it.about("expense") for it in tokens):
        return False
    itemised = any(it.about("cost", "income", "give") for it in tokens)
    if amount * 2 < (setting.start or 0):
        return itemised or attached.topic.name == "pay"
    is_a_whole_living = amount * 4 > (setting.start or 0) * 3 and not itemised
    may_name_an_item = attached.topic.name == "pay" and not is_a_whole_living and not setting.message.is_bare
    if (itemised and attached.topic.name != "spend") or may_name_an_item:
        raise Doubt(Reason.AMBIGUOUS, attached.field)
    return False


def _unfinished_step(attached: Attachment, setting: Setting, amount: Decimal) -> int:
    """In "저축을 늘려서 30만원쯤", thirty cannot be the total."""
    elsewhere = [it.clause for it in setting.message.tokens if it.topic is attached.topic]
    grows = any(it.has(Cue.UP, Cue.MORE) and it is not attached.token.clause for it in elsewhere)
    return int(grows and amount < (setting.start or 0))


def _sum(attached: Attachment, setting: Setting, direction: int) -> Edit:
    token, field, standing = attached.token, attached.field, setting.scenario.get(attached.field) or 0
    if attached.quantity.kind in (Kind.PERCENT, Kind.MULTIPLE):
        if not standing:
            raise Doubt(Reason.NO_AMOUNT, field)
        share = Setting(setting.message, setting.baseline, setting.scenario, Decimal(standing), 0)
        return Edit(field, round(_scaled(attached, share, direction)[0]), token)
    if field == "downsize_amount" and (token.has(Cue.NEW_HOME) or (not attached.word and setting.carried < 0)):
        # Carried on as a step down, so that a following "3억이면?" is the price of a home too.
        return Edit(field, _released_by_moving(won(attached.quantity), setting.baseline), token, -1)
    sign = flow_of(attached) or setting.carried or (standing > 0) - (standing < 0)
    if attached.quantity.signed:
        sign = 1 if attached.quantity.value > 0 else -1
    if not sign or (sign > 0 and attached.topic.name == "cost" and not attached.quantity.signed):
        raise Doubt(Reason.NO_DIRECTION, field)
    amount = sign * round(abs(won(attached.quantity)))
    if standing and setting.start == standing and direction and not token.has(Cue.TO):
        amount = standing + direction * amount
    elif attached.topic.name == "buyout" and sign > 0:
        amount += setting.baseline.values.get(field) or 0
    return Edit(field, amount, token, sign)


def _released_by_moving(price: Decimal, baseline: Baseline) -> int:
    if price >= baseline.home_value:
        raise Doubt(Reason.NO_CHEAPER if baseline.home_value else Reason.NO_HOME)
    return baseline.home_value - round(price)


def _rate(attached: Attachment, setting: Setting, direction: int) -> Edit:
    token, field, quantity = attached.token, attached.field, attached.quantity
    if period_of(token) in (Cue.MONTHLY, Cue.OTHER_PERIOD) and len(setting.message.numbers) == 1:
        raise Doubt(Reason.AMBIGUOUS, field)
    if field == "pension_cut":
        return _pension_cut(attached, direction)
    if quantity.kind is Kind.MULTIPLE:
        return Edit(field, _fraction(_scaled(attached, setting, direction)[0] * 100), token)
    percent = quantity.value * (100 if quantity.kind is Kind.NUMBER and abs(quantity.value) < 0.1 else 1)
    if quantity.kind is not Kind.POINTS:
        if token.has(Cue.MINUS):
            return Edit(field, _fraction(-abs(percent)), token)
        if any(it.has(Cue.MORE) and it.has(Cue.ADOPT) for it in token.after) and not token.clause.has(Cue.UP, Cue.DOWN):
            direction = 0  # 물가 3% 추가 adds a condition, not three points
        elif not direction and abs(percent) <= 2:
            direction = _carried(attached, setting)
        if not direction or percent < 0 or token.has(Cue.TO) or _is_the_pace(attached, direction):
            return Edit(field, _fraction(percent), token)
        unmarked = field == "inflation_rate" and not token.clause.has(Cue.MORE) and not token.has(Cue.BY)
        if field != "stock_share" and percent >= (_LARGEST_UNMARKED_STEP if unmarked else _LARGEST_STEP):
            raise Doubt(Reason.AMBIGUOUS, field)
    direction = direction or _carried(attached, setting)
    if not direction:
        raise Doubt(Reason.NO_DIRECTION, field)
    return Edit(field, _fraction(_from(setting, field) * 100 + direction * abs(percent)), token, direction)


def _is_the_pace(attached: Attachment, direction: int) -> bool:
    """Prices that "rise 3%" have 3% inflation, whereas a rate that "rises 1%" gains a point."""
    clause = attached.token.clause
    if direction < 0 or clause.has(Cue.MORE, Cue.COMPARED) or attached.field == "stock_share":
        return False
    return attached.topic.name == "prices" or period_of(attached.token) is Cue.YEARLY or attached.token.has(Cue.APIECE)


def _pension_cut(attached: Attachment, direction: int) -> Edit:
    quantity = attached.quantity
    share = abs(quantity.value) * (100 if quantity.kind is Kind.MULTIPLE else 1)
    if direction > 0 or quantity.kind is Kind.NUMBER:
        raise Doubt(Reason.AMBIGUOUS, "pension_monthly")
    what_is_left = attached.token.has(Cue.TO) or not direction
    return Edit("pension_cut", _fraction(100 - share if what_is_left else share), attached.token)


def _fraction(percent: Decimal) -> float:
    return float(round(percent / 100, 6))


_READERS = {Measure.AGE: _time, Measure.YEARS: _time, Measure.MONTHLY: _monthly, Measure.SUM: _sum, Measure.RATE: _rate}
