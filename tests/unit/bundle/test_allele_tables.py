import io
import random
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from phenosieve.bundle.build.alleles import bulk, runs
from phenosieve.bundle.build.alleles.clinvar import classification
from phenosieve.bundle.reader import Bundle
from phenosieve.columns import strings
from phenosieve.errors import InputError
from phenosieve.genome import contig_index
from phenosieve.variants import keys
from phenosieve.variants.alleles import Alleles
from phenosieve.variants.evidence import PREDICTORS, ClinVarClass
from phenosieve.variants.lookup import evidence_of, pathogenic_alleles

NAN = float("nan")


def vcf(info_keys, *records):
    declared = "".join(f'##INFO=<ID={key},Number=A,Type=Float,Description="">\n' for key in info_keys.split())
    body = "".join("{}\t{}\t.\t{}\t{}\t.\t{}\t{}\n".format(*record.split()) for record in records)
    return f"##fileformat=VCFv4.2\n{declared}#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n{body}"


def alleles(*names):
    contig, pos, ref, alt = zip(*(name.split()[:4] for name in names), strict=True)
    pos = np.array(pos, dtype=np.int32)
    end = pos + np.array([len(bases) - 1 for bases in ref], dtype=np.int32)
    contig = np.array([contig_index(name) for name in contig], dtype=np.uint8)
    return Alleles(contig, pos, end, strings(ref), strings(alt), np.zeros(len(pos), np.uint8))


def approx(values):
    return pytest.approx(values, nan_ok=True, rel=1e-6)


def frequencies(bundle, *names):
    return evidence_of(bundle, alleles(*names)).frequency.tolist()


def test_the_frequency_is_the_highest_of_the_large_outbred_populations(sources):
    text = vcf(
        "AF AF_afr AN_afr AF_nfe AN_nfe AF_fin non_topmed_AF_afr",
        "chr1 10 A G PASS AF=0.001;non_topmed_AF_afr=0.9;AF_afr=2.5e-03;AN_afr=9000;AF_nfe=0.001;AN_nfe=9000",
        "chr1 20 A G PASS AF=0.02;AF_nfe=0.001;AN_nfe=9000;AF_fin=0.3",
        "chr1 30 A G PASS AF=0.1;AF_afr=0.1;AN_afr=10",
        "chr1 40 A G AS_VQSR AF=0.5;AF_afr=0.5;AN_afr=9000",
        "chr1 50 A G PASS AF=0;AF_afr=0;AN_afr=9000",
        "chr1 60 A G PASS AF=1;AF_afr=1;AN_afr=10",
    )
    bundle = sources.add("frequency", "gnomad.vcf.gz", text).build()
    found = frequencies(bundle, *(f"1 {pos} A G" for pos in range(10, 70, 10)), "1 10 A C")
    assert found == approx([0.0025, 0.001, NAN, NAN, NAN, 1, NAN])
    assert found[1] == np.float32(0.001), "a frequency at a ceiling must not be stored above it"


def test_counts_are_split_by_allele_and_padding_is_trimmed(sources):
    text = vcf(
        "AC_AFR AN_AFR", "2 10 CAT CGT,C,* . AC_AFR=10,500,1;AN_AFR=1000", "2 90 G T . AC_AFR=5;AN_AFR=1000"
    )
    bundle = sources.add("frequency", "exac.vcf", text).build()
    assert frequencies(bundle, "2 11 A G", "2 10 CAT C", "2 90 G T") == approx([0.01, 0.5, 0.005])


def test_of_several_sources_the_highest_counts(sources):
    sources.add("frequency", "a.vcf", vcf("AF", "1 5 A G . AF=0.3", "1 6 A G . AF=0.0001"))
    sources.add("frequency", "b.vcf", vcf("AF", "1 5 A G . AF=0.002", "1 6 A G . AF=0.2"))
    assert frequencies(sources.build(), "1 5 A G", "1 6 A G") == approx([0.3, 0.2])


def test_long_alleles_whose_keys_collide_are_told_apart(sources, monkeypatch):
    real = keys._hash
    monkeypatch.setattr(keys, "_hash", lambda ref, alt, seed: real(ref, alt, seed) * (seed != keys._KEY_SEED))
    listed, other = "1 5 A A" + "CG" * 20, "1 5 A A" + "CT" * 20
    assert len(set(keys.allele_keys(alleles(listed, other)))) == 1
    bundle = sources.add("frequency", "a.vcf", vcf("AF", f"{listed} . AF=0.25")).build()
    assert frequencies(bundle, listed, other) == approx([0.25, NAN])


