"""Measures how a patient's terms match every profile: the inputs of the phenotype model."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from phenosieve.columns import array_table
from phenosieve.phenotype.information import Lineage
from phenosieve.scoring.default.network import Matrix
from phenosieve.scoring.default.profiles import Profiles

TERM_MEASURES = (
    "present",  # the term, or one below it, is annotated
    "frequency",
    "direct_frequency",
    "shared_information",  # Resnik's
    "shared_fraction",  # of the term's own IC
    "vaguer_annotation",  # the profile has one of the term's ancestors
    "near_ratio",  # log likelihood ratios of the term's ancestors, the near ones weighted most
    "middle_ratio",
    "far_ratio",  # the organ systems weighted most
    "cooccurrence",
    "label_words",
    "name_words",
)
WHOLE_MEASURES = ("covered", "covered_often", "disease_covered", "cosine", "cooccurrence")
_OCCASIONAL = 0.3  # HPO's bound; lacking a rarer feature tells nothing
_IC_SCALE = 8.0  # about that of a term which a few diseases have
_ANCESTOR_DECAYS = np.array([[1.0], [0.25], [-0.4]], dtype=np.float32)  # for each nat of IC above the term


@array_table
class Findings:
    """A patient, as rows of the ontology. Neither list holds a term that another in it implies."""

    present: Sequence[Lineage]
    excluded: NDArray[np.int32]
    sex: str = "unknown"
    onset_years: float | None = None

    @cached_property
    def implied(self) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """The present terms with their ancestors, and how many of the terms each lies above."""
        return np.unique(np.concatenate([term.ancestors for term in self.present]), return_counts=True)


def most_specific(lineages: Sequence[Lineage]) -> list[Lineage]:
    above = {ancestor for term in lineages for ancestor in term.ancestors.tolist() if ancestor != term.term}
    return sorted({t.term: t for t in lineages if t.term not in above}.values(), key=lambda term: term.term)


def term_measures(profiles: Profiles, term: Lineage) -> Matrix:
    """[TERM_MEASURES, profiles]"""
    measures = np.zeros((len(TERM_MEASURES), len(profiles)), dtype=np.float32)
    present, frequency, direct, shared, fraction, vaguer, *_, cooccurrence, label_words, name_words = measures
    ratios = measures[6:9]
    holders, span, own_ic = profiles.holders[term.term], profiles.holders.span(term.term), term.own_ic
    present[holders], frequency[holders], direct[holders] = 1, profiles.frequency[span], profiles.direct[span]
    order = [rank for rank in np.argsort(term.ic, kind="stable") if term.ic[rank] > 0.05]
    weights = np.exp(_ANCESTOR_DECAYS * (term.ic[order] - own_ic))
    weights /= weights.sum(axis=1, keepdims=True)
    enrichment = np.zeros((len(order), len(profiles)), dtype=np.float32)
    for row, ancestor, ic in zip(enrichment, term.ancestors[order], term.ic[order], strict=True):
        holders, span = profiles.holders[ancestor].astype(np.intp), profiles.holders.span(ancestor)
        shared[holders] = ic / _IC_SCALE
        row[holders] = profiles.share[span] / profiles.usual_share[ancestor]
        if ancestor != term.term:
            vaguer[holders[profiles.direct[span].view(np.uint16) > 0]] = ic / _IC_SCALE
    fraction[:] = shared * (_IC_SCALE / max(own_ic, 0.05))
    ratios[:] = np.log(weights @ enrichment + 0.1) / 4
    cooccurrence[:] = profiles.profile_vectors @ profiles.term_vectors[term.term].astype(np.float32)
    words = profiles.term_words[term.term]
    for word, ic in zip(words, profiles.word_ic[words] / (profiles.word_ic[words].sum() + 1), strict=True):
        label_words[profiles.word_holders[word]] += ic
        name_words[profiles.word_namers[word]] += ic
    return measures


def term_traits(profiles: Profiles, findings: Findings) -> Matrix:
    """[present terms, traits]: how specific each term is, and how much it repeats the others."""
    implied, repeats = findings.implied
    vectors = profiles.term_vectors[[term.term for term in findings.present]].astype(np.float32)
    alike = np.maximum(vectors @ vectors.T, 0)
    np.fill_diagonal(alike, 1)
    overlap = []
    for term in findings.present:
        gain = profiles.gain[term.ancestors] + 1e-3
        overlap.append(gain @ np.log(repeats[np.searchsorted(implied, term.ancestors)]) / gain.sum())
    ic = np.array([term.own_ic for term in findings.present]) / _IC_SCALE
    count = np.full(len(ic), np.log(len(ic)) / 2)
    return np.column_stack((ic, count, overlap, np.log((alike**2).sum(axis=1)))).astype(np.float32)


def whole_measures(profiles: Profiles, findings: Findings) -> Matrix:
    """[WHOLE_MEASURES, profiles]: how much of the patient a profile covers, and the other way round."""
    implied, _ = findings.implied
    shared, expected = np.zeros((2, len(profiles)), dtype=np.float32)
    for term in implied[profiles.gain[implied] > 0]:
        holders = profiles.holders[term].astype(np.intp)
        shared[holders] += profiles.gain[term]
        expected[holders] += profiles.gain[term] * profiles.frequency[profiles.holders.span(term)]
    information, summaries = profiles.gain[implied].sum() + 1e-3, profiles.summaries
    direction = profiles.term_vectors[[term.term for term in findings.present]].astype(np.float32).sum(axis=0)
    return np.stack(
        (
            shared / information,
            expected / information,
            expected / (summaries.information + 1),
            expected / (summaries.norm * np.sqrt(information) + 1),
            profiles.profile_vectors @ (direction / max(np.linalg.norm(direction), 1e-6)),
        )
    ).astype(np.float32)


def contradiction(profiles: Profiles, findings: Findings) -> NDArray[np.float32]:
    """For each profile, how surprising it is that the patient lacks terms that are frequent in it."""
    surprise = np.zeros(len(profiles), dtype=np.float32)
    for term in findings.excluded:
        frequency = profiles.frequency[profiles.holders.span(term)].astype(np.float32)
        surprise[profiles.holders[term]] -= np.log(np.clip((1 - frequency) / (1 - _OCCASIONAL), 0.1, 1))
    return surprise
