import gzip

import numpy as np
import pytest
from click.testing import CliRunner

from phenosieve.bundle.reader import Bundle
from phenosieve.cli.main import cli
from phenosieve.errors import InputError
from phenosieve.genes import genes_of
from phenosieve.genome import CONTIGS
from phenosieve.variants.candidates import Flag
from phenosieve.variants.consequences import effects_of
from phenosieve.variants.evidence import PREDICTORS
from phenosieve.variants.lookup import pathogenic_alleles
from phenosieve.variants.terms import Consequence
from tests.support.vcfs import FIRST, SECOND, packed, read, read37, read38, record, vcf_text

INTRON = ("16", 72053000, "A", "C")
BOTH = [record(FIRST), record(SECOND)]
GNOMAD = '##INFO=<ID=gnomAD_AF,Number=A,Type=Float,Description="">'


def pathogenic_site(bundle, term):
    alleles = pathogenic_alleles(bundle).alleles[:9000]
    rows, effects = effects_of(bundle, alleles)
    single = np.bincount(rows)[rows] == 1
    row = rows[(effects.terms == term) & single & (np.abs(effects.splice_distance) > 50)][0]
    return CONTIGS[alleles.contig[row]], int(alleles.pos[row]), alleles.ref[row], alleles.alt[row]


@pytest.mark.parametrize(
    ("call", "filters", "flags"),
    [
        ("0/1:.:.:.", ".", 0),
        ("0/1:5,5:20:PASS", "PASS", 0),
        ("0/1:9,9:19.5:.", ".", Flag.LOW_GENOTYPE_QUALITY),
        ("0/1:5,4:99:.", ".", Flag.LOW_DEPTH),
        ("0/1:90,10:99:.", ".", Flag.SKEWED_BALANCE),
        ("1/1:0,30:99:.", ".", 0),
        ("0/1:9,9:99:.", "LowQual", Flag.FAILED_FILTER),
        ("0/1:9,9:99:LowGQX", "PASS", Flag.FAILED_FILTER),
    ],
)
def test_a_weak_call_is_flagged_and_kept(call, filters, flags):
    assert read37([record(calls=call, keys="GT:AD:GQ:FT", filters=filters)]).candidates.flags.tolist() == [
        flags
    ]


@pytest.mark.parametrize("call", ["0/1:30,0:50", "1/1:0,1:3"])
def test_a_hopeless_call_is_dropped(call):
    assert read37([record(calls=call, keys="GT:AD:GQ")]).removed == {"quality": 1}


def test_heteroplasmy_is_sound_from_five_percent():
    records = [
        record(("MT", 3243, "A", alt), f"0/1:{af}", "GT:AF")
        for alt, af in (("C", 0.06), ("G", 0.03), ("T", 0.004))
    ]
    reading = read37(records)
    assert (reading.candidates.flags.tolist(), reading.removed) == ([0, Flag.SKEWED_BALANCE], {"quality": 1})


@pytest.mark.parametrize("option", [{"pass_only": True}, {"min_qual": 30}, {"min_gq": 30}, {"min_depth": 30}])
def test_a_stated_threshold_drops_only_calls_known_to_miss_it(option):
    poor = record(SECOND, "0/1:29:29", "GT:DP:GQ", qual="29.9", filters="LowQual")
    reading = read37([record(FIRST), poor], **option)
    assert (reading.sites, reading.removed) == ([FIRST], {"quality": 1})


@pytest.mark.parametrize(
    ("required", "allowed"),
    [
        ("ref", "0/0 ./."),
        ("het", "0/1 ./. ./1"),
        ("hom", "1/1 1 ./. ./1"),
        ("carrier", "0/1 1/1 1 ./. ./1"),
        ("not-hom", "0/0 0/1 ./. ./1"),
    ],
)
def test_required_genotypes(required, allowed):
    for call in ("0/0", "0/1", "1/1", "1", "./.", "./1"):
        text = vcf_text([record(calls=f"0/1 {call}")], ["child", "sister"])
        reading = read37(text, proband="child", genotypes={"sister": required})
        assert reading.removed == ({} if call in allowed.split() else {"required_genotype": 1}), call


