"""Calls against a plain translation of the edited genome."""

import re

import numpy as np
import pytest

from phenosieve.variants.consequences import effects_of, effects_on
from phenosieve.variants.hgvs import hgvs_of
from phenosieve.variants.normalise import normalise
from phenosieve.variants.terms import Consequence
from phenosieve.variants.transcripts import transcripts_of
from tests.support.effects import random_edits, snv, toy_alleles
from tests.support.toy_genome import CODE, FORWARD, GENOME, REVERSE, reverse_complement, translate

pytestmark = pytest.mark.parametrize("toy", [FORWARD, REVERSE], ids=["forward", "reverse"])
NAMES = dict(
    zip(
        "ARNDCQEGHILKMFPSTWYV*",
        re.findall("...", "AlaArgAsnAspCysGlnGluGlyHisIleLeuLysMetPheProSerThrTrpTyrValTer"),
        strict=True,
    )
)


def on(bundle, toy, alleles):
    row = transcripts_of(bundle).name.tolist().index(toy.name)
    return effects_on(bundle, alleles, np.full(len(alleles), row))


def inner_edits(toy, count):
    """Clear of junctions and of both ends of the coding sequence."""
    coding = set(toy.positions())
    return random_edits([pos for pos in sorted(coding) if {pos - 12, pos + 20} <= coding], count, seed=2)


def mutant(toy, pos, length, alt):
    """The edited transcript, from its start codon on."""
    places = sorted(toy.positions(coding_only=False))
    spliced, at = "".join(GENOME[place] for place in places), places.index(pos)
    spliced = spliced[:at] + alt + spliced[at + length :]
    leader = toy.positions(coding_only=False).index(toy.positions()[0])
    return (spliced if toy.strand == "+" else reverse_complement(spliced))[leader:]


def test_every_coding_snv(with_dna, toy):
    edits = [(pos, 1, base) for pos in toy.positions()[3:] for base in "ACGT" if base != GENOME[pos]]
    effects, protein = on(with_dna, toy, toy_alleles(*edits)), translate(toy.read(GENOME))
    for row, edit in enumerate(edits):
        index = toy.positions().index(edit[0]) // 3
        old, new = protein[index], CODE[mutant(toy, *edit)[3 * index :][:3]]
        if old == "*":
            term = "stop_retained_variant" if new == old else "stop_lost"
        else:
            term = "stop_gained" if new == "*" else "synonymous_variant" if new == old else "missense_variant"
        assert effects.terms[row] & ~Consequence.splice_region_variant == Consequence[term]
        found = effects.residue[row], chr(effects.ref_amino_acid[row]), chr(effects.alt_amino_acid[row])
        assert found == (index + 1, old, new)


def test_longer_edits(with_dna, toy):
    edits, old = inner_edits(toy, 1500), translate(toy.read(GENOME))[:-1]
    effects = on(with_dna, toy, toy_alleles(*edits))
    last_junction = sum(b - a + 1 for a, b in (toy.exons[:-1] if toy.strand == "+" else toy.exons[1:]))
    leader = toy.positions(coding_only=False).index(toy.positions()[0])
    assert not effects.open_terms.any()
    for edit, terms, escapes in zip(
        edits, map(Consequence, effects.terms.tolist()), effects.escapes_decay, strict=True
    ):
        new, growth = translate(mutant(toy, *edit)).partition("*")[0], len(edit[2]) - edit[1]
        if growth % 3:
            assert Consequence.frameshift_variant in terms
        elif len(new) < len(old) + growth // 3:
            assert Consequence.stop_gained in terms
        elif growth:
            assert terms == (Consequence.inframe_insertion if growth > 0 else Consequence.inframe_deletion)
        else:
            assert terms == (Consequence.synonymous_variant if new == old else Consequence.missense_variant)
        to_junction = last_junction + growth - leader - 3 * len(new) - 3
        if terms & (Consequence.frameshift_variant | Consequence.stop_gained) and abs(to_junction - 50) > 12:
            assert escapes == (to_junction <= 50)


