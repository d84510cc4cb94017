"""What a caller is given: a plan in words, the call list, and a law's reach."""

from datetime import date

from pydantic import Field

from gotgan.advice.plans.model import Remedy, Since, Standing, Status, Terms, Who, WonKind
from gotgan.base.figures import Record, Sentence, Source
from gotgan.base.messages import Text
from gotgan.retirement.results import Outlook


class Action(Terms):
    status: Status
    soon: bool = Field(description="To be seen to within a year")
    title: Text
    why: Sentence
    when: Sentence
    where: Text
    worth: Sentence | None
    article: Text | None = Field(description="Null for a matter of prudence rather than law")
    sources: tuple[Source, ...]


class Closed(Record):
    id: str
    code: str
    who: Who
    title: Text
    status: Status
    on: date


class WordedRemedy(Remedy):
    statement: Sentence


class WordedSince(Since):
    statement: Sentence


class ActionPlan(Record):
    run_id: int
    reference: str
    customer_id: int
    household_version: int
    on: date
    paths: int
    seed: int
    confidence: float
    monthly_expense: int = Field(description="The living cost planned for retirement")
    scenario: Sentence = Field(description="The household's own plan, which `before` is of")
    outlook: Outlook = Field(description="Before any action")
    verdict: Sentence = Field(description="On today's finances and on retirement")
    promise: Sentence | None = Field(description="What the actions come to together")
    actions: tuple[Action, ...] = Field(description="The most pressing first")
    before: Standing
    together: Standing = Field(description="With the `changes` of all the actions")
    comparison_note: Sentence | None = Field(description="How to read `before` beside `together`")
    remedies: tuple[WordedRemedy, ...] = Field(description="If that still falls short: each alone closes the gap")
    since: WordedSince | None = Field(description="The last plan, and why this one differs")
    closed: tuple[Closed, ...] = Field(description="Done or declined, the latest first")


class Reason(Record):
    code: str = Field(description="An action's, or `OUTLOOK_WORSE`")
    action_id: str | None
    title: Text
    due: date | None
    won: int | None
    won_kind: WonKind


class Call(Record):
    customer_id: int
    label: str | None
    external_id: str | None
    run_id: int = Field(description="Of the plan")
    planned_on: date
    at_stake: int = Field(description="Of the weightiest reason, with a monthly amount taken over a year")
    reasons: tuple[Reason, ...]


class CallList(Record):
    on: date
    items: list[Call] = Field(description="The most pressing first")
    next_after: str | None = Field(description="Pass as `after` for the next page; null on the last")


class Effect(Record):
    customer_id: int
    won: int = Field(description="The change in `monthly_spending`")
    monthly_spending: int = Field(description="Under the law in use")
    bequest_won: int = Field(description="The change in the bequest after tax")


class Impact(Record):
    on: date
    customers: int
    affected: int
    gain: int = Field(description="How many can afford more")
    lose: int
    not_planned: int = Field(description="How many have too little data, and so are not judged")
    items: list[Effect] = Field(description="Those affected, the largest change first")
