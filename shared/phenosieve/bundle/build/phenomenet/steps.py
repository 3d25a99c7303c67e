"""The steps of this area, in order."""

import numpy as np

from phenosieve.bundle.build import labelled
from phenosieve.bundle.build.phenomenet.classify import CLASSIFIED_KINDS, Mutants, classified
from phenosieve.bundle.build.phenomenet.organisms import Orthologs, fish_orthologs, mouse_orthologs
from phenosieve.bundle.build.step import Context, Step
from phenosieve.columns import Ragged, offsets_of
from phenosieve.genes import genes_of
from phenosieve.phenotype.diseases import diseases_of
from phenosieve.phenotype.information import corpus_ic
from phenosieve.phenotype.ontology import ontology_of
from phenosieve.phenotype.phenomenet import (
    ENTITIES_TABLE,
    GENE_PHENOTYPES_TABLE,
    PHENOMENET,
    PHENOMENET_BY_GENE,
    PROFILES_TABLE,
    SPECIES,
    GenePhenotypes,
    Profiles,
)


def build_phenomenet(context: Context) -> None:
    net, gene_count = classified(context), len(genes_of(context.bundle))
    of_hpo = np.searchsorted(net.ontology.id, ontology_of(context.bundle).id).astype(np.int32)
    in_hpo = diseases_of(context.bundle).terms_by_gene(gene_count)
    phenotypes = GenePhenotypes(
        human=Ragged(in_hpo.offsets, of_hpo[in_hpo.values]),
        mouse=_by_human_gene(net.mouse, mouse_orthologs(context), gene_count),
        fish=_by_human_gene(net.fish, fish_orthologs(context), gene_count),
        of_hpo=of_hpo,
    )
    corpus = _joined(phenotypes.human, net.mouse.terms, net.fish.terms)
    context.writer.put(f"ontology/{PHENOMENET}", net.ontology)
    context.writer.put(f"ic/{PHENOMENET_BY_GENE}", corpus_ic(net.ontology, corpus))
    context.writer.put(GENE_PHENOTYPES_TABLE, phenotypes)
    context.writer.put(PROFILES_TABLE, Profiles.of(net.ontology, _joined(*map(phenotypes.of, SPECIES))))
    context.writer.put(ENTITIES_TABLE, net.entities)


def _by_human_gene(mutants: Mutants, orthologs: Orthologs, gene_count: int) -> Ragged:
    """A gene with several orthologs has the phenotypes of them all."""
    terms: list[set[int]] = [set() for _ in range(gene_count)]
    for mutant, other in enumerate(mutants.gene.tolist()):
        for gene in orthologs.get(other, ()):
            terms[gene].update(mutants.terms[mutant].tolist())
    return Ragged.of(map(sorted, terms))


def _joined(*parts: Ragged) -> Ragged:
    lengths = np.concatenate([part.lengths() for part in parts])
    return Ragged(offsets_of(lengths), np.concatenate([part.values for part in parts]))


STEPS = [
    Step(
        "phenomenet",
        build_phenomenet,
        kinds=(*CLASSIFIED_KINDS, "mouse_orthologs", "fish_orthologs"),
        after=("hpo",),
    ),
    *labelled.STEPS,
]
