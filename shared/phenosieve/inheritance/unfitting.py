"""A known pathogenic allele that fits no mode of inheritance is not ranked, but never goes unmentioned."""

from phenosieve.bundle.reader import Bundle
from phenosieve.case.patient import Case
from phenosieve.columns import distinct
from phenosieve.genes import genes_of
from phenosieve.inheritance.states import Mask
from phenosieve.variants.candidates import Candidates
from phenosieve.variants.evidence import ClinVarClass

_MOST_NAMED = 10


def unfitting_pathogenic_warnings(
    bundle: Bundle, case: Case, candidates: Candidates, fits: Mask
) -> list[str]:
    options = case.options
    if options.inheritance != "any":  # the user has asked for the other modes to be left out
        return []
    known = candidates.evidence.clinvar >= ClinVarClass.LIKELY_PATHOGENIC
    genes = distinct(candidates.effects.gene[known & ~fits])
    if not len(genes):
        return []
    names = ", ".join(genes_of(bundle).symbol[gene] for gene in genes[:_MOST_NAMED])
    more = f" and {len(genes) - _MOST_NAMED:,} more" if len(genes) > _MOST_NAMED else ""
    may_help = len(case.family.samples) > 1 and not options.incomplete_penetrance
    hint = " --incomplete-penetrance ranks those that a healthy relative shares." if may_help else ""
    return [
        f"Alleles that ClinVar calls pathogenic fit no mode of inheritance and were not ranked, in {names}"
        f"{more}. `phenosieve why` shows them.{hint}"
    ]
