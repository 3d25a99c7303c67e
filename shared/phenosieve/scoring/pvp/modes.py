"""The inheritance feature of a genotype. In training it is the disease's mode, which ranking has to guess."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.inheritance.genotypes import Genotypes, Mode
from phenosieve.phenotype.diseases import DiseaseMode, Diseases
from phenosieve.scoring.pvp.features import Inheritance

_OF_MODE = {
    Mode.AD: Inheritance.DOMINANT,
    Mode.AR_HOM: Inheritance.RECESSIVE,
    Mode.AR_COMP_HET: Inheritance.RECESSIVE,
    Mode.AR_SINGLE: Inheritance.RECESSIVE,
    Mode.XD: Inheritance.X_LINKED,
    Mode.XR: Inheritance.X_LINKED,
    Mode.MT: Inheritance.OTHER,
}
_AUTOSOMAL = {DiseaseMode.DOMINANT: Inheritance.DOMINANT, DiseaseMode.RECESSIVE: Inheritance.RECESSIVE}


def as_tried(genotypes: Genotypes) -> NDArray[np.int64]:
    return np.array([_OF_MODE[mode] for mode in Mode], dtype=np.int64).take(genotypes.mode)


def as_known(genotypes: Genotypes, diseases: Diseases, gene_count: int) -> NDArray[np.int64]:
    """The mode of an autosomal gene's diseases where they agree, else the one that is being tried."""
    of_gene = np.zeros(gene_count, dtype=diseases.modes.dtype)
    np.bitwise_or.at(of_gene, diseases.genes.values, diseases.modes[diseases.genes.owners()])
    known, inheritance = of_gene[genotypes.gene] & sum(_AUTOSOMAL), as_tried(genotypes)
    is_autosomal = np.isin(inheritance, list(_AUTOSOMAL.values()))
    for mode, feature in _AUTOSOMAL.items():
        inheritance[is_autosomal & (known == mode)] = feature
    return inheritance
