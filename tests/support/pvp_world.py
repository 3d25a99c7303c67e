"""An invented world in the providers' formats, with one organ for each of a few diseases.

HEARTY, KIDNEY, EYEY and LIVERY each cause the disease of an organ. MOUSY and FISHY have none, but their
orthologs' mutants have heart phenotypes. Nothing is known of BARE.
"""

from phenosieve.bundle.build.builder import build_bundle
from phenosieve.bundle.build.manifest import Manifest, SourceSpec
from tests.support.ova_world import obo, table

SYMBOLS = ["HEARTY", "KIDNEY", "EYEY", "LIVERY", "MOUSY", "FISHY", "BARE"]
BIG_HEART, VALVE, BIG_KIDNEY, CATARACT, JAUNDICE = (f"HP:000100{n}" for n in range(1, 6))
DISEASES = {"HEARTY": [BIG_HEART, VALVE], "KIDNEY": [BIG_KIDNEY], "EYEY": [CATARACT], "LIVERY": [JAUNDICE]}
HEART, HEART_VALVE, KIDNEY = "UBERON:0000948", "UBERON:0000946", "UBERON:0002113"
SHAPE, SIZE, LARGE, ABNORMAL = "PATO:0000051", "PATO:0000117", "PATO:0000586", "PATO:0000460"
_OBO = "http://purl.obolibrary.org/obo/"
_EXON = 300


def _about(name):
    return f'rdf:about="{_OBO}{name.replace(":", "_")}"'


def _some(relation, filler):
    return (
        f'<owl:Restriction><owl:onProperty rdf:resource="{_OBO}{relation}"/>'
        f"<owl:someValuesFrom>{filler}</owl:someValuesFrom></owl:Restriction>"
    )


def _named(name):
    return f"<owl:Class {_about(name)}/>"


def _owl_class(term, quality, entity, operator="intersectionOf"):
    parts = f"<rdf:Description {_about(quality)}/>" + _some("RO_0000052", _named(entity))
    parts += _some("RO_0002573", _named(ABNORMAL))
    inner = f'<owl:Class><owl:{operator} rdf:parseType="Collection">{parts}</owl:{operator}></owl:Class>'
    return (
        f"{_named(quality)}<owl:Class {_about(term)}>"
        f"<owl:equivalentClass>{_some('BFO_0000051', inner)}</owl:equivalentClass></owl:Class>"
    )


def hp_owl():
    """RDF/XML, laid out as HPO's release is. Cataract's definition is outside OWL EL."""
    relations = ("BFO_0000051", "RO_0000052", "RO_0002573")
    return "\n".join(
        [
            '<?xml version="1.0"?><rdf:RDF xmlns:owl="http://www.w3.org/2002/07/owl#"',
            ' xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">',
            f"<owl:Ontology {_about('hp.owl')}/>",
            *(f"<owl:ObjectProperty {_about(relation)}/>" for relation in relations),
            _owl_class(BIG_HEART, LARGE, HEART),
            _owl_class(VALVE, SHAPE, HEART_VALVE),
            _owl_class(BIG_KIDNEY, LARGE, KIDNEY),
            _owl_class(CATARACT, SHAPE, HEART, "unionOf"),
            "</rdf:RDF>",
        ]
    )


def _mp_definition(term, quality, relation, entity):
    return (term, term, f"intersection_of: {quality}", f"intersection_of: {relation} {entity}")


def _fish_row(gene, entity, name, tag="abnormal"):
    return (1, "fishy", gene, "", "", "", "", entity, name, LARGE, "increased size", tag, *[""] * 13)


def start_of(symbol):
    """Each gene is one coding exon on chromosome 1; this is its first base."""
    return 100_000 * (SYMBOLS.index(symbol) + 1) + 1


def _transcript(symbol, shift):
    first = start_of(symbol) - 1 + shift
    last = first + _EXON
    cells = (first, last, first, last, 1, f"{first},", f"{last},", 0, symbol, "cmpl", "cmpl", "0,")
    return (f"NM_{first}.1", "chr1", "+", *cells)


def labelled_vcf(shift=0, benign=True):
    """Frameshifts are pathogenic, and SNVs just past the gene benign."""
    rows = [("#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO")]
    for symbol in SYMBOLS:
        for offset in range(10, 250, 6):
            pos = start_of(symbol) + shift + offset
            rows += [(1, pos, ".", "AC", "A", ".", ".", "CLNSIG=Pathogenic")] * (symbol in DISEASES)
            rows += [(1, pos + _EXON, ".", "A", "G", ".", ".", "CLNSIG=Benign")] * benign
    return table(*rows)


