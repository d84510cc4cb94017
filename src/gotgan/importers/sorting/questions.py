"""The few counterparties that hold most of the unsorted money, as questions for the person."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Literal

from pydantic import Field

from gotgan.base.errors import BadInput, Problem
from gotgan.base.figures import Record, Unit, display
from gotgan.base.messages import Catalog, Text
from gotgan.household.ledger import OPEN, SPENDING, Basis, Purpose
from gotgan.importers.sorting.parties import Parties, Row

_text = Catalog(__file__)

Money = Literal["in", "out"]

MOST_QUESTIONS = 10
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
    answer: Purpose | None = Field(None, description="Null until it is given")
    text: Text
    choices: tuple[Choice, ...]


class Questions(Record):
    unsorted_share: float = Field(description="Of the money that came in or was spent")
    items: tuple[Question, ...] = Field(description="The most money first. More follow once these are answered")
    answered: tuple[Question, ...] = Field(description="Another answer replaces the first")


def questions(rows: Iterable[Row]) -> Questions:
    parties, whole = Parties(), 0
    open_rows: defaultdict[str, list[Row]] = defaultdict(list)
    answered: defaultdict[str, list[Row]] = defaultdict(list)
    for row in rows:
        if row.basis in OPEN or row.basis is Basis.ANSWER:
            (open_rows if row.basis in OPEN else answered)[parties.question_id(row)].append(row)
        if row.basis is Basis.HELD or row.counts_as is Purpose.INCOME or row.counts_as in SPENDING:
            whole += abs(row.amount)
    totals = {key: sum(abs(it.amount) for it in group) for key, group in open_rows.items()}
    unsorted, asked, covered = sum(totals.values()), [], 0
    for key in sorted(totals, key=lambda key: (-totals[key], min(it.description for it in open_rows[key])))[
        :MOST_QUESTIONS
    ]:
        if covered < _ENOUGH * unsorted and totals[key] >= _LEAST_WORTH_ASKING * whole:
            asked.append(_question(key, open_rows[key]))
            covered += totals[key]
    return Questions(
        unsorted_share=round(unsorted / whole, 4) if whole else 0,
        items=asked,
        answered=sorted((_question(*item) for item in answered.items()), key=lambda it: (-it.total_won, it.party)),
    )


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
        answer=rows[0].counts_as if rows[0].basis is Basis.ANSWER else None,
        text=_text(f"question.{money}", party=party, count=len(rows), total=display(total, Unit.WON_EXACT), when=when),
        choices=[Choice(purpose=it, label=_text(f"choice.{money}.{it}")) for it in CHOICES[money]],
    )


def check_answers(answers: Mapping[str, Purpose], rows: Iterable[Row]) -> None:
    """Any open or answered party may be answered, asked about yet or not."""
    parties = Parties()
    known = {parties.question_id(it): it.amount > 0 for it in rows if it.basis in OPEN or it.basis is Basis.ANSWER}
    problems = []
    for key, purpose in answers.items():
        if key not in known:
            problems.append(Problem(_text("no_such_question"), Text.verbatim(key[:40])))
        elif purpose not in (choices := CHOICES["in" if known[key] else "out"]):
            problems.append(Problem(_text("no_such_choice", choices=", ".join(choices)), Text.verbatim(key)))
    if problems:
        raise BadInput(problems)
