import pytest

from phenosieve.case.request import CaseRequest
from phenosieve.errors import InputError
from phenosieve.pipeline.local import run_case
from phenosieve.scoring.model import load_model
from tests.support.ova_world import table
from tests.support.pvp_world import BIG_HEART, BIG_KIDNEY, CATARACT, SYMBOLS, start_of

HEADER = '##fileformat=VCFv4.2\n##contig=<ID=1,length=248956422>\n##FILTER=<ID=Bad,Description="">\n'
FORMAT = '##FORMAT=<ID=GT,Number=1,Type=String,Description="">\n'


def frameshift(symbol, genotype="0/1", offset=20, verdict="PASS"):
    return (1, start_of(symbol) + offset, ".", "AC", "A", 99, verdict, ".", "GT", genotype)


def downstream(symbol):
    return (1, start_of(symbol) + 400, ".", "A", "G", 99, "PASS", ".", "GT", "0/1")


@pytest.fixture
def rank(trained, tmp_path):
    def run(model, terms, records=None, **options):
        if records is not None:
            columns = ("#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO", "FORMAT", "child")
            (tmp_path / "child.vcf").write_text(HEADER + FORMAT + table(columns, *records))
            options["vcf"] = [str(tmp_path / "child.vcf")]
        request = CaseRequest(model=model, hpo=terms, assembly="GRCh38", **options)
        return run_case(request, tmp_path / "out", trained.root, threads=1).genes

    return run


def test_the_phenotype_picks_among_equally_harmful_variants(rank):
    records = [frameshift(symbol) for symbol in SYMBOLS]
    first, *rest = rank("pvp-human", [CATARACT], records)
    assert (first.gene, first.disease.id) == ("EYEY", "OMIM:3")
    assert first.score > 0.5 > rest[0].score
    assert all(contribution.value > 0 for contribution in first.explanation.contributions)


def test_the_variant_picks_among_equally_similar_genes(rank):
    genes = rank("pvp", [BIG_HEART], [downstream("MOUSY"), frameshift("FISHY")], regions="all")
    assert [gene.gene for gene in genes] == ["FISHY", "MOUSY"]
    assert genes[0].score > genes[1].score + 0.2


@pytest.mark.parametrize(
    ("model", "evidence"),
    [
        ("pvp-human", {"HEARTY": "human"}),
        ("pvp-model", {"MOUSY": "mouse", "FISHY": "fish"}),
        ("pvp", {"HEARTY": "human", "MOUSY": "mouse", "FISHY": "fish"}),
    ],
)
def test_each_model_shows_the_matches_of_its_own_species(rank, model, evidence):
    genes = rank(model, [BIG_HEART])
    matched = {g.gene: m.species for g in genes for m in g.explanation.matches if m.common_ancestor}
    assert matched == evidence
    assert {gene.gene for gene in genes[: len(evidence)]} == set(evidence)


def test_a_compound_heterozygote_scores_as_a_homozygote(rank):
    (pair,) = rank(
        "pvp", [BIG_KIDNEY], [frameshift("KIDNEY"), frameshift("KIDNEY", offset=80)], inheritance="recessive"
    )
    (homozygote,) = rank("pvp", [BIG_KIDNEY], [frameshift("KIDNEY", "1/1")], inheritance="recessive")
    (single,) = rank("pvp", [BIG_KIDNEY], [frameshift("KIDNEY")], inheritance="recessive")
    assert (pair.inheritance, single.inheritance) == ("AR_COMP_HET", "AR_SINGLE")
    assert pair.score == homozygote.score > single.score


def test_a_recessive_gene_is_not_read_as_dominant_unless_the_user_says_so(rank):
    one, two = [frameshift("KIDNEY")], [frameshift("KIDNEY"), frameshift("KIDNEY", offset=80)]
    (pair,), (single,) = rank("pvp", [BIG_KIDNEY], two), rank("pvp", [BIG_KIDNEY], one)
    (dominant,) = rank("pvp", [BIG_KIDNEY], one, inheritance="dominant")
    assert [gene.inheritance for gene in (pair, single, dominant)] == ["AR_COMP_HET", "AR_SINGLE", "AD"]
    assert single.score < dominant.score


def test_a_call_that_failed_its_filter_is_marked_down(rank):
    (good,) = rank("pvp", [CATARACT], [frameshift("EYEY")])
    (weak,) = rank("pvp", [CATARACT], [frameshift("EYEY", verdict="Bad")])
    assert weak.score == pytest.approx(good.score / 2, abs=1e-3)


def test_no_candidates_is_an_empty_result(rank):
    assert rank("pvp", [CATARACT], [frameshift("EYEY", "0/0")]) == []


def test_a_model_that_the_bundle_cannot_serve_says_what_to_run(world, starter38):
    with pytest.raises(InputError, match="phenosieve train"):
        load_model("pvp-human", world)
    with pytest.raises(InputError, match="phenosieve bundle build full --assembly GRCh38"):
        load_model("pvp", starter38)
