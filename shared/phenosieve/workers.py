"""A pool of workers on this machine."""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

Item = TypeVar("Item")
Made = TypeVar("Made")

WORKER_KILLED = "A worker process was killed, most likely for lack of memory."
_inherited: ContextVar[Callable[[int], Any]] = ContextVar("inherited")
_cores_allowed: ContextVar[int | None] = ContextVar("cores", default=None)


def core_count() -> int:
    present = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return _cores_allowed.get() or present or 1


@contextmanager
def using_cores(count: int | None) -> Iterator[None]:
    """Sets `core_count` inside the block; None means all."""
    token = _cores_allowed.set(count)
    try:
        yield
    finally:
        _cores_allowed.reset(token)


def can_fork() -> bool:
    return sys.platform == "linux" and threading.active_count() == 1


@contextmanager
def worker_pool(workers: int, apart: bool = False) -> Iterator[Executor]:
    """Forked processes, which inherit all that is loaded; threads where forking is not safe.

    The caller collects every result inside the block.
    A single worker is a thread too, unless it is to run `apart`, beside work of the caller's own.
    """
    if (workers > 1 or apart) and can_fork():
        from phenosieve.forked_pool import ForkedPool

        with ForkedPool(workers) as forked:
            yield forked
        return
    from concurrent.futures import ThreadPoolExecutor

    threads = ThreadPoolExecutor(workers)
    try:
        yield threads
    finally:
        threads.shutdown(cancel_futures=True)


def on_all_cores(work: Callable[[Item], Made], items: Sequence[Item]) -> Iterator[Made]:
    """As `map`. The workers inherit `work` and `items`, so only what they make is pickled."""
    workers = min(core_count(), len(items))
    if workers < 2 or not can_fork():
        yield from map(work, items)
        return
    token = _inherited.set(lambda place: work(items[place]))
    try:
        with worker_pool(workers) as pool:
            yield from pool.map(_do_inherited, range(len(items)))
    finally:
        _inherited.reset(token)


def _do_inherited(place: int) -> Any:
    with using_cores(1):
        return _inherited.get()(place)
