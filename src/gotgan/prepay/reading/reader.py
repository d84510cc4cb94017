"""Reads one message: what the customer wants done, and with which transactions."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import date

from gotgan.language import Kind, normalise
from gotgan.prepay.reading import idioms
from gotgan.prepay.reading.clauses import request_of
from gotgan.prepay.reading.conditions import Condition, Count, Filter, Shown
from gotgan.prepay.reading.consent import consent_in
from gotgan.prepay.reading.echoes import agrees_around, repeats
from gotgan.prepay.reading.grammar import Move, Phrase, Plan, plan_of
from gotgan.prepay.reading.idioms import Portion
from gotgan.prepay.reading.lexicon import PARTICLES, VERBS, Role, lexicon, roles
from gotgan.prepay.reading.names import Names
from gotgan.prepay.reading.request import Request
from gotgan.prepay.reading.senses import settled
from gotgan.prepay.reading.sums import sum_to_pay
from gotgan.prepay.reading.terms import terms
from gotgan.prepay.reading.tokens import Token, recast, tokenise
from gotgan.prepay.reading.wishes import Judge, Wish
from gotgan.prepay.statement import Transaction
from gotgan.prepay.wire import MAX_MESSAGE_LENGTH, Totals

_FILTERING = roles("name period instalment lump_sum interest_free with_interest weekends weekdays")
_FORBIDS = re.compile("지[마말]|면안[돼되됩]")
_WILL = ("게", "게요", "래", "래요", "겠습니다", "겠어요", "자", "내줘", "갚아줘")
_LEAVING_OUT = roles("exclude exclude_before instead")
_CHANGING = _LEAVING_OUT | roles("add add_before keep to_only")
_NARROWING = _FILTERING | PARTICLES | _LEAVING_OUT | roles("and quantity unknown thing at_least over at_most under")


def read(
    message: str,
    transactions: Sequence[Transaction],
    today: date,
    *,
    proposed: Totals | None,
    paid: Collection[str] = (),
) -> Request:
    """`paid` holds the ids of the transactions that this customer has confirmed."""
    said = lexicon().respelt(normalise(message).text.strip())
    if len(said) > 2 * MAX_MESSAGE_LENGTH:  # one ligature can unfold into eighteen letters
        return Request(Wish.UNSAID)
    if consent := consent_in(message):
        opens = not (proposed or "yes" in consent) and (not paid or "싶" in said)  # 선결제 하고 싶어요
        return Request(Wish.UNSAID if opens else Wish.AGREE)
    text = idioms.without_identifiers(said)
    request = _Reader(transactions, today, proposed, paid).read(text)
    if text == said:
        return request
    # 네, 이 계좌로 has a string attached.
    wish = Wish.PONDER if request.wish is Wish.AGREE or not text else request.wish
    return replace(request, wish=wish, agrees_if_unchanged=False, gave_identifier=True)


class _Reader:
    def __init__(
        self, transactions: Sequence[Transaction], today: date, proposed: Totals | None, paid: Collection[str]
    ) -> None:
        self._transactions, self._today, self._proposed, self._paid = transactions, today, proposed, paid
        self._names = Names(transactions)

    def read(self, text: str) -> Request:
        tokens = self._tokens(text)
        return (
            self._about_money_paid(text, tokens) or self._about_money_owed(text, tokens) or self._to_pay(text, tokens)
        )

    def _tokens(self, text: str) -> list[Token]:
        return settled(tokenise(text, self._names, self._today))

    def _about_money_paid(self, text: str, tokens: Sequence[Token]) -> Request | None:
        """With a proposal in view, a bare 취소 is about that."""
        if not self._paid:
            return None
        named = [{self._transactions[row].tx_id for row in it.value.rows} for it in tokens if it.role is Role.NAME]
        names_only_those = not any(tx_ids.isdisjoint(self._paid) for tx_ids in named)
        elsewhere = any(it.role is Role.BANKING and not idioms.find("take_back", it.text) for it in tokens)
        if idioms.find("take_back", text) and names_only_those and not (elsewhere or _means_to_pay(tokens)):
            edits = self._proposed or _says(tokens, _CHANGING | {Role.UNDO})
            if named or idioms.find("made_already", text) or not edits:
                return Request(Wish.TAKE_BACK)
        return Request(Wish.RECEIPT) if idioms.find("receipt", text) else None

    def _about_money_owed(self, text: str, tokens: Sequence[Token]) -> Request | None:
        if not idioms.find("owed", text) or idioms.find("other_sums", text) or _says(tokens, roles("unrelated")):
            return None
        asks = _says(tokens, roles("how_much question show")) or not _says(tokens, VERBS - {Role.DO})
        of_the_proposal = self._proposed and not idioms.find("remains", text)
        if not asks or of_the_proposal or _means_to_pay(tokens):
            return None
        naming = [
            it
            for it in tokens
            if it.role in _NARROWING and not (it.role is Role.UNKNOWN and idioms.find("remains", it.text))
        ]
        return Request(Wish.OWED, plan_of(terms(naming, self._transactions, self._today)))

    def _to_pay(self, text: str, tokens: list[Token]) -> Request:
        request = self._of_the_bill(text, tokens) or self._of_anything(text, tokens)
        limited = request.wish is Wish.SELECT and not request.names_whole_transactions
        return Request(Wish.SEVERAL) if limited and _differs_by_merchant(text, tokens) else request

    def _of_the_bill(self, text: str, tokens: Sequence[Token]) -> Request | None:
        numbered = idioms.find("bill_of_a_month", text)
        is_coming = numbered and int(numbered.match["month"]) in (self._today.month, self._today.month % 12 + 1)
        bill = numbered if is_coming else idioms.find("bill", text)
        if not bill or "얼마" in text or _says(tokens, roles("how_much show")):
            return None
        of_a_plan = _says(tokens, roles("name instalment")) and not _says(tokens, _LEAVING_OUT)
        if of_a_plan and any(it.in_instalments for it in self._in_view(tokens) or self._transactions):
            return self._chosen(bill.replaced_by(""), Portion(months=1))  # 삼성 할부 이번 달에 나갈 것만
        return replace(self._chosen(bill.replaced_by("전부 ")), bill=True)

    def _of_anything(self, text: str, tokens: list[Token]) -> Request:
        found = idioms.portion_in(text, bare_months=self._has_no_plan_that_long(tokens))
        if found and (not found[0].months or self._speaks_of_a_plan(self._tokens(found[1]))):
            return self._chosen(found[1], found[0])
        if limit := idioms.find("no_more", text):
            return self._chosen(f"{limit.before}까지만")
        if (later := idioms.find("the_rest_later", text)) and (first := self._chosen(later.replaced_by(""))).ceiling:
            return first
        taking = idioms.find("take_it", text)
        if taking and self._is_to_withdraw(taking, tokens):
            return self._chosen(taking.replaced_by(" 전부 " * taking.match[0].isascii() + "선결제"))
        return self._chosen(text, tokens=tokens)

    def _is_to_withdraw(self, taking: idioms.Found, tokens: Sequence[Token]) -> bool:
        """빼 줘 leaves something out of a list, so it means money only of "everything", and with no list in view."""
        if _FORBIDS.search(taking.match[0] + taking.after.replace(" ", "")):
            return False
        if not taking.match[0].startswith(("빼줘", "빼주", "빼버", "빼세", "빼라", "빼도", "지워", "치워", "take")):
            return True
        return not self._proposed and _says(tokens, roles("all")) and not _says(tokens, _FILTERING | roles("rest"))

    def _in_view(self, tokens: Sequence[Token]) -> list[Transaction]:
        """Those that the message names, or else those proposed."""
        named = [self._transactions[row] for it in tokens if it.role is Role.NAME for row in it.value.rows]
        proposed = set(self._proposed.tx_ids) if self._proposed else ()
        return named or [it for it in self._transactions if it.tx_id in proposed]

    def _has_no_plan_that_long(self, tokens: Sequence[Token]) -> bool:
        lengths = {it.value.value for it in tokens if it.role is Role.QUANTITY and it.value.kind is Kind.MONTHS}
        return lengths.isdisjoint(it.installment_months for it in self._in_view(tokens) or self._transactions)

    def _speaks_of_a_plan(self, tokens: Sequence[Token]) -> bool:
        """넷플릭스 두 달치 is two charges, and 9월 한 달 치 a month's."""
        dated = _says(tokens, roles("period")) and not _says(tokens, roles("name instalment"))
        return not dated and any(it.in_instalments for it in self._in_view(tokens) or self._transactions)

    def _chosen(self, text: str, portion: Portion | None = None, tokens: list[Token] | None = None) -> Request:
        proposed, tokens = self._proposed, self._tokens(text) if tokens is None else tokens
        agrees = proposed is not None and agrees_around(text, tokens)
        if proposed:
            tokens = [_in_a_list(token) for token in tokens if not repeats(token, proposed)]
        named = sum_to_pay(tokens, self._transactions, self._today)
        tokens = named.rest if named else tokens
        request = request_of(tokens)
        plan = plan_of(terms(request, self._transactions, self._today))
        judge = Judge(plan, tokens, request, proposed=proposed is not None)
        wish = judge.wish(says_how_much=bool(named or portion))
        ceiling = named.won + (proposed.payable_amount if proposed and named.more else 0) if named else None
        if wish is Wish.SAVE_MOST:
            return Request(wish, _filters_only(plan), ceiling)
        if named or portion:
            agrees |= bool(named and named.conditional)
            return Request(wish, _readable(plan), ceiling, portion, agrees_if_unchanged=agrees)
        if agrees and wish is Wish.PONDER and not plan.steps:
            return Request(Wish.AGREE)
        return Request(
            wish, plan, agrees_if_unchanged=agrees, guessed=judge.guessed and wish in (Wish.UNRELATED, Wish.UNSAID)
        )


