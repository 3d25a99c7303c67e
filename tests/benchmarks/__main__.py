"""python -m tests.benchmarks [ROW...]: prints a Markdown table. Needs Linux, bcftools and bgzip."""

import sys
import time
import traceback
from pathlib import Path

import click

from tests.benchmarks.generate import WHOLE_GENOME
from tests.benchmarks.inputs import DATA, Inputs
from tests.benchmarks.measure import ROOT
from tests.benchmarks.rows import ROWS

FOLDER = click.Path(file_okay=False, resolve_path=True, path_type=Path)


@click.command()
@click.argument("rows", nargs=-1, type=click.Choice(list(ROWS)))
@click.option("--cache", type=FOLDER, default=ROOT / "build" / "bench", help="Keeps the generated inputs.")
@click.option("--bundle", type=FOLDER, help="A GRCh38 bundle from `make bundle`; built if not given.")
@click.option("--records", default=WHOLE_GENOME, show_default=True, help="In a genome.")
def main(rows, cache, bundle, records):
    """Measure the named rows, or all. Ratios are of wall time; genomes are set against `bcftools view`."""
    if not DATA.is_dir():
        raise click.ClickException("The benchmarks need the development data in ../shared/data.")
    cache.mkdir(parents=True, exist_ok=True)
    inputs, failed = Inputs(cache, bundle, records), False
    print("| Work | Measured | Result | At most | Met |\n|---|---|---|---|---|", flush=True)
    for name in rows or ROWS:
        start = time.perf_counter()
        try:
            for line in ROWS[name](inputs):
                print("|", " | ".join(line.cells()), "|", flush=True)
        except Exception:  # one broken row must not cost the others their figures
            traceback.print_exc()
            failed = True
        print(f"{name} took {time.perf_counter() - start:.0f} s", file=sys.stderr)
    sys.exit(failed)


if __name__ == "__main__":
    main()
