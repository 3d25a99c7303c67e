"""The rules that remove an allele or mark it down."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.case.options import Options
from phenosieve.case.patient import Case
from phenosieve.genome import MT
from phenosieve.pipeline.territory import Integers, Territory, coding_territory, pathogenic_territory
from phenosieve.variants.alleles import Alleles, Kind
from phenosieve.variants.candidates import Calls, Flag
from phenosieve.variants.consequences.flags import has, worst
from phenosieve.variants.effects import Effects
from phenosieve.variants.evidence import PREDICTORS, ClinVarClass, Evidence
from phenosieve.variants.regions import ranked_genes
from phenosieve.variants.terms import Consequence, term_names
from phenosieve.vcf.calls import Genotyped

Mask = NDArray[np.bool_]

SOUND_QUALITY, SOUND_DEPTH = 20, 10
SOUND_BALANCE = (0.15, 0.85)
SOUND_HETEROPLASMY = 0.05
HOPELESS_QUALITY, HOPELESS_READS, HOPELESS_HETEROPLASMY = 5, 2, 0.01
SPLICE_ALTERING = 0.2  # SpliceAI

# Every term down to the splice region, and the exons of the RNA genes that are ranked.
_KEPT_TERMS = (
    Consequence(2 * Consequence.splice_region_variant - 1) | Consequence.non_coding_transcript_exon_variant
)


class Searched:
    """The part of the genome that a case is ranked in."""

    def __init__(self, bundle: Bundle, case: Case) -> None:
        self.coding = coding_territory(bundle)
        self._everywhere = case.options.regions == "all"
        self._known = None if case.options.blind_clinvar else pathogenic_territory(bundle)
        spans = np.array([(i.contig, i.first, min(i.last, 1 << 40)) for i in case.intervals], dtype=np.int64)
        self._intervals = Territory.of(*spans.T) if case.intervals else None

    def near_known(self, contig: Integers, first: Integers, last: Integers) -> Mask:
        """Where a known pathogenic allele lies."""
        return self._known.touches(contig, first, last) if self._known else np.zeros(len(contig), dtype=bool)

    def holds(self, contig: Integers, first: Integers, last: Integers, coding_or_known: Mask) -> Mask:
        inside = coding_or_known | self._everywhere
        return inside & self._intervals.touches(contig, first, last) if self._intervals else inside


def is_known_pathogenic(evidence: Evidence) -> Mask:
    return (evidence.clinvar >= ClinVarClass.LIKELY_PATHOGENIC) | evidence.frequency_exempt


def highest_ceiling(options: Options, contig: Integers) -> NDArray[np.float32]:
    """Of all modes; `inheritance` then applies each mode's own."""
    nuclear = max(options.max_frequency_dominant, options.max_frequency_recessive)
    return np.where(contig == MT, np.float32(options.max_frequency_mitochondrial), np.float32(nuclear))


def is_too_common(options: Options, contig: Integers, frequency: NDArray[np.float32]) -> Mask:
    return frequency > highest_ceiling(options, contig)


def call_flags(alleles: Alleles, genotyped: Genotyped) -> NDArray[np.uint16]:
    """What is weak in the proband's call. A measure that the caller left out counts against nothing."""
    call = proband_calls(genotyped.calls)
    small, mitochondrial = alleles.kind == Kind.SMALL, alleles.contig == MT
    heterozygous = (call.copies == 1) & (call.ploidy == 2) & (call.missing == 0)
    unbalanced = (call.fraction < SOUND_BALANCE[0]) | (call.fraction > SOUND_BALANCE[1])
    weaknesses = {
        Flag.LOW_GENOTYPE_QUALITY: _below(call.quality, SOUND_QUALITY),
        Flag.LOW_DEPTH: _below(call.depth, SOUND_DEPTH),
        Flag.SKEWED_BALANCE: small
        & np.where(mitochondrial, call.fraction < SOUND_HETEROPLASMY, heterozygous & unbalanced),
        Flag.FAILED_FILTER: genotyped.failed_filter,
        # Read depth cannot tell which haplotype gained, so `./1` is a duplication's usual call.
        Flag.PARTLY_MISSING_GENOTYPE: (call.missing > 0) & (alleles.kind != Kind.DUPLICATION),
    }
    return np.asarray(sum(found * np.uint16(flag) for flag, found in weaknesses.items()), dtype=np.uint16)


def is_hopeless(alleles: Alleles, genotyped: Genotyped) -> Mask:
    call = proband_calls(genotyped.calls)
    unsupported = (call.alt_depth == 0) & (call.fraction == 0)
    guessed = _below(call.quality, HOPELESS_QUALITY) & _below(call.alt_depth, HOPELESS_READS)
    noise = (alleles.contig == MT) & (call.fraction < HOPELESS_HETEROPLASMY)
    return np.asarray((alleles.kind == Kind.SMALL) & (unsupported | guessed | noise))


def fails_stated_quality(options: Options, genotyped: Genotyped) -> Mask:
    call = proband_calls(genotyped.calls)
    return (
        (genotyped.failed_filter & options.pass_only)
        | (genotyped.qual_below(options.min_qual) if options.min_qual else False)
        | _below(call.quality, options.min_gq or 0)
        | _below(call.depth, options.min_depth or 0)
    )


def lacks_required_genotypes(case: Case, calls: Calls) -> Mask:
    """A call that is missing rules out only what its known part contradicts."""
    lacking = np.zeros(len(calls), dtype=bool)
    for sample, required in case.options.genotypes.items():
        column = case.family.samples.index(sample)
        fewest, ploidy = calls.copies[:, column], calls.ploidy[:, column]
        most = fewest + calls.missing[:, column]
        possible = {
            "ref": fewest == 0,
            "het": (most > 0) & (fewest < ploidy),
            "hom": most == ploidy,
            "carrier": most > 0,
            "not-hom": fewest < ploidy,
        }
        lacking |= ~possible[required] & (ploidy > 0)
    return lacking


def wanted_terms(names: Sequence[str]) -> Consequence:
    return Consequence(sum(term for term in Consequence if term_names(term)[0] in names))


def consequence_filter(
    bundle: Bundle, options: Options, allele: NDArray[np.int64], effects: Effects, evidence: Evidence
) -> tuple[Mask, Mask]:
    """Which rows pass, and which are rescued instead. `allele` gives each row's row of `evidence`."""
    ranked = ranked_genes(bundle)[effects.gene]
    terms = effects.terms | effects.open_terms
    if options.consequences:
        passes = has(terms, wanted_terms(options.consequences)) & (ranked | (options.regions == "all"))
    elif options.regions == "all":
        passes = np.ones(len(effects), dtype=bool)
    else:
        alters_splicing = evidence.predictions[allele, PREDICTORS.index("spliceai")] >= SPLICE_ALTERING
        passes = (has(terms, _KEPT_TERMS) | alters_splicing) & ranked
    # A known pathogenic allele is rescued for the gene that it affects most, and no other that overlaps it.
    severity = worst(effects.terms).astype(np.int64) + 64 * ~ranked
    most_severe = np.full(len(evidence), 1000)
    np.minimum.at(most_severe, allele, np.where(passes, -1, severity))
    return passes, is_known_pathogenic(evidence)[allele] & ~passes & (severity == most_severe[allele])


def proband_calls(calls: Calls) -> Calls:
    return calls[:, 0]  # type: ignore[index]


def _below(values: Integers, limit: int) -> Mask:
    return (values >= 0) & (values < min(limit, np.iinfo(values.dtype).max))
