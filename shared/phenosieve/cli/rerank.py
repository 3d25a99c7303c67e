"""`phenosieve rerank`."""

from pathlib import Path
from typing import Any

import click

from phenosieve.cli.options import FOLDER, case_options, json_option, local_options
from phenosieve.cli.table import show_result, show_table
from phenosieve.pipeline.changes import Changes
from phenosieve.pipeline.rerank import rerank_case
from phenosieve.pipeline.stated import stated_fields
from phenosieve.progress import stage_progress


@click.command()
@click.argument("earlier", type=FOLDER)
@click.option("--out", type=FOLDER, required=True, help="The folder for the new result.")
@case_options
@local_options
@json_option
def rerank(
    earlier: Path, out: Path, bundle: Path | None, threads: int | None, as_json: bool, **stated: Any
) -> None:
    """Rank the case in EARLIER again, and say what changed and why.

    Options not given stay as they were. New terms replace the old ones and need no VCF; a new bundle or
    new filters read the VCF again from where it was.

    \b
    Examples:
      phenosieve rerank child --hpo HP:0001250,HP:0002376 --out child-2
      phenosieve rerank child --bundle bundles/june --out child-june
    """
    with stage_progress() as on_progress:
        result, changes = rerank_case(earlier, stated_fields(**stated), out, bundle, threads, on_progress)
    show_result(result, out, as_json)
    if not as_json:
        _show_changes(changes)


def _show_changes(changes: Changes) -> None:
    click.echo(f"\nThe top candidates {'changed' if changes.top_changed else 'are the same'}.")
    rows = [
        (change.gene, str(change.old_rank or "-"), str(change.new_rank or "-"), "; ".join(change.reasons))
        for change in changes.genes
    ]
    show_table(("Gene", "Was", "Now", "Why"), rows)
