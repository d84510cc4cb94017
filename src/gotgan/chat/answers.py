"""Code's whole reply to a turn that has a run. It is a pure function of the ask and the context, so it replays."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from gotgan.base.figures import Sentence, Source
from gotgan.chat import alternatives, corrections, reasons, what_if
from gotgan.chat.context import Context
from gotgan.chat.model import Ask, Reply
from gotgan.chat.particulars import particulars
from gotgan.chat.suggestions import next_questions
from gotgan.chat.understanding.model import Act, Ground, SetAside, Why
from gotgan.chat.wording import lines, listed, prose, quoted, say
from gotgan.retirement.results import Answer, Outcome, Outlook

_MOST_LEVERS = 4


class _Body(NamedTuple):
    sentence: Sentence
    conclusion: Sentence | None = None  # stays code's while a model rewords the rest; without one, nothing is reworded
    answer: Answer | None = None


def reply_to(ask: Ask, context: Context) -> Reply:
    body = _body(ask, context)
    saved = corrections.saved(ask.saved) if ask.saved else None
    fixed = {"verdict": body.conclusion, "saved": saved}
    # What was supposed and is not in the answer comes first, so that the answer is not taken for more than it is.
    unread = [_set_aside(it) for it in ask.set_aside if it.ground is Ground.UNREAD]
    others = [_set_aside(it) for it in ask.set_aside if it.ground not in (Ground.UNREAD, Ground.COUNTED)]
    return Reply(
        sentence=lines(saved, *unread, body.sentence, *others),
        suggestions=next_questions(ask, context, body.answer),
        answer=body.answer,
        fixed={name: part for name, part in fixed.items() if part} if body.conclusion else None,
    )


def _body(ask: Ask, context: Context) -> _Body:
    study, changes = context.baseline.study, context.changes
    applied = what_if.conditions(context) if changes.stated() else None
    if ask.act is Act.EXPLAIN_WHY:
        why = ask.why or Why()
        if ask.question and why == Why():
            return _Body(lines(_why_that_answer(study.solve(ask.question, changes, ask.confidence), context), applied))
        footing = (_provisional(context), applied) if reasons.follows_the_scenario(why) else ()
        return _Body(lines(reasons.explain(why, context), *footing))
    if ask.act is Act.SHOW_LEVERS:
        helpful = [it for it in study.levers(changes) if it.monthly_gain > 0][:_MOST_LEVERS]
        return _Body(lines(_overview("levers", helpful, context), applied))
    if ask.act is Act.SHOW_STRESSES:
        return _Body(lines(_overview("stresses", study.stresses(changes), context), applied))
    if ask.act is Act.SHOW_STRATEGY:
        strategy = study.strategy(changes, ask.confidence)
        with_home = strategy.with_home_pension.statement if strategy.with_home_pension else None
        return _Body(lines(strategy.best.statement, with_home, _provisional(context), applied))
    if ask.act in alternatives.CHOICES:
        return _Body(lines(alternatives.weigh(ask.act, context), _provisional(context), applied))
    if ask.question:
        answer = study.solve(ask.question, changes, ask.confidence)
        return _Body(
            lines(prose(answer.statement, what_if.as_it_stands(context, answer)), applied), answer.statement, answer
        )
    verdict = context.simulation.verdict
    explained = reasons.explain(ask.why, context) if ask.why else None
    parts = (explained, verdict, *particulars(context), what_if.comparison(context), what_if.conditions(context))
    return _Body(lines(*parts, *what_if.caveats(context)), None if explained else verdict)


def _why_that_answer(answer: Answer, context: Context) -> Sentence:
    solved = replace(context, changes=answer.changes)
    return lines(answer.statement, reasons.explain(Why(subject="success_probability"), solved))


def _set_aside(quantity: SetAside) -> Sentence:
    return say("set_aside", words=quoted("set_aside", quantity.words, Source.stated("message")), note=quantity.note)


def _overview(name: str, outcomes: Sequence[Outcome], context: Context) -> Sentence:
    if not outcomes:
        return say("overview.nothing_helps")
    return lines(say(f"overview.{name}"), listed(it.statement for it in outcomes), _provisional(context))


def _provisional(context: Context) -> Sentence | None:
    return say("overview.provisional") if context.simulation.outlook is Outlook.PROVISIONAL else None
