"""The allele model's inputs. None comes from the call, a predictor or the allele's own ClinVar record."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.genome import X
from phenosieve.phenotype.diseases import DiseaseMode
from phenosieve.scoring.default.classes import LEARNT_CLASSES, Class, classes_of, is_truncating
from phenosieve.scoring.default.facts import Facts
from phenosieve.scoring.default.network import Inputs, Matrix, side_by_side
from phenosieve.scoring.default.priors import X_LINKED, has_mode
from phenosieve.scoring.default.profiles import Mechanism
from phenosieve.scoring.default.protein import substitution_inputs, surroundings
from phenosieve.variants.alleles import Alleles
from phenosieve.variants.consequences.flags import has
from phenosieve.variants.effects import Effects, TranscriptRole
from phenosieve.variants.terms import Consequence

_SPLICE_DISTANCES = np.array([-2, -1, 3, 4, 5, 6])
_REACHES = (0, 2, 8, 30)  # residues
_CLINVAR_INPUTS = 3 + len(_REACHES)


def allele_inputs(bundle: Bundle, facts: Facts, alleles: Alleles, effects: Effects) -> Matrix:
    return side_by_side(*_of_change(bundle, facts, alleles, effects), *_of_knowledge(facts, alleles, effects))


def _of_change(bundle: Bundle, facts: Facts, alleles: Alleles, effects: Effects) -> Inputs:
    """What is known in a gene that has no disease too: the change, and the gene's tolerance of changes."""
    classes, gene, constraint = classes_of(effects), effects.gene, facts.constraint
    place = effects.residue / np.maximum(effects.protein_length, 1)
    return (
        classes[:, None] == np.arange(LEARNT_CLASSES),
        is_truncating(classes),
        effects.splice_distance[:, None] == _SPLICE_DISTANCES,
        has(effects.terms, Consequence.splice_donor_5th_base_variant),
        has(effects.terms, Consequence.inframe_insertion),
        has(effects.terms, Consequence.stop_lost),
        effects.role == TranscriptRole.OTHER.value,
        effects.escapes_decay,
        place,
        place > 0.95,
        (effects.residue > 0) & (effects.residue < 40),
        np.log((effects.protein_length + 30) / 500),
        alleles.contig == X,
        np.isnan(constraint.loeuf[gene]),
        np.nan_to_num(constraint.loeuf[gene] - 1),
        np.nan_to_num(constraint.pli[gene]),
        np.nan_to_num(constraint.recessive_probability[gene]),
        np.nan_to_num(np.clip(constraint.missense_z[gene], -4, 8) / 3),
        np.nan_to_num(
            np.log((constraint.observed_missense[gene] + 10) / (effects.protein_length * 0.55 + 30))
        ),
        *substitution_inputs(effects, classes == Class.MISSENSE.value),
        *surroundings(bundle, effects),
    )


def _of_knowledge(facts: Facts, alleles: Alleles, effects: Effects) -> Inputs:
    """The gene's diseases, then its other pathogenic alleles."""
    modes, mechanisms = facts.modes[effects.gene], facts.mechanisms[effects.gene]
    return (
        facts.has_disease[effects.gene],
        has_mode(modes, DiseaseMode.DOMINANT),
        has_mode(modes, DiseaseMode.RECESSIVE),
        has_mode(modes, X_LINKED),
        has_mode(mechanisms, Mechanism.LOSS_OF_FUNCTION),
        has_mode(mechanisms, Mechanism.ALTERED_PRODUCT),
        _clinvar_inputs(facts, alleles, effects),
    )


def _clinvar_inputs(facts: Facts, alleles: Alleles, effects: Effects) -> NDArray[np.floating]:
    sites, counts = facts.sites, facts.counts
    if sites is None or counts is None:
        return np.zeros((len(effects), _CLINVAR_INPUTS))
    own = sites.rows_of(alleles)
    listed = (own >= 0) & (sites.gene[own] == effects.gene)
    own_missense, own_truncating = listed & sites.is_missense[own], listed & sites.is_truncating[own]
    missense = np.maximum(counts.missense[effects.gene] - own_missense, 0)
    truncating = np.maximum(counts.truncating[effects.gene] - own_truncating, 0)
    near = np.clip(sites.missense_near(effects, _REACHES) - own_missense, 0, missense)
    scaled = np.log1p(np.column_stack((missense, truncating, *near)) * counts.scale) / 2
    return np.column_stack((np.ones(len(effects)), scaled))
