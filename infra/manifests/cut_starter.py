"""Cuts the starter's source files down to the rows and columns that the builder reads: `make starter`."""

import lzma
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from xopen import xopen

from phenosieve.bundle import starter
from phenosieve.bundle.build.genes import CONSTRAINT_COLUMNS, HGNC_COLUMNS
from phenosieve.bundle.build.genome.mane import MANE_COLUMNS
from phenosieve.bundle.build.genome.refseq import read_rows
from phenosieve.bundle.build.manifest import SourceSpec, read_manifest
from phenosieve.bundle.build.sources import Source
from phenosieve.genome import ASSEMBLIES, Assembly

OUT = Path(starter.__file__).parent
MANIFEST = Path(__file__).with_name("shared-data.toml")
DATA = Path(__file__).parents[3] / "shared" / "data"
HPO_RELEASE = "2026-06-06"
LINKS = DATA / "hpo" / "2025-01-16" / "genes_to_phenotype.txt.xz"


def source(kind: str, assembly: Assembly = "GRCh38") -> Source:
    specs = read_manifest(MANIFEST, assembly, {"hpo": HPO_RELEASE}).wanted()
    return Source(next(spec for spec in specs if spec.kind == kind))


def write(name: str, lines: Iterable[str]) -> None:
    (OUT / name).write_bytes(lzma.compress("".join(lines).encode(), preset=9 | lzma.PRESET_EXTREME))


def table(columns: Mapping[str, str], rows: Iterable[Mapping[str, str]]) -> Iterable[str]:
    """Under the provider's own column names, so that the manifest need not give any."""
    return dict.fromkeys("\t".join(row.values()) + "\n" for row in (columns, *rows))


def transcripts(refseq: Source) -> Iterator[str]:
    """Predicted transcripts are used only for a gene that has no other."""
    rows = list(read_rows(refseq))
    curated = {row.symbol for row in rows if row.name.startswith("N")}
    for row in rows:
        if row.name.startswith("N") or not (row.symbol in curated or row.symbol.startswith("LOC")):
            yield "\t".join(row.cells[:12]) + "\n"


def clinvar(vcf: Source) -> Iterator[str]:
    with vcf.text() as lines:
        for line in lines:
            site, _, info = line.rpartition("\t")
            kept = re.findall(r"\b(?:CLNDISDB|CLNREVSTAT|CLNSIG)=[^;\n]*", info)
            yield line if line.startswith("#") else f"{site}\t{';'.join(kept)}\n"


def main() -> None:
    approved = (row for row in source("hgnc").rows(HGNC_COLUMNS) if row["status"] == "Approved")
    write("hgnc.tsv.xz", table(HGNC_COLUMNS, approved))
    canonical = (row for row in source("constraint").rows(CONSTRAINT_COLUMNS) if row["canonical"] == "true")
    write("gnomad_constraint.tsv.xz", table(CONSTRAINT_COLUMNS, canonical))
    links = {"entrez": "ncbi_gene_id", "disease": "disease_id"}
    spec = SourceSpec(kind="hpo_genes", path=str(LINKS), release="", licence="")
    write("hpo_genes.tsv.xz", table(links, Source(spec).rows(links)))
    write("mane.tsv.xz", table(MANE_COLUMNS, source("mane").rows(MANE_COLUMNS)))
    write("clinvar_pathogenic.GRCh38.vcf.xz", clinvar(source("clinvar")))
    with xopen(source("protein_fasta").path, "rt") as proteins:
        write("uniprot.fasta.xz", (re.sub(r"(?m)^([^>].*)\n(?!>|\Z)", r"\1", proteins.read()),))
    for kind in ("hpo_ontology", "hpo_annotations"):  # unaltered, as HPO's licence asks
        shutil.copyfile(source(kind).path, OUT / source(kind).name)
    for assembly in ASSEMBLIES:
        refseq = source("refseq", assembly)
        write(refseq.name.replace(".gz", ".xz"), transcripts(refseq))
        sites = f"1000G_peddy_sites.{assembly}.vcf.gz"
        shutil.copyfile(DATA / "frequency" / sites, OUT / sites)


if __name__ == "__main__":
    main()
