"""Joins the chunks' candidates, in an order that owes nothing to the input's."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.columns import array_table
from phenosieve.genome import MT
from phenosieve.inheritance.checks import Tally
from phenosieve.npy import pack, unpack
from phenosieve.pipeline.ledger import Ledger, Removals, Total, chunk_key
from phenosieve.pipeline.mitochondrion import bases_refute_rcrs
from phenosieve.pipeline.plan import Plan
from phenosieve.pipeline.room import Room
from phenosieve.pipeline.workspace import Workspace
from phenosieve.results.files import GATHERED_KEY
from phenosieve.results.model import Counts
from phenosieve.store import Store
from phenosieve.variants.alleles import Alleles, Kind
from phenosieve.variants.candidates import WEAK_CALL, Candidates
from phenosieve.variants.keys import allele_keys
from phenosieve.variants.reasons import CODES, DESCRIPTIONS, Reason
from phenosieve.vcf.packing import file_error

_WORTH_A_WARNING = (
    Reason.UNKNOWN_CONTIG,
    Reason.PAST_CONTIG_END,
    Reason.OTHER_MITOCHONDRION,
    Reason.MALFORMED_ALLELE,
    Reason.UNSUPPORTED,
)


@array_table
class Gathered:
    candidates: Candidates
    allele: NDArray[np.int64]  # the same number for the rows of one allele
    removals: Removals
    tally: Tally
    by_reason: NDArray[np.int64]
    totals: NDArray[np.int64]

    @property
    def refutes_rcrs(self) -> bool:
        return bases_refute_rcrs(self.totals)

    @property
    def counts(self) -> Counts:
        return Counts(
            records_read=int(self.totals[Total.RECORDS]),
            alleles_read=int(self.totals[Total.ALLELES]),
            candidates=int(self.by_reason[0]),
            removed={
                reason: int(self.by_reason[code]) for reason, code in CODES.items() if self.by_reason[code]
            },
        )

    @property
    def warnings(self) -> list[str]:
        removed = self.counts.removed
        return [
            f"Skipped {count:,} allele{'s' * (count > 1)}: {DESCRIPTIONS[reason]}."
            for reason in _WORTH_A_WARNING
            if (count := removed.get(reason))
        ]


def gather(space: Workspace, plan: Plan) -> Gathered:
    found = Ledger.sum(_ledgers(space, plan))
    if found.totals[Total.CALLS_READ] and not found.totals[Total.CALLS_WITH_GENOTYPE]:
        file = plan.vcfs[0]
        raise file_error(file.key, f"has no genotypes (no GT field) for its samples: {file.sample_list}.")
    candidates, allele = _without_repeats(found.candidates)
    by_reason = found.by_reason.copy()
    by_reason[0] = allele.max(initial=-1) + 1
    by_reason[CODES[Reason.DUPLICATE]] = found.by_reason[0] - by_reason[0]
    if bases_refute_rcrs(found.totals):
        nuclear = candidates.alleles.contig != MT  # these come first
        candidates, allele = candidates[nuclear], allele[nuclear]
        lost = by_reason[0] - (allele.max(initial=-1) + 1)
        by_reason[[0, CODES[Reason.OTHER_MITOCHONDRION]]] += -lost, lost
    removals = found.removals[np.lexsort((found.removals.reason, found.removals.pos, found.removals.contig))]
    return Gathered(candidates, allele, removals, found.tally, by_reason, found.totals)


def save_gathered(store: Store, gathered: Gathered) -> None:
    store.write(GATHERED_KEY, pack(gathered))


def load_gathered(store: Store) -> Gathered:
    return unpack(Gathered, store.read(GATHERED_KEY))


def _ledgers(space: Workspace, plan: Plan) -> list[Ledger]:
    ledgers, room = [], Room(space.memory_bytes)
    for chunk in range(len(plan.chunks)):
        data = space.work.read(chunk_key(chunk))
        room.add(stored_bytes=len(data))  # before it is unpacked, which may be too much already
        ledgers.append(unpack(Ledger, data))
        room.add(rows=len(ledgers[-1].candidates))
    return ledgers


def _without_repeats(candidates: Candidates) -> tuple[Candidates, NDArray[np.int64]]:
    """Of an allele's repeats, the soundest call stands. Also numbers the alleles."""
    identity = _identity(candidates.alleles)
    order = np.lexsort((candidates.effects.gene, *identity[::-1]))
    new_allele = np.ones(len(order), dtype=bool)
    new_allele[1:] = (np.diff(identity[:, order]) != 0).any(axis=0)
    new_row = new_allele | (np.diff(candidates.effects.gene[order], prepend=-1) != 0)
    starts = np.flatnonzero(new_row)
    chosen, sizes = order[starts], np.diff(starts, append=len(order))
    if len(repeated := order[np.repeat(sizes > 1, sizes)]):
        preference = dict(zip(repeated.tolist(), _preference(candidates[repeated]), strict=True))
        for group in np.flatnonzero(sizes > 1).tolist():
            chosen[group] = min(
                order[starts[group] : starts[group] + sizes[group]].tolist(), key=preference.__getitem__
            )
    return candidates[chosen], np.cumsum(new_allele)[starts] - 1


def _identity(alleles: Alleles) -> NDArray[np.int64]:
    """[5, rows]. A structural allele is known by its kind and span alone."""
    spelling = allele_keys(alleles).astype(np.uint32) * (alleles.kind == Kind.SMALL)
    return np.array((alleles.contig, alleles.pos, alleles.end, alleles.kind, spelling), dtype=np.int64)


def _preference(candidates: Candidates) -> list[tuple[int, int, int, bytes, int]]:
    """Lower is better. The record's text settles what the call's measures leave tied."""
    calls = candidates.calls
    measures = (
        np.bitwise_count(candidates.flags & np.uint16(WEAK_CALL)),
        -calls.quality[:, 0],
        -calls.depth[:, 0],
    )
    weaknesses, quality, depth = (measure.tolist() for measure in measures)
    return list(
        zip(
            weaknesses,
            quality,
            depth,
            candidates.sites.line.tolist(),
            candidates.sites.alt_number.tolist(),
            strict=True,
        )
    )
