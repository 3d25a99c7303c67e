"""A pool of forked processes that clear up and end when they or their parent are stopped."""

import ctypes
import os
import signal
import sys
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from multiprocessing import active_children, get_context
from typing import Any

_PR_SET_PDEATHSIG = 1
_SECONDS_TO_CLEAR_UP = 3


class ForkedPool(ProcessPoolExecutor):
    def __init__(self, workers: int) -> None:
        self._strangers = set(active_children())
        super().__init__(workers, get_context("fork"), _follow_parent)

    def submit(self, task: Callable[..., Any], /, *values: Any, **named: Any) -> Future[Any]:
        return super().submit(_last_if_stopped, task, *values, **named)

    def __exit__(self, kind: type[BaseException] | None, *_: Any) -> None:
        if kind and not issubclass(kind, Exception):  # such as Ctrl-C: tasks under way are not awaited
            for worker in set(active_children()) - self._strangers:
                worker.terminate()
        self.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _stop)
    signal.signal(signal.SIGTERM, _stop)
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)


def _stop(*_: object) -> None:
    """Unwinds the task, once and in silence. The alarm kills a worker that is still there."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    signal.alarm(_SECONDS_TO_CLEAR_UP)
    sys.unraisablehook = lambda _: None  # or an exit from within a finaliser is printed
    sys.exit(1)


def _last_if_stopped(task: Callable[..., Any], /, *values: Any, **named: Any) -> Any:
    try:
        return task(*values, **named)
    except SystemExit:  # the pool would report it, and hand this worker the next task
        os._exit(1)
