"""How many solved cases lose their causal alleles to the default filters, when planted in HG002."""

from collections import Counter

import numpy as np

from phenosieve.case.request import CaseRequest
from phenosieve.case.resolve import resolve_case
from phenosieve.inheritance.fit import fit_genotypes
from phenosieve.inheritance.traits import gene_traits
from phenosieve.pipeline.screen import Screen
from phenosieve.pipeline.sieve import Sieve
from phenosieve.scoring.model import load_model
from phenosieve.training.cases import read_solved_cases, some_of_each_paper
from phenosieve.variants.candidates import Candidates
from phenosieve.variants.reasons import REASONS
from phenosieve.vcf.text import scan_text
from tests.benchmarks.inputs import DATA, EXOME
from tests.support.vcfs import read, record

CALLS = {"het": "0/1:40:20,20:99", "hom": "1/1:40:0,40:99", "hemi": "1/1:40:0,40:99"}


def solved_cases(bundle):
    """One a paper, of those whose alleles all have coordinates."""
    cases = read_solved_cases(DATA / "cases" / "phenopacket-store.jsonl.xz", bundle)
    return some_of_each_paper([case for case in cases if case.alleles])


def losses(bundle, cases, blind_clinvar):
    """For each reason, the cases of which no planted allele is left in the causal gene."""
    exome = read(EXOME, bundle=bundle, blind_clinvar=blind_clinvar)
    plan, model = exome.plan, load_model("default", bundle)
    lines = [
        record((a.chrom, a.pos, a.ref, a.alt), CALLS[a.zygosity], "GT:DP:AD:GQ", info=f"CASE={number}")
        for number, case in enumerate(cases)
        for a in case.alleles
    ]
    block = scan_text("planted", plan.vcfs[0].header, "\n".join([*lines, ""]).encode())
    reason = Screen(bundle, plan.case, plan.vcfs[0])(block).reason
    sifted = Sieve(bundle, plan.case, plan.vcfs[0], 0, None).sift(
        block.lines(np.flatnonzero(reason == 0), [0])
    )
    reason[reason == 0] = sifted.reason
    owner, kept_owner = (
        np.array([int(line.split("\t")[7][5:]) for line in of])
        for of in (lines, sifted.candidates.sites.line)
    )
    lost = Counter()
    for number, solved in enumerate(cases):
        planted = sifted.candidates[(kept_owner == number) & (sifted.candidates.effects.gene == solved.gene)]
        if not len(planted):
            lost[str(REASONS.get(reason[owner == number].min(), "another gene"))] += 1
            continue
        request = CaseRequest(hpo=plan.request.hpo, sex=solved.patient.sex, blind_clinvar=blind_clinvar)
        case = resolve_case(request, bundle, plan.vcfs[0].samples)
        found = Candidates.concat([planted, exome.candidates[exome.candidates.effects.gene == solved.gene]])
        fit = fit_genotypes(found, case, "GRCh38", model.allele_strength(found), gene_traits(bundle))
        lost["inheritance"] += not fit.fits[: len(planted)].any()
    return +lost
