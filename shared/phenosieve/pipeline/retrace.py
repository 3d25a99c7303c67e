"""Takes a few of a case's records through the run's own filters again, and notes what each one met."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.columns import Ragged
from phenosieve.genes import genes_of
from phenosieve.memory import reuse_freed_memory
from phenosieve.pipeline.chunking import chunk_count
from phenosieve.pipeline.filters import highest_ceiling
from phenosieve.pipeline.glance import Glance
from phenosieve.pipeline.plan import Plan
from phenosieve.pipeline.screen import Screen
from phenosieve.pipeline.sieve import Sieve
from phenosieve.pipeline.territory import Territory
from phenosieve.pipeline.why_answer import Fate
from phenosieve.pipeline.workspace import Workspace
from phenosieve.results.words import clinvar_name
from phenosieve.variants.candidates import Calls
from phenosieve.variants.consequences import effects_of
from phenosieve.variants.effects import Effects
from phenosieve.variants.evidence import Evidence
from phenosieve.variants.reasons import CODES, REASONS, Reason
from phenosieve.variants.terms import term_names
from phenosieve.vcf.lab_table import read_lab_table
from phenosieve.vcf.records import SplitAlleles
from phenosieve.workers import on_all_cores

_LAST_POSITION = (1 << 31) - 1
_NOT_ANNOTATED = [CODES[reason] for reason in (Reason.PAST_CONTIG_END, Reason.OTHER_MITOCHONDRION)]


@dataclass(frozen=True)
class Traced:
    fate: Fate  # without a reason where it passed the annotate stage
    end: int
    genes: frozenset[str]  # those that it was a candidate for
    normalised: tuple[int, int, str, str] | None


def retrace(space: Workspace, plan: Plan, asked: Territory, gene: int | None, cores: int) -> Iterator[Traced]:
    """With a `gene`, reference blocks are passed over and only that gene's consequences are given."""
    bundle, table = space.open_bundle(plan.bundle_assembly), plan.request.frequency_table
    lab = read_lab_table(space.inputs, table, bundle) if table else None
    for source, file in enumerate(plan.vcfs):
        ranges = file.ranges(min(cores, chunk_count(file.size, "coding", file.packing, cores)))
        found = on_all_cores(partial(_records_near, space, plan, source, asked, gene), ranges)
        records = [record for of_range in found for record in of_range]
        lines, screened = [line for line, _ in records], [reason for _, reason in records]
        sieve = Sieve(bundle, plan.case, file, source, lab)
        split = sieve.split(lines)
        reason, genes = _outcomes(bundle, sieve, lines, np.array(screened, dtype=np.uint8), split)
        shown = asked.touches(split.alleles.contig, split.alleles.pos, split.alleles.end)
        shown &= (split.fault != CODES[Reason.NOT_A_VARIANT]) | (gene is None)
        yield from _described(bundle, plan, sieve, split[shown], reason[shown], genes, gene)


def _records_near(
    space: Workspace, plan: Plan, source: int, asked: Territory, gene: int | None, span: tuple[int, int]
) -> list[tuple[bytes, int]]:
    """Those of a byte range that may touch what is asked, each with the first scan's verdict."""
    file = plan.vcfs[source]
    bundle = space.open_bundle(plan.bundle_assembly)
    glance, screen = Glance(bundle, file, everywhere=True), Screen(bundle, plan.case)
    columns, records = file.columns_of(plan.case.family.samples), list[tuple[bytes, int]]()
    reuse_freed_memory()
    for block in file.blocks(space.inputs, *span):
        scan = block.scan
        last = np.where(scan.open_ended, _LAST_POSITION, scan.pos + scan.ref_length - 1)
        wanted = asked.touches(scan.contig, scan.pos, last) & (scan.pos < _LAST_POSITION >> 1)
        if len(rows := np.flatnonzero(wanted & ((scan.alts > 0) | (gene is None)))):
            reason = screen(block, glance(scan)).reason
            records += zip(block.lines(rows, columns), reason[rows].tolist(), strict=True)
    return records


