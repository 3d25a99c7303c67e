"""`phenosieve evaluate`."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from phenosieve.bundle.locate import find_bundle
from phenosieve.extras import require_build_extra
from phenosieve.genome import ASSEMBLIES, Assembly

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.argument("cases", type=click.Path(exists=True, path_type=Path))
@click.option("--out", type=_FOLDER, required=True, help="For summary.md, ranks.tsv and ranks.png.")
@click.option("--exome", "exomes", type=_FILE, multiple=True, help="A healthy exome to plant in; repeatable.")
@click.option("--sample", help="Whose calls to use, in an exome with several samples.")
@click.option("--bundle", "folder", type=_FOLDER, help="By default the installed one, or the starter.")
@click.option(
    "--assembly",
    type=click.Choice(ASSEMBLIES, case_sensitive=False),
    help="Without --bundle; GRCh38 by default.",
)
@click.option(
    "--groups", type=_FILE, help="A table with the columns `id` and `group`, to report groups apart."
)
@click.option(
    "--fold-models", type=_FOLDER, help="Rank each case by the model that training kept from its gene."
)
@click.option(
    "--blind-clinvar/--show-clinvar", default=True, help="Hide the alleles' own records (the default)."
)
@click.option("--baselines/--no-baselines", default=True, help="Also rank by simple methods, PVP and OVA.")
@click.option(
    "--annotated-terms", is_flag=True, help="Use each diagnosis's own terms, disturbed, as the PVP paper did."
)
def evaluate(folder: Path | None, assembly: Assembly | None, **settings: Any) -> None:
    """Measure how often the causal gene of solved CASES comes first.

    CASES is a folder of phenopackets with their interpretations, or a file with one on each line.
    One case of each paper is ranked by its phenotypes alone, and planted in an exome.

    \b
    Example:
      phenosieve evaluate solved/ --exome healthy.vcf.gz --bundle bundles/GRCh38 --out accuracy
    """
    require_build_extra("Evaluation")
    from phenosieve.training.evaluation import run

    bundle = find_bundle(folder, assembly or (None if folder else "GRCh38"))
    click.echo(run.evaluate(run.Evaluation(**settings), bundle, partial(click.echo, err=True)))
