"""What planning a book costs, and the call list as it grows. Arguments: how many customers (100,000), and the store."""

import gc
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from datetime import date
from pathlib import Path

from benchmarks.harness import judge
from gotgan.advice.batch.samples import sample_households
from gotgan.advice.plans.tables import calls as call_rows
from gotgan.app import App
from gotgan.app.advice import batch, calls
from gotgan.app.household import households
from gotgan.app.retirement import planner
from gotgan.app.storage import database
from gotgan.household.tables import customers
from gotgan.storage.db import utc_now
from testbed.servers import MySQL

MOST_SIMULATIONS, MOST_GROWTH = 15, 1.5
PLANNED, FEW, PAGES = 100, 1_000, 30
DAYS = date(2026, 11, 2), date(2026, 12, 1)


def cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def plan_cost(app: App) -> None:
    """With all its reading and storing. A later plan also explains the change since the last."""
    book = list(sample_households(PLANNED, DAYS[0], seed=0))
    households(app).create_synthetic(book)
    planner(app).warm_up()
    for on, which in zip(DAYS, ("A first plan", "The next month's"), strict=True):
        # The day before, so that neither finds the other's work in a cache.
        eve = date.fromordinal(on.toordinal() - 1)
        simulated = cpu_seconds(lambda: [planner(app).study(it, eve).simulate() for it in book])  # noqa: B023
        batch(app).work(batch(app).whole(on, plan=False)[0])
        planned = cpu_seconds(lambda: batch(app).work(batch(app).whole(on, plan=True)[0]))  # noqa: B023
        assert batch(app).summary(on).planned == PLANNED
        figure = f"{which} costs {planned / simulated:.1f} simulations, or {1000 * planned / PLANNED:.0f} ms"
        judge(figure, f"{MOST_SIMULATIONS}", planned / simulated <= MOST_SIMULATIONS)


def grow(app: App, count: int) -> None:
    """Each new customer has the calls of one who was really planned, at a rank of their own."""
    with database(app).write() as connection:
        real = connection.execute(call_rows.select().where(call_rows.c.customer_id <= PLANNED)).mappings().all()
        for start in range(PLANNED + 1, count + 1, PLANNED):
            ids = range(start, start + PLANNED)
            new = [{"id": it, "synthetic": True, "version": 1, "created_at": utc_now()} for it in ids]
            connection.execute(customers.insert(), new)
            moved = ({"customer_id": start - 1 + it["customer_id"], "place": it["place"] + start} for it in real)
            connection.execute(call_rows.insert(), [{**row, **it} for row, it in zip(real, moved, strict=True)])


def first_page_seconds(app: App) -> float:
    """By the clock, so that a database server's work counts."""
    started = time.perf_counter()
    assert calls(app).page(DAYS[-1]).next_after
    return time.perf_counter() - started


def main(count: str = "100000", store: str = "sqlite") -> None:
    gc.set_threshold(50_000)  # as the command does
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        server = stack.enter_context(MySQL(folder)) if store == "mysql" else None
        small, large = (
            stack.enter_context(App(home=folder / name, **{"database_url": server.new_database()} if server else {}))
            for name in ("small", "large")
        )
        plan_cost(large)
        households(small).create_synthetic(list(sample_households(PLANNED, DAYS[0], seed=0)))
        batch(small).work(batch(small).whole(DAYS[-1], plan=True)[0])
        grow(small, FEW)
        grow(large, int(count))
        in_turn = [(first_page_seconds(small), first_page_seconds(large)) for _ in range(PAGES)]
    few, many = map(min, zip(*in_turn, strict=True))
    figure = f"The call list's first page: {1000 * many:.0f} ms over {int(count):,}, {1000 * few:.0f} ms over {FEW:,}"
    judge(figure, "about the same", many <= MOST_GROWTH * few)


if __name__ == "__main__":
    main(*sys.argv[1:])
