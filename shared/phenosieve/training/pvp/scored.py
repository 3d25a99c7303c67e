"""The variants of the reproduction: GAVIN's labelled and scored SNVs, and one real exome. All are GRCh37."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from xopen import xopen

from phenosieve.bundle.build.labelled import LabelledVariants, labelled_variants
from phenosieve.bundle.reader import Bundle
from phenosieve.columns import Columns, array_table, strings
from phenosieve.genome import contig_index
from phenosieve.scoring.default.classes import Class, classes_of
from phenosieve.scoring.pvp.features import SCORES
from phenosieve.variants.alleles import Alleles
from phenosieve.variants.lookup import evidence_of

_LABELS = "scores/gavin_benchmark.labels_CADD_SnpEff.GRCh37.vcf.gz"
_SCORES = "scores/gavin_benchmark.PredictSNP2_CADD_DANN_GWAVA.GRCh37.vcf.gz"
_EXOME = "exomes/NA12878.GRCh37.freebayes.vcf.gz"
_PATHOGENIC, _BENIGN = ("P", "LP"), ("B", "LB")
_MOST_FREQUENT = 0.01
_NON_CODING = (Class.UNTRANSLATED, Class.INTRON, Class.OUTSIDE)


class Site(NamedTuple):
    contig: int
    pos: int
    ref: str
    alt: str


@array_table
class ScoredVariants(Columns):
    variants: LabelledVariants
    scores: NDArray[np.float32]  # [variants, SCORES]
    rare: NDArray[np.bool_]
    coding: NDArray[np.bool_]
    exome_copies: NDArray[np.int64]  # 0 for a labelled variant


def read_variants(bundle: Bundle, data: Path) -> ScoredVariants:
    return ScoredVariants.concat([_labelled(bundle, data), _exome(bundle, data)])


def _labelled(bundle: Bundle, data: Path) -> ScoredVariants:
    label = {site: _field(r"CLSF=(\w+)", rest) for site, rest in _records(data / _LABELS)}
    info = {
        site: rest for site, rest in _records(data / _SCORES) if label.get(site) in (*_PATHOGENIC, *_BENIGN)
    }
    patterns = [rf";{name.upper()}S=([-\d.eE]*\d)" for name in SCORES]
    scores = [[float(_field(pattern, rest) or "nan") for pattern in patterns] for rest in info.values()]
    diseases = [
        " ".join(f"OMIM:{n}" for n in re.findall(r"omim.org/entry/(\d+)", rest)) for rest in info.values()
    ]
    pathogenic = np.array([label[site] in _PATHOGENIC for site in info])
    variants = labelled_variants(bundle, _alleles(list(info)), pathogenic, strings(diseases))
    return _described(
        bundle, variants, np.array(scores, dtype=np.float32), np.zeros(len(info), dtype=np.int64)
    )


def _exome(bundle: Bundle, data: Path) -> ScoredVariants:
    """Its rare coding variants. None has a score."""
    copies = {site: _field(r"\tGT\S*\t([^:\s]+)", rest).count("1") for site, rest in _records(data / _EXOME)}
    copies = {site: count for site, count in copies.items() if count}
    size = len(copies)
    variants = labelled_variants(
        bundle, _alleles(list(copies)), np.zeros(size, dtype=bool), strings([""] * size)
    )
    unscored = np.full((size, len(SCORES)), np.nan, dtype=np.float32)
    exome = _described(bundle, variants, unscored, np.array(list(copies.values())))
    return exome[exome.rare & exome.coding]


def _described(
    bundle: Bundle, variants: LabelledVariants, scores: NDArray[np.float32], copies: NDArray[np.int64]
) -> ScoredVariants:
    rare = ~(evidence_of(bundle, variants.alleles, blind_clinvar=True).frequency > _MOST_FREQUENT)
    return ScoredVariants(variants, scores, rare, ~np.isin(classes_of(variants.effects), _NON_CODING), copies)


def _records(path: Path) -> Iterator[tuple[Site, str]]:
    """Each record with one plain ALT, and its columns from QUAL on."""
    with xopen(path, threads=0) as lines:
        for chrom, pos, _, ref, alt, rest in (line.split("\t", 5) for line in lines if line[0] != "#"):
            if (contig := contig_index(chrom)) is not None and alt.isalpha():
                yield Site(contig, int(pos), ref, alt), rest


def _field(pattern: str, text: str) -> str:
    found = re.search(pattern, text)
    return found[1] if found else ""


def _alleles(sites: Sequence[Site]) -> Alleles:
    contigs, positions, refs, alts = zip(*sites, strict=True)
    pos = np.array(positions, dtype=np.int32)
    end = pos + np.array([len(ref) - 1 for ref in refs], dtype=np.int32)
    return Alleles(
        np.array(contigs, np.uint8), pos, end, strings(refs), strings(alts), np.zeros(len(pos), np.uint8)
    )
