"""The phenotypes of every gene and of every disease that has a gene, indexed by term."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import Columns, Ragged, array_table

LINKS_TABLE = "priors/links"
PROFILES_TABLE = "priors/profiles"


class Mechanism(IntEnum):
    UNKNOWN = 0
    LOSS_OF_FUNCTION = 1
    ALTERED_PRODUCT = 2  # gain of function, dominant negative, or missense only


@array_table
class Links(Columns):
    """A gene with one of its diseases, sorted by gene."""

    gene: NDArray[np.int32]
    disease: NDArray[np.int32]  # -1 for a gene that only Gene2Phenotype knows
    disease_profile: NDArray[np.int32]
    gene_profile: NDArray[np.int32]
    modes: NDArray[np.uint16]  # DiseaseMode; the gene's, where the disease states none
    onset: NDArray[np.float32]  # [links, 2]: earliest and latest, in years; NaN when not stated
    disease_genes: NDArray[np.int32]  # how many genes the disease has
    is_omim: NDArray[np.bool_]
    is_risk_factor: NDArray[np.bool_]
    is_contiguous: NDArray[np.bool_]  # a syndrome of several deleted genes that this one alone does not cause
    mechanism: NDArray[np.uint8]  # Mechanism
    confidence: NDArray[np.uint8]  # Gene2Phenotype's for the gene: 0 unlisted to 3 definitive


@array_table
class Summaries(Columns):
    """One row a profile."""

    terms: NDArray[np.float32]
    expected_terms: NDArray[np.float32]  # the sum of their frequencies
    patients: NDArray[np.float32]  # in the largest cohort
    information: NDArray[np.float32]  # of its terms and their ancestors, each weighted by its frequency
    norm: NDArray[np.float32]  # of the same, as a vector


@array_table
class Profiles:
    """A profile is the terms of one disease, or those of all of one gene's. Diseases come first."""

    summaries: Summaries
    holders: Ragged  # for each term, the profiles with it or with a term below it
    frequency: NDArray[np.float16]  # along holders.values: share of patients with it or a term below it
    direct: NDArray[np.float16]  # along holders.values: the same for the very term, 0 when not annotated
    share: NDArray[np.float16]  # along holders.values: how much of the profile lies at or below it
    usual_share: NDArray[np.float32]  # for each term, `share` averaged over diseases
    gain: NDArray[np.float32]  # for each term, the IC that it adds to its parents
    term_words: Ragged
    word_holders: Ragged  # for each word, the profiles with it in a term's label
    word_namers: Ragged  # for each word, the profiles with it in a disease's name
    word_ic: NDArray[np.float32]
    profile_vectors: NDArray[np.float32]  # [profiles, rank]: terms that occur together point the same way
    term_vectors: NDArray[np.float16]  # [terms, rank]

    def __len__(self) -> int:
        return len(self.summaries)


def links_of(bundle: Bundle) -> Links:
    return bundle.table(Links, LINKS_TABLE)


def profiles_of(bundle: Bundle) -> Profiles:
    return bundle.table(Profiles, PROFILES_TABLE)
