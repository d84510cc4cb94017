"""Gotgan as a library. Each method imports its feature, so a calculator does not wait for LangGraph."""

import json
import os
import uuid
from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from gotgan.app.core import App
from gotgan.app.settings import unknown_settings
from gotgan.base.clock import today
from gotgan.base.errors import BadInput, Problem
from gotgan.base.figures import Record
from gotgan.base.messages import Language, localize
from gotgan.base.validation import Day, Input, one_of, parse

if TYPE_CHECKING:
    from gotgan.retirement.changes import Changes
    from gotgan.retirement.planner import Study

Document = dict[str, Any]
_File = str | os.PathLike[str]


class Gotgan:
    """Arguments and results are the JSON documents of the HTTP API. Bad input raises `gotgan.BadInput`."""

    def __init__(self, language: str = "ko", **settings: Any) -> None:
        """Settings are the GOTGAN_* variables in lower case, and override them: `Gotgan(home="data")`."""
        _refuse_unknown(settings)
        self._app, self._language = App(**settings), one_of(Language, language, "language")

    def import_files(
        self, *files: _File, spouse: Sequence[_File] = (), customer_id: int | None = None, password: str | None = None
    ) -> Document:
        """Stores the household in these files, and reports what was read."""
        from gotgan.app.importers import importer
        from gotgan.importers.uploads import read_paths

        own, others = read_paths(files), read_paths(spouse)
        return self._say(importer(self._app).run(own, spouse=others, customer_id=customer_id, password=password).report)

    def add_customer(self, household: Mapping[str, Any]) -> int:
        from gotgan.app.household import households
        from gotgan.household.checks import parse_household

        return households(self._app).create(parse_household(dict(household))).customer_id

    def sources(self, customer_id: int, *, version: int | None = None) -> Document:
        """The files, forms and corrections that the household is made from."""
        from gotgan.app.importers import sources

        return self._say(sources(self._app).listed(customer_id, version))

    def withdraw_source(self, customer_id: int, source_id: int) -> Document:
        """Makes a version as if that source had never been given, and reports on it as an import does."""
        from gotgan.app.importers import sources

        version = sources(self._app).withdraw(customer_id, source_id)
        return self._say(sources(self._app).report(customer_id, version.number))

    def diagnose(self, customer_id: int, *, on: date | None = None) -> Document:
        """A stored run of financial health alone."""
        return self._run("FINANCIAL_HEALTH", customer_id, on)

    def advise(self, customer_id: int, *, on: date | None = None) -> Document:
        """A stored run of financial health and the retirement report, with the action plan as `plan`."""
        from gotgan.app.advice import plan_beside

        run = self._run("FULL_DIAGNOSIS", customer_id, on)
        plan = plan_beside(self._app, run)
        return run | {"plan": plan and self._say(plan)}

    def plan(self, customer_id: int, *, on: date | None = None) -> Document:
        """What to do and by when."""
        from gotgan.app.advice import plans

        return self._say(plans(self._app).plan(customer_id, _day(on)))

    def decide(self, customer_id: int, action_id: str, status: str) -> Document:
        """`accepted`, `done`, `declined`, or `proposed` to take that back. Gives the plan as it then stands."""
        from gotgan.advice.plans.model import Status
        from gotgan.app.advice import plans

        return self._say(plans(self._app).decide(customer_id, action_id, one_of(Status, status, "status")))

    def calendar(self, customer_id: int) -> bytes:
        """The latest plan's dates, as an .ics file."""
        from gotgan.advice.plans.calendar import to_ics
        from gotgan.app.advice import plans

        return to_ics(plans(self._app).latest(customer_id), self._language)

    def calls(self, *, on: date | None = None, after: str | None = None, limit: int = 50) -> Document:
        """A page of the customers to call, the most pressing first."""
        from gotgan.app.advice import calls

        return self._say(calls(self._app).page(_day(on) or today(), after, limit))

    def impact(self, overlay: _File, *, on: date | None = None) -> Document:
        """Who gains and loses by the law in that folder. It stores nothing."""
        from gotgan.app.advice import impact

        return self._say(impact(self._app, Path(overlay), _day(on) or today(), workers=1))

    def chat(self, customer_id: int, message: str, *, session_id: str | None = None) -> Document:
        """One turn. Turns with the same `session_id` follow on from each other."""
        from gotgan.advice.supervisor.model import RunRequest
        from gotgan.app.chat import chat

        turn = {"message": message, "session_id": session_id or uuid.uuid4().hex, "message_id": uuid.uuid4().hex}
        request = {"workflow_type": "RETIREMENT_SIMULATION", "mode": "CHAT", "customer_id": customer_id} | turn
        reply: Document = json.loads(chat(self._app).say(parse(RunRequest, request), language=self._language))
        return reply

    def simulate(self, customer_id: int, **changes: Any) -> Document:
        """A what-if, such as `retirement_age=63`. This and the next three store nothing."""
        study, asked = self._study(customer_id, changes)
        return self._say(study.simulate(asked))

    def solve(self, customer_id: int, question: str, *, confidence: float | None = None, **changes: Any) -> Document:
        """`max_spending`, `earliest_retirement`, `required_saving` or `best_pension_age`."""
        from gotgan.retirement.results import Question

        study, asked = self._study(customer_id, changes)
        return self._say(study.solve(one_of(Question, question, "question"), asked, confidence))

    def solve_event(
        self,
        customer_id: int,
        field: str,
        *,
        event: str | None = None,
        seek: str | None = None,
        confidence: float | None = None,
        **changes: Any,
    ) -> Document:
        """A field of an event, as in `solve_event(1, "amount", events=[{"kind": "gift", "amount": 1, "age": 70}])`."""
        from gotgan.retirement.results import Unknown

        study, asked = self._study(customer_id, changes)
        unknown = parse(Unknown, {"event": event, "field": field, "seek": seek})
        return self._say(study.solve_event(unknown, asked, confidence))

    def best_strategy(
        self, customer_id: int, *, confidence: float | None = None, keep: Sequence[str] = (), **changes: Any
    ) -> Document:
        """`keep` names choices to leave as the plan has them, such as `home` or `pension_start_age`."""
        from gotgan.retirement.results import Lever

        study, asked = self._study(customer_id, changes)
        kept = [one_of(Lever, it, "keep") for it in ([keep] if isinstance(keep, str) else keep)]
        return self._say(study.strategy(asked, confidence, kept))

    def calculate(self, name: str, /, **fields: Any) -> Document:
        from gotgan.app.law import law
        from gotgan.law.calculators import calculate

        return self._say(calculate(law(self._app), name, fields, today()))

    def statements(self, company: str, *, quarters: int = 12, as_of: date | None = None) -> Document:
        from gotgan.app.research import filings

        return self._say(filings(self._app).statements(company, quarters, as_of).document())

    def explain(self, run_id: int, *, figure: str | None = None) -> Document:
        from gotgan.app.advice import explanations

        return self._say(explanations(self._app).explain(run_id, figure))

    def replay(self, run_id: int) -> Document:
        from gotgan.app.advice import replays

        return self._say(replays(self._app).replay(run_id))

    def close(self) -> None:
        self._app.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self, workflow: str, customer_id: int, on: date | None) -> Document:
        from gotgan.advice.supervisor.model import RunRequest
        from gotgan.app.advice import supervisor

        request = parse(RunRequest, {"workflow_type": workflow, "customer_id": customer_id, "on": on})
        return self._say(supervisor(self._app).run(request, self._language))

    def _study(self, customer_id: int, changes: Document) -> "tuple[Study, Changes]":
        from gotgan.app.household import households
        from gotgan.app.retirement import planner
        from gotgan.retirement.changes import Changes

        return planner(self._app).study(households(self._app).get(customer_id).household), parse(Changes, changes)

    def _say(self, result: Record | Document) -> Document:
        document: Document = localize(result.document() if isinstance(result, Record) else result, self._language)
        return document


class _Dated(Input):
    on: Day | None


def _day(on: date | None) -> date | None:
    return parse(_Dated, {"on": on}).on


def _refuse_unknown(settings: Mapping[str, Any]) -> None:
    """A misspelt `database_url` would put the data somewhere else."""
    if remarks := unknown_settings(f"GOTGAN_{name.upper()}" for name in settings):
        raise BadInput(map(Problem, remarks))
