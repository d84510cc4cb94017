"""Who gains and loses by a change in the law: each household under both, on the same draws. It stores nothing."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Self

from gotgan.advice.batch import store
from gotgan.advice.batch.model import Shard
from gotgan.advice.plans.results import Effect, Impact
from gotgan.base.errors import BadInput
from gotgan.base.validation import parse
from gotgan.household.model import Household
from gotgan.household.store import read_documents
from gotgan.law import Law
from gotgan.law.overlay import overlaid
from gotgan.retirement.answers.search import most_spending
from gotgan.retirement.narration.events import bequest
from gotgan.retirement.planner import Planner
from gotgan.storage.db import Database


@dataclass(frozen=True, slots=True)
class Reform:
    database: Database
    in_use: Planner
    changed: Planner

    @classmethod
    def of(cls, overlay: Path, database: Database, in_use: Planner, spare_folder: Path) -> Self:
        return cls(database, in_use, Planner(Law(overlaid(in_use.law.parameters, overlay)), spare_folder))

    def effects(self, shard: Shard) -> list[Effect | None]:
        """None for a customer who cannot be planned."""
        with self.database.read() as connection:
            customers = store.versions(connection, shard.first_id, shard.last_id)
            documents = read_documents(connection, customers) if customers else {}
        on = date.fromisoformat(shard.on)
        return [self._effect(customer_id, document, on) for (customer_id, _), document in documents.items()]

    def _effect(self, customer_id: int, document: object, on: date) -> Effect | None:
        try:
            household = parse(Household, document)
            (spending, left), (after, left_after) = (_worth(it, household, on) for it in (self.in_use, self.changed))
        except BadInput:
            return None
        return Effect(
            customer_id=customer_id, won=after - spending, monthly_spending=spending, bequest_won=left_after - left
        )


def _worth(planner: Planner, household: Household, on: date) -> tuple[int, int]:
    study = planner.study(household, max(on, household.as_of))
    return most_spending(study.project(), study.confidence).value or 0, bequest(study.project())


def summed_up(on: date, shards: Iterable[list[Effect | None]]) -> Impact:
    effects = [effect for shard in shards for effect in shard]
    affected = [it for it in effects if it and (it.won or it.bequest_won)]
    return Impact(
        on=on,
        customers=len(effects),
        affected=len(affected),
        gain=sum(it.won > 0 for it in affected),
        lose=sum(it.won < 0 for it in affected),
        not_planned=effects.count(None),
        items=sorted(affected, key=lambda it: (-abs(it.won), -abs(it.bequest_won), it.customer_id)),
    )
