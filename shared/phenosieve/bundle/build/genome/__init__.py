"""Builds transcripts, sequence and the variant tables."""
