"""Progress bars: on a terminal only."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

T = TypeVar("T")


def tracked(items: Iterable[T], label: str, total: int | None = None, unit: str = "it") -> Iterable[T]:
    return _bar(items, label, total, unit) if sys.stderr.isatty() else items


@contextmanager
def stage_progress() -> Iterator[Callable[[str, int, int], None]]:
    """A callback for a run's stages. The bar appears only for work of several chunks."""
    with ExitStack() as stack:
        bars: list[Any] = []

        def report(stage: str, done: int, total: int) -> None:
            if total > 1 and sys.stderr.isatty():
                if not bars:
                    bars.append(stack.enter_context(_bar(None, stage, total, "chunk")))
                bars[0].set_description(stage, refresh=False)
                bars[0].update(done - bars[0].n)

        yield report


def _bar(items: Iterable[T] | None, label: str, total: int | None, unit: str) -> Any:
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # its watching thread would make forking unsafe
    return tqdm(items, desc=label, total=total, unit=unit, leave=False, delay=0.3)
