"""Fits PVP's forests on labelled variants and adds them to a bundle."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import f1_score, roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold, cross_val_predict

from phenosieve.bundle.build.labelled import LabelledVariants
from phenosieve.bundle.reader import Bundle
from phenosieve.bundle.writer import BundleWriter
from phenosieve.errors import InputError
from phenosieve.scoring.forest import filled
from phenosieve.scoring.pvp.features import Pathogenicity, pathogenicity_columns
from phenosieve.scoring.pvp.model import Card, card_file, forest_file
from phenosieve.training.export import export_forest
from phenosieve.training.pvp.examples import BENIGN_SHARE, Cohort, Negatives, at_most_each
from phenosieve.variants.lookup import evidence_of

TREES = 100
FEATURES_A_SPLIT = 6
FOLDS = 10
# The paper grows trees to single rows, which makes a forest several times slower to load.
LEAF_ROWS = 5
DISEASES = 800
# A few genes hold most of ClinVar's variants.
VARIANTS_A_DISEASE = 12
_LEAST_SCORED = 0.5


@dataclass(frozen=True)
class Settings:
    negatives: Negatives = "balanced"
    pathogenicity: Pathogenicity | None = None  # None: the scores, if the bundle has them for most variants
    diseases: int = DISEASES
    cross_validate: bool = False


@dataclass(frozen=True)
class Validation:
    auc: float
    f_measure: float


@dataclass(frozen=True)
class Fitted:
    model: str
    card: Card
    validation: Validation | None


def new_forest(leaf_rows: int = LEAF_ROWS) -> Any:
    return RandomForestClassifier(
        TREES, criterion="entropy", max_features=FEATURES_A_SPLIT, min_samples_leaf=leaf_rows, random_state=0
    )


def cross_validate(
    forest: Any,
    features: NDArray[np.float32],
    causative: NDArray[np.bool_],
    gene: NDArray[np.integer] | None = None,
) -> Validation:
    """Stratified and 10-fold. With `gene`, no gene is on both sides of a split."""
    folds = (StratifiedKFold if gene is None else StratifiedGroupKFold)(FOLDS, shuffle=True, random_state=0)
    votes = cross_val_predict(
        forest, filled(features), causative, groups=gene, cv=folds, method="predict_proba"
    )
    return Validation(roc_auc_score(causative, votes[:, 1]), f1_score(causative, votes[:, 1] > 0.5))


def add_models(
    bundle: Bundle,
    writer: BundleWriter,
    models: Sequence[str],
    variants: LabelledVariants,
    settings: Settings,
) -> Iterator[Fitted]:
    """Yields each model once it is written."""
    if BENIGN_SHARE[settings.negatives] and variants.pathogenic.all():
        raise InputError("No labelled variant is benign: give some that are, or use --negatives pathogenic.")
    kind, pathogenicity = _pathogenicity(bundle, variants, settings.pathogenicity)
    rng = np.random.default_rng(0)
    cohort = Cohort.of(bundle, variants, settings.diseases, rng)
    usable = ~variants.pathogenic | at_most_each(cohort.patient, VARIANTS_A_DISEASE, rng)
    if len(cohort.disease) < 2 or np.count_nonzero(usable & (cohort.patient >= 0)) < 2 * FOLDS:
        raise InputError(
            f"Training needs {2 * FOLDS} pathogenic variants in the genes of several OMIM diseases."
        )
    examples = cohort.examples(usable, settings.negatives, rng)
    card = Card(pathogenicity=kind, negatives=settings.negatives, genotypes=len(examples))
    for model in models:
        features = cohort.features(examples, model, pathogenicity)
        forest = new_forest().fit(filled(features), examples.causative)
        export_forest(forest, features[:: 1 + len(features) // 2000], writer.path(forest_file(model)))
        writer.path(card_file(model)).write_text(card.model_dump_json(), "utf-8")
        checked = (
            cross_validate(new_forest(), features, examples.causative) if settings.cross_validate else None
        )
        yield Fitted(model, card, checked)


def _pathogenicity(
    bundle: Bundle, variants: LabelledVariants, wanted: Pathogenicity | None
) -> tuple[Pathogenicity, NDArray[np.float32]]:
    predictions = evidence_of(bundle, variants.alleles, blind_clinvar=True).predictions
    predictions[~variants.on_assembly] = np.nan
    scored = ~np.isnan(pathogenicity_columns("scores", variants.effects, predictions)).all(axis=1)
    if wanted == "scores" and not scored.any():
        raise InputError("The bundle has no CADD, DANN or GWAVA score for any labelled variant.")
    kind = wanted or ("scores" if scored.mean() >= _LEAST_SCORED else "severity")
    return kind, pathogenicity_columns(kind, variants.effects, predictions)
