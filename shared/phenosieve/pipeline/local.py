"""The runner that calls the stages on this machine."""

from collections.abc import Callable
from concurrent.futures import as_completed
from pathlib import Path

from phenosieve.case.request import CaseRequest
from phenosieve.pipeline.annotate import annotate
from phenosieve.pipeline.folder import staged_workspace, with_local_files
from phenosieve.pipeline.merge import merge
from phenosieve.pipeline.plan import Plan
from phenosieve.pipeline.score import score
from phenosieve.pipeline.similarity import similarity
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
    if workers == 1 or not total:
        similarity(space, plan)
        for chunk in range(total):
            annotate(space, plan, chunk)
            report("annotate", chunk + 1, total)
    else:
        with worker_pool(min(workers, total + 1)) as pool:
            running = [pool.submit(annotate, space, plan, chunk) for chunk in range(total)]
            similarity(space, plan)
            for done, finished in enumerate(as_completed(running), 1):
                finished.result()
                report("annotate", done, total)
    report("score", total, total)
    score(space, plan)
    report("merge", total, total)
    return merge(space, plan)
