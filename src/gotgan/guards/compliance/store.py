"""Keeps drafts. Each is committed before it is checked, so that even one which crashes the check is on record."""

from typing import Any

import sqlalchemy as sa

from gotgan.guards.compliance.results import Draft
from gotgan.guards.compliance.tables import drafts
from gotgan.storage.db import Database, utc_now


class DraftLog:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, run_id: int | None, customer_id: int | None, attempt: int, text: str) -> int:
        row = {"run_id": run_id, "customer_id": customer_id, "attempt": attempt, "text": text, "written_at": utc_now()}
        with self._database.write() as connection:
            return connection.execute(drafts.insert(), row).lastrowid

    def judge(self, draft_id: int, draft: Draft) -> None:
        judgement = draft.model_dump(mode="json", include={"rules", "findings", "failure"})
        with self._database.write() as connection:
            connection.execute(
                drafts.update().where(drafts.c.id == draft_id), {"verdict": draft.verdict, "judgement": judgement}
            )

    def of_run(self, run_id: int) -> list[Draft]:
        with self._database.read() as connection:
            return [_draft(row) for row in _rows(connection, drafts.c.run_id == run_id)]


def export(connection: sa.Connection, customer_id: int) -> list[dict[str, Any]]:
    return [
        {"run_id": row.run_id, "written_at": row.written_at.isoformat(), **_draft(row).document()}
        for row in _rows(connection, drafts.c.customer_id == customer_id)
    ]


def _rows(connection: sa.Connection, condition: sa.ColumnElement[bool]) -> sa.CursorResult[Any]:
    return connection.execute(drafts.select().where(condition).order_by(drafts.c.id))


def _draft(row: sa.Row[Any]) -> Draft:
    return Draft(attempt=row.attempt, text=row.text, verdict=row.verdict, **(row.judgement or {}))
