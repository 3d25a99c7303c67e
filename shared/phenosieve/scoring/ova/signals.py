"""Quick signs that a gene belongs with the seeds. None of them reads the gene's own diseases."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import Ragged, distinct
from phenosieve.genes import genes_of
from phenosieve.phenotype.diseases import diseases_of
from phenosieve.phenotype.network import network_of, random_walk
from phenosieve.phenotype.ontology import ontology_of
from phenosieve.phenotype.profiles import HUMAN_DISEASE_DOMAINS, Domain, GeneVectors, expression_of
from phenosieve.scoring.ova.seeds import Seeds, best_disease_similarity, choose_seeds

Signals = dict[str, NDArray[np.float32]]

_FUNCTIONAL = [domain for domain in Domain if domain not in HUMAN_DISEASE_DOMAINS]
_LINKED = [Domain.PROCESS, Domain.MODEL_PHENOTYPE, Domain.ANATOMY]
SIGNALS = (
    *(f"{domain.label} overlap" for domain in _FUNCTIONAL),
    *(f"{domain.label} link" for domain in _LINKED),
    "coexpression",
    "network proximity",
    "seed neighbours",
)


def gene_signals(
    bundle: Bundle,
    hpo_rows: NDArray[np.integer],
    disease_similarity: NDArray[np.floating],
    genes: NDArray[np.integer],
    hidden: Sequence[int] = (),
) -> NDArray[np.float32]:
    """[genes, SIGNALS], higher is better; NaN where the gene or the bundle has no data.

    `disease_similarity` may be any measure of the patient against each disease. The `hidden` genes are
    treated as if they had no disease.
    """
    similarity = best_disease_similarity(diseases_of(bundle), disease_similarity, len(genes_of(bundle)))
    similarity[list(hidden)] = np.nan
    return as_columns(signals(bundle, hpo_rows, choose_seeds(similarity), genes), SIGNALS, len(genes))


def as_columns(named: Signals, names: Sequence[str], rows: int) -> NDArray[np.float32]:
    unknown = np.full(rows, np.nan, dtype=np.float32)
    return np.stack([named.get(name, unknown) for name in names], axis=1, dtype=np.float32)


def signals(
    bundle: Bundle, hpo_rows: NDArray[np.integer], seeds: Seeds, genes: NDArray[np.integer]
) -> Signals:
    """Those of `SIGNALS` that the bundle has data for."""
    own_weight = seeds.spread(len(genes_of(bundle)))[genes]
    found = _network_signals(bundle, seeds, genes)
    for domain in _FUNCTIONAL:
        if bundle.has(domain.vectors_table):
            vectors = bundle.table(GeneVectors, domain.vectors_table)
            # A seed's likeness to itself is taken out.
            found[f"{domain.label} overlap"] = (
                vectors.project(genes, _seed_direction(vectors, seeds)) - own_weight
            )
            if domain in _LINKED and len(linked := linked_terms(bundle, domain, hpo_rows)):
                found[f"{domain.label} link"] = vectors.project(genes, _direction(bundle, domain, linked))
    if expression := expression_of(bundle):
        patterns = expression.pattern[genes]
        likeness = (patterns * (seeds.weight @ expression.pattern[seeds.gene])).sum(axis=1) - own_weight
        found["coexpression"] = np.where(patterns.any(axis=1), likeness, np.float32(np.nan))
    return found


def _seed_direction(vectors: GeneVectors, seeds: Seeds) -> NDArray[np.float32]:
    """For each term: how much more it weighs among the seeds than among all genes."""
    annotated = seeds.weight[vectors.length[seeds.gene] > 0].sum()
    return np.asarray(vectors.centroid(seeds.gene, seeds.weight) - annotated * vectors.mean, dtype=np.float32)


def linked_terms(bundle: Bundle, domain: Domain, hpo_rows: NDArray[np.integer]) -> NDArray[np.int32]:
    """What the patient's phenotypes are about, in another domain's terms."""
    if not bundle.has(domain.links_table):
        return np.zeros(0, dtype=np.int32)
    return distinct(bundle.table(Ragged, domain.links_table).take(hpo_rows).values)


def _direction(bundle: Bundle, domain: Domain, terms: NDArray[np.int32]) -> NDArray[np.float32]:
    """The unit vector of a gene that had just these terms."""
    rarity = bundle.table(GeneVectors, domain.vectors_table).rarity
    above = ontology_of(bundle, domain.value).ancestors.take(terms).values
    direction = np.zeros_like(rarity)
    direction[above] = rarity[above]
    return direction / np.float32(np.linalg.norm(direction) or 1)


def _network_signals(bundle: Bundle, seeds: Seeds, genes: NDArray[np.integer]) -> Signals:
    if not (network := network_of(bundle)):
        return {}
    start, strength = seeds.spread(len(network.strength)), network.strength[genes]
    # A hub is near everything, so both are divided by the root of the gene's strength.
    scale = np.where(strength > 0, 1 / np.sqrt(strength + 1), np.float32(np.nan))
    return {
        "network proximity": random_walk(network, start, genes) * scale * np.float32(1000),
        "seed neighbours": network.inflow(start, genes) * scale,
    }
