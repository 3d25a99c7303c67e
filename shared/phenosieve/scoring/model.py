"""What the pipeline asks of a model, and where each model lives."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.case.options import ModelName
from phenosieve.case.patient import Case
from phenosieve.columns import Columns, array_table
from phenosieve.inheritance.genotypes import Genotypes
from phenosieve.phenotype.information import ICTables
from phenosieve.results.model import Explanation
from phenosieve.variants.candidates import Candidates

Similarities = Mapping[str, NDArray[Any]]


@array_table
class Hypotheses:
    """What is to be scored: genotypes, or genes alone when the case has no VCF."""

    gene: NDArray[np.int32]
    genotypes: Genotypes | None = None  # row for row with `gene`
    candidates: Candidates | None = None


@array_table
class Scores(Columns):
    """Row for row with the hypotheses."""

    score: NDArray[np.float32]  # 0 to 1
    tie_break: NDArray[np.float32]  # higher is better
    disease: NDArray[np.int32]  # the gene's best fitting disease, -1 when it has none


class Model(Protocol):
    @property
    def version(self) -> str: ...

    @property
    def strong_score(self) -> float | None:
        """From this score on a candidate is strong; None when scores are not calibrated."""

    def rankable_genes(self) -> NDArray[np.int32]:
        """The genes to rank when the case has neither a VCF nor a panel."""

    def allele_strength(self, candidates: Candidates) -> NDArray[np.float32]:
        """0 to 1, from the variant alone; it picks a gene's best allele and best pair."""

    def compare(self, case: Case, tables: ICTables) -> Similarities:
        """The similarity stage: all that follows from the phenotypes, for every gene at once."""

    def prepare(self, case: Case, similarities: Similarities) -> None:
        """Does ahead what scoring genotypes needs and no variant changes. A runner need not call it."""

    def score(self, case: Case, similarities: Similarities, hypotheses: Hypotheses) -> Scores: ...

    def explain(
        self, case: Case, similarities: Similarities, hypotheses: Hypotheses, scores: Scores
    ) -> list[Explanation]:
        """One for each hypothesis; it is given only those of the top genes."""


def load_model(name: ModelName, bundle: Bundle) -> Model:
    """Raises `InputError`, saying what to run, when the bundle cannot serve the model.

    Cheap: a model opens its forest and tables when it first needs them.
    """
    family = import_module(f"phenosieve.scoring.{name.partition('-')[0]}.model")
    model: Model = bundle.remember(("model", name), lambda: family.load(name, bundle))
    return model
