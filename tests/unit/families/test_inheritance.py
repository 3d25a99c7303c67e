"""Family, phenotype and structural cases, from a VCF to the result."""

import pytest

import phenosieve
from tests.support.vcfs import FIRST, MILLER_TERMS, SECOND, record, vcf_text

# On GRCh37.
THIRD = ("16", 72048540, "C", "T")  # DHODH
FGFR2 = ("10", 123256215, "T", "G")
CFTR_STOP = ("7", 117282620, "G", "A")
MECP2 = ("X", 153296777, "G", "A")
SHOX = ("X", 595400, "CA", "C")  # pseudoautosomal
UBE3A = ("15", 25616500, "CA", "C")
MELAS = ("MT", 3243, "A", "G")
DELETION = ("16", 72050000, "N", "<DEL>")
SAMPLES = ("child", "dad", "mum", "sib")


def ped(dad=1, mum=1, sib=1, sex=1):
    return f"f child dad mum {sex} 2\nf dad 0 0 1 {dad}\nf mum 0 0 2 {mum}\nf sib dad mum 2 {sib}\n"


def deletion(calls):
    return record(DELETION, calls, info="SVTYPE=DEL;END=72052000")


@pytest.fixture
def rank(tmp_path, starter37):
    def run(*records, **options):
        samples = SAMPLES[: records[0].count("\t") - 8]
        (tmp_path / "a.vcf").write_text(vcf_text(records, samples))
        options = {"hpo": MILLER_TERMS, "ped": ped(), "blind_clinvar": True} | options
        return phenosieve.rank(tmp_path / "a.vcf", assembly="GRCh37", threads=1, **options)

    return run


def modes(result):
    return {gene.gene: gene.inheritance for gene in result.genes}


def contributing(result):
    return {variant.pos for variant in result.genes[0].variants if variant.contributing}


@pytest.mark.parametrize(
    ("parents", "notes"),
    [
        ("0/0:30:30,0 0/0:30:30,0", ["de_novo"]),
        ("./.:.:. 0/0:30:30,0", ["possible_de_novo"]),
        ("0/0:4:4,0 0/0:30:30,0", ["possible_de_novo"]),
        ("0/0:30:27,3 0/0:30:30,0", ["possible_de_novo"]),
        ("0/1:60:55,5 0/0:30:30,0", ["possible_de_novo", "unaffected_carrier"]),
    ],
)
def test_de_novo_is_claimed_only_on_sound_parental_calls(rank, parents, notes):
    result = rank(record(FGFR2, f"0/1:30:15,15 {parents}", "GT:DP:AD"))
    assert (modes(result), result.genes[0].notes) == ({"FGFR2": "AD"}, notes)


@pytest.mark.parametrize(
    ("site", "calls", "options", "mode"),
    [
        (FGFR2, "0/1 0/1 0/0", {}, None),
        (FGFR2, "0/1 0/1 0/0", {"incomplete_penetrance": True}, "AD"),
        (FGFR2, "0/1 0/1 0/0", {"ped": ped(dad=0)}, "AD"),
        (FGFR2, "0/1 0/1 0/0", {"ped": ped(dad=2)}, "AD"),
        (FGFR2, "0/1 0/0 0/0", {"ped": ped(dad=2)}, None),
        (FGFR2, "0/1 ./. 0/0", {"ped": ped(dad=2)}, "AD"),
        (FGFR2, "1/1 0/1 0/1", {"ped": ped(dad=2)}, "AD"),
        (FGFR2, "0/1 0/1 0/0", {"ped": ped(dad=0), "inheritance": "de novo"}, None),
        (UBE3A, "0/1 0/0 0/1", {}, "AD"),
        (FIRST, "1/1 0/1 0/1 0/1", {}, "AR_HOM"),
        (FIRST, "1/1 0/1 0/1 1/1", {}, None),
        (FIRST, "1/1 0/1 0/1 1/1", {"ped": ped(sib=2)}, "AR_HOM"),
        (FIRST, "1/1 0/0 0/1", {}, "AR_HOM"),
        (FIRST, "1/1 0/1 0/1", {"inheritance": "AD"}, None),
        (CFTR_STOP, "0/1 0/1 0/0", {}, "AR_SINGLE"),
        (MECP2, "1/1 0/0 0/1", {}, "XR"),
        (MECP2, "1 0 0/1", {}, "XR"),
        (MECP2, "1/1 0/0 0/1", {"ped": ped(sex=2)}, "XR"),
        (MECP2, "1 1 0/1", {}, None),
        (MECP2, "0/1 0/0 0/0", {"ped": ped(sex=2)}, "XD"),
        (MECP2, "0/1 0/0 0/0", {}, "XD"),
        (MECP2, "1 0 0/1", {"ped": ped(mum=2)}, "XD"),
        (SHOX, "1/1 0/1 0/1", {}, "AR_HOM"),
        (MELAS, "1 0 1", {}, "MT"),
        (MELAS, "1 0 1", {"ped": ped(dad=2)}, None),
    ],
)
def test_each_relative_is_tested(rank, site, calls, options, mode):
    assert set(modes(rank(record(site, calls), **options)).values()) == ({mode} if mode else set())


