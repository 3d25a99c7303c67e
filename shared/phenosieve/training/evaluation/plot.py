"""Plots the share of cases whose gene is within each rank."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from phenosieve.training.evaluation.report import grouped
from phenosieve.training.evaluation.trials import DEFAULT, NOTHING_PLANTED, Trial

_RANKS = np.arange(1, 21)
_COLUMNS = 3


def plot_ranks(trials: Sequence[Trial], path: Path) -> None:
    panels = grouped([t for t in trials if t.task != NOTHING_PLANTED], lambda t: (t.task, t.case.group))
    methods = list(dict.fromkeys(trial.method for trial in trials))
    rows = -(-(len(panels) + 1) // _COLUMNS)  # one more for the legend
    figure, lines = Figure(figsize=(3.6 * _COLUMNS, 3 * rows), layout="constrained"), {}
    for place, (labels, some) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(rows, _COLUMNS, place, ylim=(0, 100), xticks=(1, 5, 10, 15, 20))
        axes.set(xlabel="Rank", ylabel="Cases within it, %")
        axes.set_title(", ".join(labels), parse_math=False, fontsize=10)
        axes.grid(alpha=0.25)
        for (method,), own in grouped(some, lambda trial: (trial.method,)).items():
            within = 100 * (np.array([trial.rank for trial in own])[:, None] <= _RANKS).mean(axis=0)
            width = 2.5 if method == DEFAULT else 1.2
            (lines[method],) = axes.plot(_RANKS, within, color=f"C{methods.index(method)}", linewidth=width)
    legend = figure.add_subplot(rows, _COLUMNS, len(panels) + 1)
    legend.axis("off")
    legend.legend([lines[method] for method in methods], methods, loc="center", frameon=False)
    figure.savefig(path, dpi=90)
