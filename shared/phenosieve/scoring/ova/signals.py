"""Quick signs that a gene belongs with the seeds. None of them reads the gene's own diseases."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import Ragged, distinct
from phenosieve.genes import genes_of
from phenosieve.phenotype.network import RandomWalk, network_of
from phenosieve.phenotype.ontology import ontology_of
from phenosieve.phenotype.profiles import HUMAN_DISEASE_DOMAINS, Domain, GeneVectors, expression_of
from phenosieve.scoring.ova.seeds import Seeds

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


def as_columns(named: Signals, names: Sequence[str], rows: int) -> NDArray[np.float32]:
    unknown = np.full(rows, np.nan, dtype=np.float32)
    return np.stack([named.get(name, unknown) for name in names], axis=1, dtype=np.float32)


class Company:
    """What the seeds and the patient's terms have in common; genes are then measured against it."""

    def __init__(self, bundle: Bundle, hpo_rows: NDArray[np.integer], seeds: Seeds) -> None:
        self._weights = seeds.spread(len(genes_of(bundle)))
        self._walk = RandomWalk(network, self._weights) if (network := network_of(bundle)) else None
        self._overlaps: dict[str, tuple[GeneVectors, NDArray[np.float32]]] = {}
        self._links: dict[str, tuple[GeneVectors, NDArray[np.float32]]] = {}
        for domain in _FUNCTIONAL:
            if bundle.has(domain.vectors_table):
                vectors = bundle.table(GeneVectors, domain.vectors_table)
                self._overlaps[f"{domain.label} overlap"] = vectors, _seed_direction(vectors, seeds)
                if domain in _LINKED and len(linked := linked_terms(bundle, domain, hpo_rows)):
                    self._links[f"{domain.label} link"] = vectors, _direction(bundle, domain, linked)
        self._expression, self._seeds = expression_of(bundle), seeds

    def signals(self, genes: NDArray[np.integer]) -> Signals:
        """Those of `SIGNALS` that the bundle has data for. Higher is better; NaN where a gene has none."""
        own_weight = self._weights[genes]  # a seed's likeness to itself is taken out
        found = _network_signals(self._walk, genes) if self._walk else {}
        for name, (vectors, direction) in self._overlaps.items():
            found[name] = vectors.project(genes, direction) - own_weight
        for name, (vectors, direction) in self._links.items():
            found[name] = vectors.project(genes, direction)
        if self._expression:
            patterns, of_seeds = self._expression.pattern[genes], self._expression.pattern[self._seeds.gene]
            likeness = (patterns * (self._seeds.weight @ of_seeds)).sum(axis=1) - own_weight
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


def _network_signals(walk: RandomWalk, genes: NDArray[np.integer]) -> Signals:
    strength = walk.network.strength[genes]
    # A hub is near everything, so both are divided by the root of the gene's strength.
    scale = np.where(strength > 0, 1 / np.sqrt(strength + 1), np.float32(np.nan))
    return {
        "network proximity": walk.time_at(genes) * scale * np.float32(1000),
        "seed neighbours": walk.network.inflow(walk.start, genes) * scale,
    }
