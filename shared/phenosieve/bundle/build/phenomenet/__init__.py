"""Builds the cross-species ontology, PhenomeNET."""
