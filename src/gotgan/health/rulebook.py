"""How a rule is declared and applied. A rule fires, passes (None), or says what it needs to know."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from gotgan.evidence.finding import Area, Finding, Severity
from gotgan.figures import Figure, Record, Sentence, Source
from gotgan.health.measure import Measure, say
from gotgan.health.metrics import Metrics
from gotgan.messages import Text

Need = Literal[
    "balances", "accounts", "loans", "loan_rates", "loan_payments", "maturities", "cashflow", "income",
    "two_months", "medical", "covers", "premiums", "birth_date", "pension", "no_peers",
]  # fmt: skip


class NotAssessed(Record):
    """A rule that neither fired nor passed."""

    rule_code: str
    title: Text
    missing: Need
    supply: Text = Field(description="What to supply so that it can be assessed")


@dataclass(frozen=True, slots=True)
class Fired:
    """`words` fill the rule's `problem` and `remedy` messages; `wording` picks a variant of them."""

    evidence: Iterable[Source]
    words: Mapping[str, Measure | Figure | Sentence | Text]
    wording: str = ""


Outcome = Fired | Need | None
Limits = dict[str, Measure]
Test = Callable[[Metrics, Limits], Outcome]


@dataclass(frozen=True, slots=True)
class Rule:
    code: str
    severity: Severity
    area: Area
    test: Test


RULES: list[Rule] = []


def rule(code: str, severity: Severity, area: Area) -> Callable[[Test], Test]:
    def declare(test: Test) -> Test:
        RULES.append(Rule(code, severity, area, test))
        return test

    return declare


def apply(rules: Iterable[Rule], metrics: Metrics, limits: Limits) -> Iterator[Finding | NotAssessed]:
    for it in rules:
        outcome, title = it.test(metrics, limits), say.text(f"{it.code}.title")
        if isinstance(outcome, str):
            yield NotAssessed(rule_code=it.code, title=title, missing=outcome, supply=say.text(f"supply.{outcome}"))
        elif outcome:
            rows = dict.fromkeys(row for source in outcome.evidence for row in source.rows())
            yield Finding(
                rule_code=it.code,
                severity=it.severity,
                area=it.area,
                title=title,
                problem=_sentence(f"{it.code}.problem", outcome),
                remedy=_sentence(f"{it.code}.remedy", outcome),
                evidence=tuple(Source.row(*row) for row in rows),
            )


def _sentence(key: str, fired: Fired) -> Sentence:
    key = variant if (variant := f"{key}_{fired.wording}") in say.text else key
    template = say.text(key).en
    used = {name: word for name, word in fired.words.items() if f"{{{name}}}" in template}
    return say(key, **{name: word.figure if isinstance(word, Measure) else word for name, word in used.items()})
