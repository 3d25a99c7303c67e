import gzip

import pytest

from phenosieve.errors import InputError
from tests.support.vcfs import FIRST, SECOND, read, read37, record, vcf_text

NOWHERE = [record(("1", 5000, "A", "C"))]


@pytest.fixture(scope="module")
def lines(miller_vcf):
    return [line for line in gzip.decompress(miller_vcf.read_bytes()).decode().splitlines() if line[0] != "#"]


@pytest.fixture(scope="module")
def rare(miller_vcf):
    """Coding records among which there is no landmark."""
    return sorted({line.decode() for line in read(miller_vcf).candidates.sites.line.tolist()})[:60]


def test_it_is_detected_without_a_header(lines, rare):
    assert read(lines[:3000]).plan.assembly == "GRCh37"
    assert read(rare).plan.assembly == "GRCh37"


def test_the_wrong_one_is_refused_and_the_likely_one_named(miller_vcf, lines, rare, starter38):
    for file in (miller_vcf, lines[:3000], rare):
        with pytest.raises(InputError, match="looks like GRCh37"):
            read(file, assembly="GRCh38")
    for file in (miller_vcf, lines[:3000]):
        with pytest.raises(InputError, match="looks like GRCh37"):
            read(file, bundle=starter38)


@pytest.mark.parametrize("before", [0, 5000])
def test_a_header_that_its_variants_contradict_is_refused(lines, before):
    with pytest.raises(InputError, match=r"lengths of GRCh38 .* look like GRCh37"):
        read(vcf_text(NOWHERE * before + lines[:3000], meta=["##contig=<ID=1,length=248956422>"]))


def test_another_assembly_is_named():
    with pytest.raises(InputError, match="T2T-CHM13"):
        read37(vcf_text(NOWHERE, meta=["##contig=<ID=chr1,length=248387328>"]))


def test_a_file_that_shows_nothing_takes_what_is_stated(starter37):
    assert read37(NOWHERE).plan.assembly == "GRCh37"
    assert read(NOWHERE, bundle=starter37).plan.assembly == "GRCh37"
    assert read(vcf_text(NOWHERE, meta=["##reference=hs37d5.fa"])).plan.assembly == "GRCh37"
    with pytest.raises(InputError, match="State it: --assembly"):
        read(NOWHERE)


def test_a_stated_assembly_needs_its_bundle(starter38):
    with pytest.raises(InputError, match="bundle is for GRCh38"):
        read37(NOWHERE, bundle=starter38)


def test_a_few_wrong_bases_warn_and_lose_nothing():
    reading = read37([record((*FIRST[:2], "T", "A")), record((*SECOND[:2], "T", "C"))])
    assert len(reading.sites) == 2
    assert "Check that 0.vcf is on GRCh37" in reading.plan.warnings[0]


def test_two_files_must_agree():
    files = (vcf_text([], meta=[f"##contig=<ID=1,length={length}>"]) for length in (249250621, 248956422))
    with pytest.raises(InputError, match=r"0\.vcf is on GRCh37, but 1\.vcf on GRCh38"):
        read(*files)


@pytest.mark.parametrize("name", ["M", "MT", "chrM", "chrMT", "NC_012920.1"])
def test_the_mitochondrion_by_any_name(name):
    site = (name, 3243, "A", "G")
    assert read37(vcf_text([record(site)], meta=[f"##contig=<ID={name},length=16569>"])).sites == [site]


@pytest.mark.parametrize("meta", ["##contig=<ID=chrM,length=16571>", "##reference=file:///ucsc.hg19.fasta"])
def test_the_mitochondrion_of_hg19_is_never_annotated(meta):
    reading = read37(vcf_text([record(("chrM", 3243, "G", "A")), record(("chr16", *FIRST[1:]))], meta=[meta]))
    assert reading.removed == {"other_mitochondrion": 1}
    assert "not rCRS" in reading.gathered.warnings[0]


def test_without_a_length_the_ref_bases_tell_which_mitochondrion():
    """Known alleles of rCRS, then the same one position on, as hg19 numbers them."""
    known = [(3460, "G", "A"), (8993, "T", "G"), (11778, "G", "A"), (14484, "T", "C"), (13513, "G", "A")]
    assert len(read37([record(("chrM", *site)) for site in known]).sites) == 5
    shifted = read37([record(("chrM", pos + 1, *change)) for pos, *change in known], chunks=3)
    assert (shifted.sites, "not rCRS" in shifted.gathered.warnings[0]) == ([], True)
