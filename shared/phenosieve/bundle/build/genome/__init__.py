"""Builds transcripts, their sequence, and the regions ranked by default."""
