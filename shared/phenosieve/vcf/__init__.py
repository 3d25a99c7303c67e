"""Reads VCF and BCF files."""
