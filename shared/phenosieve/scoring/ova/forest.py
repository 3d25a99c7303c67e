"""OVA's third combiner: the forest that `phenosieve train` puts in a bundle."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import array_table
from phenosieve.scoring.forest import Forest
from phenosieve.scoring.ova.combine import weighted_average

# The number changes with the features, so that a forest is never given ones that it was not fitted on.
FOREST_FILE = "models/ova.2.onnx"
POOLING_TABLE = "models/ova.2.pooling"
_DOUBT = 0.002  # a unanimous forest is not certain


@array_table
class Pooling:
    """A logistic regression of all features: shallow trees cannot add up many weak signs."""

    scale: NDArray[np.float32]
    weight: NDArray[np.float32]
    intercept: NDArray[np.float32]  # one value

    def scaled(self, features: NDArray[np.float32]) -> NDArray[np.float32]:
        return np.asarray(np.arcsinh(np.nan_to_num(features) / self.scale), dtype=np.float32)

    def inputs(self, features: NDArray[np.float32]) -> NDArray[np.float32]:
        """What the forest sees; the regression's log odds come last."""
        pooled = (self.scaled(features) * self.weight).sum(axis=1) + self.intercept
        return np.column_stack((features, weighted_average(features), pooled))


@dataclass(frozen=True)
class OvaForest:
    pooling: Pooling
    forest: Forest

    def log_odds(self, features: NDArray[np.float32]) -> NDArray[np.float32]:
        """The mean of the forest's and the regression's, which orders weak candidates better than votes."""
        inputs = self.pooling.inputs(features)
        votes = self.forest.predict(inputs)
        voted = np.log((votes + _DOUBT) / (1 - votes + _DOUBT))
        return np.asarray((voted + inputs[:, -1]) / 2, dtype=np.float32)


def load_forest(bundle: Bundle) -> OvaForest:
    return OvaForest(bundle.table(Pooling, POOLING_TABLE), Forest(bundle.path(FOREST_FILE)))
