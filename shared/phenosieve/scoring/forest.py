"""Runs a forest that was exported to ONNX."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from phenosieve.workers import core_count

# ONNX and scikit-learn send NaN down different branches, so both see this instead.
MISSING = -1e6
_ROWS_A_THREAD = 1024


def filled(features: NDArray[np.floating]) -> NDArray[np.float32]:
    return np.where(np.isnan(features), MISSING, features).astype(np.float32)


class Forest:
    def __init__(self, path: Path) -> None:
        import onnxruntime  # slow to import, and most stages never score

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        self._session = onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])

    def predict(self, features: NDArray[np.floating]) -> NDArray[np.float32]:
        """For each row: a classifier's probability of the positive class, or a regressor's value."""
        if not len(features):
            return np.zeros(0, dtype=np.float32)
        parts = np.array_split(features, min(core_count(), -(-len(features) // _ROWS_A_THREAD)))
        if len(parts) == 1:
            return self._run(features)
        # onnxruntime's own threads would add the trees up in another order, and outlive the call.
        with ThreadPoolExecutor(len(parts)) as pool:
            return np.concatenate(list(pool.map(self._run, parts)))

    def _run(self, features: NDArray[np.floating]) -> NDArray[np.float32]:
        outputs = self._session.run(None, {"features": filled(features)})
        return np.asarray(outputs[-1][:, -1], dtype=np.float32)
