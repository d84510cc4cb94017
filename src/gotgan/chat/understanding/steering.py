"""Messages about the conversation itself: yes and no, undo, "apply that", "more simply", and corrections of fact."""

from dataclasses import replace

from gotgan.chat import calculations, rules
from gotgan.chat.plainly import first_line
from gotgan.chat.understanding.building import Scenario, build, refusal
from gotgan.chat.understanding.model import Act, Ask, Doubt, Reason, Sketch, Understanding
from gotgan.chat.understanding.reading import Reading
from gotgan.law import InForce
from gotgan.retirement.changes import NO_CHANGES, WHAT_IFS, Changes

_FACTS = {"pension_monthly", "spouse_pension_monthly"}  # nobody chooses these, so stating one corrects it


def steered(reading: Reading, law: InForce) -> Understanding | None:
    message, before = reading.message, reading.before
    if answered := _answer_to_an_offer(reading):
        return answered
    if message.sign("apply") and not message.numerals:
        return _applied(reading)
    follows_a_what_if = before.last and before.last.act is Act.SIMULATE and before.earlier and not before.pending
    if follows_a_what_if and message.sign("which_of_them"):
        return _last_two(reading)
    is_bare = not message.numerals and not any(it.is_content for it in message.tokens)
    if message.sign("plainer") and not message.numerals:
        has_an_answer = before.rule or before.last or before.lookup or before.calculation
        asks_anew = message.has("legal") or reading.account.conditions or message.sign("inquires")
        if (has_an_answer and not asks_anew) or (is_bare and len(message.unknown) <= (4 if has_an_answer else 1)):
            return _plainer(reading, law)
    if is_bare and len(message.unknown) <= 1 and not message.has("reset", "undo"):
        if message.has("back") or (
            message.has("remove") and not message.sign("inquires") and (message.has("that") or not message.unknown)
        ):
            return _back_to(reading, len(before.earlier) - 1)
        if message.has("first_one"):
            return _back_to(reading, min(1, len(before.earlier) - 1))
    return None


def _answer_to_an_offer(reading: Reading) -> Understanding | None:
    message, correction, pending = reading.message, reading.before.correction, reading.before.pending
    if correction is None and (pending is None or pending.proposal is None):
        return None
    if message.sign("no"):
        return (
            reading.result(Act.DROP_OFFER)
            if correction
            else reading.ask_back(Doubt(Reason.UNCLEAR), sketch=reading.before.standing)
        )
    if not message.sign("yes"):
        return None
    if correction:
        return _saving(reading, correction)
    assert pending
    return _run(reading, pending.sketch, pending.ask)


def _saving(reading: Reading, correction: Changes) -> Understanding:
    """What is now a fact of the household is no longer a change to it."""
    changes = reading.before.changes
    left = changes.plus(**dict.fromkeys(correction.what_ifs()))
    return reading.result(Act.SAVE_CORRECTION, {"changes": left, "sketch": None, "earlier": ()}, correction=correction)


def _run(reading: Reading, sketch: Sketch, ask: Ask) -> Understanding:
    try:
        return reading.run(sketch, build(sketch, reading.baseline), ask)
    except Doubt as doubt:  # the household has changed since
        return reading.ask_back(doubt, ask, reading.before.standing)


def _applied(reading: Reading) -> Understanding:
    if (recommended := reading.before.recommended) is None:
        return reading.ask_back(Doubt(Reason.NOTHING_TO_APPLY), sketch=reading.before.standing)
    return _run(reading, Sketch(given=recommended), Ask())


def _last_two(reading: Reading) -> Understanding:
    """The scenario beside the one before it, which after a single what-if is the plan."""
    before = reading.before
    earlier = _run(reading, before.earlier[-1], Ask())
    if earlier.doubt:
        return earlier
    ask = Ask(act=Act.COMPARE, options=(earlier.changes, before.changes))
    return reading.result(Act.COMPARE, {"last": ask}, ask=ask)


def _back_to(reading: Reading, step: int) -> Understanding:
    before = reading.before
    if before.pending and before.pending.sketch != before.standing:
        return _run(reading, before.standing, Ask())  # the step to take back was never run
    if step < 0:
        return reading.ask_back(Doubt(Reason.NOTHING_TO_UNDO), sketch=before.standing)
    undone = _run(reading, before.earlier[step], Ask())
    return replace(undone, conversation=undone.conversation.model_copy(update={"earlier": before.earlier[:step]}))


def _plainer(reading: Reading, law: InForce) -> Understanding:
    before = reading.before
    if before.rule:
        sentence = rules.answer(before.rule, law, reading.baseline.household, plain=True, asked=before.rule_asked or "")
        return reading.result(Act.STATE_RULE, {"rule": before.rule, "rule_asked": before.rule_asked}, sentence=sentence)
    if before.lookup:
        return reading.result(Act.LOOK_UP, {"lookup": before.lookup}, ask=Ask(plain=True))
    *earlier, last = before.calculation or ("",)
    if last and (worked := calculations.read(last, reading.baseline.household, law, earlier)):
        act = Act.ASK_BACK if worked.missing or worked.unread else Act.CALCULATE
        return reading.result(act, {"calculation": before.calculation}, sentence=first_line(worked.sentence))
    ask = (before.last or Ask()).model_copy(update={"plain": True, "set_aside": (), "saved": None})
    return reading.result(ask.act, {"last": ask}, ask=ask)


def correction(reading: Reading) -> Understanding | None:
    """Only a statement corrects what is stored. A question never does."""
    message, account = reading.message, reading.account
    is_an_order = message.has("stored")
    is_of_the_pension = any(it.frame.topic == "pension" and "monthly" in it.frame.slots for it in account.conditions)
    is_of_the_pension = (
        is_of_the_pension
        and all(it.has("unknown") and it.span < account.conditions[0].tokens[-1].span for it in account.unread)
        and not account.doubtful
    )
    if not (is_an_order or is_of_the_pension) or not account.conditions or account.unplaced or message.supposes:
        return None
    if message.sign("question") or message.sign("inquires") or (message.sign("compute") and not is_an_order):
        return None
    try:
        stated: Scenario = build(Sketch(frames=tuple(it.frame for it in account.conditions)), reading.baseline)
    except Doubt:
        return None
    values = stated.what_ifs
    is_storable = bool(values) and not stated.events and all(WHAT_IFS[it].place for it in values)
    if not is_storable or not (is_an_order or values.keys() <= _FACTS):
        return None
    offered = NO_CHANGES.plus(**values)
    return (
        None
        if refusal(offered, reading.baseline)
        else reading.result(Act.OFFER_CORRECTION, {"correction": offered}, correction=offered)
    )
