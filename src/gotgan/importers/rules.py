"""Layouts and sorting rules: the built-in data, and whatever a user puts in front of it."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from gotgan.base.messages import Text
from gotgan.base.precomputed import precomputed, regex
from gotgan.base.privacy.people import is_a_typical_name
from gotgan.base.validation import Flag, Input, Name, Refusal
from gotgan.household.ledger import SPENDING, Purpose
from gotgan.importers.cells import plain, squeezed
from gotgan.importers.reading import CATEGORY_SEPARATOR, Kind, Verdict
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
    over_verdict: Flag = Field(False, description="Also where a 가계부 says otherwise, as a user's own rule always is")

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
def data(name: str) -> Any:
    return precomputed(_from_yaml, (DATA / f"{name}.yaml").read_text(encoding="utf-8"))


def _from_yaml(text: str) -> Any:
    from ruamel.yaml import YAML  # slow to import, and needed only once

    return YAML(typ="safe").load(text)


@cache
def built_in() -> Extensions:
    return Extensions(layouts=data("layouts")["layouts"], rules=data("rules")["rules"])


def layout_title(name: str) -> Text:
    """A user's own layout goes by its name."""
    for layout in built_in().layouts:
        if layout.name == name and layout.title:
            return Text(layout.title, layout.english or layout.title)
    return message(f"layout.{name}") if f"layout.{name}" in message else Text.verbatim(name)


def usual_columns() -> dict[str, list[str]]:
    columns: dict[str, list[str]] = data("layouts")["columns"]
    return columns


def resembling_columns() -> dict[str, str]:
    patterns: dict[str, str] = data("layouts")["resembling"]
    return patterns


def _pattern(words: Iterable[str]) -> re.Pattern[str]:
    def alternative(word: str) -> str:
        letters = re.escape(word.removesuffix("$"))
        # "isa" must not be found in "visa".
        return (rf"(?<![a-z]){letters}(?![a-z])" if word.isascii() else letters) + ("$" if word.endswith("$") else "")

    return re.compile("|".join(alternative(squeezed(word)) for word in words), re.MULTILINE)


@cache
def _name_patterns(table: str) -> dict[str, re.Pattern[str]]:
    return {kind: _pattern(words) for kind, words in data("rules")[table].items()}


def kind_by_name(table: Literal["accounts", "loans", "card_issuers"], name: str) -> str | None:
    text = squeezed(name)
    return next((kind for kind, pattern in _name_patterns(table).items() if pattern.search(text)), None)


def is_a_loan(product: str) -> bool:
    """An overdraft is an everyday account, whatever it is called."""
    return bool(re.search("대출|론$", product)) and kind_by_name("loans", product) != "overdraft"


def comes_again(text: str) -> bool:
    return bool(_word_list("recurring").search(squeezed(text)))


def names_a_lender(text: str) -> bool:
    return bool(_word_list("lenders").search(_word_list("decoys").sub(" ", without_branch(text))))


@cache
def _word_list(name: str) -> re.Pattern[str]:
    return _pattern(data("rules")[name])


@cache
def _trades() -> tuple[re.Pattern[str], dict[str, str]]:
    categories = {squeezed(word): name for name, words in data("categories").items() for word in words}
    return _pattern(sorted(categories, key=len, reverse=True)), categories


def trade_in(text: str) -> str | None:
    """The category of the last word of a trade: in Korean, that is what the whole name is."""
    pattern, categories = _trades()
    found = pattern.findall(without_branch(text).replace("스마트", " "))
    return categories[found[-1]] if found else None


def own_category(category: str) -> str | None:
    """By a file's own label, the finer one first."""
    return next(filter(None, map(trade_in, reversed(category.split(CATEGORY_SEPARATOR)))), None)


def without_branch(name: str) -> str:
    """별빛편의점 달빛병원점 is a convenience store, wherever it stands. The result is squeezed."""
    name = plain(name)
    if name.endswith(("점", "점)")) and not _A_TRADE.search(name):
        name = _BRANCH.sub("", name)
    name = squeezed(name)
    return _SAVINGS_BANK.sub("저축은행", name) if "저축" in name and not _SAVINGS_PLAN.search(name) else name


