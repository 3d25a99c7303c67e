"""What the report concludes from a result: the reasons for each gene, and the filter funnel."""

from typing import NamedTuple

from phenosieve.case.patient import Term
from phenosieve.results.model import Counts, GeneResult, Result, TermMatch, VariantResult
from phenosieve.results.report import wording
from phenosieve.results.words import flag_names
from phenosieve.variants.candidates import WEAK_CALL
from phenosieve.variants.reasons import DESCRIPTIONS, Reason

# Below this, two terms share little more than an organ system.
CLOSE_MATCH = 0.5
ORGANISMS = ("mouse", "fish")
# Below these a best match is noise: every term has one. Across species, distant ones nearly always are.
_LEAST_SHOWN = {"human": 0.2, "mouse": CLOSE_MATCH, "fish": CLOSE_MATCH}
_WEAK_CALL_FLAGS = flag_names(WEAK_CALL)


class TermRow(NamedTuple):
    """A patient's term beside its best match in each species."""

    term: Term
    matches: dict[str, TermMatch]

    def similarity(self, species: str) -> float:
        match = self.matches.get(species)
        return match.similarity if match and match.similarity >= _LEAST_SHOWN[species] else 0

    def grade(self, species: str) -> str:
        similarity = self.similarity(species)
        if similarity > 0.995:
            return "same"
        # Opposites, such as microcephaly and macrocephaly, are close in the ontology.
        if similarity >= CLOSE_MATCH and (self.matches[species].contribution or 0) >= 0:
            return "close"
        return "distant" if similarity else "none"

    def is_matched(self, species: str) -> bool:
        return self.grade(species) in ("same", "close")


class GeneSummary(NamedTuple):
    gene: GeneResult
    rows: list[TermRow]  # in the patient's order
    species: list[str]  # those that get a column
    matched: dict[str, int]  # close matches, by species
    genotype: list[VariantResult]

    @property
    def best_first(self) -> list[TermRow]:
        return sorted(self.rows, key=lambda row: [-row.similarity(species) for species in self.species])

    @property
    def unlike_organisms(self) -> list[str]:
        """Those whose models of the gene have phenotypes, but none like the patient's."""
        compared = {match.species for match in self.gene.explanation.matches if match.matched_term}
        return [species for species in ORGANISMS if species in compared and species not in self.species]

    @property
    def only_related(self) -> int:
        """How many of the human matches are to another term than the patient's."""
        return sum(row.grade("human") == "close" for row in self.rows)

    @property
    def has_ratios(self) -> bool:
        return any(match.contribution is not None for match in self.gene.explanation.matches)

    @property
    def has_weak_call(self) -> bool:
        return any(flag in _WEAK_CALL_FLAGS for variant in self.genotype for flag in variant.flags)

    @property
    def clinvar(self) -> list[str]:
        records = (variant.clinvar for variant in self.genotype if variant.clinvar)
        return list(dict.fromkeys(wording.plain(record.classification).lower() for record in records))

    @property
    def traits(self) -> list[str]:
        """What the page can filter by."""
        classes = [variant.acmg.suggested_class for variant in self.genotype if variant.acmg]
        holds = {
            "disease": self.gene.disease is not None,
            "pathogenic": any(tone(name) == "pathogenic" for name in (*self.clinvar, *classes)),
            "de-novo": any(note.endswith("de_novo") for note in self.gene.notes),
            "organism": any(self.matched[species] for species in ORGANISMS),
        }
        return [trait for trait, held in holds.items() if held]

    @property
    def keywords(self) -> str:
        """What the page searches: the patient's terms count only for the genes that match them."""
        gene = self.gene
        found = [
            gene.gene,
            gene.name,
            gene.hgnc_id,
            *map(wording.words, [gene.inheritance or "", *gene.notes]),
        ]
        if gene.disease:
            found += [gene.disease.id, gene.disease.name]
        for variant in gene.variants:
            found += [wording.position(variant), variant.hgvs_c or "", variant.hgvs_p or ""]
            found += map(wording.words, variant.consequence)
        for row in self.rows:
            for species, match in row.matches.items():
                if match.matched_term and row.is_matched(species):
                    found += [row.term.id, row.term.label, match.matched_term.label]
        return " ".join(dict.fromkeys(found))


class FunnelStep(NamedTuple):
    reason: str
    removed: int
    left: int


def of_genes(result: Result) -> list[GeneSummary]:
    return [_summarise(gene, result.patient.terms) for gene in result.genes]


def _summarise(gene: GeneResult, terms: list[Term]) -> GeneSummary:
    by_term: dict[str, dict[str, TermMatch]] = {term.id: {} for term in terms}
    for match in sorted(gene.explanation.matches, key=lambda match: match.similarity):
        by_term.setdefault(match.patient_term.id, {})[match.species] = match
    rows = [TermRow(term, by_term[term.id]) for term in terms]
    matched = {species: sum(row.is_matched(species) for row in rows) for species in _LEAST_SHOWN}
    human = ["human"] if any("human" in row.matches for row in rows) else []
    return GeneSummary(
        gene,
        rows,
        species=human + [species for species in ORGANISMS if matched[species]],
        matched=matched,
        genotype=[variant for variant in gene.variants if variant.contributing],
    )


def tone(classification: str) -> str:
    """Which way a ClinVar or ACMG class leans."""
    name = wording.plain(classification).lower().removeprefix("likely ")
    return name if name in ("pathogenic", "benign") else "neutral"


def funnel(counts: Counts) -> list[FunnelStep]:
    steps, left = [], counts.alleles_read
    for reason in Reason:
        if removed := counts.removed.get(reason, 0):
            left -= removed
            steps.append(FunnelStep(DESCRIPTIONS[reason], removed, left))
    return steps
