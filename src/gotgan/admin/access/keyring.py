"""Makes, finds and revokes keys and tokens. Only a digest of each secret is stored."""

import hashlib
import hmac
import re
import secrets
from datetime import timedelta

import sqlalchemy as sa

from gotgan.admin.access.model import LOCAL, Caller, Credential, Issued, NewKey, NewToken, Role
from gotgan.admin.access.tables import credentials, sessions
from gotgan.base.errors import BadInput, Conflict, NotFound, Problem, Unavailable
from gotgan.base.messages import Catalog, Text
from gotgan.household.service import Households
from gotgan.storage.db import Database, utc_now

_text = Catalog(__file__)

PER_MINUTE = {Role.SERVICE: 30_000, Role.CUSTOMER: 120}
USUAL_PER_MINUTE = 600
SESSION_LASTS = timedelta(hours=12)

_SECRET = re.compile(r"gotgan_(?P<id>[0-9a-f]{16})_[0-9a-f]{64}")
_BY_ID = credentials.select().where(credentials.c.id == sa.bindparam("id"))
_IS_KEY = credentials.c.customer_id.is_(None)
_ANY_KEY = sa.select(credentials.c.id).where(_IS_KEY).limit(1)


class Keyring:
    def __init__(self, database: Database, households: Households) -> None:
        self._database = database
        self._households = households
        self._monitors: dict[str, sa.RowMapping] = {}

    def create_key(self, new: NewKey) -> Issued:
        if new.role is Role.CUSTOMER:
            raise BadInput(Problem(_text("customer_key"), Text.verbatim("role")))
        return self._issue(new.role, new.name, timedelta(days=new.days) if new.days else None, new.per_minute)

    def create_token(self, customer_id: int, new: NewToken, issuer: Caller = LOCAL) -> Issued:
        self._households.get(customer_id)
        if not self.has_keys():
            raise Conflict(_text("token_needs_key"))
        lasts = timedelta(minutes=new.minutes)
        return self._issue(Role.CUSTOMER, str(customer_id), lasts, None, customer_id, issuer.credential_id)

    def revoke(self, credential_id: str) -> Credential:
        """The tokens that a key asked for go with it. The row stays, so revoking the last key opens nothing."""
        affected = sa.or_(credentials.c.id == credential_id, credentials.c.issued_by == credential_id)
        with self._database.write() as connection:
            revoke = credentials.update().where(affected, credentials.c.revoked_at.is_(None))
            connection.execute(revoke, {"revoked_at": utc_now()})
            row = connection.execute(_BY_ID, {"id": credential_id}).mappings().first()
        if row is None:
            raise NotFound(_text("no_such_credential"))
        return Credential.model_validate(row)

    def find(self, secret: str) -> Credential | None:
        """The live credential with this secret."""
        if not (shape := _SECRET.fullmatch(secret)):
            return None
        row = self._row(shape["id"])
        if row is None or not hmac.compare_digest(row["digest"], _digest(secret)):
            return None
        credential = Credential.model_validate(row)
        return credential if credential.is_live(utc_now()) else None

    def open_session(self, credential_id: str) -> str:
        """A secret for the console alone. It ends with its key, on signing out, or after a working day."""
        secret = secrets.token_urlsafe(32)
        row = {"digest": _digest(secret), "credential_id": credential_id, "expires_at": utc_now() + SESSION_LASTS}
        with self._database.write() as connection:
            connection.execute(sessions.insert(), row)
        return secret

    def find_by_session(self, secret: str) -> Credential | None:
        now = utc_now()
        query = credentials.select().join(sessions).where(sessions.c.digest == _digest(secret))
        with self._database.read() as connection:
            row = connection.execute(query.where(sessions.c.expires_at > now)).mappings().first()
        credential = row and Credential.model_validate(row)
        return credential if credential and credential.is_live(now) else None

    def close_session(self, secret: str) -> None:
        with self._database.write() as connection:
            connection.execute(sessions.delete().where(sessions.c.digest == _digest(secret)))

    def listed(self, customer_id: int | None = None) -> list[Credential]:
        """That customer's tokens, or the keys."""
        query = credentials.select().where(credentials.c.customer_id == customer_id).order_by("created_at")
        with self._database.read() as connection:
            return [Credential.model_validate(row) for row in connection.execute(query).mappings()]

    def has_keys(self) -> bool:
        """Revoked and expired ones count."""
        with self._database.read() as connection:
            return connection.scalar(_ANY_KEY) is not None

    def sweep(self) -> int:
        """Deletes expired tokens and sessions."""
        with self._database.write() as connection:
            connection.execute(sessions.delete().where(sessions.c.expires_at < utc_now()))
            expired = credentials.delete().where(~_IS_KEY, credentials.c.expires_at < utc_now())
            return connection.execute(expired).rowcount

    def _row(self, credential_id: str) -> sa.RowMapping | None:
        """A monitor's key is remembered through an outage of the database, which the metrics exist to report."""
        try:
            with self._database.read() as connection:
                row = connection.execute(_BY_ID, {"id": credential_id}).mappings().first()
        except Unavailable:
            if credential_id not in self._monitors:
                raise
            return self._monitors[credential_id]
        if row and row["role"] == Role.MONITOR:
            self._monitors[credential_id] = row
        return row

    def _issue(
        self,
        role: Role,
        name: str,
        lasts: timedelta | None,
        per_minute: int | None,
        customer_id: int | None = None,
        issued_by: str | None = None,
    ) -> Issued:
        public, now = secrets.token_hex(8), utc_now()
        issued = Issued(
            id=public,
            secret=f"gotgan_{public}_{secrets.token_hex(32)}",
            role=role,
            name=name,
            per_minute=per_minute or PER_MINUTE.get(role, USUAL_PER_MINUTE),
            customer_id=customer_id,
            created_at=now,
            expires_at=now + lasts if lasts else None,
            revoked_at=None,
        )
        hidden = {"role": role.value, "digest": _digest(issued.secret), "issued_by": issued_by}
        with self._database.write() as connection:
            connection.execute(credentials.insert(), issued.model_dump(exclude={"secret"}) | hidden)
        return issued


def _digest(secret: str) -> str:
    # 256 random bits cannot be guessed, so a slow password hash would only slow each request.
    return hashlib.sha256(secret.encode()).hexdigest()
