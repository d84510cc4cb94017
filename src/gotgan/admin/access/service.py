"""The checks that every entry point makes: who is this, and may they see that?"""

import time
from contextlib import suppress

from gotgan.admin.access.keyring import Keyring
from gotgan.admin.access.model import LOCAL, Caller, Forbidden, Role, Unauthenticated
from gotgan.admin.access.rates import Rates
from gotgan.base.errors import NotConfigured, NotFound
from gotgan.base.messages import Catalog
from gotgan.household.service import Households
from gotgan.storage.db import utc_now
from gotgan.storage.runs.service import Runs

_text = Catalog(__file__)

RECHECK_SECONDS = 1.0  # how soon a running server notices its first key


class Access:
    def __init__(self, keyring: Keyring, households: Households, runs: Runs, *, always_guarded: bool) -> None:
        self._keyring = keyring
        self._households = households
        self._runs = runs
        self._rates = Rates()
        self._guarded = always_guarded
        self._open_until = 0.0

    def known_open(self) -> bool:
        """True if there was no key a moment ago. It asks no database, so an event loop may call it."""
        return not self._guarded and time.monotonic() < self._open_until

    def known_guarded(self) -> bool:
        """True once a key has been seen. It asks no database either."""
        return self._guarded

    def guarded(self) -> bool:
        """Whether callers need credentials. Once true, it stays true."""
        if not self._guarded and not self.known_open():
            self._look_for_keys()
        return self._guarded

    def insist_on_keys(self) -> None:
        """For a server that others can reach: raises unless somebody could sign in."""
        self._guarded = True
        if not any(key.is_live(utc_now()) for key in self._keyring.listed()):
            raise NotConfigured(_text("keys_needed"))

    def identify(self, secret: str | None, *, is_session: bool = False) -> Caller:
        """The caller with this key, token or console session. Each call counts against their rate."""
        if secret and not self._guarded:
            self._look_for_keys()  # the holder of a new token must never pass as the local admin
        if not self.guarded():
            return LOCAL
        find = self._keyring.find_by_session if is_session else self._keyring.find
        credential = find(secret) if secret else None
        if credential is None:
            raise Unauthenticated(_text("bad_credential" if secret else "no_credential"))
        self._rates.spend(credential)
        return credential.caller

    def check_customer(self, caller: Caller, customer_id: int | None) -> None:
        """A token's refusal is the same whether or not the other customer exists."""
        caller.require(set(Role) - {Role.MONITOR})
        if caller.role is Role.CUSTOMER and customer_id != caller.customer_id:
            raise Forbidden(_text("not_yours"))

    def check_run(self, caller: Caller, run_id: int | None) -> None:
        """A run's evidence and artifacts belong to the run's customer."""
        customer_id = None
        if caller.role is Role.CUSTOMER and run_id is not None:
            with suppress(NotFound):
                customer_id = self._runs.get(run_id).customer_id
        self.check_customer(caller, customer_id)

    def check_external_id(self, caller: Caller, external_id: str | None) -> None:
        named = caller.role is Role.CUSTOMER and external_id
        self.check_customer(caller, self._households.find(external_id=external_id) if named else None)

    def _look_for_keys(self) -> None:
        if self._keyring.has_keys():
            self._guarded = True
        self._open_until = time.monotonic() + RECHECK_SECONDS
