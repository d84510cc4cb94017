"""A scenario in words, from the scenario itself, so that a misreading shows."""

from gotgan.base.figures import Sentence, Source
from gotgan.chat.wording import say
from gotgan.household.model import Household
from gotgan.retirement.changes import Changes, figure, label

_SAID = Source.stated("changes")


def restated(changes: Changes, household: Household) -> Sentence:
    planned = {it.id: it for it in household.plan.events}
    parts = [
        *(say("term", label=label(field), value=figure(field, it, _SAID)) for field, it in changes.what_ifs().items()),
        *(event.describe(_SAID) for event in changes.events),
        *(
            say("conditions.without", event=planned[it].describe(Source.row("plan")))
            for it in changes.without
            if it in planned
        ),
    ]
    return Sentence.join(", ", parts) if parts else say("conditions.none")
