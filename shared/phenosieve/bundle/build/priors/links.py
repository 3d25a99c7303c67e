"""Lists each gene's diseases, with what is known of the pair."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.build.priors.gene2phenotype import CuratedPair
from phenosieve.phenotype.diseases import DiseaseMode, Diseases, Link
from phenosieve.phenotype.ontology import Ontology
from phenosieve.scoring.default.priors import GERMLINE_MODES
from phenosieve.scoring.default.profiles import Links, Mechanism

_CONTIGUOUS_NAME = re.compile(r"deletion|duplication|monosomy|trisomy|contiguous", re.IGNORECASE)
_NOT_CONTIGUOUS_NAME = re.compile(r"DNA deletion|point mutation", re.IGNORECASE)
# Williams syndrome, for one, is not named as a deletion, but most of its genes cause nothing alone.
_LEAST_GENES_OF_UNNAMED_DELETION = 10
_ONSET_YEARS = {
    "HP:0030674": (0, 0),  # antenatal
    "HP:0003577": (0, 0),  # congenital
    "HP:0003623": (0, 0.08),  # neonatal
    "HP:0003593": (0.08, 1),  # infantile
    "HP:0011463": (1, 5),  # childhood
    "HP:0003621": (5, 16),  # juvenile
    "HP:0003581": (16, 70),  # adult
}


def compile_links(ontology: Ontology, diseases: Diseases, curated: Sequence[CuratedPair]) -> Links:
    extra = np.setdiff1d(np.array([pair.gene for pair in curated], dtype=np.int32), diseases.genes.values)
    gene = np.concatenate((diseases.genes.values, extra))
    order = np.argsort(gene, kind="stable")
    gene = gene[order]
    disease = np.concatenate((diseases.genes.owners(), np.full(len(extra), -1)))[order].astype(np.int32)
    kind = np.concatenate((diseases.link, np.zeros(len(extra), dtype=np.uint8)))[order]
    linked_diseases, disease_profile = np.unique(disease, return_inverse=True)
    in_hpo = disease >= 0
    is_omim = in_hpo & np.strings.startswith(diseases.id[disease], b"OMIM")
    modes = np.where(in_hpo, diseases.modes[disease], 0).astype(np.uint16)
    mechanism, confidence, curated_modes = _curation(diseases, gene, disease, curated)
    return Links(
        gene=gene,
        disease=disease,
        disease_profile=disease_profile.astype(np.int32),
        gene_profile=(len(linked_diseases) + np.unique(gene, return_inverse=True)[1]).astype(np.int32),
        modes=_inherited_modes(gene, modes, curated_modes),
        onset=np.where(in_hpo[:, None], _onsets(ontology, diseases)[disease], np.nan).astype(np.float32),
        disease_genes=np.where(in_hpo, diseases.genes.lengths()[disease], 1).astype(np.int32),
        is_omim=is_omim,
        is_risk_factor=kind == Link.POLYGENIC,
        is_contiguous=in_hpo & _contiguous(diseases, gene[is_omim])[disease],
        mechanism=mechanism,
        confidence=confidence,
    )


def _curation(
    diseases: Diseases, gene: NDArray[np.int32], disease: NDArray[np.int32], curated: Sequence[CuratedPair]
) -> tuple[NDArray[np.uint8], NDArray[np.uint8], NDArray[np.uint16]]:
    """Each link's mechanism, and its gene's confidence and modes."""
    mechanism, confidence = np.zeros((2, len(gene)), dtype=np.uint8)
    modes = np.zeros(len(gene), dtype=np.uint16)
    for pair in curated:
        rows = np.arange(*np.searchsorted(gene, np.array([pair.gene, pair.gene + 1], dtype=gene.dtype)))
        confidence[rows] = np.maximum(confidence[rows], pair.confidence)
        modes[rows] |= np.uint16(pair.modes)
        named = rows[(diseases.id[disease[rows]] == pair.disease_id.encode()) | (disease[rows] < 0)]
        mechanism[named[mechanism[named] != Mechanism.LOSS_OF_FUNCTION]] = pair.mechanism
    return mechanism, confidence, modes


def _inherited_modes(
    gene: NDArray[np.int32], modes: NDArray[np.uint16], curated: NDArray[np.uint16]
) -> NDArray[np.uint16]:
    """Orphanet's diseases state no mode: they take those of the gene's other diseases."""
    of_gene = np.zeros(gene.max() + 1, dtype=np.uint16)
    np.bitwise_or.at(of_gene, gene, (modes | curated) & GERMLINE_MODES)
    return np.where(modes & GERMLINE_MODES, modes, modes | of_gene[gene])


def _contiguous(diseases: Diseases, omim_genes: NDArray[np.int32]) -> NDArray[np.bool_]:
    """With one gene listed, that gene is taken to be the cause."""
    named = np.array(
        [
            bool(_CONTIGUOUS_NAME.search(n)) and not _NOT_CONTIGUOUS_NAME.search(n)
            for n in diseases.name.tolist()
        ]
    )
    counts = diseases.genes.lengths()
    alone = diseases.genes.reduce(np.add, np.isin(diseases.genes.values, omim_genes).astype(np.int64))
    bystanders = (counts >= _LEAST_GENES_OF_UNNAMED_DELETION) & (alone < 0.5 * counts)
    return np.asarray(
        (named | (diseases.modes & DiseaseMode.CONTIGUOUS_GENES > 0) | bystanders) & (counts > 1)
    )


def _onsets(ontology: Ontology, diseases: Diseases) -> NDArray[np.float32]:
    years = np.full((2, len(ontology)), np.nan, dtype=np.float32)
    for term_id, span in _ONSET_YEARS.items():
        years[:, ontology.descendants.take(ontology.rows([term_id])).values] = np.array(span)[:, None]
    course = diseases.course_terms
    earliest, latest = years[:, course.values]
    return np.column_stack((course.reduce(np.fmin, earliest, np.nan), course.reduce(np.fmax, latest, np.nan)))
