"""What goes into reading a message, and what comes out."""

from dataclasses import dataclass, field
from enum import StrEnum

from pydantic import Field

from gotgan.base.figures import Record, Sentence
from gotgan.base.messages import Language, Text
from gotgan.chat.own_data.model import Lookup
from gotgan.chat.understanding.frames import Frame
from gotgan.retirement.changes import NO_CHANGES, Changes
from gotgan.retirement.results import Question

SOUGHT = "sought"  # the id of the event whose date or amount is to be found
SUMS_OF_A_YEAR = ("health_premium", "basic_pension", "national_pension", "tax")

_STEPS_KEPT = 10
# Health is diagnosed as it is today, whatever the what-if.
_OF_THE_DIAGNOSIS = ("score", "peers", "idle_money", "debt", "liquidity", "cashflow", "insurance")


class Intent(StrEnum):
    SIMULATE = "SIMULATE"
    CHITCHAT = "CHITCHAT"
    UNRELATED = "UNRELATED"


class AnswerKind(StrEnum):
    SCENARIO = "scenario"
    RULE = "rule"
    CALCULATION = "calculation"
    OWN_DATA = "own_data"
    ADVICE = "advice"


class Act(StrEnum):
    """What the reply should do. Those down to `EXPLAIN_WHY` need a run."""

    SIMULATE = "simulate"  # the scenario, with any `why` explained; or solve `question` under it
    SHOW_STRESSES = "show_stresses"
    SHOW_LEVERS = "show_levers"
    SHOW_STRATEGY = "show_strategy"
    SHOW_PLAN = "show_plan"  # what to do now
    SHOW_FINDINGS = "show_findings"
    SHOW_PROGRESS = "show_progress"  # since the last action plan
    FIND_DATE = "find_date"  # for the events that `options` holds
    COMPARE = "compare"  # `options`
    WEIGH_SEVERANCE = "weigh_severance"  # as a lump sum, or as a pension
    WEIGH_ACCOUNTS = "weigh_accounts"  # which to draw on first
    WEIGH_DEBTS = "weigh_debts"  # which loan to repay, if any
    WEIGH_HOME = "weigh_home"  # a home pension, or a smaller home
    WEIGH_COVER = "weigh_cover"  # against what a survivor would need
    EXPLAIN_WHY = "explain_why"  # `why`
    LOOK_UP = "look_up"
    STATE_RULE = "state_rule"
    CALCULATE = "calculate"
    ASK_BACK = "ask_back"
    PROPOSE = "propose"  # a scenario that a yes would run
    OFFER_CORRECTION = "offer_correction"  # nothing is saved yet
    SAVE_CORRECTION = "save_correction"  # which the user has just confirmed
    DROP_OFFER = "drop_offer"
    SMALL_TALK = "small_talk"
    CANNOT = "cannot"  # about the household's money, and beyond this chat
    DECLINE = "decline"

    @property
    def needs_a_run(self) -> bool:
        return list(Act).index(self) <= list(Act).index(Act.EXPLAIN_WHY)


_KINDS = {  # any other run is advice
    Act.SIMULATE: AnswerKind.SCENARIO,
    Act.SHOW_STRESSES: AnswerKind.SCENARIO,
    Act.SHOW_FINDINGS: AnswerKind.OWN_DATA,
    Act.SHOW_PROGRESS: AnswerKind.OWN_DATA,
    Act.STATE_RULE: AnswerKind.RULE,
    Act.CALCULATE: AnswerKind.CALCULATION,
    Act.LOOK_UP: AnswerKind.OWN_DATA,
}


class SmallTalk(StrEnum):
    ABOUT = "about"  # who are you, what can I ask
    GOODBYE = "goodbye"
    THANKS = "thanks"
    GREETING = "greeting"
    ACKNOWLEDGEMENT = "acknowledgement"
    WORRY = "worry"
    DESPAIR = "despair"  # of life itself


class Reason(StrEnum):
    MISSING = "missing"  # a slot
    NO_DIRECTION = "no_direction"
    NO_SUBJECT = "no_subject"  # a quantity with nothing to attach to
    A_RANGE = "a_range"
    HOW_OFTEN = "how_often"
    CONTRADICTORY = "contradictory"
    IMPOSSIBLE = "impossible"
    PART_OF_A_YEAR = "part_of_a_year"
    FOREIGN_MONEY = "foreign_money"
    NO_SPOUSE = "no_spouse"
    NO_SUCH = "no_such"  # property or loan
    WHICH = "which"  # of several
    WHOSE = "whose"
    NOT_WORKING = "not_working"
    FUNDING = "funding"  # a purchase that the household's money does not cover
    UNREAD = "unread"  # something is supposed that cannot be put into numbers
    UNSUPPORTED = "unsupported"
    TOO_MUCH = "too_much"
    UNCLEAR = "unclear"
    WHICH_VALUE = "which_value"  # something is to be found, and code cannot tell what
    NOTHING_TO_UNDO = "nothing_to_undo"
    NOTHING_TO_APPLY = "nothing_to_apply"


