"""Rank with what is known today, and again when more phenotypes are found."""

import phenosieve
from phenosieve.example import EXAMPLE_TERMS, EXAMPLE_VCF

phenosieve.rank(EXAMPLE_VCF, hpo=["Cleft palate"], out="first-visit")
result, changes = phenosieve.rerank("first-visit", hpo=EXAMPLE_TERMS, out="second-visit")
for change in changes.genes[:3]:
    print(change.gene, "from", change.old_rank, "to", change.new_rank, "because", *change.reasons)
