"""Well-known diagnoses, from the command line to the tables."""

import gzip

import numpy as np
import pytest

from phenosieve.genes import genes_of
from phenosieve.inheritance.genotypes import Genotypes, Mode
from phenosieve.phenotype.diseases import diseases_of
from phenosieve.scoring.ova.seeds import best_fitting_diseases
from tests.support.vcfs import record, vcf_text

# On GRCh38.
F508DEL, CFTR_DEEP_INTRONIC = ("7", 117559590, "ATCT", "A"), ("7", 117639961, "C", "T")
HBS, HBC = ("11", 5227002, "T", "A"), ("11", 5227003, "C", "T")
PRRT2_649DUP, FGFR3_G380R = ("16", 29813694, "G", "GC"), ("4", 1804392, "G", "A")
CYSTIC_FIBROSIS = "Elevated sweat chloride; Bronchiectasis; Exocrine pancreatic insufficiency"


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


@pytest.fixture
def rank(run, rows, tmp_path, starter38):
    """Ranks a boy, with his healthy parents if they have calls. Gives the genes and the notes."""

    def ranked(terms, records, *options):
        samples = ("child", "father", "mother")[: len(records[0].split("\t")) - 9]
        vcf, ped, out = tmp_path / "case.vcf", tmp_path / "case.ped", tmp_path / "out"
        vcf.write_text(vcf_text(records, samples))
        ped.write_text("f child father mother 1 2\nf father 0 0 1 1\nf mother 0 0 2 1\n")
        outcome = run(
            "rank", vcf, "--hpo", terms, "--ped", ped, "--assembly", "GRCh38", "--out", out, *options
        )
        assert outcome.exit_code == 0
        return rows(out / "genes.tsv"), outcome.stderr

    return ranked


def test_a_pathogenic_allele_that_a_healthy_parent_rules_out_is_named(rank):
    terms, inherited = "Paroxysmal dyskinesia", [record(PRRT2_649DUP, "0/1 0/1 0/0")]
    genes, notes = rank(terms, inherited)
    assert genes == [] and "in PRRT2" in notes and "--incomplete-penetrance" in notes
    genes, notes = rank(terms, inherited, "--incomplete-penetrance")
    assert [gene["gene"] for gene in genes] == ["PRRT2"] and "PRRT2" not in notes
    assert "PRRT2" not in rank(terms, inherited, "--blind-clinvar")[1]


@pytest.mark.parametrize(
    ("terms", "alleles", "mode", "disease"),
    [
        (CYSTIC_FIBROSIS, [F508DEL, CFTR_DEEP_INTRONIC], "AR_COMP_HET", "Cystic fibrosis"),
        ("Hemolytic anemia; Priapism; Avascular necrosis", [HBS, HBC], "AR_COMP_HET", "Sickle cell"),
        ("Rhizomelia; Macrocephaly; Trident hand", [FGFR3_G380R], "AD", "Achondroplasia"),
    ],
)
def test_a_gene_of_both_modes_gets_the_mode_of_the_diagnosis(rank, terms, alleles, mode, disease):
    (gene,), _ = rank(terms, [record(allele) for allele in alleles])
    assert gene["inheritance"] == mode and gene["disease_name"].startswith(disease)


def test_the_reproduced_models_name_a_disease_that_the_genotype_can_cause(starter38):
    diseases, genes = diseases_of(starter38), genes_of(starter38)
    recessive, dominant, miller = map(diseases.find, ("OMIM:219700", "OMIM:211400", "OMIM:263750"))
    gene = np.array([genes.find(name) for name in ("CFTR", "CFTR", "DHODH")], dtype=np.int32)
    mode = np.array([Mode.AR_HOM, Mode.AD, Mode.AD], dtype=np.uint8)
    genotypes = Genotypes(gene, mode, *np.zeros((3, 3), dtype=np.int32))
    for first, second in ((recessive, dominant), (dominant, recessive)):
        similarity = np.zeros(len(diseases), dtype=np.float32)
        similarity[[first, second, miller]] = 2, 1, 1
        named = best_fitting_diseases(diseases, similarity, genotypes)
        assert named.tolist() == [recessive, dominant, miller]


@pytest.mark.parametrize(
    ("call", "zygosity"), [("0/1:1,999", "hom"), ("0/1:700,300", "het"), ("1:400,600", "het"), ("1:.", "hom")]
)
def test_heteroplasmy_is_read_from_the_reads(rank, rows, tmp_path, call, zygosity):
    (gene,), _ = rank("Lactic acidosis", [record(("chrM", 3243, "A", "G"), call, "GT:AD")])
    assert (gene["gene"], gene["inheritance"]) == ("MT-TL1", "MT")
    assert [variant["zygosity"] for variant in rows(tmp_path / "out" / "variants.tsv")] == [zygosity]


def test_a_label_of_an_earlier_release_suggests_the_renamed_term_first(run, tmp_path, starter38):
    outcome = run("rank", "--hpo", "Elevated circulating creatine kinase concentration", "--out", tmp_path)
    assert outcome.exit_code == 2 and "Did you mean HP:0003236" in outcome.stderr


def test_a_mitochondrial_vcf_needs_no_assembly_and_why_reads_its_notation(run, tmp_path, starter38):
    (tmp_path / "mt.vcf").write_text(vcf_text([record(("chrM", 3243, "A", "G"))]))
    assert run("rank", tmp_path / "mt.vcf", "--hpo", "Lactic acidosis", "--out", tmp_path).exit_code == 0
    assert "ranked with MT-TL1 at 1" in run("why", tmp_path, "m.3243A>G").stdout


def test_the_ranked_vcf_spells_a_contig_as_the_first_vcf_does(run, tmp_path, starter38):
    small, large = tmp_path / "small.vcf", tmp_path / "large.vcf"
    small.write_text(vcf_text([record(F508DEL)]))
    large.write_text(vcf_text([record(("chr7", 117500000, "N", "<DEL>"), info="END=117540000")]))
    run("rank", small, large, "--hpo", CYSTIC_FIBROSIS, "--assembly", "GRCh38", "--out", tmp_path)
    lines = gzip.decompress((tmp_path / "ranked.vcf.gz").read_bytes()).decode().splitlines()
    assert [line.split("\t")[0] for line in lines if not line.startswith("#")] == ["7", "7"]


def test_a_proband_missing_from_one_vcf_is_refused(run, tmp_path, starter38):
    both, one = tmp_path / "both.vcf", tmp_path / "one.vcf"
    both.write_text(vcf_text([record(F508DEL, "0/1 0/1")], ("child", "mother")))
    one.write_text(vcf_text([record(F508DEL)], ("mother",)))
    options = ("--proband", "child", "--hpo", CYSTIC_FIBROSIS, "--assembly", "GRCh38", "--out", tmp_path)
    assert "lacks the proband, child; its samples are mother" in run("rank", both, one, *options).stderr
