"""Every set of parameters that a run has used, kept by version so that it can be replayed after they change."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import sqlalchemy as sa

from gotgan.base.errors import NotFound
from gotgan.base.messages import Catalog
from gotgan.storage.db import Database
from gotgan.storage.runs.tables import parameter_sets

_text = Catalog(__file__)


class ParameterArchive:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._kept: set[str] = set()

    def keep(self, version: str, document: Callable[[], Any]) -> None:
        if version not in self._kept:
            if self._find(version) is None:
                with suppress(sa.exc.IntegrityError), self._database.write() as connection:  # a rival kept it first
                    connection.execute(parameter_sets.insert(), {"version": version, "document": document()})
            self._kept.add(version)

    def get(self, version: str) -> Any:
        if (document := self._find(version)) is None:
            raise NotFound(_text("no_parameters", version=version))
        return document

    def _find(self, version: str) -> Any:
        with self._database.read() as connection:
            return connection.scalar(sa.select(parameter_sets.c.document).where(parameter_sets.c.version == version))
