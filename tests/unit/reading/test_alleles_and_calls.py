"""The VCF rows of the inputs that broke other tools."""

import math
import tracemalloc

import pytest

from phenosieve.errors import InputError
from phenosieve.variants.alleles import Kind
from phenosieve.variants.candidates import Flag
from tests.support.vcfs import FIRST, SECOND, read37, record, vcf_text

PLACE = FIRST[:3]
DHODH = 72042000, 72060000
TRIO = ["mother", "child", "father"]


@pytest.mark.parametrize("name", ["16", "chr16", "Chr16", "NC_000016.9"])
def test_contig_names_are_written_back(name):
    assert read37([record((name, *FIRST[1:]))]).sites == [(name, *FIRST[1:])]


def test_misplaced_records_are_counted_and_reported():
    places = [("GL000192.1", 5), ("chr16_KI270728v1_random", 5), ("16", 90354754), ("16", 10**11), ("16", 0)]
    reading = read37([*(record((*place, "A", "C")) for place in places), record()])
    assert reading.sites == [FIRST]
    assert reading.removed == {"unknown_contig": 2, "past_contig_end": 3}
    assert len(reading.gathered.warnings) == 2


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        ("*", "not_a_variant"),
        ("<NON_REF>", "not_a_variant"),
        ("<*>", "not_a_variant"),
        ("G", "not_a_variant"),
        ("A?", "malformed_allele"),
        ("", "malformed_allele"),
        ("<DEL>", "malformed_allele"),
        ("<STR12>", "unsupported"),
        ("T", "not_in_proband"),
    ],
)
def test_an_odd_allele_costs_its_neighbour_nothing(other, reason):
    for alts, call, number in ((f"{other},A", "0/2:5,1,7", 2), (f"A,{other}", "0/1:5,7,1", 1)):
        reading = read37([record((*PLACE, alts), call, "GT:AD")])
        assert (reading.sites, reading.removed) == ([FIRST], {reason: 1})
        assert reading.call("alt_depth") == [7]
        assert reading.candidates.sites.alt_number.tolist() == [number]


def test_two_alts_in_one_call():
    reading = read37([record((*PLACE, "A,C"), "1|2:0,7,9", "GT:AD")])
    assert [reading.call(field) for field in ("copies", "alt_depth", "haplotype")] == [[1, 1], [7, 9], [0, 1]]


def test_lower_case_and_padding_are_normalised_and_written_back():
    site = ("16", FIRST[1] - 1, "cgt", "cat")
    reading = read37([record(site)])
    alleles = reading.candidates.alleles
    assert (reading.sites, alleles.pos[0], alleles.ref[0], alleles.alt[0]) == ([site], *FIRST[1:])


@pytest.mark.parametrize(
    ("genotype", "alts", "expected"),
    [
        ("1", "A", (1, 1, 0)),
        ("2", "T,A", (1, 1, 0)),
        ("./1", "A", (1, 2, 1)),
        ("1|.", "A", (1, 2, 1)),
        ("0/1/.", "A", (1, 3, 1)),
        ("|0|1", "A", (1, 2, 0)),
        ("1/1", "A", (2, 2, 0)),
    ],
)
def test_ploidy_is_read_for_each_call(genotype, alts, expected):
    reading = read37([record((*PLACE, alts), genotype), record(SECOND, "0/0/0/1")])
    assert tuple(reading.call(field)[0] for field in ("copies", "ploidy", "missing")) == expected
    assert reading.candidates.flags[0] == Flag.PARTLY_MISSING_GENOTYPE * expected[2]


@pytest.mark.parametrize("genotype", ["0/0", "0", "./.", ".", "0/."])
def test_an_allele_that_the_proband_lacks(genotype):
    assert read37([record(calls=genotype)]).removed == {"not_in_proband": 1}


def test_a_call_of_an_alt_that_is_not_there_is_malformed():
    assert read37([record(calls="0/2")]).removed == {"malformed_allele": 1}


@pytest.mark.parametrize(
    ("keys", "call", "depth", "alt_depth", "fraction"),
    [
        ("GT:AD:DP", "0/1:6,2:9", 9, 2, 0.25),
        ("GT:AD", "0/1:6,2", 8, 2, 0.25),
        ("GT:AD:DP", "0/1:6,0,2:9", 9, -1, math.nan),
        ("GT:AD:DP", "0/1::9", 9, -1, math.nan),
        ("GT:AD:DP", "0/1", -1, -1, math.nan),
        ("GT:RO:AO", "0/1:6:2", 8, 2, 0.25),
        ("GT:DP:AO", "0/1:8:2", 8, 2, 0.25),
        ("GT:RD:AD", "0/1:6:2", 8, 2, 0.25),
        ("GT:LAA:LAD", "0/1:1:6,2", 8, 2, 0.25),
        ("GT:AF", "0/1:0.25", -1, -1, 0.25),
    ],
)
def test_each_callers_read_counts(keys, call, depth, alt_depth, fraction):
    reading = read37([record(calls=call, keys=keys)])
    assert (reading.call("depth"), reading.call("alt_depth")) == ([depth], [alt_depth])
    assert reading.call("fraction") == pytest.approx([fraction], nan_ok=True)


