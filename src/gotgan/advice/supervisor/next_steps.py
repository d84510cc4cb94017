"""The action plan as a chat's answer: what to do now, and what has moved since the last plan."""

from typing import TYPE_CHECKING

from gotgan.base.figures import Sentence
from gotgan.chat import plainly, suggestions
from gotgan.chat.model import Ask, Reply
from gotgan.chat.understanding.model import Act, AnswerKind
from gotgan.chat.wording import lines, quoted, say
from gotgan.retirement.changes import Changes

if TYPE_CHECKING:
    from gotgan.advice.plans.results import ActionPlan


def reply_from(plan: "ActionPlan", ask: Ask, standing: Changes) -> Reply:
    """A plan is made for the household as it is stored, whatever the conversation has supposed."""
    footing = say("overview.plan_as_stored") if standing.stated() else None
    if ask.act is Act.SHOW_PROGRESS:
        moved = plan.since.statement if plan.since else say("overview.no_earlier_plan")
        sentence = plainly.first_line(moved) if ask.plain else lines(moved, plan.verdict, footing)
        return Reply(kind=AnswerKind.OWN_DATA, sentence=sentence, suggestions=suggestions.openers())
    recommended = plan.together.changes if plan.together.changes.stated() else None
    return Reply(
        kind=AnswerKind.ADVICE,
        sentence=lines(_in_words(plan, ask.plain), footing),
        suggestions=suggestions.after_the_plan(can_apply=recommended is not None),
        recommended=recommended,
    )


def _in_words(plan: "ActionPlan", plain: bool) -> Sentence:
    from gotgan.advice.plans import wording

    if not (plain and plan.actions):
        return plainly.first_line(plan.verdict) if plain else wording.in_short(plan)
    first = plan.actions[0]
    title = quoted("title", first.title, first.sources[0])
    return say("overview.first_to_check" if first.to_check else "overview.first_to_do", title=title, when=first.when)