@pytest.fixture
def large_table(sources, monkeypatch):
    monkeypatch.setattr(bulk, "SMALLEST_RANGE", 50_000)
    monkeypatch.setattr(runs, "_MERGED_AT_ONCE", runs._SAMPLED_EVERY)
    draw = random.Random(1)
    alts = ["C", "T", "AC", "A" + "GC" * 9]
    table = {
        f"{draw.choice('17X')} {draw.randrange(1, 10**8)} A {draw.choice(alts)}": (
            float(f"{10 ** draw.uniform(-6, 0):.3g}")
        )
        for _ in range(20_000)
    }
    sources.add("frequency", "big.vcf", vcf("AF", *(f"{name} . AF={value}" for name, value in table.items())))
    return sources.build(), table


def test_every_row_of_an_unsorted_table_read_in_ranges_is_found(large_table):
    bundle, table = large_table
    assert frequencies(bundle, *table) == approx(list(table.values()))
    absent = replace(alleles(*table), alt=strings(["G"] * len(table)))
    assert np.isnan(evidence_of(bundle, absent).frequency).all()


def test_a_remote_bundle_is_read_by_ranges_of_the_shards_needed(large_table):
    (bundle, table), fetched = large_table, []

    def fetch_ranges(name, ranges):
        fetched.extend(stop - start for start, stop in ranges)
        return [(bundle.root / name).read_bytes()[start:stop] for start, stop in ranges]

    remote, name = Bundle(bundle.root, bundle.info, fetch_ranges=fetch_ranges), next(iter(table))
    assert frequencies(remote, name) == approx([table[name]])
    assert 0 < sum(fetched) < bundle.info.files["alleles/frequency/short.shards"].size / 3
    assert frequencies(remote, *table) == approx(list(table.values()))


def zipped(text):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("table", text)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("kind", "name", "content", "score"),
    [
        (
            "cadd",
            "c.tsv.gz",
            "## CADD\n#Chrom\tPos\tRef\tAlt\tRawScore\tPHRED\n1\t70\tG\tA\t4.4\t24.1\n",
            24.1,
        ),
        ("dann", "d.tsv", "1\t70\tG\tA\t0.99931\r\n\r\n", 0.99931),
        ("gwava", "g.bed.gz", "chr1\t69\t70\trs1\t0.3\t0.49\t0.1\n", 0.49),
        ("revel", "r.zip", zipped("chr,hg19_pos,grch38_pos,ref,alt,REVEL\n1,70,.,G,A,0.644\n"), 0.644),
        (
            "alphamissense",
            "a.tsv",
            "#\n#CHROM\tPOS\tREF\tALT\tam_pathogenicity\nchr1\t70\tG\tA\t0.2937\n",
            0.2937,
        ),
        (
            "spliceai",
            "s.vcf",
            vcf(
                "SpliceAI",
                "1 70 G A . SpliceAI=A|X1|0.01|0|0.57|0|42|25|24|2",
                "1 70 G A . SpliceAI=A|X2|0.2|0|0|0|9|9|9|9",
            ),
            0.57,
        ),
    ],
    ids=PREDICTORS,
)
def test_each_predictor_is_read_in_its_providers_layout(sources, kind, name, content, score):
    found = evidence_of(sources.add(kind, name, content).build(), alleles("1 70 G A", "1 71 G A")).predictions
    assert found[0].tolist() == approx([score if predictor == kind else NAN for predictor in PREDICTORS])
    assert np.isnan(found[1]).all()


@pytest.mark.parametrize(
    ("kind", "content", "message"),
    [
        ("frequency", vcf("DP", "1 5 A G . DP=3"), "declares no INFO key AF"),
        ("frequency", vcf("AF", "1 5 A G . AF=35"), "above 1"),
        ("frequency", vcf("AF", "1 5 A G . AF=0.1") + "1\t6\n", "does not have 8 columns"),
        (
            "alphamissense",
            "uniprot_id\tprotein_variant\tam_pathogenicity\nP1\tM1A\t0.8\n",
            "by genomic position",
        ),
    ],
)
def test_a_table_that_cannot_be_read_says_why(sources, kind, content, message):
    with pytest.raises(InputError, match=message):
        sources.add(kind, "table.txt", content).build()


