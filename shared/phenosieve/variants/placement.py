"""Where positions and edits fall among a transcript's exons."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.columns import Columns, array_table
from phenosieve.variants.transcripts import LAST_POSITION, Integers, Transcripts, along_strand, on_axis

NO_JUNCTION = 1_000_000  # the distance to a splice junction where there is none


@array_table
class Points(Columns):
    """Positions, each on one transcript."""

    at: NDArray[np.int64]  # along the strand
    exon: NDArray[np.int64]  # the one it is in or follows; the first, if it precedes them all
    spliced: NDArray[np.int64]  # exonic bases before it
    exonic: NDArray[np.bool_]
    inside: NDArray[np.bool_]  # in an exon or an intron
    junction: NDArray[np.int64]  # bases to the nearest one: 1 and up in introns, -1 and down in exons


def locate(models: Transcripts, transcript: Integers, at: NDArray[np.int64]) -> Points:
    first_exon, last_exon = models.exon_offsets[transcript], models.exon_offsets[transcript + 1] - 1
    key = on_axis(transcript, at)
    order, exon = np.argsort(key), np.empty(len(key), np.int64)  # in order, they are found twice as fast
    exon[order] = np.searchsorted(models.exon_start, key[order], side="right") - 1
    exon = np.maximum(exon, first_exon)
    into, length = key - models.exon_start[exon], models.exon_length[exon]
    is_last = exon == last_exon
    exonic = (into >= 0) & (into < length)
    intronic = (into >= length) & ~is_last
    to_next_exon = models.exon_start[np.minimum(exon + 1, last_exon)] - key
    in_exon = np.minimum(
        np.where(exon == first_exon, NO_JUNCTION, into + 1), np.where(is_last, NO_JUNCTION, length - into)
    )
    in_intron = np.where(intronic, np.minimum(into - length + 1, to_next_exon), NO_JUNCTION)
    spliced = models.exon_before[exon] + np.clip(into, 0, length)
    return Points(at, exon, spliced, exonic, exonic | intronic, np.where(exonic, -in_exon, in_intron))


@array_table
class Placements(Columns):
    """Edits, each on one transcript. An insertion's `end` is the base before it, `start` the one after."""

    transcript: NDArray[np.int64]
    start: Points  # 5' end
    end: Points
    coding_from: NDArray[np.int64]  # the exonic bases covered, from the start codon; negative in the 5' UTR
    coding_to: NDArray[np.int64]  # exclusive
    coding_length: NDArray[np.int32]  # the transcript's

    @property
    def length(self) -> NDArray[np.int64]:
        return self.end.at - self.start.at + 1

    @property
    def coding_bases(self) -> NDArray[np.int64]:
        low, high = np.maximum(self.coding_from, 0), np.minimum(self.coding_to, self.coding_length)
        return np.where(high > low, high - low, 0)

    @property
    def within_coding_exon(self) -> NDArray[np.bool_]:
        """Nothing but coding bases is touched. An insertion at the edge of an exon counts as in it."""
        inserted = (self.start.exonic | self.end.exonic) & (self.coding_from > 0)
        inserted &= self.coding_from < self.coding_length
        return np.where(self.length == 0, inserted, self.coding_bases == self.length)


def place(models: Transcripts, transcript: Integers, first: Integers, last: Integers) -> Placements:
    strand = models.strand[transcript]
    start = locate(models, transcript, along_strand(strand, np.where(strand > 0, first, last)))
    end = Points(*(column.copy() for column in vars(start).values()))
    long = np.flatnonzero(first != last)
    far = locate(models, transcript[long], start.at[long] + (last - first)[long])
    for name, column in vars(far).items():
        getattr(end, name)[long] = column
    leader = models.leader_length[transcript]
    return Placements(
        transcript.astype(np.int64, copy=False),
        start,
        end,
        start.spliced - leader,
        end.spliced + end.exonic - leader,
        models.coding_length[transcript],
    )


def exon_bounds(models: Transcripts, exon: Integers) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """5' and 3' end, along the strand."""
    start = models.exon_start[exon] & LAST_POSITION
    return start, start + models.exon_length[exon] - 1
