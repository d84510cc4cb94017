"""The words in which code asks back, proposes, and says what it left out."""

import re
import textwrap
from collections.abc import Sequence
from itertools import groupby, islice

from gotgan.base.figures import Figure, Phrasebook, Sentence, Source, Unit
from gotgan.base.messages import Text
from gotgan.chat.restating import restated
from gotgan.chat.understanding.accounting import Account
from gotgan.chat.understanding.baseline import Baseline
from gotgan.chat.understanding.building import refusal
from gotgan.chat.understanding.building.settings import CLAIM_AGES
from gotgan.chat.understanding.model import Act, AnswerKind, Ask, Doubt, Ground, Reason, SetAside
from gotgan.chat.understanding.tokens import Message, Token
from gotgan.chat.wording import prose, quoted
from gotgan.household.events import KINDS
from gotgan.language import Span
from gotgan.retirement.changes import NO_CHANGES, WHAT_IFS, Changes, label

_say = Phrasebook(__file__)

_LONGEST_QUOTATION = 40  # characters
_MOST_QUOTATIONS = 4
_REST_OF_A_WORD = re.compile("[가-힣]+")
_OLDEST = 121
_SAID = Source.stated("message")


def set_aside(account: Account, message: Message, story: Sequence[list[Token]] = ()) -> tuple[SetAside, ...]:
    unread = sorted({*account.unread, *account.unplaced}, key=lambda it: it.span)
    notes = [noted(list(words), Ground.UNREAD, message) for _, words in groupby(unread, lambda it: it.clause)]
    notes += [noted([token], ground, message) for token, ground in account.set_aside]
    return (*notes, *(noted(it, Ground.BACKGROUND, message) for it in story))[:_MOST_QUOTATIONS]


def noted(tokens: list[Token], ground: Ground, message: Message) -> SetAside:
    ending = _REST_OF_A_WORD.match(message.text, tokens[-1].span.end) if len(tokens) > 1 else None
    typed = message.as_typed(Span(tokens[0].span.start, ending.end() if ending else tokens[-1].span.end))
    words = textwrap.shorten(typed, _LONGEST_QUOTATION, placeholder="…").strip(",.?!…") or typed[:_LONGEST_QUOTATION]
    return SetAside(words=words, ground=ground, note=_say.text(f"set_aside.{ground}"))


def proposal(changes: Changes, ask: Ask, baseline: Baseline) -> Sentence:
    household = baseline.household
    if ask.options:
        understood = _say(
            "proposal.options", options=Sentence.join(" / ", (restated(it, household) for it in ask.options))
        )
    else:
        understood = _say("proposal.understood", conditions=restated(changes, household))
    unread = [it.words for it in ask.set_aside if it.ground == Ground.UNREAD]
    others = [it.words for it in ask.set_aside if it.ground != Ground.UNREAD]
    sought = ask.question or (ask.act if ask.act not in (Act.SIMULATE, Act.COMPARE) else None)
    return prose(
        understood,
        _say("proposal.unread", words=_quoted(unread)) if unread else None,
        _say("proposal.left_out", words=_quoted(others)) if others else None,
        _say("proposal.solve", sought=_say.text(f"sought.{sought}"))
        if f"sought.{sought}" in _say.text
        else _say("proposal.run"),
    )


def _quoted(words: list[str] | tuple[str, ...]) -> Figure:
    return quoted("words", ", ".join(f"‘{it}’" for it in words), _SAID)


def which_data() -> Sentence:
    return _say("ask.which_data")


def which_kind(kinds: tuple[AnswerKind, ...], entry: Text | None) -> Sentence:
    """`entry` is the question of the nearest rule."""
    first, *others = (
        _say("kind.entry", question=entry) if it is AnswerKind.RULE and entry else _say(f"kind.{it}") for it in kinds
    )
    return prose(_say("kind.first", it=first), *(_say("kind.second", it=it) for it in others))


def cannot_weigh() -> Sentence:
    return _say("ask.cannot_weigh")


def too_much() -> Sentence:
    return _say("ask.too_much")


def asking(doubt: Doubt, baseline: Baseline, account: Account, message: Message) -> Sentence:
    reason, field, topic = doubt.reason, doubt.field, doubt.frame.topic if doubt.frame else None
    if reason in (Reason.UNREAD, Reason.NO_SUBJECT) and (
        words := [it.words for it in set_aside(account, message) if it.ground == Ground.UNREAD]
    ):
        return _say(f"ask.{reason}_words", words=_quoted(words))
    if reason in (Reason.WHICH, Reason.NO_SUCH):
        what = "loan" if topic in ("repay", "loan") else "planned" if topic == "planned" else "property"
        names = quoted("names", ", ".join(doubt.names), Source.row("household"))
        return _say(f"ask.{reason}_{what}", names=names) if doubt.names else _say(f"ask.none_{what}")
    if (
        reason is Reason.IMPOSSIBLE
        and field in WHAT_IFS
        and field.endswith("_age")
        and (field.endswith(("retirement_age", "pension_start_age")) or not doubt.cause)
    ):

        def is_allowed(age: int) -> bool:
            return refusal(NO_CHANGES.plus(**{field: age}), baseline) is None

        tried = (
            CLAIM_AGES
            if field.endswith("pension_start_age")
            else range(baseline.age("spouse" if "spouse" in field else "self"), _OLDEST)
        )
        ages = [age for order in (tried, reversed(tried)) for age in islice(filter(is_allowed, order), 1)]
        if len(set(ages)) > 1:
            ends = (
                Figure.of(name, age, Unit.AGE, Source.computed("allowed_ages"))
                for name, age in (("lowest_age", ages[0]), ("highest_age", ages[-1]))
            )
            return _say("ask.out_of_range", label=label(field), **dict(zip(("lowest", "highest"), ends, strict=True)))
    if doubt.cause:
        return _say("ask.refused", cause=quoted("problem", doubt.cause, Source.computed("validation")))
    # The most particular wording that there is.
    slot = doubt.slot or ""
    keys = (f"{reason}_{topic}_{slot}", f"{reason}_{topic}", f"{reason}_{slot}", reason)
    key = next(it for it in keys if f"ask.{it}" in _say.text)
    return _say(f"ask.{key}", label=_label(doubt))


def _label(doubt: Doubt) -> Text:
    kind, _, name = (doubt.field or "").partition(".")
    if doubt.field in WHAT_IFS:
        return label(doubt.field)
    if kind in KINDS and (slot := next((it for it in KINDS[kind].slots() if it.name == name), None)):
        return _say.text("of_event", event=KINDS[kind].label(), slot=slot.label)
    return _say.text(
        f"slot.{doubt.field}"
        if f"slot.{doubt.field}" in _say.text
        else f"slot.{doubt.slot}"
        if f"slot.{doubt.slot}" in _say.text
        else "slot.value"
    )
