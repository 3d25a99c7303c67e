"""A stated mode of inheritance where there are no genotypes: it is matched against the genes' diseases."""

import numpy as np

from phenosieve.bundle.reader import Bundle
from phenosieve.case.options import Inheritance
from phenosieve.genes import genes_of
from phenosieve.inheritance.states import Mask
from phenosieve.phenotype.diseases import DiseaseMode as Of
from phenosieve.phenotype.diseases import diseases_of

_X_LINKED = Of.X_DOMINANT | Of.X_RECESSIVE
_MENDELIAN = Of.DOMINANT | Of.RECESSIVE | _X_LINKED | Of.Y_LINKED | Of.MITOCHONDRIAL
_FITTING: dict[Inheritance, Of] = {
    "any": _MENDELIAN,
    "dominant": Of.DOMINANT | Of.X_DOMINANT | Of.Y_LINKED,
    "de-novo": _MENDELIAN & ~Of.RECESSIVE,
    "recessive": Of.RECESSIVE | Of.X_RECESSIVE,
    "x-linked": _X_LINKED,
    "mitochondrial": Of.MITOCHONDRIAL,
}


def may_be_inherited_as(bundle: Bundle, inheritance: Inheritance) -> Mask:
    """[genes]. A gene is ruled out only when its diseases state modes, and none of them fits."""
    diseases = diseases_of(bundle)
    modes = np.zeros(len(genes_of(bundle)), dtype=diseases.modes.dtype)
    np.bitwise_or.at(modes, diseases.genes.values, diseases.modes[diseases.genes.owners()])
    return np.asarray((modes & _FITTING[inheritance].value != 0) | (modes & _MENDELIAN.value == 0))
