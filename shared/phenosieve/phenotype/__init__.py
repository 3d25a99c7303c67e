"""Ontologies, disease annotations and semantic similarity."""
