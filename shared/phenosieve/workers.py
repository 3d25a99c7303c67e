"""A pool of workers on this machine."""

import ctypes
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

Item = TypeVar("Item")
Made = TypeVar("Made")

_PR_SET_PDEATHSIG = 1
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
    pool: Executor
    if (workers > 1 or apart) and can_fork():
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        pool = ProcessPoolExecutor(workers, get_context("fork"), _follow_parent)
    else:
        from concurrent.futures import ThreadPoolExecutor

        pool = ThreadPoolExecutor(workers)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """A worker ends when its parent does, and leaves it to the parent to speak of a Ctrl-C."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _end_quietly)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)


def _end_quietly(*_: object) -> None:
    sys.unraisablehook = lambda _: None  # or an exit from within a finaliser is printed
    sys.exit(1)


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
