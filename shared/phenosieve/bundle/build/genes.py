"""Imports HGNC's genes and gnomAD's constraint."""

import re
from collections import Counter

import numpy as np

from phenosieve.bundle.build.step import Context, Step
from phenosieve.columns import Texts
from phenosieve.genes import CONSTRAINT_TABLE, GENES_TABLE, Constraint, Genes, Locus, genes_of

HGNC_COLUMNS = {
    "hgnc": "hgnc_id",
    "symbol": "symbol",
    "name": "name",
    "status": "status",
    "aliases": "alias_symbol",
    "previous": "prev_symbol",
    "entrez": "entrez_id",
    "ensembl": "ensembl_gene_id",
    "uniprot": "uniprot_ids",
    "mgi": "mgd_id",
    "locus": "locus_type",
}
CONSTRAINT_COLUMNS = {
    "gene": "gene",
    "canonical": "canonical",
    "pli": "pLI",
    "loeuf": "oe_lof_upper",
    "missense_z": "mis_z",
    "observed_missense": "obs_mis",
    "observed_lof": "obs_lof",
    "recessive_probability": "pRec",
}


def import_genes(context: Context) -> None:
    rows = context.one("hgnc").rows(HGNC_COLUMNS, optional=("aliases", "mgi", "ensembl", "status"))
    approved = [row for row in rows if row["status"] in ("Approved", "")]
    if context.one("hgnc").spec.options.get("symbols_from_mane"):
        _take_newer_symbols(approved, context)
    approved.sort(key=lambda row: row["symbol"])
    old = _old_symbols(approved)
    genes = Genes(
        symbol=Texts.of(row["symbol"] for row in approved),
        name=Texts.of(row["name"] for row in approved),
        hgnc=np.array([int(row["hgnc"].removeprefix("HGNC:")) for row in approved], dtype=np.int32),
        entrez=np.array([int(row["entrez"] or 0) for row in approved], dtype=np.int32),
        ensembl=Texts.of(row["ensembl"] for row in approved),
        uniprot=Texts.of(" ".join(_listed(row["uniprot"])) for row in approved),
        mgi=Texts.of(" ".join(_listed(row["mgi"])) for row in approved),
        locus=np.array([_locus(row["locus"]) for row in approved], dtype=np.uint8),
        old_symbol=Texts.of(old),
        old_symbol_gene=np.array(list(old.values()), dtype=np.int32),
    )
    context.writer.put(GENES_TABLE, genes)


def _take_newer_symbols(genes: list[dict[str, str]], context: Context) -> None:
    """For a copy of HGNC that is older than the MANE release, which carries HGNC's symbols too."""
    taken = {gene["symbol"] for gene in genes}
    for mane in context.all("mane"):
        newer = {row["hgnc"]: row["symbol"] for row in mane.rows({"hgnc": "HGNC_ID", "symbol": "symbol"})}
        for gene in genes:
            if (symbol := newer.get(gene["hgnc"])) and symbol not in taken:
                gene.update(symbol=symbol, previous=f"{gene['previous']}|{gene['symbol']}")


def _old_symbols(genes: list[dict[str, str]]) -> dict[str, int]:
    old: dict[str, int] = {}
    for column in ("aliases", "previous"):  # a previous symbol outranks another gene's alias
        pairs = [(name, gene) for gene, row in enumerate(genes) for name in _listed(row[column].upper())]
        uses = Counter(name for name, _ in set(pairs))
        old |= {name: gene for name, gene in pairs if uses[name] == 1}
    return old


def _listed(cell: str) -> list[str]:
    return re.findall(r"[^|,\s]+", cell)


def _locus(locus_type: str) -> Locus:
    if locus_type == "gene with protein product":
        return Locus.PROTEIN_CODING
    if locus_type.startswith("RNA"):
        return Locus.LONG_RNA if locus_type.endswith(("long non-coding", "cluster")) else Locus.SMALL_RNA
    return Locus.PSEUDOGENE if "pseudogene" in locus_type else Locus.OTHER


def import_constraint(context: Context) -> None:
    genes = genes_of(context.bundle)
    measures = {name: np.full(len(genes), np.nan, dtype=np.float32) for name in Constraint.__annotations__}
    for row in context.one("constraint").rows(CONSTRAINT_COLUMNS, optional=("canonical",)):
        gene = genes.find(row["gene"])
        if gene is None or row["canonical"].lower() == "false":
            continue
        if genes.symbol[gene] == row["gene"] or np.isnan(measures["pli"][gene]):
            for name, values in measures.items():
                values[gene] = np.nan if row[name] in ("", "NA") else float(row[name])
    context.writer.put(CONSTRAINT_TABLE, Constraint(**measures))


STEPS = [
    Step("genes", import_genes, kinds=("hgnc",), required=True),
    Step("constraint", import_constraint, kinds=("constraint",)),
]
