"""Reads one message: what the customer wants done, and with which transactions."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from enum import Enum, auto

from gotgan.language import Kind, normalise
from gotgan.prepay.reading.clauses import request_of
from gotgan.prepay.reading.conditions import Count, Filter, Places, Rank, Unread
from gotgan.prepay.reading.consent import consent_in
from gotgan.prepay.reading.grammar import Move, Plan, plan_of
from gotgan.prepay.reading.lexicon import PARTICLES, Role, roles
from gotgan.prepay.reading.names import Names
from gotgan.prepay.reading.numbers import won
from gotgan.prepay.reading.senses import settled
from gotgan.prepay.reading.terms import terms
from gotgan.prepay.reading.tokens import Token, tokenise
from gotgan.prepay.statement import Transaction


class Wish(Enum):
    AGREE = auto()  # an unconditional yes
    SELECT = auto()
    SAVE_MOST = auto()
    UNDO = auto()
    CANCEL = auto()
    PONDER = auto()  # a question about the proposal, hesitation, or a yes with strings attached
    LIST = auto()
    UNSAID = auto()  # wants to prepay, without saying what
    BANKING = auto()
    UNRELATED = auto()
    GREETING = auto()


@dataclass(frozen=True, slots=True)
class Request:
    wish: Wish
    plan: Plan = field(default_factory=Plan)
    budget: int | None = None
    agrees_if_unchanged: bool = False  # 네, 두 건 다 결제해 주세요
    guessed: bool = False  # the wish rests on words that code does not know


_PAYING = roles("prepay pay")
_ABOUT_CHARGES = _PAYING | roles(
    "thing spend instalment lump_sum exclude instead add to_only to_also among only_before exclude_before add_before"
    " keep cancel quantity largest smallest"
)
_ABOUT_FEES = roles("fee benefit advise")
_BOUNDS = roles("at_least over under at_least_before over_before under_before through")
_RESTATING = PARTICLES - {Role.TO_ALSO} | roles("name period quantity both all thing instalment lump_sum")


def read(message: str, transactions: Sequence[Transaction], today: date, *, proposed: bool) -> Request:
    text = normalise(message).text.strip()
    if consent_in(text):
        return Request(Wish.AGREE)
    tokens = settled(tokenise(text, Names(transactions), today))
    said = {token.role for token in tokens}
    budget = _budget(tokens, said)
    asking = request_of([token for token in tokens if token is not budget])
    plan = plan_of(terms(asking, transactions, today))
    wish = _wish(plan, said, asking, proposed=proposed, budgeted=budget is not None)
    if wish is Wish.SAVE_MOST:  # the words around such a question are no conditions
        plan.steps = [step for step in plan.steps if any(phrase.filters for phrase in step.phrases)]
        for phrase in (phrase for step in plan.steps for phrase in step.phrases):
            phrase.conditions = [it for it in phrase.conditions if isinstance(it, Filter)]
    guessed = (
        wish in (Wish.UNRELATED, Wish.UNSAID) and bool(said & roles("unknown action")) and Role.UNRELATED not in said
    )
    return Request(wish, plan, budget and won(budget.value), proposed and _agrees_around(text, tokens), guessed)


def _wish(plan: Plan, said: set[Role], asking: Sequence[Token], *, proposed: bool, budgeted: bool) -> Wish:
    conditions = [condition for step in plan.steps for condition in step.conditions]
    chooses = any(isinstance(it, Filter | Rank | Places | Count) for it in conditions)
    unread = any(isinstance(it, Unread) for it in conditions)
    asked = {token.role for token in asking}
    about_proposal = proposed and bool(said & (_PAYING | _ABOUT_FEES | roles("that yes wait")))
    doubts = bool(said & roles("question wait"))

    if Role.BANKING in (asked if chooses else said) and not (Role.PREPAY in said and (chooses or plan.everything)):
        if not budgeted and not (plan.called_off and proposed):
            return Wish.PONDER if about_proposal and doubts and not chooses else Wish.BANKING
    if Role.UNRELATED in asked and not said & _PAYING:
        return Wish.UNRELATED
    if budgeted:
        return Wish.SAVE_MOST
    if Role.UNDO in said and not chooses:
        return Wish.UNDO
    if plan.only_refuses and not proposed:  # 쿠팡 결제 취소해줘 is about the purchase
        return Wish.BANKING if any(token.text.startswith("취소") for token in asking) else Wish.CANCEL
    if plan.called_off and not chooses:
        return Wish.PONDER if doubts or (Role.YES in said and said & _PAYING) else Wish.CANCEL
    if not said & _ABOUT_CHARGES and not about_proposal and not plan.everything and not said & _ABOUT_FEES:
        strange = sum(token.role is Role.UNKNOWN for token in asking)
        if Role.ACTION in asked or (strange and Role.QUESTION in said) or strange > 1 + chooses:
            return Wish.UNRELATED
    if chooses and Role.HOW_MUCH in asked and not (proposed or said & (_ABOUT_FEES | roles("prepay name instalment"))):
        return Wish.BANKING  # 이번 달 얼마 썼어?
    if said & roles("benefit advise") and not proposed and not any(isinstance(it, Filter | Rank) for it in conditions):
        return Wish.SAVE_MOST if said & (_PAYING | {Role.FEE, Role.THING}) or not unread else Wish.UNRELATED
    if Role.ADVISE in said and not unread and said & _PAYING:
        return Wish.SAVE_MOST
    if chooses or (plan.everything and not (proposed and doubts)):
        return Wish.SELECT
    return _wish_without_conditions(plan, said, proposed=proposed, unread=unread)


def _wish_without_conditions(plan: Plan, said: set[Role], *, proposed: bool, unread: bool) -> Wish:
    doubts = bool(said & roles("question wait how_much"))
    changes = any(step.move is not Move.SET for step in plan.steps)
    if Role.NO in said and not (plan.steps or doubts or said & (_PAYING | roles("do anew yes show"))):
        return Wish.CANCEL
    if proposed and not changes and (doubts or not unread or said & roles("yes fee")):
        return Wish.PONDER
    if plan.steps and (changes or not doubts) and not (Role.GREETING in said and not said & _PAYING):
        return Wish.SELECT
    if Role.SHOW in said or (Role.THING in said and doubts):
        return Wish.LIST
    return Wish.GREETING if Role.GREETING in said and not said & _PAYING else Wish.UNSAID


def _budget(tokens: Sequence[Token], said: set[Role]) -> Token | None:
    """The sum in 50만 원으로 뭘 갚는 게 이득이야, or in 30만 원어치."""
    sums = [it for it in tokens if it.role is Role.QUANTITY and it.value.kind in (Kind.MONEY, Kind.NUMBER)]
    if len(sums) != 1 or said & _BOUNDS or "짜리" in sums[0].word:
        return None
    if sums[0].value.kind is Kind.NUMBER and sums[0].value.value < 10:
        return None
    means = sums[0].word.endswith(("으로", "있는데", "있어")) and not said & roles("name thing spend")
    advice = said & roles("benefit advise") or (Role.QUESTION in said and said & _PAYING and Role.NAME not in said)
    return sums[0] if Role.BUDGET in said or advice or means else None


def _agrees_around(text: str, tokens: Sequence[Token]) -> bool:
    """Whether the message is a yes once the words that only name transactions are taken out."""
    naming = [token for token in tokens if token.role in _RESTATING - PARTICLES]
    letters = list(text)
    for before, token in zip([None, *tokens], tokens, strict=False):
        follows = token.role in _RESTATING and before is not None and letters[before.end - 1] == " "
        if token in naming or follows:
            letters[token.start : token.end] = " " * (token.end - token.start)
    parts = consent_in("".join(letters).strip())
    counted = all(
        it.role in (Role.BOTH, Role.ALL, Role.THING) or (it.role is Role.QUANTITY and it.value.kind is Kind.COUNT)
        for it in naming
    )
    return "yes" in parts or ("go" in parts and counted and any(it.role in (Role.BOTH, Role.QUANTITY) for it in naming))