def test_intervals_panels_and_consequence_terms():
    assert read37(BOTH, intervals=[f"chr16:{SECOND[1]}-{SECOND[1]}"]).sites == [SECOND]
    assert read37(BOTH, genes=["HEXA"]).removed == {"outside_panel": 2}
    assert read37(BOTH, genes=["dhodh"], consequences=["Missense"]).sites == [FIRST, SECOND]
    assert read37(BOTH, consequences=["frameshift_variant"]).removed == {"consequence": 2}
    with pytest.raises(InputError, match="Did you mean missense_variant"):
        read37(BOTH, consequences=["misense"])


def test_all_regions_keep_an_intronic_allele(starter37):
    assert read37([record(INTRON)]).removed == {"outside_regions": 1}
    effects = read37([record(INTRON)], regions="all").candidates.effects
    assert (genes_of(starter37).symbol[effects.gene[0]], effects.terms[0]) == (
        "DHODH",
        Consequence.intron_variant,
    )


@pytest.mark.parametrize(
    ("term", "blind_reason"),
    [(Consequence.intron_variant, "outside_regions"), (Consequence.synonymous_variant, "consequence")],
)
def test_a_known_pathogenic_allele_is_rescued_from_its_consequence(starter38, term, blind_reason):
    records = [record(pathogenic_site(starter38, term))]
    assert read38(records).candidates.flags.tolist() == [Flag.RESCUED_FROM_CONSEQUENCE]
    assert read38(records, blind_clinvar=True).removed == {blind_reason: 1}


def test_a_known_pathogenic_allele_is_rescued_from_a_frequency_under_five_percent(starter38):
    site = pathogenic_site(starter38, Consequence.missense_variant)
    frequent, common = (
        vcf_text([record(site, info=f"gnomAD_AF={af}")], meta=[GNOMAD]) for af in (0.03, 0.06)
    )
    assert read38(frequent).candidates.flags.tolist() == [Flag.RESCUED_FROM_FREQUENCY]
    assert read38(frequent, blind_clinvar=True).removed == {"frequency": 1}
    assert read38(common).removed == {"frequency": 1}


def test_the_highest_ceiling_decides(miller_vcf):
    assert read(miller_vcf).removed["frequency"] > 1000
    assert "frequency" not in read(miller_vcf, max_frequency_dominant=1).removed


@pytest.mark.parametrize(
    ("key", "counts"),
    [
        *(
            (key, True)
            for key in (
                "gnomAD_AF",
                "gnomADe_NFE_AF",
                "gnomad_popmax_af",
                "AF_grpmax",
                "ExAC_ALL",
                "gnomAD_exome_AFR",
            )
        ),
        *(
            (key, False)
            for key in (
                "AF",
                "MLEAF",
                "EUR_AF",
                "gnomAD_AF_fin",
                "gnomADg_ASJ_AF",
                "gnomAD_AC_afr",
                "gnomAD_nhomalt",
            )
        ),
    ],
)
def test_frequencies_in_info_but_never_the_call_sets_own(key, counts):
    text = vcf_text([record(info=f"{key}=0.5")], meta=[GNOMAD.replace("gnomAD_AF", key)])
    assert read37(text).removed == ({"frequency": 1} if counts else {})