def test_proteins_alone_never_contradict_dna(with_dna, with_proteins, toy):
    alleles = toy_alleles(*random_edits(toy.positions(), 6000, seed=3))
    exact, known = on(with_dna, toy, alleles), on(with_proteins, toy, alleles)
    is_open = known.open_terms != 0
    # A stop in the first codon of a frameshift is named only when it is certain.
    spared = np.where(exact.terms & Consequence.frameshift_variant, Consequence.stop_gained, 0)
    assert np.array_equal((known.terms | spared)[~is_open], (exact.terms | spared)[~is_open])
    assert not (exact.terms & ~(known.terms | known.open_terms | spared)).any()
    assert 0.02 < is_open.mean() < 0.2
    stated = known.alt_amino_acid != 0
    assert np.array_equal(
        known.alt_amino_acid[stated & (known.residue == exact.residue)],
        exact.alt_amino_acid[stated & (known.residue == exact.residue)],
    )


def applied_to_protein(description, old):
    """The protein that a `p.` description stands for; of a frameshift, its known start and its length."""
    for letter, name in NAMES.items():
        description = description.replace(name, letter)
    first, last, change = re.fullmatch(r"p\.\(.(\d+)(?:_.(\d+))?(.*)\)", description).groups()
    first, last = int(first), int(last or first)
    if shifted := re.fullmatch(r"(.?)fs(?:\*(\d+))?", change):
        return (
            old[: first - 1] + shifted[1] + (".{0,}" if shifted[2] is None else "." * (int(shifted[2]) - 2))
        )
    if change == "=":
        return old
    if change == "dup" or change.startswith("ins"):
        at = last if change == "dup" else first
        return old[:at] + (change[3:] or old[first - 1 : last]) + old[at:]
    return old[: first - 1] + change.removeprefix("del").removeprefix("ins") + old[last:]


def applied_to_dna(description, old):
    first, last, change, bases = re.fullmatch(
        r".*:c\.(\d+)(?:_(\d+))?(.>|[a-z]+)([ACGT]*)", description
    ).groups()
    first, last = int(first), int(last or first)
    span = old[first - 1 : last]
    new = {"dup": span * 2, "inv": reverse_complement(span), "ins": span[0] + bases + span[1:]}.get(
        change, bases
    )
    return old[: first - 1] + new + old[last:]


@pytest.mark.parametrize("bundle", ["with_dna", "with_proteins"])
def test_hgvs_describes_the_edit(request, bundle, toy):
    has_dna, bundle, edits = bundle == "with_dna", request.getfixturevalue(bundle), inner_edits(toy, 800)
    alleles = normalise(bundle, toy_alleles(*edits))
    dna = mutant(toy, edits[0][0], 0, "")
    protein, unsure = translate(dna).partition("*")[0], 0
    for edit, coding, changed in zip(edits, *hgvs_of(bundle, alleles, on(bundle, toy, alleles)), strict=True):
        assert applied_to_dna(coding, dna) == mutant(toy, *edit)
        if "?" in changed:
            unsure += 1
        else:
            described = applied_to_protein(changed, protein).partition("*")[0]
            assert re.fullmatch(described, translate(mutant(toy, *edit)).partition("*")[0]), changed
    assert unsure == 0 if has_dna else unsure < 0.6 * len(edits)


def test_hgvs_numbers_introns_and_utrs(with_dna, toy):
    places = {
        FORWARD: {10050: "-1", 10151: "100+1", 10498: "101-3", 11091: "*1", 9000: None},
        REVERSE: {21100: "-1", 21000: "99+1", 20604: "100-3", 20100: "*1", 21300: None},
    }[toy]
    for pos, number in places.items():
        (coding,), _ = hgvs_of(with_dna, snv(pos), effects_of(with_dna, snv(pos))[1][:1])
        assert coding is None if number is None else coding[:-3] == f"{toy.name}:c.{number}"


def test_a_lost_stop_is_read_through(with_dna, toy):
    pos = toy.positions()[-3]
    edit = (pos, 1, "C" if toy.strand == "+" else "G")
    length = len(toy.positions()) // 3
    extension = translate(mutant(toy, *edit))[length - 1 :].index("*")
    alleles = toy_alleles(edit)
    assert hgvs_of(with_dna, alleles, on(with_dna, toy, alleles))[1] == [
        f"p.(Ter{length}GlnextTer{extension})"
    ]
