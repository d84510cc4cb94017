"""Messages that ask nothing about the household's money: small talk, and business that belongs elsewhere."""

from gotgan.chat.understanding.hearing import Hearing
from gotgan.chat.understanding.lexicon import lexicon
from gotgan.chat.understanding.likeness import LIKELY, POSSIBLE, SURE, UNLIKELY
from gotgan.chat.understanding.model import Act, Reason, SmallTalk, Understanding

_MOST_WORDS_OF_SMALL_TALK = 8
_NODS = (SmallTalk.ACKNOWLEDGEMENT, SmallTalk.GREETING)
_IDLE_VERBS = ("receive", "spend", "work", "live", "move", "pay_out")


def despair(heard: Hearing) -> Understanding | None:
    """This comes before any question that the same message asks."""
    is_despair = lexicon().first("distress", heard.message.text) == SmallTalk.DESPAIR
    return heard.reading.result(Act.SMALL_TALK, small_talk=SmallTalk.DESPAIR) if is_despair else None


def worry(heard: Hearing, otherwise: Understanding) -> Understanding | None:
    """A worry that asks nothing is met with more than a nod or a refusal."""
    message = heard.message
    is_unmet = otherwise.act in (Act.DECLINE, Act.CANNOT) or otherwise.small_talk in _NODS
    is_unmet |= (
        otherwise.doubt is not None and otherwise.doubt.reason is Reason.UNCLEAR and not message.sign("question")
    )
    asks = message.numerals or any(map(message.sign, ("elsewhere", "inquires", "request")))
    if not is_unmet or asks or lexicon().first("distress", message.text) != SmallTalk.WORRY:
        return None
    return heard.reading.result(Act.SMALL_TALK, small_talk=SmallTalk.WORRY)


def small_talk(heard: Hearing) -> Understanding | None:
    message = heard.message
    supposes = message.supposes and any(it.is_content or it.has("negated") for it in message.tokens)
    if message.numerals or message.has("undo", "reset", "remove", "adopt") or supposes:
        return None
    kind = lexicon().first("small_talk", message.text) if any(map(str.isalpha, message.text)) else "acknowledgement"
    asks = bool(message.sign("question") or message.sign("inquires"))
    if (
        kind is None
        or (message.sign("compute") and kind != "about")
        or (message.sign("verdict") and (asks or kind not in ("thanks", "goodbye")))
        or message.sign("elsewhere")
        or heard.reading.asked
        or (len(message.tokens) > 2 and heard.vote("small_talk") < UNLIKELY)
        or not _is_idle(heard, kind, asks)
    ):
        return None
    pending = heard.before.pending
    still_open = pending if pending and pending.proposal is None else None  # a yes counts at once, or never
    return heard.reading.result(Act.SMALL_TALK, {"pending": still_open}, small_talk=SmallTalk(kind))


def _is_idle(heard: Hearing, kind: str, asks: bool) -> bool:
    message = heard.message
    named = [it for it in message.tokens if it.is_content and not it.has(*_IDLE_VERBS)]
    if kind == "about":
        return not named
    if message.sign("request") and kind != "greeting":
        return False
    if kind == "acknowledgement":
        is_plain = len(message.unknown) <= 1 or heard.vote("small_talk") >= LIKELY
        return is_plain and not named and not message.sign("inquires")
    asks_something = asks and (named or (message.unknown and heard.vote("small_talk") < POSSIBLE))
    is_short = len(named) <= 1 and len(message.unknown) <= _MOST_WORDS_OF_SMALL_TALK
    return is_short and not asks_something and not heard.has_a_condition


def like_small_talk(heard: Hearing) -> Understanding | None:
    """No pattern fits, but the wording is like some."""
    message = heard.message
    asks = message.sign("inquires") or message.sign("request") or heard.reading.asked
    if heard.vote("small_talk") < LIKELY or asks or message.numerals:
        return None
    like = heard.reading.likeness.key
    return heard.reading.result(Act.SMALL_TALK, small_talk=SmallTalk(like)) if like in tuple(SmallTalk) else None


def elsewhere(heard: Hearing) -> Understanding | None:
    """A word such as 날씨 or 이체 settles it, unless it is only the setting of a question that is plainly ours."""
    if not heard.message.sign("elsewhere") or heard.vote("unrelated", "small_talk") < 1 - SURE:
        return None
    is_ours = heard.asks_of_the_plan and heard.reading.account.conditions
    return None if is_ours else heard.reading.result(Act.DECLINE, unsure=True)


def is_foreign(heard: Hearing) -> bool:
    """Several words that are unknown, and none about money."""
    message = heard.message
    names_a_thing = any(it.is_content and not it.has(*_IDLE_VERBS, "job", "put", "comes_out") for it in message.tokens)
    is_of_money = names_a_thing or heard.has_sums or message.sign("subject") or message.sign("money")
    return len(message.unknown) > 1 and not is_of_money and not heard.match.entries


def unrelated(heard: Hearing) -> Understanding | None:
    return heard.reading.result(Act.DECLINE, unsure=True) if heard.message.unknown else None
