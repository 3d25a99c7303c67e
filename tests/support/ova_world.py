"""An invented world in the providers' formats: heart genes, eye genes, and bystanders.

HEART0 to HEART5 and EYE0 to EYE5 each cause a disease. NOVEL has none, but works and interacts with the
heart genes. MOUSY has only a mouse ortholog's annotation, and BARE only interactors.
"""

from itertools import combinations, pairwise

from phenosieve.bundle.build.builder import build_bundle
from phenosieve.bundle.build.manifest import Manifest, SourceSpec

HEART = [f"HEART{n}" for n in range(6)]
EYE = [f"EYE{n}" for n in range(6)]
BYSTANDERS = [f"OTHER{n}" for n in range(120)]
SYMBOLS = [*HEART, *EYE, "NOVEL", "MOUSY", "BARE", *BYSTANDERS]
CARDIOMYOPATHY, ARRHYTHMIA, CATARACT = "HP:0001638", "HP:0011675", "HP:0000518"
CONTRACTION, VISION, TRANSPORT = "GO:0000011", "GO:0000012", "GO:0000013"


def obo(*terms):
    """Each term is its id, its name, and any further lines."""
    stanzas = (f"[Term]\nid: {term}\nname: {name}\n" + "\n".join(tags) for term, name, *tags in terms)
    return "format-version: 1.2\n\n" + "\n\n".join(stanzas) + "\n"


def table(*rows, delimiter="\t"):
    return "".join(delimiter.join(map(str, row)) + "\n" for row in rows)


def gaf_row(symbol, term, taxon=9606, qualifier="", evidence="IDA", gene_id="P0"):
    claim = ("DB", gene_id, symbol, qualifier, term, "REF:1", evidence)
    return (*claim, "", "P", "", "", "protein", f"taxon:{taxon}", "20190101", "DB")


def _omim(symbol):
    return 100000 + SYMBOLS.index(symbol)


def _phenotypes(symbol):
    return [CATARACT] if symbol in EYE else [CARDIOMYOPATHY, ARRHYTHMIA][: 1 + HEART.index(symbol) % 2]


def files(unlinked=()):
    """The text of each kind of source."""
    process, sick = "namespace: biological_process", [*HEART, *EYE]
    pairs = [*combinations([*HEART, "NOVEL", "BARE"], 2), *combinations(EYE, 2)]
    pairs += pairwise(BYSTANDERS)
    return {
        "hgnc": table(
            ("hgnc_id", "symbol", "name", "prev_symbol", "entrez_id", "uniprot_ids", "mgd_id", "locus_type"),
            *(
                (f"HGNC:{n}", s, s, "", n, "", f"MGI:{n}", "gene with protein product")
                for n, s in enumerate(SYMBOLS, 1)
            ),
        ),
        "hpo_ontology": obo(
            ("HP:0000001", "All"),
            ("HP:0000118", "Phenotypic abnormality", "is_a: HP:0000001"),
            ("HP:0001627", "Abnormal heart", "is_a: HP:0000118"),
            (CARDIOMYOPATHY, "Cardiomyopathy", "is_a: HP:0001627"),
            (ARRHYTHMIA, "Arrhythmia", "is_a: HP:0001627"),
            (CATARACT, "Cataract", "is_a: HP:0000118"),
        ),
        "hpo_annotations": table(
            ("database_id", "disease_name", "qualifier", "hpo_id", "reference", "onset", "frequency", "sex"),
            *(
                (f"OMIM:{_omim(s)}", f"{s} disease", "", t, "", "", "", "")
                for s in sick
                for t in _phenotypes(s)
            ),
        ),
        "hpo_genes": table(
            ("ncbi_gene_id", "association_type", "disease_id"),
            *((SYMBOLS.index(s) + 1, "MENDELIAN", f"OMIM:{_omim(s)}") for s in sick if s not in unlinked),
        ),
        "go_ontology": obo(
            ("GO:0000001", "process", process),
            ("GO:0000002", "organ process", process, "is_a: GO:0000001"),
            (CONTRACTION, "heart contraction", process, "is_a: GO:0000002", "alt_id: GO:0000099"),
            (VISION, "vision", process, "relationship: part_of GO:0000002 ! organ process"),
            (TRANSPORT, "transport", process, "is_a: GO:0000001"),
        ),
        "go_annotations": "!gaf-version: 2.2\n"
        + table(
            *(gaf_row(s, CONTRACTION) for s in HEART),
            *(gaf_row(s, VISION) for s in EYE),
            *(gaf_row(s, TRANSPORT) for s in BYSTANDERS),
            gaf_row("NOVEL", "GO:0000099"),
            gaf_row("NOVEL", "GO:0000002"),
            gaf_row("Mousy", CONTRACTION, 10090, gene_id=f"MGI:{SYMBOLS.index('MOUSY') + 1}"),
            gaf_row("OTHER0", CONTRACTION, qualifier="NOT|involved_in"),
            gaf_row("OTHER0", VISION, evidence="ND"),
            gaf_row("OTHER0", VISION, taxon=10116),
        ),
        "interactions": table(("Gene1", "Gene2", "Score"), *((*pair, 0.9) for pair in pairs)),
        "uberon": obo(
            ("UBERON:0000061", "structure"),
            ("UBERON:0002084", "heart left ventricle", "is_a: UBERON:0000061"),
            ("UBERON:0002107", "liver", "is_a: UBERON:0000061"),
        ),
        "gtex": "#1.2\n135\t3\n"
        + table(
            ("Name", "Description", "Heart - Left Ventricle", "Liver", "Lung"),
            *(("ENSG0.1", s, *((90, 2, 2) if s in [*HEART, "NOVEL"] else (2, 30, 3))) for s in SYMBOLS),
        ),
        "reactome_pathways": table(
            ("Muscle contraction", "R-HSA-1", *HEART, "NOVEL", "gag"),
            ("Transport", "R-HSA-3", *BYSTANDERS),
            ("Disease", "R-HSA-1643685", "EYE0"),
            ("Defective EYE0 causes cataract", "R-HSA-2", "EYE0"),
        ),
        "reactome_hierarchy": table(("R-HSA-1643685", "R-HSA-2"), ("R-BTA-1", "R-BTA-2")),
        "disease_ontology": obo(
            ("DOID:4", "disease"),
            ("DOID:1", "heart disease", "is_a: DOID:4", *(f"xref: MIM:{_omim(s)}" for s in HEART)),
            ("DOID:2", "eye disease", "is_a: DOID:4", *(f"xref: OMIM:{_omim(s)}" for s in EYE)),
        ),
    }


def build(folder, texts):
    """A text of None leaves that kind out."""
    folder.mkdir(parents=True, exist_ok=True)
    sources = []
    for kind, text in texts.items():
        if text is not None:
            (folder / kind).write_text(text)
            sources.append(SourceSpec(kind=kind, path=str(folder / kind), release="1", licence="CC0"))
    return build_bundle(Manifest(name="world", assembly="GRCh38", source=sources), folder / "bundle")
