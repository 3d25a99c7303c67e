"""Files as users save them, and those that must be refused."""

import bz2
import gzip
import lzma
import re
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

from phenosieve.case.request import CaseRequest
from phenosieve.errors import InputError
from phenosieve.pipeline.annotate import annotate
from phenosieve.pipeline.gather import gather
from phenosieve.pipeline.split import split
from phenosieve.store import FolderStore
from phenosieve.vcf import limits
from phenosieve.vcf.file import open_vcf
from phenosieve.vcf.packing import BGZF_END
from tests.support.vcfs import (
    FIRST,
    MILLER_TERMS,
    PACKINGS,
    SECOND,
    bgzf,
    packed,
    read,
    read37,
    record,
    vcf_text,
    workspace,
)

CLEAN = vcf_text([record(FIRST, "0/1:9,8", "GT:AD"), record(SECOND, "0/1:7,6", "GT:AD")])


@pytest.fixture(scope="module")
def exome(miller_vcf):
    lines = gzip.decompress(miller_vcf.read_bytes()).splitlines(keepends=True)
    return b"".join(lines[:3000])


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n"),
        "\ufeff" + CLEAN,
        CLEAN.rstrip("\n"),
        CLEAN.replace("\n", "\n\n") + "  \n",
        CLEAN.replace("\t", "  "),
        CLEAN.replace("\n", "\t\n"),
        CLEAN.replace("\n16", "\n# a comment\n16"),
        CLEAN.replace("##fileformat=VCFv4.2\n", ""),
        CLEAN.replace("#CHROM\tPOS", "#chrom\tpos"),
        CLEAN + vcf_text([]),
        CLEAN.replace("\n#CHROM", "\n##note=caf\xe9\n#CHROM").encode("latin-1"),
        gzip.compress(CLEAN[:90].encode()) + gzip.compress(CLEAN[90:].encode()) + bytes(9),
        bgzf(CLEAN[:90].encode()) + bgzf(CLEAN[90:].encode(), 7),
    ],
    ids=lambda _: "",
)
def test_an_untidy_file_reads_as_the_clean_one(saved):
    reading = read37(saved)
    assert reading.sites == [FIRST, SECOND]
    assert reading.call("alt_depth") == [8, 6]
    assert reading.gathered.counts.records_read == 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (gzip.compress(b""), "is empty"),
        (b"gene\tscore\nDHODH\t1\n", "not a VCF"),
        (b"#gene\tscore\nDHODH\t1\n", "not a VCF"),
        (bytes(range(256)) * 9, "not a VCF"),
        (bz2.compress(CLEAN.encode()), "bzip2"),
        (lzma.compress(CLEAN.encode()), "xz"),
        (gzip.compress(gzip.compress(CLEAN.encode())), "packed twice"),
        (CLEAN.encode("utf-16"), "UTF-16"),
        (CLEAN.replace("\n", "\r"), "carriage returns"),
        (CLEAN.replace("\t", ","), "columns must start"),
        (CLEAN[:30], "cut off"),
        (CLEAN.replace("\t72055110", "\t7205x110"), "'16 7205x110': its POS"),
        (CLEAN.replace("\t0/1:9,8", ""), "9 columns and the header has 10"),
        (CLEAN.replace("0/1:7,6", "0/x:7,6"), "'16 72055110': a sample's call"),
        (CLEAN.replace("9,8", "9\0\0,8"), "binary data"),
        (CLEAN + vcf_text([record()], ["other"]), "different samples"),
        (vcf_text([], ["twin", "twin"]), "more than one sample 'twin'"),
        (vcf_text([]).replace("\tFORMAT\tchild", ""), "no genotypes"),
        (vcf_text([record(calls="9", keys="DP")]), "no genotypes .* child"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value and "\r" not in value else "",
)
def test_a_bad_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read37(content)


def test_a_missing_file_is_named():
    with pytest.raises(InputError, match=r"nowhere\.vcf does not exist"):
        read37(Path("nowhere.vcf"))


