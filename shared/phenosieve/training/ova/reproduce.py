"""Repeats the OVA paper's experiments: `python -m phenosieve.training.ova.reproduce PAGE`."""

import tempfile
from itertools import chain
from pathlib import Path

import click

from phenosieve.bundle.build.builder import build_bundle
from phenosieve.bundle.build.manifest import Manifest, read_manifest
from phenosieve.bundle.reader import Bundle
from phenosieve.errors import InputError
from phenosieve.training.markdown import around_section, write_section
from phenosieve.training.ova import experiments
from phenosieve.training.ova.past import later_diseases, without_later_sources

_SECTION = "ova"
_MANIFEST = "infra/manifests/shared-data.toml"
_EXOME = "exomes/HG002.GRCh38.deepvariant.vcf.gz"
_PAST, _PRESENT, _LATER = "2020-10-12", "2025-01-16", "2026-06-06"
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.argument(
    "page", type=click.Path(exists=True, dir_okay=False, path_type=Path), default="docs/accuracy.md"
)
@click.option("--bundle", "present", type=_FOLDER, help=f"GRCh38 with HPO {_PRESENT}; built if not given.")
@click.option("--past-bundle", "past", type=_FOLDER, help=f"With HPO {_PAST}; built if not given.")
@click.option("--data", type=_FOLDER, default="../shared/data", show_default=True)
@click.option(
    "--trials", "size", type=click.IntRange(20), default=400, show_default=True, help="In each set."
)
def reproduce(page: Path, present: Path | None, past: Path | None, data: Path, size: int) -> None:
    """Write the figures into PAGE, between its ova markers. The forests are fitted anew, and not kept."""
    try:
        around_section(page, _SECTION)
        if missing := [str(path) for path in (Path(_MANIFEST), data / _EXOME) if not path.is_file()]:
            raise InputError(
                f"Not found: {', '.join(missing)}. Run this at the top of the repository, "
                "with the development data in --data."
            )
        with tempfile.TemporaryDirectory() as folder:
            write_section(page, _SECTION, _report(present, past, data, size, Path(folder)))
    except InputError as error:
        raise click.UsageError(str(error)) from error


def _report(present: Path | None, past: Path | None, data: Path, size: int, work: Path) -> str:
    def manifest(release: str) -> Manifest:
        return read_manifest(_MANIFEST, "GRCh38", {"hpo": release, "data": str(data.resolve())})

    def bundle(folder: Path | None, release: str) -> Bundle:
        found = Bundle.open(folder) if folder else build_bundle(manifest(release), work / release)
        if not any(s.kind == "hpo_genes" and s.release == release for s in found.info.sources):
            raise InputError(f"The bundle {folder} was not built from HPO {release}.")
        return found

    now, then = bundle(present, _PRESENT), bundle(past, _PAST)
    pasts = {
        "All sources": then,
        "Sources up to 2020": without_later_sources(then, manifest(_PAST), work / "early"),
    }
    study = experiments.Study.of(now, size, work)
    blocks = chain(
        experiments.among_random_genes(study, then),
        experiments.planted_exomes(study, data / _EXOME),
        experiments.time_split(pasts, later_diseases(then, manifest(_LATER)), size, work),
        experiments.timings(study),
    )
    return "\n\n".join(blocks)


if __name__ == "__main__":
    reproduce()
