import csv
import gzip
import shutil
import subprocess

import cyvcf2
import pytest

from phenosieve.case.request import CaseRequest
from phenosieve.pipeline.local import run_case
from tests.support.vcfs import FIRST, MILLER_TERMS, SECOND, record, vcf_text


def ranked(folder, *vcfs, **options):
    run_case(CaseRequest(vcf=list(map(str, vcfs)), hpo=MILLER_TERMS, **options), folder, threads=1)
    return folder / "ranked.vcf.gz"


def assert_valid(path):
    """bcftools converts to BCF only what the header declares, and warns of the rest."""
    if not shutil.which("bcftools"):
        pytest.skip("needs bcftools")
    run = subprocess.run(["bcftools", "view", "-Ou", path], capture_output=True, check=False)
    assert (run.returncode, run.stderr) == (0, b"")


def test_every_candidate_is_found_through_the_index(tmp_path, miller_vcf):
    path = ranked(tmp_path, miller_vcf)
    reader = cyvcf2.VCF(str(path))
    with (tmp_path / "variants.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))[::20]
    assert len(rows) > 40
    for row in rows:
        found = reader(f"{row['chrom']}:{row['pos']}-{row['pos']}")
        assert row["gene"] in ",".join(variant.INFO["PHENOSIEVE_GENE"] for variant in found).split(",")
    assert_valid(path)


def test_files_written_in_many_slabs_hold_the_same(tmp_path, miller_vcf, monkeypatch):
    whole = ranked(tmp_path / "whole", miller_vcf)
    monkeypatch.setattr("phenosieve.columns._SLAB_ROWS", 37)
    parts = ranked(tmp_path / "parts", miller_vcf)
    assert gzip.decompress(parts.read_bytes()) == gzip.decompress(whole.read_bytes())
    assert len({path.with_name("variants.tsv").read_text() for path in (whole, parts)}) == 1
    records, reader = list(cyvcf2.VCF(str(whole))), cyvcf2.VCF(str(parts))
    assert len(records) > 370
    assert all(str(one) in map(str, reader(f"{one.CHROM}:{one.POS}-{one.POS}")) for one in records)


def test_two_careless_files_give_one_valid_one_that_can_be_ranked_again(tmp_path):
    meta = [
        '##INFO=<ID=NOTE,Number=1,Type=String,Description="a "quoted\\" >, word',
        "##command=/home/someone",
    ]
    small = [
        record((*FIRST[:3], "A,C"), "1/2:25.5", "GT:GQ", "NOTE=x;NEW=1;FLAG", filters="odd"),
        record(SECOND),
    ]
    (tmp_path / "a.vcf").write_text(vcf_text(small, ['<b>"kid", 1'], meta))
    deletion = record(("chr16", 72000000, "N", "<DEL>"), info="END=72060000")
    (tmp_path / "b.vcf").write_text(vcf_text([deletion], ['<b>"kid", 1']))
    path = ranked(tmp_path / "out", tmp_path / "a.vcf", tmp_path / "b.vcf", assembly="GRCh37", id="x\n##evil")
    for _ in range(2):
        reader = cyvcf2.VCF(str(path))
        assert reader.samples == ['<b>"kid", 1']
        assert "evil" not in reader.raw_header
        assert "someone" not in reader.raw_header
        records = list(reader(f"16:{FIRST[1]}-{FIRST[1]}"))
        assert [variant.POS for variant in records] == [72000000, FIRST[1]]
        assert records[1].INFO["PHENOSIEVE_ALT"] == (1, 2)
        assert str(records[1]).count("PHENOSIEVE_RANK") == 1
        assert_valid(path)
        path = ranked(tmp_path / "again", shutil.copy(path, tmp_path / "c.vcf.gz"), assembly="GRCh37")


def test_no_candidates_give_a_valid_empty_file(tmp_path):
    (tmp_path / "in.vcf").write_text(vcf_text([]))
    path = ranked(tmp_path / "out", tmp_path / "in.vcf", assembly="GRCh37")
    assert list(cyvcf2.VCF(str(path))) == []
    assert_valid(path)
