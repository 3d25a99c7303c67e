"""Reads GTEx's median expression, and names its tissues in Uberon."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.build.ova.annotations import Annotation
from phenosieve.bundle.build.sources import Source
from phenosieve.errors import InputError
from phenosieve.genes import Genes
from phenosieve.phenotype.profiles import Expression, Origin

_EXPRESSED_TPM = 5
_ABOVE_TYPICAL = 2.5  # times the gene's median over tissues
_UBERON = {
    "Adipose - Subcutaneous": 2190,
    "Adipose - Visceral (Omentum)": 10414,
    "Adrenal Gland": 2369,
    "Artery - Aorta": 947,
    "Artery - Coronary": 1621,
    "Artery - Tibial": 7610,
    "Bladder": 1255,
    "Brain - Amygdala": 1876,
    "Brain - Anterior cingulate cortex (BA24)": 9835,
    "Brain - Caudate (basal ganglia)": 1873,
    "Brain - Cerebellar Hemisphere": 2245,
    "Brain - Cerebellum": 2037,
    "Brain - Cortex": 956,
    "Brain - Frontal Cortex (BA9)": 1870,
    "Brain - Hippocampus": 1954,
    "Brain - Hypothalamus": 1898,
    "Brain - Nucleus accumbens (basal ganglia)": 1882,
    "Brain - Putamen (basal ganglia)": 1874,
    "Brain - Spinal cord (cervical c-1)": 2726,
    "Brain - Substantia nigra": 2038,
    "Breast - Mammary Tissue": 310,
    "Cells - Cultured fibroblasts": 2384,
    "Cells - EBV-transformed lymphocytes": 1744,
    "Cells - Transformed fibroblasts": 2384,
    "Cervix - Ectocervix": 12249,
    "Cervix - Endocervix": 458,
    "Colon - Sigmoid": 1159,
    "Colon - Transverse": 1157,
    "Esophagus - Gastroesophageal Junction": 7650,
    "Esophagus - Mucosa": 2469,
    "Esophagus - Muscularis": 35833,
    "Fallopian Tube": 3889,
    "Heart - Atrial Appendage": 6618,
    "Heart - Left Ventricle": 2084,
    "Kidney - Cortex": 1225,
    "Kidney - Medulla": 362,
    "Liver": 2107,
    "Lung": 2048,
    "Minor Salivary Gland": 1830,
    "Muscle - Skeletal": 1134,
    "Nerve - Tibial": 1323,
    "Ovary": 992,
    "Pancreas": 1264,
    "Pituitary": 7,
    "Prostate": 2367,
    "Skin - Not Sun Exposed (Suprapubic)": 36149,
    "Skin - Sun Exposed (Lower leg)": 1511,
    "Small Intestine - Terminal Ileum": 2116,
    "Spleen": 2106,
    "Stomach": 945,
    "Testis": 473,
    "Thyroid": 2046,
    "Uterus": 995,
    "Vagina": 996,
    "Whole Blood": 178,
}


@dataclass(frozen=True)
class TissueMedians:
    tissues: list[str]  # Uberon ids
    tpm: NDArray[np.float32]  # [genes, tissues]; NaN for a gene that was not measured


def read_gct(source: Source, genes: Genes) -> TissueMedians:
    """With or without GCT's two first lines. Columns that name no known tissue are passed over."""
    known = {_letters(tissue): f"UBERON:{number:07}" for tissue, number in _UBERON.items()}
    rows = source.cells()
    header = next((cells for cells in rows if known.keys() & set(map(_letters, cells))), None)
    if header is None:
        raise InputError(f"{source.name} is not a table of GTEx's medians: no column names a GTEx tissue.")
    columns = [column for column, name in enumerate(header) if _letters(name) in known]
    by_ensembl = {ensembl: gene for gene, ensembl in enumerate(genes.ensembl.tolist()) if ensembl}
    tpm = np.full((len(genes), len(columns)), np.nan, dtype=np.float32)
    try:
        for cells in rows:
            gene = by_ensembl.get(cells[0].partition(".")[0], genes.find(cells[1]))
            if gene is not None:  # a gene on both X and Y has two rows
                tpm[gene] = np.fmax(tpm[gene], [float(cells[column]) for column in columns])
    except (ValueError, IndexError) as error:
        raise InputError(f"{source.name} lacks a number in the row of {cells[0]}.") from error
    return TissueMedians([known[_letters(header[column])] for column in columns], tpm)


def _letters(tissue: str) -> str:
    """GTEx's releases punctuate the names differently."""
    return re.sub("[^a-z0-9]", "", tissue.lower())


def preferred_tissues(medians: TissueMedians) -> Iterator[Annotation]:
    typical = np.median(medians.tpm, axis=1, keepdims=True)
    preferred = (medians.tpm >= _EXPRESSED_TPM) & (medians.tpm >= _ABOVE_TYPICAL * typical)
    for gene, tissue in np.argwhere(preferred).tolist():
        yield Annotation(gene, medians.tissues[tissue], Origin.DIRECT)


def expression_patterns(medians: TissueMedians) -> Expression:
    """Half whitened, or the brain's thirteen regions would outvote all other organs."""
    log_tpm = np.log2(medians.tpm.astype(np.float64) + 1)
    level = log_tpm.mean(axis=1)
    expressed = np.flatnonzero(np.nan_to_num(medians.tpm).max(axis=1) >= 1)
    centred = log_tpm[expressed] - level[expressed, None]
    centred -= centred.mean(axis=0)
    variances, axes = np.linalg.eigh(centred.T @ centred / len(centred))
    whitened = centred @ (axes / (np.abs(variances) + 1e-3) ** 0.25) @ axes.T
    pattern = np.zeros_like(medians.tpm)
    # Rounded, so that the last digits of one machine's linear algebra do not change the bundle's version.
    pattern[expressed] = np.round(whitened / (np.linalg.norm(whitened, axis=1, keepdims=True) + 1e-9), 3) + 0
    return Expression(pattern, level.astype(np.float32))
