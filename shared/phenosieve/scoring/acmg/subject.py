"""An allele, with all that its criteria are judged on."""

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import array_table
from phenosieve.inheritance.genotypes import Mode, Note
from phenosieve.inheritance.relatives import Relatives
from phenosieve.phenotype.diseases import DiseaseMode
from phenosieve.results.model import Criterion
from phenosieve.scoring.default.classes import Class
from phenosieve.scoring.default.facts import Facts
from phenosieve.scoring.default.profiles import Mechanism
from phenosieve.variants.alleles import Kind
from phenosieve.variants.candidates import Candidates


@array_table
class Subject:
    bundle: Bundle
    facts: Facts  # as if ClinVar did not hold the allele
    allele: Candidates  # one row
    partner: Candidates | None  # the other allele of a pair
    consequence: Class
    mode: Mode
    notes: Note
    disease_modes: DiseaseMode  # empty for a gene that has no disease
    mechanism: Mechanism
    relatives: Relatives
    parentage_confirmed: bool

    @property
    def gene(self) -> int:
        return int(self.allele.effects.gene[0])

    @property
    def is_small(self) -> bool:
        return bool(self.allele.alleles.kind[0] == Kind.SMALL)

    @property
    def acts_recessively(self) -> bool:
        """Whether the disease is recessive, and the genotype is taken that way."""
        recessive = self.disease_modes & (DiseaseMode.RECESSIVE | DiseaseMode.X_RECESSIVE)
        dominant = self.disease_modes & (DiseaseMode.DOMINANT | DiseaseMode.X_DOMINANT)
        return bool(recessive) and not (dominant and self.mode in (Mode.AD, Mode.XD))


def met(code: str, points: int, reason: str) -> Criterion:
    return Criterion(code=code, status="met", points=points, reason=reason)


def not_met(code: str, reason: str = "") -> Criterion:
    return Criterion(code=code, status="not met", reason=reason)


def not_assessed(code: str, reason: str) -> Criterion:
    return Criterion(code=code, status="not assessed", reason=reason)
