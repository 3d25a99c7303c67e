"""`phenosieve rank`."""

from pathlib import Path
from typing import Any

import click

from phenosieve.cli.options import FOLDER, case_options, json_option, local_options
from phenosieve.cli.table import show_result
from phenosieve.pipeline.local import run_case
from phenosieve.pipeline.stated import build_request
from phenosieve.progress import stage_progress


@click.command()
@click.argument("vcf", nargs=-1)
@click.option("--out", type=FOLDER, required=True, help="The folder for the result.")
@case_options
@local_options
@json_option
def rank(out: Path, bundle: Path | None, threads: int | None, as_json: bool, **stated: Any) -> None:
    """Rank one case. A second VCF may hold structural variants; with none, genes rank by phenotype alone.

    \b
    Examples:
      phenosieve rank child.vcf.gz --hpo HP:0001250,HP:0001263 --out child
      phenosieve rank trio.vcf.gz sv.vcf.gz --phenopacket child.json --ped trio.ped --out child
      phenosieve rank --hpo "Ectopia lentis; Arachnodactyly" --out genes
    """
    request = build_request(**stated)
    with stage_progress() as on_progress:
        result = run_case(request, out, bundle, threads, on_progress)
    show_result(result, out, as_json)
