"""The annotate stage, for one chunk."""

from phenosieve.aws.handlers import Event, LambdaContext, lambda_handler
from phenosieve.aws.jobs.stages import run_stage
from phenosieve.pipeline.annotate import annotate


@lambda_handler
def handle(event: Event, _: LambdaContext) -> None:
    chunk = event["chunk"]
    run_stage(event, f"annotate {chunk}", lambda job: annotate(job.space, job.plan(), chunk))
