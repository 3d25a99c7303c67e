"""Runs PhEval itself: `make test-pheval`."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import polars as pl

from tests.support.planted import MILLER_ALLELES, MILLER_TERMS, phenopacket

CONFIG = """
tool: phenosieve
tool_version: 0.1.0
variant_analysis: true
gene_analysis: true
disease_analysis: true
tool_specific_configuration_options:
  blind_clinvar: true
"""


def test_pheval_finds_the_gene_its_pair_and_its_disease(tmp_path, miller_vcf):
    corpus, out = tmp_path / "corpus", tmp_path / "out"
    for folder in (corpus / "phenopackets", corpus / "vcf", out):
        folder.mkdir(parents=True)
    (tmp_path / "config.yaml").write_text(CONFIG)
    shutil.copy(miller_vcf, corpus / "vcf" / "miller.vcf.gz")
    for name, vcf in {"exome": "miller.vcf.gz", "terms": None, "broken": "missing.vcf.gz"}.items():
        packet = phenopacket(name, "DHODH", MILLER_TERMS, MILLER_ALLELES, "OMIM:263750")
        packet["files"] = [{"uri": f"file:///elsewhere/{vcf}"}] if vcf else []
        (corpus / "phenopackets" / f"{name}.json").write_text(json.dumps(packet))
    options = {
        "--input-dir": tmp_path,
        "--testdata-dir": corpus,
        "--output-dir": out,
        "--runner": "phenosieverunner",
    }
    command = [Path(sys.executable).with_name("pheval"), "run", *(f"{k}={v}" for k, v in options.items())]
    subprocess.run(command, check=True, cwd=tmp_path)

    def true_ranks(name, kind):
        found = pl.read_parquet(out / f"pheval_{kind}_results" / f"{name}-{kind}_result.parquet")
        return found.filter("true_positive")["rank"].to_list()

    assert true_ranks("exome", "gene") == true_ranks("exome", "disease") == [1]
    assert true_ranks("exome", "variant") == [1, 1]
    assert 1 <= true_ranks("terms", "gene")[0] <= 10
    assert true_ranks("broken", "gene") == [0]
