"""What the three combiners see of a gene, given a query."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.genes import Locus, constraint_of, genes_of
from phenosieve.phenotype.diseases import DiseaseMode, Diseases, diseases_of
from phenosieve.phenotype.information import ICTables, ic_of
from phenosieve.phenotype.network import network_of
from phenosieve.phenotype.profiles import Domain, GeneProfiles, Origin, domains_of, expression_of
from phenosieve.phenotype.similarity import best_match_average
from phenosieve.phenotype.topology import topology_table
from phenosieve.scoring.ova.query import Query, pairwise_similarity
from phenosieve.scoring.ova.signals import SIGNALS, Company, Signals, as_columns

_YARDSTICK_GENES = 100
_DISEASES_TYPED = 10

_BY_DOMAIN = (
    *(f"{d.label} {kind}" for kind in ("similarity", "excess", "support") for d in Domain),
    *SIGNALS,
)
EVIDENCE = {
    **{d.label: [name for name in _BY_DOMAIN if name.rpartition(" ")[0] == d.label] for d in Domain},
    "expression": ["coexpression", "expression level"],
    "network": ["network proximity", "seed neighbours", "interactions"],
    "interactors' diseases": ["best interactor match", "mean interactor match", "interactors with disease"],
    "constraint": ["loeuf", "missense z", "recessive probability", "observed missense"],
    "known disease": ["own disease match", "own disease shortfall"],
}
FEATURES = (*chain(*EVIDENCE.values()), "best disease match", "dominant share")


class Features(NamedTuple):
    """NaN stands for unknown."""

    genes: NDArray[np.float32]  # [genes, FEATURES]
    ordinary: NDArray[np.float32]  # the median of the yardstick genes


@dataclass(frozen=True)
class Knowledge:
    """All that depends on which gene causes which disease; training swaps it for a copy with links hidden."""

    diseases: Diseases
    profiles: Mapping[Domain, GeneProfiles]

    @classmethod
    def of(cls, bundle: Bundle) -> Self:
        profiles = {
            domain: bundle.table(GeneProfiles, domain.profiles_table) for domain in domains_of(bundle)
        }
        return cls(diseases_of(bundle), profiles)


def column(features: NDArray[np.float32], name: str) -> NDArray[np.float32]:
    return features[:, FEATURES.index(name)]


def yardstick_genes(bundle: Bundle) -> NDArray[np.int64]:
    """Evenly spaced protein-coding genes, which show what similarity to a profile is ordinary."""
    coding = np.flatnonzero(genes_of(bundle).locus == Locus.PROTEIN_CODING)
    return coding[:: max(len(coding) // _YARDSTICK_GENES, 1)]


def gene_features(
    bundle: Bundle, tables: ICTables, knowledge: Knowledge, query: Query, genes: NDArray[np.integer]
) -> Features:
    """A gene's row does not depend on which others are asked for."""
    asked, measured = len(genes), np.concatenate((genes, yardstick_genes(bundle)))
    named = Company(bundle, query.phenotypes, query.seeds).signals(measured) | _gene_traits(bundle, measured)
    named |= _disease_features(knowledge.diseases, query, measured)
    named |= _interactor_features(bundle, query, measured)
    for domain, all_profiles in knowledge.profiles.items():
        profiles = all_profiles.of(measured)
        named[f"{domain.label} support"] = _support(bundle, domain, profiles)
        if len(terms := query.terms_in(domain)):
            scores = best_match_average(pairwise_similarity(bundle, tables, domain, terms), profiles.terms)
            named[f"{domain.label} similarity"] = scores
            named[f"{domain.label} excess"] = _standardised(scores, scores[asked:])
    features = as_columns(named, FEATURES, len(measured))
    # Sorted from the highest down, with the unknown last, as the forest orders them.
    return Features(features[:asked], -np.sort(-features[asked:], axis=0)[(len(measured) - asked) // 2])


def _standardised(scores: NDArray[np.float32], ordinary: NDArray[np.float32]) -> NDArray[np.float32]:
    ordinary = ordinary[~np.isnan(ordinary)]
    mean, spread = (ordinary.mean(), ordinary.std()) if len(ordinary) else (0, 0)
    return np.asarray((scores - mean) / max(spread, 0.02), dtype=np.float32)


def _support(bundle: Bundle, domain: Domain, profiles: GeneProfiles) -> NDArray[np.float32]:
    """The information in each gene's own and orthologs' annotations, counted in terms of average IC."""
    ic = ic_of(bundle, topology_table(domain.value))
    information = ic.take(profiles.terms.values) * (profiles.origin != Origin.NEIGHBOURS)
    return np.asarray(profiles.terms.reduce(np.add, information) / (ic.mean() or 1), dtype=np.float32)


def _gene_traits(bundle: Bundle, genes: NDArray[np.integer]) -> Signals:
    traits: Signals = {}
    if network := network_of(bundle):
        traits["interactions"] = network.strength[genes]
    if expression := expression_of(bundle):
        traits["expression level"] = expression.level[genes]
    if constraint := constraint_of(bundle):
        traits |= {
            name: getattr(constraint, name.replace(" ", "_"))[genes] for name in EVIDENCE["constraint"]
        }
    return traits


def _interactor_features(bundle: Bundle, query: Query, genes: NDArray[np.integer]) -> Signals:
    """How well the diseases of a gene's direct interactors match, with most weight on the surest."""
    if not (network := network_of(bundle)):
        return {}
    near, confidence = network.edges_of(genes)
    match = _standardised(query.gene_similarity, query.gene_similarity).take(near.values)
    weight = confidence**3
    weighted, diseased = np.nan_to_num(match) * weight, near.reduce(np.add, weight * ~np.isnan(match))
    return {
        "best interactor match": near.reduce(np.maximum, weighted),
        "mean interactor match": near.reduce(np.add, weighted) / (diseased + 1),
        "interactors with disease": diseased / (near.reduce(np.add, weight) + 1),
    }


def _disease_features(diseases: Diseases, query: Query, genes: NDArray[np.integer]) -> Signals:
    """How well the gene's own diseases match, and the type of the diseases that match best."""
    similarity = np.nan_to_num(query.disease_similarity)
    if not similarity.any():
        return {}
    typed = np.flatnonzero(diseases.modes & (DiseaseMode.DOMINANT | DiseaseMode.RECESSIVE))
    nearest = typed[np.argsort(-similarity[typed], kind="stable")[:_DISEASES_TYPED]]
    dominant = np.count_nonzero(diseases.modes[nearest] & DiseaseMode.DOMINANT) / _DISEASES_TYPED
    best = np.nanmax(query.gene_similarity, initial=0)
    return {
        "own disease match": query.gene_similarity[genes],
        "own disease shortfall": best - query.gene_similarity[genes],
        "best disease match": np.full(len(genes), best, dtype=np.float32),
        "dominant share": np.full(len(genes), dominant, dtype=np.float32),
    }
