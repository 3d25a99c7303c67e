"""OVA: ranks genes that no database ties to the phenotype, by their likeness to genes that are."""
