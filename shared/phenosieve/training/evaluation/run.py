"""An evaluation from its files to its report."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from phenosieve.bundle.reader import Bundle
from phenosieve.case.options import ModelName, Options
from phenosieve.errors import InputError
from phenosieve.progress import tracked
from phenosieve.scoring.default.facts import facts_of
from phenosieve.scoring.default.model import DefaultModel
from phenosieve.scoring.default.network import SHIPPED_MODEL
from phenosieve.scoring.model import Model, load_model
from phenosieve.training.cases import (
    FOLDS,
    SolvedCase,
    fold_folder,
    read_gene_cases,
    read_solved_cases,
    some_of_each_paper,
)
from phenosieve.training.evaluation.annotated import annotated_cases
from phenosieve.training.evaluation.plot import plot_ranks
from phenosieve.training.evaluation.report import summary, write_ranks
from phenosieve.training.evaluation.trials import Bench, Trial
from phenosieve.training.planting import Planter, read_exome
from phenosieve.workers import on_all_cores

_RIVALS: dict[str, ModelName] = {"PVP": "pvp", "OVA": "ova"}


@dataclass(frozen=True)
class Evaluation:
    cases: Path
    out: Path
    exomes: Sequence[Path] = ()
    sample: str | None = None
    groups: Path | None = None
    fold_models: Path | None = None
    blind_clinvar: bool = True
    baselines: bool = True
    annotated_terms: bool = False


def evaluate(evaluation: Evaluation, bundle: Bundle, warn: Callable[[str], None]) -> str:
    """Writes summary.md, ranks.tsv and ranks.png, and returns the first."""
    options, cases = Options(blind_clinvar=evaluation.blind_clinvar), _cases(evaluation, bundle)
    evaluation.out.mkdir(parents=True, exist_ok=True)
    exomes = [read_exome(vcf, bundle, options, evaluation.sample) for vcf in evaluation.exomes]
    plantable = sum(bool(case.alleles) for case in cases)
    if exomes and plantable < len(cases):
        warn(
            f"{plantable} of {len(cases)} cases have {bundle.info.assembly} VCF records, and can be planted."
        )
    planter = Planter.of(cases, bundle, options) if exomes and plantable else None
    rivals = _rivals(bundle, warn) if planter and evaluation.baselines else {}
    bench = Bench(bundle, options, _defaults(bundle, evaluation.fold_models), rivals, evaluation.baselines)

    def ranked(number: int) -> list[Trial]:
        return list(bench.trials(cases[number], planter, exomes[number % len(exomes)] if exomes else None))

    trials = list(chain(*tracked(on_all_cores(ranked, range(len(cases))), "Ranking", len(cases), "case")))
    if not trials:
        raise InputError("Nothing to rank: no case can be planted, and none has a gene with a known disease.")
    text = summary(trials)
    (evaluation.out / "summary.md").write_text(text, "utf-8")
    write_ranks(trials, bundle, evaluation.out / "ranks.tsv")
    plot_ranks(trials, evaluation.out / "ranks.png")
    return text


def _cases(evaluation: Evaluation, bundle: Bundle) -> list[SolvedCase]:
    if ".tsv" in evaluation.cases.suffixes:
        return read_gene_cases(evaluation.cases, bundle)
    cases = some_of_each_paper(read_solved_cases(evaluation.cases, bundle, evaluation.groups))
    return list(annotated_cases(cases, bundle)) if evaluation.annotated_terms else cases


def _defaults(bundle: Bundle, fold_models: Path | None) -> list[DefaultModel]:
    if fold_models is None:
        return [DefaultModel(bundle, facts_of(bundle), SHIPPED_MODEL)] * FOLDS
    folders = [fold_folder(fold_models, fold) for fold in range(FOLDS)]
    if missing := [str(folder) for folder in folders if not folder.is_dir()]:
        raise InputError(f"No such model: {', '.join(missing)}. docs/scoring.md says how to train them.")
    return [DefaultModel(bundle, facts_of(bundle), folder) for folder in folders]


def _rivals(bundle: Bundle, warn: Callable[[str], None]) -> dict[str, Model]:
    rivals = {}
    for label, name in _RIVALS.items():
        try:
            rivals[label] = load_model(name, bundle)
        except InputError as error:
            warn(f"{label} is left out. {error}")
    return rivals
