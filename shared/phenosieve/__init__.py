"""Rank the genes of a rare-disease exome or genome by the patient's phenotypes."""

import os

# onnxruntime reports usage over the network unless this is set before its import.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

__version__ = "0.1.0"
