"""Fits the PVP forests, and repeats the experiments of their paper."""
