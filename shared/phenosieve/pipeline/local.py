"""The runner that calls the stages on this machine."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from phenosieve.case.request import CaseRequest
from phenosieve.pipeline.folder import staged_workspace, with_local_files
from phenosieve.pipeline.plan import Plan
from phenosieve.pipeline.split import split
from phenosieve.pipeline.workspace import Workspace
from phenosieve.workers import core_count, worker_pool

if TYPE_CHECKING:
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
    with staged_workspace(out, bundle) as space, with_local_files(request, out) as local_request:
        return run_plan(space, split(space, local_request, chunks), threads, on_progress)


def run_plan(
    space: Workspace,
    plan: Plan,
    threads: int | None = None,
    on_progress: OnProgress | None = None,
    annotated: bool = False,
) -> "Result":
    """The stages after split."""
    total, workers = 0 if annotated else len(plan.chunks), threads or core_count()
    report = on_progress or (lambda stage, done, total: None)
    report("annotate", 0, total)
    with ExitStack() as stack:
        pool = None
        if workers > 1 and total:
            pool = stack.enter_context(worker_pool(min(workers, total), apart=True))
        annotating = (pool.map if pool else map)(partial(_annotate, space, plan), range(total))
        # Imported only now, while the workers are busy: this takes as long as reading an exome.
        from phenosieve.pipeline.listings import write_listings
        from phenosieve.pipeline.merge import merge, prepare_merge
        from phenosieve.pipeline.score import prepare_score, score
        from phenosieve.pipeline.similarity import similarity

        similarity(space, plan)
        if pool:
            pool.submit(_import, write_listings.__module__)
            prepare_score(space, plan)
            prepare_merge()
        for done, _ in enumerate(annotating, 1):
            report("annotate", done, total)
        report("score", total, total)
        score(space, plan)
        report("merge", total, total)
        return merge(space, plan, pool.submit(write_listings, space, plan) if pool else None)


def _annotate(space: Workspace, plan: Plan, chunk: int) -> None:
    from phenosieve.pipeline.annotate import annotate  # by the workers alone

    annotate(space, plan, chunk)


def _import(module: str) -> None:
    import_module(module)
