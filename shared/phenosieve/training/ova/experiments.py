"""The paper's experiments, each as blocks of Markdown."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.reader import Bundle
from phenosieve.genes import genes_of
from phenosieve.phenotype.diseases import Diseases, diseases_of
from phenosieve.scoring.ova import combine
from phenosieve.scoring.ova.features import column
from phenosieve.scoring.ova.model import Combiner
from phenosieve.training.markdown import table
from phenosieve.training.metrics import accuracy
from phenosieve.training.ova import exomes, fit, rivals, speed, trials
from phenosieve.training.ova.rivals import UNFITTED, Contest
from phenosieve.training.ova.trials import Trial

_FOREST = "`ova`"
_NEW_GENES_ONLY = "… fitted only on genes without links"
_EXOMES = 150
_TIMED_PATIENTS = 9
_TIMED_TERMS = 10


@dataclass(frozen=True)
class Study:
    """Forests fitted on two thirds of the genes, and the paper's two sets of trials from the other third."""

    bundle: Bundle
    test_genes: NDArray[np.int64]
    forests: dict[str, Combiner]
    with_other_genes: list[list[Trial]]
    without_other_genes: list[list[Trial]]

    @classmethod
    def of(cls, bundle: Bundle, size: int, work: Path) -> Self:
        pool, diseases, rng = trials.annotated_genes(bundle), diseases_of(bundle), np.random.default_rng(1)
        is_test = genes_of(bundle).hgnc[pool] % 3 == 0
        rows = fit.training_rows(bundle, pool[~is_test])
        fitting, narrow = fit.Fitting.of(rows), fit.Fitting.of(rows[rows.is_new_gene])
        settings = {
            _FOREST: (fit.LEAF_ROWS, fit.MOST_WRONG_VOTES),
            "… leaves unbounded": (1, fit.MOST_WRONG_VOTES),
            "… rows removed at a simple majority": (fit.LEAF_ROWS, 0.5),
        }
        forests = {name: fitting.forest(work / "forest.onnx", *s).log_odds for name, s in settings.items()}
        forests[_NEW_GENES_ONLY] = narrow.forest(work / "forest.onnx", *settings[_FOREST]).log_odds
        sets = (_links(diseases, pool[is_test], shared, size, rng) for shared in (True, False))
        made = [rivals.make_trials(diseases, links, pool[is_test], rng) for links in sets]
        return cls(bundle, pool[is_test], dict(forests), *made)


def _links(
    diseases: Diseases, genes: NDArray[np.int64], shared: bool, count: int, rng: np.random.Generator
) -> list[tuple[int, int]]:
    eligible = _eligible(diseases, shared) & np.isin(diseases.genes.values, genes)
    return trials.one_link_a_gene(diseases, eligible, count, rng)


def _eligible(diseases: Diseases, shared: bool) -> NDArray[np.bool_]:
    """Along the diseases' genes. `shared`: whether the disease has other known genes."""
    has_others = (diseases.genes.lengths() > 1)[diseases.genes.owners()]
    return np.asarray(trials.mendelian_links(diseases) & (has_others == shared))


def _mean(values: NDArray[np.float64], weights: NDArray[np.int64] | None = None) -> str:
    if not len(values):
        return "none"
    shares = np.ones(len(values)) / len(values) if weights is None else weights / weights.sum()
    mean = shares @ values
    return f"{mean:.3f} ± {1.96 * np.linalg.norm(shares * (values - mean)):.3f}"


def _count(batches: Sequence[Sequence[Trial]]) -> int:
    return sum(map(len, batches))


def _auc_rows(columns: Sequence[Mapping[str, Contest]]) -> list[list[str]]:
    forest = [found[_FOREST] for found in columns]
    return [
        *([name, *(_mean(found[name].auc()) for found in columns)] for name in columns[0]),
        [f"{_FOREST} given another disease's phenotypes", *(_mean(c.auc_of_peers()) for c in forest)],
        [
            f"{_FOREST} against other test genes (chance is 0.5)",
            *(_mean(c.auc_among_peers()) for c in forest),
        ],
    ]


