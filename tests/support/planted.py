"""Cases planted in the example exome, ranked with the starter."""

from dataclasses import replace

import numpy as np

from phenosieve.case.patient import Patient
from phenosieve.genes import genes_of
from phenosieve.inheritance.fit import fit_genotypes
from phenosieve.inheritance.traits import gene_traits
from phenosieve.phenotype.information import BundleICTables
from phenosieve.scoring.model import Hypotheses, load_model
from phenosieve.training.cases import CausalAllele, SolvedCase, fold_of, known_terms
from phenosieve.training.metrics import rank_of
from phenosieve.variants.evidence import PREDICTORS

MILLER_TERMS = ["HP:0000347", "HP:0000272", "HP:0000175", "HP:0000625", "HP:0000378", "HP:0003022"]
PFEIFFER_TERMS = ["HP:0001156", "HP:0001363", "HP:0011304", "HP:0010055"]
# On GRCh37.
MILLER_ALLELES = (CausalAllele("16", 72050942, "G", "A"), CausalAllele("16", 72055110, "G", "C"))
FGFR2_MISSENSE = CausalAllele("10", 123256215, "T", "G")
CFTR_NONSENSE = CausalAllele("7", 117282620, "G", "A")  # p.Trp1282*
CFTR_IN_FRAME = CausalAllele("7", 117199644, "ATCT", "A")  # p.Phe508del


def solved(bundle, symbol, terms, alleles=(), excluded=(), **patient):
    gene = genes_of(bundle).find(symbol)
    told = Patient(terms=known_terms(bundle, terms), excluded=known_terms(bundle, excluded), **patient)
    return SolvedCase(symbol, symbol, "known", gene, fold_of(bundle, gene), told, tuple(alleles))


def phenopacket(name, symbol, terms, alleles, disease="OMIM:101600"):
    zygosities = {"het": "GENO:0000135", "hom": "GENO:0000136"}
    findings = [
        {
            "subjectOrBiosampleId": "patient",
            "interpretationStatus": "CAUSATIVE",
            "variantInterpretation": {
                "variationDescriptor": {
                    "geneContext": {"symbol": symbol, "valueId": symbol},
                    "vcfRecord": {
                        "genomeAssembly": "hg19",
                        "chrom": f"chr{a.chrom}",
                        "pos": a.pos,
                        "ref": a.ref,
                        "alt": a.alt,
                    },
                    "allelicState": {"id": zygosities[a.zygosity]},
                }
            },
        }
        for a in alleles
    ]
    diagnosis = {"disease": {"id": disease, "label": disease}, "genomicInterpretations": findings}
    return {
        "id": name,
        "subject": {"id": "patient"},
        "phenotypicFeatures": [{"type": {"id": term}} for term in terms],
        "interpretations": [{"id": name, "progressStatus": "SOLVED", "diagnosis": diagnosis}],
    }


def with_evidence(candidates, rows, **values):
    """A copy, with the given fields of the evidence, or predictors' scores, set in these rows."""
    evidence = candidates.evidence[np.arange(len(candidates))]
    for name, value in values.items():
        column = (
            evidence.predictions[:, PREDICTORS.index(name)] if name in PREDICTORS else getattr(evidence, name)
        )
        column[rows] = value
    return replace(candidates, evidence=evidence)


class Ranker:
    def __init__(self, bundle, case):
        self.bundle, self.case, self.model = bundle, case, load_model("default", bundle)
        self.similarities = self.model.compare(case, BundleICTables(bundle))

    def hypotheses(self, candidates=None):
        if candidates is None:
            return Hypotheses(self.model.rankable_genes())
        strength, traits = self.model.allele_strength(candidates), gene_traits(self.bundle)
        genotypes = fit_genotypes(
            candidates, self.case, self.bundle.info.assembly, strength, traits
        ).genotypes
        return Hypotheses(genotypes.gene, genotypes, candidates)

    def scores(self, hypotheses):
        return self.model.score(self.case, self.similarities, hypotheses)

    def standing(self, gene, candidates=None):
        """The gene's rank, and its log odds."""
        hypotheses = self.hypotheses(candidates)
        scores = self.scores(hypotheses)
        own = scores.tie_break[hypotheses.gene == gene]
        return rank_of(gene, hypotheses.gene, scores.score, scores.tie_break), own.max(initial=-np.inf)
