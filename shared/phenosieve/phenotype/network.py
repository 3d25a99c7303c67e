"""The protein interaction network, and random walks on it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import Ragged, spans

NETWORK_TABLE = "ova/network"
CONFIDENT = 0.4  # STRING's "medium confidence"
RESTART = 0.7
STEPS = 3  # longer walks are 0.3 ** 4 of all, under 1%


@dataclass(frozen=True)
class Network:
    """Undirected: each interaction is listed under both its genes."""

    neighbours: Ragged
    confidence: NDArray[np.float32]  # along neighbours.values, 0 to 1
    strength: NDArray[np.float32]  # for each gene, the sum of its confidences

    def edges_of(self, genes: NDArray[np.integer]) -> tuple[Ragged, NDArray[np.float32]]:
        """The neighbours of `genes`, and the confidence of each."""
        near = self.neighbours.take(genes)
        return near, self.confidence[spans(self.neighbours.offsets[genes], near.lengths())]

    def confident(self) -> Ragged:
        """Each gene's neighbours, without the weakly supported."""
        kept = self.confidence >= CONFIDENT
        return Ragged.from_pairs(
            self.neighbours.owners()[kept], self.neighbours.values[kept], len(self.strength)
        )

    def step(self, mass: NDArray[np.float32]) -> NDArray[np.float32]:
        """Where walkers spread as `mass` are one move later."""
        leaving = (mass / np.maximum(self.strength, 1e-9)).astype(np.float32)
        occupied = np.flatnonzero(leaving)
        if len(occupied) < len(mass) // 50:  # pushing from a few genes beats a pass over all edges
            near, confidence = self.edges_of(occupied)
            moved = np.repeat(leaving[occupied], near.lengths()) * confidence
            return np.bincount(near.values, moved, minlength=len(mass)).astype(np.float32)
        return self.neighbours.reduce(np.add, leaving.take(self.neighbours.values) * self.confidence)


def network_of(bundle: Bundle) -> Network | None:
    return bundle.table(Network, NETWORK_TABLE) if bundle.has(NETWORK_TABLE) else None


def random_walk(network: Network, start: NDArray[np.float32]) -> NDArray[np.float32]:
    """[moves - 1, genes]: the share of its time that a walk with restart spends at a gene after 1, 2... moves.

    The time before the first move is left out, so that a seed is not near the seeds merely by being one.
    """
    visits, mass = [], RESTART * start / np.float32(start.sum() or 1)
    for _ in range(STEPS):
        mass = (1 - RESTART) * network.step(mass)
        visits.append(mass)
    return np.array(visits, dtype=np.float32)
