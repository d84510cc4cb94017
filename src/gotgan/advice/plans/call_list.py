"""Whom to call. It reads stored plans alone, and so never loads the engine."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from gotgan.advice.plans import store, wording
from gotgan.advice.plans.calls import causes
from gotgan.advice.plans.model import Basis, Draft
from gotgan.advice.plans.results import Call, CallList, Reason
from gotgan.base.errors import BadInput, Problem
from gotgan.base.messages import Catalog, Language, Text
from gotgan.base.rendering.spreadsheet import to_csv
from gotgan.retirement.results import Outlook
from gotgan.storage.db import Database
from gotgan.storage.runs import store as runs

_text = Catalog(__file__)

PAGE, LONGEST_PAGE = 50, 500
_COLUMNS = ("rank", "customer_id", "external_id", "label", "code", "reason", "due", "won", "won_kind", "planned_on")


class Glance(NamedTuple):
    household_version: int | None
    outlook: Outlook
    next_action: Reason | None  # the first to fall due or, if none has a date, the most pressing


@dataclass(frozen=True, slots=True)
class Calls:
    database: Database

    def page(self, on: date, after: str | None = None, limit: int = PAGE) -> CallList:
        if after is not None and not re.fullmatch(r"[0-9]{1,18}-[0-9]{1,18}", after):
            raise BadInput(Problem(_text("bad_cursor"), Text.verbatim("after")))
        if not 1 <= limit <= LONGEST_PAGE:
            raise BadInput(Problem(_text("bad_limit", most=LONGEST_PAGE), Text.verbatim("limit")))
        at_stake, _, customer_id = (after or "").partition("-")
        with self.database.read() as connection:
            rows = store.to_call(connection, on, (-int(at_stake), int(customer_id)) if after else None, limit + 1)
            made = [(row, runs.read(connection, row.run_id)) for row in rows[:limit]]
        items = []
        for row, run in made:
            if run:  # or the customer has just been erased
                draft = Draft.model_validate(run.result)
                found = sorted(
                    (it for it in causes(draft) if it.first_day <= on <= it.last_day), key=lambda it: -it.at_stake
                )
                items.append(
                    Call(
                        **row._asdict(),
                        planned_on=Basis.model_validate(run.input).on,
                        at_stake=-row.place,
                        reasons=tuple(wording.reason(it.step, draft) for it in found),
                    )
                )
        last = rows[limit - 1] if len(rows) > limit else None
        return CallList(on=on, items=items, next_after=f"{-last.place}-{last.customer_id}" if last else None)

    def glance(self, customer_id: int, until: date) -> Glance | None:
        """At the plan of the latest date up to `until`, if there is one."""
        with self.database.read() as connection:
            found = store.latest(connection, customer_id, until)
            run = runs.read(connection, found.run_id) if found else None
        if not (found and run):
            return None
        draft = Draft.model_validate(run.result)
        first = min(draft.steps, key=lambda it: it.due or date.max, default=None)
        next_action = wording.reason(first, draft) if first else None
        return Glance(run.household_version, wording.outlook_of(draft), next_action)

    def everyone(self, on: date) -> Iterator[Call]:
        page = self.page(on, None, LONGEST_PAGE)
        yield from page.items
        while page.next_after:
            page = self.page(on, page.next_after, LONGEST_PAGE)
            yield from page.items

    def csv(self, on: date, language: Language) -> bytes:
        """A row for each reason."""
        rows = (
            (
                *(rank, call.customer_id, call.external_id, call.label),
                *(it.code, it.title[language], it.due, it.won, it.won_kind.value, call.planned_on),
            )
            for rank, call in enumerate(self.everyone(on), 1)
            for it in call.reasons
        )
        return to_csv([_COLUMNS, *rows])
