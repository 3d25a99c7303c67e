"""`python -m phenosieve.training.default`: trains the model that ships."""

from pathlib import Path

import click

from phenosieve.bundle.reader import Bundle
from phenosieve.errors import InputError
from phenosieve.scoring.default.network import SHIPPED_MODEL
from phenosieve.training.default.material import Material
from phenosieve.training.default.train import train

_EXISTING = click.Path(exists=True, file_okay=False, path_type=Path)
_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.option("--data", type=_EXISTING, required=True, help="The development data, with cases/ and exomes/.")
@click.option("--bundle", type=_EXISTING, required=True, help="GRCh38, with HPO 2025-01-16.")
@click.option("--older-bundle", type=_EXISTING, required=True, help="GRCh37, with HPO 2020-10-12.")
@click.option("--scratch", type=_FOLDER, required=True, help="For finished stages and each fold's model.")
@click.option("--out", type=_FOLDER, default=SHIPPED_MODEL, help="By default, the package's own model.")
def main(data: Path, bundle: Path, older_bundle: Path, scratch: Path, out: Path) -> None:
    try:
        train(Material(data, Bundle.open(bundle), Bundle.open(older_bundle), scratch), out, click.echo)
    except InputError as error:
        raise click.UsageError(str(error)) from error


if __name__ == "__main__":
    main()