@dataclass
class Doubt(Exception):
    """A reason to ask back."""

    reason: Reason
    slot: str | None = None
    frame: Frame | None = None
    field: str | None = None  # of a what-if, or of an event as `kind.field`
    cause: Text | None = None  # in the engine's words
    names: tuple[str, ...] = ()  # to choose from


class Ground(StrEnum):
    """Why words were set aside."""

    SOMEONE_ELSE = "someone_else"
    PAST = "past"
    BACKGROUND = "background"  # describes the present
    UNREAD = "unread"


class SetAside(Record):
    words: str
    ground: str = Field(description="A `Ground`")
    note: Text


class Why(Record):
    subject: str | None = Field(None, description="A key of [why] or [enquiry] in requests.toml; None: the last answer")
    age: int | None = Field(None, description="The year asked about")

    @property
    def kind(self) -> AnswerKind:
        if self.subject in _OF_THE_DIAGNOSIS:
            return AnswerKind.OWN_DATA
        return AnswerKind.CALCULATION if self.subject in SUMS_OF_A_YEAR else AnswerKind.SCENARIO


class Ask(Record):
    """All that the reply to a run depends on besides the scenario, and so part of the run's key."""

    act: Act = Act.SIMULATE
    question: Question | None = None
    confidence: float | None = None
    why: Why | None = None
    options: tuple[Changes, ...] = Field((), description="Whole scenarios to compare")
    subjects: tuple[str, ...] = Field((), description="Keys of [subjects] in requests.toml: a part of the action plan")
    weighs: bool = Field(False, description="`subjects` are set against each other, so each needs an action")
    advises: bool = Field(False, description="A rule or a solver answers which way is better")
    plain: bool = Field(False, description="In fewer and easier words")
    saved: Changes | None = Field(None, description="The correction that this turn has just saved")
    set_aside: tuple[SetAside, ...] = Field((), description="Words of the masked message that were not used")

    @property
    def kind(self) -> AnswerKind:
        if self.advises:
            return AnswerKind.ADVICE
        if self.act is Act.EXPLAIN_WHY:
            return (self.why or Why()).kind
        return _KINDS.get(self.act, AnswerKind.ADVICE)


class Sketch(Record):
    """A scenario as it was said, which can therefore be corrected in words."""

    given: Changes = Field(NO_CHANGES, description="What came whole: from sliders, or from a recommendation")
    frames: tuple[Frame, ...] = ()
    focus: tuple[int, ...] = Field((), description="The frames that the next message may speak of without naming them")

    @property
    def in_focus(self) -> list[Frame]:
        return [self.frames[it] for it in self.focus]


class Pending(Record):
    """What a question back or a proposal holds, for the next message to complete."""

    sketch: Sketch
    ask: Ask = Ask()
    slot: str | None = None
    proposal: Changes | None = None
    words: str | None = Field(None, description="A quantity whose subject was asked for")


class Held(Record):
    """A message that was asked about and not answered, for a yes or a no to settle."""

    message: str
    kinds: tuple[AnswerKind, ...] = Field(description="What it may ask for, the likeliest first")


class Conversation(Record):
    changes: Changes = Field(NO_CHANGES, description="The scenario as it was last run")
    sketch: Sketch | None = None
    earlier: tuple[Sketch, ...] = Field((), description="For undo, the latest last")
    last: Ask | None = Field(None, description="What the last run was asked")
    rule: str | None = Field(None, description="The entry that was the last answer")
    rule_asked: str | None = Field(None, description="The message that it answered")
    offered: str | None = Field(None, description="Or the first of those just offered, whose scheme may be spoken of")
    calculation: tuple[str, ...] = Field((), description="The messages behind the last answer, if it was a calculation")
    lookup: Lookup | None = None
    recommended: Changes | None = None
    pending: Pending | None = None
    held: Held | None = None
    correction: Changes | None = Field(None, description="Offered in the last turn")

    @property
    def standing(self) -> Sketch:
        return self.sketch or Sketch(given=self.changes)

    def moved_to(self, sketch: Sketch, changes: Changes) -> "Conversation":
        earlier = self.earlier if changes == self.changes else (*self.earlier, self.standing)[-_STEPS_KEPT:]
        return self.model_copy(update={"changes": changes, "sketch": sketch, "earlier": earlier})


@dataclass(frozen=True)
class Understanding:
    act: Act
    conversation: Conversation  # to keep for the next turn
    language: Language | None = None  # of the message, if it has words
    ask: Ask = field(default_factory=Ask)
    sentence: Sentence | None = None  # the whole reply, for a rule, a calculation or a question back
    suggestions: tuple[Text, ...] = ()
    doubt: Doubt | None = None
    correction: Changes | None = None
    small_talk: SmallTalk | None = None
    otherwise: "Understanding | None" = None  # if the action plan has nothing on `ask.subjects`
    unsure: bool = False  # a model, if there is one, should read it too
    read_by_model: bool = False

    @property
    def changes(self) -> Changes:
        return self.conversation.changes

    @property
    def kind(self) -> AnswerKind | None:
        """None unless it is an answer."""
        return self.ask.kind if self.act.needs_a_run or self.ask.advises else _KINDS.get(self.act)

    @property
    def proposal(self) -> Changes | None:
        return self.conversation.pending.proposal if self.conversation.pending and self.act is Act.PROPOSE else None
