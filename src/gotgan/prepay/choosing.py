"""Turns a request into what to propose: which transactions, how much of each, and what must be said about that."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from gotgan.base.figures import Sentence
from gotgan.prepay import wording
from gotgan.prepay.budget import Purse
from gotgan.prepay.charges import Charges, Parts
from gotgan.prepay.fees import next_instalments
from gotgan.prepay.memory import Memory
from gotgan.prepay.reading.conditions import Facet
from gotgan.prepay.reading.grammar import Move
from gotgan.prepay.reading.idioms import Portion
from gotgan.prepay.reading.names import Rows
from gotgan.prepay.reading.request import Request
from gotgan.prepay.reading.wishes import Wish
from gotgan.prepay.selection import NONE, Doubt, Scene, select
from gotgan.prepay.wording import say

_A_MONTH = re.compile("달|월$|month")


@dataclass(frozen=True, slots=True)
class Choice:
    rows: Rows
    notes: Sequence[Sentence] = ()
    parts: Parts = field(default_factory=dict)
    facets: frozenset[str] | None = None  # None keeps those of the list shown
    pool: Rows = NONE  # what a named sum was filled from


class Question(Exception):
    """The request was understood, and cannot be met as it stands."""

    def __init__(self, sentence: Sentence, candidates: Rows = NONE) -> None:
        self.sentence, self.candidates = sentence, candidates


class Chooser:
    def __init__(self, request: Request, charges: Charges, memory: Memory, shown: Rows) -> None:
        self._request, self._charges, self._memory = request, charges, memory
        earlier = charges.rows(memory.earlier)
        self._scene = Scene(charges.open, shown, bool(memory.proposal), frozenset(memory.facets), earlier)

    def choice(self) -> Choice:
        """Raises `Doubt` or `Question`."""
        request = self._request
        if request.ceiling is not None:
            return self._within(request.ceiling, self._pool(request.ceiling))
        if request.wish is Wish.SAVE_MOST:
            return self._worth_paying(self._named() or self._charges.open)
        if request.portion:
            return self._in_part(request.portion)
        return self._the_bill() if request.bill else self._as_named()

    def unpayable(self) -> Rows:
        """What the same words would also have selected, so that the reply can say why it is left out."""
        closed = self._charges.paid | self._charges.unposted
        try:
            return closed and closed & select(self._request.plan, replace(self._scene, rows=self._charges.all)).rows
        except Doubt:
            return NONE

    def _named(self) -> Rows:
        plan = self._request.plan
        return select(plan, self._scene).rows if plan.steps else NONE

    def _as_named(self) -> Choice:
        plan, proposal = self._request.plan, self._memory.proposal
        selected = select(plan, self._scene)
        notes = wording.unchecked(selected.unchecked)
        by_month = any(_A_MONTH.search(it.said) for step in plan.steps for it in step.conditions)
        if (
            (plan.everything or by_month)
            and selected.facets == {Facet.DATE}
            and (older := self._plans_before(selected.rows))
        ):
            notes.append(say("note.older_plans", count=wording.count(older, "older_plans")))
        edits = self._request.agrees_if_unchanged or all(step.move is not Move.SET for step in plan.steps)
        parts = proposal.parts if proposal and edits and not plan.everything else {}
        return Choice(selected.rows | self.unpayable(), notes, parts, selected.facets)

    def _plans_before(self, rows: Rows) -> Rows:
        return frozenset(row for row in self._charges.plans if row < min(rows))

    def _the_bill(self) -> Choice:
        """A bill holds one instalment of every plan, however old."""
        choice = self._as_named()
        plans = choice.rows & self._charges.plans
        parts = self._parts(plans, Portion(months=1))
        whole = frozenset(row for row in parts if not self._charges.divisible(row))
        notes = [say("note.bill")] * bool(plans)
        if whole:
            notes.append(say("note.bill_whole", count=wording.count(whole, "paid_whole")))
        kept = self._by_id({row: part for row, part in parts.items() if row not in whole})
        return replace(choice, notes=[*notes, *choice.notes], parts=kept)

    def _in_part(self, portion: Portion) -> Choice:
        charges = self._charges
        rows = self._named() or self._scene.shown or (charges.plans if portion.months else NONE) or charges.open
        plans = rows & charges.plans
        if portion.share and rows != plans:
            if not self._request.plan.everything:
                raise Question(say("ask.how_much"), NONE if rows == charges.open else rows)
            return self._within(int(charges.totals(rows).payable_amount * portion.share), rows)
        if not plans:
            raise Question(say("ask.no_part_of_a_lump_sum" if len(rows) == 1 else "ask.how_much"), rows)
        if portion == Portion():
            can = rows != plans or any(map(charges.divisible, plans))
            raise Question(say("ask.how_much" if can else "ask.no_parts"), NONE if rows == charges.open else rows)
        parts = self._parts(plans, portion)
        if whole_only := frozenset(row for row in parts if not charges.divisible(row)):
            raise Question(say("ask.no_parts"), whole_only)
        return Choice(rows, parts=self._by_id(parts), facets=frozenset())

    def _parts(self, plans: Rows, portion: Portion) -> dict[int, int]:
        """Without the plans of which the portion is all that is left."""
        parts = {}
        for row in plans:
            plan = self._charges.transactions[row]
            part = int(plan.principal * portion.share) if portion.share else next_instalments(plan, portion.months or 1)
            if 0 < part < plan.principal:
                parts[row] = part
        return parts

    def _by_id(self, parts: dict[int, int]) -> Parts:
        return {self._charges.transactions[row].tx_id: part for row, part in parts.items()}

    def _pool(self, ceiling: int) -> Rows:
        """A bare sum cuts down the list in view. If that fits it already, the sum is a new request."""
        charges, shown, request = self._charges, self._scene.shown, self._request
        if named := self._named():
            return named
        if request.wish is Wish.SAVE_MOST or request.plan.anew or not shown:
            return charges.open
        cuts = request.agrees_if_unchanged or charges.totals(shown).payable_amount > ceiling
        return charges.rows(self._memory.pool) & charges.open or (shown if cuts else charges.open)

    def _within(self, ceiling: int, pool: Rows) -> Choice:
        charges, limit = self._charges, wording.stated_won("budget", ceiling)
        purse, notes = Purse(charges, ceiling), []
        if self._request.wish is Wish.SAVE_MOST:
            worth = self._worth_paying(pool)
            pool, notes = worth.rows, [*worth.notes[1:]]
        purse.spend_on_saving(pool)
        purse.spend_on_the_rest(pool)
        if not purse.rows:
            raise Question(say("ask.nothing_fits", budget=limit), pool)
        saves = any(it.fee_saved for it in charges.quotes(purse.rows).values())
        how = "all_within" if purse.rows == pool and not purse.parts else "within_budget" if saves else "filled"
        too_large = [row for row in pool & charges.plans - purse.rows if not charges.divisible(row)]
        notes += [say("note.no_parts")] * bool(too_large)
        return Choice(purse.rows, [say(f"note.{how}", budget=limit), *notes], purse.parts, frozenset(), pool)

    def _worth_paying(self, candidates: Rows) -> Choice:
        quotes = self._charges.quotes(candidates)
        saving = frozenset(row for row, it in quotes.items() if it.fee_saved)
        unknown = frozenset(row for row, it in quotes.items() if it.fee_saved is None)
        if not saving:
            raise Question(say("ask.no_rates" if unknown else "ask.no_saving"), unknown)
        notes = [say("note.not_compared", count=wording.count(unknown, "fee_unknown"))] if unknown else []
        return Choice(saving, [say("note.worth_it"), *notes])
