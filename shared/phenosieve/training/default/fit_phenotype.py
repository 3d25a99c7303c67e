"""Fits the phenotype model so that, in each contest, the causal gene takes most of the softmax."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from phenosieve.npy import assemble, flatten
from phenosieve.scoring.default.network import Matrix, Network, PhenotypeWeights
from phenosieve.training.default.contests import ENTRANTS, Contest


@dataclass(frozen=True)
class Source:
    """Each group of cases has a prior of its own on top of the shared one, which is the one that ships."""

    weight: float
    tether: float  # how tightly its own prior is held to zero
    informs_prior: bool  # a simulation, or the choice of papers to curate, says nothing of real patients


SOURCES = {
    "uncited": Source(2.0, 0.05, informs_prior=True),
    "clinical": Source(0.6, 0.01, informs_prior=True),
    "cited": Source(0.8, 0.001, informs_prior=False),
    "simulated": Source(0.5, 0.001, informs_prior=False),
    "paper": Source(1.0, 0.001, informs_prior=False),
}
_TERM_UNITS, _WHOLE_UNITS = 32, 16
_EPOCHS, _BATCH, _LEARNING_RATE = 6, 24, 0.02
_DECAY, _PRIOR_DECAY = 3e-4, 2e-3
_OWN_PRIORS = "own_priors"


@dataclass(frozen=True)
class Batch:
    measures: NDArray[np.float16]  # [all the contests' terms, ENTRANTS, measures]
    term_traits: Matrix
    membership: Matrix  # [contests, terms]: 1 where the term is the contest's
    link_traits: Matrix  # [contests, ENTRANTS, ...], as are the next five
    whole: Matrix
    demographic: Matrix
    prior: Matrix
    is_causal: NDArray[np.bool_]
    stands_for: Matrix
    source: NDArray[np.intp]
    weight: Matrix

    @classmethod
    def of(cls, contests: Sequence[Contest]) -> Self:
        stacked = ("link_traits", "whole", "demographic", "prior", "is_causal", "stands_for")
        return cls(
            measures=np.concatenate([c.measures for c in contests]),
            term_traits=np.concatenate([c.term_traits for c in contests]),
            membership=np.repeat(
                np.eye(len(contests), dtype=np.float32), [len(c.measures) for c in contests], axis=1
            ),
            source=np.array([list(SOURCES).index(c.group) for c in contests]),
            weight=np.array([c.weight * SOURCES[c.group].weight for c in contests], dtype=np.float32),
            **{name: np.stack([getattr(c, name) for c in contests]) for name in stacked},
        )


class Pass:
    """A batch run forwards, with what its gradient needs."""

    def __init__(self, weights: PhenotypeWeights, batch: Batch) -> None:
        self.weights, self.batch = weights, batch
        terms, _, measured = batch.measures.shape
        self.measures = batch.measures.reshape(-1, measured).astype(np.float32)
        of_measures, of_link, of_term = np.split(
            weights.term.weights, [measured, measured + batch.link_traits.shape[-1]]
        )
        self.contest = batch.membership.argmax(axis=0)
        self.hidden = (self.measures @ of_measures).reshape(terms, ENTRANTS, -1)
        self.hidden += (batch.link_traits @ of_link)[self.contest]
        self.hidden += (batch.term_traits @ of_term + weights.term.bias)[:, None]
        np.maximum(self.hidden, 0, out=self.hidden)
        self.by_term = self.hidden @ weights.term.output
        self.emphasis = np.exp(batch.term_traits @ weights.emphasis)[:, None]
        self.whole_hidden = weights.whole.hidden(batch.whole)
        self.scores = (
            batch.membership @ (self.by_term * self.emphasis)
            + self.whole_hidden @ weights.whole.output
            + batch.demographic @ weights.demographic
            + batch.prior @ weights.prior
        )

    def gradient(self, own_priors: Matrix) -> dict[str, Matrix]:
        batch, whole = self.batch, self.weights.whole
        scores = self.scores + np.einsum("cef,cf->ce", batch.prior, own_priors[batch.source])
        excess = softmax(scores + np.log(batch.stands_for), axis=1)
        excess -= softmax(np.where(batch.is_causal, scores, -np.inf), axis=1)
        excess *= batch.weight[:, None] / len(scores)
        by_term = excess[self.contest] * self.emphasis
        by_prior = np.einsum("ce,cef->cf", excess, batch.prior)
        by_whole = excess[..., None] * whole.output * (self.whole_hidden > 0)
        informs_prior = np.array([source.informs_prior for source in SOURCES.values()])[batch.source]
        gradient = PhenotypeWeights(
            term=self._term_gradient(by_term),
            emphasis=(by_term * self.by_term).sum(axis=1) @ batch.term_traits,
            whole=Network(
                _rows(batch.whole).T @ _rows(by_whole),
                by_whole.sum(axis=(0, 1)),
                excess.ravel() @ _rows(self.whole_hidden),
            ),
            demographic=excess.ravel() @ _rows(batch.demographic),
            prior=by_prior[informs_prior].sum(axis=0),
        )
        return flatten(gradient) | {
            _OWN_PRIORS: np.eye(len(SOURCES), dtype=np.float32)[batch.source].T @ by_prior
        }

    def _term_gradient(self, by_term: Matrix) -> Network:
        batch, output = self.batch, self.weights.term.output
        active = (self.hidden > 0) * by_term[..., None]
        of_terms = np.ones(ENTRANTS, dtype=np.float32) @ active
        of_links = (batch.membership @ active.reshape(len(active), -1)).reshape(-1, len(output))
        weights = (
            self.measures.T @ _rows(active),
            _rows(batch.link_traits).T @ of_links,
            batch.term_traits.T @ of_terms,
        )
        return Network(
            np.vstack(weights) * output, of_terms.sum(axis=0) * output, by_term.ravel() @ _rows(self.hidden)
        )


def fit_phenotype(contests: Sequence[Contest], seed: int = 0) -> PhenotypeWeights:
    """By Adam, with a rate that falls to nothing."""
    rng = np.random.default_rng(seed)
    shuffled = [contests[row] for row in rng.permutation(len(contests))]
    batches = [Batch.of(shuffled[start : start + _BATCH]) for start in range(0, len(shuffled), _BATCH)]
    weights = _initial(contests[0], rng)
    values = flatten(weights) | {_OWN_PRIORS: np.zeros((len(SOURCES), len(weights.prior)), dtype=np.float32)}
    tethers = np.array([[source.tether] for source in SOURCES.values()], dtype=np.float32)
    decays: Mapping[str, float | Matrix] = {"prior": _PRIOR_DECAY, _OWN_PRIORS: tethers}
    mean, square = ({name: np.zeros_like(value) for name, value in values.items()} for _ in range(2))
    order = np.concatenate([rng.permutation(len(batches)) for _ in range(_EPOCHS)])
    for step, row in enumerate(order, 1):
        rate = _LEARNING_RATE * min(step / 20, 1) * (1 - step / len(order))
        for name, gradient in Pass(weights, batches[row]).gradient(values[_OWN_PRIORS]).items():
            gradient = gradient + decays.get(name, _DECAY) * values[name]
            mean[name] += 0.1 * (gradient - mean[name])
            square[name] += 0.01 * (gradient**2 - square[name])
            values[name] -= rate * mean[name] / (np.sqrt(square[name] / (1 - 0.99**step)) + 1e-6)
    return assemble(PhenotypeWeights, values.__getitem__)


def _initial(example: Contest, rng: np.random.Generator) -> PhenotypeWeights:
    def noise(scale: float, *shape: int) -> Matrix:
        return (scale * rng.standard_normal(shape)).astype(np.float32)

    def network(inputs: int, units: int) -> Network:
        return Network(noise(0.25, inputs, units), noise(0.1, units), noise(0.1, units))

    term_inputs = (example.measures, example.link_traits, example.term_traits)
    return PhenotypeWeights(
        term=network(sum(inputs.shape[-1] for inputs in term_inputs), _TERM_UNITS),
        emphasis=noise(0, example.term_traits.shape[-1]),
        whole=network(example.whole.shape[-1], _WHOLE_UNITS),
        demographic=noise(0, example.demographic.shape[-1]),
        prior=noise(0, example.prior.shape[-1]),
    )


def _rows(array: Matrix) -> Matrix:
    return array.reshape(-1, array.shape[-1])
