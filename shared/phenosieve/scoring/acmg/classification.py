"""Adds the criteria up to a suggested class."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.case.patient import Case
from phenosieve.inheritance.genotypes import Genotypes, Mode, Note
from phenosieve.inheritance.relatives import Relatives
from phenosieve.phenotype.diseases import DiseaseMode
from phenosieve.results.model import Classification, Criterion
from phenosieve.scoring.acmg import effect, family, population
from phenosieve.scoring.acmg.subject import Subject
from phenosieve.scoring.default.classes import Class, classes_of
from phenosieve.scoring.default.facts import facts_of
from phenosieve.scoring.default.profiles import Mechanism
from phenosieve.scoring.model import Hypotheses
from phenosieve.variants.candidates import Candidates

_UNCERTAIN = "uncertain significance"
_CLASSES = ((10, "pathogenic"), (6, "likely pathogenic"), (0, _UNCERTAIN), (-6, "likely benign"))
_ORDER = ("PVS1", "PS1", "PS2", "PM2", "PM3", "PM4", "PM5", "PM6", "PP3", "BA1", "BS1", "BP4", "BP7")


def classify(
    bundle: Bundle, case: Case, hypotheses: Hypotheses, diseases: NDArray[np.int32]
) -> dict[int, Classification]:
    """By candidate row, for each allele of the genotypes; `diseases` runs along the hypotheses."""
    if hypotheses.genotypes is None or hypotheses.candidates is None:
        return {}
    subjects = _subjects(bundle, case, hypotheses.genotypes, hypotheses.candidates, diseases)
    return {row: _classification(subject) for row, subject in subjects}


def _classification(subject: Subject) -> Classification:
    criteria = sorted(_criteria(subject), key=lambda criterion: _ORDER.index(criterion.code))
    points, met = sum(c.points for c in criteria), [c.code for c in criteria if c.status == "met"]
    name = next((name for least, name in _CLASSES if points >= least), "benign")
    if population.STAND_ALONE in met:
        name = "benign"
    elif points > 0 and (len(met) < 2 or not subject.facts.has_disease[subject.gene]):
        name = _UNCERTAIN  # one criterion is never enough, and the guideline is for genes with a disease
    return Classification(suggested_class=name, points=points, criteria=criteria)


def _criteria(subject: Subject) -> list[Criterion]:
    return [
        effect.null_variant(subject),
        *effect.known_residue(subject),
        effect.length_change(subject),
        *effect.predictions(subject),
        effect.silent(subject),
        *population.frequency(subject),
        *family.de_novo(subject),
        family.in_trans(subject),
    ]


def _subjects(
    bundle: Bundle, case: Case, genotypes: Genotypes, candidates: Candidates, diseases: NDArray[np.int32]
) -> Iterator[tuple[int, Subject]]:
    pairs = np.column_stack((genotypes.first, genotypes.second))
    rows = pairs[pairs >= 0]
    alleles = {row: candidates[row : row + 1] for row in rows.tolist()}
    classes = dict(zip(rows.tolist(), classes_of(candidates.effects[rows]).tolist(), strict=True))
    facts, relatives = facts_of(bundle).without(candidates.alleles[rows]), Relatives.of(case.family)
    confirmed, links = family.confirms_parentage(candidates, relatives), facts.links
    for number, (first, second) in enumerate(pairs.tolist()):
        gene = genotypes.gene[number]
        own = links[(links.gene == gene) & (links.disease == diseases[number])]
        for row, other in ((first, second), (second, first)):
            if row >= 0:
                yield (
                    row,
                    Subject(
                        bundle,
                        facts,
                        alleles[row],
                        alleles.get(other),
                        Class(classes[row]),
                        Mode(genotypes.mode[number]),
                        Note(int(genotypes.notes[number])),
                        DiseaseMode(int(own.modes[0] if len(own) else facts.modes[gene])),
                        Mechanism(own.mechanism.max(initial=0)),
                        relatives,
                        confirmed,
                    ),
                )
