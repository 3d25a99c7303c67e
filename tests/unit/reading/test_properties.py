"""The scan loses nothing, and no way of storing or cutting a file changes what is found."""

import gzip
import tempfile
from functools import cache
from pathlib import Path
from unittest.mock import patch

import cyvcf2
import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from phenosieve.bundle.locate import find_bundle
from phenosieve.case.request import CaseRequest
from phenosieve.example import EXAMPLE_VCF
from phenosieve.genome import CONTIGS, contig_index
from phenosieve.npy import flatten
from phenosieve.pipeline import glance
from phenosieve.pipeline.annotate import annotate_together
from phenosieve.pipeline.gather import gather
from phenosieve.pipeline.local import run_case
from phenosieve.pipeline.sieve import Sieve
from phenosieve.pipeline.split import split
from phenosieve.pipeline.territory import Territory
from phenosieve.store import FolderStore
from phenosieve.variants.lookup import pathogenic_alleles
from phenosieve.variants.regions import coding_regions
from phenosieve.vcf.assembly import _landmarks
from phenosieve.vcf.file import open_vcf
from phenosieve.vcf.lines import Table
from tests.support.vcfs import (
    FIRST,
    MILLER_TERMS,
    PACKINGS,
    SECOND,
    packed,
    read37,
    read38,
    record,
    vcf_text,
    workspace,
)

seeded = settings(
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.generate],
)
SAMPLES = ["father", "child"]
BASES = st.text("ACGT", min_size=1, max_size=3) | st.sampled_from(["A" * 20, "CA" * 70, "G" * 1500])
ALTS = st.sampled_from("ACGT") | BASES | st.sampled_from(["*", "<DEL>", "<DUP>", "N[2:500["])


def meta(prefix=""):
    return [
        *(f"##contig=<ID={prefix}{name}>" for name in (*CONTIGS[::-1], "Un_1")),
        "##contig=<ID=filler>",
        f"##contig=<ID={prefix}22,length=50818468>",
        '##INFO=<ID=END,Number=1,Type=Integer,Description="">',
        '##FORMAT=<ID=GT,Number=1,Type=String,Description="">',
        '##FORMAT=<ID=GQ,Number=1,Type=Integer,Description="">',
    ]


@cache
def places():
    """Edges of regions, known pathogenic alleles and common SNVs: where the scan could go wrong."""
    bundle = find_bundle(None, "GRCh38")
    contig, first, last = (column[::9001].tolist() for column in coding_regions(bundle))
    known = pathogenic_alleles(bundle).alleles[::1501]
    common = _landmarks()["GRCh38"][::999].tolist()
    edges = [(CONTIGS[c], p) for c, *ends in zip(contig, first, last, strict=True) for p in ends]
    exact = [
        (CONTIGS[c], int(p), r, a)
        for c, p, r, a in zip(known.contig, known.pos, known.ref, known.alt, strict=True)
    ]
    exact += [
        (CONTIGS[key >> 48], key >> 8 & 0xFFFFFFFF, "AC"[key & 255 == 65], chr(key & 255)) for key in common
    ]
    return [*edges, ("Un_1", 3000)], exact


@st.composite
def records(draw):
    edges, exact = places()
    if draw(st.booleans()):
        chrom, pos, ref, alt = draw(st.sampled_from(exact))
        alts = [alt]
    else:
        chrom, pos = draw(st.sampled_from(edges))
        pos = max(pos + draw(st.integers(-3, 3) | st.integers(-2000, 200)), 1)
        ref, alts = draw(st.sampled_from("ACGT") | BASES), draw(st.lists(ALTS, max_size=5))
    info = f"END={pos + 2500}" if "<" in "".join(alts) else "."
    alts += draw(st.sampled_from([[], [], ["<NON_REF>"], ["<*>"]]))
    allele = st.sampled_from([*map(str, range(len(alts) + 1)), "."][::-1])
    calls = " ".join(f"{draw(allele)}/{min(len(alts), 1)}:{draw(st.integers(1, 99))}" for _ in SAMPLES)
    return record((chrom, pos, ref, ",".join(alts) or "."), calls, "GT:GQ", info)


def assert_same(one, other):
    left, right = (flatten(gathered) for gathered in (one, other))
    for name in (
        name for name in left if not name.startswith(("candidates.sites.chrom", "candidates.sites.line"))
    ):
        np.testing.assert_array_equal(left[name], right[name], name)


@settings(seeded, max_examples=40)
@given(st.lists(records(), min_size=8, max_size=30), st.sampled_from(PACKINGS), st.booleans())
def test_the_scan_drops_nothing_that_a_plain_reading_keeps(starter38, lines, packing, blind):
    data = packed(vcf_text(lines, SAMPLES, meta()), packing)
    reading = read38(data, proband="child", blind_clinvar=blind)
    with tempfile.NamedTemporaryFile() as file:
        file.write(data)
        file.flush()
        plain = [v for v in cyvcf2.VCF(file.name, samples=["child"]) if contig_index(v.CHROM) is not None]
        sieve = Sieve(starter38, reading.plan.case, reading.plan.vcfs[0], 0, None)
        kept = sieve.sift([str(variant).rstrip("\n").encode() for variant in plain]).candidates

    def identities(found):
        alleles = found.alleles
        return set(
            zip(alleles.contig, alleles.pos, alleles.end, alleles.kind, found.effects.gene, strict=True)
        )

    assert identities(reading.candidates) == identities(kept)
    assert reading.gathered.counts.alleles_read == sum(line.split("\t")[4].count(",") + 1 for line in lines)


