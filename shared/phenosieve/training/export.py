"""Exports a scikit-learn forest to ONNX, and refuses one that scores differently there."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from skl2onnx import convert_sklearn
from skl2onnx.common.data_types import FloatTensorType
from sklearn.base import is_classifier

from phenosieve.scoring.forest import Forest, filled

TOLERANCE = 1e-5


def export_forest(forest: Any, sample: NDArray[np.floating], path: Path) -> float:
    """The forest must have been fitted on `filled` features. Returns the largest difference on `sample`."""
    classifier = is_classifier(forest)
    graph = convert_sklearn(
        forest,
        name="forest",
        initial_types=[("features", FloatTensorType([None, sample.shape[1]]))],
        options={id(forest): {"zipmap": False}} if classifier else None,
        target_opset={"": 17, "ai.onnx.ml": 3},
    )
    path.write_bytes(graph.SerializeToString())
    expected = forest.predict_proba(filled(sample))[:, 1] if classifier else forest.predict(filled(sample))
    difference = float(np.abs(Forest(path).predict(sample) - expected).max())
    if difference > TOLERANCE:
        path.unlink()
        raise ValueError(f"The ONNX forest differs from scikit-learn's by {difference:.2g}.")
    return difference
