"""PVP's 60 features of a genotype in a patient."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from phenosieve.phenotype.information import Lineage
from phenosieve.phenotype.ontology import Ontology
from phenosieve.phenotype.phenomenet import MODEL_ORGANISMS, SPECIES, Species
from phenosieve.scoring.default.classes import Class, classes_of
from phenosieve.variants.effects import Effects
from phenosieve.variants.evidence import PREDICTORS

# The three models differ only in whose phenotypes give a gene its similarity.
MODELS: dict[str, tuple[Species, ...]] = {
    "pvp": SPECIES,
    "pvp-human": ("human",),
    "pvp-model": MODEL_ORGANISMS,
}
SCORES = ("cadd", "gwava", "dann")
Pathogenicity = Literal["scores", "severity"]

# The paper's high-level phenotypes. One that a release has retired is never flagged.
_HP = """0000078 0000291 0000708 0001001 0001939 0002086 0006476 0009126 0010515 0010948 0010987 0011017
    0011025 0011277 0011482 0011915 0040063"""
_MP = """0000003 0000358 0000428 0000462 0000516 0000685 0000716 0001188 0001213 0001270 0001533 0001663
    0001672 0001764 0001790 0001983 0002060 0002089 0002095 0002106 0002109 0002138 0002139 0002163 0002164
    0002396 0003385 0004133 0004134 0005408 0005451 0005621 0009389 0010678 0010769 0012719 0013328"""
HIGH_LEVEL = (*(f"HP:{number}" for number in _HP.split()), *(f"MP:{number}" for number in _MP.split()))

FEATURES = ("inheritance", *SCORES, "similarity", "homozygous", *HIGH_LEVEL)
SIMILARITY_COLUMN = FEATURES.index("similarity")

# A forest reads only the order of these values.
_SEVERITY = {
    Class.NONSENSE: 1.0,
    Class.FRAMESHIFT: 1.0,
    Class.SPLICE_SITE: 0.95,
    Class.POSSIBLE_NONSENSE: 0.9,
    Class.START_OR_STOP_LOST: 0.8,
    Class.IN_FRAME: 0.65,
    Class.AMPLIFICATION: 0.65,
    Class.MISSENSE: 0.6,
    Class.OPEN: 0.5,
    Class.RNA_EXON: 0.4,
    Class.SPLICE_REGION: 0.3,
    Class.SILENT: 0.1,
    Class.UNTRANSLATED: 0.1,
    Class.INTRON: 0.05,
    Class.OUTSIDE: 0.0,
}


class Inheritance(IntEnum):
    RECESSIVE = 0
    X_LINKED = 1
    DOMINANT = 2
    OTHER = 3


def severity(effects: Effects) -> NDArray[np.float32]:
    """From 0 to 1, by the consequence alone."""
    return np.array([_SEVERITY[name] for name in Class], dtype=np.float32)[classes_of(effects)]


def pathogenicity_columns(
    kind: Pathogenicity, effects: Effects, predictions: NDArray[np.float32]
) -> NDArray[np.float32]:
    """[variants, SCORES], NaN where one is missing. Severity stands in for each of the three."""
    if kind == "severity":
        return np.repeat(severity(effects)[:, None], len(SCORES), axis=1)
    return predictions[:, [PREDICTORS.index(name) for name in SCORES]]


def high_level_flags(phenomenet: Ontology, patient: Sequence[Lineage]) -> NDArray[np.bool_]:
    """For each of HIGH_LEVEL, whether the patient has a phenotype under it."""
    above = {ancestor for term in patient for ancestor in term.ancestors.tolist()}
    return np.array([phenomenet.find(term) in above for term in HIGH_LEVEL])


def feature_rows(
    inheritance: NDArray[np.integer],
    pathogenicity: NDArray[np.float32],
    similarity: NDArray[np.float32],
    homozygous: NDArray[np.bool_],
    flags: NDArray[np.bool_],
) -> NDArray[np.float32]:
    """[genotypes, FEATURES]. `flags` are one patient's, or have a row for each genotype."""
    flags = np.broadcast_to(flags, (len(similarity), len(HIGH_LEVEL)))
    return np.column_stack([inheritance, pathogenicity, similarity, homozygous, flags]).astype(np.float32)
