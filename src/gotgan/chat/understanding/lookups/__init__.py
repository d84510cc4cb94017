"""Reads a question about what is on file: a row, a total, a month's flow, or spending at one place."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from gotgan.chat.own_data.model import FLOWS, Lookup
from gotgan.chat.understanding.baseline import Baseline
from gotgan.chat.understanding.lexicon import lexicon
from gotgan.chat.understanding.likeness import LIKELY, POSSIBLE
from gotgan.chat.understanding.lookups.accounting import (
    PARTICLE,
    answers_all,
    does_what_is_asked,
    is_a_noun,
    less_what_is_left_out,
    named_by_rows,
    names_a_subject,
)
from gotgan.chat.understanding.lookups.subjects import subject_of
from gotgan.chat.understanding.model import Act, Understanding
from gotgan.chat.understanding.tokens import Message, Token
from gotgan.language import Kind, Period, Span, periods

if TYPE_CHECKING:
    from gotgan.chat.understanding.reading import Reading

_ACTS = (
    "sell",
    "buy",
    "borrow",
    "gift",
    "inheritance",
    "back_payment",
    "voluntary",
    "home_pension",
    "die",
    "care",
    "upheaval",
    "benefit",
    "basic_pension",
    "downsize",
    "leave",
    "wage_peak",
    "crash",
)
_MOST_NEW_WORDS = 3  # the answer names its rows, so that a wrong guess at these shows
_AND_THIS = re.compile(r"(?:그럼 |그러면 )?(\w+(?: \w+)??)[은는]요?\W*|(?:and|what about|how about) (?:\w+ ?){1,3}\W*")
_FOLLOWED_UP = (
    "accounts",
    "loans",
    "insurance",
    "properties",
    "spending",
    "income",
    "medical",
    "saving",
    "spent_on",
    "pay",
    "surplus",
    "national_pension",
    "other_pensions",
    "severance",
)


def read(reading: "Reading", vote: float) -> Lookup | None:
    """`vote` is the router's chance that this is such a question. The higher, the more words may be left over."""
    message, baseline, last = reading.message, reading.baseline, reading.before.lookup
    period = _all_of(periods(message.text, baseline.on))
    asking = _asking(message)
    is_likely = vote >= LIKELY
    sized = [it for draft in reading.account.conditions for it in draft.tokens if _is_a_size(it, period)]
    if not asking or _is_of_something_else(message, asking, period, baseline, is_likely):
        return None
    acts_on_a_row = any(it.topic.whole for it in reading.account.conditions) and not (
        message.sign("of_a_row") or message.sign("which_is_more")
    )
    if acts_on_a_row or (
        not is_likely and (message.sign("verdict") or sized or not _looks_up(message, asking, last is not None))
    ):
        return None
    covered = [
        Span(*it.span())
        for table in ("attribute", "total")
        for group in lexicon().tables[table].values()
        for pattern in group
        for it in pattern.finditer(message.text)
    ]
    covered += [
        Span(*it.span())
        for name in ("on_file", "lately")
        for pattern in lexicon().tables["signs"][name]
        for it in pattern.finditer(message.text)
    ]
    covered += [period.span] if period else []
    unknown = [it for it in asking if it.has("unknown") and not any(map(it.span.overlaps, covered))]
    acts = _ACTS if is_likely else (*_ACTS, "later", "earlier", "up", "down")
    stray = [it for it in asking if it.has(*acts) and not any(map(it.span.overlaps, covered))]
    if stray:
        return None
    found = _spent_on(message, asking, unknown, period)
    if found is None and len(unknown) <= (_MOST_NEW_WORDS if is_likely else vote >= POSSIBLE):
        whole, asking = named_by_rows(message.tokens, baseline), named_by_rows(asking, baseline)
        if not any(map(names_a_subject, asking)) and not lexicon().first("total", message.clauses_around(asking)):
            asking = whole if any(map(is_a_noun, whole)) else asking  # 대출 갚는데만 | 얼마 나가요
        found = subject_of(message, asking, baseline, is_likely)
        if found is None and (found := subject_of(message, whole, baseline, is_likely)):
            asking = [it for it in whole if is_a_noun(it) or it.span >= asking[0].span]
        if (
            found is None
            and last
            and last.subject in _FOLLOWED_UP
            and (period or lexicon().first("attribute", message.text) or message.has("spouse"))
        ):
            found = last.model_copy(update={"field": lexicon().first("attribute", message.text) or last.field})
        if found is None and message.sign("falls_due") and lexicon().first("attribute", message.text) == "maturity":
            found = Lookup(subject="maturities")
    if found is None or not answers_all(found, [it for it in asking if not any(map(it.span.overlaps, covered))]):
        return None
    is_of_one = found.subject in ("net_worth", "assets", "financial") and any(
        it.has("spouse") and not it.marked("with") for it in asking
    )
    is_of_one |= found.subject in ("net_worth", "assets", "financial") and bool(message.sign("in_ones_name"))
    if message.sign("beyond_the_records") or (is_of_one and not message.has("we", "both")):
        return None
    if (cut := message.sign("leaves_out")) and found.subject != "surplus" and found.field != "equity":
        found = less_what_is_left_out(found, cut.start(), message, baseline)
    if found is None or not does_what_is_asked(found, asking, message.clauses_around(asking)):
        return None
    if period and period.last < baseline.on.replace(day=1) and found.rows and found.field in (None, "share"):
        return None  # a row is as it is today
    loans = [(baseline.household.loans or ())[it] for it in found.rows] if found.subject == "loans" else []
    if found.field == "maturity" and loans and not any(it.maturity for it in loans):
        return None  # the plan has to work it out
    member = baseline.member("spouse" if any(it.has("spouse") for it in asking) else "self")
    record = member and member.national_pension
    if (
        found.subject == "national_pension"
        and message.sign("amount")
        and not message.sign("spent")
        and record
        and record.history
        and record.expected_monthly is None
    ):
        return None  # it has to be worked out
    when: dict[str, object] = {"first": period.first, "last": period.last} if period else {}
    months = [it.quantity for it in asking if it.quantity and it.quantity.kind is Kind.MONTHS]
    if months and found.subject in FLOWS and message.sign("lately"):
        when = {"latest": int(months[0].value)}
    if message.sign("than_usual"):
        when = {"first": None, "last": None}
    return found.model_copy(update=when | _manner(message, asking))


