"""What a message is for, judged by the parts that its words play."""

from collections.abc import Sequence
from enum import Enum, auto
from itertools import pairwise

from gotgan.prepay.reading.conditions import Count, Facet, Filter, Places, Rank, Unread
from gotgan.prepay.reading.grammar import Move, Plan
from gotgan.prepay.reading.lexicon import FUNDS, Role, roles
from gotgan.prepay.reading.tokens import Token


class Wish(Enum):
    AGREE = auto()  # an unconditional yes; `consent` alone finds it
    SELECT = auto()
    SAVE_MOST = auto()
    UNDO = auto()
    CANCEL = auto()
    PONDER = auto()  # a question about the proposal, hesitation, or a yes with strings attached
    SEVERAL = auto()  # a different sum for each merchant
    LIST = auto()
    OWED = auto()
    RECEIPT = auto()  # whether a payment was made
    TAKE_BACK = auto()  # a payment that was
    UNSAID = auto()  # wants to prepay, without saying what
    BANKING = auto()
    UNRELATED = auto()
    GREETING = auto()


_OPEN_QUESTIONS = ("왜", "몇", "뭐", "뭘", "무", "언제", "어디", "어떻", "why", "where", "when", "how")
_WHICH = ("뭐", "뭘", "무엇", "어떤", "어느", "어디", "what", "which")
_PAYING = "prepay pay"
_FEES = "fee benefit advise"
_EDITING = "exclude instead add to_only among only_before exclude_before add_before keep cancel"
_CHARGES = f"{_PAYING} {_EDITING} {_FEES} thing spend instalment lump_sum largest smallest most"


