"""The genes, ranges and consequences that a search is narrowed to."""

import re

from phenosieve.bundle.reader import Bundle
from phenosieve.case.findings import Findings, did_you_mean, near_names, quoted
from phenosieve.case.limits import MAX_GENES, MAX_INTERVALS, check_size
from phenosieve.case.patient import Interval
from phenosieve.case.spellings import plain
from phenosieve.case.tables import split_list
from phenosieve.errors import InputError
from phenosieve.genes import Genes, genes_of
from phenosieve.genome import CONTIG_LENGTHS, contig_index
from phenosieve.variants.terms import Consequence, term_names

_DATE = re.compile(r"(?i)\d+[-/.](mar|sep|dec|oct|\d+[-/.]\d+)|(mar|sep|dec|oct)-\d")
_NUMBER = r"\d{1,3}(?:,\d{3}(?![\d:]))+|\d{1,10}"
_RANGE = re.compile(
    rf"([^\s,;:]+)(?::\s*({_NUMBER})(?:\s*(?:-|\u2013|\.\.)\s*({_NUMBER}))?)?(?![^\s,;])|[^\s,;]+"
)


def resolve_genes(entries: list[str], field: str, bundle: Bundle, findings: Findings) -> list[int]:
    names = split_list(entries)
    if entries and not names:
        raise InputError(f"The list of {field.replace('_', ' ')} is empty.")
    if not names:
        return []
    check_size(names, MAX_GENES, "genes")
    genes = genes_of(bundle)
    rows = set()
    for name in dict.fromkeys(names):
        if (gene := find_gene(name, bundle)) is not None:
            rows.add(gene)
        else:
            hint = _gene_hint(name, genes) if findings.has_room else ""
            findings.refuse(field, f"{quoted(name)} is not an HGNC gene.{hint}")
    return sorted(rows)


def find_gene(name: str, bundle: Bundle) -> int | None:
    """By symbol, or by HGNC, Ensembl or NCBI id."""
    genes = genes_of(bundle)
    if hgnc := re.fullmatch(r"(?i)HGNC[:_]?(\d{1,9})", name):
        return genes.by_hgnc.get(int(hgnc[1]))
    if entrez := re.fullmatch(r"(?i)(?:NCBIGene:)?(\d{1,9})", name):
        return genes.by_entrez.get(int(entrez[1]))
    if ensembl := re.fullmatch(r"(?i)(ENSG\d+)(\.\d+)?", name):
        rows = bundle.remember(
            "genes by Ensembl", lambda: {i: n for n, i in enumerate(genes.ensembl.tolist())}
        )
        return rows.get(ensembl[1].upper())
    return genes.find(name)


def _gene_hint(name: str, genes: Genes) -> str:
    if _DATE.match(name):
        return " A spreadsheet may have turned a symbol into a date."
    alike = (symbol for symbol in genes.symbol.tolist() if symbol[0] == name[0].upper())
    return did_you_mean(near_names(name, alike))


def resolve_intervals(entries: list[str], findings: Findings) -> list[Interval]:
    """Sorted, and merged where they touch."""
    check_size(entries, MAX_INTERVALS, "ranges")
    written = list(_RANGE.finditer("\n".join(entries)))
    check_size(written, MAX_INTERVALS, "ranges")
    if entries and not written:
        raise InputError("The list of ranges is empty.")
    ranges = []
    for match in written:
        if found := _range(match):
            ranges.append(found)
        else:
            findings.refuse("intervals", f"{quoted(match[0])} is not a range: write it as CHROM:FIRST-LAST.")
    merged: list[list[int]] = []
    for contig, first, last in sorted(ranges):
        if merged and merged[-1][0] == contig and first <= merged[-1][2] + 1:
            merged[-1][2] = max(merged[-1][2], last)
        else:
            merged.append([contig, first, last])
    return [Interval(contig=contig, first=first, last=last) for contig, first, last in merged]


def _range(match: re.Match[str]) -> tuple[int, int, int] | None:
    contig = contig_index(match[1] or "")
    if contig is None:
        return None
    length = max(lengths[contig] for lengths in CONTIG_LENGTHS.values())
    if not match[2]:
        return contig, 1, length
    first, last = int(match[2].replace(",", "")), int((match[3] or match[2]).replace(",", ""))
    return (contig, max(first, 1), min(last, length)) if first <= min(last, length) and last else None


def resolve_consequences(entries: list[str], findings: Findings) -> list[str]:
    """Sequence Ontology terms, as results spell them; `_variant` may be left off."""
    names = split_list([entry.replace("&", ",") for entry in entries])
    if not names:
        return []
    known = {plain(name).removesuffix("variant"): name for term in Consequence for name in term_names(term)}
    terms = []
    for name in names:
        if term := known.get(plain(name).removesuffix("variant")):
            terms.append(term)
        else:
            hint = did_you_mean(near_names(name, known.values(), 0.5)) if findings.has_room else ""
            findings.refuse("consequences", f"{quoted(name)} is not a consequence that is annotated.{hint}")
    return list(dict.fromkeys(terms))
