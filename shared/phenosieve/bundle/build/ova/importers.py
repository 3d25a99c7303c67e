"""One importer for each of OVA's domains."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

import numpy as np

from phenosieve.bundle.build.obo import read_obo
from phenosieve.bundle.build.ova import bridges
from phenosieve.bundle.build.ova.annotations import Annotation, read_gaf, read_reactome
from phenosieve.bundle.build.ova.domains import (
    as_rows,
    current_terms,
    disease_profiles,
    put_domain,
    put_ontology,
)
from phenosieve.bundle.build.ova.hierarchy import Stanza, is_a_hierarchy, obo_hierarchy
from phenosieve.bundle.build.ova.tissues import expression_patterns, preferred_tissues, read_gct
from phenosieve.bundle.build.phenomenet.organisms import fish_orthologs, mouse_orthologs
from phenosieve.bundle.build.step import Context
from phenosieve.errors import InputError
from phenosieve.genes import genes_of
from phenosieve.phenotype.diseases import diseases_of
from phenosieve.phenotype.ontology import HPO, ontology_of
from phenosieve.phenotype.phenomenet import PHENOMENET, has_phenomenet
from phenosieve.phenotype.profiles import DISEASE_CLASSES_TABLE, EXPRESSION_TABLE, Domain, Origin
from phenosieve.phenotype.topology import IS_A, topological_ic, topology_table

_GO_ASPECTS = {
    Domain.PROCESS: "biological_process",
    Domain.FUNCTION: "molecular_function",
    Domain.COMPONENT: "cellular_component",
}
# These branches restate which gene causes which disease, which is what OVA must do without.
_DISEASE_PATHWAYS = {"R-HSA-1643685", "PW:0000013"}
_DISEASE_PREFIXES = {"OMIM": "OMIM", "MIM": "OMIM", "ORDO": "ORPHA"}


def import_anatomy(context: Context) -> None:
    annotations = list(bridges.affected_in_mutants(context.bundle))
    if context.all("gtex"):
        medians = read_gct(context.one("gtex"), genes_of(context.bundle))
        context.writer.put(EXPRESSION_TABLE, expression_patterns(medians))
        annotations += preferred_tissues(medians)
    hierarchy = obo_hierarchy(read_obo(context.one("uberon")), partial(_has_prefix, ("UBERON:", "CL:")))
    put_domain(context, Domain.ANATOMY, hierarchy, annotations, bridges.entities_of_hpo(context.bundle))


def _has_prefix(prefixes: tuple[str, ...], stanza: Stanza) -> bool:
    return str(stanza["id"]).startswith(prefixes)


def import_go(context: Context) -> None:
    stanzas, annotations = read_obo(context.one("go_ontology")), _read_gafs(context, "go_annotations")
    links = bridges.entities_of_hpo(context.bundle)
    for domain, aspect in _GO_ASPECTS.items():
        hierarchy = obo_hierarchy(stanzas, partial(_is_in_aspect, aspect))
        if domain is Domain.PROCESS and context.bundle.has(Domain.ANATOMY.profiles_table):
            anatomy = ontology_of(context.bundle, Domain.ANATOMY.value)
            structures = {anatomy.id_of(term): anatomy.label[term] for term in range(len(anatomy))}
            links = bridges.with_developmental_processes(links, structures, hierarchy)
        put_domain(context, domain, hierarchy, annotations, links)


def _is_in_aspect(aspect: str, stanza: Stanza) -> bool:
    return stanza.get("namespace") == aspect


def _read_gafs(context: Context, kind: str) -> list[Annotation]:
    genes = genes_of(context.bundle)
    orthologs = {Origin.MOUSE: mouse_orthologs(context), Origin.FISH: fish_orthologs(context)}

    def find(origin: Origin, gene_id: str, symbol: str) -> Sequence[int]:
        if origin in orthologs:
            return orthologs[origin].get(gene_id) or orthologs[origin].get(symbol, [])
        return [] if (gene := genes.find(symbol)) is None else [gene]

    annotations = {annotation for source in context.all(kind) for annotation in read_gaf(source, find)}
    if not annotations:
        raise InputError(f"The manifest has no source of kind `{kind}` that annotates a known gene.")
    return list(annotations)


def import_pathways(context: Context) -> None:
    if context.all("pathway_annotations"):
        hierarchy = obo_hierarchy(read_obo(context.one("pathway_ontology")), partial(_has_prefix, ("PW:",)))
        annotations = _read_gafs(context, "pathway_annotations")
    else:
        sources = context.one("reactome_pathways"), context.one("reactome_hierarchy")
        hierarchy, annotations = read_reactome(*sources, genes_of(context.bundle))
    healthy = {term for term in hierarchy.parents if not hierarchy.above([term]) & _DISEASE_PATHWAYS}
    kept = [annotation for annotation in annotations if hierarchy.current(annotation.term) in healthy]
    put_domain(context, Domain.PATHWAY, hierarchy, kept)


def import_disease_classes(context: Context) -> None:
    stanzas = read_obo(context.one("disease_ontology"))
    hierarchy = obo_hierarchy(stanzas, partial(_has_prefix, ("DOID:",)))
    references = [(term, xref) for term, stanza in stanzas.items() for xref in stanza.get("xref", [])]
    for source in context.all("disease_mappings"):
        references += [(row["term"], row["xref"]) for row in source.rows({"term": "id", "xref": "xrefs"})]
    classes: dict[str, set[str]] = defaultdict(set)
    for term, xref in references:
        prefix, _, number = xref.partition(" ")[0].partition(":")
        if prefix in _DISEASE_PREFIXES:
            classes[f"{_DISEASE_PREFIXES[prefix]}:{number}"].add(term)
    ids = diseases_of(context.bundle).id.tolist()
    of_disease = current_terms(hierarchy, (classes[disease.decode()] for disease in ids))
    if any(of_disease):
        ontology = put_ontology(context, Domain.DISEASE, hierarchy, set().union(*of_disease))
        context.writer.put(DISEASE_CLASSES_TABLE, as_rows(ontology, of_disease))
        _put_disease_profiles(context, Domain.DISEASE)


def import_phenotypes(context: Context) -> None:
    bundle = context.bundle
    hpo = ontology_of(bundle)
    parents = [dict.fromkeys(hpo.parents[term].tolist(), IS_A) for term in range(len(hpo))]
    context.writer.put(f"ic/{topology_table(HPO)}", topological_ic(parents))
    _put_disease_profiles(context, Domain.HUMAN_PHENOTYPE)
    if has_phenomenet(bundle):
        hierarchy = is_a_hierarchy(ontology_of(bundle, PHENOMENET))
        itself = [[term.decode()] for term in hpo.id.tolist()]
        put_domain(context, Domain.MODEL_PHENOTYPE, hierarchy, bridges.mutant_phenotypes(bundle), itself)


def _put_disease_profiles(context: Context, domain: Domain) -> None:
    bundle = context.writer.so_far()
    profiles = disease_profiles(bundle, domain, diseases_of(bundle), np.arange(len(genes_of(bundle))))
    context.writer.put(domain.profiles_table, profiles)
