"""`phenosieve bundle publish` and `rollback`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from phenosieve.bundle.locate import find_bundle
from phenosieve.errors import InputError
from phenosieve.genome import ASSEMBLIES, Assembly
from phenosieve.progress import tracked

if TYPE_CHECKING:
    from phenosieve.aws.stack import Stack

stack_option = click.option(
    "--stack", default="phenosieve", show_default=True, envvar="PHENOSIEVE_STACK", show_envvar=True,
    help="The deployed stack.",
)  # fmt: skip
_assembly_option = click.option("--assembly", type=click.Choice(ASSEMBLIES, case_sensitive=False))
_reanalyse_option = click.option(
    "--reanalyse", is_flag=True, help="Then rank every stored case again; only changes are announced."
)
_at_once_option = click.option(
    "--at-once",
    type=click.IntRange(min=1),
    default=10,
    show_default=True,
    help="Cases to reanalyse at a time.",
)


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), required=False)
@_assembly_option
@stack_option
@_reanalyse_option
@_at_once_option
def publish(
    folder: Path | None, assembly: Assembly | None, stack: str, reanalyse: bool, at_once: int
) -> None:
    """Make a bundle a stack's current one; by default, for each assembly, the one that `rank` would use.

    \b
    Example:
      phenosieve bundle publish bundles/june --reanalyse
    """
    from phenosieve.aws.reference.publishing import publish_bundle
    from phenosieve.aws.stack import aws_errors_as_messages, named_stack

    deployed = named_stack(stack)
    with aws_errors_as_messages():
        for wanted in [assembly] if folder or assembly else ASSEMBLIES:
            bundle = find_bundle(folder, wanted)
            if wanted not in (None, bundle.info.assembly):
                raise InputError(f"{folder} is a bundle for {bundle.info.assembly}, not {wanted}.")
            publish_bundle(deployed, bundle)
            click.echo(f"{bundle.info.assembly}: {bundle.info.name} {bundle.info.version} is current.")
        if reanalyse:
            _reanalyse(deployed, at_once)


@click.command()
@_assembly_option
@stack_option
@_reanalyse_option
@_at_once_option
def rollback(assembly: Assembly | None, stack: str, reanalyse: bool, at_once: int) -> None:
    """Make a stack's previous bundle current again.

    \b
    Example:
      phenosieve bundle rollback --assembly GRCh38
    """
    from phenosieve.aws.reference.publishing import roll_back
    from phenosieve.aws.stack import aws_errors_as_messages, named_stack

    deployed = named_stack(stack)
    with aws_errors_as_messages():
        click.echo("{}: {} is current again.".format(*roll_back(deployed, assembly)))
        if reanalyse:
            _reanalyse(deployed, at_once)


def _reanalyse(stack: "Stack", at_once: int) -> None:
    from phenosieve.aws.jobs.reanalysis import outdated_jobs, reanalyse

    ranked = changed = failed = 0
    for job in tracked(reanalyse(stack, outdated_jobs(stack), at_once), "Reanalysing", unit="case"):
        if job.status != "succeeded":
            failed += 1
            click.echo(f"{job.id}  {job.status}: {job.error.message if job.error else ''}", err=True)
            continue
        ranked += 1
        if job.top_changed:
            changed += 1
            click.echo(f"{job.id}  top candidates changed")
    click.echo(f"Cases ranked again: {ranked}; changed: {changed}; failed: {failed}.")
    if failed:
        raise click.exceptions.Exit(1)
