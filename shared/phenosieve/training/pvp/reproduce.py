"""Repeats the PVP paper's experiments: `python -m phenosieve.training.pvp.reproduce PAGE --bundle DIR`."""

from pathlib import Path

import click

from phenosieve.bundle.locate import find_bundle
from phenosieve.errors import InputError
from phenosieve.scoring.pvp.model import require_phenomenet
from phenosieve.training.markdown import around_section, write_section
from phenosieve.training.pvp import experiments, phenotypes
from phenosieve.training.pvp.study import Study

_SECTION = "pvp"
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.argument(
    "page", type=click.Path(exists=True, dir_okay=False, path_type=Path), default="docs/accuracy.md"
)
@click.option("--bundle", "folder", type=_FOLDER, help="A GRCh37 bundle; by default the installed one.")
@click.option("--data", type=_FOLDER, default="../shared/data", show_default=True)
@click.option("--cases", type=click.IntRange(20), default=600, show_default=True)
def reproduce(page: Path, folder: Path | None, data: Path, cases: int) -> None:
    """Write the figures into PAGE, between its pvp markers. The forests are fitted anew, and not kept."""
    try:
        around_section(page, _SECTION)
        bundle = find_bundle(folder, "GRCh37")
        if bundle.info.assembly != "GRCh37":
            raise InputError("The scored variants are on GRCh37: give a bundle of that assembly.")
        require_phenomenet(bundle, "pvp")
    except InputError as error:
        raise click.UsageError(str(error)) from error
    study = Study.of(bundle, data, cases)
    blocks = [
        *experiments.data(study),
        *experiments.cross_validation(study),
        *experiments.planted_variants(study),
        *experiments.noise(study),
        *experiments.differences(study),
        *experiments.departures(study),
        *phenotypes.hypothyroidism(bundle),
        *phenotypes.phenomenet_checks(bundle, data),
    ]
    write_section(page, _SECTION, "\n\n".join(blocks))


if __name__ == "__main__":
    reproduce()
