"""Alleles on the toy genome, and their effects as plain values."""

import random
from dataclasses import replace

import numpy as np

from phenosieve.genes import genes_of
from phenosieve.variants.consequences import effects_of
from phenosieve.variants.terms import term_names
from tests.support.alleles import small_alleles
from tests.support.toy_genome import CHR21, GENOME


def toy_alleles(*edits):
    """Each is a position, a number of bases to replace from there, and what replaces them."""
    pos, lengths, alt = zip(*edits, strict=True)
    return small_alleles(CHR21, pos, [GENOME[at : at + n] for at, n in zip(pos, lengths, strict=True)], alt)


def snv(pos):
    return toy_alleles((pos, 1, "C" if GENOME[pos] == "A" else "A"))


def structural(kind, pos, end, alt="<SV>"):
    alleles = toy_alleles((pos, 1, alt))
    return replace(alleles, end=np.array([end], dtype=np.int32), kind=np.array([kind], dtype=np.uint8))


def random_edits(places, count, seed):
    """SNVs, MNVs, padded indels, duplications and complex alleles."""
    rng, edits = random.Random(seed), []
    while len(edits) < count:
        pos, size = rng.choice(places), rng.randint(1, 7)
        bases = "".join(rng.choices("ACGT", k=size))
        length, alt = rng.choice(
            [
                (1, bases[0]),
                (size, bases),
                (size + 1, GENOME[pos]),
                (1, GENOME[pos] + bases),
                (1, GENOME[pos : pos + size + 1]),
                (rng.randint(1, 7), bases),
            ]
        )
        if alt != GENOME[pos : pos + length]:
            edits.append((pos, length, alt))
    return edits


def edited(pos, ref, alt):
    return GENOME[:pos] + alt + GENOME[pos + len(ref) :]


def terms_by_gene(bundle, alleles):
    _, effects = effects_of(bundle, alleles)
    symbols = genes_of(bundle).symbol
    return {
        symbols[gene]: "&".join(term_names(int(terms)))
        for gene, terms in zip(effects.gene, effects.terms, strict=True)
    }
