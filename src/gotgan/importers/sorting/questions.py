"""The few counterparties that hold most of the unsorted money, as questions for the person."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Annotated, Literal, Self, TypeVar

from pydantic import Field, model_validator

from gotgan.base.errors import BadInput, NotFound, Problem
from gotgan.base.figures import Record, Unit, display
from gotgan.base.messages import Catalog, Text
from gotgan.base.validation import Input, Key, Refusal, Won
from gotgan.household.ledger import ANSWERED, OPEN, SPENDING, Basis, Purpose
from gotgan.importers.sorting.parties import ONE_ROW, UNEXPLAINED, Parties, Row
from gotgan.importers.sorting.prices import PriceQuestion, price_questions

_text = Catalog(__file__)

Money = Literal["in", "out"]
R = TypeVar("R", bound=Row)

MOST_QUESTIONS = 10
_COUNTED = SPENDING | {Purpose.INCOME}
_PRESUMED = (Basis.REGULAR, Basis.LOAN, Basis.RETURNED, Basis.SMALL)
_ENOUGH = 0.9  # of the unsorted money
_LEAST_WORTH_ASKING = 0.005  # of all income and spending
CHOICES: dict[Money, tuple[Purpose, ...]] = {
    "in": (Purpose.INCOME, Purpose.TRANSFER, Purpose.SAVING, Purpose.BORROWED, Purpose.LIVING),
    "out": (
        Purpose.LIVING, Purpose.TRANSFER, Purpose.SAVING, Purpose.DEBT_SERVICE, Purpose.PREMIUM, Purpose.MEDICAL,
        Purpose.TAX, Purpose.INCOME,
    ),
}  # fmt: skip


class Choice(Record):
    purpose: Purpose
    label: Text


class Question(Record):
    id: str = Field(description="The same in later imports, which the answer then sorts too")
    party: str = Field(description="Masked, as it is stored")
    money: Money
    count: int
    total_won: int
    first_day: date
    last_day: date
    answer: Purpose | None = Field(None, description="As given or presumed; null while the money is unsorted")
    text: Text
    choices: tuple[Choice, ...]


class Questions(Record):
    unsorted_share: float = Field(description="Of the money that came in or was spent")
    items: tuple[Question, ...] = Field(description="The most money first. More follow once these are answered")
    presumed: tuple[Question, ...] = Field(description="The largest that a pattern sorted. An answer overrules it")
    answered: tuple[Question, ...] = Field(description="Another answer replaces the first")
    prices: tuple[PriceQuestion, ...] = Field(description="Foreign amounts whose won value no file gives")
    other_prices: tuple[PriceQuestion, ...] = Field(description="Answered, or priced by another month's answer or rate")


class Answers(Input):
    answers: dict[Key, Purpose] = Field({}, max_length=500, description="By the question's id")
    prices: dict[Key, Annotated[Won, Field(gt=0)]] = Field({}, max_length=500, description="Likewise, in won")

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.answers or self.prices):
            raise Refusal(_text("no_answer"))
        return self


def questions(rows: Iterable[Row]) -> Questions:
    parties, whole, abroad = Parties(), 0, []
    lists: defaultdict[str, defaultdict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        if row.basis is not Basis.WORDS and (name := _list_of(row)):
            lists[name][parties.id_in_force(row)].append(row)
        if row.counts_as in _COUNTED or row.basis is Basis.HELD:
            whole += abs(row.amount)
            if row.foreign:
                abroad.append(row)

    def largest(name: str) -> list[tuple[str, int]]:
        groups = lists[name]
        totals = ((key, sum(abs(it.amount) for it in group)) for key, group in groups.items())
        return sorted(totals, key=lambda pair: (-pair[1], min((it.day, it.description) for it in groups[pair[0]])))

    open_totals = largest("items")
    unsorted, asked, covered = sum(total for _, total in open_totals), [], 0
    for key, total in open_totals[:MOST_QUESTIONS]:
        if covered < _ENOUGH * unsorted and total >= _LEAST_WORTH_ASKING * whole:
            asked.append(_question(key, lists["items"][key]))
            covered += total
    presumed = [key for key, total in largest("presumed")[:MOST_QUESTIONS] if total >= _LEAST_WORTH_ASKING * whole]
    prices, other_prices = price_questions(abroad)
    return Questions(
        prices=prices,
        other_prices=other_prices,
        unsorted_share=round(unsorted / whole, 4) if whole else 0,
        items=asked,
        presumed=[_question(key, lists["presumed"][key]) for key in presumed if key not in lists["items"]],
        answered=[_question(key, lists["answered"][key]) for key, _ in largest("answered")],
    )


def question_about(key: str, rows: Iterable[Row]) -> Question:
    """Any party's or any one row's, asked about or not."""
    if not (found := rows_under(key, rows)):
        raise NotFound(_text("no_such_party"))
    return _question(key, found)


def rows_under(key: str, rows: Iterable[R]) -> list[R]:
    """Those that an answer with this id would sort."""
    id_of = Parties().row_id if key.startswith(ONE_ROW) else Parties().id_in_force
    return [it for it in rows if id_of(it) == key and can_be_answered(it)]


def can_be_answered(row: Row) -> bool:
    """Not a bill's part, one leg of a pair, or a move within a savings account, whose other side counts already."""
    put_away = row.purpose in (Purpose.UNSORTED, Purpose.SAVING) and row.counts_as is Purpose.TRANSFER
    return row.basis not in (Basis.PAIRED, Basis.WITHIN) and not (put_away and row.basis is Basis.WORDS)


