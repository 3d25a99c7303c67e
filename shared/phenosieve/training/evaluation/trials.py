"""Ranks each solved case with the default model and the baselines."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.case.options import Options
from phenosieve.case.patient import Case
from phenosieve.inheritance.fit import fit_genotypes
from phenosieve.inheritance.traits import gene_traits
from phenosieve.phenotype.information import BundleICTables
from phenosieve.scoring.default.classes import Class, classes_of, is_truncating
from phenosieve.scoring.default.judge import genotypes_alleles
from phenosieve.scoring.default.model import DefaultModel
from phenosieve.scoring.model import Hypotheses, Model, Scores, Similarities
from phenosieve.scoring.ova.model import OvaModel
from phenosieve.training.cases import SolvedCase, alleles_of
from phenosieve.training.evaluation.baselines import Similarity, blend, similarity_of
from phenosieve.training.metrics import rank_of
from phenosieve.training.planting import Planter, as_case
from phenosieve.variants.candidates import Candidates

DEFAULT = "default"
EXOME, PHENOTYPE_ONLY, NOTHING_PLANTED = "exome", "phenotype only", "nothing planted"


@dataclass(frozen=True)
class Trial:
    case: SolvedCase
    task: str
    method: str
    rank: float  # infinite when the gene is not ranked at all
    top_score: float = np.nan
    genotype: str = ""
    consequence: str = ""


@dataclass(frozen=True)
class Bench:
    bundle: Bundle
    options: Options
    defaults: Sequence[DefaultModel]  # for each fold of genes
    rivals: Mapping[str, Model]
    with_baselines: bool

    def trials(
        self, solved: SolvedCase, planter: Planter | None, exome: Candidates | None
    ) -> Iterator[Trial]:
        case, default = as_case(solved, self.options), self.defaults[solved.fold]
        similarities = default.compare(case, BundleICTables(self.bundle))
        baseline = similarity_of(self.bundle, solved.patient) if self.with_baselines else None
        if default.facts.has_disease[solved.gene] and solved.group != "novel":
            yield from self._by_phenotype(solved, case, similarities, baseline)
        if planter and exome is not None and solved.alleles:
            kind = {
                "genotype": _genotype(solved),
                "consequence": _consequence(solved, planter.alleles(solved)),
            }
            for method, rank, top_score in self._in_exome(
                solved, case, similarities, baseline, planter.plant(solved, exome)
            ):
                yield Trial(solved, EXOME, method, rank, top_score, **kind)
            _, scores, _ = self._scored(default, case, similarities, exome)
            yield Trial(solved, NOTHING_PLANTED, DEFAULT, np.inf, float(scores.score.max(initial=0)))

    def _by_phenotype(
        self, solved: SolvedCase, case: Case, similarities: Similarities, baseline: Similarity | None
    ) -> Iterator[Trial]:
        default = self.defaults[solved.fold]
        if self.options.blind_clinvar:  # the case's own alleles must not count towards its gene's prior
            default = replace(default, facts=default.facts.without(alleles_of(solved.alleles)))
        genes = default.rankable_genes()
        scores = default.score(case, similarities, Hypotheses(genes))
        rank = rank_of(solved.gene, genes, scores.score, scores.tie_break)
        yield Trial(solved, PHENOTYPE_ONLY, DEFAULT, rank, float(scores.score.max()))
        if baseline:
            for method, by_gene in (("Resnik", baseline.resnik), ("Phrank", baseline.phrank)):
                yield Trial(solved, PHENOTYPE_ONLY, method, rank_of(solved.gene, genes, by_gene[genes]))

    def _in_exome(
        self,
        solved: SolvedCase,
        case: Case,
        similarities: Similarities,
        baseline: Similarity | None,
        candidates: Candidates,
    ) -> Iterator[tuple[str, float, float]]:
        hypotheses, scores, strength = self._scored(
            self.defaults[solved.fold], case, similarities, candidates
        )
        genes, genotypes = hypotheses.gene, hypotheses.genotypes
        yield (
            DEFAULT,
            rank_of(solved.gene, genes, scores.score, scores.tie_break),
            float(scores.score.max(initial=0)),
        )
        if baseline and genotypes is not None:
            simple = {
                "variants alone": strength[genotypes_alleles(genotypes)].mean(axis=0),
                "Resnik": baseline.resnik[genes],
                "Phrank": baseline.phrank[genes],
                "fixed blend": blend(self.bundle, baseline, genotypes, candidates),
            }
            yield from (
                (method, rank_of(solved.gene, genes, values), np.nan) for method, values in simple.items()
            )
        for method, model in self.rivals.items():
            compared = model.compare(_narrowed(case, model, candidates), BundleICTables(self.bundle))
            hypotheses, scores, _ = self._scored(model, case, compared, candidates)
            yield method, rank_of(solved.gene, hypotheses.gene, scores.score, scores.tie_break), np.nan

    def _scored(
        self, model: Model, case: Case, similarities: Similarities, candidates: Candidates
    ) -> tuple[Hypotheses, Scores, NDArray[np.float32]]:
        strength = model.allele_strength(candidates)
        fit = fit_genotypes(candidates, case, self.bundle.info.assembly, strength, gene_traits(self.bundle))
        hypotheses = Hypotheses(fit.genotypes.gene, fit.genotypes, candidates)
        return hypotheses, model.score(case, similarities, hypotheses), strength


def _narrowed(case: Case, model: Model, candidates: Candidates) -> Case:
    """OVA would compare every gene that it knows, and only those with a candidate are scored."""
    if not isinstance(model, OvaModel):
        return case
    genes = model.described_genes
    return case.model_copy(update={"panel": genes[np.isin(genes, candidates.effects.gene)].tolist()})


def _genotype(solved: SolvedCase) -> str:
    if len(solved.alleles) > 1:
        return "compound heterozygous"
    return {"het": "heterozygous", "hom": "homozygous", "hemi": "hemizygous"}[solved.alleles[0].zygosity]


def _consequence(solved: SolvedCase, planted: Candidates) -> str:
    """The worst among the alleles."""
    classes = classes_of(planted.effects[planted.effects.gene == solved.gene])
    if not len(classes):
        return "removed by the filters"
    return (
        "truncating" if is_truncating(classes).any() else "missense" if Class.MISSENSE in classes else "other"
    )
