"""Reads "A or B?" and "should I?" into scenarios to set side by side."""

from gotgan.chat.understanding.building import Scenario
from gotgan.chat.understanding.building.holdings import sells_the_home
from gotgan.chat.understanding.lexicon import lexicon
from gotgan.chat.understanding.model import SOUGHT, Act, Ask, Conversation, Ground, Reason, Sketch, Understanding
from gotgan.chat.understanding.reading import Reading
from gotgan.chat.understanding.tokens import Message
from gotgan.household.events.kinds.sum import Sum
from gotgan.retirement.changes import Changes
from gotgan.retirement.results import Question

_MOST_OPTIONS = 3
_AS_IT_IS = (
    "invest",
    "save",
    "saving",
    "stocks",
    "keep",
    "account",
    "work",
    "negated",
    "live",
    "put",
    "hold",
    "return",
)


def weighed(reading: Reading, act: Act, question: Question | None = None) -> Understanding:
    """A choice that code knows the ways of. Any condition that has a number is applied first."""
    account = reading.account
    account.conditions = [
        it
        for it in account.conditions
        if it.frame.slots and any(phrase.clause.supposed or it.frame.topic == "severance" for phrase in it.phrases)
    ]
    for draft in account.conditions:
        draft.frame = draft.frame.but(cues=tuple(it for it in draft.frame.cues if it not in ("at_once", "as_pension")))
    account.unread = [it for it in account.unread if account.conditions and it.clause.supposed]
    used = {token for draft in account.conditions for token in draft.tokens}
    account.set_aside = [
        (it, Ground.BACKGROUND) for it in reading.message.numerals if it not in used and not it.clause.supposed
    ]
    account.unplaced = [it for it in account.unplaced if it.clause.supposed]
    account.doubtful &= bool(account.conditions)
    if act is Act.SHOW_PLAN and account.conditions:
        act = Act.SHOW_LEVERS  # the action plan is of the stored household, and would drop what is supposed
    return reading.outcome(Ask(act=act, question=question, advises=question is not None))


def compared(reading: Reading) -> Understanding | None:
    """Each side is read as a message of its own, the later ones as follow-ups to the first."""
    sides, options, sure = _sides(reading.message), list[Changes](), True
    conversation = reading.conversation
    for side in sides:
        part = Reading(side, reading.baseline, conversation)
        if _leaves_it_as_it_is(part):
            options.append(reading.before.changes)
            continue
        says_something = part.message.numerals or any(it.is_content for it in part.message.tokens)
        if not (says_something and part.account.conditions) or part.account.unplaced:
            return None
        if not all(it.is_weak for it in part.account.conditions) and conversation is not reading.conversation:
            first = {it.topic: it for it in conversation.standing.in_focus}
            part = Reading(side, reading.baseline, reading.conversation)
            for draft in (it for it in part.account.conditions if it.frame.topic in first and not it.frame.things):
                draft.frame = draft.frame.but(things=first[draft.frame.topic].things)
        if not isinstance(part.built, Scenario):
            is_askable = part.built.reason in (Reason.MISSING, Reason.WHICH, Reason.FUNDING) and part.account.is_whole
            return (
                reading.ask_back(part.built, Ask(act=Act.COMPARE), part.sketch)
                if is_askable and len(sides) == 1 and part.message.numerals
                else None
            )
        if _leaves_no_home(part.built):
            return None
        options.append(part.built.changes)
        sure &= not part.account.unread and not part.built.of_kind("sum")  # a windfall is no way, and is there in both
        conversation = Conversation(changes=part.built.changes, sketch=part.sketch)
    if len(options) == 1 and _is_only_a_windfall(options[0]):
        return None  # money that is to come is no way of using it
    if len(options) == 1:
        options.append(reading.before.changes)
    if len({it.model_dump_json() for it in options}) < max(len(options), 2):
        return None
    ask = Ask(act=Act.COMPARE, options=tuple(options))
    if not sure:
        standing = reading.before.standing
        return reading.propose(standing, Scenario(reading.baseline, Sketch(given=reading.before.changes)), ask)
    return reading.result(Act.COMPARE, {"last": ask}, ask=ask)


def _leaves_no_home(way: Scenario) -> bool:
    """With nowhere else to pay for, parting with the home would always come out ahead."""
    return sells_the_home(way) and not way.of_kind("buy", "rent")


def _is_only_a_windfall(way: Changes) -> bool:
    return not way.what_ifs() and [isinstance(it, Sum) and it.amount > 0 for it in way.events] == [True]


def best_date(reading: Reading) -> Understanding | None:
    """오피스텔은 언제 파는 게 좋아요? The scenario stays as it is."""
    built, before = reading.built, reading.before.changes
    added = [it for it in built.events if it not in before.events] if isinstance(built, Scenario) else []
    if len(added) != 1 or added[0].id or any(it.is_content for it in reading.account.unread):
        return None
    ask = Ask(act=Act.FIND_DATE, options=(Changes(events=(added[0].but(id=SOUGHT),)),))
    return reading.result(Act.FIND_DATE, {"last": ask}, ask=ask)


def _sides(message: Message) -> list[str]:
    """Without the words that weigh, and each made a supposition. A sentence of story with no number is left out."""
    told_in = {it.sentence for it in message.clauses if any(word.is_numeral for word in it.tokens)}
    told_in = {it for it in told_in if it < message.asking.sentence}
    told_in |= {it.sentence for it in message.clauses if lexicon().find("signs", "weighs", it.span.of(message.text))}
    kept = [
        it
        for it in message.clauses
        if it.sentence in told_in | {message.asking.sentence} or (it.intends and it.span < message.asking.span)
    ]
    text = "".join(it.span.of(message.text) for it in kept)
    cuts = sorted({it.span() for pattern in lexicon().tables["signs"]["or"] for it in pattern.finditer(text + " ")})
    sides, start = [], 0
    for begins, ends in cuts:
        if begins >= start:
            keeps_its_verb = (
                text[begins] not in "게것편쪽건거이가"
                and not text[begins].isascii()
                and text[begins + 1 : begins + 2] in "까지"
            )
            sides.append(text[start : begins + 2 * keeps_its_verb])
            start = ends
    sides.append(text[start:])
    weighing = lexicon().tables["signs"]["weighing_words"]
    for pattern in weighing:
        sides = [pattern.sub(" ", it) for it in sides]
    told = [it.strip(" ,.?") for it in sides if any(map(str.isalnum, it))]
    return [f"if {it}" if it.isascii() else f"{it} 경우" for it in told][:_MOST_OPTIONS]


def _leaves_it_as_it_is(part: Reading) -> bool:
    """투자할까, 그냥 둘까, 정년까지 다닐까"""
    message = part.message
    others = [
        it
        for it in message.tokens
        if it.is_content and not it.has(*_AS_IT_IS, "dwelling", "estate", "owned", "on_retiring", "instalments")
    ]
    stays = message.has(*_AS_IT_IS) or bool(lexicon().find("signs", "stays", message.text))
    return (
        stays
        and not message.numerals
        and (not others or message.has("negated", "for_life", "keep"))
        and len(message.unknown) <= 1
    )