class Judge:
    def __init__(self, plan: Plan, tokens: Sequence[Token], request: Sequence[Token], *, proposed: bool) -> None:
        """`request` is the part of `tokens` that is not story."""
        self._plan, self._tokens, self._request, self._proposed = plan, tokens, request, proposed
        self._said = {token.role for token in tokens}
        self._asked = {token.role for token in request}
        self._conditions = [condition for step in plan.steps for condition in step.conditions]
        self._chooses = self._has(Filter, Rank, Places, Count)
        self._doubts = self._says("question wait")
        self._strange = sum(token.role is Role.UNKNOWN for token in request)
        self._open_question = any(it.role is Role.QUESTION and it.text.startswith(_OPEN_QUESTIONS) for it in request)

    def wish(self, *, says_how_much: bool) -> Wish:
        if says_how_much and not self._says("unrelated") and not self._is_for_other_business():
            if self._plan.called_off and not self._says(_PAYING):
                return Wish.CANCEL
            asks_which = self._says(_PAYING) and any(it.text.startswith(_WHICH) for it in self._tokens)
            return Wish.SAVE_MOST if asks_which or self._says("benefit advise") else Wish.SELECT
        if business := self._other_business():
            return business
        if self._is_unrelated():
            return Wish.UNRELATED
        return self._withdrawal() or self._advice() or self._selection() or self._nothing_chosen()

    @property
    def guessed(self) -> bool:
        return self._says("unknown action") and not self._says("unrelated")

    def _is_for_other_business(self) -> bool:
        """한도 100만 원만 올려 줘; but 통장에 30만 원밖에 없어 tells what there is to pay with."""
        business = [it for it in self._request if it.role is Role.BANKING and not it.text.startswith(FUNDS)]
        return bool(business) and not self._says("prepay")

    def _other_business(self) -> Wish | None:
        plan = self._plan
        chooses = self._chooses or plan.everything
        if Role.BANKING not in (self._asked if chooses or Role.PREPAY in self._asked else self._said):
            about_account = not self._proposed and not self._says("prepay") and self._is_about_the_account()
            return Wish.BANKING if about_account else None
        if (chooses and self._says("prepay")) or (self._proposed and (plan.called_off or self._says("keep"))):
            return None
        in_passing = self._doubts or Role.BANKING not in self._asked or self._says("pay yes")
        return Wish.PONDER if self._is_about_the_proposal() and in_passing and not self._chooses else Wish.BANKING

    def _is_unrelated(self) -> bool:
        """A merchant or a date turns up in any talk, so it takes some word about charges to outweigh unknown ones."""
        calls_off = self._plan.called_off and (self._proposed or Role.UNRELATED not in self._asked)
        if self._says(_PAYING) or calls_off or (self._says("spend") and self._says("thing that")):
            return False
        if Role.UNRELATED in self._asked:
            return True
        if not self._proposed and self._asks_about_the_world():
            return True
        strange, chooses = self._strange, self._chooses
        refers = self._says("that quantity to_also") and chooses and not self._has(Unread)
        mutters = self._proposed and not (strange or chooses)  # 영 내키지 않네요
        costs = chooses and not self._doubts and self._speaks_of_a_cost()
        if self._says(_CHARGES) or costs or (self._plan.everything and strange < 2):
            return False
        if refers or mutters or self._is_about_the_proposal():
            return False
        if strange:
            mostly_strange = strange > 1 + chooses or (chooses and self._ends_in_an_unknown_noun())
            return mostly_strange or Role.ACTION in self._asked or self._says("question show wait")
        if chooses:
            return Role.ACTION in self._asked or (self._open_question and not self._proposed)
        return Role.ACTION in self._asked and not self._says("show question no")

    def _ends_in_an_unknown_noun(self) -> bool:
        """CGV 주차 안내: the name only describes what follows it."""
        last = self._conditions[-1]
        return len(self._plan.steps[-1].phrases) == 1 and isinstance(last, Unread) and not last.said.isascii()

    def _speaks_of_a_cost(self) -> bool:
        """호텔비 좀 까 줘: whatever the verb, it is about a charge."""
        pairs = pairwise(self._request)
        return any(one.role is Role.NAME and other.text in ("비", "값", "료", "빚") for one, other in pairs)

    def _asks_about_the_world(self) -> bool:
        """기름값 왜 이렇게 올라, 좋은 치과 추천해 줘, 어제 누가 골 넣었어?"""
        if self._says("instalment lump_sum fee"):
            return False
        wonders = (self._open_question or self._says("how_much")) and (self._strange or self._says("action"))
        if wonders and not self._says(f"{_FEES} {_EDITING}"):
            return True
        only_dated = all(it.facet is Facet.DATE for it in self._conditions if isinstance(it, Filter))
        wants_tips = self._says("advise") and self._chooses
        return not self._says("thing") and (wants_tips or (only_dated and self._strange + self._says("question") > 1))

    def _is_about_the_proposal(self) -> bool:
        conditional = self._says("do") and any(token.word.endswith("면") for token in self._tokens)
        return self._proposed and (conditional or self._says(f"{_PAYING} {_FEES} that yes wait"))

    def _is_about_the_account(self) -> bool:
        """이번 달 얼마 썼어, 12개월로 바꿔 줘, 쿠팡 결제 취소해 줘."""
        words = [token.text for token in self._request]
        facets = {it.facet for it in self._conditions if isinstance(it, Filter)}
        totals = Role.HOW_MUCH in self._asked and facets == {Facet.DATE} and not self._says(_FEES)
        converts = (
            Facet.TERM in facets and len(facets) > 1 and any(it.startswith(("바꿔", "바꾸", "변경")) for it in words)
        )
        of_the_card = self._says("fee pay") or any(it.endswith("카드") for it in words)
        wonders = self._says("question how_much") and self._says("unknown unknowable action anew")
        if of_the_card and wonders and not (self._chooses or self._plan.everything or self._says("benefit advise")):
            return True  # 카드 명의를 바꿀 수 있나요
        return totals or converts or (self._plan.only_refuses and any(it.startswith("취소") for it in words))

    def _withdrawal(self) -> Wish | None:
        plan = self._plan
        if plan.only_refuses and not self._proposed:
            return Wish.CANCEL
        if self._chooses:
            return None
        if plan.called_off:
            last = [token.role for token in self._request if token.role in roles("cancel wait question")][-1:]
            goes_on = self._says("yes") and self._says(_PAYING) and not self._says("no")
            return Wish.PONDER if last not in ([Role.CANCEL], []) or goes_on else Wish.CANCEL
        if self._says("keep") and not plan.steps:
            return Wish.CANCEL  # 냅둬요
        if self._says("undo") or (self._says("anew") and self._says("add") and not plan.steps):  # 다시 넣어
            return Wish.UNDO
        plain_no = self._says("no") and not (self._has(Unread) or self._doubts or plan.everything)
        return Wish.CANCEL if plain_no and not self._says(f"{_PAYING} do show") else None

    def _advice(self) -> Wish | None:
        if self._says("benefit advise") and not self._proposed and not self._has(Filter, Rank):
            return Wish.SAVE_MOST if self._says(f"{_PAYING} fee thing") or not self._has(Unread) else Wish.UNRELATED
        return Wish.SAVE_MOST if self._says("advise") and self._says(_PAYING) and not self._has(Unread) else None

    def _selection(self) -> Wish | None:
        edits = self._says(f"{_EDITING} to_also do anew")
        if self._proposed and self._open_question and not edits:
            return Wish.PONDER  # 이케아는 왜 들어갔어?
        return (
            Wish.SELECT if self._chooses or (self._plan.everything and not (self._proposed and self._doubts)) else None
        )

    def _nothing_chosen(self) -> Wish:
        doubts = self._says("question wait how_much")
        changes = any(step.move is not Move.SET for step in self._plan.steps)
        greets = self._says("greeting") and not self._says(_PAYING)
        if self._proposed and not changes and (doubts or not self._has(Unread) or self._says("yes fee")):
            return Wish.PONDER
        if self._plan.steps and (changes or not doubts) and not greets:
            return Wish.SELECT
        if self._says("show") or (self._says("thing") and doubts):
            return Wish.LIST
        return Wish.GREETING if greets else Wish.UNSAID

    def _says(self, any_of: str) -> bool:
        return not self._said.isdisjoint(roles(any_of))

    def _has(self, *kinds: type) -> bool:
        return any(isinstance(condition, kinds) for condition in self._conditions)
