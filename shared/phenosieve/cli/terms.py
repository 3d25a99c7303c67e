"""`phenosieve terms`."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from phenosieve.bundle.locate import find_bundle
from phenosieve.cli.options import FOLDER, json_option
from phenosieve.phenotype.search import search_diseases, search_terms


@click.command()
@click.argument("query", nargs=-1, required=True)
@click.option("--diseases", is_flag=True, help="Search OMIM and ORPHA diseases instead.")
@click.option("--limit", type=click.IntRange(min=1), default=15, show_default=True, help="How many to list.")
@click.option("--bundle", type=FOLDER, help="Default: the installed bundle, else the starter.")
@json_option
def terms(query: tuple[str, ...], diseases: bool, limit: int, bundle: Path | None, as_json: bool) -> None:
    """Find HPO terms by label, synonym or id.

    \b
    Examples:
      phenosieve terms small jaw
      phenosieve terms --diseases marfan
    """
    search = search_diseases if diseases else search_terms
    hits = search(find_bundle(bundle, None), " ".join(query), limit)
    if as_json:
        click.echo(json.dumps([asdict(hit) for hit in hits], indent=2))
    elif not hits:
        click.echo("Nothing matches: try fewer or shorter words.", err=True)
    else:
        for hit in hits:
            click.echo(f"{hit.id:<12} {hit.label}" + (f"  ({hit.matched})" if hit.matched else ""))
