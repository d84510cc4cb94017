"""Masks what was read from files. Names that merging must still tell apart become keys."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial
from pathlib import PurePosixPath

from gotgan.base.privacy.storing import key_of, mask_fields, mask_label, mask_party, starred
from gotgan.household.ledger import Purpose
from gotgan.household.model import Role
from gotgan.household.sources import SourceKind
from gotgan.importers.cells import plain
from gotgan.importers.merging.remarks import whose
from gotgan.importers.reading import Kind, Reading

_HONOURED = re.compile(r"([가-힣]{2,4})님")
_TO_ANYBODY = (Purpose.UNSORTED, Purpose.TRANSFER)
_LONGEST_FILE_NAME = 120
_LONGEST_NAME = 200


class Masker:
    def __init__(self, readings: Iterable[Reading], salt: str, known: Mapping[str, Role]) -> None:
        """`known` has the keys of the holders that earlier files named."""
        self._key = cache(partial(key_of, salt=salt))
        named = {name: reading.owner for reading in readings for name in sorted(reading.holders) if len(name) > 1}
        self._owners = {**known, **{self._key(name): owner for name, owner in named.items()}}
        self._holder = re.compile("|".join(map(re.escape, sorted(named, key=len, reverse=True))) or "(?!)")
        self._label, self._party, self._row = cache(self._as_label), cache(self._as_party), cache(self._masked_row)

    def file_name(self, name: str, taken: set[str]) -> str:
        base = plain(PurePosixPath(name.replace("\\", "/")).name)
        if base != SourceKind.FORM.named():
            base = self._party(_HONOURED.sub("○○님", self._without_holders(base)), False)[0]
        base = base[-_LONGEST_FILE_NAME:] or "file"
        candidates = (base if copy == 1 else f"{base} ({copy})" for copy in range(1, len(taken) + 2))
        return next(candidate for candidate in candidates if candidate not in taken)

    def mask(self, readings: Sequence[Reading]) -> None:
        for reading in readings:
            row, is_card = self._row, reading.kind is Kind.CARD
            for it in reading.entries:
                it.description, it.category, it.account, it.party, it.person = row(
                    is_card, it.purpose in _TO_ANYBODY, it.description, it.category, it.account
                )
            reading.sheet = reading.sheet and self._party(reading.sheet, False)[0]
            # A person's own words name nobody whom a file names, so they read the same with any other files.
            stated = reading.kind is Kind.STATED
            reading.facts = mask_fields(reading.facts, mask_label if stated else self._label, distinct=stated)
            reading.payouts = [it._replace(name=self._label(it.name)[:_LONGEST_NAME]) for it in reading.payouts]
            # What a bank has starred already could be anybody's.
            reading.holders = {self._key(name) for name in reading.holders if len(name) > 1 and "*" not in name}
            if number := reading.account_number:
                reading.account_number = self._key(number) + "*" * ("*" in number)

    def _masked_row(
        self, is_card: bool, is_open: bool, description: str, category: str, account: str
    ) -> tuple[str, str, str, str, bool]:
        """Cached, since rows repeat their words. On a card's list the other party is a shop."""
        if is_card:
            words, person = self._label(description), None
        else:
            words, person = self._party(description, is_open or "카드" not in account + category)
        memo = category.replace(person, self._shown(person)) if person else category
        memo = self._label(memo) if is_card else self._party(memo, False)[0]
        return words, memo, self._label(account), self._key(person) if person else "", bool(person)

    def _as_label(self, text: str) -> str:
        return mask_label(self._without_holders(text))

    def _as_party(self, text: str, whole: bool) -> tuple[str, str | None]:
        """The masked text, and the person whom it names."""
        holder = self._holder.search(text)
        masked, people = mask_party(self._without_holders(text) if holder else text, whole=whole)
        for name in people:
            masked = masked.replace(starred(name), self._shown(name))
        return masked, holder[0] if holder else next(iter(people), None)

    def _without_holders(self, text: str) -> str:
        return self._holder.sub(lambda name: self._shown(name[0]), text)

    def _shown(self, name: str) -> str:
        owner = self._owners.get(self._key(name))
        return whose(owner).ko if owner else starred(name)
