import json
import lzma

import pytest

from phenosieve.case.files import parse_request, read_case_file, read_document
from phenosieve.case.lists import read_genes, read_intervals
from phenosieve.case.ped import read_ped
from phenosieve.case.resolve import resolve_case
from phenosieve.case.sheet import read_sheet
from phenosieve.errors import InputError
from phenosieve.phenotype.search import search_diseases, search_terms

SEIZURE, MICROGNATHIA = "HP:0001250", "HP:0000347"
TRIO = "f\tkid\tdad\tmum\t1\t2\nf\tdad\t0\t0\t1\t1\nf\tmum\t0\t0\t2\t1\n"


@pytest.fixture
def resolve(starter38):
    return lambda samples=None, **fields: resolve_case(parse_request(fields), starter38, samples)


def ids(terms):
    return [term.id for term in terms]


def feature(term, label="", **fields):
    return {"type": {"id": term, "label": label}, **fields}


@pytest.mark.parametrize(
    "text",
    [
        "HP:0001250,HP:0000347",
        "hp_0001250 HP0000347",
        "HP:0001250;\r\nHP:0000347;HP:0001250",
        "seizures, MICROGNATHIA",
        "Seizure (HP:0001250), HP:0000347 ! Micrognathia",
        "http://purl.obolibrary.org/obo/HP_0001250|HP:0000347",
        "HP:0002279,HP:0000347",
    ],
)
def test_terms_in_any_spelling(resolve, text):
    assert ids(resolve(hpo=text).patient.terms) == [SEIZURE, MICROGNATHIA]


def test_a_name_may_hold_a_comma(resolve):
    assert ids(resolve(hpo="Intellectual disability, mild, Seizure").patient.terms) == ["HP:0001256", SEIZURE]


def test_all_problems_come_at_once_with_suggestions(resolve):
    with pytest.raises(InputError) as error:
        resolve(["a"], hpo="HP:9999999,Micrognatia,HP:000125", sex="x", genes="BRCA11", proband="b")
    assert len(error.value.problems) == 6
    assert MICROGNATHIA in error.value.problems[1]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "no observed phenotype"),
        ({"hpo": "HP:0000006"}, "no observed phenotype"),
        ({"hpo": SEIZURE, "excluded": SEIZURE}, "both observed and excluded"),
        ({"hpo": f"no {SEIZURE}"}, "--excluded"),
        ({"hpo": [SEIZURE] * 1001}, "limit is 1,000"),
        ({"hpo": SEIZURE, "intervals": "1:200-100"}, "not a range"),
        ({"hpo": SEIZURE, "inheritence": "AD"}, "Did you mean inheritance"),
        ({"phenopacket": {"phenotypicFeatures": [feature("HP:9999999", "New")]}}, "no observed phenotype"),
        ({"phenopacket": {"phenotypicFeatures": "Seizure"}}, "phenotypicFeatures is not valid"),
        ({"hpo": SEIZURE, "samples": ["a", "b"]}, r"2 samples \(a, b\)"),
        ({"hpo": SEIZURE, "samples": ["a"], "proband": "b"}, "not in the VCF"),
        ({"hpo": SEIZURE, "samples": ["kid"], "ped": TRIO.replace("dad\tmum", "mum\tdad")}, "as the father"),
        ({"hpo": SEIZURE, "samples": ["kid"], "ped": TRIO.replace("dad\t0", "dad\tkid")}, "own ancestor"),
    ],
)
def test_refusals_name_their_cause(resolve, fields, message):
    with pytest.raises(InputError, match=message):
        resolve(**fields)


@pytest.mark.parametrize("disease", ["OMIM:263750", "mim 263750", "263750", "Orphanet:246"])
def test_a_disease_stands_for_its_phenotypes(resolve, disease):
    assert MICROGNATHIA in ids(resolve(disease=disease).patient.terms)


@pytest.mark.parametrize(("onset", "years"), [("P2Y6M", 2.5), ("18 months", 1.5), ("Congenital onset", 0)])
def test_onset(resolve, onset, years):
    assert resolve(hpo=SEIZURE, onset=onset).patient.onset_years == years


def test_a_phenopackets_quirks_warn_and_its_diagnosis_is_not_read(resolve):
    features = [
        feature(SEIZURE, onset={"age": {"iso8601duration": "P3Y"}}),
        feature(SEIZURE, excluded=True),
        feature("HP:9999998", "Micrognathia"),
        feature("HP:9999999", "Newer than the bundle"),
        feature("HP:0001251", negated=True),
    ]
    packet = {"subject": {"id": "II.2", "sex": "FEMALE"}, "phenotypicFeatures": features}
    case = resolve(["s1"], phenopacket=packet)
    assert (ids(case.patient.terms), ids(case.patient.excluded)) == ([SEIZURE, MICROGNATHIA], ["HP:0001251"])
    assert (case.patient.sex, case.patient.onset_years, len(case.warnings)) == ("female", 3, 4)
    diseases = [{"term": {"id": "OMIM:263750"}, "onset": {"age": {"iso8601duration": "P1D"}}}]
    assert resolve(["s1"], phenopacket=packet | {"diseases": diseases}) == case


