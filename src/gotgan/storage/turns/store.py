"""What a turn store must do. The rules of taking a turn are in `service`, so that each store stays this small."""

from dataclasses import dataclass
from typing import Protocol

# A number is Gotgan's customer id; a string is the caller's own reference.
Customer = int | str

UNANSWERED = ""  # the revision of a conversation in which no turn has been committed


def customer_key(customer: Customer) -> str:
    return f"id:{customer}" if isinstance(customer, int) else f"ref:{customer}"


def customer_of(key: str) -> Customer:
    kind, _, customer = key.partition(":")
    return int(customer) if kind == "id" else customer


@dataclass(frozen=True, slots=True)
class Reply:
    message_id: str
    fingerprint: str
    body: bytes


@dataclass(frozen=True, slots=True)
class Seen:
    """A conversation at one moment, with the reply to the message that was asked about, if it has one."""

    revision: str = UNANSWERED
    owner: str | None = None
    customer: str | None = None
    held: bool = False
    state: bytes | None = None  # not loaded along with a reply
    reply: Reply | None = None


@dataclass(frozen=True, slots=True)
class Claim:
    conversation: str
    holder: str  # unique to this attempt; it becomes the conversation's revision when the turn commits
    owner: str | None
    customer: str | None


@dataclass(frozen=True, slots=True)
class Transcript:
    conversation: str
    state: bytes | None
    replies: list[Reply]  # oldest first


class TurnStore(Protocol):
    def look(self, conversation: str, message_id: str) -> Seen | None:
        """None if there is no such conversation, or it has been idle too long."""

    def claim(self, claim: Claim, seen: Seen | None) -> bool:
        """Takes the lease, unless another holds it or a turn has been committed since `seen`."""

    def renew(self, claim: Claim) -> None:
        """Extends the lease, if this claim still holds it."""

    def commit(self, claim: Claim, reply: Reply, state: bytes | None) -> bool:
        """Stores the reply and the state together and frees the lease; only for its holder. None keeps the state."""

    def release(self, claim: Claim) -> None:
        """Frees the lease and stores nothing."""

    def sweep(self) -> int:
        """Deletes idle conversations, and counts them."""

    def transcripts(self, customer: str) -> list[Transcript]:
        """Here and in `erase`, a conversation that names nobody goes by its own id, as its audit chain does."""

    def erase(self, customer: str) -> None: ...
