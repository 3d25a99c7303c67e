"""The similarity stage."""

from phenosieve.aws.handlers import Event, LambdaContext, lambda_handler
from phenosieve.aws.jobs.stages import run_stage
from phenosieve.pipeline.similarity import similarity


@lambda_handler
def handle(event: Event, _: LambdaContext) -> None:
    run_stage(event, "similarity", lambda job: similarity(job.space, job.plan()))
