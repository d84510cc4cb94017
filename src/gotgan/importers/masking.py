"""Masks what was read from files. Names that merging must still tell apart become keys."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, partial
from operator import attrgetter
from pathlib import PurePosixPath

from gotgan.base.messages import Text
from gotgan.base.precomputed import regex
from gotgan.base.privacy.storing import key_of, mask_fields, mask_label, mask_party, starred
from gotgan.household.ledger import Purpose
from gotgan.household.sources import SourceKind
from gotgan.importers.cells import plain
from gotgan.importers.merging.remarks import whose
from gotgan.importers.reading import Kind, Reading

_HONOURED = regex(r"([가-힣]{2,4})님")
_NUMBER = regex(r"\d+")
_WORDS = attrgetter("purpose", "description", "category", "account")
_TO_ANYBODY = (Purpose.UNSORTED, Purpose.TRANSFER)
_LONGEST_FILE_NAME = 120
_LONGEST_NAME = 200


class Masker:
    """For one file. Only its own holder is stored as 본인, so that it is stored alike whatever comes with it."""

    def __init__(self, readings: Sequence[Reading], beside: Iterable[str], salt: str) -> None:
        """`beside` are the holders of all the files given with it, which are names for certain, however rare."""
        self._readings, self._key = readings, cache(partial(key_of, salt=salt))
        self._own = {name: whose(reading.owner).ko for reading in readings for name in reading.holders}
        named = sorted((name for name in beside if len(name) > 1), key=lambda name: (-len(name), name))
        self._holder = re.compile("|".join(map(re.escape, named)) or "(?!)")
        self._label, self._party = cache(self._as_label), cache(self._as_party)

    def file_name(self, name: str, taken: set[str]) -> str:
        base = plain(PurePosixPath(name.replace("\\", "/")).name)
        if base != SourceKind.FORM.named():
            base = self._party(_HONOURED.sub("○○님", self._without_holders(base)), False)[0]
        base = base[-_LONGEST_FILE_NAME:] or "file"
        candidates = (base if copy == 1 else f"{base} ({copy})" for copy in range(1, len(taken) + 2))
        return next(candidate for candidate in candidates if candidate not in taken)

    def mask(self) -> None:
        for reading in self._readings:
            is_card = reading.kind is Kind.CARD
            masked = map(cache(partial(self._masked_row, is_card)), map(_WORDS, reading.entries))
            for it, words in zip(reading.entries, masked, strict=True):
                if words:
                    it.description, it.category, it.account, it.party, it.person = words
            reading.sheet = reading.sheet and self._party(reading.sheet, False)[0]
            # A person's own words name nobody whom a file names, so they read the same with any other files.
            stated = reading.kind is Kind.STATED
            typed = _names_of_properties(reading)
            reading.facts = mask_fields(reading.facts, mask_label if stated else self._label, distinct=stated)
            for name, stored in zip(typed, _names_of_properties(reading), strict=True):
                if "[address]" in stored and "[address]" not in name:
                    reading.doors[stored] = self._key("-".join(_NUMBER.findall(name)))
            reading.payouts = [it._replace(name=self._label(it.name)[:_LONGEST_NAME]) for it in reading.payouts]
            reading.warnings = [Text(self._quoting(it.ko), self._quoting(it.en)) for it in reading.warnings]
            # What a bank has starred already could be anybody's.
            reading.holders = {self._key(name) for name in reading.holders if len(name) > 1 and "*" not in name}
            if number := reading.account_number:
                reading.account_number = self._key(number) + "*" * ("*" in number)

    def _masked_row(self, is_card: bool, row: tuple[Purpose, str, str, str]) -> tuple[str, str, str, str, bool] | None:
        """None if there is nothing to mask. On a card's list the other party is a shop."""
        purpose, description, category, account = row
        if is_card:
            words, person = self._label(description), None
        else:
            words, person = self._party(description, purpose in _TO_ANYBODY or "카드" not in account + category)
        memo = category.replace(person, self._shown(person)) if person else category
        masked = words, self._label(memo) if is_card else self._party(memo, False)[0], self._label(account)
        return None if masked == row[1:] else (*masked, self._key(person) if person else "", bool(person))

    def _quoting(self, warning: str) -> str:
        """It may quote a product's name. Between commas, so that a list of rows is not taken for one number."""
        return ", ".join(map(self._label, warning.split(", ")))

    def _as_label(self, text: str) -> str:
        return mask_label(self._without_holders(text))

    def _as_party(self, text: str, whole: bool) -> tuple[str, str | None]:
        """The masked text, and the person whom it names."""
        holder = self._holder.search(text)
        masked, people = mask_party(self._without_holders(text) if holder else text, whole=whole)
        return masked, holder[0] if holder else next(iter(people), None)

    def _without_holders(self, text: str) -> str:
        return self._holder.sub(lambda name: self._shown(name[0]), text)

    def _shown(self, name: str) -> str:
        return self._own.get(name) or starred(name)


def _names_of_properties(reading: Reading) -> list[str]:
    return [row["name"] for row in reading.facts.get("properties") or ()]
