"""The time split: what was known in 2020, asked for the genes that were linked later."""

import shutil
from dataclasses import replace
from pathlib import Path

from phenosieve.bundle.build.hpo import compile_diseases
from phenosieve.bundle.build.hpoa import read_annotations, read_links
from phenosieve.bundle.build.manifest import Manifest
from phenosieve.bundle.build.obo import rows_by_id
from phenosieve.bundle.build.ova.steps import STEPS
from phenosieve.bundle.build.sources import Source
from phenosieve.bundle.build.step import Context
from phenosieve.bundle.reader import Bundle
from phenosieve.bundle.writer import writing_bundle
from phenosieve.columns import Ragged
from phenosieve.genes import genes_of
from phenosieve.phenotype.diseases import Diseases
from phenosieve.phenotype.ontology import ontology_of, term_names_of
from phenosieve.phenotype.phenomenet import GENE_PHENOTYPES_TABLE, MODEL_ORGANISMS, gene_phenotypes_of

_LAST_YEAR = 2020
_ORTHOLOGS = ("mouse_orthologs", "fish_orthologs")


def later_diseases(past: Bundle, later: Manifest) -> Diseases:
    """A later release's diseases and links, in the past bundle's terms; newer terms are lost."""
    source = {spec.kind: Source(spec) for spec in later.wanted()}
    hpo = ontology_of(past)
    annotations = read_annotations(source["hpo_annotations"], rows_by_id(hpo, term_names_of(past)))
    return compile_diseases(hpo, annotations, read_links(source["hpo_genes"], genes_of(past)))


def without_later_sources(past: Bundle, manifest: Manifest, out: Path) -> Bundle:
    """OVA's tables again, from the sources of facts about genes that are dated 2020 or earlier."""
    sources = [Source(s) for s in manifest.wanted() if _is_early(s.release) or s.kind in _ORTHOLOGS]
    kinds, phenotypes = {source.spec.kind for source in sources}, gene_phenotypes_of(past)
    nothing = Ragged.of([()] * len(genes_of(past)))
    mouse, fish = (phenotypes.of(s) if f"{s}_phenotypes" in kinds else nothing for s in MODEL_ORGANISMS)
    with writing_bundle(out, past.info.name, past.info.assembly) as writer:
        writer.adopt(past)
        shutil.rmtree(writer.root / "ova")
        writer.put(GENE_PHENOTYPES_TABLE, replace(phenotypes, mouse=mouse, fish=fish))
        for step in STEPS:
            if kinds & set(step.kinds):
                step.run(Context(writer, sources))
    return Bundle.open(out)


def _is_early(release: str) -> bool:
    return release[:4].isdigit() and int(release[:4]) <= _LAST_YEAR
