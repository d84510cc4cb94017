"""Times that set the scene of a story (25년 일했고, 내년이면 환갑인데) and are no condition."""

from gotgan.chat.understanding.attachment import ANCHORS, Attachment
from gotgan.chat.understanding.lexicon import Cue
from gotgan.chat.understanding.measures import Measure
from gotgan.chat.understanding.model import Baseline
from gotgan.chat.understanding.tokens import Message, Token
from gotgan.language import Kind

_A_LONG_WHILE = 10  # years


def is_a_time(token: Token) -> bool:
    kinds = (Kind.AGE, Kind.YEARS, Kind.MONTHS, Kind.CALENDAR_YEAR, Kind.DECADE)
    return token.quantity is not None and token.quantity.kind in kinds


def is_far_fetched(attached: Attachment, message: Message, stress: str | None) -> bool:
    """The nearest topic took the quantity only for want of a better."""
    token, clause = attached.token, attached.token.clause
    if stress and attached.topic.name == "investment":
        return True  # 주식이 40% 폭락하면 is no yearly return
    astray = attached.word is not None and attached.word.clause is not clause
    astray = astray and not clause.has(Cue.LATER, Cue.EARLIER, Cue.MORE)
    if token.is_implied and attached.quantity.value == 0:  # 당장 dates nothing but a retirement or a pension
        return astray or attached.topic.name not in ("retire", "pension")
    tells_a_story = _is_in_passing(token, message) or (clause.narrates and attached.measure is Measure.AGE)
    return astray and tells_a_story and attached.field not in ANCHORS


def only_sets_the_scene(token: Token, message: Message, baseline: Baseline) -> bool:
    """For a quantity that nothing took: it is a time, and either part of the story or what the plan says anyway."""
    if not token.quantity or not is_a_time(token):
        return False
    retires = baseline.values.get("retirement_age", baseline.age)
    ages = (baseline.age, retires, baseline.values.get("plan_to_age"))
    lengths = (0, retires - baseline.age) if token.has(Cue.LASTING) else (0,)
    changes_nothing = token.quantity.value in (ages if token.quantity.kind is Kind.AGE else lengths)
    return changes_nothing or token.clause.narrates or _is_in_passing(token, message)


def _is_in_passing(token: Token, message: Message) -> bool:
    assert token.quantity
    is_long = token.quantity.kind is Kind.YEARS and token.quantity.value >= _A_LONG_WHILE
    looks_back = is_long and not token.has(Cue.FROM_NOW) and not token.clause.supposed
    return len(message.numbers) > 1 and (token.is_implied or looks_back)
