"""The list of customers, and what they are called."""

import unicodedata
from datetime import date, datetime
from typing import Annotated

import sqlalchemy as sa
from pydantic import Field, field_validator

from gotgan.base.errors import BadInput, NotFound
from gotgan.base.figures import Record
from gotgan.base.messages import Catalog, Text
from gotgan.base.privacy.storing import without_identifiers
from gotgan.base.validation import Input, Key
from gotgan.household.tables import customers, versions
from gotgan.storage.audit.links import Subject
from gotgan.storage.db import Database

wording = Catalog(__file__)

_c = customers.c
_LISTED = sa.select(
    _c.id.label("customer_id"), *_c["label", "external_id", "version", "synthetic", "created_at"], versions.c.as_of
).join(versions, sa.and_(versions.c.customer_id == _c.id, versions.c.version == _c.version))


def _tidy(words: str) -> str:
    """Hangul pasted from a Mac's file name is decomposed, and would match nothing that is typed."""
    return " ".join(unicodedata.normalize("NFC", words).split())


def identity(customer_id: int | None, external_id: str | None) -> Subject:
    given = [name for name in (customer_id, external_id) if name is not None]
    if len(given) != 1:
        raise BadInput(wording("one_identity"))
    return given[0]


class Label(Input):
    label: Annotated[str, Field(max_length=100)] | None = Field(description="Null removes it")
    trace_id: Key | None = None

    @field_validator("label", mode="before")
    @classmethod
    def _tidied(cls, label: object) -> object:
        """Before it is measured, since tidying changes the length either way."""
        return _tidy(label) if isinstance(label, str) else label


class Customer(Record):
    customer_id: int
    label: str | None
    external_id: str | None
    version: int = Field(description="The latest household version")
    as_of: date
    synthetic: bool
    created_at: datetime

    @property
    def line(self) -> Text:
        given = [Text.verbatim(name) for name in (self.label, self.external_id and f"[{self.external_id}]") if name]
        names = Text.join("  ", given + [wording("synthetic")] * self.synthetic)
        return wording("line", customer_id=self.customer_id, version=self.version, as_of=str(self.as_of), names=names)


class CustomerPage(Record):
    items: list[Customer] = Field(description="Newest first")
    next_before: int | None = Field(description="Pass as `before` for the next page; null on the last")

    @property
    def lines(self) -> list[Text]:
        more = [wording("more", before=self.next_before)] if self.next_before else []
        return [it.line for it in self.items] + more or [wording("none")]


class Directory:
    def __init__(self, database: Database) -> None:
        self._database = database

    def page(self, search: str | None = None, before: int | None = None, limit: int = 50) -> CustomerPage:
        """`search` is a customer's id, or any part of a label or an external id."""
        query = _LISTED.order_by(_c.id.desc()).limit(limit + 1)
        if before is not None:
            query = query.where(_c.id < before)
        if words := _tidy(search or ""):
            is_id = [_c.id == int(words)] if words.isdecimal() and len(words) < 19 else []
            named = (name.icontains(words, autoescape=True) for name in (_c.label, _c.external_id))
            query = query.where(sa.or_(*is_id, *named))
        with self._database.read() as connection:
            found = [Customer.model_validate(row) for row in connection.execute(query).mappings()]
        following = found[limit - 1].customer_id if len(found) > limit else None
        return CustomerPage(items=found[:limit], next_before=following)

    def get(self, customer_id: int) -> Customer:
        with self._database.read() as connection:
            possible = 0 < customer_id < 2**63
            row = connection.execute(_LISTED.where(_c.id == customer_id)).mappings().first() if possible else None
        if row is None:
            raise NotFound(wording("no_customer", customer_id=customer_id))
        return Customer.model_validate(row)

    def names_of(self, who: Subject) -> list[Subject]:
        """A customer's id and external id, each of which some stores use. The card chat may know only the second."""
        if isinstance(who, int):
            external_id = self.get(who).external_id
            return [who] if external_id is None else [who, external_id]
        with self._database.read() as connection:
            return [*connection.scalars(sa.select(_c.id).where(_c.external_id == who)), who]

    def set_label(self, customer_id: int, label: str | None) -> Customer:
        """A label is there to name a person, so only identifying numbers and addresses are masked."""
        customer, label = self.get(customer_id), label and without_identifiers(label)[:200]
        with self._database.write() as connection:
            connection.execute(customers.update().where(_c.id == customer_id), {"label": label or None})
        return customer.model_copy(update={"label": label or None})