def among_random_genes(study: Study, past: Bundle) -> Iterator[str]:
    sets = (study.with_other_genes, study.without_other_genes)
    found = [rivals.contests(study.bundle, batches, UNFITTED | study.forests) for batches in sets]
    early = {genes_of(past).hgnc[gene] for gene in diseases_of(past).genes.values}
    hgnc = genes_of(study.bundle).hgnc
    is_early = [np.array([hgnc[t.gene] in early for batch in batches for t in batch]) for batches in sets]
    by_age = [
        [f"{_FOREST}, genes linked {when}", *(f"{_mean(auc)} ({len(auc)})" for auc in aucs)]
        for when, side in (("by 2020", True), ("later", False))
        for aucs in [[c[_FOREST].auc()[mask == side] for c, mask in zip(found, is_early, strict=True)]]
    ]
    yield "### Among 200 random genes"
    yield (
        "The query is a disease's annotation, and its gene, a Mendelian one, has lost all its links. "
        f"Genes are split in thirds by HGNC id: the forest learns from {fit.PATIENTS} patients and their "
        f"rivals in two, and tests use only the {len(study.test_genes):,} of the third. "
        "AUC is the mean share of rivals beaten, with a 95% interval."
    )
    header = ["AUC", f"Other genes known ({_count(sets[0])})", f"None known ({_count(sets[1])})"]
    yield table(header, [["The paper", "0.9636", "0.8985"], *_auc_rows(found), *by_age])
    yield from _by_protocol(study, found[0])
    yield from _with_noise(study, found[0])


def _by_protocol(study: Study, found: Mapping[str, Contest]) -> Iterator[str]:
    """The same trials, counted in other ways."""
    diseases, names = diseases_of(study.bundle), (_FOREST, _NEW_GENES_ONLY)
    genes = [trial.gene for batch in study.with_other_genes for trial in batch]
    pairs = np.bincount(diseases.genes.values[_eligible(diseases, shared=True)])[genes]
    has_mutant = column(found[_FOREST].gene_features, "model phenotype support") > 0
    counts: dict[str, Callable[[Contest], str]] = {
        "Each gene once, as above": lambda c: _mean(c.auc()),
        "Each disease-gene pair once, as in the paper": lambda c: _mean(c.auc(), pairs),
        "One curve through all trials": lambda c: f"{c.pooled_auc():.3f}",
        "Against rivals that have a disease": lambda c: _mean(c.auc_among(c.has_disease)),
        "Against rivals that have none": lambda c: _mean(c.auc_among(~c.has_disease)),
        f"Genes with a mouse or fish phenotype ({has_mutant.sum()})": lambda c: _mean(c.auc()[has_mutant]),
        f"Genes with neither ({(~has_mutant).sum()})": lambda c: _mean(c.auc()[~has_mutant]),
    }
    rows = [[label, *(count(found[name]) for name in names)] for label, count in counts.items()]
    linked = [replace(trial, hide=trials.Hide.LINK) for trial in study.with_other_genes[0]]
    known = rivals.contests(study.bundle, [linked], {name: study.forests[name] for name in names})
    rows.append(
        [f"The gene keeps its other diseases ({len(linked)})", *(_mean(c.auc()) for c in known.values())]
    )
    yield table(["AUC with other genes known", *names], rows)


