"""Finds each gene's best genotype under each mode of inheritance."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.case.options import Inheritance, Options
from phenosieve.case.patient import Case
from phenosieve.columns import array_table, first_of_each, tied_places
from phenosieve.genome import Assembly
from phenosieve.inheritance.genotypes import Genotypes, Mode, Note
from phenosieve.inheritance.pairs import Index, PairRules
from phenosieve.inheritance.partners import best_partners, opposite_deletions
from phenosieve.inheritance.relatives import PROBAND, Relatives
from phenosieve.inheritance.segregation import Notes, Segregation
from phenosieve.inheritance.states import Loci, Mask, States
from phenosieve.inheritance.traits import GeneTraits
from phenosieve.variants.candidates import WEAK_CALL, Candidates
from phenosieve.variants.evidence import ClinVarClass
from phenosieve.variants.terms import LOSS_OF_FUNCTION

STRONG_ALLELE = 0.8  # the strength from which an allele counts without a partner

MODES_SEARCHED: dict[Inheritance, tuple[Mode, ...]] = {
    "any": tuple(Mode),
    "dominant": (Mode.AD, Mode.XD),
    "de-novo": (Mode.AD, Mode.XD, Mode.XR, Mode.MT),
    "recessive": (Mode.AR_HOM, Mode.AR_COMP_HET, Mode.AR_SINGLE, Mode.XR),
    "x-linked": (Mode.XD, Mode.XR, Mode.AR_COMP_HET),
    "mitochondrial": (Mode.MT,),
}


@array_table
class Fit:
    genotypes: Genotypes  # by gene, then mode
    fits: Mask  # [rows]: part of some genotype that fits, the gene's best or not
    hemizygous: Mask  # [rows, samples]
    modes: NDArray[np.uint8]  # [rows]: bit `Mode` is set for each mode that the row fits


@array_table
class _Pairs:
    one: Index
    other: Index
    opposite_deletion: Mask  # then `one` is the deletion


def fit_genotypes(
    candidates: Candidates,
    case: Case,
    assembly: Assembly,
    strength: NDArray[np.float32],
    traits: GeneTraits | None = None,
) -> Fit:
    """Without `traits`, any gene may be recessive and none is imprinted."""
    options, gene = case.options, candidates.effects.gene
    segregation = _segregation(candidates, case, assembly, traits)
    order = _by_gene_and_merit(candidates, strength, segregation)
    rules = PairRules(candidates, segregation)
    searched = _searched(candidates, options, segregation)
    pairs = _pairs(rules, order[searched[Mode.AR_COMP_HET][order]])
    may_stand_alone = _is_strong(candidates, strength) & (traits.recessive[gene] if traits else True)
    fitting = _fitting(segregation, searched, pairs, may_stand_alone)

    parts = [_best_pairs(rules, pairs, order, strength)]
    for mode in set(Mode) - {Mode.AR_COMP_HET}:
        rows = order[fitting[mode][order]]
        best = rows[first_of_each(gene[rows])]
        parts.append(_genotypes(gene, mode, best, np.full(len(best), -1), segregation.notes(mode, best)))
    genotypes = Genotypes.concat(parts)
    modes = np.packbits([fitting[mode] for mode in Mode], axis=0, bitorder="little")[0]
    hemizygous = segregation.states.hemizygous.copy()
    hemizygous[pairs.other[pairs.opposite_deletion], PROBAND] = True
    return Fit(genotypes[np.lexsort((genotypes.mode, genotypes.gene))], modes > 0, hemizygous, modes)


def frequency_ceiling(mode: Mode, options: Options) -> float:
    """A hemizygous allele makes as many males ill as a dominant one of the same frequency does."""
    if mode == Mode.MT:
        return options.max_frequency_mitochondrial
    if mode in (Mode.AD, Mode.XD, Mode.XR):
        return options.max_frequency_dominant
    return options.max_frequency_recessive


def _segregation(
    candidates: Candidates, case: Case, assembly: Assembly, traits: GeneTraits | None
) -> Segregation:
    relatives, loci = Relatives.of(case.family), Loci.of(assembly, candidates.alleles)
    penetrant = np.full(len(candidates), not case.options.incomplete_penetrance)
    if traits:
        penetrant &= ~traits.silent_in_carriers[candidates.effects.gene]
    return Segregation(loci, States.of(candidates.calls, loci, relatives.male), relatives, penetrant)


def _searched(candidates: Candidates, options: Options, segregation: Segregation) -> dict[Mode, Mask]:
    """For each mode, the rows that the stated inheritance and the mode's frequency ceiling let in."""
    evidence, loci = candidates.evidence, segregation.loci
    wanted = np.ones(len(candidates), dtype=bool)
    if options.inheritance == "de-novo":
        wanted = ~segregation.inherited()
    elif options.inheritance == "x-linked":
        wanted = loci.x

    def searched(mode: Mode) -> Mask:
        too_common = evidence.frequency > np.float32(frequency_ceiling(mode, options))
        rare = ~too_common | evidence.frequency_exempt
        return np.asarray(wanted & rare & (mode in MODES_SEARCHED[options.inheritance]))

    return {mode: searched(mode) for mode in Mode}


