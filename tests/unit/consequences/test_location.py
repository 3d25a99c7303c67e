import numpy as np
import pytest

from phenosieve.genome import X
from phenosieve.variants.alleles import Kind
from phenosieve.variants.consequences import effects_of
from phenosieve.variants.effects import TranscriptRole
from phenosieve.variants.regions import coding_regions
from phenosieve.variants.terms import Consequence
from tests.support.alleles import small_alleles
from tests.support.effects import random_edits, snv, structural, terms_by_gene, toy_alleles
from tests.support.toy_genome import CHR21, GENOME


@pytest.mark.parametrize(
    ("pos", "gene", "terms"),
    [
        (100, "FWD", "intergenic_variant"),
        (5000, "FWD", "intergenic_variant"),
        (5001, "FWD", "upstream_gene_variant"),
        (10001, "FWD", "5_prime_UTR_variant"),
        (10050, "FWD", "5_prime_UTR_variant"),
        (10051, "FWD", "start_lost"),
        (10151, "FWD", "splice_donor_variant"),
        (10152, "FWD", "splice_donor_variant"),
        (10153, "FWD", "splice_region_variant&intron_variant"),
        (10155, "FWD", "splice_donor_5th_base_variant&splice_region_variant&intron_variant"),
        (10158, "FWD", "splice_region_variant&intron_variant"),
        (10159, "FWD", "intron_variant"),
        (10492, "FWD", "intron_variant"),
        (10493, "FWD", "splice_region_variant&intron_variant"),
        (10499, "FWD", "splice_acceptor_variant"),
        (11088, "FWD", "stop_lost"),
        (11091, "FWD", "3_prime_UTR_variant"),
        (11201, "FWD", "downstream_gene_variant"),
        (15600, "FWD", "downstream_gene_variant"),
        (15601, "REV", "downstream_gene_variant"),
        (20201, "REV", "splice_acceptor_variant"),
        (20500, "REV", "splice_donor_variant"),
        (40001, "RNU", "non_coding_transcript_exon_variant"),
    ],
)
def test_terms_follow_from_the_place(with_dna, pos, gene, terms):
    assert terms_by_gene(with_dna, snv(pos))[gene] == terms


def test_an_allele_in_two_genes_has_a_row_for_each(with_dna):
    assert terms_by_gene(with_dna, snv(20602)) == {
        "REV": "splice_acceptor_variant",
        "REV-AS1": "non_coding_transcript_exon_variant",
    }


def test_a_promoter_is_reported_from_an_intron_but_not_from_another_genes_exon(with_dna):
    assert terms_by_gene(with_dna, snv(21500)) == {
        "REV": "upstream_gene_variant",
        "REV-AS1": "intron_variant",
    }
    assert list(terms_by_gene(with_dna, snv(20150))) == ["REV"]


@pytest.mark.parametrize(
    ("pos", "role"), [(10800, "OTHER"), (10830, "OTHER"), (10600, "MANE_SELECT"), (10750, "MANE_SELECT")]
)
def test_another_transcript_is_reported_only_where_it_is_worse(with_dna, pos, role):
    assert effects_of(with_dna, snv(pos))[1].role.tolist() == [TranscriptRole[role]]


def test_splice_distance(with_dna):
    alleles = toy_alleles((10150, 1, "N"), (10153, 1, "N"), (10496, 1, "N"), (10148, 6, GENOME[10148]))
    assert effects_of(with_dna, alleles)[1].splice_distance.tolist() == [-1, 3, 5, 0]


def test_a_spelled_deletion_over_a_whole_exon_loses_both_sites(with_dna):
    terms = terms_by_gene(with_dna, toy_alleles((10400, 350, GENOME[10400])))["FWD"]
    assert terms.startswith("splice_acceptor_variant&splice_donor_variant")


def test_every_allele_has_a_row_even_on_a_contig_without_genes(with_dna):
    rows, effects = effects_of(with_dna, small_alleles([0, X, CHR21], [10100, 10100, 1], "AAA", "CCC"))
    assert rows.tolist() == [0, 1, 2]
    assert effects.terms.tolist() == [Consequence.intergenic_variant] * 3
    assert not effects.residue.any()
    assert not effects.open_terms.any()
    assert len(effects_of(with_dna, snv(1)[:0])[1]) == 0