@pytest.mark.parametrize(
    ("keys", "call", "haplotype", "phase_set"),
    [
        ("GT", "0/1", -1, -1),
        ("GT", "1|0", 0, 0),
        ("GT:PS", "0|1:72050000", 1, 72050000),
        ("GT:PS", "0/1:72050000", -1, -1),
        ("GT:PGT:PID", "0/1:1|0:72050001_A_C", 0, 72050001),
    ],
)
def test_phase(keys, call, haplotype, phase_set):
    reading = read37([record(calls=call, keys=keys)])
    assert (reading.call("haplotype"), reading.call("phase_set")) == ([haplotype], [phase_set])


@pytest.mark.parametrize("keys", ["DP:GT", "DP:AD:GQ:GT"])
def test_a_call_that_stops_before_its_genotype_is_a_missing_call(keys):
    counts = read37([record(FIRST, "30", keys), record(SECOND)]).gathered.counts
    assert (counts.candidates, counts.removed) == (1, {"not_in_proband": 1})


def test_one_long_call_is_not_padded_onto_thousands():
    lines = [record(FIRST, "0/1:9,8" + ",0" * 20_000, "GT:AD"), *[record(SECOND, "0/1:9,8", "GT:AD")] * 2000]
    tracemalloc.start()
    try:
        assert len(read37(lines).candidates) == 2
        assert tracemalloc.get_traced_memory()[1] < 150 << 20
    finally:
        tracemalloc.stop()


def test_a_control_byte_does_not_pass_for_a_tab():
    with pytest.raises(InputError, match="has 9 columns"):
        read37([record(FIRST).replace("\t.\tGT", "\x01.\tGT"), record(SECOND)])


def test_samples_are_matched_by_name():
    text = vcf_text([record(calls="0/0 1/1 0/1")], TRIO)
    reading = read37(text, ped="f child father mother 1 2\nf father 0 0 1 1\nf mother 0 0 2 1")
    samples = reading.plan.case.family.samples
    assert dict(zip(samples, reading.candidates.calls.copies[0], strict=True)) == {
        "child": 2,
        "father": 1,
        "mother": 0,
    }
    with pytest.raises(InputError, match="mother, child, father"):
        read37(text)


def test_of_repeated_records_the_soundest_stands_in_either_order():
    records = [record(calls="1/1:3", keys="GT:GQ"), record((*FIRST[:2], "GT", "AT"), "0/1:99", "GT:GQ")]
    for ordered in (records, records[::-1]):
        reading = read37(ordered * 2)
        assert (reading.call("quality"), reading.removed) == ([99], {"duplicate": 3})


@pytest.mark.parametrize(
    ("ref", "alt", "info", "call", "kind", "copies"),
    [
        ("N", "<DEL>", "END=72060000", "0/1:.", Kind.DELETION, 1),
        ("N", "<DEL>", "SVLEN=-18000", "1/1:.", Kind.DELETION, 2),
        ("N", "<DUP:TANDEM>", "SVLEN=18000", "./1:3", Kind.DUPLICATION, 1),
        ("N", "<CNV>", "END=72060000", "./.:0", Kind.DELETION, 2),
        ("N", "<CNV>", "END=72060000", "./.:4", Kind.DUPLICATION, 1),
        ("N", "<CN0>", "END=72060000", "0/1:.", Kind.DELETION, 1),
        ("A" * 18001, "A", ".", "0/1:.", Kind.DELETION, 1),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_structural_variant_that_starts_outside_exons(ref, alt, info, call, kind, copies):
    found = read37([record(("16", DHODH[0], ref, alt), call, "GT:CN", info)]).candidates
    assert (found.alleles.kind[0], found.alleles.end[0], found.calls.copies[0, 0]) == (kind, DHODH[1], copies)
    assert found.flags[0] == 0


def test_a_breakend_in_an_intron_breaks_its_gene():
    site = ("16", 72053000, "N", "N[2:321682[")
    reading = read37([record(site)])
    assert (reading.sites, reading.candidates.alleles.kind.tolist()) == ([site], [Kind.BREAKEND])


def test_a_second_vcf_may_lack_relatives_but_not_the_proband():
    small = vcf_text([record(calls="0/0 0/1 0/1")], TRIO)
    deletion = [record(("chr16", DHODH[0], "N", "<DEL>"), info="END=72060000")]
    ped = "f child father mother 1 2\nf father 0 0 1 1\nf mother 0 0 2 1"
    found = read37(small, deletion, ped=ped, chunks=2).candidates
    assert found.calls.ploidy[found.sites.source == 1][0].tolist() == [2, -1, -1]
    assert found.calls.ploidy[found.sites.source == 0][0].tolist() == [2, 2, 2]
    with pytest.raises(InputError, match=r"No sample is in every VCF: .* has other\. .*reheader"):
        read37(small, vcf_text(deletion, ["other"]), ped=ped)


def test_gvcf_blocks_are_not_variants():
    blocks = [record((*PLACE, alt), "0/0", info="END=72050999") for alt in ("<NON_REF>", "<*>", ".")]
    reading = read37([*blocks, record(("1", 5000, "A", "C,<NON_REF>"))])
    assert reading.removed == {"not_a_variant": 4, "outside_regions": 1}
