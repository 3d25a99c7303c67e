import csv
import json
from dataclasses import replace

import pytest
from click.testing import CliRunner

from phenosieve.cli.main import cli
from tests.support.planted import FGFR2_MISSENSE, PFEIFFER_TERMS, phenopacket


def evaluate(*arguments):
    return CliRunner().invoke(cli, ["evaluate", "--assembly", "GRCh37", *map(str, arguments)])


def test_a_labs_own_cases_are_planted_and_reported(tmp_path, starter37, miller_vcf):
    (tmp_path / "solved").mkdir()
    packets = [
        phenopacket("found", "FGFR2", PFEIFFER_TERMS, [FGFR2_MISSENSE]),
        phenopacket("intergenic", "FGFR2", PFEIFFER_TERMS, [replace(FGFR2_MISSENSE, pos=123_000_000)]),
    ]
    for packet in packets:
        (tmp_path / "solved" / f"{packet['id']}.json").write_text(json.dumps(packet))
    run = evaluate(tmp_path / "solved", "--exome", miller_vcf, "--out", tmp_path / "out")
    assert run.exit_code == 0, run.output
    with (tmp_path / "out" / "ranks.tsv").open() as stream:
        ranks = {
            (r["case"], r["task"], r["method"]): r["rank"] for r in csv.DictReader(stream, delimiter="\t")
        }
    assert ranks["found", "exome", "default"] == "1"
    assert ranks["intergenic", "exome", "default"] != "1"
    assert int(ranks["found", "exome", "variants alone"]) > 1
    assert {method for _, task, method in ranks if task == "phenotype only"} == {
        "default",
        "Resnik",
        "Phrank",
    }
    assert "| exome | known | default | 2 | 1 | 50 " in (tmp_path / "out" / "summary.md").read_text()
    assert "PVP is left out" in run.output
    assert (tmp_path / "out" / "ranks.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("cases.jsonl", "not JSON\n", "does not hold phenopackets"),
        ("cases.jsonl", "[1, 2]\n", "does not hold phenopackets"),
        ("cases.jsonl", '{"id": "unsolved"}\n', "no phenopacket with both"),
        ("cases.tsv", "a\tb\n1\t2\n", "needs the columns"),
    ],
)
def test_bad_cases_are_refused(tmp_path, starter37, name, text, message):
    (tmp_path / name).write_text(text)
    run = evaluate(tmp_path / name, "--out", tmp_path / "out")
    assert (run.exit_code, message in run.output) == (2, True)
    assert not (tmp_path / "out").exists()
