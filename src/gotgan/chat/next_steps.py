"""Answers "what should I do now?"."""

from gotgan.base.figures import Sentence
from gotgan.chat.context import Context
from gotgan.chat.model import Ask
from gotgan.chat.wording import lines, listed, prose, say
from gotgan.retirement.changes import Changes

_MOST_FINDINGS = 4


def advise(ask: Ask, context: Context) -> tuple[Sentence, Changes | None]:
    strategy = context.baseline.study.strategy(context.changes)
    steps = [prose(it.problem, it.remedy) for it in context.findings[: 1 if ask.plain else _MOST_FINDINGS]]
    best = context.changes.then(strategy.best.changes)
    return lines(say("overview.plan"), listed([*steps, strategy.best.statement])), best


def progress(ask: Ask, context: Context) -> Sentence:
    return lines(say("overview.no_earlier_plan"), context.baseline.simulation.verdict)
