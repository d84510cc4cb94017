"""The chat's part of the response."""

from enum import StrEnum

from pydantic import Field

from gotgan.base.figures import Figure, Record, Sentence
from gotgan.base.messages import Text
from gotgan.chat.understanding.model import AnswerKind, Ask, Intent
from gotgan.retirement.changes import Changes
from gotgan.retirement.results import Answer, Question

__all__ = ["Ask", "Chat", "Reply", "Status"]


class Status(StrEnum):
    ANSWERED = "answered"
    CLARIFICATION_NEEDED = "clarification_needed"
    FALLBACK = "fallback"
    FAILED = "failed"


class Chat(Record):
    intent: Intent
    status: Status
    answer_kind: AnswerKind | None = Field(None, description="Of an answer about the household's money")
    reply: Text
    changes: Changes = Field(description="The conversation's scenario: the part of it that differs from the baseline")
    scenario: Changes = Field(description="Exactly what was last run, ready for `/api/simulations`")
    proposal: Changes | None = Field(None, description="A scenario that was not run, and that a yes would run")
    recommended: Changes | None = Field(None, description="The scenario that “apply that” would run next")
    question: Question | None = None
    answer: Answer | None = Field(None, description="What the solver found for `question`")
    suggestions: tuple[Text, ...] = Field(description="Things to ask next; each can be sent as it stands")
    figures: tuple[Figure, ...] = Field(description="Every number in `reply`, with its source")


class Reply(Record):
    """Code's own words, before compliance has seen them."""

    intent: Intent = Intent.SIMULATE
    status: Status = Status.ANSWERED
    kind: AnswerKind | None = None
    sentence: Sentence
    suggestions: tuple[Text, ...] = ()
    answer: Answer | None = None
    proposal: Changes | None = None
    recommended: Changes | None = None
    fixed: dict[str, Sentence] | None = Field(None, description="What a model may not reword; None is all of it")

    def chat(self, changes: Changes, released: Sentence | None = None) -> Chat:
        sentence = released or self.sentence
        return Chat(
            intent=self.intent,
            status=self.status,
            answer_kind=self.kind,
            reply=sentence.text,
            changes=changes,
            scenario=changes,
            proposal=self.proposal,
            recommended=self.recommended,
            question=self.answer.question if self.answer else None,
            answer=self.answer,
            suggestions=self.suggestions,
            figures=sentence.figures,
        )
