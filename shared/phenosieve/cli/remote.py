"""`phenosieve submit`, `status` and `fetch`."""

from itertools import islice
from pathlib import Path
from typing import Any, get_args

import click
from tqdm import tqdm

from phenosieve.aws.client import Client
from phenosieve.cli.options import FOLDER, case_options, json_option
from phenosieve.cli.publish import stack_option
from phenosieve.cli.table import show_result
from phenosieve.errors import InputError
from phenosieve.pipeline.folder import staged_workspace
from phenosieve.pipeline.stated import build_request
from phenosieve.service.checks import files_named
from phenosieve.service.job import Job, Status

_out_option = click.option("--out", type=FOLDER, help="The folder for the result. Default: the job's id.")


@click.command()
@click.argument("vcf", nargs=-1)
@click.option("--wait", is_flag=True, help="Wait for the ranking, and fetch it.")
@_out_option
@case_options
@click.option("--key", help="An idempotency key: submitting with it again gives the same job.")
@stack_option
@json_option
def submit(wait: bool, out: Path | None, key: str | None, stack: str, as_json: bool, **stated: Any) -> None:
    """Rank one case on a deployed stack. It takes the options of `rank`; --out implies --wait.

    \b
    Example:
      phenosieve submit child.vcf.gz --hpo HP:0001250,HP:0001263 --wait
    """
    case, client = build_request(**stated), Client.of_stack(stack)
    size = sum(path.stat().st_size for path in map(Path, files_named(case)) if path.is_file())
    with _bytes_bar("Uploading", size) as bar:
        job = client.submit(case, key, bar.update)
    if wait or out:
        click.echo(f"Job {job.id}", err=True)
        _fetch(client, job.id, out, as_json)
    else:
        click.echo(job.model_dump_json(indent=1) if as_json else job.id)


@click.command()
@click.argument("job_id", metavar="[JOB]", required=False)
@click.option("--only", type=click.Choice(get_args(Status)), help="List jobs of this status only.")
@click.option("--limit", type=click.IntRange(min=1), default=20, show_default=True, help="Jobs to list.")
@stack_option
@json_option
def status(job_id: str | None, only: Status | None, limit: int, stack: str, as_json: bool) -> None:
    """Show a job, or your latest jobs.

    \b
    Example:
      phenosieve status --only waiting
    """
    client = Client.of_stack(stack)
    jobs = [client.job(job_id)] if job_id else list(islice(client.jobs(only), limit))
    for job in jobs:
        created = f"{job.created.astimezone():%Y-%m-%d %H:%M}"
        line = f"{job.id}  {created}  {job.status:9}  {job.case_id}  {_detail(job)}"
        click.echo(job.model_dump_json() if as_json else line.rstrip())
    if not jobs:
        click.echo("No jobs.", err=True)


@click.command()
@click.argument("job_id", metavar="JOB")
@_out_option
@stack_option
@json_option
def fetch(job_id: str, out: Path | None, stack: str, as_json: bool) -> None:
    """Download a job's result folder, waiting for it if need be.

    \b
    Example:
      phenosieve fetch 3ef4b34bc167d7ded40bd81084fff64b --out child
    """
    _fetch(Client.of_stack(stack), job_id, out, as_json)


def _fetch(client: Client, job_id: str, out: Path | None, as_json: bool) -> None:
    job = _wait(client, job_id)
    if job.error and job.error.kind == "input":
        raise InputError(job.error.message)
    if job.status != "succeeded":
        raise click.ClickException(f"The job's status is {job.status}. {_detail(job)}")
    out = out or Path(job.id)
    with _bytes_bar("Downloading", None) as bar, staged_workspace(out, None) as space:
        result = client.fetch(job.id, space.results, bar.update)
    show_result(result, out, as_json)


def _wait(client: Client, job_id: str) -> Job:
    with tqdm(disable=None, leave=False, bar_format="{desc} {bar} {elapsed}") as bar:

        def show(job: Job) -> None:
            bar.n, bar.total = (job.progress.done, job.progress.total) if job.progress else (0, 1)
            bar.set_description_str(_detail(job) or job.status)

        return client.wait(job_id, show)


def _detail(job: Job) -> str:
    if job.error:
        return job.error.message
    if job.progress:
        return f"{job.progress.stage}, {job.progress.done} of {job.progress.total} steps done"
    return f"for {job.waiting_for}" if job.waiting_for else ""


def _bytes_bar(label: str, total: int | None) -> "tqdm[Any]":
    return tqdm(desc=label, total=total, unit="B", unit_scale=True, disable=None, leave=False, delay=0.3)
