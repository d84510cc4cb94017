"""How a rule is declared and applied. A rule fires, passes (None), or says what it needs to know."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from gotgan.base.figures import Figure, Record, Sentence, Source
from gotgan.base.messages import Text
from gotgan.health.measure import Measure, say
from gotgan.health.metrics import Drawdown, Metrics
from gotgan.storage.evidence.finding import Area, Finding, Severity

Need = Literal[
    "balances", "accounts", "loans", "loan_rates", "loan_payments", "maturities", "cashflow", "income",
    "two_months", "medical", "covers", "premiums", "birth_date", "pension", "no_peers", "sorting",
]  # fmt: skip
_FROM_MONTHS = ("cashflow", "income", "two_months", "medical")


class NotAssessed(Record):
    """A rule that neither fired nor passed."""

    rule_code: str
    title: Text
    missing: Need
    supply: Text = Field(description="What to supply so that it can be assessed")


@dataclass(frozen=True, slots=True)
class Fired:
    """`words` fill the rule's `problem` and `remedy` messages; `wording` picks a variant of them.

    A variant ending in `_drawdown` comes first for a retiree with ample savings, and may use the fields of `Drawdown`.
    """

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
    when_drawing_down: Severity


RULES: list[Rule] = []


def rule(
    code: str, severity: Severity, area: Area, when_drawing_down: Severity | None = None
) -> Callable[[Test], Test]:
    def declare(test: Test) -> Test:
        RULES.append(Rule(code, severity, area, test, when_drawing_down or severity))
        return test

    return declare


def apply(rules: Iterable[Rule], metrics: Metrics, limits: Limits) -> Iterator[Finding | NotAssessed]:
    for it in rules:
        outcome = it.test(metrics, limits)
        if metrics.extremes and not isinstance(outcome, str) and _turns_on_sorting(it, bool(outcome), metrics, limits):
            outcome = "sorting"
        if isinstance(outcome, str):
            title = say.text(f"{it.code}.title")
            supply = (outcome in _FROM_MONTHS and metrics.why_no_flows) or say.text(f"supply.{outcome}")
            yield NotAssessed(rule_code=it.code, title=title, missing=outcome, supply=supply)
        elif outcome:
            yield _finding(it, outcome, metrics.drawdown)


def _turns_on_sorting(tested: Rule, fired: bool, metrics: Metrics, limits: Limits) -> bool:
    others = (tested.test(it, limits) for it in metrics.extremes)
    return any(bool(it) != fired for it in others if not isinstance(it, str))


def _finding(broken: Rule, fired: Fired, drawdown: Drawdown | None) -> Finding:
    words = {**fired.words, **(drawdown._asdict() if drawdown else {})}
    wordings = ("drawdown", fired.wording) if drawdown else (fired.wording,)

    def sentence(part: str) -> Sentence:
        plain = f"{broken.code}.{part}"
        key = next((key for wording in wordings if (key := f"{plain}_{wording}") in say.text), plain)
        used = {name: word for name, word in words.items() if f"{{{name}}}" in say.text(key).en}
        return say(key, **{name: word.figure if isinstance(word, Measure) else word for name, word in used.items()})

    rows = dict.fromkeys(row for source in fired.evidence for row in source.rows())
    return Finding(
        rule_code=broken.code,
        severity=broken.when_drawing_down if drawdown else broken.severity,
        area=broken.area,
        title=sentence("title").text,
        problem=sentence("problem"),
        remedy=sentence("remedy"),
        evidence=tuple(Source.row(*row) for row in rows),
    )
