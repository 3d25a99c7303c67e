"""Places ClinVar's pathogenic alleles in their genes and proteins."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.build.step import Context
from phenosieve.bundle.reader import Bundle
from phenosieve.columns import Ragged
from phenosieve.genes import genes_of
from phenosieve.phenotype.diseases import diseases_of
from phenosieve.scoring.default.classes import Class, classes_of, is_truncating
from phenosieve.scoring.default.pathogenic import (
    PATHOGENIC_SITES_TABLE,
    PathogenicCounts,
    PathogenicSites,
    Substitutions,
    residue_keys,
)
from phenosieve.variants.alleles import Alleles
from phenosieve.variants.consequences import effects_of
from phenosieve.variants.effects import Effects
from phenosieve.variants.keys import allele_keys
from phenosieve.variants.lookup import evidence_of, pathogenic_alleles
from phenosieve.variants.transcripts import TRANSCRIPTS_TABLE


def place_pathogenic_alleles(context: Context) -> None:
    bundle = context.bundle
    known = pathogenic_alleles(bundle)
    if not known or not bundle.has(TRANSCRIPTS_TABLE):
        return
    rows, effects = main_effects(bundle, known.alleles)
    if not len(rows):
        return
    known, classes = known[rows], classes_of(effects)
    keys, missense, truncating = allele_keys(known.alleles), classes == Class.MISSENSE, is_truncating(classes)
    disease_rows = {name.decode(): row for row, name in enumerate(diseases_of(bundle).id.tolist())}
    diseases = Ragged.of(
        [disease_rows[d] for d in ids.split() if d in disease_rows] for ids in known.diseases
    )
    stars = evidence_of(bundle, known.alleles).clinvar_stars
    substitutions = Substitutions(residue_keys(effects), effects.alt_amino_acid, keys, stars)[missense]

    def by_gene(genes: NDArray[np.int32]) -> NDArray[np.int32]:
        return np.bincount(genes, minlength=len(genes_of(bundle))).astype(np.int32)

    counts = PathogenicCounts(
        alleles=by_gene(effects.gene),
        missense=by_gene(effects.gene[missense]),
        truncating=by_gene(effects.gene[truncating]),
        by_disease=np.bincount(diseases.values, minlength=len(disease_rows)).astype(np.int32),
        scale=PathogenicCounts.scale_for(len(keys)),
    )
    by_residue = substitutions[np.argsort(substitutions.residue, kind="stable")]
    sites = PathogenicSites(keys, effects.gene, missense, truncating, diseases, by_residue, counts)
    context.writer.put(PATHOGENIC_SITES_TABLE, sites)


def main_effects(bundle: Bundle, alleles: Alleles) -> tuple[NDArray[np.int64], Effects]:
    """For each allele in a gene, its row and its effect on the gene that it most likely acts through."""
    rows, effects = effects_of(bundle, alleles)
    classes = classes_of(effects)
    harmless = classes > Class.RNA_EXON
    has_no_disease = ~np.isin(effects.gene, diseases_of(bundle).genes.values)
    order = np.lexsort((effects.role, classes, has_no_disease, harmless, rows))
    best = order[np.unique(rows[order], return_index=True)[1]]
    best = best[classes[best] != Class.OUTSIDE]
    return rows[best].astype(np.int64), effects[best]
