"""`phenosieve why`."""

from functools import partial
from pathlib import Path

import click


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.argument("query", metavar="GENE|CHROM:POS")
@click.option("--bundle", type=click.Path(path_type=Path), help="The run's bundle, if it has been moved.")
@click.option("--json", "as_json", is_flag=True, help="Print the answer as JSON.")
def why(folder: Path, query: str, bundle: Path | None, as_json: bool) -> None:
    """Say what became of a gene's variants, or of one variant, in the result in FOLDER.

    \b
    Examples:
      phenosieve why child SCN1A
      phenosieve why child chr2:166002537
    """
    from phenosieve.bundle.info import INFO_FILE
    from phenosieve.bundle.locate import find_bundle
    from phenosieve.pipeline.folder import finished_results
    from phenosieve.pipeline.plan import load_plan
    from phenosieve.pipeline.why import why as answer_to
    from phenosieve.pipeline.workspace import Workspace
    from phenosieve.store import FolderStore
    from phenosieve.workers import core_count

    results = finished_results(folder)
    used = Path(load_plan(results).bundle_root)
    bundle = bundle or (used if (used / INFO_FILE).is_file() else None)
    space = Workspace(FolderStore(Path.cwd()), results, results, partial(find_bundle, bundle))
    answer = answer_to(space, query, cores=core_count())
    click.echo(answer.model_dump_json(indent=1) if as_json else answer.text())
