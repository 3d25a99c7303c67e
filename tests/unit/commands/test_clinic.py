"""Well-known diagnoses, from the command line to the tables."""

import pytest


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ("any", {"MTM1", "SGCA", "DUX4", "SMCHD1", "MT-TL1"}),
        ("x-linked", {"MTM1", "DUX4"}),
        ("recessive", {"MTM1", "SGCA", "DUX4"}),
        ("dominant", {"SMCHD1", "DUX4"}),
        ("mitochondrial", {"MT-TL1", "DUX4"}),
    ],
)
def test_without_a_vcf_a_stated_mode_narrows_the_genes(run, rows, tmp_path, starter38, mode, expected):
    """No disease of DUX4 states a mode, so nothing rules it out."""
    panel = "MTM1,SGCA,DUX4,SMCHD1,MT-TL1"
    run("rank", "--hpo", "Gowers sign", "--genes", panel, "--inheritance", mode, "--out", tmp_path)
    assert {gene["gene"] for gene in rows(tmp_path / "genes.tsv")} == expected


def test_a_mode_that_leaves_no_gene_gives_an_empty_result(run, rows, tmp_path, starter38):
    outcome = run("rank", "--hpo", "Seizure", "--genes", "SGCA", "--inheritance", "XR", "--out", tmp_path)
    assert outcome.exit_code == 0 and rows(tmp_path / "genes.tsv") == []


def test_terms_split_by_the_shell_are_not_taken_for_a_missing_file(run, tmp_path):
    outcome = run("rank", "--hpo", "HP:0001250", "HP:0001263", "--out", tmp_path)
    assert outcome.exit_code == 2 and "Join HPO terms with commas" in outcome.stderr
