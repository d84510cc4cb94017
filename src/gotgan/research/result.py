"""What a research run stores."""

from collections.abc import Mapping
from typing import Any

from gotgan.base.figures import Figure, Record, Sentence, Source
from gotgan.guards.compliance import ComplianceResult
from gotgan.research.analysis.section import Finding, Section
from gotgan.research.request import BranchStatus
from gotgan.research.shelf import Shelved
from gotgan.research.sources.model import Company
from gotgan.storage.runs.model import RunStatus


class ResearchResult(Record):
    company: Company
    branches: tuple[BranchStatus, ...]
    summary: Sentence | None
    findings: tuple[Finding, ...]
    figures: dict[str, list[Figure]]  # by branch
    asked_for: tuple[dict[str, Any], ...]  # the operations that a model called
    evidence_refs: tuple[Source, ...]
    shelved: dict[str, Shelved]
    files: tuple[str, ...]
    compliance_result: ComplianceResult | None
    model_calls: int

    @property
    def status(self) -> RunStatus:
        if not self.shelved:
            return RunStatus.FAILED
        return RunStatus.PARTIAL if len(self.shelved) < len(self.branches) else RunStatus.COMPLETED


def figures_of(sections: Mapping[str, Section]) -> dict[str, list[Figure]]:
    return {key: list(section.figures()) for key, section in sections.items()}
