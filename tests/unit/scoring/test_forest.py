import numpy as np

from phenosieve.scoring.default.features import FEATURES
from phenosieve.scoring.default.network import FOREST_FILE, SHIPPED_MODEL
from phenosieve.scoring.forest import Forest
from phenosieve.workers import using_cores


def test_scores_do_not_depend_on_the_number_of_cores():
    forest = Forest(SHIPPED_MODEL / FOREST_FILE)
    features = np.random.default_rng(0).normal(size=(3001, len(FEATURES))).astype(np.float32)
    scores = []
    for cores in (1, 3):
        with using_cores(cores):
            scores.append(forest.predict(features))
    assert len(set(scores[0])) > 1000
    np.testing.assert_array_equal(*scores)


def test_a_row_scores_among_its_repeats_and_near_repeats_as_it_does_alone():
    forest, random = Forest(SHIPPED_MODEL / FOREST_FILE), np.random.default_rng(1)
    rows = np.tile(random.normal(size=len(FEATURES)), (len(FEATURES) + 1, 1))
    np.fill_diagonal(rows, np.nan)
    alone = np.concatenate([forest.predict(row[np.newaxis]) for row in rows])
    assert len(set(alone)) > 5
    chosen = random.integers(len(rows), size=500)
    np.testing.assert_array_equal(forest.predict(rows[chosen]), alone[chosen])
    np.testing.assert_array_equal(forest.predict(np.asfortranarray(rows[chosen])), alone[chosen])
