"""What is known of a gene that bears on which genotypes to consider."""

import numpy as np

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import array_table
from phenosieve.genes import genes_of
from phenosieve.inheritance.states import Mask
from phenosieve.phenotype.diseases import DiseaseMode, diseases_of

# Healthy parents pass these genes' dominant diseases on as a rule: the gene is imprinted or, like PCDH19
# and EFNB1, spares hemizygous males. They are named by HGNC id, which outlives a symbol.
SILENT_IN_CARRIERS = {
    "CDKN1C": 1786, "DLK1": 2907, "EFNB1": 3226, "GNAS": 4392, "IGF2": 5466, "KCNK9": 6283, "MAGEL2": 6814,
    "MKRN3": 7114, "PCDH19": 14270, "SDHAF2": 26034, "SDHD": 10683, "SGCE": 10808, "UBE3A": 12496,
}  # fmt: skip


@array_table
class GeneTraits:
    """Each is [genes]."""

    recessive: Mask
    silent_in_carriers: Mask


def gene_traits(bundle: Bundle) -> GeneTraits:
    def compile_traits() -> GeneTraits:
        genes, diseases = genes_of(bundle), diseases_of(bundle)
        is_recessive = (diseases.modes[diseases.genes.owners()] & DiseaseMode.RECESSIVE.value) != 0
        recessive = np.zeros(len(genes), dtype=bool)
        recessive[diseases.genes.values[is_recessive]] = True
        return GeneTraits(recessive, np.isin(genes.hgnc, list(SILENT_IN_CARRIERS.values())))

    return bundle.remember("gene traits", compile_traits)
