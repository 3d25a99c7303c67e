"""Builds the default model's knowledge of genes and diseases."""
