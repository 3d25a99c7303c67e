"""The development data: callers' output, and the specification's conformance files."""

import gzip
import tarfile
from contextlib import suppress

import numpy as np
import pytest

from phenosieve.errors import InputError
from phenosieve.store import FolderStore
from phenosieve.vcf.calls import read_calls
from phenosieve.vcf.file import open_vcf
from phenosieve.vcf.records import split_alleles
from tests.support.vcfs import read, read37, read38


def first_sample(path):
    return next(iter(open_vcf(FolderStore(path.parent), path.name).samples), None)


def record_count(data):
    return sum(bool(line) and not line.startswith(b"#") for line in data.splitlines())


@pytest.fixture(scope="module")
def conformance(shared_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("conformance")
    with tarfile.open(shared_data / "formats" / "hts-specs-vcf.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.mark.parametrize("folder", ["callers", "families", "genomes", "exomes"])
def test_every_real_file_is_read_whole_on_its_own_assembly(shared_data, folder):
    for path in (shared_data / folder).glob("*.vcf.gz"):
        reading = read(
            path, proband=first_sample(path), assembly="GRCh37" if "bcftools-old" in path.name else None
        )
        assert reading.gathered.counts.records_read == record_count(gzip.decompress(path.read_bytes())), (
            path.name
        )
        assert "malformed_allele" not in reading.removed, path.name
        assert "GRCh" not in path.name or reading.plan.assembly in path.name


def test_a_gvcf_and_its_bcf_agree(shared_data):
    text, binary = (
        read(shared_data / "callers" / f"gatk3.4-gvcf.CEUTrio.g.{kind}", regions="all", chunks=3)
        for kind in ("vcf.gz", "bcf")
    )
    assert len(text.sites) > 1000
    assert (text.sites, text.removed, text.call("alt_depth")) == (
        binary.sites,
        binary.removed,
        binary.call("alt_depth"),
    )


def test_repeat_expansions_are_counted_as_unsupported(shared_data):
    assert read(shared_data / "callers" / "expansionhunter.NA12878.vcf.gz").removed == {"unsupported": 87}


def test_the_tally_shows_a_real_trios_sexes(shared_data):
    from phenosieve.inheritance.checks import family_warnings, genetic_sex

    families = shared_data / "families"
    reading = read37(
        families / "Ashkenazi-trio.GRCh37.chr22_X.vcf.gz", ped=(families / "Ashkenazi-trio.ped").read_text()
    )
    case, tally = reading.plan.case, reading.gathered.tally
    sexes = {name: genetic_sex(tally, column) for column, name in enumerate(case.family.samples)}
    assert sexes == {"HG002": "male", "HG003": "male", "HG004": "female"}
    assert family_warnings(tally, case) == []


def test_every_passing_conformance_file_is_read(conformance):
    store, paths = FolderStore(conformance), sorted(conformance.rglob("passed/*.vcf"))
    assert len(paths) > 70
    for path in paths:
        file = open_vcf(store, str(path))
        samples = range(len(file.samples))
        lines = [
            line for block in file.blocks(store) for line in block.lines(np.arange(len(block.scan)), samples)
        ]
        assert len(lines) == record_count(path.read_bytes()), path
        split = split_alleles(file.key, lines)
        if samples:
            assert len(read_calls(file.key, split, np.full((len(split), len(samples)), 2, np.int8))) == len(
                split
            )


def test_no_conformance_file_gives_a_traceback(conformance):
    paths, ranked = sorted(conformance.rglob("4.[35]/*/*.vcf")), 0
    for path in paths:
        with suppress(InputError):
            read38(path, proband=first_sample(path), regions="all")
            ranked += 1
    assert 50 < ranked < len(paths)
