"""ClinGen's list of alleles that may cause disease although they are common (Ghosh et al. 2018)."""

from functools import cache

import numpy as np

from phenosieve.columns import strings
from phenosieve.genome import ASSEMBLIES, CONTIGS, Assembly
from phenosieve.variants.alleles import Alleles

# Contig, position in GRCh37 and in GRCh38, REF, ALT.
_EXCEPTIONS = (
    ("3", (15686693, 15645186), "G", "C"),  # BTD c.1330G>C
    ("3", (128598490, 128879647), "C", "CTAAG"),  # ACAD9 c.-44_-41dup
    ("6", (26091179, 26090951), "C", "G"),  # HFE c.187C>G
    ("6", (26093141, 26092913), "G", "A"),  # HFE c.845G>A
    ("12", (121175678, 120737875), "C", "T"),  # ACADS c.511C>T
    ("13", (20763612, 20189473), "C", "T"),  # GJB2 c.109G>A
    ("13", (73409497, 72835359), "G", "A"),  # PIBF1 c.1214G>A
    ("16", (3299468, 3249468), "C", "T"),  # MEFV c.1223G>A
    ("16", (3299586, 3249586), "G", "A"),  # MEFV c.1105C>T
)


@cache
def frequency_exceptions(assembly: Assembly) -> Alleles:
    contigs, positions, refs, alts = zip(*_EXCEPTIONS, strict=True)
    pos = np.array(positions, dtype=np.int32)[:, ASSEMBLIES.index(assembly)]
    contig = np.array([CONTIGS.index(name) for name in contigs], dtype=np.uint8)
    return Alleles(contig, pos, pos, strings(refs), strings(alts), np.zeros(len(pos), dtype=np.uint8))
