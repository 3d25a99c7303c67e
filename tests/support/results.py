"""Made-up results that fill every part of the report."""

from datetime import UTC, datetime

from phenosieve.results.model import Result

HOSTILE = """<img src=x onerror="document.title='hacked'"></script>'"&amp;{{7*7}}"""
JAW = {"id": "HP:0000347", "label": "Micrognathia"}
PALATE = {"id": "HP:0000175", "label": "Cleft palate"}
SEIZURE = {"id": "HP:0001250", "label": "Seizure"}
DEAFNESS = {"id": "HP:0000365", "label": "Hearing impairment"}
EXONS = [(1000, 1199), (2000, 2099), (3000, 3399)]


def match(term, other=None, similarity=1.0, **more):
    return {"patient_term": term, "matched_term": other or term, "similarity": similarity, **more}


def variant(chrom="16", pos=2050, **more):
    calls = [
        {
            "sample": "child",
            "genotype": "het",
            "depth": 40,
            "alt_depth": 19,
            "quality": 99,
            "fraction": 0.475,
        },
        {"sample": "mum", "genotype": "ref", "depth": 35, "alt_depth": 0, "quality": 90},
        {"sample": "dad", "genotype": "missing"},
    ]
    site = {"chrom": chrom, "pos": pos, "end": pos, "ref": "G", "alt": "A", "zygosity": "het", "calls": calls}
    effect = {"consequence": ["missense_variant"], "transcript": "NM_1.1", "transcript_role": "mane_select"}
    return {**site, **effect, "contributing": True, **more}


def gene(rank, symbol, score, **more):
    structure = {"transcript": "NM_1.1", "strand": "+", "exons": EXONS, "coding": (1100, 3199)}
    names = {"gene": symbol, "name": f"protein {rank}", "hgnc_id": f"HGNC:{rank}"}
    return {"rank": rank, "score": score, "structure": structure, **names, **more}


def _recessive_gene():
    criteria = [
        {"code": "PM3", "status": "met", "points": 2, "reason": "in trans with a pathogenic allele"},
        {"code": "PVS1", "status": "not met", "reason": "not a null variant"},
        {"code": "PP3", "status": "not assessed", "reason": "no predictor"},
    ]
    known = variant(
        hgvs_c="NM_1.1:c.454G>A",
        hgvs_p="p.(Gly152Arg)",
        frequency=0.000021,
        clinvar={"classification": "pathogenic", "stars": 2, "id": 16802},
        predictions={"revel": 0.912},
        acmg={"suggested_class": "uncertain significance", "points": 2, "criteria": criteria},
    )
    mouse_jaw = {"id": "MP:0000460", "label": "mandible hypoplasia"}
    fish_jaw = {"id": "ZEQ:1", "label": "ventral mandibular arch decreased size"}
    explanation = {
        "matches": [
            match(JAW, contribution=2.31),
            {"patient_term": SEIZURE, "contribution": -0.8},
            match(PALATE, {"id": "HP:0000218", "label": "High palate"}, 0.3, contribution=0.1),
            match(JAW, mouse_jaw, 0.8, species="mouse"),
            match(JAW, fish_jaw, 0.6, species="fish"),
        ],
        "conflicting_terms": [DEAFNESS],
        "contributions": [{"evidence": "phenotype", "value": 0.6}, {"evidence": "constraint", "value": -0.1}],
    }
    return gene(
        1,
        "DHODH",
        0.97,
        strong=True,
        constraint={"pli": 0.0, "loeuf": 1.1},
        inheritance="AR_COMP_HET",
        notes=["phase_unknown"],
        disease={"id": "OMIM:263750", "name": "Miller syndrome", "inheritance": ["recessive"]},
        variants=[known, variant(pos=2060, hgvs_c="c.464G>A"), variant(pos=3300, contributing=False)],
        explanation=explanation,
    )


def _genes():
    open_call = variant("chr2", flags=["low_depth"], open_consequences=["stop_gained", "synonymous_variant"])
    deletion = variant("chr10", 1500, end=3500, alt="<DEL>", consequence=["exon_loss_variant"])
    cartilage = {"id": "GO:0051216", "label": "cartilage development"}
    link = {
        "domain": "process",
        "term": cartilage,
        "profile_term": cartilage,
        "via": "direct",
        "similarity": 1,
    }
    return [
        _recessive_gene(),
        gene(
            2,
            "SCN1A",
            0.31,
            inheritance="AD",
            notes=["possible_de_novo"],
            disease={"id": "ORPHA:33069", "name": "Dravet syndrome"},
            variants=[open_call],
            explanation={"matches": [match(SEIZURE), match(PALATE)]},
        ),
        gene(
            3,
            "ABLIM1",
            0.0002,
            inheritance="AD",
            variants=[deletion],
            explanation={"links": [link], "neighbours": ["TCOF1"]},
        ),
    ]


def trio_result(**changes):
    people = [{"name": "child", "father": "dad", "mother": "mum"}, {"name": "mum"}, {"name": "dad"}]
    source = {"kind": "clinvar", "name": "ClinVar", "release": "2024-12-15", "licence": "free", "sha256": "0"}
    fields = {
        "program_version": "1.2.3",
        "created": datetime(2027, 1, 2, tzinfo=UTC),
        "case_id": "trio",
        "inputs": ["trio.vcf.gz"],
        "assembly": "GRCh37",
        "patient": {"terms": [SEIZURE, JAW, PALATE], "excluded": [DEAFNESS], "onset_years": 0.5},
        "family": {"people": people, "samples": ["child", "mum", "dad"]},
        "options": {"min_depth": 0},
        "bundle": {"name": "lab", "version": "b0b0", "evidence": ["clinvar"], "sources": [source]},
        "model_version": "forest-7",
        "strong_candidate": True,
        "counts": {
            "records_read": 990,
            "alleles_read": 1000,
            "candidates": 5,
            "removed": {"frequency": 195, "outside_regions": 800},
        },
        "genes_ranked": 3,
        "genes": _genes(),
        "warnings": ["The stated sex does not fit the genotypes."],
    }
    return Result.model_validate(fields | changes)


def hostile_result():
    """Markup in every field that is free text."""
    fixed = {
        "assembly",
        "created",
        "options",
        "removed",
        "sex",
        "zygosity",
        "genotype",
        "status",
        "species",
        "strand",
    }

    def spoiled(value):
        if isinstance(value, dict):
            return {key: item if key in fixed else spoiled(item) for key, item in value.items()}
        if isinstance(value, list):
            return [spoiled(item) for item in value]
        return value + HOSTILE if isinstance(value, str) else value

    fields = spoiled(trio_result().model_dump())
    return Result.model_validate(fields | {"options": {"genes": [HOSTILE], "genotypes": {HOSTILE: "het"}}})
