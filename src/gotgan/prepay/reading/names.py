"""Which of a customer's transactions a merchant's name, an alias or a kind of spending stands for."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

from gotgan.language import normalise
from gotgan.language.spelling import Speller
from gotgan.prepay.reading.lexicon import Role, lexicon, roles
from gotgan.prepay.statement import Transaction

Rows = frozenset[int]  # positions in the list of transactions

_COMPANY_FORM = re.compile(r"\((?:주|유|사|재)\)|주식회사|유한회사|\b(?:inc|ltd|co|corp)\b\.?")
_LABEL_PARTS = re.compile(r"[/·,&()|>]")
_BRANCH = re.compile(r"\(?.+점\)?|\(.+\)")
_OFTEN_MISSPELT = roles("instalment lump_sum prepay")


@dataclass(frozen=True, slots=True)
class Named:
    rows: Rows
    merchant: bool  # rather than a kind of spending
    ambiguous: bool = False  # part of several merchants' names: 롯데


@dataclass(frozen=True, slots=True)
class _Merchant:
    name: str  # without spaces
    spoken: str  # with its initials in Hangul
    brand: str | None
    kind: str | None


@lru_cache(maxsize=20_000)
def _merchant(written: str) -> _Merchant:
    known = lexicon()
    words = _COMPANY_FORM.sub(" ", normalise(written).text).split()
    name = "".join(words)
    starts = tuple(len("".join(words[:count])) for count in range(len(words)))
    ends = {*starts, len(name)}

    def names_a_brand(start: int, end: int) -> bool:
        # 메가커피 강남점 and 이마트성수점 are branches, but 메가안경 and cucina are other merchants.
        alias, rest = name[start:end], name[end:]
        return alias in known.brands and (
            not rest or (known.brands[alias] == alias or len(alias) > 3) if end in ends else _is_branch(alias, rest)
        )

    spans = ((start, end) for start in starts for end in range(len(name), start + 1, -1))
    brand = next((known.brands[name[start:end]] for start, end in spans if names_a_brand(start, end)), None)
    signs = [sign for sign in known.signs if sign in name and (len(sign) > 1 or name.endswith(sign))]
    # 치과의원 is a dentist and 동물병원 a vet: the longest sign wins, and then the narrowest kind.
    sign = max(signs, key=lambda it: (len(it), len(known.widening(known.signs[it]))), default=None)
    spoken = known.initials.get(name[:2], name[:2]) + name[2:]
    return _Merchant(name, spoken, brand, known.brand_kinds[brand] if brand else known.signs.get(sign or ""))


def _is_branch(alias: str, rest: str) -> bool:
    distinct = len(alias) > 2 or alias.isascii() != rest[0].isascii() or lexicon().brands[alias] == alias
    return distinct and (bool(_BRANCH.fullmatch(rest)) or not rest[0].isalnum() or rest.endswith("주유소"))


@lru_cache(maxsize=2_000)
def _label(written: str) -> tuple[str, tuple[str, ...]]:
    """A category as one word, and its parts: 카페/간식."""
    label = normalise(written).text.replace(" ", "")
    return label, tuple(filter(None, _LABEL_PARTS.split(label)))


@cache
def _terms() -> list[str]:
    return [
        word
        for word, parts in lexicon().words.items()
        if parts[0] in _OFTEN_MISSPELT and (len(word) > 2 or parts[0] is Role.INSTALMENT)
    ]


class Names:
    def __init__(self, transactions: Sequence[Transaction]) -> None:
        self._known = lexicon()
        self._merchants = [_merchant(transaction.merchant) for transaction in transactions]
        self._labels = [_label(transaction.category or "") for transaction in transactions]
        self._by_name: dict[str, set[int]] = defaultdict(set)
        self._by_label: dict[str, set[int]] = defaultdict(set)
        for row, (merchant, (label, parts)) in enumerate(zip(self._merchants, self._labels, strict=True)):
            self._by_name[merchant.name].add(row)
            for word in (label, *parts):
                self._by_label[word].add(row)
        self._every_name = "\n".join({*self._by_name, *self._by_label, *(it.spoken for it in self._merchants)})
        self.whole, self.part = cache(self._whole), cache(self._part)  # a message may repeat a word
        self.longest = max(map(len, [*self._by_name, *self._by_label]), default=0)

    def _whole(self, word: str) -> Named | None:
        """A merchant or a category in the data, or one that the lexicon knows, whether or not it is in the data."""
        known = self._known
        if word in self._by_name:
            return Named(frozenset(self._by_name[word]) | self._branches(word), merchant=True)
        if word in self._by_label and (word not in known.kind_words or self._is_whole_label(word)):
            return Named(frozenset(self._by_label[word]), merchant=False)
        if word in known.brands:
            rows = self._of_brand(known.brands[word])
            if rows and known.brands[word].startswith(word) and known.brands[word] != word:  # 메가 begins two brands
                rivals = frozenset(row for row, it in enumerate(self._merchants) if it.name.startswith(word)) - rows
                return Named(rows | rivals, merchant=True, ambiguous=bool(rivals))
            return Named(rows or self._starting(word), merchant=True)
        if kind := known.kind_words.get(word) or known.kind_items.get(word):
            return Named(self._of_kind(kind, word), merchant=False)
        if word in known.signs and len(word) > 1:  # 안과
            return Named(frozenset(row for row, it in enumerate(self._merchants) if word in it.name), merchant=False)
        return None

    def mentions(self, letters: str) -> bool:
        return letters in self._every_name

    def in_data(self, word: str) -> bool:
        return word in self._by_name or word in self._by_label

    def _part(self, word: str) -> Named | None:
        """Part of a merchant's name: 밝은치과, 강남점."""
        rows = frozenset(row for row, it in enumerate(self._merchants) if word in it.name or word in it.spoken)
        merchants = {self._merchants[row].brand or self._merchants[row].name for row in rows}
        return Named(rows, merchant=True, ambiguous=len(merchants) > 1) if rows else None

    def misspelt(self, word: str) -> Named | Role | None:
        meant = self._speller.nearest(word) or self._shortened(word)
        found = {self.whole(name) or self._known.words[name][0] for name in meant}
        return found.pop() if len(found) == 1 else None

    def _shortened(self, word: str) -> list[str]:
        """코스코 for 코스트코. Two syllables are too often a word of their own: 코트."""
        if len(word) < 3 or word.isascii():
            return []
        in_order = re.compile(".{0,3}".join(map(re.escape, word)))
        return [name for name in self._by_name if in_order.match(name)]

    @cached_property
    def _speller(self) -> Speller:
        present = {merchant.brand for merchant in self._merchants}
        aliases = [alias for alias, brand in self._known.brands.items() if brand in present]
        kinds = {kind for it in self._merchants if it.kind for kind in self._known.widening(it.kind)}
        of_kinds = [word for word, kind in self._known.kind_words.items() if kind in kinds and len(word) > 2]
        return Speller([*self._by_name, *self._by_label, *aliases, *of_kinds, *_terms()])

    def _is_whole_label(self, word: str) -> bool:
        return any(self._labels[row][0] == word for row in self._by_label[word])

    def _branches(self, name: str) -> Rows:
        """The same brand under another spelling or at another branch, if `name` is the brand's own."""
        return self._of_brand(self._known.brands[name]) if name in self._known.brands else frozenset()

    def _of_brand(self, brand: str) -> Rows:
        return frozenset(row for row, merchant in enumerate(self._merchants) if merchant.brand == brand)

    def _starting(self, word: str) -> Rows:
        """Merchants of no known brand whose name starts with the word."""
        unbranded = ((row, merchant.name) for row, merchant in enumerate(self._merchants) if not merchant.brand)
        return frozenset(
            row for row, name in unbranded if name.startswith(word) and (len(word) > 3 or not word.isascii())
        )

    def _of_kind(self, kind: str, word: str) -> Rows:
        """The issuer's category decides where it names this kind; otherwise what is known of each merchant does."""
        known = self._known
        labelled = [{known.kind_words[it] for it in parts if it in known.kind_words} for _, parts in self._labels]
        spelt_out = frozenset(row for row, it in enumerate(self._merchants) if word in it.name and not it.brand)
        if word in known.kind_items and len(word) > 1 and spelt_out:
            return spelt_out
        trusted = word in known.kind_words and {kind} in labelled
        found, likely = set(), set()
        for row, (merchant, kinds) in enumerate(zip(self._merchants, labelled, strict=True)):
            own = known.widening(merchant.kind) if merchant.kind else []
            if len(kinds) > 1:
                kinds = kinds.intersection(own) or kinds  # 병원/약국
            if any(kind in known.widening(it) for it in kinds) or (kind in own and not trusted):
                found.add(row)
            elif kinds.intersection(known.widening(kind)[1:2]) and kinds.issuperset(own[:1]):
                likely.add(row)  # 비행기표, where only an unknown merchant's 여행 could be it
        return frozenset(found or likely)