def test_a_family_phenopacket_gives_the_pedigree(resolve):
    persons = [
        {"individualId": "kid", "maternalId": "mum"},
        {"individualId": "mum", "affectedStatus": "AFFECTED"},
    ]
    proband = {"subject": {"id": "kid"}, "phenotypicFeatures": [feature(SEIZURE)]}
    files = [{"individualToFileIdentifiers": {"kid": "S2", "mum": "S1"}}]
    family = {"proband": proband, "pedigree": {"persons": persons}, "files": files}
    found = resolve(["S1", "S2"], phenopacket=family).family
    assert (found.samples, found.people[0].mother, found.people[1].affected) == (["S2", "S1"], "S1", True)


def test_every_published_case_with_an_observed_term_resolves(resolve, shared_data):
    refused = []
    with lzma.open(shared_data / "cases/phenopacket-store.jsonl.xz") as lines:
        for packet in map(json.loads, lines):
            if not all(item.get("excluded") for item in packet["phenotypicFeatures"]):
                try:
                    resolve(["sample"], phenopacket=packet)
                except InputError as error:
                    refused.append((packet["id"], str(error)))
    assert refused == []


@pytest.mark.parametrize(
    "text",
    [
        TRIO.replace("\t", "  "),
        TRIO.replace("f\tdad", "F\tdad"),
        TRIO.replace("\t", ",").replace("\n", "\r\n"),
        "My family\n\nFID;IID;Father;Mother;Sex;Phenotype\n" + TRIO.replace("\t", ";") + ";;;;;\n",
        TRIO.replace("\t1\t2", "\tMale\taffected").replace("\t0\t0", "\t\t"),
        TRIO.replace("\t1\n", "\t1.0\n"),
    ],
)
def test_ped_files_as_people_save_them(text):
    assert read_ped(text) == read_ped(TRIO)


def test_the_proband_is_found_by_name_among_several_families(resolve):
    case = resolve(["x", "mum", "kid", "dad"], hpo=SEIZURE, ped=TRIO + "g\tx\t0\t0\t1\t1\n")
    assert (case.family.samples, case.patient.sex) == (["kid", "dad", "mum"], "male")


def test_a_parent_under_a_mistyped_family_keeps_their_status(resolve):
    case = resolve(["kid", "dad", "mum"], hpo=SEIZURE, ped=TRIO.replace("f\tdad", "g\tdad"))
    assert {p.name: p.affected for p in case.family.people} == {"kid": True, "dad": False, "mum": False}
    assert "another family" in case.warnings[0]


def test_a_case_file_names_other_files_and_keeps_names_as_text():
    text = b"hpo: HP:0001250\nproband: 007\nped: a.ped\nvcf: [a.vcf, b.vcf]\nblind-clinvar: yes\nsex:\n"
    request = read_case_file(text, "a.yaml", {"a.ped": TRIO.encode("utf-8-sig")}.__getitem__)
    assert (request.proband, request.ped, request.blind_clinvar, request.sex) == ("007", TRIO, True, None)


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(30))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BOMB, "values"),
        ("a: " + "[" * 100 + "]" * 100, "deep"),
        ("hpo: a\nhpo: b", "twice"),
        ("- a", "neither"),
    ],
    ids=["aliases", "nesting", "repeat", "list"],
)
def test_documents_past_the_limits_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        read_document(text.encode(), "a.yaml")


def test_panels_and_bed_files(resolve):
    assert read_genes(b"Panel 7\nEntity,Gene Symbol\nx,FGFR2\ny,\nz,DHODH\n", "p.csv") == ["FGFR2", "DHODH"]
    ranges = read_intervals(b"track name=a\nchr1\t99\t200\tx\nchr1 200 300\nchrUn_1\t1\t2\n", "a.bed")
    intervals = resolve(hpo=SEIZURE, intervals=[*ranges, "2:1,000-2,000,3:5"]).intervals
    assert [(i.contig, i.first, i.last) for i in intervals] == [(0, 100, 300), (1, 1000, 2000), (2, 5, 5)]


def test_a_sheet_as_a_spreadsheet_saves_it(tmp_path):
    text = 'Run 12;;\nID;VCF;HPO;Notes\n;;\na;a.vcf;"HP:0001250;HP:0000347";x\nb;b.vcf;a;b;c\n'
    (tmp_path / "s.csv").write_text(text, encoding="utf-8-sig")
    good, spilled = read_sheet(tmp_path / "s.csv")
    request = good.request({"sex": "male"})
    assert (request.id, request.vcf, request.sex) == ("a", [str(tmp_path / "a.vcf")], "male")
    with pytest.raises(InputError, match="more cells"):
        spilled.request()


def test_unsafe_and_colliding_ids_are_all_reported(tmp_path):
    (tmp_path / "s.tsv").write_text("id\thpo\n../a\tx\nb\tx\nB\tx\n\tx\n")
    with pytest.raises(InputError) as error:
        read_sheet(tmp_path / "s.tsv")
    assert len(error.value.problems) == 3


@pytest.mark.parametrize("query", ["microgn", "small jaw", "micrognatia", "hp:0000347", "347"])
def test_search_puts_the_meant_term_first(starter38, query):
    assert search_terms(starter38, query, 5)[0].id == MICROGNATHIA


def test_diseases_are_found_by_name_and_id(starter38):
    assert "OMIM:154700" in ids(search_diseases(starter38, "marfan", 2))
    assert ids(search_diseases(starter38, "omim:154700", 2)) == ["OMIM:154700"]
