"""What a rule says when it fires. Health and retirement rules both return these."""

from enum import StrEnum

from pydantic import Field

from gotgan.base.figures import Record, Sentence, Source
from gotgan.base.messages import Text


class Severity(StrEnum):
    DANGER = "DANGER"
    WARN = "WARN"
    INFO = "INFO"


class Area(StrEnum):
    ASSET = "asset"
    CASHFLOW = "cashflow"
    DEBT = "debt"
    LIQUIDITY = "liquidity"
    INSURANCE = "insurance"
    RETIREMENT = "retirement"


class Finding(Record):
    rule_code: str
    severity: Severity
    area: Area
    title: Text
    problem: Sentence = Field(description="What is wrong, and by how much")
    remedy: Sentence = Field(description="What would clear it")
    evidence: tuple[Source, ...] = Field(description="The household rows that fired the rule, the most telling first")


def by_severity(findings: list[Finding] | tuple[Finding, ...]) -> list[Finding]:
    return sorted(findings, key=lambda finding: list(Severity).index(finding.severity))
