"""Fits OVA's forest, and reproduces its paper's benchmarks."""
