"""Rank an exome, and print the top genes with their variants."""

import phenosieve
from phenosieve.example import EXAMPLE_TERMS, EXAMPLE_VCF

result = phenosieve.rank(EXAMPLE_VCF, hpo=EXAMPLE_TERMS)
for gene in result.genes[:3]:
    variants = [f"{v.chrom}:{v.pos} {v.ref}>{v.alt}" for v in gene.variants if v.contributing]
    print(gene.rank, gene.gene, gene.inheritance, *variants)
