"""Weighs a gene's diseases by how the genotype fits their inheritance."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.columns import Columns, Ragged, array_table, offsets_of, spans
from phenosieve.inheritance.genotypes import Mode
from phenosieve.phenotype.diseases import DiseaseMode as Of
from phenosieve.scoring.default.facts import Facts
from phenosieve.scoring.default.network import Matrix
from phenosieve.scoring.default.priors import GERMLINE_MODES

# For a genotype's mode, the odds that it causes a disease of each mode; a disease takes its best.
_FITS: dict[Mode, dict[Of, float]] = {
    Mode.AD: {Of.DOMINANT: 1, Of.X_DOMINANT: 0.5, Of.RECESSIVE: 0.01},
    Mode.AR_HOM: {Of.RECESSIVE: 1, Of.X_RECESSIVE: 0.5, Of.DOMINANT: 0.03},
    Mode.AR_COMP_HET: {Of.RECESSIVE: 1, Of.X_RECESSIVE: 1, Of.DOMINANT: 0.01},
    Mode.AR_SINGLE: {Of.RECESSIVE: 1},
    Mode.XD: {Of.X_DOMINANT: 1, Of.DOMINANT: 0.5, Of.X_RECESSIVE: 0.1},
    Mode.XR: {Of.X_RECESSIVE: 1, Of.X_DOMINANT: 0.5, Of.Y_LINKED: 1, Of.RECESSIVE: 0.5, Of.DOMINANT: 0.3},
    Mode.MT: {Of.MITOCHONDRIAL: 1},
}
_MISFIT, _UNSTATED_FIT = 0.003, 0.4
_ONE_OF_CONTIGUOUS_GENES = 0.02  # a small variant, where the syndrome takes the loss of several genes
_BYSTANDER = 0.03  # a deleted gene of such a syndrome that causes nothing by itself
_TWIN_MARGIN = 5.0  # log odds
_PREFERENCE = 3.0  # in naming the disease: for one with phenotypes, and for OMIM's, which are by gene


def _log_fits() -> Matrix:
    stated = np.arange(GERMLINE_MODES + 1)
    fits = np.full((len(Mode), len(stated)), _MISFIT)
    for mode, by_disease_mode in _FITS.items():
        for disease_mode, fit in by_disease_mode.items():
            fits[mode] = np.maximum(fits[mode], fit * (stated & disease_mode.value > 0))
    fits[:, 0] = _UNSTATED_FIT
    return np.asarray(np.log(fits), dtype=np.float32)


_LOG_FITS = _log_fits()


@array_table
class Diagnoses(Columns):
    """Row for row with the hypotheses. A gene without a disease has NaN, and the link -1."""

    posterior: Matrix  # log chance, from the phenotypes alone, that the gene is the cause
    fitting: Matrix  # the same, with each disease weighed by the genotype's fit to it
    link: NDArray[np.int64]  # the best
    stated_fitting: Matrix  # `fitting` among the close diseases of OMIM's, as Orphanet's state no inheritance


def diagnose(
    facts: Facts,
    posterior: Matrix,
    gene: NDArray[np.int32],
    mode: NDArray[np.uint8] | None = None,
    is_small: NDArray[np.bool_] | None = None,
) -> Diagnoses:
    """`posterior` runs along the links; without genotypes, every mode fits."""
    links = facts.links
    first = np.searchsorted(links.gene, gene)
    counts = np.searchsorted(links.gene, gene, side="right") - first
    own = Ragged(offsets_of(counts), spans(first, counts).astype(np.int32))
    link, hypothesis = own.values, own.owners()
    fitting = posterior[link].copy()
    if mode is not None:
        fitting += _LOG_FITS[mode[hypothesis], links.modes[link] & np.uint16(GERMLINE_MODES)]
    if is_small is not None:
        share = np.where(is_small, _ONE_OF_CONTIGUOUS_GENES, np.where(facts.acts_alone[gene], 1, _BYSTANDER))
        fitting += np.log(share, dtype=np.float32)[hypothesis] * links.is_contiguous[link]
    merit = (
        fitting + _PREFERENCE * links.is_omim[link] + _PREFERENCE * facts.is_described[links.disease[link]]
    )
    is_best = merit == own.reduce(np.maximum, merit)[hypothesis]
    best_of_omim = own.reduce(np.maximum, np.where(links.is_omim[link], posterior[link], -np.inf), -np.inf)
    is_twin = ~links.is_omim[link] & (posterior[link] < best_of_omim[hypothesis] + _TWIN_MARGIN)
    return Diagnoses(
        stated_fitting=own.reduce(np.logaddexp, np.where(is_twin, -np.inf, fitting), np.nan),
        posterior=own.reduce(np.logaddexp, posterior[link], np.nan),
        fitting=own.reduce(np.logaddexp, fitting, np.nan),
        link=own.reduce(np.maximum, np.where(is_best, link, -1).astype(np.int64), -1),
    )