def test_reads_outweigh_a_diploid_callers_genotype(rank):
    on_x = rank(record(MECP2, "0/1:2,38", "GT:AD")).genes[0]
    assert (on_x.inheritance, on_x.variants[0].zygosity) == ("XR", "hemi")
    for reads, expected in (("1,999", {}), ("70,30", {"MT-TL1": "MT"})):  # an affected mother lacks it
        calls = f"0/1:{reads} 0/0:99,0 0/0:99,0"
        assert modes(rank(record(MELAS, calls, "GT:AD"), ped=ped(mum=2))) == expected
    inherited = rank(record(MELAS, "0/1:70,30 0/0:100,0 0/1:90,10", "GT:AD")).genes[0]
    assert inherited.notes == ["unaffected_carrier"]


@pytest.mark.parametrize(
    ("one", "other", "note"),
    [
        ("0/1 0/1 0/0", "0/1 0/0 0/1", "in_trans"),
        ("0/1 0/1 0/0", "0/1 0/0 0/0", "phase_unknown"),
        ("0/1 0/1 0/0", "0/1 0/1 0/0", None),
        ("0/1 0/1 0/0 0/1", "0/1 0/0 0/1 0/1", None),
        ("0/1", "0/1", "phase_unknown"),
        ("0|1", "1|0", "in_trans"),
        ("0|1", "0|1", None),
    ],
)
def test_only_proof_rejects_a_pair(rank, one, other, note):
    result = rank(record(FIRST, one), record(SECOND, other), inheritance="recessive")
    pairs = [gene for gene in result.genes if gene.inheritance == "AR_COMP_HET"]
    assert [note in gene.notes for gene in pairs] == ([True] if note else [])


def test_phase_counts_within_a_phase_set_only(rank):
    result = rank(record(FIRST, "0|1:1", "GT:PS"), record(SECOND, "0|1:2", "GT:PS"))
    assert modes(result) == {"DHODH": "AR_COMP_HET"}


def test_two_alleles_of_one_codon_are_kept_and_flagged(rank):
    sickle, haemoglobin_c = ("11", 5248232, "T", "A"), ("11", 5248233, "C", "T")
    result = rank(record(sickle), record(haemoglobin_c), inheritance="recessive")
    assert (modes(result), result.genes[0].notes) == ({"HBB": "AR_COMP_HET"}, ["phase_unknown", "same_codon"])


def test_sixteen_heterozygotes_give_one_pair_in_any_order(rank):
    paternal = [record((*FIRST[:3], "G" + "CAT" * n + "T"), "0/1 0/1 0/0") for n in range(15)]
    records = [*paternal, record(SECOND, "0/1 0/0 0/1")]
    result = rank(*records)
    assert modes(result) == {"DHODH": "AR_COMP_HET"}
    assert len(contributing(result)) == 2 and SECOND[1] in contributing(result)
    assert contributing(rank(*reversed(records))) == contributing(result)


def test_a_deletion_pairs_with_a_small_variant(rank):
    result = rank(deletion("0/1 0/1 0/0"), record(SECOND, "0/1 0/0 0/1"))
    assert (modes(result), contributing(result)) == ({"DHODH": "AR_COMP_HET"}, {DELETION[1], SECOND[1]})


def test_a_variant_opposite_a_deletion_is_paired_and_flagged(rank):
    result = rank(deletion("0/1 0/1 0/0"), record(FIRST, "1/1 0/0 0/1"))
    assert modes(result) == {"DHODH": "AR_COMP_HET"}
    assert "opposite_deletion" in result.genes[0].notes
    assert {variant.zygosity for variant in result.genes[0].variants} == {"het", "hemi"}


def test_the_ceiling_depends_on_the_mode(rank, tmp_path):
    (tmp_path / "lab.tsv").write_text("chrom\tpos\tref\talt\taf\n10\t123256215\tT\tG\t0.005\n")
    table = {"frequency_table": tmp_path / "lab.tsv"}
    assert "AD" not in modes(rank(record(FGFR2), **table)).values()
    assert modes(rank(record(FGFR2, "1/1"), **table)) == {"FGFR2": "AR_HOM"}


@pytest.mark.parametrize("broad", ["HP:0000118", "HP:0000707"])
def test_broad_terms_warn_and_filter_nothing(rank, broad):
    result = rank(record(THIRD), record(FGFR2), hpo=broad)
    assert set(modes(result)) == {"DHODH", "FGFR2"}
    assert any("very broad" in warning for warning in result.warnings)


def test_a_wrong_sex_warns_and_loses_nothing(shared_data, starter37):
    vcf = shared_data / "exomes/NA12878.GRCh37.freebayes.vcf.gz"
    male, female = (phenosieve.rank(vcf, hpo=MILLER_TERMS, sex=sex, threads=1) for sex in "MF")
    assert (male.counts, male.genes_ranked) == (female.counts, female.genes_ranked)
    assert ["genotypes look" in " ".join(r.warnings) for r in (male, female)] == [True, False]


def test_swapped_relatives_are_noticed(shared_data, starter37):
    def warnings(child, father):
        text = f"f {child} {father} HG004 1 2\nf {father} 0 0 1 1\nf HG004 0 0 2 1\n"
        vcf = shared_data / "families/Ashkenazi-trio.GRCh37.chr1-2.bcsq.vcf.gz"
        result = phenosieve.rank(vcf, hpo=MILLER_TERMS, ped=text, threads=1)
        return [warning for warning in result.warnings if "parentage" in warning]

    assert warnings("HG002", "HG003") == []
    assert ["HG004, given as the mother" in warning for warning in warnings("HG003", "HG002")] == [True]
