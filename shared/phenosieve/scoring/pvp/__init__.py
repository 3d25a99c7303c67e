"""PVP (Boudellioua et al. 2017): pathogenicity and cross-species phenotype similarity, in a random forest."""
