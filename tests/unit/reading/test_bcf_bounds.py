"""BCF records are found by guessing where they start; no guess may add or lose one."""

import itertools
import struct

import pytest

from phenosieve.errors import InputError
from phenosieve.store import FolderStore
from phenosieve.vcf.file import open_vcf
from tests.support.vcfs import packed, record, vcf_text

META = [
    "##contig=<ID=1>",
    "##contig=<ID=2>",
    '##INFO=<ID=NOTE,Number=1,Type=String,Description="">',
    '##FORMAT=<ID=GT,Number=1,Type=String,Description="">',
]
ROOM = "x" * 200


def bcf(records, samples=1):
    return packed(vcf_text(records, [f"s{number}" for number in range(samples)], META), "raw-bcf")


def positions(folder, data, ranges=1):
    store = FolderStore(folder)
    store.write("in.bcf", data)
    file = open_vcf(store, "in.bcf")
    blocks = (block for start, stop in file.ranges(ranges) for block in file.blocks(store, start, stop))
    return [pos for block in blocks for pos in block.scan.pos.tolist()]


@pytest.fixture(autouse=True, params=[100, 1000, 1 << 21])
def block_bytes(request, monkeypatch):
    monkeypatch.setattr("phenosieve.vcf.bcf_bounds.BLOCK_BYTES", request.param)
    monkeypatch.setattr("phenosieve.vcf.packing._READ_BYTES", min(request.param, 1 << 18))


@pytest.mark.parametrize("samples", [1, 3, 256, 257])
@pytest.mark.parametrize("ranges", [1, 3])
def test_every_record_is_found_once(tmp_path, samples, ranges):
    many = ",".join("".join(bases) for bases in itertools.product("ACGT", repeat=4))
    sites = [(str(1 + pos % 2), pos, "A", many if pos % 7 < 2 else "C") for pos in range(1, 60)]
    data = bcf([record(site, " ".join(["0/1"] * samples)) for site in sites], samples)
    assert positions(tmp_path, data, ranges) == list(range(1, 60))


def test_bytes_that_look_like_records_inside_a_record_are_passed_over(tmp_path):
    decoy = struct.pack("<IIIiifHHI", 32, 0, 0, 999, 1, 0, 0, 2, 1).ljust(40, b"\1")
    data = bcf([record(("1", pos, "A", "C"), info=f"NOTE={ROOM}") for pos in range(1, 40)])
    assert positions(tmp_path, data.replace(ROOM.encode(), decoy * 5)) == list(range(1, 40))


@pytest.mark.parametrize("damaged", [0, 20, 38])
def test_a_record_with_a_wrong_number_of_samples_is_not_skipped(tmp_path, damaged):
    data = bcf([record(("1", pos, "A", "C")) for pos in range(1000, 1039)])
    at = data.index(struct.pack("<Iii", 0, 999 + damaged, 1)) + 20
    with pytest.raises(InputError, match="damaged"):
        positions(tmp_path, data[:at] + b"\2" + data[at + 1 :])


def test_records_of_many_alleles_share_a_block(tmp_path, monkeypatch):
    monkeypatch.setattr("phenosieve.vcf.bcf_bounds.BLOCK_BYTES", 1 << 21)
    many = ",".join("".join(bases) for bases in itertools.product("ACGT", repeat=4))
    store = FolderStore(tmp_path)
    store.write("in.bcf", bcf([record(("1", pos, "A", many)) for pos in range(1, 30)]))
    assert [len(block.scan) for block in open_vcf(store, "in.bcf").blocks(store)] == [29]
