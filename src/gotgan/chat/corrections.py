"""A fact that the user corrects: offered first, and written into the household only after a yes."""

from collections.abc import Mapping
from typing import Any

from gotgan.base.errors import BadInput
from gotgan.base.figures import Figure, Sentence, Source, SourceKind
from gotgan.base.validation import parse
from gotgan.chat import suggestions
from gotgan.chat.model import Reply, Status
from gotgan.chat.understanding.model import Intent
from gotgan.chat.wording import prose, say
from gotgan.household.model import Household
from gotgan.retirement.changes import WHAT_IFS, Changes, figure, label


def corrected(household: Household, correction: Changes) -> Household:
    """Raises `BadInput` if the result would not be a valid household."""
    document = household.model_dump()
    owners = {member["role"]: member for member in document["members"] or ()} | {"plan": document["plan"]}
    for field, value in correction.what_ifs().items():
        owner, *sections, name = (WHAT_IFS[field].place or "").split(".")
        if owner not in owners:
            raise BadInput(say.text("correction.no_such_member"))
        part: dict[str, Any] = owners[owner]
        for section in sections:
            part[section] = part.get(section) or {}
            part = part[section]
        part[name] = value
    return parse(Household, document)


def offer(correction: Changes, held: Mapping[str, Figure], *, again: bool = False) -> Reply:
    """`held` is what the plan now uses. `again`: the household changed between the last offer and its yes."""
    asked = say("correction.offer", changes=_described(correction, held))
    return Reply(
        status=Status.CLARIFICATION_NEEDED,
        sentence=prose(say("correction.changed_meanwhile") if again else None, asked),
        suggestions=suggestions.save_or_not(),
    )


def saved(correction: Changes) -> Sentence:
    return say("correction.saved", changes=_described(correction, {}))


def dropped() -> Reply:
    return Reply(intent=Intent.CHITCHAT, sentence=say("correction.dropped"), suggestions=suggestions.openers())


def _described(correction: Changes, held: Mapping[str, Figure]) -> Sentence:
    parts = []
    for field, value in correction.stated().items():
        new, old = figure(field, value, Source.stated("message")), held.get(field)
        if old and old.source.kind is SourceKind.ROW and old.text != new.text:  # a guess is not what is stored
            parts.append(say("correction.from_to", label=label(field), old=old, new=new))
        else:
            parts.append(say("term", label=label(field), value=new))
    return Sentence.join(", ", parts)
