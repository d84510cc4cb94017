"""Tells a sum to pay (30만 원만 낼게) from a purchase's price (30만 원짜리) and from a filter (30만 원 넘는 거)."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

from gotgan.language import Kind
from gotgan.prepay.fees import quote
from gotgan.prepay.reading.lexicon import FUNDS, PARTICLES, VERBS, Role, roles
from gotgan.prepay.reading.numbers import MAN, won
from gotgan.prepay.reading.tokens import Token
from gotgan.prepay.statement import Transaction

_SMALLEST_BARE_SUM = 10  # in 만 원; a smaller bare number is a count
_UPPER = roles("at_most under or_less")
_UPPER_BEFORE = roles("at_most_before under_before")
_LOWER = roles("at_least over or_more at_least_before over_before between")
_LINKS = roles("through between and to_and source")
_PASSED_OVER = PARTICLES - {Role.TO_AND} | roles("filler roughly")
_DESCRIBED = roles("thing spend among instalment lump_sum name largest smallest large small")
_EDITS = roles("exclude add keep")
_MEANS = ("으로", "로", "있는데", "있어", "있어요", "밖에", "뿐")
_AS_A_LIMIT = ("로", "로만", "로요", "게", "게만", "에서", "도록")  # 30만 원 이하로, 넘지 않게


@dataclass(frozen=True, slots=True)
class Sum:
    won: int
    rest: list[Token]  # the message without it
    more: bool  # 10만 원 더, than what is proposed
    conditional: bool  # 30만 원 안 넘으면: on what is proposed, and no wish to spend that much


def sum_to_pay(tokens: Sequence[Token], transactions: Sequence[Transaction], today: date) -> Sum | None:
    """Of several, as in 보너스 200 받았는데 50만 원만, the last that says "only" counts, or else the smallest."""
    said = [_Said(tokens, at) for at, token in enumerate(tokens) if _is_a_sum(token)]
    sums = [it for it in said if it.is_to_pay(transactions, today)]
    if not sums:
        return None
    standing = [it for it in sums if not it.taken_back] or sums
    limiting = [it for it in standing if it.limits]
    meant = limiting[-1] if limiting else min(standing, key=lambda it: it.won)
    used = {at for it in sums for at in it.own_words}
    rest = [token for at, token in enumerate(tokens) if at not in used]
    return Sum(meant.won, rest, meant.adds, conditional=tokens[meant.own_words[-1]].word.endswith("면"))


def _is_a_sum(token: Token) -> bool:
    if token.role is not Role.QUANTITY or token.text.startswith("0"):
        return False
    return token.value.kind is Kind.MONEY or (
        token.value.kind is Kind.NUMBER and token.value.value >= _SMALLEST_BARE_SUM
    )


class _Said:
    """One sum, and the words around it."""

    def __init__(self, tokens: Sequence[Token], at: int) -> None:
        self._tokens, self._token, self.won = tokens, tokens[at], max(won(tokens[at].value), 0)
        self._said = {token.role for token in tokens if not token.text.startswith(FUNDS)}
        start, end = at, at + 1
        while start and tokens[start - 1].role in _UPPER_BEFORE | roles("roughly only_before budget"):
            start -= 1
        while end < len(tokens) and _goes_with_a_sum(tokens[end], tokens[end - 1]):
            end += 1
        to_pay = tokens[end - 1].role is Role.TO_ONLY and end < len(tokens) and tokens[end].role in VERBS
        if to_pay and start > 1 and tokens[start - 1].role is Role.THROUGH:  # 20~30만 원만 낼게
            start -= 2
        self._own = tokens[start:end]
        self._before = next((it for it in reversed(tokens[:start]) if it.role is not Role.FILLER), None)
        self._after = tokens[end:]
        self._next = self._after[0].role if self._after else Role.STOP
        self.taken_back = self._next in (Role.INSTEAD, Role.NO) or (self._next is Role.AMONG and self._is_cut_down())
        self.adds = any(it.text.startswith("더") for it in tokens[at + 1 : end + 1])
        self.own_words = range(start, end + self.taken_back)

    @property
    def limits(self) -> bool:
        return self._has(roles("to_only only_before budget") | _UPPER | _UPPER_BEFORE) or "밖에" in self._token.word

    def is_to_pay(self, transactions: Sequence[Transaction], today: date) -> bool:
        if (
            self._is_in_a_story()
            or self._is_a_range()
            or any(it.text in ("짜리", "대", "얼마짜리") for it in self._own)
        ):
            return False
        if self.taken_back and self._next is Role.AMONG:
            return True
        if self._has(_UPPER | _UPPER_BEFORE):
            return self._bounds_the_total()
        if self._has(roles("budget")) or self._asks_for_advice():
            return not self._is_only_a_reason()
        edits = self._next in _EDITS and not self._after[0].text.startswith(("넣", "더"))
        if self._describes_a_purchase() or edits or (self._has(roles("to_also topic")) and not self.limits):
            return self._has(roles("topic")) and self._next in VERBS  # 30만 원은 낼 수 있어요
        return not (self._is_a_price(transactions, today) or self._is_only_a_reason()) and self._is_offered()

    def _is_in_a_story(self) -> bool:
        """한 번 가면 10만 원이 우습네. 이마트 거 내 줘: the choice is made in another sentence."""
        stops = [0, *(it.end for it in self._tokens if it.role is Role.STOP), self._tokens[-1].end]
        start, end = next(span for span in pairwise(stops) if span[1] >= self._token.end)
        own = {it.role for it in self._tokens if start <= it.start < end}
        chosen_later = any(it.role is Role.NAME and it.start >= end for it in self._tokens)
        return chosen_later and not own & roles("prepay pay") and (Role.BANKING in own or not self.limits)

    def _is_cut_down(self) -> bool:
        """The first sum of 50만 원 중에 30만 원만."""
        return not self._has(_UPPER) and "짜리" not in self._token.word and any(map(_is_a_sum, self._after[1:3]))

    def _is_a_range(self) -> bool:
        earlier = [it for it in self._tokens if it.end <= self._token.start][-3:]
        closes_one = any(map(_is_a_sum, earlier)) and bool(self._before and self._before.role in _LINKS | _LOWER)
        opens_one = self._has(roles("source")) and any(map(_is_a_sum, self._after[:1]))
        listed = self._next in _LINKS and any(map(_is_a_sum, self._after[:2]))
        return closes_one or opens_one or listed or self._next in _LOWER or self._follows(_LOWER)

    def _bounds_the_total(self) -> bool:
        """30만 원까지만 낼게 bounds what is paid, and 3만 원 이하인 거 each purchase."""
        if self._said & roles("benefit advise") or any(it.role is Role.BUDGET for it in self._tokens):
            return self._next not in _DESCRIBED
        if self._next in _DESCRIBED | _EDITS or self._follows(roles("thing")) or self._is_everything_below():
            return False
        bound = next(it for it in reversed(self._own) if it.role in _UPPER | _UPPER_BEFORE)
        if bound.text.isascii():
            return self._follows(VERBS) or (self._before is None and bound.role is Role.AT_MOST_BEFORE)
        in_passing = bound.text in ("아래", "밑") and self._next not in VERBS
        as_a_limit = bound.word.endswith(_AS_A_LIMIT) and not (in_passing or self._follows(roles("small")))
        return bound.text.startswith(("까지", "이내", "최대", "많아야", "안쪽")) or as_a_limit

    def _is_everything_below(self) -> bool:
        english = self._token.text.isascii() and any(
            it.role in roles("all thing name") or it.text.startswith("any") for it in self._tokens
        )
        return (self._next is Role.ALL and not self._token.word.endswith("까지")) or english

    def _describes_a_purchase(self) -> bool:
        """7만 원 쓴 거; but 50만 원 있는데 and 30만 원만 할부부터 say what there is to pay with."""
        has_it = self._next is Role.SPEND and self._after[0].text.startswith(("있", "남", "받"))
        return self._next in _DESCRIBED | {Role.HOW_MUCH} and not (has_it or self.limits or self._is_the_means())

    def _is_a_price(self, transactions: Sequence[Transaction], today: date) -> bool:
        """A sum that a purchase cost exactly points at it, unless it is round and no merchant is named."""
        named = [it.value.rows for it in self._tokens if it.role is Role.NAME]
        rows = frozenset().union(*named) if named else range(len(transactions))
        priced = [transactions[row] for row in rows if transactions[row].amount == self.won]
        if self.limits and any(quote(it, today).payable > self.won for it in priced):
            return False
        return bool(priced) and bool(named or self.won % MAN or not (self.limits or self._said & VERBS))

    def _is_offered(self) -> bool:
        """A sum with no word of paying beside a merchant or a date, as in 치과 50만 원, is a price half remembered."""
        alone = not self._said & roles("name period unknown unknowable banking action question how_much")
        return self.limits or self._is_the_means() or alone or self._next in VERBS or self._is_spoken_of_paying()

    def _is_spoken_of_paying(self) -> bool:
        return bool(self._said & roles("prepay pay")) and Role.BANKING not in self._said

    def _is_only_a_reason(self) -> bool:
        """Beside a choice already made, 보너스 200만 원 받아서 sets no limit of its own."""
        return Role.INCOME in self._said and bool(self._said & roles("name period")) and not self.limits

    def _is_the_means(self) -> bool:
        return self._token.word.endswith(_MEANS) and Role.BANKING not in self._said

    def _asks_for_advice(self) -> bool:
        open_question = Role.QUESTION in self._said and self._said & roles("prepay pay") and Role.NAME not in self._said
        a_purchase = Role.THING in (self._next, *(it.role for it in self._after[1:2] if self._next is Role.SPEND))
        return bool(self._said & roles("benefit advise") or open_question) and not a_purchase

    def _has(self, wanted: frozenset[Role]) -> bool:
        return any(token.role in wanted for token in self._own)

    def _follows(self, wanted: frozenset[Role]) -> bool:
        return self._before is not None and self._before.role in wanted


def _goes_with_a_sum(token: Token, last: Token) -> bool:
    ends_a_bound = last.role in _UPPER and token.glued and token.role in roles("thing unknown action")
    return (
        token.role in _PASSED_OVER | _UPPER | {Role.BUDGET}
        or token.text == "치"
        or (ends_a_bound and token.text in _AS_A_LIMIT)
    )
