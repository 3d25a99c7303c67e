"""The runner that calls the stages on this machine."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from phenosieve.case.request import CaseRequest
from phenosieve.pipeline.annotate import annotate
from phenosieve.pipeline.folder import staged_workspace, with_local_files
from phenosieve.pipeline.plan import Plan
from phenosieve.pipeline.split import split
from phenosieve.pipeline.workspace import Workspace
from phenosieve.results.model import Result
from phenosieve.workers import core_count, worker_pool

# Called with the stage, the chunks done and their number. Raising from it stops the run.
OnProgress = Callable[[str, int, int], None]


def run_case(
    request: CaseRequest,
    out: Path,
    bundle: Path | None = None,
    threads: int | None = None,
    on_progress: OnProgress | None = None,
    chunks: int | None = None,
) -> Result:
    with staged_workspace(out, bundle) as space, with_local_files(request, out) as local_request:
        return run_plan(space, split(space, local_request, chunks), threads, on_progress)


def run_plan(
    space: Workspace,
    plan: Plan,
    threads: int | None = None,
    on_progress: OnProgress | None = None,
    annotated: bool = False,
) -> Result:
    """The stages after split."""
    total, workers = 0 if annotated else len(plan.chunks), threads or core_count()
    report = on_progress or (lambda stage, done, total: None)
    report("annotate", 0, total)
    with ExitStack() as stack:
        if workers > 1 and total:
            pool = stack.enter_context(worker_pool(min(workers, total), apart=True))
            annotating = pool.map(partial(annotate, space, plan), range(total))
        else:
            annotating = map(partial(annotate, space, plan), range(total))
        # Imported only now, while the workers are busy: this takes as long as reading an exome.
        from phenosieve.pipeline.merge import merge
        from phenosieve.pipeline.score import score
        from phenosieve.pipeline.similarity import similarity

        similarity(space, plan)
        for done, _ in enumerate(annotating, 1):
            report("annotate", done, total)
    report("score", total, total)
    score(space, plan)
    report("merge", total, total)
    return merge(space, plan)
