"""The tables that an evaluation writes."""

import csv
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from phenosieve.bundle.reader import Bundle
from phenosieve.genes import genes_of
from phenosieve.scoring.default.model import STRONG_SCORE
from phenosieve.training.cases import HELD_OUT_FOLD
from phenosieve.training.evaluation.trials import DEFAULT, EXOME, NOTHING_PLANTED, Trial
from phenosieve.training.markdown import table
from phenosieve.training.metrics import Estimate, accuracy

_FIGURES = ("Cases", "Genes", "First, %", "Top 3, %", "Top 10, %", "MRR")
_SCORE_BANDS = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.0001)


def grouped(
    trials: Sequence[Trial], key: Callable[[Trial], tuple[str, ...]]
) -> dict[tuple[str, ...], list[Trial]]:
    groups: dict[tuple[str, ...], list[Trial]] = defaultdict(list)
    for trial in trials:
        groups[key(trial)].append(trial)
    return dict(sorted(groups.items(), key=lambda group: group[0][:2]))


def summary(trials: Sequence[Trial]) -> str:
    """Markdown. Brackets hold 95% intervals."""
    return "\n\n".join(f"### {title}\n\n{text}" for title, text in _sections(trials)) + "\n"


def _sections(trials: Sequence[Trial]) -> Iterator[tuple[str, str]]:
    ranked = [trial for trial in trials if trial.task != NOTHING_PLANTED]
    yield (
        "Methods",
        _accuracy_table(ranked, ("Task", "Group", "Method"), lambda t: (t.task, t.case.group, t.method)),
    )
    default = [trial for trial in ranked if trial.method == DEFAULT]
    if held_out := [trial for trial in default if trial.case.fold == HELD_OUT_FOLD]:
        yield (
            "The held-out genes alone",
            _accuracy_table(held_out, ("Task", "Group"), lambda t: (t.task, t.case.group)),
        )
    if planted := [trial for trial in default if trial.task == EXOME]:
        yield (
            "By genotype",
            _accuracy_table(planted, ("Group", "Genotype"), lambda t: (t.case.group, t.genotype)),
        )
        yield (
            "By consequence",
            _accuracy_table(planted, ("Group", "Consequence"), lambda t: (t.case.group, t.consequence)),
        )
        exomes = [
            trial for trial in trials if trial.method == DEFAULT and trial.task in (EXOME, NOTHING_PLANTED)
        ]
        yield "Strong candidates", _strong_table(exomes)
        yield "Calibration, with half of the exomes solvable", _calibration_table(exomes)


def _accuracy_table(
    trials: Sequence[Trial], names: Sequence[str], key: Callable[[Trial], tuple[str, ...]]
) -> str:
    def row(labels: tuple[str, ...], some: Sequence[Trial]) -> tuple[object, ...]:
        found = accuracy([trial.rank for trial in some], [trial.case.gene for trial in some])
        shares = (_interval(share, 100, 0) for share in (found.first, found.top_3, found.top_10))
        return *labels, found.cases, found.genes, *shares, _interval(found.reciprocal_rank, 1, 2)

    return table((*names, *_FIGURES), (row(labels, some) for labels, some in grouped(trials, key).items()))


def _interval(estimate: Estimate, scale: int, digits: int) -> str:
    value, low, high = (f"{scale * x:.{digits}f}" for x in (estimate.value, estimate.low, estimate.high))
    return f"{value} ({low}-{high})"


def _strong_table(trials: Sequence[Trial]) -> str:
    def row(labels: tuple[str, ...], some: Sequence[Trial]) -> tuple[object, ...]:
        strong = [trial for trial in some if trial.top_score >= STRONG_SCORE]
        return *labels, len(some), len(strong), sum(trial.rank == 1 for trial in strong)

    groups = grouped(trials, lambda trial: (trial.task, trial.case.group))
    header = ("Task", "Group", "Cases", "With a strong candidate", "Of them right")
    return table(header, (row(labels, some) for labels, some in groups.items()))


def _calibration_table(trials: Sequence[Trial]) -> str:
    score, right = np.array([t.top_score for t in trials]), np.array([t.rank == 1 for t in trials])
    bands = [(low, min(high, 1), (score >= low) & (score < high)) for low, high in pairwise(_SCORE_BANDS)]
    return table(
        ("First gene's score", "Exomes", "Mean score", "Share right"),
        (
            (f"{low}-{high}", inside.sum(), f"{score[inside].mean():.2f}", f"{right[inside].mean():.2f}")
            for low, high, inside in bands
            if inside.any()
        ),
    )


def write_ranks(trials: Sequence[Trial], bundle: Bundle, path: Path) -> None:
    """An empty rank means that the gene was not ranked at all."""
    with path.open("w", newline="", encoding="utf-8") as stream:
        writer = csv.writer(stream, delimiter="\t", lineterminator="\n")
        writer.writerow(
            (
                "case",
                "gene",
                "group",
                "fold",
                "genotype",
                "consequence",
                "task",
                "method",
                "rank",
                "top_score",
            )
        )
        for t in trials:
            rank, score = (f"{value:.4g}" if np.isfinite(value) else "" for value in (t.rank, t.top_score))
            case = (t.case.id, genes_of(bundle).symbol[t.case.gene], t.case.group, t.case.fold)
            writer.writerow((*case, t.genotype, t.consequence, t.task, t.method, rank, score))
