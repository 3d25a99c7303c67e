"""Chooses, for each allele, the genes to report and one transcript in each."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.variants.alleles import Alleles
from phenosieve.variants.consequences.flags import has, worst
from phenosieve.variants.consequences.transcripts import effects_of_edits
from phenosieve.variants.edits import edits_of
from phenosieve.variants.effects import Effects
from phenosieve.variants.regions import ranked_genes
from phenosieve.variants.terms import Consequence
from phenosieve.variants.transcripts import Integers, is_principal, territories_of

_BATCH = 32_768  # alleles at a time, which bounds the working arrays
_OUTSIDE = (
    Consequence.upstream_gene_variant | Consequence.downstream_gene_variant | Consequence.intergenic_variant
)

# Each opens a tier of like severity. Another transcript displaces MANE's only from a higher tier.
_TIER_HEADS = (
    Consequence.stop_lost,
    Consequence.splice_donor_5th_base_variant,
    Consequence.start_retained_variant,
    Consequence.five_prime_UTR_variant,
    Consequence.intron_variant,
    Consequence.upstream_gene_variant,
)
_TIER_OF_BIT = np.searchsorted(_TIER_HEADS, 1 << np.arange(33), side="right")


def effects_of(bundle: Bundle, alleles: Alleles) -> tuple[NDArray[np.int64], Effects]:
    """One effect for each allele and gene, and the allele's row for each: ascending, and none left out."""
    starts = range(0, max(len(alleles), 1), _BATCH)
    parts = [_effects_of_batch(bundle, alleles[start : start + _BATCH]) for start in starts]
    rows = np.concatenate([rows + start for start, (rows, _) in zip(starts, parts, strict=True)])
    return rows, Effects.concat([effects for _, effects in parts])


def _effects_of_batch(bundle: Bundle, alleles: Alleles) -> tuple[NDArray[np.int64], Effects]:
    edits = edits_of(alleles)
    rows, transcript = territories_of(bundle).overlapping(
        alleles.contig, np.minimum(edits.first, edits.last), np.maximum(edits.first, edits.last)
    )
    effects = effects_of_edits(bundle, alleles, edits, rows, transcript)
    chosen = _best_in_each_gene(rows, effects)
    chosen = chosen[_worth_a_row(bundle, rows[chosen], effects, chosen)]
    return rows[chosen].astype(np.int64), effects[chosen]


def _best_in_each_gene(rows: Integers, effects: Effects) -> Integers:
    severity = worst(effects.terms)
    # Transcripts are in the order of gene and role, so a tie goes to MANE Select.
    merit = _TIER_OF_BIT[severity] << 7 | ~is_principal(effects.role) << 6 | severity
    opens = (np.diff(rows, prepend=-1) != 0) | (np.diff(effects.gene, prepend=-1) != 0)
    best: Integers = np.minimum.reduceat(merit << 40 | np.arange(len(rows)), np.flatnonzero(opens))
    return best & ((1 << 40) - 1)


def _worth_a_row(bundle: Bundle, rows: Integers, effects: Effects, chosen: Integers) -> NDArray[np.bool_]:
    """A gene that the allele only lies near is dropped when there is a better account of the allele."""
    terms = effects.terms[chosen]
    outside, far = has(terms, _OUTSIDE), has(terms, Consequence.intergenic_variant)
    in_exon = (
        has(terms, ~(_OUTSIDE | Consequence.intron_variant)) & ranked_genes(bundle)[effects.gene[chosen]]
    )
    explained, near_some = (np.bincount(rows, weights=flags)[rows] > 0 for flags in (in_exon, ~far))
    is_first = np.diff(rows, prepend=-1) != 0
    return np.where(far, ~near_some & is_first, ~(outside & explained))
