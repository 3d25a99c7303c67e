"""The few classes of consequence that the default model tells apart."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from phenosieve.variants.consequences.flags import has
from phenosieve.variants.effects import Effects
from phenosieve.variants.terms import Consequence

_SPLICE_SITE = Consequence.splice_acceptor_variant | Consequence.splice_donor_variant
_EXONS_LOST = Consequence.transcript_ablation | Consequence.exon_loss_variant | Consequence.feature_truncation
_IN_FRAME = (
    Consequence.inframe_insertion
    | Consequence.inframe_deletion
    | Consequence.protein_altering_variant
    | Consequence.feature_elongation
)
_SILENT = (
    Consequence.synonymous_variant | Consequence.start_retained_variant | Consequence.stop_retained_variant
)


class Class(IntEnum):
    NONSENSE = 0  # exons lost too
    FRAMESHIFT = 1
    SPLICE_SITE = 2
    POSSIBLE_NONSENSE = 3  # the known sequence leaves it open
    START_OR_STOP_LOST = 4
    IN_FRAME = 5
    MISSENSE = 6
    OPEN = 7
    SPLICE_REGION = 8
    # Too few of the rest are known to be pathogenic to learn from.
    AMPLIFICATION = 9
    SILENT = 10
    RNA_EXON = 11
    UNTRANSLATED = 12
    INTRON = 13
    OUTSIDE = 14


LEARNT_CLASSES = int(Class.AMPLIFICATION)


def classes_of(effects: Effects) -> NDArray[np.int64]:
    terms, is_coding = effects.terms, effects.protein_length > 0
    is_open = has(terms, Consequence.coding_sequence_variant)
    in_rna = has(terms, Consequence.non_coding_transcript_exon_variant | _SPLICE_SITE | _EXONS_LOST)
    rules = {
        Class.RNA_EXON: ~is_coding & in_rna,
        Class.NONSENSE: has(terms, _EXONS_LOST | Consequence.stop_gained),
        Class.FRAMESHIFT: has(terms, Consequence.frameshift_variant),
        Class.SPLICE_SITE: has(terms, _SPLICE_SITE),
        Class.START_OR_STOP_LOST: has(terms, Consequence.start_lost | Consequence.stop_lost),
        Class.AMPLIFICATION: has(terms, Consequence.transcript_amplification),
        Class.IN_FRAME: has(terms, _IN_FRAME),
        Class.MISSENSE: has(terms, Consequence.missense_variant),
        Class.POSSIBLE_NONSENSE: is_open
        & has(effects.open_terms, Consequence.stop_gained)
        & (effects.ref_amino_acid > 0),
        Class.OPEN: is_open,
        Class.SPLICE_REGION: is_coding
        & has(terms, Consequence.splice_region_variant | Consequence.splice_donor_5th_base_variant),
        Class.SILENT: has(terms, _SILENT),
        Class.UNTRANSLATED: has(
            terms, Consequence.five_prime_UTR_variant | Consequence.three_prime_UTR_variant
        ),
        Class.INTRON: has(terms, Consequence.intron_variant),
    }
    return np.select(list(rules.values()), [int(name) for name in rules], int(Class.OUTSIDE))


def is_truncating(classes: NDArray[np.int64]) -> NDArray[np.bool_]:
    return classes <= Class.POSSIBLE_NONSENSE.value