@settings(seeded, max_examples=25)
@given(
    st.lists(records(), min_size=5, max_size=25).flatmap(
        lambda lines: st.tuples(st.just(lines), st.permutations(lines))
    ),
    st.sampled_from(PACKINGS),
    st.sampled_from([1, 2, 7]),
    st.sampled_from(["", "chr"]),
    st.integers(20, 400),
)
def test_chunks_order_packing_and_contig_style_change_nothing(orders, packing, chunks, prefix, block_bytes):
    lines, shuffled = orders
    expected = read38(vcf_text(lines, SAMPLES, meta()), proband="child")
    text = vcf_text([prefix + line for line in shuffled], SAMPLES, meta(prefix))
    assert_same(
        expected.gathered, read38(packed(text, packing, block_bytes), proband="child", chunks=chunks).gathered
    )


@settings(seeded, max_examples=25)
@given(st.lists(records(), min_size=8, max_size=30), st.sampled_from(PACKINGS), st.sampled_from([0, 10**6]))
def test_joining_the_few_records_near_genes_changes_nothing(lines, packing, block_bytes):
    data, found = packed(vcf_text(lines, SAMPLES, meta()), packing), []
    for few in (-1, 1):  # never, and always
        with patch.multiple(glance, _FEW=few, BLOCK_BYTES=block_bytes):
            found.append(read38(data, proband="child", chunks=2).gathered)
    assert_same(*found)
    assert found[1].counts.records_read == len(lines)


@settings(seeded, max_examples=60)
@given(st.lists(records(), max_size=12), st.sampled_from(PACKINGS), st.integers(1, 60), st.integers(5, 300))
def test_each_record_is_in_exactly_one_byte_range(lines, packing, count, block_bytes):
    with tempfile.TemporaryDirectory() as folder:
        store = FolderStore(Path(folder))
        store.write("in", packed(vcf_text(lines, SAMPLES, meta()), packing, block_bytes))
        file = open_vcf(store, "in")
        blocks = (block for start, stop in file.ranges(count) for block in file.blocks(store, start, stop))
        read = [line for block in blocks for line in block.lines(np.arange(len(block.scan)), [0, 1])]
        assert list(map(bytes.decode, read)) == lines


@settings(seeded, max_examples=100)
@given(st.lists(st.text("0123456789", max_size=11) | st.text("019/:a-", max_size=10), min_size=1, max_size=9))
def test_whole_numbers_are_parsed_as_python_does(fields):
    table = Table.of("".join(f"{field}\n" for field in fields).encode(), 1)
    assert table.integers(0).tolist() == [int(field) if field.isdigit() else -1 for field in fields]


SPANS = st.lists(st.tuples(st.integers(0, 2), st.integers(1, 60), st.integers(0, 25)), min_size=1, max_size=8)


@settings(seeded, max_examples=100)
@given(SPANS, SPANS, SPANS)
def test_a_territory_is_touched_by_what_overlaps_any_of_its_stretches(one, other, asked):
    def columns(spans):
        contig, first, length = np.array(spans).T
        return contig, first, first + length

    found = (Territory.of(*columns(one)) | Territory.of(*columns(other))).touches(*columns(asked))
    expected = [any(c == d and p <= q + m and q <= p + n for d, q, m in one + other) for c, p, n in asked]
    assert found.tolist() == expected


def test_an_exome_ranks_alike_in_1_7_and_40_chunks_and_any_packing(tmp_path):
    text, outputs = gzip.decompress(EXAMPLE_VCF.read_bytes()), set()
    for packing, chunks in (("bgzf", 1), ("bgzf", 7), ("bgzf", 40), ("plain", 7), ("gzip", 3), ("bcf", 7)):
        (tmp_path / "in.vcf").write_bytes(packed(text, packing))
        request = CaseRequest(vcf=[str(tmp_path / "in.vcf")], hpo=MILLER_TERMS)
        result = run_case(request, tmp_path / "out", threads=1, chunks=chunks)
        tables = ((tmp_path / "out" / name).read_text() for name in ("genes.tsv", "variants.tsv"))
        outputs.add((*tables, result.counts.model_dump_json(), *result.warnings))
    assert len(outputs) == 1
    assert result.genes[0].gene == "DHODH"


@pytest.mark.parametrize("packing", ["bgzf", "bcf"])
def test_families_read_together_get_what_each_gets_alone(tmp_path, packing):
    lines = [record(FIRST, "0/1 0/0 1/1"), record(SECOND, "0/0 0/1 1/1")]
    data = packed(
        vcf_text(lines, ["a", "b", "c"], [line for line in meta() if "length" not in line]), packing
    )
    cases = []
    for name in "cab":
        space = workspace(tmp_path / name)
        space.inputs.write("joint", data)
        cases.append(
            (
                space,
                split(space, CaseRequest(vcf=["joint"], hpo=MILLER_TERMS, proband=name, assembly="GRCh37")),
            )
        )
    annotate_together(cases, 0)
    for name, case in zip("cab", cases, strict=True):
        assert_same(gather(*case), read37(data, proband=name).gathered)
    assert [len(gather(*case).candidates) for case in cases] == [2, 1, 1]
