"""The paper's experiments, each as a Markdown section with the paper's figures beside ours."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import roc_auc_score

from phenosieve.scoring.default.classes import Class, classes_of
from phenosieve.scoring.forest import Forest
from phenosieve.scoring.pvp.features import FEATURES, MODELS, SCORES, Inheritance
from phenosieve.training.export import export_forest
from phenosieve.training.markdown import table
from phenosieve.training.pvp import planted
from phenosieve.training.pvp.examples import BENIGN_SHARE
from phenosieve.training.pvp.fit import DISEASES, LEAF_ROWS, VARIANTS_A_DISEASE, cross_validate, new_forest
from phenosieve.training.pvp.planted import Cases, ranks_of_first
from phenosieve.training.pvp.study import BACKGROUND, HOMOZYGOUS_SHARE, Recipe, Study

NAMES = {"pvp": "PVP", "pvp-human": "PVP-Human", "pvp-model": "PVP-Model"}
_VALIDATED_ROWS = 4000

# From the paper's tables 1 to 3: per cent first, and in the top ten.
_PAPER_EXOMES = {
    "pvp": "78.8, 89.5",
    "pvp-human": "79.2, 87.9",
    "pvp-model": "45.8, 72.6",
    "cadd": "15.2, 32.1",
    "dann": "6.1, 26.7",
    "gwava": "1.4, 6.3",
}
_PAPER_GENOMES = {"pvp": "76.5, 88.6", "pvp-human": "77.9, 88.8", "pvp-model": "12.9, 24.0"}
_PAPER_MODES = {"pvp": (77.6, 93.3, 61.4), "pvp-human": (78.0, 92.7, 63.3), "pvp-model": (40.7, 71.4, 25.9)}


def _found(ranks: NDArray[np.int64]) -> str:
    return f"{100 * np.mean(ranks == 1):.1f}, {100 * np.mean(ranks <= 10):.1f}"


def data(study: Study) -> list[str]:
    cohort, labelled = study.cohort, study.scored.exome_copies == 0
    pathogenic, gene = cohort.patient >= 0, cohort.variants.effects.gene
    benign = labelled & ~cohort.variants.pathogenic
    in_background = gene[study.exomes.variant[:, 1:]]
    shared = (in_background == gene[study.exomes.variant[:, :1]]).any(axis=1).mean()
    rows = [
        ("Pathogenic", "43,236 ClinVar genotypes", f"{pathogenic.sum():,} SNVs of GAVIN's benchmark"),
        ("Benign", "52,084 ClinVar genotypes", f"{benign.sum():,} SNVs in {len(set(gene[benign])):,} genes"),
        ("Diseases", "as ClinVar names them", f"{len(cohort.disease):,}: as named, else any of the gene's"),
        ("Held out", "20% of genotypes", "20% of variants, with both of their genotypes"),
        (
            "Background",
            "a 1000 Genomes sample",
            f"{BACKGROUND:,} held-out benign variants, {HOMOZYGOUS_SHARE:.0%} homozygous;"
            f" in {shared:.0%} of cases one is in the causal gene",
        ),
        ("Phenotypes", "December 2015", _releases(study)),
    ]
    return ["### Data", table(("", "Paper", "Here"), rows)]


def _releases(study: Study) -> str:
    kinds = {"hpo_annotations": "HPO", "mouse_phenotypes": "MGI", "fish_phenotypes": "ZFIN"}
    return ", ".join(f"{kinds[s.kind]} {s.release}" for s in study.bundle.info.sources if s.kind in kinds)


def cross_validation(study: Study) -> list[str]:
    rows = []
    for negatives in BENIGN_SHARE:
        examples = study.examples(negatives)
        examples = examples[np.random.default_rng(0).permutation(len(examples))[:_VALIDATED_ROWS]]
        gene = study.cohort.variants.effects.gene[examples.variant]
        for model in MODELS:
            features = study.cohort.features(examples, model, study.columns("scores"))
            splits = (cross_validate(new_forest(1), features, examples.causative, by) for by in (None, gene))
            rows.append((NAMES[model], negatives, *(f"{v.auc:.3f}, {v.f_measure:.3f}" for v in splits)))
    return [
        "### Cross-validation",
        f"AUC and F-measure, stratified 10-fold, on {_VALIDATED_ROWS:,} of the training genotypes."
        " The paper's best are 0.994 and 0.963, split at random.",
        table(("Model", "Negatives", "Split at random", "Split by gene"), rows),
    ]


def planted_variants(study: Study) -> list[str]:
    exomes, genomes = study.exomes, study.genomes
    ranks = {model: study.ranks(exomes, Recipe(model)) for model in MODELS}
    rows = [
        (
            NAMES[m],
            _found(ranks[m]),
            _PAPER_EXOMES[m],
            _found(study.ranks(exomes, Recipe(m, sample="other genes"))),
            _found(study.ranks(genomes, Recipe(m))),
            _PAPER_GENOMES[m],
        )
        for m in MODELS
    ]
    rows += [
        (f"{s.upper()} alone", _found(_by_score(study, exomes, s)), _PAPER_EXOMES[s], "", "", "")
        for s in SCORES
    ]
    non_coding = np.count_nonzero(~study.scored.coding[genomes.variant[:, 0]])
    return [
        "### Planted variants",
        "Per cent first, and in the top ten; ties take the worst rank. The patient has all the terms of the"
        f" disease. Coding: {len(exomes)} cases. All regions: {len(genomes)} cases among"
        f" {genomes.variant.shape[1] - 1:,} variants; indicative only, as {non_coding} of the planted ones"
        " are non-coding and a real genome has far more variants. Other variants of a planted one's gene"
        " are in the training set, as in the paper, except under *gene unseen*.",
        table(("Model", "Coding", "Paper", "Coding, gene unseen", "All regions", "Paper"), rows),
        "Per cent first by mode of inheritance, with the paper's in brackets:",
        _by_inheritance(exomes, ranks),
    ]


def _by_score(study: Study, cases: Cases, name: str) -> NDArray[np.int64]:
    """As in the paper, a planted variant without the score is left out."""
    scores = study.scored.scores[cases.variant, SCORES.index(name)]
    scored = scores[~np.isnan(scores[:, 0])]
    return ranks_of_first(scored, np.zeros_like(scored))


def _by_inheritance(cases: Cases, ranks: dict[str, NDArray[np.int64]]) -> str:
    mode = cases.cohort.inheritance[cases.patient]
    groups = {"Dominant": mode == Inheritance.DOMINANT, "Recessive": mode == Inheritance.RECESSIVE}
    groups["Other"] = ~np.any(list(groups.values()), axis=0)

    def cells(model: str) -> list[str]:
        pairs = zip(groups.values(), _PAPER_MODES[model], strict=True)
        return [f"{100 * np.mean(ranks[model][group] == 1):.1f} ({paper})" for group, paper in pairs]

    header = ("Model", *(f"{name}, {group.sum()} cases" for name, group in groups.items()))
    return table(header, [(NAMES[model], *cells(model)) for model in MODELS])


def noise(study: Study) -> list[str]:
    bundle, cases, rng = study.bundle, study.exomes, np.random.default_rng(3)
    trials = (
        ("A third of the terms dropped", planted.with_terms_dropped(bundle, cases, rng), "46.5, 57.7"),
        ("A second disease's terms added", planted.with_second_disease(bundle, cases, rng), "41.6, 50.6"),
        (
            "A variant of the most similar disease added",
            planted.with_rival_variant(bundle, cases),
            "62.4 first",
        ),
    )
    rows = [(name, _found(study.ranks(noisy, Recipe("pvp-human"))), paper) for name, noisy, paper in trials]
    return ["### Noise", "PVP-Human, on the coding cases.", table(("Change", "Here", "Paper"), rows)]


def departures(study: Study) -> list[str]:
    shipped = Recipe("pvp", pathogenicity="severity", leaf_rows=LEAF_ROWS, sample="capped")
    recipes = {
        "As in the paper": Recipe("pvp"),
        "Only pathogenic negatives": Recipe("pvp", "pathogenic"),
        "Only benign negatives": Recipe("pvp", "benign"),
        f"Leaves of {LEAF_ROWS} rows": Recipe("pvp", leaf_rows=LEAF_ROWS),
        f"Also at most {VARIANTS_A_DISEASE} variants of {DISEASES} diseases": shipped._replace(
            pathogenicity="scores"
        ),
        "Also severity for the scores, as `make bundle` fits it": shipped,
    }
    rows = [(n, _found(study.ranks(study.exomes, r)), _load_cost(study, r)) for n, r in recipes.items()]
    real = study.real_exomes
    in_real = (f"{NAMES[m]} {_found(study.ranks(real, shipped._replace(model=m)))}" for m in MODELS)
    return [
        "### Other ways to fit PVP",
        table(("Forest", "Coding cases", "ONNX file and CPU time to load"), rows),
        "Severity needs no scores, so the last recipe can also be tried on a real background. Among the"
        f" {real.variant.shape[1] - 1:,} coding variants of NA12878 that are not known to be common"
        f" ({len(real)} cases): {'; '.join(in_real)}.",
    ]


def _load_cost(study: Study, recipe: Recipe) -> str:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "forest.onnx")
        export_forest(study.forest(recipe), np.zeros((1, len(FEATURES))), path)
        start = time.process_time()
        Forest(path)
        return f"{path.stat().st_size / 1e6:.1f} MB, {1000 * (time.process_time() - start):.0f} ms"


def differences(study: Study) -> list[str]:
    variants, labelled = study.scored.variants, study.scored.exome_copies == 0
    cadd = roc_auc_score(variants.pathogenic[labelled], study.scored.scores[labelled, SCORES.index("cadd")])
    rivals = variants.effects[study.held_out & study.scored.coding & ~variants.pathogenic]
    missense = np.mean(classes_of(rivals) == Class.MISSENSE)
    linked = list(_named_disease_is_linked(study))
    return [
        "### Why the figures differ from the paper's",
        "- The phenotype models have it easier. Every planted variant is in a gene that HPO links to the"
        " patient's disease, so the gene's profile holds all the patient's terms. The paper took ClinVar's"
        f" disease as given; of the {len(linked):,} pathogenic variants here that name a disease of HPO's,"
        f" {1 - np.mean(linked):.0%} lie in a gene that it does not link to that disease.\n"
        "- The scores alone have it harder. Nearly all planted variants are missense, as are"
        f" {missense:.0%} of the background, and CADD separates the labels with an AUC of only {cadd:.2f}.\n"
        "- Dropped terms cost far less than in the paper. The rest are still the gene's own; we could"
        " not establish why the paper's similarity was so much more fragile.\n"
        "- A forest can remember a training disease by its flags and its gene's similarity. That flatters"
        " PVP-Model, which is meant for new genes: read its figures by gene, and with the gene unseen.\n"
        "- A disease's whole annotation is much easier than a real patient, and a gene's human phenotypes"
        " include it. These figures compare implementations; they do not predict diagnostic yield.",
    ]


def _named_disease_is_linked(study: Study) -> Iterator[bool]:
    diseases, variants = study.cohort.diseases, study.scored.variants
    for row in np.flatnonzero(variants.pathogenic):
        named = [found for found in map(diseases.find, variants.diseases[row].split()) if found is not None]
        if named:
            yield any(variants.effects.gene[row] in diseases.genes[disease] for disease in named)
