import pytest

from tests.support.toy_genome import genome_fasta, protein_fasta, toy_bundle


@pytest.fixture(scope="session")
def with_dna(tmp_path_factory):
    return toy_bundle(tmp_path_factory.mktemp("dna"), genome_fasta=genome_fasta())


@pytest.fixture(scope="session")
def with_proteins(tmp_path_factory):
    return toy_bundle(tmp_path_factory.mktemp("proteins"), protein_fasta=protein_fasta())
