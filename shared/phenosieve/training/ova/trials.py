"""Simulated searches: a disease's phenotypes, its gene, and random rivals."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.genes import Locus, genes_of
from phenosieve.phenotype.diseases import DiseaseMode, Diseases, Link, diseases_of
from phenosieve.phenotype.information import BundleICTables
from phenosieve.phenotype.profiles import Domain, GeneProfiles, Origin
from phenosieve.scoring.ova.features import Knowledge, gene_features
from phenosieve.scoring.ova.query import build_query
from phenosieve.training.ova.hiding import without_links

# Trials share one compilation of the hidden tables, so each also lacks the links of the others' genes.
BATCH = 100


class Hide(Enum):
    GENE = auto()  # all its links: a gene new to medicine
    LINK = auto()  # its link to this disease: a new phenotype of a gene
    NOTHING = auto()


@dataclass(frozen=True)
class Trial:
    gene: int
    disease: int
    phenotypes: NDArray[np.int32]
    rivals: NDArray[np.integer]
    hide: Hide = Hide.GENE


def annotated_genes(bundle: Bundle) -> NDArray[np.int64]:
    """Protein-coding genes with a GO annotation of their own: the paper's pool of rivals."""
    annotated = np.zeros(len(genes_of(bundle)), dtype=bool)
    for domain in (Domain.PROCESS, Domain.FUNCTION, Domain.COMPONENT):
        if bundle.has(domain.profiles_table):
            profiles = bundle.table(GeneProfiles, domain.profiles_table)
            annotated[profiles.terms.owners()[profiles.origin & Origin.DIRECT > 0]] = True
    return np.flatnonzero(annotated & (genes_of(bundle).locus == Locus.PROTEIN_CODING))


def mendelian_links(diseases: Diseases) -> NDArray[np.bool_]:
    """Along the diseases' genes: links of a Mendelian gene to a single-gene disease that has phenotypes.

    Orphanet also lists risk factors and the bystanders of deletions, and its links carry no type.
    """
    mendelian = diseases.genes.values[diseases.link == Link.MENDELIAN]
    is_established = np.isin(diseases.genes.values, mendelian) if len(mendelian) else True  # older releases
    other = DiseaseMode.CONTIGUOUS_GENES | DiseaseMode.SOMATIC | DiseaseMode.MULTIFACTORIAL
    usable = (diseases.terms.lengths() > 0) & (diseases.modes & other == 0)
    return np.asarray(usable[diseases.genes.owners()] & (diseases.link != Link.POLYGENIC) & is_established)


def one_link_a_gene(
    diseases: Diseases, eligible: NDArray[np.bool_], count: int, rng: np.random.Generator
) -> list[tuple[int, int]]:
    """Up to `count` pairs of gene and disease. Genes are drawn evenly, however many diseases they have."""
    links = rng.permutation(np.flatnonzero(eligible))
    _, first = np.unique(diseases.genes.values[links], return_index=True)
    chosen = rng.permutation(links[first])[:count]
    return list(
        zip(diseases.genes.values[chosen].tolist(), diseases.genes.owners()[chosen].tolist(), strict=True)
    )


def draw_rivals(
    pool: NDArray[np.integer], gene: int, count: int, rng: np.random.Generator
) -> NDArray[np.integer]:
    return rng.permutation(pool[pool != gene])[:count]


def blurred(
    diseases: Diseases, phenotypes: NDArray[np.int32], kept: int, added: int, rng: np.random.Generator
) -> NDArray[np.int32]:
    """`kept` of the phenotypes, and `added` from other diseases."""
    return np.union1d(rng.permutation(phenotypes)[:kept], rng.choice(diseases.terms.values, added))


def knowledge_for(bundle: Bundle, batch: Sequence[Trial]) -> Knowledge:
    links = diseases_of(bundle).genes
    hidden = np.isin(links.values, [trial.gene for trial in batch if trial.hide is Hide.GENE])
    for trial in batch:
        if trial.hide is Hide.LINK:
            hidden[links.span(trial.disease)] |= links[trial.disease] == trial.gene
    if not hidden.any():
        return Knowledge.of(bundle)
    return without_links(bundle, hidden, np.concatenate([[trial.gene, *trial.rivals] for trial in batch]))


def trial_features(bundle: Bundle, knowledge: Knowledge, trial: Trial) -> NDArray[np.float32]:
    """The gene's row, then its rivals'."""
    tables = BundleICTables(bundle)
    query = build_query(bundle, tables, knowledge.diseases, trial.phenotypes)
    return gene_features(bundle, tables, knowledge, query, np.append(trial.gene, trial.rivals)).genes


def run_trials(bundle: Bundle, batch: Sequence[Trial]) -> list[NDArray[np.float32]]:
    knowledge = knowledge_for(bundle, batch)
    return [trial_features(bundle, knowledge, trial) for trial in batch]
