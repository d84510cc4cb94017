"""Research as a run: made now or in the background, watched from any process, and replayed."""

import io
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import date
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from pydantic_core import to_jsonable_python

from gotgan.base.errors import BadInput, GotganError, NotFound, Problem, Unavailable
from gotgan.base.messages import Catalog, Text
from gotgan.base.telemetry import describe, log, traced
from gotgan.research.branches import Assignment, Sources
from gotgan.research.positions import Customers
from gotgan.research.report.publish import Publisher
from gotgan.research.request import BranchStatus, ResearchRequest, ResearchStatus
from gotgan.research.result import figures_of
from gotgan.research.shelf import Shelf, Shelved
from gotgan.research.sources.remote import sharing_failures
from gotgan.storage.audit import references
from gotgan.storage.runs.artifacts import Artifact, Artifacts
from gotgan.storage.runs.model import Failure, NewRun, Run, RunStatus
from gotgan.storage.runs.service import OpenRun, Runs

_text = Catalog(__file__)

KIND = "COMPANY_RESEARCH"
BUNDLE = "report.zip"  # the Markdown with its charts, packed when asked for
REPORTS_AT_ONCE, MOST_WAITING = 3, 20


class Busy(Unavailable):
    code = "busy"
    http_status = 429


class Research:
    def __init__(
        self,
        sources: Sources,
        runs: Runs,
        artifacts: Artifacts,
        publisher: Publisher,
        customers: Customers,
        *,
        concurrency: int,
        today: Callable[[], date],
    ) -> None:
        self._sources, self._runs, self._artifacts, self._publisher = sources, runs, artifacts, publisher
        self._customers, self._concurrency, self._today = customers, concurrency, today
        self._background = ThreadPoolExecutor(REPORTS_AT_ONCE, "research")
        self._places = threading.BoundedSemaphore(MOST_WAITING)

    def run(self, request: ResearchRequest, watch: Callable[[BranchStatus], None] | None = None) -> ResearchStatus:
        """Raises if the company cannot be identified. Any later failure belongs to a branch."""
        with self._runs.start(self._new(request)) as run:
            self._make(run, request, watch)
        return self.status(run.run_id)

    def start(self, request: ResearchRequest) -> int:
        """Returns once the run is committed as RUNNING."""
        if not self._places.acquire(blocking=False):
            raise Busy(_text("busy", most=MOST_WAITING))
        with ExitStack() as held:
            held.callback(self._places.release)
            run = held.enter_context(self._runs.start(self._new(request)))
            self._background.submit(self._make_in_background, held.pop_all(), run, request)
        return run.run_id

    def status(self, run_id: int) -> ResearchStatus:
        run = self._own_run(run_id)
        result = run.result or {}
        branches = [BranchStatus.model_validate(it) for it in (result or run.progress or {}).get("branches", ())]
        if run.status is not RunStatus.RUNNING:  # its process may have died with branches at work
            stopped = {"state": "failed", "cause": _text("interrupted")}
            branches = [it.model_copy(update=stopped) if it.state in ("waiting", "running") else it for it in branches]
        files = result.get("files", ())
        return ResearchStatus(
            run_id=run_id,
            reference=references.of_run(run_id),
            status=run.status,
            company=result["company"]["name"] if result else run.input["request"]["company"],
            as_of=run.input["on"],
            branches=tuple(branches),
            summary=(result.get("summary") or {}).get("text"),
            findings=result.get("findings", ()),
            files=(*files, BUNDLE) if files else (),
            error=run.error,
        )

    def file(self, run_id: int, name: str) -> Artifact:
        files = (self._own_run(run_id).result or {}).get("files", ())
        if name != BUNDLE or not files:
            return self._artifacts.get(run_id, name)
        with ZipFile(packed := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
            for member in (it for it in files if it.endswith((".md", ".svg"))):
                archive.writestr(member, self._artifacts.get(run_id, member).content)
        return Artifact(BUNDLE, "application/zip", packed.getvalue())

    def save(self, status: ResearchStatus, folder: Path) -> Text:
        """Copies the report's files into a folder, and says so."""
        try:
            for name in (it for it in status.files if it != BUNDLE):
                folder.mkdir(parents=True, exist_ok=True)
                (folder / name).touch(mode=0o600)  # it may show a customer's holdings
                (folder / name).write_bytes(self._artifacts.get(status.run_id, name).content)
        except OSError as error:
            raise BadInput(Problem(_text("unwritable", reason=str(error.strerror)), file=str(folder))) from None
        return _text("saved", run_id=status.run_id, status=status.status)

    def recompute(self, run: Run) -> dict[str, Any]:
        """Every figure again, from the data that the run stored. No source is asked."""
        shelf, shelved = Shelf(self._artifacts, run.run_id), (run.result or {})["shelved"]
        sections = {key: shelf.material(key, Shelved(**names)).analyse() for key, names in shelved.items()}
        return {"figures": to_jsonable_python(figures_of(sections))}

    def close(self) -> None:
        self._background.shutdown()

    def _own_run(self, run_id: int) -> Run:
        run = self._runs.get(run_id)
        if run.kind != KIND:
            raise NotFound(_text("not_research", run_id=run_id))
        return run

    def _new(self, request: ResearchRequest) -> NewRun:
        on = min(request.as_of or date.max, self._today())
        asked = request.model_dump(mode="json", exclude={"prices", "index_prices"})  # the branches store those
        version = self._customers.version(request.customer_id, None).number if request.customer_id else None
        with traced(request.trace_id) as trace_id:
            return NewRun(KIND, {"request": asked, "on": str(on)}, trace_id, request.customer_id, version)

    def _make_in_background(self, held: ExitStack, run: OpenRun, request: ResearchRequest) -> None:
        try:
            with held:
                self._make(run, request, None)
        except Exception as error:  # already stored as the run's cause
            report = log.info if isinstance(error, GotganError) else log.error
            report("research_failed", run_id=run.run_id, **describe(error))

    def _make(self, run: OpenRun, request: ResearchRequest, watch: Callable[[BranchStatus], None] | None) -> None:
        progress: dict[str, BranchStatus] = {}

        def on_event(status: BranchStatus) -> None:
            progress[status.key] = status
            self._runs.report_progress(run.run_id, {"branches": [it.document() for it in progress.values()]})
            if watch:
                watch(status)

        with traced(run.new.trace_id), sharing_failures():
            company = self._sources.regulators.identify(request.company)
            from gotgan.research.graph import Job, run_graph  # LangGraph takes a second to load

            customer, on = request.customer_id, date.fromisoformat(run.new.input["on"])
            household = self._customers.version(customer, run.new.household_version).household if customer else None
            assignment = Assignment(self._sources, request, company, on, self._customers, household)
            job = Job(assignment, Shelf(self._artifacts, run.run_id), self._publisher)
            result = run_graph(job, self._concurrency, on_event)
        error = Failure(code="all-branches-failed", message=_text("all_failed"))
        failed = result.status is RunStatus.FAILED
        self._runs.finish(run, result.status, result.document(), error=error if failed else None)
