"""What an auditor finds a reply by, and payments that the caller reports as failed."""

import hashlib
import json

import sqlalchemy as sa
from alembic import op

from gotgan.storage.db.schema import Instant, RowId

revision = "0011"
down_revision = "0010"

_AT_ONCE = 1_000


def upgrade() -> None:
    op.add_column("prepay_confirmations", sa.Column("failed_at", Instant))
    for name, kind in (("reference", sa.String(24)), ("run_id", RowId), ("proposal_id", sa.String(32))):
        op.add_column("audit_replies", sa.Column(name, kind))
        op.create_index(f"ix_audit_replies_{name}", "audit_replies", [name])
    _name_earlier_replies(op.get_bind())


def _name_earlier_replies(connection: sa.Connection) -> None:
    """Their customers were shown no reference, but a search by day needs one to lead to each."""
    replies = sa.table("audit_replies", *map(sa.column, ("chain_id", "position", "content", "reference", "run_id")))
    unnamed = sa.select(*replies.c["chain_id", "position", "content"]).where(replies.c.reference.is_(None))
    naming = replies.update().where(replies.c.chain_id == sa.bindparam("c"), replies.c.position == sa.bindparam("p"))
    while rows := connection.execute(unnamed.limit(_AT_ONCE)).all():
        named = [
            {"c": chain, "p": place, "reference": _reference(chain, place), "run_id": json.loads(said).get("run_id")}
            for chain, place, said in rows
        ]
        connection.execute(naming, named)


def _reference(chain: int, place: int) -> str:
    digits = hashlib.sha256(f"{chain} {place}".encode()).hexdigest().upper()
    return "-".join(["A", *(digits[at : at + 4] for at in range(0, 16, 4))])
