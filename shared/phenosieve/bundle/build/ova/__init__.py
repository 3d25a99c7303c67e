"""Builds OVA's functional profiles and network."""
