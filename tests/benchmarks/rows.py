"""The benchmarks. Each yields lines of the table."""

import sys
import time
from collections import deque

from phenosieve.example import EXAMPLE_VCF
from phenosieve.store import FolderStore
from phenosieve.vcf.file import open_vcf
from phenosieve.vcf.packing import pieces
from tests.benchmarks.commands import commands, offline_commands
from tests.benchmarks.inputs import DATA, EXOME, LIBRARIES, PHENOSIEVE, TERMS, TRIO
from tests.benchmarks.measure import in_turn, peak_megabytes, timed
from tests.benchmarks.stack import cold_starts, routes
from tests.benchmarks.table import Line, ratio

IMPORTS = [sys.executable, "-c", LIBRARIES]
TABLE_ROWS_A_RECORD = 10
RECORDS_A_CASE = 25_000  # a batch of 200 goes with a whole genome
FLAT = 1.5  # memory may grow this much for ten times the input


def _against_view(inputs, work, vcf, most, *options, bundle=None):
    view = ["bcftools", "view", "-Ou", "--threads", "2", vcf]
    return ratio(work, *in_turn(inputs.rank(vcf, *options, bundle=bundle), view), most)


def _memory(work, command, most):
    return Line(f"{work}: memory", "all processes together", peak_megabytes(command) / 1000, most, "GB")


def genome(inputs):
    vcf = inputs.genome()
    yield _against_view(inputs, "Genome, BGZF", vcf, 0.5)
    yield _memory("Genome", inputs.rank(vcf), 1)
    store, start = FolderStore(vcf.parent), time.process_time()
    deque(pieces(store, vcf.name, "bgzf", 0, open_vcf(store, vcf.name).size), maxlen=0)
    yield Line("Genome: inflating alone", "one core", time.process_time() - start, None, "s")


def deepvariant(inputs):
    yield _against_view(
        inputs, "Genome, DeepVariant's fields", inputs.genome("deepvariant", caller="deepvariant"), 0.5
    )


def novel(inputs):
    work = "Genome of evenly spread novel variants (30 times the candidates)"
    yield _against_view(inputs, work, inputs.genome("even", even=True), None)


def trio(inputs):
    yield _against_view(inputs, "Trio", inputs.genome("trio", samples=TRIO), 0.5, "--ped", inputs.trio_ped())


def gvcf(inputs):
    yield _against_view(inputs, "gVCF", inputs.genome("g", gvcf=True), 0.5)


def gzip(inputs):
    yield _against_view(inputs, "Plain gzip", inputs.genome("gzip"), 1)


def bcf(inputs):
    yield _against_view(inputs, "BCF", inputs.bcf(), 1)