@pytest.mark.parametrize(
    ("kind", "name", "allele", "value"),
    [
        ("frequency", "ExAC.r0.3.GRCh37.vcf.gz", "1 13372 G C", 2 / 5052),
        ("frequency", "gnomad.exomes.r2.1.GRCh37.vcf.bgz", "", None),
        ("frequency", "gnomad.exomes.v4.0.chrX.GRCh38.vcf.bgz", "", None),
        ("cadd", "cadd_v1.3.GRCh37.tsv.gz", "1 69100 G A", 24.1),
        ("revel", "revel.csv.gz", "1 35142 G C", 0.035),
        ("spliceai", "spliceai_v1.3_snv.GRCh37.vcf.gz", "1 69091 A G", 0.07),
    ],
)
def test_the_providers_own_files(sources, shared_data, kind, name, allele, value):
    path = shared_data / "format_slices" / name
    expected = {allele: value} if value else highest_by_htslib(path)
    evidence = evidence_of(sources.add(kind, path).build(), alleles(*expected))
    found = evidence.frequency if kind == "frequency" else evidence.predictions[:, PREDICTORS.index(kind)]
    assert found.tolist() == pytest.approx(list(expected.values()), rel=0.006)


def highest_by_htslib(path):
    from cyvcf2 import VCF

    groups, found = ("afr", "amr", "eas", "nfe", "sas"), {}
    for record in VCF(str(path)):
        counts = [(record.INFO[f"AC_{group}"], record.INFO[f"AN_{group}"]) for group in groups]
        highest = max((count / total for count, total in counts if total >= 1000 or count >= 5), default=0)
        if highest and not record.FILTER and len(record.REF) == len(record.ALT[0]) == 1:
            found[f"{record.CHROM} {record.POS} {record.REF} {record.ALT[0]}"] = highest
    assert found
    return found


@pytest.mark.parametrize(
    ("significance", "expected"),
    [
        ("Pathogenic/Likely_pathogenic", ClinVarClass.PATHOGENIC),
        ("Likely_pathogenic,_low_penetrance|risk_factor", ClinVarClass.LIKELY_PATHOGENIC),
        ("Conflicting_classifications_of_pathogenicity", ClinVarClass.CONFLICTING),
        ("Pathogenic|Uncertain_significance", ClinVarClass.CONFLICTING),
        ("other|Benign|Likely_benign", ClinVarClass.BENIGN),
        ("not_provided|Uncertain_significance", ClinVarClass.UNCERTAIN),
        ("drug_response", ClinVarClass.OTHER),
    ],
)
def test_clinvar_classes(significance, expected):
    assert classification(significance) == expected


def test_which_pathogenic_alleles_are_trusted_above_the_frequency_ceilings(sources):
    starred = "CLNSIG=Pathogenic;CLNREVSTAT=criteria_provided,_single_submitter;CLNDISDB=OMIM:1|Orphanet:2"
    unstarred = "CLNSIG=Pathogenic;CLNREVSTAT=no_assertion_criteria_provided"
    names = ["1 1 A G", "1 2 A G", "1 3 A G", "6 26091179 C G"]  # the last is on ClinGen's list
    sources.add(
        "clinvar", "c.vcf", vcf("", f"1 1 A G . {starred}", f"1 2 A G . {starred}", f"1 3 A G . {unstarred}")
    )
    common = (f"{name} . AF={value}" for name, value in zip(names, (0.03, 0.06, 0.03, 0.11), strict=True))
    bundle = sources.add("frequency", "f.vcf", vcf("AF", *common)).build()
    assert evidence_of(bundle, alleles(*names)).frequency_exempt.tolist() == [True, False, False, True]
    assert pathogenic_alleles(bundle).diseases.tolist() == ["OMIM:1 ORPHA:2", "OMIM:1 ORPHA:2", ""]
    blind = evidence_of(bundle, alleles(*names), blind_clinvar=True)
    assert not blind.frequency_exempt.any() and not blind.clinvar.any()
