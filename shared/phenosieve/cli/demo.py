"""`phenosieve demo`."""

from pathlib import Path

import click

from phenosieve.cli.options import FOLDER, json_option, local_options
from phenosieve.cli.rank import rank
from phenosieve.example import EXAMPLE_TERMS, EXAMPLE_VCF


@click.command()
@click.option(
    "--out", type=FOLDER, default="phenosieve-demo", show_default=True, help="The folder for the result."
)
@local_options
@json_option
@click.pass_context
def demo(context: click.Context, out: Path, bundle: Path | None, threads: int | None, as_json: bool) -> None:
    """Rank the example: a real exome with two DHODH alleles of Miller syndrome planted in it.

    \b
    Example:
      phenosieve demo --out demo
    """
    context.invoke(
        rank,
        vcf=(str(EXAMPLE_VCF),),
        hpo=EXAMPLE_TERMS,
        out=out,
        bundle=bundle,
        threads=threads,
        as_json=as_json,
    )
