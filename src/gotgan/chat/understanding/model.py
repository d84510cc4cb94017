"""What goes into reading a message, and what comes out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, Any, Self

from pydantic import Field

from gotgan.base.errors import Problem
from gotgan.base.figures import Record, Sentence
from gotgan.base.messages import Language, Text
from gotgan.language import Kind, Span
from gotgan.retirement.changes import NO_CHANGES, Changes
from gotgan.retirement.results import Question

if TYPE_CHECKING:
    from gotgan.chat.context import CurrentPlan


@dataclass(frozen=True)
class Baseline:
    values: Mapping[str, Any]  # of each what-if field that has one, with nothing changed
    age: int
    spouse_age: int | None
    year: int
    home_value: int  # 0 with no home of known value
    problems: Callable[[Changes], Sequence[Problem]]  # why the engine would refuse these changes

    @classmethod
    def of(cls, plan: "CurrentPlan", year: int) -> Self:
        homes = (it.market_value or 0 for it in plan.household.properties or () if it.kind == "home")
        return cls(plan.values, plan.study.age, plan.study.spouse_age, year, max(homes, default=0), plan.study.problems)

    @classmethod
    def unknown(cls, year: int) -> Self:
        """For a household with too little data to plan."""
        return cls(values={}, age=0, spouse_age=None, year=year, home_value=0, problems=lambda _: ())

    def is_working(self, prefix: str = "") -> bool:
        age = self.spouse_age if prefix else self.age
        return age is not None and self.values.get(f"{prefix}retirement_age", 0) > age


class Intent(StrEnum):
    SIMULATE = "SIMULATE"
    CHITCHAT = "CHITCHAT"
    UNRELATED = "UNRELATED"


class Act(StrEnum):
    """What the reply should do."""

    SIMULATE = "simulate"  # `changes`, with any `why` explained; or solve `question` under them
    SHOW_STRESSES = "show_stresses"
    SHOW_LEVERS = "show_levers"
    SHOW_STRATEGY = "show_strategy"
    WEIGH_SEVERANCE = "weigh_severance"  # as a lump sum, or as a pension
    WEIGH_ACCOUNTS = "weigh_accounts"  # which to draw on first
    WEIGH_HOME = "weigh_home"  # a home pension, or a smaller home
    EXPLAIN_WHY = "explain_why"  # `why`
    ASK_BACK = "ask_back"  # `ask_back`
    OFFER_CORRECTION = "offer_correction"  # `correction`; nothing is saved yet
    SAVE_CORRECTION = "save_correction"  # `correction`, which the user has just confirmed
    DROP_OFFER = "drop_offer"
    EXPLAIN_TERM = "explain_term"  # `term`
    SMALL_TALK = "small_talk"  # `small_talk`
    DECLINE = "decline"

    @property
    def intent(self) -> Intent:
        if self is Act.DECLINE:
            return Intent.UNRELATED
        return Intent.CHITCHAT if self in (Act.DROP_OFFER, Act.EXPLAIN_TERM, Act.SMALL_TALK) else Intent.SIMULATE


class SmallTalk(StrEnum):
    ABOUT = "about"  # who are you, what can I ask
    GOODBYE = "goodbye"
    THANKS = "thanks"
    GREETING = "greeting"
    ACKNOWLEDGEMENT = "acknowledgement"


class Reason(StrEnum):
    NO_AMOUNT = "no_amount"
    NO_DIRECTION = "no_direction"
    NO_SUBJECT = "no_subject"  # a quantity with nothing to attach to
    AMBIGUOUS = "ambiguous"
    HOW_OFTEN = "how_often"  # once, or every month
    FROM_WHEN = "from_when"  # years from now, or from the plan
    CONTRADICTORY = "contradictory"
    IMPOSSIBLE = "impossible"
    PART_OF_A_YEAR = "part_of_a_year"
    FOREIGN_MONEY = "foreign_money"
    NO_SPOUSE = "no_spouse"
    NO_HOME = "no_home"
    NO_CHEAPER = "no_cheaper"  # the home to move to
    FOR_A_WHILE = "for_a_while"  # a level that is to hold for some years only
    UNREAD = "unread"  # something is supposed that cannot be put into numbers
    UNSUPPORTED = "unsupported"  # about something that chat cannot change
    TOO_MUCH = "too_much"
    UNCLEAR = "unclear"
    WHICH_VALUE = "which_value"  # something is to be found, and code cannot tell what
    CONFIRM = "confirm"  # a guess, by likeness or by a model


class Doubt(Exception):
    """A reason to ask back."""

    def __init__(self, reason: Reason, field: str | None = None, direction: int = 0, cause: Text | None = None) -> None:
        self.reason, self.field, self.direction = reason, field, direction
        self.cause = cause  # in the engine's words


class AskBack(Record):
    reason: Reason
    field: str | None = None
    sentence: Sentence


class Ground(StrEnum):
    """Why a quantity or a condition was set aside."""

    SOMEONE_ELSE = "someone_else"
    PAST = "past"
    BACKGROUND = "background"  # describes the present
    COUNTED = "counted"  # 집 한 채, which the reply need not mention
    WITHDRAWN = "withdrawn"
    FIXED_STRESS = "fixed_stress"  # a stress has a size of its own
    LOAN_STAYS = "loan_stays"
    IN_THE_LAW = "in_the_law"  # the engine works it out by itself
    PAID_ON_RETIRING = "paid_on_retiring"  # the date of a severance that is on file
    UNREAD = "unread"  # a condition with no number


class SetAside(Record):
    span: Span
    words: str
    ground: Ground
    note: Text


class Applied(Record):
    """A condition that this message set, and the words it was read from."""

    field: str
    span: Span
    words: str


class Why(Record):
    subject: str | None = Field(None, description="A key of the lexicon's [why] or [explains]; None: the last answer")
    age: int | None = Field(None, description="The year asked about")


class Focus(Record):
    """A field that the next message may speak of without naming it, and the way it was being moved."""

    field: str
    direction: int = 0
    unit: Kind | None = Field(None, description="After 10% 줄이면, a bare 20 is a percentage too")


class Conversation(Record):
    changes: Changes = NO_CHANGES
    focus: tuple[Focus, ...] = ()
    question: Question | None = None
    confidence: float | None = None
    held: Changes | None = Field(None, description="The scenario so far understood, while a question back is open")
    open_quantity: str | None = Field(None, description="The words of a quantity that was asked about")
    correction: Changes | None = Field(None, description="Offered in the last turn")
    guess: Changes | None = Field(None, description="A guessed reading, offered in the last turn")


class Understanding(Record):
    act: Act
    conversation: Conversation = Field(description="The state to keep for the next turn")
    language: Language | None = Field(None, description="Of the message, if it has words")
    question: Question | None = None
    confidence: float | None = None
    applied: tuple[Applied, ...] = ()
    set_aside: tuple[SetAside, ...] = ()
    ask_back: AskBack | None = None
    why: Why | None = None
    term: str | None = Field(None, description="A key of [term] in lexicon/requests.toml")
    correction: Changes | None = None
    small_talk: SmallTalk | None = None
    unsure: bool = False
    read_by_model: bool = False

    @property
    def intent(self) -> Intent:
        return self.act.intent

    @property
    def changes(self) -> Changes:
        """The whole scenario after this turn: exactly the fields that differ from the baseline."""
        return self.conversation.changes
