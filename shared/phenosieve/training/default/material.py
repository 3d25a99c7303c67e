"""What the default model is trained on, as the development data folder lays it out."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from phenosieve.bundle.reader import Bundle
from phenosieve.errors import InputError
from phenosieve.scoring.default.facts import facts_of
from phenosieve.training.cases import SolvedCase, read_gene_cases, read_solved_cases, some_of_each_paper
from phenosieve.training.default.backgrounds import Background, read_backgrounds
from phenosieve.training.default.contests import Contest, contests_of
from phenosieve.training.default.genotypes import with_drawn_alleles
from phenosieve.training.default.rows import HIDDEN
from phenosieve.training.default.simulate import Simulator
from phenosieve.training.default.variations import in_older_terms, without_papers
from phenosieve.training.planting import Planter

PUBLISHED_CASES = "cases/phenopacket-store.jsonl.xz"
PUBLISHED_INDEX = "cases/phenopacket-store.index.tsv"
CLINICAL_CASES = "cases/cada-clinvar-cases.tsv.xz"
COMMON_ALLELES = "frequency/gnomad_common_exonic.hg38.vcf.gz"
_PATIENTS_A_PAPER, _SIMULATED, _PAPER_ROUNDS = 3, 700, 2


@dataclass(frozen=True)
class Material:
    data: Path
    bundle: Bundle  # GRCh38, with the HPO release that the cases' groups refer to
    older: Bundle  # GRCh37, with an older HPO: it lends its exomes, and papers that it has not seen
    scratch: Path

    def __post_init__(self) -> None:
        if (self.bundle.info.assembly, self.older.info.assembly) != ("GRCh38", "GRCh37"):
            raise InputError("Training needs a GRCh38 bundle, and an older one for GRCh37.")
        if facts_of(self.bundle).counts is None:
            raise InputError("Training needs a GRCh38 bundle with ClinVar.")

    @cached_property
    def published(self) -> list[SolvedCase]:
        cases = read_solved_cases(self.data / PUBLISHED_CASES, self.bundle, self.data / PUBLISHED_INDEX)
        return some_of_each_paper(cases, _PATIENTS_A_PAPER)

    @cached_property
    def clinical(self) -> list[SolvedCase]:
        return read_gene_cases(self.data / CLINICAL_CASES, self.bundle)

    @cached_property
    def backgrounds(self) -> list[Background]:
        return read_backgrounds(self.data, [self.bundle, self.older])

    @cached_property
    def planted(self) -> list[SolvedCase]:
        """The forest's cases."""
        rng = np.random.default_rng(1)
        published = [case for case in some_of_each_paper(self.published, 2) if case.alleles]
        known = {case.gene: case for case in published if case.group != "novel"}.values()
        clinical = {case.gene: case for case in self.clinical}.values()  # one for each gene
        simulated = self._simulator(rng).from_diseases(_SIMULATED // 2)
        drawn = with_drawn_alleles([*clinical, *simulated], self.bundle, rng)
        return [*published, *(replace(case, group=HIDDEN) for case in known), *drawn]

    @cached_property
    def planter(self) -> Planter:
        return Planter.of(self.planted, self.bundle)

    def contests(self) -> list[Contest]:
        rng = np.random.default_rng(0)
        real, simulator = (
            [case for case in self.published if case.group != "novel"] + self.clinical,
            self._simulator(rng),
        )
        contests = contests_of(self.bundle, real + simulator.from_diseases(_SIMULATED), rng)
        # Nearly all the papers that HPO cites were curated after the older release.
        earlier = [replace(case, group="uncited") if case.group == "cited" else case for case in real]
        contests += contests_of(
            self.older, [in_older_terms(case, self.bundle, self.older) for case in earlier], rng
        )
        for reduced, cases in without_papers(simulator, self._annotations(), self.scratch, _PAPER_ROUNDS):
            contests += contests_of(reduced, cases, rng, among_themselves=True)
        return contests

    def _simulator(self, rng: np.random.Generator) -> Simulator:
        return Simulator(
            self.bundle, [len(case.patient.terms) for case in self.published + self.clinical[::2]], rng
        )

    def _annotations(self) -> Path:
        source = next(source for source in self.bundle.info.sources if source.kind == "hpo_annotations")
        return self.data / "hpo" / source.release / source.name