def test_vep_and_spliceai_values_go_to_their_own_allele():
    meta = [
        '##INFO=<ID=CSQ,Number=.,Type=String,Description="VEP. Format: '
        'Allele|gnomADe_AF|gnomADe_FIN_AF|CADD_PHRED|REVEL">',
        '##INFO=<ID=SpliceAI,Number=.,Type=String,Description="Format: ALLELE|SYMBOL|DS_AG|DS_DL|DP_AG">',
    ]
    info = "CSQ=-|0.3|||,TT|0.001|0.5|12|.&0.7,TT|||25|;SpliceAI=G|DHODH|0.9|0|3,GTT|DHODH|0.1|0.4|7"
    reading = read37(vcf_text([record((*FIRST[:2], "GT", "G,GTT"), "1/2", info=info)], meta=meta))
    evidence = reading.candidates.evidence
    scores = {name: evidence.predictions[0, PREDICTORS.index(name)] for name in ("cadd", "revel", "spliceai")}
    assert (reading.removed, evidence.frequency.tolist()) == ({"frequency": 1}, pytest.approx([0.001]))
    assert scores == pytest.approx({"cadd": 25, "revel": 0.7, "spliceai": 0.4})


@pytest.mark.parametrize(
    "table",
    [
        "chrom\tpos\tref\talt\taf\n16\t72050942\tG\tA\t0.3\n16\t72055110\tG\tC\t0.001\n",
        '\ufeffOur exomes\r\n\r\nFrequency,Chr,Position,Ref,Alt\r\n30%,"chr16",72050942,g,a\r\n,,,,\r\n',
        "CHROM;POS;REF;ALT;AF\n16;72050941;CGT;CAT;0,3\nGL1;5;A;C;0,3\n",
        "#chrom pos ref alt AC AN\n16 72050942 G A 30 100\n",
        vcf_text([record((*FIRST[:3], "T,A"), info="AC=1,30;AN=100")]),
        gzip.compress(vcf_text([record((*FIRST[:3], "T,A"), info="AF=0.001,0.3")]).encode()),
    ],
    ids=lambda _: "",
)
def test_a_labs_own_frequencies(table):
    reading = read37(BOTH, table=table)
    assert (reading.sites, reading.removed) == ([SECOND], {"frequency": 1})


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("", "columns chrom, pos"),
        ("16\t72050942\tG\tA\t0.3\n", "columns chrom, pos"),
        ("chrom,pos,ref,alt\n16,72050942,G,A\n", "gives no frequency"),
        ("chrom,pos,ref,alt,af\n16,72050942,G,A,30\n", "from 0 to 1"),
        (b"BCF\2\2" + vcf_text([]).encode(), "is a BCF"),
    ],
)
def test_a_bad_frequency_table_is_refused(table, cause):
    with pytest.raises(InputError, match=cause):
        read37(BOTH, table=table)


@pytest.mark.parametrize("packing", ["plain", "bcf"])
def test_a_common_indel_is_removed_however_it_is_padded(tmp_path, starter37, packing):
    listed = [(*INTRON[:2], "AC", "A"), (*FIRST[:2], "G", "GT")]
    table = vcf_text([record(site, info="AF=0.3") for site in listed], meta=[GNOMAD.replace("gnomAD_", "")])
    (tmp_path / "af.vcf").write_text(table)
    source = 'kind = "frequency"\npath = "af.vcf"\nrelease = "1"\nlicence = "none"'
    (tmp_path / "af.toml").write_text(f'name = "test"\n[[source]]\n{source}\n')
    options = [
        "--assembly",
        "GRCh37",
        "--base",
        starter37.root,
        "--only",
        "frequency",
        "--out",
        tmp_path / "b",
    ]
    assert (
        CliRunner().invoke(cli, ["bundle", "build", *map(str, [tmp_path / "af.toml", *options])]).exit_code
        == 0
    )
    novel, padded = (*INTRON[:2], "ACT", "A"), [(*INTRON[:2], "ACTG", "ATG"), (*FIRST[:2], "GC", "GTC")]
    meta = ["##contig=<ID=16>", '##FORMAT=<ID=GT,Number=1,Type=String,Description="">']
    data = packed(vcf_text(map(record, [*listed, novel, *padded]), meta=meta), packing)
    reading = read37(data, bundle=Bundle.open(tmp_path / "b"), regions="all")
    assert (reading.sites, reading.removed) == ([novel], {"frequency": 4})
