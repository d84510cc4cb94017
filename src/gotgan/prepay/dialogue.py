"""Decides the answer to one message or button. Only `_agreed` can confirm, and no model's output leads there."""

import uuid
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from gotgan.base.figures import Sentence
from gotgan.base.messages import Text
from gotgan.prepay import wording
from gotgan.prepay.charges import NO_PARTS, Charges, Parts
from gotgan.prepay.choosing import Choice, Chooser, Question
from gotgan.prepay.memory import Memory, Proposal, Standing
from gotgan.prepay.payments import Payment
from gotgan.prepay.reading.names import Rows
from gotgan.prepay.reading.reader import read
from gotgan.prepay.reading.request import Request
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
    request: Request | None = None  # as code read the message


@dataclass
class Dialogue:
    memory: Memory
    charges: Charges
    now: datetime
    proposal_life: timedelta
    shown: Rows = field(init=False)
    offer: Charges = field(init=False)  # priced as the proposal would pay them

    def __post_init__(self) -> None:
        self.shown = self.charges.rows(self.memory.shown) & self.charges.open
        proposal = self.memory.proposal
        self.offer = self.charges.in_part(self._possible(proposal.parts, self.shown) if proposal else NO_PARTS)
        if proposal and proposal.terms != self.offer.terms(self.shown):
            self.memory = self.memory.standing(Standing.VOID)

    def press(self, proposal_id: str) -> Answer:
        if made := [it for it in self.memory.payments if it.selection.proposal_id == proposal_id]:
            return self._ask(wording.receipts(made))
        proposal = self.memory.proposal
        if proposal and self.shown and proposal.proposal_id != proposal_id:
            return self._again("other_proposal")
        return self._agreed(by_button=True)

    def hear(self, message: str) -> Answer:
        charges, proposed = self.charges, self.offer.totals(self.shown) if self.memory.proposal and self.shown else None
        paid = {tx_id for payment in self.memory.payments for tx_id in payment.selection.tx_ids}
        request = read(message, charges.transactions, charges.today, proposed=proposed, paid=paid)
        answer = replace(self._answer(request), request=request)
        if request.gave_identifier:
            return replace(answer, sentence=wording.lines([say("note.identifier"), answer.sentence]))
        return answer

    def _answer(self, request: Request) -> Answer:
        match request.wish:
            case Wish.AGREE:
                return self._agreed(by_button=False)
            case Wish.CANCEL:
                return self.cancel()
            case Wish.TAKE_BACK:
                return self._too_late()
            case Wish.RECEIPT:
                return self._ask(wording.receipts(self.memory.latest(self.now) or self.memory.payments[-1:]))
            case Wish.BANKING | Wish.UNRELATED | Wish.GREETING:
                return replace(self.fall_back(request.wish.name.lower()), unsure=request.guessed)
            case _ if self.memory.statement is None:
                return Answer(Status.FAILED, say("failed.no_data"), self.memory, error="no-data", transient=True)
            case Wish.OWED:
                return self._owed(request)
            case _ if not self.charges.open and not (self.charges.paid and request.names_whole_transactions):
                return self._ask(self._beside_payments(say("ask.nothing_open")))
            case Wish.PONDER if self.shown:
                return self._again("not_yet")
            case Wish.UNDO if earlier := self.charges.rows(self.memory.earlier):
                return self.propose(Choice(earlier))
            case Wish.SEVERAL:
                return self._ask(say("ask.one_at_a_time"))
            case Wish.LIST:
                return self._ask(say("ask.list"), self.charges.open)
            case Wish.SELECT | Wish.SAVE_MOST:
                return self._select(request)
        return replace(self._ask(say("ask.what")), unsure=request.guessed)

    def propose(self, choice: Choice) -> Answer:
        charges, memory = self.charges, self.memory
        paid, unposted, rows = choice.rows & charges.paid, choice.rows & charges.unposted, choice.rows & charges.open
        if not rows:
            return self._already_paid(paid) if paid else self._ask(say("ask.unposted" if unposted else "ask.emptied"))
        offer = charges.in_part(self._possible(choice.parts, rows))
        proposal = self._live() if (rows, offer.parts) == (self.shown, self.offer.parts) else None
        proposal = proposal or Proposal(
            proposal_id=uuid.uuid4().hex,
            terms=offer.terms(rows),
            expires_at=self.now + self.proposal_life,
            parts=dict(offer.parts),
        )
        memory = memory.but(
            shown=charges.ids(rows),
            proposal=proposal,
            facets=memory.facets if choice.facets is None else sorted(choice.facets),
            earlier=memory.shown if memory.proposal and rows != self.shown else memory.earlier,
            pool=charges.ids(choice.pool),
            just_paid=False,
        ).standing(Standing.ASKED)
        notes = [*choice.notes, *wording.left_out(paid=paid, unposted=unposted)]
        if memory.ceiling is not None and offer.totals(rows).payable_amount > memory.ceiling:
            notes.append(say("note.over_budget", budget=wording.stated_won("budget", memory.ceiling)))
        sentence = wording.lines([*notes, *wording.proposal(offer, rows), say("proposal.ask")])
        card = Ui(kind="confirm_card", options=[say.text("option.yes"), say.text("option.no")])
        return Answer(Status.SELECT_PROPOSED, sentence, memory, _selection(offer, rows, proposal), card)

    def cancel(self) -> Answer:
        memory = self.memory
        if memory.just_paid and memory.standing_payments:
            return self._too_late()
        sentence = self._beside_payments(say("cancelled_the_new" if memory.standing_payments else "cancelled"))
        return Answer(Status.CANCELLED, sentence, memory.without_a_list())

    def fall_back(self, subject: str) -> Answer:
        return Answer(Status.FALLBACK, say(f"fallback.{subject}"), self.memory.standing(Standing.INTERRUPTED))

    def _too_late(self) -> Answer:
        """A proposal goes too, since the words may have meant that."""
        memory = self.memory
        made = memory.latest(self.now) or memory.payments[-1:]
        said = [say("fallback.too_late")] * any(not it.failed for it in made) + [wording.receipts(made)]
        said += [say("cancelled_the_new")] * bool(memory.proposal)
        return Answer(Status.FALLBACK, wording.lines(said), memory.without_a_list())

    def _agreed(self, *, by_button: bool) -> Answer:
        proposal = self.memory.proposal
        if proposal and (taken := self.charges.rows(self.memory.shown) & self.charges.paid):  # on another device
            return self.propose(Choice(self.shown | taken, parts=self.offer.parts))
        if proposal is None or not self.shown:
            if self.memory.just_paid:
                return self._ask(wording.lines([wording.receipts(self.memory.payments[-1:]), say("ask.more")]))
            return self._ask(self._beside_payments(say("ask.nothing_proposed")), self.shown)
        if proposal.standing is Standing.VOID:
            return self._again("changed")
        if self.now >= proposal.expires_at:
            return self._again("expired")
        if proposal.lapsed or (proposal.standing is Standing.INTERRUPTED and not by_button):
            return self._again("interrupted")
        selection = _selection(self.offer, self.shown, proposal)
        memory = self.memory.after_paying(Payment(selection=selection, at=self.now))
        sentence = wording.confirmation(self.offer, self.shown, memory.charges(self.now))
        return Answer(Status.PAY_CONFIRMED, sentence, memory, selection)

    def _again(self, why: str) -> Answer:
        """The same proposal once more. One made for a named sum is made afresh if its price has moved."""
        memory, notes = self.memory, [self._beside_payments(say(f"note.{why}"))]
        pool = self.charges.rows(memory.pool) & self.charges.open
        if pool and memory.proposal and memory.proposal.standing is Standing.VOID:
            return self._select(Request(Wish.SELECT, ceiling=memory.ceiling), *notes)
        if memory.proposal and memory.proposal.parts != self.offer.parts:
            return self._ask(wording.lines([*notes, say("ask.what")]), self.shown, afresh=True)
        return self.propose(Choice(self.shown, notes, self.offer.parts, pool=pool))

    def _select(self, request: Request, *notes: Sentence) -> Answer:
        repeats = request.agrees_if_unchanged and request.names_whole_transactions and not self.offer.parts
        if repeats and not request.plan.steps and len(self.shown) > 1:
            return self._agreed(by_button=False)  # 네, 다 해 주세요
        if request.ceiling is not None:
            self.memory = self.memory.but(ceiling=request.ceiling)
        chooser = Chooser(request, self.charges, self.memory, self.shown)
        try:
            choice = chooser.choice()
        except Question as question:
            return self._ask(wording.lines([*notes, question.sentence]), question.candidates, afresh=True)
        except Doubt as doubt:
            return self._doubt(doubt, request, chooser)
        if repeats and choice.rows & self.charges.open == self.shown and not choice.notes:
            return self._agreed(by_button=False)
        return self.propose(replace(choice, notes=[*notes, *choice.notes]))

    def _doubt(self, doubt: Doubt, request: Request, chooser: Chooser) -> Answer:
        if doubt.why in (Why.NO_MATCH, Why.EMPTIED) and (unpayable := chooser.unpayable()):
            return self.propose(Choice(unpayable))
        if doubt.why is Why.EMPTIED and request.plan.only_refuses:
            return self.cancel()
        if doubt.why is Why.NO_LIST and self.memory.just_paid and self.memory.standing_payments:
            return self._already_paid(self.charges.rows(self.memory.standing_payments[-1].selection.tx_ids))
        question = say(f"ask.{doubt.why}", words=wording.quotation(doubt.said))
        return replace(self._ask(question, doubt.candidates), unsure=doubt.why is Why.UNREAD)

    def _already_paid(self, rows: Rows) -> Answer:
        tx_ids = set(self.charges.ids(rows))
        made = [it for it in self.memory.standing_payments if not tx_ids.isdisjoint(it.selection.tx_ids)]
        why = "ask.part_pending" if any(map(self.charges.owed, rows)) else "ask.already_paid"
        return self._ask(wording.lines([say(why), wording.receipts(made)]))

    def _owed(self, request: Request) -> Answer:
        charges = self.charges
        try:
            selected = select(request.plan, Scene(charges.all, self.shown)) if request.plan.steps else None
        except Doubt as doubt:
            return self._ask(say(f"ask.{doubt.why}", words=wording.quotation(doubt.said)))
        rows = selected.rows if selected else charges.all
        said = [
            *wording.unchecked(selected.unchecked if selected else ()),
            *wording.owed(charges, rows, named=bool(selected)),
        ]
        if self.memory.proposal and self.shown:
            return self._ask(wording.lines([*said, say("owed.proposal_waits")]))
        return self._ask(wording.lines(said), rows & charges.open)

    def _ask(self, question: Sentence, candidates: Rows = NONE, *, afresh: bool = False) -> Answer:
        """Listing other candidates withdraws the proposal, since ordinals now count in the new list.

        So does a request that could not be met (`afresh`): a yes after it is no yes to what came before.
        """
        memory = self.memory.standing(Standing.INTERRUPTED)
        if candidates and (afresh or candidates != self.shown):
            memory = memory.without_a_list().but(
                shown=self.charges.ids(candidates), ceiling=memory.ceiling, just_paid=False
            )
        options: list[Text] = wording.choices(candidates) if candidates else wording.openers(self.charges)
        sentence = wording.lines([question, *wording.listing(self.charges, candidates)])
        return Answer(
            Status.CLARIFICATION_NEEDED, sentence, memory, ui=Ui(kind="options", options=options) if options else None
        )

    def _beside_payments(self, sentence: Sentence) -> Sentence:
        return wording.beside_payments(sentence, self.memory.latest(self.now))

    def _possible(self, parts: Parts, rows: Rows) -> Parts:
        """Those that fit these rows as the data now has them."""
        plans = self.charges.listed(frozenset(filter(self.charges.divisible, rows & self.charges.rows(parts))))
        return {plan.tx_id: parts[plan.tx_id] for plan in plans if parts[plan.tx_id] < plan.principal}

    def _live(self) -> Proposal | None:
        proposal = self.memory.proposal
        return proposal if proposal and not proposal.lapsed and self.now < proposal.expires_at else None


def _selection(offer: Charges, rows: Rows, proposal: Proposal) -> Selection:
    return Selection(**dict(offer.totals(rows)), proposal_id=proposal.proposal_id, expires_at=proposal.expires_at)
