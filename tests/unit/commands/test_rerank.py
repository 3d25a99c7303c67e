import json

import pytest

import phenosieve
from phenosieve.bundle.build.builder import build_bundle
from phenosieve.bundle.build.manifest import read_manifest
from phenosieve.bundle.starter import MANIFEST
from phenosieve.pipeline.changes import compare_results
from phenosieve.store import FolderStore


@pytest.fixture
def earlier(vcf, tmp_path):
    phenosieve.rank(vcf, hpo=["HP:0001250"], out=tmp_path / "earlier")
    return tmp_path / "earlier"


def test_new_terms_need_no_vcf_and_rank_as_a_fresh_run(run, earlier, terms, vcf, tmp_path):
    phenosieve.rank(vcf, hpo=terms, out=tmp_path / "fresh")
    vcf.unlink()
    outcome = run("rerank", earlier, "--hpo", terms, "--out", tmp_path / "new")
    for name in ("genes.tsv", "variants.tsv"):
        assert (tmp_path / "new" / name).read_text() == (tmp_path / "fresh" / name).read_text()
    changes = json.loads((tmp_path / "new" / "changes.json").read_text())
    assert changes["top_changed"] and "The top candidates changed" in outcome.stdout
    assert [term["id"] for term in changes["terms_removed"]] == ["HP:0001250"]
    risen = changes["genes"][0]
    assert (risen["gene"], risen["new_rank"], risen["reasons"]) == ("DHODH", 1, ["the phenotypes changed"])


def test_nothing_new_changes_nothing(earlier):
    _, changes = phenosieve.rerank(earlier)
    assert not changes.top_changed and changes.genes == []


def test_a_new_filter_never_reads_another_file_at_the_same_path(earlier, vcf):
    assert "quality" in phenosieve.rerank(earlier, min_qual=500)[0].counts.removed
    vcf.write_text(vcf.read_text().replace("manuel", "someone"))
    with pytest.raises(phenosieve.InputError, match="moved or changed"):
        phenosieve.rerank(earlier, min_qual=500)


def test_new_terms_keep_what_else_the_phenopacket_said(vcf, terms, tmp_path):
    features = [{"type": {"id": "HP:0001250"}}, {"type": {"id": "HP:0001083"}, "excluded": True}]
    packet = {"id": "p", "subject": {"id": "manuel", "sex": "MALE"}, "phenotypicFeatures": features}
    phenosieve.rank(vcf, phenopacket=packet, out=tmp_path / "earlier")
    patient = phenosieve.rerank(tmp_path / "earlier", hpo=terms)[0].patient
    assert (patient.sex, [term.id for term in patient.excluded]) == ("male", ["HP:0001083"])
    assert {term.id for term in patient.terms} == set(terms.split(","))


def test_a_new_bundle_says_which_clinvar_class_is_new(vcf, terms, starter37, tmp_path):
    phenosieve.rank(vcf, hpo=terms, out=tmp_path / "earlier")
    (tmp_path / "clinvar.vcf").write_text("16\t72050942\t1\tG\tA\t.\t.\tCLNSIG=Pathogenic\n")
    source = '[[source]]\nkind = "clinvar"\npath = "clinvar.vcf"\nrelease = "new"\nlicence = "CC0"\n'
    (tmp_path / "new.toml").write_text(f'name = "new"\ninclude = ["{MANIFEST}"]\n{source}')
    build_bundle(
        read_manifest(tmp_path / "new.toml", "GRCh37", {}), tmp_path / "bundle", starter37, ["clinvar"]
    )
    _, changes = phenosieve.rerank(tmp_path / "earlier", bundle=tmp_path / "bundle")
    assert changes.old_bundle != changes.new_bundle
    assert changes.genes[0].reasons == ["ClinVar class of 16:72050942 G>A: none, now pathogenic"]


def test_a_new_gene_disease_link_is_named(vcf, terms, tmp_path):
    for name in ("old", "new"):
        phenosieve.rank(vcf, hpo=terms, out=tmp_path / name)
    genes = tmp_path / "old" / "genes.tsv"
    genes.write_text(genes.read_text().replace("OMIM:263750", ""))
    changes = compare_results(FolderStore(tmp_path / "old"), FolderStore(tmp_path / "new"))
    assert [(change.gene, change.reasons) for change in changes.genes] == [
        ("DHODH", ["new gene-disease link: OMIM:263750"])
    ]
