"""The runner that calls the stages on this machine.

Importing the stages takes as long as reading an exome, so each process imports only its own, side by side.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from phenosieve.bundle.locate import find_bundle
from phenosieve.case.request import CaseRequest
from phenosieve.pipeline.chunking import chunk_count
from phenosieve.pipeline.folder import staged_workspace, with_local_files
from phenosieve.pipeline.workspace import Workspace
from phenosieve.schema import build_validators
from phenosieve.workers import can_fork, core_count, using_cores, worker_pool

if TYPE_CHECKING:
    from phenosieve.pipeline.plan import Plan
    from phenosieve.results.model import Result

# Called with the stage, the chunks done and their number. Raising from it stops the run.
OnProgress = Callable[[str, int, int], None]


def run_case(
    request: CaseRequest,
    out: Path,
    bundle: Path | None = None,
    threads: int | None = None,
    on_progress: OnProgress | None = None,
    chunks: int | None = None,
) -> "Result":
    with (
        using_cores(threads),
        staged_workspace(out, bundle) as space,
        with_local_files(request, out) as local,
    ):
        sizes = map(space.inputs.size, local.vcf)
        expected = (chunks or chunk_count(size, local.regions, cores=space.cores) for size in sizes)
        with _workers(max(expected, default=0)) as pool:
            from phenosieve.pipeline.split import split

            plan = split(space, local, chunks)
            # Spares each worker its own search for the bundle.
            space = replace(space, open_bundle=partial(find_bundle, Path(plan.bundle_root)))
            return _run_stages(space, plan, len(plan.chunks), pool, on_progress)


def run_plan(
    space: Workspace,
    plan: "Plan",
    threads: int | None = None,
    on_progress: OnProgress | None = None,
    annotated: bool = False,
) -> "Result":
    """The stages after split."""
    chunks = 0 if annotated else len(plan.chunks)
    with using_cores(threads), _workers(chunks) as pool:
        return _run_stages(space, plan, chunks, pool, on_progress)


@contextmanager
def _workers(chunks: int) -> Iterator[Executor | None]:
    """None when there is one core, or nothing to read."""
    if not can_fork():  # threads that import one package at once, from two sides, can deadlock
        _import("split", "annotate", "similarity", "merge")
    if core_count() == 1 or not chunks:
        yield None
        return
    count = min(core_count(), chunks)
    if count > 1:  # once for all of them
        _import("split", "annotate")
    with worker_pool(count, apart=True) as pool:
        pool.submit(_import, "annotate")
        yield pool


def _run_stages(
    space: Workspace, plan: "Plan", chunks: int, pool: Executor | None, on_progress: OnProgress | None
) -> "Result":
    report = on_progress or (lambda stage, done, total: None)
    report("annotate", 0, chunks)
    annotating = (pool.map if pool else map)(partial(_annotate, space, plan), range(chunks))
    from phenosieve.pipeline.merge import merge
    from phenosieve.pipeline.score import prepare_score, score
    from phenosieve.pipeline.scribe import gather_beside
    from phenosieve.pipeline.similarity import similarity
    from phenosieve.results.model import Result
    from phenosieve.results.report import report_template

    similarity(space, plan)
    if pool:
        for _ in range(min(core_count(), chunks)):
            pool.submit(_import, "scribe")
        prepare_score(space, plan)
        build_validators(Result)
        report_template()
    for done, _ in enumerate(annotating, 1):
        report("annotate", done, chunks)
    report("score", chunks, chunks)
    gathered, scribe = gather_beside(pool, space, plan) if pool else (None, None)
    gathered = score(space, plan, gathered)
    report("merge", chunks, chunks)
    return merge(space, plan, gathered, scribe)


def _annotate(space: Workspace, plan: "Plan", chunk: int) -> None:
    from phenosieve.pipeline.annotate import annotate

    annotate(space, plan, chunk)


def _import(*stages: str) -> None:
    for stage in stages:
        import_module(f"{__package__}.{stage}")
