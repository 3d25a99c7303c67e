"""One job through the pipeline's stages."""

from collections.abc import Callable
from dataclasses import dataclass

from phenosieve.case.request import CaseRequest
from phenosieve.pipeline.changes import compare_results
from phenosieve.pipeline.local import run_plan
from phenosieve.pipeline.rerank import replan
from phenosieve.pipeline.split import split
from phenosieve.pipeline.workspace import Workspace
from phenosieve.results.files import CHANGES_FILE
from phenosieve.results.model import Result
from phenosieve.service.job import Progress
from phenosieve.store import Store


@dataclass(frozen=True)
class Outcome:
    result: Result
    top_changed: bool | None = None


def run_job(
    space: Workspace, case: CaseRequest, earlier: Store | None, report: Callable[[Progress], None]
) -> Outcome:
    """`earlier` is the result that a re-rank starts from. Raising from `report` stops the run."""

    def on_chunk(stage: str, done: int, chunks: int) -> None:
        report(Progress(stage=stage, done=1 + done + (stage == "merge"), total=chunks + 3))

    report(Progress(stage="split", done=0, total=3))
    if earlier is None:
        return Outcome(run_plan(space, split(space, case), on_progress=on_chunk))
    result = run_plan(space, replan(space, earlier, case), on_progress=on_chunk)
    changes = compare_results(earlier, space.results)
    space.results.write(CHANGES_FILE, changes.model_dump_json(indent=1).encode())
    return Outcome(result, changes.top_changed)
