"""Imports ClinGen's dosage sensitivity curations."""

import numpy as np

from phenosieve.bundle.build.step import Context
from phenosieve.genes import genes_of
from phenosieve.scoring.default.dosage import DOSAGE_TABLE, Dosage

_COLUMNS = {"entrez": "Gene ID", "loss": "Haploinsufficiency Score", "gain": "Triplosensitivity Score"}
_SOME_OR_SUFFICIENT_EVIDENCE = ("2", "3")


def import_dosage(context: Context) -> None:
    genes = genes_of(context.bundle)
    loss, gain = np.zeros((2, len(genes)), dtype=bool)
    for row in context.one("dosage").rows(_COLUMNS):
        if row["entrez"].isdigit() and (gene := genes.by_entrez.get(int(row["entrez"]))) is not None:
            loss[gene], gain[gene] = (
                row[score] in _SOME_OR_SUFFICIENT_EVIDENCE for score in ("loss", "gain")
            )
    context.writer.put(DOSAGE_TABLE, Dosage(loss, gain))
