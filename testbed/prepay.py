"""Talks to the prepayment agent as a card issuer's server would."""

import functools
import itertools
import json
from contextlib import contextmanager
from unittest import mock

from gotgan.app.prepay import prepay
from gotgan.app.storage import turn_store
from gotgan.base.messages import Language
from gotgan.prepay import graph, store
from gotgan.prepay.files import read_payload
from gotgan.prepay.wire import PrepayRequest

_read_once = functools.cache(read_payload)


def example(**changes):
    """The example data, with some transactions' fields changed: `example(A05={"amount": 1})`."""
    payload = _read_once()
    return payload | {"transactions": [row | changes.get(row["tx_id"], {}) for row in payload["transactions"]]}


class Caller:
    """Sends its data with the first message only."""

    def __init__(self, app, payload=None, *, session_id="s", agent=None, **fixed):
        self.agent = agent or prepay(app)
        self.fixed = {"session_id": session_id, **fixed}
        self.unsent = example() if payload is None else payload
        self.numbers = itertools.count()

    def request(self, message=None, payload=None, **fields):
        payload, self.unsent = payload or self.unsent, None
        data = {"data": {"source_code": "card", "payload": payload}} if payload else {}
        return self.fixed | {"message_id": f"m{next(self.numbers)}", "message": message} | data | fields

    def send(self, request, language=Language.KO):
        return self.agent.chat(PrepayRequest(**request), language)

    def say(self, message=None, payload=None, language=Language.KO, **fields):
        return json.loads(self.send(self.request(message, payload, **fields), language))


@contextmanager
def stalling(app, before, meanwhile):
    """The next turn stops before "reading" or "writing" SQL, loses its lease, and goes on after `meanwhile`."""
    turns, (owner, name) = turn_store(app), {"reading": (store, "last_turn"), "writing": (graph, "Dialogue")}[before]
    go_on = getattr(owner, name)

    def stalled(*arguments):
        setattr(owner, name, go_on)
        turns.release(claim.call_args.args[0])
        meanwhile()
        return go_on(*arguments)

    with mock.patch.object(turns, "claim", wraps=turns.claim) as claim, mock.patch.object(owner, name, stalled):
        yield


def outcome(reply):
    return reply["status"], reply["selection"] and reply["selection"]["tx_ids"]
