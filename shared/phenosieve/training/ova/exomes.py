"""A ClinVar allele planted in a real exome, with its gene's links removed."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from phenosieve.bundle.reader import Bundle
from phenosieve.case.options import Inheritance
from phenosieve.case.patient import Patient
from phenosieve.errors import InputError
from phenosieve.genome import CONTIGS
from phenosieve.inheritance.fit import fit_genotypes
from phenosieve.inheritance.genotypes import Genotypes
from phenosieve.phenotype.diseases import DiseaseMode, diseases_of
from phenosieve.phenotype.information import BundleICTables
from phenosieve.scoring.model import load_model
from phenosieve.scoring.ova.comparison import Comparison, compare_genes
from phenosieve.scoring.ova.model import Combiner
from phenosieve.scoring.ova.variants import genotype_log_odds
from phenosieve.training.cases import CausalAllele, SolvedCase
from phenosieve.training.metrics import rank_of
from phenosieve.training.ova.trials import Trial, knowledge_for
from phenosieve.training.planting import BLIND, Planter, as_case, read_exome
from phenosieve.variants.candidates import Candidates
from phenosieve.variants.lookup import pathogenic_alleles
from phenosieve.variants.transcripts import gene_span

_BATCH = 75


@dataclass(frozen=True)
class Planted:
    case: SolvedCase
    disease: int
    inheritance: Inheritance


@dataclass(frozen=True)
class Ranker:
    gene_log_odds: Combiner
    weighs_variants: bool = True


@dataclass(frozen=True)
class ExomeRanks:
    candidate_genes: int  # of the exome before planting
    mode_given: dict[str, list[float]]  # for each ranker
    any_mode: dict[str, list[float]]


def plant_for(bundle: Bundle, links: Sequence[tuple[int, int]], rng: np.random.Generator) -> list[Planted]:
    """For each link whose gene has one, an allele that ClinVar ties to a disease of known inheritance."""
    if (known := pathogenic_alleles(bundle)) is None:
        raise InputError("The bundle has no ClinVar alleles to plant.")
    diseases, alleles, planted = diseases_of(bundle), known.alleles, []
    for gene, disease in links:
        own = diseases.genes.owners()[diseases.genes.values == gene]
        modes = {diseases.id_of(row): DiseaseMode(int(diseases.modes[row])) for row in own}
        contig, first, last = gene_span(bundle, gene) or (0, 0, 0)
        inside = np.flatnonzero((alleles.contig == contig) & (alleles.pos >= first) & (alleles.pos <= last))
        stated = ((row, modes.get(name)) for row in inside for name in known.diseases[row].split())
        choices = [(row, way) for row, mode in stated if mode and (way := _inheritance(mode))]
        if choices:
            row, (inheritance, zygosity) = choices[rng.integers(len(choices))]
            allele = CausalAllele(
                CONTIGS[contig], int(alleles.pos[row]), alleles.ref[row], alleles.alt[row], zygosity
            )
            case = SolvedCase("planted", "", "", gene, 0, Patient(terms=[]), (allele,))
            planted.append(Planted(case, disease, inheritance))
    return planted


def _inheritance(mode: DiseaseMode) -> tuple[Inheritance, str] | None:
    """With the zygosity of a lone allele that would cause the disease."""
    if mode & DiseaseMode.DOMINANT:
        return "dominant", "het"
    if mode & DiseaseMode.RECESSIVE:
        return "recessive", "hom"
    return ("x-linked", "hemi") if mode & DiseaseMode.X_RECESSIVE else None


def rank_planted(
    bundle: Bundle, vcf: Path, planted: Sequence[Planted], rankers: Mapping[str, Ranker]
) -> ExomeRanks:
    """An allele that the filters remove counts as a miss, and a tie takes the worst place."""
    exome, planter = read_exome(vcf, bundle), Planter.of([one.case for one in planted], bundle)
    ranks = ExomeRanks(len(set(exome.effects.gene.tolist())), defaultdict(list), defaultdict(list))
    terms = diseases_of(bundle).terms
    for start in range(0, len(planted), _BATCH):
        batch = planted[start : start + _BATCH]
        exomes = [planter.plant(one.case, exome) for one in batch]
        trials = [
            Trial(one.case.gene, one.disease, terms[one.disease], np.unique(found.effects.gene))
            for one, found in zip(batch, exomes, strict=True)
        ]
        knowledge = knowledge_for(bundle, trials)
        for one, found, trial in zip(batch, exomes, trials, strict=True):
            genes = trial.rivals.astype(np.int32)
            comparison = compare_genes(bundle, BundleICTables(bundle), knowledge, trial.phenotypes, genes)
            _add_ranks(ranks, bundle, one, found, comparison, rankers)
    return ranks


def _add_ranks(
    ranks: ExomeRanks,
    bundle: Bundle,
    one: Planted,
    found: Candidates,
    comparison: Comparison,
    rankers: Mapping[str, Ranker],
) -> None:
    by_gene = {name: ranker.gene_log_odds(comparison.features) for name, ranker in rankers.items()}
    for into, inheritance in ((ranks.mode_given, one.inheritance), (ranks.any_mode, "any")):
        genotypes = _genotypes(bundle, one.case, found, inheritance)
        evidence = genotype_log_odds(genotypes, found, comparison.is_recessive)
        row = np.searchsorted(comparison.genes, genotypes.gene)
        for name, ranker in rankers.items():
            scores = by_gene[name][row] + evidence * ranker.weighs_variants
            into[name].append(rank_of(one.case.gene, genotypes.gene, scores))


def _genotypes(bundle: Bundle, case: SolvedCase, candidates: Candidates, inheritance: str) -> Genotypes:
    """Fitted without knowing which genes are recessive, since that would tell of the hidden gene."""
    strength = load_model("ova-average", bundle).allele_strength(candidates)
    options = BLIND.model_copy(update={"inheritance": inheritance})
    return fit_genotypes(candidates, as_case(case, options), bundle.info.assembly, strength).genotypes
