"""The reproduction's split, forests and cases. The held-out fifth of the variants is only ever ranked."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.scoring.forest import filled
from phenosieve.scoring.pvp.features import Pathogenicity, pathogenicity_columns
from phenosieve.training.pvp.examples import Cohort, Examples, Negatives, at_most_each
from phenosieve.training.pvp.fit import DISEASES, VARIANTS_A_DISEASE, new_forest
from phenosieve.training.pvp.planted import Cases
from phenosieve.training.pvp.scored import ScoredVariants, read_variants

BACKGROUND = 1000
HOMOZYGOUS_SHARE = 0.05
_HELD_OUT = 0.2
# Which of the training variants: `capped` as `phenosieve train` does, or none in a planted variant's gene.
Sample = Literal["all", "capped", "other genes"]


class Recipe(NamedTuple):
    """The defaults are the paper's."""

    model: str
    negatives: Negatives = "balanced"
    pathogenicity: Pathogenicity = "scores"
    leaf_rows: int = 1
    sample: Sample = "all"


@dataclass(frozen=True)
class Study:
    bundle: Bundle
    scored: ScoredVariants
    cohort: Cohort
    training: NDArray[np.bool_]
    held_out: NDArray[np.bool_]
    size: int  # cases in an experiment
    _forests: dict[Recipe, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, bundle: Bundle, data: Path, size: int) -> Self:
        scored, rng = read_variants(bundle, data), np.random.default_rng(0)
        labelled, held_out = scored.exome_copies == 0, rng.random(len(scored)) < _HELD_OUT
        cohort = Cohort.of(bundle, scored.variants, len(scored), rng)
        return cls(bundle, scored, cohort, labelled & ~held_out, labelled & held_out & scored.rare, size)

    def examples(self, negatives: Negatives, sample: Sample = "all") -> Examples:
        rng, usable = np.random.default_rng(1), self.training.copy()
        patient, gene = self.cohort.patient, self.scored.variants.effects.gene
        if sample == "capped":
            kept = np.isin(patient, rng.permutation(len(self.cohort.disease))[:DISEASES])
            usable &= (patient < 0) | (kept & at_most_each(patient, VARIANTS_A_DISEASE, rng))
        elif sample == "other genes":
            usable &= ~np.isin(gene, gene[self.exomes.variant[:, 0]])
        return self.cohort.examples(usable, negatives, rng)

    def columns(self, kind: Pathogenicity) -> NDArray[np.float32]:
        if kind == "scores":
            return self.scored.scores
        return pathogenicity_columns(kind, self.scored.variants.effects, self.scored.scores)

    def forest(self, recipe: Recipe) -> Any:
        if recipe not in self._forests:
            examples = self.examples(recipe.negatives, recipe.sample)
            features = self.cohort.features(examples, recipe.model, self.columns(recipe.pathogenicity))
            self._forests[recipe] = new_forest(recipe.leaf_rows).fit(filled(features), examples.causative)
        return self._forests[recipe]

    def ranks(self, cases: Cases, recipe: Recipe) -> NDArray[np.int64]:
        return cases.ranks(self.forest(recipe), recipe.model, self.columns(recipe.pathogenicity))

    @cached_property
    def exomes(self) -> Cases:
        return self._among_benign(self.scored.coding, self.size, BACKGROUND)

    @cached_property
    def genomes(self) -> Cases:
        """Any variant, among all the held-out benign ones."""
        return self._among_benign(np.ones(len(self.scored), dtype=bool), self.size // 2, len(self.scored))

    @cached_property
    def real_exomes(self) -> Cases:
        """The first half of `exomes`' planted variants, among a real exome's."""
        planted, exome = self.exomes.variant[: self.size // 2, 0], np.flatnonzero(self.scored.exome_copies)
        background = np.tile(exome, (len(planted), 1))
        homozygous = self.scored.exome_copies[background] > 1
        return Cases.of(self.cohort, planted, background, homozygous, np.random.default_rng(2))

    def _among_benign(self, allowed: NDArray[np.bool_], size: int, others: int) -> Cases:
        rng, usable = np.random.default_rng(2), self.held_out & allowed
        planted = rng.permutation(np.flatnonzero(usable & (self.cohort.patient >= 0)))[:size]
        benign = np.flatnonzero(usable & ~self.scored.variants.pathogenic)
        background = np.array([rng.permutation(benign)[:others] for _ in planted])
        return Cases.of(
            self.cohort, planted, background, rng.random(background.shape) < HOMOZYGOUS_SHARE, rng
        )
