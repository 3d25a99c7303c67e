"""A pool of forked processes that clear up and end when they or their parent are stopped."""

import ctypes
import os
import signal
import sys
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from multiprocessing import active_children, get_context
from threading import Thread
from typing import Any

_PR_SET_PDEATHSIG = 1
_SECONDS_TO_CLEAR_UP = 3


class ForkedPool(ProcessPoolExecutor):
    def __init__(self, workers: int) -> None:
        self._strangers = set(active_children())
        self._ending: Thread | None = None
        super().__init__(workers, get_context("fork"), _follow_parent)

    def submit(self, task: Callable[..., Any], /, *values: Any, **named: Any) -> Future[Any]:
        return super().submit(_unless_stopped, task, *values, **named)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Unlike the plain pool's, it can be awaited after it was begun without waiting."""
        if self._ending:
            self._ending.join(None if wait else 0)
        elif wait:
            super().shutdown(cancel_futures=cancel_futures)
        else:
            ending = Thread(target=super().shutdown, kwargs={"cancel_futures": cancel_futures})
            ending.start()
            self._ending = ending

    def __exit__(self, kind: type[BaseException] | None, *_: Any) -> None:
        if kind and not issubclass(kind, Exception):  # such as Ctrl-C: tasks under way are not awaited
            for worker in set(active_children()) - self._strangers:
                worker.terminate()
        self.shutdown(cancel_futures=True)


class _Worker:
    """The state of this process, where it is a worker."""

    parent: int = 0
    is_busy: bool = False
    is_stopped: bool = False


_worker = _Worker()


def _follow_parent() -> None:
    _worker.parent, _worker.is_busy = os.getppid(), False
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _stop)
    signal.signal(signal.SIGTERM, _stop)
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)


def _stop(*_: object) -> None:
    """Unwinds the task, once and in silence. The alarm kills a worker that is still there.

    The worker waits for the pool to dismiss it: ended while sending a result, it would hang the pool.
    """
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    signal.alarm(_SECONDS_TO_CLEAR_UP)
    sys.unraisablehook = lambda _: None  # or an exit from within a finaliser is printed
    _worker.is_stopped = True
    if _worker.is_busy:
        sys.exit(1)
    _end_if_orphaned()


def _unless_stopped(task: Callable[..., Any], /, *values: Any, **named: Any) -> Any:
    try:
        _worker.is_busy = True
        if not _worker.is_stopped:
            return task(*values, **named)
    except SystemExit:
        _end_if_orphaned()
    finally:
        _worker.is_busy = False
    raise BrokenExecutor


def _end_if_orphaned() -> None:
    if os.getppid() != _worker.parent:
        os._exit(1)
