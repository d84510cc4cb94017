"""Whose field a quantity sets, and which of two alike: income or spending, retiring or working on afterwards."""

from dataclasses import replace

from gotgan.chat.understanding.attachment import Attachment
from gotgan.chat.understanding.directions import flow_of
from gotgan.chat.understanding.lexicon import Cue, Mood
from gotgan.chat.understanding.measures import Measure, measures_of
from gotgan.chat.understanding.model import Baseline
from gotgan.chat.understanding.relevance import subject_of
from gotgan.chat.understanding.tokens import Message, Token
from gotgan.language import Kind
from gotgan.retirement.changes import WHAT_IFS


def refined(attached: Attachment, message: Message, baseline: Baseline) -> list[Attachment]:
    field, topic = attached.field, attached.topic
    if attached.measure is Measure.MONTHLY and topic.sign and attached.word and field != "care_monthly":
        field = "post_retirement_income" if flow_of(attached) > 0 else _outgoing(attached.token)
    elif field == "care_age" and any(Measure.SUM in measures_of(it, topic) for it in message.numbers):
        field = "lump_sum_age"
    elif attached.measure is Measure.SUM and flow_of(attached) < 0 and not attached.token.has(Cue.NEW_HOME):
        field = "lump_sum"  # 퇴직금으로 3천 갚으면
    elif topic.name == "work" and attached.word and _works_after_retiring(attached.word, message):
        field = "post_retirement_until_age"
        attached = replace(attached, measure=Measure.YEARS) if attached.quantity.kind is Kind.YEARS else attached
    return [replace(attached, field=it) for it in fields_for(field, attached.token, message, baseline)]


def fields_for(field: str, token: Token, message: Message, baseline: Baseline) -> list[str]:
    """One's own, the spouse's or both. Money needs no owner where there is no spouse on file."""
    subject, married = subject_of(token, message), baseline.spouse_age is not None
    if not subject or subject.has(Cue.SELF):
        if field == "plan_to_age" and married and _ends_one_life(token, message):
            return ["death_age"]
        return [field.removeprefix("spouse_") if subject else field]
    theirs = "spouse_death_age" if field == "plan_to_age" else f"spouse_{field}"
    if theirs not in WHAT_IFS or not (married or field.endswith("_age")):
        return [field]
    if subject.has(Cue.COUPLE):
        return [field, theirs] if married and field != "plan_to_age" else [field]
    return [theirs] if subject.has(Cue.SPOUSE) and Mood.TOLD not in token.clause.moods else [field]


def _outgoing(token: Token) -> str:
    """In "간병비 월 300 들면" the noun decides, though the verb is nearer."""
    noun = next((it for it in token.before if it.topic and not it.is_verb), None)
    return "care_monthly" if noun and noun.about("care") else "monthly_expense"


def _ends_one_life(token: Token, message: Message) -> bool:
    """The other lives on, so the plan is no shorter for it."""
    clause = token.clause
    leaves_a_spouse = clause.has(Cue.SELF) and message.has(Cue.SPOUSE)
    return not clause.has(Cue.BOTH) and (leaves_a_spouse or any(it.about("death") for it in clause.tokens))


def _works_after_retiring(word: Token, message: Message) -> bool:
    leading = message.tokens[: message.tokens.index(word)]
    has_retired = any(it.about("retire") and it.clause is not word.clause for it in leading)
    return has_retired and any(it.about("earn", "income") for it in message.tokens)