def _manner(message: Message, asking: list[Token]) -> dict[str, object]:
    who = next((name for name in ("spouse", "self") if any(it.has(name) for it in asking)), None)
    is_together = who == "spouse" and any(
        it.has("self", "both") or (it.has(who) and it.marked("with")) for it in asking
    )
    return {
        "who": None if is_together else who,
        "alone": who == "self" and bool(message.sign("in_ones_name")),
        "ranked": any(map(message.sign, ("most", "least", "which_is_more"))),
        "lowest": bool(message.sign("least")),
        "yearly": message.has("yearly") or bool(message.sign("a_years_worth")),
    }


def _all_of(named: Sequence[Period]) -> Period | None:
    """10월보다 11월에 takes in both."""
    if not named:
        return None
    span = Span(named[0].span.start, named[-1].span.end)
    return replace(named[-1], span=span, first=min(it.first for it in named), last=max(it.last for it in named))


def another_item(reading: "Reading") -> Understanding | None:
    """커피는요? after 배달에 얼마 썼어?, or 와이프는? after a pension. What it does not name is asked as before."""
    message, last = reading.message, reading.before.lookup
    item = _AND_THIS.fullmatch(message.text)
    if not (last and item):
        return None
    if last.subject == "spent_on" and item[1] and _is_a_category(item[1]):
        return reading.result(Act.LOOK_UP, {"lookup": last.model_copy(update={"words": item[1]})})
    if not (found := read(reading, vote=1)):
        return None
    if found.subject == last.subject and not found.field:
        found = found.model_copy(update={"field": last.field, "yearly": last.yearly})
    if found.subject in FLOWS and not (found.first or found.latest):
        found = found.model_copy(update={"first": last.first, "last": last.last, "latest": last.latest})
    return reading.result(Act.LOOK_UP, {"lookup": found})


def _asking(message: Message) -> list[Token]:
    """The words of the clauses that ask, without the story around them."""
    asks = [
        it
        for it in message.clauses
        if lexicon().find("signs", "looks_up", it.span.of(message.text)) and it.ending not in ("but", "because")
    ]
    sentences = {it.sentence for it in asks or message.clauses[-1:]}
    told = [
        it for it in message.clauses if it.sentence in sentences and (it.ending != "but" or it is message.clauses[-1])
    ]
    return [token for clause in told for token in clause.tokens]


