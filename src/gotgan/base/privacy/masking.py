"""Runs the detectors on a normalised copy of the text, and maps what they find back to the original."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from gotgan.base.privacy.addresses import addresses
from gotgan.base.privacy.identifier import Identifier, Kind
from gotgan.base.privacy.names import names

_Detector = Callable[[str], Iterable[Identifier]]

_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufeff]")
_PLAIN_FORMS = (
    {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}
    | dict.fromkeys(map(ord, "‐‑‒–—―−ㅡ─ー﹣"), ord("-"))
    | dict.fromkeys(map(ord, "\u00a0\u2009\u202f\u3000\t"), ord(" "))
    | dict.fromkeys(map(ord, "●•○◯■★"), ord("*"))
    | dict.fromkeys(map(ord, "·ㆍ"), ord("."))
)


class Masked(NamedTuple):
    text: str
    kinds: tuple[Kind, ...]


def find_identifiers(text: str) -> list[Identifier]:
    """Identifying numbers, e-mail addresses and credentials, in order. A name alone is not one."""
    return _find(text, _identifiers())


def mask(text: str) -> Masked:
    """Replaces each identifier, street address and name introduced as one, by its kind in brackets."""
    found = _find(text, (*_identifiers(), addresses, names))
    pieces, position = [], 0
    for kind, start, end in found:
        pieces += [text[position:start], f"[{kind}]"]
        position = end
    return Masked("".join([*pieces, text[position:]]), tuple(dict.fromkeys(it.kind for it in found)))


@cache
def _identifiers() -> tuple[_Detector, ...]:
    """Earlier ones win where two overlap. Their patterns are slow to compile, and most imports need none."""
    from gotgan.base.privacy.numbers import numbers
    from gotgan.base.privacy.secrets import credentials, emails

    return emails, numbers, credentials


def _find(text: str, detectors: Iterable[_Detector]) -> list[Identifier]:
    plain = _INVISIBLE.sub("", text).translate(_PLAIN_FORMS)
    taken = bytearray(len(plain))
    found = []
    for detect in detectors:
        for identifier in detect(plain):
            if taken.find(1, identifier.start, identifier.end) < 0:
                taken[identifier.start : identifier.end] = b"\1" * (identifier.end - identifier.start)
                found.append(identifier)
    if found and len(plain) != len(text):
        place = [index for index, character in enumerate(text) if not _INVISIBLE.match(character)]
        found = [Identifier(kind, place[start], place[end - 1] + 1) for kind, start, end in found]
    return sorted(found, key=lambda identifier: identifier.start)