def tables(inputs):
    rows = TABLE_ROWS_A_RECORD * inputs.records
    path, build = inputs.table_bundle(rows)
    query = ["bcftools", "query", "-f", r"%CHROM\t%POS\t%REF\t%ALT\t%AF\n", inputs.frequencies(rows)]
    built, smaller = timed(build), timed(inputs.table_bundle(rows // 10)[1])
    yield ratio(f"Building a table of {rows:,} frequencies, to `bcftools query`", built, timed(query), 1)
    yield ratio("Ten times the table rows: building", built, smaller, 11)
    size = sum(file.stat().st_size for file in (path / "alleles" / "frequency").rglob("*") if file.is_file())
    yield Line("A frequency row on disk", f"{size / 1e6:.0f} MB", size / rows, 8, "bytes")


def regions_all(inputs):
    rows, options = TABLE_ROWS_A_RECORD * inputs.records, ("--regions", "all")
    work, bundle = f"`--regions all`, {rows:,} frequencies", inputs.with_table(rows)
    yield _against_view(inputs, work, inputs.genome(), 2, *options, bundle=bundle)
    yield _memory("`--regions all`", inputs.rank(inputs.genome(), *options, bundle=bundle), 2)


def unfiltered(inputs):
    work, options = "`--regions all` without genome-wide frequencies", ("--regions", "all")
    yield _against_view(inputs, work, inputs.genome(), None, *options)
    yield _memory("The same", inputs.rank(inputs.genome(), *options), None)


def exome(inputs):
    starter = [PHENOSIEVE, "rank", EXAMPLE_VCF, "--hpo", TERMS, "--out", inputs.cache / "out"]
    timed(starter)  # compiles the starter if need be
    miller, hg002, imports = in_turn(starter, inputs.rank(EXOME), IMPORTS)
    yield ratio("Exome (Miller, default bundle), cold, to the imports", miller, imports, 3)
    yield ratio("Exome (HG002), cold, to the imports", hg002, imports, 3)


def real_files(inputs):
    """With the default bundle of each file's assembly."""
    exomes = [vcf for vcf in sorted(DATA.glob("exomes/*.vcf.gz")) if "miller" not in vcf.name]
    for vcf in (*exomes, DATA / "genomes" / "Corpas.GRCh37.chr20.gatk.vcf.gz"):
        rank = [PHENOSIEVE, "rank", vcf, "--hpo", TERMS, "--out", inputs.cache / "out"]
        timed(rank)  # compiles the starter if need be
        work = f"`{vcf.name.removesuffix('.vcf.gz')}`, cold, to the imports"
        yield ratio(work, *in_turn(rank, IMPORTS), 3 if vcf in exomes else None)


def consequences(inputs):
    from tests.oracles import csq_speed

    count = inputs.records // 5
    yield ratio(
        f"Consequences of {count:,} variants, to `bcftools csq -l`",
        *in_turn(*csq_speed.commands(inputs.bundle, inputs.cache, count)),
        0.5,
    )


def resnik(inputs):
    from phenosieve.training.pvp.peer import compare_with_hpo3

    found = compare_with_hpo3(inputs.opened)
    measured = f"CPU {1000 * found.our_seconds:.1f} ms against {1000 * found.hpo3_seconds:.0f} ms"
    yield Line(f"Resnik BMA, ten terms, {found.genes:,} genes, to hpo3", measured, 1 / found.speedup, 1 / 50)


def batch(inputs):
    cases = max(inputs.records // RECORDS_A_CASE, 10)
    whole, (single,) = timed(inputs.batch(cases)), in_turn(inputs.rank(EXOME))
    each = type(whole)(whole.wall / cases, whole.cpu / cases)
    yield ratio(f"Batch of {cases} exomes: a case, to a cold run", each, single, 0.33)
    yield ratio("Ten times the cases", whole, timed(inputs.batch(cases // 10)), 11)


def scaling(inputs):
    tenth, rows = inputs.records // 10, TABLE_ROWS_A_RECORD * inputs.records
    few, many = ([f"s{number}" for number in range(count)] for count in (10, 100))
    pairs = {
        "records": [inputs.rank(inputs.genome(records=count)) for count in (inputs.records, tenth)],
        "samples": [
            inputs.rank(inputs.genome(f"{len(names)}-samples", tenth // 5, samples=names), "--proband", "s0")
            for names in (many, few)
        ],
        "table rows": [
            inputs.rank(inputs.genome(), bundle=inputs.with_table(count)) for count in (rows, rows // 10)
        ],
    }
    for name, (large, small) in pairs.items():
        yield ratio(f"Ten times the {name}", timed(large), timed(small), 11)
        if name != "samples":
            more, less = peak_megabytes(large), peak_megabytes(small)
            yield Line(
                f"Ten times the {name}: memory", f"{more:.0f} MB against {less:.0f} MB", more / less, FLAT
            )


ROWS = {
    row.__name__: row
    for row in (
        genome,
        deepvariant,
        novel,
        trio,
        gvcf,
        gzip,
        bcf,
        tables,
        regions_all,
        unfiltered,
        exome,
        real_files,
        consequences,
        resnik,
        batch,
        scaling,
        cold_starts,
        routes,
        commands,
        offline_commands,
    )
}