def files():
    """By file name, whose stem is the kind of source."""
    hp_root, mp_root = "is_a: HP:0000118", "is_a: MP:0000001"
    numbers = {symbol: number for number, symbol in enumerate(SYMBOLS, 1)}
    return {
        "hgnc.tsv": table(
            ("hgnc_id", "symbol", "name", "prev_symbol", "entrez_id", "uniprot_ids", "mgd_id", "locus_type"),
            *((f"HGNC:{n}", s, s, "", n, "", "", "gene with protein product") for s, n in numbers.items()),
        ),
        "refseq.txt": table(*(_transcript(symbol, 0) for symbol in SYMBOLS)),
        "hpo_ontology.obo": obo(
            ("HP:0000001", "All"),
            ("HP:0000118", "Phenotypic abnormality", "is_a: HP:0000001"),
            ("HP:0000007", "Autosomal recessive inheritance", "is_a: HP:0000001"),
            (BIG_HEART, "Cardiomegaly", hp_root),
            (VALVE, "Abnormal heart valve", hp_root),
            (BIG_KIDNEY, "Enlarged kidney", hp_root),
            (CATARACT, "Cataract", hp_root),
            (JAUNDICE, "Jaundice", hp_root),
        ),
        "hpo_annotations.tsv": table(
            ("database_id", "disease_name", "qualifier", "hpo_id", "reference", "frequency", "onset", "sex"),
            *((f"OMIM:{numbers[s]}", s, "", term, "", "", "", "") for s in DISEASES for term in DISEASES[s]),
            ("OMIM:2", "KIDNEY", "", "HP:0000007", "", "", "", ""),
        ),
        "hpo_genes.tsv": table(
            ("ncbi_gene_id", "association_type", "disease_id"),
            *((numbers[s], "MENDELIAN", f"OMIM:{numbers[s]}") for s in DISEASES),
        ),
        "mp_ontology.obo": obo(
            ("MP:0000001", "mammalian phenotype"),
            ("MP:0000002", "enlarged heart", mp_root, "alt_id: MP:0000099"),
            ("MP:0002127", "abnormal heart morphology", mp_root),
            ("MP:0000004", "cataract", mp_root),
            ("MP:0000005", "large kidney", mp_root),
            ("MP:0000006", "swollen kidney", mp_root),
            ("MP:0002873", "normal phenotype", mp_root),
        ),
        "phenotype_definitions.owl": hp_owl(),
        "phenotype_definitions.obo": obo(
            _mp_definition("MP:0000002", LARGE, "inheres_in", HEART),
            _mp_definition("MP:0002127", SHAPE, "inheres_in_part_of", HEART),
            _mp_definition("MP:0000005", LARGE, "inheres_in", KIDNEY),
            _mp_definition("MP:0000006", LARGE, "inheres_in", KIDNEY),
            _mp_definition(BIG_KIDNEY, LARGE, "inheres_in", HEART),  # stale: the OWL release overrides it
        ),
        "phenotype_mappings.tsv": table(
            ("subject_id", "predicate_id", "object_id"),
            ("MP:0000004", "skos:exactMatch", CATARACT),
            ("MP:0000002", "skos:exactMatch", JAUNDICE),  # wrong: enlarged heart has its counterpart
        ),
        "support_ontology.obo": obo(
            (HEART, "heart", f"disjoint_from: {HEART_VALVE}"),
            ("UBERON:0004151", "cardiac chamber", f"relationship: part_of {HEART}"),
            (HEART_VALVE, "cardiac valve", "relationship: BFO:0000050 UBERON:0004151"),
            (KIDNEY, "kidney"),
            (SHAPE, "morphology"),
            (SIZE, "size", f"is_a: {SHAPE}"),
            (LARGE, "increased size", f"is_a: {SIZE}"),
        ),
        "anatomy_mappings.tsv": table(
            ("subject_id", "predicate_id", "object_id"),
            (HEART, "semapv:crossSpeciesExactMatch", "ZFA:0000114"),
        ),
        "mouse_phenotypes.rpt": table(
            ("a/a", "a", "B6", "MP:0000099", 1, "MGI:5"),
            ("a/a", "a", "B6", "MP:0002873", 1, "MGI:5"),
            ("a/a,b/b", "a|b", "B6", "MP:0000004", 1, "MGI:5|MGI:7"),
        ),
        "mouse_orthologs.rpt": table(("MOUSY", 5, "Mousy", "MGI:5", ""), ("BARE", 7, "Bare", "MGI:7", "")),
        "fish_phenotypes.txt": table(
            ("Date: 2025/01/01",),
            _fish_row("ZDB-GENE-6", "ZFA:0000114", "heart"),
            _fish_row("ZDB-GENE-6", "ZFA:0000107", "eye", "normal"),
        ),
        "fish_orthologs.txt": table(("ZDB-GENE-6", "fishy", "", "FISHY", "", "", 6, 6, "AA", "ZDB-PUB-1")),
        "labelled_variants.vcf": labelled_vcf(),
    }


def on_another_assembly():
    """The labelled variants, where every gene lies 50 kb further on."""
    return {
        "labelled_variants.vcf": labelled_vcf(shift=50_000),
        "labelled_refseq.txt": table(*(_transcript(symbol, 50_000) for symbol in SYMBOLS)),
    }


def build(folder, changed=(), without=()):
    texts = {name: text for name, text in {**files(), **dict(changed)}.items() if name not in without}
    sources = []
    for name, text in texts.items():
        (folder / name).write_text(text)
        options = {"assembly": "GRCh37"} if name.endswith(".vcf") and "labelled_refseq.txt" in texts else {}
        kind = name.partition(".")[0]
        sources.append(
            SourceSpec(kind=kind, path=str(folder / name), release="1", licence="-", options=options)
        )
    return build_bundle(Manifest(name="world", assembly="GRCh38", source=sources), folder / "bundle")
