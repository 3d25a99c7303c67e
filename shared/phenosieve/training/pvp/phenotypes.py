"""The reproduction's sections on phenotypes alone: congenital hypothyroidism, and PhenomeNET's checks."""

from pathlib import Path

import numpy as np
from xopen import xopen

from phenosieve.bundle.reader import Bundle
from phenosieve.genes import genes_of
from phenosieve.phenotype.information import BundleICTables
from phenosieve.phenotype.ontology import Ontology, ontology_of
from phenosieve.phenotype.phenomenet import PHENOMENET, gene_similarities
from phenosieve.scoring.pvp.features import MODELS
from phenosieve.training.markdown import table
from phenosieve.training.pvp.checks import equivalence_classes, mouse_term_ranks
from phenosieve.training.pvp.experiments import NAMES
from phenosieve.training.pvp.peer import compare_with_hpo3

_HYPOTHYROIDISM = ("HP:0000821", "HP:0000851", "HP:0002925", "HP:0005990", "HP:0011791")
_THYROID_GENES = ("DUOX2", "TG", "TPO", "TSHR", "PAX8")
_BEST_MATCHES = "bridges/hp-to-mp-bestmatches.tsv.xz"
_LISTED_CLASSES = 6


def hypothyroidism(bundle: Bundle) -> list[str]:
    similarities = gene_similarities(
        bundle, BundleICTables(bundle), ontology_of(bundle).rows(_HYPOTHYROIDISM)
    )
    rows = []
    for model, species in MODELS.items():
        best = similarities.best(species)
        ranks = (
            np.count_nonzero(best >= best[genes_of(bundle).find(s)]) or "no data" for s in _THYROID_GENES
        )
        rows.append((NAMES[model], f"{np.count_nonzero(~np.isnan(best)):,}", *ranks))
    return [
        "### Congenital hypothyroidism",
        "Ranks among all genes for the paper's five terms, by phenotype alone, as we lack its exomes.",
        table(("Model", "Genes", *_THYROID_GENES), rows),
    ]


def phenomenet_checks(bundle: Bundle, data: Path) -> list[str]:
    ontology, peer = ontology_of(bundle, PHENOMENET), compare_with_hpo3(bundle)
    ranks = mouse_term_ranks(bundle, _best_matches(ontology, data))
    classes = equivalence_classes(ontology)
    largest = [
        (
            len(members),
            "; ".join(f"{ontology.label[t]} ({ontology.id_of(t).partition(':')[0]})" for t in members),
        )
        for members in classes[:_LISTED_CLASSES]
    ]
    return [
        "### PhenomeNET from outside",
        f"- For {len(ranks):,} HP terms, uPheno's best MP match is our nearest MP term for"
        f" {np.mean(ranks == 1):.1%} and among our ten nearest for {np.mean(ranks <= 10):.1%}.\n"
        f"- Given the same HPO annotations, hpo3's Resnik best-match average differs from ours by at most"
        f" {peer.largest_difference:.0e} ({peer.patients} ten-term patients, {peer.genes:,} genes).\n"
        f"- The {len(ontology):,} classes hold {len(classes):,} sets of equivalent ones. The largest:",
        table(("Classes", "Members"), largest),
    ]


def _best_matches(ontology: Ontology, data: Path) -> list[tuple[int, int]]:
    with xopen(data / _BEST_MATCHES, threads=0) as lines:
        pairs = [ontology.rows(line.split("\t")[0:3:2]) for line in lines]
    return [(int(pair[0]), int(pair[1])) for pair in pairs if len(pair) == 2]
