"""Takes people's names and identifying numbers out of whatever will be stored."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, partial
from pathlib import PurePosixPath

from gotgan.base.messages import Catalog
from gotgan.base.privacy import mask
from gotgan.household.ledger import Purpose
from gotgan.household.model import HOLDINGS, Role
from gotgan.importers.cells import plain
from gotgan.importers.reading import Kind, Reading

_text = Catalog(__file__)

_THREE_SYLLABLES = re.compile(r"(?<![가-힣])[가-힣]{3}(?<![점소트료비집당])(?![가-힣])")
_HONOURED = re.compile(r"([가-힣]{2,4})님")
_MAY_IDENTIFY = re.compile(r"@|\d(?:[\W_]{0,3}\d){5}|\*\*")
_DAY_OR_NUMBER = re.compile(r"(?<![\d*])(20\d\d-?[01]\d-?[0-3]\d)(?![\d*]|-\d{2,7}(?![\d-]))|[\d*](?:-?[\d*]){5,}")
_TO_ANYBODY = (Purpose.UNSORTED, Purpose.TRANSFER)
_LONGEST_FILE_NAME = 120
_LONGEST_NAME = 200


def _without_numbers(text: str) -> str:
    """Any long number goes, since an account number has no shape of its own. Dates stay."""
    if not _MAY_IDENTIFY.search(text):
        return text
    text = mask(text).text if "@" in text or " " in text else text
    return _DAY_OR_NUMBER.sub(lambda found: found[1] or "[number]", text)


class Scrubber:
    def __init__(self, readings: Iterable[Reading]) -> None:
        self._holders = {
            name: reading.owner for reading in readings for name in sorted(reading.holders) if len(name) > 1
        }
        self._holder = re.compile("|".join(map(re.escape, sorted(self._holders, key=len, reverse=True))) or "(?!)")
        self._words = cache(self._scrubbed)

    def file_name(self, name: str, taken: set[str]) -> str:
        base = self._scrubbed(plain(PurePosixPath(name.replace("\\", "/")).name))
        base = _starred(_HONOURED.sub("○○님", base))[-_LONGEST_FILE_NAME:] or "file"
        candidates = (base if copy == 1 else f"{base} ({copy})" for copy in range(1, len(taken) + 2))
        return next(candidate for candidate in candidates if candidate not in taken)

    def scrub(self, readings: Sequence[Reading]) -> None:
        words = self._words
        for reading in readings:
            reading.sheet = reading.sheet and words(reading.sheet)
            cleaned = cache(partial(self._row, reading))  # rows repeat their words
            for it in reading.entries:
                it.purpose, it.description, it.category, it.account = cleaned(
                    it.purpose, it.description, it.category, it.account
                )
            for section in HOLDINGS:
                for row in reading.facts.get(section) or ():
                    row["name"] = words(row["name"])[:_LONGEST_NAME]
            reading.payouts = [payout._replace(name=words(payout.name)[:_LONGEST_NAME]) for payout in reading.payouts]

    def _row(
        self, reading: Reading, purpose: Purpose, description: str, category: str, account: str
    ) -> tuple[Purpose, str, str, str]:
        """Money sent to or from a member's own name stays in the household. Anybody else's name is starred."""
        if reading.kind is Kind.CARD:
            pass  # the other party is a shop
        elif holder := self._holder.search(description):
            # A 가계부 knows its owner's accounts, but not the spouse's.
            to_spouse = self._holders[holder[0]] is not reading.owner and holder[0] == description
            if purpose is Purpose.UNSORTED or (to_spouse and purpose in (Purpose.LIVING, Purpose.INCOME)):
                purpose = Purpose.TRANSFER
        elif purpose in _TO_ANYBODY or (len(description) == 3 and "카드" not in account + category):
            description = _starred(description)
        return purpose, self._words(description), self._words(category), self._words(account)

    def _scrubbed(self, text: str) -> str:
        return _without_numbers(self._holder.sub(lambda name: _label(self._holders[name[0]]), text))


def _starred(text: str) -> str:
    """홍길동 becomes 홍*동. The masker knows a name from a word only where it is addressed as one."""
    return _THREE_SYLLABLES.sub(
        lambda word: f"{word[0][0]}*{word[0][2]}" if mask(f"{word[0]} 님").kinds else word[0], text
    )


def _label(role: Role) -> str:
    return _text(f"name.{role}").ko