def _looks_up(message: Message, asking: list[Token], is_a_follow_up: bool) -> bool:
    asks = message.sign("looks_up") or message.sign("on_file") or (is_a_follow_up and len(message.tokens) <= 4)
    return bool(asks) and not lexicon().find("signs", "not_a_lookup", message.clauses_around(asking))


def _is_a_size(token: Token, period: Period | None) -> bool:
    is_of_the_period = period is not None and token.span.overlaps(period.span)
    is_a_count = token.quantity is None or token.quantity.kind in ("count", "calendar_month")
    return token.is_numeral and not is_of_the_period and not is_a_count


def _is_of_something_else(
    message: Message, asking: list[Token], period: Period | None, baseline: Baseline, is_likely: bool
) -> bool:
    """It supposes something, turns on a number, or is about the law or somebody else."""
    supposed = [it for it in message.clauses if it.supposed]
    supposed = [it for it in supposed if not lexicon().find("signs", "sums_up", it.span.of(message.text))]
    sizes = [it for it in asking if _is_a_size(it, period)]
    if is_likely:
        supposed = [it for it in supposed if it.has(*_ACTS, "repay", "retire", "up", "down")]
        supposed = [it for it in supposed if not lexicon().find("signs", "to_clear", it.span.of(message.text))]
        sizes = [it for it in sizes if it.quantity and it.quantity.kind in ("money", "percent", "age")]
        sizes = [it for it in sizes if not _is_the_pension_age(it, message, baseline)]
    is_anothers = any(it.has("kin", "other", "parent") for it in asking) and not message.sign("spent")
    is_of_the_law = any(it.has("legal") for it in (asking if is_likely else message.tokens))
    return (
        bool(supposed or sizes or message.sign("affords"))
        or is_anothers
        or (is_of_the_law and not (period and message.sign("spent")))
    )


def _is_the_pension_age(size: Token, message: Message, baseline: Baseline) -> bool:
    """65세에 나올 연금 supposes nothing, if that is when it starts."""
    is_of_it = message.has("pension") and not message.has("spouse", "earlier", "later")
    return bool(is_of_it and size.quantity and size.quantity.value == baseline.value("pension_start_age"))


def _spent_on(message: Message, asking: list[Token], unknown: list[Token], period: Period | None) -> Lookup | None:
    """식비 얼마 썼어, 쿠팡에서 얼마 썼어"""
    at_a_place = lexicon().find("signs", "merchant", message.text)
    if at_a_place and message.sign("spent") and not (period and period.span.overlaps(Span(*at_a_place.span()))):
        inside = [it for it in message.tokens if it.span.overlaps(Span(*at_a_place.span()))]
        if not any(it.has("account", "held", "pay", "living", "income", "loan") for it in inside):
            return Lookup(subject="spent_on", words=at_a_place[0])
    named = [
        *(it for it in unknown if not lexicon().find("signs", "of_degree", it.text)),
        *(it for it in asking if it.has("expense", "tax", "health") and not it.has("medical", "wedding")),
        *(it for it in asking if it.has("job") and _is_a_category(it.text)),  # 택시 and 배달 are also bought
    ]
    is_past = (
        any(it.clause.is_past or "present" in it.clause.moods for it in asking)
        or period
        or message.has("monthly")
        or "did" in message.text
        or any(_is_a_category(it.text) for it in named)
    )
    if not (1 <= len(named) <= 2 and is_past and message.sign("spent")) or lexicon().first("total", message.text):
        return None
    if message.sign("includes") or (
        message.has("insurance", "loan", "owed") and any(it.has("unknown") for it in named)
    ):
        return None
    if any(
        it.is_content
        and it not in named
        and not it.has("expense", "tax", "health", "spend", "goes_out", "pay_out", "comes_out", "living")
        for it in asking
    ):
        return None
    words = [PARTICLE.sub("", it.text) for it in named]
    return Lookup(subject="spent_on", words=" ".join(words))


def _is_a_category(words: str) -> bool:
    from gotgan.importers.sorting.spending import category_named  # the importers are slow to load

    return category_named(words) is not None
