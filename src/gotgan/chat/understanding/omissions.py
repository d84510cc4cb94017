"""What a scenario would leave out of its message without saying so: a number, or a sentence of the story."""

from collections.abc import Sequence
from itertools import groupby

from gotgan.chat.understanding.accounting import Account, only_counts
from gotgan.chat.understanding.clauses import Clause
from gotgan.chat.understanding.frames import Frame, Measure, Value
from gotgan.chat.understanding.joining import Conditions
from gotgan.chat.understanding.lexicon import lexicon
from gotgan.chat.understanding.phrases import Phrase
from gotgan.chat.understanding.slots import measure_of
from gotgan.chat.understanding.tokens import Token


def lost_from(frames: Sequence[Frame], account: Account, conditions: Conditions) -> list[Token]:
    """The ages, years and sums of the message that are in no frame, and that the reply would not name as left out."""
    held = [it for frame in frames for value in frame.slots.values() for it in (value, value.upon) if it]
    used = {it.said.token for it in held}
    has_no_time = any(it.frame.slots and "start" not in it.frame.slots for it in account.conditions)
    aside = {token for token, _ in account.set_aside}
    return [
        token
        for phrase in conditions.phrases
        for token in phrase.quantities
        if token not in used
        and token.quantity
        and token.quantity.value
        and not only_counts(token)
        and not token.marked("elapsed", "compared", "among")
        and not any(map(token.span.overlaps, conditions.asked))
        and not _is_taken_back(token, phrase, conditions)
        and (token not in aside or (has_no_time and (_is_to_come(token) or _is_a_later_age(token, conditions))))
        and (token.is_numeral or (has_no_time and not token.clause.is_past))
        and not _is_said_again(token, held, account)
    ]


def _is_said_again(token: Token, held: list[Value], account: Account) -> bool:
    """Within one condition, as in 62세에 그만둘까 하는데 62세 은퇴면."""
    own = {word for draft in account.conditions if token in draft.tokens for word in draft.tokens}
    return any(
        it.said.token in own and (it.said.token.text, it.said.token.marks) == (token.text, token.marks) for it in held
    )


def _is_taken_back(token: Token, phrase: Phrase, conditions: Conditions) -> bool:
    message = conditions.message
    is_retracted = any(it.has("retract") and it.span > token.span for it in message.tokens)
    is_retracted |= phrase.has("negated") and not _is_to_come(token)  # 65세까지는 못 다니겠고
    return phrase.clause.ending == "withdrawn" or is_retracted or phrase.has("remove", "undo")


def _is_to_come(token: Token) -> bool:
    return token.marked("since", "from_now") and not token.clause.is_past


def _is_a_later_age(token: Token, conditions: Conditions) -> bool:
    """65살에 당첨돼서 이사 가면: it stands in the reason, and dates what follows."""
    is_an_age = token.quantity is not None and token.marked("at") and measure_of(token, None) is Measure.AGE
    is_ahead = token.quantity is not None and token.quantity.value > conditions.baseline.age()
    return is_an_age and is_ahead and not (token.clause.is_past or token.clause.subject)


def stranded(frames: Sequence[Frame], conditions: Conditions) -> list[Token]:
    """50살에 이직 말고 은퇴하려면 takes back the deed, and nothing takes the place of its time."""
    numerals = conditions.message.numerals
    is_withdrawn = all(it.clause.ending == "withdrawn" and it.marked("at") for it in numerals)
    return [*numerals] if is_withdrawn and not any(it.slots for it in frames) and not conditions.focus else []


def untold(account: Account, conditions: Conditions) -> list[Clause]:
    """The clauses of the story that look ahead. In whatever words, each may be a condition."""
    message = conditions.message
    used = {it.clause for draft in account.conditions for it in draft.phrases} | {it.clause for it in account.unread}
    sentences = {it.sentence for it in used}
    told = (phrase.clause for it in conditions.drafts if it not in account.mentions for phrase in it.phrases)
    used |= {it for it in told if it.sentence in sentences}  # 은퇴하고 is when, and 예금 깨서 with what
    return [
        clause
        for clause in message.clauses[:-1]
        if clause not in used
        and not clause.supposed
        and clause.ending != "withdrawn"
        and "purpose" not in clause.moods
        and not any(map(clause.span.overlaps, conditions.asked))
        and not clause.has("keep", "undo", "reset")
        and not lexicon().find("signs", "verdict", clause.span.of(message.text))
        and any(it.is_content or it.has("unknown", "child") for it in clause.tokens)
        and not (clause.subject and clause.subject.has("other"))
        and _looks_ahead(clause, message.text)
    ]


def story(account: Account, conditions: Conditions) -> list[list[Token]]:
    """The other sentences, which the reply names as left out."""
    message = conditions.message
    told = {it.clause.sentence for draft in account.conditions for it in draft.phrases} | {message.asking.sentence}
    told |= {it.clause.sentence for it in (*account.unread, *message.numerals)}
    told |= {it.sentence for it in message.clauses if it.has("asks", "adopt", "keep", "undo", "reset", "retract")}
    rest = groupby((it for it in message.tokens if it.clause.sentence not in told), lambda it: it.clause.sentence)
    sentences = (list(words) for _, words in rest)
    return [it for it in sentences if len(it) > 1 and any(word.is_content or word.has("unknown") for word in it)]


def _looks_ahead(clause: Clause, text: str) -> bool:
    is_dated = any(it.has("implied") and not it.has("now") for it in clause.tokens)
    is_foreseen = is_dated or lexicon().find("signs", "foresees", clause.span.of(text))
    return clause.intends or (bool(is_foreseen) and not clause.is_past)
