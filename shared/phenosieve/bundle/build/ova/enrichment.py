"""Finds the terms that are over-represented among each gene's direct interactors."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from phenosieve.columns import Ragged

SIGNIFICANCE = 0.01
_GENES_AT_ONCE = 1000


def enriched_terms(
    neighbours: Ragged, annotations: Ragged, term_count: int, genes: NDArray[np.integer]
) -> Ragged:
    """For each of `genes`, the terms with P < 0.01 by a one-sided Fisher's exact test.

    `annotations` are all genes', with ancestors. The background is the network's annotated genes, and
    Bonferroni's correction counts the terms that any of the gene's interactors has.
    """
    in_background = (annotations.lengths() > 0) & (neighbours.lengths() > 0)
    carriers = np.bincount(annotations.values[in_background[annotations.owners()]], minlength=term_count)
    background, annotated = int(in_background.sum()), _matrix(annotations, term_count)
    owners, terms = [np.zeros(0, np.int64)], [np.zeros(0, np.int32)]
    for start in range(0, len(genes), _GENES_AT_ONCE):
        near = _matrix(neighbours.take(genes[start : start + _GENES_AT_ONCE]), len(annotations))
        drawn, counts = near @ in_background.astype(np.int32), near @ annotated
        tests = np.diff(counts.indptr)
        # A term of one interactor alone is no theme of the neighbourhood.
        shared = np.flatnonzero(counts.data > 1)
        gene, term = np.repeat(np.arange(len(tests)), tests)[shared], counts.indices[shared]
        limit = (SIGNIFICANCE / np.maximum(tests, 1))[gene]
        found = upper_tail_is_below(limit, counts.data[shared], drawn[gene], carriers[term], background)
        owners.append(start + gene[found])
        terms.append(term[found])
    return Ragged.from_pairs(np.concatenate(owners), np.concatenate(terms), len(genes))


def upper_tail_is_below(
    limit: NDArray[np.floating],
    seen: NDArray[np.integer],
    drawn: NDArray[np.integer],
    carriers: NDArray[np.integer],
    total: int,
) -> NDArray[np.bool_]:
    """Whether P(`seen` or more carriers among `drawn` of `total`) < `limit`, itself well under a half.

    scipy's hypergeometric tail would take minutes on the millions of tests here.
    """
    log_factorial = np.concatenate(([0], np.cumsum(np.log(np.arange(1, total + 1)))))

    def log_choose(n: NDArray[np.integer] | int, k: NDArray[np.integer]) -> Any:
        return log_factorial[n] - log_factorial[k] - log_factorial[n - k]

    below = np.zeros(len(seen), dtype=bool)
    rows = np.flatnonzero(seen.astype(np.int64) * total > drawn.astype(np.int64) * carriers)
    k, n, m, room = seen[rows].astype(np.int64), drawn[rows], carriers[rows], limit[rows]
    chance = np.exp(log_choose(m, k) + log_choose(total - m, n - k) - log_choose(total, n))
    while len(rows):
        # Each outcome is rarer than the last by a falling ratio, so a geometric series bounds the rest.
        ratio = (m - k) * (n - k) / ((k + 1) * (total - m - n + k + 1))
        settled = chance < room * (1 - ratio)
        below[rows[settled]] = True
        undecided = ~settled & (chance < room)
        state = (rows, k + 1, n, m, room - chance, chance * ratio)
        rows, k, n, m, room, chance = (column[undecided] for column in state)
    return below


def _matrix(lists: Ragged, width: int) -> Any:
    from scipy.sparse import csr_array

    ones = np.ones(len(lists.values), dtype=np.int32)
    return csr_array((ones, lists.values, lists.offsets.astype(np.int32)), shape=(len(lists), width))
