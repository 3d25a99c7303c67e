"""Builds the tables of alleles: frequencies, ClinVar and predictors."""
