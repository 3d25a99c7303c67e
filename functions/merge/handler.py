"""The merge stage. A re-rank is also compared with the job that it ranks again."""

from phenosieve.aws.handlers import Event, LambdaContext, lambda_handler
from phenosieve.aws.jobs.stages import RunningJob, run_stage
from phenosieve.pipeline.changes import compare_results
from phenosieve.pipeline.merge import merge
from phenosieve.results.files import CHANGES_FILE


@lambda_handler
def handle(event: Event, _: LambdaContext) -> None:
    run_stage(event, "merge", _merge)


def _merge(job: RunningJob) -> None:
    earlier = job.earlier_results()
    merge(job.space, job.plan())
    if earlier:
        changes = compare_results(earlier, job.space.results)
        job.space.results.write(CHANGES_FILE, changes.model_dump_json(indent=1).encode())
        job.note(top_changed=changes.top_changed)
