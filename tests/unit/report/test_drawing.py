from itertools import pairwise

import pytest

from phenosieve.results.model import GeneStructure, VariantResult
from phenosieve.results.report.drawing import draw, place
from tests.support.results import EXONS, variant


def structure(strand="+", exons=EXONS, coding=(1100, 3199)):
    return GeneStructure(transcript="NM_1.1", strand=strand, exons=exons, coding=coding)


def at(pos, **more):
    return VariantResult(**variant(pos=pos, **more))


@pytest.mark.parametrize(
    ("found", "forward", "reverse"),
    [
        (at(1000), "exon 1 of 3", "exon 3 of 3"),
        (at(1200), "intron 1 of 2", "intron 2 of 2"),
        (at(1199, ref="AGT", alt="A", end=1201), "intron 1 of 2", "intron 2 of 2"),
        (at(1500, alt="<DEL>", end=9000), "exons 2\N{EN DASH}3 of 3", "exons 1\N{EN DASH}2 of 3"),
        (at(999), "", ""),
        (at(1000, transcript="NM_2.1"), "", ""),
    ],
)
def test_exons_are_counted_from_the_five_prime_end(found, forward, reverse):
    assert (place(structure("+"), found), place(structure("-"), found)) == (forward, reverse)


def test_a_reverse_strand_gene_is_mirrored():
    forward, reverse = (draw(structure(strand), [at(1010)]).markers[0].middle for strand in "+-")
    assert forward < 10
    assert reverse == pytest.approx(100 - forward, abs=0.02)


def test_a_lone_exon_is_drawn_to_scale():
    drawing = draw(structure(exons=[(1, 101)], coding=None), [at(51)])
    assert drawing.exons == "M3.00 4H97.00v6H3.00z"
    assert drawing.markers[0].middle == 50


@pytest.mark.parametrize("pos", [10, 2050, 3399])
def test_crowded_markers_stay_apart_and_inside(pos):
    heads = [marker.head for marker in draw(structure(), [at(pos)] * 20).markers]
    assert heads[0] >= 3 and heads[-1] <= 97
    assert all(right - left > 4 for left, right in pairwise(heads))
