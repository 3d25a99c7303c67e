import pytest
from click.testing import CliRunner

from infra.local_stack.emulator import eventually
from phenosieve.aws.jobs.records import JobRecords
from phenosieve.bundle.reader import Bundle
from phenosieve.cli.main import cli
from tests.support.cloud import small_vcf
from tests.support.deployed import PATIENT

OTHER_TERMS = ["HP:0001250", "HP:0001263"]


def command(*arguments):
    done = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def test_new_terms_rank_again_without_reading_the_vcf(cloud):
    case, first = cloud.submit()
    cloud.ended(first)
    read = cloud.arm("Split", "raise", call="GetObject", key="/file-0")
    again = cloud.client.rerank(first, {"hpo": OTHER_TERMS}).id
    cloud.assert_ranked_as_locally(again, case.model_copy(update={"hpo": OTHER_TERMS}))
    assert JobRecords(cloud.stack).get(again).chunks == 0 and not read.exists()
    assert [term.id for term in cloud.client.changes(again).terms_added] == OTHER_TERMS


def test_a_new_bundle_spares_running_jobs_announces_only_changes_and_rolls_back(
    cloud, starter37, later_bundle
):
    for record in JobRecords(cloud.stack).everyones():  # other tests' cases would only slow this one
        JobRecords(cloud.stack).remove(record.job.id)
    lines = small_vcf(PATIENT).splitlines(keepends=True)
    _, unaffected = cloud.submit(
        content=b"".join(line for line in lines if line.startswith((b"#", b"1\t", b"chr1\t")))
    )
    cloud.ended(unaffected)
    pause = cloud.arm("Split", "pause")
    case, affected = cloud.submit()
    eventually(pause.exists)
    command("bundle", "publish", later_bundle.root)
    try:
        pause.unlink()
        assert cloud.assert_ranked_as_locally(affected, case).bundle.version == starter37.info.version
        assert "again: 2; changed: 1" in command("bundle", "publish", later_bundle.root, "--reanalyse")
        assert "again: 0" in command("bundle", "publish", later_bundle.root, "--reanalyse")
    finally:
        assert starter37.info.version in command("bundle", "rollback")
    again = {job.parent: job for job in cloud.client.jobs() if job.source == "reanalysis"}
    assert {job.bundle_version for job in again.values()} == {later_bundle.info.version}
    eventually(lambda: all(JobRecords(cloud.stack).get(job.id).announced for job in again.values()))
    assert [sent["top_changed"] for sent in cloud.notifications.about(again[affected].id)] == [True]
    assert cloud.notifications.about(again[unaffected].id) == []
    [dhodh] = [gene for gene in cloud.client.changes(again[affected].id).genes if gene.gene == "DHODH"]
    assert dhodh.reasons
    assert (
        cloud.client.rank_by_phenotype(case.model_copy(update={"vcf": []})).bundle.version
        == starter37.info.version
    )


@pytest.fixture
def later_bundle(starter37, tmp_path):
    """The starter, once the two planted DHODH alleles have turned out to be common."""
    alleles = [(72050942, "A"), (72055110, "C")]
    (tmp_path / "common.vcf").write_text(
        "##fileformat=VCFv4.2\n"
        '##INFO=<ID=AF,Number=A,Type=Float,Description="">\n'
        "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
        + "".join(f"16\t{pos}\t.\tG\t{alt}\t.\tPASS\tAF=0.4\n" for pos, alt in alleles)
    )
    (tmp_path / "later.toml").write_text(
        'name = "later"\n'
        '[[source]]\nkind = "frequency"\npath = "common.vcf"\nrelease = "2"\nlicence = "CC0"\n'
    )
    base = ["--assembly", "GRCh37", "--base", starter37.root, "--only", "frequency"]
    command("bundle", "build", tmp_path / "later.toml", *base, "--out", tmp_path / "later")
    return Bundle.open(tmp_path / "later")
