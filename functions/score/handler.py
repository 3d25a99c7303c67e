"""The score stage."""

from phenosieve.aws.handlers import Event, LambdaContext, lambda_handler
from phenosieve.aws.jobs.stages import run_stage
from phenosieve.pipeline.score import score


@lambda_handler
def handle(event: Event, _: LambdaContext) -> None:
    run_stage(event, "score", lambda job: score(job.space, job.plan()))
