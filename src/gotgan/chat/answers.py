"""Code's whole reply to a turn that has a run, from what `working_out` found. It is pure, so it replays."""

from collections.abc import Sequence
from typing import NamedTuple

from gotgan.base.figures import Sentence, Source
from gotgan.chat import alternatives, corrections, life_cover, plainly, reasons, what_if
from gotgan.chat.context import Context
from gotgan.chat.model import Ask, Reply
from gotgan.chat.particulars import particulars
from gotgan.chat.suggestions import next_questions
from gotgan.chat.understanding.model import Act, AnswerKind, Ground, SetAside, Why
from gotgan.chat.wording import lines, listed, prose, quoted, say
from gotgan.chat.working_out import Worked, is_about_the_outlook
from gotgan.retirement.changes import Changes
from gotgan.retirement.results import Answer, Outcome, Outlook

_MOST_LEVERS = 4


class _Body(NamedTuple):
    sentence: Sentence
    conclusion: Sentence | None = None  # stays code's while a model rewords the rest; without one, nothing is reworded
    answer: Answer | None = None
    recommended: Changes | None = None


def reply_to(ask: Ask, context: Context, worked: Worked) -> Reply:
    body, kind = _body(ask, context, worked), ask.kind
    saved = corrections.saved(ask.saved) if ask.saved else None
    # What was run, and what was supposed and is not in it, come first, so that no answer is taken for more than it is.
    is_of_the_plan = kind is not AnswerKind.OWN_DATA and ask.act is not Act.COMPARE
    restates = is_of_the_plan and (context.changes.stated() or (ask.act is Act.SIMULATE and not ask.question))
    conditions = what_if.conditions(context) if restates else None
    unread = [_set_aside(it) for it in ask.set_aside if it.ground == Ground.UNREAD]
    others = [_set_aside(it) for it in ask.set_aside if it.ground != Ground.UNREAD]
    opening = lines(saved, conditions, *unread)
    fixed = {"opening": opening if opening.text.ko else None, "verdict": body.conclusion}
    recommended = body.recommended if body.recommended != context.changes else None
    return Reply(
        kind=kind,
        sentence=lines(opening, body.sentence, *others),
        suggestions=next_questions(ask, context, body.answer, can_apply=recommended is not None),
        answer=body.answer,
        recommended=recommended,
        fixed={name: part for name, part in fixed.items() if part} if body.conclusion and not ask.plain else None,
    )


def _body(ask: Ask, context: Context, worked: Worked) -> _Body:
    if ask.act is Act.EXPLAIN_WHY:
        return _why(ask, context, worked)
    if ask.act is Act.SHOW_FINDINGS:
        return _Body(reasons.all_findings(context))
    if ask.act is Act.SHOW_STRESSES:
        return _Body(_overview("stresses", worked.outcomes[: 1 if ask.plain else None], context))
    if ask.act is not Act.SIMULATE:
        sentence, recommended = _advice(ask, context, worked)
        return _Body(lines(sentence, _provisional(context)), recommended=recommended)
    if answer := worked.answer:
        sentence = (
            plainly.answer(answer) if ask.plain else prose(answer.statement, what_if.as_it_stands(context, answer))
        )
        return _Body(
            sentence, conclusion=answer.statement, answer=answer, recommended=answer.changes if answer.value else None
        )
    if ask.plain:
        return _Body(plainly.outlook(context))
    verdict = context.simulation.verdict
    explained = reasons.explain(ask.why, context) if ask.why else None
    parts = (
        explained,
        verdict,
        *particulars(context),
        what_if.comparison(context, worked.affordable),
        *what_if.caveats(context),
    )
    return _Body(lines(*parts), conclusion=None if explained else verdict)


def _why(ask: Ask, context: Context, worked: Worked) -> _Body:
    why = ask.why or Why()
    if is_about_the_outlook(ask):
        return _Body(plainly.outlook(context))
    if (answer := worked.answer) and (solved := worked.at_the_answer):
        return _Body(lines(answer.statement, reasons.explain(Why(subject="success_probability"), solved)))
    sentence = reasons.explain(why, context)
    footing = None if ask.kind is AnswerKind.OWN_DATA else _provisional(context)
    return _Body(lines(plainly.first_line(sentence) if ask.plain else sentence, footing))


def _advice(ask: Ask, context: Context, worked: Worked) -> tuple[Sentence, Changes | None]:
    """The advice, and the whole scenario that following it would give."""
    changes = context.changes
    if ask.act is Act.SHOW_LEVERS:
        helpful = [it for it in worked.outcomes if it.monthly_gain > 0][: 1 if ask.plain else _MOST_LEVERS]
        return _overview("levers", helpful, context), changes.then(helpful[0].changes) if helpful else None
    if strategy := worked.strategy:
        others = [it.statement for it in strategy.options if it is not strategy.best and not ask.plain]
        return lines(strategy.best.statement, *others), changes.then(strategy.best.changes)
    if found := worked.dated:
        return found.statement, found.changes if found.value else None
    if ask.act is Act.WEIGH_COVER:
        sentence, best = life_cover.weigh(worked.bereavements, context), None
    else:
        sentence, best = alternatives.weigh(ask, context, worked.ways, worked.lump_sum_tax)
    return plainly.first_line(sentence) if ask.plain else sentence, best


def _set_aside(words: SetAside) -> Sentence:
    return say("set_aside", words=quoted("set_aside", words.words, Source.stated("message")), note=words.note)


def _overview(name: str, outcomes: Sequence[Outcome], context: Context) -> Sentence:
    if not outcomes:
        return say("overview.nothing_helps")
    return lines(
        say(f"overview.{name}"),
        listed(it.statement for it in outcomes),
        _provisional(context) if name == "stresses" else None,
    )


def _provisional(context: Context) -> Sentence | None:
    return say("overview.provisional") if context.simulation.outlook is Outlook.PROVISIONAL else None
