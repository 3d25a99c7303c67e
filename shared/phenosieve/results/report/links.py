"""Links out. Nothing is sent to these sites until the reader follows one."""

from urllib.parse import quote

from phenosieve.genome import CONTIGS, MT, Assembly, contig_index
from phenosieve.results.model import GeneResult, VariantResult

_PAGE_OF_PREFIX = {
    "OMIM": "https://omim.org/entry/",
    "ORPHA": "https://www.orpha.net/en/disease/detail/",
    "DECIPHER": "https://www.deciphergenomics.org/syndrome/",
    "HP": "https://hpo.jax.org/browse/term/HP:",
    "MP": "https://www.informatics.jax.org/vocab/mp_ontology/MP:",
    "GO": "https://amigo.geneontology.org/amigo/term/GO:",
}
_CLINVAR = "https://www.ncbi.nlm.nih.gov/clinvar"
_GNOMAD = "https://gnomad.broadinstitute.org"
_GNOMAD_RELEASE = {"GRCh37": "r2_1", "GRCh38": "r4"}
_UCSC_NAME = {"GRCh37": "hg19", "GRCh38": "hg38"}


def of_id(identifier: str) -> str | None:
    prefix, _, number = identifier.partition(":")
    return _PAGE_OF_PREFIX[prefix] + quote(number, safe="") if prefix in _PAGE_OF_PREFIX else None


def of_gene(gene: GeneResult, assembly: Assembly | None) -> dict[str, str]:
    symbol = quote(gene.gene, safe="")
    return {
        "OMIM": f"https://omim.org/search?search=approved_gene_symbol:{symbol}",
        "ClinVar": f"{_CLINVAR}/?term={symbol}%5Bgene%5D",
        "gnomAD": f"{_GNOMAD}/gene/{symbol}?dataset=gnomad_{_GNOMAD_RELEASE[assembly or 'GRCh38']}",
        "ClinGen": f"https://search.clinicalgenome.org/kb/genes/{quote(gene.hgnc_id, safe=':')}",
    }


def of_variant(variant: VariantResult, assembly: Assembly) -> dict[str, str]:
    contig = contig_index(variant.chrom)
    if contig is None:
        return {}
    chrom = "M" if contig == MT else CONTIGS[contig]
    # GRCh37's mitochondrion is GRCh38's, and only there do these sites have it.
    assembly = "GRCh38" if contig == MT else assembly
    release, span = _GNOMAD_RELEASE[assembly], f"{variant.pos}-{variant.end}"
    if (variant.ref + variant.alt).isalpha():
        alleles = quote(_unpadded(variant.ref.upper(), variant.alt.upper()))
        gnomad = f"variant/{chrom}-{variant.pos}-{alleles}?dataset=gnomad_{release}"
    else:
        gnomad = f"region/{chrom}-{span}?dataset=gnomad_sv_{release}"
    found = {
        "gnomAD": f"{_GNOMAD}/{gnomad}",
        "UCSC": f"https://genome.ucsc.edu/cgi-bin/hgTracks?db={_UCSC_NAME[assembly]}&position=chr{chrom}:{span}",
    }
    if variant.clinvar and variant.clinvar.id:
        found["ClinVar"] = f"{_CLINVAR}/variation/{variant.clinvar.id}/"
    return found


def _unpadded(ref: str, alt: str) -> str:
    """gnomAD knows an allele without the bases that a longer one of its record added."""
    while min(len(ref), len(alt)) > 1 and ref[-1] == alt[-1]:
        ref, alt = ref[:-1], alt[:-1]
    return f"{ref}-{alt}"