# Statements cut 달빛저축은행 short, which leaves it looking like a savings plan.
_SAVINGS_BANK = regex(r"(?<=\w\w)저축(?=은?[\W\d]*(?:cms)?$)")
_SAVINGS_PLAN = regex(
    "(?:청약|연금|재형|자유|정기|장기|종합|과세|우대|마련|비상금|목돈|적립|자동|매월|증권|[월달])저축"
)
_A_TRADE = regex("(?:편의|백화|정육|음식|면세|가구|매|서|반|주|제과)점$")
_BRANCH = regex(r"(?<=\S\S)[ (_/][^ (_/]+점\)?$|(?<=..)(?:병원|의료원|생명|화재|해상|캐피탈)[가-힣]{0,5}점$")
_CASH = regex("atm|현금(?!서비스)|cd출금")
_SPENDING = (Purpose.LIVING, *(SPENDING - {Purpose.LIVING}), Purpose.TOP_UP, Purpose.CARD_BILL)
# The purposes that agree with a file's own verdict on a row. The first is the default.
_WITHIN: dict[Verdict | None, tuple[Purpose, ...]] = {
    "income": (Purpose.INCOME,),
    "spending": _SPENDING,
    None: (Purpose.UNSORTED, *Purpose),
}
_NEVER_MEDICAL = ("groceries", "eating_out", "transport", "clothing", "leisure", "travel", "education", "giving")


def _is_a_person(text: str) -> bool:
    """Only by the surer test, since a word that is taken for a name sorts nothing."""
    return len(text) == 3 and not text.endswith(("과", "국")) and is_a_typical_name(text)


class Sorter:
    """What a row's own words say. A user's rule outranks both the built-in ones and the file's own verdict."""

    def __init__(self, extensions: Extensions) -> None:
        self._own = extensions.rules
        self._applicable, self._own_category = cache(self._rules_for), cache(own_category)
        self._matched = cache(self._match)  # a chain's branches are one name

    def purpose(self, kind: Kind, verdict: Verdict | None, money_in: bool, category: str, description: str) -> Purpose:
        # Spending that brings money in is a refund, which belongs wherever its purchase did.
        money = "in" if money_in and verdict != "spending" else "out"
        if own := self.by_own_rule(kind, money, category, description):
            return own
        if verdict == "transfer":
            return self._claimed_transfer(money, category, description)
        purpose = self._by_words(kind, verdict, money, category, description) or _WITHIN[verdict][0]
        if purpose is Purpose.MEDICAL and verdict and self._own_category(category) in _NEVER_MEDICAL:
            return Purpose.LIVING
        return purpose

    def by_own_rule(self, kind: Kind, money: str, category: str, description: str) -> Purpose | None:
        text = f"{squeezed(category)}\n{squeezed(description)}" if self._own else ""
        fitting = (rule for rule in self._own if rule.money in (None, money) and rule.only_in in (None, kind))
        return next((rule.purpose for rule in fitting if rule.pattern.search(text)), None)

    def into_account(self, money_in: bool, category: str, description: str) -> Purpose:
        """A transfer whose category is the account at its other end, so that it is no mere claim."""
        money = "in" if money_in else "out"
        named = self._by_words(Kind.LEDGER, None, money, category, "")
        put_away = named if named in (Purpose.SAVING, Purpose.DEBT_SERVICE, Purpose.BORROWED) else Purpose.TRANSFER
        return self.by_own_rule(Kind.LEDGER, money, category, description) or put_away

    def _claimed_transfer(self, money: str, category: str, description: str) -> Purpose:
        """An app files whatever it cannot tell as 이체, so the row is read as a bank's would be."""
        claimed = self._by_words(Kind.BANK, None, money, category, "")
        purpose = self._by_words(Kind.BANK, None, money, "", description)
        if claimed is Purpose.CARD_BILL and purpose is not Purpose.DEBT_SERVICE:
            return claimed
        if purpose is Purpose.TOP_UP or (money == "out" and _CASH.search(squeezed(category + description))):
            return Purpose.TRANSFER
        return purpose or (claimed if claimed in (Purpose.DEBT_SERVICE, Purpose.BORROWED) else Purpose.UNSORTED)

    def _by_words(
        self, kind: Kind, verdict: Verdict | None, money: str, category: str, description: str
    ) -> Purpose | None:
        if kind is not Kind.CARD and _is_a_person(description):  # 이상환 is no repayment
            description = ""
        return self._matched(kind, verdict, money, category, without_branch(description))

    def _match(self, kind: Kind, verdict: Verdict | None, money: str, category: str, name: str) -> Purpose | None:
        text = f"{squeezed(category)}\n{name}"
        any_word, rules = self._applicable(kind, verdict, money)
        if any_word.search(text):
            real = _word_list("decoys").sub(" ", text)
            if purpose := next((rule.purpose for rule in rules if rule.pattern.search(real)), None):
                return purpose
        return Purpose.LIVING if money == "out" and verdict is None and trade_in(name) else None

    def _rules_for(self, kind: Kind, verdict: Verdict | None, money: str) -> tuple[re.Pattern[str], list[Rule]]:
        rules = [
            rule
            for rule in built_in().rules
            if rule.purpose in _WITHIN[verdict] or (rule.over_verdict and kind is Kind.LEDGER)
            if rule.money in (None, money) and rule.only_in in (None, kind)
        ]
        return _pattern(word for rule in rules for word in rule.words), rules
