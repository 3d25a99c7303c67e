"""Evidence for genes that have no disease yet: their animal models, and the company that they keep."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.phenotype.information import ICTables
from phenosieve.phenotype.phenomenet import MODEL_ORGANISMS, gene_similarities, has_phenomenet
from phenosieve.scoring.default.facts import Facts
from phenosieve.scoring.default.network import Matrix
from phenosieve.scoring.default.phenotype import LinkScores
from phenosieve.scoring.ova.seeds import choose_seeds
from phenosieve.scoring.ova.signals import SIGNALS, Company, as_columns


def organism_standing(bundle: Bundle, tables: ICTables, terms: NDArray[np.int32], gene_count: int) -> Matrix:
    """[MODEL_ORGANISMS, genes]: standard scores among the genes that have a model; NaN for the others."""
    if not has_phenomenet(bundle):
        return np.full((len(MODEL_ORGANISMS), gene_count), np.nan, dtype=np.float32)
    similarities = gene_similarities(bundle, tables, terms)
    return np.stack([_standardised(getattr(similarities, species)) for species in MODEL_ORGANISMS])


def newcomer_order(standing: Matrix) -> Matrix:
    """One number a gene from its `organism_standing`; 0 for a gene without models."""
    return np.asarray(np.nan_to_num(np.fmax.reduce(standing)))


def functional_signals(bundle: Bundle, facts: Facts, scores: LinkScores, genes: NDArray[np.int32]) -> Matrix:
    """[genes, SIGNALS]: likeness to the genes whose diseases resemble the patient's."""
    return as_columns(likely_company(bundle, facts, scores).signals(genes), SIGNALS, len(genes))


def likely_company(bundle: Bundle, facts: Facts, scores: LinkScores) -> Company:
    similarity = np.full(facts.gene_count, np.nan, dtype=np.float32)
    np.fmax.at(similarity, facts.links.gene, scores.likelihood)
    return _company(bundle, tuple(scores.terms.tolist()), similarity.tobytes())


@lru_cache(maxsize=1)  # scoring and explaining ask for the same one
def _company(bundle: Bundle, terms: tuple[int, ...], similarity: bytes) -> Company:
    return Company(bundle, np.array(terms, np.int32), choose_seeds(np.frombuffer(similarity, np.float32)))


def _standardised(values: Matrix) -> Matrix:
    known = values[~np.isnan(values)]
    return np.asarray(
        (values - known.mean()) / (known.std() + 1e-6) if len(known) else values, dtype=np.float32
    )
