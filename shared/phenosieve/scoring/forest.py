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
        rows, which = _without_repeats(filled(features))
        parts = np.array_split(rows, min(core_count(), -(-len(rows) // _ROWS_A_THREAD)))
        if len(parts) == 1:
            return self._run(rows)[which]
        # onnxruntime's own threads would add the trees up in another order, and outlive the call.
        with ThreadPoolExecutor(len(parts)) as pool:
            return np.concatenate(list(pool.map(self._run, parts)))[which]

    def _run(self, rows: NDArray[np.float32]) -> NDArray[np.float32]:
        outputs = self._session.run(None, {"features": rows})
        return np.asarray(outputs[-1][:, -1], dtype=np.float32)


def _without_repeats(rows: NDArray[np.float32]) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """As `np.unique` with its inverse, which is too slow for rows. Now and then a repeat stays."""
    order = np.argsort(rows.view(np.int32) @ np.arange(1, rows.shape[1] + 1) ** 3)
    ordered = rows.take(order, axis=0)
    is_new, which = np.append(True, (ordered[1:] != ordered[:-1]).any(axis=1)), np.empty_like(order)
    which[order] = np.cumsum(is_new) - 1
    return ordered.compress(is_new, axis=0), which
