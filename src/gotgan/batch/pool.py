"""Runs a batch's shards on this machine's cores."""

import gc
import multiprocessing
import os
import threading
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool

from gotgan.batch.model import Shard
from gotgan.errors import GotganError
from gotgan.messages import Catalog

_text = Catalog(__file__)

_OBJECTS_BETWEEN_COLLECTIONS = 200_000  # a shard holds many objects and no cycles

Work = Callable[[Shard], None]

_work: Work  # in a worker process


def run_in_pool(whole: Shard, make_work: Callable[[], Work], workers: int) -> None:
    """Each worker calls `make_work` once, so it must be picklable. Only a few shards wait at a time."""
    context = multiprocessing.get_context("spawn")  # a fork would share the parent's connections
    pending: set[Future[None]] = set()
    with ProcessPoolExecutor(workers, context, _start_worker, (make_work,)) as pool:
        try:
            for shard in whole.split():
                if len(pending) > workers:
                    done, pending = wait(pending, return_when=FIRST_COMPLETED)
                    for future in done:
                        future.result()
                pending.add(pool.submit(_do, shard))
            for future in pending:
                future.result()
        except BrokenProcessPool:
            raise GotganError(_text("worker_died")) from None


def _start_worker(make_work: Callable[[], Work]) -> None:
    global _work
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _work = make_work()
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def _end_with_parent() -> None:
    """A killed parent cannot stop its workers, which would wait for shards for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _do(shard: Shard) -> None:
    _work(shard)
