"""Where a gene's variants lie: 5' to 3', exons to scale and introns all alike, in percent of the width."""

from typing import NamedTuple

import numpy as np

from phenosieve.results.model import GeneStructure, VariantResult

_MARGIN = 3.0
_INTRONS_SHARE = 0.35
_HEAD_SPACING = 5.0
# A UTR can be many times as long as the coding sequence, which would leave that no room.
_LONGEST_UTR_SHARE = 0.15


class Marker(NamedTuple):
    number: int  # the variant's row in the table below the drawing
    start: float
    stop: float
    head: float  # moved aside where two would overlap
    contributing: bool

    @property
    def middle(self) -> float:
        return round((self.start + self.stop) / 2, 2)


class Drawing(NamedTuple):
    exons: str  # an SVG path, 100 wide and 14 high
    markers: list[Marker]


def draw(structure: GeneStructure, variants: list[VariantResult]) -> Drawing:
    pieces = _pieces(structure)
    edges, places = _scale(pieces, structure.strand)
    starts, stops = np.sort(places.reshape(-1, 2)).T.tolist()
    exons = "".join(
        f"M{start:.2f} {0 if coding else 4}H{stop:.2f}v{14 if coding else 6}H{start:.2f}z"
        for start, stop, (_, _, coding) in zip(starts, stops, pieces, strict=True)
    )
    spans = [np.sort(np.interp(_changed(variant), edges, places)).round(2).tolist() for variant in variants]
    heads = _spread([(start + stop) / 2 for start, stop in spans])
    markers = [
        Marker(row + 1, spans[row][0], spans[row][1], heads[row], variant.contributing)
        for row, variant in enumerate(variants)
    ]
    return Drawing(exons, markers)


def place(structure: GeneStructure, variant: VariantResult) -> str:
    """Such as `exon 3 of 9`; empty for a variant reported on another transcript."""
    if variant.transcript != structure.transcript:
        return ""
    first, last = _changed(variant)
    total = len(structure.exons)
    exons = sorted(structure.exons, reverse=structure.strand == "-")
    hit = [number for number, (start, stop) in enumerate(exons, 1) if start <= last and first <= stop]
    if len(hit) > 1:
        return f"exons {hit[0]}\N{EN DASH}{hit[-1]} of {total}"
    if hit:
        return f"exon {hit[0]} of {total}"
    before = sum(stop < first if structure.strand == "+" else start > last for start, stop in exons)
    return f"intron {before} of {total - 1}" if 0 < before < total else ""


def _changed(variant: VariantResult) -> tuple[int, int]:
    """First and last base, without the one that pads an indel."""
    padded = variant.alt.startswith("<") or variant.ref[:1] == variant.alt[:1]
    return min(variant.pos + padded, variant.end), variant.end


def _pieces(structure: GeneStructure) -> list[tuple[int, int, bool]]:
    """Each exon's untranslated and coding stretches: first, last, and whether it codes."""
    first_coding, last_coding = structure.coding or (0, -1)
    pieces = []
    for first, last in sorted(structure.exons):
        pieces += [
            (first, min(last, first_coding - 1), False),
            (max(first, first_coding), min(last, last_coding), True),
            (max(first, last_coding + 1), last, False),
        ]
    return [piece for piece in pieces if piece[0] <= piece[1]]


def _scale(pieces: list[tuple[int, int, bool]], strand: str) -> tuple[np.ndarray, np.ndarray]:
    """The genomic position of each piece's two edges, and where they are drawn."""
    edges = np.array([(first - 0.5, last + 0.5) for first, last, _ in pieces]).ravel()
    coding = np.array([codes for _, _, codes in pieces])
    steps = np.diff(edges)
    lengths, introns = steps[::2], steps[1::2]
    if coding.any():
        lengths[~coding] = np.minimum(lengths[~coding], _LONGEST_UTR_SHARE * lengths[coding].sum())
    introns[introns > 0] = lengths.sum() * _INTRONS_SHARE / max(np.count_nonzero(introns), 3)
    places = _MARGIN + (100 - 2 * _MARGIN) * np.append(0, steps.cumsum()) / steps.sum()
    return edges, places if strand == "+" else 100 - places


def _spread(wanted: list[float]) -> list[float]:
    """The nearest places that keep their order, apart from each other and within the drawing."""
    order = np.argsort(wanted, kind="stable")
    spacing = min(_HEAD_SPACING, (100 - 2 * _MARGIN) / max(len(wanted), 1))
    offsets = spacing * np.arange(len(wanted))
    pushed = np.maximum.accumulate(np.array(wanted)[order] - offsets) + offsets
    heads = np.empty(len(wanted))
    heads[order] = np.minimum(pushed, 100 - _MARGIN - offsets[::-1])
    return [round(head, 2) for head in heads.tolist()]
