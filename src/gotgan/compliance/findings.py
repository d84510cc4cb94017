"""Turns a broken rule into a finding that cites its articles."""

import re
from collections.abc import Iterator
from typing import Literal

from gotgan.compliance.results import Finding
from gotgan.compliance.rulebook import breaches, rules
from gotgan.figures import Sentence, Unit
from gotgan.messages import Catalog, Language
from gotgan.privacy import mask
from gotgan.statutes import Library

_text = Catalog(__file__)

UNFAITHFUL = "unfaithful"
_EXCERPT_CHARACTERS = 300
# A draft that departs from what code computed is a distorted explanation, whatever the fault.
_DISTORTION = [("금융소비자 보호에 관한 법률", "제19조", "제3항")]


def finding(
    library: Library, rule: str, found_by: Literal["rules", "draft_guard", "review"], excerpt: str | None = None
) -> Finding:
    cites = rules()[rule]["cites"] if rule in rules() else _DISTORTION
    return Finding(
        rule=rule,
        found_by=found_by,
        message=_text(f"rule.{rule}"),
        excerpt=excerpt and mask(excerpt).text[:_EXCERPT_CHARACTERS],
        citations=tuple(library.cite(*place) for place in cites),
    )


def rule_findings(library: Library, text: str) -> Iterator[Finding]:
    """One finding for each rule, at its first breach."""
    seen = set()
    for rule, sentence in breaches(text):
        if rule not in seen:
            seen.add(rule)
            yield finding(library, rule, "rules", sentence)


def own_words(answer: Sentence, language: Language) -> str:
    """What the answer says in its own voice. A name or a quotation is not judged, and no rule turns on a figure's size."""
    text = answer.text[language]
    quoted = (figure.text[language] for figure in answer.figures if figure.unit is Unit.WORDS)
    for words in sorted(filter(None, quoted), key=len, reverse=True):
        if len(words) > 1:
            text = text.replace(words, "…")
    # Short runs only, so that an identifier keeps its shape. Sentences then repeat, and the rules remember them.
    return re.sub(r"(?<![\d-])\d{1,3}(?:[,.]\d{1,3})*(?![\d-])", "7", text)
