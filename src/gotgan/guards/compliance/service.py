"""The one call between an answer and its reader."""

from gotgan.base.figures import Sentence
from gotgan.base.messages import Catalog, Language, Text
from gotgan.base.telemetry import describe, log
from gotgan.guards.compliance.findings import own_words, rule_findings
from gotgan.guards.compliance.results import Attempt, Checked, ComplianceResult, Draft, Released, Verdict, WrittenBy
from gotgan.guards.compliance.rulebook import breaches
from gotgan.guards.compliance.store import DraftLog
from gotgan.guards.compliance.wording import Rewording
from gotgan.guards.llm import Brief
from gotgan.guards.statutes import Library
from gotgan.storage.db import Database

_text = Catalog(__file__)


class Compliance:
    def __init__(self, database: Database, library: Library) -> None:
        self._library, self._log = library, DraftLog(database)

    def check(self, text: str) -> Checked:
        """The rules alone, on any text."""
        findings = tuple(rule_findings(self._library, text))
        return Checked(verdict=Verdict.NOT_PASS if findings else Verdict.PASS, findings=findings)

    def release(self, answer: Sentence, rewording: Rewording | None = None) -> Released:
        """What to show for code's `answer`: the model's wording if one passes, and otherwise the answer itself.

        With a rewording this calls the model and commits each draft, so it must not run inside a transaction.
        """
        own = (own_words(answer, language) for language in Language)
        findings = [found for words in own for found in rule_findings(self._library, words, trusted=words)]
        if findings:
            log.error("own_answer_blocked", rules=[it.rule for it in findings])
            result = ComplianceResult(verdict=Verdict.BLOCKED, findings=tuple(findings))
            return Released(_with_notice(_lawful_lines(answer), _text("withheld")), result)
        if rewording is None:
            return Released(answer, ComplianceResult(verdict=Verdict.PASS))
        try:
            return self._reworded(answer, rewording)
        except Exception as error:  # whatever went wrong costs the wording, never the answer
            log.error("wording_failed", **describe(error))
            result = ComplianceResult(verdict=Verdict.BLOCKED, model_failure="wording-failed")
            return Released(_with_notice(answer, _text("model_unavailable")), result)

    def drafts(self, run_id: int) -> list[Draft]:
        return self._log.of_run(run_id)

    def _reworded(self, answer: Sentence, request: Rewording) -> Released:
        from gotgan.guards.compliance.graph import Case, reword  # LangGraph is slow to import, and only drafts need it

        brief = Brief(answer, request.language, request.fixed)
        worded, drafts, failure = reword(Case(brief, request, self._library, self._log))
        attempts = tuple(Attempt.model_validate(draft.model_dump()) for draft in drafts)
        if worded:
            result = ComplianceResult(
                verdict=Verdict.PASS, written_by=WrittenBy.MODEL, worded_in=request.language, drafts=attempts
            )
            return Released(_with_notice(worded, _text("ai_label"), only=request.language), result)
        # A refused draft's words stay in the log, for an auditor: the result travels to the customer.
        findings = tuple(it.model_copy(update={"excerpt": None}) for draft in drafts[-1:] for it in draft.findings)
        verdict = Verdict.BLOCKED if drafts else Verdict.PASS
        result = ComplianceResult(verdict=verdict, model_failure=failure, findings=findings, drafts=attempts)
        return Released(_with_notice(answer, _text("model_unavailable" if failure else "drafts_refused")), result)


def _with_notice(sentence: Sentence, notice: Text, only: Language | None = None) -> Sentence:
    ko, en = (
        f"{sentence.text[it]}\n\n{notice[it]}".strip() if only in (None, it) else sentence.text[it] for it in Language
    )
    return Sentence(text=Text(ko, en), figures=sentence.figures)


def _lawful_lines(answer: Sentence) -> Sentence:
    """The answer without each line that breaks a rule, alone or after the lines before it."""

    def lawful(text: str) -> bool:
        return not breaches(own_words(Sentence(text=Text.verbatim(text), figures=answer.figures), language))

    kept = {}
    for language in Language:
        kept[language] = ""
        for line in answer.text[language].splitlines(keepends=True):
            kept[language] += line if lawful(kept[language] + line) else ""
    return Sentence(text=Text(kept[Language.KO].strip(), kept[Language.EN].strip()), figures=answer.figures)
