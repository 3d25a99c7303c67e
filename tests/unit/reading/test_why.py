import json

import pytest
from click.testing import CliRunner

from phenosieve.case.request import CaseRequest
from phenosieve.cli.main import cli
from phenosieve.pipeline.local import run_case
from phenosieve.workers import using_cores
from tests.support.vcfs import FIRST, MILLER_TERMS, SECOND, record, vcf_text

GNOMAD = '##INFO=<ID=gnomAD_AF,Number=A,Type=Float,Description="">'
RECORDS = [
    record(FIRST, "0/1:9,8", "GT:AD"),
    record((*FIRST[:2], "GT", "AT"), "0/1:2,2", "GT:AD"),
    record(SECOND, info="gnomAD_AF=0.3"),
    record(("16", 72053000, "A", "C")),
    record(("15", 72645446, "C", "A"), "0/0"),
    record(("15", 72647903, "G", "A"), "0/1:30,0", "GT:AD"),
    record(("10", 123256215, "T", "G"), info="gnomAD_AF=0.01"),
    record(("2", 40000, "N", "<INV>"), "0/0", info="END=90000"),
]


def ranked(folder, **options):
    (folder / "in.vcf").write_text(vcf_text(RECORDS, meta=[GNOMAD]))
    fields = {
        "vcf": [str(folder / "in.vcf")],
        "hpo": MILLER_TERMS,
        "assembly": "GRCh37",
        "inheritance": "dominant",
    }
    run_case(CaseRequest(**fields | options), folder / "out", threads=1)
    return folder / "out"


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    return ranked(tmp_path_factory.mktemp("why"))


def ask(folder, query, *options):
    return CliRunner().invoke(cli, ["why", str(folder), query, *options], catch_exceptions=False)


def reasons(folder, query):
    return [
        (fate["pos"], fate["reason"]) for fate in json.loads(ask(folder, query, "--json").output)["fates"]
    ]


def test_a_gene_lists_each_of_its_alleles(result):
    assert ask(result, "dhodh").output.startswith("DHODH is at rank 1 of 1")
    assert reasons(result, "DHODH") == [
        (FIRST[1], None),
        (FIRST[1], "duplicate"),
        (SECOND[1], "frequency"),
        (72053000, "outside_regions"),
    ]
    assert reasons(result, "HEXA") == [(72647903, "quality"), (72645446, "not_in_proband")]
    assert reasons(result, "FGFR2") == [(123256215, "inheritance")]
    assert ask(result, "BRCA2").output == "BRCA2 is not ranked: the VCF has no variant in it.\n"


@pytest.mark.parametrize("query", ["DHODH", "HEXA", "2:50000"])
def test_the_answer_is_the_same_when_cores_share_the_reading(result, query, monkeypatch):
    whole = ask(result, query).output
    monkeypatch.setattr("phenosieve.pipeline.retrace.chunk_count", lambda *_: 5)
    with using_cores(5):
        assert ask(result, query).output == whole


@pytest.mark.parametrize(
    "query", ["16:72055110", "chr16:72,055,110", "16-72055110-G-C", "16:72055110G>C", "16:72055000-72056000"]
)
def test_a_position_as_people_type_it(result, query):
    assert "missense_variant in DHODH; frequency 0.3, above the ceiling of 0.02" in ask(result, query).output


def test_a_position_within_a_structural_variant_or_none(result):
    assert [pos for pos, _ in reasons(result, "2:50000")] == [40000]
    assert ask(result, "2:90001").output == "2:90001: the VCF has no variant there.\n"


@pytest.mark.parametrize(
    ("query", "hint"),
    [("DHODX", "Did you mean DHODH"), ("GL1:5", "unknown_contig"), ("1:9-5", "not a position")],
)
def test_a_bad_query_exits_2(result, query, hint):
    answer = ask(result, query)
    assert (answer.exit_code, hint in answer.output) == (2, True)


def test_another_file_at_the_same_path_is_never_read(tmp_path):
    result = ranked(tmp_path)
    (tmp_path / "in.vcf").write_text(vcf_text(RECORDS, meta=[GNOMAD]).replace("72053000", "72053001"))
    assert "in.vcf has been moved or changed" in ask(result, "DHODH").output
    assert reasons(result, "DHODH") == [(FIRST[1], None), (SECOND[1], "frequency")]
    assert reasons(result, "FGFR2") == [(123256215, "inheritance")]


def test_a_panel_and_a_case_without_a_vcf(tmp_path):
    assert "not in the gene panel" in ask(ranked(tmp_path, genes=["HEXA"]), "DHODH").output
    result = ranked(tmp_path, vcf=[])
    assert "SF3B4 is at rank" in ask(result, "SF3B4").output
    assert "none of its diseases has dominant inheritance" in ask(result, "DHODH").output
    assert "no VCF" in ask(result, "1:5").output
