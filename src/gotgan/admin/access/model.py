"""Callers, their credentials, and the ways of being turned away."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Annotated

from pydantic import Field

from gotgan.base.errors import GotganError
from gotgan.base.figures import Record
from gotgan.base.messages import Catalog, Text
from gotgan.base.validation import Input, Key, Whole

_text = Catalog(__file__)

TOKEN_MINUTES, LONGEST_TOKEN_MINUTES = 15, 24 * 60


class Role(StrEnum):
    SERVICE = "service"  # the bank's own backend
    ADVISER = "adviser"
    AUDITOR = "auditor"
    MONITOR = "monitor"  # reads metrics, and nothing about any customer
    ADMIN = "admin"
    CUSTOMER = "customer"  # the holder of a token; never a key's role


class Unauthenticated(GotganError):
    code = "unauthenticated"
    http_status = 401


class Forbidden(GotganError):
    code = "forbidden"
    http_status = 403


class TooMuchAtOnce(GotganError):
    code = "too-much-at-once"
    http_status = 429

    def __init__(self, text: Text | None = None, retry_seconds: int = 5) -> None:
        super().__init__(text or _text("too_much"))
        self.retry_seconds = retry_seconds


class RateLimited(TooMuchAtOnce):
    code = "rate-limited"

    def __init__(self, per_minute: int, retry_seconds: int) -> None:
        super().__init__(_text("rate_limited", limit=f"{per_minute:,}", seconds=retry_seconds), retry_seconds)


@dataclass(frozen=True, slots=True)
class Caller:
    role: Role
    credential_id: str | None = None
    owner: str | None = None  # what a conversation is bound to; the same after a key or token is replaced
    customer_id: int | None = None  # the only customer that a token may see

    @property
    def account(self) -> str | int | None:
        """What its use is counted under. A customer's tokens share one, so that asking for another gains nothing."""
        return self.customer_id or self.credential_id

    def require(self, roles: Collection[Role]) -> None:
        if self.role not in roles:
            raise Forbidden(_text("wrong_role", role=self.role.value))


LOCAL = Caller(Role.ADMIN)  # whoever is at this machine, as long as no key has been made
ANYBODY = Caller(Role.CUSTOMER, customer_id=0)  # on a path that asks for no credential; no customer has this id


class NewKey(Input):
    name: Annotated[str, Field(min_length=1, max_length=100)]
    role: Role
    days: Annotated[Whole, Field(ge=1, le=3660)] | None = None
    per_minute: Annotated[Whole, Field(ge=1, le=1_000_000)] | None = None


class NewToken(Input):
    minutes: Whole = Field(TOKEN_MINUTES, ge=1, le=LONGEST_TOKEN_MINUTES, description="How long it lasts")
    trace_id: Key | None = None


class Credential(Record):
    """A key or a token, without its secret."""

    id: str
    role: Role
    name: str
    per_minute: int
    customer_id: int | None
    created_at: datetime
    expires_at: datetime | None
    revoked_at: datetime | None

    def is_live(self, now: datetime) -> bool:
        return self.revoked_at is None and (self.expires_at is None or now < self.expires_at)

    def describe(self, now: datetime) -> Text:
        until = _text("state.until", moment=f"{self.expires_at:%Y-%m-%d %H:%M}") if self.expires_at else None
        live = until or _text("state.live")
        state = live if self.is_live(now) else _text("state.revoked" if self.revoked_at else "state.expired")
        return _text("credential", id=self.id, role=self.role.value, name=self.name, rate=self.per_minute, state=state)

    @property
    def caller(self) -> Caller:
        return Caller(self.role, self.id, f"{self.role}:{self.name}", self.customer_id)


class Issued(Credential):
    secret: str = Field(description="Shown this once. Send it as `Authorization: Bearer ...`")

    @property
    def notice(self) -> Text:
        return Text.join("\n", [self.describe(self.created_at), _text("shown_once")])
