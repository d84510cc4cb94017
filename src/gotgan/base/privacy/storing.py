"""How a household's text is masked before it is stored, whichever way it came in. Masking twice changes nothing."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

from gotgan.base.precomputed import regex
from gotgan.base.privacy.addresses import addresses
from gotgan.base.privacy.identifier import Identifier
from gotgan.base.privacy.masking import find_identifiers
from gotgan.base.privacy.people import is_only_a_name, people_in

LONGEST_NAME = 200

_NAMED_SECRET = "@|비번|비밀|암호|pw|pin|pass|cv[cv]"
_MAY_IDENTIFY = regex(rf"{_NAMED_SECRET}|\d(?:[\W_]{{0,3}}\d){{5}}|\*\*", re.IGNORECASE)
_MORE_THAN_A_NUMBER = regex(rf"{_NAMED_SECRET}| |\d\.\d", re.IGNORECASE)
_DAY_OR_NUMBER = regex(r"(?<![\d*])(20\d\d-?[01]\d-?[0-3]\d)(?![\d*]|-\d{2,7}(?![\d-]))|[\d*](?:-?[\d*]){5,}")
_YEARS_OR_MONTH = regex(r"20\d\d-(?:20\d\d|0[1-9]|1[0-2])")
_DAY = regex(r"(?:19|2[0-2])\d\d-[01]\d-[0-3]\d")
_CODES = ("month", "ticker")  # fields that a pattern holds to something other than words


class Party(NamedTuple):
    text: str
    people: tuple[str, ...]  # the names that were in it


def mask_label(text: str) -> str:
    """For the name of a thing: an account, a shop, an event."""
    text = without_numbers(text)
    return _starred(text, list(people_in(text)))


def mask_party(text: str, *, whole: bool = True) -> Party:
    """For a transfer's words. `whole` if they name the other party, rather than being a memo or a category."""
    text = without_numbers(text)
    spans = [(0, len(text))] if whole and is_only_a_name(text) else list(people_in(text, of_a_transfer=True))
    return Party(_starred(text, spans), tuple(text[start:end] for start, end in spans))


def without_numbers(text: str) -> str:
    """An address goes, and any long number, since an account's has no shape of its own. Dates stay."""
    text = unicodedata.normalize("NFC", text)
    text = _replaced(text, list(addresses(text, in_a_label=True)))
    if not _MAY_IDENTIFY.search(text):
        return text
    if _MORE_THAN_A_NUMBER.search(text):
        text = without_identifiers(text)
    return _DAY_OR_NUMBER.sub(lambda it: it[0] if it[1] or _YEARS_OR_MONTH.fullmatch(it[0]) else "[number]", text)


def without_identifiers(text: str) -> str:
    return _replaced(text, find_identifiers(text))


def _replaced(text: str, found: list[Identifier]) -> str:
    for kind, start, end in reversed(found):
        text = f"{text[:start]}[{kind}]{text[end:]}"
    return text


def starred(name: str) -> str:
    """홍길동 becomes 홍*동."""
    if name.isascii():
        return re.sub(r"\B[A-Za-z]+", "*", name)
    return f"{name[0]}*{name[-1] if len(name) > 2 else ''}"


def _starred(text: str, spans: list[tuple[int, int]]) -> str:
    for start, end in reversed(spans):
        text = text[:start] + starred(text[start:end]) + text[end:]
    return text


def mask_fields(fields: Any, mask: Callable[[str], str] = mask_label, *, distinct: bool = True) -> Any:
    """Every text in a household's fields, at any depth, so that a new field is masked without being listed.

    One part of a household refers to another by name, so with `distinct` two names never become one.
    """
    masked: dict[str, str] = {}

    def note(text: str) -> str:
        masked[text] = masked.get(text) or mask(text)[:LONGEST_NAME]
        return text

    _walk(fields, note)
    taken = {text for text, result in masked.items() if text == result}
    alike = Counter(masked.values())
    for text in [text for text in masked if text not in taken] if distinct else ():
        plain, copy = masked[text], 0
        # None keeps the bare name, or a later request that spells out any of them would find that one.
        while masked[text] in taken or (not copy and alike[plain] > 1):
            copy += 1
            masked[text] = f"{plain[: LONGEST_NAME - 8]} ({copy})"
        taken.add(masked[text])
    return _walk(fields, masked.__getitem__)


def _walk(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {name: it if name in _CODES else _walk(it, change) for name, it in value.items()}
    if isinstance(value, list | tuple):
        return [_walk(it, change) for it in value]
    return change(value) if type(value) is str and not _DAY.fullmatch(value) else value


def key_of(words: str, salt: str) -> str:
    """Tells one name or number from another without spelling it, and means nothing outside its household."""
    return hashlib.blake2b("".join(words.split()).lower().encode(), key=salt.encode(), digest_size=6).hexdigest()