def _outcomes(
    bundle: Bundle, sieve: Sieve, lines: list[bytes], screened: NDArray[np.uint8], split: SplitAlleles
) -> tuple[NDArray[np.uint8], dict[tuple[bytes, int], set[str]]]:
    """Each allele's reason, and the candidates' genes by record and ALT."""
    reason = screened[np.cumsum(split.sites.alt_number == 1) - 1]
    sifted = sieve.sift(list(compress(lines, screened == 0)))
    reason[reason == 0] = sifted.reason
    genes: dict[tuple[bytes, int], set[str]] = {}
    sites, symbol = sifted.candidates.sites, genes_of(bundle).symbol
    for line, number, gene in zip(
        sites.line.tolist(), sites.alt_number.tolist(), sifted.candidates.effects.gene, strict=True
    ):
        genes.setdefault((line, number), set()).add(symbol[gene])
    return reason, genes


def _described(
    bundle: Bundle,
    plan: Plan,
    sieve: Sieve,
    split: SplitAlleles,
    reason: NDArray[np.uint8],
    genes: dict[tuple[bytes, int], set[str]],
    gene: int | None,
) -> Iterator[Traced]:
    known = np.flatnonzero((split.fault == 0) & ~np.isin(reason, _NOT_ANNOTATED))
    alleles, evidence = sieve.look_up(split[known])
    calls = sieve.genotype(split[known]).calls
    of_allele, effects = effects_of(bundle, alleles)
    effect_rows = Ragged.from_pairs(of_allele, np.arange(len(effects)), len(known))
    ceilings = highest_ceiling(plan.case.options, alleles.contig)
    places = dict(zip(known.tolist(), range(len(known)), strict=True))
    sites = split.sites
    for row in range(len(split)):
        facts, normalised, why = [], None, REASONS.get(reason[row])
        if (at := places.get(row)) is not None:
            normalised = int(alleles.contig[at]), int(alleles.pos[at]), alleles.ref[at], alleles.alt[at]
            facts = [
                *_consequences(bundle, effects[effect_rows[at]], gene),
                *_evidence(evidence, at, ceilings[at] if why == Reason.FREQUENCY else None),
                *_calls(plan.case.family.samples, calls, at),
                *_site_quality(split.rest[row].tolist(), why),
            ]
        fate = Fate(
            chrom=sites.chrom[row],
            pos=sites.pos[row],
            ref=sites.ref[row],
            alt=sites.alt[row],
            reason=why,
            facts=facts,
        )
        candidate_for = frozenset(genes.get((sites.line.at(row), int(sites.alt_number[row])), ()))
        yield Traced(fate, int(split.alleles.end[row]), candidate_for, normalised)


def _consequences(bundle: Bundle, effects: Effects, gene: int | None) -> list[str]:
    symbol = genes_of(bundle).symbol
    effects = effects[effects.gene == gene] if gene in effects.gene.tolist() else effects[:5]
    return [
        f"{'&'.join(term_names(int(t)))} in {symbol[g]}"
        for t, g in zip(effects.terms, effects.gene, strict=True)
    ]


def _evidence(evidence: Evidence, row: int, ceiling: float | None) -> Iterator[str]:
    frequency = evidence.frequency[row]
    stated = "frequency not listed" if np.isnan(frequency) else f"frequency {frequency:.3g}"
    yield stated if ceiling is None else f"{stated}, above the ceiling of {ceiling:.3g}"
    if evidence.clinvar[row]:
        yield f"ClinVar {clinvar_name(int(evidence.clinvar[row]))}"


def _calls(samples: list[str], calls: Calls, row: int) -> Iterator[str]:
    for column, name in enumerate(samples):
        copies, ploidy, missing = (
            int(counts[row, column]) for counts in (calls.copies, calls.ploidy, calls.missing)
        )
        genotype = "/".join(["."] * missing + ["0"] * (ploidy - missing - copies) + ["1"] * copies)
        measures: dict[str, NDArray[np.integer]] = {
            "DP": calls.depth,
            "alt reads": calls.alt_depth,
            "GQ": calls.quality,
        }
        given = ", ".join(
            f"{key} {value}" for key, values in measures.items() if (value := values[row, column]) >= 0
        )
        yield f"{name} {genotype or 'not in this VCF'}" + (f" ({given})" if given else "")


def _site_quality(rest: list[str], reason: Reason | None) -> Iterator[str]:
    qual, filters = rest[:2]
    if reason == Reason.QUALITY or filters not in (".", "PASS"):
        yield f"QUAL {qual}, FILTER {filters}"
