"""Research as a run: made now or in the background, watched from any process, and replayed."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import date
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from gotgan.base.errors import BadInput, GotganError, NotFound, Problem, Unavailable
from gotgan.base.messages import Catalog, Text
from gotgan.base.telemetry import describe, log, traced
from gotgan.research.branches import Assignment, Sources
from gotgan.research.report.publish import Publisher
from gotgan.research.request import BranchStatus, ResearchRequest, ResearchStatus
from gotgan.research.result import figures_of
from gotgan.research.shelf import Shelf, Shelved
from gotgan.storage.runs.artifacts import Artifact, Artifacts
from gotgan.storage.runs.model import Failure, NewRun, Run, RunStatus
from gotgan.storage.runs.service import OpenRun, Runs

_text = Catalog(__file__)

KIND = "COMPANY_RESEARCH"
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
        *,
        concurrency: int,
        today: Callable[[], date],
    ) -> None:
        self._sources, self._runs, self._artifacts, self._publisher = sources, runs, artifacts, publisher
        self._concurrency, self._today = concurrency, today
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
        return ResearchStatus(
            run_id=run_id,
            status=run.status,
            company=result["company"]["name"] if result else run.input["request"]["company"],
            as_of=run.input["on"],
            branches=(result or run.progress or {}).get("branches", ()),
            summary=(result.get("summary") or {}).get("text"),
            files=result.get("files", ()),
            error=run.error,
        )

    def file(self, run_id: int, name: str) -> Artifact:
        return self._artifacts.get(self._own_run(run_id).run_id, name)

    def save(self, status: ResearchStatus, folder: Path) -> Text:
        """Copies the report's files into a folder, and says so."""
        try:
            for name in status.files:
                folder.mkdir(parents=True, exist_ok=True)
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
        with traced(request.trace_id) as trace_id:
            return NewRun(kind=KIND, input={"request": asked, "on": str(on)}, trace_id=trace_id)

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

        with traced(run.new.trace_id):
            company = self._sources.regulators.find(request.company)
            from gotgan.research.graph import Job, run_graph  # LangGraph takes a second to load

            assignment = Assignment(self._sources, request, company, date.fromisoformat(run.new.input["on"]))
            job = Job(assignment, Shelf(self._artifacts, run.run_id), self._publisher)
            result = run_graph(job, self._concurrency, on_event)
        error = Failure(code="all-branches-failed", message=_text("all_failed"))
        failed = result.status is RunStatus.FAILED
        self._runs.finish(run, result.status, result.document(), error=error if failed else None)
