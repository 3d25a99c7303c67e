from html.parser import HTMLParser

import pytest

from phenosieve.case.patient import Family
from phenosieve.results.model import VariantResult
from phenosieve.results.report import links, render_report, summary, wording
from tests.support.results import HOSTILE, JAW, SEIZURE, gene, hostile_result, match, trio_result, variant


class Parsed(HTMLParser):
    def __init__(self, result):
        super().__init__()
        self.tags, self.attributes, self._texts = [], [], []
        self.feed(render_report(result).decode())
        self.text = " ".join("".join(self._texts).split())

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes += attrs

    def handle_data(self, data):
        self._texts.append("" if self.cdata_elem in ("style", "script") else data)


@pytest.mark.parametrize(
    "shown",
    [
        "Decision support for research, not a diagnosis.",
        "Strong candidate: DHODH",
        "child, sex unknown, onset at 6 months",
        "mum (mother), dad (father)",
        "Matches 1 of 3 terms. Mouse models match 1. Fish models match 1. Conflicts with 1 excluded term.",
        "Compound heterozygous: missense p.(Gly152Arg) and missense c.464G>A.",
        "Miller syndrome OMIM:263750 · autosomal recessive",
        "c.454G>A p.(Gly152Arg) 16:2050 G>A",
        "proband het 19/40 reads (48%), GQ 99 mother ref 0/35 reads, GQ 90 father no call",
        "0.0021% pathogenic ★★☆☆",
        "ACMG suggests uncertain significance 2 points PM3 +2",
        "PP3 not assessed: no predictor",
        "Micrognathia Micrognathia +2.31 mandible hypoplasia ventral mandibular arch decreased size",
        "Seizure no match \N{MINUS SIGN}0.80",
        "could be stop gained or synonymous",
        "Process cartilage development the same direct 1.00",
        "Phenotype +0.60 Constraint \N{MINUS SIGN}0.10",
        "The stated sex does not fit the genotypes.",
        "phenosieve 1.2.3",
        "forest-7",
        "lab b0b0",
        "Min depth0",
    ],
)
def test_the_report_shows(shown):
    assert shown in Parsed(trio_result()).text


@pytest.mark.parametrize(
    ("changes", "verdict"),
    [
        ({"strong_candidate": False}, "No strong candidate"),
        ({"strong_candidate": None}, "they are not probabilities"),
        ({"strong_candidate": False, "genes": [], "counts": {}}, "No variant passed the filters"),
    ],
)
def test_only_a_strong_candidate_is_called_one(changes, verdict):
    text = Parsed(trio_result(**changes)).text
    assert verdict in text
    assert "Strong candidate" not in text


def test_without_a_vcf_nothing_speaks_of_variants():
    text = Parsed(trio_result(assembly=None, family={}, counts={}, genes=[gene(1, "DHODH", 0.9)])).text
    assert "phenotypes only" in text
    assert "funnel" not in text
    assert "Genotype" not in text


def test_a_faint_match_is_not_shown_as_one():
    tail = {"id": "MP:0000592", "label": "short tail"}
    matches = [match(JAW, SEIZURE, 0.1), match(JAW, tail, 0.4, species="mouse")]
    text = Parsed(trio_result(genes=[gene(1, "DHODH", 0.9, explanation={"matches": matches})])).text
    assert "Micrognathia no match" in text
    assert "Its mouse models have no closely matching phenotype." in text
    assert "short tail" not in text


@pytest.mark.parametrize(
    ("ratio", "counted"),
    [(0.4, "Matches 1 of 3 terms (1 by a related term)."), (-0.1, "Matches 0 of 3 terms.")],
)
def test_a_related_term_that_speaks_against_the_disease_is_no_match(ratio, counted):
    explanation = {"matches": [match(JAW, SEIZURE, 0.8, contribution=ratio)]}
    assert counted in Parsed(trio_result(genes=[gene(1, "DHODH", 0.9, explanation=explanation)])).text


def test_a_hidden_clinvar_record_is_not_called_absent():
    assert "not listed hidden" in Parsed(trio_result(options={"blind_clinvar": True})).text


def test_hostile_text_adds_no_element_attribute_or_link():
    hostile, clean = Parsed(hostile_result()), Parsed(trio_result())
    assert HOSTILE in hostile.text
    assert set(hostile.tags) <= set(clean.tags)
    assert hostile.tags.count("script") == 1
    assert {name for name, _ in hostile.attributes} <= {name for name, _ in clean.attributes}
    for name, url in hostile.attributes:
        assert name != "href" or (url.startswith(("https://", "#", "data:,")) and "<" not in url)


def test_the_funnel_follows_the_order_of_the_filters():
    assert [(step.removed, step.left) for step in summary.funnel(trio_result().counts)] == [
        (800, 200),
        (195, 5),
    ]


@pytest.mark.parametrize(
    ("fields", "assembly", "gnomad"),
    [
        ({"chrom": "chr16"}, "GRCh37", "variant/16-2050-G-A?dataset=gnomad_r2_1"),
        ({"chrom": "NC_000023.11"}, "GRCh38", "variant/X-2050-G-A?dataset=gnomad_r4"),
        ({"ref": "ATCCTCC", "alt": "ATCC"}, "GRCh38", "variant/16-2050-ATCC-A?dataset=gnomad_r4"),
        ({"chrom": "MT"}, "GRCh37", "variant/M-2050-G-A?dataset=gnomad_r4"),
        ({"alt": "<DEL>", "end": 9000}, "GRCh38", "region/16-2050-9000?dataset=gnomad_sv_r4"),
    ],
)
def test_gnomad_links_name_the_right_release(fields, assembly, gnomad):
    assert links.of_variant(VariantResult(**variant(**fields)), assembly)["gnomAD"].endswith(gnomad)


@pytest.mark.parametrize(("share", "text"), [(0, "0%"), (6.2e-7, "0.000062%"), (0.1, "10%"), (1, "100%")])
def test_percentages(share, text):
    assert wording.percent(share) == text


def test_relatives_are_named_by_the_pedigree():
    parents = {"father": "f", "mother": "m"}
    people = [
        {"name": "p", **parents},
        {"name": "s", "sex": "female", "affected": True, **parents},
        {"name": "half", "mother": "m"},
        {"name": "c", "mother": "p"},
    ]
    family = Family(people=people, samples=["p", "s", "half", "c"])
    relations = [wording.relation(sample, family) for sample in family.samples]
    assert relations == ["proband", "affected sister", "relative", "child"]


def test_genotypes_keep_the_samples_name_where_a_role_is_shared_or_unknown():
    people = [{"name": name, "father": "f", "mother": "m"} for name in ("p", "s1", "s2")]
    family = Family(people=people, samples=["p", "s1", "s2", "stranger"])
    assert list(wording.sample_labels(family).values()) == ["proband", "s1", "s2", "stranger"]