def _with_noise(study: Study, clean: Mapping[str, Contest]) -> Iterator[str]:
    batch, rng = study.with_other_genes[0], np.random.default_rng(2)
    blur = partial(trials.blurred, diseases_of(study.bundle), rng=rng)
    changes = {
        "Five unrelated terms added": lambda terms: blur(terms, len(terms), 5),
        "Half the terms dropped": lambda terms: blur(terms, (len(terms) + 1) // 2, 0),
        "Three terms kept, two added": lambda terms: blur(terms, 3, 2),
    }
    combiners = {name: c for name, c in (UNFITTED | study.forests).items() if name.startswith("`")}
    rows = [["As annotated", *(_mean(clean[name].auc()[: len(batch)]) for name in combiners)]]
    for label, change in changes.items():
        noisy = rivals.contests(study.bundle, [rivals.with_phenotypes(batch, change)], combiners)
        rows.append([label, *(_mean(contest.auc()) for contest in noisy.values())])
    yield table([f"AUC on {len(batch)} trials with other genes known", *combiners], rows)


def planted_exomes(study: Study, vcf: Path) -> Iterator[str]:
    bundle, rng = study.bundle, np.random.default_rng(3)
    links = _links(diseases_of(bundle), study.test_genes, True, 3 * _EXOMES, rng)
    planted = exomes.plant_for(bundle, links, rng)[:_EXOMES]
    rankers = {
        "Variant evidence and being well studied": exomes.Ranker(lambda f: np.log1p(rivals.well_studied(f))),
        "`ova-average`": exomes.Ranker(combine.average_log_odds),
        "`ova-weighted`": exomes.Ranker(combine.weighted_log_odds),
        _FOREST: exomes.Ranker(study.forests[_FOREST]),
        "… without variant evidence, as in the paper": exomes.Ranker(study.forests[_FOREST], False),
    }
    ranks = exomes.rank_planted(bundle, vcf, planted, rankers)
    dominant = np.array([one.inheritance == "dominant" for one in planted])

    def shares(found: Sequence[float], among: NDArray[np.bool_] | slice = slice(None)) -> str:
        return " / ".join(f"{np.mean(np.array(found)[among] <= worst):.0%}" for worst in (1, 10))

    rows = [
        [name, shares(given), shares(given, dominant), shares(ranks.any_mode[name])]
        for name, given in ranks.mode_given.items()
    ]
    forest = accuracy(ranks.mode_given[_FOREST], [one.case.gene for one in planted])
    yield "### Planted exomes"
    yield (
        f"{len(planted)} test genes whose disease has another known gene, each with one pathogenic ClinVar "
        f"allele planted in `{vcf.name}`, where {ranks.candidate_genes:,} genes pass the filters. "
        "ClinVar is hidden, a recessive allele is homozygous, and a tie takes the worst place. "
        f"With the mode given, the 95% intervals of {_FOREST} are {forest.first.low:.0%} to "
        f"{forest.first.high:.0%} first and {forest.top_10.low:.0%} to {forest.top_10.high:.0%} top 10."
    )
    header = ["First / top 10", "Mode given", f"… dominant only ({dominant.sum()})", "Mode not given"]
    yield table(header, [["The paper", "20% / 64%", "", ""], *rows])


def time_split(pasts: Mapping[str, Bundle], later: Diseases, size: int, work: Path) -> Iterator[str]:
    """The bundles differ in their sources only."""
    first = next(iter(pasts.values()))
    pool, rng = trials.annotated_genes(first), np.random.default_rng(4)
    new = np.setdiff1d(later.genes.values[trials.mendelian_links(later)], diseases_of(first).genes.values)
    links = trials.one_link_a_gene(
        later, trials.mendelian_links(later) & np.isin(later.genes.values, new), size, rng
    )
    batches, columns = rivals.make_trials(later, links, pool, rng, trials.Hide.NOTHING), []
    for bundle in pasts.values():
        fitting = fit.Fitting.of(fit.training_rows(bundle, pool))
        forest = fitting.forest(work / "forest.onnx", fit.LEAF_ROWS, fit.MOST_WRONG_VOTES)
        columns.append(rivals.contests(bundle, batches, UNFITTED | {_FOREST: forest.log_odds}))
    yield "### Time split"
    yield (
        f"Links and forest of HPO 2020-10-12, asked for {len(links)} of the {len(new)} Mendelian genes first "
        "linked by 2026-06-06, among 200 random genes. The query is the disease's annotation of 2026. "
        "The second column has no network, no pathways and no fish phenotypes; "
        "gene names, ortholog tables and the phenotype ontologies' definitions stay recent in both."
    )
    yield table(["AUC", *pasts], _auc_rows(columns))


def timings(study: Study) -> Iterator[str]:
    queries = (trial.phenotypes for batch in study.without_other_genes for trial in batch)
    patients = [terms[:_TIMED_TERMS] for terms in queries if len(terms) >= _TIMED_TERMS][:_TIMED_PATIENTS]
    peer_genes, peer = speed.time_hpo3(study.bundle, patients)
    genes, features, forests = speed.time_ova(study.bundle, patients, dict(list(study.forests.items())[:2]))
    seconds = {
        f"hpo3, Resnik over {peer_genes:,} genes": peer,
        f"OVA's query and features of {genes:,} genes": features,
        **{f"The forest of {name}" if name == _FOREST else name: time for name, time in forests.items()},
    }
    yield "### Speed"
    yield f"Median CPU time for a patient of {_TIMED_TERMS} terms, on one core with the tables loaded."
    yield table(
        ["", "Seconds", "Times hpo3"], [[n, f"{s:.2f}", f"{s / peer:.2f}"] for n, s in seconds.items()]
    )
