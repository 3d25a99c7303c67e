"""Compiles HPO: the ontology, the diseases and their information content."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from operator import or_

import numpy as np

from phenosieve.bundle.build.hpoa import Annotation, read_annotations, read_links
from phenosieve.bundle.build.obo import is_a_ontology, read_obo, rows_by_id, term_names
from phenosieve.bundle.build.step import Context, Step
from phenosieve.columns import Ragged, Texts
from phenosieve.genes import genes_of
from phenosieve.phenotype.diseases import DISEASES_TABLE, DiseaseMode, Diseases, Link
from phenosieve.phenotype.information import HPO_BY_DISEASE, HPO_BY_GENE, corpus_ic
from phenosieve.phenotype.ontology import HPO, PHENOTYPIC_ABNORMALITY, Ontology

_CLINICAL_COURSE = "HP:0031797"
_X_LINKED = "HP:0001417"
_MODE_TERMS = {
    "HP:0000006": DiseaseMode.DOMINANT,
    "HP:0000007": DiseaseMode.RECESSIVE,
    "HP:0001423": DiseaseMode.X_DOMINANT,
    "HP:0001419": DiseaseMode.X_RECESSIVE,
    "HP:0001450": DiseaseMode.Y_LINKED,
    "HP:0001427": DiseaseMode.MITOCHONDRIAL,
    "HP:0001466": DiseaseMode.CONTIGUOUS_GENES,
    "HP:0001428": DiseaseMode.SOMATIC,
    "HP:0001442": DiseaseMode.SOMATIC,
    "HP:0001426": DiseaseMode.MULTIFACTORIAL,
    "HP:0032113": DiseaseMode.DOMINANT | DiseaseMode.RECESSIVE,  # semidominant
    "HP:0034340": DiseaseMode.DOMINANT,  # pseudoautosomal
    "HP:0034341": DiseaseMode.RECESSIVE,
}


def import_hpo(context: Context) -> None:
    stanzas = read_obo(context.one("hpo_ontology"))
    ontology = is_a_ontology(stanzas)
    names = term_names(stanzas, ontology)
    genes = genes_of(context.bundle)
    annotations = read_annotations(context.one("hpo_annotations"), rows_by_id(ontology, names))
    diseases = compile_diseases(ontology, annotations, read_links(context.one("hpo_genes"), genes))
    context.writer.put(f"ontology/{HPO}", ontology)
    context.writer.put(f"names/{HPO}", names)
    context.writer.put(DISEASES_TABLE, diseases)
    context.writer.put(f"ic/{HPO_BY_DISEASE}", corpus_ic(ontology, diseases.terms))
    context.writer.put(f"ic/{HPO_BY_GENE}", corpus_ic(ontology, diseases.terms_by_gene(len(genes))))


def compile_diseases(
    ontology: Ontology, annotations: Iterable[Annotation], links: Mapping[str, Mapping[int, Link]]
) -> Diseases:
    names: dict[str, str] = {}
    reports: dict[str, dict[int, list[Annotation]]] = defaultdict(lambda: defaultdict(list))
    for annotation in annotations:
        names.setdefault(annotation.disease, annotation.disease_name)
        reports[annotation.disease][annotation.term].append(annotation)
    ids = sorted({*names, *links})  # a disease may have a gene before it has phenotypes
    pooled = [{term: _pooled(rows) for term, rows in sorted(reports[disease].items())} for disease in ids]
    abnormal, course = _below(ontology, PHENOTYPIC_ABNORMALITY), _below(ontology, _CLINICAL_COURSE)
    present = [{term: seen for term, seen in terms.items() if seen[0] != 0} for terms in pooled]
    phenotypes = [{term: seen for term, seen in terms.items() if term in abnormal} for terms in present]
    genes = [dict(sorted(links.get(disease, {}).items())) for disease in ids]
    return Diseases(
        id=np.array(ids, dtype=np.bytes_),
        name=Texts.of(names.get(disease, disease) for disease in ids),
        modes=np.array(_modes(ontology, present), dtype=np.uint16),
        terms=Ragged.of(phenotypes),
        frequency=np.array([seen[0] for terms in phenotypes for seen in terms.values()], dtype=np.float32),
        patients=np.array([seen[1] for terms in phenotypes for seen in terms.values()], dtype=np.int32),
        absent_terms=Ragged.of(
            [t for t, seen in terms.items() if seen[0] == 0 and t in abnormal] for terms in pooled
        ),
        course_terms=Ragged.of([term for term in terms if term in course] for terms in present),
        genes=Ragged.of(genes),
        link=np.array([link for linked in genes for link in linked.values()], dtype=np.uint8),
    )


def _pooled(rows: Sequence[Annotation]) -> tuple[float, int]:
    """One frequency, and the patients behind it, from all the reports of a term in a disease."""
    patients = sum(row.patients for row in rows)
    if seen := sum((row.frequency or 0) * row.patients for row in rows):
        return seen / patients, patients
    if stated := [row.frequency for row in rows if row.frequency]:
        return sum(stated) / len(stated), 0
    return (np.nan, 0) if any(row.frequency is None for row in rows) else (0.0, patients)


def _below(ontology: Ontology, term_id: str) -> set[int]:
    return set(ontology.descendants.take(ontology.rows([term_id])).values.tolist())


def _modes(ontology: Ontology, diseases: Sequence[Iterable[int]]) -> list[int]:
    modes: dict[int, int] = defaultdict(int)
    for term_id, mode in _MODE_TERMS.items():
        for term in _below(ontology, term_id):
            modes[term] |= mode
    for term in ontology.rows([_X_LINKED]).tolist():
        modes[term] = DiseaseMode.X_DOMINANT | DiseaseMode.X_RECESSIVE
    return [reduce(or_, (modes.get(term, 0) for term in terms), 0) for terms in diseases]


STEPS = [Step("hpo", import_hpo, kinds=("hpo_ontology", "hpo_annotations", "hpo_genes"), required=True)]
