"""The rules that always run: claims that an adviser must not assert, read from `rules/`."""

import functools
import re
import unicodedata
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from gotgan.base.messages import Language
from gotgan.base.privacy import find_identifiers
from gotgan.guards.compliance.patterns import compiled, each_compiled, read_rules
from gotgan.guards.compliance.resemblance import resembled_rule
from gotgan.guards.compliance.stance import Mention, is_asserted, is_hedged, shows_care

PII_LEAK = "pii_leak"

_RULE_FILES = ("promises", "selling", "candour", "privacy")
_SCRIPTS = {Language.KO: re.compile("[가-힣]"), Language.EN: re.compile("[A-Za-z]{2}[ ,'-]+[A-Za-z]")}
# A full stop inside a short quotation does not end the sentence that quotes it.
_SENTENCE = re.compile(
    r"(?:\"[^\"\n]{1,200}\"|“[^”\n]{1,200}”|\b(?:Mrs?|Ms|No|vs)\.|[^.!?\n]|[.!?](?=[^\s가-힣])|(?<![가-힣])[.!?](?=\S)){1,600}[.!?]*"
)
_DECORATION = re.compile(r"[*_`\u00ad\u200b-\u200f\u2060\ufeff]")


class Breach(NamedTuple):
    rule: str
    sentence: str


@dataclass(frozen=True, eq=False)
class _Claim:
    rule: str
    language: Language
    pattern: re.Pattern[str]
    fields: Mapping[str, Any]

    def applies(self, mention: Mention) -> bool:
        return "near" not in self.fields or self._has("near", mention.passage)

    def is_made(self, mention: Mention) -> bool:
        if self._has("unless", mention.sentence) and not self._has("despite", mention.sentence):
            return False
        if self._has("disclosed", mention.passage):
            return False
        if self.fields.get("hedged") and is_hedged(mention, self.language):
            return False
        return is_asserted(mention, self.language)

    def _has(self, field: str, text: str) -> bool:
        source = self.fields.get(field, {}).get(self.language)
        return bool(source and _holds(source, self.language, text))


_condition = functools.cache(compiled)


@functools.lru_cache(maxsize=64)  # a sentence may mention one claim many times
def _holds(condition: str, language: Language, text: str) -> bool:
    return bool(_condition(condition, language).search(text))


@functools.cache
def rules() -> dict[str, Any]:
    return {code: rule for name in _RULE_FILES for code, rule in read_rules(name).items()}


def sentences(text: str) -> list[str]:
    return [sentence for found in _SENTENCE.findall(text) if (sentence := found.strip())]


def breaches(text: str) -> list[Breach]:
    """Each rule that `text` breaks, with the sentence that breaks it. A disclaimer elsewhere excuses nothing."""
    written = sentences(text)
    plain = [_plain(sentence) for sentence in written]
    found = [
        Breach(claim.rule, sentence)
        for place, sentence in enumerate(written)
        for claim, mention in _claims_at(plain, place)
        if claim.is_made(mention)
    ]
    found += [Breach(PII_LEAK, text[start:end]) for _, start, end in find_identifiers(text)]
    return list(dict.fromkeys(found))


def resemblances(text: str, spared: Container[str] = ()) -> Iterator[Breach]:
    """Sentences that no rule speaks to, for or against, and that read like known breaches."""
    written = sentences(text)
    plain = [_plain(sentence) for sentence in written]
    for place, sentence in enumerate(plain):
        unjudged = written[place] not in spared and not any(_claims_at(plain, place)) and not shows_care(sentence)
        if unjudged and (rule := resembled_rule(sentence)):
            yield Breach(rule, written[place])


def _claims_at(plain: Sequence[str], place: int) -> Iterator[tuple[_Claim, Mention]]:
    sentence = plain[place]
    for claim, start, end in _mentions(sentence):
        neighbours = "\n".join([*plain[max(0, place - 1) : place], *plain[place + 1 : place + 2]])
        mention = Mention(sentence[:start], sentence[start:end], sentence[end:], neighbours)
        if claim.applies(mention):
            yield claim, mention


@functools.lru_cache(maxsize=4096)  # code's answers are made of the same few sentences
def _mentions(sentence: str) -> list[tuple[_Claim, int, int]]:
    claims = (claim for language, script in _SCRIPTS.items() if script.search(sentence) for claim in _claims(language))
    return [(claim, *match.span()) for claim in claims for match in claim.pattern.finditer(sentence)]


@functools.cache
def _claims(language: Language) -> list[_Claim]:
    listed = [(code, claim, it) for code, rule in rules().items() for claim in rule["claims"] for it in claim[language]]
    patterns = each_compiled((source for *_, source in listed), language)
    return [_Claim(code, language, it, claim) for (code, claim, _), it in zip(listed, patterns, strict=True)]


def _plain(sentence: str) -> str:
    plain = " ".join(_DECORATION.sub("", unicodedata.normalize("NFKC", sentence)).split())
    return re.sub(r"(?<=[A-Za-z])’(?=[a-z])", "'", plain)
