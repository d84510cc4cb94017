"""Layouts and sorting rules: the built-in data, and whatever a user puts in front of it."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field
from ruamel.yaml import YAML

from gotgan.base.messages import Text
from gotgan.base.validation import Flag, Input, Name, Refusal
from gotgan.household.ledger import Purpose
from gotgan.importers.cells import squeezed
from gotgan.importers.reading import Kind, Verdict
from gotgan.importers.uploads import DATA
from gotgan.importers.wording import message


def _not_blank(word: str) -> str:
    if not squeezed(word).strip("$"):
        raise Refusal(message("document.blank_word"))
    return word


Words = Annotated[
    tuple[Annotated[Name, AfterValidator(_not_blank)], ...],
    BeforeValidator(lambda words: [words] if isinstance(words, str) else words),
    Field(max_length=500),
]
Column = Literal[
    "date", "time", "money_out", "money_in", "amount", "balance", "merchant", "description", "category", "direction",
    "account", "holder", "currency", "foreign_amount", "discount", "status", "cancelled_amount", "cancelled_on",
    "reference", "instalment_months", "instalment_number", "principal", "fee",
]  # fmt: skip


class Layout(Input):
    name: Name
    title: Name | None = Field(None, description="The institution, which names the account where the file does not")
    english: Name | None = Field(None, description="The title in English")
    kind: Literal["bank", "card", "ledger"]
    header: Words = Field((), description="Names that mark this layout; by default, those under `columns`")
    columns: dict[Column, Words] = Field({}, description="Replaces the usual names for these roles")
    void: Words = Field((), description="Statuses of rows that never became a charge")
    signed: Flag = Field(False, description="Money out is always negative, however few rows show it")
    typed_by_hand: Flag = Field(False, description="Its times are those of typing, so they match no other file's")


class Rule(Input):
    purpose: Purpose
    words: Annotated[Words, Field(min_length=1)]
    money: Literal["in", "out"] | None = None
    only_in: Literal["bank", "card", "ledger"] | None = Field(None, alias="in")

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return _pattern(self.words)


class Extensions(Input):
    """A user's rules file."""

    layouts: Annotated[tuple[Layout, ...], Field(max_length=100)] = ()
    rules: Annotated[tuple[Rule, ...], Field(max_length=500)] = ()

    @classmethod
    def joined(cls, parts: Sequence["Extensions"]) -> "Extensions":
        return cls.model_construct(
            layouts=tuple(layout for part in parts for layout in part.layouts),
            rules=tuple(rule for part in parts for rule in part.rules),
        )


@cache
def _data(name: str) -> Any:
    return YAML(typ="safe").load(DATA / f"{name}.yaml")


@cache
def built_in() -> Extensions:
    return Extensions(layouts=_data("layouts")["layouts"], rules=_data("rules")["rules"])


def layout_title(name: str) -> Text:
    """A user's own layout goes by its name."""
    for layout in built_in().layouts:
        if layout.name == name and layout.title:
            return Text(layout.title, layout.english or layout.title)
    return message(f"layout.{name}") if f"layout.{name}" in message else Text.verbatim(name)


def usual_columns() -> dict[str, list[str]]:
    columns: dict[str, list[str]] = _data("layouts")["columns"]
    return columns


def _pattern(words: Iterable[str]) -> re.Pattern[str]:
    def alternative(word: str) -> str:
        letters = re.escape(word.removesuffix("$"))
        # "isa" must not be found in "visa".
        return (rf"(?<![a-z]){letters}(?![a-z])" if word.isascii() else letters) + ("$" if word.endswith("$") else "")

    return re.compile("|".join(alternative(squeezed(word)) for word in words), re.MULTILINE)


@cache
def _name_patterns(table: str) -> dict[str, re.Pattern[str]]:
    return {kind: _pattern(words) for kind, words in _data("rules")[table].items()}


def kind_by_name(table: Literal["accounts", "loans", "card_issuers"], name: str) -> str | None:
    text = squeezed(name)
    return next((kind for kind, pattern in _name_patterns(table).items() if pattern.search(text)), None)


def is_a_loan(product: str) -> bool:
    """An overdraft is an everyday account, whatever it is called."""
    return bool(re.search("대출|론$", product)) and kind_by_name("loans", product) != "overdraft"


_SPENDING = (Purpose.LIVING, Purpose.MEDICAL, Purpose.PREMIUM, Purpose.DEBT_SERVICE, Purpose.TOP_UP, Purpose.CARD_BILL)
# The purposes that agree with a file's own verdict on a row. The first is the default.
_WITHIN: dict[Verdict | None, tuple[Purpose, ...]] = {
    "income": (Purpose.INCOME,),
    "spending": _SPENDING,
    "transfer": (Purpose.TRANSFER, Purpose.SAVING, Purpose.CARD_BILL),
    None: (Purpose.UNSORTED, *Purpose),
}


class Sorter:
    """A user's rule outranks both the built-in ones and the file's own verdict."""

    def __init__(self, extensions: Extensions) -> None:
        self._own = extensions.rules
        self._applicable = cache(self._rules_for)

    def purpose(self, kind: Kind, verdict: Verdict | None, money_in: bool, category: str, description: str) -> Purpose:
        text = f"{squeezed(category)}\n{squeezed(description)}"
        any_word, rules = self._applicable(kind, verdict, money_in)
        if rules and any_word.search(text):
            return next(rule.purpose for rule in rules if rule.pattern.search(text))
        return _WITHIN[verdict][0]

    def _rules_for(self, kind: Kind, verdict: Verdict | None, money_in: bool) -> tuple[re.Pattern[str], list[Rule]]:
        # Spending that brings money in is a refund, which belongs wherever its purchase did.
        money = "in" if money_in and verdict != "spending" else "out"
        rules = [
            rule
            for rule in (*self._own, *(rule for rule in built_in().rules if rule.purpose in _WITHIN[verdict]))
            if rule.money in (None, money) and rule.only_in in (None, kind)
        ]
        return _pattern(word for rule in rules for word in rule.words), rules
