"""How the arrays' codes are spelled in a result."""

import numpy as np
from numpy.typing import NDArray

from phenosieve.variants.alleles import Kind
from phenosieve.variants.candidates import Candidates, Flag
from phenosieve.variants.evidence import ClinVarClass


def clinvar_name(code: int) -> str:
    return ClinVarClass(code).name.lower().replace("_", " ") if code else ""


def flag_names(flags: int) -> list[str]:
    return [str(flag.name).lower() for flag in Flag(flags)]


def reported_end(candidates: Candidates) -> NDArray[np.int64]:
    """The last base of each allele as the input placed it, which normalising may have moved."""
    sites = candidates.sites
    spelled = sites.pos + np.fromiter(map(len, sites.ref.tolist()), np.int64, len(sites)) - 1
    return np.where(candidates.alleles.kind == Kind.SMALL, spelled, candidates.alleles.end)
