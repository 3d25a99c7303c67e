import pytest

from phenosieve.variants.alleles import Kind
from phenosieve.variants.consequences import effects_of
from phenosieve.variants.hgvs import hgvs_of
from phenosieve.variants.normalise import normalise
from phenosieve.variants.respell import leftmost_spellings
from phenosieve.variants.sequence import ref_agreement
from tests.support.alleles import small_alleles
from tests.support.effects import edited, random_edits, structural, toy_alleles
from tests.support.toy_genome import CHR21, FORWARD, GENOME, REPEAT_AT, REVERSE


def spellings(alleles):
    assert (alleles.end - alleles.pos + 1).tolist() == list(map(len, alleles.ref))
    return list(zip(alleles.pos.tolist(), alleles.ref, alleles.alt, strict=True))


def plainly_normalised(pos, ref, alt):
    while ref[-1] == alt[-1]:
        ref, alt = ref[:-1], alt[:-1]
        if not ref or not alt:
            pos, ref, alt = pos - 1, GENOME[pos - 1] + ref, GENOME[pos - 1] + alt
    while len(ref) > 1 and len(alt) > 1 and ref[0] == alt[0]:
        pos, ref, alt = pos + 1, ref[1:], alt[1:]
    return pos, ref, alt


def test_padded_and_shifted_spellings_become_the_leftmost(with_dna):
    edits = random_edits([*range(10000, 10200), *range(REPEAT_AT, REPEAT_AT + 12)] * 2, 3000, seed=4)
    padded = [(pos - 2, n + 5, GENOME[pos - 2 : pos] + alt + GENOME[pos + n :][:3]) for pos, n, alt in edits]
    expected = [plainly_normalised(*spelling) for spelling in spellings(toy_alleles(*edits))]
    assert spellings(normalise(with_dna, toy_alleles(*edits))) == expected
    assert spellings(normalise(with_dna, toy_alleles(*padded))) == expected


def test_without_dna_alleles_are_trimmed_and_mean_the_same(with_proteins):
    alleles = toy_alleles(*random_edits(range(10000, 10200), 500, seed=5))
    once = normalise(with_proteins, alleles)
    assert spellings(normalise(with_proteins, once)) == spellings(once)
    for before, after in zip(spellings(alleles), spellings(once), strict=True):
        assert edited(*before) == edited(*after)
        assert min(map(len, after[1:])) == 1 or (after[1][0] != after[2][0] and after[1][-1] != after[2][-1])


@pytest.mark.parametrize(
    "spelling",
    [(REPEAT_AT + 4, "T", "TCT"), (1, GENOME[1:3], GENOME[2]), (50_000, "A", "AA"), (100, "A", "A")],
)
def test_what_cannot_be_shifted_stays(with_dna, spelling):
    alleles = small_alleles(CHR21, *([part] for part in spelling))
    assert spellings(normalise(with_dna, alleles)) == [spelling]
    assert len(effects_of(with_dna, alleles)[0]) == 1


def test_structural_alleles_stay(with_dna):
    alleles = normalise(with_dna, structural(Kind.DELETION, 10300, 10750))
    assert (alleles.pos[0], alleles.end[0], alleles.alt[0]) == (10300, 10750, "<SV>")
    assert hgvs_of(with_dna, alleles, effects_of(with_dna, alleles)[1]) == (
        ["NM_1.2:c.100+151_300+50del"],
        ["p.?"],
    )


def test_without_dna_the_leftmost_spelling_of_a_coding_indel_is_among_those_offered(with_dna, with_proteins):
    edits = random_edits([*range(10520, 10680), *range(20520, 20580)], 2000, seed=6)
    trimmed = normalise(with_proteins, toy_alleles(*edits))
    rows, offered = leftmost_spellings(with_proteins, trimmed)
    offers = set(zip(rows.tolist(), spellings(offered), strict=True))
    pairs = zip(spellings(trimmed), spellings(normalise(with_dna, trimmed)), strict=True)
    moved = {(row, leftmost) for row, (given, leftmost) in enumerate(pairs) if given != leftmost}
    assert len(moved) > 100
    assert moved <= offers
    assert {row for row, _ in offers} == {row for row, _ in moved}


def test_where_nothing_is_known_only_provably_equal_spellings_are_offered(with_proteins):
    _, offered = leftmost_spellings(with_proteins, toy_alleles((REPEAT_AT + 8, 3, "A")))
    assert set(offered.pos.tolist()) == {REPEAT_AT + 5, REPEAT_AT + 6, REPEAT_AT + 7}


@pytest.mark.parametrize("bundle", ["with_dna", "with_proteins"])
def test_ref_bases_tell_the_wrong_assembly(request, bundle):
    bundle, places = request.getfixturevalue(bundle), FORWARD.positions() + REVERSE.positions()
    right, wrong = (
        small_alleles(CHR21, places, [GENOME[pos + shift] for pos in places], "N" * len(places))
        for shift in (0, 999)
    )
    agree, disagree = ref_agreement(bundle, right)
    assert (agree > 300, disagree) == (True, 0)
    agree, disagree = ref_agreement(bundle, wrong)
    assert disagree > 2 * agree
