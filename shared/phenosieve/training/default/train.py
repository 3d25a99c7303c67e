"""Trains the default model, and beside it one for each fold of genes that has not seen that fold."""

import hashlib
import pickle
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar, cast

import numpy as np

from phenosieve.npy import pack
from phenosieve.progress import tracked
from phenosieve.scoring.default.judge import forest_log_odds
from phenosieve.scoring.default.network import FOREST_FILE, WEIGHTS_FILE, Network, PhenotypeWeights, Weights
from phenosieve.scoring.forest import Forest
from phenosieve.training.cases import FOLDS, SolvedCase, fold_folder
from phenosieve.training.default.backgrounds import EXOMES, TEST_EXOME
from phenosieve.training.default.contests import case_weights
from phenosieve.training.default.fit_alleles import allele_examples, fit_alleles
from phenosieve.training.default.fit_forest import Weight, calibrated, fit_forest, uncalibrated
from phenosieve.training.default.fit_phenotype import fit_phenotype
from phenosieve.training.default.material import COMMON_ALLELES, Material
from phenosieve.training.default.rows import HIDDEN, RowMaker, Rows
from phenosieve.training.default.variations import without_sources
from phenosieve.training.export import export_forest
from phenosieve.variants.candidates import Candidates

T = TypeVar("T")

GROUP_SHARES = {
    "uncited": 0.30,
    "clinical": 0.22,
    "cited": 0.15,
    "simulated": 0.07,
    "novel": 0.18,
    HIDDEN: 0.08,
}
_BARE_SHARE = 0.2  # of cases, which see no more than the starter holds
_BARE_TABLES = (
    "genes/",
    "constraint/",
    "ontology/hp/",
    "diseases/",
    "ic/hp.",
    "priors/links/",
    "priors/profiles/",
    "transcripts/",
    "codons/",
)
_LEFT_OUT = range(FOLDS + 1)  # the last is no fold, and gives the model that ships
_CALIBRATION_GROUPS = ("uncited", "clinical", "cited", "novel")


def train(material: Material, out: Path, report: Callable[[str], None]) -> None:
    """Each stage is kept in the material's scratch folder, and is made again when its file is deleted."""
    report("Fitting the phenotype model")
    phenotypes = _kept(material, "phenotype", lambda: _phenotype_models(material))
    report("Fitting the allele model")
    alleles = _kept(material, "alleles", lambda: _allele_models(material))
    report("Planting cases")
    cases = _kept(material, "cases", lambda: material.planted)
    rows = Rows.concat([_rows(material, fold, phenotypes[fold], alleles[fold]) for fold in range(FOLDS)])
    report("Fitting the forests")
    folders = [*(fold_folder(material.scratch, fold) for fold in range(FOLDS)), out]
    weight, fold = _weights(cases, rows), np.array([case.fold for case in cases])[rows.case]
    calibration, log_odds = uncalibrated(rows), np.zeros(len(rows))
    for left_out, folder in zip(_LEFT_OUT, folders, strict=True):
        seen = _per_exome(rows[fold != left_out], with_test_exome=left_out == FOLDS)
        folder.mkdir(parents=True, exist_ok=True)
        export_forest(fit_forest(seen, weight), seen.features[::20], folder / FOREST_FILE)
        log_odds[fold == left_out] = forest_log_odds(
            Forest(folder / FOREST_FILE), calibration, rows.features[fold == left_out]
        )
    is_real = np.array([case.group in _CALIBRATION_GROUPS for case in cases])[rows.case]
    for left_out, folder in zip(_LEFT_OUT, folders, strict=True):
        used = is_real & (fold != left_out) & (~rows.in_test_exome | (left_out == FOLDS))
        line = calibrated(calibration, _per_exome(rows[used], left_out == FOLDS), log_odds[used], weight)
        (folder / WEIGHTS_FILE).write_bytes(pack(Weights(phenotypes[left_out], alleles[left_out], line)))


def _kept(material: Material, stage: str, make: Callable[[], T]) -> T:
    path = material.scratch / f"{stage}-{material.bundle.info.version}-{material.older.info.version}.pickle"
    if not path.is_file():
        material.scratch.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(make()))
    return cast(T, pickle.loads(path.read_bytes()))


def _phenotype_models(material: Material) -> list[PhenotypeWeights]:
    contests = material.contests()
    return [
        fit_phenotype([c for c in contests if c.fold != left_out])
        for left_out in tracked(_LEFT_OUT, "Fitting")
    ]


def _allele_models(material: Material) -> list[Network]:
    distinct = {case.alleles: case for case in material.published if case.alleles}.values()
    own = [(found := material.planter.alleles(case))[found.effects.gene == case.gene] for case in distinct]
    exomes = [background.candidates for background in material.backgrounds if background.exome != TEST_EXOME]
    examples = allele_examples(
        material.bundle, material.data / COMMON_ALLELES, Candidates.concat(own), exomes
    )
    return [fit_alleles(examples[examples.fold != left_out]) for left_out in tracked(_LEFT_OUT, "Fitting")]


def _rows(material: Material, fold: int, phenotype: PhenotypeWeights, allele: Network) -> Rows:
    def plant() -> Rows:
        views, rng = (
            (material.bundle, without_sources(material.bundle, *_BARE_TABLES)),
            np.random.default_rng(fold),
        )
        makers = [RowMaker(view, phenotype, allele, material.backgrounds) for view in views]
        made = (
            makers[int(rng.random() < _BARE_SHARE)].rows(number, case, material.planter, rng)
            for number, case in enumerate(tracked(material.planted, "Planting", unit="case"))
            if case.fold == fold
        )
        return Rows.concat([rows for rows in made if rows])

    return _kept(material, f"rows-{hashlib.sha256(pack(phenotype) + pack(allele)).hexdigest()[:8]}", plant)


def _weights(cases: Sequence[SolvedCase], rows: Rows) -> Weight:
    weight: Weight = np.array(case_weights(cases)) * (np.bincount(rows.case, minlength=len(cases)) > 0)
    groups = np.array([case.group for case in cases])
    for group, share in GROUP_SHARES.items():
        weight[groups == group] *= share * len(cases) / weight[groups == group].sum()
    return weight


def _per_exome(rows: Rows, with_test_exome: bool) -> Rows:
    """With the rivals weighted to add up to one exome's."""
    exomes = sum(exome.share for exome in EXOMES if with_test_exome or exome != TEST_EXOME)
    rows = rows[~rows.in_test_exome | with_test_exome]
    return replace(rows, stands_for=np.where(rows.is_causal, 1, rows.stands_for / exomes))
