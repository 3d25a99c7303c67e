import json
from itertools import pairwise

import pytest

from phenosieve.cli.main import cli
from phenosieve.results.model import Result

FILES = {"result.json", "genes.tsv", "variants.tsv", "ranked.vcf.gz", "report.html"}


@pytest.fixture(scope="module")
def demo(run, tmp_path_factory, starter37):
    out = tmp_path_factory.mktemp("demo")
    outcome = run("demo", "--out", out)
    assert outcome.exit_code == 0
    return out, outcome


def test_the_demo_puts_dhodh_first_as_a_compound_heterozygote(demo, rows):
    out, outcome = demo
    first = rows(out / "genes.tsv")[0]
    assert (first["gene"], first["inheritance"]) == ("DHODH", "AR_COMP_HET")
    assert first["disease"] in ("OMIM:263750", "ORPHA:246")
    contributing = [v for v in rows(out / "variants.tsv") if v["rank"] == "1" and v["contributing"] == "true"]
    assert [(v["chrom"], v["pos"], v["ref"], v["alt"], v["zygosity"]) for v in contributing] == [
        ("16", "72050942", "G", "A", "het"),
        ("16", "72055110", "G", "C", "het"),
    ]
    assert "DHODH" in outcome.stdout and str(out / "report.html") in outcome.stdout
    assert "phenosieve bundle build full --assembly GRCh37" in outcome.stderr


def test_the_files_agree_and_the_counts_add_up(demo, rows):
    out, _ = demo
    assert {path.name for path in out.iterdir()} >= FILES
    result = Result.model_validate_json((out / "result.json").read_bytes())
    genes, variants, counts = rows(out / "genes.tsv"), rows(out / "variants.tsv"), result.counts
    assert [gene.gene for gene in result.genes] == [gene["gene"] for gene in genes[:20]]
    assert [int(gene["rank"]) for gene in genes] == list(range(1, result.genes_ranked + 1))
    assert all(float(a["score"]) > float(b["score"]) for a, b in pairwise(genes))
    assert {(v["rank"], v["gene"]) for v in variants} == {(gene["rank"], gene["gene"]) for gene in genes}
    assert counts.records_read == 37707
    assert counts.alleles_read == counts.candidates + sum(counts.removed.values())
    assert counts.candidates == len({(v["chrom"], v["pos"], v["ref"], v["alt"]) for v in variants})
    assert {"frequency", "hpo_annotations"} <= set(result.bundle.evidence)


def test_without_a_vcf_genes_rank_by_phenotype(run, rows, tmp_path, starter38):
    outcome = run("rank", "--hpo", "Ectopia lentis; Arachnodactyly; hp_0002616", "--out", tmp_path, "--json")
    assert {path.name for path in tmp_path.iterdir()} >= FILES
    assert "FBN1" in [gene["gene"] for gene in json.loads(outcome.stdout)["genes"][:3]]
    genes = rows(tmp_path / "genes.tsv")
    assert len(genes) > 5000 and {gene["inheritance"] for gene in genes} == {""}
    assert all(float(a["score"]) > float(b["score"]) for a, b in pairwise(genes))
    assert rows(tmp_path / "variants.tsv") == []


def test_a_panel_or_a_region_narrows_a_ranking_by_phenotype(run, rows, terms, tmp_path, starter38):
    run("rank", "--hpo", terms, "--genes", "HEXA,dhodh", "--out", tmp_path / "panel")
    assert [gene["gene"] for gene in rows(tmp_path / "panel" / "genes.tsv")] == ["DHODH", "HEXA"]
    region = ["--assembly", "GRCh38", "--intervals", "chr16:71900000-72100000"]
    run("rank", "--hpo", terms, *region, "--out", tmp_path / "region")
    genes = [gene["gene"] for gene in rows(tmp_path / "region" / "genes.tsv")]
    assert genes[0] == "DHODH" and 2 < len(genes) < 15


def test_without_a_vcf_the_stated_assembly_chooses_the_bundle(run, terms, tmp_path, starter37):
    region = ["--assembly", "GRCh37", "--intervals", "16:72042000-72059000"]
    result = Result.model_validate_json(
        run("rank", "--hpo", terms, *region, "--out", tmp_path, "--json").stdout
    )
    assert (result.bundle.version, result.genes[0].gene) == (starter37.info.version, "DHODH")


@pytest.mark.parametrize(
    ("fault", "message"),
    [("missing", "No such file"), ("no vcf", "not a VCF"), ("cut off", "cut off"), ("term", "HP:9999999")],
)
def test_bad_input_gives_one_message_and_no_result(
    run, terms, miller_vcf, tmp_path, starter37, fault, message
):
    path, exome = tmp_path / "input.vcf.gz", miller_vcf.read_bytes()
    if fault != "missing":
        path.write_bytes({"no vcf": b"name,age\n", "cut off": exome[:900_000], "term": exome}[fault])
    outcome = run(
        "rank", path, "--hpo", "HP:9999999" if fault == "term" else terms, "--out", tmp_path / "out"
    )
    assert (outcome.exit_code, outcome.stdout) == (2, "")
    assert message in outcome.stderr and outcome.stderr.count("\n") == 1
    assert not (tmp_path / "out").exists()


def test_a_failed_run_leaves_the_earlier_result(run, terms, vcf, tmp_path):
    out = tmp_path / "out"
    run("rank", vcf, "--hpo", terms, "--out", out)
    before = {path: path.read_bytes() for path in out.rglob("*") if path.is_file()}
    vcf.write_text(vcf.read_text() + "1\t5\t.\tA\n")
    assert run("rank", vcf, "--hpo", terms, "--out", out).exit_code == 2
    assert "overwrite its input" in run("rank", out / "ranked.vcf.gz", "--hpo", terms, "--out", out).stderr
    assert {path: path.read_bytes() for path in out.rglob("*") if path.is_file()} == before


def test_a_pipe_and_a_case_file_rank_as_the_options_do(run, terms, vcf, tmp_path):
    (tmp_path / "case.yaml").write_text(f"vcf: child.vcf\nhpo: {terms}\nBlind ClinVar: true\n")
    run("rank", vcf, "--hpo", terms, "--out", tmp_path / "plain")
    run("rank", "-", "--hpo", terms, "--out", tmp_path / "piped", input=vcf.read_bytes())
    run("rank", "--case", tmp_path / "case.yaml", "--out", tmp_path / "filed")
    assert len({(tmp_path / name / "genes.tsv").read_text() for name in ("plain", "piped", "filed")}) == 1


def test_when_nothing_survives_the_result_is_empty_and_counted(run, terms, vcf, rows, tmp_path):
    outcome = run("rank", vcf, "--hpo", terms, "--min-qual", "1e9", "--out", tmp_path / "out", "--json")
    result = Result.model_validate_json(outcome.stdout)
    assert result.genes == rows(tmp_path / "out" / "genes.tsv") == []
    assert result.counts.alleles_read == sum(result.counts.removed.values()) > 1000


@pytest.mark.parametrize("command", cli.list_commands(None))
def test_every_command_has_help_with_an_example(run, command):
    outcome = run(command, "--help")
    assert outcome.exit_code == 0 and f"phenosieve {command}" in outcome.stdout.split("\n", 1)[1]