def test_rows_do_not_depend_on_order_or_batch(with_proteins):
    alleles = toy_alleles(*random_edits(range(9000, 23000), 700, seed=1))
    order = np.random.default_rng(1).integers(len(alleles), size=40_000)
    rows, effects = effects_of(with_proteins, alleles)
    many_rows, many = effects_of(with_proteins, alleles[order])
    assert np.array_equal(np.bincount(many_rows, many.terms), np.bincount(rows, effects.terms)[order])


def test_default_regions_are_where_snvs_have_ranked_terms(with_dna):
    contig, first, last = coding_regions(with_dna)
    covered = {
        pos for c, a, b in zip(contig, first, last, strict=True) if c == CHR21 for pos in range(a, b + 1)
    }
    places = range(9000, 41000)
    rows, effects = effects_of(with_dna, toy_alleles(*((pos, 1, "N") for pos in places)))
    ranked = (effects.protein_length > 0) & (effects.terms & (Consequence.five_prime_UTR_variant - 1) != 0)
    assert covered == {places[row] for row in rows[ranked]} | set(range(40001, 40141))


@pytest.mark.parametrize(
    ("kind", "pos", "end", "terms"),
    [
        (Kind.DELETION, 9000, 12000, {"transcript_ablation"}),
        (Kind.DELETION, 10300, 10750, {"exon_loss_variant", "frameshift_variant"}),
        (Kind.DELETION, 10750, 10900, {"exon_loss_variant", "inframe_deletion"}),
        (Kind.DELETION, 9000, 10300, {"exon_loss_variant", "start_lost", "5_prime_UTR_variant"}),
        (
            Kind.DELETION,
            10600,
            10750,
            {"splice_donor_variant", "splice_donor_5th_base_variant", "feature_truncation"},
        ),
        (Kind.DELETION, 10550, 10610, {"inframe_deletion"}),
        (Kind.DELETION, 10200, 10400, {"intron_variant"}),
        (Kind.DELETION, 11100, 12000, {"3_prime_UTR_variant"}),
        (Kind.DUPLICATION, 9000, 12000, {"transcript_amplification"}),
        (Kind.DUPLICATION, 10300, 10750, {"frameshift_variant", "feature_elongation"}),
        (Kind.DUPLICATION, 9000, 10300, {"5_prime_UTR_variant"}),
        (Kind.INVERSION, 10300, 14000, {"feature_truncation", "3_prime_UTR_variant"}),
        (Kind.INVERSION, 10200, 10400, {"intron_variant"}),
        (Kind.BREAKEND, 10300, 10300, {"feature_truncation"}),
        (Kind.BREAKEND, 11150, 11150, {"3_prime_UTR_variant"}),
        (Kind.INSERTION, 10600, 10600, {"feature_elongation"}),
        (Kind.INSERTION, 10300, 10300, {"intron_variant"}),
    ],
)
def test_structural_alleles(with_dna, kind, pos, end, terms):
    found = set(terms_by_gene(with_dna, structural(kind, pos, end))["FWD"].split("&"))
    assert terms <= found <= terms | {"coding_sequence_variant", "intron_variant"}


def test_a_large_deletion_hits_every_gene_and_an_inversion_only_those_it_breaks(with_dna):
    assert list(terms_by_gene(with_dna, structural(Kind.DELETION, 100, 44000))) == [
        "FWD",
        "REV",
        "REV-AS1",
        "RNU",
    ]
    assert list(terms_by_gene(with_dna, structural(Kind.INVERSION, 10300, 44000))) == ["FWD"]
    assert set(terms_by_gene(with_dna, structural(Kind.INVERSION, 100, 44000)).values()) == {
        "intergenic_variant"
    }


def test_a_breakend_joined_to_its_own_intron_spares_the_gene(with_dna):
    near, far = (
        structural(Kind.BREAKEND, 10200, 10200, f"N[{mate}[") for mate in ("chr21:10400", "chr2:10400")
    )
    assert terms_by_gene(with_dna, near) == {"FWD": "intron_variant"}
    assert terms_by_gene(with_dna, far)["FWD"].startswith("feature_truncation")
