"""What the gate adds to a request, and how fast audit records are appended and verified. CPU time, on SQLite."""

import asyncio
import logging
import tempfile
import time
from statistics import median

from gotgan.admin.access.model import NewKey
from gotgan.app import App
from gotgan.app.admin import access, keyring
from gotgan.app.storage import database
from gotgan.interfaces.api.gate import Gate
from gotgan.interfaces.api.observer import Observer
from gotgan.storage.audit.links import Kind
from gotgan.storage.audit.store import Entry, append
from gotgan.storage.audit.verifier import verify

REQUESTS, ROUNDS = 500, 5
RECORDS, AT_ONCE, CONTENT = 10_000, 200, b"x" * 15_000  # about one diagnosis


async def _empty_route(scope, receive, send):
    await send({"type": "http.response.start", "status": 200})


async def _discard(message):
    assert message["status"] == 200


def gate_ms(app, headers):
    guarded = Observer(Gate(_empty_route, access(app)))
    scope = {"type": "http", "method": "GET", "path": "/api/customers", "server": ("127.0.0.1", 8000)}

    async def one_round():
        started = time.process_time()
        for _ in range(REQUESTS):
            await guarded(scope | {"headers": [(b"host", b"127.0.0.1"), *headers]}, None, _discard)
        return (time.process_time() - started) * 1000 / REQUESTS

    return median(asyncio.run(one_round()) for _ in range(ROUNDS))


def audit_rates(app):
    started = time.process_time()
    for first in range(0, RECORDS, AT_ONCE):
        with database(app).write() as connection:
            append(connection, [Entry(f"c{n}", Kind.REPLY, CONTENT) for n in range(first, first + AT_ONCE)])
    appended = time.process_time()
    assert verify(database(app)).intact
    return RECORDS / (appended - started), RECORDS / (time.process_time() - appended)


def main():
    logger = logging.getLogger("gotgan")  # each line is rendered, as in a server, and then dropped
    logger.setLevel(logging.INFO)
    logger.addHandler(logging.NullHandler())
    with tempfile.TemporaryDirectory() as home, App(home=home) as app:
        open_ms = gate_ms(app, [])
        key = keyring(app).create_key(NewKey(name="benchmark", role="service"))
        keyed_ms = gate_ms(app, [(b"authorization", f"Bearer {key.secret}".encode())])
        appends, checks = audit_rates(app)
    print(f"gate, log and metrics, no keys: {open_ms:.2f} ms (target 0.3: {'met' if open_ms <= 0.3 else 'missed'})")
    print(f"the same with a key: {keyed_ms:.2f} ms")
    print(f"audit append: {appends:,.0f} records/s (target 3,000: {'met' if appends >= 3000 else 'missed'})")
    print(f"audit verify: {checks:,.0f} records/s")


if __name__ == "__main__":
    main()
