"""All that follows from a patient's phenotypes: what the similarity stage hands on."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import array_table
from phenosieve.phenotype.diseases import DiseaseMode, Diseases
from phenosieve.phenotype.information import ICTables
from phenosieve.phenotype.profiles import Domain
from phenosieve.phenotype.similarity import best_matches
from phenosieve.scoring.ova.features import FEATURES, Knowledge, gene_features
from phenosieve.scoring.ova.query import Query, build_query, pairwise_similarity
from phenosieve.scoring.ova.seeds import best_diseases


@array_table
class Comparison:
    query: Query
    disease_fit: NDArray[np.float32]  # for every disease
    disease: NDArray[np.int32]  # for every gene, its disease that fits best; -1 when it has none
    is_recessive: NDArray[np.bool_]  # for every gene, whether that disease needs two alleles
    genes: NDArray[np.int32]  # those compared, sorted
    features: NDArray[np.float32]  # [genes, FEATURES]
    ordinary: NDArray[np.float32]  # the features of a median gene

    def of(self, genes: NDArray[np.int32]) -> NDArray[np.float32]:
        """All is unknown of a gene that was not compared."""
        features = np.full((len(genes), len(FEATURES)), np.nan, dtype=np.float32)
        compared = np.isin(genes, self.genes)
        features[compared] = self.features[np.searchsorted(self.genes, genes[compared])]
        return features


def compare_genes(
    bundle: Bundle,
    tables: ICTables,
    knowledge: Knowledge,
    phenotypes: NDArray[np.int32],
    genes: NDArray[np.int32],
    seeds: Sequence[int] = (),
) -> Comparison:
    diseases = knowledge.diseases
    query = build_query(bundle, tables, diseases, phenotypes, seeds)
    disease = np.full(len(query.gene_similarity), -1, dtype=np.int32)
    fit = query.disease_similarity
    if len(phenotypes):
        # The patient's side counts more here, or a disease of one sign would be named before a syndrome.
        pairwise = pairwise_similarity(bundle, tables, Domain.HUMAN_PHENOTYPE, phenotypes)
        fit = fit + 2 * best_matches(pairwise, diseases.terms).mean(axis=0)
        disease = best_diseases(diseases, fit, np.arange(len(disease), dtype=np.int32))
    features = gene_features(bundle, tables, knowledge, query, genes)
    return Comparison(query, fit, disease, _is_recessive(diseases, disease), genes, *features)


def _is_recessive(diseases: Diseases, best: NDArray[np.int32]) -> NDArray[np.bool_]:
    """Where the best disease states no mode, as Orphanet's do not, all the gene's diseases decide."""
    autosomal = diseases.modes & np.uint16(DiseaseMode.DOMINANT | DiseaseMode.RECESSIVE)
    of_gene = np.zeros(len(best), dtype=np.uint16)
    np.bitwise_or.at(of_gene, diseases.genes.values, autosomal[diseases.genes.owners()])
    stated = autosomal[best] * (best >= 0)
    return np.asarray(np.where(stated > 0, stated, of_gene) == DiseaseMode.RECESSIVE)
