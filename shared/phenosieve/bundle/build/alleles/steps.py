"""The steps of this area, in order."""

from functools import partial

from phenosieve.bundle.build.alleles.bulk import import_table
from phenosieve.bundle.build.alleles.clinvar import import_clinvar
from phenosieve.bundle.build.step import Step
from phenosieve.variants.evidence import PREDICTORS

STEPS = [
    Step("clinvar", import_clinvar, kinds=("clinvar",), after=("transcripts",)),
    *(
        Step(kind, partial(import_table, kind), kinds=(kind,), after=("transcripts",))
        for kind in ("frequency", *PREDICTORS)
    ),
]
