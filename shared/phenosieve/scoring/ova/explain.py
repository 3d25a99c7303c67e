"""Which annotations and which neighbours made a gene rank."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.genes import genes_of
from phenosieve.phenotype.information import BundleICTables, ic_of
from phenosieve.phenotype.network import network_of
from phenosieve.phenotype.ontology import ontology_of
from phenosieve.phenotype.profiles import Domain, GeneProfiles, Origin, domains_of
from phenosieve.phenotype.topology import topology_table
from phenosieve.results.model import Contribution, FunctionalLink
from phenosieve.scoring.ova.features import EVIDENCE, FEATURES
from phenosieve.scoring.ova.query import Query, pairwise_similarity
from phenosieve.scoring.pvp.evidence import term_of

_WEAKEST_LINK = 0.5
_SHALLOWEST_LINK = 0.5  # of the ontology's mean IC
_NAMED_GENES = 8
_SLIGHTEST_CONTRIBUTION = 0.005


def functional_links(bundle: Bundle, query: Query, genes: NDArray[np.int32]) -> list[list[FunctionalLink]]:
    """For each gene and domain: its own term, and its interactors', that share most with the profile."""
    links: list[list[FunctionalLink]] = [[] for _ in genes]
    for domain in domains_of(bundle):
        if len(wanted := query.terms_in(domain)):
            pairwise = pairwise_similarity(bundle, BundleICTables(bundle), domain, wanted)
            nearest, similarity = wanted[pairwise.argmax(axis=0)], pairwise.max(axis=0)
            for found, gene in zip(links, genes.tolist(), strict=True):
                found += _links(bundle, domain, gene, nearest, similarity)
    return links


def _links(
    bundle: Bundle, domain: Domain, gene: int, nearest: NDArray[np.int32], similarity: NDArray[np.float32]
) -> list[FunctionalLink]:
    """`nearest` and `similarity` give, for each term of the domain, its best match in the profile."""
    ontology, profiles = ontology_of(bundle, domain.value), bundle.table(GeneProfiles, domain.profiles_table)
    terms, origins = profiles.terms[gene], profiles.origin[profiles.terms.span(gene)]
    ic = ic_of(bundle, topology_table(domain.value))
    telling = (similarity[terms] >= _WEAKEST_LINK) & (ic[terms] >= _SHALLOWEST_LINK * ic.mean())
    shared, is_own = similarity[terms] ** 2 * ic[terms] * telling, origins != Origin.NEIGHBOURS
    best = [int(side.argmax()) for side in (shared * is_own, shared * ~is_own) if side.any()]
    return [
        FunctionalLink(
            domain=domain.label,
            term=term_of(ontology, term),
            profile_term=term_of(ontology, int(nearest[term])),
            via=_via(bundle, domain, gene, term, Origin(origin)),
            similarity=round(float(similarity[term]), 3),
        )
        for term, origin in zip(terms[best].tolist(), origins[best].tolist(), strict=True)
    ]


def _via(bundle: Bundle, domain: Domain, gene: int, term: int, origin: Origin) -> str:
    network = network_of(bundle)
    if origin != Origin.NEIGHBOURS or not network:
        return ", ".join(str(source.name).lower() for source in origin & ~Origin.NEIGHBOURS)
    near, confidence = network.edges_of(np.array([gene]))
    theirs = bundle.table(GeneProfiles, domain.profiles_table).of(near.values)
    below = np.isin(theirs.terms.values, ontology_of(bundle, domain.value).descendants[term])
    carries = theirs.terms.reduce(np.logical_or, below & (theirs.origin != Origin.NEIGHBOURS))
    return "interactors " + ", ".join(_heaviest(bundle, near.values, confidence * carries))


def seed_neighbours(bundle: Bundle, query: Query, gene: int) -> list[str]:
    """The gene's direct interactors among the seeds, those that count most first."""
    if not (network := network_of(bundle)):
        return []
    near, confidence = network.edges_of(np.array([gene]))
    return _heaviest(bundle, near.values, confidence * query.seeds.spread(len(network.strength))[near.values])


def _heaviest(bundle: Bundle, genes: NDArray[np.int32], weights: NDArray[np.float32]) -> list[str]:
    order = np.argsort(-weights, kind="stable")[:_NAMED_GENES]
    return [genes_of(bundle).symbol[gene] for gene in genes[order[weights[order] > 0]]]


def contributions(
    log_odds: Callable[[NDArray[np.float32]], NDArray[np.float32]],
    features: NDArray[np.float32],
    ordinary: NDArray[np.float32],
) -> list[list[Contribution]]:
    """For each row, how far its log odds fall when one kind of evidence is replaced by `ordinary`'s."""
    actual = log_odds(features)
    falls = {
        evidence: actual - log_odds(np.where(np.isin(FEATURES, names), ordinary, features))
        for evidence, names in EVIDENCE.items()
    }
    return [
        [
            Contribution(evidence=evidence, value=round(float(fall[row]), 3))
            for evidence, fall in falls.items()
            if abs(fall[row]) >= _SLIGHTEST_CONTRIBUTION
        ]
        for row in range(len(features))
    ]
