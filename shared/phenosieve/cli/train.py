"""`phenosieve train`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from phenosieve.bundle.locate import find_bundle
from phenosieve.bundle.reader import Bundle
from phenosieve.bundle.writer import BundleWriter, writing_bundle
from phenosieve.errors import InputError
from phenosieve.extras import require_build_extra
from phenosieve.genome import ASSEMBLIES, Assembly
from phenosieve.phenotype.phenomenet import has_phenomenet
from phenosieve.scoring.pvp.features import MODELS
from phenosieve.scoring.pvp.model import require_phenomenet

if TYPE_CHECKING:
    from phenosieve.bundle.build.labelled import LabelledVariants
    from phenosieve.training.pvp.fit import Fitted

_FOLDER = click.Path(file_okay=False, path_type=Path)
_OVA = "ova"


def _choice(*names: str) -> "click.Choice[str]":
    return click.Choice(names, case_sensitive=False)


@click.command()
@click.option("--bundle", "folder", type=_FOLDER, help="The bundle to train; by default the installed one.")
@click.option("--assembly", type=_choice(*ASSEMBLIES), help="Without --bundle: which installed bundle.")
@click.option("--out", type=_FOLDER, help="Put the new version here, and leave the bundle as it is.")
@click.option(
    "--model", "models", type=_choice(*MODELS, _OVA), multiple=True, help="Fit only this; repeatable."
)
@click.option(
    "--variants",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="PVP: a VCF with ClinVar's CLNSIG, on the bundle's assembly, instead of the bundle's own labels.",
)
@click.option(
    "--negatives",
    type=_choice("balanced", "pathogenic", "benign"),
    help="PVP: pathogenic variants of other diseases, benign ones, or half of each (the default).",
)
@click.option(
    "--pathogenicity",
    type=_choice("scores", "severity"),
    help="PVP: CADD, DANN and GWAVA (the default if the bundle has them), or the consequence's severity.",
)
@click.option("--diseases", type=click.IntRange(2), help="PVP: learn from at most this many diseases.")
@click.option("--cross-validate", is_flag=True, help="PVP: also report 10-fold AUC and F-measure; slower.")
def train(
    folder: Path | None,
    assembly: Assembly | None,
    out: Path | None,
    models: tuple[str, ...],
    variants: Path | None,
    **settings: Any,
) -> None:
    """Fit the PVP and OVA forests, and add them to a bundle as a new version.

    \b
    Examples:
      phenosieve train --bundle bundles/GRCh38
      phenosieve train --model pvp --variants lab.vcf.gz --out bundles/lab
    """
    require_build_extra("Training")
    from phenosieve.training.ova import fit as ova
    from phenosieve.training.pvp import fit as pvp

    bundle = find_bundle(folder, assembly)
    wanted = _trainable(bundle, models)
    with writing_bundle(out or bundle.root, bundle.info.name, bundle.info.assembly) as writer:
        writer.adopt(bundle)
        if names := [name for name in wanted if name in MODELS]:
            chosen = pvp.Settings(**{name: value for name, value in settings.items() if value is not None})
            for fitted in pvp.add_models(bundle, writer, names, _labelled(bundle, writer, variants), chosen):
                click.echo(_summary(fitted))
        if _OVA in wanted:
            ova.add_models(bundle, writer)
            click.echo(f"{_OVA}: fitted on the bundle's diseases")
    trained = Bundle.open(out or bundle.root)
    click.echo(f"{trained.info.name} {trained.info.version}, in {trained.root}")


def _trainable(bundle: Bundle, asked: tuple[str, ...]) -> list[str]:
    """Those asked for, whose tables the bundle must have; else all whose tables it has."""
    from phenosieve.scoring.ova.model import has_ova_tables, load

    possible = [*(MODELS if has_phenomenet(bundle) else ()), *([_OVA] if has_ova_tables(bundle) else ())]
    wanted = list(dict.fromkeys(asked or possible or MODELS))
    for name in wanted:
        if name in MODELS:
            require_phenomenet(bundle, name)
        else:
            load("ova-average", bundle)  # it needs the same tables, and says how to get them
    return wanted


def _labelled(bundle: Bundle, writer: BundleWriter, vcf: Path | None) -> "LabelledVariants":
    from phenosieve.bundle.build.labelled import LABELLED_TABLE, LabelledVariants, read_labelled
    from phenosieve.bundle.build.manifest import SourceSpec
    from phenosieve.bundle.build.sources import Source

    if vcf:
        source = Source(SourceSpec(kind="own_labels", path=str(vcf), release="undated", licence="own"))
        writer.sources = [info for info in writer.sources if info != source.info] + [source.info]
        return read_labelled(bundle, source)
    if not bundle.has(LABELLED_TABLE):
        raise InputError(
            "The bundle has no labelled variants: give ClinVar's VCF, or your own, as --variants."
        )
    return bundle.table(LabelledVariants, LABELLED_TABLE)


def _summary(fitted: "Fitted") -> str:
    card, checked = fitted.card, fitted.validation
    figures = f"; AUC {checked.auc:.3f}, F-measure {checked.f_measure:.3f}" if checked else ""
    recipe = f"{card.genotypes:,} genotypes, {card.pathogenicity}, {card.negatives} negatives"
    return f"{fitted.model}: {recipe}{figures}"