def _says(tokens: Sequence[Token], any_of: frozenset[Role]) -> bool:
    return any(token.role in any_of for token in tokens)


def _means_to_pay(tokens: Sequence[Token]) -> bool:
    return any(it.role in roles("prepay pay") and it.word.endswith(_WILL) and "취소" not in it.word for it in tokens)


def _differs_by_merchant(text: str, tokens: Sequence[Token]) -> bool:
    """치과 10만 원, 삼성 20만 원: a request holds one sum or portion, for all that it names."""
    names = [it.start for it in tokens if it.role is Role.NAME]
    sums = [it.start for it in tokens if it.role is Role.QUANTITY and it.value.kind is Kind.MONEY]
    between = [at for at in sums if names and names[0] < at < names[-1]] if sums[1:] else []
    portion = idioms.find("months", text)
    return bool(between) or bool(portion and names and names[0] < len(portion.before) < names[-1])


def _readable(plan: Plan) -> Plan:
    """Beside a sum, 그거 and 조금 choose nothing, and nor does the 오늘 of 오늘은 30만 원만."""
    steps = [
        replace(step, phrases=[it for it in step.phrases if any(map(_chooses, it.conditions))]) for step in plan.steps
    ]
    steps = [step for step in steps if step.phrases]
    return replace(plan, steps=steps, everything=plan.everything or (bool(steps) and steps[-1].move is Move.AMONG))


def _chooses(condition: Condition) -> bool:
    if isinstance(condition, Filter):
        return not condition.dispensable
    return not (isinstance(condition, Shown) or (isinstance(condition, Count) and condition.number is None))


def _in_a_list(token: Token) -> Token:
    """To get rid of a charge is to pay it, until there is a list to take it off."""
    if token.text == "get rid of":
        return recast(token, Role.EXCLUDE_BEFORE)
    return recast(token, Role.EXCLUDE) if token.text.startswith("없애") else token


def _filters_only(plan: Plan) -> Plan:
    """Around 뭘 갚는 게 제일 이득이야, only a filter narrows the candidates: the arithmetic does the ranking."""
    steps = [
        replace(step, phrases=[Phrase([*it.filters]) for it in step.phrases if it.filters])
        if step.move is Move.SET
        else step
        for step in plan.steps
    ]
    return replace(plan, steps=[step for step in steps if step.phrases], everything=True, anew=True)
