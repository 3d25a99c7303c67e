"""`phenosieve bundle`."""

from pathlib import Path

import click

from phenosieve.bundle.locate import find_bundle, installed_path
from phenosieve.bundle.reader import Bundle
from phenosieve.cli.publish import publish, rollback
from phenosieve.errors import InputError
from phenosieve.genome import ASSEMBLIES, Assembly

_FOLDER = click.Path(file_okay=False, path_type=Path)
_assembly_option = click.option("--assembly", type=click.Choice(ASSEMBLIES, case_sensitive=False))


@click.group(commands=[publish, rollback])
def bundle() -> None:
    """Build, inspect and publish reference data.

    \b
    Examples:
      phenosieve bundle build full --assembly GRCh38
      phenosieve bundle info
    """


@bundle.command()
@click.argument("manifest")
@_assembly_option
@click.option("--out", type=_FOLDER, help="Where to put it. Without this it is installed as the default.")
@click.option(
    "--set", "settings", multiple=True, metavar="NAME=VALUE", help="Set a variable of the manifest."
)
@click.option("--base", type=_FOLDER, help="Start from this bundle, and run only the steps given by --only.")
@click.option("--only", multiple=True, metavar="STEP", help="With --base: a step to run again.")
def build(
    manifest: str,
    assembly: Assembly | None,
    out: Path | None,
    settings: tuple[str, ...],
    base: Path | None,
    only: tuple[str, ...],
) -> None:
    """Compile the sources that MANIFEST lists; `full` downloads the providers' current files.

    \b
    Examples:
      phenosieve bundle build full --assembly GRCh38
      phenosieve bundle build lab.toml --base bundles/may --only clinvar --out bundles/june
    """
    from phenosieve.bundle.build.builder import build_bundle
    from phenosieve.bundle.build.manifest import read_manifest

    if only and not base:
        raise InputError("--only needs --base, the bundle that the other tables come from.")
    plan = read_manifest(manifest, assembly, dict(setting.partition("=")[::2] for setting in settings))
    _describe(
        build_bundle(plan, out or installed_path(plan.assembly), Bundle.open(base) if base else None, only)
    )


@bundle.command()
@click.argument("folder", type=_FOLDER, required=False)
@_assembly_option
@click.option("--json", "as_json", is_flag=True, help="Print bundle.json.")
def info(folder: Path | None, assembly: Assembly | None, as_json: bool) -> None:
    """Show a bundle's version and sources; by default, of the one that `rank` would use."""
    found = find_bundle(folder, assembly)
    if as_json:
        click.echo(found.info.model_dump_json(indent=1))
        return
    _describe(found)
    for source in found.info.sources:
        click.echo(f"  {source.kind:22} {source.release:12} {source.name} ({source.licence})")


@bundle.command()
@click.argument("folder", type=_FOLDER, required=False)
@_assembly_option
def verify(folder: Path | None, assembly: Assembly | None) -> None:
    """Check every file of a bundle against its checksum."""
    from phenosieve.bundle.writer import damaged_files

    found = find_bundle(folder, assembly)
    if damaged := damaged_files(found):
        raise InputError(*(f"{name} is missing or damaged." for name in damaged))
    click.echo(f"All {len(found.info.files)} files of bundle {found.info.version} are intact.")


def _describe(found: Bundle) -> None:
    info = found.info
    megabytes = sum(file.size for file in info.files.values()) / 1e6
    click.echo(f"{info.name} {info.version}, {info.assembly}, {megabytes:,.0f} MB, in {found.root}")
