"""`phenosieve batch`."""

import json
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from phenosieve.bundle.reader import Bundle
from phenosieve.case.files import parse_request
from phenosieve.case.sheet import read_sheet
from phenosieve.cli.options import FOLDER, case_options, json_option, local_options
from phenosieve.cli.table import printable, show_table
from phenosieve.pipeline.batch import SUMMARY_FILE, Batch, Outcome
from phenosieve.pipeline.stated import stated_fields
from phenosieve.progress import tracked

_CASES_SHOWN = 30


@click.command()
@click.argument("sheet", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--out", type=FOLDER, required=True, help="Gets one folder for each case, and summary.tsv.")
@case_options
@local_options
@json_option
def batch(
    sheet: Path, out: Path, bundle: Path | None, threads: int | None, as_json: bool, **stated: Any
) -> None:
    """Rank every case of a sample sheet. Run it again to go on where it stopped.

    The sheet has the column `id` and any of `vcf`, `hpo`, `phenopacket`, `ped` and `proband`; any other
    option may be a column too. Paths are relative to the sheet. Options here hold where a cell is empty.
    It exits with 1 when some cases failed, and with 2 when all did.

    \b
    Example:
      phenosieve batch cases.tsv --out results --blind-clinvar
    """
    rows, defaults = read_sheet(sheet), stated_fields(**stated)
    if table := parse_request(defaults).frequency_table:  # a fault that all cases share is reported once
        defaults["frequency_table"] = str(Path(table).absolute())
    if bundle:
        Bundle.open(bundle)
    runner = Batch(out, bundle, threads)
    ended = {
        outcome.id: outcome for outcome in tracked(runner.run(rows, defaults), "Ranking", len(rows), "case")
    }
    outcomes = [ended[row.id] for row in rows]
    runner.write_summary(outcomes)
    failed = [outcome for outcome in outcomes if outcome.status == "failed"]
    for outcome in failed:
        click.echo(printable(f"Error: {outcome.id}: {outcome.message}"), err=True)
    if as_json:
        click.echo(json.dumps([asdict(outcome) for outcome in outcomes], indent=1))
    else:
        _show(outcomes, out)
    if failed:
        raise SystemExit(1 if len(failed) < len(outcomes) else 2)


def _show(outcomes: list[Outcome], out: Path) -> None:
    if len(outcomes) <= _CASES_SHOWN:
        show_table(("Case", "Status", "Top genes"), [(o.id, o.status, ", ".join(o.genes)) for o in outcomes])
    counts = ", ".join(f"{count} {status}" for status, count in Counter(o.status for o in outcomes).items())
    click.echo(f"{counts}. Summary: {out / SUMMARY_FILE}")
