"""The bundle with some knowledge taken away, and patients who are new to what is left."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.build.hpo import compile_diseases
from phenosieve.bundle.build.hpoa import Annotation, read_annotations
from phenosieve.bundle.build.manifest import SourceSpec
from phenosieve.bundle.build.obo import rows_by_id
from phenosieve.bundle.build.priors.profiles import write_profiles
from phenosieve.bundle.build.sources import Source
from phenosieve.bundle.reader import Bundle
from phenosieve.bundle.writer import writing_bundle
from phenosieve.case.patient import Term
from phenosieve.phenotype.diseases import DISEASES_TABLE, Link, diseases_of
from phenosieve.phenotype.ontology import ontology_of, term_names_of
from phenosieve.scoring.default.facts import Facts
from phenosieve.training.cases import SolvedCase, known_terms
from phenosieve.training.default.simulate import Simulator

_FEWEST_IN_PAPER, _FEWEST_LEFT = 3, 4  # terms
_UNSTATED_FREQUENCY = 0.6
Papers = dict[str, dict[str, list[Annotation]]]  # by disease, then by reference


def without_sources(bundle: Bundle, *kept: str) -> Bundle:
    """A view that holds only the tables whose names start with one of `kept`."""
    files = {name: info for name, info in bundle.info.files.items() if name.startswith(kept)}
    return Bundle(bundle.root, bundle.info.model_copy(update={"files": files}))


def as_unknown_genes(facts: Facts, genes: NDArray[np.integer]) -> Facts:
    """As before their first diseases were published."""
    counts, others = facts.counts, np.ones(facts.gene_count, dtype=bool)
    others[genes] = False
    if counts:
        counts = replace(
            counts,
            alleles=counts.alleles * others,
            missense=counts.missense * others,
            truncating=counts.truncating * others,
        )
    return replace(facts, links=facts.links[others[facts.links.gene]], counts=counts)


def in_older_terms(case: SolvedCase, current: Bundle, older: Bundle) -> SolvedCase:
    """A term that the older HPO lacks gives way to its parents."""
    ontology = ontology_of(current)

    def nearest(term: int) -> list[Term]:
        return known_terms(older, [ontology.id_of(term)]) or [
            t for p in ontology.parents[term] for t in nearest(p)
        ]

    terms = [t for term in ontology.rows([term.id for term in case.patient.terms]) for t in nearest(term)]
    excluded = known_terms(older, [term.id for term in case.patient.excluded])
    return replace(case, patient=case.patient.model_copy(update={"terms": terms, "excluded": excluded}))


def without_papers(
    simulator: Simulator, annotation_file: Path, folder: Path, rounds: int
) -> Iterator[tuple[Bundle, list[SolvedCase]]]:
    """Takes one paper from each disease that has other sources, and simulates a patient from that paper."""
    bundle = simulator.bundle
    ontology, diseases = ontology_of(bundle), diseases_of(bundle)
    source = Source(SourceSpec(kind="hpo_annotations", path=str(annotation_file), release="", licence=""))
    annotations = list(read_annotations(source, rows_by_id(ontology, term_names_of(bundle))))
    links = {
        diseases.id_of(row): dict(
            zip(diseases.genes[row].tolist(), map(Link, diseases.link[diseases.genes.span(row)]), strict=True)
        )
        for row in range(len(diseases))
    }
    phenotypes = set(diseases.terms.values.tolist())
    papers = _removable(
        [a for a in annotations if a.term in phenotypes and len(links.get(a.disease, ())) == 1]
    )
    for turn in range(rounds):
        removed = {disease: list(cited)[turn % len(cited)] for disease, cited in papers.items()}
        left = [a for a in annotations if removed.get(a.disease) != a.references or a.term not in phenotypes]
        with writing_bundle(
            folder / f"without-papers-{turn}", bundle.info.name, bundle.info.assembly
        ) as writer:
            writer.adopt(
                without_sources(
                    bundle, "genes/", "constraint/", "ontology/hp/", "names/hp/", "ic/hp.disease/"
                )
            )
            writer.put(DISEASES_TABLE, reduced := compile_diseases(ontology, left, links))
            write_profiles(writer, ontology, reduced, [])
        cases = [
            simulator.case(
                "paper",
                next(iter(links[disease])),
                np.array([row.term for row in papers[disease][paper]]),
                np.array([row.frequency or _UNSTATED_FREQUENCY for row in papers[disease][paper]]),
            )
            for disease, paper in removed.items()
        ]
        yield Bundle.open(folder / f"without-papers-{turn}"), cases


def _removable(annotations: Sequence[Annotation]) -> Papers:
    papers: Papers = defaultdict(lambda: defaultdict(list))
    for annotation in annotations:
        if annotation.frequency != 0:
            papers[annotation.disease][annotation.references].append(annotation)
    removable = {
        disease: {
            paper: rows
            for paper, rows in cited.items()
            if paper.startswith("PMID")
            and len(rows) >= _FEWEST_IN_PAPER
            and len({row.term for other in cited if other != paper for row in cited[other]}) >= _FEWEST_LEFT
        }
        for disease, cited in papers.items()
    }
    return {disease: cited for disease, cited in removable.items() if cited}
