"""The steps of this area, in order."""

from phenosieve.bundle.build.ova import importers
from phenosieve.bundle.build.ova.interactions import import_network
from phenosieve.bundle.build.step import Step

_PATHWAY_KINDS = ("pathway_ontology", "pathway_annotations", "reactome_pathways", "reactome_hierarchy")
_LINKED = ("network", "hpo", "phenomenet")

STEPS = [
    Step("network", import_network, ("mentha", "string", "string_proteins", "interactions")),
    Step("anatomy", importers.import_anatomy, ("uberon", "gtex"), after=_LINKED),
    Step("go", importers.import_go, ("go_ontology", "go_annotations"), after=(*_LINKED, "anatomy")),
    Step("pathways", importers.import_pathways, _PATHWAY_KINDS, after=("network",)),
    Step(
        "disease-classes",
        importers.import_disease_classes,
        ("disease_ontology", "disease_mappings"),
        after=("network", "hpo"),
    ),
    Step("phenotype-profiles", importers.import_phenotypes, ("go_annotations",), after=_LINKED),
]
