"""Takes the records that passed the first scan through the other filters, the cheapest first."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.case.patient import Case
from phenosieve.columns import array_table
from phenosieve.genome import X, Y, is_pseudoautosomal
from phenosieve.pipeline import filters
from phenosieve.pipeline.filters import Mask
from phenosieve.variants.alleles import Alleles, Kind
from phenosieve.variants.candidates import Candidates, Flag
from phenosieve.variants.consequences import effects_of
from phenosieve.variants.evidence import Evidence
from phenosieve.variants.lookup import evidence_of
from phenosieve.variants.normalise import normalise
from phenosieve.variants.reasons import CODES, Reason
from phenosieve.vcf.annotations import Annotations
from phenosieve.vcf.calls import Genotyped, read_calls
from phenosieve.vcf.file import VcfFile
from phenosieve.vcf.lab_table import LabFrequencies
from phenosieve.vcf.records import SplitAlleles, split_alleles


@array_table
class Sifted:
    split: SplitAlleles
    reason: NDArray[np.uint8]  # for each of its alleles; 0 for a candidate
    candidates: Candidates
    calls_read: int
    calls_with_genotype: int


class _Fates:
    """Which alleles are left, and what removed each of the rest."""

    def __init__(self, faults: NDArray[np.uint8]) -> None:
        self.reason = faults.copy()
        self.left = np.flatnonzero(faults == 0)

    def remove(self, verdicts: dict[Reason, Mask]) -> Mask:
        """Of those left, the first mask to mark an allele names its reason. Gives those that stay."""
        codes = np.select(list(verdicts.values()), [CODES[reason] for reason in verdicts], 0)
        self.reason[self.left] = codes
        self.left = self.left[codes == 0]
        return np.asarray(codes == 0)


class Sieve:
    def __init__(
        self, bundle: Bundle, case: Case, file: VcfFile, source: int, lab: LabFrequencies | None
    ) -> None:
        self._bundle, self._case, self._key, self._source, self._lab = bundle, case, file.key, source, lab
        self._searched = filters.Searched(bundle, case)
        self._annotations = Annotations.declared_in(file.header)
        self.columns = file.columns_of(case.family.samples)
        males = {person.name for person in case.family.people if person.sex == "male"}
        self._is_male = np.array([name in males for name in case.family.samples])

    def sift(self, lines: Sequence[bytes]) -> Sifted:
        split = self.split(lines)
        fates = _Fates(split.fault)
        alleles, evidence = self.look_up(split[fates.left] if split.fault.any() else split)
        stay = fates.remove(self._site_verdicts(alleles, evidence))
        alleles, evidence, called = alleles[stay], evidence[stay], self.genotype(split[fates.left])
        calls_read, with_genotype = len(called), int(called.has_genotype.sum())
        stay = fates.remove(self._call_verdicts(alleles, evidence, called))
        candidates = self._in_genes(fates, split, alleles[stay], evidence[stay], called[stay])
        return Sifted(split, fates.reason, candidates, calls_read, with_genotype)

    def split(self, lines: Sequence[bytes]) -> SplitAlleles:
        return split_alleles(self._key, lines, self._source, self._normal_copies)

    def look_up(self, split: SplitAlleles) -> tuple[Alleles, Evidence]:
        """The normalised alleles, and what the bundle, the VCF's own annotations and the lab know of them."""
        alleles = normalise(self._bundle, split.alleles)
        frequency, predictions = self._annotations.read(split)
        if self._lab:
            frequency = np.fmax(frequency, self._lab.of(alleles))
        evidence = evidence_of(self._bundle, alleles, self._case.options.blind_clinvar, frequency)
        np.copyto(evidence.predictions, predictions, where=np.isnan(evidence.predictions))
        return alleles, evidence

    def genotype(self, split: SplitAlleles) -> Genotyped:
        called = read_calls(self._key, split, self._normal_copies(split.alleles.contig, split.alleles.pos))
        absent = np.array([column is None for column in self.columns])
        for counts in (called.calls.copies, called.calls.ploidy, called.calls.missing):
            counts[:, absent] = -1
        return called

    def _normal_copies(self, contig: NDArray[np.uint8], pos: NDArray[np.int32]) -> NDArray[np.int8]:
        unpaired = ~is_pseudoautosomal(self._bundle.info.assembly, contig, pos)
        single = (((contig == X) & unpaired)[:, np.newaxis] & self._is_male) | (contig == Y)[:, np.newaxis]
        return np.asarray(2 - single, dtype=np.int8)

    def _site_verdicts(self, alleles: Alleles, evidence: Evidence) -> dict[Reason, Mask]:
        # What an insertion adds lies just after its last reference base.
        span = alleles.contig, alleles.pos, alleles.end + (alleles.end == alleles.pos) * _is_longer(alleles)
        wanted = self._searched.coding.touches(*span) | filters.is_known_pathogenic(evidence)
        # A break in an intron splits its gene all the same.
        wanted |= np.isin(alleles.kind, (Kind.BREAKEND, Kind.INVERSION))
        common = filters.is_too_common(self._case.options, alleles.contig, evidence.frequency)
        return {
            Reason.OUTSIDE_REGIONS: ~self._searched.holds(*span, wanted),
            Reason.FREQUENCY: common & ~evidence.frequency_exempt,
        }

    def _call_verdicts(self, alleles: Alleles, evidence: Evidence, called: Genotyped) -> dict[Reason, Mask]:
        absent = called.calls.copies[:, 0] <= 0
        hopeless = filters.is_hopeless(alleles, called) & ~filters.is_known_pathogenic(evidence)
        return {
            Reason.MALFORMED_ALLELE: absent & called.unknown_allele,
            Reason.NOT_IN_PROBAND: absent,
            Reason.QUALITY: hopeless | filters.fails_stated_quality(self._case.options, called),
            Reason.REQUIRED_GENOTYPE: filters.lacks_required_genotypes(self._case, called.calls),
        }

    def _in_genes(
        self, fates: _Fates, split: SplitAlleles, alleles: Alleles, evidence: Evidence, called: Genotyped
    ) -> Candidates:
        """One row for each allele and gene that the consequence filter and the panel leave."""
        options, panel, left = self._case.options, self._case.panel, fates.left
        allele, effects = effects_of(self._bundle, alleles)
        passes, rescued = filters.consequence_filter(self._bundle, options, allele, effects, evidence)
        harmful = passes | rescued
        kept = harmful & np.isin(effects.gene, panel) if panel else harmful
        fates.remove(
            {
                Reason.CONSEQUENCE: np.bincount(allele[harmful], minlength=len(alleles)) == 0,
                Reason.OUTSIDE_PANEL: np.bincount(allele[kept], minlength=len(alleles)) == 0,
            }
        )
        flags = filters.call_flags(alleles, called)
        flags[filters.is_too_common(options, alleles.contig, evidence.frequency)] |= np.uint16(
            Flag.RESCUED_FROM_FREQUENCY
        )
        rows = allele[kept]
        flags = flags[rows] | rescued[kept] * np.uint16(Flag.RESCUED_FROM_CONSEQUENCE)
        sites = split.sites[left[rows]]
        return Candidates(alleles[rows], sites, called.calls[rows], effects[kept], evidence[rows], flags)


def _is_longer(alleles: Alleles) -> Mask:
    return np.fromiter(map(len, alleles.alt.tolist()), np.int32, len(alleles)) > 1
