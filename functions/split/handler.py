"""The split stage. Returns the chunks for the workflow to fan out over."""

import os

from phenosieve.aws.handlers import Event, LambdaContext, lambda_handler
from phenosieve.aws.jobs.stages import RunningJob, run_stage
from phenosieve.pipeline.rerank import replan
from phenosieve.pipeline.split import split


@lambda_handler
def handle(event: Event, _: LambdaContext) -> list[int]:
    return list(range(run_stage(event, "split", _split) or 0))


def _split(job: RunningJob) -> int:
    case, earlier = job.case(), job.earlier_results()
    forced_chunks = int(os.environ["CHUNKS"]) or None
    plan = replan(job.space, earlier, case) if earlier else split(job.space, case, forced_chunks)
    job.note(chunks=len(plan.chunks), assembly=plan.assembly, bundle_version=plan.bundle_version)
    return len(plan.chunks)
