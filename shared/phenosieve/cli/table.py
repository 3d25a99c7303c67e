"""A result as a short table for the terminal."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from phenosieve.results.model import GeneResult, Result, VariantResult

_GENES_SHOWN = 10
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Users' text with nothing in it that a terminal would obey."""
    return _CONTROL.sub(" ", text)


def show_result(result: "Result", out: Path, as_json: bool = False) -> None:
    for warning in result.warnings:
        click.echo(f"Note: {printable(warning)}", err=True)
    if as_json:
        click.echo(result.model_dump_json(indent=1))
        return
    if result.assembly:
        counts = result.counts
        click.echo(
            f"{counts.alleles_read:,} alleles read ({result.assembly}); "
            f"{counts.candidates:,} candidates in {result.genes_ranked:,} genes.\n"
        )
    if result.genes:
        header = ("Rank", "Gene", "Score", "Mode", "Variants", "Disease")
        show_table(header, [_row(gene) for gene in result.genes[:_GENES_SHOWN]])
        click.echo()
    if not result.genes or result.strong_candidate is False:
        click.echo("No strong candidate." if result.genes else "No candidate.")
    click.echo(f"Report: {out / 'report.html'}")


def show_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Empty columns are left out, and lines are cut to the terminal's width."""
    columns = [list(map(printable, column)) for column in zip(header, *rows, strict=True) if any(column[1:])]
    padded = [[cell.ljust(max(map(len, column))) for cell in column] for column in columns]
    width = shutil.get_terminal_size((140, 24)).columns
    for number, cells in enumerate(zip(*padded, strict=True)):
        line = "  ".join(cells).rstrip()
        click.secho(line if len(line) <= width else f"{line[: width - 3]}...", bold=not number or None)


def _row(gene: "GeneResult") -> tuple[str, ...]:
    variants = ", ".join(_short_name(variant) for variant in gene.variants if variant.contributing)
    disease = gene.disease.name if gene.disease else ""
    return str(gene.rank), gene.gene, f"{gene.score:.3f}", gene.inheritance or "", variants, disease


def _short_name(variant: "VariantResult") -> str:
    protein = variant.hgvs_p if variant.hgvs_p and "?" not in variant.hgvs_p else None
    name = protein or variant.hgvs_c or f"{variant.chrom}:{variant.pos}"
    return name.rpartition(":")[2][:22] if protein or variant.hgvs_c else name
