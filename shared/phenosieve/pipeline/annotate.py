"""The annotate stage: from a chunk's bytes to its candidates."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from phenosieve.inheritance.checks import tally
from phenosieve.memory import reuse_freed_memory
from phenosieve.npy import pack, unpack
from phenosieve.pipeline import mitochondrion
from phenosieve.pipeline.glance import Glance
from phenosieve.pipeline.ledger import Dropped, Ledger, Removals, Total, chunk_key, count_reasons
from phenosieve.pipeline.plan import LAB_TABLE_KEY, Plan
from phenosieve.pipeline.room import Room
from phenosieve.pipeline.screen import Screen
from phenosieve.pipeline.sieve import Sieve, Sifted
from phenosieve.pipeline.territory import coding_territory
from phenosieve.pipeline.workspace import Workspace
from phenosieve.variants.reasons import CODES, Reason
from phenosieve.vcf.block import Block
from phenosieve.vcf.lab_table import LabFrequencies

_BATCH_BYTES = 8 << 20  # of records that wait for the sieve
_REMEMBERED = [
    CODES[reason]
    for reason in (
        Reason.FREQUENCY,
        Reason.QUALITY,
        Reason.REQUIRED_GENOTYPE,
        Reason.CONSEQUENCE,
        Reason.OUTSIDE_PANEL,
    )
]


def annotate(space: Workspace, plan: Plan, chunk: int) -> None:
    annotate_together([(space, plan)], chunk)


def annotate_together(cases: Sequence[tuple[Workspace, Plan]], chunk: int) -> None:
    """For cases with the same VCFs, chunks and bundle, as of a joint VCF, which is then scanned once."""
    reuse_freed_memory()
    space, plan = cases[0]
    labs = [
        unpack(LabFrequencies, s.work.read(LAB_TABLE_KEY)) if p.request.frequency_table else None
        for s, p in cases
    ]
    # A single chunk is most likely an exome, of which a glance at the regions would remove little.
    everywhere = len(plan.chunks) == 1 or any(p.case.options.regions == "all" for _, p in cases)
    found: list[list[Ledger]] = [[] for _ in cases]
    for part in plan.chunks[chunk].ranges:
        readers = [
            _Reader(*case, part.source, lab, len(cases)) for case, lab in zip(cases, labs, strict=True)
        ]
        file, dropped = plan.vcfs[part.source], Dropped()
        glance = Glance(space.open_bundle(plan.bundle_assembly), file, everywhere)
        for block, glanced in glance.thinned(file.blocks(space.inputs, part.start, part.stop), dropped):
            for reader in readers:
                reader.add(block, glanced)
        for ledgers, reader in zip(found, readers, strict=True):
            ledgers += reader.finish(dropped)
    for (own_space, _), ledgers in zip(cases, found, strict=True):
        own_space.work.write(chunk_key(chunk), pack(Ledger.sum(ledgers)))


class _Reader:
    """One case's share of one byte range."""

    def __init__(
        self, space: Workspace, plan: Plan, source: int, lab: LabFrequencies | None, peers: int
    ) -> None:
        self._bundle, self._file = space.open_bundle(plan.bundle_assembly), plan.vcfs[source]
        self._screen = Screen(self._bundle, plan.case)
        self._sieve = Sieve(self._bundle, plan.case, self._file, source, lab)
        self._doubts_mitochondrion = mitochondrion.is_in_doubt(self._bundle.info.assembly, self._file.header)
        self._batch_bytes = max(_BATCH_BYTES // peers, _BATCH_BYTES // 8)
        self._ledgers: list[Ledger] = []
        self._room = Room(space.memory_bytes)
        self._start_batch()

    def add(self, block: Block, glanced: NDArray[np.uint8]) -> None:
        scan, screened = block.scan, self._screen(block, glanced)
        rows = np.flatnonzero(screened.reason == 0)
        passed = block.records(rows, self._sieve.columns)
        self._passed += passed
        tallied = block.records(self._screen.tallied(scan, screened), self._sieve.columns)
        self._tallied += tallied
        self._bytes += sum(map(len, passed + tallied))
        self._dropped.add(scan, screened.reason)
        self._alleles_passed += int((scan.alts[rows] + scan.placeholder[rows]).sum())
        common = screened.coding_snvs[screened.reason[screened.coding_snvs] == CODES[Reason.FREQUENCY]]
        self._removals.append(
            Removals(scan.contig[common], scan.pos[common].astype(np.int32), screened.reason[common])
        )
        if self._bytes > self._batch_bytes:
            self._end_batch()

    def finish(self, at_a_glance: Dropped) -> list[Ledger]:
        self._dropped.records += at_a_glance.records
        self._dropped.by_reason += at_a_glance.by_reason
        self._end_batch()
        return self._ledgers

    def _start_batch(self) -> None:
        self._passed: list[bytes] = []
        self._tallied: list[bytes] = []
        self._removals: list[Removals] = []
        self._bytes = self._alleles_passed = 0
        self._dropped = Dropped()

    def _end_batch(self) -> None:
        sifted = self._sieve.sift(self._file.as_text(self._passed, self._sieve.columns))
        self._room.admit(sifted.candidates)
        totals = np.zeros(len(Total), dtype=np.int64)
        totals[Total.RECORDS] = self._dropped.records + len(self._passed)
        totals[Total.ALLELES] = self._dropped.by_reason.sum() + self._alleles_passed
        totals[[Total.CALLS_READ, Total.CALLS_WITH_GENOTYPE]] = sifted.calls_read, sifted.calls_with_genotype
        if self._doubts_mitochondrion:
            bases = mitochondrion.right_and_wrong_bases(self._bundle, sifted.split)
            totals[[Total.RIGHT_MT_BASES, Total.WRONG_MT_BASES]] = bases
        tallied = self._sieve.split(self._file.as_text(self._tallied, self._sieve.columns))
        tallied = tallied[tallied.fault == 0]
        self._ledgers.append(
            Ledger(
                sifted.candidates.with_own_text(),
                Removals.concat([*self._removals, self._coding_removals(sifted)]),
                tally(self._bundle.info.assembly, tallied.alleles, self._sieve.genotype(tallied).calls),
                self._dropped.by_reason + count_reasons(sifted.reason),
                totals,
            )
        )
        self._start_batch()

    def _coding_removals(self, sifted: Sifted) -> Removals:
        alleles, rows = sifted.split.alleles, np.flatnonzero(np.isin(sifted.reason, _REMEMBERED))
        removals = Removals(alleles.contig, alleles.pos, sifted.reason)[rows]
        return removals[
            coding_territory(self._bundle).touches(removals.contig, removals.pos, alleles.end[rows])
        ]
