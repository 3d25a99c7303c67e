"""What a bundle would know if some gene-disease links had never been found."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from phenosieve.bundle.build.ova.domains import disease_profiles
from phenosieve.bundle.reader import Bundle
from phenosieve.columns import Ragged
from phenosieve.phenotype.profiles import HUMAN_DISEASE_DOMAINS
from phenosieve.scoring.ova.features import Knowledge, yardstick_genes


def without_links(bundle: Bundle, hidden: NDArray[np.bool_], genes: NDArray[np.integer]) -> Knowledge:
    """`hidden` runs along the diseases' genes. The result serves for `genes` only.

    Nothing is patched: all that follows from the links is compiled again, by the bundle's own builder.
    """
    known = Knowledge.of(bundle)
    links, kept = known.diseases.genes, ~hidden
    remaining = Ragged.from_pairs(links.owners()[kept], links.values[kept], len(links))
    diseases = replace(known.diseases, genes=remaining, link=known.diseases.link[kept])
    needed = np.union1d(genes, yardstick_genes(bundle))
    rebuilt = {
        d: disease_profiles(bundle, d, diseases, needed) for d in HUMAN_DISEASE_DOMAINS if d in known.profiles
    }
    return Knowledge(diseases, {**known.profiles, **rebuilt})
