"""The paper's test: where a gene without its links ranks among 200 random annotated genes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import roc_auc_score

from phenosieve.bundle.reader import Bundle
from phenosieve.phenotype.diseases import Diseases
from phenosieve.phenotype.profiles import Domain
from phenosieve.scoring.ova.combine import average, weighted_average
from phenosieve.scoring.ova.features import column
from phenosieve.scoring.ova.model import Combiner
from phenosieve.training.ova.trials import BATCH, Hide, Trial, draw_rivals, run_trials

RIVALS = 200
PEERS = 20


def well_studied(features: NDArray[np.float32]) -> NDArray[np.float32]:
    """The baseline that never sees the patient: how much is known of a gene's processes and mutants."""
    known = [column(features, f"{d.label} support") for d in (Domain.PROCESS, Domain.MODEL_PHENOTYPE)]
    return np.asarray(np.nansum(known, axis=0), dtype=np.float32)


UNFITTED: dict[str, Combiner] = {
    "Being well studied": well_studied,
    "`ova-average`": average,
    "`ova-weighted`": weighted_average,
}


@dataclass(frozen=True)
class Contest:
    """The scores of one combiner; a row is a trial."""

    gene: NDArray[np.float32]  # [trials, 1]
    rivals: NDArray[np.float32]  # [trials, RIVALS]
    peers: NDArray[np.float32]  # [trials, PEERS]: other trials' genes, just as studied and just as hidden
    gene_features: NDArray[np.float32]  # [trials, FEATURES]
    has_disease: NDArray[np.bool_]  # along `rivals`

    def auc(self) -> NDArray[np.float64]:
        return _share_beaten(self.gene, self.rivals)

    def pooled_auc(self) -> float:
        """One curve through all trials' scores."""
        scores = np.concatenate((self.gene, self.rivals), axis=None)
        return float(roc_auc_score(np.arange(len(scores)) < len(self.gene), scores))

    def auc_among(self, counted: NDArray[np.bool_]) -> NDArray[np.float64]:
        """`counted` runs along `rivals`."""
        return np.asarray(np.sign(self.gene - self.rivals).mean(axis=1, dtype=float, where=counted) / 2 + 0.5)

    def auc_among_peers(self) -> NDArray[np.float64]:
        return _share_beaten(self.gene, self.peers)

    def auc_of_peers(self) -> NDArray[np.float64]:
        """What a disease gene reaches under another disease's phenotypes."""
        return _share_beaten(self.peers, self.rivals)


def _share_beaten(scores: NDArray[np.float32], others: NDArray[np.float32]) -> NDArray[np.float64]:
    """A tie counts as a half."""
    return np.asarray(
        np.sign(scores[:, :, None] - others[:, None, :]).mean(axis=(1, 2), dtype=float) / 2 + 0.5
    )


def make_trials(
    diseases: Diseases,
    links: Sequence[tuple[int, int]],
    pool: NDArray[np.integer],
    rng: np.random.Generator,
    hide: Hide = Hide.GENE,
) -> list[list[Trial]]:
    """In batches. The query is the disease's whole annotation, and the last rivals are the peers."""
    made = []
    for batch in np.array_split(np.array(links), -(-len(links) // BATCH)):
        rivals = (
            np.append(draw_rivals(pool, gene, RIVALS, rng), rng.choice(batch[batch[:, 0] != gene, 0], PEERS))
            for gene in batch[:, 0]
        )
        made.append(
            [
                Trial(g, d, diseases.terms[d], r, hide)
                for (g, d), r in zip(batch.tolist(), rivals, strict=True)
            ]
        )
    return made


def with_phenotypes(
    batch: Sequence[Trial], change: Callable[[NDArray[np.int32]], NDArray[np.int32]]
) -> list[Trial]:
    return [replace(trial, phenotypes=change(trial.phenotypes)) for trial in batch]


def contests(
    bundle: Bundle, batches: Sequence[Sequence[Trial]], combiners: Mapping[str, Combiner]
) -> dict[str, Contest]:
    features = np.array([rows for batch in batches for rows in run_trials(bundle, batch)])
    flat = features.reshape(-1, features.shape[-1])
    has_disease = ~np.isnan(column(flat, "own disease match")).reshape(len(features), -1)[:, 1:-PEERS]

    def contest(combiner: Combiner) -> Contest:
        gene, rivals, peers = np.split(combiner(flat).reshape(len(features), -1), [1, -PEERS], axis=1)
        return Contest(gene, rivals, peers, features[:, 0], has_disease)

    return {name: contest(combiner) for name, combiner in combiners.items()}
