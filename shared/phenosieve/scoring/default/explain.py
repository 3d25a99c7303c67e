"""Why a gene scored as it did: term by term, and by kind of evidence."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.case.patient import Patient
from phenosieve.phenotype.diseases import diseases_of
from phenosieve.phenotype.information import HPO_BY_DISEASE, BundleICTables
from phenosieve.phenotype.ontology import ontology_of
from phenosieve.phenotype.phenomenet import MODEL_ORGANISMS
from phenosieve.phenotype.similarity import Matcher
from phenosieve.results.model import Contribution, Explanation, TermMatch
from phenosieve.scoring.default.features import FEATURES, TOLERANCE
from phenosieve.scoring.default.judge import ALLELE, Dossier
from phenosieve.scoring.default.network import Matrix
from phenosieve.scoring.default.phenotype import LinkScores
from phenosieve.scoring.default.rules import LogOdds
from phenosieve.scoring.default.strength import AlleleEvidence
from phenosieve.scoring.ova.signals import SIGNALS
from phenosieve.scoring.pvp.evidence import term_matches, term_of

Step = tuple[str, LogOdds]

PHENOTYPES, GENE_PRIOR = "phenotypes", "how often the gene is a cause"
_ALLELE_EVIDENCE = {
    "consequence": "predicted effect",
    "predictors": "predictor scores",
    "clinvar": "ClinVar",
    "frequency": "allele frequency",
    "call": "call quality",
}
# An unremarkable genotype of an unremarkable gene, against which contributions are counted.
_TYPICAL_ALLELE = -1.0
_TYPICAL_MATCH = {"covered": 0.3, "likeness": 0.1}
_TYPICAL_GENE = dict(zip(TOLERANCE, (1.0, 1.0, 0.5, 8.0, 0.0), strict=True))
_SMALLEST_SHOWN = 0.005


def genotype_steps(
    dossier: Dossier, prior: Matrix, average: float, log_odds: Callable[[Matrix], LogOdds]
) -> list[Step]:
    """The change in log odds as each kind of evidence is let in, in turn.

    `prior` is each gene's log chance before the terms are known, and `average` the average gene's.
    """
    names, stages = zip(*_stages(dossier, prior, average), strict=True)
    changes = np.diff(log_odds(np.concatenate(stages)).reshape(len(stages), -1), axis=0)
    return [
        *zip(names[1:], changes, strict=True),
        ("family", dossier.family),
        ("how many candidates compete", dossier.crowding),
    ]


def _stages(dossier: Dossier, prior: Matrix, average: float) -> Iterator[tuple[str, Matrix]]:
    actual, features = dossier.features, dossier.features.copy()
    has_disease = dossier.diagnoses.link >= 0

    def restored(*names: str) -> Matrix:
        columns = [FEATURES.index(name) for name in names]
        features[:, columns] = actual[:, columns]
        return features.copy()

    def with_posterior(posterior: Matrix | float) -> Matrix:
        for name in ("posterior", "fitting"):
            features[:, FEATURES.index(name)] = np.where(has_disease, posterior, np.nan)
        return features.copy()

    unknown = dict.fromkeys((*MODEL_ORGANISMS, *SIGNALS), 0)
    matched = {name: np.where(has_disease, value, np.nan) for name, value in _TYPICAL_MATCH.items()}
    typical: dict[str, float | LogOdds] = {**_TYPICAL_GENE, **unknown, **matched, "misfit": 0}
    features[:, ALLELE] = _TYPICAL_ALLELE
    for name, value in typical.items():
        features[:, FEATURES.index(name)] = value
    yield "", with_posterior(average)
    yield GENE_PRIOR, with_posterior(prior)
    restored(*_TYPICAL_MATCH)
    yield PHENOTYPES, with_posterior(dossier.diagnoses.posterior)
    yield "fit to the disease's inheritance", restored("fitting", "misfit")
    yield "mouse and fish models", restored(*MODEL_ORGANISMS)
    yield "function and interactions", restored(*SIGNALS)
    yield "the gene's tolerance of variants", restored(*TOLERANCE)
    features[:, ALLELE] = 0
    for kind in fields(AlleleEvidence):
        features[:, ALLELE] += (getattr(dossier.first, kind.name) + getattr(dossier.second, kind.name)) / 2
        yield _ALLELE_EVIDENCE[kind.name], features.copy()


def explanations(
    bundle: Bundle,
    patient: Patient,
    scores: LinkScores,
    genes: NDArray[np.int32],
    links: NDArray[np.int64],
    diseases: NDArray[np.int32],
    steps: Sequence[Step],
) -> list[Explanation]:
    ontology = ontology_of(bundle)
    excluded = ontology.rows([term.id for term in patient.excluded])
    nearest_human = _human_matcher(bundle, patient, scores)
    in_organisms = term_matches(bundle, scores.terms, genes.tolist())
    explained = []
    for row, (link, disease) in enumerate(zip(links.tolist(), diseases.tolist(), strict=True)):
        profile = diseases_of(bundle).terms[disease] if disease >= 0 else np.zeros(0, dtype=np.int32)
        conflicts = excluded[(excluded[:, None] == ontology.ancestors.take(profile).values).any(axis=1)]
        explained.append(
            Explanation(
                matches=(nearest_human(link, profile) if link >= 0 else []) + in_organisms[row],
                conflicting_terms=[term_of(ontology, term) for term in conflicts],
                contributions=[
                    Contribution(evidence=name, value=round(float(values[row]), 2))
                    for name, values in steps
                    if abs(values[row]) >= _SMALLEST_SHOWN
                ],
            )
        )
    return explained


def _human_matcher(
    bundle: Bundle, patient: Patient, scores: LinkScores
) -> Callable[[int, NDArray[np.int32]], list[TermMatch]]:
    """Matches the patient's terms in a link's profile. A term that another implies contributes nothing."""
    ontology = ontology_of(bundle)
    rows = ontology.rows([term.id for term in patient.terms]).tolist()
    query = BundleICTables(bundle).lineages(HPO_BY_DISEASE, rows)
    nearest, named = Matcher(ontology, query), cache(partial(term_of, ontology))

    def matches(link: int, profile: NDArray[np.int32]) -> list[TermMatch]:
        contributions = dict(zip(scores.terms.tolist(), scores.by_term[:, link].tolist(), strict=True))
        return [
            TermMatch(
                patient_term=named(lineage.term),
                matched_term=named(match.term) if match else None,
                common_ancestor=named(match.ancestor) if match else None,
                similarity=round(match.ic / lineage.own_ic, 4) if match else 0,
                contribution=round(contributions.get(lineage.term, 0), 2),
            )
            for lineage, match in zip(query, nearest(profile), strict=True)
        ]

    return matches
