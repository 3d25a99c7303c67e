from dataclasses import replace

import numpy as np
import pytest

from phenosieve.errors import InputError
from phenosieve.genes import genes_of
from phenosieve.variants.codons import RESIDUE_OF_STATE
from phenosieve.variants.effects import TranscriptRole
from phenosieve.variants.sequence import codons_of
from phenosieve.variants.transcripts import gene_span, genes_in, transcripts_of
from tests.support.toy_genome import (
    CHR21,
    FORWARD,
    FORWARD_LONG,
    GENOME,
    REVERSE,
    TOYS,
    protein_fasta,
    toy_bundle,
    translate,
)


def states(bundle, toy):
    row, codons = transcripts_of(bundle).name.tolist().index(toy.name), codons_of(bundle)
    return codons.state[codons.start[row] :][: len(toy.positions()) // 3]


def residues(bundle, toy):
    return RESIDUE_OF_STATE[states(bundle, toy)].tobytes().decode().replace("\0", "?")


def test_models_and_roles(with_proteins):
    models = transcripts_of(with_proteins)
    roles = dict(zip(models.name.tolist(), (TranscriptRole(role).name for role in models.role), strict=True))
    assert roles == {
        "NM_1.2": "MANE_SELECT",
        "NM_2.1": "OTHER",
        "NM_3.1": "MANE_SELECT",
        "NR_4.1": "FALLBACK",
        "NR_5.9": "MANE_SELECT",
    }
    for row, toy in enumerate(TOYS):
        assert (tuple(models.exons(row)), models.coding_span(row)) == (toy.exons, toy.coding)
    assert gene_span(with_proteins, genes_of(with_proteins).find("RNU")) == (CHR21, 40001, 40140)
    assert genes_in(with_proteins, CHR21, 11200, 20001) == [0, 1]


def test_a_protein_reaches_other_isoforms_only_where_they_share_codons(with_proteins, tmp_path):
    long = translate(FORWARD_LONG.read(GENOME))
    assert residues(with_proteins, FORWARD_LONG) == long[:100] + "?" * 20 + long[120:]
    from_long = toy_bundle(tmp_path, protein_fasta=protein_fasta([FORWARD_LONG]))
    assert residues(from_long, FORWARD) == translate(FORWARD.read(GENOME))


def test_isoforms_of_one_length_leave_open_the_exons_that_differ(tmp_path):
    twin = replace(FORWARD_LONG, name="NM_9.1", exons=(*FORWARD.exons[:2], (10901, 10960), FORWARD.exons[2]))
    refseq = "".join(toy.row() for toy in (*TOYS, twin))
    bundle = toy_bundle(tmp_path, refseq=refseq, protein_fasta=protein_fasta([FORWARD_LONG]))
    assert residues(bundle, twin).count("?") == residues(bundle, FORWARD_LONG).count("?") == 20


def test_a_protein_of_another_length_is_not_used_and_refseqs_own_is(tmp_path):
    fasta = f">sp|PFWD|X\nMAAA\n>NP_3.7 own\n{translate(REVERSE.read(GENOME))}\n"
    bundle = toy_bundle(tmp_path, protein_fasta=fasta)
    assert set(residues(bundle, FORWARD)[1:-1]) == {"?"}
    assert residues(bundle, REVERSE) == translate(REVERSE.read(GENOME))


def test_transcript_fasta_gives_the_genomes_codons_unless_it_is_out_of_register(with_dna, tmp_path):
    fasta = f">NM_3.1\n{REVERSE.read(GENOME, False)}AAAAAA\n>NM_1.3\nG{FORWARD.read(GENOME, False)}\n"
    bundle = toy_bundle(tmp_path, transcript_fasta=fasta)
    assert np.array_equal(states(bundle, REVERSE), states(with_dna, REVERSE))
    assert set(residues(bundle, FORWARD)[1:-1]) == {"?"}


def test_a_table_with_a_header_and_no_bin_column_gives_the_same(with_proteins, tmp_path):
    rows = "".join(toy.row().partition("\t")[2] for toy in reversed(TOYS)).replace("\n", "\r\n")
    bundle = toy_bundle(tmp_path, refseq=f"#name\tchrom\n\n{rows}", protein_fasta=protein_fasta())
    assert bundle.info.files == with_proteins.info.files


@pytest.mark.parametrize(
    ("sources", "cause"),
    [
        ({"genome_fasta": ">21\nACGT\n"}, "cut off, or of another assembly"),
        ({"genome_fasta": ">scaffold_1\nACGT\n"}, "no human chromosome"),
        ({"protein_fasta": "MAAA\n"}, "not FASTA"),
        ({"refseq": "chr1\t1\t2\n"}, "not in UCSC's genePredExt format"),
        ({"refseq": FORWARD.row().replace("11200", "48000000")}, "not GRCh38's"),
        ({"refseq": FORWARD.row().replace("10700,", "")}, "malformed coordinates"),
        ({"refseq": ""}, "no transcript"),
    ],
)
def test_bad_sources_are_refused_with_their_cause(tmp_path, sources, cause):
    with pytest.raises(InputError, match=cause):
        toy_bundle(tmp_path, **sources)
