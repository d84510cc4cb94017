"""What a turn asks of its run, and the chat's part of the response."""

from enum import StrEnum

from pydantic import Field

from gotgan.base.figures import Figure, Record, Sentence
from gotgan.base.messages import Text
from gotgan.chat.understanding.model import Act, Intent, SetAside, Why
from gotgan.retirement.changes import Changes
from gotgan.retirement.results import Answer, Question


class Status(StrEnum):
    ANSWERED = "answered"
    CLARIFICATION_NEEDED = "clarification_needed"
    FALLBACK = "fallback"
    FAILED = "failed"


class Ask(Record):
    """All that a reply depends on besides the scenario, and so part of the run's key."""

    act: Act = Act.SIMULATE
    question: Question | None = None
    confidence: float | None = None
    why: Why | None = None
    saved: Changes | None = Field(None, description="The correction that this turn has just saved")
    set_aside: tuple[SetAside, ...] = Field((), description="Quantities in the masked message that were not used")


class Chat(Record):
    intent: Intent
    status: Status
    reply: Text
    changes: Changes = Field(description="The conversation's scenario: the fields that now differ from the baseline")
    scenario: Changes = Field(description="The same as it was run: a smaller home or a severance is not a `lump_sum`")
    question: Question | None = None
    answer: Answer | None = Field(None, description="What the solver found for `question`")
    suggestions: tuple[Text, ...] = Field(description="Things to ask next; each can be sent as it stands")
    figures: tuple[Figure, ...] = Field(description="Every number in `reply`, with its source")


class Reply(Record):
    """Code's own words, before compliance has seen them."""

    intent: Intent = Intent.SIMULATE
    status: Status = Status.ANSWERED
    sentence: Sentence
    suggestions: tuple[Text, ...] = ()
    answer: Answer | None = None
    fixed: dict[str, Sentence] | None = Field(None, description="What a model may not reword; None is all of it")

    def chat(self, changes: Changes, released: Sentence | None = None) -> Chat:
        sentence = released or self.sentence
        return Chat(
            intent=self.intent,
            status=self.status,
            reply=sentence.text,
            changes=changes,
            scenario=changes,
            question=self.answer.question if self.answer else None,
            answer=self.answer,
            suggestions=self.suggestions,
            figures=sentence.figures,
        )
