"""Plants solved cases' alleles in real exomes. Both pass the pipeline's own annotation and filters."""

import tempfile
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from phenosieve.bundle.reader import Bundle
from phenosieve.case.options import Options
from phenosieve.case.patient import Case, Family, Person
from phenosieve.case.request import CaseRequest
from phenosieve.genome import CONTIG_LENGTHS, CONTIGS, contig_index
from phenosieve.pipeline.annotate import annotate
from phenosieve.pipeline.gather import gather
from phenosieve.pipeline.split import split
from phenosieve.pipeline.workspace import Workspace
from phenosieve.store import FolderStore
from phenosieve.training.cases import CausalAllele, SolvedCase
from phenosieve.variants.candidates import Calls, Candidates
from phenosieve.variants.keys import allele_keys

BLIND = Options(blind_clinvar=True)
_PATIENT = "patient"
_ANY_TERM = "HP:0001250"  # annotation does not depend on the phenotypes, but a case needs one
Spelling = tuple[str, int, str, str]


def read_exome(vcf: Path, bundle: Bundle, options: Options = BLIND, sample: str | None = None) -> Candidates:
    """One person's candidates, as `phenosieve rank` would find them."""
    fields = options.model_dump() | {"assembly": bundle.info.assembly}
    request = CaseRequest(vcf=[str(vcf.absolute())], hpo=[_ANY_TERM], proband=sample, **fields)
    with tempfile.TemporaryDirectory() as folder:
        work = FolderStore(Path(folder))
        space = Workspace(FolderStore(vcf.parent), work, work, lambda _: bundle)
        plan = split(space, request, chunks=1)
        for chunk in range(len(plan.chunks)):
            annotate(space, plan, chunk)
        return gather(space, plan).candidates


def as_case(solved: SolvedCase, options: Options = BLIND) -> Case:
    patient = Person(name=_PATIENT, sex=solved.patient.sex, affected=True)
    return Case(
        id=solved.id,
        patient=solved.patient,
        family=Family(people=[patient], samples=[_PATIENT]),
        options=options,
    )


@dataclass(frozen=True)
class Planter:
    """Annotates the alleles of many cases at once. One that the filters remove is not planted."""

    candidates: Candidates
    rows: dict[Spelling, list[int]]

    @classmethod
    def of(cls, cases: Iterable[SolvedCase], bundle: Bundle, options: Options = BLIND) -> "Planter":
        with tempfile.TemporaryDirectory() as folder:
            vcf = Path(folder, "planted.vcf")
            vcf.write_text(_as_vcf({_spelling(allele) for case in cases for allele in case.alleles}, bundle))
            candidates = read_exome(vcf, bundle, options)
        sites, rows = candidates.sites, defaultdict(list)
        for row, spelling in enumerate(
            zip(sites.chrom, sites.pos.tolist(), sites.ref, sites.alt, strict=True)
        ):
            rows[spelling].append(row)
        return cls(candidates, dict(rows))

    def alleles(self, case: SolvedCase) -> Candidates:
        """The case's own rows, with its zygosity and with no depth, quality or phase."""
        found = [
            (row, allele.zygosity) for allele in case.alleles for row in self.rows.get(_spelling(allele), ())
        ]
        planted = self.candidates[np.array([row for row, _ in found], dtype=np.intp)]
        copies = np.array([1 if zygosity == "het" else 2 for _, zygosity in found], dtype=np.int8)
        calls: Calls = replace(planted.calls, copies=copies[:, None])
        return replace(planted, calls=calls)

    def plant(self, case: SolvedCase, exome: Candidates) -> Candidates:
        """The case's rows come first, and replace the exome's own calls of the same alleles."""
        planted = self.alleles(case)
        same_place = np.flatnonzero(np.isin(exome.alleles.pos, planted.alleles.pos))
        repeated = same_place[np.isin(allele_keys(exome.alleles[same_place]), allele_keys(planted.alleles))]
        return Candidates.concat(
            [planted, exome[np.delete(np.arange(len(exome)), repeated)] if len(repeated) else exome]
        )


def _spelling(allele: CausalAllele) -> Spelling:
    return CONTIGS[contig_index(allele.chrom) or 0], allele.pos, allele.ref, allele.alt


def _as_vcf(alleles: set[Spelling], bundle: Bundle) -> str:
    lengths = zip(CONTIGS, CONTIG_LENGTHS[bundle.info.assembly], strict=True)
    lines = [
        "##fileformat=VCFv4.2",
        *(f"##contig=<ID={name},length={length}>" for name, length in lengths),
        '##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">',
        f"#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\t{_PATIENT}",
        *(
            f"{chrom}\t{pos}\t.\t{ref}\t{alt}\t.\tPASS\t.\tGT\t0/1"
            for chrom, pos, ref, alt in sorted(alleles)
        ),
    ]
    return "\n".join(lines) + "\n"
