"""The protein interaction network, and random walks on it."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import Ragged, array_table, spans

NETWORK_TABLE = "ova/network"
RESTART = 0.7


@array_table
class Network:
    """Undirected: each interaction is listed under both its genes."""

    neighbours: Ragged
    confidence: NDArray[np.float32]  # along neighbours.values, 0 to 1
    strength: NDArray[np.float32]  # for each gene, the sum of its confidences

    def edges_of(self, genes: NDArray[np.integer]) -> tuple[Ragged, NDArray[np.float32]]:
        """The neighbours of `genes`, and the confidence of each."""
        near = self.neighbours.take(genes)
        return near, self.confidence[spans(self.neighbours.offsets[genes], near.lengths())]

    def inflow(self, outflow: NDArray[np.float32], genes: NDArray[np.integer]) -> NDArray[np.float32]:
        """What reaches `genes` when each edge carries its source's `outflow` times its confidence."""
        near, confidence = self.edges_of(genes)
        return near.reduce(np.add, outflow.take(near.values) * confidence)

    def step(self, mass: NDArray[np.float32]) -> NDArray[np.float32]:
        """Where walkers spread as `mass` are one move later."""
        outflow, occupied = self.outflow(mass), np.flatnonzero(mass)
        if len(occupied) < len(mass) // 50:  # pushing from a few genes beats a pass over all edges
            near, confidence = self.edges_of(occupied)
            moved = np.repeat(outflow[occupied], near.lengths()) * confidence
            return np.bincount(near.values, moved, minlength=len(mass)).astype(np.float32)
        return self.neighbours.reduce(np.add, outflow.take(self.neighbours.values) * self.confidence)

    def outflow(self, mass: NDArray[np.float32]) -> NDArray[np.float32]:
        return np.asarray(mass / np.maximum(self.strength, 1e-9), dtype=np.float32)


def network_of(bundle: Bundle) -> Network | None:
    return bundle.table(Network, NETWORK_TABLE) if bundle.has(NETWORK_TABLE) else None


class RandomWalk:
    """With restart at `start`, which sums to 1.

    Time before the first move is left out, so that a seed is not near the seeds merely by being one.
    So are walks of over three moves, which are under 1% of all.
    """

    def __init__(self, network: Network, start: NDArray[np.float32]) -> None:
        self.network, self.start = network, start
        self._after_one = (1 - RESTART) * network.step(start)
        self._after_two = (1 - RESTART) * network.step(self._after_one)

    def time_at(self, genes: NDArray[np.integer]) -> NDArray[np.float32]:
        """The share of its time that the walk spends at each."""
        after_three = (1 - RESTART) * self.network.inflow(self.network.outflow(self._after_two), genes)
        return np.asarray(
            RESTART * (self._after_one[genes] + self._after_two[genes] + after_three), dtype=np.float32
        )
