"""From a reference, a confirmation number, or a customer and a day, to an answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any

from gotgan.admin.answers.model import AnswerList, AnswerSummary, AuditedAnswer, AuditedPayment, Consent, Proposed
from gotgan.admin.customers.directory import Directory
from gotgan.advice.reports.explanation import Branch, explain_figure
from gotgan.advice.reports.rows import Rows
from gotgan.base.clock import start_of
from gotgan.base.errors import BadInput, NotFound
from gotgan.base.figures import Figure
from gotgan.base.messages import Catalog, Language, localize
from gotgan.household.service import Households
from gotgan.prepay import store as confirmations
from gotgan.storage.audit import references, search
from gotgan.storage.audit.links import Subject
from gotgan.storage.audit.search import RecordedReply, RecordedReport
from gotgan.storage.audit.verifier import verify
from gotgan.storage.db import Database
from gotgan.storage.runs.model import Run
from gotgan.storage.runs.service import Runs

_text = Catalog(__file__)

_ASKED_OF_A_RUN = ("workflow", "on", "changes", "company", "as_of", "today")


@dataclass(frozen=True)
class Answers:
    database: Database
    directory: Directory
    households: Households
    runs: Runs

    def find(self, typed: str, language: Language) -> AuditedAnswer:
        """`typed` is a reference or a confirmation number, in any case and spacing."""
        run_id, said = references.run_named(typed), []
        with self.database.read() as connection:
            if reference := references.reply_named(typed):
                said = search.replies_with(connection, reference=reference)
            elif made := confirmations.find(connection, references.confirmation_named(typed) or ""):
                run_id, said = made.run_id, search.replies_with(connection, run_id=made.run_id)
        if said:
            return self._of_reply(said[0])
        if run_id is None:
            raise NotFound(_text("no_answer"))
        return self.of_run(self.runs.get(run_id), language, audited=True)

    def given_to(
        self, customers: Sequence[Subject], on: date | None = None, before: datetime | None = None, limit: int = 50
    ) -> AnswerList:
        """`on` is a day in Korea."""
        if not customers:
            raise BadInput(_text("name_a_customer"))
        names = [name for customer in customers for name in self.directory.names_of(customer)]
        since = start_of(on) if on else None
        ends = [it for it in (before, since and since + timedelta(days=1)) if it]
        with self.database.read() as connection:
            found = search.shown_to(connection, names, since, min(ends, default=None), limit + 1)
        following = found[limit - 1].at if len(found) > limit else None
        return AnswerList(items=[_summary(it) for it in found[:limit]], next_before=following)

    def of_run(self, run: Run, language: Language, *, audited: bool) -> AuditedAnswer:
        """Only what is `audited` draws on the audit records, which hold people's messages."""
        result, subject = localize(run.result or {}, language), run.customer_id or run.input.get("customer_ref")
        chat, sentence = result.get("chat") or {}, result.get("summary") or result.get("reply")
        sentence = sentence if isinstance(sentence, dict) else {}
        with self.database.read() as connection:
            replies = search.replies_with(connection, run_id=run.run_id) if audited else []
        return AuditedAnswer(
            reference=references.of_run(run.run_id),
            at=run.created_at,
            kind=run.kind,
            customer_id=run.customer_id,
            customer_ref=run.input.get("customer_ref"),
            status=run.status.value,
            confirmation_id=result.get("confirmation_id"),
            run_id=run.run_id,
            reading=_stated(run.input, _ASKED_OF_A_RUN) | _stated(chat, ("intent", "answer_kind", "question")),
            shown=chat.get("reply") or sentence.get("text"),
            figures=self._evidence((chat or sentence).get("figures", ()), run.customer_id, run.household_version),
            transactions=run.input.get("transactions", ()),
            compliance_result=result.get("compliance_result"),
            payment=self._payment(run, audited=audited),
            replies=[_summary(it) for it in replies],
            intact=verify(self.database, [subject]).intact if audited and subject else None,
        )

    def _of_reply(self, reply: RecordedReply) -> AuditedAnswer:
        said, summary = reply.content, _summary(reply)
        run = self.runs.get(said["run_id"]) if said.get("run_id") else None
        reading = dict(said.get("reading", {}))
        listed = reading.pop("transactions", ())
        return AuditedAnswer(
            **dict(summary),
            run_id=said.get("run_id"),
            reading=reading,
            shown=said.get("reply"),
            figures=self._evidence(said.get("figures", ()), summary.customer_id, said.get("household_version")),
            transactions=run.input.get("transactions", ()) if run else listed,
            compliance_result=said.get("compliance_result"),
            payment=self._payment(run, audited=True) if run else None,
            intact=verify(self.database, [reply.subject]).intact,
        )

    def _evidence(self, figures: Sequence[Any], customer_id: int | None, version: int | None) -> list[Branch]:
        rows = Rows(self.households.get(customer_id, version).household) if customer_id and version else None
        # A card chat's lines only repeat the transactions, which are given whole.
        computed = (it for it in figures if not it["source"]["ref"].startswith("transactions/") or rows)
        return [explain_figure(Figure.as_shown(figure), rows) for figure in computed]

    def _payment(self, run: Run, *, audited: bool) -> AuditedPayment | None:
        result = run.result or {}
        if "confirmation_id" not in result:
            return None
        with self.database.read() as connection:
            made = confirmations.find(connection, result["confirmation_id"])
            offers = search.replies_with(connection, proposal_id=result["selection"]["proposal_id"]) if audited else []
        last = next((it for it in reversed(offers) if it.at <= run.created_at), None)
        by_button = bool(run.input["confirm"])
        return AuditedPayment(
            confirmation_id=result["confirmation_id"],
            selection=result["selection"],
            proposal=Proposed(reference=last.reference, at=last.at, shown=last.content["reply"]) if last else None,
            consent=Consent(by="button" if by_button else "message", message=run.input["message"], at=run.created_at),
            failed_at=made.failed_at if made else None,
        )


def _summary(found: RecordedReply | RecordedReport) -> AnswerSummary:
    whose: dict[str, Any] = {"customer_id" if isinstance(found.subject, int) else "customer_ref": found.subject}
    if isinstance(found, RecordedReport):
        return AnswerSummary(reference=references.of_run(found.run_id), at=found.at, kind=found.kind, **whose)
    return AnswerSummary(
        reference=found.reference,
        at=found.at,
        kind=found.content["conversation"].partition(":")[0],
        **whose,
        **_stated(found.content, ("status", "request", "confirmation_id")),
    )


def _stated(fields: dict[str, Any], names: Sequence[str]) -> dict[str, Any]:
    return {name: fields[name] for name in names if fields.get(name)}
