import pytest
from click.testing import CliRunner

from phenosieve.bundle.build.builder import all_steps
from phenosieve.bundle.build.manifest import read_manifest
from phenosieve.bundle.locate import find_bundle
from phenosieve.cli.main import cli
from phenosieve.errors import InputError
from phenosieve.genes import genes_of
from phenosieve.genome import ASSEMBLIES
from phenosieve.phenotype.diseases import DiseaseMode, diseases_of
from phenosieve.phenotype.ontology import ontology_of

CLINVAR = "##fileformat=VCFv4.1\n1\t100\t7\tA\tG\t.\t.\tCLNSIG=Pathogenic\n"


def test_reports_of_one_term_are_pooled_and_absent_terms_kept_apart(sources):
    bundle = sources.build()
    diseases, hpo = diseases_of(bundle), ontology_of(bundle)
    miller = diseases.find("OMIM:263750")
    assert [hpo.id_of(term) for term in diseases.terms[miller]] == ["HP:0000347"]
    assert diseases.frequency[diseases.terms.span(miller)].tolist() == [0.75]
    assert [hpo.id_of(term) for term in diseases.absent_terms[miller]] == ["HP:0001250"]
    assert diseases.modes[miller] == DiseaseMode.RECESSIVE


def test_a_gene_is_found_by_an_old_symbol_unless_two_share_it(sources):
    genes = genes_of(sources.build())
    assert [genes.symbol[genes.find(name)] for name in ("ura1", "OLDHEX")] == ["DHODH", "HEXA"]
    assert genes.find("BOTH") is None


def test_the_version_follows_the_content(sources, tmp_path):
    first, again = sources.build(), sources.build(tmp_path / "again")
    changed = sources.add("clinvar", "clinvar.vcf.gz", CLINVAR).build(tmp_path / "changed")
    assert first.info.version == again.info.version != changed.info.version


def test_one_step_can_be_run_again_on_an_older_bundle(sources, tmp_path):
    base = sources.build()
    sources.add("clinvar", "clinvar.vcf.gz", CLINVAR)
    updated = sources.build(tmp_path / "updated", base=base, only=["clinvar"])
    assert updated.info.version == sources.build(tmp_path / "whole").info.version
    assert not base.has("alleles/clinvar")


def test_evidence_newer_than_the_cut_off_is_left_out(sources):
    sources.manifest.write_text('as_of = "2021-01-01"\n' + sources.manifest.read_text())
    sources.add("clinvar", "clinvar.vcf.gz", CLINVAR, "dated_evidence = true", release="2024-12-15")
    assert "clinvar" not in sources.build().info.evidence


def test_all_faults_of_a_manifest_are_reported_at_once(sources):
    sources.add("clinvarr", "a.vcf", "").add("clinvar", "missing.vcf")
    with pytest.raises(InputError, match=r"(?s)Unknown kind of source `clinvarr`.*No such file.*missing.vcf"):
        sources.build()


def test_a_failed_build_leaves_the_old_bundle(sources):
    version = sources.build().info.version
    with pytest.raises(InputError, match="no classified variant"):
        sources.add("clinvar", "clinvar.vcf", "nothing here\n").build()
    assert find_bundle(sources.out, None).info.version == version


def test_a_folder_with_other_files_is_not_replaced(sources):
    sources.build()
    (sources.out / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match=r"notes\.txt"):
        sources.build()
    assert (sources.out / "notes.txt").read_text() == "mine"


def test_verify_finds_a_changed_byte(sources):
    file = sources.build().root / "genes" / "hgnc.npy"
    assert CliRunner().invoke(cli, ["bundle", "verify", str(sources.out)]).exit_code == 0
    file.write_bytes(file.read_bytes()[:-1] + b"\x7f")
    outcome = CliRunner().invoke(cli, ["bundle", "verify", str(sources.out)])
    assert (outcome.exit_code, outcome.stderr) == (2, "Error: genes/hgnc.npy is missing or damaged.\n")


def test_a_bundle_built_without_a_folder_becomes_the_default(sources, tmp_path, monkeypatch):
    monkeypatch.setenv("PHENOSIEVE_HOME", str(tmp_path / "home"))
    assert CliRunner().invoke(cli, ["bundle", "build", str(sources.manifest)]).exit_code == 0
    assert find_bundle(None, "GRCh37").info.name == "test"
    assert "hgnc_complete_set.txt" in CliRunner().invoke(cli, ["bundle", "info"]).stdout


@pytest.mark.parametrize("assembly", ASSEMBLIES)
@pytest.mark.parametrize("name", ["full", "full-genomes"])
def test_the_shipped_manifests_name_known_kinds_by_url(name, assembly):
    wanted = read_manifest(name, assembly, {}).wanted()
    assert {source.kind for source in wanted} <= {kind for step in all_steps() for kind in step.kinds}
    assert all(source.url and "{" not in source.url for source in wanted)
    assert sum("gnomad.exomes" in source.url for source in wanted) == 24
