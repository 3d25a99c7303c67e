"""Published alleles, on the starter, which has proteins only."""

import numpy as np
import pytest

from phenosieve.genes import genes_of
from phenosieve.genome import MT, contig_index
from phenosieve.variants.consequences import effects_of
from phenosieve.variants.hgvs import hgvs_of
from phenosieve.variants.regions import coding_regions, ranked_genes
from phenosieve.variants.terms import term_names
from phenosieve.variants.transcripts import gene_spans, transcripts_of
from tests.support.alleles import small_alleles


@pytest.fixture(params=["starter37", "starter38"])
def either(request):
    return request.getfixturevalue(request.param)


def described(bundle, allele, symbol):
    chrom, pos, ref, alt = allele.split()
    alleles = small_alleles(contig_index(chrom), [int(pos)], [ref], [alt])
    _, effects = effects_of(bundle, alleles)
    effects = effects[effects.gene == genes_of(bundle).find(symbol)]
    (coding,), (protein,) = hgvs_of(bundle, alleles, effects)
    return term_names(int(effects.terms[0]))[0], coding.partition(":")[2], protein


@pytest.mark.parametrize(
    ("bundle", "allele", "symbol", "expected"),
    [
        ("starter37", "10 123256215 T G", "FGFR2", ("missense_variant", "c.1694A>C", "p.(Glu565Ala)")),
        ("starter37", "7 117199644 ATCT A", "CFTR", ("inframe_deletion", "c.1521_1523del", "p.(Phe508del)")),
        ("starter38", "11 5227002 T A", "HBB", ("missense_variant", "c.20A>T", "p.(Glu7Val)")),
        (
            "starter38",
            "12 120291839 T TA",
            "RNU4-2",
            ("non_coding_transcript_exon_variant", "n.64_65insT", None),
        ),
        (
            "starter37",
            "12 120729642 T TA",
            "RNU4-2",
            ("non_coding_transcript_exon_variant", "n.64_65insT", None),
        ),
        ("starter38", "11 62841806 C T", "RNU2-2", ("non_coding_transcript_exon_variant", "n.4G>A", None)),
        ("starter37", "11 62609278 C T", "RNU2-2", ("non_coding_transcript_exon_variant", "n.4G>A", None)),
    ],
)
def test_nuclear_alleles(request, bundle, allele, symbol, expected):
    bundle = request.getfixturevalue(bundle)
    assert described(bundle, allele, symbol) == expected
    assert ranked_genes(bundle)[genes_of(bundle).find(symbol)]


@pytest.mark.parametrize(
    ("allele", "symbol", "expected"),
    [
        ("MT 3243 A G", "MT-TL1", ("non_coding_transcript_exon_variant", "m.3243A>G", None)),
        ("MT 1555 A G", "MT-RNR1", ("non_coding_transcript_exon_variant", "m.1555A>G", None)),
        ("MT 3460 G A", "MT-ND1", ("missense_variant", "m.3460G>A", "p.(Ala52Thr)")),
        ("MT 14484 T C", "MT-ND6", ("missense_variant", "m.14484T>C", "p.(Met64Val)")),
        ("MT 6930 G A", "MT-CO1", ("coding_sequence_variant", "m.6930G>A", "p.(Gly343?)")),  # AGA is a stop
        ("MT 9952 G A", "MT-CO3", ("stop_gained", "m.9952G>A", "p.(Trp249Ter)")),
    ],
)
def test_mitochondrial_alleles(either, allele, symbol, expected):
    assert described(either, allele, symbol) == expected


def test_the_mitochondrion_is_ranked_whole_with_its_37_genes(either):
    models = transcripts_of(either)
    assert len(set(models.gene[models.contig == MT].tolist())) == 37
    assert np.count_nonzero(models.coding_length[models.contig == MT]) == 13
    assert [column[-1] for column in coding_regions(either)] == [MT, 1, 16569]


def test_a_pseudoautosomal_gene_is_translated_on_x_and_y(either):
    models, shox = transcripts_of(either), genes_of(either).find("SHOX")
    rows = models.of_gene(shox)[:2]
    assert [contig for contig, _, _ in gene_spans(either, shox)] == models.contig[rows].tolist() == [22, 23]
    second_codon = [models.coding_span(row)[0] + 3 for row in rows]
    _, effects = effects_of(either, small_alleles(models.contig[rows], second_codon, "GG", "TT"))
    assert [term_names(terms) for terms in effects.terms.tolist()] == [("stop_gained",)] * 2