def _choices(row: Row) -> list[Purpose]:
    choices = CHOICES["in" if row.amount > 0 else "out"]
    return [it for it in choices if it is not Purpose.BORROWED or row.purpose in UNEXPLAINED]


def _question(key: str, rows: list[Row]) -> Question:
    money: Money = "in" if rows[0].amount > 0 else "out"
    names = Counter(it.description or it.category for it in rows)
    party = min(names, key=lambda name: (-names[name], name)) or _text("nameless").ko
    total, first, last = sum(abs(it.amount) for it in rows), min(it.day for it in rows), max(it.day for it in rows)
    when = str(first) if first == last else f"{first} ~ {last}"
    return Question(
        id=key,
        party=party,
        money=money,
        count=len(rows),
        total_won=total,
        first_day=first,
        last_day=last,
        answer=_answer(max(rows, key=lambda it: (abs(it.amount), it.day, it.counts_as))),
        text=_text(f"question.{money}", party=party, count=len(rows), total=display(total, Unit.WON_EXACT), when=when),
        choices=[Choice(purpose=it, label=_text(f"choice.{money}.{it}")) for it in _choices(rows[0])],
    )


def _answer(row: Row) -> Purpose | None:
    borrowed = row.purpose is Purpose.BORROWED or (row.basis is Basis.LOAN and row.amount > 0)
    return None if row.basis in OPEN else Purpose.BORROWED if borrowed else row.counts_as


def _list_of(row: Row) -> str | None:
    if row.basis in OPEN:
        return "items"
    if row.basis in ANSWERED:
        return "answered"
    by_pattern = row.basis in _PRESUMED and row.purpose is Purpose.UNSORTED
    return "presumed" if by_pattern or row.basis is Basis.ONCE else None


def check_answers(answers: Mapping[str, Purpose], rows: Iterable[Row]) -> None:
    """Any party may be answered, asked about or not."""
    parties = Parties()
    ids = [parties.question_id, *[parties.row_id] * any(key.startswith(ONE_ROW) for key in answers)]
    known = {id_of(it): it for it in rows if can_be_answered(it) for id_of in ids}
    problems = []
    for key, purpose in answers.items():
        if key not in known:
            problems.append(Problem(_text("no_such_question"), Text.verbatim(key[:40])))
        elif purpose not in (choices := _choices(known[key])):
            problems.append(Problem(_text("no_such_choice", choices=", ".join(choices)), Text.verbatim(key)))
    if problems:
        raise BadInput(problems)