@pytest.mark.parametrize("chunks", [1, 3])
@pytest.mark.parametrize("packing", PACKINGS)
def test_a_file_cut_short_is_refused(exome, packing, chunks):
    data = packed(exome, packing)
    with pytest.raises(InputError, match="cut off"):
        read(data[: len(data) * 2 // 3], chunks=chunks)


@pytest.mark.parametrize("chunks", [2, 5, 9])
def test_bcf_cut_within_its_last_range_is_refused(chunks):
    meta = ["##contig=<ID=16>", '##FORMAT=<ID=GT,Number=1,Type=String,Description="">']
    with pytest.raises(InputError, match="cut off"):
        read37(packed(vcf_text([record()] * 12, meta=meta), "raw-bcf")[:-3], chunks=chunks)


def test_bgzf_cut_between_blocks_is_refused(exome):
    with pytest.raises(InputError, match="end marker"):
        read(bgzf(exome).removesuffix(BGZF_END))


@pytest.mark.parametrize("lost", range(3, 24))
def test_text_cut_within_its_last_call_is_refused(lost):
    with pytest.raises(InputError, match="cut off"):
        read37(vcf_text([record(calls="0/1:9,8:17:90,0,8", keys="GT:AD:DP:PL")])[:-lost])


@pytest.mark.parametrize("packing", ["gzip", "bgzf", "bcf"])
def test_a_damaged_byte_is_noticed(exome, packing):
    data = bytearray(packed(exome, packing))
    data[len(data) // 2] ^= 0x55
    with pytest.raises(InputError, match=r"damaged|malformed"):
        read(bytes(data), chunks=2)


@pytest.mark.parametrize("stated", [0, 10, 2**32 - 1])
def test_a_block_that_misstates_its_size_is_noticed(exome, stated):
    head, tail = (
        bgzf(part).removesuffix(BGZF_END) for part in (exome, b"".join(exome.splitlines(True)[-5:]))
    )
    with pytest.raises(InputError, match="damaged"):
        read(head + tail[:-4] + stated.to_bytes(4, "little") + BGZF_END)


@pytest.mark.parametrize("chunks", [2, 5])
def test_no_chunk_passes_over_a_block_with_a_damaged_header(exome, chunks, tmp_path):
    store, data = FolderStore(tmp_path), bgzf(exome)
    store.write("in.vcf.gz", data)
    file = open_vcf(store, "in.vcf.gz")
    for block in list(re.finditer(re.escape(BGZF_END[:16]), data))[1:-1]:
        store.write("in.vcf.gz", data[: block.start()] + b"\0" + data[block.start() + 1 :])
        with pytest.raises(InputError, match="damaged"):
            [list(file.blocks(store, start, stop)) for start, stop in file.ranges(chunks)]


@pytest.mark.parametrize(
    ("start", "filler", "count", "cause"),
    [
        (CLEAN, b"A", limits.MAX_LINE_BYTES + 9, "line of over"),
        ("##fileformat=VCFv4.2\n##", b"A", limits.MAX_HEADER_BYTES + 9, "header of over"),
    ],
    ids=["line", "header"],
)
def test_input_past_a_limit_is_refused(start, filler, count, cause):
    with pytest.raises(InputError, match=cause):
        read37(bgzf(start.encode() + filler * count))


def test_a_file_that_unpacks_beyond_reason_is_refused(monkeypatch):
    monkeypatch.setattr("phenosieve.vcf.packing.INFLATION_ALLOWANCE", 1 << 20)
    with pytest.raises(InputError, match="times its size"):
        read37(gzip.compress(CLEAN.encode() + b"\n" * (4 << 20)))


def test_a_record_past_a_limit_is_refused():
    with pytest.raises(InputError, match="over 2,000 ALTs"):
        read37([record((*FIRST[:3], ",".join("A" * 2001)))])
    with pytest.raises(InputError, match="a call of over"):
        read37([record(calls="0/1:" + "1," * limits.MAX_CALL_BYTES, keys="GT:AD")])


def test_too_many_samples_are_refused():
    with pytest.raises(InputError, match="the limit is 200,000"):
        read37(vcf_text([], [f"s{number}" for number in range(limits.MAX_SAMPLES + 1)]))


def test_nothing_left_is_a_valid_result_with_its_counts():
    assert read37([], chunks=3).gathered.counts.records_read == 0
    reading = read37([record(("1", 5000, "A", "C"))], chunks=3)
    assert (reading.sites, reading.removed) == ([], {"outside_regions": 1})


def test_candidates_that_would_outgrow_a_functions_memory_are_refused(miller_vcf, tmp_path):
    space = workspace(tmp_path)
    plan = split(space, CaseRequest(vcf=[str(miller_vcf)], hpo=MILLER_TERMS))
    annotate(space, plan, 0)
    assert len(gather(replace(space, memory_bytes=64 << 20), plan).candidates)
    for stage in (gather, partial(annotate, chunk=0)):
        with pytest.raises(InputError, match="fit in 1 MB"):
            stage(replace(space, memory_bytes=1 << 20), plan)
