"""Compiles the providers' files into a bundle."""
