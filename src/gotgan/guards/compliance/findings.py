"""Turns a broken rule into a finding that cites its articles."""

import re

from gotgan.base.figures import Sentence, Unit
from gotgan.base.messages import Catalog, Language
from gotgan.base.privacy import mask
from gotgan.guards.compliance.results import Finding, FoundBy
from gotgan.guards.compliance.rulebook import breaches, resemblances, rules, sentences
from gotgan.guards.statutes import Library

_text = Catalog(__file__)

UNFAITHFUL = "unfaithful"
_EXCERPT_CHARACTERS = 300
# A draft that departs from what code computed is a distorted explanation, whatever the fault.
_DISTORTION = [("금융소비자 보호에 관한 법률", "제19조", "제3항")]


def finding(library: Library, rule: str, found_by: FoundBy, excerpt: str | None = None) -> Finding:
    cites = rules()[rule]["cites"] if rule in rules() else _DISTORTION
    return Finding(
        rule=rule,
        found_by=found_by,
        message=_text(f"rule.{rule}"),
        excerpt=excerpt and mask(excerpt).text[:_EXCERPT_CHARACTERS],
        citations=tuple(library.cite(*place) for place in cites),
    )


def rule_findings(library: Library, text: str, *, trusted: str = "") -> list[Finding]:
    """One finding for each rule, at its first breach.

    Resemblance is a guess, so it spares the sentences that are also in `trusted`, which code wrote.
    """
    found: dict[str, tuple[FoundBy, str]] = {}
    for rule, sentence in breaches(text):
        found.setdefault(rule, ("rules", sentence))
    if text != trusted:
        for rule, sentence in resemblances(text, set(sentences(trusted))):
            found.setdefault(rule, ("resemblance", sentence))
    return [finding(library, rule, found_by, sentence) for rule, (found_by, sentence) in found.items()]


def own_words(answer: Sentence, language: Language) -> str:
    """What the answer says in its own voice: a name or a quotation is not judged, nor is a figure's size."""
    text = answer.text[language]
    quoted = (figure.text[language] for figure in answer.figures if figure.unit is Unit.WORDS)
    for words in sorted(filter(None, quoted), key=len, reverse=True):
        if len(words) > 1:
            text = text.replace(words, "…")
    # Short runs only, so that an identifier keeps its shape. Sentences then repeat, and the rules remember them.
    return re.sub(r"(?<![\d-])\d{1,3}(?:[,.]\d{1,3})*(?![\d-])", "7", text)
