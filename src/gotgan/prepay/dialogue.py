"""Decides the answer to one message or button. Only `_agreed` can confirm, and no model's output leads there."""

import uuid
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from gotgan.base.figures import Sentence
from gotgan.base.messages import Text
from gotgan.prepay import wording
from gotgan.prepay.budget import best_within
from gotgan.prepay.charges import Charges
from gotgan.prepay.memory import Memory, Proposal, Standing
from gotgan.prepay.reading.names import Rows
from gotgan.prepay.reading.request import Request, read
from gotgan.prepay.reading.wishes import Wish
from gotgan.prepay.selection import NONE, Doubt, Scene, Why, select
from gotgan.prepay.wire import Selection, Status, Ui
from gotgan.prepay.wording import say


@dataclass(frozen=True, slots=True)
class Answer:
    status: Status
    sentence: Sentence
    memory: Memory
    selection: Selection | None = None
    ui: Ui | None = None
    unsure: bool = False  # a model may read the message better
    error: str | None = None
    transient: bool = False


@dataclass
class Dialogue:
    memory: Memory
    charges: Charges
    now: datetime
    proposal_life: timedelta
    shown: Rows = field(init=False)

    def __post_init__(self) -> None:
        self.shown = self.charges.rows(self.memory.shown) & self.charges.open
        proposal = self.memory.proposal
        if proposal and proposal.terms != self.charges.terms(self.shown):
            self.memory = self.memory.standing(Standing.VOID)

    def press(self, proposal_id: str) -> Answer:
        proposal = self.memory.proposal
        if proposal and self.shown and proposal.proposal_id != proposal_id:
            return self.propose(self.shown, say("note.other_proposal"))
        return self._agreed(by_button=True)

    def hear(self, message: str) -> Answer:
        proposed = self.charges.totals(self.shown) if self.memory.proposal and self.shown else None
        request = read(message, self.charges.transactions, self.charges.today, proposed=proposed)
        match request.wish:
            case Wish.AGREE:
                return self._agreed(by_button=False)
            case Wish.CANCEL:
                return self.cancel()
            case Wish.BANKING | Wish.UNRELATED | Wish.GREETING:
                return replace(self.fall_back(request.wish.name.lower()), unsure=request.guessed)
            case _ if self.memory.statement is None:
                return Answer(Status.FAILED, say("failed.no_data"), self.memory, error="no-data", transient=True)
            case _ if not self.charges.open and not self.memory.just_paid:
                return self._ask(say("ask.nothing_open"))
            case Wish.PONDER if self.shown:
                return self.propose(self.shown, say("note.not_yet"))
            case Wish.UNDO if earlier := self.charges.rows(self.memory.earlier):
                return self.propose(earlier)
            case Wish.LIST:
                return self._ask(say("ask.list"), self.charges.open)
            case Wish.SELECT | Wish.SAVE_MOST:
                return self._select(request)
        return replace(self._ask(say("ask.what")), unsure=request.guessed)

    def propose(self, rows: Rows, *notes: Sentence, facets: frozenset[str] | None = None) -> Answer:
        charges, memory = self.charges, self.memory
        paid, unposted, rows = rows & charges.paid, rows & charges.unposted, rows & charges.open
        if not rows:
            return self._ask(say("ask.already_paid" if paid else "ask.unposted" if unposted else "ask.emptied"))
        left_out = [
            say(f"note.{why}", count=wording.count(it, why))
            for why, it in (("paid", paid), ("unposted", unposted))
            if it
        ]
        proposal = self._live() if rows == self.shown else None
        proposal = proposal or Proposal(
            proposal_id=uuid.uuid4().hex, terms=charges.terms(rows), expires_at=self.now + self.proposal_life
        )
        memory = memory.but(
            shown=charges.ids(rows),
            proposal=proposal,
            facets=memory.facets if facets is None else sorted(facets),
            earlier=memory.shown if memory.proposal and rows != self.shown else memory.earlier,
            just_paid=False,
        ).standing(Standing.ASKED)
        sentence = wording.lines([*notes, *left_out, *wording.proposal(charges, rows), say("proposal.ask")])
        card = Ui(kind="confirm_card", options=[say.text("option.yes"), say.text("option.no")])
        return Answer(Status.SELECT_PROPOSED, sentence, memory, self._selection(rows, proposal), card)

    def cancel(self) -> Answer:
        memory = self.memory
        if memory.just_paid:
            return self.fall_back("too_late")
        forgotten = memory.but(shown=[], proposal=None, earlier=memory.shown if memory.proposal else memory.earlier)
        return Answer(Status.CANCELLED, say("cancelled"), forgotten)

    def fall_back(self, subject: str) -> Answer:
        return Answer(Status.FALLBACK, say(f"fallback.{subject}"), self.memory.standing(Standing.INTERRUPTED))

    def _agreed(self, *, by_button: bool) -> Answer:
        proposal = self.memory.proposal
        if proposal is None or not self.shown:
            return self._ask(say("ask.already_paid" if self.memory.just_paid else "ask.nothing_proposed"), self.shown)
        if proposal.standing is Standing.VOID:
            return self.propose(self.shown, say("note.changed"))
        if self.now >= proposal.expires_at:
            return self.propose(self.shown, say("note.expired"))
        if proposal.lapsed or (proposal.standing is Standing.INTERRUPTED and not by_button):
            return self.propose(self.shown, say("note.interrupted"))
        selection = self._selection(self.shown, proposal)
        sentence = wording.confirmation(self.charges, self.shown)
        return Answer(Status.PAY_CONFIRMED, sentence, self.memory.after_paying(selection.tx_ids), selection)

    def _select(self, request: Request) -> Answer:
        charges, memory, plan = self.charges, self.memory, request.plan
        scene = Scene(
            charges.open, self.shown, bool(memory.proposal), frozenset(memory.facets), charges.rows(memory.earlier)
        )
        if request.agrees_if_unchanged and not plan.steps and len(self.shown) > 1:
            return self._agreed(by_button=False)  # 네, 다 해 주세요
        if request.wish is Wish.SAVE_MOST and not plan.steps:
            return self._save_most(charges.open, request.budget)
        try:
            selected = select(plan, scene)
        except Doubt as doubt:
            return self._doubt(doubt, request, scene)
        if request.wish is Wish.SAVE_MOST:
            return self._save_most(selected.rows, request.budget)
        if request.agrees_if_unchanged and selected.rows == self.shown and not selected.unchecked:
            return self._agreed(by_button=False)
        notes = (
            [say("note.unchecked", words=wording.quotation(" ".join(selected.unchecked)))] if selected.unchecked else []
        )
        return self.propose(selected.rows | self._unpayable(request, scene), *notes, facets=selected.facets)

    def _unpayable(self, request: Request, scene: Scene) -> Rows:
        """What the same words would also have selected, so that the reply can say why it is left out."""
        closed = self.charges.paid | self.charges.unposted
        try:
            return closed and closed & select(request.plan, replace(scene, rows=self.charges.all)).rows
        except Doubt:
            return NONE

    def _doubt(self, doubt: Doubt, request: Request, scene: Scene) -> Answer:
        if doubt.why in (Why.NO_MATCH, Why.EMPTIED) and (unpayable := self._unpayable(request, scene)):
            return self.propose(unpayable)
        if doubt.why is Why.EMPTIED and request.plan.only_refuses:
            return self.cancel()
        if doubt.why is Why.NO_LIST and self.memory.just_paid:
            return self._ask(say("ask.already_paid"))
        question = say(f"ask.{doubt.why}", words=wording.quotation(doubt.said))
        return replace(self._ask(question, doubt.candidates), unsure=doubt.why is Why.UNREAD)

    def _save_most(self, candidates: Rows, budget: int | None) -> Answer:
        quotes = self.charges.quotes(candidates)
        saving = frozenset(row for row, it in quotes.items() if it.fee_saved)
        unknown = frozenset(row for row, it in quotes.items() if it.fee_saved is None)
        if not saving:
            return self._ask(say("ask.no_rates" if unknown else "ask.no_saving"), unknown)
        notes = [say("note.not_compared", count=wording.count(unknown, "fee_unknown"))] if unknown else []
        if budget is None:
            return self.propose(saving, say("note.worth_it"), *notes)
        limit = wording.stated_won("budget", budget)
        if best := best_within(budget, quotes):
            return self.propose(best, say("note.within_budget", budget=limit), *notes)
        return self._ask(say("ask.budget_too_small", budget=limit), saving)

    def _ask(self, question: Sentence, candidates: Rows = NONE) -> Answer:
        """Listing other candidates withdraws the proposal, since ordinals now count in the new list."""
        memory = self.memory.standing(Standing.INTERRUPTED)
        if candidates and candidates != self.shown:
            earlier = memory.shown if memory.proposal else memory.earlier
            memory = memory.but(shown=self.charges.ids(candidates), proposal=None, earlier=earlier, just_paid=False)
        options: list[Text] = wording.choices(candidates) if candidates else wording.openers(self.charges)
        sentence = wording.lines([question, *wording.listing(self.charges, candidates)])
        return Answer(
            Status.CLARIFICATION_NEEDED, sentence, memory, ui=Ui(kind="options", options=options) if options else None
        )

    def _live(self) -> Proposal | None:
        proposal = self.memory.proposal
        return proposal if proposal and not proposal.lapsed and self.now < proposal.expires_at else None

    def _selection(self, rows: Rows, proposal: Proposal) -> Selection:
        return Selection(
            **dict(self.charges.totals(rows)), proposal_id=proposal.proposal_id, expires_at=proposal.expires_at
        )
