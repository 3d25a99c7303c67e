"""How strongly each allele, by itself, looks like a cause."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import Columns, array_table
from phenosieve.inheritance.fit import STRONG_ALLELE
from phenosieve.scoring.default import rules
from phenosieve.scoring.default.alleles import allele_inputs
from phenosieve.scoring.default.classes import LEARNT_CLASSES, classes_of
from phenosieve.scoring.default.facts import Facts
from phenosieve.scoring.default.network import Network
from phenosieve.scoring.default.rules import LogOdds
from phenosieve.variants.candidates import Candidates

_STRONG_LOG_ODDS, _LOG_ODDS_RANGE = 2.5, 40.0


@array_table
class AlleleEvidence(Columns):
    """Log odds, by kind of evidence."""

    consequence: LogOdds
    predictors: LogOdds
    clinvar: LogOdds
    frequency: LogOdds
    call: LogOdds

    @property
    def strength(self) -> NDArray[np.float32]:
        """0 to 1, and linear in the log odds: the strongest allele or pair is the one that scores highest."""
        total = self.consequence + self.predictors + self.clinvar + self.frequency + self.call
        return np.clip(STRONG_ALLELE + (total - _STRONG_LOG_ODDS) / _LOG_ODDS_RANGE, 0, 1).astype(np.float32)

    @property
    def total(self) -> LogOdds:
        return (self.strength - STRONG_ALLELE) * _LOG_ODDS_RANGE + _STRONG_LOG_ODDS


def weigh_alleles(network: Network, bundle: Bundle, facts: Facts, candidates: Candidates) -> AlleleEvidence:
    classes = classes_of(candidates.effects)
    learnt = classes < LEARNT_CLASSES
    consequence = rules.class_log_odds(bundle, facts, candidates, classes)
    consequence[learnt] += network(
        allele_inputs(bundle, facts, candidates.alleles[learnt], candidates.effects[learnt])
    )
    predictors = rules.predictor_log_odds(candidates.evidence, classes, consequence)
    return AlleleEvidence(
        consequence=consequence,
        predictors=predictors,
        clinvar=rules.clinvar_log_odds(candidates.evidence, consequence + predictors),
        frequency=rules.frequency_log_odds(facts, candidates),
        call=rules.call_log_odds(candidates),
    )
