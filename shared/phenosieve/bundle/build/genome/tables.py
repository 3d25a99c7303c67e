"""Turns transcript models into the arrays that annotation reads."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from phenosieve.bundle.build.genome.models import Model, Span
from phenosieve.columns import Ragged, Texts, offsets_of, spans
from phenosieve.variants.consequences.location import SPLICE_REGION_IN_INTRON
from phenosieve.variants.effects import TranscriptRole
from phenosieve.variants.transcripts import (
    POSITION_BITS,
    Integers,
    Territories,
    Transcripts,
    along_strand,
    on_axis,
)

PROMOTER = 1000


def with_windows(models: Sequence[Model]) -> Iterator[tuple[Model, list[Span]]]:
    """A gene's transcripts, each with the spans where it must be consulted, less those that add nothing.

    A principal transcript has all of itself and its promoter. Another has only the exons that are new in
    their bounds or reading frame, and whatever lies beyond the transcripts before it.
    """
    seen: set[tuple[int, ...]] = set()
    earlier: list[Model] = []
    for model in models:
        features = _exon_features(model) if len(models) > 1 else []
        if model.role != TranscriptRole.OTHER:
            windows = [
                (model.first - PROMOTER * (model.strand > 0), model.last + PROMOTER * (model.strand < 0))
            ]
        else:
            margin = SPLICE_REGION_IN_INTRON
            windows = [
                (max(first - margin, model.first), min(last + margin, model.last))
                for (first, last), feature in zip(model.exons, features, strict=True)
                if feature not in seen
            ]
            beside = [other for other in earlier if other.overlaps(model)]
            low, high = min([other.first for other in beside]), max([other.last for other in beside])
            windows += [
                span for span in ((model.first, low - 1), (high + 1, model.last)) if span[0] <= span[1]
            ]
        seen.update(features)
        if windows:
            earlier.append(model)
            yield model, windows


def _exon_features(model: Model) -> list[tuple[int, ...]]:
    """Exons with equal features give a variant the same terms."""
    low, high = model.coding or (0, 0)
    features: list[tuple[int, ...]] = []
    coded = 0
    for first, last in model.exons:
        if last < low or first > high:
            features.append((model.contig, first, last))
            continue
        start, end = (low if low > first else first), (high if high < last else last)
        features.append((model.contig, first, last, start, end, coded % 3, start == low, end == high))
        coded += end - start + 1
    return features


def transcript_table(models: Sequence[Model]) -> Transcripts:
    counts = [len(model.exons) for model in models]
    offsets, owner = offsets_of(counts), np.repeat(np.arange(len(models)), counts)
    exons = chain.from_iterable(model.exons[:: model.strand] for model in models)
    first, last = np.fromiter(chain.from_iterable(exons), dtype=np.int64).reshape(-1, 2).T
    strand = np.array([model.strand for model in models], dtype=np.int8)
    before = offsets_of(last - first + 1)
    return Transcripts(
        name=Texts.of(model.name for model in models),
        gene=np.array([model.gene for model in models], dtype=np.int32),
        role=np.array([model.role for model in models], dtype=np.uint8),
        contig=np.array([model.contig for model in models], dtype=np.uint8),
        strand=strand,
        first=np.array([model.first for model in models], dtype=np.int32),
        last=np.array([model.last for model in models], dtype=np.int32),
        leader_length=np.array([model.leader_length for model in models], dtype=np.int32),
        coding_length=np.array([model.coding_length for model in models], dtype=np.int32),
        exon_offsets=offsets,
        exon_start=on_axis(owner, along_strand(strand[owner], np.where(strand[owner] > 0, first, last))),
        exon_length=(last - first + 1).astype(np.int32),
        exon_before=(before[:-1] - before[offsets[owner]]).astype(np.int32),
    )


def territory_table(
    models: Transcripts, windows: Sequence[Sequence[Span]], landmarks: Integers
) -> Territories:
    """Space that no window covers goes to the nearest of the transcripts `landmarks`."""
    owner = np.repeat(np.arange(len(windows)), [len(own) for own in windows])
    first, last = np.array(list(chain.from_iterable(windows))).T
    low, high = on_axis(models.contig[owner], first), on_axis(models.contig[owner], last + 1)
    borders, nearest = _nearest_landmarks(models, landmarks)
    start = np.unique(np.concatenate(([0], low, high, borders)))
    from_stretch = np.searchsorted(start, low)
    counts = np.searchsorted(start, high) - from_stretch
    stretch, transcript = spans(from_stretch, counts), np.repeat(owner, counts)
    bare = np.flatnonzero(np.bincount(stretch, minlength=len(start)) == 0)
    stand_in = nearest[np.searchsorted(borders, start[bare], side="right") - 1]
    pairs = np.unique(np.append(stretch, bare) << 32 | np.append(transcript, stand_in))
    return Territories(start, Ragged.from_pairs(pairs >> 32, pairs & 0xFFFFFFFF, len(start)))


def _nearest_landmarks(models: Transcripts, rows: Integers) -> tuple[Integers, Integers]:
    """The places from which each end of a transcript is the nearest end, and whose it is."""
    ends = on_axis(np.tile(models.contig[rows], 2), np.append(models.first[rows], models.last[rows]))
    order = np.argsort(ends, kind="stable")
    ends, contig = ends[order], ends[order] >> POSITION_BITS
    borders = np.where(contig[1:] == contig[:-1], (ends[1:] + ends[:-1]) // 2 + 1, on_axis(contig[1:], 0))
    return np.append(0, borders), np.tile(rows, 2)[order]
