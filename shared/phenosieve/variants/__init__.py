"""Alleles, their consequences, and what is known of them."""
