"""`/jobs`."""

from collections.abc import Callable
from typing import Annotated

from aws_lambda_powertools.event_handler import APIGatewayRestResolver, Response
from aws_lambda_powertools.event_handler.openapi.params import Header, Path, Query

from phenosieve.case.request import CaseRequest
from phenosieve.pipeline.changes import Changes
from phenosieve.results.files import RESULT_FILE
from phenosieve.results.model import Result
from phenosieve.service import questions
from phenosieve.service.job import JOB_ID_PATTERN, Job, Status
from phenosieve.service.jobs import Jobs
from phenosieve.service.messages import (
    CreatedJob,
    Downloads,
    JobPage,
    NewJob,
    Rerank,
    WhyAnswer,
    WhyQuestion,
)

# A Lambda's reply has 6 MB at most, and in it the body's quotes are escaped.
MAX_REPLY_BYTES = 4 * 2**20

JobId = Annotated[str, Path(pattern=JOB_ID_PATTERN)]
IdempotencyKey = Annotated[
    str | None,
    Header(alias="idempotency-key", max_length=200, description="A repeat with this key gives the same job."),
]


def add_job_routes(app: APIGatewayRestResolver, jobs: Callable[[], Jobs]) -> None:
    @app.post("/jobs", summary="Create a job, and get the addresses to upload to", status_code=201)
    def create_job(new: NewJob, key: IdempotencyKey = None) -> CreatedJob:
        return jobs().create(new, key)

    @app.get("/jobs", summary="List your jobs")
    def list_jobs(
        status: Annotated[Status | None, Query()] = None,
        cursor: Annotated[str | None, Query(pattern=r"^[0-9a-f]{52}$")] = None,
        limit: Annotated[int, Query(ge=1, le=100)] = 25,
    ) -> JobPage:
        return jobs().page(status, cursor, limit)

    @app.get("/jobs/<job>", summary="A job's status and progress")
    def get_job(job: JobId) -> Job:
        return jobs().get(job)

    @app.post("/jobs/<job>/start", summary="Start a job whose files are uploaded")
    def start_job(job: JobId) -> Job:
        return jobs().start(job)

    @app.post("/jobs/<job>/cancel", summary="Cancel a job")
    def cancel_job(job: JobId) -> Job:
        return jobs().cancel(job)

    @app.delete(
        "/jobs/<job>", summary="Delete a job, its data and the re-ranks of its files", status_code=204
    )
    def delete_job(job: JobId) -> Response[str]:
        jobs().delete(job)
        return Response(204, body="")

    @app.post("/jobs/<job>/rerank", summary="Rank a job's files again, as a new job", status_code=201)
    def rerank_job(job: JobId, asked: Rerank, key: IdempotencyKey = None) -> Job:
        return jobs().rerank(job, asked, key)

    @app.get("/jobs/<job>/case", summary="The case as it was submitted")
    def get_case(job: JobId) -> CaseRequest:
        return jobs().case(job)

    _add_result_routes(app, jobs)


def _add_result_routes(app: APIGatewayRestResolver, jobs: Callable[[], Jobs]) -> None:
    @app.get("/jobs/<job>/result", summary="The ranking; a very large one redirects to its download")
    def get_result(job: JobId) -> Response[Result | None]:
        space = jobs().workspace(job)
        if space.results.size(RESULT_FILE) <= MAX_REPLY_BYTES:
            return Response(200, "application/json", questions.read_result(space))
        url = next(file.url for file in jobs().downloads(job) if file.name == RESULT_FILE)
        return Response(303, headers={"Location": url})

    @app.get("/jobs/<job>/downloads", summary="Addresses of the result's files")
    def get_downloads(job: JobId) -> Downloads:
        return Downloads(files=jobs().downloads(job))

    @app.get("/jobs/<job>/changes", summary="How a re-rank differs from its parent, and why")
    def get_changes(job: JobId) -> Changes:
        return jobs().changes(job)

    # A POST, so that the patient's gene is not in a URL, which proxies log.
    @app.post("/jobs/<job>/why", summary="What became of a gene's variants, or of one variant")
    def ask_why(job: JobId, question: WhyQuestion) -> WhyAnswer:
        return questions.explain(jobs().workspace(job), question.query)
