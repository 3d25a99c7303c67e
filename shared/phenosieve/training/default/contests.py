"""Each case as a contest between its gene's diseases and a sample of rivals, for the phenotype model."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.phenotype.information import HPO_BY_DISEASE, BundleICTables
from phenosieve.phenotype.ontology import ontology_of
from phenosieve.progress import tracked
from phenosieve.scoring.default import matching, phenotype, priors
from phenosieve.scoring.default.facts import facts_of
from phenosieve.scoring.default.network import Matrix
from phenosieve.scoring.default.profiles import profiles_of
from phenosieve.training.cases import SolvedCase, alleles_of

ENTRANTS = 96
_MOST_OWN_LINKS = 6
_CLINVAR_MASKED = 0.15
_ROUGH_MEASURES = [matching.TERM_MEASURES.index(name) for name in ("middle_ratio", "cooccurrence")]


@dataclass(frozen=True)
class Contest:
    group: str
    fold: int
    weight: float  # less for one of many cases of a paper or a gene
    measures: NDArray[np.float16]  # [terms, ENTRANTS, measures]
    term_traits: Matrix  # [terms, traits]
    link_traits: Matrix  # [ENTRANTS, ...], as are the rest
    whole: Matrix
    demographic: Matrix
    prior: Matrix
    gene: NDArray[np.int32]
    is_causal: NDArray[np.bool_]
    stands_for: Matrix  # how many links


def contests_of(
    bundle: Bundle, cases: Sequence[SolvedCase], rng: np.random.Generator, among_themselves: bool = False
) -> list[Contest]:
    """With `among_themselves` the rivals are the other cases' genes: when each of them has lost a paper,
    having lost one gives nothing away.
    """
    facts, profiles, tables = facts_of(bundle), profiles_of(bundle), BundleICTables(bundle)
    links, traits = facts.links, phenotype.link_traits(facts.links, profiles.summaries)
    knowledge, clinvar = (
        priors.knowledge_priors(facts, profiles.summaries),
        priors.clinvar_priors(facts, links),
    )
    may_rival = np.isin(links.gene, [case.gene for case in cases]) | (not among_themselves)
    cases = [case for case in cases if facts.has_disease[case.gene] and case.patient.terms]

    @lru_cache(maxsize=1000)
    def measures_of(term: int) -> Matrix:
        return matching.term_measures(profiles, tables.lineages(HPO_BY_DISEASE, [term])[0])

    def contest(case: SolvedCase, weight: float) -> Contest:
        findings = phenotype.findings_of(ontology_of(bundle), tables, case.patient)
        by_term, whole = (
            [measures_of(t.term) for t in findings.present],
            matching.whole_measures(profiles, findings),
        )
        rough = sum(m[_ROUGH_MEASURES].sum(axis=0) for m in by_term) / np.sqrt(len(by_term))
        rough += 3 * whole[matching.WHOLE_MEASURES.index("cosine")]
        rough = rough[links.disease_profile] + rough[links.gene_profile] + 0.3 * clinvar[:, 0]
        rows, stands_for = _entrants(rough, links.gene == case.gene, may_rival, rng)
        has_clinvar, entrants = facts.counts is not None and rng.random() > _CLINVAR_MASKED, links[rows]
        of_entrants = priors.clinvar_priors(facts.without(alleles_of(case.alleles)), entrants) * has_clinvar
        return Contest(
            case.group,
            case.fold,
            weight,
            np.stack([phenotype.by_link(measures, entrants) for measures in by_term]).astype(
                np.float16, order="C"
            ),
            matching.term_traits(profiles, findings),
            traits[rows],
            phenotype.whole_inputs(whole, entrants, traits[rows], findings),
            phenotype.demographic_inputs(entrants, findings),
            np.hstack((priors.with_stand_ins(knowledge[rows], has_clinvar), of_entrants)),
            entrants.gene,
            entrants.gene == case.gene,
            stands_for,
        )

    return list(map(contest, tracked(cases, "Matching", unit="case"), case_weights(cases)))


def case_weights(cases: Sequence[SolvedCase]) -> list[float]:
    """A paper counts once, and a gene by the root of its number of papers."""
    in_paper = Counter((case.group, case.gene, case.paper) for case in cases)
    papers = Counter((group, gene) for group, gene, _ in in_paper)
    return [1 / in_paper[c.group, c.gene, c.paper] / papers[c.group, c.gene] ** 0.5 for c in cases]


def _entrants(
    rough: NDArray[np.floating],
    is_own: NDArray[np.bool_],
    may_rival: NDArray[np.bool_],
    rng: np.random.Generator,
) -> tuple[NDArray[np.intp], Matrix]:
    """The closest rivals, and one from each of ever longer stretches of the rest."""
    order = np.argsort(-rough)
    own, rivals = order[is_own[order]][:_MOST_OWN_LINKS], order[(may_rival & ~is_own)[order]]
    closest = (ENTRANTS - len(own)) // 2
    edges = np.round(np.geomspace(closest, len(rivals), ENTRANTS - len(own) - closest + 1)).astype(int)
    rows = np.concatenate((own, rivals[:closest], rivals[rng.integers(edges[:-1], edges[1:])]))
    return rows, np.concatenate((np.ones(len(own) + closest), np.diff(edges))).astype(np.float32)
