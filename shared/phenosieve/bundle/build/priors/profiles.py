"""Pools diseases' phenotypes by gene, carries their frequencies up the ontology and indexes them by term."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.build.priors.gene2phenotype import CuratedPair
from phenosieve.bundle.build.priors.links import compile_links
from phenosieve.bundle.build.priors.vectors import cooccurrence_vectors
from phenosieve.bundle.build.priors.words import index_words
from phenosieve.bundle.writer import BundleWriter
from phenosieve.columns import Columns, Ragged, array_table, spans
from phenosieve.phenotype.diseases import Diseases
from phenosieve.phenotype.information import corpus_ic
from phenosieve.phenotype.ontology import Ontology
from phenosieve.scoring.default.profiles import LINKS_TABLE, PROFILES_TABLE, Links, Profiles, Summaries

_UNSTATED_FREQUENCY = 0.5
_PRIOR_FREQUENCY, _PRIOR_PATIENTS = 0.4, 1.5  # one patient of one is not "always"
_CURATED_FREQUENCY = 0.3
_HIGHEST_FREQUENCY = 0.95


@array_table
class _Entries(Columns):
    profile: NDArray[np.integer]
    term: NDArray[np.integer]
    frequency: NDArray[np.floating]

    def merged(self, profiles: int) -> tuple["_Entries", NDArray[np.intp]]:
        """One entry for each term and profile, in that order: the chance of any of those it stands for."""
        keys, merged = np.unique(self.term.astype(np.int64) * profiles + self.profile, return_inverse=True)
        any_of = -np.expm1(np.bincount(merged, np.log1p(-np.minimum(self.frequency, _HIGHEST_FREQUENCY))))
        return _Entries(keys % profiles, keys // profiles, any_of), merged


def smoothed_frequencies(diseases: Diseases) -> NDArray[np.float32]:
    """Along `diseases.terms.values`."""
    stated, patients = diseases.frequency, diseases.patients
    counted = (stated * patients + _PRIOR_FREQUENCY * _PRIOR_PATIENTS) / (patients + _PRIOR_PATIENTS)
    smoothed = np.where(patients > 0, counted, np.nan_to_num(stated, nan=_UNSTATED_FREQUENCY))
    return smoothed.astype(np.float32)


def write_profiles(
    writer: BundleWriter, ontology: Ontology, diseases: Diseases, curated: Sequence[CuratedPair]
) -> None:
    links = compile_links(ontology, diseases, curated)
    writer.put(LINKS_TABLE, links)
    writer.put(PROFILES_TABLE, compile_profiles(ontology, diseases, links, curated))


def compile_profiles(
    ontology: Ontology, diseases: Diseases, links: Links, curated: Sequence[CuratedPair]
) -> Profiles:
    count, first_gene = int(links.gene_profile.max()) + 1, int(links.gene_profile.min())
    direct, _ = _annotations(diseases, links, curated).merged(count)
    lineages = ontology.ancestors.take(direct.term)
    source = direct[lineages.owners()]
    closed, merged = _Entries(source.profile, lineages.values, source.frequency).merged(count)
    expected = np.bincount(direct.profile, direct.frequency, count)
    share = np.bincount(merged, source.frequency) / expected[closed.profile]
    of_disease = closed.profile < first_gene
    ic = corpus_ic(ontology, diseases.terms).ic
    gain = np.maximum(ic - ontology.parents.reduce(np.maximum, ic[ontology.parents.values]), 0)
    informative = closed.frequency * gain[closed.term]
    holders = Ragged.from_pairs(closed.term, closed.profile, len(ontology))
    words = index_words(ontology, diseases, links, Ragged.from_pairs(direct.profile, direct.term, count))
    vectors = cooccurrence_vectors(ontology, holders, np.sqrt(informative), ic, first_gene, count)
    return Profiles(
        summaries=Summaries(
            terms=np.bincount(direct.profile, minlength=count).astype(np.float32),
            expected_terms=expected.astype(np.float32),
            patients=_largest_cohorts(diseases, links, count),
            information=np.bincount(closed.profile, informative, count).astype(np.float32),
            norm=np.sqrt(
                np.bincount(closed.profile, informative * closed.frequency, count), dtype=np.float32
            ),
        ),
        holders=holders,
        frequency=closed.frequency.astype(np.float16),
        direct=np.bincount(merged, source.frequency * (source.term == lineages.values)).astype(np.float16),
        share=share.astype(np.float16),
        usual_share=((np.bincount(closed.term, share * of_disease, len(ontology)) + 0.1) / first_gene).astype(
            np.float32
        ),
        gain=gain,
        term_words=words.of_term,
        word_holders=words.holders,
        word_namers=words.namers,
        word_ic=words.ic,
        profile_vectors=vectors[0],
        term_vectors=vectors[1].astype(np.float16),
    )


def _annotations(diseases: Diseases, links: Links, curated: Sequence[CuratedPair]) -> _Entries:
    frequency = smoothed_frequencies(diseases)

    def entries(some: Links, profile: NDArray[np.int32], weight: NDArray[np.floating]) -> _Entries:
        sizes = diseases.terms.lengths()[some.disease]
        places = spans(diseases.terms.offsets[some.disease], sizes)
        weighted = frequency[places] * np.repeat(weight, sizes)
        return _Entries(np.repeat(profile, sizes), diseases.terms.values[places], weighted)

    in_hpo = links[links.disease >= 0]
    distinct = in_hpo[np.unique(in_hpo.disease, return_index=True)[1]]
    # A disease with many genes says less of each.
    specificity = in_hpo.disease_genes**-0.25 * np.where(in_hpo.is_contiguous, 0.3, 1)
    curated_terms = Ragged.of(pair.terms for pair in curated)
    curated_profile = links.gene_profile[np.searchsorted(links.gene, [pair.gene for pair in curated])]
    return _Entries.concat(
        [
            entries(distinct, distinct.disease_profile, np.ones(len(distinct))),
            entries(in_hpo, in_hpo.gene_profile, specificity),
            _Entries(
                curated_profile[curated_terms.owners()],
                curated_terms.values,
                np.full(len(curated_terms.values), _CURATED_FREQUENCY),
            ),
        ]
    )


def _largest_cohorts(diseases: Diseases, links: Links, count: int) -> NDArray[np.float32]:
    cohort = np.where(
        links.disease >= 0, diseases.terms.reduce(np.maximum, diseases.patients)[links.disease], 0
    )
    largest = np.zeros(count, dtype=np.float32)
    largest[links.disease_profile] = cohort
    np.maximum.at(largest, links.gene_profile, cohort)
    return largest
