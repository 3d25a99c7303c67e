"""What else users call; these rows have no yardstick."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from phenosieve.columns import distinct
from phenosieve.phenotype.diseases import diseases_of
from phenosieve.phenotype.ontology import ontology_of
from tests.benchmarks.inputs import BUILD, DATA, EXOME, PHENOSIEVE, TERMS
from tests.benchmarks.measure import in_turn, timed
from tests.benchmarks.table import Line


def commands(inputs):
    out, bundle = inputs.cache / "out", ("--bundle", inputs.bundle)
    again = ["--out", inputs.cache / "again", *bundle]
    for size, vcf in (("exome", EXOME), ("genome", inputs.genome())):
        for model in ("pvp", "ova"):
            yield _repeated(f"`--model {model}`, {size}", inputs.rank(vcf, "--model", model))
        timed(inputs.rank(vcf))
        yield _repeated(f"`why` a gene, {size}", [PHENOSIEVE, "why", out, "TTN"])
        yield _repeated(
            f"`rerank` with new terms, {size}", [PHENOSIEVE, "rerank", out, "--hpo", "HP:0001250", *again]
        )
    for model in ("pvp-human", "pvp-model", "ova-average", "ova-weighted"):
        yield _repeated(f"`--model {model}`, exome", inputs.rank(EXOME, "--model", model))
    yield _repeated("A report of 200 genes, exome", inputs.rank(EXOME, "--top", "200"))
    yield _repeated("`rank` by phenotype alone", [PHENOSIEVE, "rank", "--hpo", TERMS, *again])
    many = ",".join(_many_terms(inputs.opened))
    yield _repeated("The same with 100 terms", [PHENOSIEVE, "rank", "--hpo", many, *again])
    yield _repeated("`terms`", [PHENOSIEVE, "terms", "small jaw", *bundle])


def offline_commands(inputs):
    """Each runs once, in a home without caches."""
    with TemporaryDirectory() as folder:
        home, built = ["env", f"PHENOSIEVE_HOME={folder}"], Path(folder, "built")
        first = [*home, PHENOSIEVE, "bundle", "info", "--assembly", "GRCh38"]
        yield _line("The starter's first use, GRCh38", timed(first), 30)
        yield _line("`bundle build` of the development data", timed([*home, *BUILD, "--out", built]))
        yield _line("The same again, PhenomeNET cached", timed([*home, *BUILD, "--out", built]))
        yield _line("`train`, four forests", timed([*home, PHENOSIEVE, "train", "--bundle", built]))
        cases = DATA / "cases" / "phenopacket-store.jsonl.xz"
        evaluate = [
            PHENOSIEVE,
            "evaluate",
            cases,
            "--exome",
            EXOME,
            "--bundle",
            built,
            "--out",
            Path(folder, "out"),
        ]
        yield _line("`evaluate`, a case of each paper, with baselines", timed([*home, *evaluate]))


def _many_terms(bundle):
    ontology, used = ontology_of(bundle), distinct(diseases_of(bundle).terms.values)
    return [ontology.id_of(term) for term in np.random.default_rng(0).choice(used, 100, replace=False)]


def _repeated(work, command):
    return _line(work, *in_turn(command, most=3))


def _line(work, timing, most=None):
    return Line(work, f"CPU {timing.cpu:.2f} s", timing.wall, most, "s")
