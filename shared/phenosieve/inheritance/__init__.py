"""Which genotypes of a gene could explain the family's disease."""
