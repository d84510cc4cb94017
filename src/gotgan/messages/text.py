"""A piece of text in both languages. Results store both, and the edge picks one."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any


class Language(StrEnum):
    KO = "ko"
    EN = "en"


@dataclass(frozen=True, slots=True)
class Text:
    ko: str
    en: str

    @classmethod
    def verbatim(cls, words: str) -> "Text":
        """Words that are not ours to translate: an account's name, a quotation."""
        return cls(words, words)

    @classmethod
    def join(cls, separator: str, parts: Iterable["Text"]) -> "Text":
        texts = list(parts)
        return cls(separator.join(text.ko for text in texts), separator.join(text.en for text in texts))

    def __getitem__(self, language: Language) -> str:
        return self.en if language is Language.EN else self.ko

    @classmethod
    def __get_pydantic_json_schema__(cls, core_schema: object, handler: object) -> dict[str, str]:
        # A caller only ever sees what `localize` leaves.
        return {"type": "string"}


_NESTED = (dict, list)


def localize(document: Any, language: Language) -> Any:
    """A JSON document with each serialised `Text` replaced by its string in one language."""
    if type(document) is dict:
        if len(document) == 2 and "ko" in document and "en" in document:
            return document[language]
        return {key: localize(it, language) if type(it) in _NESTED else it for key, it in document.items()}
    if type(document) is list:
        return [localize(it, language) if type(it) in _NESTED else it for it in document]
    return document