def _fitting(
    segregation: Segregation, searched: dict[Mode, Mask], pairs: _Pairs, may_stand_alone: Mask
) -> dict[Mode, Mask]:
    """A row takes the mode that describes it best: a paired allele is neither lone nor homozygous."""
    paired = np.zeros(len(may_stand_alone), dtype=bool)
    paired[pairs.one] = paired[pairs.other] = True
    x_recessive = segregation.x_recessive() & searched[Mode.XR] & ~paired
    fitting = {
        Mode.AD: segregation.dominant(),
        Mode.AR_HOM: segregation.homozygous() & ~paired,
        Mode.AR_COMP_HET: paired,
        Mode.AR_SINGLE: segregation.lone_recessive() & may_stand_alone & ~paired,
        Mode.XD: segregation.x_dominant() & ~x_recessive,
        Mode.XR: x_recessive,
        Mode.MT: segregation.mitochondrial(),
    }
    return {mode: rows & searched[mode] for mode, rows in fitting.items()}


def _is_strong(candidates: Candidates, strength: NDArray[np.float32]) -> Mask:
    truncating = (candidates.effects.terms & np.uint32(LOSS_OF_FUNCTION)) != 0
    known = candidates.evidence.clinvar >= ClinVarClass.LIKELY_PATHOGENIC
    return np.asarray(truncating | known | (strength >= STRONG_ALLELE))


def _by_gene_and_merit(
    candidates: Candidates, strength: NDArray[np.float32], segregation: Segregation
) -> Index:
    """Strongest first; then sound calls, de novo ones, and the alleles themselves, never the row order."""
    alleles, gene = candidates.alleles, candidates.effects.gene
    weak = (candidates.flags & np.uint16(WEAK_CALL)) != 0
    not_de_novo = (segregation.origin & np.uint16(Note.DE_NOVO)) == 0
    # Floats that are not negative sort as their bits do, so two integer keys hold all but the alleles.
    weakness = ~np.abs(strength, dtype=np.float32).view(np.uint32)
    major = (gene.astype(np.int64) << 32) | weakness
    minor = (weak.astype(np.int64) << 41) | (not_de_novo.astype(np.int64) << 40)
    minor |= (alleles.contig.astype(np.int64) << 32) | alleles.pos
    order = np.lexsort((minor, major))
    tied = tied_places(first_of_each(major[order]) | first_of_each(minor[order]))
    rows = order[tied]
    keys = (alleles.alt[rows], alleles.ref[rows], alleles.kind[rows], alleles.end[rows])
    order[tied] = rows[np.lexsort((*keys, minor[rows], major[rows]))]
    return order


def _pairs(rules: PairRules, rows: Index) -> _Pairs:
    loci, full = rules.segregation.loci, rules.segregation.full
    rows = rows[(loci.autosomal | loci.x)[rows]]
    heterozygous, homozygous = rows[~full[rows]], rows[full[rows]]
    one, other = best_partners(rules, heterozygous)
    deletion, across = opposite_deletions(rules, heterozygous, homozygous)
    opposite_deletion = np.arange(len(one) + len(deletion)) >= len(one)
    return _Pairs(np.concatenate((one, deletion)), np.concatenate((other, across)), opposite_deletion)


def _best_pairs(rules: PairRules, pairs: _Pairs, order: Index, strength: NDArray[np.float32]) -> Genotypes:
    gene = rules.candidates.effects.gene
    place = np.empty_like(order)
    place[order] = np.arange(len(order))
    ahead = np.minimum(place[pairs.one], place[pairs.other])
    behind = np.maximum(place[pairs.one], place[pairs.other])
    together = strength[pairs.one] + strength[pairs.other]
    highest = np.zeros(int(gene.max(initial=0)) + 1, dtype=together.dtype)
    np.maximum.at(highest, gene[pairs.one], together)
    best = np.flatnonzero(together == highest[gene[pairs.one]])
    best = best[np.lexsort((behind[best], ahead[best]))]
    best = best[first_of_each(gene[pairs.one[best]])]
    first, second = order[ahead[best]], order[behind[best]]
    notes = rules.notes(first, second, pairs.opposite_deletion[best])
    return _genotypes(gene, Mode.AR_COMP_HET, first, second, notes)


def _genotypes(gene: NDArray[np.int32], mode: Mode, first: Index, second: Index, notes: Notes) -> Genotypes:
    modes = np.full(len(first), mode, dtype=np.uint8)
    return Genotypes(gene[first], modes, first.astype(np.int32), second.astype(np.int32), notes)
