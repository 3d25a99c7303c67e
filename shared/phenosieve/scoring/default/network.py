"""The learnt parts that feed the forest, and the folder that a trained model is kept in."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phenosieve.columns import array_table

Matrix = NDArray[np.float32]
Inputs = tuple[NDArray[Any], ...]  # each has one value a row, or several

SHIPPED_MODEL = Path(__file__).parent / "trained"
WEIGHTS_FILE = "weights.npy"
FOREST_FILE = "forest.onnx"


def side_by_side(*columns: NDArray[Any]) -> Matrix:
    return np.concatenate([c if c.ndim > 1 else c[:, np.newaxis] for c in columns], axis=1, dtype=np.float32)


@array_table
class Network:
    """One hidden layer of rectified units."""

    weights: Matrix  # [inputs, units]
    bias: Matrix  # [units]
    output: Matrix  # [units]

    def hidden(self, inputs: Matrix) -> Matrix:
        hidden = inputs @ self.weights
        hidden += self.bias
        np.maximum(hidden, 0, out=hidden)
        return hidden

    def __call__(self, inputs: Matrix) -> Matrix:
        return self.hidden(inputs) @ self.output


@array_table
class PhenotypeWeights:
    term: Network  # a term's measures against the disease and the gene, the link's traits, the term's
    emphasis: Matrix  # a term's traits -> the log of its weight
    whole: Network  # the whole patient's measures, then the link's traits
    demographic: Matrix
    prior: Matrix


@array_table
class Calibration:
    """Each is one number."""

    lowest_allele: Matrix  # the forest sees an allele's log odds within these; the rest is added outside it
    highest_allele: Matrix
    slope: Matrix  # these two turn the forest's log odds into those of being the cause
    intercept: Matrix


@array_table
class Weights:
    phenotype: PhenotypeWeights
    allele: Network
    calibration: Calibration
