"""Shares one process among its callers, by the cost of what they ask for.

Each caller has a queue, and a limit on what it may hold. Costly work runs a few at a time, the caller who was served
longest ago goes next, and between its steps it gives way to other callers' requests.
"""

import itertools
import threading
import time
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import NamedTuple

from gotgan.admin.access.model import Caller, Role, TooMuchAtOnce
from gotgan.base.pacing import LONG_AFTER_STEPS

# A cost of 1 is about one chat turn, or one simulation on 10,000 paths.
COSTLY = 8
MOST_COST_RUNNING = 1_200  # of all callers' costly work, which is what bounds memory
MOST_COST_WAITING = 50_000
_GIVEN_WAY_FOR = 4  # times as long as the step before, at most, so costly work always keeps a fifth of the time
_QUIET_SECONDS = 0.02  # a caller's next request is on its way for about this long after an answer


class Allowance(NamedTuple):
    at_once: int
    cost_running: int  # of costly work; a single request may exceed it
    cost_held: int  # running and waiting; a first request may exceed it


# A backend speaks for many people. Even so it leaves some of the 40 request threads to others.
_BACKEND, _PERSON = Allowance(32, 300, 20_000), Allowance(4, 100, 2_000)
_ALLOWANCES = {Role.SERVICE: _BACKEND, Role.ADMIN: _BACKEND, Role.CUSTOMER: Allowance(1, 0, 1_000)}


class CallerGone(BaseException):
    """Not an `Exception`, so that nothing on the way out takes it for a failure to report or to work around."""


@dataclass(eq=False)
class Ticket:
    account: "_Account"
    cost: float
    started: Future[None] = field(default_factory=Future)
    gone: bool = False
    steps: int = 0
    step_began: float = 0.0

    @property
    def weight(self) -> float:
        return self.cost if self.cost >= COSTLY else 0


@dataclass(eq=False)
class _Account:
    name: object
    allowance: Allowance
    waiting: list[Ticket] = field(default_factory=list)
    running: list[Ticket] = field(default_factory=list)
    served: int = 0


class Shares:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._accounts: dict[object, _Account] = {}
        self._turns = itertools.count(1)
        self._last_light: tuple[object, float] = (None, 0.0)  # whose light request ended last, and when

    def ask(self, caller: Caller, cost: float) -> Ticket:
        """Never waits: the ticket's `started` says when to begin. Every ticket must be given to `leave`."""
        with self._changed:
            allowance = _ALLOWANCES.get(caller.role, _PERSON)
            account = self._accounts.get(caller.account) or _Account(caller.account, allowance)
            held = sum(it.cost for it in (*account.waiting, *account.running))
            crowded = (
                cost >= COSTLY
                and sum(it.cost for other in self._accounts.values() for it in other.waiting) > MOST_COST_WAITING
            )
            if crowded or (held and held + cost > allowance.cost_held):
                raise TooMuchAtOnce
            self._accounts[caller.account] = account
            account.waiting.append(ticket := Ticket(account, cost))
            self._start_what_fits()
        return ticket

    def leave(self, ticket: Ticket) -> None:
        with self._changed:
            account = ticket.account
            (account.running if ticket in account.running else account.waiting).remove(ticket)
            if not (account.running or account.waiting):
                del self._accounts[account.name]
            if not ticket.weight:
                self._last_light = account.name, time.monotonic()
            self._start_what_fits()
            self._changed.notify_all()

    def pace(self, ticket: Ticket, *, may_stop: bool) -> None:
        """Between two steps. What a chat's message costs is not known beforehand, so it is found out here."""
        ticket.steps += 1
        if not ticket.weight:
            if ticket.steps >= LONG_AFTER_STEPS:
                ticket.cost, ticket.step_began = COSTLY, time.monotonic()
            return
        now = time.monotonic()
        until = now + _GIVEN_WAY_FOR * (now - ticket.step_began)
        with self._changed:
            while not ticket.gone and self._others_are_served(ticket) and (left := until - time.monotonic()) > 0:
                self._changed.wait(min(left, _QUIET_SECONDS))
        if ticket.gone and may_stop:
            raise CallerGone
        ticket.step_began = time.monotonic()

    def _others_are_served(self, ticket: Ticket) -> bool:
        name, ended = self._last_light
        if name != ticket.account.name and time.monotonic() - ended < _QUIET_SECONDS:
            return True
        others = (account for account in self._accounts.values() if account is not ticket.account)
        return any(not it.weight for account in others for it in account.running)

    def _start_what_fits(self) -> None:
        while ticket := self._next():
            ticket.account.waiting.remove(ticket)
            ticket.account.running.append(ticket)
            ticket.account.served, ticket.step_began = next(self._turns), time.monotonic()
            ticket.started.set_result(None)

    def _next(self) -> Ticket | None:
        running = sum(it.weight for account in self._accounts.values() for it in account.running)
        for account in sorted((it for it in self._accounts.values() if it.waiting), key=lambda it: it.served):
            if len(account.running) >= account.allowance.at_once:
                continue
            own = sum(it.weight for it in account.running)
            for ticket in account.waiting:
                fits_own = not own or own + ticket.weight <= account.allowance.cost_running
                if not ticket.weight or (fits_own and (not running or running + ticket.weight <= MOST_COST_RUNNING)):
                    return ticket
        return None
